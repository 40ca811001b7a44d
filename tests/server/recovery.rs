//! Worlds that ran without the mod, were cut off, or are damaged.

use crate::checks::*;
use crate::oracle::{DEFAULTS, Expected};
use crate::replacing::{HOMESTEAD, assert_homestead};
use crate::support::{noisy_painting, wooded};
use imagemap_tools::{Area, Engine, World, project};
use std::fs;

on_both_engines!(
    land_from_before_the_mod_is_found,
    an_interrupted_load_finishes_at_the_next_start,
    a_damaged_map_is_reported_and_can_be_loaded_again,
    a_newer_store_is_refused_untouched,
    a_crash_does_not_make_a_load_search_for_land,
);

fn land_from_before_the_mod_is_found(engine: &Engine) {
    let (world, painting) = (wooded(engine, "v7"), noisy_painting(110, 110, 14));
    world.add_picture("noisy.png", &painting);
    // The mod has seen this world, but not the land.
    world.start().stop();
    world.uninstall();
    let mut server = world.start();
    server.emerge(Area { min: [0, -40, 0], max: [50, 60, 40] });
    server.run(&format!("{HOMESTEAD} sleep(1.5)"));
    server.stop();

    world.install(&project("dist/imagemap"));
    let mut server = world.start();
    server.load("noisy.png");
    assert!(
        server.lua::<bool>("return core.get_node_or_nil(vector.new(-72, 8, -72)) == nil"),
        "probing made a block"
    );
    assert_map(&mut server, &Expected::new(&painting, DEFAULTS));
    server.load("noisy.png size=8");
    assert_homestead(&mut server);
    assert_clean_log(&server.stop());
}

fn an_interrupted_load_finishes_at_the_next_start(engine: &Engine) {
    let (mut world, painting) = (wooded(engine, "v7"), noisy_painting(110, 110, 15));
    let expected = Expected::new(&painting, DEFAULTS);
    world.set("server_map_save_interval", 0.3);
    world.add_picture("noisy.png", &painting);
    let mut server = world.start();
    server.emerge(expected.owned.grown(3));
    server.run(HOMESTEAD);
    server.stop();

    let until_progress = "wait_for(function()
        local _, activity = core.registered_chatcommands.imagemap.func('admin', 'status')
        assert(imagemap.status().busy, 'it is over')
        return tonumber(activity:match('Rebuilding.* (%d+)%%') or 0) >= PERCENT
    end)";
    let mut server = world.start();
    server.run(&format!("assert(imagemap.load('noisy.png')) {}", until_progress.replace("PERCENT", "30")));
    drop(server);
    let mut server = world.start();
    server.run(&format!("{} core.request_shutdown()", until_progress.replace("PERCENT", "45")));
    server.await_exit();

    let mut server = world.start();
    server.run("wait_for(function() return not imagemap.status().busy end)");
    assert_says(&server.log(), &["Finished an interrupted load"]);
    assert_map(&mut server, &expected);
    server.load("noisy.png size=8");
    assert_homestead(&mut server);
    assert_clean_log(&server.stop());
}

fn a_damaged_map_is_reported_and_can_be_loaded_again(engine: &Engine) {
    let (world, painting) = (World::new(engine, "singlenode"), noisy_painting(60, 60, 16));
    let expected = Expected::new(&painting, DEFAULTS);
    world.add_picture("noisy.png", &painting);
    let mut server = world.start();
    server.load("noisy.png");
    server.stop();
    let path = world.path("imagemap_store/maps/1.terrain");
    let mut bytes = fs::read(&path).unwrap();
    bytes[500] ^= 4;
    fs::write(&path, bytes).unwrap();

    let mut server = world.start();
    assert_nodes(&server.read(expected.bounds), |_| Some("air"));
    assert_says(&server.log(), &["\"noisy\" cannot be built", "1.terrain is damaged"]);
    server.load("noisy.png");
    assert_map(&mut server, &expected);
}

fn a_newer_store_is_refused_untouched(engine: &Engine) {
    let world = World::new(engine, "singlenode");
    let mut server = world.start();
    server.load("map.png");
    server.stop();
    let path = world.path("imagemap_store/world.sqlite");
    let mut bytes = fs::read(&path).unwrap();
    // The last byte of SQLite's user_version.
    bytes[63] = 99;
    fs::write(&path, &bytes).unwrap();
    assert_says(&world.try_start().err().unwrap(), &["newer imagemap", "format 99"]);
    assert!(fs::read(&path).unwrap() == bytes);
}

fn a_crash_does_not_make_a_load_search_for_land(engine: &Engine) {
    let (mut world, painting) = (World::new(engine, "singlenode"), noisy_painting(60, 60, 20));
    world.set("server_map_save_interval", 0.3);
    world.add_picture("noisy.png", &painting);
    world.start().run("emerge(vector.zero(), vector.zero()) sleep(6)");

    let mut server = world.start();
    server.run(
        "local find = core.find_nodes_with_meta
        probes = 0
        core.find_nodes_with_meta = function(min, max)
            probes = probes + (vector.equals(min, max) and 1 or 0)
            return find(min, max)
        end",
    );
    server.load("noisy.png");
    assert_eq!(server.lua::<i32>("return probes"), 0);
    assert_map(&mut server, &Expected::new(&painting, DEFAULTS));
}
