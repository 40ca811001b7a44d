//! The lock.

use super::{HOSTS, Host, TOWN, pupil};
use imagemap_tests::checks::{assert_clean_log, assert_says};
use imagemap_tests::client::Client;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::{GREEN, plain};
use imagemap_tests::packing::pack;
use imagemap_tools::{Engine, Server, World};

on_both_engines!(it_outlasts_a_crash);

tests![a_pupil_cannot_dig_but_opens_doors, one_lock_covers_the_mod_and_a_pack_and_stops_no_job];

fn is_protected(server: &mut Server, at: &str, name: &str) -> bool {
    server.lua(&format!("return core.is_protected(vector.new({at}), '{name}')"))
}

fn it_outlasts_a_crash(engine: &Engine) {
    for host in HOSTS {
        let world = host.world(engine, TOWN, |_| {});
        let mut server = host.start(&world, TOWN);
        assert_says(&pupil(&mut server, "lock"), &["permission"]);
        assert!(!is_protected(&mut server, "0, 3, 0", "pupil"));
        assert_says(&server.chat("/imagemap lock"), &["locked"]);
        drop(server);
        let mut server = host.start(&world, TOWN);
        let asked = [
            ("0, 3, 0", "pupil"),
            ("0, -300, 0", "pupil"),
            ("0, 3, 0", ""),
            ("0, 3, 0", "admin"),
            ("400, 3, 0", "pupil"),
        ];
        assert_eq!(
            asked.map(|(at, name)| is_protected(&mut server, at, name)),
            [true, true, true, false, false]
        );
        assert_says(&pupil(&mut server, "unlock"), &["permission"]);
        server.chat("/imagemap unlock");
        assert!(!is_protected(&mut server, "0, 3, 0", "pupil"));
        assert_clean_log(&server.stop());
    }
}

fn a_pupil_cannot_dig_but_opens_doors() {
    for host in HOSTS {
        let world = host.world(&system_engine(), TOWN, |_| {});
        let mut server = host.start(&world, TOWN);
        let _client = Client::join(&mut server, "pupil");
        server.chat("/imagemap lock");
        let [closed, dug, opened, told]: [String; 4] = server.lua(
            "local min, max = vector.new(-5, -5, -45), vector.new(25, 20, -20)
            emerge(min, max)
            local door = core.find_nodes_in_area(min, max, 'group:door')[1]
            local closed = core.get_node(door)
            core.node_dig(door, closed, player)
            local dug = core.get_node(door).name
            core.item_place(ItemStack(), player, {type = 'node', under = door, above = door})
            return {closed.name, dug, core.get_node(door).name, told}",
        );
        assert!(dug == closed && opened != closed && opened.contains("door"), "{closed} {dug} {opened}");
        assert_says(&told, &["This map is locked"]);
        assert_clean_log(&server.stop());
    }
}

fn one_lock_covers_the_mod_and_a_pack_and_stops_no_job() {
    let world = World::new(&system_engine(), "singlenode");
    world.add_picture("lawn.png", &plain(30, 20, GREEN));
    pack(&world, "lawn.png at=100,0", &world, "lawn");
    // With a mod that protects land, a job looks for claims.
    world.write("worldmods/claims/init.lua", "local before = core.is_protected
        function core.is_protected(pos, name) return pos.x == -100 and name ~= 'owner' or before(pos, name) end");
    let mut server = Host::Mod.start(&world, "lawn.png name=first");
    server.chat("/imagemap lock");
    assert!(is_protected(&mut server, "0, 3, 0", "pupil") && is_protected(&mut server, "100, 3, 0", "pupil"));
    server.load("lawn.png name=first size=20");
    server.load("lawn.png name=second at=100,0");
    assert_says(&server.chat("/imagemap load lawn.png at=-100,0"), &["protected land"]);
    assert!(is_protected(&mut server, "0, 3, 0", "pupil"));
}
