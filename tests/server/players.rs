//! A real client in the world.

use image::{Rgba, imageops};
use imagemap_tests::checks::*;
use imagemap_tests::client::Client;
use imagemap_tests::inputs::{BLUE, GREEN, plain, wooded};
use imagemap_tools::{Engine, Server, World};

on_both_engines!(
    the_caller_sees_progress_and_ends_on_dry_ground,
    nobody_is_left_buried_or_falling,
    singlenode_players_start_on_the_map,
    nobody_falls_while_there_is_no_map,
    a_player_who_falls_through_the_void_is_caught,
    nobody_is_left_in_lava_or_deep_water,
    a_client_sees_distant_land_come_and_go,
);

/// Waits until the player has stood still and unhurt on grass at that height, and gives X and Z.
#[track_caller]
fn assert_stands_at(server: &mut Server, ground: i32) -> [i32; 2] {
    server.lua(&format!(
        "local function stands()
            local pos = player:get_pos()
            return math.abs(pos.y - {ground} - 0.5) < 0.1 and core.get_node(vector.offset(pos, 0, -0.5, 0)).name == 'default:dirt_with_grass'
        end
        local since = core.get_us_time()
        within(60, function()
            since = stands() and since or core.get_us_time()
            return core.get_us_time() > since + 1.5e6
        end, function() return core.pos_to_string(player:get_pos()) end)
        assert(player:get_hp() == 20, 'hurt')
        return {{math.round(player:get_pos().x), math.round(player:get_pos().z)}}"
    ))
}

fn the_caller_sees_progress_and_ends_on_dry_ground(engine: &Engine) {
    let mut world = wooded(engine, "v7");
    world.set("default_privs", "interact, imagemap");
    let mut atoll = plain(200, 200, GREEN);
    imageops::replace(&mut atoll, &plain(40, 40, BLUE), 80, 80);
    let mut server = world.start_with("atoll.png", &atoll);
    server.run("emerge(vector.new(-100, -40, -100), vector.new(100, 60, 100))");
    let _client = Client::join(&mut server, "child");
    let bar = "local function bar()
        for id = 0, 30 do
            local element = player:hud_get(id)
            if element and (element.text or ''):find('%d%%$') then return element.text end
        end
    end";
    let shown: String = server.lua(&format!(
        "{bar}
        assert(core.registered_chatcommands.imagemap.func('child', 'load atoll.png'))
        local shown = within(60, bar)
        wait_for(function() return not imagemap.status().busy end)
        assert(not bar())
        return shown"
    ));
    assert_says(&shown, &["%"]);
    let arrival = assert_stands_at(&mut server, 14);
    assert!(arrival.iter().all(|axis| axis.abs() < 25));

    server.run("player:set_pos(vector.new(70, 14.5, -60)) sleep(1) chat('/imagemap load atoll.png at=here size=9 name=spot height=50', 'child')");
    assert_eq!(server.bounds().min[0], 66);
    assert_stands_at(&mut server, 27);
    server.run("chat('/imagemap goto atoll', 'child')");
    assert_eq!(assert_stands_at(&mut server, 14), arrival);
    assert_clean_log(&server.stop());
}

fn nobody_is_left_buried_or_falling(engine: &Engine) {
    let world = wooded(engine, "v7");
    // The puddle makes the map own its ground down to below the sea.
    let mut lawn = plain(600, 600, GREEN);
    lawn.put_pixel(0, 0, BLUE);
    let mut server = world.start_with("lawn.png", &lawn);
    server.load("lawn.png height=200");
    // The engine picks a spawn point by its own land, which is now deep under the map's.
    let client = Client::join(&mut server, "bystander");
    let place = assert_stands_at(&mut server, 102);
    for (height, ground) in [(25, 14), (100, 52)] {
        server.load(&format!("lawn.png height={height}"));
        assert_eq!(assert_stands_at(&mut server, ground), place);
    }
    for (command, ground) in [("undo", 14), ("undo", 102), ("redo", 14)] {
        server.chat(&format!("/imagemap {command}"));
        assert_eq!(assert_stands_at(&mut server, ground), place);
    }
    server.run("core.kick_player('bystander') wait_for(function() return not core.get_player_by_name('bystander') end)");
    drop(client);
    server.load("lawn.png height=150");
    let _client = Client::join(&mut server, "bystander");
    assert_eq!(assert_stands_at(&mut server, 77), place);
    assert_clean_log(&server.stop());
}

fn singlenode_players_start_on_the_map(engine: &Engine) {
    let world = World::new(engine, "singlenode");
    let mut server = world.start_with("lawn.png", &plain(41, 41, GREEN));
    server.load("lawn.png at=700,-300");
    let _client = Client::join(&mut server, "newcomer");
    assert_eq!(assert_stands_at(&mut server, 14), [700, -300]);
    for (before_death, place) in [
        ("player:set_pos(vector.new(0, 0, 0))", [700, -300]),
        ("core.settings:set('static_spawnpoint', '690,15,-290')", [690, -290]),
        (
            "core.settings:remove('static_spawnpoint') beds.spawn.newcomer = vector.new(710, 15, -310)",
            [710, -310],
        ),
    ] {
        server.run(&format!("{before_death} player:set_hp(0) sleep(0.5) player:respawn()"));
        assert_eq!(assert_stands_at(&mut server, 14), place);
    }
    assert_clean_log(&server.stop());
}

/// Notes in `was_hurt` any damage that gets through.
const NOTE_DAMAGE: &str = "was_hurt = false
    core.register_on_player_hpchange(function(_, change) was_hurt = was_hurt or change < 0 end)";

#[track_caller]
fn assert_hovers(server: &mut Server) {
    let fall: f64 =
        server.lua("sleep(4) local y = player:get_pos().y sleep(3) return y - player:get_pos().y");
    assert!(fall.abs() < 1.0 && server.lua::<f64>("return player:get_pos().y") > -10.0, "{fall}");
}

fn nobody_falls_while_there_is_no_map(engine: &Engine) {
    let mut world = World::new(engine, "singlenode");
    world.set("default_privs", "interact, imagemap");
    let mut server = world.start_with("lawn.png", &plain(41, 41, GREEN));
    server.run(NOTE_DAMAGE);
    let _client = Client::join(&mut server, "child");
    assert_hovers(&mut server);
    server.run("chat('/imagemap load lawn.png', 'child')");
    assert_eq!(assert_stands_at(&mut server, 14), [0, 0]);
    server.chat("/imagemap undo");
    assert_hovers(&mut server);
    // Someone else's map, far away.
    server.load("lawn.png at=300,0");
    assert_eq!(assert_stands_at(&mut server, 14), [300, 0]);
    assert!(server.lua::<bool>("return not was_hurt and player:get_physics_override().gravity == 1"));
    assert_clean_log(&server.stop());
}

fn a_player_who_falls_through_the_void_is_caught(engine: &Engine) {
    let mut world = World::new(engine, "singlenode");
    world.set("default_privs", "interact, imagemap");
    let mut server = world.start_with("lawn.png", &plain(41, 41, GREEN));
    server.load("lawn.png at=-500,0 name=first");
    server.run(NOTE_DAMAGE);
    let _client = Client::join(&mut server, "child");
    // They have walked off the edge. Stone then comes under them, by their own load and by someone else's.
    for (x, caller) in [(0, "child"), (400, "admin")] {
        server.run(&format!(
            "sleep(6)
            player:set_pos(vector.new({x}, -100, 0))
            within(60, function() return player:get_velocity().y < -25 end)
            highest = -math.huge
            core.register_globalstep(function() highest = math.max(highest, player:get_pos() and player:get_pos().y or 0) end)
            chat('/imagemap load lawn.png at={x},0 name=at{x}', '{caller}')"
        ));
        assert_eq!(assert_stands_at(&mut server, 14), [x, 0]);
        assert!(server.lua::<bool>("return highest < 20 and not was_hurt"));
    }
}

fn nobody_is_left_in_lava_or_deep_water(engine: &Engine) {
    let (world, lawn) = (World::new(engine, "singlenode"), plain(61, 61, GREEN));
    world.add_picture("lawn.png", &lawn);
    for (name, colour) in [("lava.png", Rgba([255, 0, 0, 255])), ("pond.png", BLUE)] {
        let mut picture = lawn.clone();
        imageops::replace(&mut picture, &plain(21, 21, colour), 20, 20);
        world.add_picture(name, &picture);
    }
    world.add_picture("inferno.png", &plain(61, 61, Rgba([255, 0, 0, 255])));
    world.write(
        "imagemap/lake.lua",
        "function is_water(px) return px.R > 200 or default.is_water(px) end
        function get_node(px) return px.R > 200 and 'lava' or nil end",
    );
    world.write("imagemap/crust.lua", "function get_node(px) return px.R > 200 and 'lava' or nil end");
    let mut server = world.start();
    server.load("lawn.png");
    server.run(NOTE_DAMAGE);
    let _client = Client::join(&mut server, "child");
    for arguments in
        ["lava.png rules=lake.lua", "lava.png rules=crust.lua", "pond.png", "inferno.png rules=lake.lua"]
    {
        server.load("lawn.png");
        server.run("chat('/imagemap goto lawn', 'child') player:set_pos(vector.new(0, 14.5, 0)) sleep(4)");
        server.load(&format!("{arguments} name=lawn"));
        // For longer than anyone is shielded.
        let under: String =
            server.lua("sleep(7) return core.get_node(vector.offset(player:get_pos(), 0, -0.5, 0)).name");
        let safe = if arguments.starts_with("inferno") {
            &["air"][..]
        } else {
            &["default:dirt_with_grass", "default:sand"]
        };
        assert!(
            safe.contains(&under.as_str()) && !server.lua::<bool>("return was_hurt"),
            "{arguments}: {under}"
        );
    }
    assert_clean_log(&server.stop());
}

fn a_client_sees_distant_land_come_and_go(engine: &Engine) {
    const LOOKOUT: &str = "
        local said
        core.register_globalstep(function()
            local node = core.localplayer and core.get_node_or_nil({x = 0, y = 52, z = 86})
            if node and node.name ~= said then
                said = node.name
                core.send_chat_message(said)
            end
        end)";
    let mut world = World::new(engine, "singlenode");
    world.set("csm_restriction_flags", 0);
    let mut server = world.start_with("lawn.png", &plain(11, 11, GREEN));
    server.load("lawn.png height=100");
    // The tower's place is plain air at first, and the engine has noted that by the time it has saved.
    server.run("emerge(vector.new(-33, 47, 47), vector.new(48, 128, 128)) await_save()");
    server.run(
        "core.register_on_chat_message(function(name, line) seen = name == 'child' and line or seen end)",
    );
    let _client = Client::join_with(&mut server, "child", Some(LOOKOUT));
    let until_seen = |name| {
        format!("within(60, function() return seen == '{name}' end, function() return tostring(seen) end)")
    };
    server.load("lawn.png name=tower at=0,90 height=100");
    server.run(&format!(
        "seen = seen or false player:set_look_horizontal(0) {}",
        until_seen("default:dirt_with_grass")
    ));
    server.load("lawn.png name=tower at=0,90 height=10");
    server.run(&until_seen("air"));
}
