//! From a picture to a world.

use super::browser::{Browser, ENTER, RIGHT, TAB};
use super::visit::{Program, names_in};
use imagemap_tests::checks::*;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::{GREEN, hill};
use imagemap_tests::packing::playable;
use imagemap_tests::packing::untrusted;
use imagemap_tools::{Area, World, drawing};
use serde_json::{Value, json};
use std::fs::{self, File};

tests![
    a_drawing_becomes_a_world_that_starts_on_a_server,
    a_transparent_sea_is_shown_as_sea,
    a_broken_file_a_wrong_option_and_cancel_leave_the_page_usable,
    a_pasted_picture_is_saved_as_zips_that_play,
    the_keyboard_is_enough_and_a_small_window_shows_the_button,
];

/// A sum of the 3D view's pixels, and how many of them are green.
fn view(browser: &Browser) -> Value {
    browser.settle();
    browser.value(
        "(() => {
            const pen = new OffscreenCanvas(150, 100).getContext('2d');
            pen.drawImage($('#view'), 0, 0, 150, 100);
            const all = pen.getImageData(0, 0, 150, 100).data;
            const isGreen = (own, at) => at % 4 === 1 && own > all[at - 1] && own > all[at + 1];
            return [all.reduce((sum, own, at) => sum + own * (at % 101), 0), all.filter(isGreen).length];
        })()",
    )
}

fn a_drawing_becomes_a_world_that_starts_on_a_server() {
    let browser = Browser::start();
    let (program, file) = (Program::start(), "<b>Zoë's & co.png");
    fs::write(program.path(file), drawing::styles()[0].bytes()).unwrap();
    fs::create_dir_all(program.path(".minetest/games/other")).unwrap();
    fs::write(program.path(".minetest/games/other/game.conf"), "title = <i>Other</i>").unwrap();
    program.open_in(&browser);
    browser.show("start");
    // The game has come since the program started.
    browser.value("dispatchEvent(new Event('focus'))");
    browser.drop_files(&[&program.path(file)]);
    browser.wait_for("#notes", "2 forests, 2 mountains");
    let first = view(&browser);
    assert!(first[1].as_i64().unwrap() > 500, "{first}");
    assert_says(
        &browser.text("#side"),
        &["640 × 453 nodes", "About 3 minutes", "Automatic: Drawing", "<i>Other</i>"],
    );
    browser.show("drawing");

    browser.drag("#view", [0, 0], [150, 0]);
    assert_ne!(view(&browser)[0], first[0]);
    browser.write("#size", "200");
    browser.wait_for("#extent", "200 × 142 nodes");
    let low = view(&browser);
    browser.write("#height", "60");
    assert_ne!(view(&browser)[0], low[0]);
    browser.paint("snow", &[[0.3, 0.7], [0.7, 0.7]]);
    browser.write("#name", "../<b>Isle\"");
    browser.settle();

    // A reload loses nothing.
    let before = (browser.tint_at(&[[0.5, 0.7]]), browser.text("#side"));
    browser.reload();
    browser.settle();
    assert_eq!((browser.tint_at(&[[0.5, 0.7]]), browser.text("#side")), before);
    assert_eq!(browser.value("[$('#size').value, $('#name').value]"), json!(["200", "../<b>Isle\""]));
    browser.show("drawing-changed");
    browser.click("#create");
    browser.wait_for("#done", "Your world is ready!");
    assert_says(&browser.text("#steps"), &["Minetest Game", "\"__b_Isle\"", "Play Game"]);
    assert_eq!(program.worlds(), ["__b_Isle"]);
    browser.show("done");
    browser.click("#back");
    browser.click("#create");
    browser.wait_for("#name-problem", "will not be overwritten");
    browser.show("name-taken");
    browser.write("#name", "second");
    browser.click("#game option[value=other]");
    browser.click("#create");
    browser.wait_for("#steps", "<i>Other</i>");
    assert_says(
        &fs::read_to_string(program.path(".minetest/worlds/second/world.mt")).unwrap(),
        &["gameid = other\n"],
    );
    browser.assert_no_script_has_failed();
    assert_eq!((program.backdrop.requests(" ").len(), program.services.requests(" ").len()), (0, 0));

    let world = playable(&system_engine(), &program.path(".minetest/worlds/__b_Isle"));
    let (mut server, area) = (world.start(), Area { min: [-100, -2, -71], max: [99, 70, 70] });
    let nodes = server.read(area);
    let count = |area: Area, name: &str| nodes.count(area, |own| own == name);
    assert!(count(area, "default:dirt_with_grass") > 3000 && count(area, "default:sand") > 1000);
    // The stroke lies lower than any snow of the mountains, and at height=25 those would end below 30.
    assert!(
        count(area.with_y(0, 14), "default:snowblock") > 300
            && count(area.with_y(30, 70), "default:stone") > 0
    );
    assert_clean_log(&server.stop());
}

fn a_broken_file_a_wrong_option_and_cancel_leave_the_page_usable() {
    let browser = Browser::start();
    let program = Program::start();
    let (cut, text, good) = (program.path("cut.png"), program.path("letter.png"), program.path("hill.png"));
    fs::write(&cut, &drawing::SAMPLE.bytes()[..4000]).unwrap();
    fs::write(&text, "Dear Sir").unwrap();
    hill(64).save(&good).unwrap();
    program.open_in(&browser);
    browser.drop_files(&[&cut]);
    browser.wait_for("#upload-problem", "cut.png is damaged");
    browser.show("broken-file");
    browser.drop_files(&[&good]);
    browser.wait_for("#extent", "64 × 64 nodes");
    assert_eq!(browser.text("#upload-problem"), "");
    browser.drop_files(&[&text]);
    browser.wait_for("#upload-problem", "letter.png");
    assert_eq!(browser.text("#picture-name"), "hill.png");
    browser.show("broken-file-over-heightmap");

    browser.click("summary");
    for (field, wrong, advice) in [
        ("height", "tall", "Height must be"),
        ("size", "62000", "world"),
        ("more", "sead=2", "Did you mean"),
        ("more", "legend=hill.png", "does not take legend="),
    ] {
        browser.write(&format!("#{field}"), wrong);
        browser.wait_for(&format!("#{field}-problem"), advice);
        assert_eq!(browser.value("$('#create').disabled"), true);
        browser.show(&format!("wrong-{field}"));
        browser.write(&format!("#{field}"), "");
        browser.settle();
    }

    browser.write("#size", "12000");
    program.assert_can_cancel_after_a_reload(&browser, "Building");
    browser.write("#size", "50");
    browser.click("#create");
    browser.wait_for("#done", "ready");
    assert_eq!(program.worlds(), ["hill"]);
    browser.assert_no_script_has_failed();
}

fn a_pasted_picture_is_saved_as_zips_that_play() {
    let browser = Browser::start();
    let program = Program::start();
    program.open_in(&browser);
    browser.devtools(
        "Browser.grantPermissions",
        json!({"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}),
    );
    browser.click("#drop-zone h2");
    browser.value("navigator.clipboard.write([new ClipboardItem({'image/png': fetch('sample/map.png').then((own) => own.blob())})])");
    browser.devtools("Input.dispatchKeyEvent", json!({"type": "keyDown", "commands": ["paste"]}));
    browser.wait_for("#rules", "Automatic: Bright is high");
    browser.settle();
    browser.show("painting");
    browser.write("#size", "60");
    browser.write("#name", "Île");
    browser.click("#world-zip");
    let whole = File::open(browser.downloaded("Île world.zip")).unwrap();
    browser.show("world-zip");
    browser.click("#back");
    browser.write("#name", "lawn");
    browser.click("#mod-zip");
    let pack = File::open(browser.downloaded("lawn mod.zip")).unwrap();
    browser.show("mod-zip");
    assert_eq!(program.worlds(), [""; 0]);
    browser.assert_no_script_has_failed();

    zip::ZipArchive::new(whole).unwrap().extract(program.path("unzipped")).unwrap();
    assert_eq!(names_in(&program.path("unzipped")), ["Île"]);
    let worlds = [
        playable(&system_engine(), &program.path("unzipped/Île")),
        untrusted(World::new(&system_engine(), "singlenode")),
    ];
    zip::ZipArchive::new(pack).unwrap().extract(worlds[1].path("worldmods")).unwrap();
    for world in worlds {
        let area = Area { min: [-30, 0, -30], max: [29, 30, 29] };
        assert!(world.start().read(area).count(area, |name| name == "default:dirt_with_grass") > 200);
    }
}

fn the_keyboard_is_enough_and_a_small_window_shows_the_button() {
    let browser = Browser::start();
    let program = Program::start();
    browser.resize(1024, 540);
    program.open_in(&browser);
    let tab_to = |selector: &str| {
        let is_there = |_| {
            browser.press(TAB);
            browser.value(&format!("document.activeElement.matches({selector:?})")) == true
        };
        assert!((0..40).any(is_there), "{selector}");
    };
    tab_to("[data-sample='treasure-island.png']");
    browser.press(ENTER);
    browser.wait_for("#notes", "a buried treasure");
    let before = view(&browser);
    tab_to("#turn");
    browser.press(RIGHT);
    assert_ne!(view(&browser)[0], before[0]);
    browser.show("small-window");
    let is_in_view = "(own) => own.getBoundingClientRect().bottom <= innerHeight && own.getBoundingClientRect().right <= innerWidth";
    assert_eq!(
        browser.value(&format!("['#create', '#sizes', '#another', '#notes'].map($).every({is_in_view})")),
        true
    );
    let is_named =
        "(own) => !own.checkVisibility() || own.ariaLabel || own.labels.length > 0 || own.innerText";
    assert_eq!(
        browser.value(&format!("[...document.querySelectorAll('input, select, button')].every({is_named})")),
        true
    );
    tab_to("#create");
    browser.press(ENTER);
    browser.wait_until("document.activeElement.id === 'done-title'");
    assert_eq!(program.worlds(), ["treasure-island"]);
}

fn a_transparent_sea_is_shown_as_sea() {
    let (browser, program) = (Browser::start(), Program::start());
    let is_land = |x: u32, y: u32| x.abs_diff(50).max(y.abs_diff(50)) < 10;
    let island =
        image::RgbaImage::from_fn(100, 100, |x, y| if is_land(x, y) { GREEN } else { [0; 4].into() });
    island.save(program.path("island.png")).unwrap();
    program.open_in(&browser);
    browser.choose(&program.path("island.png"));
    browser.wait_for("#extent", "100 × 100 nodes");
    browser.settle();
    browser.show("transparent");
    // Between the island and the side of the view.
    let beside = "(() => { const pen = new OffscreenCanvas(150, 100).getContext('2d');
        pen.drawImage($('#view'), 0, 0, 150, 100);
        return [...pen.getImageData(45, 52, 1, 1).data] })()";
    let [red, _, blue, alpha]: [u8; 4] = serde_json::from_value(browser.value(beside)).unwrap();
    assert!(alpha == 255 && blue > 2 * red, "{red} {blue} {alpha}");
    browser.click("#create");
    browser.wait_for("#done", "ready");
    let screenshot =
        image::open(program.path(".minetest/worlds/island/worldmods/imagemap_island/screenshot.png"));
    assert!(screenshot.unwrap().into_rgba8().pixels().all(|pixel| pixel[3] == 255));
}
