//! Finds where one can walk to from the roads, and the shortest way back from there.

use super::site::{Flag, IN_BLOCK, Links, Plot, SIDE, Site, opposite};
use super::surfaces::Surfaces;
use super::ways::Level;
use multiversion::multiversion;
use rayon::prelude::*;
use std::collections::VecDeque;
use std::hint::select_unpredictable;

/// Y of the node that one stands on, if one can.
#[inline(always)]
pub fn footing(site: &Site, surfaces: &Surfaces, id: usize) -> Option<i32> {
    let plot = &site[id];
    match plot.is_wet() {
        _ if plot.has(Flag::SOLID) => None,
        true => deck(surfaces, id),
        false => Some(plot.ground()),
    }
}

#[inline(never)]
fn deck(surfaces: &Surfaces, id: usize) -> Option<i32> {
    surfaces
        .of(id)
        .find(|surface| surface.level == Level::Bridge && !surface.is_rim)
        .map(|surface| surface.y.into())
}

/// A plot's Y, a bit for a stair and a bit for paving, packed into one number so that many compare at once.
#[derive(Clone, Copy)]
struct Tread(i32);

impl Tread {
    /// Too far from any other for a step.
    const NONE: Tread = Tread(1 << 22);

    #[inline(always)]
    fn at(site: &Site, surfaces: &Surfaces, id: Option<usize>) -> Tread {
        id.map_or(Tread::NONE, |id| Tread::of(&site[id], surfaces, id))
    }

    #[inline(always)]
    fn of(plot: &Plot, surfaces: &Surfaces, id: usize) -> Tread {
        let is_open = plot.column.is_present() & !plot.has(Flag::SOLID);
        let y = if is_open & plot.is_wet() { deck(surfaces, id) } else { Some(plot.ground()) };
        let Some(y) = y else { return Tread::NONE };
        let tread = y << 2 | i32::from(plot.has(Flag::STEPPED)) << 1 | i32::from(plot.has(Flag::PAVED));
        select_unpredictable(is_open, Tread(tread), Tread::NONE)
    }

    #[inline(always)]
    fn leads_to(self, other: Tread) -> bool {
        let rise = (other.0 >> 2).wrapping_sub(self.0 >> 2);
        let with_stairs = rise.wrapping_add(other.0 >> 1 & 1).wrapping_sub(self.0 >> 1 & 1);
        let is_paved = self.0 & other.0 & 1 != 0;
        (self.0 != Tread::NONE.0)
            & (rise.unsigned_abs() <= 1)
            & (is_paved | (with_stairs.unsigned_abs() <= 1))
    }
}

/// Marks all that can be walked to from a plot that has been reached.
pub fn go_on_from(site: &mut Site, surfaces: &Surfaces, start: usize) {
    let mut queue = VecDeque::from([start]);
    while let Some(id) = queue.pop_front() {
        let (tread, steps) = (Tread::at(site, surfaces, Some(id)), site[id].steps.saturating_add(1));
        for side in 0..4 {
            let Some(next) = site.beside(id, side).filter(|&next| !site[next].has(Flag::REACHED)) else {
                continue;
            };
            if !tread.leads_to(Tread::at(site, surfaces, Some(next))) {
                continue;
            }
            (site[next].steps, site[next].side) = (steps, opposite(side) as u8);
            site[next].set(Flag::REACHED, true);
            queue.push_back(next);
        }
    }
}

/// All that the first walk needs of a plot is one byte, since it covers the whole town and would outrun the processor's
/// cache. The byte has a bit for each side that one can step to, this one, and the side that it was reached from.
const REACHED: u8 = 16;
const SIDE_SHIFT: u8 = 5;

/// The width of a block, including the plots around it.
const WIDTH: usize = SIDE + 2;

/// `first` is the id of a block's first plot.
fn find_exits(exits: &mut [u8], site: &Site, surfaces: &Surfaces, first: usize) {
    let mut treads = [Tread::NONE; WIDTH * WIDTH];
    let tread = |id: usize| Tread::at(site, surfaces, site.present(id));
    let plots = site.block(first / IN_BLOCK);
    for place in 0..SIDE {
        let (row, start) = (first + place * SIDE, (place + 1) * WIDTH);
        for (x, slot) in treads[start + 1..][..SIDE].iter_mut().enumerate() {
            *slot = Tread::of(&plots[place * SIDE + x], surfaces, row + x);
        }
        treads[place + 1] = tread(site.neighbours(first + place)[0]);
        treads[start + WIDTH - 1] = tread(site.neighbours(row + SIDE - 1)[1]);
        treads[(WIDTH - 1) * WIDTH + place + 1] = tread(site.neighbours(first + IN_BLOCK - SIDE + place)[2]);
        treads[start] = tread(site.neighbours(row)[3]);
    }
    compare_treads(exits, &treads);
}

#[multiversion(targets("x86_64+avx2"))]
fn compare_treads(exits: &mut [u8], treads: &[Tread; WIDTH * WIDTH]) {
    for (row, exits) in exits.as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
        let around = &treads[row * WIDTH..][..3 * WIDTH];
        for (x, exits) in exits.iter_mut().enumerate() {
            let tread = around[WIDTH + x + 1];
            *exits = u8::from(tread.leads_to(around[x + 1]))
                | u8::from(tread.leads_to(around[WIDTH + x + 2])) << 1
                | u8::from(tread.leads_to(around[2 * WIDTH + x + 1])) << 2
                | u8::from(tread.leads_to(around[WIDTH + x])) << 3;
        }
    }
}

/// As `go_on_from`, for all the roads at once, when no plot has been reached yet. The walk keeps only one core
/// busy, so another does `meanwhile`, which must not change where one can walk.
pub fn start_from_roads(site: &mut Site, surfaces: &Surfaces, meanwhile: impl FnOnce(&mut Site) + Send) {
    let (mut traces, mut distances) = (vec![0; site.plot_count()], vec![0; site.plot_count()]);
    traces
        .par_chunks_mut(IN_BLOCK)
        .enumerate()
        .for_each(|(block, exits)| find_exits(exits, site, surfaces, block * IN_BLOCK));
    let roads = surfaces.all.iter().filter(|surface| surface.is_through && surface.level == Level::Ground);
    let (mut front, mut further, mut steps) =
        (Vec::from_iter(roads.map(|surface| surface.plot)), Vec::new(), 0u8);
    front.iter().for_each(|&id| traces[id as usize] |= REACHED);
    let links = site.links.clone();
    let walk = || {
        while !front.is_empty() {
            further.clear();
            let note_distances = || front.iter().for_each(|&id| distances[id as usize] = steps);
            rayon::join(|| step_out(&front, &mut further, &mut traces, &links), note_distances);
            std::mem::swap(&mut front, &mut further);
            steps = steps.saturating_add(1);
        }
    };
    rayon::join(walk, || meanwhile(site));
    site.change_each(|id, plot: &mut Plot| {
        if traces[id] & REACHED != 0 {
            (plot.steps, plot.side) = (distances[id], traces[id] >> SIDE_SHIFT);
            plot.set(Flag::REACHED, true);
        }
    });
}

fn step_out(front: &[u32], further: &mut Vec<u32>, traces: &mut [u8], links: &Links) {
    let mut found = [0; 4 * SIDE];
    for some in front.chunks(SIDE) {
        // Branchless, since a branch would be mispredicted: each neighbour is written, and only a new one is kept.
        let mut count = 0usize;
        for &id in some {
            let (exits, [north, east, south, west]) = (traces[id as usize], links.neighbours(id as usize));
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
