//! Putting a drawing right: from a file, and from the game.

use image::{Rgba, RgbaImage};
use imagemap_tests::checks::*;
use imagemap_tests::client::Client;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::{BLUE, GREEN, cli, plain, wooded};
use imagemap_tests::scene::Picture;
use imagemap_tests::walking::{Land, is_trunk};
use imagemap_tools::{Area, Engine, Server, World};
use serde_json::{Value, json};

on_both_engines!(a_hint_repaints_what_is_underfoot_and_can_be_undone);

tests![a_file_of_hints_is_watched_and_gives_the_program_the_same_reading,];

/// Two islands with beaches. The western one is around -30,0, and the eastern one around 30,0.
fn islands() -> RgbaImage {
    RgbaImage::from_fn(120, 70, |x, y| {
        let middle = if x < 60 { 30.0 } else { 90.0 };
        match (f64::from(x) - middle).hypot(f64::from(y) - 35.0) {
            ..18.0 if x < 60 => GREEN,
            ..24.0 => Rgba([255, 230, 0, 255]),
            _ => BLUE,
        }
    })
}

fn trees(server: &mut Server) -> usize {
    let nodes = server.read(Area { min: [-46, 1, -16], max: [-14, 30, 16] });
    Land::of(&nodes).all().filter(|own| own.1.has_trunk).count()
}

fn hint(server: &mut Server, x: i32, kind: &str) -> String {
    server.lua(&format!(
        "player:set_pos(vector.new({x}, 60, 0))
        player:set_physics_override({{gravity = 0}})
        sleep(0.5)
        local ok, said = core.registered_chatcommands.imagemap.func('child', 'hint {kind}')
        return ok and heard(function() end) or in_english(said)"
    ))
}

fn a_hint_repaints_what_is_underfoot_and_can_be_undone(engine: &Engine) {
    let mut world = wooded(engine, "v7");
    world.set("default_privs", "interact, imagemap");
    std::fs::create_dir_all(world.path("imagemap/class")).unwrap();
    world.add_picture("class/isles.png", &islands());
    world.add_picture("lawn.png", &plain(6, 6, GREEN));
    let (mut server, file) = (world.start(), world.path("imagemap/class/isles.png.hints.json"));
    server.load("class/isles.png");
    let bounds = server.bounds();
    server.emerge(bounds);
    server.load("lawn.png at=0,-25");
    assert_says(&server.chat("/imagemap hint forest"), &["needs a player"]);
    let _client = Client::join(&mut server, "child");
    assert_says(&hint(&mut server, 300, "forest"), &["not on a map"]);
    assert_says(&hint(&mut server, -30, "lava"), &["water or grass", "\"lava\""]);

    let (house, meadow) = (Area { min: [25, -10, -5], max: [35, 20, 5] }, trees(&mut server));
    server.run("core.set_node(vector.new(30, 9, 0), {name = 'default:chest'})");
    let (built, maps) = (Picture::take(&mut server, house), server.status()["maps"].clone());
    server.run("shorten_steps()");
    server.run("core.register_globalstep(function() did = did .. select(2, command('status')) end) did = ''");
    assert_says(&hint(&mut server, -30, "forest"), &["Repainted \"isles\"", "a forest"]);
    assert!(server.lua::<bool>("return did:find('Rebuilding') and not did:find('Measuring')"));
    assert!(meadow < 5 && trees(&mut server) > 15, "{meadow}");
    built.assert_shown(&mut server);
    assert_eq!(server.lua::<[f64; 2]>("return {player:get_pos().x, player:get_pos().z}"), [-30.0, 0.0]);
    // The lawn still lies on top.
    let outline = |maps: &Value| {
        [0, 1].map(|map| json!([maps[map]["name"], maps[map]["minp"]["x"], maps[map]["maxp"]["z"]]))
    };
    assert_eq!(outline(&server.status()["maps"]), outline(&maps));
    let saved = || serde_json::from_slice::<Value>(&std::fs::read(&file).unwrap()).unwrap();
    assert_eq!(saved(), json!([{"at": [0.2542, 0.4929], "is": "forest"}]));

    server.chat("/imagemap undo");
    assert_eq!((trees(&mut server), saved()), (meadow, json!([])));
    built.assert_shown(&mut server);
    server.chat("/imagemap redo");
    server.stop();

    // The file outlasts the map.
    let mut server = world.start();
    assert_says(
        &server.chat("/imagemap info isles"),
        &["class/isles.png", "hints=\"class/isles.png.hints.json\""],
    );
    assert_says(&server.load("class/isles.png"), &["a forest"]);
    assert!(trees(&mut server) > 15);
    assert!(!server.load("class/isles.png hints=false").contains("forest"));
    assert_clean_log(&server.stop());
}

fn a_file_of_hints_is_watched_and_gives_the_program_the_same_reading() {
    let world = World::new(&system_engine(), "singlenode");
    world.add_picture("isles.png", &islands());
    let mut server = world.start();
    assert_says(&server.chat("/imagemap watch isles.png"), &["2 islands"]);
    let mut save = |text: &str| -> String {
        server.lua(&format!(
            "return heard(function() core.safe_file_write(core.get_worldpath() .. '/imagemap/isles.hints.json', [=[{text}]=]) end)"
        ))
    };
    assert_says(
        &save(r#"[{"at": [0.25, 0.5], "is": "tree house"}]"#),
        &["isles.hints.json, line 1", "tree house"],
    );
    assert_says(&save(r#"[{"at": [0.25, 0.5], "is": "forest"}]"#), &["Repainted", "a forest"]);
    let island = Area { min: [-46, 1, -16], max: [-14, 30, 16] };
    assert!(server.read(island).count(island, is_trunk) > 50);

    let facts: Value =
        serde_json::from_str(&cli(&world.path("imagemap"), &["info", "isles.png", "--json"]).unwrap())
            .unwrap();
    assert_says(facts["notes"][0].as_str().unwrap(), &["2 islands, a forest"]);
    assert_eq!(facts["corners"], json!([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]));
}
