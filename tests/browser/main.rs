//! The program's page, in a real browser. Every service, the tiles and Leaflet are on 127.0.0.1.

#[macro_use]
extern crate imagemap_tests;

/// Makes each function of a browser into two tests.
macro_rules! in_both_browsers {
    ($($test:ident),* $(,)?) => {
        mod chromium {
            $(fn $test() { super::$test(&crate::browser::Browser::start()) })*
            tests![$($test),*];
        }
        mod firefox {
            $(fn $test() { super::$test(&crate::browser::Browser::firefox()) })*
            tests![$($test),*];
        }
    };
}

mod backdrop;
mod board;
mod browser;
mod drivers;
mod visit;
mod wire;

mod brushes;
mod controls;
mod guards;
mod lessons;
mod lifetime;
mod pictures;
mod place_files;
mod places;
mod setting_up;
mod wording;

fn main() -> std::process::ExitCode {
    imagemap_tests::harness::run()
}
