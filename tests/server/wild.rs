//! Land that has no cover, and land that is dry.

use crate::landscape::is_foliage;
use imagemap_tests::checks::*;
use imagemap_tests::client::Client;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::{cli, flowing_world, real_input, real_place};
use imagemap_tests::packing::untrusted;
use imagemap_tools::{Area, Nodes, Server, World, copy_folder, streets};
use std::collections::HashSet;

tests![
    st_helens_has_forest_below_and_rock_above,
    gardiner_is_dry,
    terraces_are_broken_up_unless_the_ground_is_bare,
    the_clouds_of_a_world_lie_above_its_land,
];

fn is_ground(name: &str) -> bool {
    ["dirt", "stone", "gravel", "sand", "snow", "ice", "cobble", "water"]
        .iter()
        .any(|word| name.contains(word))
}

fn read(server: &mut Server) -> Nodes {
    let bounds = server.bounds();
    server.emerge(bounds);
    server.read(bounds)
}

/// For each column: the Y of its ground, that node, and the highest node.
fn columns(nodes: &Nodes) -> Vec<(i32, &str, &str)> {
    let column = |[x, _, z]: [i32; 3]| {
        let (top, highest) = nodes.top(x, z)?;
        let ground = (nodes.area.min[1]..=top).rfind(|&y| is_ground(nodes.at([x, y, z]).name))?;
        Some((ground, nodes.at([x, ground, z]).name, highest))
    };
    nodes.area.with_y(0, 0).positions().filter_map(column).collect()
}

fn st_helens_has_forest_below_and_rock_above() {
    let world = flowing_world(&system_engine());
    for name in ["flt", "hdr", "prj"].map(|extension| format!("sthelens_float.{extension}")) {
        world.write(
            &format!("imagemap/{name}"),
            std::fs::read(real_input(&format!("elevation/{name}"))).unwrap(),
        );
    }
    let mut server = world.start();
    server.load("sthelens_float.flt");
    // All of it would take minutes, so a lattice of patches is read.
    let Area { min, max } = server.bounds();
    let corners = (min[0] + 40..max[0] - 40)
        .step_by(160)
        .flat_map(|x| (min[2] + 40..max[2] - 40).step_by(120).map(move |z| [x, z]));
    let patches = Vec::from_iter(corners.filter_map(|[x, z]| {
        let ground = format!(
            "(imagemap.from_latlon(imagemap.to_latlon(vector.new({x}, 0, {z}), 'sthelens_float')) or {{}}).y"
        );
        let y = server.lua::<Option<i32>>(&format!("return {ground}"))?;
        Some(server.read(Area { min: [x - 6, y - 16, z - 6], max: [x + 6, y + 40, z + 6] }))
    }));
    let mut columns = Vec::from_iter(patches.iter().flat_map(columns));
    columns.sort_unstable_by_key(|column| column.0);
    let (low, top) = (&columns[..columns.len() / 3], &columns[columns.len() * 19 / 20..]);
    let canopy = low.iter().filter(|column| is_foliage(column.2)).count() as f64 / low.len() as f64;
    let bare = top.iter().filter(|column| is_ground(column.2) && !column.2.contains("dirt")).count() as f64
        / top.len() as f64;
    let streams = columns.iter().filter(|column| column.1.contains("river_water")).count();
    println!("canopy {canopy:.3}, rock, scree or snow {bare:.3}, {streams} columns of streams");
    assert!(canopy >= 0.25 && bare >= 0.9 && streams > 100);
    assert_clean_log(&server.stop());
}

fn gardiner_is_dry() {
    let world = real_place(&system_engine(), "gardiner");
    let mut server = world.start();
    server.load("elevation.tif cover=landcover.tif size=300");
    let nodes = read(&mut server);
    let columns = columns(&nodes);
    let count = |word: &str| columns.iter().filter(|column| column.1.contains(word)).count();
    assert!(count("dry_") > 10 * count("dirt_with_grass"), "{:?}", ["dry_", "dirt_with_grass"].map(count));
    assert_eq!(nodes.count(nodes.area, |name| name == "default:acacia_tree"), 0);
}

fn terraces_are_broken_up_unless_the_ground_is_bare() {
    let world = flowing_world(&system_engine());
    world.write("imagemap/land.asc", streets::land(200, 0.0001, |east, _| 100.0 + east / 12.0));
    let mut server = world.start();
    let mut build = |options: &str| {
        server
            .load(&format!("land.asc crs=EPSG:4326 around=45,9 km=0.12 scale=1 trim=90 sea=false {options}"));
        read(&mut server)
    };
    let [bare, decorated] = ["decorate=false", ""].map(&mut build);
    let ground = |nodes: &Nodes, x: i32, z: i32| {
        (nodes.area.min[1]..=nodes.area.max[1]).rfind(|&y| nodes.at([x, y, z]).name.contains("dirt")).unwrap()
    };
    let steps = |nodes: &Nodes| {
        HashSet::<_>::from_iter((-60..60).map(|z| (-60..60).find(|&x| ground(nodes, x, z) > 11))).len()
    };
    assert!(steps(&bare) == 1 && steps(&decorated) >= 4, "{}", steps(&decorated));
    for [x, _, z] in bare.area.with_y(0, 0).positions() {
        let exact = 11.0 + (f64::from(x) + 0.5) / 12.0;
        assert_eq!(
            bare.top(x, z).map(|top| ((f64::from(top.0) - exact).abs() <= 0.52, top.1)),
            Some((true, "default:dirt_with_grass"))
        );
        assert!((f64::from(ground(&decorated, x, z)) - exact).abs() < 1.0, "at {x},{z}");
    }
}

fn the_clouds_of_a_world_lie_above_its_land() {
    let world = World::new(&system_engine(), "singlenode");
    world.write("imagemap/land.asc", streets::land(200, 0.0001, |east, _| 500.0 + 2.0 * east));
    let arguments = "world land.asc crs=EPSG:4326 around=45,9 km=0.1 scale=1 -o made";
    cli(&world.path("imagemap"), &Vec::from_iter(arguments.split(' '))).unwrap();
    copy_folder(&world.path("imagemap/made/worldmods"), &world.path("worldmods"));
    let world = untrusted(world);
    let mut server = world.start();
    let _client = Client::join(&mut server, "pupil");
    assert!(server.lua::<f64>("sleep(2) return player:get_clouds().height") > 220.0);
    assert_clean_log(&server.stop());
}
