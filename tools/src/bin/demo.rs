//! `make demo`: loads a picture on a headless server, and renders the world that results.
//! Takes a picture and its options, or else uses the sample.

use imagemap_tools::{Engine, World, copy_folder, project, render};
use std::fs;
use std::path::Path;

fn main() {
    let engine = Engine::system().expect("no Minetest or Luanti server is installed");
    let mut world = World::new(&engine, "singlenode");
    world.set("imagemap_surround", "sea");
    let mut arguments: Vec<_> = std::env::args().skip(1).collect();
    let brought_in = |path: &str| {
        let name = Path::new(path).file_name().expect("a file's path").to_string_lossy().into_owned();
        world.write(
            &format!("imagemap/{name}"),
            fs::read(path).unwrap_or_else(|error| panic!("{path}: {error}")),
        );
        format!("\"{name}\"")
    };
    for (place, argument) in arguments.iter_mut().enumerate() {
        match argument.split_once('=') {
            _ if place == 0 => *argument = brought_in(argument),
            Some((key @ ("cover" | "legend"), path)) if key == "cover" || Path::new(path).is_file() => {
                *argument = format!("{key}={}", brought_in(path));
            }
            _ => {}
        }
    }
    if arguments.is_empty() {
        arguments.push("map.png".into());
    }

    let mut server = world.start();
    for line in [format!("/imagemap load {}", arguments.join(" ")), "/imagemap build".into()] {
        println!("> {line}\n{}", server.chat(&line));
        if !server.status()["maps"].is_array() {
            server.stop();
            drop(world);
            std::process::exit(1);
        }
    }
    let bounds = server.bounds();
    server.stop();

    let (kept, picture) = (project("demo/world"), project("demo/terrain.png"));
    for folder in [world.path("driver"), world.path("worldmods/driver"), kept.clone()] {
        let _ = fs::remove_dir_all(folder);
    }
    copy_folder(&world.path(""), &kept);
    let settings = project("demo/minetest.conf");
    fs::write(&settings, "secure.trusted_mods = imagemap\nimagemap_surround = sea\n").unwrap();
    render(&kept, bounds, if bounds.size()[0] <= 600 { 2 } else { 1 }, &picture);

    println!("\nThe terrain, from above: {}", picture.display());
    println!("To walk on it, install the game (the package minetest, or luanti) and run:");
    println!("  minetest --go --world '{}' --config '{}'", kept.display(), settings.display());
}
