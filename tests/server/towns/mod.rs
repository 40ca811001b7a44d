//! Towns from OpenStreetMap.

mod finding;
mod made_up;
mod real;
mod walker;
