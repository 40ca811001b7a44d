//! Buttons that come and go, the focus, small windows and forced colours.

use super::browser::{Browser, ENTER, TAB};
use super::visit::Program;
use imagemap_tests::inputs::hill;
use serde_json::json;
use std::fs::{self, File};

in_both_browsers![a_second_press_cancels_nothing, a_zip_comes_after_a_reload_too];

tests![
    the_focus_is_never_lost_and_always_seen,
    nothing_is_covered_in_a_small_window_or_lost_in_forced_colours,
    a_huge_video_is_refused_by_its_first_bytes,
];

/// Its world takes some seconds to make.
fn with_a_large_hill(browser: &Browser) -> Program {
    let program = Program::start();
    hill(64).save(program.path("hill.png")).unwrap();
    program.open_in(browser);
    browser.choose(&program.path("hill.png"));
    browser.wait_for("#extent", "64 × 64 nodes");
    browser.write("#size", "2500");
    browser.settle();
    program
}

fn a_second_press_cancels_nothing(browser: &Browser) {
    let program = with_a_large_hill(browser);
    browser.click("label[for=blend]");
    browser.wait_until("$('#blend').checked");
    browser.click("label[for=blend]");
    browser.settle();
    // Too slow for a double click, and still before the world is made.
    browser.click_twice("#create", 700);
    browser.wait_for("#done", "Your world is ready!");
    browser.click("#back");
    browser.wait_until("$('#name').value === 'hill 2' && !$('#create').disabled");
    browser.value("$('#create').focus()");
    browser.press(ENTER);
    browser.wait_for("#step", "Building");
    browser.press(ENTER);
    browser.wait_for("#done", "Your world is ready!");
    assert_eq!(program.worlds(), ["hill", "hill 2"]);
    browser.assert_no_script_has_failed();
}

fn a_zip_comes_after_a_reload_too(browser: &Browser) {
    let program = with_a_large_hill(browser);
    browser.click("#world-zip");
    browser.wait_for("#step", "Building");
    browser.reload();
    browser.wait_for("#saved", "among your browser's downloads");
    browser.downloaded("hill world.zip");

    // This one is finished while the page is away, and so has to be asked for.
    let mut states = program.states();
    browser.go("about:blank");
    program.act(json!({"do": "make", "product": "mod_zip"}));
    states.find(|state| state["making"]["done"]["product"] == "mod_zip");
    program.open_in(browser);
    assert_eq!(browser.text("#saved").trim(), "Download hill mod.zip");
    browser.show("zip-waiting");
    browser.click("#zip");
    browser.downloaded("hill mod.zip");
    browser.wait_for("#saved", "among your browser's downloads");
}

fn the_focus_is_never_lost_and_always_seen() {
    let (browser, program) = (Browser::start(), Program::start());
    let press = |selector: &str| {
        browser.press(TAB);
        browser.value(&format!("$({selector:?}).focus()"));
        browser.press(ENTER);
        browser.settle();
    };
    // The ring is around the element, or over the frame that it fills.
    let has_ring = "(() => {
        const [own, frame] = [getComputedStyle(document.activeElement), getComputedStyle(document.activeElement.parentElement, '::after')];
        return own.outlineStyle === 'solid' || frame.content !== 'none' && frame.borderTopWidth === '3px' })()".replace("own", "style");
    let assert_on =
        |id: &str| assert_eq!((browser.focused(), browser.value(&has_ring)), (id.into(), true.into()));
    super::backdrop::require_leaflet();
    program.open_in(&browser);
    press("[data-sample='map.png']");
    browser.wait_for("#extent", "nodes");
    assert_on("stage");
    press("#undo");
    assert_on("undo");
    browser.write("#size", "40");
    press("#create");
    browser.wait_for("#done", "ready");
    assert_on("done-title");
    browser.show("focus-on-done");
    press("#back");
    assert_on("make");
    press("#place-tab");
    browser.wait_for("#draw", "Draw a square");
    browser.value("$('#map').focus()");
    assert_on("map");
    browser.show("focus-on-map");
}

fn nothing_is_covered_in_a_small_window_or_lost_in_forced_colours() {
    let (browser, program) = (Browser::start(), Program::start());
    program.open_in(&browser);
    browser.click("[data-sample='map.png']");
    browser.click("summary");
    let is_uncovered = "(target) => { const { x, width, top, bottom } = target.getBoundingClientRect();
        return [top + 2, bottom - 2].every((y) => target.contains(document.elementFromPoint(x + width / 2, y))) }";
    browser.write("#more", "sead=2");
    browser.wait_for("#more-problem", "Did you mean");
    browser.wait_until(&format!("['#more', '#more-problem', '#name'].map($).every({is_uncovered})"));
    browser.show("small-window-problem");

    browser.devtools(
        "Emulation.setEmulatedMedia",
        json!({"features": [{"name": "forced-colors", "value": "active"}]}),
    );
    browser.click("#brush-sand");
    let differ = |one: &str, other: &str| {
        let colours = format!(
            "[{one:?}, {other:?}].map((it) => getComputedStyle($(it)).backgroundColor.match(/\\d+/g).slice(0, 3).join())"
        );
        browser.value(&format!("new Set({colours}).size")) == 2
    };
    assert!(
        differ("#picture-tab", "#place-tab")
            && differ("#brush-sand", "#brush-snow")
            && differ("#brush-sand i", "#brush-water i")
    );
    assert_eq!(browser.value("getComputedStyle($('#blend')).appearance"), "auto");
    browser.show("forced-colours");
}

fn a_huge_video_is_refused_by_its_first_bytes() {
    let (browser, program) = (Browser::start(), Program::start());
    program.open_in(&browser);
    // The program may write no file of over a megabyte.
    let limit = ["--fsize=1000000", "--pid", &program.process.id().to_string()];
    assert!(std::process::Command::new("prlimit").args(limit).status().unwrap().success());
    for (name, start) in [("holiday.mp4", &b"\0\0\0\x18ftypmp42"[..]), ("renamed.png", b"\x1a\x45\xdf\xa3")] {
        fs::write(program.path(name), start).unwrap();
        File::options().write(true).open(program.path(name)).unwrap().set_len(1_500_000_000).unwrap();
        browser.choose(&program.path(name));
        browser.wait_for("#upload-problem", &format!("{name} is not a PNG"));
    }
}
