//! Batches of a few columns, laid out so that the compiler can vectorise them.

use super::warp::Spot;
use imagemap_model::terrain::Window;

pub const RUN: usize = 32;

/// Adding this rounds a float to an integer, which then lies in its lowest bits.
pub const ROUNDER: f64 = (3u64 << 51) as f64;

/// Where some spots lie among the cells of a window. For a spot that is NaN, or missing, so are `right` and `down`.
pub struct Run {
    /// The index of the cell above and to the left of each, less `back`.
    pub cells: [u32; RUN],
    pub right: [f32; RUN],
    pub down: [f32; RUN],
}

#[inline(always)]
fn floor(number: f64) -> f64 {
    let nearest = number + ROUNDER - ROUNDER;
    if nearest > number { nearest - 1.0 } else { nearest }
}

impl Run {
    #[inline(always)]
    pub fn of(spots: &[Spot], window: Window, back: i32) -> Run {
        let mut run = Run { cells: [0; RUN], right: [f32::NAN; RUN], down: [f32::NAN; RUN] };
        let (left, top, width) =
            (f64::from(window.left + back), f64::from(window.top), f64::from(window.width));
        for (lane, &[x, y]) in spots[..spots.len().min(RUN)].iter().enumerate() {
            let (column, row) = (floor(x), floor(y));
            let index = (row - top) * width + (column - left);
            run.cells[lane] = (if index > 0.0 { index } else { 0.0 } + ROUNDER).to_bits() as u32;
            (run.right[lane], run.down[lane]) = ((x - column) as f32, (y - row) as f32);
        }
        run
    }
}
