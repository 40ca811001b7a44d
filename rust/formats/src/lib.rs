//! Reads pictures, elevation, land cover, archives, OpenStreetMap and waypoints. It never knows terrain.

#![deny(unsafe_code)]

pub mod decode;
pub mod offers;
pub mod osm;
pub mod raster;
pub mod waypoints;
