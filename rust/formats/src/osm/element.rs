//! What all the formats have in common.

use imagemap_model::earth::{Bounds, LatLon};
use std::ops::ControlFlow;

/// Latitude and longitude, in the ten millionths of a degree that OpenStreetMap keeps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position(pub i32, pub i32);

impl Position {
    pub fn of(lat: f64, lon: f64) -> Option<Position> {
        (lat.abs() <= 90.0 && lon.abs() <= 180.0)
            .then(|| Position((lat * 1e7).round() as i32, (lon * 1e7).round() as i32))
    }

    pub fn degrees(self) -> LatLon {
        LatLon { lat: f64::from(self.0) / 1e7, lon: f64::from(self.1) / 1e7 }
    }
}

/// A way in a relation.
#[derive(Clone, Copy)]
pub struct Member {
    pub way: i64,
    pub is_inner: bool,
}

pub type Pairs<'a> = &'a [(&'a str, &'a str)];

pub enum Element<'a> {
    /// What the file says that it covers.
    Bounds(Bounds),
    Node {
        id: i64,
        position: Position,
        tags: Pairs<'a>,
    },
    Way {
        id: i64,
        nodes: &'a [i64],
        tags: Pairs<'a>,
    },
    Relation {
        id: i64,
        members: &'a [Member],
        tags: Pairs<'a>,
    },
}

pub type Visitor<'a> = &'a mut dyn FnMut(Element) -> ControlFlow<()>;

/// Why a file cannot be used.
pub enum Fault {
    /// It is not an OpenStreetMap file.
    Foreign,
    Damaged(String),
    /// The reply is incomplete. Holds the remark in which Overpass says so.
    CutShort(String),
    TooLarge,
    /// Some part of it is far larger than any of real data.
    Oversized,
    /// It has old and deleted versions of its elements too.
    History,
    /// Holds the name of what a reader needs for it.
    UnknownFeature(String),
    /// Holds the packing's name.
    UnknownPacking(&'static str),
}

impl<T: std::error::Error> From<T> for Fault {
    fn from(error: T) -> Fault {
        Fault::Damaged(error.to_string())
    }
}
