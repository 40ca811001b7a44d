//! Runs the packaged mod on real headless servers. A failure is a panic that shows the server's log.

mod client;
pub mod drawing;
mod engine;
pub mod locale;
mod nodes;
pub mod noise;
pub mod photo;
mod render;
mod server;
pub mod streets;
pub mod valley;
mod world;

pub use client::Client;
pub use engine::Engine;
pub use nodes::{Area, Node, Nodes, Pos};
pub use render::render;
pub use server::Server;
pub use world::{SERVICES, World, copy_folder};

use std::path::{Path, PathBuf};
use std::process::Command;

/// A path in the source tree.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("tools/ is in the project").join(path)
}

/// The folder of real files that `docs/development.md` lists.
pub fn real_inputs() -> PathBuf {
    project(&std::env::var("IMAGEMAP_DATA").unwrap_or("../shared/data".into()))
}

/// The command line, as `make cli` builds it. `IMAGEMAP_PROGRAM` names another.
pub fn cli() -> Command {
    let target = std::env::var("CARGO_TARGET_DIR").unwrap_or("target".into());
    let chosen = std::env::var_os("IMAGEMAP_PROGRAM").map(PathBuf::from);
    Command::new(chosen.unwrap_or_else(|| project(&target).join("release/imagemap")))
}

/// The bytes of a picture's PNG file.
pub fn png(picture: impl Into<image::DynamicImage>) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// A program on the `PATH`, or where Debian keeps games.
pub fn program(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = ["/usr/lib/minetest", "/usr/libexec/luanti"]
        .map(PathBuf::from)
        .into_iter()
        .chain(std::env::split_paths(&path));
    folders.chain(["/usr/games".into()]).map(|folder| folder.join(name)).find(|path| path.is_file())
}

/// The same cases on every run. `PROPTEST_CASES` asks for another number of them.
///
/// As a macro, it keeps proptest out of the demo's build.
#[macro_export]
macro_rules! seeded {
    ($cases:expr) => {
        proptest::test_runner::Config {
            cases: std::env::var("PROPTEST_CASES").map_or($cases, |typed| typed.parse().unwrap()),
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        }
    };
}
