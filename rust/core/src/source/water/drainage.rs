//! Which way water runs. The search climbs from the outlets, always from the lowest cell that it has found,
//! so it crosses hollows along their floor and needs none of them filled.

use super::bodies::Bodies;
use super::{Lattice, Solver};
use crate::model::terrain::Water;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::FRAC_1_SQRT_2;

/// Metres by which water in the cover attracts the flow.
const PULL_OF_WATER: f32 = 3.0;
/// Metres that the flow will climb rather than leave the map.
const RELUCTANCE_AT_EDGE: f32 = 2.0;
const RELUCTANCE_BY_WATER: f32 = 8.0;
/// Metres that it will climb out of a hollow, or away from where a river comes in. A deeper one is a basin with no outlet.
pub const DEEPEST_HOLLOW: f32 = 20.0;

const UNREACHED: u32 = u32::MAX;

pub struct Drainage {
    /// An outlet is its own.
    receivers: Vec<u32>,
    /// Each cell comes after the one that it drains to.
    pub order: Vec<u32>,
}

/// Sorts as the number does.
fn sortable(height: f32) -> u32 {
    let bits = height.to_bits();
    if bits >> 31 == 1 { !bits } else { bits | 1 << 31 }
}

impl Drainage {
    /// Each possible outlet comes with the height from which it is one. `height` is `None` where water cannot go.
    pub fn new(
        lattice: Lattice,
        mut outlets: Vec<(usize, f32)>,
        height: impl Fn(usize) -> Option<f32>,
    ) -> Drainage {
        let mut drainage = Drainage { receivers: vec![UNREACHED; lattice.cells()], order: Vec::new() };
        outlets.sort_by(|one, other| other.1.total_cmp(&one.1));
        // Among equals the earliest goes first, which keeps ways across flats straight.
        let (mut frontier, mut found) = (BinaryHeap::<Reverse<(u64, u32)>>::new(), 0);
        let mut settled = vec![f32::NAN; lattice.cells()];
        loop {
            let lowest = frontier.peek().map_or(u64::MAX, |entry| entry.0.0 >> 32);
            let cell = match outlets.pop_if(|outlet| u64::from(sortable(outlet.1)) <= lowest) {
                Some((outlet, _)) if drainage.receivers[outlet] != UNREACHED => continue,
                Some((outlet, _)) => {
                    drainage.receivers[outlet] = outlet as u32;
                    outlet
                }
                None => match frontier.pop() {
                    Some(Reverse((_, cell))) => cell as usize,
                    None => return drainage,
                },
            };
            drainage.order.push(cell as u32);
            settled[cell] = height(cell).unwrap_or(f32::MIN / 2.0);
            // It was found from its lowest neighbour, which is often not the steepest way down.
            let slope = |(place, next): (usize, usize)| {
                ((settled[cell] - settled[next]) * if place < 4 { 1.0 } else { FRAC_1_SQRT_2 }, next)
            };
            let downhill = lattice.around(cell).into_iter().enumerate().map(slope).filter(|way| way.0 > 0.0);
            if let Some((_, next)) = downhill.reduce(|best, way| if way.0 > best.0 { way } else { best })
                && drainage.receiver(cell).is_some()
            {
                drainage.receivers[cell] = next as u32;
            }
            for next in lattice.around(cell) {
                if drainage.receivers[next] == UNREACHED
                    && let Some(height) = height(next)
                {
                    drainage.receivers[next] = cell as u32;
                    found += 1;
                    frontier.push(Reverse((u64::from(sortable(height)) << 32 | found, next as u32)));
                }
            }
        }
    }

    pub fn receiver(&self, cell: usize) -> Option<usize> {
        Some(self.receivers[cell])
            .filter(|&next| next != UNREACHED && next as usize != cell)
            .map(|next| next as usize)
    }

    /// The cells below this one, down to the outlet.
    pub fn below(&self, cell: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.receiver(cell), |&cell| self.receiver(cell))
    }
}

impl Solver<'_> {
    /// Over all of the land. Outlets in the sea are cells of the sea.
    pub(super) fn drain(&self, bodies: &Bodies) -> Drainage {
        let (sketch, lattice) = (self.sketch, self.lattice);
        let is_inland = |cell: usize| sketch.is_present(cell) && self.cells[cell].kind != Water::Sea;
        let (from_water, near) =
            (lattice.distances(|cell| self.cells[cell].kind == Water::Lake), self.units(1.5));
        // Near water, banks and bridges are cut down, so that the flow finds the water and stays in it.
        let ground = |cell: usize| match from_water[cell] {
            0 => self.floor[cell],
            distance if distance <= near => {
                self.floor[cell] + 0.01 + 0.1 * (sketch.lowest[cell] - self.floor[cell])
            }
            _ => sketch.lowest[cell],
        };
        let sloping =
            bodies.all.iter().filter(|body| body.slenderness() >= 2.5 && body.ends.1 - body.ends.0 > 0.3);
        let inlets: Vec<_> = sloping
            .filter(|body| body.cells.iter().any(|&cell| self.is_at_edge(cell)))
            .map(|body| body.head)
            .collect();
        let reluctance =
            |cell: usize| match inlets.iter().any(|&inlet| lattice.apart(inlet, cell) <= 4.0 * self.unit) {
                true => DEEPEST_HOLLOW,
                false if from_water[cell] <= self.units(4.0) => RELUCTANCE_BY_WATER,
                false => RELUCTANCE_AT_EDGE,
            };
        let outlet = |cell: usize| {
            let around = lattice.around(cell);
            let height = match self.cells[cell].kind {
                Water::Sea => around.into_iter().any(is_inland).then_some(f32::MIN)?,
                _ if !sketch.is_present(cell) => return None,
                _ if self.is_at_edge(cell) => ground(cell) + reluctance(cell),
                _ => around
                    .iter()
                    .all(|&next| sketch.lowest[next] >= sketch.lowest[cell])
                    .then(|| ground(cell) + DEEPEST_HOLLOW)?,
            };
            Some((cell, height))
        };
        let height = |cell: usize| {
            is_inland(cell).then(|| ground(cell) - if from_water[cell] == 0 { PULL_OF_WATER } else { 0.0 })
        };
        Drainage::new(lattice, lattice.inner().filter_map(outlet).collect(), height)
    }
}
