//! How a pupil finds the way in a town, with the mod and in a pack.

use super::sample::{self, LOAD};
use imagemap_tests::checks::{assert_clean_log, assert_says};
use imagemap_tests::client::Client;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::{cli, flowing_world};
use imagemap_tests::packing::playable;
use imagemap_tools::Server;

tests![a_players_blank_sign_stays_blank, with_the_mod_and_an_apron, in_a_world_from_the_program,];

const LISTEN: &str = "told = ''
    local send, show = core.chat_send_player, core.show_formspec
    function core.chat_send_player(name, text) told = told .. in_english(text) .. '\\n' send(name, text) end
    function core.show_formspec(name, form, text) shown = text show(name, form, text) end";

fn a_players_blank_sign_stays_blank() {
    let world = flowing_world(&system_engine());
    sample::add_to(&world);
    let mut server = world.start();
    server.load(LOAD);
    let town = server.bounds();
    server.emerge(town);
    server.run(&format!(
        "signs = core.find_nodes_with_meta({town})
        core.set_node(signs[1], core.get_node(signs[1]))"
    ));
    assert_says(&server.chat("/imagemap undo"), &["Put away 1 node"]);
    server.chat("/imagemap redo");
    let texts: [String; 2] = server.lua(
        "return {core.get_meta(signs[1]):get_string('text'), core.get_meta(signs[2]):get_string('text')}",
    );
    assert!(texts[0].is_empty() && !texts[1].is_empty(), "{texts:?}");
}

fn find_the_way(server: &mut Server, greeting: &[&str]) {
    server.run(LISTEN);
    let _client = Client::join(server, "pupil");
    let told: String = server.lua("sleep(1) return told");
    assert_says(&told, &["© OpenStreetMap contributors", "ODbL"]);
    assert_says(&told, greeting);
    let mut chat = |line: &str| {
        server.lua::<String>(&format!(
            "local reply = chat([==[/imagemap {line}]==], 'pupil') sleep(1) return reply"
        ))
    };
    assert_says(&chat("goto St Mary"), &["permission"]);
    assert_says(&chat("where"), &["You are on ", "Town"]);
    server.run("core.settings:set('imagemap_goto_for_all', 'true')");
    for (typed, name) in [
        ("ecole jules verne", "École Jules Verne"),
        ("ÉCOLE", "École Jules Verne"),
        ("\"hauptstrasse\"", "Hauptstraße"),
        ("12 Hauptstraße", "Hauptstraße 12"),
        ("old bridge", "Old Bridge"),
        ("ca va", sample::ODD_NAME),
    ] {
        let [welcome, place, under]: [String; 3] = server.lua(&format!(
            "local welcome = chat([==[/imagemap goto {typed}]==], 'pupil')
            sleep(1.5)
            local under = core.get_node(vector.offset(player:get_pos(), 0, -0.3, 0)).name
            return {{welcome, chat('/imagemap where', 'pupil'), under}}"
        ));
        assert_says(&welcome, &[&format!("Welcome to {name}.")]);
        assert_says(&place, &[name]);
        assert!(
            ["cobble", "grass", "stone_block", "silver_sandstone"]
                .iter()
                .any(|ground| under.contains(ground)),
            "{typed}: {under}"
        );
    }
    let mut chat = |line: &str| server.lua::<String>(&format!("return chat('/imagemap {line}', 'pupil')"));
    assert_says(&chat("goto town"), &["Welcome to \"Town\""]);
    assert!(!chat("goto Atlantis").contains("Welcome"));
    assert_says(&chat("map"), &["This is the map of"]);
    let form: String = server.lua("return in_english(within(30, function() return shown end))");
    assert_says(&form, &["North", "You are here", "École Jules Verne", "St Mary", ".png", "OpenStreetMap"]);
    assert!(!form.contains("[va]"));
}

fn with_the_mod_and_an_apron() {
    let world = flowing_world(&system_engine());
    sample::add_to(&world);
    let mut server = world.start();
    server.load(&format!("{LOAD} at=300,-200 sealevel=9 blend=12"));
    find_the_way(&mut server, &[]);
    assert_clean_log(&server.stop());
}

fn in_a_world_from_the_program() {
    let files = flowing_world(&system_engine());
    sample::add_to(&files);
    let words: Vec<_> = ["world"].into_iter().chain(LOAD.split(' ')).chain(["-o", "Class 4b"]).collect();
    cli(&files.path("imagemap"), &words).unwrap();
    let world = playable(&system_engine(), &files.path("imagemap/Class 4b"));
    let mut server = world.start();
    find_the_way(&mut server, &["Welcome to Town!", "/imagemap map"]);
    assert_clean_log(&server.stop());
}
