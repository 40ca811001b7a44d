//! Generated valleys, with the engine's own liquid flow.

use imagemap_tests::checks::*;
use imagemap_tests::inputs::flowing_world;
use imagemap_tests::surface::{Surface, let_water_flow};
use imagemap_tools::valley::Valley;
use imagemap_tools::{Engine, Server, World};

on_both_engines!(no_valley_floods, renewable_river_water_gets_sills);

/// Loads valleys side by side, each with its own vertical scale, and its sea level off the grid of chunks.
fn load_valleys(world: &World, server: &mut Server, seeds: std::ops::Range<i64>) -> Vec<Surface> {
    let load = |seed: i64| {
        for (name, text) in Valley::new(seed).files() {
            world.write(&format!("imagemap/{name}"), text);
        }
        let (streams, vscale) = (if seed % 3 == 0 { "streams=0.03" } else { "" }, 1 + seed % 5);
        server.load(&format!("heights.asc cover=cover.asc name={seed} at=0,{} sealevel=43 maxdepth=6 decorate=false vscale={vscale} {streams}", seed * 170));
        let bounds = server.bounds();
        Surface::read(server, bounds, bounds.min[1])
    };
    seeds.map(load).collect()
}

fn after_flowing(server: &mut Server, valleys: &[Surface], times: u32) -> Vec<Surface> {
    let_water_flow(server, &valleys.iter().map(|valley| valley.bounds).collect::<Vec<_>>(), times);
    let read = |before: &Surface| {
        let after = Surface::read(server, before.bounds, before.bounds.min[1]);
        after.assert_held(before);
        after
    };
    valleys.iter().map(read).collect()
}

fn no_valley_floods(engine: &Engine) {
    let world = flowing_world(engine);
    let mut server = world.start();
    let valleys = load_valleys(&world, &mut server, 0..12);
    for valley in after_flowing(&mut server, &valleys, 60) {
        valley.course_from_the_east();
        assert!(valley.tops.values().any(|top| top.is_overflowed), "nothing has flowed");
    }
    assert_clean_log(&server.stop());
}

fn renewable_river_water_gets_sills(engine: &Engine) {
    let world = flowing_world(engine);
    world.write("worldmods/springs/mod.conf", "name = springs\ndepends = default");
    world.write(
        "worldmods/springs/init.lua",
        "for _, form in ipairs({'source', 'flowing'}) do
            core.override_item('default:river_water_' .. form, {liquid_renewable = true, liquid_range = 8})
        end",
    );
    let mut server = world.start();
    let valleys = load_valleys(&world, &mut server, 0..2);
    for valley in after_flowing(&mut server, &valleys, 5) {
        assert!(valley.water().filter(|entry| entry.1.name.contains("river")).count() > 300);
        assert!(!valley.tops.values().any(|top| top.is_overflowed));
    }
}
