//! From a place to a world.

use super::backdrop::require_leaflet;
use super::browser::{Browser, ENTER};
use super::visit::Program;
use imagemap_tests::checks::*;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::cli;
use imagemap_tests::packing::playable;
use imagemap_tests::services::{Fault, OVERPASS, copernicus, worldcover};
use imagemap_tools::Area;
use serde_json::json;
use std::fs;

tests![
    nothing_is_made_during_a_search_and_a_name_stays_with_its_place,
    land_cover_that_fails_is_said_first_and_tried_again,
    a_searched_place_becomes_a_world_that_starts_on_a_server,
    a_square_is_drawn_moved_and_stretched_on_the_map,
    failing_services_no_map_and_cancel_leave_the_page_usable,
    dropped_files_are_told_apart_by_what_they_hold,
];

const LAT: f64 = 46.5;
const LON: f64 = 8.5;

/// Grassland that rises by 60 m over the kilometre from west to east, and has one street with one house.
fn with_a_valley() -> Program {
    let program = Program::start();
    let rise = |lon: f64, _| 800.0 + 60.0 * 76.7 * (lon - LON).clamp(-0.05, 0.05);
    program.services.draw(&copernicus("N46_00_E008"), [8.0, 46.0, 1.0], (600, 600), rise);
    program.services.draw(&worldcover("N45E006"), [6.0, 45.0, 3.0], (300, 300), |_, _| 30.0);
    program.services.set_places(&[("<b>Obertal", "Uri", LAT, LON), ("Obertal", "Bern", 46.7, 8.2)]);
    let corners = [(-30, -1), (30, -1), (-1, 0), (1, 0), (1, 1), (-1, 1)].into_iter().zip(1..);
    let node = |((east, north), id): ((i32, i32), i32)| json!({"type": "node", "id": id, "lat": LAT + 1e-4 * f64::from(north), "lon": LON + 1e-4 * f64::from(east)});
    let ways = [
        json!({"type": "way", "id": 1, "nodes": [1, 2], "tags": {"highway": "residential", "name": "Talweg"}}),
        json!({"type": "way", "id": 2, "nodes": [3, 4, 5, 6, 3], "tags": {"building": "house"}}),
    ];
    let town = json!({"version": 0.6, "elements": corners.map(node).chain(ways).collect::<Vec<_>>()});
    fs::write(program.services.path(OVERPASS), town.to_string()).unwrap();
    program
}

pub fn search(browser: &Browser, text: &str) {
    browser.write("#search", &format!("{text}{ENTER}"));
    browser.settle();
}

pub fn open_places(program: &Program, browser: &Browser) {
    program.open_in(browser);
    browser.click("#place-tab");
    browser.wait_for("#search-button", "Search");
}

pub fn credits(program: &Program, world: &str) -> String {
    let mods = program.path(&format!(".minetest/worlds/{world}/worldmods"));
    fs::read_to_string(mods.read_dir().unwrap().next().unwrap().unwrap().path().join("credits.txt")).unwrap()
}

fn a_searched_place_becomes_a_world_that_starts_on_a_server() {
    require_leaflet();
    let (program, browser) = (with_a_valley(), Browser::start());
    open_places(&program, &browser);
    browser.wait_for(".leaflet-control-attribution", "© OpenStreetMap contributors");
    browser.show("place-start");
    search(&browser, "Obertal & <Uri>");
    browser.wait_for("#extent", "500 × 500 nodes");
    assert_says(&browser.text("#main"), &["<b>Obertal, Uri", "Obertal, Bern", "About 2 minutes"]);
    browser.show("place-found");
    browser.click("#found button:nth-child(2)");
    browser.wait_for("#square-name", "Obertal, Bern");
    browser.click("#found button:nth-child(1)");
    browser.click("#osm");
    browser.wait_for("#extent", "1,000 × 1,000 nodes");
    browser.write("#km", "7");
    browser.wait_for(
        "#km-problem",
        "6 km a side. Choose a smaller one, or download an extract of the region and drop it on this page.",
    );
    browser.show("place-too-large");
    browser.write("#km", "0.3");
    browser.write("#name", "Our valley");
    browser.settle();
    browser.reload();
    browser.wait_for("#extent", "300 × 300 nodes");

    // Only the search has been asked, once, and the tiles' server knows the site but not the secret.
    assert_eq!(program.services.requests(" ").len(), 1);
    assert_says(&program.services.requests("/search")[0].text, &["q=Obertal+%26+%3CUri%3E"]);
    let referer = format!("Referer: http://127.0.0.1:{}/\n", program.port);
    let tiles = program.backdrop.requests("/tiles/");
    assert!(!tiles.is_empty() && tiles.iter().all(|head| head.contains(&referer)), "{tiles:?}");
    assert_eq!(program.backdrop.requests(&program.secret), [""; 0]);
    browser.wait_until("$('.square') && $('.leaflet-tile')");
    let is_in_view = "(tile) => { const [own, map] = [tile, $('#map')].map((it) => it.getBoundingClientRect());
        return own.right >= map.left && own.left <= map.right && own.bottom >= map.top && own.top <= map.bottom }";
    assert_eq!(
        browser.value(&format!("[...document.querySelectorAll('.leaflet-tile')].every({is_in_view})")),
        true
    );

    browser.click("#create");
    browser.wait_for("#done", "Your world is ready!");
    browser.settle();
    browser.show("place-done");
    browser.assert_no_script_has_failed();
    assert_eq!(program.services.requests("/overpass").len(), 1);
    assert_says(&credits(&program, "Our valley"), &["Copernicus", "OpenStreetMap contributors"]);

    let world = playable(&system_engine(), &program.path(".minetest/worlds/Our valley"));
    let mut server = world.start();
    assert_says(&server.chat("/imagemap list"), &["\"Our valley\""]);
    let nodes = server.read(Area { min: [-101, -5, 60], max: [101, 90, 60] });
    let ground = |x| (-5..90).find(|&y| nodes.at([x, y, 60]).name.contains("dirt_with")).unwrap();
    assert!((11..=13).contains(&(ground(100) - ground(-100))), "{} and {}", ground(-100), ground(100));
    assert_clean_log(&server.stop());
}

fn a_square_is_drawn_moved_and_stretched_on_the_map() {
    require_leaflet();
    let browser = Browser::start();
    let program = Program::start();
    open_places(&program, &browser);
    search(&browser, "-33.9, 18.4");
    browser.wait_until("$('.square')");
    let square = || {
        browser.settle();
        let place = program.states().next().unwrap()["place"].take();
        let [lat, lon] = ["lat", "lon"].map(|key| place["middle"][key].as_f64().unwrap());
        [lat, lon, place["km"].as_f64().unwrap()]
    };
    assert_eq!(square(), [-33.9, 18.4, 3.0]);
    let side =
        browser.value("Math.round($('.square').getBoundingClientRect().width)").as_i64().unwrap() as i32;
    // A third of the square is a kilometre, which there is 0.009° north or 0.0108° east.
    let assert_near = |wanted: [f64; 3]| {
        let own = square();
        assert!(
            (0..3).all(|at| (own[at] - wanted[at]).abs() < [0.001, 0.001, 0.15][at]),
            "{own:?} is not {wanted:?}"
        );
    };
    browser.drag(".square", [0, 0], [side / 3, 0]);
    assert_near([-33.9, 18.4108, 3.0]);
    browser.drag(".corner", [0, 0], [side / 3, side / 3]);
    assert_near([-33.9045, 18.4162, 2.0]);
    browser.click("#draw");
    browser.drag("#map", [0, 0], [-side / 3, -side / 3]);
    assert_near([-33.8955, 18.3946, 1.0]);
    browser.show("place-drawn");
    browser.drag("#map", [side, 0], [0, 0]);
    assert_near([-33.9, 18.4325, 1.0]);
    browser.click("#centre");
    assert_near([-33.9, 18.4, 1.0]);
    assert_eq!(program.services.requests(" ").len(), 0);
    browser.assert_no_script_has_failed();
}

fn failing_services_no_map_and_cancel_leave_the_page_usable() {
    require_leaflet();
    let (program, browser) = (with_a_valley(), Browser::start());
    let fail = |part, fault| program.services.set_faults(&[(part, 0..usize::MAX, fault)]);
    program.backdrop.state.lock().unwrap().has_other_script = true;
    open_places(&program, &browser);
    browser.wait_for("#no-map", "cannot be loaded");
    assert_eq!(browser.value("typeof L"), "undefined");
    fail("/search", Fault::Status(403));
    search(&browser, "Obertal");
    browser.wait_for("#search-problem", "it answers 403");
    browser.show("no-map-and-search-failed");

    fail("/copernicus", Fault::Status(403));
    search(&browser, "Obertal");
    assert_eq!(browser.text("#search-problem"), "");
    browser.write("#km", "1");
    browser.click("#create");
    browser.wait_for("#make-problem", "it answers 403");
    browser.show("download-failed");

    fail("/copernicus", Fault::Silence);
    program.assert_can_cancel_after_a_reload(&browser, "Downloading");

    program.services.set_faults(&[]);
    browser.click("#look");
    browser.wait_until("$('#view').checkVisibility() && $('#view').naturalWidth > 0");
    fail("/", Fault::Status(403));
    browser.write("#name", "Obertal");
    browser.click("#create");
    browser.wait_for("#done", "ready");
    assert_eq!(program.worlds(), ["Obertal"]);

    *program.backdrop.state.lock().unwrap() =
        super::backdrop::State { lacks_tiles: true, ..Default::default() };
    browser.click("#back");
    browser.click("#retry-map");
    browser.wait_for("#no-tiles", "The square still works");
    browser.show("no-tiles");
    browser.assert_no_script_has_failed();
}

fn dropped_files_are_told_apart_by_what_they_hold() {
    let (program, browser) = (with_a_valley(), Browser::start());
    let flags = program.services.flags();
    let words =
        ["fetch", "46.5,8.5", "km=0.6", "-o", "fetched"].into_iter().chain(flags.iter().map(String::as_str));
    cli(program.home.path(), &words.collect::<Vec<_>>()).unwrap();
    let [heights, cover, town, broken] = ["b.tif", "a.tif", "c.json", "d.tif"].map(|name| program.path(name));
    fs::copy(program.path("fetched/elevation.tif"), &heights).unwrap();
    fs::copy(program.path("fetched/landcover.tif"), &cover).unwrap();
    fs::copy(program.services.path(OVERPASS), &town).unwrap();
    fs::write(&broken, &fs::read(&heights).unwrap()[..100]).unwrap();
    program.services.set_faults(&[]);

    program.open_in(&browser);
    browser.drop_files(&[&cover, &heights, &broken]);
    browser.wait_for("#notes", "WorldCover");
    browser.drop_files(&[&town]);
    browser.wait_for("#files", "c.json");
    browser.settle();
    let listed = browser.text("#files").replace("\nRemove", "").replace('\n', " ");
    assert_says(
        &listed,
        &["a.tif Land cover", "b.tif Elevation", "c.json Streets and buildings", "d.tif Not used"],
    );
    assert_says(&browser.text("#files .problem:not(:empty)"), &["d.tif"]);
    browser.show("place-files");
    browser.write("#name", "own");
    browser.click("#create");
    browser.wait_for("#done", "ready");
    assert_says(&credits(&program, "own"), &["b.tif", "a.tif", "OpenStreetMap"]);
    assert!(!credits(&program, "own").lines().next().unwrap().contains('/'));

    // A folder from fetch brings its own square.
    browser.click("#remove-files");
    browser.settle();
    browser.drop_files(&[&program.path("fetched")]);
    browser.wait_for("#extent", "100 × 100 nodes");
    assert_eq!(program.services.requests(" ").len(), 0);

    // With streets alone, the square goes to their buildings, and its heights are downloaded.
    browser.click("#remove-files");
    browser.settle();
    browser.drop_files(&[&town]);
    browser.wait_for("#square-name", "8.5000");
    browser.wait_for("#extent", "100 × 100 nodes");
    browser.write("#name", "mixed");
    browser.show("place-streets-alone");
    browser.click("#create");
    browser.wait_for("#done", "ready");
    assert_says(&credits(&program, "mixed"), &["Copernicus", "OpenStreetMap"]);
    assert_eq!(program.services.requests("/overpass").len(), 0);
    browser.assert_no_script_has_failed();
}

fn nothing_is_made_during_a_search_and_a_name_stays_with_its_place() {
    let (program, browser) = (with_a_valley(), Browser::start());
    open_places(&program, &browser);
    search(&browser, "46.3, 8.7");
    browser.write("#name", "Ours");
    browser.click("#picture-tab");
    browser.click("#place-tab");
    browser.settle();
    assert_eq!(browser.value("$('#name').value"), "Ours");

    program.services.set_faults(&[("/search", 0..1, Fault::Busy(4))]);
    browser.write("#search", &format!("Obertal{ENTER}"));
    browser.wait_for("#search-button", "Searching");
    assert_eq!(browser.value("$('#create').disabled"), true);
    // As a click would that is quicker than the state.
    program.act(json!({"do": "make", "product": "world"}));
    browser.wait_for("#make-problem", "Nothing was made");
    browser.wait_for("#square-name", "Obertal, Uri");
    browser.wait_until("$('#name').value === '_b_Obertal'");
    assert_eq!((program.worlds().len(), program.services.requests("/copernicus").len()), (0, 0));
}

fn land_cover_that_fails_is_said_first_and_tried_again() {
    let (program, browser) = (with_a_valley(), Browser::start());
    open_places(&program, &browser);
    search(&browser, "46.5, 8.5");
    browser.write("#km", "0.5");
    browser.write("#name", "vale");
    program.services.set_faults(&[("/worldcover", 0..usize::MAX, Fault::Status(403))]);
    browser.click("#create");
    browser.wait_for("#done-title", "without its land cover");
    assert_says(&browser.text("#done-warning"), &["could not be downloaded", "403"]);
    assert_eq!(browser.value("$('#retry').getBoundingClientRect().bottom < innerHeight"), true);
    browser.settle();
    browser.show("cover-failed");
    browser.click("#retry");
    browser.wait_for("#steps", "vale 2");
    assert_says(&browser.text("#done-title"), &["without its land cover"]);

    program.services.set_faults(&[]);
    browser.click("#back");
    browser.write("#name", "green vale");
    browser.click("#create");
    browser.wait_for("#done-title", "Your world is ready!");
    assert!(
        credits(&program, "green vale").contains("WorldCover")
            && !credits(&program, "vale").contains("WorldCover")
    );
}
