//! Places where the cover and the elevation disagree about water.

use super::*;
use imagemap_model::terrain::Water;
use imagemap_tools::noise::lattice;

const SIDE: (f64, f64) = (2400.0, 2400.0);

/// Builds a place at a metre to a node, from sea level.
fn place(metres: impl Fn(f64, f64) -> f64, is_water: impl Fn(f64, f64) -> bool) -> Built {
    let cover = ascii_grid(SIDE, 10.0, |x, y| if is_water(x, y) { 80.0 } else { 30.0 });
    let files = [("a.asc", ascii_grid(SIDE, 10.0, metres)), ("c.asc", cover)];
    let built = build(&files, "a.asc cover=c.asc legend=worldcover trim=0 vscale=1");
    built.assert_water_is_held();
    built
}

fn from_middle(x: f64, y: f64) -> f64 {
    (x - 1200.0).hypot(y - 1200.0)
}

fn noise(x: f64, y: f64) -> f64 {
    lattice(x as i64, y as i64, 5)
}

/// The height of the water, which has to be there.
#[track_caller]
fn level(built: &Built, at: (f64, f64)) -> i32 {
    assert!(built.near(at).depth > 0, "{at:?} is dry");
    built.near(at).top()
}

#[test]
fn a_wide_river_steps_at_a_fall() {
    for (width, fall, brink) in [(200.0, 50.0, 1200.0), (400.0, 8.0, 900.0), (120.0, 20.0, 1700.0)] {
        let from_bank = |y: f64| (y - 1200.0).abs() - width / 2.0;
        let built = place(
            |x, y| 100.0 + if x < brink { fall } else { 0.0 } + from_bank(y).max(0.0) / 5.0,
            |_, y| from_bank(y) < 0.0,
        );
        let levels = [200.0, brink - 100.0, brink + 100.0, 2200.0].map(|x| level(&built, (x, 1200.0)));
        assert_eq!(levels, [100 + fall as i32, 100 + fall as i32, 100, 100], "{width} m wide");
    }
}

#[test]
fn a_reservoir_stands_over_the_river_below_its_dam() {
    let from_bank = |x: f64, y: f64| (y - 1200.0).abs() - if x < 1200.0 { 500.0 } else { 90.0 };
    let built = place(
        |x, y| if x < 1200.0 { 330.0 } else { 300.0 } + from_bank(x, y).max(0.0) / 4.0,
        |x, y| from_bank(x, y) < 0.0 && x > 200.0,
    );
    assert_eq!([600.0, 1100.0, 1400.0, 2200.0].map(|x| level(&built, (x, 1200.0))), [330, 330, 300, 300]);
}

#[test]
fn a_lake_is_level_where_two_surveys_meet_in_it() {
    let built = place(
        |x, y| 200.0 + if x < 1200.0 { 4.0 } else { 0.0 } + (from_middle(x, y) - 700.0).max(0.0) / 5.0,
        |x, y| from_middle(x, y) < 700.0,
    );
    assert_eq!(level(&built, (800.0, 1200.0)), level(&built, (1600.0, 1200.0)));
}

#[test]
fn water_on_a_steep_face_is_a_shadow_and_a_tarn_is_not() {
    for (fall, radius) in [(1.2, 150.0), (0.6, 300.0), (0.9, 50.0)] {
        let face = |x: f64, y: f64| 500.0 + fall * (0.8 * x + 0.6 * y);
        let (built, dry) = (place(face, |x, y| from_middle(x, y) < radius), place(face, |_, _| false));
        assert!(
            built.grounds() == dry.grounds() && built.notes.contains("shadow"),
            "{fall}: {}",
            built.notes
        );
    }
    let cirque = |x, y| 900.0 + (from_middle(x, y) - 120.0).max(0.0);
    let tarn = place(cirque, |x, y| from_middle(x - 25.0, y) < 120.0);
    assert_eq!(level(&tarn, (1200.0, 1200.0)), 900);
}

#[test]
fn open_sea_is_flat_whatever_patches_the_elevation_has() {
    for (patch, middle) in [(6.0, 1400.0), (25.0, 1400.0), (6.0, 2300.0)] {
        let sea =
            |x: f64, y: f64| if (x - middle).abs().max((y - 1200.0).abs()) < 350.0 { patch } else { 0.0 };
        let built = place(|x, y| if x < 600.0 { (600.0 - x) / 10.0 } else { sea(x, y) }, |x, _| x > 600.0);
        let is_sea = |(x, y)| (built.at(x, y).water, built.at(x, y).top()) == (Water::Sea, 0);
        assert!(built.window.cells().filter(|cell| cell.0 > 105).all(is_sea), "{patch} m at {middle}");
    }
}

#[test]
fn noise_on_flat_land_makes_no_river() {
    for roughness in [0.2, 1.0, 2.5] {
        let is_water =
            |x: f64, y: f64| x < 900.0 && (y - 700.0).abs() < 12.0 || (x - 1900.0).hypot(y - 1500.0) < 90.0;
        let built = place(|x, y| 40.0 + roughness * noise(x, y), is_water);
        let between =
            built.window.cells().filter(|&(x, y)| (160..295).contains(&x) && built.at(x, y).depth > 0);
        assert_eq!(between.count(), 0, "{roughness}");
        assert!((level(&built, (1900.0, 1500.0)) - 40).abs() <= 2);
    }
}

#[test]
fn land_that_only_the_cover_has_stands_over_the_sea() {
    let (island, pier) =
        (|x, y| from_middle(x - 300.0, y) < 200.0, |x: f64, y: f64| x < 1100.0 && y < 500.0 && y > 300.0);
    let built = place(|x, _| (600.0 - x) / 60.0, |x, y| x > 600.0 && !island(x, y) && !pier(x, y));
    for at in [(1500.0, 1200.0), (1000.0, 400.0)] {
        assert!(built.near(at).depth == 0 && built.near(at).ground >= 0, "{:?}", built.near(at));
    }
    assert_eq!(level(&built, (2000.0, 1200.0)), 0);
    assert!(built.notes.contains("the land was raised"), "{}", built.notes);
}

#[test]
fn water_that_the_survey_left_out_stands_at_its_shore() {
    let at_edge =
        place(|x, _| if x > 900.0 { NO_DATA } else { 370.0 + (900.0 - x) / 20.0 }, |x, _| x > 900.0);
    assert_eq!((at_edge.near((2300.0, 1200.0)).water, level(&at_edge, (2300.0, 1200.0))), (Water::Lake, 370));

    let is_lake = |x, y| from_middle(x, y) < 300.0;
    let polder = |x: f64, y: f64| match x {
        _ if x < 300.0 || is_lake(x, y) => NO_DATA,
        ..360.0 => 5.0,
        _ => -4.0,
    };
    let behind_dike = place(polder, |x, y| x < 300.0 || is_lake(x, y));
    assert_eq!([100.0, 1200.0].map(|x| level(&behind_dike, (x, 1200.0))), [0, -4]);
    assert_eq!(behind_dike.near((2000.0, 1200.0)).ground, -4);
}

#[test]
fn two_ponds_that_touch_are_no_river() {
    let separated: [&dyn Fn(f64, f64) -> bool; 2] = [
        &|x, y| from_middle(x - 105.0, y).min(from_middle(x + 105.0, y)) < 100.0 || from_middle(x, y) < 20.0,
        &|x, y| (x - 1200.0).abs() < 200.0 && (y - 1200.0).abs() < 45.0,
    ];
    for is_water in separated {
        let metres = |x: f64, y: f64| match is_water(x, y) {
            true if x > 1200.0 => 63.0,
            true => 58.0,
            false => 60.0 + (x - 1200.0) / 100.0 + (y - 1200.0).abs() / 30.0,
        };
        assert!(place(metres, is_water).columns.iter().all(|column| column.water != Water::River));
    }
}
