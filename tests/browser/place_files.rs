//! A place's own files, dropped one after another.

use super::backdrop::require_leaflet;
use super::browser::Browser;
use super::places::{credits, open_places, search};
use super::visit::Program;
use imagemap_tests::checks::assert_says;
use std::fs;
use std::path::PathBuf;

tests![a_square_in_an_extract_outlasts_its_elevation, another_places_files_replace_the_first_ones];

/// A slope from that south-west corner, of so many degrees each way.
fn heights(program: &Program, name: &str, [lon, lat, side]: [f64; 3]) -> PathBuf {
    program.services.draw(name, [lon, lat, side], (60, 60), |x, _| 300.0 + 900.0 * (x - lon));
    program.services.path(name)
}

/// An extract of that area, with one house in its middle.
fn extract(program: &Program, name: &str, [west, south, side]: [f64; 3]) -> PathBuf {
    let (east, north, lon, lat) = (west + side, south + side, west + side / 2.0, south + side / 2.0);
    let corners = [(0.0, 0.0), (2e-4, 0.0), (2e-4, 1e-4), (0.0, 1e-4)].into_iter().zip(1..);
    let nodes = String::from_iter(
        corners.map(|((x, y), id)| format!("<node id='{id}' lon='{}' lat='{}'/>", lon + x, lat + y)),
    );
    let house = "<way id='1'><nd ref='1'/><nd ref='2'/><nd ref='3'/><nd ref='4'/><nd ref='1'/><tag k='building' v='yes'/></way>";
    let bounds = format!("<bounds minlon='{west}' minlat='{south}' maxlon='{east}' maxlat='{north}'/>");
    fs::write(program.path(name), format!("<osm version='0.6'>{bounds}{nodes}{house}</osm>")).unwrap();
    program.path(name)
}

fn a_square_in_an_extract_outlasts_its_elevation() {
    require_leaflet();
    let (browser, program, region) = (Browser::start(), Program::start(), [8.46, 46.46, 0.08]);
    let [streets, ground] =
        [extract(&program, "region.osm", region), heights(&program, "region.tif", region)];
    program.open_in(&browser);
    browser.drop_files(&[&streets]);
    browser.wait_for("#extent", "1,000 × 1,000 nodes");
    browser.write("#km", "0,3");
    browser.wait_until("$('.square')");
    browser.settle();
    browser.drag(".square", [0, 0], [10, 0]);
    browser.settle();
    let middle = program.states().next().unwrap()["place"]["middle"].take();
    assert!(middle["lon"].as_f64().unwrap() > 8.50005, "{middle}");
    browser.drop_files(&[&ground]);
    browser.wait_for("#notes", "1 building");
    assert_says(&browser.text("#extent"), &["300 × 300 nodes"]);
    assert_eq!(program.states().next().unwrap()["place"]["middle"], middle);
    browser.show("square-in-own-files");
    browser.write("#scale", "20");
    browser.click("#crop");
    browser.wait_for("#extent", "× 445 nodes");

    // A tile beside the square changes nothing, and the wide extract does not make two places one.
    browser.click("#crop");
    browser.wait_for("#extent", "15 × 15 nodes");
    browser.drop_files(&[&heights(&program, "east.tif", [8.54, 46.46, 0.08])]);
    browser.wait_for("#files", "east.tif");
    browser.settle();
    assert_says(&browser.text("#extent"), &["15 × 15 nodes"]);
    browser.click("#remove-files");
    browser.settle();
    browser.drop_files(&[&streets, &heights(&program, "one.tif", [8.499, 46.499, 0.003])]);
    browser.wait_for("#files", "one.tif");
    browser.drop_files(&[&heights(&program, "other.tif", [8.52, 46.52, 0.003])]);
    browser.wait_until(
        "$('#files').innerText.includes('other.tif') && !$('#files').innerText.includes('one.tif')",
    );
    assert_says(&browser.text("#files"), &["region.osm"]);

    // Together, they do not start on all of the region either.
    browser.click("#remove-files");
    browser.settle();
    browser.drop_files(&[&streets, &ground]);
    browser.wait_for("#extent", "50 × 50 nodes");
    assert_eq!(program.services.requests(" ").len(), 0);
    browser.assert_no_script_has_failed();
}

fn another_places_files_replace_the_first_ones() {
    let (browser, program) = (Browser::start(), Program::start());
    let [first, beside, second] = [[8.5, 46.5, 0.002], [8.502, 46.5, 0.002], [11.0, 49.0, 0.002]];
    let names = || {
        browser.settle();
        browser.value(
            "[...document.querySelectorAll('#files strong')].map((name) => name.textContent).join(' ')",
        )
    };
    open_places(&program, &browser);
    browser.drop_files(&[&heights(&program, "a.tif", first), &extract(&program, "a.osm", first)]);
    browser.wait_for("#notes", "1 building");
    browser.write("#name", "First");
    browser.drop_files(&[&heights(&program, "b.tif", beside)]);
    browser.wait_for("#files", "b.tif");
    assert_eq!((names(), browser.value("$('#name').value")), ("a.osm a.tif b.tif".into(), "First".into()));

    // The next file's button comes up under the pointer.
    browser.click_twice("#files li:nth-child(3) button", 350);
    assert_eq!(names(), "a.osm a.tif");

    browser.drop_files(&[&heights(&program, "c.tif", second)]);
    browser.wait_for("#notes", "they have replaced the earlier ones");
    assert_eq!((names(), browser.value("$('#name').value")), ("c.tif".into(), "c".into()));
    browser.show("files-replaced");
    browser.click("#create");
    browser.wait_for("#done", "ready");
    assert!(!credits(&program, "c").contains("a.osm"));

    // A file is not used for a square that lies elsewhere.
    browser.click("#back");
    browser.click("#crop");
    browser.wait_for("#search-button", "Search");
    search(&browser, "46.5, 8.5");
    assert_says(&browser.text("#files"), &["Not used, since it lies outside the square"]);
    browser.assert_no_script_has_failed();
}
