use crate::tests::{all_columns, reading};
use image::{DynamicImage, Rgb, RgbImage};
use imagemap_model::terrain::{Column, Window};
use imagemap_tools::photo::{COLD, Medium, Photo, Sea, WARM, WIDTH, WOOD};
use rayon::prelude::*;

fn decoded(photo: &Photo) -> DynamicImage {
    image::load_from_memory(&photo.jpeg()).unwrap()
}

/// Each column, with the truth about it.
fn read(photo: &Photo, options: &str) -> Vec<(Column, f64)> {
    let reading = reading(decoded(photo), &format!("rules=photo {options}"));
    let size @ (width, height) = reading.terrain.size();
    assert!(width == 512 && (f64::from(height) * WIDTH - 512.0).abs() < 16.0, "{size:?} for {photo:?}");
    let truth = Window { left: 0, top: 0, width, height }.cells().map(|cell| photo.relief_at(cell, size));
    all_columns(&reading).into_iter().zip(truth).collect()
}

#[test]
fn water_and_land_are_right_in_any_light() {
    let tables = [
        Some(WOOD),
        Some([0.15; 3]),
        None,
        Some([0.75, 0.75, 0.74]),
        Some([0.2, 0.3, 0.6]),
        Some([0.8, 0.66, 0.45]),
        Some([0.2, 0.45, 0.25]),
    ];
    let photo = |seed: usize| Photo {
        seed: seed as i64,
        medium: [Medium::Watercolour, Medium::Pale, Medium::Streaky, Medium::Crayon][seed % 4],
        sea: [Sea::Margin(0.05), Sea::Bare, Sea::Margin(0.0)][seed / 4 % 3],
        lamp: [WARM, COLD, [1.0; 3], WARM, COLD][seed % 5],
        table: tables[seed % 7],
        degrees: [0.0, 4.0, -9.0, 14.0, -2.0, 7.0][seed % 6],
        keystone: [0.0, 0.06, 0.15][seed % 3],
        shadow: [(0.55, 0.08), (0.45, 0.2), (0.6, 0.02), (1.0, 0.1), (0.7, 0.1)][seed / 2 % 5],
        quality: [90, 60][seed / 3 % 2],
        islet: None,
    };
    let percent_right = |seed: usize| {
        let columns = read(&photo(seed), "");
        let right = columns.iter().filter(|(column, relief)| (column.depth == 0) == (*relief > 0.0));
        (100.0 * right.count() as f64 / columns.len() as f64, seed)
    };
    let mut results: Vec<_> = (0..48).into_par_iter().map(percent_right).collect();
    results.sort_by(|one, other| one.0.total_cmp(&other.0));
    println!("the worst is {:.1}%, and the median {:.1}%", results[0].0, results[24].0);
    results.retain(|result| result.0 < 97.0);
    assert!(results.is_empty(), "{results:.1?}");
}

#[test]
fn darker_paint_is_higher_and_a_shadow_is_not() {
    for seed in 1..4 {
        let lit = Photo { seed, shadow: (1.0, 0.1), ..Photo::default() };
        let (clear, shaded) = (read(&lit, "shore=0"), read(&Photo { shadow: (0.5, 0.08), ..lit }, "shore=0"));
        let mean = |reliefs: std::ops::Range<f64>| {
            let grounds: Vec<_> = clear
                .iter()
                .filter(|column| reliefs.contains(&column.1))
                .map(|column| f64::from(column.0.ground))
                .collect();
            grounds.iter().sum::<f64>() / grounds.len() as f64
        };
        assert!(mean(0.6..0.8) > mean(0.1..0.2) + 3.0, "{} and {}", mean(0.6..0.8), mean(0.1..0.2));
        // Left in, this shadow would lift a quarter of the land by eight nodes.
        let land = || clear.iter().zip(&shaded).filter(|pair| pair.0.1 > 0.05);
        let lifted = land().filter(|(clear, shaded)| (clear.0.ground - shaded.0.ground).abs() > 3).count();
        assert!(lifted * 20 < land().count(), "{lifted} of {} with seed {seed}", land().count());
    }
}

#[test]
fn specks_and_pencil_lines_make_no_islands() {
    let columns = read(&Photo { sea: Sea::Bare, ..Photo::default() }, "");
    assert_eq!(columns.iter().filter(|(column, relief)| column.depth == 0 && *relief < -0.15).count(), 0);
}

#[test]
fn a_square_island_in_a_scan_is_no_sheet() {
    for sea in [[250, 248, 244], [90, 150, 230]] {
        let is_land = |x, y| (150..450).contains(&x) && (100..300).contains(&y);
        let scan = RgbImage::from_fn(600, 400, |x, y| Rgb(if is_land(x, y) { [90, 190, 80] } else { sea }));
        let columns = all_columns(&reading(scan.into(), "rules=photo size=60"));
        assert_eq!(columns.iter().filter(|column| column.depth == 0).count(), 30 * 20);
    }
}

#[test]
fn any_size_of_picture_can_be_read() {
    for (width, height) in [(1, 1), (1, 900), (3000, 2), (7, 5)] {
        let picture = RgbImage::from_fn(width, height, |x, y| Rgb([(x * 40) as u8, (y * 90) as u8, 0]));
        let size = reading(picture.into(), "rules=photo").terrain.size();
        assert_eq!(size.0.max(size.1), 512);
    }
}

#[test]
fn a_painting_in_washes_is_picked_as_one() {
    for photo in [decoded(&Photo::default()), decoded(&Photo::default()).blur(3.0)] {
        let options = reading(photo, "size=40").options.to_string();
        assert!(options.starts_with("rules=photo"), "{options}");
    }
}
