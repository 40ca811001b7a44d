//! What a real town adds to an import, and what a large city takes.

use crate::{medians, print_ratio, real_input, timed, world};
use imagemap_tools::{Engine, World, streets};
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

fn with_city(engine: &Engine, buildings: usize) -> World {
    let (world, (city, reach)) = (world(engine, "singlenode"), streets::city(buildings));
    world.write("imagemap/city.osm", city.xml(reach));
    let hills = |east: f64, north: f64| 60.0 + 25.0 * (east / 700.0).sin() * (north / 500.0).cos();
    world.write("imagemap/land.asc", streets::land(reach + 100, 0.0003, hills));
    world
}

/// The time, and the peak memory of the whole server in MB.
fn import_city(world: &World) -> [f64; 2] {
    let _ = fs::remove_dir_all(world.path("imagemap_store"));
    let _ = ["map.sqlite", "env_meta.txt"].map(|file| fs::remove_file(world.path(file)));
    let mut server = world.start();
    [timed(|| drop(server.load("land.asc osm=city.osm"))), server.peak_megabytes()]
}

pub fn run(engine: &Engine) {
    let figures = medians(|| {
        let (time, bounds) = import(engine, WITH_TOWN);
        [time, import(engine, &format!("N43E007.hgt.zip bbox={bounds}")).0]
    });
    print_ratio("import the Riviera at scale 2", "without osm=", figures, "ms");

    let [large, small] = [200_000, 50_000].map(|buildings| with_city(engine, buildings));
    let [time, memory, small_time, small_memory] = medians(|| {
        let [[time, memory], [small_time, small_memory]] = [&large, &small].map(import_city);
        [time, memory, small_time, small_memory]
    });
    print_ratio("import a generated city of 200,000 buildings", "50,000", [time, small_time], "ms");
    print_ratio("the server's peak memory", "50,000", [memory, small_memory], "MB");
}
