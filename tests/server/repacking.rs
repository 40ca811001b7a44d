//! What a pack tells of its maker, and what writing it again does to the user's changes.

use crate::towns::sample;
use imagemap_tests::checks::*;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::{GREEN, cli, hill, plain};
use imagemap_tools::World;
use std::fs;
use std::io::{Read, Write};
use std::path::Path;

tests![no_pack_has_a_path_of_its_makers_computer, packing_again_keeps_what_the_user_has_added_or_changed,];

/// A word in the name of every folder that the inputs are in.
const PRIVATE: &str = "Miller";

/// Looks into zips too, and into the manifest.
fn assert_tells_nothing(name: &str, bytes: &[u8]) {
    if name.ends_with(".zip") {
        let mut zip = zip::ZipArchive::new(std::io::Cursor::new(bytes)).unwrap();
        for number in 0..zip.len() {
            let (mut file, mut inner) = (zip.by_index(number).unwrap(), Vec::new());
            file.read_to_end(&mut inner).unwrap();
            assert_tells_nothing(&String::from_utf8_lossy(file.name_raw()), &inner);
        }
    } else if name.ends_with(".pack") {
        let (start, mut manifest) = (u32::from_le_bytes(bytes[16..20].try_into().unwrap()), Vec::new());
        flate2::read::ZlibDecoder::new(&bytes[start as usize..]).read_to_end(&mut manifest).unwrap();
        assert_tells_nothing("the manifest", &manifest);
    }
    let text = String::from_utf8_lossy(bytes);
    assert!(!text.contains(PRIVATE), "{name}: {:.400}", text);
}

fn assert_is_private(path: &Path) {
    match path.read_dir() {
        Ok(entries) => entries.for_each(|entry| assert_is_private(&entry.unwrap().path())),
        Err(_) => assert_tells_nothing(path.to_str().unwrap(), &fs::read(path).unwrap()),
    }
}

fn no_pack_has_a_path_of_its_makers_computer() {
    let world = World::new(&system_engine(), "singlenode");
    let (home, private_folder) = (world.path("imagemap"), format!("Ms {PRIVATE}'s files"));
    sample::add_to(&world);
    for (name, text) in [
        ("mine.lua", "function get_node() end"),
        ("mine.json", r#"{"classes": {"Countryside": {"ground": "gravel"}}}"#),
        ("mine.hints.json", r#"[{"at": [0.5, 0.5], "is": "forest"}]"#),
        ("town.osm", &fs::read_to_string(home.join("town.osm")).unwrap()),
    ] {
        world.write(&format!("imagemap/{private_folder}/{name}"), text);
    }
    world.add_picture("hill.png", &hill(40));
    world.add_picture(&format!("{private_folder}/lawn.png"), &plain(40, 40, GREEN));
    let loads = [
        ("FOLDER/lawn.png|rules=FOLDER/mine.lua", "lawn.png mine.lua"),
        ("hill.png|cover=FOLDER/lawn.png|legend=FOLDER/mine.json", "lawn.png mine.json"),
        ("hill.png|rules=drawing|hints=FOLDER/mine.hints.json", "mine.hints.json"),
        ("land.asc|crs=EPSG:4326|scale=4|osm=FOLDER/town.osm|legend=FOLDER/mine.json", "town.osm mine.json"),
    ];
    let mut server = world.start();
    for (number, (load, names)) in loads.into_iter().enumerate() {
        for folder in [private_folder.clone(), home.join(&private_folder).display().to_string()] {
            let load = load.replace("FOLDER", &folder);
            let out = tempfile::tempdir().unwrap();
            for (verb, name) in [("pack", "mod"), ("pack", "mod.zip"), ("world", "world")] {
                let output = out.path().join(name);
                let words = [verb, "-o", output.to_str().unwrap()].into_iter().chain(load.split('|'));
                cli(&home, &Vec::from_iter(words)).unwrap();
            }
            assert_is_private(out.path());
            let credits = fs::read_to_string(out.path().join("mod/credits.txt")).unwrap();
            assert_says(&credits, &Vec::from_iter(names.split(' ')));

            let quoted = load.split('|').map(|word| match word.split_once('=') {
                Some((key, value)) => format!("{key}=\"{value}\""),
                None => format!("\"{word}\""),
            });
            server.load(&format!("{} name=m at={},0", Vec::from_iter(quoted).join(" "), 500 * number));
            assert_says(&server.chat("/imagemap pack m"), &["Packed"]);
            assert_is_private(&home.join("packs"));
        }
    }
}

fn packing_again_keeps_what_the_user_has_added_or_changed() {
    let home = tempfile::tempdir().unwrap();
    let path = |name: &str| home.path().join(name);
    let pack =
        |option: &str, output: &str| cli(home.path(), &["pack", "lawn.png", option, "-o", output]).unwrap();
    let read = |name: &str| fs::read_to_string(path(name)).unwrap();
    plain(5, 5, GREEN).save(path("lawn.png")).unwrap();
    for output in ["mod", "mod.zip"] {
        pack("height=10", output);
        assert!(!pack("height=20", output).contains(".bak"));
    }

    for name in ["notes.txt", "credits.txt", "greeting.lua"] {
        fs::write(path("mod").join(name), "mine").unwrap();
    }
    assert_says(&pack("height=30", "mod"), &["credits.txt.bak", "greeting.lua.bak"]);
    assert_eq!(["mod/notes.txt", "mod/credits.txt.bak", "mod/greeting.lua.bak"].map(read), ["mine"; 3]);
    assert!(read("mod/credits.txt").contains("height=30") && read("mod/greeting.lua") != "mine");

    // As from a version that wrote no receipt.
    fs::remove_file(path("mod/.imagemap.sha256")).unwrap();
    fs::write(path("mod/guide.lua"), "mine").unwrap();
    let reply = pack("height=40", "mod");
    assert!(read("mod/guide.lua.bak") == "mine" && !reply.contains("credits") && !reply.contains("map.pack"));

    let file = fs::File::options().read(true).write(true).open(path("mod.zip")).unwrap();
    let mut zip = zip::ZipWriter::new_append(file).unwrap();
    zip.start_file("imagemap_mod/lesson.txt", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(b"mine").unwrap();
    zip.finish().unwrap();
    let changed = fs::read(path("mod.zip")).unwrap();
    assert_says(&pack("height=30", "mod.zip"), &["mod.zip.bak"]);
    assert!(fs::read(path("mod.zip.bak")).unwrap() == changed);
}
