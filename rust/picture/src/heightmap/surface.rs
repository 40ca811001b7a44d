//! A height for each pixel, whether the file has greys or numbers.

use imagemap_formats::decode::is_opaque;
use imagemap_formats::decode::{Colour, Numbers, Pixels};
use rayon::prelude::*;
use std::sync::Arc;

pub use imagemap_formats::decode::ABSENT;

/// Sea of no known depth.
pub const OPEN_SEA: f32 = f32::NEG_INFINITY;
/// Greys are counted in 16 bits, whatever their file has.
pub const WHITE: f32 = 65535.0;

/// A pixel, and the height that it gets in place of its own.
pub type Patch = ((i32, i32), f32);

pub enum Values {
    Colours(Arc<Pixels>),
    Numbers(Numbers),
}

pub struct Surface {
    values: Values,
    /// For each row, in order of column. A patched copy of the greys would double the memory.
    patches: Vec<Vec<(i32, f32)>>,
}

/// Statistics of a surface's heights.
#[derive(Clone, Copy)]
pub struct Census {
    pub lowest: f32,
    pub highest: f32,
    /// Infinite if none is over 0.
    pub lowest_positive: f32,
    /// How many pixels are under, at and over a given height. Open sea is at it.
    pub under: u64,
    pub at: u64,
    pub over: u64,
}

pub fn grey([red, green, blue, _]: Colour) -> u32 {
    (299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue)).div_ceil(1000)
}

impl Surface {
    pub fn new(values: Values) -> Surface {
        Surface { values, patches: Vec::new() }
    }

    pub fn size(&self) -> (i32, i32) {
        match &self.values {
            Values::Colours(pixels) => pixels.size(),
            Values::Numbers(numbers) => (numbers.width() as i32, numbers.height() as i32),
        }
    }

    /// The file's own value for white, if it has greys.
    pub fn own_white(&self) -> Option<f32> {
        match &self.values {
            Values::Colours(pixels) => Some(pixels.white),
            Values::Numbers(_) => None,
        }
    }

    /// The height here that stands for 1 in the file's own range.
    pub fn unit(&self) -> f32 {
        self.own_white().map_or(1.0, |white| WHITE / white)
    }

    #[inline]
    pub fn at(&self, x: i32, y: i32) -> f32 {
        if let Some(row) = self.patches.get(y as usize)
            && let Ok(place) = row.binary_search_by_key(&x, |patch| patch.0)
        {
            return row[place].1;
        }
        match &self.values {
            Values::Colours(pixels) => match pixels.at(x, y) {
                colour if is_opaque(colour) => grey(colour) as f32,
                _ => ABSENT,
            },
            Values::Numbers(numbers) => numbers[(x as u32, y as u32)][0],
        }
    }

    /// Replaces any earlier patches, and says how many pixels have one.
    pub fn patch(&mut self, patches: impl IntoIterator<Item = Patch>) -> usize {
        self.patches.clear();
        for ((x, y), height) in patches {
            self.patches.resize(self.patches.len().max(y as usize + 1), Vec::new());
            self.patches[y as usize].push((x, height));
        }
        for row in &mut self.patches {
            row.sort_by_key(|patch| patch.0);
            row.dedup_by_key(|patch| patch.0);
        }
        self.patches.iter().map(Vec::len).sum()
    }

    pub fn census(&self, level: f32) -> Census {
        let (width, height) = self.size();
        let of_row = |y| (0..width).fold(Census::EMPTY, |census, x| census.with(self.at(x, y), level));
        (0..height).into_par_iter().map(of_row).reduce(|| Census::EMPTY, Census::joined)
    }
}

impl Census {
    const EMPTY: Census = Census {
        lowest: f32::INFINITY,
        highest: f32::NEG_INFINITY,
        lowest_positive: f32::INFINITY,
        under: 0,
        at: 0,
        over: 0,
    };

    #[inline]
    fn with(self, height: f32, level: f32) -> Census {
        if !height.is_finite() {
            return Census { at: self.at + u64::from(height == OPEN_SEA), ..self };
        }
        self.joined(Census {
            lowest: height,
            highest: height,
            lowest_positive: if height > 0.0 { height } else { f32::INFINITY },
            under: u64::from(height < level),
            at: u64::from(height == level),
            over: u64::from(height > level),
        })
    }

    #[inline]
    fn joined(self, other: Census) -> Census {
        Census {
            lowest: self.lowest.min(other.lowest),
            highest: self.highest.max(other.highest),
            lowest_positive: self.lowest_positive.min(other.lowest_positive),
            under: self.under + other.under,
            at: self.at + other.at,
            over: self.over + other.over,
        }
    }
}
