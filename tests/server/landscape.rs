//! Forests, farms and towns.

use imagemap_tests::checks::*;
use imagemap_tests::gdal::Reference;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::{real_place, with_countryside, wooded};
use imagemap_tools::{Area, Engine, Nodes, Pos, Server, World};
use std::collections::{HashMap, HashSet};

on_both_engines!(
    the_order_of_chunks_changes_nothing,
    rewritten_land_is_the_same_as_new_land,
    daylight_is_what_the_engine_works_out,
    a_plain_picture_is_decorated_only_on_request,
);

tests![block_island_looks_like_its_cover,];

/// Treetops and roofs cross Y = 48, where one chunk ends and the next begins.
const ACROSS_CHUNKS: &str = "hill.png cover=patchwork.png height=24 sealevel=24";

pub fn is_foliage(name: &str) -> bool {
    name.ends_with("leaves") || name.ends_with("needles")
}

fn neighbours([x, y, z]: Pos) -> [Pos; 6] {
    [[x - 1, y, z], [x + 1, y, z], [x, y - 1, z], [x, y + 1, z], [x, y, z - 1], [x, y, z + 1]]
}

fn block_island_looks_like_its_cover() {
    let world = real_place(&system_engine(), "block-island");
    let mut server = world.start();
    server.load("elevation.tif cover=landcover.tif");
    let bounds = server.bounds();
    let nodes = server.read(bounds.with_y(0, bounds.max[1] + 1));
    let cover = Reference::new(&mut server, &world.path("imagemap/landcover.tif"), 6.0, "-r near");
    let (mut tops, mut floors) = (HashMap::<i32, Vec<_>>::new(), HashMap::<i32, usize>::new());
    for [x, _, z] in bounds.with_y(0, 0).positions() {
        let code = cover.at(x, z).unwrap_or(0.0) as i32;
        tops.entry(code).or_default().extend(nodes.top(x, z));
        let has_floor = (0..bounds.max[1]).any(|y| nodes.at([x, y, z]).name == "default:wood");
        *floors.entry(code).or_default() += usize::from(has_floor);
    }
    let fraction = |code: i32, test: fn(&str) -> bool| {
        let fraction = tops[&code].iter().filter(|top| test(top.1)).count() as f64 / tops[&code].len() as f64;
        println!("class {code}: {fraction:.2} of {} columns", tops[&code].len());
        fraction
    };
    for forest in [41, 42, 43, 90].into_iter().filter(|code| tops.contains_key(code)) {
        assert!(fraction(forest, is_foliage) > 0.6);
    }
    // The file has no grassland class: the island's meadows are "developed, open space".
    assert!(fraction(21, is_foliage) < 0.3 && fraction(95, is_foliage) < 0.3);
    assert!(fraction(42, |name| name == "default:pine_needles") > 0.7 * fraction(42, is_foliage));
    assert!(fraction(41, |name| name == "default:pine_needles") < 0.2 * fraction(41, is_foliage));
    // A flat roof is paved like the ground, so a building is told by its floor.
    let [open, low, dense] = [21, 22, 24].map(|code| floors[&code] as f64 / tops[&code].len() as f64);
    println!("floors: {open:.2}, {low:.2}, {dense:.2}");
    assert!(open < low && low < dense && dense > 0.1);
    assert_eq!(tops.values().flatten().map(|top| top.0).max(), Some(bounds.max[1]));
    assert_clean_log(&server.stop());
}

/// Everything is joined to the ground, and each door has its upper half, a floor, and room on both sides.
#[track_caller]
fn assert_sound(nodes: &Nodes) {
    let area = nodes.area;
    let mut open: Vec<_> = area.with_y(area.min[1], area.min[1]).positions().collect();
    let mut joined: HashSet<_> = open.iter().copied().collect();
    while let Some(pos) = open.pop() {
        let solid =
            neighbours(pos).into_iter().filter(|&next| area.contains(next) && nodes.at(next).name != "air");
        open.extend(solid.filter(|&next| joined.insert(next)));
    }
    // The eaves of a gabled roof meet the row above at an edge.
    let floats = |pos: &Pos| {
        !joined.contains(pos) && !["air", "stairs"].iter().any(|name| nodes.at(*pos).name.starts_with(name))
    };
    assert_none(
        "floating nodes",
        area.positions().filter(floats).map(|pos| format!("{pos:?} {:?}", nodes.at(pos))),
    );

    let doors: Vec<_> = area.positions().filter(|&pos| nodes.at(pos).name == "doors:door_wood_a").collect();
    assert_eq!(doors.iter().map(|&door| nodes.at(door).param2).collect::<HashSet<_>>().len(), 4);
    for door @ [x, y, z] in doors {
        let [east, north] = [[0, 1], [1, 0], [0, -1], [-1, 0]][usize::from(nodes.at(door).param2)];
        let name = |inward: i32, up: i32| nodes.at([x + inward * east, y + up, z + inward * north]).name;
        let found = [name(0, 1), name(1, -1), name(1, 0), name(1, 1), name(-1, 1)];
        assert_eq!(found, ["doors:hidden", "default:wood", "air", "air", "air"], "at {door:?}");
        let is_street = |down| ["default:gravel", "default:cobble"].contains(&name(-2, down));
        assert!((-3..=1).any(is_street), "the door at {door:?} faces no street");
    }
}

/// Sunlight comes straight down, and loses one level for each step in the shade.
#[track_caller]
fn assert_shade_is_right(nodes: &Nodes) {
    let fault = |pos @ [x, y, z]: Pos| {
        let (node, above) = (nodes.at(pos), nodes.at([x, y + 1, z]));
        let brightest = neighbours(pos).map(|next| nodes.at(next).daylight).into_iter().max()?;
        let right = if above.daylight == 15 { 15 } else { brightest.saturating_sub(1) };
        (node.name == "air" && node.daylight != right)
            .then(|| format!("{pos:?} under {above:?} has {}, not {right}", node.daylight))
    };
    assert_none("wrongly lit nodes", nodes.area.grown(-1).positions().filter_map(fault));
}

fn generate_one_by_one(server: &mut Server, corners: impl Iterator<Item = Pos>) {
    for corner in corners {
        server.emerge(Area { min: corner, max: corner });
    }
}

fn the_order_of_chunks_changes_nothing(engine: &Engine) {
    let chunks: Vec<_> = Area { min: [-1, 0, -1], max: [1, 1, 1] }
        .positions()
        .map(|chunk| chunk.map(|axis| axis * 80))
        .collect();
    let shuffled = (0..chunks.len()).map(|place| chunks[(17 + place * 7) % chunks.len()]).collect();
    for mapgen in ["singlenode", "v7"] {
        let [first, second] = [&chunks, &shuffled].map(|order| {
            let world = with_countryside(wooded(engine, mapgen), 200);
            let mut server = world.start();
            server.load(ACROSS_CHUNKS);
            generate_one_by_one(&mut server, order.iter().copied());
            let bounds = server.bounds();
            let nodes = server.read(bounds.with_y(10, bounds.max[1] + 2));
            assert_clean_log(&server.stop());
            nodes
        });
        assert!(first.count(first.area.with_y(47, 48), is_foliage) > 500);
        assert_same_nodes(&first, &second);
        assert_sound(&first);
        [first, second].iter().for_each(assert_shade_is_right);
    }
}

/// Current Luanti also runs several emerge threads, which must give the same nodes.
fn daylight_is_what_the_engine_works_out(engine: &Engine) {
    let threads = if matches!(engine, Engine::Unpacked(_)) { &[1, 4][..] } else { &[1] };
    let built = threads.iter().map(|threads| {
        let mut world = with_countryside(World::new(engine, "singlenode"), 400);
        world.set("num_emerge_threads", threads);
        let mut server = world.start();
        server.load("hill.png cover=patchwork.png height=7");
        let area = server.bounds().with_y(-20, 47);
        server.run(
            "local methods = getmetatable(core.get_voxel_manip())
            local set = methods.set_light_data
            lit_by_the_mod = 0
            function methods.set_light_data(...) lit_by_the_mod = lit_by_the_mod + 1 return set(...) end",
        );
        server.emerge(area.grown(1).with_y(-20, 60));
        assert!(server.lua::<i32>("return lit_by_the_mod") >= 9);
        let ours = server.read(area);
        if *threads > 1 {
            return ours;
        }
        server.run(&format!("assert(core.fix_light({area}))"));
        let engines = server.read(area);
        let is_open = |name: &str| name == "air" || name.ends_with("_source") || is_foliage(name);
        let differs = |&pos: &Pos| is_open(ours.at(pos).name) && ours.at(pos) != engines.at(pos);
        let faults = area.positions().filter(differs);
        assert_none(
            "wrongly lit nodes",
            faults.map(|pos| format!("{pos:?} {:?} {:?}", ours.at(pos), engines.at(pos))),
        );
        ours
    });
    built.collect::<Vec<_>>().windows(2).for_each(|pair| assert_same_nodes(&pair[0], &pair[1]));
}

fn rewritten_land_is_the_same_as_new_land(engine: &Engine) {
    let world = with_countryside(wooded(engine, "singlenode"), 150);
    let mut server = world.start();
    server.load(ACROSS_CHUNKS);
    let bounds = server.bounds();
    let area = bounds.with_y(bounds.min[1] - 32, bounds.max[1] + 8);
    let new = server.read(area);
    let beyond = server.read(area.grown(4).with_y(30, area.max[1]));
    assert_nodes(&beyond, |pos| (!area.contains(pos)).then_some("air"));
    assert!(new.count(area, |name| name == "default:stone_with_coal") > 1000);

    let old = with_countryside(wooded(engine, "v7"), 150);
    let mut server = old.start();
    server.emerge(area.grown(1));
    server.load(&format!("{ACROSS_CHUNKS} seed=5"));
    let other_seed = server.read(area);
    let moved = area
        .positions()
        .filter(|&pos| is_foliage(new.at(pos).name) && new.at(pos).name != other_seed.at(pos).name);
    assert!(moved.count() * 2 > new.count(area, is_foliage));
    server.load(ACROSS_CHUNKS);
    let rewritten = server.read(area);
    assert_same_nodes(&new, &rewritten);
    assert_shade_is_right(&rewritten);
    assert_clean_log(&server.stop());
}

fn a_plain_picture_is_decorated_only_on_request(engine: &Engine) {
    let world = with_countryside(World::new(engine, "singlenode"), 100);
    let mut server = world.start();
    for (options, is_decorated) in
        [("", false), ("decorate=true", true), ("cover=patchwork.png decorate=false", false)]
    {
        server.load(&format!("hill.png height=10 {options}"));
        let bounds = server.bounds();
        let nodes = server.read(bounds.grown(20));
        for part in ["leaves", "flowers:", "default:grass_", "stone_with_"] {
            assert_eq!(
                nodes.count(nodes.area, |name| name.contains(part)) > 0,
                is_decorated,
                "{part} with {options}"
            );
        }
        assert_eq!(nodes.count(bounds, |name| name.starts_with("doors:")), 0);
    }
}
