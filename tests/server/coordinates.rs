//! A pack reads coordinates as the core does, whose own test has the same cases.

use imagemap_tests::checks::*;
use imagemap_tests::inputs::cli;
use imagemap_tools::{Engine, World};
use std::fs;

on_both_engines!(a_pack_reads_each_spelling_as_the_core_does);

const ON_THE_MAP: [f64; 2] = [41.17, -71.58];

fn a_pack_reads_each_spelling_as_the_core_does(engine: &Engine) {
    let cases: Vec<(String, Option<[f64; 2]>)> =
        serde_json::from_str(include_str!("../coordinates.json")).unwrap();
    let world = World::new(engine, "singlenode");
    world.uninstall();
    let header = "ncols 20\nnrows 20\nxllcorner -71.58103\nyllcorner 41.16903\ncellsize 0.0001\n";
    world.write("isle.asc", header.to_owned() + &"9 12 ".repeat(200));
    cli(&world.path(""), &["pack", "isle.asc", "crs=EPSG:4326", "-o", "worldmods/isle"]).unwrap();
    let source = fs::read_to_string(world.path("worldmods/isle/bearings.lua")).unwrap();
    let mut server = world.start();
    server.run(&format!(
        "rawset(_G, 'bearings', loadstring([==[{source}]==])(function() return {{manifest = {{}}}} end))"
    ));
    let arrival = server.chat("/imagemap goto 41.17, -71.58");
    assert_says(&arrival, &["Visitors arrive at"]);
    let rounded = |degrees: [f64; 2]| degrees.map(|angle| (angle * 1e9).round());
    for (text, wanted) in cases {
        let read: Option<[f64; 2]> = server
            .lua(&format!("local lat, lon = bearings.parse([==[{text}]==]) return lat and {{lat, lon}}"));
        assert_eq!(read.map(rounded), wanted.map(rounded), "{text}");
        let reply = server.chat(&format!("/imagemap goto {text}"));
        if !text.is_empty() {
            assert_says(&reply, &[if wanted == Some(ON_THE_MAP) { &arrival } else { "No map has" }]);
        }
    }
}
