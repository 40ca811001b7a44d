//! How high a drawing's ponds and rivers stand.

use imagemap_drawing::Ground;
use imagemap_grid::{Patch, Plane};
use std::collections::{HashMap, VecDeque};

/// Nodes that a river falls for each column. It leaves room for the spill of one step before the next.
const STEEPEST: f32 = 1.0 / 8.0;
const GENTLEST: f32 = 1.0 / 36.0;

pub fn is_inland_water(ground: Ground) -> bool {
    matches!(ground, Ground::Pond | Ground::River)
}

/// The cells that the water leaves by. Without a sea, that is the map's edge, a pond, or its lowest end.
fn outlet(body: &Patch, grounds: &Plane<Ground>, land: &Plane<f32>) -> (Vec<usize>, bool) {
    let meets_sea = |&cell: &usize| grounds.sides(cell).any(|next| grounds.cells[next] == Ground::Sea);
    let mouths: Vec<_> = body.cells.iter().copied().filter(meets_sea).collect();
    if !mouths.is_empty() {
        return (mouths, true);
    }
    let rank = |&&cell: &&usize| {
        (
            grounds.sides(cell).count() == 4,
            grounds.cells[cell] != Ground::Pond,
            land.cells[cell].max(0.0).to_bits(),
        )
    };
    (Vec::from_iter(body.cells.iter().min_by_key(rank).copied()), false)
}

/// How far each cell is from the outlet. All of a pond is equally far.
fn upstream(outlet: Vec<usize>, grounds: &Plane<Ground>) -> HashMap<usize, usize> {
    let (mut steps, mut open) =
        (HashMap::new(), VecDeque::from_iter(outlet.into_iter().map(|cell| (cell, 0))));
    while let Some((cell, step)) = open.pop_front() {
        if steps.contains_key(&cell) {
            continue;
        }
        steps.insert(cell, step);
        for next in grounds.sides(cell).filter(|next| !steps.contains_key(next)) {
            match (grounds.cells[cell], grounds.cells[next]) {
                (Ground::Pond, Ground::Pond) => open.push_front((next, step)),
                (_, Ground::Pond | Ground::River) => open.push_back((next, step + 1)),
                _ => {}
            }
        }
    }
    steps
}

/// Y of the surface of all water. None stands higher than the `land` would be in its place, or than water upstream.
pub fn of(grounds: &Plane<Ground>, land: &Plane<f32>) -> Plane<u8> {
    let mut levels = grounds.map(|_| 0);
    for body in grounds.map(is_inland_water).components_by_sides() {
        let (outlet, meets_sea) = outlet(&body, grounds, land);
        let steps = upstream(outlet, grounds);
        let mut profile = vec![f32::MAX; steps.values().max().map_or(0, |last| last + 1)];
        steps.iter().for_each(|(&cell, &step)| profile[step] = profile[step].min(land.cells[cell] + 0.3));
        (1..profile.len())
            .rev()
            .for_each(|step| profile[step - 1] = profile[step - 1].min(profile[step] - GENTLEST));
        profile[0] = if meets_sea { 0.0 } else { profile[0].max(0.0) };
        (1..profile.len()).for_each(|step| {
            profile[step] = profile[step].clamp(profile[step - 1], profile[step - 1] + STEEPEST)
        });
        steps.iter().for_each(|(&cell, &step)| levels.cells[cell] = profile[step] as u8);
    }
    levels
}
