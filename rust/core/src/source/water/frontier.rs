//! Cells that wait their turn, the lowest first. Among equals the earliest goes first, which keeps ways across flats
//! straight.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// One heap for a whole map's frontier would not fit the processor's cache.
const BANDS: usize = 4096;

pub struct Frontier {
    /// A heap for each band of heights. An entry is a height, and then a place in `cells`.
    bands: Vec<BinaryHeap<Reverse<u64>>>,
    /// No band before this one has any.
    first: usize,
    /// No band from this one on has been given by `coming`.
    unseen: usize,
    cells: Vec<u32>,
    bottom: f32,
    bands_a_metre: f32,
}

/// Sorts as the number does.
#[inline]
pub fn sortable(height: f32) -> u32 {
    let bits = height.to_bits();
    if bits >> 31 == 1 { !bits } else { bits | 1 << 31 }
}

impl Frontier {
    /// The heights need only be rough.
    pub fn between(bottom: f32, top: f32) -> Frontier {
        let bands_a_metre = BANDS as f32 / (top - bottom).max(1.0);
        Frontier {
            bands: vec![BinaryHeap::new(); BANDS],
            first: BANDS,
            unseen: 0,
            cells: Vec::new(),
            bottom,
            bands_a_metre,
        }
    }

    #[inline]
    pub fn push(&mut self, cell: usize, height: f32) {
        let band = (((height - self.bottom) * self.bands_a_metre) as usize).min(BANDS - 1);
        self.bands[band].push(Reverse(u64::from(sortable(height)) << 32 | self.cells.len() as u64));
        self.cells.push(cell as u32);
        self.first = self.first.min(band);
    }

    /// The next cell's height, as `sortable` gives it.
    #[inline]
    pub fn lowest(&mut self) -> Option<u32> {
        while self.bands.get(self.first)?.is_empty() {
            self.first += 1;
        }
        self.bands[self.first].peek().map(|entry| (entry.0 >> 32) as u32)
    }

    /// The cells that are about to have their turn, when a new band is reached.
    #[inline]
    pub fn coming(&mut self) -> Option<impl Iterator<Item = usize>> {
        let band = self.bands.get(self.first).filter(|_| self.first >= self.unseen)?;
        self.unseen = self.first + 1;
        Some(band.iter().map(|entry| self.cells[entry.0 as u32 as usize] as usize))
    }

    #[inline]
    pub fn pop(&mut self) -> Option<usize> {
        self.lowest()?;
        self.bands[self.first].pop().map(|entry| self.cells[entry.0 as u32 as usize] as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(64))]
        #[test]
        fn the_lowest_and_earliest_goes_first(steps in prop::collection::vec(prop::option::of(-40..40i8), 0..200)) {
            let (mut frontier, mut waiting) = (Frontier::between(-20.0, 9.0), Vec::new());
            for (cell, step) in steps.into_iter().enumerate() {
                if let Some(height) = step {
                    frontier.push(cell, height.into());
                    waiting.push((height, cell));
                } else {
                    waiting.sort_by_key(|&entry| Reverse(entry));
                    prop_assert_eq!(frontier.pop(), waiting.pop().map(|entry| entry.1));
                }
            }
        }
    }
}
