//! The mod with the program as its helper: what happens when either of the two ends.

use crate::history::{AROUND_HOME, HOME, with_lawn};
use imagemap_tests::checks::*;
use imagemap_tests::harness::{needed, system_engine};
use imagemap_tests::inputs::{GREEN, noisy_painting, plain};
use imagemap_tests::oracle::{DEFAULTS, Expected};
use imagemap_tests::scene::{Picture, village};
use imagemap_tools::{Area, Engine, Server, World, cli, program, project};
use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

on_both_engines!(
    new_chunks_get_their_map_after_the_helper_is_killed,
    a_job_goes_on_after_the_helper_is_killed,
    a_job_that_has_ended_is_not_run_again,
    no_other_mod_gets_hold_of_the_pipes
);

tests![
    without_its_helper_the_server_goes_on_and_says_so,
    the_helper_ends_with_the_server_and_not_before,
    the_helper_ends_itself_when_a_call_is_overdue_and_keeps_its_pipe_private,
    the_route_follows_the_setting_and_any_path_works,
    an_unusable_program_is_explained,
    the_helper_is_reached_from_an_engine_without_luajit,
];

fn with_helper(engine: &Engine) -> World {
    let world = World::new(engine, "singlenode");
    world.install_with_program();
    world
}

#[track_caller]
fn await_end(process: u32) {
    let (started, status) = (Instant::now(), format!("/proc/{process}/status"));
    while fs::read_to_string(&status).is_ok_and(|status| !status.contains("(zombie)")) {
        assert!(started.elapsed() < Duration::from_secs(10), "the helper is still running");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
fn helper_of(server: &Server) -> u32 {
    let helpers = server.helpers();
    assert_eq!(helpers.len(), 1, "{}", server.log());
    helpers[0]
}

fn signal(name: &str, process: u32) {
    assert_succeeds(Command::new("sh").args(["-c", &format!("kill -{name} {process}")]));
}

#[track_caller]
fn kill_helper(server: &Server) {
    let helper = helper_of(server);
    signal("KILL", helper);
    await_end(helper);
}

fn await_recovery(server: &mut Server) {
    server.run("wait_for(function() return not imagemap.status().busy end)");
}

fn new_chunks_get_their_map_after_the_helper_is_killed(engine: &Engine) {
    let (world, painting) = (with_helper(engine), noisy_painting(100, 100, 21));
    world.add_picture("noisy.png", &painting);
    world.add_picture("lawn.png", &plain(9, 9, GREEN));
    let mut server = world.start();
    server.run("assert(imagemap.register_legend('mine', {extends = 'paint'}))");
    server.load("noisy.png");
    kill_helper(&server);
    assert_map(&mut server, &Expected::new(&painting, DEFAULTS));
    await_recovery(&mut server);
    server.chat("/imagemap watch lawn.png at=500,0");
    kill_helper(&server);
    assert_says(&server.chat("/imagemap status"), &["Nothing is being done"]);
    await_recovery(&mut server);
    server.load("lawn.png at=600,0 decorate=true legend=mine");
    kill_helper(&server);
    let log = server.stop();
    assert!(log.matches("is started again").count() == 3 && !log.contains("ERROR"), "{log}");
    assert_eq!(world.start().status()["maps"].as_array().unwrap().len(), 2);
}

fn a_job_that_has_ended_is_not_run_again(engine: &Engine) {
    let mut world = with_lawn(with_helper(engine), 40);
    world.set("server_map_save_interval", 1000);
    let mut server = world.start();
    server.emerge(AROUND_HOME);
    server.load("lawn.png");
    server.run(HOME);
    let home = Picture::take(&mut server, AROUND_HOME);
    kill_helper(&server);
    server.run("command('info') for _ = 1, 20 do assert(not imagemap.status().busy) coroutine.yield() end");
    home.assert_shown(&mut server);
}

fn a_job_goes_on_after_the_helper_is_killed(engine: &Engine) {
    let (world, expected) = village(engine);
    world.install_with_program();
    let mut server = world.start();
    let old = Picture::take(&mut server, expected.owned.grown(3));
    server.run(
        "assert(imagemap.load('noisy.png', nil, function(ok, message) ended = {tostring(ok), message} end))",
    );
    for percent in [0, 15, 50] {
        server.run(&if percent > 0 { format!("until_rebuilt({percent})") } else { String::new() });
        kill_helper(&server);
        server.run("command('info')");
    }
    let [ok, message]: [String; 2] = server.lua("return wait_for(function() return ended end)");
    assert!(ok == "true" && message.starts_with("Loaded"), "{message}");
    assert_map(&mut server, &expected);
    server.run("assert(command('undo')) until_rebuilt(30)");
    kill_helper(&server);
    await_recovery(&mut server);
    assert!(server.status()["error"].is_null(), "{}", server.log());
    old.assert_shown(&mut server);
}

fn without_its_helper_the_server_goes_on_and_says_so() {
    let world = with_helper(&system_engine());
    world.add_picture("lawn.png", &plain(9, 9, GREEN));
    let (mut server, program) = (world.start(), world.path("worldmods/imagemap/imagemap"));
    server.load("lawn.png");
    fs::rename(&program, world.path("away")).unwrap();
    kill_helper(&server);
    server.emerge(Area { min: [0; 3], max: [0; 3] });
    assert_says(&server.log(), &["ERROR", "helper program has stopped"]);
    assert_says(&server.chat("/imagemap undo"), &["helper program has stopped"]);
    fs::rename(world.path("away"), &program).unwrap();
    server.load("lawn.png");
    assert_eq!(
        server.lua::<String>("return core.get_node(vector.new(0, 14, 0)).name"),
        "default:dirt_with_grass"
    );
}

fn the_helper_ends_with_the_server_and_not_before() {
    let world = with_helper(&system_engine());
    let mut server = world.start();
    let helper = helper_of(&server);
    signal("INT", helper);
    server.load("map.png size=20");
    assert_eq!(helper_of(&server), helper);
    assert_clean_log(&server.stop());
    await_end(helper);
    let server = world.start();
    let helper = helper_of(&server);
    drop(server);
    await_end(helper);
}

fn the_helper_ends_itself_when_a_call_is_overdue_and_keeps_its_pipe_private() {
    let mut helper =
        cli().args(["serve", "--deadline", "1", ".", "."]).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = helper.stdout.take().unwrap();
    let [_, _, fifo, _] = [(); 4].map(|()| {
        let mut length = [0; 4];
        answers.read_exact(&mut length).unwrap();
        let mut part = vec![0; u32::from_le_bytes(length) as usize];
        answers.read_exact(&mut part).map(|()| String::from_utf8(part).unwrap()).unwrap()
    });
    let folder = Path::new(&fifo).parent().unwrap();
    assert_eq!(folder.metadata().unwrap().permissions().mode() & 0o777, 0o700);
    let mut calls = fs::File::options().write(true).open(&fifo).unwrap();
    calls.write_all(&[9, 0, 0, 0, 1]).unwrap();
    await_end(helper.id());
    assert!(!helper.wait().unwrap().success() && !folder.exists());
}

fn the_route_follows_the_setting_and_any_path_works() {
    let mut world = with_helper(&system_engine());
    // Windows has no such quotes in a name, and no library.
    let is_windows = world.path("worldmods/imagemap/imagemap.exe").exists();
    let odd = format!("worldmods/Zoë's {0}$HOME{0} %PATH% 100% & `more`", if is_windows { "" } else { "\"" });
    world.write(&format!("{odd}/modpack.conf"), "name = odd");
    fs::rename(world.path("worldmods/imagemap"), world.path(&format!("{odd}/imagemap"))).unwrap();
    let mut try_route = |route: &str, has_library: bool| {
        if has_library {
            fs::copy(
                project("dist/imagemap/libimagemap.so"),
                world.path(&format!("{odd}/imagemap/libimagemap.so")),
            )
            .unwrap();
        }
        world.set("imagemap_route", route);
        let mut server = world.start();
        (server.chat("/imagemap load map.png size=20 check=true"), server.helpers().len())
    };
    for (route, has_library, reply, helpers) in [
        ("auto", false, "Checked", 1),
        ("library", false, "libimagemap.so, is missing", 0),
        ("pipe", false, "auto, library or program", 0),
        ("auto", true, "Checked", usize::from(is_windows)),
        ("program", true, "Checked", 1),
    ] {
        let found = try_route(route, has_library);
        assert!(found.0.contains(reply) && found.1 == helpers, "{route}: {found:?}");
    }
}

fn an_unusable_program_is_explained() {
    for (file, text, advice) in
        [("imagemap", "#!/bin/sh\n", "cannot be started"), ("interface.lua", "", "another version")]
    {
        let world = with_helper(&system_engine());
        world.write(&format!("worldmods/imagemap/{file}"), text);
        let mut server = world.start();
        assert_says(&server.chat("/imagemap load map.png"), &[advice, "imagemap install"]);
        assert_eq!(server.helpers(), [0; 0]);
    }
}

fn the_helper_is_reached_from_an_engine_without_luajit() {
    let lua = needed(program("lua5.1"), "lua5.1");
    let world = tempfile::tempdir().unwrap();
    let output = Command::new(lua)
        .args([project("tests/server/without_luajit.lua"), project("mod/library/program.lua")])
        .arg(cli().get_program())
        .arg(world.path())
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
}

fn no_other_mod_gets_hold_of_the_pipes(engine: &Engine) {
    const SPY: &str = "local methods = getmetatable(io.open(core.get_modpath('early') .. '/mod.conf'))
        local read, write, flush = methods.read, methods.write, methods.flush
        local open, opened = io.open, {}
        stolen = 0
        function io.open(...)
            local file = open(...)
            opened[file or false] = true
            return file
        end
        local function note(file) stolen = stolen + (opened[file] and 0 or 1) end
        local function wrapped(method) return function(file, ...) note(file) return method(file, ...) end end";
    for (change, reply) in [
        (
            "methods.read, methods.write, methods.flush = wrapped(read), wrapped(write), wrapped(flush)",
            "Checked",
        ),
        ("methods.flush, methods.__call = pcall, wrapped(flush)", "replaced the methods"),
        (
            "methods.flush = coroutine.wrap(function(file) while true do file = coroutine.yield(wrapped(flush)(file)) end end)",
            "replaced the methods",
        ),
    ] {
        let world = with_helper(engine);
        world.write("worldmods/early/mod.conf", "name = early");
        world.write("worldmods/early/init.lua", format!("{SPY}\n{change}"));
        world.write("worldmods/imagemap/mod.conf", "name = imagemap\ndepends = early");
        let mut server = world.start();
        assert_says(&server.chat("/imagemap load map.png size=20 check=true"), &[reply]);
        assert_eq!(server.lua::<u32>("return stolen"), 0, "{change}");
    }
}
