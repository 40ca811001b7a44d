//! Land cover between and across cells, by vote.

use super::warp::{Spot, Warp, cells_under, floor};
use crate::model::terrain::Window;
use crate::scenery::legend::{Legend, NO_CLASS};
use crate::source::raster::Patch;
use std::collections::BTreeSet;

/// Cells by which a border may wander, so that it does not run dead straight along the grid.
const WANDER: f64 = 0.2;

/// A patch with its codes looked up.
pub struct Ballots {
    window: Window,
    classes: Vec<u8>,
    /// What makes its cells count from the origin of their coordinates, so that a crop gives the same borders.
    origin: (i32, i32),
}

/// From 0 to 1, and always the same for one position.
#[inline]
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
    [
        (column, row, (1.0 - right) * (1.0 - down)),
        (column + 1, row, right * (1.0 - down)),
        (column, row + 1, (1.0 - right) * down),
        (column + 1, row + 1, right * down),
    ]
}

impl Ballots {
    /// An unknown code counts as no cover, and is added to `unknown`.
    pub fn new(patch: &Patch, origin: (i32, i32), legend: &Legend, unknown: &mut BTreeSet<i32>) -> Ballots {
        let mut classes = Vec::with_capacity(patch.values.len());
        for run in patch.values.chunk_by(|one, other| one.to_bits() == other.to_bits()) {
            let class = if run[0].is_nan() { Some(NO_CLASS) } else { legend.class_of(run[0] as i32) };
            unknown.extend(class.is_none().then_some(run[0] as i32));
            classes.resize(classes.len() + run.len(), class.unwrap_or(NO_CLASS));
        }
        Ballots { window: patch.window, classes, origin }
    }

    #[inline]
    fn coin(&self, column: i32, row: i32, salt: u32) -> f32 {
        coin(column.wrapping_add(self.origin.0), row.wrapping_add(self.origin.1), salt)
    }

    fn class(&self, column: i32, row: i32) -> u8 {
        self.classes[self.window.index(column, row)]
    }

    #[inline]
    pub fn elect(&self, spot: Spot, warp: &Warp) -> u8 {
        if warp.is_coarse() {
            let rows = cells_under(spot[1], warp.span[1]);
            let cells = rows.flat_map(|(row, down)| {
                cells_under(spot[0], warp.span[0]).map(move |(column, across)| (column, row, across * down))
            });
            // A wide column seldom has more classes than this, and one that comes so late will not win.
            return self.winner::<16>(cells, spot);
        }
        let (first, width) = (self.window.index(floor(spot[0]), floor(spot[1])), self.window.width as usize);
        let class = self.classes[first];
        if [1, width, width + 1].iter().all(|offset| self.classes[first + offset] == class) {
            return class;
        }
        let around = corners(spot);
        let drift = |salt| {
            let part = |corner: usize| {
                around[corner].2 * (2.0 * self.coin(around[corner].0, around[corner].1, salt) - 1.0)
            };
            WANDER * f64::from(part(0) + part(1) + part(2) + part(3))
        };
        let moved = corners([spot[0] + drift(0), spot[1] + drift(1)]);
        self.clear_winner(moved).unwrap_or_else(|| self.winner::<4>(moved.into_iter(), spot))
    }

    /// A short cut, for a class that has well over half.
    #[inline]
    fn clear_winner(&self, voters: [(i32, i32, f32); 4]) -> Option<u8> {
        let (first, width) = (self.window.index(voters[0].0, voters[0].1), self.window.width as usize);
        let (upper, lower) = (&self.classes[first..][..2], &self.classes[first + width..][..2]);
        let (classes, mut winner) = ([upper[0], upper[1], lower[0], lower[1]], NO_CLASS);
        for class in classes {
            let vote = |corner: usize| f32::from(u8::from(classes[corner] == class)) * voters[corner].2;
            winner |= class * u8::from(vote(0) + vote(1) + vote(2) + vote(3) > 0.501);
        }
        Some(winner).filter(|&winner| winner != NO_CLASS)
    }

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
