//! A real client in the world.

use crate::checks::*;
use crate::client::Client;
use crate::support::{BLUE, GREEN, plain, wooded};
use imagemap_tools::{Engine, Server, World};

on_both_engines!(
    the_caller_sees_progress_and_ends_on_dry_ground,
    nobody_is_left_buried_or_falling,
    singlenode_players_start_on_the_map,
    a_player_who_falls_through_the_void_is_caught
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
    image::imageops::replace(&mut atoll, &plain(40, 40, BLUE), 80, 80);
    world.add_picture("atoll.png", &atoll);
    let mut server = world.start();
    server.run("emerge(vector.new(-100, -40, -100), vector.new(100, 60, 100))");
    let Some(_client) = Client::join(&mut server, "child") else { return };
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
    world.add_picture("lawn.png", &lawn);
    let mut server = world.start();
    server.load("lawn.png height=200");
    // The engine picks a spawn point by its own land, which is now deep under the map's.
    let Some(client) = Client::join(&mut server, "bystander") else { return };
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
    world.add_picture("lawn.png", &plain(41, 41, GREEN));
    let mut server = world.start();
    server.load("lawn.png at=700,-300");
    let Some(_client) = Client::join(&mut server, "newcomer") else { return };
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

fn a_player_who_falls_through_the_void_is_caught(engine: &Engine) {
    let mut world = World::new(engine, "singlenode");
    world.set("default_privs", "interact, imagemap");
    world.add_picture("lawn.png", &plain(41, 41, GREEN));
    let mut server = world.start();
    let Some(_client) = Client::join(&mut server, "child") else { return };
    server.run(
        "within(60, function() return player:get_velocity().y < -20 end)
        highest = -math.huge
        core.register_globalstep(function() highest = math.max(highest, player:get_pos() and player:get_pos().y or 0) end)
        chat('/imagemap load lawn.png', 'child')
        chat('/imagemap goto lawn', 'child')",
    );
    assert_eq!(assert_stands_at(&mut server, 14), [0, 0]);
    assert!(server.lua::<f64>("return highest") < 20.0);
}
