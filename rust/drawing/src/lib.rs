//! Reads what a drawn map shows: its sea and land, forests, mountains, rivers and paths. It never knows a world.
//!
//! A [`View`] finds the map in a [`Picture`]. A [`Drawing`] cuts that into regions and describes them. Reading it has a
//! trained [`Model`] and a [`net`] judge them, lets [`Hints`] overrule that, and gives a [`Geography`].
//! `docs/reader.md` has the method.

#![deny(unsafe_code)]

mod brush;
mod classify;
mod contours;
mod description;
mod features;
mod frame;
mod geography;
mod hints;
mod ink;
mod key;
mod lines;
pub mod model;
pub mod net;
mod outlines;
mod paints;
mod paper;
pub mod photo;
mod picture;
mod reading;
mod regions;
pub mod sort;
mod strokes;
mod view;
mod waters;

pub use classify::KINDS;
pub use description::Description;
pub use geography::{Geography, Ground, Stroke, unit_of};
pub use hints::{Hint, Hints, Kind};
pub use ink::Ink;
pub use model::Model;
pub use paints::{Mark, Paint};
pub use picture::Picture;
pub use reading::{Drawing, FirstReading, Reading};
pub use view::{CELLS, View};
