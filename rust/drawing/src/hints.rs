//! What a user says about a drawing, to put its reading right.

use crate::geography::Ground;
use imagemap_grid::Point;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Water,
    Grass,
    Forest,
    Mountain,
    Sand,
    Snow,
    Village,
    /// No part of the map.
    Nothing,
    Path,
    River,
    Treasure,
}

impl Kind {
    /// `None` for what is drawn on top of the ground.
    pub fn ground(self) -> Option<Ground> {
        Some(match self {
            Kind::Water => Ground::Sea,
            Kind::Grass => Ground::Grass,
            Kind::Forest => Ground::Forest,
            Kind::Mountain => Ground::Mountain,
            Kind::Sand => Ground::Sand,
            Kind::Snow => Ground::Snow,
            Kind::Village => Ground::Village,
            Kind::Nothing => Ground::Absent,
            Kind::Path | Kind::River | Kind::Treasure => return None,
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hint {
    pub kind: Kind,
    /// In fractions of the picture. One point floods as far as the ink, and several are a stroke that paints exactly.
    pub points: Vec<Point>,
    /// Of a stroke, as a fraction of the map's longer side.
    pub width: Option<f32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hints {
    /// Of the sheet, in fractions of the picture, clockwise from the one that is to be north-west.
    pub corners: Option<[Point; 4]>,
    /// A later one overrules an earlier.
    pub all: Vec<Hint>,
}
