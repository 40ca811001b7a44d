//! The chat command and the Lua API.

use image::Rgba;
use imagemap_tests::checks::*;
use imagemap_tests::inputs::{BLUE, GREEN, noisy_painting, plain};
use imagemap_tests::oracle::{DEFAULTS, Expected};
use imagemap_tools::{Engine, Server, World, project};
use serde_json::json;

on_both_engines!(
    each_subcommand_answers,
    mistakes_are_refused_at_once,
    a_failed_job_leaves_the_earlier_map,
    build_generates_all_of_a_map,
    other_mods_can_load,
    the_manuals_example_runs,
);

#[track_caller]
fn refusal(server: &mut Server, line: &str) -> String {
    let (accepted, message): (bool, String) = server.lua(&format!("return {{command([=[{line}]=])}}"));
    assert!(!accepted, "{line} was accepted: {message}");
    message
}

fn each_subcommand_answers(engine: &Engine) {
    let world = World::new(engine, "singlenode");
    let mut server = world.start();
    let folder = world.path("imagemap").canonicalize().unwrap();
    let help = server.chat("/imagemap help").replace('\\', "/");
    assert_says(&help, &[folder.to_str().unwrap(), "maxdepth=", "/imagemap build"]);
    assert_eq!(server.chat("/imagemap"), server.chat("/imagemap HELP"));
    assert_says(&server.chat("/imagemap list"), &["no maps yet"]);

    world.add_picture("Zoë's Île %d.PNG", &plain(21, 10, GREEN));
    world.add_picture("sea.png", &plain(4, 4, BLUE));
    world.add_picture("moss.png", &plain(4, 4, Rgba([20, 100, 20, 255])));
    assert_says(&server.load("zoë's île %d.png at=100,-7"), &["\"Zoë's Île %d\": 21 × 10 nodes at 100,-7"]);
    assert_says(&server.load("sea.png name=\"../the sea\""), &["All of it is water"]);
    assert_says(&server.load("moss.png at=9,9"), &["100% of the picture became stone", "too dark"]);
    assert_eq!(server.chat("/imagemap list").lines().count(), 3);
    let details = server.chat("/imagemap info ZOE'S ILE %D");
    assert_says(&details, &["X from 90 to 110, Z from -12 to -3, Y from 14 to 14", "rules=paint height=25"]);
    assert_says(&server.chat("/imagemap info \"../the sea\""), &["sea.png"]);
    assert_says(&server.chat("/imagemap status"), &["Nothing"]);
    assert_says(
        &server.lua::<String>("return chat('/imagemap load map.png', 'stranger')"),
        &["missing privileges", "imagemap"],
    );
    assert_eq!(server.status()["maps"].as_array().unwrap().len(), 3);
    assert_clean_log(&server.stop());
}

fn mistakes_are_refused_at_once(engine: &Engine) {
    let world = World::new(engine, "singlenode");
    world.write("imagemap/photo.jpg", b"\0\0\0\x18ftypheic\0\0\0\0");
    let mut server = world.start();
    server.load("map.png");
    for (line, advice) in [
        ("lod map.png", "Did you mean load?"),
        ("map.png", "/imagemap load map.png"),
        ("load", "Name a picture"),
        ("load mpa.png", "nearest names are: map.png"),
        ("load ../world.mt", "outside"),
        ("load photo.jpg", "as JPEG"),
        ("load map.png sise=3", "Did you mean size?"),
        ("load map.png height=-1", "from 1 to 10000"),
        ("load map.png at=here", "needs a player"),
        ("load map.png at=30900,0", "edge of this world"),
        ("load map.png size=62000", "size=61824 or less"),
        ("load map.png sealevel=31000", "sealevel="),
        ("goto map", "Only a player"),
        ("undo map", "remove NAME"),
        ("redo", "nothing to redo"),
        ("remove", "Name the map"),
        ("remove map size=3", "check and force"),
        ("build mop", "nearest names are: map"),
    ] {
        assert_says(&refusal(&mut server, line), &[advice]);
    }
    let escape: String = server.lua("return select(2, command('load \\27(c@red)\\255'))");
    assert!(!escape.contains('\u{1b}'));
    let status = server.status();
    assert_eq!((&status["busy"], &status["error"]), (&json!(false), &json!(null)));
    assert_clean_log(&server.stop());
}

fn a_failed_job_leaves_the_earlier_map(engine: &Engine) {
    let (world, painting) = (World::new(engine, "singlenode"), noisy_painting(50, 50, 18));
    world.add_picture("isle.png", &painting);
    world.add_picture("clear.png", &plain(5, 5, Rgba([0; 4])));
    let whole = std::fs::read(world.path("imagemap/isle.png")).unwrap();
    let mut server = world.start();
    server.load("isle.png");
    world.write("imagemap/isle.png", &whole[..whole.len() / 2]);
    for (line, advice) in
        [("isle.png", "isle.png is damaged"), ("clear.png name=isle", "completely transparent")]
    {
        assert_says(&server.chat(&format!("/imagemap load {line}")), &[advice]);
        assert_says(server.status()["error"].as_str().unwrap(), &[advice]);
        assert_says(&server.chat("/imagemap status"), &[advice]);
    }
    assert_map(&mut server, &Expected::new(&painting, DEFAULTS));
    server.load("map.png");
    assert!(server.status()["error"].is_null());
}

fn build_generates_all_of_a_map(engine: &Engine) {
    let world = World::new(engine, "singlenode");
    let mut server = world.start_with("lawn.png", &plain(200, 100, GREEN));
    server.run("generated = 0 core.register_on_generated(function() generated = generated + 1 end)");
    server.load("lawn.png");
    assert_eq!(server.lua::<i32>("return generated"), 0);
    assert_says(&server.chat("/imagemap build lawn"), &["36 chunks"]);
    assert_eq!(server.lua::<i32>("return generated"), 36);
    assert_eq!(
        server.lua::<String>("return core.get_node(vector.new(99, 14, -50)).name"),
        "default:dirt_with_grass"
    );
}

fn other_mods_can_load(engine: &Engine) {
    let world = World::new(engine, "singlenode");
    let mut server = world.start_with("a=b.png", &plain(4, 6, GREEN));
    server.run(
        "local calls = {}
        assert(imagemap.load('a=b.png', {at = {x = 10.2, y = 99, z = -20}, name = 'first', height = 50}, function(ok, message)
            calls[#calls + 1] = message
            assert(ok and imagemap.load('a=b.png', 'at=1,1', function() error('a careless callback') end))
        end) == true)
        assert(imagemap.status().busy)
        local accepted, message = imagemap.load('map.png', nil, function() calls[#calls + 1] = 'refused' end)
        assert(accepted == false and message:find('Another job'))
        wait_for(function() return not imagemap.status().busy end)
        sleep(0.2)
        assert(#calls == 1 and calls[1]:find('Loaded'))
        for _, arguments in ipairs({{}, {3}, {'map.png', 3}, {'map.png', {}, 3}, {'map.png', {size = 0 / 0}}, {'map.png', {at = {}}}}) do
            local ok, why = imagemap.load(unpack(arguments))
            assert(ok == false and not why:find('bug'), why)
        end
        imagemap.status().maps[1].minp.x = 0",
    );
    let first =
        json!({"name": "first", "minp": {"x": 8, "y": 27, "z": -23}, "maxp": {"x": 11, "y": 27, "z": -18}});
    let status = server.status();
    assert_eq!((&status["maps"][0], &status["maps"][1]["name"]), (&first, &json!("a=b")));
}

fn the_manuals_example_runs(engine: &Engine) {
    let manual = std::fs::read_to_string(project("docs/api.md")).unwrap();
    let world = World::new(engine, "singlenode");
    world.write("worldmods/example/mod.conf", "name = example\ndepends = imagemap");
    world.write(
        "worldmods/example/init.lua",
        manual.split("```lua").nth(1).unwrap().split("```").next().unwrap(),
    );
    let mut server = world.start();
    server.run("sleep(0.2) wait_for(function() return not imagemap.status().busy end)");
    assert_eq!(server.status()["maps"][0]["name"], "home");
    assert_clean_log(&server.stop());
}
