//! Planes of cells, with their filters, distances and components, and graph cuts. It never knows what a map is.

#![deny(unsafe_code)]

mod chamfer;
mod cut;
mod dijkstra;
mod flood;
mod inpaint;
mod lattice;
mod morphology;
mod plane;

pub use chamfer::{STRAIGHT, chamfer};
pub use cut::minimum_cut;
pub use dijkstra::{Dijkstra, Reached};
pub use flood::{components, flood};
pub use inpaint::inpaint;
pub use lattice::{Lattice, sides};
pub use morphology::{Mask, Patch};
pub use plane::{Plane, Point, Rgb, brightness, fitted, lerp, median, quantile};
