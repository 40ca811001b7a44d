//! A small game with the habits of VoxeLibre and Mineclonia, and those games themselves where they are at hand.

use image::{Rgba, imageops};
use imagemap_tests::harness::{current_luanti, requested_by};
use imagemap_tests::inputs::{GREEN, cli, plain};
use imagemap_tests::packing::{pack, untrusted};
use imagemap_tools::{Area, Engine, World, copy_folder};
use std::fs;

on_both_engines!(the_mod_a_pack_and_a_world_start_and_have_lava);

tests![in_the_real_games,];

/// A game that needs the seed to load, takes over register_on_generated, writes the generator's VoxelManip back after
/// it has placed a node of its own, and has lava that the engine's alias does not lead to.
const GAME: &str = "
    core.log('action', 'World seed = ' .. core.get_mapgen_setting('seed'))
    for name, alias in pairs({stone = 'stone', dirt = 'dirt', dirt_with_grass = 'dirt_with_grass', sand = 'sand'}) do
        core.register_node('mcl_core:' .. name, {})
        core.register_alias('mapgen_' .. alias, 'mcl_core:' .. name)
    end
    for _, name in ipairs({'mcl_core:water_source', 'mcl_core:lava_source'}) do
        core.register_node(name, {
            drawtype = 'liquid', liquidtype = 'source', walkable = false, paramtype = 'light',
            liquid_alternative_source = name, liquid_alternative_flowing = name, liquid_range = 0,
        })
    end
    core.register_alias('mapgen_water_source', 'mcl_core:water_source')
    core.register_alias('mapgen_river_water_source', 'mcl_core:water_source')
    core.register_alias('mapgen_lava_source', 'air')

    local generators = {}
    core.register_on_generated(function(minp, maxp)
        local manip = core.get_mapgen_object('voxelmanip')
        manip:set_node_at(vector.offset(minp, 41, 52, 41), {name = 'mcl_core:sand'})
        manip:write_to_map()
        for _, generator in pairs(generators) do generator(minp, maxp) end
    end)
    function core.register_on_generated(generator)
        generators['mod_' .. core.get_current_modname()] = generator
    end";

const RULES: &str = "function get_node(px) return px.R > 200 and 'lava' or nil end";

fn play_each_way(engine: &Engine, install_game: impl Fn(&World)) {
    let mut picture = plain(60, 60, GREEN);
    imageops::replace(&mut picture, &plain(6, 6, Rgba([255, 0, 0, 255])), 10, 10);
    for (way, mapgen) in [("mod", "singlenode"), ("mod", "v7"), ("pack", "v7"), ("world", "singlenode")] {
        println!("{way} in {mapgen}");
        let mut world = World::new(engine, mapgen);
        world.set("mcl_singlenode_mapgen", false);
        world.add_picture("lava.png", &picture);
        world.write("imagemap/lava.lua", RULES);
        install_game(&world);
        if way == "pack" {
            pack(&world, "lava.png rules=lava.lua", &world, "lava");
        } else if way == "world" {
            cli(&world.path("imagemap"), &["world", "lava.png", "rules=lava.lua", "-o", "made"]).unwrap();
            copy_folder(&world.path("imagemap/made/worldmods"), &world.path("worldmods"));
            fs::copy(world.path("imagemap/made/map_meta.txt"), world.path("map_meta.txt")).unwrap();
        }
        let world = if way == "mod" { world } else { untrusted(world) };
        let mut server = world.start();
        if way == "mod" {
            server.load("lava.png rules=lava.lua");
        }
        let area = Area { min: [-30, 0, -30], max: [29, 60, 29] };
        server.emerge(area.grown(20));
        let nodes = server.read(area);
        assert_eq!(nodes.count(area, |name| name == "mcl_core:lava_source"), 36);
        assert_eq!(nodes.top(9, 9), Some((14, "mcl_core:dirt_with_grass")));
        assert_eq!(nodes.count(area.with_y(15, 60), |name| name != "air"), 0);
        assert!(!server.stop().contains("ERROR"));
    }
}

fn the_mod_a_pack_and_a_world_start_and_have_lava(engine: &Engine) {
    play_each_way(engine, |world| {
        world.write("game/game.conf", "title = Mini clone");
        world.write("game/mods/mcl_core/mod.conf", "name = mcl_core");
        world.write("game/mods/mcl_core/init.lua", GAME);
    });
}

fn in_the_real_games() {
    let (games, engine) = (requested_by("IMAGEMAP_GAMES"), current_luanti());
    for game in std::env::split_paths(&games) {
        play_each_way(&engine, |world| copy_folder(&game, &world.path("game")));
    }
}
