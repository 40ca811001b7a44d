//! What a column is made of, from top to bottom.

use crate::terrain::{Column, Cover, Water};
use serde::Deserialize;

/// A kind of node, whatever a game calls it. Its place in `ROLES` is its number in a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Air,
    Grass,
    Dirt,
    Sand,
    Stone,
    Water,
    RiverWater,
    /// River water where the game's can be trusted to spill only a little, and otherwise a sill of stone.
    Lip,
    ForestFloor,
    DryGrass,
    Snow,
    Marsh,
    Paving,
    Gravel,
}

pub const ROLES: [Role; 14] = {
    use Role::*;
    [
        Air,
        Grass,
        Dirt,
        Sand,
        Stone,
        Water,
        RiverWater,
        Lip,
        ForestFloor,
        DryGrass,
        Snow,
        Marsh,
        Paving,
        Gravel,
    ]
};

pub const LIQUIDS: [Role; 3] = [Role::Water, Role::RiverWater, Role::Lip];

#[derive(Clone, Copy)]
pub enum Soil {
    /// From a little under sea level up, as the colour rules have it.
    Painted,
    /// A few nodes, so that a mountain is made of rock.
    Thin,
}

/// Each stratum with its lowest Y from sea level, top first. A stratum may be empty.
pub fn strata(column: Column, soil: Soil) -> [(Role, i32); 5] {
    let ground = i32::from(column.ground);
    let surface = match column.cover {
        Cover::Grass => Role::Grass,
        Cover::Sand => Role::Sand,
        Cover::Stone | Cover::Cliff | Cover::Absent => Role::Stone,
        Cover::ForestFloor => Role::ForestFloor,
        Cover::DryGrass => Role::DryGrass,
        Cover::Snow => Role::Snow,
        Cover::Marsh => Role::Marsh,
        Cover::Paving => Role::Paving,
        Cover::Gravel => Role::Gravel,
    };
    let under = match (column.cover, soil) {
        (Cover::Cliff | Cover::Snow | Cover::Gravel, _) => (Role::Stone, ground),
        (_, Soil::Painted) => (Role::Dirt, -2),
        (Cover::Sand, Soil::Thin) => (Role::Sand, ground - 1),
        (_, Soil::Thin) => (Role::Dirt, ground - 3),
    };
    let water = match column.water {
        Water::River => Role::RiverWater,
        Water::Lip => Role::Lip,
        Water::None | Water::Sea | Water::Lake => Role::Water,
    };
    [
        (Role::Air, column.top() + 1),
        (water, ground + 1),
        (surface, ground),
        under,
        (Role::Stone, i32::MIN / 2),
    ]
}
