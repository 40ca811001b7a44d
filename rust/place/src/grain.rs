//! Smooth chance that is quick enough to ask for at each column of the largest map: a tile of noise that repeats.

use imagemap_base::noise::{lerp, smoothstep};
use imagemap_base::rng::{Purpose, Rng};

pub const SIDE: i32 = 256;
/// Cells between the knots of each octave, and its weight.
const OCTAVES: [(i32, f32); 3] = [(16, 0.55), (8, 0.55), (4, 0.4)];

pub struct Grain(Vec<f32>);

impl Grain {
    pub fn new(seed: u64) -> Grain {
        let octave = |(x, y): (i32, i32), (step, weight): (i32, f32)| {
            let knots = SIDE / step;
            let knot = |right: i32, down: i32| {
                2.0 * Rng::at(
                    seed,
                    Purpose::Relief,
                    ((x / step + right) % knots + SIDE * step, (y / step + down) % knots),
                )
                .fraction()
                    - 1.0
            };
            let [across, down] = [x, y].map(|at| smoothstep((at % step) as f32 / step as f32));
            weight * lerp(lerp(knot(0, 0), knot(1, 0), across), lerp(knot(0, 1), knot(1, 1), across), down)
        };
        let cell = |index: i32| {
            OCTAVES
                .map(|each| octave((index % SIDE, index / SIDE), each))
                .iter()
                .sum::<f32>()
                .clamp(-1.0, 1.0)
        };
        Grain((0..SIDE * SIDE).map(cell).collect())
    }

    /// From -1 to 1. It changes within a few cells.
    #[inline(always)]
    pub fn at(&self, x: i32, y: i32) -> f32 {
        self.0[((y & (SIDE - 1)) * SIDE + (x & (SIDE - 1))) as usize]
    }

    /// The values of a row, from `left` on.
    pub fn fill_row(&self, values: &mut [f32], left: i32, y: i32) {
        let row = &self.0[((y & (SIDE - 1)) * SIDE) as usize..][..SIDE as usize];
        let (before, after) = row.split_at((left & (SIDE - 1)) as usize);
        for run in values.chunks_mut(SIDE as usize) {
            let (first, rest) = run.split_at_mut(after.len().min(run.len()));
            first.copy_from_slice(&after[..first.len()]);
            rest.copy_from_slice(&before[..rest.len()]);
        }
    }

    /// As `at`, but so many times as large.
    #[inline]
    pub fn broad(&self, x: i32, y: i32, times: i32) -> f32 {
        let ([left, top], [across, down]) = (
            [x, y].map(|at| at.div_euclid(times)),
            [x, y].map(|at| at.rem_euclid(times) as f32 / times as f32),
        );
        let row = |y: i32| lerp(self.at(left, y), self.at(left + 1, y), across);
        lerp(row(top), row(top + 1), down)
    }
}
