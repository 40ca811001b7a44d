//! Which rules a picture gets when none are given.

use super::{GRASS, SEA, drawn};
use crate::tests::{read_with, reading};
use image::DynamicImage;
use imagemap_tools::noise::{lattice, noise};
use imagemap_tools::project;

fn rules(picture: DynamicImage) -> String {
    reading(picture, "size=40").options.to_string().split(' ').next().unwrap().replace("rules=", "")
}

/// A round island, on which `more` may paint by fractions of the picture.
fn island(side: u32, grain: f64, more: impl Fn(f32, f32, f32) -> Option<[u8; 3]>) -> DynamicImage {
    drawn(side, |far, x, y| {
        let [far, across, down] = [far, x as f32, y as f32].map(|pixels| pixels / side as f32);
        let colour = more(far, across, down).unwrap_or(if far < 0.35 { GRASS } else { SEA });
        [0, 1, 2].map(|at| (f64::from(colour[at]) + grain * lattice(x.into(), y.into(), at as i64)) as u8)
    })
}

#[test]
fn a_painting_for_the_classic_rules_keeps_them_at_any_size() {
    let sample =
        read_with(&std::fs::read(project("mod/maps/map.png")).unwrap(), "").unwrap().options.to_string();
    assert!(sample.starts_with("rules=paint") && !sample.contains("shore"), "{sample}");
    for (side, grain) in
        [3, 16, 40, 100, 333, 900].into_iter().flat_map(|side| [0.0, 12.0, 45.0].map(|grain| (side, grain)))
    {
        for stone in [GRASS, [20, 20, 20], [128; 3], [235, 235, 225], [20, 90, 20]] {
            let patches = |far: f32, x: f32, y: f32| (far < 0.12 || x < 0.2 && y < 0.3).then_some(stone);
            assert_eq!(rules(island(side, grain, patches)), "paint", "{side} {grain} {stone:?}");
        }
    }
}

#[test]
fn a_few_stray_pixels_change_nothing() {
    for (side, stray) in [30, 150, 900].into_iter().flat_map(|side| {
        [SEA, GRASS, [255; 3], [0; 3], [255, 0, 0], [139, 69, 19]].map(|stray| (side, stray))
    }) {
        for ground in [GRASS, SEA] {
            let picture =
                drawn(side, |_, x, y| if x + y == 0 || (x / 2, y / 2) == (5, 7) { stray } else { ground });
            assert_eq!(rules(picture), "paint", "{side} {stray:?} on {ground:?}");
        }
    }
}

#[test]
fn a_band_of_every_colour_is_noise_and_no_writing() {
    for side in [30, 64, 100, 250] {
        let any =
            |x: u32, y: u32| [0, 1, 2].map(|at| (128.0 + 128.0 * lattice(x.into(), y.into(), at)) as u8);
        let banded = |far: f32, x, y| {
            if (10..16).contains(&(y % 50)) {
                any(x, y)
            } else if far < 0.3 * side as f32 {
                GRASS
            } else {
                SEA
            }
        };
        assert_eq!(
            [drawn(side, banded), drawn(side, |_, x, y| any(x, y))].map(rules),
            ["paint"; 2],
            "{side}"
        );
    }
}

#[test]
fn paper_an_outline_writing_a_cross_or_broad_yellow_or_brown_make_a_drawing() {
    type Paint = fn(f32, f32, f32) -> Option<[u8; 3]>;
    let cases: [Paint; 6] = [
        |far, _, _| (far > 0.45).then_some([250; 3]),
        |far, _, _| ((far - 0.35).abs() < 0.004).then_some([0; 3]),
        |_, x, y| ((0.3..0.7).contains(&x) && (0.04..0.1).contains(&y) && x % 0.04 < 0.006).then_some([0; 3]),
        |far, x, y| {
            (far < 0.04 && ((x - 0.5).abs() - (y - 0.5).abs()).abs() < 0.008).then_some([230, 20, 20])
        },
        |far, _, _| (0.3..0.35).contains(&far).then_some([255, 230, 0]),
        |far, _, _| (far < 0.1).then_some([139, 69, 19]),
    ];
    for (number, case) in cases.into_iter().enumerate() {
        assert_eq!([300, 1000].map(|side| rules(island(side, 4.0, case))), ["drawing"; 2], "case {number}");
    }
}

#[test]
fn greys_are_heights_unless_they_are_lines_on_paper() {
    assert_eq!(rules(drawn(200, |far, _, _| [(255.0 - 3.0 * far) as u8; 3])), "heightmap");
    assert_eq!(rules(drawn(200, |far, _, _| [if far < 60.0 { 255 } else { 0 }; 3])), "heightmap");
    let valleys = |x: u32, y: u32| 90.0 + 130.0 * noise(f64::from(x) / 70.0, f64::from(y) / 70.0, 1, 5).abs();
    assert_eq!(rules(drawn(400, |_, x, y| [valleys(x, y) as u8; 3])), "heightmap");
    for pen in [0.0, 0.85] {
        let scan = |far: f32, x: u32, y: u32| {
            let paper = 225.0 - 0.06 * f64::from(x) + 3.0 * lattice(x.into(), y.into(), 1);
            [(paper * if (far - 130.0).abs() < 1.2 { pen } else { 1.0 }) as u8; 3]
        };
        let reading = reading(drawn(400, scan), "size=100");
        let land = crate::tests::all_columns(&reading).iter().filter(|column| column.depth == 0).count();
        assert!(
            reading.options.to_string().starts_with("rules=drawing") && (3150..3500).contains(&land),
            "{pen}: {land}"
        );
    }
}
