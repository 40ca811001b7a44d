//! Worlds that play a pack.

use crate::inputs::cli;
use imagemap_tools::{Engine, World, copy_folder};
use std::path::Path;

pub fn untrusted(mut world: World) -> World {
    world.uninstall();
    world.set("secure.trusted_mods", "");
    world
}

/// Packs a map from the files of one world into the mods of another.
pub fn pack(from: &World, arguments: &str, to: &World, name: &str) {
    let output = to.path("worldmods").join(name);
    let words: Vec<_> =
        ["pack"].into_iter().chain(arguments.split(' ')).chain(["-o", output.to_str().unwrap()]).collect();
    cli(&from.path("imagemap"), &words).unwrap();
}

/// A world that the program has made, with the driver in it and no mod that is trusted.
pub fn playable(engine: &Engine, folder: &Path) -> World {
    let world = untrusted(World::new(engine, "v7"));
    copy_folder(folder, &world.path(""));
    world
}
