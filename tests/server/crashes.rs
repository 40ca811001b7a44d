//! Servers that are killed, or run out of disk, in the middle of a job.

use crate::checks::*;
use crate::scene::{Picture, village};
use crate::support::{BLUE, GREEN, plain, random_numbers};
use imagemap_tools::{Area, Engine, Server, World};
use std::thread::sleep;
use std::time::{Duration, Instant};

on_both_engines!(
    twenty_kills_each_leave_a_whole_world,
    a_job_is_finished_after_a_crash_or_a_shutdown,
    a_kill_during_a_rollback_ends_in_the_old_world,
    a_shutdown_during_a_rollback_leaves_no_node_or_shadow,
    an_import_and_a_build_go_on_by_themselves,
    a_store_that_cannot_grow_loses_nothing,
);

const UNTIL_IDLE: &str = "wait_for(function() return not imagemap.status().busy end)";

/// As a crash would. Also says whether the next start has work to finish.
fn kill_and_restart<'a>(server: Server<'a>, world: &'a World) -> (Server<'a>, bool) {
    drop(server);
    let mut server = world.start();
    server.run(UNTIL_IDLE);
    assert!(server.status()["error"].is_null(), "{}", server.log());
    let was_busy = server.lua("return was_busy_at_start");
    (server, was_busy)
}

fn twenty_kills_each_leave_a_whole_world(engine: &Engine) {
    let ((mut world, expected), mut random) = (village(engine), random_numbers(5));
    let mut share = move || random(1000) as f64 / 1000.0;
    let area = expected.owned.grown(3);
    let mut server = world.start();
    let (old, started) = (Picture::take(&mut server, area), Instant::now());
    server.load("noisy.png");
    let duration = started.elapsed();
    let new = Picture::take(&mut server, area);
    assert_map(&mut server, &expected);
    server.chat("/imagemap undo");
    server.stop();

    // Ten rounds of a load and an undo. Frequent saves leave half-written worlds, and rare ones lose whole jobs.
    let mut kills_while_undoing = 0;
    for round in 0..10 {
        let is_after_the_end = |command| round < 5 && command != "undo" || round == 0;
        world.set("server_map_save_interval", if round % 2 == 0 { 5.3 } else { 0.2 });
        let mut server = world.start();
        for (command, whole) in [("load noisy.png", &new), ("undo", &old)] {
            server.run(&format!("assert(command('{command}'))"));
            if is_after_the_end(command) {
                server.run(UNTIL_IDLE);
                sleep(Duration::from_secs_f64(5.0 * share()));
            } else {
                sleep(duration.mul_f64(0.6 * share()));
            }
            let was_running = server.status()["busy"] == true;
            kills_while_undoing += i32::from(was_running && command == "undo");
            let resumed;
            (server, resumed) = kill_and_restart(server, &world);
            assert!(resumed || !was_running, "round {round}: {command} was not taken up again");
            whole.assert_shown(&mut server);
        }
        assert_clean_log(&server.stop());
    }
    assert!(kills_while_undoing >= 5, "{kills_while_undoing}");
}

fn a_job_is_finished_after_a_crash_or_a_shutdown(engine: &Engine) {
    let (mut world, expected) = village(engine);
    world.set("server_map_save_interval", 0.3);
    let mut server = world.start();
    let old = Picture::take(&mut server, expected.owned.grown(3));
    server.run("assert(imagemap.load('noisy.png')) until_rebuilt(30)");
    drop(server);
    let mut server = world.start();
    server.run("until_rebuilt(45) core.request_shutdown()");
    server.await_exit();

    let mut server = world.start();
    server.run(UNTIL_IDLE);
    assert_says(&server.log(), &["Finished an interrupted job"]);
    assert_map(&mut server, &expected);
    server.chat("/imagemap undo");
    old.assert_shown(&mut server);
    assert_clean_log(&server.stop());
}

fn a_kill_during_a_rollback_ends_in_the_old_world(engine: &Engine) {
    let (mut world, expected) = village(engine);
    world.set("server_map_save_interval", 0.2);
    let mut server = world.start();
    let old = Picture::take(&mut server, expected.owned.grown(3));
    server.run("assert(command('load noisy.png')) until_rebuilt(60) assert(command('cancel')) sleep(0.3)");
    let (mut server, resumed) = kill_and_restart(server, &world);
    assert!(resumed && server.status()["maps"].is_null());
    old.assert_shown(&mut server);
}

/// The land under a half-built hill is shaded, though nothing has been written there. The next start builds
/// the hill again before it takes it away.
fn a_shutdown_during_a_rollback_leaves_no_node_or_shadow(engine: &Engine) {
    let (world, _) = village(engine);
    // With some sea, the map reaches down to the old land.
    let mut plateau = plain(100, 100, GREEN);
    plateau.put_pixel(0, 0, BLUE);
    world.add_picture("plateau.png", &plateau);
    let mut server = world.start();
    server.emerge(Area { min: [-70, 0, -70], max: [70, 200, 70] });
    let old = Picture::take(&mut server, Area { min: [-53, 0, -53], max: [53, 60, 53] });
    server.run(
        "local open, is_overhung = {}, false
        for z = -16, 48, 16 do
            for _, x in ipairs({-40, 0, 49}) do
                local pos = vector.new(x, 47, z)
                open[#open + 1] = core.get_node_light(pos, 0.5) == 15 and pos or nil
            end
        end
        assert(command('load plateau.png height=200'))
        until_rebuilt(30)
        wait_for(function()
            for _, pos in ipairs(open) do
                is_overhung = is_overhung or core.get_node(pos).name == 'air' and core.get_node_light(pos, 0.5) < 15
            end
            return is_overhung or not imagemap.status().busy
        end)
        assert(is_overhung)
        assert(command('cancel'))
        sleep(0.01)
        core.request_shutdown()",
    );
    server.await_exit();

    let mut server = world.start();
    server.run(UNTIL_IDLE);
    assert!(server.lua::<bool>("return was_busy_at_start") && server.status()["maps"].is_null());
    old.assert_shown(&mut server);
}

fn an_import_and_a_build_go_on_by_themselves(engine: &Engine) {
    let world = World::new(engine, "singlenode");
    world.add_picture("lawn.png", &plain(20, 20, GREEN));
    let mut server = world.start();
    server.run("assert(command('load lawn.png size=12000 at=9000,9000 name=wide'))");
    assert!(server.status()["maps"].is_null());
    let (mut server, resumed) = kill_and_restart(server, &world);
    assert!(resumed && server.bounds().size()[0] == 12000);

    server.load("lawn.png size=400");
    server.run("assert(command('build lawn')) sleep(0.3) assert(imagemap.status().busy)");
    let (mut server, resumed) = kill_and_restart(server, &world);
    let corner: String = server.lua("return core.get_node(vector.new(199, 14, 199)).name");
    assert!(resumed && corner == "default:dirt_with_grass");
    server.stop();
    assert!(!world.start().lua::<bool>("return was_busy_at_start"));
}

fn a_store_that_cannot_grow_loses_nothing(engine: &Engine) {
    let (mut world, expected) = village(engine);
    // The limit is on every file, and the engine stops if it cannot save.
    world.set("server_map_save_interval", 1000);
    world.set("server_unload_unused_data_timeout", 1000);
    let mut server = world.start();
    let old = Picture::take(&mut server, expected.owned.grown(3));
    server.limit("--fsize=150000:");
    assert_says(&server.chat("/imagemap load noisy.png"), &["world.sqlite cannot be", "disk has room"]);
    server.limit("--fsize=unlimited:");
    server.load("noisy.png size=4 at=900,0 name=next");
    while server.chat("/imagemap undo").contains("Undid") {}
    old.assert_shown(&mut server);
}
