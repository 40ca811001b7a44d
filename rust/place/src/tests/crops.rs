//! A crop is the same land as that part of the whole.

use super::*;
use imagemap_tools::valley::{LENGTH, Valley, WIDTH};
use proptest::prelude::*;

/// Metres in a degree at the equator, across and along.
const DEGREE: (f64, f64) = (111_319.49, 110_574.27);

/// Georeferences a grid with its middle at 0°, 15°, where this zone has 500000, 0.
fn placed(grid: &str) -> String {
    grid.replace("xllcorner 0", &format!("xllcorner {}", 500_000.0 - WIDTH / 2.0))
        .replace("yllcorner 0", &format!("yllcorner {}", -LENGTH / 2.0))
}

proptest! {
    #![proptest_config(imagemap_tools::seeded!(32))]

    #[test]
    fn a_crop_has_the_land_and_water_of_the_whole(seed in 0..1_000_000i64, east in -105..105, north in -30..30, half in 10..40) {
        let files = Valley::new(seed).files().map(|(name, grid)| (name, placed(&grid)));
        let line = "heights.asc cover=cover.asc crs=EPSG:32633 trim=0 vscale=2";
        let (lat, lon) = (f64::from(north) * 6.0 / DEGREE.1, 15.0 + f64::from(east) * 6.0 / DEGREE.0);
        let whole = build(&files, line);
        let crop = build(&files, &format!("{line} around={lat:.9},{lon:.9} km={}", f64::from(half) * 0.012));
        prop_assert_eq!((crop.window.width, crop.window.height), (2 * half, 2 * half));
        let (left, top) = (whole.window.width / 2 + east - half, whole.window.height / 2 - north - half);
        // The outermost columns have no banks beyond them to lean on.
        let differing = crop.window.grown(-3).cells().filter(|&(x, y)| {
            let (part, all) = (crop.at(x, y), whole.at(left + x, top + y));
            (part.depth > 0) != (all.depth > 0) || (part.top() - all.top()).abs() > 1
        });
        let count = differing.count();
        prop_assert!(count * 200 <= crop.window.area(), "{count} columns differ");
    }
}
