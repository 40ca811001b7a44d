//! What a colour means.

use super::decode::{Colour, Pixels};
use crate::request::Peaks;
use rayon::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Class {
    #[default]
    Absent,
    Water,
    Grass,
    Stone,
}

impl Class {
    pub fn is_land(self) -> bool {
        matches!(self, Class::Grass | Class::Stone)
    }
}

/// A colour once it is read. Pictures are resized in this form, so that colours never mix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sample {
    pub class: Class,
    /// Higher land has a higher level, in the rules' own unit.
    pub level: u32,
}

pub trait Rules: Sync {
    /// Asked only about colours that are part of the map.
    fn read(&self, colour: Colour) -> Sample;

    /// How far the top node of land at that level is above the sea.
    fn ground(&self, level: u32) -> i16;

    /// The step to a neighbour from which land is bare rock, if slope counts.
    fn cliff_step(&self) -> Option<i16>;
}

pub fn is_opaque(colour: Colour) -> bool {
    eight_bits(colour[3]) >= 128
}

pub fn eight_bits(value: u16) -> u32 {
    (u32::from(value) + 128) / 257
}

/// The rules for a painting.
pub struct Paint {
    pub height: u32,
    pub peaks: Peaks,
}

impl Rules for Paint {
    #[inline]
    fn read(&self, colour: Colour) -> Sample {
        let [red, green, blue, _] = colour.map(eight_bits);
        let class = if green < blue && red < blue && blue >= 100 {
            Class::Water
        } else if green >= 150 && red < green && blue < green {
            Class::Grass
        } else {
            Class::Stone
        };
        let brightness = 299 * red + 587 * green + 114 * blue;
        Sample { class, level: if self.peaks == Peaks::Dark { 255_000 - brightness } else { brightness } }
    }

    fn ground(&self, level: u32) -> i16 {
        (1 + level * self.height / 250_000) as i16
    }

    fn cliff_step(&self) -> Option<i16> {
        None
    }
}

/// The rules for a picture in which brightness is height, and black is sea.
pub struct Heightmap {
    height: u32,
    peaks: Peaks,
    darkest: u32,
    brightest: u32,
}

fn grey([red, green, blue, _]: Colour) -> u32 {
    (299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue)).div_ceil(1000)
}

fn opaque_colours(pixels: &Pixels, row: i32) -> impl Iterator<Item = Colour> {
    (0..pixels.size().0).map(move |column| pixels.at(column, row)).filter(|&colour| is_opaque(colour))
}

impl Heightmap {
    pub fn fitted_to(pixels: &Pixels, height: u32, peaks: Peaks) -> Heightmap {
        let widest = |a: (u32, u32), b: (u32, u32)| (a.0.min(b.0), a.1.max(b.1));
        let range_of_row = |row| {
            opaque_colours(pixels, row)
                .map(grey)
                .filter(|&grey| grey > 0)
                .map(|grey| (grey, grey))
                .reduce(widest)
        };
        let range = (0..pixels.size().1).into_par_iter().filter_map(range_of_row).reduce_with(widest);
        let (darkest, brightest) = range.unwrap_or_default();
        Heightmap { height, peaks, darkest, brightest }
    }

    /// Whether a picture has only greys.
    pub fn suits(pixels: &Pixels) -> bool {
        let slack = if pixels.lossy { 3 * 257 } else { 0 };
        let is_grey =
            |[red, green, blue, _]: Colour| red.max(green).max(blue) - red.min(green).min(blue) <= slack;
        (0..pixels.size().1).into_par_iter().all(|row| opaque_colours(pixels, row).all(is_grey))
    }
}

impl Rules for Heightmap {
    #[inline]
    fn read(&self, colour: Colour) -> Sample {
        match (grey(colour), self.peaks) {
            (0, _) => Sample { class: Class::Water, level: 0 },
            (grey, Peaks::Bright) => Sample { class: Class::Grass, level: grey - self.darkest },
            (grey, Peaks::Dark) => Sample { class: Class::Grass, level: self.brightest - grey },
        }
    }

    fn ground(&self, level: u32) -> i16 {
        let range = (self.brightest - self.darkest).max(1);
        (1 + (level * self.height + range / 2) / range) as i16
    }

    fn cliff_step(&self) -> Option<i16> {
        Some(3)
    }
}
