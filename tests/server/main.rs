//! Tests on real headless servers. `make test` builds what they need and runs them.

#[macro_use]
extern crate imagemap_tests;

mod bad_input;
mod blending;
mod borders;
mod commands;
mod coordinates;
mod crashes;
mod damage;
mod downloads;
mod drawings;
mod fetch;
mod fetch_fallbacks;
mod fetch_faults;
mod fetch_ground;
mod fetch_streets;
mod first_sight;
mod flaws;
mod form;
mod formats;
mod games;
mod heightmaps;
mod helper;
mod hints;
mod history;
mod landscape;
mod late_claims;
mod legends;
mod lessons;
mod mineclone;
mod neighbours;
mod objects;
mod ores;
mod packs;
mod photos;
mod pictures;
mod places;
mod players;
mod protection;
mod rasters;
mod reach;
mod real_drawings;
mod recovery;
mod regrowth;
mod repacking;
mod replacing;
mod rivers;
mod rules;
mod sea;
mod setup;
mod sparing;
mod terrain;
mod towns;
mod translation;
mod underfoot;
mod undo;
mod watch;
mod wild;

fn main() -> std::process::ExitCode {
    imagemap_tests::harness::run()
}
