//! Tests of the program, run as from a terminal.

#[macro_use]
extern crate imagemap_tests;

mod command_line;
mod install;

fn main() -> std::process::ExitCode {
    imagemap_tests::harness::run()
}
