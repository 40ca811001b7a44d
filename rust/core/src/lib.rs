//! The logic of imagemap: turns pictures into terrain, and plans how a world takes it.
//!
//! A host opens a [`World`], tells it what the engine does, and writes the [`Change`]s
//! that it answers with. `docs/architecture.md` follows the data through the modules.

#![deny(missing_docs, unsafe_code)]

mod batch;
mod files;
mod geometry;
mod import;
mod landscape;
mod map;
mod mask;
mod message;
mod names;
mod picture;
mod plan;
mod request;
mod store;
mod terrain;
mod world;

pub use geometry::{Area, Pos};
pub use map::Map;
pub use message::{Message, Result};
pub use request::{Request, subcommand};
pub use world::{Change, Edit, Generated, Loading, Newborn, Setup, Survey, Task, World};

/// The same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
