//! Each thing that a town is built of, in a town where its place is known.

use super::sample::{self, LOAD};
use super::walker::{self, is_open, is_water};
use imagemap_tests::checks::*;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::{flowing_world, wooded};
use imagemap_tests::packing::{pack, untrusted};
use imagemap_tests::surface::let_water_flow;
use imagemap_tools::{Area, Engine, Nodes, Server, World};
use std::collections::HashSet;

on_both_engines!(
    everything_is_built_and_can_be_walked_to,
    a_pack_is_as_the_mod_builds_it,
    tunnels_and_towers_are_lit_as_by_the_engine,
    undo_gives_back_the_land
);

tests![
    a_legend_restyles_it_and_a_coarse_scale_keeps_what_it_can,
    buildings_end_where_the_elevation_does,
    what_cannot_be_a_town_is_refused_with_its_cause,
];

const AREA: Area = Area { min: [-100, -20, -100], max: [99, 70, 99] };

fn built(server: &mut Server) -> Nodes {
    server.emerge(AREA);
    server.read(AREA)
}

fn town(engine: &Engine) -> World {
    let world = flowing_world(engine);
    sample::add_to(&world);
    world
}

fn signs(server: &mut Server) -> Vec<String> {
    let mut texts: Vec<String> = server.lua(&format!(
        "local texts = {{''}}
        for _, pos in ipairs(core.find_nodes_with_meta({AREA})) do
            texts[#texts + 1] = core.get_node(pos).name == 'default:sign_wall_wood' and core.get_meta(pos):get_string('text') or nil
        end
        return texts"
    ));
    texts.remove(0);
    texts.sort();
    texts
}

fn everything_is_built_and_can_be_walked_to(engine: &Engine) {
    let world = town(engine);
    let mut server = world.start();
    assert_says(&server.load(LOAD), &["200 × 200", "8 buildings"]);
    let nodes = built(&mut server);
    let reached = walker::reached_from(&nodes, [super::arrival(&mut server)]);
    let levels =
        |x: i32, z: i32| Vec::from_iter((AREA.min[1]..AREA.max[1]).filter(|&y| reached.contains(&[x, y, z])));
    let top = |x: i32, z: i32| nodes.top(x, z).unwrap();
    let within = |[west, south]: [i32; 2], [east, north]: [i32; 2], word: &str| {
        nodes.count(
            Area { min: [west, AREA.min[1], south], max: [east - 1, AREA.max[1], north - 1] },
            |name| name.contains(word),
        )
    };
    let doors: Vec<_> =
        AREA.positions().filter(|&pos| nodes.at(pos).name.starts_with("doors:door")).collect();
    assert!(doors.len() >= 8 && doors.iter().all(|door| reached.contains(door)), "{doors:?}");

    let footprints =
        [([10, 10], [22, 18]), ([-30, -25], [-8, -10]), ([10, 35], [36, 47]), ([30, 10], [35, 15])];
    let looks = footprints.map(|(from, to)| {
        assert!(within(from, to, "doors:door") == 1 && within(from, to, "glass") > 0, "{from:?}");
        ["default:brick", "default:stonebrick", "pine_wood", "sandstone"]
            .into_iter()
            .max_by_key(|word| within(from, [to[0], from[1] + 1], word))
    });
    assert_eq!(HashSet::from(looks).len(), 4, "a house, a school, a church and a shed: {looks:?}");
    assert!(top(12, 41).0 > top(30, 41).0 + 8, "the church has a tower");
    assert!(top(16, 14).0 > top(16, 10).0 + 1, "the house's roof slopes");
    let storeys = levels(-55, -20);
    assert!(storeys.len() == 10 && (39..=41).contains(&(top(-55, -20).0 - storeys[0] + 1)), "{storeys:?}");

    assert!(
        within([-49, 46], [-31, 59], "sandstone") == 0 && levels(-35, 50).len() == 1,
        "the courtyard is open"
    );
    assert!(levels(-40, 35)[0] + 6 < top(-40, 35).0, "the passage runs under the building");
    let (under, over) = (levels(0, -40)[0], levels(0, -40)[1]);
    assert!(over >= under + 4, "the footbridge clears the street");
    let water = (AREA.min[1]..AREA.max[1]).rfind(|&y| is_water(nodes.at([60, y, 0]).name)).unwrap();
    assert!(is_open(nodes.at([60, water + 1, 0]).name) && *levels(60, 0).last().unwrap() > water + 2);
    let [rails, street] = levels(-80, 0)[..] else { panic!("{:?}", levels(-80, 0)) };
    assert!(
        street >= rails + 4
            && within([-82, -20], [-77, 55], "rail") >= 75
            && within([-82, -20], [-77, 55], "lamp") > 5
    );
    assert!(nodes.at([-80, rails + 1, 20]).daylight < 15);
    assert_eq!(
        (-8..8).filter(|&z| !top(30, z).1.contains("grass") && !is_open(top(30, z).1)).count(),
        8,
        "the road's width"
    );

    assert!(is_water(top(0, -90).1) && top(0, -90).0 == 1 && !is_water(top(-20, -78).1));
    assert_eq!(HashSet::<_>::from_iter((11..34).map(|x| top(x, 66 + x / 2))).len(), 1, "the pond is level");
    let river: Vec<_> =
        (-79..99).filter_map(|z| (-20..70).rfind(|&y| is_water(nodes.at([60, y, z]).name))).collect();
    assert!(river.len() == 178 && river.is_sorted() && river[177] > river[0] + 5, "{river:?}");
    assert_eq!(walker::leaks(&nodes), [[0; 3]; 0]);
    assert!(within([72, 22], [99, 99], "pine_tree") > 200 && within([19, -16], [22, -13], "tree") > 2);
    assert!(within([6, 6], [27, 24], "bush_leaves") > 100);

    let texts = signs(&mut server);
    for name in ["Hauptstraße", "École Jules Verne", "St Mary", sample::ODD_NAME] {
        assert!(texts.iter().any(|text| text == name), "{name} is not among {texts:?}");
    }
    let_water_flow(&mut server, &[AREA], 6);
    let after = server.read(AREA);
    let is_flooded = |&[x, y, z]: &[i32; 3]| {
        is_water(after.at([x, y, z]).name) && !(-20..=y).any(|y| is_water(nodes.at([x, y, z]).name))
    };
    assert_none("flooded nodes", AREA.positions().filter(is_flooded).map(|pos| format!("{pos:?}")));
    assert_clean_log(&server.stop());
}

fn a_pack_is_as_the_mod_builds_it(engine: &Engine) {
    let (world, packed) = (town(engine), untrusted(flowing_world(engine)));
    pack(&world, LOAD, &packed, "town");
    assert_says(
        &std::fs::read_to_string(packed.path("worldmods/town/credits.txt")).unwrap(),
        &["© OpenStreetMap contributors", "ODbL"],
    );
    let (mut server, mut from_pack) = (world.start(), packed.start());
    server.load(LOAD);
    let [loaded, packed] = [&mut server, &mut from_pack].map(built);
    let differs = |&pos: &[i32; 3]| {
        // A river spills over its steps when the engine gets round to it.
        let [loaded, packed] = [&loaded, &packed].map(|nodes| nodes.at(pos));
        (loaded.name, loaded.param2) != (packed.name, packed.param2)
            && !loaded.name.contains("flowing")
            && !packed.name.contains("flowing")
    };
    assert_none(
        "nodes",
        AREA.positions()
            .filter(differs)
            .map(|pos| format!("{pos:?}: {:?}, {:?}", loaded.at(pos), packed.at(pos))),
    );
    let texts = signs(&mut server);
    assert!(texts.len() > 4 && texts == signs(&mut from_pack));
    assert_clean_log(&from_pack.stop());
}

/// At this scale the tunnel's lamps shine from one chunk into the next, and the tower stands in three.
fn tunnels_and_towers_are_lit_as_by_the_engine(engine: &Engine) {
    let area = Area { min: [-330, -32, -110], max: [-115, 200, 45] };
    let (tunnel, tower) =
        (Area { min: [-230, 0, 0], max: [-230, 0, 0] }, Area { min: [-180, 60, -70], max: [-180, 140, -70] });
    for (first, counter) in [(tunnel, "with_lamplight"), (tower, "above_ground")] {
        let mut world = town(engine);
        world.set("num_emerge_threads", 1);
        let mut server = world.start();
        server.load(&format!("{LOAD} scale=0.3"));
        server.run(
            "local methods = getmetatable(core.get_voxel_manip())
            local set = methods.set_light_data
            with_lamplight, above_ground = 0, 0
            function methods.set_light_data(manip, levels)
                local low = manip:get_emerged_area()
                with_lamplight = with_lamplight + (table.indexof(levels, 14 * 17) > 0 and 1 or 0)
                above_ground = above_ground + (low.y > 100 and 1 or 0)
                return set(manip, levels)
            end",
        );
        server.emerge(first);
        server.emerge(area.grown(16));
        let loaded = server.read(area);
        assert!(server.lua::<u32>(&format!("return {counter}")) > 0, "{counter}");
        server.run(&format!("assert(core.fix_light({area}))"));
        let engines = server.read(area);
        let fault = |pos| {
            let (loaded, engines) = (loaded.at(pos), engines.at(pos));
            (loaded.name == "air"
                && (loaded.daylight, loaded.night_light) != (engines.daylight, engines.night_light))
                .then(|| format!("{pos:?} is {loaded:?}, not {engines:?}"))
        };
        assert_none("wrongly lit nodes", area.positions().filter_map(fault));
    }
}

fn undo_gives_back_the_land(engine: &Engine) {
    let world = wooded(engine, "v7");
    sample::add_to(&world);
    let mut server = world.start();
    server.emerge(AREA.grown(20));
    let before = server.read(AREA);
    server.load(LOAD);
    let texts = signs(&mut server);
    assert!(texts.len() > 4);
    assert!(!server.chat("/imagemap undo check=true").contains("sign"), "the map's own signs are nobody's");
    server.chat("/imagemap undo");
    assert_same_land(&before, &server.read(AREA));
    assert_eq!(server.lua::<usize>(&format!("local n = 0 for _, pos in ipairs(core.find_nodes_with_meta({AREA})) do n = n + #core.get_meta(pos):get_string('text') end return n")), 0);
    server.chat("/imagemap redo");
    assert_eq!(signs(&mut server), texts);
    assert_clean_log(&server.stop());
}

fn a_legend_restyles_it_and_a_coarse_scale_keeps_what_it_can() {
    let world = town(&system_engine());
    world.write(
        "imagemap/own.json",
        r#"{"classes": {"Road": {"ground": "default:obsidian"}}, "shapes": {"school": {"walls": "wool:green"}}}"#,
    );
    let mut server = world.start();
    server.load(&format!("{LOAD} legend=own.json"));
    let nodes = built(&mut server);
    assert!(
        ["default:obsidian", "wool:green"]
            .iter()
            .all(|wanted| nodes.count(AREA, |name| name == *wanted) > 100)
    );
    assert_says(&server.load(&format!("{LOAD} scale=5")), &["40 × 40", "buildings"]);
    let nodes = built(&mut server);
    assert!(
        ["cobble", "brick", "river_water"]
            .iter()
            .all(|wanted| nodes.count(AREA, |name| name.contains(wanted)) > 10)
    );
}

fn buildings_end_where_the_elevation_does() {
    let world = town(&system_engine());
    let header =
        "ncols 41\nnrows 41\nxllcorner 8.99795\nyllcorner 44.99795\ncellsize 0.0001\nnodata_value -9999\n";
    let row = "-9999 ".repeat(16) + &"20 ".repeat(25) + "\n";
    world.write("imagemap/land.asc", header.to_owned() + &row.repeat(41));
    let mut server = world.start();
    assert_says(&server.load(LOAD), &["7 buildings"]);
    let nodes = built(&mut server);
    let north_of_road =
        |west: i32, east: i32| Area { min: [west, AREA.min[1], 28], max: [east, AREA.max[1], 72] };
    assert_eq!(nodes.count(north_of_road(-100, -45), |name| name != "air"), 0);
    let reached = walker::reached_from(&nodes, [super::arrival(&mut server)]);
    let doors =
        north_of_road(-44, -18).positions().filter(|&pos| nodes.at(pos).name.starts_with("doors:door"));
    assert_eq!(
        Vec::from_iter(doors.map(|door| reached.contains(&door))),
        [true],
        "what is left of the block"
    );
}

fn what_cannot_be_a_town_is_refused_with_its_cause() {
    let world = town(&system_engine());
    let whole = std::fs::read_to_string(world.path("imagemap/town.osm")).unwrap();
    world.write("imagemap/elsewhere.osm", whole.replace("lat='4", "lat='1"));
    world.write("imagemap/holed.osm", whole.replace("<node id='8' ", "<node id='8888' "));
    let mut server = world.start();
    for (line, cause) in [
        ("land.asc crs=EPSG:4326 osm=elsewhere.osm", "The streets lie elsewhere"),
        ("land.asc crs=EPSG:4326 osm=elsewhere.osm around=45,9 km=0.1", "has nothing in this map's area"),
        ("land.asc crs=EPSG:4326 osm=town.osm scale=0.01", "the limit is 250 million"),
        ("town.osm", "osm="),
    ] {
        assert_says(&server.chat(&format!("/imagemap load {line}")), &[cause]);
    }
    assert_says(&server.load("land.asc crs=EPSG:4326 osm=holed.osm"), &["missing from the file"]);
}
