//! Packs, in worlds with no library and no trusted mod.

use imagemap_tests::checks::*;
use imagemap_tests::client::Client;
use imagemap_tests::inputs::*;
use imagemap_tests::oracle::{DEFAULTS, Expected, Options, WATER};
use imagemap_tests::packing::{pack, untrusted};
use imagemap_tools::{Area, Engine, Nodes, World, copy_folder, project};
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};
use tempfile::TempDir;

on_both_engines!(
    a_painting_is_as_the_mod_builds_it,
    a_countryside_is_as_the_mod_builds_it,
    block_island_is_as_the_mod_builds_it,
    its_daylight_is_the_engines,
    packs_and_the_mod_share_a_world,
    land_from_before_a_pack_stays,
    a_damaged_pack_says_so,
    names_are_only_data,
);

tests![a_dropped_photo_is_a_world_to_play, nothing_but_a_pack_is_overwritten,];

#[track_caller]
fn assert_same_light(one: &Nodes, other: &Nodes, area: Area) {
    let differs = |&pos: &[i32; 3]| one.at(pos).daylight != other.at(pos).daylight;
    assert_none(
        "nodes in other light",
        area.positions()
            .filter(differs)
            .map(|pos| format!("{pos:?}: {:?}, {:?}", one.at(pos), other.at(pos))),
    );
}

fn a_painting_is_as_the_mod_builds_it(engine: &Engine) {
    for (mapgen, surround) in [("singlenode", "none"), ("singlenode", "sea"), ("v7", "none")] {
        let [mut full, mut packed] = [wooded(engine, mapgen), untrusted(wooded(engine, mapgen))];
        [&mut full, &mut packed].into_iter().for_each(|world| world.set("imagemap_surround", surround));
        let painting = noisy_painting(110, 90, 5);
        full.add_picture("noisy.png", &painting);
        pack(&full, "noisy.png at=9,-4", &packed, "noisy");
        let expected = Expected::new(&painting, Options { at: (9, -4), ..DEFAULTS });
        let (mut server, mut other) = (full.start(), packed.start());
        server.load("noisy.png at=9,-4");
        let played = assert_map(&mut other, &expected);
        // Outside, the engine's own generator does not give the same twice.
        if mapgen == "singlenode" {
            assert_same_nodes(&played, &server.read(played.area));
        }
        assert_clean_log(&other.stop());
    }
}

fn a_countryside_is_as_the_mod_builds_it(engine: &Engine) {
    for (water_level, game) in [(1, "minetest"), (22, "minetest"), (1, "devtest")] {
        let [mut full, mut packed] = [
            with_countryside(World::new(engine, "singlenode"), 150),
            untrusted(World::new(engine, "singlenode")),
        ];
        for world in [&mut full, &mut packed] {
            world.set("water_level", water_level);
            world.set("imagemap_deep_ores", true);
            world.use_game(game);
        }
        let arguments = "hill.png cover=patchwork.png height=20 seed=4";
        pack(&full, arguments, &packed, "hill");
        let (mut server, area) = (full.start(), Area { min: [-78, -112, -78], max: [78, 80, 78] });
        server.load(arguments);
        let (built, played) = (server.read(area), packed.start().read(area));
        assert_same_nodes(&built, &played);
        assert_same_light(&built, &played, server.bounds());
        assert!(
            game == "devtest"
                || played.count(area, |name| name.contains("_with_coal") || name.contains("leaves")) > 5000
        );
    }
}

/// In a game whose doors take light in another way, the pack works the light out, or without LuaJIT the engine does.
/// The sun never falls on a door.
fn its_daylight_is_the_engines(engine: &Engine) {
    const COUNT_USES: &str = "local methods = getmetatable(core.get_voxel_manip())
        local original = methods.set_light_data
        uses = 0
        methods.set_light_data = function(...) uses = uses + 1 return original(...) end";
    let source = with_countryside(World::new(engine, "singlenode"), 300);
    let worlds = [(); 3].map(|()| untrusted(World::new(engine, "singlenode")));
    for (world, more) in worlds[1..].iter().zip(["", "jit = nil"]) {
        world.write("worldmods/other/mod.conf", "name = other\ndepends = doors");
        world.write(
            "worldmods/other/init.lua",
            format!("core.override_item('doors:door_wood_a', {{sunlight_propagates = false}}) {more}"),
        );
    }
    let area = Area { min: [-130, -32, -130], max: [145, 60, 145] };
    let [(stored, uses), (computed, other_uses), (engines, engines_uses)] = worlds.map(|mut world| {
        world.set("num_emerge_threads", 1);
        pack(&source, "hill.png cover=patchwork.png height=12", &world, "hill");
        let mut server = world.start();
        server.run(COUNT_USES);
        // The middle first and then from a corner, so that each kind of chunk comes both before and after the other.
        server.emerge(Area { min: [0; 3], max: [0; 3] });
        let nodes = server.read(area);
        (nodes, server.lua::<u32>("return uses"))
    });
    // The Lua leaves the chunks near a lamp to the engine.
    assert!(
        (uses, engines_uses) == (9, 0) && (1..9).contains(&other_uses),
        "{uses}, {other_uses}, {engines_uses}"
    );
    for lit in [stored, computed] {
        assert_same_nodes(&lit, &engines);
        assert_same_light(&lit, &engines, area);
    }
}

fn block_island_is_as_the_mod_builds_it(engine: &Engine) {
    let full = real_place(engine, "block-island");
    let mut packed = untrusted(World::new(engine, "singlenode"));
    packed.set("default_privs", "interact, imagemap");
    pack(&full, "elevation.tif cover=landcover.tif", &packed, "island");
    let bytes: u64 = fs::read_dir(packed.path("worldmods/island"))
        .unwrap()
        .map(|file| file.unwrap().metadata().unwrap().len())
        .sum();
    assert!(bytes < 5_000_000, "{bytes}");
    assert_says(
        &fs::read_to_string(packed.path("worldmods/island/credits.txt")).unwrap(),
        &["U.S. Geological Survey"],
    );
    let (mut server, mut other) = (full.start(), packed.start());
    server.load("elevation.tif cover=landcover.tif");
    let Area { min, max } = server.bounds();
    for [x, z] in [[190, -340], [-215, -467], [0, 100], [min[0] + 40, min[2] + 40], [max[0] - 40, 0]] {
        let area = Area { min: [x - 60, -70, z - 60], max: [x + 60, 50, z + 60] };
        assert_same_nodes(&server.read(area), &other.read(area));
    }

    let _client = Client::join(&mut other, "child");
    let ground: [f64; 3] =
        server.lua("local pos = imagemap.from_latlon(41.1735, -71.5605) return {pos.x, pos.y, pos.z}");
    for typed in ["41.1735, -71.5605", "41°10'24.6\"N 71°33'37.8\"W", "41,1735; -71,5605"] {
        let script = format!(
            "chat('/imagemap goto elevation', 'child') chat([[/imagemap goto {typed}]], 'child') local pos = player:get_pos() return {{pos.x, pos.y - 0.5, pos.z}}"
        );
        let [x, y, z]: [f64; 3] = other.lua(&script);
        // Something may stand on the ground there.
        assert!(
            [x, z] == [ground[0], ground[2]] && (0.0..=1.0).contains(&(y - ground[1])),
            "{typed}: {x}, {y}, {z}"
        );
    }
    assert_says(
        &other.lua::<String>("return chat('/imagemap where', 'child')"),
        &["\"elevation\": 41.173", ", -71.560", "elevation about", "; Developed"],
    );
    assert_says(&other.lua::<String>("return chat('/imagemap goto 10, 10', 'child')"), &["No map has"]);
    assert_says(&other.lua::<String>("return chat('/imagemap goto', 'stranger')"), &["privileges"]);
    assert_clean_log(&other.stop());
}

fn packs_and_the_mod_share_a_world(engine: &Engine) {
    let world = World::new(engine, "singlenode");
    let mut server = world.start_with("lawn.png", &plain(40, 40, GREEN));
    server.load("lawn.png name=\"Zoë's\" at=-31,0 height=50");
    assert_says(&server.chat("/imagemap pack zoe's"), &["Packed", "packs/imagemap_zoe_s"]);
    server.stop();

    // The first pack reaches only two columns into the chunk that the others are in.
    let shared = World::new(engine, "singlenode");
    copy_folder(&world.path("imagemap/packs/imagemap_zoe_s"), &shared.path("worldmods/zoe_s"));
    pack(&world, "lawn.png name=far at=-50,300", &shared, "far");
    pack(&world, "lawn.png name=near at=0,300 size=20 height=5", &shared, "near");
    shared.add_picture("pond.png", &plain(4, 4, BLUE));
    let mut server = shared.start();
    server.load("pond.png at=-20,0 maxdepth=2");
    let mut tops = |z: i32, xs: [i32; 3]| {
        let nodes = server.read(Area { min: [-60, -5, z], max: [20, 47, z] });
        xs.map(|x| nodes.top(x, z).map(|top| top.0))
    };
    assert_eq!(
        [tops(0, [-30, -20, 0]), tops(300, [-31, -30, 0])],
        [[Some(27), Some(1), None], [Some(14), None, Some(4)]]
    );
    assert_says(
        &server.chat("/imagemap list"),
        &["\"pond\"", "\"Zoë's\": 40 × 40 nodes at -31,0", "\"far\"", "\"near\""],
    );
    assert_says(&server.chat("/imagemap goto NEAR"), &["Visitors arrive at (0,5,300)"]);
    server.chat("/imagemap undo");
    assert_eq!(server.read(Area { min: [-20, 0, 0], max: [-20, 47, 0] }).top(-20, 0).unwrap().0, 27);
    assert_clean_log(&server.stop());
}

fn land_from_before_a_pack_stays(engine: &Engine) {
    let (world, old) = (untrusted(wooded(engine, "v7")), Area { min: [-32; 3], max: [47; 3] });
    let mut server = world.start();
    server.emerge(old);
    server.run("core.set_node(vector.new(46, 40, 0), {name = 'default:brick'})");
    server.stop();
    world.add_picture("lawn.png", &plain(200, 20, GREEN));
    pack(&world, "lawn.png", &world, "lawn");
    let nodes = world.start().read(Area { min: [46, 0, 0], max: [48, 47, 0] });
    assert_eq!(
        (nodes.at([46, 40, 0]).name, nodes.top(48, 0)),
        ("default:brick", Some((14, "default:dirt_with_grass")))
    );
}

fn a_damaged_pack_says_so(engine: &Engine) {
    let world = untrusted(World::new(engine, "singlenode"));
    world.add_picture("noisy.png", &noisy_painting(60, 60, 5));
    pack(&world, "noisy.png", &world, "noisy");
    let (path, area) = ("worldmods/noisy/map.pack", Area { min: [0; 3], max: [0; 3] });
    let whole = fs::read(world.path(path)).unwrap();
    let changed = |place: usize| [&whole[..place], &[whole[place] ^ 2], &whole[place + 1..]].concat();
    for (bytes, advice) in [
        (whole[..whole.len() - 9].to_vec(), "is damaged"),
        (Vec::new(), "is damaged"),
        (changed(15), "newer format"),
    ] {
        world.write(path, bytes);
        assert_says(&world.try_start().err().expect("it started"), &["map.pack", advice]);
    }
    world.write(path, changed(200));
    let mut server = world.start();
    assert_eq!(server.read(area).at([0; 3]).name, "air");
    assert_says(&server.stop(), &["map.pack is damaged"]);
}

fn names_are_only_data(engine: &Engine) {
    let (world, name) = (untrusted(World::new(engine, "singlenode")), "\"\"\"]]) error('x') -- %s @1 \\");
    world.add_picture("lawn.png", &plain(5, 5, GREEN));
    let folder = world.path("imagemap");
    cli(&folder, &["pack", "lawn.png", &format!("name={name}"), "-o", "My\nÎle = x.ZIP"]).unwrap();
    zip::ZipArchive::new(fs::File::open(folder.join("My\nÎle = x.ZIP")).unwrap())
        .unwrap()
        .extract(world.path("worldmods"))
        .unwrap();
    assert!(image::open(world.path("worldmods/imagemap_my_ile_x/screenshot.png")).is_ok());
    let mut server = world.start();
    assert_eq!(server.chat("/imagemap list"), format!("\"{name}\": 5 × 5 nodes at 0,0"));
    let keys: Vec<String> = server.lua("local keys = Settings(core.get_modpath('imagemap_my_ile_x') .. '/mod.conf'):get_names() table.sort(keys) return keys");
    assert_eq!(keys, ["description", "min_minetest_version", "name", "supported_games", "title"]);
}

/// Plays a world in the real client, and gives what the driver answers.
fn play(world: &Path, script: &str) -> String {
    copy_folder(&project("tools/driver"), &world.join("worldmods/driver"));
    fs::create_dir(world.join("driver")).unwrap();
    fs::write(world.join("driver/request.lua"), script).unwrap();
    let (_client, started) = (Client::play(world), Instant::now());
    while !world.join("driver/answer.json").exists() && started.elapsed() < Duration::from_secs(180) {
        std::thread::sleep(Duration::from_millis(100));
    }
    fs::read_to_string(world.join("driver/answer.json")).unwrap()
}

fn a_dropped_photo_is_a_world_to_play() {
    let home = TempDir::new().unwrap();
    let path = |name: &str| home.path().join(name);
    fs::write(path("my island.jpg"), imagemap_tools::photo::Photo::default().jpeg()).unwrap();
    assert_says(
        &cli(home.path(), &["my island.jpg"]).unwrap(),
        &["Minetest Game", "\"my island\"", "Play Game"],
    );
    assert_says(&cli(home.path(), &["my island.jpg", "size=50"]).unwrap(), &["\"my island 2\""]);
    let world = path(".minetest/worlds/my island");
    assert_says(
        &fs::read_to_string(world.join("worldmods/imagemap_my_island/credits.txt")).unwrap(),
        &["rules=photo"],
    );
    assert_says(&fs::read_to_string(world.join("world.mt")).unwrap(), &["gameid = minetest\n"]);
    let script = "local player = wait_for(function() return core.get_player_by_name('singleplayer') end)
        sleep(8)
        local far = vector.new(900, 1, 0)
        emerge(far, far)
        local under = core.get_node(vector.offset(player:get_pos(), 0, -0.5, 0)).name
        return table.concat({under, player:get_hp(), core.get_node(far).name, chat('/imagemap where', 'singleplayer')}, ' ')";
    let answer = play(&world, script);
    assert_says(&answer, &[&format!("default:dirt_with_grass 20 {WATER} You are on")]);
}

fn nothing_but_a_pack_is_overwritten() {
    let home = TempDir::new().unwrap();
    let (path, run) = (
        |name: &str| home.path().join(name),
        |line: &str| cli(home.path(), &line.split(' ').collect::<Vec<_>>()),
    );
    plain(5, 5, GREEN).save(path("lawn.png")).unwrap();
    fs::create_dir_all(path(".var/app/org.luanti.luanti/.minetest/games/mineclonia")).unwrap();
    fs::write(path(".var/app/org.luanti.luanti/.minetest/games/mineclonia/game.conf"), "title = Mineclonia")
        .unwrap();
    assert_says(
        &run("lawn.png").unwrap(),
        &["Mineclonia", ".var/app/org.luanti.luanti/.minetest/worlds/lawn"],
    );
    run("world lawn.png -o old --game other").unwrap();
    assert_says(&fs::read_to_string(path("old/world.mt")).unwrap(), &["gameid = other\n"]);
    assert_succeeds(std::process::Command::new("zip").args(["-qr", "old.zip", "old"]).current_dir(&home));
    for line in [
        "pack lawn.png -o again",
        "pack lawn.png -o again",
        "pack lawn.png -o again.zip",
        "pack lawn.png -o again.zip",
    ] {
        run(line).unwrap();
    }
    for (line, advice) in [
        ("world lawn.png -o old", "never overwritten"),
        ("world lawn.png -o new --game a\nb", "no game's id"),
        ("pack lawn.png -o old", "is no pack"),
        ("pack lawn.png -o old.zip", "is no pack"),
        ("pack lawn.png check=true -o new", "imagemap info"),
        ("pack lawn.png -o lawn.png", "is no pack"),
        ("pack lawn.png size=20000 -o new", "250 million"),
        ("pakc lawn.png", "neither a file nor a command"),
    ] {
        assert_says(&run(line).unwrap_err(), &[advice]);
    }
    assert!(!path("new").exists() && image::open(path("lawn.png")).is_ok());
}
