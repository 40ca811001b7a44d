//! Legends: which class a code or colour of land cover means, and what each class looks like.

mod buildings;
mod classes;
mod document;
mod recognise;
mod registry;
mod shapes;
mod style;
#[cfg(test)]
mod tests;
mod vocabulary;

pub use document::{Item, Origin, Value};
pub use recognise::{Census, Hints};
pub use registry::{LEGENDS, Land, LegendStack, Registration, Registry};
pub use style::Style;
pub use vocabulary::Vocabulary;

use crate::shape::Recipe;
use imagemap_model::material::Palette;
use std::ops::RangeInclusive;

/// A class's number in a column is 1 + its place in the legend.
pub const NO_CLASS: u8 = 0;

/// The codes in `town.json` of the classes that give building materials, and are no column's ground.
const TOWN_PARTS: RangeInclusive<i32> = -1199..=-1141;

/// What a class's ground means for the terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    Land,
    Water,
    Sea,
    /// Sand where it is gentle and low, and rock elsewhere.
    Barren,
    /// It goes right down to the water, with no beach.
    Snow,
}

#[derive(Debug)]
pub struct Class {
    codes: Vec<i32>,
    pub colour: Option<[u8; 3]>,
    /// Whether a user or a mod has given it that colour.
    pub has_own_colour: bool,
    pub ground: Ground,
    pub look: Style,
    /// The traits that a real building must have to be one of its buildings, and whether a user or a mod has chosen those.
    pub suits: Vec<&'static str>,
    pub has_own_buildings: bool,
}

impl Class {
    /// A class that no code or colour leads to.
    pub fn unclaimed(look: Style) -> Class {
        Class {
            codes: Vec::new(),
            colour: None,
            has_own_colour: false,
            ground: Ground::Land,
            look,
            suits: Vec::new(),
            has_own_buildings: false,
        }
    }

    fn has_code_in(&self, range: RangeInclusive<i32>) -> bool {
        self.codes.iter().any(|code| range.contains(code))
    }
}

#[derive(Debug)]
pub struct Legend {
    pub name: String,
    pub title: String,
    /// West, south, east and north of what the product covers.
    region: [f64; 4],
    /// Codes for "no data".
    blank: Vec<i32>,
    /// The classes that a code or a colour leads to.
    pub classes: Vec<Class>,
    /// The style of grass that has no class.
    pub countryside: Style,
    /// The materials that the styles' slots refer to.
    pub materials: Palette,
    pub recipes: Vec<Recipe>,
}

impl Legend {
    /// `None` for a code that it does not know.
    pub fn class_of(&self, code: i32) -> Option<u8> {
        let place = self.classes.iter().position(|class| class.codes.contains(&code));
        place.map(|place| place as u8 + 1).or(self.blank.contains(&code).then_some(NO_CLASS))
    }

    /// Removes the town's material classes and returns them. This renumbers the other classes.
    pub fn take_town_parts(&mut self) -> Vec<Class> {
        self.classes
            .extract_if(.., |class| class.has_code_in(TOWN_PARTS) || !class.suits.is_empty())
            .collect()
    }

    pub fn class_named(&self, name: &str) -> Option<u8> {
        self.classes.iter().position(|class| class.look.name == name).map(|place| place as u8 + 1)
    }

    #[inline]
    pub fn ground(&self, class: u8) -> Option<Ground> {
        Some(self.classes.get(usize::from(class.checked_sub(1)?))?.ground)
    }
}
