//! Aprons, measured against the same seed's land with no map in it.

use image::{Rgba, RgbaImage};
use imagemap_tests::checks::*;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::{BLUE, GREEN, cli, flowing_world, hill, patchwork, plain};
use imagemap_tests::walking::{Land, is_leaves, is_trunk};
use imagemap_tools::{Area, Engine, Nodes, World};

on_both_engines!(an_apron_leads_to_hilly_v7);

tests![
    an_apron_leads_to_v7_mountains,
    an_apron_leads_to_carpathian_that_exists,
    a_check_reports_the_ring_and_protection_covers_it,
    the_map_stays_as_it_is_and_slopes_to_the_sea,
    a_watch_keeps_its_apron_and_a_pack_of_it_slopes_to_the_sea,
];

/// A plateau with a bay in one side.
fn bay() -> RgbaImage {
    RgbaImage::from_fn(48, 48, |x, y| if x > 30 && (12..36).contains(&y) { BLUE } else { GREEN })
}

fn world_with(engine: &Engine, mapgen: &str, seed: u32) -> World {
    let mut world = World::new(engine, mapgen);
    world.set("fixed_map_seed", seed);
    world.set("server_unload_unused_data_timeout", 600);
    world.add_picture("bay.png", &bay());
    world
}

/// Leaves with no trunk near, and so no tree.
fn loose_leaves(nodes: &Nodes) -> usize {
    let has_trunk = |[x, y, z]: [i32; 3]| {
        Area { min: [x, y - 3, z], max: [x, y, z] }
            .grown(4)
            .positions()
            .any(|pos| is_trunk(nodes.at(pos).name))
    };
    nodes.area.grown(-8).positions().filter(|&pos| is_leaves(nodes.at(pos).name) && !has_trunk(pos)).count()
}

fn assert_blends(engine: &Engine, mapgen: &str, seed: u32, at: &str, exists: bool) {
    let world = world_with(engine, mapgen, seed);
    let mut server = world.start();
    let line = format!("bay.png at={at} shore=6 blend=auto");
    if exists {
        let [x, z] = [0, 1].map(|axis| at.split(',').nth(axis).unwrap().parse().unwrap());
        server.emerge(Area { min: [x, 0, z], max: [x, 0, z] }.grown(100).with_y(-30, 120));
    }
    server.load(&line);
    let whole = server.bounds();
    let (map_area, seen) =
        (whole.grown((48 - whole.size()[0]) / 2), whole.grown(10).with_y(-40, whole.max[1] + 40));
    server.emerge(seen.grown(16));
    server.run("flow(10)");
    let nodes = server.read(seen);
    // Loading it again measures the land under the apron, and not the apron.
    server.load(&line);
    assert_eq!(server.bounds(), whole);
    server.chat("/imagemap undo");
    server.chat("/imagemap undo");
    let natural = server.read(seen);
    assert_clean_log(&server.stop());

    let [after, before] = [&nodes, &natural].map(Land::of);
    let in_apron = |place| whole.has_column(place) && !map_area.has_column(place);
    let cliffs = |land: &Land| {
        let steps = land
            .all()
            .filter(|column| in_apron(column.0))
            .flat_map(|(place, here)| land.sides(place).map(move |next| here.top() - next.1.top()));
        steps.filter(|&step| step >= 2).count()
    };
    let heights = || before.all().filter(|column| in_apron(column.0)).map(|column| column.1.ground);
    let relief = heights().max().unwrap() - heights().min().unwrap();
    println!(
        "{mapgen}: {} wide, relief {relief}, cliffs {} for {}",
        (whole.size()[0] - 48) / 2,
        cliffs(&after),
        cliffs(&before)
    );
    assert!(
        relief >= 20 && cliffs(&after) <= cliffs(&before),
        "{relief} {} {}",
        cliffs(&after),
        cliffs(&before)
    );
    let rim: Vec<_> = after
        .all()
        .filter(|column| whole.has_column(column.0) && !whole.grown(-1).has_column(column.0))
        .collect();
    let seams: Vec<_> = rim
        .iter()
        .filter(|(place, here)| {
            before.at(*place).is_some_and(|was| (was.top(), was.name) != (here.top(), here.name))
        })
        .collect();
    assert!(seams.len() * 50 <= rim.len(), "{} of {}: {:?}", seams.len(), rim.len(), &seams[..9]);
    assert_eq!(nodes.count(whole.with_y(-40, seen.max[1]).grown(-1), |name| name.ends_with("flowing")), 0);

    // The crowns of the trees outside are whole, and nothing hangs where a trunk has gone.
    let edge =
        whole.with_y(0, seen.max[1]).positions().filter(|&[x, _, z]| !whole.grown(-1).has_column([x, z]));
    let crowns: Vec<_> = edge.filter(|&pos| is_leaves(natural.at(pos).name)).collect();
    let kept = crowns.iter().filter(|&&pos| nodes.at(pos).name == natural.at(pos).name).count();
    assert!(
        kept * 100 >= crowns.len() * 95 && loose_leaves(&nodes) <= loose_leaves(&natural) + 30,
        "{kept} of {}",
        crowns.len()
    );
    // A tree whose crown would reach over the map goes whole.
    let is_clear = |place| in_apron(place) && !map_area.grown(6).has_column(place);
    let trunks = |land: &Land| land.all().filter(|column| is_clear(column.0) && column.1.has_trunk).count();
    assert!(trunks(&after) * 2 >= trunks(&before), "{} {}", trunks(&after), trunks(&before));
}

fn an_apron_leads_to_hilly_v7(engine: &Engine) {
    assert_blends(engine, "v7", 2, "-120,200", false);
}

fn an_apron_leads_to_v7_mountains() {
    assert_blends(&system_engine(), "v7", 2, "260,-150", false);
}

fn an_apron_leads_to_carpathian_that_exists() {
    assert_blends(&system_engine(), "carpathian", 3, "300,0", true);
}

fn a_check_reports_the_ring_and_protection_covers_it() {
    let world = world_with(&system_engine(), "v7", 2);
    let mut server = world.start();
    let far = "bay.png at=3000,0 blend=20";
    assert_says(
        &server.chat(&format!("/imagemap load {far} check=true")),
        &["88 × 88", "from X 2948 to 3051", "would be generated"],
    );
    assert!(server.lua::<bool>("local at = vector.new(3040, 0, 0) core.find_nodes_with_meta(at, at) return core.get_node(at).name == 'ignore'"));
    server.run(
        "function core.is_protected(pos) return pos.x >= 3036 and pos.x <= 3060 and math.abs(pos.z) < 12 end",
    );
    assert_says(&server.chat(&format!("/imagemap load {far}")), &["protected land"]);
    assert_says(&server.load("bay.png at=3000,0 height=200"), &["blend=auto"]);
}

fn the_map_stays_as_it_is_and_slopes_to_the_sea() {
    let world = flowing_world(&system_engine());
    world.add_picture("hill.png", &hill(96));
    world.add_picture("cover.png", &patchwork(96));
    let mut server = world.start();
    assert_says(&server.load("hill.png cover=cover.png"), &["blend=auto"]);
    let map_area = server.bounds();
    let bare = server.read(map_area.with_y(2, map_area.max[1]));
    assert!(!server.load("hill.png cover=cover.png blend=auto").contains("blend"));
    let whole = server.bounds();
    assert_eq!(whole.with_y(0, 0), map_area.grown((whole.size()[0] - 96) / 2).with_y(0, 0));
    server.emerge(whole);
    server.run("flow(6)");
    let nodes = server.read(whole.grown(1));
    let plain_stone = |name: &str| name.starts_with("default:stone");
    let is_same = |pos| {
        bare.at(pos).name == nodes.at(pos).name
            || plain_stone(bare.at(pos).name) && plain_stone(nodes.at(pos).name)
    };
    assert_eq!(bare.area.positions().find(|&pos| !is_same(pos)), None);
    assert_eq!(nodes.count(nodes.area, |name| name.ends_with("flowing")), 0);
    let land = Land::of(&nodes);
    let reached = land.reached_from([whole.min[0], whole.min[2]]);
    let apron: Vec<_> = land
        .all()
        .filter(|at| whole.has_column(at.0) && !map_area.grown(1).has_column(at.0) && !at.1.has_trunk)
        .collect();
    assert!(apron.iter().filter(|at| reached.contains(&at.0)).count() * 100 >= apron.len() * 99);
    assert!(apron.iter().filter(|at| !whole.grown(-2).has_column(at.0)).all(|at| at.1.water == Some(1)));

    let folder = world.path("imagemap");
    assert_says(&cli(&folder, &["pack", "hill.png", "-o", "one"]).unwrap(), &["blend=auto"]);
    let size = format!("{0} × {0} nodes", whole.size()[0]);
    assert_says(&cli(&folder, &["info", "hill.png", "blend=auto"]).unwrap(), &[&size]);
}

fn a_watch_keeps_its_apron_and_a_pack_of_it_slopes_to_the_sea() {
    let world = world_with(&system_engine(), "v7", 2);
    let mut server = world.start_with("lawn.png", &plain(40, 40, GREEN));
    server.chat("/imagemap watch lawn.png blend=24");
    let whole = server.bounds();
    let mut stroke = plain(40, 40, GREEN);
    stroke.put_pixel(20, 20, Rgba([250, 250, 250, 255]));
    world.add_picture("lawn.png", &stroke);
    assert_says(&server.lua::<String>("return heard(function() end)"), &["Changed columns: 1."]);
    assert_says(&server.chat("/imagemap pack lawn"), &["Packed"]);

    let other = World::new(&system_engine(), "singlenode");
    other.uninstall();
    imagemap_tools::copy_folder(&world.path("imagemap/packs"), &other.path("worldmods"));
    let nodes = other.start().read(whole.with_y(-4, 4));
    assert!(
        Land::of(&nodes).all().filter(|at| !whole.grown(-1).has_column(at.0)).all(|at| at.1.water == Some(1))
    );
}
