use crate::model::terrain::{Column, Cover, Water, Window};
use crate::source::input::Reading;
use crate::source::picture::tests::{all_columns, read_again, read_with, reading};
use image::{DynamicImage, Rgb, RgbImage};
use imagemap_tools::drawing::{self, Drawing, Thing};
use imagemap_tools::photo::{Photo, WIDTH};
use imagemap_tools::project;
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
    let reading = read_with(&drawing.bytes(), "rules=auto size=420").unwrap();
    if !reading.options.starts_with("rules=drawing") {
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
            Thing::Mountain => &["Mountain", "Mountain meadow", "Snowfield"],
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
fn auto_leaves_paintings_and_heightmaps_to_their_own_rules() {
    let rules = |bytes: &[u8]| read_with(bytes, "rules=auto size=40").unwrap().options;
    let sample = rules(&std::fs::read(project("mod/maps/map.png")).unwrap());
    assert!(sample.starts_with("rules=paint") && sample.contains("shore=12"), "{sample}");
    assert!(rules(&Photo::default().jpeg()).starts_with("rules=photo"));
    let hill = drawn(200, |far, _, _| [(255.0 - 3.0 * far) as u8; 3]);
    assert!(reading(hill, "rules=auto").options.starts_with("rules=heightmap"));
    let outline = || drawn(200, |far, _, _| [if (far - 60.0).abs() < 1.5 { 0 } else { 255 }; 3]);
    assert!(reading(outline(), "rules=auto").options.starts_with("rules=drawing"));
    let advice = says(&read_with(&drawing::SAMPLE.bytes(), "size=90 shore=3").unwrap());
    assert!(advice.contains("type: /imagemap load a rules=drawing size=90"), "{advice}");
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
            columns.iter().filter(|&&own| class(&reading, own) == name).map(|own| own.ground).max().unwrap()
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
        let mut file = std::io::Cursor::new(Vec::new());
        drawn(500, island).write_to(&mut file, image::ImageFormat::Png).unwrap();
        file.into_inner()
    };
    let (before, previous) = read_again(&bytes(false), "rules=drawing", None).unwrap();
    let after = read_again(&bytes(true), "rules=drawing", Some(&previous)).unwrap().0;
    let cells =
        Window::of_size((500, 500)).cells().zip(all_columns(&before).into_iter().zip(all_columns(&after)));
    let changed = cells
        .filter(|(_, (old, new))| old != new)
        .map(|own| Window::of_cell(own.0))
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
        assert!(course.iter().all(|own| own.depth > 0) && course[0].top() >= 2, "{size}: {course:?}");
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
        let land =
            all_columns(reading).iter().filter(|own| own.depth == 0 && own.cover != Cover::Absent).count();
        let share = land as f64 / f64::from(reading.terrain.size().1).powi(2);
        assert!(
            (0.18..0.21).contains(&share) && says(reading).ends_with(": an island."),
            "{number}: {share} {}",
            says(reading)
        );
    }
}

#[test]
fn a_drawing_that_is_too_large_is_refused_from_its_header() {
    let request = crate::Request::from_options("a", "rules=drawing size=4097", None).unwrap();
    assert!(
        super::map_size((10, 10), false, &request).unwrap_err().to_string().contains("size=4096 or less")
    );
}
