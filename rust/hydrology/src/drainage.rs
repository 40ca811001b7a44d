//! Which way water runs. The search climbs from the outlets, always from the lowest cell that it has found,
//! so it crosses hollows along their floor and needs none of them filled.

use super::Solver;
use super::bodies::Bodies;
use super::frontier::Frontier;
use imagemap_grid::Lattice;
use imagemap_model::terrain::Water;
use rayon::prelude::*;
use std::f32::consts::FRAC_1_SQRT_2;
use std::hint::{black_box, select_unpredictable};

/// Metres by which water in the cover attracts the flow.
const PULL_OF_WATER: f32 = 3.0;
/// Metres that the flow will climb rather than leave the map.
const RELUCTANCE_AT_EDGE: f32 = 2.0;
const RELUCTANCE_BY_WATER: f32 = 8.0;
/// Metres that it will climb out of a hollow, or away from where a river comes in. A deeper one is a basin with no outlet.
pub const DEEPEST_HOLLOW: f32 = 20.0;

/// To each neighbour, in the order of `Lattice::around`.
const SLOPE_A_METRE: [f32; 8] =
    [1.0, 1.0, 1.0, 1.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2, FRAC_1_SQRT_2, FRAC_1_SQRT_2];

const SETTLED: u32 = 1 << 31;
const UNREACHED: u32 = SETTLED - 1;

pub struct Drainage {
    /// The cell that each cell drains to. An outlet drains to itself.
    receivers: Vec<u32>,
    /// Each cell comes after the one that it drains to.
    pub order: Vec<u32>,
}

/// A cell's state during the search, kept together because the search jumps about in memory.
#[derive(Clone, Copy)]
struct Site {
    /// NaN where water cannot go.
    height: f32,
    /// The cell that it drains to, with the bit `SETTLED` once it has been processed.
    receiver: u32,
}

impl Drainage {
    /// Each possible outlet comes with the height at which it drains. `height` is `None` where water cannot go.
    pub fn new(
        lattice: Lattice,
        outlets: Vec<(usize, f32)>,
        height: impl Fn(usize) -> Option<f32> + Sync,
    ) -> Drainage {
        let site = |cell| Site { height: height(cell).unwrap_or(f32::NAN), receiver: UNREACHED };
        Drainage::search(lattice, outlets, (0..lattice.cells()).into_par_iter().map(site).collect::<Vec<_>>())
    }

    fn search(lattice: Lattice, mut outlets: Vec<(usize, f32)>, mut sites: Vec<Site>) -> Drainage {
        outlets.sort_by(|one, other| other.1.total_cmp(&one.1));
        let widen = |(low, high): (f32, f32), site: &Site| (low.min(site.height), high.max(site.height));
        let (bottom, top) = sites.iter().step_by(7).fold((f32::MAX, f32::MIN), widen);
        let (mut frontier, mut order) =
            (Frontier::between(bottom, top, sites.len()), Vec::with_capacity(sites.len()));
        loop {
            // Prefetch the cells together, which costs far less than one cache miss after another.
            let fetch = |cell: usize| {
                for middle in [cell - lattice.width, cell, cell + lattice.width] {
                    black_box(sites[middle - 1].receiver ^ sites[middle + 1].receiver);
                }
            };
            let cell =
                match frontier.pop_under(outlets.last().map_or(f32::INFINITY, |outlet| outlet.1), fetch) {
                    Some(cell) => cell,
                    None => match outlets.pop() {
                        Some((outlet, _)) if sites[outlet].receiver != UNREACHED => continue,
                        Some((outlet, _)) => {
                            sites[outlet] = Site {
                                height: sites[outlet].height.max(f32::MIN / 2.0),
                                receiver: outlet as u32,
                            };
                            outlet
                        }
                        None => break,
                    },
                };
            order.push(cell as u32);
            // It was found from its lowest neighbour, which is often not the steepest way down.
            let (current, mut steepest) = (sites[cell], 0.0);
            let (mut receiver, around, mut new) = (current.receiver, lattice.around(cell), 0u8);
            for (place, next) in around.into_iter().enumerate() {
                let site = sites[next];
                let slope = (current.height - site.height) * SLOPE_A_METRE[place];
                let is_steeper = (site.receiver >= SETTLED) & (slope > steepest);
                (steepest, receiver) =
                    select_unpredictable(is_steeper, (slope, next as u32), (steepest, receiver));
                new |= u8::from((site.receiver == UNREACHED) & !site.height.is_nan()) << place;
            }
            // As a bit mask, since the processor cannot predict which neighbours are new.
            while new != 0 {
                let next = around[new.trailing_zeros() as usize];
                sites[next].receiver = cell as u32;
                frontier.push(next, sites[next].height);
                new &= new - 1;
            }
            sites[cell].receiver =
                SETTLED | if current.receiver == cell as u32 { current.receiver } else { receiver };
        }
        drop(frontier);
        Drainage { receivers: sites.par_iter().map(|site| site.receiver & !SETTLED).collect(), order }
    }

    #[inline]
    pub fn receiver(&self, cell: usize) -> Option<usize> {
        Some(self.receivers[cell])
            .filter(|&next| next != UNREACHED && next as usize != cell)
            .map(|next| next as usize)
    }

    /// The cells downstream of this one, as far as the outlet.
    pub fn below(&self, cell: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.receiver(cell), |&cell| self.receiver(cell))
    }
}

impl Solver<'_> {
    /// The drainage of all the land. Outlets in the sea are cells of the sea.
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
        let reluctance = |cell: usize| match inlets
            .iter()
            .any(|&inlet| lattice.distance(inlet, cell) <= 4.0 * self.unit)
        {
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
        let in_row = |row: usize| {
            Vec::from_iter((row * lattice.width + 1..(row + 1) * lattice.width - 1).filter_map(outlet))
        };
        let outlets = (1..lattice.height - 1).into_par_iter().flat_map_iter(in_row).collect();
        Drainage::new(lattice, outlets, height)
    }
}
