//! Nodes are chosen by role.

use imagemap_tests::checks::*;
use imagemap_tests::harness::current_luanti;
use imagemap_tests::inputs::{noisy_painting, with_countryside};
use imagemap_tests::oracle::{DEFAULTS, Expected, WATER};
use imagemap_tools::{Engine, World, copy_folder};

on_both_engines!(
    devtest_has_its_own_nodes,
    any_game_works_through_its_aliases,
    a_game_without_stone_is_told_so,
    a_missing_role_falls_back_and_is_logged_once,
);

tests![this_and_other_games_have_every_role,];

fn assert_built_of(world: &World, translate: impl Fn(&'static str) -> &'static str) {
    let painting = noisy_painting(50, 50, 17);
    let expected = Expected::new(&painting, DEFAULTS);
    let mut server = world.start_with("noisy.png", &painting);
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

/// Returns the log.
fn build_every_class(world: World, wanted: &[&str]) -> String {
    let world = with_countryside(world, 240);
    let mut server = world.start();
    server.load("hill.png cover=patchwork.png height=8");
    let bounds = server.bounds();
    let nodes = server.read(bounds);
    for part in wanted {
        assert!(nodes.count(bounds, |name| name.contains(part)) > 0, "there is no {part}");
    }
    server.stop()
}

fn a_missing_role_falls_back_and_is_logged_once(engine: &Engine) {
    let world = World::new(engine, "singlenode");
    world.use_game("devtest");
    let log = build_every_class(world, &["basenodes:tree", "basenodes:cobble"]);
    for line in
        ["birch_trunk, so basenodes:tree is", "brick, so basenodes:cobble is", "red_flower, so air is"]
    {
        assert_eq!(log.matches(&format!("no node for {line}")).count(), 1, "{line}\n{log}");
    }
    assert!(!log.contains("ERROR") && !log.contains("for stone,"), "{log}");
}

/// minetest_game, and the games in the folders that `IMAGEMAP_GAMES` names.
fn this_and_other_games_have_every_role() {
    let engine = current_luanti();
    let others = std::env::var_os("IMAGEMAP_GAMES");
    for game in [None].into_iter().chain(others.iter().flat_map(std::env::split_paths).map(Some)) {
        let mut world = World::new(&engine, "singlenode");
        world.set("mcl_singlenode_mapgen", false);
        game.iter().for_each(|game| copy_folder(game, &world.path("game")));
        let log = build_every_class(world, &["leaves", "door", "glass", "stair", "wheat", "stone_with_coal"]);
        assert!(!log.contains("[imagemap] This game has no") && !log.contains("ERROR"), "{game:?}\n{log}");
    }
}

fn a_game_without_stone_is_told_so(engine: &Engine) {
    assert_says(
        &with_game(engine, "").start().chat("/imagemap load map.png"),
        &["mapgen_stone", "register_alias"],
    );
}
