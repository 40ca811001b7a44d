//! Builds the roof, the fronts and the rooms of a building, a column at a time. It never knows where the building stands.

#![deny(unsafe_code)]

mod front;
mod furnishing;
mod interior;
mod look;
mod purpose;
mod roof;
mod shell;
#[cfg(test)]
mod tests;

pub use front::Face;
pub use interior::{Brief, Fixture, Spot, plan};
pub use look::{Architecture, Fittings, Front, Look, ON_WALL, Roofing, Tower};
pub use purpose::Purpose;
pub use roof::{Form, Pitch, Roof};
pub use shell::{Nodes, Shell};

/// Nodes in a storey: a floor, and three of air.
pub const STOREY: i32 = 4;
/// A floor, and room to stand.
pub const LOW_STOREY: i32 = 3;
