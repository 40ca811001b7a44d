//! The logic of imagemap: turns pictures and real places into terrain, and plans how a world takes it.
//!
//! A host opens a [`World`], tells it what the engine does, and writes the [`Change`]s
//! that it answers with. A [`Workshop`] does what needs no world.
//! `docs/architecture.md` follows the data through the modules.

#![deny(missing_docs, unsafe_code)]

mod ahead;
mod background;
mod batch;
mod credits;
mod daylight;
mod dice;
mod earth;
mod fetch;
mod files;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod geometry;
mod import;
mod inputs;
mod landscape;
mod legend;
mod map;
mod mask;
mod material;
mod message;
mod names;
mod offers;
mod pack;
mod picture;
mod place;
mod plan;
mod preview;
mod progress;
mod raster;
mod relief;
mod request;
mod sea_warning;
mod shape;
mod store;
mod temporaries;
mod terrain;
mod water;
mod workshop;
mod world;

pub use background::Background;
pub use earth::LatLon;
pub use fetch::{Fetched, Finding, Services, Wish};
pub use geometry::{Area, Pos};
pub use legend::Registration;
pub use map::Map;
pub use message::{Message, Result};
pub use offers::Offer;
pub use pack::{Packed, Target};
pub use preview::{Facts, Preview};
pub use request::{Caller, Order, Request, subcommand};
pub use workshop::Workshop;
pub use world::{
    Change, Destination, Edit, Extent, Generated, HistoryReport, Newborn, Packing, Past, Preparing,
    Previewing, Probes, Saving, Setup, Survey, Task, World,
};

/// What a host needs to run a user's own colour rules.
pub mod rules {
    pub use crate::picture::script::{Answer, Cause, Interpreter, Mishap, Rule, Rulebook};
}

/// The same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
