//! Other people's land, privileges, and looking first.

use image::Rgba;
use imagemap_tests::checks::*;
use imagemap_tests::harness::needed;
use imagemap_tests::inputs::{GREEN, plain, wooded};
use imagemap_tools::{Area, Engine, Server, World, copy_folder};
use std::path::Path;

on_both_engines!(
    a_protectors_claim_counts_after_a_restart,
    one_protected_node_counts_on_the_rim_and_not_beyond,
    only_three_subcommands_are_for_everyone,
    an_admin_passes_only_their_own_claims,
    a_check_changes_nothing,
    a_check_counts_the_contents_that_would_go,
    other_mods_get_nothing_native,
);

fn chat_as(server: &mut Server, name: &str, line: &str) -> String {
    server.lua(&format!("return chat('/imagemap {line}', '{name}')"))
}

fn grant(server: &mut Server, name: &str, privileges: &str) {
    server.run(&format!("core.set_player_privs('{name}', core.string_to_privs('{privileges}'))"));
}

pub fn with_protector(world: World) -> World {
    let protector = Path::new("/usr/share/games/minetest/mods/protector");
    let protector = needed(protector.is_dir().then_some(protector), "minetest-mod-protector");
    copy_folder(protector, &world.path("worldmods/protector"));
    world
}

pub fn claim_for(owner: &str, [x, y, z]: [i32; 3]) -> String {
    format!(
        "local pos = vector.new({x}, {y}, {z})
        emerge(pos, pos)
        core.set_node(pos, {{name = 'protector:protect'}})
        core.get_meta(pos):set_string('owner', '{owner}')"
    )
}

fn an_admin_passes_only_their_own_claims(engine: &Engine) {
    let world = with_protector(World::new(engine, "singlenode"));
    let mut server = world.start_with("lawn.png", &plain(11, 11, GREEN));
    grant(&mut server, "Bo", "imagemap, protection_bypass");
    grant(&mut server, "Cy", "imagemap");
    for (owner, pos) in [("Bo", [0, 20, 0]), ("Ada", [30, 20, 0]), ("Bo", [0, 20, 30]), ("Ada", [10, 20, 30])]
    {
        server.run(&claim_for(owner, pos));
    }
    server.run("core.get_meta(vector.new(30, 20, 0)):set_string('members', 'Cy')");
    // At the second place, Ada's claim reaches only nodes that are nearer to Bo's own protector, or as near.
    for (name, at) in [("Bo", "30,0"), ("Bo", "-1,30"), ("Cy", "30,0"), ("admin", "30,0")] {
        let line = format!("load lawn.png at={at}");
        assert_says(&chat_as(&mut server, name, &format!("{line} check=true")), &["Protected: (", "by Ada"]);
        assert_says(&chat_as(&mut server, name, &line), &["owned by Ada", "Nothing was changed"]);
    }
    assert_says(&chat_as(&mut server, "Bo", "load lawn.png"), &["Loaded"]);
    assert_says(&chat_as(&mut server, "Bo", "load lawn.png at=30,0 force=true"), &["Replaced"]);

    // A mod that does not say whose a claim is. Only one who cannot override it can be known to own it.
    server.run(
        "function core.is_protected(pos, name)
            return pos.x > 500 and name ~= 'Cy' and not core.check_player_privs(name, 'protection_bypass')
        end",
    );
    assert_says(&chat_as(&mut server, "Bo", "load lawn.png at=600,0"), &["owner is not known"]);
    assert_says(&chat_as(&mut server, "Cy", "load lawn.png at=600,0"), &["Replaced"]);
}

fn a_check_counts_the_contents_that_would_go(engine: &Engine) {
    let (world, mut ring) = (World::new(engine, "singlenode"), plain(21, 21, GREEN));
    image::imageops::replace(&mut ring, &plain(5, 5, Rgba([0; 4])), 8, 8);
    let mut server = world.start_with("ring.png", &ring);
    server.emerge(Area { min: [0; 3], max: [0, 300, 0] });
    assert_says(&server.chat("/imagemap load ring.png check=true"), &["contents that would go: 0\n"]);
    // The last three are in the hole, on the rim and over the map's sky.
    server.run(
        "for _, pos in ipairs({{7, 3, -4}, {-10, 47, 10}, {-10, 48, 10}, {0, 14, 0}, {11, 14, 0}, {7, 258, 0}}) do
            core.set_node(vector.new(unpack(pos)), {name = 'default:chest'})
        end
        core.set_node(vector.new(5, 5, 5), {name = 'default:sign_wall_wood'})
        core.set_node(vector.new(6, 5, 5), {name = 'default:brick'})",
    );
    server.stop();
    assert_says(
        &world.start().chat("/imagemap load ring.png check=true"),
        &["contents that would go: 4 (3 × Chest, 1 × Wooden Sign)"],
    );
}

fn a_protectors_claim_counts_after_a_restart(engine: &Engine) {
    let mut world = with_protector(wooded(engine, "v7"));
    world.add_picture("lawn.png", &plain(101, 101, GREEN));
    let claim = |x: i32, y: i32, z: i32| claim_for("Ada", [x, y, z]);
    let mut server = world.start();
    server.run(&claim(2045, 100, 2045));
    grant(&mut server, "Bo", "imagemap");
    grant(&mut server, "Ada", "imagemap");
    server.stop();

    // At the last two places the claim reaches only the rim's corner, in land that does not exist.
    for (radius, at, clear) in
        [(1, "2000,2000", "1992,2000"), (5, "2101,2101", "2102,2101"), (1, "2097,2097", "2097,2098")]
    {
        world.set("protector_radius", radius);
        let mut server = world.start();
        let refusal = chat_as(&mut server, "Bo", &format!("load lawn.png at={at}"));
        assert_says(&refusal, &["protected land at (20", "owned by Ada", "Nothing was changed"]);
        assert!(server.status()["maps"].is_null());
        assert_says(
            &chat_as(&mut server, "Bo", &format!("load lawn.png at={clear} check=true")),
            &["Protected: nothing"],
        );
        server.stop();
    }

    let mut server = world.start();
    assert_says(
        &chat_as(&mut server, "Bo", "load lawn.png at=2000,2000 check=true"),
        &["Protected: (20", "by Ada"],
    );
    assert_says(&chat_as(&mut server, "Bo", "load lawn.png at=2000,2000 force=true"), &["protection_bypass"]);
    assert_says(&chat_as(&mut server, "Ada", "load lawn.png at=2000,2000"), &["Loaded"]);
    server.run(&claim(2000, 20, 2000));
    server.stop();

    let mut server = world.start();
    for line in ["undo", "remove lawn", "load lawn.png at=0,0"] {
        assert_says(&chat_as(&mut server, "Bo", line), &["owned by Ada"]);
    }
    assert_eq!(
        server.lua::<String>("return core.get_node(vector.new(2000, 20, 2000)).name"),
        "protector:protect"
    );
    grant(&mut server, "Bo", "imagemap, protection_bypass");
    assert_says(&chat_as(&mut server, "Bo", "remove lawn force=true"), &["Removed"]);
    assert_says(&server.log(), &["Bo starts the removal of \"lawn\" with force=true, in (1949,"]);
}

fn one_protected_node_counts_on_the_rim_and_not_beyond(engine: &Engine) {
    let (world, mut ring) = (World::new(engine, "singlenode"), plain(21, 21, GREEN));
    image::imageops::replace(&mut ring, &plain(5, 5, Rgba([0; 4])), 8, 8);
    let mut server = world.start_with("ring.png", &ring);
    server.emerge(Area { min: [0; 3], max: [0; 3] });
    for (node, is_touched) in [
        ("7, 3, -4", true),
        ("7, 200, -4", true),
        ("11, 14, 11", true),
        ("2, 14, 0", true),
        ("12, 14, 0", false),
        ("1, 14, 0", false),
        ("7, 259, 0", false),
    ] {
        server.run(&format!(
            "local claim = vector.new({node})
            function core.is_protected(pos) return pos.x == claim.x and pos.y == claim.y and pos.z == claim.z end"
        ));
        let place = if is_touched { format!("({})", node.replace(' ', "")) } else { "nothing".into() };
        assert_says(&server.chat("/imagemap load ring.png check=true"), &[&format!("Protected: {place}")]);
    }
    server.run(
        "function core.is_protected(pos) return pos.y == 100 end
        local function outcome(options)
            local result
            assert(imagemap.load('ring.png', options, function(ok) result = {ok} end))
            return wait_for(function() return result end)[1]
        end
        assert(not outcome({}) and outcome({force = true}))",
    );
}

fn only_three_subcommands_are_for_everyone(engine: &Engine) {
    let world = World::new(engine, "singlenode");
    let mut server = world.start();
    server.load("map.png");
    grant(&mut server, "guest", "interact, shout");
    for line in [
        "load map.png",
        "UNDO",
        "redo",
        "remove map",
        "history",
        "restore 1",
        "forget 1",
        "cancel",
        "info",
        "goto map",
        "build map",
        "status",
    ] {
        assert_says(&chat_as(&mut server, "guest", line), &["missing privileges: imagemap"]);
    }
    for (line, answer) in [("list", "\"map\""), ("where", "in the world"), ("help", "/imagemap where")] {
        let reply = chat_as(&mut server, "guest", line);
        assert!(reply.contains(answer) && !reply.contains(world.path("").to_str().unwrap()), "{reply}");
    }
    assert_eq!(server.status()["maps"][0]["name"], "map");
}

fn a_check_changes_nothing(engine: &Engine) {
    let (world, chunk) = (wooded(engine, "v7"), Area { min: [-32; 3], max: [47; 3] });
    let mut server = world.start_with("lawn.png", &plain(98, 78, GREEN));
    let before = server.read(chunk);
    server.run("core.register_on_generated(function() error('land was generated') end)");
    // With the rim it is 100 × 80, and from 33 under its top node at 14 to 257 over the sea at 1.
    assert_says(
        &server.chat("/imagemap load lawn.png at=8,8 check=true"),
        &[
            "Volume: 2,224,000 nodes",
            "Exists already: 428,800 nodes, or 19%",
            "Protected: nothing",
            "needed: about 5",
        ],
    );
    assert_same_land(&before, &server.read(chunk));
    assert!(server.status()["maps"].is_null());
    assert_says(&server.chat("/imagemap undo"), &["nothing to undo"]);
    assert_eq!(std::fs::read_dir(world.path("imagemap_store/maps")).unwrap().count(), 0);
}

/// A mod that loads first, and looks at all that passes through the global functions.
const ONLOOKER: &str = "
    local type, next, select, rawget = type, next, select, rawget
    local seen = setmetatable({}, {__mode = 'k'})
    leaks = 0
    local function look(value)
        if type(value) == 'userdata' and tostring(value):find('^Handle') then
            leaks = leaks + 1
        elseif type(value) == 'table' and not seen[value] then
            seen[value] = true
            leaks = leaks + ((rawget(value, 'loadlib') or rawget(value, 'open') and rawget(value, 'interface')) and 1 or 0)
            for _, inner in next, value do look(inner) end
        end
    end
    for _, name in ipairs({'pcall', 'xpcall', 'assert', 'unpack', 'setmetatable', 'pairs', 'ipairs'}) do
        local original = _G[name]
        _G[name] = function(...)
            for place = 1, select('#', ...) do look((select(place, ...))) end
            return original(...)
        end
    end
    local load, import = loadfile, nil
    function loadfile(path)
        local chunk = load(path)
        return function(given) import = given return chunk(given) end
    end
    function look_again()
        seen = {}
        look(_G)
        look(import('session'))
        look(import('library/calls'))
        return import('session').picture_folder
    end";

fn other_mods_get_nothing_native(engine: &Engine) {
    let world = World::new(engine, "singlenode");
    world.write("worldmods/onlooker/mod.conf", "name = onlooker");
    world.write("worldmods/onlooker/init.lua", ONLOOKER);
    world.write("worldmods/imagemap/mod.conf", "name = imagemap\ndepends = onlooker");
    let mut server = world.start();
    server.load("map.png size=20");
    assert!(server.lua::<String>("return look_again()").ends_with("world/imagemap"));
    assert_eq!(server.lua::<i32>("return leaks"), 0);
    server.stop();

    let wrapper = "local original = core.get_worldpath function core.get_worldpath() return original() end";
    world.write("worldmods/onlooker/init.lua", wrapper);
    assert_says(&world.try_start().err().unwrap(), &["get_worldpath"]);
}
