//! Every node of a painting, in each kind of world.

use imagemap_tests::checks::*;
use imagemap_tests::inputs::{noisy_painting, wooded};
use imagemap_tests::oracle::{DEFAULTS, Expected, Options, STONE};
use imagemap_tools::{Area, Engine, World};

on_both_engines!(
    in_a_new_singlenode_world,
    over_generated_wooded_land,
    in_chunks_generated_after_a_restart_in_either_order,
    options_move_and_shape_it,
    deep_under_the_worlds_own_sea,
    with_another_chunk_size_and_water_level,
    in_every_other_mapgen,
);

fn in_a_new_singlenode_world(engine: &Engine) {
    let (world, painting) = (World::new(engine, "singlenode"), noisy_painting(181, 140, 1));
    let expected = Expected::new(&painting, DEFAULTS);
    let mut server = world.start_with("noisy.png", &painting);
    assert!(server.lua::<bool>("return not pcall(io.open, '/etc/hostname')"), "mod security is off");
    // Some of the void exists already, and some does not.
    server.emerge(Area { min: [0, -200, 0], max: [0, 60, 0] });
    server.load("noisy.png");
    assert_eq!(server.bounds(), expected.bounds);
    assert_map(&mut server, &expected);

    let nodes = server.read(expected.owned.grown(3).with_y(-200, 40));
    assert_nodes(&nodes, |pos @ [x, y, z]| match expected.at(pos) {
        None if expected.has_column(x, z) && y < 0 => Some(STONE),
        None if expected.is_rim(pos) && y <= 1 => None,
        None => Some("air"),
        owned => owned,
    });
    assert_clean_log(&server.stop());
}

fn over_generated_wooded_land(engine: &Engine) {
    let (world, painting) = (wooded(engine, "v7"), noisy_painting(150, 131, 2));
    let expected = Expected::new(&painting, DEFAULTS);
    let mut server = world.start_with("noisy.png", &painting);
    let area = expected.owned.grown(3);
    server.emerge(area);
    server.run(
        "core.set_node(vector.new(5, 70, 5), {name = 'default:furnace', param2 = 3})
        core.get_meta(vector.new(5, 70, 5)):get_inventory():add_item('src', 'default:mese 7')
        core.get_node_timer(vector.new(5, 70, 5)):start(900)
        flow(8)",
    );
    let before = server.read(area);
    assert!(
        before.count(expected.owned, |name| name.ends_with("leaves") || name.ends_with("needles")) > 3000
    );

    server.load("noisy.png");
    let after = assert_map(&mut server, &expected);
    assert_rest_unchanged(&before, &after, &expected);
    assert_eq!(
        server.lua::<i32>(&format!("return #core.find_nodes_with_meta({})", expected.bounds.with_y(-60, 80))),
        0
    );
    assert!(!server.lua::<bool>("return core.get_node_timer(vector.new(5, 70, 5)):is_started()"));
    assert_clean_log(&server.stop());
}

fn in_chunks_generated_after_a_restart_in_either_order(engine: &Engine) {
    let painting = noisy_painting(150, 131, 3);
    let expected = Expected::new(&painting, DEFAULTS);
    let corners =
        Area { min: [-1, -1, -1], max: [1, 3, 1] }.positions().map(|chunk| chunk.map(|axis| axis * 80));
    let upward: Vec<_> = corners.collect();
    let scattered_downward = (0..upward.len()).rev().map(|n| upward[n * 19 % upward.len()]).collect();
    for order in [upward, scattered_downward] {
        let mut world = World::new(engine, "v7");
        // Dense forest.
        world.set("fixed_map_seed", 3);
        let mut server = world.start_with("noisy.png", &painting);
        server.load("noisy.png");
        server.stop();
        std::fs::remove_file(world.path("imagemap/noisy.png")).unwrap();

        let mut server = world.start();
        assert!(server.lua::<bool>("core.find_nodes_with_meta(vector.zero(), vector.zero()) return not core.get_node_or_nil(vector.zero())"));
        for pos in order {
            server.emerge(Area { min: pos, max: pos });
        }
        assert_map(&mut server, &expected);
        assert_clean_log(&server.stop());
    }
}

fn options_move_and_shape_it(engine: &Engine) {
    let (world, painting) = (World::new(engine, "singlenode"), noisy_painting(60, 47, 4));
    let mut server = world.start_with("noisy.png", &painting);
    // The water's surface is the top of a chunk, then its bottom, and then the map touches the world's edge.
    for (line, options) in [
        (
            "at=-1001,333 sealevel=47 height=300",
            Options { at: (-1001, 333), sealevel: 47, height: 300, ..DEFAULTS },
        ),
        (
            "at=500,0 sealevel=-112 peaks=dark",
            Options { at: (500, 0), sealevel: -112, dark_peaks: true, ..DEFAULTS },
        ),
        (
            "at=30890,-30880 maxdepth=1 height=1",
            Options { at: (30890, -30880), maxdepth: 1, height: 1, ..DEFAULTS },
        ),
    ] {
        server.load(&format!("noisy.png {line}"));
        let expected = Expected::new(&painting, options);
        assert_eq!(server.bounds(), expected.bounds);
        assert_map(&mut server, &expected);
    }
    assert_clean_log(&server.stop());
}

/// The world's sea stands against the map's air, and the engine takes its sky for a cave.
fn deep_under_the_worlds_own_sea(engine: &Engine) {
    let (mut world, painting) = (wooded(engine, "v7"), noisy_painting(70, 70, 5));
    // A spring in a cave may reach the rim at any later time.
    world.set("mg_flags", "nocaves");
    let expected = Expected::new(&painting, Options { at: (40, 40), sealevel: -120, ..DEFAULTS });
    let mut server = world.start_with("noisy.png", &painting);
    let (old, new) = ([20, -60, 20], [60, -60, 60]);
    server.emerge(Area { min: old, max: old });
    server.load("noisy.png at=40,40 sealevel=-120");
    server.emerge(Area { min: new, max: new });
    for [x, y, z] in [old, new] {
        assert!(expected.has_column(x, z));
        server.run(&format!(
            "within(60, function() return core.get_node_light(vector.new({x}, {y}, {z}), 0.5) == 15 end)"
        ));
    }
    assert_map(&mut server, &expected);
    assert_clean_log(&server.stop());
}

fn with_another_chunk_size_and_water_level(engine: &Engine) {
    let (mut world, painting) = (wooded(engine, "v7"), noisy_painting(70, 70, 6));
    world.set("chunksize", 2);
    world.set("water_level", 20);
    world.set("num_emerge_threads", 3);
    let mut server = world.start_with("noisy.png", &painting);
    server.emerge(Area { min: [-40, 0, -40], max: [0, 40, 0] });
    server.load("noisy.png");
    assert_map(&mut server, &Expected::new(&painting, Options { sealevel: 20, ..DEFAULTS }));
    assert_clean_log(&server.stop());
}

fn in_every_other_mapgen(engine: &Engine) {
    let painting = noisy_painting(64, 64, 7);
    let expected = Expected::new(&painting, Options { at: (48, 48), ..DEFAULTS });
    for mapgen in ["v5", "v6", "flat", "valleys", "carpathian", "fractal"] {
        println!("{mapgen}");
        let world = wooded(engine, mapgen);
        let mut server = world.start_with("noisy.png", &painting);
        server.emerge(Area { min: [0, -40, 0], max: [0, 0, 0] });
        server.load("noisy.png at=48,48");
        assert_map(&mut server, &expected);
        assert_eq!(server.lua::<String>("return core.get_mapgen_setting('mg_name')"), mapgen);
        assert_clean_log(&server.stop());
    }
}
