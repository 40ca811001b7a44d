//! What `blend=auto` goes round, and how it meets the map.

use crate::protection::with_protector;
use image::{Rgba, RgbaImage, imageops};
use imagemap_tests::checks::*;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::{BLUE, GREEN, flowing_world, plain};
use imagemap_tests::walking::Land;
use imagemap_tools::{Area, Engine, Server, World};

on_both_engines!(an_apron_goes_round_the_map_beside_it, an_apron_goes_round_builds_and_claims);

tests![
    an_apron_goes_round_a_raft_and_a_protector,
    natural_land_is_taken_for_no_build,
    the_first_ring_has_no_more_cliff_than_the_maps_border,
];

fn v7(engine: &Engine, seed: u32) -> World {
    let mut world = flowing_world(engine);
    world.set("mg_name", "v7");
    world.set("fixed_map_seed", seed);
    world
}

fn square([x, z]: [i32; 2], reach: i32) -> Area {
    Area { min: [x, 0, z], max: [x, 0, z] }.grown(reach).with_y(0, 0)
}

/// The greatest step from any of the columns to one beside it.
fn worst_step(land: &Land, is_wanted: impl Fn([i32; 2]) -> bool) -> i32 {
    let steps = |(place, here): (_, imagemap_tests::walking::Footing)| {
        land.sides(place).map(|next| (next.1.top() - here.top()).abs()).max()
    };
    land.all().filter(|column| is_wanted(column.0)).filter_map(steps).max().unwrap()
}

fn assert_nothing_flows(server: &mut Server, area: Area) {
    server.run("flow(8)");
    assert_eq!(server.read(area).count(area, |name| name.ends_with("water_flowing")), 0);
}

fn an_apron_goes_round_the_map_beside_it(engine: &Engine) {
    for (mut world, first_blend) in [(v7(engine, 2), "auto"), (flowing_world(engine), "0")] {
        world.set("imagemap_surround", "sea");
        // Its bay opens towards the second, whose ground is 6 higher.
        let mut first = plain(48, 48, GREEN);
        imageops::replace(&mut first, &plain(10, 8, BLUE), 38, 2);
        world.add_picture("first.png", &first);
        world.add_picture("second.png", &plain(48, 48, GREEN));
        let mut server = world.start();
        server.load(&format!("first.png blend={first_blend}"));
        let map_area = Area { min: [-24, -8, -24], max: [23, 40, 23] };
        server.emerge(map_area.grown(80).with_y(-30, 40));
        server.run(
            "core.set_node(vector.new(22, 15, -9), {name = 'default:chest'})
            core.get_meta(vector.new(22, 15, -9)):get_inventory():add_item('main', 'default:mese 7')",
        );
        let (before, extras) = (server.read(map_area), format!("return dump_extras({map_area})"));
        let chest: String = server.lua(&extras);

        let reply = server.load("second.png at=53,0 height=33 blend=auto");
        assert_same_nodes(&before, &server.read(map_area));
        assert_eq!(server.lua::<String>(&extras), chest);
        assert_says(&(chest + &reply), &["default:mese 7", "goes round"]);
        // The gap leads from one to the other, and is no ditch.
        let nodes = server.read(Area { min: [20, -40, -20], max: [32, 40, 0] });
        assert_eq!(worst_step(&Land::of(&nodes), |_| true), 1);
        assert_nothing_flows(&mut server, Area { min: [0, -8, -30], max: [40, 30, 30] });
        assert_clean_log(&server.stop());
    }
}

/// Each stands on the ground at its place, unless it says otherwise.
const BUILDS: [([i32; 2], &str); 6] = [
    ([0, 34], "fill(-2, 1, -2, 2, 4, 2, 'default:cobble') fill(-1, 1, -1, 1, 3, 1, 'air')"),
    ([-16, 34], "fill(0, 0, 0, 1, 0, 1, 'default:wood')"),
    ([16, 34], "fill(0, 1, 0, 1, 6, 1, 'default:dirt')"),
    ([-16, -35], "fill(0, -12, 0, 0, -12, 0, 'default:chest')"),
    ([0, -35], "fill(-1, 150, -1, 1, 150, 1, 'default:glass')"),
    ([16, -35], "fill(-2, 1, 0, 2, 3, 0, 'default:tree')"),
];

fn an_apron_goes_round_builds_and_claims(engine: &Engine) {
    // Level ground at Y=8, with the dungeons that an apron must not take for cellars.
    let mut world = v7(engine, 1);
    world.set("mg_name", "flat");
    world.set("mg_flags", "dungeons, nodecorations, nocaves");
    let mut server = world.start_with("lawn.png", &plain(48, 48, GREEN));
    server.emerge(square([0, 0], 70).with_y(-60, 170));
    for ([x, z], build) in BUILDS {
        server.run(&format!(
            "local function fill(a, b, c, d, e, f, name)
                for x = a, d do for y = b, e do for z = c, f do
                    core.set_node(vector.new({x} + x, 8 + y, {z} + z), {{name = name}})
                end end end
            end {build}"
        ));
    }
    let claim = [35, 0];
    server.run("function core.is_protected(pos) return vector.distance(pos, vector.new(35, 8, 0)) < 3 end");
    let places = Vec::from_iter(BUILDS.map(|build| build.0).into_iter().chain([claim]));
    let read = |server: &mut Server| {
        Vec::from_iter(places.iter().map(|&place| server.read(square(place, 2).with_y(-10, 165))))
    };
    let before = read(&mut server);

    server.load("lawn.png blend=auto");
    before.iter().zip(read(&mut server)).for_each(|(before, after)| assert_same_nodes(before, &after));
    // Nothing is left on a pillar or in a pit, and the rest of the edge has its slope.
    let nodes = server.read(square([0, 0], 50).with_y(-5, 30));
    let (land, is_built) =
        (Land::of(&nodes), |place| places.iter().any(|&at| square(at, 3).has_column(place)));
    assert_eq!(worst_step(&land, |place| !is_built(place)), 1);

    let details = server.chat("/imagemap info lawn");
    let options = details.split_once(" with ").unwrap().1.lines().next().unwrap();
    assert_says(options, &["blend=auto"]);
    server.load(&format!("lawn.png {options}"));
    assert_same_nodes(&nodes, &server.read(nodes.area));

    assert_clean_log(&server.log());

    assert_says(&server.chat("/imagemap load lawn.png blend=16"), &["protected land"]);
    server.run("function core.is_protected() return false end");
    server.load("lawn.png blend=16");
    let hut = square(BUILDS[0].0, 2).with_y(5, 20);
    assert_eq!(server.read(hut).count(hut, |name| name == "default:cobble"), 0);
}

fn an_apron_goes_round_a_raft_and_a_protector() {
    let mut world = flowing_world(&system_engine());
    world.set("imagemap_surround", "sea");
    let world = with_protector(world);
    let mut server = world.start_with("lawn.png", &plain(48, 48, GREEN));
    server.emerge(square([0, 0], 70).with_y(-40, 40));
    server.run(
        "for x = -1, 1 do for z = 39, 41 do core.set_node(vector.new(x, 2, z), {name = 'default:wood'}) end end
        core.set_node(vector.new(44, 2, 0), {name = 'protector:protect'})
        core.get_meta(vector.new(44, 2, 0)):set_string('owner', 'neighbour')",
    );
    let areas = [square([0, 40], 1).with_y(-5, 20), square([44, 0], 5).with_y(-5, 20)];
    let before = areas.map(|area| server.read(area));
    server.load("lawn.png blend=auto");
    before.iter().for_each(|before| assert_same_nodes(before, &server.read(before.area)));
    let whole = server.bounds();
    let nodes = server.read(whole.with_y(-40, 20));
    assert!(Land::of(&nodes).reached_from([0, 0]).contains(&[0, 40]));
    assert_nothing_flows(&mut server, nodes.area);
}

fn natural_land_is_taken_for_no_build() {
    let world = v7(&system_engine(), 2);
    let mut server = world.start_with("lawn.png", &plain(96, 96, GREEN));
    server.emerge(square([0, 0], 110).with_y(-70, 80));
    server.load("lawn.png blend=auto");
    let nodes = server.read(square([0, 0], 50).with_y(-10, 40));
    let land = Land::of(&nodes);
    let ring: Vec<_> = land
        .all()
        .filter(|column| column.0.iter().map(|axis| (2 * axis + 1).abs()).max() == Some(97))
        .collect();
    let met = ring.iter().filter(|column| (column.1.ground - 14).abs() <= 1).count();
    assert!(met * 100 >= ring.len() * 97, "{met} of {}", ring.len());
}

/// Green hills that are brighter where they are higher, with a few bluffs and a bay.
fn hills(side: u32) -> RgbaImage {
    RgbaImage::from_fn(side, side, |x, y| {
        let [x, y] = [x, y].map(f64::from);
        let wave = (x / 7.0).sin() * (y / 9.0).cos() + 0.6 * ((x + y) / 17.0).sin();
        let bluff = if (x / 13.0).sin() + (y / 11.0).sin() > 1.3 { 45.0 } else { 0.0 };
        let light = 55.0 + 32.0 * wave + bluff;
        if wave < -1.3 { BLUE } else { Rgba([light as u8, (100.0 + light) as u8, light as u8, 255]) }
    })
}

fn the_first_ring_has_no_more_cliff_than_the_maps_border() {
    for world in [v7(&system_engine(), 2), flowing_world(&system_engine())] {
        let mut server = world.start_with("hills.png", &hills(128));
        server.load("hills.png rules=paint height=60 blend=auto");
        let nodes = server.read(Area { min: [-67, -35, -67], max: [66, 70, 66] });
        let land = Land::of(&nodes);
        for step in [2, 3] {
            let [border, ring] = [127, 129].map(|side| {
                let is_in_ring =
                    |place: &[i32; 2]| place.iter().map(|axis| (2 * axis + 1).abs()).max() == Some(side);
                let is_cliff = |&place: &[i32; 2]| {
                    // The border is judged by the map alone.
                    let others = land
                        .sides(place)
                        .filter(|next| side > 127 || next.0.iter().all(|axis| (-64..64).contains(axis)));
                    others
                        .into_iter()
                        .any(|next| (next.1.top() - land.at(place).unwrap().top()).abs() >= step)
                };
                land.all().map(|column| column.0).filter(is_in_ring).filter(is_cliff).count()
            });
            println!("columns with a step of {step}: {border} of the border, {ring} of the first ring");
            assert!(border > 0 && ring <= border, "{step}: {border} {ring}");
        }
    }
}
