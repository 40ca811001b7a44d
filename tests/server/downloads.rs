//! Elevation as it is downloaded: packed, or as lines of X, Y and Z.

use imagemap_tests::checks::*;
use imagemap_tests::gdal;
use imagemap_tests::harness::system_engine;
use imagemap_tests::surface::Surface;
use imagemap_tools::{Server, World};
use std::process::Command;

tests![x_y_z_lines_are_built_in_their_place, a_download_from_opentopography_loads_as_it_came,];

/// The height at a point in metres from the south-west corner.
fn slope(east: i32, north: i32) -> f64 {
    50.0 + f64::from(east) / 5.0 + f64::from(north) * 0.4
}

/// Cells of 5 m, by columns from the south, as German surveys publish them.
fn lines(columns: std::ops::Range<i32>, rows: i32, west: i32) -> String {
    let line = |(east, north): (i32, i32)| {
        format!("{}.00 {}.00 {:.2}\n", west + east, 5_646_000 + north, slope(east, north))
    };
    columns.flat_map(|column| (0..rows).map(move |row| (column * 5, row * 5))).map(line).collect()
}

fn run(world: &World, line: &str) {
    let words: Vec<_> = line.split(' ').collect();
    assert_succeeds(Command::new(words[0]).args(&words[1..]).current_dir(world.path("imagemap")));
}

fn columns(server: &mut Server) -> [i32; 2] {
    let [width, _, length] = server.bounds().size();
    [width, length]
}

fn x_y_z_lines_are_built_in_their_place() {
    let world = World::new(&system_engine(), "singlenode");
    for name in ["grid.txt", "grid.xyz"] {
        world.write(&format!("imagemap/{name}"), lines(0..60, 60, 357_000));
    }
    run(&world, "gzip grid.xyz");
    world.write("imagemap/tiles/a.xyz", lines(0..30, 60, 32_357_000));
    world.write("imagemap/tiles/b.csv", lines(30..60, 60, 32_357_000).replace(' ', ";").replace('.', ","));
    world.write("imagemap/tiles/readme.txt", "DGM 5");
    let mut server = world.start();
    for name in ["grid.txt", "grid.xyz.gz"] {
        server.load(&format!("{name} name=grid"));
        assert_eq!(columns(&mut server), [50, 50]);
    }

    server.load("tiles name=grid scale=5 vscale=1 trim=40 decorate=false");
    let bounds = server.bounds();
    let surface = Surface::read(&mut server, bounds, bounds.min[1]);
    assert_eq!(surface.tops.len(), 3600);
    for (&(x, z), top) in &surface.tops {
        assert_eq!(
            f64::from(top.y),
            1.0 + (slope((x - bounds.min[0]) * 5, (z - bounds.min[2]) * 5) - 40.0).round()
        );
    }

    server.load("tiles name=grid crs=EPSG:25832");
    let [lat, lon]: [f64; 2] = server.lua("return {imagemap.to_latlon(vector.new(0, 0, 0))}");
    assert!((lat - 50.94922).abs() < 0.0002 && (lon - 6.96631).abs() < 0.0002, "{lat}, {lon}");
    assert_clean_log(&server.stop());
}

fn a_download_from_opentopography_loads_as_it_came() {
    let world = World::new(&system_engine(), "singlenode");
    world.write("imagemap/grid.xyz", lines(0..40, 40, 357_000));
    let place = "-a_srs EPSG:32632 -a_ullr 500000 5002400 502400 5000000";
    gdal::run("gdal_translate", place, &world.path("imagemap/grid.xyz"), &world.path("imagemap/output.tif"));
    run(&world, "tar czf download.tar.gz output.tif");
    run(&world, "gzip -k output.tif");
    let whole = std::fs::read(world.path("imagemap/download.tar.gz")).unwrap();
    world.write("imagemap/cut.tar.gz", &whole[..whole.len() / 2]);
    let mut server = world.start();
    let mut middle = |name: &str| {
        server.load(&format!("{name} name=download decorate=false"));
        assert_eq!(columns(&mut server), [400, 400]);
        server.read(imagemap_tools::Area { min: [-20, 0, -20], max: [20, 30, 20] })
    };
    let unpacked = middle("output.tif");
    assert!(unpacked.at([0, 1, 0]).name != "air" && unpacked.at([0, 30, 0]).name == "air");
    for name in ["download.tar.gz", "output.tif.gz"] {
        assert_same_nodes(&unpacked, &middle(name));
    }
    assert_says(&server.chat("/imagemap load cut.tar.gz"), &["cut.tar.gz", "cut off"]);
    assert_eq!(std::fs::read_dir(world.path("imagemap_store/scratch")).unwrap().count(), 0);
}
