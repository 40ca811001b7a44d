//! Fetching places, from services that work.

use imagemap_tests::checks::*;
use imagemap_tests::gdal;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::{cli, real_input, real_place};
use imagemap_tests::services::*;
use imagemap_tools::{Engine, Nodes, World};
use serde_json::Value;
use std::fs;
use tempfile::TempDir;

on_both_engines!(gardiner_is_as_from_its_files);

tests![
    a_village_takes_a_small_part_of_a_full_size_tile,
    a_square_may_cross_the_equator_and_180_degrees,
    past_the_us_border_the_worldwide_sources_go_on,
    a_missing_tile_is_sea_only_beside_a_low_shore,
    a_real_worldcover_tile_is_read_by_parts,
    fetching_again_never_overwrites_a_file_that_the_user_has_changed_or_added,
];

/// A place inside the real file.
const GARDINER: &str = "45.0325,-110.7057 km=3";

/// Y of a column's top, under any water that has begun to flow.
fn still_top(nodes: &Nodes, x: i32, z: i32) -> i32 {
    let is_still =
        |&y: &i32| nodes.at([x, y, z]).name != "air" && !nodes.at([x, y, z]).name.ends_with("_flowing");
    (nodes.area.min[1]..=nodes.area.max[1]).rev().find(is_still).unwrap()
}

fn gardiner_is_as_from_its_files(engine: &Engine) {
    let mut world = real_place(engine, "gardiner");
    let services = Services::start();
    services.add(FINE_GARDINER, &world.path("imagemap/elevation.tif"), "");
    // The real file is in degrees, and the service has only its own Albers grid.
    let albers = "-t_srs EPSG:5070 -tr 30 30 -te -1160025 2530005 -1139985 2550015";
    gdal::run("gdalwarp", albers, &world.path("imagemap/landcover.tif"), &world.path("imagemap/albers.tif"));
    services.add(NLCD, &world.path("imagemap/albers.tif"), "");
    services.serve_to(&mut world);
    let mut server = world.start();
    server.run("sleep(0.5)");
    assert_says(
        &server.lua::<String>(&format!("return chat('/imagemap fetch {GARDINER}', 'stranger')")),
        &["privileges"],
    );
    assert_eq!(services.requests("").len(), 0);

    let mut grounds = |command: &str| {
        let replies = server.chat(&format!("/imagemap {command} name=town decorate=false trim=1570"));
        let bounds = server.bounds();
        assert_eq!([bounds.size()[0], bounds.size()[2]], [500, 500], "{replies}");
        (replies, server.read(bounds.with_y(-10, 70)))
    };
    let (replies, fetched) = grounds(&format!("fetch {GARDINER} year=2011"));
    assert_says(&replies, &["Loaded \"town\"", "Downloaded 0.", "USGS 3DEP", "read as NLCD"]);
    let mut more_than_a_node_off = |cover: &str| {
        let loaded = grounds(&format!("load elevation.tif cover={cover} around={GARDINER}")).1;
        let is_off = |&[x, _, z]: &[i32; 3]| (still_top(&fetched, x, z) - still_top(&loaded, x, z)).abs() > 1;
        fetched.area.with_y(0, 0).positions().filter(is_off).count()
    };
    assert_eq!(more_than_a_node_off("albers.tif"), 0);
    // Resampling the cover moves the river's banks a little.
    assert!(more_than_a_node_off("landcover.tif") < 500);

    assert_says(
        &services.requests("/nlcd")[0].text,
        &["time=2011-01-01", "resx=30&resy=30", "user-agent: imagemap/"],
    );
    assert_eq!(services.requests("/copernicus").len() + services.requests("/worldcover").len(), 0);
    assert_says(
        &fs::read_to_string(world.path("imagemap/town/credits.txt")).unwrap(),
        &["3D Elevation Program", "Database (2011)"],
    );
    services.set_faults(&[("", 0..99, Fault::Status(500))]);
    assert_same_land(&fetched, &grounds("load town").1);
    assert_clean_log(&server.stop());
}

fn a_village_takes_a_small_part_of_a_full_size_tile() {
    let real = real_input("gardiner");
    let (services, home) = (Services::start(), TempDir::new().unwrap());
    // Gardiner, in its place, over a stretched copy of itself.
    let (tile, elevation) = (services.path("tile.tif"), real.join("elevation.tif"));
    let corners = "-a_ullr -111.000555556 46.000555556 -109.999444444 44.999444444";
    gdal::run(
        "gdal_translate",
        &format!("-outsize 10812 10812 -r bilinear -co TILED=YES {corners}"),
        &elevation,
        &tile,
    );
    gdal::run("gdalwarp", "-r bilinear", &elevation, &tile);
    services.add(FINE_GARDINER, &tile, "-co LEVEL=1 -co PREDICTOR=YES -co OVERVIEW_RESAMPLING=NEAREST");
    let whole = fs::metadata(services.path(FINE_GARDINER)).unwrap().len() as usize;
    for options in ["km=3", "km=6 scale=20"] {
        services.set_faults(&[]);
        services.fetch(home.path(), &format!("45.0325,-110.7057 {options} -o out")).unwrap();
        println!("{options}: {} of {whole} bytes", services.bytes_sent(""));
        assert!(services.bytes_sent("") * 20 < whole, "{} of {whole}", services.bytes_sent(""));
        let [fetched, real] =
            [&home.path().join("out/elevation.tif"), &elevation].map(|file| value_at(file, -110.7, 45.04));
        assert!((fetched - real).abs() < 6.0, "{fetched} is not {real}");
    }
    services.set_faults(&[]);
    services.fetch(home.path(), "45.5,-110.5 km=70 scale=200 -o out").unwrap();
    assert!(
        services.requests("/3dep")[0].text.contains("USGS_1_n46w111") && services.bytes_sent("") * 50 < whole
    );
}

/// A slope that is smooth across every tile's edge, including that at 180°.
fn slope(lon: f64, lat: f64) -> f64 {
    500.0 + 20000.0 * (lon + 0.5).rem_euclid(1.0).clamp(0.49, 0.51) - 10000.0
        + 1000.0 * ((lat + 0.5).rem_euclid(1.0) - 0.5)
}

fn facts(home: &TempDir) -> Value {
    serde_json::from_str(&cli(home.path(), &["info", "out", "--json"]).unwrap()).unwrap()
}

fn a_square_may_cross_the_equator_and_180_degrees() {
    let (services, home) = (Services::start(), TempDir::new().unwrap());
    for (name, west, south) in [
        ("N00_00_E179", 179.0, 0.0),
        ("N00_00_W180", -180.0, 0.0),
        ("S01_00_E179", 179.0, -1.0),
        ("S01_00_W180", -180.0, -1.0),
    ] {
        // The southern ones are narrower, as tiles toward the poles are.
        services.draw(
            &copernicus(name),
            [west, south, 1.0],
            (if south < 0.0 { 800 } else { 1200 }, 1200),
            slope,
        );
    }
    for (name, west, south, code) in [
        ("N00E177", 177.0, 0.0, 10.0),
        ("N00W180", -180.0, 0.0, 20.0),
        ("S03E177", 177.0, -3.0, 30.0),
        ("S03W180", -180.0, -3.0, 40.0),
    ] {
        services.draw(&worldcover(name), [west, south, 3.0], (1500, 1500), |_, _| code);
    }
    assert_says(
        &services.fetch(home.path(), "-0.001,179.999 km=1.5 scale=3 -o out").unwrap(),
        &["Copernicus"],
    );
    for (lon, lat, code) in
        [(179.996, 0.003, 10.0), (180.004, 0.003, 20.0), (179.996, -0.004, 30.0), (180.004, -0.004, 40.0)]
    {
        assert!((value_at(&home.path().join("out/elevation.tif"), lon, lat) - slope(lon, lat)).abs() < 14.0);
        assert_eq!(value_at(&home.path().join("out/landcover.tif"), lon, lat), code);
    }
    // 2.8 km beyond the square.
    for (lon, lat, code) in [(179.967, 0.031, 10.0), (180.031, -0.033, 40.0)] {
        assert!((value_at(&home.path().join("out/elevation.tif"), lon, lat) - slope(lon, lat)).abs() < 14.0);
        assert_eq!(value_at(&home.path().join("out/landcover.tif"), lon, lat), code);
    }
    let facts = facts(&home);
    assert_eq!(
        ["width", "length", "water_share"].map(|key| facts[key].as_f64().unwrap()),
        [500.0, 500.0, 0.0]
    );
    assert_says(
        &fs::read_to_string(home.path().join("out/credits.txt")).unwrap(),
        &["Copernicus WorldDEM-30", "ESA WorldCover project 2021"],
    );
    assert_eq!(services.requests("/3dep").len() + services.requests("/nlcd").len(), 0);
}

fn past_the_us_border_the_worldwide_sources_go_on() {
    let (services, home) = (Services::start(), TempDir::new().unwrap());
    let inside = |value: f64| move |_, lat: f64| if lat < 48.995 { value } else { f64::NAN };
    services.draw(
        "3dep/1/TIFF/current/n49w114/USGS_1_n49w114.tif",
        [-114.0, 48.0, 1.0],
        (1200, 1200),
        inside(1300.0),
    );
    services.draw(NLCD, [-114.0, 48.5, 1.0], (1200, 1200), inside(42.0));
    for (name, south) in [("N48_00_W114", 48.0), ("N49_00_W114", 49.0)] {
        services.draw(&copernicus(name), [-114.0, south, 1.0], (600, 600), |_, _| 1310.0);
    }
    services.draw(&worldcover("N48W114"), [-114.0, 48.0, 3.0], (600, 600), |_, _| 40.0);
    let values = |name: &str| {
        [48.99, 48.998, 49.005].map(|lat| value_at(&home.path().join("out").join(name), -113.5, lat))
    };
    assert_says(
        &services.fetch(home.path(), "49,-113.5 km=3 -o out").unwrap(),
        &["% of the area from the Copernicus DEM", "Where NLCD ends"],
    );
    assert_eq!(
        [values("elevation.tif"), values("landcover.tif")],
        [[1300.0, 1310.0, 1310.0], [42.0, 82.0, 82.0]]
    );
    assert_eq!(fs::read_to_string(home.path().join("out/credits.txt")).unwrap().lines().count(), 4);
    services.fetch(home.path(), "49,-113.5 km=3 source=world -o out").unwrap();
    assert_eq!([values("elevation.tif"), values("landcover.tif")], [[1310.0; 3], [40.0; 3]]);
    assert_says(
        &services.fetch(home.path(), "49,-113.5 km=3 source=usgs -o out").unwrap(),
        &["no elevation for 6"],
    );
}

fn a_missing_tile_is_sea_only_beside_a_low_shore() {
    let (services, home) = (Services::start(), TempDir::new().unwrap());
    services.draw(&copernicus("N54_00_E008"), [8.0, 54.0, 1.0], (800, 1200), |lon, lat| {
        if lat < 54.5 { 3000.0 * (lon - 8.0) } else { 900.0 }
    });
    assert_says(
        &services.fetch(home.path(), "54.2,8 km=2 -o out").unwrap(),
        &["has no land cover", "taken for open sea"],
    );
    assert!((facts(&home)["water_share"].as_f64().unwrap() - 0.5).abs() < 0.03, "{}", facts(&home));
    assert_says(&services.fetch(home.path(), "54.8,8 km=2 -o out").unwrap(), &["no elevation for 5"]);
    assert_eq!(facts(&home)["water_share"], 0.0);
    assert_says(
        &services.fetch(home.path(), "8.5,54.2 -o sea").unwrap_err(),
        &["open sea", "Did you mean 54.2000,8.5000"],
    );
    assert!(!home.path().join("sea").exists());
}

fn a_real_worldcover_tile_is_read_by_parts() {
    let name = "ESA_WorldCover_10m_2021_v200_N00E006_Map.tif";
    let real = real_input(&format!("landcover/{name}"));
    let (services, mut world) = (Services::start(), World::new(&system_engine(), "singlenode"));
    fs::copy(&real, services.path(&worldcover("N00E006"))).unwrap();
    services.draw(&copernicus("N00_00_E006"), [6.0, 0.0, 1.0], (1200, 1200), |_, _| 20.0);
    services.serve_to(&mut world);
    world.write("imagemap/mine/elevation.tif", "my own");
    let mut server = world.start();
    assert_says(&server.chat("/imagemap fetch 0.3,6.7 name=mine"), &["files of your own"]);
    assert_says(&server.chat("/imagemap fetch 0.3,6.7 km=61"), &["the limit"]);
    assert_eq!(services.requests("").len(), 0);
    assert_says(
        &server.chat("/imagemap fetch bbox=6.72,0.33,6.74,0.35 at=900,0"),
        &["Loaded \"0.340N_6.730E\"", "at 900,0", "read as ESA WorldCover"],
    );
    let saved = world.path("imagemap/0.340N_6.730E/landcover.tif");
    for step in 0..8 {
        let (lon, lat) = (6.72104 + f64::from(step) / 400.0, 0.33104 + f64::from(step) / 400.0);
        assert_eq!(value_at(&saved, lon, lat), value_at(&real, lon, lat));
    }
    assert!(services.bytes_sent("/worldcover") < 260_000, "{}", services.bytes_sent("/worldcover"));
}

fn fetching_again_never_overwrites_a_file_that_the_user_has_changed_or_added() {
    let (services, home) = (Services::start(), TempDir::new().unwrap());
    services.draw(&copernicus("N46_00_E008"), [8.0, 46.0, 1.0], (300, 300), |_, _| 500.0);
    services.draw(&worldcover("N45E006"), [6.0, 45.0, 3.0], (300, 300), |_, _| 30.0);
    let fetch = |options: &str| services.fetch(home.path(), &format!("46.5,8.5 {options} -o out"));
    for name in ["elevation.tif", "landcover.tif", "credits.txt", "osm.json"] {
        // The second leaves the first one's cover.
        fetch("km=2").and_then(|_| fetch("km=1 cover=false")).unwrap();
        let path = home.path().join("out").join(name);
        fs::write(&path, "mine").unwrap();
        assert_says(&fetch("km=3").unwrap_err(), &["files of your own"]);
        assert_eq!(fs::read(&path).unwrap(), b"mine");
        fs::remove_file(path).unwrap();
    }
}
