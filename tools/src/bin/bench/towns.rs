//! What a real town adds to an import.

use crate::{medians, print_ratio, real_input, timed, world};
use imagemap_tools::{Engine, World};
use std::fs;

pub const WITH_TOWN: &str = "N43E007.hgt.zip osm=town.osm.pbf";

const BOUNDS: &str = "
    local map = imagemap.status().maps[1]
    local south, west = imagemap.to_latlon(map.minp)
    local north, east = imagemap.to_latlon(map.maxp)
    return ('%f,%f,%f,%f'):format(west, south, east, north)";

pub fn with_town(engine: &Engine, town: &str) -> World {
    let world = world(engine, "singlenode");
    world.write("imagemap/N43E007.hgt.zip", fs::read(real_input("osm/N43E007.hgt.zip")).unwrap());
    world.write("imagemap/town.osm.pbf", fs::read(real_input(&format!("osm/{town}.osm.pbf"))).unwrap());
    world
}

/// The time, and the map's bounds in degrees.
fn import(engine: &Engine, arguments: &str) -> (f64, String) {
    let mut world = with_town(engine, "riviera");
    // Waiting for steps would pad both sides alike, and so flatter the ratio.
    world.set("dedicated_server_step", 0.01);
    let mut server = world.start();
    (timed(|| drop(server.load(&format!("{arguments} scale=2 vscale=2 decorate=true")))), server.lua(BOUNDS))
}

pub fn run(engine: &Engine) {
    let figures = medians(|| {
        let (time, bounds) = import(engine, WITH_TOWN);
        [time, import(engine, &format!("N43E007.hgt.zip bbox={bounds}")).0]
    });
    print_ratio("import the Riviera at scale 2", "without osm=", figures, "ms");
}
