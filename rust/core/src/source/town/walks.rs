//! Finds where one can walk to from the roads, and the shortest way back from there.

use super::site::{Flag, Plot, Site, opposite};
use super::surfaces::Surfaces;
use super::ways::Level;
use crate::base::parallel;
use std::collections::VecDeque;

/// Y of the node that one stands on, if one can.
#[inline(always)]
pub fn footing(site: &Site, surfaces: &Surfaces, id: usize) -> Option<i32> {
    let plot = &site[id];
    match plot.is_wet() {
        _ if plot.has(Flag::Solid) => None,
        true => deck(site, surfaces, id),
        false => Some(plot.ground()),
    }
}

#[inline(never)]
fn deck(site: &Site, surfaces: &Surfaces, id: usize) -> Option<i32> {
    surfaces.of(site, id).find(|own| own.level == Level::Bridge && !own.is_rim).map(|own| own.y.into())
}

/// A bit for each side that one can step to.
#[inline(always)]
fn exits(site: &Site, surfaces: &Surfaces, id: usize) -> u8 {
    let (plot, Some(own)) = (&site[id], footing(site, surfaces, id)) else { return 0 };
    let mut exits = 0;
    for (side, next) in site.around(id).into_iter().enumerate() {
        let Some(next) = next else { continue };
        let (other, Some(y)) = (&site[next], footing(site, surfaces, next)) else { continue };
        let steps = i32::from(other.has(Flag::Stepped)) - i32::from(plot.has(Flag::Stepped));
        let highest = 1 + i32::from(plot.has(Flag::Paved) & other.has(Flag::Paved));
        exits |= u8::from(((y - own).abs() <= 1) & ((y - own + steps).abs() <= highest)) << side;
    }
    exits
}

/// Marks all that can be walked to from a plot that has been reached.
pub fn go_on_from(site: &mut Site, surfaces: &Surfaces, start: usize) {
    let mut queue = VecDeque::from([start]);
    while let Some(id) = queue.pop_front() {
        let (exits, steps) = (exits(site, surfaces, id), site[id].steps.saturating_add(1));
        for side in (0..4).filter(|side| exits >> side & 1 == 1) {
            let Some(next) = site.beside(id, side).filter(|&next| !site[next].has(Flag::Reached)) else {
                continue;
            };
            (site[next].steps, site[next].side) = (steps, opposite(side) as u8);
            site[next].set(Flag::Reached, true);
            queue.push_back(next);
        }
    }
}

/// All that the first walk needs of a plot. It covers the whole town, and so would outrun the processor's cache.
#[derive(Clone, Copy)]
struct Trace {
    /// Its exits, `REACHED`, and from `SIDE_SHIFT` the side that it was reached from.
    bits: u8,
    steps: u8,
}

const REACHED: u8 = 16;
const SIDE_SHIFT: u8 = 5;

/// As `go_on_from`, for all the roads at once, when no plot has been reached yet.
pub fn start_from_roads(site: &mut Site, surfaces: &Surfaces) {
    let mut traces =
        parallel::filled(site.plot_count(), |id| Trace { bits: exits(site, surfaces, id), steps: 0 });
    let roads = surfaces.all.iter().filter(|own| own.is_through && own.level == Level::Ground);
    let (mut front, mut further, mut steps) = (Vec::from_iter(roads.map(|own| own.plot)), Vec::new(), 0u8);
    front.iter().for_each(|&id| traces[id as usize].bits |= REACHED);
    while !front.is_empty() {
        steps = steps.saturating_add(1);
        // Without a branch, which could not be foreseen: each neighbour is written, and only a new one is kept.
        further.resize(4 * front.len() + 1, 0);
        let mut count = 0;
        for &id in &front {
            let exits = traces[id as usize].bits;
            for (side, next) in site.neighbours(id as usize).into_iter().enumerate() {
                let Some(trace) = traces.get_mut(next) else { continue };
                let is_new = (exits >> side & 1 == 1) & (trace.bits & REACHED == 0);
                let found = u8::from(is_new).wrapping_neg();
                trace.bits |= found & (REACHED | (opposite(side) as u8) << SIDE_SHIFT);
                trace.steps |= found & steps;
                further[count] = next as u32;
                count += usize::from(is_new);
            }
        }
        further.truncate(count);
        std::mem::swap(&mut front, &mut further);
    }
    site.change_each(|id, plot: &mut Plot| {
        let Trace { bits, steps } = traces[id];
        if bits & REACHED != 0 {
            (plot.steps, plot.side) = (steps, bits >> SIDE_SHIFT);
            plot.set(Flag::Reached, true);
        }
    });
}
