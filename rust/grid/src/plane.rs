//! A rectangle of cells, and the filters that it goes through.

use crate::flood;
use rayon::prelude::*;

/// Fewer cells are not worth handing to another thread.
pub(crate) const CELLS_A_TASK: usize = 2048;

/// Red, green and blue, from 0 to 1.
pub type Rgb = [f32; 3];
pub type Point = [f32; 2];

#[derive(Clone)]
pub struct Plane<T> {
    pub width: i32,
    pub height: i32,
    pub cells: Vec<T>,
}

pub fn brightness([red, green, blue]: Rgb) -> f32 {
    0.299 * red + 0.587 * green + 0.114 * blue
}

pub fn lerp(from: f32, to: f32, fraction: f32) -> f32 {
    from * (1.0 - fraction) + to * fraction
}

/// Scales a size to `longer_side` cells along its longer side, and keeps its aspect ratio.
pub fn fitted((width, height): (i32, i32), longer_side: Option<i32>) -> (i32, i32) {
    let Some(wanted) = longer_side else { return (width, height) };
    let longer = i64::from(width.max(height));
    let scaled = |side: i32| ((i64::from(side) * i64::from(wanted) + longer / 2) / longer).max(1) as i32;
    (scaled(width), scaled(height))
}

/// The value below which this fraction of the values lie. NaN is ignored.
pub fn quantile(values: impl IntoIterator<Item = f32>, fraction: f32) -> Option<f32> {
    let mut values: Vec<_> = values.into_iter().filter(|value| !value.is_nan()).collect();
    let place = (values.len().checked_sub(1)? as f32 * fraction) as usize;
    Some(*values.select_nth_unstable_by(place, f32::total_cmp).1)
}

/// The median of each channel.
pub fn median<const N: usize>(values: impl Iterator<Item = [f32; N]> + Clone) -> Option<[f32; N]> {
    let mut middle = [0.0; N];
    for (channel, slot) in middle.iter_mut().enumerate() {
        *slot = quantile(values.clone().map(|value| value[channel]), 0.5)?;
    }
    Some(middle)
}

impl<T: Copy + Send + Sync> Plane<T> {
    pub fn from_fn((width, height): (i32, i32), cell: impl Fn(i32, i32) -> T + Sync) -> Plane<T> {
        let count = (width * height) as usize;
        let mut cells = if count == 0 { Vec::new() } else { vec![cell(0, 0); count] };
        cells
            .par_chunks_mut(width.max(1) as usize)
            .enumerate()
            .for_each(|(y, row)| (0..).zip(row).for_each(|(x, slot)| *slot = cell(x, y as i32)));
        Plane { width, height, cells }
    }

    pub fn size(&self) -> (i32, i32) {
        (self.width, self.height)
    }

    /// Coordinates outside the plane are clamped to its edge.
    #[inline]
    pub fn at(&self, x: i32, y: i32) -> T {
        self.cells[(y.clamp(0, self.height - 1) * self.width + x.clamp(0, self.width - 1)) as usize]
    }

    pub fn map<U: Copy + Send + Sync>(&self, each: impl Fn(T) -> U + Sync) -> Plane<U> {
        Plane {
            width: self.width,
            height: self.height,
            cells: self.cells.par_iter().with_min_len(CELLS_A_TASK).map(|&cell| each(cell)).collect(),
        }
    }

    /// Interpolates between cells, whose centres are at half-integers.
    #[inline]
    fn interpolate(&self, [x, y]: Point, lerp: impl Fn(T, T, f32) -> T) -> T {
        let (left, top) = ((x - 0.5).floor(), (y - 0.5).floor());
        let (right, down) = (x - 0.5 - left, y - 0.5 - top);
        let row = |y| lerp(self.at(left as i32, y), self.at((left as i32).saturating_add(1), y), right);
        lerp(row(top as i32), row((top as i32).saturating_add(1)), down)
    }

    /// Reduces the square around each cell with `join`, by rows and then by columns.
    pub fn joined(&self, radius: i32, join: impl Fn(T, T) -> T + Sync) -> Plane<T> {
        let (width, mut across, mut square) = (self.width as usize, self.clone(), self.clone());
        let add = |row: &mut [T], more: &[T]| {
            row.iter_mut().zip(more).for_each(|(cell, &more)| *cell = join(*cell, more))
        };
        across.cells.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
            let padded: Vec<_> = (-radius..self.width + radius).map(|x| self.at(x, y as i32)).collect();
            row.copy_from_slice(&padded[..width]);
            padded.windows(width).skip(1).for_each(|shifted| add(row, shifted));
        });
        square.cells.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
            let near = |step: i32| {
                &across.cells[(y as i32 + step).clamp(0, self.height - 1) as usize * width..][..width]
            };
            row.copy_from_slice(near(-radius));
            (1 - radius..=radius).for_each(|step| add(row, near(step)));
        });
        square
    }

    /// The cells that share an edge with one.
    pub fn sides(&self, index: usize) -> impl Iterator<Item = usize> + use<T> {
        let (width, count) = (self.width as usize, self.cells.len());
        let (left, right) = (!index.is_multiple_of(width), !(index + 1).is_multiple_of(width));
        let below = Some(index + width).filter(|&below| below < count);
        [left.then(|| index - 1), right.then_some(index + 1), index.checked_sub(width), below]
            .into_iter()
            .flatten()
    }

    /// Marks all that can be reached from the `seeds` by steps that pass.
    pub fn flood(
        &self,
        reached: &mut [bool],
        seeds: Vec<usize>,
        passes: impl Fn(T, T) -> bool,
    ) -> Vec<usize> {
        seeds.iter().for_each(|&seed| reached[seed] = true);
        let enter = |cell: usize, side: usize| {
            let is_new = !reached[side] && passes(self.cells[cell], self.cells[side]);
            reached[side] |= is_new;
            is_new
        };
        flood(seeds, |cell| self.sides(cell), enter)
    }
}

impl Plane<f32> {
    pub fn blurred(&self, radius: i32) -> Plane<f32> {
        self.joined(radius, |one, other| one + other).map(|sum| sum / (2 * radius + 1).pow(2) as f32)
    }

    /// Morphological closing, which removes low lines and dots that are up to twice the radius wide.
    pub fn closed(&self, radius: i32) -> Plane<f32> {
        self.joined(radius, f32::max).joined(radius, f32::min)
    }

    pub fn bilinear(&self, point: Point) -> f32 {
        self.interpolate(point, lerp)
    }
}

impl Plane<Rgb> {
    pub fn bilinear(&self, point: Point) -> Rgb {
        self.interpolate(point, |from, to, fraction| {
            [0, 1, 2].map(|channel| lerp(from[channel], to[channel], fraction))
        })
    }

    pub fn blurred(&self, radius: i32) -> Plane<Rgb> {
        let sums = self.joined(radius, |one, other| [0, 1, 2].map(|channel| one[channel] + other[channel]));
        sums.map(|sum| sum.map(|sum| sum / (2 * radius + 1).pow(2) as f32))
    }

    /// Removes thin dark lines. Their colours go too, so it suits only a picture that has been averaged.
    pub fn closed(&self, radius: i32) -> Plane<Rgb> {
        let brighter =
            self.joined(radius, |one, other| [0, 1, 2].map(|channel| one[channel].max(other[channel])));
        brighter.joined(radius, |one, other| [0, 1, 2].map(|channel| one[channel].min(other[channel])))
    }
}
