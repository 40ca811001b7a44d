//! Cells that wait their turn, the lowest first. Among equals the earliest goes first, which keeps ways across flats
//! straight.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// One heap for a whole map's frontier would not fit the processor's cache, so each band of heights is sorted in its turn.
const BANDS: usize = 4096;

/// A priority queue of cells. Each entry packs a height, and then an index into `cells`.
pub struct Frontier {
    /// For each band of heights, in no order. Those before `opened` have been moved to `sorted`.
    bands: Vec<Vec<u64>>,
    opened: usize,
    /// The rest of the latest band, with the lowest last.
    sorted: Vec<u64>,
    /// Entries that were pushed after their band was opened.
    late: BinaryHeap<Reverse<u64>>,
    cells: Vec<u32>,
    bottom: f32,
    bands_a_metre: f32,
}

/// An integer key that sorts as the height does.
#[inline]
fn sortable(height: f32) -> u64 {
    let bits = height.to_bits();
    u64::from(if bits >> 31 == 1 { !bits } else { bits | 1 << 31 }) << 32
}

impl Frontier {
    /// The range of heights need only be rough.
    pub fn between(bottom: f32, top: f32, most_cells: usize) -> Frontier {
        Frontier {
            bands: vec![Vec::new(); BANDS],
            opened: 0,
            sorted: Vec::new(),
            late: BinaryHeap::new(),
            cells: Vec::with_capacity(most_cells),
            bottom,
            bands_a_metre: BANDS as f32 / (top - bottom).max(1.0),
        }
    }

    #[inline]
    fn band_of(&self, height: f32) -> usize {
        (((height - self.bottom) * self.bands_a_metre) as usize).min(BANDS - 1)
    }

    #[inline(always)]
    pub fn push(&mut self, cell: usize, height: f32) {
        let (band, entry) = (self.band_of(height), sortable(height) | self.cells.len() as u64);
        self.cells.push(cell as u32);
        if band < self.opened { self.late.push(Reverse(entry)) } else { self.bands[band].push(entry) }
    }

    /// The next cell, if it is lower than `limit`. `announce` is told of cells shortly before their turn.
    #[inline(always)]
    pub fn pop_under(&mut self, limit: f32, mut announce: impl FnMut(usize)) -> Option<usize> {
        let cell = |entry: u64| self.cells[entry as u32 as usize] as usize;
        while self.sorted.is_empty() && self.late.is_empty() && self.opened <= self.band_of(limit) {
            self.sorted = std::mem::take(&mut self.bands[self.opened]);
            self.sorted.sort_unstable_by_key(|&entry| Reverse(entry));
            self.sorted.iter().for_each(|&entry| announce(cell(entry)));
            self.opened += 1;
        }
        let (early, late) = (self.sorted.last().copied(), self.late.peek().map(|entry| entry.0));
        let next = early.unwrap_or(u64::MAX).min(late.unwrap_or(u64::MAX));
        if next >= sortable(limit) {
            return None;
        }
        let entry =
            if early == Some(next) { self.sorted.pop() } else { self.late.pop().map(|entry| entry.0) };
        entry.map(cell)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(imagemap_tools::seeded!(64))]
        #[test]
        fn the_lowest_and_earliest_goes_first(steps in prop::collection::vec((any::<bool>(), -40..40i8), 0..200)) {
            let (mut frontier, mut waiting) = (Frontier::between(-20.0, 9.0, 0), Vec::new());
            for (cell, (is_push, height)) in steps.into_iter().enumerate() {
                if is_push {
                    frontier.push(cell, height.into());
                    waiting.push((height, cell));
                } else {
                    waiting.sort_by_key(|&entry| Reverse(entry));
                    let expected = waiting.pop_if(|entry| entry.0 < height).map(|entry| entry.1);
                    prop_assert_eq!(frontier.pop_under(height.into(), |_| ()), expected);
                }
            }
        }
    }
}
