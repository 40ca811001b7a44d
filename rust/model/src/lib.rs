//! What a map is, and what a user can ask for. It never knows a file format.

#![deny(unsafe_code)]

pub mod earth;
pub mod gazetteer;
pub mod map;
pub mod margin;
pub mod mask;
pub mod material;
pub mod outline;
pub mod request;
pub mod seam;
pub mod terrain;
