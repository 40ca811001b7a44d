//! Finds where wide water steps, at a dam or a fall.
//!
//! Surveys step too, where two of them meet in a lake. A real step is short beside the banks that lead to it.

use super::Solver;
use bytemuck::Zeroable;
use imagemap_grid::{flood, quantile};
use imagemap_model::terrain::Water;
use std::collections::BTreeMap;

/// The least step between two pools in metres, and then a step that is too high to be a survey's error.
const STEP: f32 = 3.0;
const HIGH_STEP: f32 = 15.0;
/// A pool's banks are this many times as long as its step, unless that is high.
const BANKS: f32 = 2.5;
/// Metres by which level water may be above the lowest nearby, on a survey with no noise.
const RIPPLE: f32 = 2.0;
/// In square units.
const SMALLEST_POOL: f32 = 4.0;

/// A part of some water that has no step in it.
pub struct Pool {
    pub cells: Vec<usize>,
    /// The number of cells along its steps.
    pub steps: usize,
}

/// The level part that a cell goes with, and that part's elevation where it is nearest.
/// No claim is all zeros, so that those of dry land take no memory.
#[derive(Clone, Copy, Zeroable)]
pub struct Claim {
    is_made: bool,
    part: u32,
    level: f32,
    /// Whether it is far off that level, and so on the slope between two.
    is_slope: bool,
}

impl Solver<'_> {
    /// Its pools, if it has several. The slopes between them are in none.
    /// `claims` is room to work in, with one for each cell, and is left as it was.
    pub(super) fn pools(
        &self,
        cells: &[usize],
        is_inside: impl Fn(usize) -> bool,
        is_wide: impl Fn(usize) -> bool,
        claims: &mut [Claim],
    ) -> Option<Vec<Pool>> {
        let mean = &self.sketch.mean;
        let relief = |cell: usize| mean[cell] - self.floor[cell];
        let ripple = RIPPLE.max(3.0 * quantile(cells.iter().map(|&cell| relief(cell)), 0.25)?);
        let parts =
            self.claim_parts(cells, |cell| is_inside(cell) && relief(cell) <= ripple, is_wide, claims);
        let pools = (parts > 1).then(|| {
            // The water at a brink is level too, and then come the banks that the cover has taken for water.
            self.widen_claims(cells, claims, false, |cell, level| {
                is_inside(cell) && (mean[cell] - level).abs() <= ripple
            });
            self.widen_claims(cells, claims, false, |cell, level| {
                is_inside(cell) && (self.floor[cell] - level).abs() <= ripple
            });
            self.widen_claims(cells, claims, true, |cell, _| is_inside(cell));
            self.join_parts(cells, parts, claims)
        });
        cells.iter().for_each(|&cell| claims[cell] = Claim::zeroed());
        pools.filter(|pools| pools.len() > 1)
    }

    /// Fills pools up to their steps. A river's sections may lie askew to a step, and each has its lowest part's level.
    pub(super) fn fill_to_brinks(&mut self) {
        for mut reach in std::mem::take(&mut self.reaches) {
            reach.retain(|&cell| self.cells[cell].kind == Water::River);
            let at_brink = quantile(reach.iter().map(|&cell| self.sketch.mean[cell]), 0.1);
            let usual = quantile(reach.iter().map(|&cell| self.cells[cell].level), 0.5);
            let Some((at_brink, usual)) = at_brink.zip(usual) else { continue };
            let least = at_brink.min(usual);
            for cell in reach {
                let level = &mut self.cells[cell].level;
                *level = if *level < least - STEP { least } else { *level };
            }
        }
    }

    /// Numbers the large groups of level cells. Returns how many there are.
    fn claim_parts(
        &self,
        cells: &[usize],
        is_level: impl Fn(usize) -> bool,
        is_wide: impl Fn(usize) -> bool,
        claims: &mut [Claim],
    ) -> u32 {
        let (mut count, mut small) = (0, Vec::new());
        for &first in cells.iter().filter(|&&cell| is_level(cell) && is_wide(cell)) {
            let mut claim = |cell: usize| {
                let is_new = !claims[cell].is_made && is_level(cell);
                if is_new {
                    claims[cell] =
                        Claim { is_made: true, part: count, level: self.sketch.mean[cell], is_slope: false };
                }
                is_new
            };
            let seed = Vec::from_iter(claim(first).then_some(first));
            let mut part = flood(seed, |cell| self.lattice.sides(cell), |_, next| claim(next));
            match part.len() as f32 >= SMALLEST_POOL * self.unit * self.unit {
                true => count += 1,
                false => small.append(&mut part),
            }
        }
        small.into_iter().for_each(|cell| claims[cell] = Claim::zeroed());
        count
    }

    fn widen_claims(
        &self,
        cells: &[usize],
        claims: &mut [Claim],
        is_slope: bool,
        fits: impl Fn(usize, f32) -> bool,
    ) {
        let claimed = cells.iter().copied().filter(|&cell| claims[cell].is_made).collect();
        let enter = |cell: usize, next: usize| {
            let is_new = !claims[next].is_made && fits(next, claims[cell].level);
            if is_new {
                claims[next] = Claim { is_slope, ..claims[cell] };
            }
            is_new
        };
        flood(claimed, |cell| self.lattice.around(cell), enter);
    }

    /// Joins the parts that have no real step between them.
    fn join_parts(&self, cells: &[usize], parts: u32, claims: &[Claim]) -> Vec<Pool> {
        // For each part, its banks, and for each two that touch, their cells of contact and the sum of the rises.
        let (mut banks, mut contacts) = (vec![0.0; parts as usize], BTreeMap::<_, (f32, f32)>::new());
        for (current, next) in
            cells.iter().flat_map(|&cell| self.lattice.sides(cell).map(|next| (claims[cell], next)))
        {
            let other = claims[next];
            if other.is_made && current.part < other.part {
                let contact = contacts.entry((current.part as usize, other.part as usize)).or_default();
                *contact = (contact.0 + 1.0, contact.1 + (current.level - other.level).abs());
            } else if self.sketch.is_present(next) && !self.sketch.is_water(next) {
                banks[current.part as usize] += 1.0;
            }
        }
        let mut pool_of: Vec<_> = (0..parts as usize).collect();
        loop {
            // How far each step is from being real. The least real goes first, since it adds to the banks of others.
            let doubt = |(&(one, other), &(length, rises)): (&(usize, usize), &(f32, f32))| {
                let least = length * if rises < HIGH_STEP * length { BANKS } else { 1.0 };
                let doubt = if rises <= STEP * length {
                    f32::MAX
                } else {
                    least / f32::min(banks[one], banks[other])
                };
                (doubt, one, other)
            };
            let worst = contacts.iter().map(doubt).max_by(|one, other| one.0.total_cmp(&other.0));
            let Some((_, kept, gone)) = worst.filter(|worst| worst.0 > 1.0) else { break };
            let renamed = |part: usize| if part == gone { kept } else { part };
            banks[kept] += banks[gone];
            pool_of.iter_mut().for_each(|pool| *pool = renamed(*pool));
            for ((one, other), (length, rises)) in std::mem::take(&mut contacts) {
                let (one, other) = (renamed(one), renamed(other));
                if one != other {
                    let contact = contacts.entry((one.min(other), one.max(other))).or_default();
                    *contact = (contact.0 + length, contact.1 + rises);
                }
            }
        }
        let mut pools: Vec<_> = (0..parts).map(|_| Pool { cells: Vec::new(), steps: 0 }).collect();
        for (&(one, other), contact) in &contacts {
            [one, other].into_iter().for_each(|pool| pools[pool].steps += contact.0 as usize);
        }
        for &cell in cells.iter().filter(|&&cell| !claims[cell].is_slope) {
            pools[pool_of[claims[cell].part as usize]].cells.push(cell);
        }
        pools.retain(|pool| !pool.cells.is_empty());
        pools
    }
}
