//! Correcting a picture, and drawing a map from nothing.

use super::board::Point;
use super::browser::{Browser, CONTROL, ENTER, RIGHT};
use super::visit::Program;
use image::{Rgb, RgbImage};
use imagemap_tests::checks::*;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::real_input;
use imagemap_tests::packing::playable;
use imagemap_tools::{Area, World, drawing};
use serde_json::{Value, json};
use std::fs::{self, File};

in_both_browsers![
    a_click_floods_a_drag_paints_and_both_can_be_undone,
    an_island_is_drawn_and_the_mod_builds_the_same_from_its_files,
    the_corners_are_dragged_widened_and_turned,
];

tests![
    a_finger_a_pen_and_the_keyboard_draw_too,
    corrections_outlast_rules_size_tabs_a_reload_and_a_cancelled_change,
    two_answers_and_a_few_clicks_put_a_real_map_right,
];

const WEST: Point = [0.2, 0.2];
const EAST: Point = [0.8, 0.2];

/// Bare paper on both sides of one line, so that no colour tells the sea from the land.
fn open_a_coast(browser: &Browser) -> Program {
    let program = Program::start();
    let is_ink = |x: u32, y: u32| (f64::from(x) - 300.0 - 25.0 * (f64::from(y) / 30.0).sin()).abs() < 2.5;
    let coast = RgbImage::from_fn(600, 400, |x, y| Rgb(if is_ink(x, y) { [20, 20, 40] } else { [255; 3] }));
    coast.save(program.path("coast.png")).unwrap();
    program.open_in(browser);
    browser.choose(&program.path("coast.png"));
    browser.wait_for("#extent", "600 × 400 nodes");
    browser.paint("water", &[[0.2, 0.6]]);
    browser.paint("forest", &[[0.8, 0.6]]);
    program
}

fn a_click_floods_a_drag_paints_and_both_can_be_undone(browser: &Browser) {
    let _program = open_a_coast(browser);
    assert_eq!(browser.tint_at(&[WEST, EAST]), ["water", "forest"]);
    browser.wait_for("#notes", "a forest");
    browser.show("corrected");

    // The medium brush is 0.06 of the longer side wide, which is 0.09 of the height.
    let (stroke, across) = ([[0.65, 0.8], [0.9, 0.8]], [0.74, 0.765, 0.835, 0.86].map(|y| [0.75, y]));
    browser.paint("mountain", &stroke);
    assert_eq!(browser.tint_at(&across), ["forest", "mountain", "mountain", "forest"]);
    assert_says(&browser.text("#notes"), &["a mountain"]);
    browser.click("#undo");
    assert_eq!(browser.tint_at(&[across[1], EAST]), ["forest", "forest"]);
    assert!(!browser.text("#notes").contains("mountain"));
    browser.click("#redo");
    assert_eq!(browser.tint_at(&[across[1]]), ["mountain"]);
    browser.type_into("#board", &format!("{CONTROL}z"));
    browser.paint("sand", &stroke);
    assert_eq!(browser.value("$('#redo').ariaDisabled"), "true");
    browser.click("#undo");
    assert_eq!(browser.tint_at(&[across[1]]), ["forest"]);

    // The wheel enlarges what is under the pointer, and the brush still paints where it is.
    let [middle, beside] = [[0.2, 0.3], [0.25, 0.3]].map(|point| browser.pixel_at(point));
    browser.scroll(middle, -400);
    browser.wait_until("$('#zoomed').hasAttribute('transform')");
    assert!(
        browser.pixel_at([0.2, 0.3])[0].abs_diff(middle[0]) <= 2
            && browser.pixel_at([0.25, 0.3])[0] > beside[0] + 5
    );
    browser.paint("snow", &[[0.2, 0.3], [0.25, 0.3]]);
    assert_eq!(browser.tint_at(&[[0.22, 0.3], WEST]), ["snow", "water"]);
    browser.assert_no_script_has_failed();
}

fn an_island_is_drawn_and_the_mod_builds_the_same_from_its_files(browser: &Browser) {
    let program = Program::start();
    program.open_in(browser);
    browser.click("#start-drawing");
    assert_eq!(browser.tint_at(&[[0.5, 0.5]]), ["water"]);
    assert_eq!(browser.value("$('#create').disabled"), true);
    browser.show("blank");
    browser.write("#size", "160");
    browser.paint("grass", &[[0.2, 0.2], [0.8, 0.2], [0.8, 0.8], [0.2, 0.8], [0.2, 0.2]]);
    assert_eq!(browser.tint_at(&[[0.5, 0.2], [0.5, 0.5]]), ["grass", "water"]);
    // Inside the line a click fills, and in the open sea or on land it is a dab.
    browser.paint("grass", &[[0.5, 0.5]]);
    browser.paint("sand", &[[0.08, 0.5]]);
    browser.paint("snow", &[[0.7, 0.3]]);
    browser.paint("river", &[[0.4, 0.5], [0.4, 0.9]]);
    browser.paint("path", &[[0.3, 0.6], [0.6, 0.6]]);
    browser.paint("treasure", &[[0.7, 0.7]]);
    let points = [[0.3, 0.3], [0.08, 0.5], [0.08, 0.1], [0.7, 0.3], [0.4, 0.7], [0.5, 0.6], [0.7, 0.7]];
    let drawn = ["grass", "sand", "water", "snow", "river", "path", "treasure"];
    assert_eq!(browser.tint_at(&points), drawn);
    browser.show("drawn");

    browser.write("#name", "Mia's isle");
    browser.click("#save-picture");
    browser.wait_for("#command", "/imagemap load \"Mia's isle.png\" size=160");
    browser.show("save-picture");
    browser.click("#picture-zip");
    let (saved, command) = (browser.downloaded("Mia's isle picture.zip"), browser.text("#command"));
    browser.click("#close-saver");
    browser.click("#clear");
    assert_eq!(browser.tint_at(&points[..1]), ["water"]);
    browser.choose(&saved);
    browser.wait_for("#extent", "160 × 120 nodes");
    assert_eq!(browser.tint_at(&points), drawn);
    browser.click("#create");
    browser.wait_for("#done", "Your world is ready!");
    browser.assert_no_script_has_failed();

    let area = Area { min: [-80, -6, -60], max: [79, 30, 59] };
    let made = playable(&system_engine(), &program.path(".minetest/worlds/Mia's isle")).start().read(area);
    assert!(made.top(32, 24).unwrap().1.contains("snow") && made.top(-70, 50).unwrap().1.contains("water"));
    assert_eq!(made.count(area, |name| name == "default:goldblock"), 9);
    let world = World::new(&system_engine(), "singlenode");
    zip::ZipArchive::new(File::open(saved).unwrap()).unwrap().extract(world.path("imagemap")).unwrap();
    let mut server = world.start();
    server.load(command.strip_prefix("/imagemap load ").unwrap());
    // Ores follow each world's own seed, and water takes a moment to flow down a step.
    let built = server.read(area);
    let settled = |name: &str| match name {
        _ if name.starts_with("default:stone_with") => "default:stone".to_owned(),
        _ if name.ends_with("_flowing") => "air".into(),
        _ => name.into(),
    };
    let differs = |&pos: &[i32; 3]| settled(made.at(pos).name) != settled(built.at(pos).name);
    assert_none("nodes that differ", area.positions().filter(differs).map(|pos| format!("{pos:?}")));
}

fn the_corners_are_dragged_widened_and_turned(browser: &Browser) {
    let program = Program::start();
    let photo = drawing::styles().into_iter().find(|style| style.name == "felt pen, lamp").unwrap();
    fs::write(program.path("photo.jpg"), photo.bytes()).unwrap();
    program.open_in(browser);
    browser.choose(&program.path("photo.jpg"));
    let size = || {
        browser.dry();
        let extent = program.states().next().unwrap()["land"]["shown"]["extent"].take();
        ["width", "length"].map(|side| extent[side].as_i64().unwrap())
    };
    browser.wait_for("#notes", "2 forests, 2 mountains");
    let ([width, length], table) = (size(), [0.004, 0.004]);
    assert_eq!(browser.tint_at(&[table]), ["nothing"]);
    browser.show("photo");

    // Turning changes which side is north, and not what is read.
    let north_west = browser.middle_of(".handle");
    browser.click("#turn-picture");
    assert_eq!(size(), [length, width]);
    assert_says(&browser.text("#notes"), &["2 forests, 2 mountains"]);
    let [turned, opposite] = [".handle", ".handle:nth-of-type(3)"].map(|handle| browser.middle_of(handle));
    assert!(turned[0] < opposite[0] && turned[1] < opposite[1] && turned != north_west);
    browser.show("photo-turned");
    browser.click("#undo");
    assert_eq!(size(), [width, length]);

    let inside = [0.25, 0.25];
    assert_ne!(browser.tint_at(&[inside]), ["nothing"]);
    browser.trace("mouse", &[north_west, browser.pixel_at([0.35, 0.35])]);
    assert_eq!(browser.tint_at(&[inside]), ["nothing"]);
    browser.trace("mouse", &[browser.middle_of(".handle"), browser.pixel_at([0.98, 0.98])]);
    browser.wait_for("#board-problem", "would cross the others");
    browser.show("corners-crossed");
    browser.click("#whole-picture");
    assert!(!browser.tint_at(&[inside, table]).contains(&"nothing".into()));
    browser.assert_no_script_has_failed();
}

fn a_finger_a_pen_and_the_keyboard_draw_too() {
    let (browser, program) = (Browser::start(), Program::start());
    browser.resize(800, 1100);
    program.open_in(&browser);
    browser.click("#draw-tab");
    browser.dry();
    browser.paint_with("touch", "forest", &[[0.2, 0.2], [0.2, 0.5], [0.2, 0.8]]);
    browser.paint_with("pen", "sand", &[[0.8, 0.2], [0.8, 0.5], [0.8, 0.8]]);
    browser.paint_with("touch", "snow", &[[0.4, 0.5]]);
    browser.click("#brush-village");
    browser.type_into("#board", &format!("{}{ENTER}", RIGHT.repeat(10)));
    let points = [[0.2, 0.7], [0.8, 0.7], [0.4, 0.5], [0.5, 0.5]];
    assert_eq!(browser.tint_at(&points), ["forest", "sand", "snow", "water"]);
    assert_eq!(program.states().next().unwrap()["has_unsaved_work"], true);
    assert_says(&program.states().next().unwrap()["land"]["shown"]["notes"].to_string(), &["a village"]);
    browser.show("tablet");
    browser.assert_no_script_has_failed();
}

fn corrections_outlast_rules_size_tabs_a_reload_and_a_cancelled_change() {
    let browser = Browser::start();
    let program = open_a_coast(&browser);
    let assert_corrected = || assert_eq!(browser.tint_at(&[WEST, EAST]), ["water", "forest"]);
    browser.click("#rules option[value=heightmap]");
    browser.wait_for("#tip", "Your changes are kept");
    browser.show("other-rules");
    browser.click("#rules option[value='']");
    browser.write("#size", "1,000");
    browser.wait_for("#extent", "1,000 × 667 nodes");
    assert_corrected();
    browser.write("#size", "100");
    browser.write("#name", "Our coast");
    browser.click("#draw-tab");
    browser.wait_for("#picture-name", "Your map");
    browser.paint("snow", &[WEST]);
    browser.click("#place-tab");
    browser.click("#picture-tab");
    browser.wait_for("#picture-name", "coast.png");
    browser.reload();
    assert_corrected();
    assert_eq!(browser.value("[$('#name').value, $('#undo').ariaDisabled]"), json!(["Our coast", "false"]));

    // The chooser opens, and nothing comes of it.
    browser.value("$('#chooser').onclick = (event) => { window.hasOpened = true; event.preventDefault() }");
    browser.click("#another");
    browser.wait_until("window.hasOpened");
    assert_corrected();

    // A brush makes a drawing of any picture.
    browser.click("#rules option[value=paint]");
    browser.wait_for("#tip", "Your changes are kept");
    browser.paint("snow", &[[0.7, 0.9], [0.9, 0.9]]);
    assert_corrected();
    fs::copy(program.path("coast.png"), program.path("other.png")).unwrap();
    browser.choose(&program.path("other.png"));
    browser.wait_until("$('#name').value === 'other' && $('#undo').ariaDisabled === 'true'");
    browser.click("#go-back");
    browser.wait_for("#picture-name", "coast.png");
    assert_corrected();
    browser.assert_no_script_has_failed();
}

fn two_answers_and_a_few_clicks_put_a_real_map_right() {
    let (folder, browser, program) = (real_input("drawings"), Browser::start(), Program::start());
    let labels: Value = serde_json::from_slice(&fs::read(folder.join("points.json")).unwrap()).unwrap();
    let labels: Vec<(f64, f64, String)> =
        serde_json::from_value(labels["ink-stevenson.jpg"].clone()).unwrap();
    let points = Vec::from_iter(labels.iter().map(|label| [label.0, label.1]));
    let mistakes = || {
        let wrong = labels
            .iter()
            .zip(browser.tint_at(&points))
            .filter(|(label, tint)| (label.2 == "water") != (tint == "water"));
        Vec::from_iter(wrong.map(|mistake| mistake.0))
    };
    program.open_in(&browser);
    browser.choose(&folder.join("ink-stevenson.jpg"));
    browser.wait_for("#ask", "Is this water or land?");
    browser.show("question");
    let before = mistakes().len();
    // Both spots that it asks about lie east of the island.
    for _ in 0..2 {
        browser.click("#is-water");
        browser.dry();
    }
    assert!(mistakes().len() < before && browser.text("#ask").is_empty());
    for _ in 0..4 {
        if let Some((x, y, label)) = mistakes().first() {
            browser.paint(if label == "land" { "grass" } else { label }, &[[*x, *y]]);
        }
    }
    assert_eq!(mistakes().len(), 0);
    browser.assert_no_script_has_failed();
}
