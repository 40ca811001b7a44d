//! What a map's columns look like. It depends only on the map and the position within it.

mod fields;
mod figure;
mod outlook;
mod plot;
mod scatter;
mod scenery;
mod strata;
#[cfg(test)]
mod tests;
mod town;

pub use outlook::Outlook;
pub use scenery::Scenery;
pub use strata::{Soil, TERRAIN};

use crate::legend::{Legend, Style};
use crate::shape::Shape;
use imagemap_base::rng::{Mix, Purpose, Rng};
use imagemap_model::material::{Material, Palette, Slot};
use imagemap_model::terrain::{Column, Cover};
use scatter::Stage;

/// Room for a visitor to stand.
pub const LEAST_CLEARING: i32 = 1;
/// For an arrival that is on open ground already.
pub const NO_CLEARING: i32 = -1;

/// A legend as one map keeps it, with every shape fixed by the map's seed.
#[derive(Clone, Debug, PartialEq)]
pub struct Landscape {
    pub seed: u64,
    /// Whether it has plants, buildings and ores.
    pub is_decorated: bool,
    pub soil: Soil,
    /// By class. The first is for grass that has none.
    pub looks: Vec<Style>,
    pub materials: Palette,
    /// The variants of each shape. A shape that no class uses has none.
    pub shapes: Vec<Vec<Shape>>,
    pub foundation: Slot,
    pub farmland: Slot,
    pub furrow: Slot,
    /// Whether any of the map's tiles has structures.
    pub has_structures: bool,
    /// Columns that have been added on each side of its map.
    pub apron: i32,
    /// Columns and rows that extensions have added to the west and the north. Scenery is laid out from the first corner.
    pub origin: (i32, i32),
    /// Columns around the place where visitors arrive in which nothing stands.
    pub clearing: i32,
    /// A `Gazetteer` as JSON, which counts columns without the apron. Empty for a map with no names.
    pub gazetteer: String,
    pub drawing: Option<Sheet>,
}

/// The drawing that a map was read from, cut out and straightened. It covers the map without its apron.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    pub jpeg: Vec<u8>,
    pub size: (i32, i32),
}

/// A map's gazetteer, as Lua takes it.
#[derive(serde::Serialize)]
pub struct StoredNames<'a> {
    json: &'a str,
    apron: i32,
}

impl Landscape {
    pub fn new(legend: &Legend, soil: Soil, is_decorated: bool, seed: u64) -> Landscape {
        let classes = legend.classes.iter().map(|class| &class.look);
        let looks: Vec<_> = [&legend.countryside].into_iter().chain(classes).cloned().collect();
        let (mut materials, mut shapes) = (legend.materials.clone(), vec![Vec::new(); legend.recipes.len()]);
        for shape in looks.iter().flat_map(Style::shapes).filter(|_| is_decorated) {
            if shapes[shape].is_empty() {
                let rng = Rng::at(seed, Purpose::Shape, (shape as i32, 0));
                shapes[shape] = legend.recipes[shape].shapes(rng, &mut materials);
            }
        }
        let [foundation, farmland, furrow] =
            ["cobble", "farmland", "furrow"].map(|role| materials.slot(&Material::role(role)));
        Landscape {
            seed,
            is_decorated,
            soil,
            looks,
            materials,
            shapes,
            foundation,
            farmland,
            furrow,
            has_structures: false,
            apron: 0,
            origin: (0, 0),
            clearing: LEAST_CLEARING,
            gazetteer: String::new(),
            drawing: None,
        }
    }

    pub fn names(&self) -> Option<StoredNames<'_>> {
        (!self.gazetteer.is_empty()).then_some(StoredNames { json: &self.gazetteer, apron: self.apron })
    }

    /// Whether anything can differ from what `strata` says.
    pub fn has_scenery(&self) -> bool {
        self.is_decorated || self.has_structures
    }

    pub fn class_name(&self, class: u8) -> Option<&str> {
        self.looks.get(usize::from(class)).filter(|_| class > 0).map(|look| look.name.as_str())
    }

    /// What the top nodes of its classes are.
    pub fn surfaces(&self) -> impl Iterator<Item = &Material> {
        self.looks.iter().map(|look| &self.materials.0[usize::from(look.ground)])
    }

    /// A column's style. Beaches, cliffs and beds have none, whatever their class.
    #[inline]
    pub fn look(&self, column: Column) -> Option<&Style> {
        match column.cover {
            Cover::OfClass => self.looks.get(usize::from(column.class)),
            Cover::Grass => self.looks.first(),
            _ => None,
        }
    }

    fn rng(&self, purpose: Purpose, cell: (i32, i32)) -> Rng {
        Rng::at(self.seed, purpose, cell)
    }

    fn variant(&self, shape: u16, rng: &mut Rng) -> &Shape {
        let variants = &self.shapes[usize::from(shape)];
        &variants[rng.below(variants.len())]
    }

    /// Every variant that any class has in one of its mixes.
    fn shapes_among(&self, mix: fn(&Style) -> &Mix) -> impl Iterator<Item = &Shape> {
        let mut used = vec![false; self.shapes.len()];
        self.looks.iter().flat_map(|look| mix(look).choices()).for_each(|shape| used[shape] = true);
        self.shapes.iter().zip(used).filter(|entry| entry.1).flat_map(|entry| entry.0)
    }

    /// How far around a window the columns are needed for its scenery.
    pub fn margin(&self) -> i32 {
        town::reach(self) + Stage::both(self).iter().map(Stage::reach).sum::<i32>()
    }

    /// Like `tallest`, but only for plants, which are shapes of one column.
    fn tallest_plant(&self) -> i32 {
        let plants = self.shapes.iter().flatten().filter(|shape| shape.pillars.len() <= 1);
        plants.map(|shape| shape.top() + 1).max().unwrap_or(0)
    }

    /// Nothing stands higher than this above the highest ground near it.
    pub fn tallest(&self) -> i32 {
        self.shapes
            .iter()
            .flatten()
            .map(|shape| shape.top() + 1)
            .max()
            .map_or(0, |height| height + figure::MOST_LIFT)
    }
}
