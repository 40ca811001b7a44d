//! Worlds that earlier releases stored, compared with the nodes that those releases gave for them.

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use imagemap_tests::checks::*;
use imagemap_tests::harness::{requested_by, system_engine};
use imagemap_tests::inputs::with_countryside;
use imagemap_tests::scene::VILLAGE;
use imagemap_tools::{Area, Engine, Nodes, World, project};
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

on_both_engines!(every_stored_format_opens_whole);

tests![store_a_world,];

const STORED_AREA: Area = Area { min: [30, -20, 20], max: [70, 70, 46] };

/// Leaves a map with a village on it in the history, and another map over it that is half generated.
fn play(world: &World) {
    let mut server = world.start();
    server.emerge(Area { min: [0; 3], max: [0, 60, 0] });
    server.run("core.set_node(vector.new(35, 5, 30), {name = 'default:bookshelf'})");
    server.load("hill.png cover=patchwork.png height=12 at=48,32");
    server.run(VILLAGE);
    server.load("hill.png at=50,30 size=30 name=top");
    server.stop();
}

fn unpacked(engine: &Engine, archive: &Path) -> World {
    let world = World::new(engine, "singlenode");
    assert_succeeds(Command::new("unzip").arg("-q").arg(archive).arg("-d").arg(world.path("")));
    world
}

/// For each command: its reply, the nodes after it, and their metadata.
fn walk_through_history(engine: &Engine, archive: &Path) -> Vec<[String; 3]> {
    let world = unpacked(engine, archive);
    let mut server = world.start();
    let steps = ["list", "undo", "undo", "redo"].map(|command| {
        let reply = server.chat(&format!("/imagemap {command}"));
        server.emerge(STORED_AREA);
        let [nodes, extras] =
            ["dump", "dump_extras"].map(|dump| server.lua(&format!("return {dump}({STORED_AREA})")));
        [reply, nodes, extras]
    });
    assert_clean_log(&server.stop());
    steps.into()
}

fn every_stored_format_opens_whole(engine: &Engine) {
    let paths = fs::read_dir(project("tests/worlds")).unwrap().map(|entry| entry.unwrap().path());
    let archives: Vec<_> = paths.filter(|path| path.extension().is_some_and(|kind| kind == "zip")).collect();
    assert!(!archives.is_empty());
    for archive in archives {
        let record = GzDecoder::new(File::open(archive.with_extension("json.gz")).unwrap());
        let (then, now): (Vec<[String; 3]>, _) =
            (serde_json::from_reader(record).unwrap(), walk_through_history(engine, &archive));
        assert_eq!(then.len(), now.len());
        for ([old_reply, old_nodes, old_extras], [reply, nodes, extras]) in then.iter().zip(&now) {
            assert!(reply.starts_with(old_reply), "{reply}\nis not\n{old_reply}");
            assert_same_nodes(&Nodes::parse(STORED_AREA, nodes), &Nodes::parse(STORED_AREA, old_nodes));
            assert_eq!(extras.lines().count(), old_extras.lines().count());
        }
        assert_says(&now[3][2], &["default:pick_mese 1 32", "Welcome"]);
        a_stored_step_outlasts_the_limit(engine, &archive);
    }
}

/// Earlier formats did not note which steps hold people's work.
fn a_stored_step_outlasts_the_limit(engine: &Engine, archive: &Path) {
    let mut world = unpacked(engine, archive);
    world.set("imagemap_history_steps", 0);
    let mut server = world.start();
    server.chat("/imagemap remove top");
    server.stop();
    let mut server = world.start();
    assert_says(&server.chat("/imagemap restore 2"), &["Restored"]);
    assert_says(
        &server.lua::<String>(&format!("return dump_extras({STORED_AREA})")),
        &["default:pick_mese 1 32"],
    );
}

/// Run it once for each new format, and name the two files after that.
fn store_a_world() {
    requested_by("IMAGEMAP_STORE_A_WORLD");
    let (world, archive) =
        (with_countryside(World::new(&system_engine(), "singlenode"), 48), project("tests/worlds/new.zip"));
    play(&world);
    let mut zip = Command::new("zip");
    zip.current_dir(world.path("")).arg("-qr9X").arg(&archive);
    assert!(
        zip.args(["imagemap_store", "map.sqlite", "map_meta.txt", "env_meta.txt"])
            .status()
            .unwrap()
            .success()
    );
    let record =
        GzEncoder::new(File::create(archive.with_extension("json.gz")).unwrap(), Compression::best());
    serde_json::to_writer(record, &walk_through_history(&system_engine(), &archive)).unwrap();
}
