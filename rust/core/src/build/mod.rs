//! Works out what stored maps put in each mapblock. It never knows their sources.

pub mod atlas;
pub mod batch;
pub mod daylight;
pub mod plan;
