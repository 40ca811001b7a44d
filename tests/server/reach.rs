//! A job changes no more than it says, whatever has happened to the world, its settings or its disk.

use imagemap_tests::checks::*;
use imagemap_tests::harness::needed;
use imagemap_tests::inputs::{GREEN, noisy_painting, plain, wooded};
use imagemap_tests::oracle::{DEFAULTS, Expected, Options, STONE};
use imagemap_tests::packing::{pack, untrusted};
use imagemap_tests::scene::{AROUND_VILLAGE, Picture, VILLAGE, village};
use imagemap_tools::{Area, Engine, World, copy_folder, project};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

on_both_engines!(
    a_load_builds_no_older_map_over_land_from_without_the_mod,
    undo_is_right_after_the_chunk_size_has_changed,
    a_pack_keeps_its_chunk_size,
    undo_is_right_after_the_mapgen_has_changed,
    a_build_and_a_pack_leave_the_disks_reserve,
    a_list_that_cannot_be_copied_is_reported,
);

fn a_load_builds_no_older_map_over_land_from_without_the_mod(engine: &Engine) {
    for mapgen in ["v7", "singlenode"] {
        let (world, lawn, dot) = (wooded(engine, mapgen), plain(140, 140, GREEN), plain(4, 4, GREEN));
        world.add_picture("lawn.png", &lawn);
        world.add_picture("dot.png", &dot);
        let mut server = world.start();
        server.load("lawn.png");
        server.stop();
        world.uninstall();
        let (mut server, area) = (world.start(), Area { min: [-32, -40, -32], max: [47, 70, 47] });
        server.emerge(area.grown(17));
        server.run(&format!("{VILLAGE} flow(6) await_later_time()"));
        server.stop();

        world.install(&project("dist/imagemap"));
        let mut server = world.start();
        let (before, village) = (server.read(area), Picture::take(&mut server, AROUND_VILLAGE));
        assert_says(&server.chat("/imagemap load dot.png at=-20,-20 check=true"), &["would go: 0"]);
        server.load("dot.png at=-20,-20");
        let expected = Expected::new(&dot, Options { at: (-20, -20), ..DEFAULTS });
        let after = server.read(area.with_y(expected.owned.min[1], 70));
        assert_nodes(&after, |pos| expected.at(pos));
        assert_rest_unchanged(&before, &after, &expected);
        village.assert_shown(&mut server);
        server.chat("/imagemap undo");
        assert_same_land(&before, &server.read(area));

        // Loading it again is what builds it there, and that can be undone too.
        assert_says(&server.chat("/imagemap load lawn.png check=true"), &["Chest"]);
        server.load("lawn.png");
        let expected = Expected::new(&lawn, DEFAULTS);
        assert_nodes(&server.read(area), |pos| expected.at(pos));
        server.chat("/imagemap undo");
        village.assert_shown(&mut server);
        assert_clean_log(&server.stop());
    }
}

fn set_in_map_meta(world: &World, name: &str, value: &str) {
    let text = fs::read_to_string(world.path("map_meta.txt")).unwrap();
    let old = text.lines().find(|line| line.starts_with(&format!("{name} ="))).unwrap();
    world.write("map_meta.txt", text.replace(old, &format!("{name} = {value}")));
}

fn undo_is_right_after_the_chunk_size_has_changed(engine: &Engine) {
    let (world, expected) = village(engine);
    let mut server = world.start();
    let old = Picture::take(&mut server, expected.owned.grown(3));
    server.load("noisy.png");
    server.stop();
    set_in_map_meta(&world, "chunksize", "3");
    let mut server = world.start();
    assert_says(&server.chat("/imagemap undo"), &["Undid"]);
    old.assert_shown(&mut server);
    assert_says(&server.stop(), &["chunksize was changed to 3", "need 5"]);

    // With no map and no history, the size is the admin's to choose.
    let (world, expected) = village(engine);
    set_in_map_meta(&world, "chunksize", "3");
    let mut server = world.start();
    assert_eq!(server.lua::<String>("return core.get_mapgen_setting('chunksize')"), "3");
    server.load("noisy.png");
    assert_map(&mut server, &expected);
}

fn a_pack_keeps_its_chunk_size(engine: &Engine) {
    let (world, lawn) = (untrusted(World::new(engine, "singlenode")), plain(200, 200, GREEN));
    world.add_picture("lawn.png", &lawn);
    pack(&world, "lawn.png", &world, "lawn");
    let mut server = world.start();
    server.run(
        "emerge(vector.zero(), vector.zero()) core.set_node(vector.new(46, 15, 0), {name = 'default:brick'})",
    );
    server.stop();
    set_in_map_meta(&world, "chunksize", "3");
    let (mut server, expected) = (world.start(), Expected::new(&lawn, DEFAULTS));
    assert_nodes(&server.read(expected.bounds.with_y(0, 20)), |pos| match pos {
        [46, 15, 0] => Some("default:brick"),
        _ => expected.at(pos),
    });
    assert_says(&server.stop(), &["chunksize was changed to 3"]);
}

fn undo_is_right_after_the_mapgen_has_changed(engine: &Engine) {
    let painting = noisy_painting(40, 40, 3);
    let area = Area { min: [-23, -112, -23], max: [23, 47, 23] };
    for (first, second) in [("v7", "singlenode"), ("singlenode", "v7")] {
        let world = wooded(engine, first);
        let mut server = world.start_with("noisy.png", &painting);
        server.emerge(area.with_y(-130, 300));
        server.run("flow(5)");
        let old = server.read(area);
        server.load("noisy.png");
        server.stop();
        set_in_map_meta(&world, "mg_name", second);
        let mut server = world.start();
        assert_says(&server.chat("/imagemap undo"), &["Undid"]);
        assert_same_land(&old, &server.read(area));

        // A new map goes by what the world is now.
        server.load("noisy.png");
        let (deep, expected) = (server.read(area.with_y(-112, -100)), Expected::new(&painting, DEFAULTS));
        let mut under = deep.area.positions().filter(|&[x, _, z]| expected.has_column(x, z));
        assert_eq!(under.all(|pos| deep.at(pos).name == STONE), second == "singlenode");
    }
}

/// A small disk under a world's folder.
struct SmallDisk(PathBuf);

impl SmallDisk {
    fn under(world: &World) -> SmallDisk {
        let (folder, copy) = (world.path(""), tempfile::tempdir().unwrap());
        copy_folder(&folder, copy.path());
        let mounted =
            Command::new("mount").args(["-t", "tmpfs", "-o", "size=200m", "none"]).arg(&folder).status();
        needed(mounted.ok().filter(|status| status.success()), "the right to mount a small disk");
        copy_folder(copy.path(), &folder);
        SmallDisk(folder)
    }

    fn free_bytes(&self) -> u64 {
        let output = Command::new("df").args(["-B1", "--output=avail"]).arg(&self.0).output().unwrap();
        String::from_utf8(output.stdout).unwrap().lines().last().unwrap().trim().parse().unwrap()
    }

    fn leave(&self, bytes: u64) {
        fs::write(self.0.join("ballast"), "").unwrap();
        fs::write(self.0.join("ballast"), vec![1; (self.free_bytes() - bytes) as usize]).unwrap();
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        let _ = Command::new("umount").arg("--lazy").arg(&self.0).status();
    }
}

fn a_build_and_a_pack_leave_the_disks_reserve(engine: &Engine) {
    const RESERVE: u64 = 16 << 20;
    let mut world = wooded(engine, "v7");
    world.set("server_map_save_interval", 0.5);
    world.add_picture("noisy.png", &noisy_painting(2000, 2000, 3));
    let disk = SmallDisk::under(&world);
    let mut server = world.start();
    server.load("noisy.png");
    disk.leave(RESERVE + 9_000_000);
    assert_says(&server.chat("/imagemap build noisy"), &["too full", "Make room"]);
    assert!(fs::metadata(world.path("map.sqlite")).unwrap().len() > 500_000, "nothing was built");
    server.stop();
    assert!(disk.free_bytes() > RESERVE, "{}", disk.free_bytes());

    let mut server = world.start();
    assert!(!server.lua::<bool>("return was_busy_at_start"));
    disk.leave(RESERVE + 1_000_000);
    assert_says(&server.chat("/imagemap pack noisy"), &["too full"]);
    assert_eq!(fs::read_dir(world.path("imagemap/packs")).unwrap().count(), 0);
}

fn a_list_that_cannot_be_copied_is_reported(engine: &Engine) {
    let world = World::new(engine, "singlenode");
    world.write("imagemap_store/list.json.zst/in the way", "");
    let mut server = world.start();
    server.load("map.png size=20");
    assert_says(&server.stop(), &["spare copy", "list.json.zst cannot be written"]);
}
