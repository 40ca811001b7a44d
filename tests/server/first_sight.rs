//! Where a visitor stands on arrival, and what they face.

use image::{Rgba, RgbaImage};
use imagemap_tests::checks::*;
use imagemap_tests::client::Client;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::{BLUE, GREEN, cli, plain, random_numbers, real_input, wooded};
use imagemap_tests::packing::playable;
use imagemap_tests::walking::{Land, is_leaves, is_trunk};
use imagemap_tools::{Area, Engine, Pos, Server, World};

on_both_engines!(the_caller_stands_in_the_open_and_faces_the_mountain, a_new_world_starts_with_a_view);

tests![a_forest_with_no_open_ground_gets_a_glade, a_pupil_looks_down_a_street,];

/// Columns that must be free straight ahead.
const VIEW: i32 = 40;

/// Pillars in the middle, a meadow around them, sea in the east, and a mountain in the south-west.
fn pillars() -> RgbaImage {
    let mut random = random_numbers(1);
    RgbaImage::from_fn(200, 200, |x, y| {
        let rise = (1.0 - (f64::from(x) - 40.0).hypot(f64::from(y) - 160.0) / 35.0).max(0.0);
        match () {
            _ if x > 160 => BLUE,
            _ if x.abs_diff(100).max(y.abs_diff(100)) < 14 && random(6) == 0 => Rgba([130, 255, 130, 255]),
            _ => Rgba([(200.0 * rise) as u8, 150 + (105.0 * rise) as u8, (200.0 * rise) as u8, 255]),
        }
    })
}

/// The player's feet and the way that they face, once the client has had time to undo both.
fn stance(server: &mut Server) -> (Pos, [f64; 2]) {
    let [x, y, z, east, north]: [f64; 5] = server.lua(
        "sleep(3)
        local feet, look = vector.round(vector.offset(player:get_pos(), 0, 0.25, 0)), player:get_look_dir()
        return {feet.x, feet.y, feet.z, look.x, look.z}",
    );
    ([x, y, z].map(|axis| axis as i32), [east, north])
}

/// The player must be on level, dry, open ground, with nothing within `room` columns or before the eyes.
#[track_caller]
fn assert_has_a_view(server: &mut Server, room: i32, view: i32) -> (Pos, [f64; 2]) {
    let (feet @ [x, y, z], look) = stance(server);
    let nodes = server.read(Area { min: feet, max: feet }.grown(view + 1).with_y(y - 4, y + 30));
    let near = Area { min: feet, max: feet }.grown(room);
    let is_plant = |name: &str| ["grass", "fern", "flowers:", "shrub"].iter().any(|word| name.contains(word));
    let is_in_the_way = |name: &str| name != "air" && (!is_plant(name) || name.contains("dirt"));
    assert!(is_in_the_way(nodes.at([x, y - 1, z]).name) && nodes.at(feet).name == "air", "{feet:?}");
    assert_eq!(nodes.count(near.with_y(y + 1, y + 30), is_in_the_way), 0, "{feet:?}");
    assert_eq!(nodes.count(near.with_y(y - 1, y), |name| name.contains("water")), 0, "{feet:?}");
    let along = |step: i32| look.map(|axis| (axis * f64::from(step)).round() as i32);
    let ahead = (1..=view).map(along).map(|[east, north]| [x + east, y + 1, z + north]);
    assert_none(
        "nodes before the eyes",
        ahead.filter(|&pos| is_in_the_way(nodes.at(pos).name)).map(|pos| format!("{pos:?} from {feet:?}")),
    );
    (feet, look)
}

#[track_caller]
fn assert_faces_the_mountain(server: &mut Server) -> Pos {
    let (feet, look) = assert_has_a_view(server, 3, 24);
    let [east, north] = [-60 - feet[0], -61 - feet[2]].map(f64::from);
    let cosine = (east * look[0] + north * look[1]) / east.hypot(north);
    assert!(cosine > 0.85, "{feet:?} {look:?}");
    feet
}

fn with_client(mut world: World) -> World {
    world.set("default_privs", "interact, imagemap");
    world
}

fn the_caller_stands_in_the_open_and_faces_the_mountain(engine: &Engine) {
    let world = with_client(wooded(engine, "v7"));
    let mut server = world.start_with("pillars.png", &pillars());
    let _client = Client::join(&mut server, "child");
    server.run("chat('/imagemap watch pillars.png rules=paint height=40', 'child')");
    let feet = assert_faces_the_mountain(&mut server);

    // A repaint and another mod's load leave them where they have gone, and as they have turned.
    server.run("player:set_pos(vector.offset(player:get_pos(), 1, 0, 0)) player:set_look_horizontal(1)");
    let moved = stance(&mut server);
    let mut stroke = pillars();
    stroke.put_pixel(150, 5, GREEN);
    world.add_picture("pillars.png", &stroke);
    assert_says(&server.lua::<String>("return heard(function() end)"), &["Repainted"]);
    server.run(
        "chat('/imagemap unwatch', 'child') assert(imagemap.load('map.png', {at = {900, 0}, size = 20}))",
    );
    server.run("wait_for(function() return not imagemap.status().busy end)");
    assert_eq!(stance(&mut server), moved);

    server.run("chat('/imagemap goto pillars', 'child')");
    assert_eq!(assert_faces_the_mountain(&mut server), feet);
    assert_clean_log(&server.stop());
}

fn a_new_world_starts_with_a_view(engine: &Engine) {
    let home = tempfile::TempDir::new().unwrap();
    pillars().save(home.path().join("pillars.png")).unwrap();
    cli(home.path(), &["world", "pillars.png", "rules=paint", "height=40", "-o", "world"]).unwrap();
    let world = playable(engine, &home.path().join("world"));
    let mut server = world.start();
    let _client = Client::join(&mut server, "child");
    assert_faces_the_mountain(&mut server);
}

fn a_forest_with_no_open_ground_gets_a_glade() {
    let world = with_client(World::new(&system_engine(), "singlenode"));
    world.add_picture("lawn.png", &plain(120, 120, GREEN));
    world.add_picture("forest.png", &plain(120, 120, Rgba([0, 128, 0, 255])));
    let mut server = world.start();
    let _client = Client::join(&mut server, "child");
    server.run("chat('/imagemap load lawn.png cover=forest.png', 'child')");
    assert_has_a_view(&mut server, 8, 12);
    let bounds = server.bounds();
    let nodes = server.read(bounds);
    let trunks = Land::of(&nodes).all().filter(|column| column.1.has_trunk).count();
    assert!(trunks > 100 && nodes.count(bounds, |name| is_leaves(name) || is_trunk(name)) > 5000, "{trunks}");
}

fn a_pupil_looks_down_a_street() {
    let (heights, town) = (real_input("osm/N49E011.hgt.zip"), real_input("osm/laufamholz.osm"));
    let world = with_client(World::new(&system_engine(), "singlenode"));
    world.write("imagemap/N49E011.hgt.zip", std::fs::read(heights).unwrap());
    world.write("imagemap/town.osm", std::fs::read(town).unwrap());
    let mut server = world.start();
    let _client = Client::join(&mut server, "pupil");
    server.run("chat('/imagemap load N49E011.hgt.zip osm=town.osm', 'pupil')");
    assert_has_a_view(&mut server, 2, VIEW);
}
