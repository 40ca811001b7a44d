//! What a colour means.

use imagemap_formats::decode::{Colour, Pixels};
use imagemap_formats::decode::{eight_bits, is_opaque};
use imagemap_model::request::Peaks;
use std::sync::Arc;

/// Where a picture has the sea's bed, the level of water is its depth.
pub const LEVELS_IN_A_NODE_OF_WATER: u32 = 256;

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

/// What a colour has been read as. Pictures are resized in this form, so that colours never mix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sample {
    pub class: Class,
    /// Higher land has a higher level, in the rules' own unit.
    pub level: u32,
    /// The number of the node that a user's rules chose for inland, and for the shore. 0 is the usual one.
    pub nodes: [u8; 2],
}

impl Sample {
    #[inline]
    pub fn of(class: Class, level: u32) -> Sample {
        Sample { class, level, nodes: [0; 2] }
    }
}

pub trait Rules: Sync {
    /// Asked only about colours that are part of the map.
    fn read(&self, colour: Colour) -> Sample;
}

/// A picture whose pixels have been read as samples.
pub trait Canvas: Sync {
    fn size(&self) -> (i32, i32);

    fn sample(&self, x: i32, y: i32) -> Sample;
}

/// A picture in which each pixel is read by its colour alone.
pub struct Ruled<R> {
    pub pixels: Arc<Pixels>,
    pub rules: R,
}

impl<R: Rules> Canvas for Ruled<R> {
    fn size(&self) -> (i32, i32) {
        self.pixels.size()
    }

    #[inline]
    fn sample(&self, x: i32, y: i32) -> Sample {
        let colour = self.pixels.at(x, y);
        if is_opaque(colour) { self.rules.read(colour) } else { Sample::default() }
    }
}

/// What levels are counted in.
#[derive(Clone, Copy)]
pub enum Heights {
    /// 250,000 levels make `height` nodes.
    Brightness { height: u32 },
    /// `range` levels make `height` nodes.
    Greys { height: u32, range: u32 },
    /// Nodes, as a user's rules chose them.
    Chosen,
}

impl Heights {
    const LOWEST_CHOICE: i32 = i16::MIN as i32;

    pub fn level_of(ground: i16) -> u32 {
        (i32::from(ground) - Heights::LOWEST_CHOICE) as u32
    }

    /// How far the top node of land at that level is above the sea.
    #[inline]
    pub fn ground(self, level: u32) -> i16 {
        match self {
            Heights::Brightness { height } => (1 + level * height / 250_000) as i16,
            // Under watch, a new stroke may lie far beyond the range.
            Heights::Greys { height, range } => {
                (1 + ((level * height + range / 2) / range).min(3 * height)) as i16
            }
            Heights::Chosen => (level as i32 + Heights::LOWEST_CHOICE) as i16,
        }
    }

    /// The step to a neighbour from which land is bare rock, if slope counts.
    pub fn cliff_step(self) -> Option<i16> {
        matches!(self, Heights::Greys { .. }).then_some(3)
    }
}

/// The rules for a painting.
pub struct Paint {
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
        Sample::of(class, if self.peaks == Peaks::Dark { 255_000 - brightness } else { brightness })
    }
}
