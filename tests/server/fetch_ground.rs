//! Fetching ground of about a metre.

use imagemap_tests::checks::*;
use imagemap_tests::inputs::cli;
use imagemap_tests::services::{Fault::*, *};
use imagemap_tests::surveys::{coverage_tile, draw_tiles, tile_at};
use serde_json::{Value, json};
use std::fs;
use tempfile::TempDir;

tests![
    a_survey_is_read_at_its_own_zoom_and_its_parents_fill_the_rest,
    the_credits_name_the_survey_that_is_there,
    without_mapterhorn_the_ground_is_from_copernicus,
    the_image_server_goes_before_the_tiles_of_3dep,
];

const ALWAYS: std::ops::Range<usize> = 0..usize::MAX;
/// A tile of zoom 13 and all of its descendants start at this longitude.
const EDGE: f64 = 8.525390625;
const LAT: f64 = 46.5;
const PLACE: &str = "46.5,8.525390625 km=0.4";
const METRES_EAST: f64 = 76_700.0;

struct Fetched {
    home: TempDir,
    said: String,
}

impl Fetched {
    fn from(services: &Services, words: &str) -> Fetched {
        let home = TempDir::new().unwrap();
        Fetched { said: services.fetch(home.path(), &format!("{words} -o out")).unwrap(), home }
    }

    fn height(&self, lon: f64, lat: f64) -> f64 {
        value_at(&self.home.path().join("out/elevation.tif"), lon, lat)
    }

    fn credits(&self) -> String {
        fs::read_to_string(self.home.path().join("out/credits.txt")).unwrap()
    }
}

fn slope(lon: f64, lat: f64) -> f64 {
    900.0 + 0.1 * METRES_EAST * (lon - EDGE) + 11_100.0 * (lat - LAT)
}

/// Copernicus is flat, and Mapterhorn has a slope at its worldwide zoom.
fn services() -> Services {
    let services = Services::start();
    services.draw(&copernicus("N46_00_E008"), [8.0, 46.0, 1.0], (200, 200), |_, _| 50.0);
    draw_tiles(&services.path("mapterhorn"), 12, [8.48, 46.47, 8.57, 46.53], slope);
    services
}

fn a_survey_is_read_at_its_own_zoom_and_its_parents_fill_the_rest() {
    let services = services();
    // East of the edge, a survey has found a dyke that is 6 m wide.
    let dyke = EDGE + 100.0 / METRES_EAST;
    let surveyed =
        |lon: f64, lat| slope(lon, lat) + if (lon - dyke).abs() * METRES_EAST < 3.0 { 4.0 } else { 0.0 };
    for zoom in 13..=17 {
        draw_tiles(&services.path("mapterhorn"), zoom, [EDGE + 1e-6, 46.497, 8.53, 46.503], surveyed);
    }
    let fetched = Fetched::from(&services, &format!("{PLACE} scale=1"));
    assert_says(&fetched.said, &["from Mapterhorn, in cells of 1 m"]);
    for metres in [-1200.0, -150.0, -2.0, 2.0, 95.0, 100.0, 105.0, 1200.0] {
        let (lon, lat) = (EDGE + metres / METRES_EAST, LAT + 0.001);
        let error = fetched.height(lon, lat) - surveyed(lon, lat);
        assert!(error.abs() < 0.2, "{metres}: {error}");
    }
    let asked = ["/mapterhorn/17/", "/copernicus"].map(|part| services.requests(part).len());
    assert!(asked == [0, 0] && services.requests("/mapterhorn/16/").len() <= 9, "{asked:?}");
    let facts: Value =
        serde_json::from_str(&cli(fetched.home.path(), &["info", "out", "--json"]).unwrap()).unwrap();
    assert!((facts["centre"]["lon"].as_f64().unwrap() - EDGE).abs() < 1e-4, "{facts}");

    // The tiles are kept, and a coarser map has no use for them.
    services.set_faults(&[("/mapterhorn/12", ALWAYS, Status(403))]);
    assert_says(
        &services.fetch(fetched.home.path(), &format!("{PLACE} scale=1 -o out")).unwrap(),
        &["cells of 1 m"],
    );
    services.set_faults(&[]);
    assert_eq!(Fetched::from(&services, &format!("{PLACE} scale=3.5")).height(EDGE, LAT), 50.0);
    assert_eq!(services.requests("/mapterhorn").len(), 0);
}

fn the_credits_name_the_survey_that_is_there() {
    let services = services();
    let source = |number: usize| json!({"source": format!("s{number}"), "name": "Lidar", "producer": format!("Office {number}\n"), "license": "CC BY 4.0"});
    fs::write(services.path("mapterhorn_credits"), Value::from_iter((0..150).map(source)).to_string())
        .unwrap();
    let fetch = || Fetched::from(&services, &format!("{PLACE} scale=3"));
    let unsure = fetch();
    assert_says(&unsure.said, &["cells of 13.2 m", "The credits lack the survey"]);
    assert_says(&unsure.credits(), &["© Mapterhorn", "mapterhorn.com/attribution", "WorldDEM-30"]);

    let (x, y) = tile_at(12, EDGE, LAT);
    fs::write(services.path(&format!("mapterhorn_coverage/12/{x}/{y}.mvt")), coverage_tile(&["s7", "glo30"]))
        .unwrap();
    let sure = fetch();
    assert_says(&sure.credits(), &["Lidar. Office 7. CC BY 4.0.", "WorldDEM-30"]);
    assert!(sure.credits().matches("Office").count() == 1 && !sure.said.contains("credits lack"));

    services.set_faults(&[("/mapterhorn_credits", ALWAYS, Status(403))]);
    assert_says(&fetch().said, &["from Mapterhorn", "list of sources cannot be read", "The credits lack"]);
}

fn without_mapterhorn_the_ground_is_from_copernicus() {
    let services = services();
    // The last fails only once the file is being written.
    for (fault, note) in [
        (("/mapterhorn/", ALWAYS, Status(404)), "from Copernicus"),
        (
            ("/mapterhorn/", ALWAYS, Page("<html>Log in</html>")),
            "Mapterhorn cannot be read: it sends no map data",
        ),
        (("/mapterhorn/12/", 1..usize::MAX, Status(403)), "Mapterhorn cannot be read: it answers 403"),
    ] {
        services.set_faults(&[fault]);
        let fetched = Fetched::from(&services, &format!("{PLACE} scale=3"));
        assert_says(&fetched.said, &[note, "from Copernicus"]);
        assert!(fetched.height(EDGE, LAT) == 50.0 && !fetched.credits().contains("Mapterhorn"));
    }
    // The tile north of this latitude is missing, as one of open sea is.
    let (x, y) = tile_at(12, EDGE, 46.53);
    fs::remove_file(services.path(&format!("mapterhorn/12/{x}/{y}.webp"))).unwrap();
    services.set_faults(&[]);
    let border = (0..)
        .map(|step| LAT - 0.03 + f64::from(step) * 1e-4)
        .find(|&lat| tile_at(12, EDGE, lat).1 == y)
        .unwrap();
    let fetched = Fetched::from(&services, &format!("{border},{EDGE} km=0.4 scale=3"));
    assert_says(&fetched.said, &["from Mapterhorn", "so that is coarser"]);
    assert!(fetched.height(EDGE, border + 0.001) == 50.0 && fetched.height(EDGE, border - 0.001) > 500.0);
}

fn the_image_server_goes_before_the_tiles_of_3dep() {
    let services = Services::start();
    services.draw(FINE_GARDINER, [-111.0, 45.0, 1.0], (300, 300), |_, _| 1500.0);
    services.draw(NLCD, [-111.0, 45.0, 1.0], (300, 300), |_, _| 42.0);
    // It ends 80 m east of the middle.
    let lidar = |lon: f64, lat: f64| 1600.0 + 7800.0 * (lon + 110.5) + 11_100.0 * (lat - 45.5);
    services.draw(LIDAR, [-110.509, 45.495, 0.01], (800, 800), lidar);
    draw_tiles(&services.path("mapterhorn"), 12, [-110.5, 45.5, -110.5, 45.5], |_, _| 7.0);
    let fetch = || Fetched::from(&services, "45.5,-110.5 km=0.4 scale=2");
    let fetched = fetch();
    assert_says(&fetched.said, &["ImageServer, in cells of 2 m", "so that is coarser"]);
    assert!((fetched.height(-110.501, 45.501) - lidar(-110.501, 45.501)).abs() < 0.3);
    assert_eq!(
        (fetched.height(-110.498, 45.5), fetched.credits().matches("3D Elevation").count()),
        (1500.0, 1)
    );

    services.set_faults(&[("/3dep_image", ALWAYS, Page(r#"{"error": {"code": 500}}"#))]);
    let fetched = fetch();
    assert_says(&fetched.said, &["ImageServer cannot be read", "The elevation is from USGS 3DEP."]);
    assert_eq!(fetched.height(-110.501, 45.501), 1500.0);
}
