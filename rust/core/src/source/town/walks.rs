//! Finds where one can walk to from the roads, and the shortest way back from there.

use super::site::{Flag, IN_BLOCK, Plot, SIDE, Site, opposite};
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

/// What a step to or from a plot depends on.
#[derive(Clone, Copy)]
struct Tread {
    y: i32,
    stair: i32,
    paving: i32,
}

impl Tread {
    /// Too far from any other for a step.
    const NONE: Tread = Tread { y: 1 << 20, stair: 0, paving: 0 };

    #[inline(always)]
    fn at(site: &Site, surfaces: &Surfaces, id: Option<usize>) -> Tread {
        let tread = |id: usize| {
            let (stair, paving) = (site[id].has(Flag::Stepped).into(), site[id].has(Flag::Paved).into());
            Some(Tread { y: footing(site, surfaces, id)?, stair, paving })
        };
        id.and_then(tread).unwrap_or(Tread::NONE)
    }

    #[inline(always)]
    fn leads_to(self, other: Tread) -> bool {
        let rise = other.y.wrapping_sub(self.y);
        let with_stairs = rise.wrapping_add(other.stair).wrapping_sub(self.stair);
        (self.y != Tread::NONE.y)
            & (rise.unsigned_abs() <= 1)
            & (with_stairs.unsigned_abs() <= 1 << (self.paving & other.paving & 1))
    }
}

/// Marks all that can be walked to from a plot that has been reached.
pub fn go_on_from(site: &mut Site, surfaces: &Surfaces, start: usize) {
    let mut queue = VecDeque::from([start]);
    while let Some(id) = queue.pop_front() {
        let (own, steps) = (Tread::at(site, surfaces, Some(id)), site[id].steps.saturating_add(1));
        for side in 0..4 {
            let Some(next) = site.beside(id, side).filter(|&next| !site[next].has(Flag::Reached)) else {
                continue;
            };
            if !own.leads_to(Tread::at(site, surfaces, Some(next))) {
                continue;
            }
            (site[next].steps, site[next].side) = (steps, opposite(side) as u8);
            site[next].set(Flag::Reached, true);
            queue.push_back(next);
        }
    }
}

/// All that the first walk needs of a plot is one byte, since it covers the whole town and would outrun the processor's
/// cache. The byte has a bit for each side that one can step to, this one, and the side that it was reached from.
const REACHED: u8 = 16;
const SIDE_SHIFT: u8 = 5;

/// `first` is the id of a block's first plot.
fn find_exits(exits: &mut [u8], site: &Site, surfaces: &Surfaces, first: usize) {
    const WIDTH: usize = SIDE + 2;
    let mut treads = [Tread::NONE; WIDTH * WIDTH];
    let tread = |id: usize| Tread::at(site, surfaces, site.present(id));
    for place in 0..SIDE {
        let (row, start) = (first + place * SIDE, (place + 1) * WIDTH);
        (row..).zip(&mut treads[start + 1..][..SIDE]).for_each(|(id, own)| *own = tread(id));
        treads[place + 1] = tread(site.neighbours(first + place)[0]);
        treads[start + WIDTH - 1] = tread(site.neighbours(row + SIDE - 1)[1]);
        treads[(WIDTH - 1) * WIDTH + place + 1] = tread(site.neighbours(first + IN_BLOCK - SIDE + place)[2]);
        treads[start] = tread(site.neighbours(row)[3]);
    }
    for (row, exits) in exits.chunks_exact_mut(SIDE).enumerate() {
        let around = &treads[row * WIDTH..][..3 * WIDTH];
        for (x, exits) in exits.iter_mut().enumerate() {
            let to = |place: usize| u8::from(around[WIDTH + x + 1].leads_to(around[place]));
            *exits = to(x + 1) | to(WIDTH + x + 2) << 1 | to(2 * WIDTH + x + 1) << 2 | to(WIDTH + x) << 3;
        }
    }
}

/// As `go_on_from`, for all the roads at once, when no plot has been reached yet.
pub fn start_from_roads(site: &mut Site, surfaces: &Surfaces) {
    let (mut traces, mut distances) = (vec![0; site.plot_count()], vec![0; site.plot_count()]);
    parallel::rows(&mut traces, IN_BLOCK, |block, exits| find_exits(exits, site, surfaces, block * IN_BLOCK));
    let roads = surfaces.all.iter().filter(|own| own.is_through && own.level == Level::Ground);
    let (mut front, mut further, mut steps) = (Vec::from_iter(roads.map(|own| own.plot)), Vec::new(), 0u8);
    front.iter().for_each(|&id| traces[id as usize] |= REACHED);
    while !front.is_empty() {
        further.clear();
        let note_distances = || front.iter().for_each(|&id| distances[id as usize] = steps);
        rayon::join(|| step_out(&front, &mut further, &mut traces, site), note_distances);
        std::mem::swap(&mut front, &mut further);
        steps = steps.saturating_add(1);
    }
    site.change_each(|id, plot: &mut Plot| {
        if traces[id] & REACHED != 0 {
            (plot.steps, plot.side) = (distances[id], traces[id] >> SIDE_SHIFT);
            plot.set(Flag::Reached, true);
        }
    });
}

fn step_out(front: &[u32], further: &mut Vec<u32>, traces: &mut [u8], site: &Site) {
    let mut found = [0; 4 * SIDE];
    for some in front.chunks(SIDE) {
        // Without a branch, which could not be foreseen: each neighbour is written, and only a new one is kept.
        let mut count = 0usize;
        for &id in some {
            let (exits, [north, east, south, west]) = (traces[id as usize], site.neighbours(id as usize));
            let mut step = |side: usize, next: usize| {
                let Some(trace) = traces.get_mut(next) else { return };
                let is_new = exits >> side & u8::from(*trace & REACHED == 0);
                *trace |= is_new.wrapping_neg() & (REACHED | (opposite(side) as u8) << SIDE_SHIFT);
                found[count % (4 * SIDE)] = next as u32;
                count = count.wrapping_add(is_new.into());
            };
            step(0, north);
            step(1, east);
            step(2, south);
            step(3, west);
        }
        further.extend_from_slice(&found[..count]);
    }
}
