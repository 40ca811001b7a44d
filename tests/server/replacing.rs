//! Loading a name again, and maps that overlap.

use imagemap_tests::checks::*;
use imagemap_tests::inputs::{BLUE, GREEN, noisy_painting, plain, wooded};
use imagemap_tests::oracle::{DEFAULTS, Expected, Options, STONE, WATER};
use imagemap_tests::scene::{AROUND_VILLAGE, Picture, VILLAGE};
use imagemap_tools::{Area, Engine, Nodes, World};

on_both_engines!(
    the_land_from_before_comes_back,
    land_generated_under_a_map_comes_back,
    what_was_built_between_two_loads_comes_back,
    the_later_map_wins_and_then_gives_way,
);

fn the_land_from_before_comes_back(engine: &Engine) {
    let (world, large, small) =
        (wooded(engine, "v7"), noisy_painting(110, 110, 10), noisy_painting(30, 40, 11));
    let area = Expected::new(&large, DEFAULTS).owned.grown(3);
    world.add_picture("large.png", &large);
    world.add_picture("small.png", &small);
    let mut server = world.start();
    server.emerge(area);
    server.run(&format!("{VILLAGE} flow(8)"));
    let village = Picture::take(&mut server, AROUND_VILLAGE);
    let before = server.read(area);
    server.load("large.png name=Isle");
    assert!(Expected::new(&large, DEFAULTS).has_column(-41, -40));
    server.run("core.set_node(vector.new(-41, 80, -40), {name = 'default:chest'})");
    server.stop();

    let mut server = world.start();
    assert_says(&server.load("small.png name=isle"), &["Replaced"]);
    let expected = Expected::new(&small, DEFAULTS);
    assert_map(&mut server, &expected);
    assert_rest_unchanged(&before, &server.read(area), &expected);
    village.assert_shown(&mut server);
    assert!(
        server.lua::<bool>(
            "return core.get_meta(vector.new(-41, 80, -40)):get_inventory():get_size('main') == 0"
        )
    );
    assert_eq!(server.status()["maps"].as_array().unwrap().len(), 1);
    assert_clean_log(&server.stop());
}

fn land_generated_under_a_map_comes_back(engine: &Engine) {
    let chunk = Area { min: [-32; 3], max: [47; 3] };
    for (mapgen, command) in
        [("v7", "load noisy.png at=5000,0"), ("singlenode", "load noisy.png at=5000,0"), ("v7", "undo")]
    {
        let world = wooded(engine, mapgen);
        let mut server = world.start_with("noisy.png", &noisy_painting(60, 60, 12));
        server.load("noisy.png");
        // Trees differ from run to run, so the chunk is read just before the map goes in.
        let generated: String = server.lua(&format!(
            "local seen
            core.register_on_generated(function() seen = seen or dump({chunk}) end)
            emerge({chunk})
            return seen"
        ));
        let untouched = Nodes::parse(chunk, &generated);
        server.chat(&format!("/imagemap {command}"));
        assert_same_land(&untouched, &server.read(chunk));
        assert_clean_log(&server.stop());
    }
}

fn what_was_built_between_two_loads_comes_back(engine: &Engine) {
    let world = World::new(engine, "singlenode");
    let mut server = world.start_with("lawn.png", &plain(100, 100, GREEN));
    server.load("lawn.png");
    server.chat("/imagemap build");
    server.load("lawn.png size=10");
    server.run(VILLAGE);
    let village = Picture::take(&mut server, AROUND_VILLAGE);
    server.load("lawn.png");
    assert_eq!(server.lua::<String>("return core.get_node(vector.new(40, 60, 40)).name"), "air");
    server.load("lawn.png size=10");
    village.assert_shown(&mut server);
    assert_clean_log(&server.stop());
}

fn the_later_map_wins_and_then_gives_way(engine: &Engine) {
    let (world, lower, pool) =
        (World::new(engine, "singlenode"), noisy_painting(90, 90, 13), plain(30, 30, BLUE));
    let first = Expected::new(&lower, DEFAULTS);
    world.add_picture("lower.png", &lower);
    world.add_picture("pool.png", &pool);
    let mut server = world.start();
    server.load("lower.png");
    server.emerge(Area { min: [0; 3], max: [0; 3] });
    // First above the lower map's sea, and then below it.
    for sealevel in [40, -10] {
        server.load(&format!("pool.png at=40,10 sealevel={sealevel} maxdepth=4"));
        let second = Expected::new(&pool, Options { at: (40, 10), sealevel, maxdepth: 4, ..DEFAULTS });
        assert_map(&mut server, &second);
        let nodes = server.read(first.owned.grown(1));
        assert_nodes(&nodes, |pos @ [_, y, _]| match first.at(pos) {
            Some("air") if second.is_rim(pos) && y <= sealevel => Some(STONE),
            Some(WATER) if second.is_rim(pos) && y > sealevel => Some(STONE),
            other => second.at(pos).or(other),
        });
    }
    assert_eq!(server.status()["maps"][1]["name"], "pool");
    server.load("pool.png at=500,0");
    assert_map(&mut server, &first);
    assert_clean_log(&server.stop());
}
