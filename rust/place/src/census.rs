//! Looks at some of a file's values, to tell land cover from elevation.

use imagemap_base::message::Result;
use imagemap_formats::raster::Grid;
use imagemap_model::terrain::Window;
use imagemap_scenery::legend::{Census, LEGENDS, Legend};

/// Windows along each side of a large file, and cells along the side of each.
const LOOKS: i32 = 6;
const SIDE: i32 = 300;

/// More than any legend has, with room for unknown ones.
const MOST_CODES: usize = 100;

#[derive(Default)]
pub struct Tally {
    pub codes: Census,
    /// Whether there are fractions, or too many different values for classes.
    is_measure: bool,
    /// How many changes between neighbours are by exactly one, and how many there are in all.
    small_steps: usize,
    steps: usize,
}

impl Tally {
    pub fn of(grid: &Grid) -> Result<Tally> {
        let (mut tally, (width, height)) = (Tally::default(), grid.size);
        let starts = |length: i32| (0..LOOKS).map(move |look| look * SIDE.max((length - SIDE) / (LOOKS - 1)));
        for (left, top) in starts(height).flat_map(|top| starts(width).map(move |left| (left, top))) {
            if let Some(window) = grid
                .whole()
                .overlap(Window { left, top, width: SIDE, height: SIDE })
                .filter(|_| !tally.is_measure)
            {
                tally.add(&grid.read(window)?);
            }
        }
        Ok(tally)
    }

    pub fn add(&mut self, values: &[f32]) {
        let mut before = f32::NAN;
        for run in values.chunk_by(|one, other| one == other).filter(|run| !run[0].is_nan()) {
            self.is_measure |= run[0].fract() != 0.0 || self.codes.len() > MOST_CODES;
            if self.is_measure {
                return;
            }
            *self.codes.entry(run[0] as i32).or_default() += run.len();
            self.steps += 1;
            self.small_steps += usize::from((run[0] - before).abs() == 1.0);
            before = run[0];
        }
    }

    pub fn join(&mut self, other: Tally) {
        self.is_measure |= other.is_measure;
        other.codes.into_iter().for_each(|(code, count)| *self.codes.entry(code).or_default() += count);
    }

    pub fn is_all_classes(&self) -> bool {
        !self.is_measure
            && !self.codes.is_empty()
            && LEGENDS.iter().any(|legend| legend.fit(&self.codes) > 0.99)
    }

    /// Tells classes from percentages, such as of tree canopy, which have most numbers up to 100 and so many codes.
    pub fn is_mostly_classes(&self) -> bool {
        let knows_most = |legend: &Legend| {
            self.codes.keys().filter(|&&code| legend.class_of(code).is_some()).count() * 4
                >= self.codes.len() * 3
        };
        self.may_be_cover() && LEGENDS.iter().any(knows_most)
    }

    pub fn may_be_cover(&self) -> bool {
        !self.is_measure
            && (self.codes.is_empty() || LEGENDS.iter().any(|legend| legend.fit(&self.codes) >= 0.5))
    }

    pub fn is_measure(&self) -> bool {
        self.is_measure
    }

    /// Whether neighbours jump between values. Low ground in whole metres can match a legend too, but changes by ones.
    pub fn jumps(&self) -> bool {
        self.codes.len() >= 3 && self.small_steps * 3 < self.steps * 2
    }

    pub fn is_surely_cover(&self, grid: &Grid) -> bool {
        self.is_all_classes()
            && grid.is_bytes
            && (self.jumps() || grid.palette.is_some() && self.codes.len() < 3)
    }
}
