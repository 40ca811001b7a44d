//! The logic of imagemap: turns pictures and real places into terrain, and plans how a world takes it.
//!
//! A host opens a [`World`], tells it what the engine does, and writes the [`Change`]s
//! that it answers with. A [`Workshop`] does what needs no world.
//! `docs/architecture.md` follows the data through the modules.

#![deny(missing_docs, unsafe_code)]

mod base;
mod build;
mod export;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod model;
mod scenery;
mod source;
mod store;
mod world;

pub use base::background::Background;
pub use base::geometry::{Area, Pos};
pub use base::message::{Message, Result};
pub use export::pack::{Packed, Target};
pub use export::preview::{Facts, Preview};
pub use export::workshop::Workshop;
pub use model::earth::LatLon;
pub use model::map::Map;
pub use model::request::Request;
pub use scenery::legend::Registration;
pub use source::fetch::{FetchRequest as Wish, Fetched, Finding, Services};
pub use source::offers::Offer;
pub use world::order::{Caller, Order, subcommand};
pub use world::{
    Change, Destination, Edit, Extent, Generated, HistoryReport, NewChunk as Newborn, Packing, Past,
    Preparing, Previewing, Probes, Saving, Setup, Survey, Task, World,
};

/// What a host needs to run a user's own colour rules.
pub mod rules {
    pub use crate::source::interpreter::{Answer, Cause, Interpreter, Rule, RuleError as Mishap, Rulebook};
}

/// The same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
