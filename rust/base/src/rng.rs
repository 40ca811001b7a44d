//! Random numbers that depend only on a seed and a position. Stored maps rely on these exact numbers.

use std::ops::RangeInclusive;

/// What a roll decides, so that two decisions about one place are independent.
#[derive(Clone, Copy)]
pub enum Purpose {
    Shape,
    Town,
    Lot,
    Field,
    Patch,
    Tree,
    Plant,
    Drift,
    Relief,
}

#[derive(Clone, Copy)]
pub struct Rng(u64);

impl Rng {
    pub fn at(seed: u64, purpose: Purpose, (x, y): (i32, i32)) -> Rng {
        let start = Rng(seed ^ (purpose as u64) << 56).roll();
        Rng(Rng(start ^ (u64::from(x as u32) << 32 | u64::from(y as u32))).roll())
    }

    /// SplitMix64.
    pub fn roll(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    }

    /// From 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f32 {
        (self.roll() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn below(&mut self, count: usize) -> usize {
        (((self.roll() >> 32) * count as u64) >> 32) as usize
    }

    pub fn within(&mut self, range: RangeInclusive<i32>) -> i32 {
        range.start() + self.below((range.end() - range.start() + 1) as usize) as i32
    }
}

/// Weighted alternatives, each with its probability. Any remaining probability picks none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mix(pub Vec<(u16, f32)>);

impl Mix {
    pub fn total(&self) -> f32 {
        self.0.iter().map(|entry| entry.1).sum()
    }

    /// The alternative at a point from 0 to 1. Probabilities that add up to more than 1 are scaled down.
    pub fn at(&self, point: f32) -> Option<u16> {
        self.reached(point * self.total().max(1.0))
    }

    /// Like `at`, but never leaves a remainder that picks none.
    pub fn among(&self, point: f32) -> Option<u16> {
        self.reached(point * self.total())
    }

    fn reached(&self, mut left: f32) -> Option<u16> {
        let is_reached = |entry: &&(u16, f32)| {
            left -= entry.1;
            left < 0.0
        };
        self.0.iter().find(is_reached).map(|entry| entry.0)
    }

    pub fn choices(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|entry| entry.0.into())
    }
}
