//! The template for translators, and what players get from it.

use imagemap_tests::checks::*;
use imagemap_tools::{Engine, World, locale, project};

on_both_engines!(replies_follow_a_translation);

tests![the_template_is_current, slots_come_once_each_and_in_order,];

fn the_template_is_current() {
    assert!(
        std::fs::read_to_string(project(locale::TEMPLATE)).unwrap() == locale::template(),
        "Run: make locale"
    );
}

fn slots_come_once_each_and_in_order() {
    let is_disordered = |sentence: &String| {
        let slots = sentence.split('@').skip(1);
        slots.zip(1..).any(|(piece, number)| !piece.starts_with(&number.to_string()))
    };
    assert_none(
        "sentences that the engine cannot translate",
        locale::sentences().into_iter().filter(is_disordered),
    );
}

fn replies_follow_a_translation(engine: &Engine) {
    let shouted = |line: &str| {
        line.strip_suffix('=').map_or(format!("{line}\n"), |key| format!("{key}={}\n", key.to_uppercase()))
    };
    let world = World::new(engine, "singlenode");
    world.write(
        "worldmods/imagemap/locale/imagemap.eo.tr",
        locale::template().lines().map(shouted).collect::<String>(),
    );
    let mut server = world.start();
    server.load("map.png");
    for (line, wanted) in [
        ("load map.png peaks=1", "peaks MUST BE bright OR dark, NOT \"1\"."),
        ("load a.png b=", "THERE IS NO OPTION \"b\""),
        ("info", "HISTORY: 1 STEP TO UNDO (NEXT: THE LOAD OF \"map\")"),
        ("help", "TRY: /IMAGEMAP LOAD TREASURE-ISLAND.PNG"),
        ("help", "THESE AND LOAD TAKE CHECK=TRUE"),
    ] {
        let reply = format!("select(2, core.registered_chatcommands.imagemap.func('admin', '{line}'))");
        assert_says(
            &server.lua::<String>(&format!("return core.get_translated_string('eo', {reply})")),
            &[wanted],
        );
    }
    assert_eq!(
        server.lua::<String>("return select(2, imagemap.load('map.png', 'peaks=1'))"),
        "peaks must be bright or dark, not \"1\"."
    );
    assert!(!server.stop().contains('\u{1b}'));
}
