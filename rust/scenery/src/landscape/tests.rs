use super::*;
use crate::legend::{Ground, LEGENDS};
use crate::shape::Stack;
use imagemap_base::rng::Rng;
use imagemap_model::terrain::{Water, Window};
use proptest::prelude::*;
use std::collections::HashSet;

const MAP: Window = Window { left: 0, top: 0, width: 160, height: 160 };
const ARRIVAL: (i32, i32) = (80, 80);

/// Terraces with cliffs, lakes and holes, in squares of random classes. It uses no floats, to be the same everywhere.
fn column(seed: u64, (x, y): (i32, i32)) -> Column {
    let legend = &LEGENDS[0];
    let mut rng = Rng::at(seed, Purpose::Patch, (x.div_euclid(37), y.div_euclid(29)));
    let class = 1 + rng.below(legend.classes.len()) as u8;
    let ground = (3 + rng.within(0..=1) * rng.within(0..=6) + x / 9 + (y % 40 - 20).abs() / 6) as i16;
    match legend.ground(class) {
        _ if !MAP.has(x, y) || x % 53 < 2 && y % 47 < 3 => Column::default(),
        Some(Ground::Water) => Column {
            ground: ground - 2,
            depth: 2,
            cover: Cover::Sand,
            water: Water::Lake,
            class,
            is_apron: false,
        },
        _ => Column { ground, cover: Cover::OfClass, class, ..Column::default() },
    }
}

fn scenery(landscape: &Landscape, window: Window) -> Scenery {
    let columns: Vec<_> =
        window.grown(landscape.margin()).cells().map(|cell| column(landscape.seed, cell)).collect();
    Scenery::new(landscape, window, &columns, ARRIVAL, Vec::new())
}

fn landscape(seed: u64) -> Landscape {
    Landscape::new(&LEGENDS[0], Soil::Thin, true, seed)
}

fn name<'a>(landscape: &'a Landscape, stack: &Stack) -> &'a str {
    &landscape.materials.0[usize::from(stack.material)].name
}

/// If this fails, land that is generated from now on will not match what stored maps have built so far.
#[test]
fn scenery_is_laid_out_as_it_always_was() {
    let landscape = landscape(7);
    let (whole, mut sum) = (scenery(&landscape, MAP), 0u64);
    for (cell, stack) in
        MAP.cells().flat_map(|(x, y)| whole.at(x, y).iter().map(move |stack| ((x, y), stack)))
    {
        let parts = [cell.0, cell.1, stack.low.into(), stack.high.into(), stack.material.into()];
        sum = parts.iter().fold(sum, |sum, &part| sum.wrapping_mul(1_000_003).wrapping_add(part as u64));
    }
    assert_eq!(sum, 14310938419219529745);
}

proptest! {
    #![proptest_config(imagemap_tools::seeded!(12))]

    #[test]
    fn any_window_agrees_with_the_whole(seed: u64, side in 17..60) {
        let landscape = landscape(seed);
        let whole = scenery(&landscape, MAP);
        for window in MAP.parts(side) {
            let part = scenery(&landscape, window);
            for (x, y) in window.cells() {
                prop_assert_eq!(part.at(x, y), whole.at(x, y), "at {},{}", x, y);
            }
        }
    }

    #[test]
    fn nothing_is_where_it_cannot_be(seed: u64) {
        let landscape = landscape(seed);
        let (whole, mut wood) = (scenery(&landscape, MAP.grown(8)), HashSet::new());
        prop_assert!(whole.at(ARRIVAL.0, ARRIVAL.1).iter().all(|stack| stack.high <= column(seed, ARRIVAL).ground));
        for (x, y) in MAP.grown(8).cells() {
            let (here, stacks) = (column(seed, (x, y)), whole.at(x, y));
            prop_assert!(here.cover != Cover::Absent || stacks.is_empty());
            let is_built = stacks.iter().any(|stack| name(&landscape, stack).contains("planks"));
            for stack in stacks {
                let name = name(&landscape, stack);
                prop_assert!(here.depth == 0 || i32::from(stack.low) > here.top(), "{} in water", name);
                prop_assert!(!is_built || !name.contains("leaves") && !name.contains("trunk"), "{} in a house", name);
                if name.ends_with("_trunk") {
                    prop_assert!((stack.low..=stack.high).all(|height| wood.insert((x, y, height))) || stack.low > here.ground + 1);
                    let beside = plot::sides((x, y)).map(|next| column(seed, next));
                    let is_at_cliff = beside.iter().any(|next| next.cover != Cover::Absent && (next.top() - here.top()).abs() > 2);
                    prop_assert!(stack.low > here.ground && (stack.low > here.ground + 1 || !is_at_cliff));
                }
            }
        }
        prop_assert!(wood.len() > 20);
    }
}
