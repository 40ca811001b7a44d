//! Pictures and packs of maps, and the work of the command line. It never knows a running engine.

pub mod overwriting;
pub mod pack;
pub mod preview;
pub mod roles;
mod searching;
pub mod temporary;
pub mod workshop;
