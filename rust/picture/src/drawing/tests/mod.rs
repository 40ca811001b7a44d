mod hints;
mod picking;

use crate::tests::{all_columns, read_with, reading, watch};
use image::{DynamicImage, Rgb, RgbImage};
use imagemap_input::Reading;
use imagemap_model::terrain::{Column, Cover, Water, Window};
use imagemap_tools::drawing::{self, Drawing, Thing};
use imagemap_tools::photo::{Photo, WIDTH};
use rayon::prelude::*;
use std::collections::HashMap;

const SEA: [u8; 3] = [0, 90, 255];
const GRASS: [u8; 3] = [60, 200, 60];

fn class(reading: &Reading, column: Column) -> &str {
    match (column.water, column.class) {
        (Water::Sea, _) => "sea",
        (Water::Lake, _) => "pond",
        (Water::River | Water::Lip, _) => "river",
        (_, class) => &reading.legend.classes[usize::from(class) - 1].look.name,
    }
}

fn says(reading: &Reading) -> String {
    reading.notes.iter().map(ToString::to_string).collect()
}

/// Each pixel's colour from its distance to the middle, and its place.
fn drawn(side: u32, colour: impl Fn(f32, u32, u32) -> [u8; 3]) -> DynamicImage {
    let middle = side as f32 / 2.0;
    RgbImage::from_fn(side, side, |x, y| Rgb(colour((x as f32 - middle).hypot(y as f32 - middle), x, y)))
        .into()
}

fn check(drawing: &Drawing) -> Vec<String> {
    let reading = read_with(&drawing.bytes(), "size=420").unwrap();
    if !reading.options.to_string().starts_with("rules=drawing") {
        return vec![format!("{}: {}", drawing.name, reading.options)];
    }
    let (frame, columns) = (Window::of_size(reading.terrain.size()), all_columns(&reading));
    let (mut faults, mut counts) = (Vec::new(), HashMap::<_, (usize, usize)>::new());
    for ((x, y), &column) in frame.cells().zip(&columns) {
        let truth = |right: i32, down: i32| {
            drawing.truth([
                (f64::from(x + right) + 0.5) / f64::from(frame.width) * WIDTH,
                (f64::from(y + down) + 0.5) / f64::from(frame.height),
            ])
        };
        let (thing, margin) = (
            truth(0, 0),
            if matches!(truth(0, 0), Thing::River | Thing::Path | Thing::Cross) { 1 } else { 3 },
        );
        let accepted: &[_] = match thing {
            Thing::Sea => &["sea"],
            Thing::Beach => &["Sand", "Dunes"],
            Thing::Grass => &["Meadow"],
            Thing::Forest => &["Forest"],
            Thing::Mountain => &["Mountain", "Mountain meadow", "Mountain forest", "Scree", "Snowfield"],
            Thing::Snow => &["Snowfield"],
            Thing::Pond => &["pond"],
            Thing::River => &["river", "sea"],
            Thing::Path => &["Path", "river"],
            Thing::Cross => &["Red mark"],
        };
        if [(-1, 0), (1, 0), (0, -1), (0, 1)]
            .iter()
            .all(|step| truth(step.0 * margin, step.1 * margin) == thing)
        {
            let count = counts.entry(thing).or_default();
            *count = (count.0 + usize::from(accepted.contains(&class(&reading, column))), count.1 + 1);
        }
    }
    for (thing, (right, all)) in counts {
        let least = match thing {
            Thing::Sea => 99.9,
            Thing::River | Thing::Path | Thing::Cross | Thing::Snow => 75.0,
            _ => 95.0,
        };
        faults.extend(
            (100.0 * (right as f64) < least * all as f64)
                .then(|| format!("{}: {right} of {all} {thing:?}", drawing.name)),
        );
    }
    let found = "an island, 2 forests, 2 mountains, a pond, a river, a path, a bridge, a buried treasure";
    faults.extend((!says(&reading).contains(found)).then(|| format!("{}: {}", drawing.name, says(&reading))));
    faults
}

#[test]
fn every_style_gives_what_it_shows() {
    let all: Vec<_> = drawing::styles().into_iter().chain([drawing::SAMPLE]).collect();
    assert_eq!(all.par_iter().flat_map(check).collect::<Vec<_>>(), Vec::<String>::new());
}

#[test]
fn each_contour_is_a_step_higher() {
    let rings = drawn(400, |far, _, _| [if far < 180.0 && (far + 5.0) % 35.0 < 2.0 { 0 } else { 255 }; 3]);
    let (reading, frame) = (reading(rings, "size=256"), Window::of_size((256, 256)));
    let columns = all_columns(&reading);
    // In the middle of each band, from the coast inwards.
    let bands = [30, 52, 75, 97, 128].map(|x| columns[frame.index(x, 128)]);
    assert!(
        columns[frame.index(8, 128)].depth > 0 && bands.iter().all(|column| column.depth == 0),
        "{bands:?}"
    );
    assert!(bands.windows(2).all(|pair| pair[1].ground >= pair[0].ground + 2), "{bands:?}");
    assert!(says(&reading).contains("4 contour lines"), "{}", says(&reading));
}

#[test]
fn in_one_pen_a_line_to_the_coast_is_a_river_and_dashes_are_a_path() {
    let winding = |along: u32| 300.0 + 14.0 * (along as f32 / 17.0).sin();
    let map = drawn(600, |far, x, y| {
        let is_river = y > 330 && (x as f32 - winding(y)).abs() < 1.2;
        let is_path = (150..450).contains(&x)
            && x % 18 < 11
            && (y as f32 - 200.0 - 30.0 * (x as f32 / 60.0).sin()).abs() < 1.2;
        [if (far - 230.0).abs() < 1.5 || far < 230.0 && (is_river || is_path) { 0 } else { 255 }; 3]
    });
    let reading = reading(map, "");
    assert!(says(&reading).contains("an island, a river, a path."), "{}", says(&reading));
    let column =
        all_columns(&reading)[Window::of_size(reading.terrain.size()).index(winding(420) as i32, 420)];
    assert_eq!(class(&reading, column), "river");
}

#[test]
fn land_in_the_manuals_colours_may_reach_the_edge() {
    let mainland = |_, x: u32, y: u32| match (x, y) {
        (220.., _) => SEA,
        (0..60, 0..80) => [139, 69, 19],
        (0..90, 220..) => [0, 100, 20],
        (190.., _) => [255, 230, 0],
        _ => GRASS,
    };
    let reading = reading(drawn(300, mainland), "");
    let (columns, frame) = (all_columns(&reading), Window::of_size((300, 300)));
    let found = [(0, 150), (10, 10), (5, 295), (205, 0), (299, 150)]
        .map(|(x, y)| class(&reading, columns[frame.index(x, y)]));
    assert_eq!(found, ["Meadow", "Mountain", "Forest", "Sand", "sea"]);
}

#[test]
fn a_beach_is_low_and_a_mountain_high_with_any_seed() {
    let island = |far, _, _| match far {
        ..35.0 => [139, 69, 19],
        ..90.0 => GRASS,
        ..110.0 => [255, 230, 0],
        _ => SEA,
    };
    for seed in 0..6 {
        let reading = reading(drawn(240, island), &format!("rules=drawing seed={seed}"));
        let columns = all_columns(&reading);
        let highest = |name: &str| {
            columns
                .iter()
                .filter(|&&column| class(&reading, column) == name)
                .map(|column| column.ground)
                .max()
                .unwrap()
        };
        assert!(highest("Sand") <= 4 && highest("Mountain") >= highest("Meadow") + 20, "seed {seed}");
    }
}

#[test]
fn a_stroke_changes_only_the_land_near_it() {
    let bytes = |with_stroke: bool| {
        let island = |far: f32, x: u32, y: u32| match (x, y) {
            (90..130, 230..270) if with_stroke => [139, 69, 19],
            (100..120, 290..310) if with_stroke => SEA,
            (340..380, 200..240) => SEA,
            _ if far < 220.0 => GRASS,
            _ => [255; 3],
        };
        imagemap_tools::png(drawn(500, island))
    };
    let (before, previous) = watch(&bytes(false), "rules=drawing", None);
    let after = watch(&bytes(true), "rules=drawing", Some(&previous)).0;
    let cells =
        Window::of_size((500, 500)).cells().zip(all_columns(&before).into_iter().zip(all_columns(&after)));
    let changed = cells
        .filter(|(_, (old, new))| old != new)
        .map(|entry| Window::of_cell(entry.0))
        .reduce(Window::joined)
        .unwrap();
    let near = Window { left: 90, top: 230, width: 40, height: 80 }.grown(40);
    assert_eq!(near.overlap(changed), Some(changed));
}

#[test]
fn a_thin_river_stays_whole_and_runs_downhill_at_any_size() {
    let island =
        |far: f32, x: u32, y: u32| if far > 140.0 || x > 110 && x.abs_diff(y) < 2 { SEA } else { GRASS };
    for size in [120, 300, 700] {
        let reading = reading(drawn(300, island), &format!("rules=drawing size={size}"));
        let (columns, frame) = (all_columns(&reading), Window::of_size((size, size)));
        let course: Vec<_> = (size * 2 / 5..size).map(|along| columns[frame.index(along, along)]).collect();
        assert!(course.iter().all(|column| column.depth > 0) && course[0].top() >= 2, "{size}: {course:?}");
        assert!(course.windows(2).all(|pair| (0..=1).contains(&(pair[0].top() - pair[1].top()))), "{size}");
    }
}

#[test]
fn paper_in_daylight_ruled_paper_and_a_coloured_title_are_sea() {
    let outline = |far: f32| (far - 100.0).abs() < 1.5;
    let ruled = drawn(400, |far, _, y| {
        if outline(far) {
            [90; 3]
        } else if y % 20 == 0 {
            [180, 205, 235]
        } else {
            [250; 3]
        }
    });
    let titled = drawn(400, |far, x, y| match (x % 24, y) {
        _ if far < 100.0 => GRASS,
        (0..5, 20..50) | (0..18, 20..25 | 33..38) if (80..320).contains(&x) => GRASS,
        _ => [255; 3],
    });
    let daylit = Photo { lamp: [0.82, 0.9, 1.0], table: None, shadow: (0.7, 0.5), ..Photo::default() }
        .jpeg_of(
            |x, y| if outline(400.0 * (x - 0.7).hypot(y - 0.5) as f32) { [0.1, 0.2, 0.6] } else { [0.97; 3] },
        );
    let readings = [
        reading(ruled, "rules=drawing"),
        reading(titled, "rules=drawing"),
        read_with(&daylit, "rules=drawing").unwrap(),
    ];
    for (number, reading) in readings.iter().enumerate() {
        let land = all_columns(reading)
            .iter()
            .filter(|column| column.depth == 0 && column.cover != Cover::Absent)
            .count();
        let fraction = land as f64 / f64::from(reading.terrain.size().1).powi(2);
        assert!(
            (0.18..0.21).contains(&fraction) && says(reading).ends_with(": an island."),
            "{number}: {fraction} {}",
            says(reading)
        );
    }
}

#[test]
fn a_drawing_that_is_too_large_is_refused_from_its_header() {
    let request =
        imagemap_model::request::Request::from_options("a", "rules=drawing size=4097", None).unwrap();
    assert!(
        super::map_size((10, 10), false, &request).unwrap_err().to_string().contains("size=4096 or less")
    );
}
