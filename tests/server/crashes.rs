//! Servers that are killed, or run out of disk, in the middle of a job.

use crate::history::{AROUND_HOME, HOME, with_lawn};
use imagemap_tests::checks::*;
use imagemap_tests::inputs::{BLUE, GREEN, plain, random_numbers};
use imagemap_tests::scene::{Picture, village};
use imagemap_tools::{Area, Engine, Server, World};
use std::thread::sleep;
use std::time::Duration;

on_both_engines!(
    twenty_kills_each_leave_a_whole_world,
    a_replay_leaves_what_was_built_since,
    a_job_is_finished_after_a_crash_or_a_shutdown,
    a_kill_during_a_rollback_ends_in_the_old_world,
    a_shutdown_during_a_rollback_leaves_no_node_or_shadow,
    an_import_and_a_build_go_on_by_themselves,
    a_store_that_cannot_grow_loses_nothing,
);

const UNTIL_IDLE: &str = "wait_for(function() return not imagemap.status().busy end)";

/// Kills the server as a crash would. Also says whether the next start has work to finish.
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
    let mut fraction = move || random(1000) as f64 / 1000.0;
    let area = expected.owned.grown(3);
    let mut server = world.start();
    let old = Picture::take(&mut server, area);
    server.load("noisy.png");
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
            // By the job's progress and not by the clock, so that a busy machine is killed in the same places.
            let percent = if is_after_the_end(command) { 101.0 } else { 80.0 * fraction() - 10.0 };
            let was_running: bool = server.lua(&format!(
                "assert(command('{command}'))
                wait_for(function()
                    local done = select(2, command('status')):match('Rebuilding.* (%d+)%%')
                    return not imagemap.status().busy or tonumber(done or -1) >= {percent}
                end)
                return imagemap.status().busy"
            ));
            if !was_running {
                sleep(Duration::from_secs_f64(5.0 * fraction()));
            }
            kills_while_undoing += i32::from(was_running && command == "undo");
            server = kill_and_restart(server, &world).0;
            assert_eq!(server.status()["maps"].is_null(), command == "undo", "round {round}");
            whole.assert_shown(&mut server);
        }
        assert_clean_log(&server.stop());
    }
    assert!(kills_while_undoing >= 5, "{kills_while_undoing}");
}

fn a_replay_leaves_what_was_built_since(engine: &Engine) {
    let mut world = with_lawn(World::new(engine, "singlenode"), 40);
    world.set("server_map_save_interval", 2);
    // A save in the job's last second cannot be told from one before it by the time alone.
    for saved_time in [None, Some("game_time = 0")] {
        let mut server = world.start();
        server.emerge(AROUND_HOME);
        server.run("await_save()");
        server.run(&format!("chat('/imagemap load lawn.png') {HOME} await_save()"));
        let home = Picture::take(&mut server, AROUND_HOME);
        drop(server);
        if let Some(line) = saved_time {
            let text = std::fs::read_to_string(world.path("env_meta.txt")).unwrap();
            world.write(
                "env_meta.txt",
                text.replace(text.lines().find(|setting| setting.starts_with("game_time")).unwrap(), line),
            );
        }
        let mut server = world.start();
        server.run(UNTIL_IDLE);
        home.assert_shown(&mut server);
        server.chat("/imagemap undo");
        server.chat("/imagemap redo");
        home.assert_shown(&mut server);
        server.chat("/imagemap undo");
        assert_nodes(&server.read(AROUND_HOME), |_| Some("air"));
        assert_clean_log(&server.stop());
    }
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
    let mut server = world.start_with("plateau.png", &plateau);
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
        shorten_steps()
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
    let mut server = world.start_with("lawn.png", &plain(20, 20, GREEN));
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
