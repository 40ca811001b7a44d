//! Finding the land that a world generated without the mod.

use imagemap_tests::checks::*;
use imagemap_tests::inputs::{noisy_painting, wooded};
use imagemap_tests::oracle::{DEFAULTS, Expected};
use imagemap_tests::scene::{AROUND_VILLAGE, Picture, VILLAGE};
use imagemap_tools::{Area, Engine, World, project};

on_both_engines!(land_from_before_the_mod_is_found, a_crash_does_not_make_a_load_search_for_land,);

const COUNT_PROBES: &str = "
    local find = core.find_nodes_with_meta
    probes = 0
    core.find_nodes_with_meta = function(min, max)
        probes = probes + (vector.equals(min, max) and 1 or 0)
        return find(min, max)
    end";

fn land_from_before_the_mod_is_found(engine: &Engine) {
    let (world, painting) = (wooded(engine, "v7"), noisy_painting(110, 110, 14));
    world.add_picture("noisy.png", &painting);
    // The mod has seen this world, but not the land.
    world.start().stop();
    world.uninstall();
    let mut server = world.start();
    server.emerge(Area { min: [0, -40, 0], max: [50, 60, 40] });
    server.run(&format!("{VILLAGE} flow(2) await_later_time()"));
    let village = Picture::take(&mut server, AROUND_VILLAGE);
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
    village.assert_shown(&mut server);
    assert_clean_log(&server.stop());
}

fn a_crash_does_not_make_a_load_search_for_land(engine: &Engine) {
    let (mut world, painting) = (World::new(engine, "singlenode"), noisy_painting(60, 60, 20));
    world.set("server_map_save_interval", 0.3);
    world.add_picture("noisy.png", &painting);
    world.start().run("emerge(vector.zero(), vector.zero()) sleep(6)");

    let mut server = world.start();
    server.run(COUNT_PROBES);
    server.load("noisy.png");
    assert_eq!(server.lua::<i32>("return probes"), 0);
    assert_map(&mut server, &Expected::new(&painting, DEFAULTS));
    server.stop();

    // The same count does see the search that follows a run without the mod.
    world.uninstall();
    world.start().run("sleep(3)");
    world.install(&project("dist/imagemap"));
    let mut server = world.start();
    server.run(COUNT_PROBES);
    server.load("noisy.png");
    assert!(server.lua::<i32>("return probes") > 0);
}
