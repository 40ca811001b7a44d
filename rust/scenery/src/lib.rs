//! What grows and stands on the land. It never knows where the columns came from.

#![deny(unsafe_code)]

pub mod climate;
pub mod habitat;
pub mod landscape;
pub mod legend;
pub mod shape;
