//! What a column is made of, from top to bottom.

use super::Landscape;
use imagemap_model::material::Material;
use imagemap_model::terrain::{Column, Cover, Water};

/// The materials that terrain needs, whatever its legend. A stratum's number is its place here,
/// or else this length and its slot in the landscape.
pub static TERRAIN: [Material; 11] = [
    Material::AIR,
    Material::WATER,
    Material::role("river_water"),
    // River water where the game's can be trusted to spill only a little, and otherwise a sill of stone.
    Material::role("lip"),
    Material::role("grass"),
    Material::role("dirt"),
    Material::SAND,
    Material::STONE,
    Material::ORE_STONE,
    Material::role("snow"),
    Material::role("gravel"),
];

#[derive(Clone, Copy)]
enum Place {
    Air,
    Water,
    RiverWater,
    Lip,
    Grass,
    Dirt,
    Sand,
    Stone,
    OreStone,
    Snow,
    Gravel,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Soil {
    /// From a little under sea level up, as the colour rules have it.
    Painted,
    /// Only a few nodes deep, so that a mountain is made of rock.
    Thin,
}

impl Landscape {
    /// Air, water, surface, soil and rock, each with its lowest Y from sea level. A stratum may be empty.
    #[inline]
    pub fn strata(&self, column: Column) -> [(usize, i32); 5] {
        let ground = i32::from(column.ground);
        let look = self.looks.get(usize::from(column.class));
        let (surface, soil) = match (column.cover, look) {
            (Cover::OfClass | Cover::Chosen | Cover::Paved | Cover::Built, Some(look)) => {
                (TERRAIN.len() + usize::from(look.ground), TERRAIN.len() + usize::from(look.soil))
            }
            (Cover::Grass, _) => (Place::Grass as usize, Place::Dirt as usize),
            (Cover::Sand, _) => (Place::Sand as usize, Place::Dirt as usize),
            (Cover::Snow, _) => (Place::Snow as usize, Place::Dirt as usize),
            (Cover::Gravel, _) => (Place::Gravel as usize, Place::Dirt as usize),
            _ => (Place::Stone as usize, Place::Dirt as usize),
        };
        let under = match (column.cover, self.soil) {
            (Cover::Cliff | Cover::Snow | Cover::Gravel, _) => (soil, ground),
            (Cover::OfClass | Cover::Paved | Cover::Built, _) | (Cover::Grass, Soil::Thin) => {
                (soil, ground - 3)
            }
            (_, Soil::Painted) => (soil, -2),
            (_, Soil::Thin) => (surface, ground - 1),
        };
        let water = match column.water {
            Water::River => Place::RiverWater,
            Water::Lip => Place::Lip,
            Water::None | Water::Sea | Water::Lake => Place::Water,
        };
        let liquid = look.and_then(|look| look.liquid).map(|slot| TERRAIN.len() + usize::from(slot));
        [
            (Place::Air as usize, column.top() + 1),
            (liquid.unwrap_or(water as usize), ground + 1),
            (surface, ground),
            under,
            (if self.is_decorated { Place::OreStone } else { Place::Stone } as usize, i32::MIN / 2),
        ]
    }
}
