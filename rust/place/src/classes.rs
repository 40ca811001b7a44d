//! Land cover between and across cells, by vote.

use super::runs::{RUN, Run};
use super::warp::{Spot, Warp, cells_under, floor};
use imagemap_formats::raster::Patch;
use imagemap_model::terrain::Window;
use imagemap_scenery::legend::{Legend, NO_CLASS};
use multiversion::multiversion;
use std::collections::BTreeSet;

/// Cells by which a border may wander, so that it does not run dead straight along the grid.
const WANDER: f64 = 0.2;

/// A patch with its codes looked up.
pub struct Ballots {
    window: Window,
    classes: Vec<u8>,
    /// The offset that counts cells from the origin of their coordinates, so that a crop gives the same borders.
    origin: (i32, i32),
    /// By cell, unless columns are wider: how far it pushes a border each way, from -1 to 1.
    drifts: Vec<[f32; 2]>,
    /// By cell, likewise: its class if the three to the right and below agree, or else none.
    agreed: Vec<u8>,
}

/// A hash of a position, from 0 to 1.
#[inline(always)]
fn coin(x: i32, y: i32, salt: u32) -> f32 {
    let mut bits = (x as u32).wrapping_mul(0x9e37_79b1)
        ^ (y as u32).wrapping_mul(0x85eb_ca77)
        ^ salt.wrapping_mul(0xc2b2_ae3d);
    bits = (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ bits >> 12).wrapping_mul(0x297a_2d39);
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// The corners around a spot, each with its weight by nearness.
#[inline]
fn corners([x, y]: Spot) -> [(i32, i32, f32); 4] {
    let (column, row) = (floor(x), floor(y));
    let (right, down) = ((x - f64::from(column)) as f32, (y - f64::from(row)) as f32);
    let [a, b, c, d] = weights(right, down);
    [(column, row, a), (column + 1, row, b), (column, row + 1, c), (column + 1, row + 1, d)]
}

#[inline(always)]
fn weights(right: f32, down: f32) -> [f32; 4] {
    [(1.0 - right) * (1.0 - down), right * (1.0 - down), (1.0 - right) * down, right * down]
}

#[multiversion(targets("x86_64+avx2"))]
fn drifts(window: Window, origin: (i32, i32)) -> Vec<[f32; 2]> {
    let (mut drifts, left) = (vec![[0.0; 2]; window.area()], window.left.wrapping_add(origin.0));
    for (row, line) in (window.top..).zip(drifts.chunks_mut(window.width as usize)) {
        for (place, drift) in line.iter_mut().enumerate() {
            let (x, y) = (left.wrapping_add(place as i32), row.wrapping_add(origin.1));
            *drift = [2.0 * coin(x, y, 0) - 1.0, 2.0 * coin(x, y, 1) - 1.0];
        }
    }
    drifts
}

/// Gives a class to each of a row's columns that has none yet, and whose spot is in the layer.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
pub fn fill(classes: &mut [u8], spots: &[Spot], ballots: &Ballots, warp: &Warp) {
    if warp.is_coarse() {
        for (class, &spot) in classes.iter_mut().zip(spots) {
            if *class == NO_CLASS && !spot[0].is_nan() {
                *class = ballots.elect_widely(spot, warp.span);
            }
        }
        return;
    }
    // Most columns lie among cells that agree. The others wait until there are enough of them for a run.
    let (mut waiting, mut count) = ([0; 2 * RUN], 0usize);
    for first in (0..spots.len()).step_by(RUN) {
        let run = Run::of(&spots[first..], ballots.window, 0);
        let run_classes = &mut classes[first..spots.len().min(first + RUN)];
        let (mut agreed, mut is_open) = ([NO_CLASS; RUN], [0u8; RUN]);
        for (agreed, &cell) in agreed.iter_mut().zip(&run.cells) {
            *agreed = ballots.agreed[cell as usize];
        }
        for ((class, is_open), (agreed, right)) in
            run_classes.iter_mut().zip(&mut is_open).zip(agreed.iter().zip(&run.right))
        {
            let is_wanted = (*class == NO_CLASS) & !right.is_nan();
            *class |= agreed & u8::from(is_wanted).wrapping_neg();
            *is_open = u8::from(is_wanted & (*agreed == NO_CLASS));
        }
        if is_open != [0; RUN] {
            for (lane, is_open) in is_open.into_iter().enumerate() {
                waiting[count % (2 * RUN)] = first.wrapping_add(lane);
                count = count.wrapping_add(is_open.into());
            }
        }
        while count >= RUN || count > 0 && first + RUN >= spots.len() {
            let rest = count.saturating_sub(RUN);
            ballots.elect(classes, spots, &waiting[rest..count]);
            count = rest;
        }
    }
}

impl Ballots {
    /// An unknown code counts as no cover, and is added to `unknown`.
    pub fn new(patch: &Patch, warp: &Warp, legend: &Legend, unknown: &mut BTreeSet<i32>) -> Ballots {
        let (window, origin) = (patch.window, warp.origin());
        let mut look_up = |code: f32| {
            let class = if code.is_nan() { Some(NO_CLASS) } else { legend.class_of(code as i32) };
            unknown.extend(class.is_none().then_some(code as i32));
            class.unwrap_or(NO_CLASS)
        };
        let mut recent = [(f32::NAN.to_bits(), NO_CLASS); 256];
        let class_of = |&code: &f32| {
            let known = &mut recent[usize::from(code as u8)];
            if known.0 != code.to_bits() {
                *known = (code.to_bits(), look_up(code));
            }
            known.1
        };
        let classes: Vec<_> = patch.values.iter().map(class_of).collect();
        if warp.is_coarse() {
            return Ballots { window, classes, origin, drifts: Vec::new(), agreed: Vec::new() };
        }
        let width = window.width as usize;
        let below = classes[width..].iter().zip(&classes[width + 1..]);
        let agreed = classes.iter().zip(&classes[1..]).zip(below);
        let agreed =
            agreed.map(|((a, b), (c, d))| if (a == b) & (a == c) & (a == d) { *a } else { NO_CLASS });
        Ballots { window, agreed: agreed.collect(), classes, origin, drifts: drifts(window, origin) }
    }

    #[inline]
    fn coin(&self, column: i32, row: i32, salt: u32) -> f32 {
        coin(column.wrapping_add(self.origin.0), row.wrapping_add(self.origin.1), salt)
    }

    fn class(&self, column: i32, row: i32) -> u8 {
        self.classes[self.window.index(column, row)]
    }

    #[inline(never)]
    fn elect_widely(&self, spot: Spot, span: [f64; 2]) -> u8 {
        let cells = cells_under(spot[1], span[1]).flat_map(|(row, down)| {
            cells_under(spot[0], span[0]).map(move |(column, across)| (column, row, across * down))
        });
        // A wide column seldom has more classes than this, and one that comes so late will not win.
        self.winner::<16>(cells, spot)
    }

    /// Votes on the classes of the columns at `places`, of which there are at most `RUN`.
    #[inline(always)]
    fn elect(&self, classes: &mut [u8], spots: &[Spot], places: &[usize]) {
        let (width, mut moved) = (self.window.width as usize, [spots[places[0]]; RUN]);
        moved.iter_mut().zip(places).for_each(|(spot, &place)| *spot = spots[place]);
        let moved_run = Run::of(&moved, self.window, 0);
        let mut pushes = [[[0.0; 2]; RUN]; 4];
        for (lane, &cell) in moved_run.cells.iter().enumerate() {
            let (upper, lower) =
                (&self.drifts[cell as usize..][..2], &self.drifts[cell as usize + width..][..2]);
            [pushes[0][lane], pushes[1][lane], pushes[2][lane], pushes[3][lane]] =
                [upper[0], upper[1], lower[0], lower[1]];
        }
        for (lane, spot) in moved.iter_mut().enumerate() {
            let weights = weights(moved_run.right[lane], moved_run.down[lane]);
            for (axis, along) in spot.iter_mut().enumerate() {
                let part = |corner: usize| weights[corner] * pushes[corner][lane][axis];
                *along += WANDER * f64::from(part(0) + part(1) + part(2) + part(3));
            }
        }
        let winners = self.clear_winners(&Run::of(&moved, self.window, 0));
        for (lane, &place) in places.iter().enumerate() {
            let first = moved_run.cells[lane] as usize;
            let is_blank =
                || [0, 1, width, width + 1].iter().all(|step| self.classes[first + step] == NO_CLASS);
            classes[place] = match winners[lane] {
                _ if self.classes[first] == NO_CLASS && is_blank() => NO_CLASS,
                NO_CLASS => self.winner::<4>(corners(moved[lane]).into_iter(), spots[place]),
                winner => winner,
            };
        }
    }

    /// A fast path, for classes that have well over half of the vote.
    #[inline(always)]
    fn clear_winners(&self, run: &Run) -> [u8; RUN] {
        let (width, mut voters, mut winners) = (self.window.width as usize, [0; RUN], [NO_CLASS; RUN]);
        for (four, &cell) in voters.iter_mut().zip(&run.cells) {
            let (upper, lower) =
                (&self.classes[cell as usize..][..2], &self.classes[cell as usize + width..][..2]);
            *four = u32::from_le_bytes([upper[0], upper[1], lower[0], lower[1]]);
        }
        for lane in 0..RUN {
            let (weights, mut winner) = (weights(run.right[lane], run.down[lane]), 0);
            let class = |corner: usize| voters[lane] >> (8 * corner) & 255;
            for voter in 0..4 {
                let vote = |corner: usize| if class(corner) == class(voter) { weights[corner] } else { 0.0 };
                winner |= if vote(0) + vote(1) + vote(2) + vote(3) > 0.501 { class(voter) } else { 0 };
            }
            winners[lane] = winner as u8;
        }
        winners
    }

    #[inline(never)]
    fn winner<const CLASSES: usize>(
        &self,
        voters: impl Iterator<Item = (i32, i32, f32)>,
        [x, y]: Spot,
    ) -> u8 {
        let (mut votes, mut count) = ([(NO_CLASS, 0.0); CLASSES], 0);
        for (column, row, weight) in voters {
            let class = self.class(column, row);
            let place = votes[..count].iter().position(|vote| vote.0 == class).unwrap_or(count);
            if let Some(vote) = votes.get_mut(place) {
                (*vote, count) = ((class, vote.1 + weight), count.max(place + 1));
            }
        }
        // No-data wins only where it has nearly all, so that the file's own edge and corners are covered.
        let score = |&(class, weight): &(u8, f32)| match class {
            NO_CLASS => weight / 4.0,
            _ => {
                weight
                    + 1e-3
                        * self.coin(
                            floor(x),
                            floor(y),
                            (floor(x * 64.0) & 63 | (floor(y * 64.0) & 63) << 6 | i32::from(class) << 12)
                                as u32,
                        )
            }
        };
        votes[..count]
            .iter()
            .map(|vote| (score(vote), vote.0))
            .fold((-1.0, NO_CLASS), |best, next| if next.0 > best.0 { next } else { best })
            .1
    }
}
