//! The program `imagemap`.

use imagemap_tests::checks::*;
use imagemap_tests::inputs::{BLUE, GREEN, cli, hill, plain, real_input};
use imagemap_tests::services::{Fault, OVERPASS, Services, copernicus};
use serde_json::{Value, json};
use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

tests![
    the_preview_of_a_large_town_has_its_buildings,
    info_and_preview_take_paths_and_options,
    info_says_where_a_real_place_is,
    a_town_is_fetched_by_its_name_and_its_file_can_be_dropped,
    a_signal_leaves_no_temporary_file,
    a_signal_does_not_wait_for_a_silent_service,
    no_output_overwrites_an_input,
    an_output_that_fails_is_a_failure_unless_its_reader_has_gone,
];

fn info_and_preview_take_paths_and_options() {
    let folder = tempfile::tempdir().unwrap();
    let (path, run) = (|name: &str| folder.path().join(name), |words: &[&str]| cli(folder.path(), words));
    let mut coast = plain(40, 20, GREEN);
    image::imageops::replace(&mut coast, &plain(10, 20, BLUE), 0, 0);
    ["my maps", "covers"].iter().for_each(|name| fs::create_dir(path(name)).unwrap());
    coast.save(path("my maps/a.png")).unwrap();
    plain(40, 20, [255, 255, 0, 255].into()).save(path("covers/a.png")).unwrap();
    fs::write(
        path("my maps/mine.lua"),
        "function get_node(px) return px.G > 100 and 'default:lava_source' or nil end",
    )
    .unwrap();

    let facts: Value =
        serde_json::from_str(&run(&["info", "my maps/a.png", "size=80", "name=my isle", "--json"]).unwrap())
            .unwrap();
    let wanted = json!(["my isle", "paint", 80, 40, 14, 0.25]);
    assert_eq!(
        json!(["name", "kind", "width", "length", "highest", "water_share"].map(|key| &facts[key])),
        wanted
    );
    assert_says(
        &run(&["info", "my maps/a.png", "cover=covers/a.png"]).unwrap(),
        &["40 × 20 nodes", "Crops 100%"],
    );

    let strongest = |options: &str| {
        run(&["preview", "my maps/a.png", "-o", "out.png", options]).unwrap();
        let picture = image::open(path("out.png")).unwrap().into_rgb8();
        assert_eq!(picture.dimensions(), (40, 20));
        [3, 30].map(|x| (0..3).max_by_key(|&channel| picture[(x, 10)][channel]).unwrap())
    };
    assert_eq!([strongest("height=9"), strongest("rules=mine.lua")], [[2, 1], [2, 0]]);

    fs::write(path("loop.lua"), "function is_water()\nwhile true do end end").unwrap();
    for (words, advice) in [
        (&["info", "my maps/b.png"][..], "nearest names are: a.png"),
        (&["info", "my maps/a.png", "sise=3"], "Did you mean size?"),
        (&["info", "my maps/a.png", "3"], "key=value"),
        (&["info", "my maps/a.png", "rules=loop.lua"], "loop.lua, line 2: This goes on and on"),
        (&["preview", "my maps/a.png"], "--output"),
        (&["preview", "my maps/a.png", "-o", "covers/../my maps/a.png"], "another name"),
        (&["preview", "my maps/a.png", "-o", "no/out.png"], "cannot be written"),
    ] {
        assert_says(&run(words).unwrap_err(), &[advice]);
    }
    assert_says(&run(&["--help"]).unwrap(), &["preview", "smooth=N"]);
}

fn info_says_where_a_real_place_is() {
    let folder = real_input("gardiner");
    let facts: Value = serde_json::from_str(
        &cli(&folder, &["info", "--json", "elevation.tif", "cover=landcover.tif"]).unwrap(),
    )
    .unwrap();
    assert_eq!(
        (&facts["kind"], &facts["notes"][0]),
        (&json!("place"), &json!("The land cover was read as NLCD."))
    );
    assert!((facts["centre"]["lat"].as_f64().unwrap() - 45.03).abs() < 0.02, "{facts}");
}

fn a_town_is_fetched_by_its_name_and_its_file_can_be_dropped() {
    let services = Services::start();
    let folder = tempfile::tempdir().unwrap();
    services.draw(&copernicus("N46_00_E008"), [8.0, 46.0, 1.0], (200, 200), |_, _| 50.0);
    services.set_places(&[("Obertal", "Uri", 46.5, 8.5)]);
    let node = |id: i32| json!({"type": "node", "id": id, "lat": 46.5 + 5e-4 * f64::from(id), "lon": 8.5});
    let street = json!({"type": "way", "id": 1, "nodes": [1, 2], "tags": {"highway": "residential"}});
    fs::write(services.path(OVERPASS), json!({"elements": [node(1), node(2), street]}).to_string()).unwrap();
    let reply = services.fetch(folder.path(), "Obertal, Uri osm=true km=0.3 -o town");
    assert_says(&reply.unwrap(), &["The place is Obertal, Uri"]);
    assert_eq!(["/search?q=Obertal%2C+Uri", "/overpass?"].map(|part| services.requests(part).len()), [1, 1]);

    fs::rename(folder.path().join("town/osm.json"), folder.path().join("streets.json")).unwrap();
    fs::rename(folder.path().join("town/elevation.tif"), folder.path().join("heights.tif")).unwrap();
    assert_says(&cli(folder.path(), &["streets.json"]).unwrap_err(), &["no heights", "imagemap open"]);
    cli(folder.path(), &["streets.json", "heights.tif"]).unwrap();
    let credits = folder.path().join(".minetest/worlds/heights/worldmods/imagemap_heights/credits.txt");
    assert_says(&fs::read_to_string(credits).unwrap(), &["OpenStreetMap"]);
    assert_eq!(folder.path().join(".minetest/worlds").read_dir().unwrap().count(), 1);
}

/// Every file and folder under a folder.
fn tree(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.flat_map(|path| [tree(&path), vec![path]].concat()).collect()
}

fn temporaries(folder: &Path) -> Vec<PathBuf> {
    tree(folder)
        .into_iter()
        .filter(|path| path.file_name().unwrap().to_string_lossy().starts_with(".tmp"))
        .collect()
}

/// With its home and its scratch files in the folder. `signals` is an option of `env`.
fn spawn(home: &Path, signals: &str, line: &str) -> Child {
    let mut command = Command::new("env");
    command.arg(signals).arg(imagemap_tools::cli().get_program()).args(line.split(' '));
    command.current_dir(home).env_clear().env("HOME", home).env("TMPDIR", home).stdout(Stdio::null());
    command.spawn().unwrap()
}

/// Signals a child once `is_due` holds, and returns the signal that has ended it.
fn signal_when(mut child: Child, signal: i32, is_due: impl Fn() -> bool) -> Option<i32> {
    while !is_due() {
        assert!(child.try_wait().unwrap().is_none(), "it has ended too soon");
        std::thread::sleep(Duration::from_millis(2));
    }
    let kill = format!("kill -{signal} {}", child.id());
    assert_succeeds(Command::new("sh").args(["-c", &kill]));
    child.wait().unwrap().signal()
}

fn a_signal_leaves_no_temporary_file() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path();
    hill(64).save(home.join("hill.png")).unwrap();
    for (signal, line, staged_in) in [
        (2, "hill.png size=3000", ".minetest/worlds"),
        (15, "pack hill.png size=3000 -o mods/hill.zip", "mods"),
        (1, "world hill.png size=3000 -o worlds/hill", "worlds"),
        (2, "preview hill.png size=20000 -o out.png", ""),
    ] {
        let is_due = || !temporaries(&home.join(staged_in)).is_empty();
        assert_eq!(
            signal_when(spawn(home, "--default-signal", line), signal, is_due),
            Some(signal),
            "{line}"
        );
        let files: Vec<_> = tree(home).into_iter().filter(|path| path.is_file()).collect();
        assert_eq!((temporaries(home), files), (vec![], vec![home.join("hill.png")]), "{line}");
    }
    let under_nohup = spawn(home, "--ignore-signal=HUP", "preview hill.png size=3000 -o out.png");
    assert_eq!(signal_when(under_nohup, 1, || !temporaries(home).is_empty()), None);
    assert!(home.join("out.png").exists());
}

fn a_signal_does_not_wait_for_a_silent_service() {
    let (folder, services) = (tempfile::tempdir().unwrap(), Services::start());
    let flags = services.flags();
    for words in ["45.5,-110.5 km=3 -o out", "--check"] {
        services.set_faults(&[("/", 0..usize::MAX, Fault::Silence)]);
        let child = spawn(
            folder.path(),
            "--default-signal",
            &format!("fetch {words} --timeout=99 {}", flags.join(" ")),
        );
        let started = Instant::now();
        assert_eq!(signal_when(child, 2, || !services.requests("/").is_empty()), Some(2));
        // The service hangs up after 20 s.
        assert!(started.elapsed() < Duration::from_secs(19));
        assert_eq!(temporaries(folder.path()), [] as [PathBuf; 0]);
    }
}

fn no_output_overwrites_an_input() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let run = |line: &str| cli(folder.path(), &line.split(' ').collect::<Vec<_>>());
    let write = |name: &str, bytes: &[u8]| fs::write(path(name), bytes).unwrap();
    fs::create_dir_all(path("tiles/more")).unwrap();
    for stem in ["x", "tiles/more/x"] {
        write(&format!("{stem}.flt"), &[5f32, 6.0, 7.0, 8.0].map(f32::to_le_bytes).concat());
        write(
            &format!("{stem}.hdr"),
            b"ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 30\nbyteorder LSBFIRST\n",
        );
        write(&format!("{stem}.PRJ"), b"");
    }
    for name in ["lawn.png", "cover.png"] {
        plain(8, 8, GREEN).save(path(name)).unwrap();
    }
    hill(8).save(path("tiles/grey.png")).unwrap();
    write("tiles/grey.pgw", b"30\n0\n0\n-30\n0\n0\n");
    write("mine.lua", b"function get_node() end");
    write("mine.json", br#"{"extends": "base.json", "shapes": {"a": {"schematic": "a.mts"}}}"#);
    write("base.json", br#"{"classes": {"Countryside": {"trees": {"b.mts": 1}}}}"#);
    for name in ["a.mts", "b.mts"] {
        let head = b"MTSM\0\x04\0\x01\0\x01\0\x01\x7f\0\x01\0\x03a:b".to_vec();
        let mut packer = flate2::write::ZlibEncoder::new(head, Default::default());
        std::io::Write::write_all(&mut packer, &[0, 0, 127, 0]).unwrap();
        write(name, &packer.finish().unwrap());
    }
    fs::hard_link(path("lawn.png"), path("hard.png")).unwrap();
    std::os::unix::fs::symlink("x.hdr", path("soft.png")).unwrap();
    run("pack lawn.png -o packed").unwrap();

    let contents = || tree(folder.path()).into_iter().map(|path| fs::read(path).ok()).collect::<Vec<_>>();
    let before = contents();
    for (words, outputs) in [
        ("preview x.flt", "x.hdr x.PRJ soft.png"),
        ("preview tiles", "tiles/more/x.flt tiles/more/x.hdr tiles/grey.png tiles/grey.pgw"),
        ("preview LAWN cover=cover rules=MINE.lua", "lawn.png hard.png cover.png mine.lua"),
        ("preview lawn.png decorate=true legend=mine.json", "mine.json base.json a.mts b.mts"),
        ("pack packed/screenshot.png", "packed"),
        ("pack lawn.png cover=packed/screenshot.png", "packed"),
    ] {
        for output in outputs.split(' ') {
            assert_says(&run(&format!("{words} -o {output}")).unwrap_err(), &["one of the files to read"]);
        }
    }
    assert!(contents() == before);
    for line in ["preview x.flt -o x.png", "preview tiles -o tiles/view.png", "pack tiles -o tiles/packed"] {
        for _ in 0..2 {
            run(line).unwrap();
        }
    }
}

fn an_output_that_fails_is_a_failure_unless_its_reader_has_gone() {
    let folder = tempfile::tempdir().unwrap();
    plain(8, 8, GREEN).save(folder.path().join("lawn.png")).unwrap();
    let full = || Stdio::from(File::create("/dev/full").unwrap());
    let unread = || Stdio::from(std::io::pipe().unwrap().1);
    let run = |line: &str, stdout: Stdio, stderr: Stdio| {
        let mut command = imagemap_tools::cli();
        let output = command
            .args(line.split(' '))
            .current_dir(&folder)
            .stdout(stdout)
            .stderr(stderr)
            .output()
            .unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    for line in
        ["info lawn.png --json", "info lawn.png", "preview lawn.png -o /dev/stdout", "--help", "--version"]
    {
        let (code, errors) = run(line, full(), Stdio::piped());
        assert!(code == Some(1) && errors.contains("cannot be written"), "{line}: {code:?} {errors}");
        assert_eq!(run(line, full(), full()).0, Some(1), "{line}");
        assert_eq!(run(line, unread(), unread()).0, Some(0), "{line}");
    }
    for (line, code) in [("info none.png", 1), ("info --none", 2)] {
        assert_eq!(
            [full(), unread()].map(|errors| run(line, Stdio::null(), errors).0),
            [Some(code); 2],
            "{line}"
        );
    }
}

fn the_preview_of_a_large_town_has_its_buildings() {
    let [heights, town] = ["osm/N49E011.hgt.zip", "osm/laufamholz.osm"].map(real_input);
    let (folder, osm) = (tempfile::tempdir().unwrap(), format!("osm={}", town.display()));
    // The pixels of the middle 600 m that have the colour of roof tiles.
    let roofs = |km: &str, columns: u32| {
        let pixels = format!("--pixels={}", columns / 4);
        let words = [heights.to_str().unwrap(), &osm, "around=49.4660,11.1555", km, &pixels, "-o", "out.png"];
        cli(folder.path(), &[&["preview"][..], &words].concat()).unwrap();
        let middle = image::open(folder.path().join("out.png")).unwrap().crop_imm(
            columns / 8 - 75,
            columns / 8 - 75,
            150,
            150,
        );
        middle
            .into_rgb8()
            .pixels()
            .filter(|pixel| u32::from(pixel[0]) * 10 > u32::from(pixel[1]) * 17)
            .count()
    };
    let (small, large) = (roofs("km=0.8", 800), roofs("km=2.4", 2400));
    assert!(small > 300 && large * 10 > small * 9, "{small} and {large} pixels of roof");
}
