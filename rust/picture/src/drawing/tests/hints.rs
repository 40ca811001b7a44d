//! What hints do to a reading.

use super::{GRASS, SEA, class, drawn, says};
use crate::tests::{all_columns, input};
use crate::{self as picture, PreviousRead};
use image::DynamicImage;
use imagemap_base::files::Source;
use imagemap_base::progress::Progress;
use imagemap_input::{Input, Reading};
use imagemap_model::request::Request;
use imagemap_model::terrain::Window;

fn hinted(picture: &DynamicImage, hints: &str) -> (Reading, PreviousRead) {
    let folder = tempfile::tempdir().unwrap();
    let [path, file] = ["a.png", "a.json"].map(|name| folder.path().join(name));
    picture.save(&path).unwrap();
    std::fs::write(&file, hints).unwrap();
    let input = Input { hints: Some(Source { path: file, name: "a.json".into() }), ..input(&path) };
    let request = Request::from_options("a", "size=200", None).unwrap();
    picture::read(&input, None, None, &request, &Progress::default()).unwrap()
}

/// What was read at these places, which are in hundredths of the map.
fn found<const N: usize>(reading: &Reading, places: [(i32, i32); N]) -> [String; N] {
    let (columns, frame) = (all_columns(reading), Window::of_size(reading.terrain.size()));
    places.map(|(x, y)| match columns[frame.index(x * frame.width / 100, y * frame.height / 100)] {
        column if column.is_present() && class(reading, column) == "Scree" => "Mountain".into(),
        column if column.is_present() => class(reading, column).into(),
        _ => "nothing".into(),
    })
}

/// A line from top to bottom, which leaves it open which side is the sea.
fn coast() -> DynamicImage {
    drawn(400, |_, x, y| {
        [if (x as f32 - 200.0 - 25.0 * (y as f32 / 30.0).sin()).abs() < 2.0 { 0 } else { 255 }; 3]
    })
}

#[test]
fn a_hint_floods_as_far_as_the_ink() {
    let places = [(5, 5), (38, 90), (62, 10), (95, 95)];
    let sides = |west: &str, east: &str| {
        let hints =
            format!(r#"[{{"at": [0.2, 0.5], "is": "{west}"}}, {{"at": [0.8, 0.5], "is": "{east}"}}]"#);
        found(&hinted(&coast(), &hints).0, places)
    };
    assert_eq!(sides("water", "grass"), ["sea", "sea", "Meadow", "Meadow"]);
    assert_eq!(sides("forest", "water"), ["Forest", "Forest", "sea", "sea"]);
    assert_eq!(sides("nothing", "snow"), ["nothing", "nothing", "Snowfield", "Snowfield"]);
}

#[test]
fn a_hint_overrules_the_colours_and_pulls_what_looks_alike() {
    let picture = drawn(400, |far, x, y| match (x, y) {
        (90..150 | 250..310, 170..230) => [139, 69, 19],
        _ if far < 170.0 => GRASS,
        _ => SEA,
    });
    let places = [(30, 50), (70, 50), (50, 25), (2, 2)];
    assert_eq!(found(&hinted(&picture, "[]").0, places), ["Mountain", "Mountain", "Meadow", "sea"]);
    let twice = r#"[{"at": [0.3, 0.5], "is": "sand"}, {"at": [0.3, 0.5], "is": "forest"}]"#;
    assert_eq!(found(&hinted(&picture, twice).0, places), ["Forest", "Forest", "Meadow", "sea"]);
}

#[test]
fn strokes_paint_exactly_and_a_village_and_a_treasure_stay_where_they_are_put() {
    let hints = r#"[
        {"along": [[0.5, 0.3], [0.5, 0.95]], "is": "river"},
        {"along": [[0.3, 0.6], [0.7, 0.6]], "is": "path"},
        {"along": [[0.3, 0.25], [0.4, 0.25]], "is": "forest", "width": 0.08},
        {"at": [0.7, 0.35], "is": "village"},
        {"at": [0.3, 0.75], "is": "treasure"}]"#;
    let reading = hinted(&drawn(400, |far, _, _| if far < 170.0 { GRASS } else { SEA }), hints).0;
    let places = [(50, 45), (40, 60), (35, 27), (35, 32), (70, 35), (70, 50), (30, 75)];
    assert_eq!(
        found(&reading, places),
        ["river", "Path", "Forest", "Meadow", "Village", "Meadow", "Red mark"]
    );
    assert!(
        says(&reading).contains("a village, a river, a path, a bridge, a buried treasure"),
        "{}",
        says(&reading)
    );
}

#[test]
fn a_river_at_one_point_follows_the_line_there() {
    let is_line = |x: u32, y: u32| y > 120 && (x as f32 - 200.0 - 20.0 * (y as f32 / 30.0).sin()).abs() < 1.5;
    let picture = drawn(400, |far, x, y| {
        if far > 170.0 {
            SEA
        } else if is_line(x, y) {
            [0; 3]
        } else {
            GRASS
        }
    });
    let reading = hinted(&picture, r#"[{"at": [0.5, 0.47], "is": "river"}]"#).0;
    assert_eq!(
        found(&reading, [(45, 35), (55, 59), (45, 82), (50, 20)]),
        ["river", "river", "river", "Meadow"]
    );
}

#[test]
fn corners_crop_and_turn_the_picture() {
    let picture = drawn(400, |_, x, y| {
        if y < 200 {
            SEA
        } else if x < 200 {
            GRASS
        } else {
            [255, 230, 0]
        }
    });
    let corners = [[0.75, 0.0], [0.75, 1.0], [0.25, 1.0], [0.25, 0.0]];
    let (reading, read) =
        hinted(&picture, &format!(r#"[{{"corners": {corners:?}}}, {{"at": [0.3, 0.9], "is": "forest"}}]"#));
    assert_eq!((read.corners(), reading.terrain.size()), (corners, (200, 100)));
    assert_eq!(found(&reading, [(20, 50), (55, 20), (80, 80)]), ["sea", "Sand", "Forest"]);
}

#[test]
fn grass_on_water_makes_land_and_leaves_the_woods_and_mountains() {
    let picture = drawn(400, |far, x, y| match (x, y) {
        (90..150, 170..230) => [139, 69, 19],
        (250..310, 170..230) => [0, 90, 30],
        _ if far < 170.0 => GRASS,
        _ => SEA,
    });
    let reading = hinted(&picture, r#"[{"at": [0.03, 0.03], "is": "grass"}]"#).0;
    assert_eq!(found(&reading, [(3, 3), (30, 50), (70, 50)]), ["Meadow", "Mountain", "Forest"]);
}

#[test]
fn a_spot_fills_a_line_of_strokes_around_it_and_no_more() {
    let ring = r#"{"along": [[0.1, 0.2], [0.3, 0.2], [0.3, 0.6], [0.1, 0.6], [0.1, 0.2]], "is": "grass"}"#;
    let sides = r#"{"at": [0.2, 0.9], "is": "water"}, {"at": [0.8, 0.5], "is": "grass"}"#;
    let spots = r#"{"at": [0.2, 0.3], "is": "forest"}, {"at": [0.2, 0.5], "is": "snow"}"#;
    let reading = hinted(&coast(), &format!("[{sides}, {ring}, {spots}]")).0;
    let places = [(15, 40), (20, 50), (20, 80), (80, 20)];
    assert_eq!(found(&reading, places), ["Forest", "Snowfield", "sea", "Meadow"]);
    let inner =
        r#"{"along": [[0.14, 0.25], [0.26, 0.25], [0.26, 0.4], [0.14, 0.4], [0.14, 0.25]], "is": "water"}"#;
    let reading =
        hinted(&coast(), &format!(r#"[{ring}, {spots}, {inner}, {{"at": [0.2, 0.28], "is": "water"}}]"#)).0;
    assert_eq!(found(&reading, [(20, 35), (15, 47)]), ["sea", "Forest"]);
}
