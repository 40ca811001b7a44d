use crate::roof::Cap;
use crate::*;
use imagemap_model::outline::{Cell, stepped};
use imagemap_model::terrain::Window;
use proptest::prelude::*;
use std::collections::{HashMap, HashSet};

fn rectangle(width: f32, depth: f32) -> Vec<Vec<[f32; 2]>> {
    vec![vec![[0.0, 0.0], [width, 0.0], [width, depth], [0.0, depth]]]
}

#[test]
fn a_steep_roof_is_stairs_up_to_a_ridge_of_slabs() {
    let roof = Roof::new(Form::Gabled, &rectangle(12.0, 5.0), Pitch::of(1.0));
    let across =
        [(1, Cap::Stair(2)), (2, Cap::Stair(2)), (3, Cap::Slab), (2, Cap::Stair(0)), (1, Cap::Stair(0))];
    for column in [0, 6, 11] {
        assert_eq!([0, 1, 2, 3, 4].map(|row| roof.top((column, row))), across);
    }
}

#[test]
fn a_roof_falls_towards_its_courtyard() {
    let mut rings = rectangle(30.0, 30.0);
    rings.push(vec![[7.0, 7.0], [23.0, 7.0], [23.0, 23.0], [7.0, 23.0]]);
    let roof = Roof::new(Form::Gabled, &rings, Pitch::of(1.0));
    assert_eq!(
        [0, 3, 6].map(|row| roof.top((15, row))),
        [(1, Cap::Stair(2)), (4, Cap::Slab), (1, Cap::Stair(0))]
    );
}

#[test]
fn each_form_has_its_own_profile() {
    let profile = |form| {
        let roof = Roof::new(form, &rectangle(15.0, 15.0), Pitch::of(1.0));
        [0, 1, 4, 6, 7].map(|row| roof.top((7, row)).0)
    };
    let [mansard, dome, onion] = [Form::Mansard, Form::Dome, Form::Onion].map(profile);
    assert!(mansard[1] >= 3 && mansard[4] - mansard[1] <= 2, "{mansard:?}");
    assert!(dome[0] >= 3 && dome[4] - dome[3] <= 1, "{dome:?}");
    assert!(onion[0] >= 4 && onion[4] - onion[3] >= 4, "{onion:?}");
}

fn flood(start: Cell, passes: impl Fn(Cell) -> bool) -> HashSet<Cell> {
    let (mut open, mut reached) = (vec![start], HashSet::new());
    while let Some(cell) = open.pop() {
        if passes(cell) && reached.insert(cell) {
            open.extend((0..4).map(|side| stepped(cell, side, 1)));
        }
    }
    reached
}

proptest! {
    #![proptest_config(imagemap_tools::seeded!(400))]
    #[test]
    fn all_of_any_floor_can_be_walked_to_from_its_door(
        (width, height) in (1..30, 1..30),
        holes in prop::collection::vec((1..30, 0..30, 1..9, 1..9), 0..12),
        purpose in prop::sample::select(vec![Purpose::House, Purpose::School, Purpose::Church, Purpose::Shop, Purpose::Office]),
        storey in LOW_STOREY..=STOREY,
    ) {
        let inside = Window::of_size((width, height));
        let is_hole = |(x, y): Cell| holes.iter().any(|&(left, top, width, height)| Window { left, top, width, height }.has(x, y));
        let floor = flood((0, 0), |cell| inside.has(cell.0, cell.1) && !is_hole(cell));
        let spot = |cell| if floor.contains(&cell) { Spot::Inside } else if cell == (0, -1) { Spot::Opening } else { Spot::Wall };
        let is_low = storey == LOW_STOREY;
        let fixtures = HashMap::<_, _>::from_iter(plan(inside, spot, Brief { purpose, storey: Some(storey), is_low }));
        let is_free = |cell: Cell| floor.contains(&cell) && match fixtures.get(&cell) {
            None | Some(Fixture::Doorway | Fixture::Ladder(_)) => true,
            Some(fixture) => *fixture == Fixture::Lamp && !is_low,
        };
        let reached = flood((0, 0), is_free);
        prop_assert_eq!(reached.len(), floor.iter().filter(|&&cell| is_free(cell)).count());
        let is_beside_floor = |cell: Cell| (0..4).any(|side| reached.contains(&stepped(cell, side, 1)));
        let steps = fixtures.iter().filter(|entry| matches!(entry.1, Fixture::Step { .. }) && is_beside_floor(*entry.0));
        prop_assert!(steps.count() == STOREY as usize || fixtures.values().any(|fixture| matches!(fixture, Fixture::Ladder(_))));
    }
}
