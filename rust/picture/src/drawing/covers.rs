//! The cover and the class of each of a drawing's columns.

use super::land::Shaping;
use super::relief::{BEACH, Relief};
use imagemap_base::noise::Noise;
use imagemap_drawing::{Geography, Ground, Stroke};
use imagemap_grid::Plane;
use imagemap_model::terrain::{Column, Cover};
use imagemap_scenery::climate::Climate;
use imagemap_scenery::habitat::{Habitat, Stand};

/// As shares of a mountain's height: where its trees end, and a belt of plants.
const TREE_LINE: f32 = 0.26;
const BELT: f32 = 0.13;
/// How many times as steep a drawn mountain is as a real one.
const OVERSTATED: f32 = 2.2;

/// What a column's cover takes from the relief.
#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    Plain,
    Snowcap,
    /// With its class.
    Flank(u8),
    /// Sand between grass and the sea.
    Strand,
    Beach,
}

impl Shaping<'_> {
    /// The class of a column on a mountain, as a real one would have it. `chance` is from -1 to 1.
    fn on_mountain(&self, Relief { mountains, summits, .. }: &Relief, cell: usize, chance: f32) -> u8 {
        let (height, classes) = (mountains.cells[cell], self.classes);
        let rises = || mountains.sides(cell).map(|next| mountains.cells[next] - height);
        let stand = Stand {
            climate: Climate::Cold,
            belts: (height / summits.cells[cell].max(1.0) - TREE_LINE) / BELT,
            slope: rises().map(f32::abs).fold(0.0, f32::max) / OVERSTATED,
            wetness: rises().sum::<f32>().clamp(-1.0, 1.0),
            chance,
        };
        match stand.habitat() {
            Habitat::Snow | Habitat::Rock => classes.mountain,
            Habitat::Scree => classes.scree,
            Habitat::Conifers => classes.mountain_forest,
            _ => classes.foothill,
        }
    }

    pub fn setting(&self, ground: Ground, relief: &Relief, cell: usize, (x, y): (i32, i32)) -> Setting {
        let ragged = || Noise::new(self.seed, 8, 9.0).hills([x as f32, y as f32], 2);
        let from_sea = relief.from_sea.cells[cell];
        match ground {
            Ground::Mountain if relief.snowcaps.cells[cell] => Setting::Snowcap,
            Ground::Mountain => Setting::Flank(self.on_mountain(relief, cell, ragged())),
            Ground::Grass | Ground::Forest if from_sea < 5.0 && from_sea < 2.6 + 1.5 * ragged() => {
                Setting::Strand
            }
            Ground::Sand if relief.from_water.cells[cell] < BEACH => Setting::Beach,
            _ => Setting::Plain,
        }
    }

    pub fn dressed(
        &self,
        geography: &Geography,
        column: Column,
        setting: Setting,
        (x, y): (i32, i32),
    ) -> Column {
        if column.depth > 0 || !column.is_present() {
            return column;
        }
        let (with, classes) = (|cover, class| Column { cover, class, ..column }, self.classes);
        let painted = self
            .cover
            .map(|cover| cover.class_at((x, y), geography.grounds.size()))
            .filter(|&class| class > 0);
        match (geography.strokes.at(x, y), geography.grounds.at(x, y), setting) {
            (Some(Stroke::Path), ..) => with(Cover::Paved, classes.path),
            (Some(Stroke::Mark(mark)), ..) => with(Cover::Built, classes.marks[mark as usize]),
            (_, Ground::Summit | Ground::Snow, _) | (.., Setting::Snowcap) => {
                with(Cover::OfClass, classes.snow)
            }
            (.., Setting::Flank(class)) | (_, Ground::Own(class), _) => with(Cover::OfClass, class),
            (_, Ground::Village, _) => with(Cover::OfClass, classes.village),
            (.., Setting::Strand) => with(Cover::Chosen, classes.sand),
            _ if painted.is_some() => with(Cover::OfClass, painted.unwrap_or_default()),
            (.., Setting::Beach) => with(Cover::OfClass, classes.sand),
            (_, Ground::Sand, _) => with(Cover::OfClass, classes.dunes),
            (_, Ground::Forest, _) => with(Cover::OfClass, classes.forest),
            _ => with(Cover::OfClass, classes.meadow),
        }
    }

    /// For what is known only once all heights are: the cliffs, and the dams that were water.
    pub fn dress_again(&self, geography: &Geography, columns: &mut Plane<Column>) {
        for (cell, &ground) in geography.grounds.cells.iter().enumerate() {
            let column = columns.cells[cell];
            let is_flank = ground == Ground::Mountain
                && column.cover == Cover::OfClass
                && column.class != self.classes.snow;
            if is_flank && columns.sides(cell).any(|next| column.ground - columns.cells[next].ground >= 2) {
                columns.cells[cell] = Column { cover: Cover::Cliff, class: self.classes.mountain, ..column };
            } else if ground.is_water() && column.depth == 0 {
                columns.cells[cell] = self.dressed(geography, column, Setting::Plain, columns.place(cell));
            }
        }
    }
}
