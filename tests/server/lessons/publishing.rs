//! What a pack's zip has, and what it must not.

use imagemap_tests::checks::{assert_says, assert_succeeds};
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::cli;
use imagemap_tools::{World, project};
use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::Command;

tests![a_zip_meets_the_rules_of_contentdb, a_pack_has_the_drawing_only_by_choice_and_never_its_exif];

#[track_caller]
fn assert_is_a_screenshot(path: &Path) {
    let (width, height) = image::image_dimensions(path).unwrap();
    assert!(width >= 920 && height >= 517, "{width} × {height}");
}

fn a_zip_meets_the_rules_of_contentdb() {
    let home = tempfile::tempdir().unwrap();
    let sample = project("mod/maps/map.png");
    for _ in 0..2 {
        let reply =
            cli(home.path(), &["pack", sample.to_str().unwrap(), "size=40", "-o", "Our Isle.zip"]).unwrap();
        assert!(!reply.contains(".bak"), "{reply}");
    }
    assert_succeeds(Command::new("unzip").args(["-q", "Our Isle.zip"]).current_dir(&home));
    let read = |name: &str| fs::read_to_string(home.path().join("imagemap_our_isle").join(name)).unwrap();
    assert_says(
        &read("mod.conf"),
        &["name = imagemap_our_isle\n", "title = ", "description = ", "supported_games = *"],
    );
    assert_says(&read("LICENSE"), &["MIT", "credits.txt", "language model"]);
    let listing: serde_json::Value = serde_json::from_str(&read(".cdb.json")).unwrap();
    assert_eq!([&listing["license"], &listing["ai_disclosure"]], ["MIT", "GENERATED"]);
    assert!(read("locale/imagemap.fr.tr").starts_with("# textdomain: imagemap\n"));
    assert_is_a_screenshot(&home.path().join("imagemap_our_isle/screenshot.png"));
    assert_is_a_screenshot(&project("screenshot.png"));
}

fn drawings_in(pack: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(pack.join("textures")).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().unwrap() == "jpg").collect()
}

fn a_pack_has_the_drawing_only_by_choice_and_never_its_exif() {
    let (world, mut jpeg) = (World::new(&system_engine(), "singlenode"), Cursor::new(Vec::new()));
    let sample = image::open(project("mod/maps/treasure-island.png")).unwrap().to_rgb8();
    sample.write_to(&mut jpeg, image::ImageFormat::Jpeg).unwrap();
    let exif = b"\xff\xe1\0\x22Exif\0\0II*\0\x08\0\0\0\0\0\0\0\0\0Home address";
    world.write("imagemap/isle.jpg", [&jpeg.get_ref()[..2], exif, &jpeg.get_ref()[2..]].concat());
    let mut server = world.start();
    server.load("isle.jpg size=96");
    for is_chosen in [true, false] {
        let words = ["pack", "isle.jpg", "size=96", "-o", "made"]
            .into_iter()
            .chain(is_chosen.then_some("--with-drawing"));
        cli(&world.path("imagemap"), &Vec::from_iter(words)).unwrap();
        assert_says(
            &server.chat(if is_chosen { "/imagemap pack isle drawing=true" } else { "/imagemap pack" }),
            &["Packed"],
        );
        for pack in ["imagemap/made", "imagemap/packs/imagemap_isle"] {
            let drawings = drawings_in(&world.path(pack));
            assert_eq!(drawings.len(), usize::from(is_chosen), "{pack}");
            for path in drawings {
                let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
                assert!(!text.contains("Exif") && !text.contains("Home address"));
                let [copy, own] = [&image::open(path).unwrap().to_rgb8(), &sample]
                    .map(|whole| image::imageops::thumbnail(whole, 16, 12));
                let error: u32 =
                    copy.iter().zip(own.iter()).map(|(one, other)| u32::from(one.abs_diff(*other))).sum();
                assert!(error < 12 * copy.len() as u32, "{error}");
            }
        }
    }
}
