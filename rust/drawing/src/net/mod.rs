//! A small U-Net, which sees the shapes of coasts and symbols. `rust/trainer` trains it on generated maps alone.

pub mod input;
pub mod layer;
mod opinion;
mod stored;

pub(crate) use opinion::Opinion;

use imagemap_grid::{Plane, Point, lerp};
use input::Sample;
use layer::{Cell, Kernel, Layer, Shape, add_products, add_scaled};
use rayon::prelude::*;

/// The first channels of the last layer: the odds of water, and a score each for grass, forest, mountain and sand.
pub const ANSWERS: usize = 5;
/// The net gives one answer for each square of this many drawing cells a side.
const CELLS_AN_ANSWER: f32 = 8.0;

const MIX: Shape = Shape { radius: 0, stride: 1 };
const HALVE: Shape = Shape { radius: 1, stride: 2 };
const KEEP: Shape = Shape { radius: 1, stride: 1 };

/// Each layer reads the one before it. On the way up, that is doubled in size and added to the earlier one named here.
#[rustfmt::skip]
pub const PLAN: [(Shape, Option<usize>); 16] = [
    (MIX, None),
    (HALVE, None), (KEEP, None),
    (HALVE, None), (KEEP, None),
    (HALVE, None), (KEEP, None),
    (HALVE, None), (KEEP, None),
    (HALVE, None), (KEEP, None),
    (KEEP, Some(8)), (KEEP, Some(6)), (KEEP, Some(4)), (KEEP, Some(2)),
    (MIX, None),
];

#[derive(Clone)]
pub struct Net {
    pub layers: Vec<Layer>,
}

/// The coarse plane at twice its size, added to the fine one.
pub fn merged(coarse: &Plane<Cell>, fine: &Plane<Cell>) -> Plane<Cell> {
    Plane::from_fn(fine.size(), |x, y| {
        let mut sum = fine.at(x, y);
        add_scaled(&mut sum, 1.0, &coarse.at(x / 2, y / 2));
        sum
    })
}

impl Net {
    /// Every layer's output. All but the last pass through a ReLU.
    pub fn outputs(&self, input: &Plane<Cell>, kernel: Kernel) -> Vec<Plane<Cell>> {
        let mut outputs: Vec<Plane<Cell>> = Vec::new();
        for (layer, (shape, skip)) in self.layers.iter().zip(PLAN) {
            let before = outputs.last().unwrap_or(input);
            let merged = skip.map(|skip| merged(before, &outputs[skip]));
            let mut output = layer.applied(shape, merged.as_ref().unwrap_or(before), kernel);
            if outputs.len() + 1 < PLAN.len() {
                output.cells.as_flattened_mut().iter_mut().for_each(|value| *value = value.max(0.0));
            }
            outputs.push(output);
        }
        outputs
    }

    /// The answers at points among the drawing's cells, averaged over the drawing and its mirror image.
    pub fn answers(&self, samples: &Plane<Sample>, points: &[Point]) -> Vec<[f32; ANSWERS]> {
        let of_view = |&is_mirrored: &bool| {
            let column = |x: i32| if is_mirrored { samples.width - 1 - x } else { x };
            let input = input::folded(samples.size(), |x, y| samples.at(column(x), y));
            let last = self.outputs(&input, add_products).pop().expect("it has layers");
            let planes: [_; ANSWERS] = std::array::from_fn(|answer| last.map(|cell| cell[answer]));
            Vec::from_iter(points.iter().map(|&[x, y]| {
                let at = [if is_mirrored { 2.0 * samples.width as f32 - x } else { x }, y];
                planes.each_ref().map(|plane| plane.bilinear(at.map(|axis| axis / CELLS_AN_ANSWER)))
            }))
        };
        let views = Vec::from_par_iter([false, true].par_iter().map(of_view));
        let mean = |point: usize, answer: usize| lerp(views[0][point][answer], views[1][point][answer], 0.5);
        (0..points.len()).map(|point| std::array::from_fn(|answer| mean(point, answer))).collect()
    }
}
