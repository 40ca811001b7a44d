//! Imports a source as a stored map, and works out what stored maps put in each mapblock. It never knows a running engine.

#![deny(unsafe_code)]

pub mod apron;
pub mod atlas;
pub mod batch;
pub mod credits;
pub mod daylight;
pub mod extension;
pub mod import;
mod marks;
pub mod plan;
pub mod relief;
pub mod sea_warning;
pub mod sight;
mod stored_map;
pub mod storing;
