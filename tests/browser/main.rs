//! The program's page, in a real browser. Every service, the tiles and Leaflet are on 127.0.0.1.

#[macro_use]
extern crate imagemap_tests;

mod backdrop;
mod browser;
mod visit;
mod wire;

mod guards;
mod lifetime;
mod pictures;
mod places;
mod setting_up;

fn main() -> std::process::ExitCode {
    imagemap_tests::harness::run()
}
