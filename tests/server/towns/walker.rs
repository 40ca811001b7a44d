//! Where a player can walk in a town, on any of its levels.

use imagemap_tests::walking::SIDES;
use imagemap_tools::{Nodes, Pos};
use std::collections::HashSet;

const PLANTS: &str =
    "air grass_ fern_ flowers: junglegrass dry_shrub papyrus wheat cotton sign_ rail ladder doors: torch";

pub fn is_water(name: &str) -> bool {
    name.contains("water")
}

/// Whether one can stand in it. Doors open.
pub fn is_open(name: &str) -> bool {
    name == "air"
        || !name.contains("stair")
            && !name.contains("dirt")
            && PLANTS.split(' ').any(|word| name.contains(word))
}

pub fn is_paving(name: &str) -> bool {
    ["cobble", "stone_block", "stonebrick", "gravel", "silver_sandstone", ":wood", "slab_wood", "steelblock"]
        .iter()
        .any(|word| name.contains(word))
}

/// The nodes that feet can be in. A slab counts as a whole node, a jump as one, and a drop as up to three.
pub fn reached_from(nodes: &Nodes, starts: impl IntoIterator<Item = Pos>) -> HashSet<Pos> {
    let name = |pos: Pos| if nodes.area.contains(pos) { nodes.at(pos).name } else { "fence" };
    let has_room = |[x, y, z]: Pos| {
        (is_open(name([x, y, z])) || is_water(name([x, y, z]))) && is_open(name([x, y + 1, z]))
    };
    let holds = |[x, y, z]: Pos| {
        let under = name([x, y - 1, z]);
        name([x, y, z]).contains("ladder")
            || is_water(name([x, y, z]))
            || under.contains("ladder")
            || !is_open(under) && !is_water(under) && !under.contains("fence")
    };
    let (mut open, mut reached) = (Vec::from_iter(starts), HashSet::new());
    while let Some(feet @ [x, y, z]) = open.pop() {
        if !has_room(feet) || !holds(feet) || !reached.insert(feet) {
            continue;
        }
        open.extend([[x, y + 1, z], [x, y - 1, z]]);
        for [east, north] in SIDES {
            let (next_x, next_z) = (x + east, z + north);
            open.extend(is_open(name([x, y + 2, z])).then_some([next_x, y + 1, next_z]));
            open.extend((y - 3..=y).rev().map(|y| [next_x, y, next_z]).take_while(|&next| has_room(next)));
        }
    }
    reached
}

/// Water that has air beside it or under it, other than the lips where a river spills onto its own lower water.
pub fn leaks(nodes: &Nodes) -> Vec<Pos> {
    let name = |pos: Pos| if nodes.area.contains(pos) { nodes.at(pos).name } else { "" };
    let falls_on_water = |[x, y, z]: Pos| {
        (nodes.area.min[1]..y)
            .rev()
            .map(|y| name([x, y, z]))
            .find(|name| *name != "air")
            .is_some_and(is_water)
    };
    let leaks = |&[x, y, z]: &Pos| {
        let mut around = SIDES.iter().map(|side| [x + side[0], y, z + side[1]]).chain([[x, y - 1, z]]);
        around.any(|next| is_open(name(next)) && !(name([x, y, z]).contains("river") && falls_on_water(next)))
    };
    nodes.positions_of(is_water).into_iter().filter(leaks).collect()
}
