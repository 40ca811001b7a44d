//! Stores that are damaged, or newer.

use imagemap_tests::checks::*;
use imagemap_tests::inputs::noisy_painting;
use imagemap_tests::oracle::{DEFAULTS, Expected};
use imagemap_tests::scene::village;
use imagemap_tools::{Area, Engine, World};
use std::fs;

on_both_engines!(
    a_damaged_map_is_reported_and_can_be_loaded_again,
    damaged_records_are_set_aside,
    damaged_underlay_costs_only_its_own_block,
    a_newer_store_is_refused_untouched,
);

const RECORDS: &str = "imagemap_store/world.sqlite";

fn spoil(world: &World, path: &str, how: impl Fn(&mut Vec<u8>)) {
    let mut bytes = fs::read(world.path(path)).unwrap();
    how(&mut bytes);
    world.write(path, bytes);
}

fn a_damaged_map_is_reported_and_can_be_loaded_again(engine: &Engine) {
    let (world, painting) = (World::new(engine, "singlenode"), noisy_painting(60, 60, 16));
    let expected = Expected::new(&painting, DEFAULTS);
    let mut server = world.start_with("noisy.png", &painting);
    server.load("noisy.png");
    server.stop();
    spoil(&world, "imagemap_store/maps/1.terrain", |bytes| bytes[500] ^= 4);

    let mut server = world.start();
    // All of this map is in the one tile that is damaged.
    assert_nodes(&server.read(expected.bounds), |_| Some("air"));
    assert_says(&server.log(), &["\"noisy\" cannot be built", "1.terrain is damaged"]);
    server.load("noisy.png");
    assert_map(&mut server, &expected);
}

fn damaged_records_are_set_aside(engine: &Engine) {
    const PAGE: usize = 4096;
    let painting = noisy_painting(100, 60, 21);
    let expected = Expected::new(&painting, DEFAULTS);
    // The last changes one number in the fifth page, which lists the chunks.
    let damages: [fn(&mut Vec<u8>); 5] = [
        Vec::clear,
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes[..16].fill(7),
        |bytes| bytes[PAGE..].fill(255),
        |bytes| bytes[5 * PAGE - 2] ^= 1,
    ];
    for damage in damages {
        let world = World::new(engine, "singlenode");
        let mut server = world.start_with("noisy.png", &painting);
        server.load("noisy.png");
        server.emerge(Area { min: [0; 3], max: [0; 3] });
        server.stop();
        spoil(&world, RECORDS, damage);

        let mut server = world.start();
        assert_eq!(server.bounds(), expected.bounds);
        // Both the chunk that existed, and those that are generated from the copy of the list.
        assert_nodes(&server.read(expected.bounds), |pos| expected.at(pos));
        server.load("noisy.png");
        assert_map(&mut server, &expected);
        assert_says(&server.stop(), &["world.sqlite was damaged", "imagemap_store/damaged-"]);
    }
}

fn damaged_underlay_costs_only_its_own_block(engine: &Engine) {
    let (world, expected) = village(engine);
    let mut server = world.start();
    let old = server.read(expected.owned);
    server.load("noisy.png");
    let new = server.read(expected.owned);
    server.stop();
    // Free space in the file may hold stale frames, so several are spoilt.
    spoil(&world, RECORDS, |bytes| {
        let frames = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(&[0x28, 0xb5, 0x2f, 0xfd]));
        let frames: Vec<_> = frames.collect();
        frames[frames.len() / 2..][..3].iter().for_each(|frame| bytes[frame + 30] ^= 16);
    });

    let mut server = world.start();
    assert_says(&server.chat("/imagemap undo"), &["Undid"]);
    let now = server.read(expected.owned);
    let is_still =
        |pos: &[i32; 3]| [&old, &now].iter().all(|nodes| !nodes.at(*pos).name.ends_with("_flowing"));
    let left: Vec<_> =
        now.area.positions().filter(|pos| is_still(pos) && now.at(*pos).name != old.at(*pos).name).collect();
    assert!((1..=3 * 4096).contains(&left.len()), "{}", left.len());
    assert!(left.iter().all(|&pos| now.at(pos).name == new.at(pos).name));
    assert_says(&server.log(), &["world.sqlite is damaged", "cannot be put back"]);
}

fn a_newer_store_is_refused_untouched(engine: &Engine) {
    let world = World::new(engine, "singlenode");
    let mut server = world.start();
    server.load("map.png");
    server.stop();
    // The last byte of SQLite's user_version.
    spoil(&world, RECORDS, |bytes| bytes[63] = 99);
    let bytes = fs::read(world.path(RECORDS)).unwrap();
    assert_says(&world.try_start().err().unwrap(), &["newer imagemap", "format 99"]);
    assert!(fs::read(world.path(RECORDS)).unwrap() == bytes);
}
