//! What a column is made of, from top to bottom.

use crate::terrain::{Column, Cover};
use serde::Deserialize;

/// A kind of node, whatever a game calls it. The numbers are those of a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Air = 0,
    Grass = 1,
    Dirt = 2,
    Sand = 3,
    Stone = 4,
    Water = 5,
}

pub const ROLES: [Role; 6] = [Role::Air, Role::Grass, Role::Dirt, Role::Sand, Role::Stone, Role::Water];

/// The lowest soil, from sea level.
const SOIL_FROM: i32 = -2;

/// Each stratum with its lowest Y from sea level, top first. A stratum may be empty.
pub fn strata(column: Column) -> [(Role, i32); 5] {
    let ground = i32::from(column.ground);
    let (surface, soil_from) = match column.cover {
        Cover::Grass => (Role::Grass, SOIL_FROM),
        Cover::Sand => (Role::Sand, SOIL_FROM),
        Cover::Stone => (Role::Stone, SOIL_FROM),
        Cover::Cliff | Cover::Absent => (Role::Stone, ground),
    };
    [
        (Role::Air, column.top() + 1),
        (Role::Water, ground + 1),
        (surface, ground),
        (Role::Dirt, soil_from),
        (Role::Stone, i32::MIN / 2),
    ]
}
