//! Moves the land's own trees and plants up or down with the ground. A tree moves whole, or not at all.

use super::band::Band;
use super::outline::Outline;
use super::surroundings::{Cell, Growth, Surroundings};
use hashbrown::HashMap;
use imagemap_model::material::Slot;
use imagemap_model::terrain::{Column, Stack, Window};
use std::collections::{BTreeMap, VecDeque};

/// A crown is up to this many columns from its trunk.
pub const CROWN: i32 = 8;

type Node = (Cell, i32);

struct Part {
    node: Node,
    material: Slot,
    growth: Growth,
    is_on_ground: bool,
    /// The first part of the plant that it belongs to.
    root: Option<usize>,
}

struct Wood {
    /// From the lowest up.
    parts: Vec<Part>,
    places: HashMap<Node, usize>,
}

impl Wood {
    fn of(around: &Surroundings) -> Wood {
        let mut parts = Vec::new();
        for (&cell, stacks) in &around.plants {
            let ground = around.at(cell).map(|spot| spot.ground);
            for &(Stack { low, high, material, .. }, growth) in stacks {
                let part = |y: i32| Part {
                    node: (cell, y),
                    material,
                    growth,
                    is_on_ground: ground == Some(y - 1),
                    root: None,
                };
                parts.extend((i32::from(low)..=high.into()).map(part));
            }
        }
        parts.sort_unstable_by_key(|part| (part.node.1, part.node.0));
        Wood { places: parts.iter().enumerate().map(|(place, part)| (part.node, place)).collect(), parts }
    }

    /// Gives each part that passes the test to the nearest of the plants that those in `open` belong to.
    fn spread(&mut self, mut open: VecDeque<usize>, reach: i32, passes: impl Fn(&Part) -> bool) {
        while let Some(place) = open.pop_front() {
            let ((cell, y), root) = (self.parts[place].node, self.parts[place].root);
            for node in Window::of_cell(cell)
                .grown(reach)
                .cells()
                .flat_map(|cell| (y - 1..=y + 1).map(move |y| (cell, y)))
            {
                if let Some(&next) = self
                    .places
                    .get(&node)
                    .filter(|&&next| self.parts[next].root.is_none() && passes(&self.parts[next]))
                {
                    self.parts[next].root = root;
                    open.push_back(next);
                }
            }
        }
    }

    fn take_root(&mut self, reach: i32, is_root: impl Fn(&Part) -> bool, passes: impl Fn(&Part) -> bool) {
        for place in 0..self.parts.len() {
            if self.parts[place].root.is_none()
                && self.parts[place].is_on_ground
                && is_root(&self.parts[place])
            {
                self.parts[place].root = Some(place);
                self.spread([place].into(), reach, &passes);
            }
        }
    }

    fn sort_into_plants(&mut self) {
        let is_wood = |part: &Part| part.growth == Growth::Wood;
        self.take_root(1, is_wood, is_wood);
        let trunks = (0..self.parts.len()).filter(|&place| self.parts[place].root.is_some()).collect();
        self.spread(trunks, 1, |part| part.growth != Growth::Other || !part.is_on_ground);
        self.take_root(0, |_| true, |_| true);
    }
}

/// The plants by member, with materials as `around` numbers them. `has_own_ground` tells where the ground is kept.
pub fn moved(
    band: &Band,
    outline: &Outline,
    around: &Surroundings,
    columns: &[Column],
    has_own_ground: impl Fn(usize) -> bool,
) -> BTreeMap<usize, Vec<Stack>> {
    let mut wood = Wood::of(around);
    wood.sort_into_plants();
    let member = |cell: Cell| band.member(cell).filter(|&member| !band.is_kept(member));
    // For each plant: whether it reaches out of the apron, and whether it reaches over the map.
    let mut reaches = vec![[false; 2]; wood.parts.len()];
    for (part, root) in wood
        .parts
        .iter()
        .filter(|part| member(part.node.0).is_none())
        .filter_map(|part| Some((part, part.root?)))
    {
        reaches[root][usize::from(!outline.is_outside(part.node.0))] = true;
    }
    let lift = |root: usize| match (reaches[root], member(wood.parts[root].node.0)) {
        ([true, _], _) => Some(0),
        ([_, false], Some(foot)) if has_own_ground(foot) && columns[foot].depth == 0 => {
            let is_clear = wood.parts[root].growth != Growth::Wood || band.distance(foot) > 4.0;
            is_clear.then(|| i32::from(columns[foot].ground) - band.spots[foot].ground)
        }
        _ => None,
    };
    let mut stacks = BTreeMap::<_, Vec<Stack>>::new();
    for (part, part_stacks) in wood.parts.iter().filter_map(|part| Some((part, member(part.node.0)?))) {
        // A part with no known root may hang from a tree outside.
        let Some(lift) = part.root.map_or((band.progress(part_stacks) > 0.8).then_some(0), lift) else {
            continue;
        };
        let (y, lowest) = (part.node.1 + lift, columns[part_stacks].top() + 1);
        let low = if part.is_on_ground && part.growth == Growth::Wood { lowest } else { y };
        let column = stacks.entry(part_stacks).or_default();
        match column.last_mut() {
            _ if y < lowest => {}
            Some(last) if last.material == part.material && i32::from(last.high) + 1 == y => last.high += 1,
            _ => column.push(Stack::new(low, y, part.material)),
        }
    }
    stacks
}
