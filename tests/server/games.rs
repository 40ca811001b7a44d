//! Nodes are chosen by role.

use crate::checks::*;
use crate::oracle::{DEFAULTS, Expected, WATER};
use crate::support::noisy_painting;
use imagemap_tools::{Engine, World};

on_both_engines!(
    devtest_has_its_own_nodes,
    any_game_works_through_its_aliases,
    a_game_without_stone_is_told_so
);

fn assert_built_of(world: &World, translate: impl Fn(&'static str) -> &'static str) {
    let painting = noisy_painting(50, 50, 17);
    let expected = Expected::new(&painting, DEFAULTS);
    world.add_picture("noisy.png", &painting);
    let mut server = world.start();
    server.load("noisy.png");
    assert_nodes(&server.read(expected.owned), |pos| {
        expected.at(pos).map(|name| if name == "air" { name } else { translate(name) })
    });
}

fn devtest_has_its_own_nodes(engine: &Engine) {
    let world = World::new(engine, "v7");
    world.use_game("devtest");
    assert_built_of(&world, |name| match name {
        "default:dirt_with_grass" => "basenodes:dirt_with_grass",
        "default:dirt" => "basenodes:dirt",
        "default:sand" => "basenodes:sand",
        WATER => "basenodes:water_source",
        _ => "basenodes:stone",
    });
}

fn with_game(engine: &Engine, code: &str) -> World {
    let world = World::new(engine, "singlenode");
    world.write("game/game.conf", "title = Tiny");
    world.write("game/mods/tiny/mod.conf", "name = tiny");
    world.write("game/mods/tiny/init.lua", code);
    world
}

fn any_game_works_through_its_aliases(engine: &Engine) {
    let world = with_game(
        engine,
        "for name, alias in pairs({rock = 'stone', brine = 'water_source', grit = 'sand'}) do
            core.register_node('tiny:' .. name, {})
            core.register_alias('mapgen_' .. alias, 'tiny:' .. name)
        end",
    );
    assert_built_of(&world, |name| match name {
        WATER => "tiny:brine",
        "default:sand" => "tiny:grit",
        _ => "tiny:rock",
    });
}

fn a_game_without_stone_is_told_so(engine: &Engine) {
    assert_says(
        &with_game(engine, "").start().chat("/imagemap load map.png"),
        &["mapgen_stone", "register_alias"],
    );
}
