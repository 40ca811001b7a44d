//! A teacher makes a world for a lesson, in another language than English.

use super::browser::Browser;
use super::visit::{Program, names_in};
use imagemap_tests::checks::{assert_none, assert_says};
use imagemap_tests::harness::system_engine;
use imagemap_tests::packing::playable;
use imagemap_tools::locale;
use imagemap_tools::streets::{self, Extract};
use serde_json::json;
use std::fs;

tests![a_world_for_a_lesson_is_made_in_german, the_picture_goes_into_a_world_only_by_choice];

fn a_world_for_a_lesson_is_made_in_german() {
    let (browser, program, german) = (Browser::start(), Program::start(), locale::translations("de"));
    browser.devtools(
        "Emulation.setUserAgentOverride",
        json!({"userAgent": "test", "acceptLanguage": "nl,de-AT,en"}),
    );
    let mut town = Extract::default();
    town.way("highway=primary|name=Hauptstraße", &[[-90, 0], [90, 0]]);
    let files = [
        ("Pegnitz.osm", town.xml(100)),
        ("land.asc", streets::land(200, 0.0001, |_, _| 400.0)),
        ("trail.gpx", r#"<gpx><wpt lat="45.0002" lon="9"><name>Mühle</name></wpt></gpx>"#.into()),
    ];
    let paths =
        files.map(|(name, text)| fs::write(program.path(name), text).map(|()| program.path(name)).unwrap());
    program.open_in(&browser);
    browser.wait_for("#drop-zone", &german["Turn a picture into a world"]);
    browser.show("german-start");
    browser.drop_files(&paths.each_ref().map(|path| &**path));
    browser.wait_for("#files", &german["Marks"]);
    browser.wait_for("#extent", "200 × 200");
    browser.write("#scale", "x");
    browser.wait_for("#scale-problem", &format!("{} muss", german["Scale"]));
    browser.write("#scale", "1");
    browser.click("#lesson");
    browser.settle();
    browser.show("german-place");
    let text = browser.text("body");
    let is_english = |line: &&str| german.get(line.trim()).is_some_and(|own| own != line.trim());
    assert_none("lines in English", text.lines().filter(is_english).map(String::from));
    browser.click("#create");
    browser.wait_for("#done-title", &german["Your world is ready!"]);
    browser.show("german-done");

    let world = playable(&system_engine(), &program.path(".minetest/worlds/Pegnitz"));
    let mut server = world.start();
    assert!(server.lua::<bool>("return core.is_protected(vector.new(0, 3, 0), 'pupil')"));
    assert_says(&server.chat("/imagemap marks"), &["1. Mühle"]);
}

fn the_picture_goes_into_a_world_only_by_choice() {
    let (browser, program) = (Browser::start(), Program::start());
    program.open_in(&browser);
    browser.click("[data-sample='treasure-island.png']");
    browser.write("#size", "96");
    for (name, pictures) in [("private", 1), ("shared", 2)] {
        browser.write("#name", name);
        if pictures == 2 {
            browser.click("#drawing");
        }
        browser.settle();
        browser.show(&format!("lesson-{name}"));
        browser.click("#create");
        browser.wait_for("#done-title", "ready");
        let textures = program.path(&format!(".minetest/worlds/{name}/worldmods/imagemap_{name}/textures"));
        assert_eq!(names_in(&textures).len(), pictures);
        browser.click("#back");
    }
}
