use super::*;
use imagemap_model::terrain::{Cover, Water};

#[test]
fn ground_is_at_the_rounded_height_above_the_trim() {
    let files = [("a.asc", square(30.0, |x, _| if x < 300.0 { 20.0 } else { 86.0 }))];
    for (options, low, high) in [
        ("", 0, 11),
        ("trim=0", 3, 14),
        ("trim=50 vscale=1/2", -60, 72),
        ("trim=0 units=feet vscale=1", 6, 26),
    ] {
        let built = build(&files, &format!("a.asc {options}"));
        assert_eq!((built.at(0, 0).ground, built.at(199, 199).ground), (low, high), "{options}");
        assert!(built.columns.iter().all(|column| column.depth == 0));
    }
}

#[test]
fn a_map_that_does_not_fit_gets_a_scale_that_does() {
    let files = [("a.asc", square(30.0, |x, _| 10.0 + x))];
    assert_refused(&files, "a.asc scale=0.01", "Use scale=0.02 or more");
    assert_refused(&files, "a.asc at=30900,0", "Use scale=23 or more");
    assert_eq!(build(&files, "a.asc at=30900,0 scale=23").window.width, 52);
    assert_refused(&files, "a.asc vscale=0.01", "Use vscale=0.038 or more");
}

#[test]
fn a_coarse_scale_averages() {
    let spikes = square(2.0, |x, y| if x % 6.0 < 2.0 && y % 6.0 < 2.0 { 190.0 } else { 100.0 });
    for scale in [6, 60, 600] {
        let built = build(
            &[("a.asc", &spikes)],
            &format!("a.asc scale={scale} trim=0 vscale=5 interpolation=nearest mend=false"),
        );
        assert!(built.grounds().iter().all(|&ground| ground == 22), "{scale}");
    }
}

#[test]
fn a_hole_is_filled_and_a_margin_is_left_out() {
    let plane = |x: f64, y: f64| 100.0 + x / 10.0 + y / 20.0;
    let whole = build(&[("a.asc", square(10.0, plane))], "a.asc trim=0 vscale=1");
    for (missing, cells) in
        [(NO_DATA, 1e6), (-32767.0, 1e6), (-999999.0, 3e3), (-3.4e38, 1e6), (f64::NAN, 1e6)]
    {
        let is_missing = |x: f64, y: f64| {
            (x - 700.0).hypot(y - 500.0) < 200.0 || x < 100.0 || (x - 600.0).hypot(y - 1200.0) < 25.0
        };
        let text = square(10.0, |x, y| if is_missing(x, y) { missing } else { plane(x, y) });
        let built = build_with(&[("a.asc", text)], "a.asc trim=0 vscale=1", cells, 128).unwrap();
        for (x, y) in built.window.cells() {
            let (found, wanted) = (built.at(x, y), whole.at(x, y));
            assert_eq!(found.cover == Cover::Absent, x < 17, "{missing} at {x},{y}");
            assert!(
                x < 17 || (found.ground - wanted.ground).abs() <= 2,
                "{missing} at {x},{y}: {found:?} {wanted:?}"
            );
        }
    }
}

#[test]
fn a_margin_that_the_cover_calls_water_is_sea_only_beside_low_land() {
    for (shore, expected) in [(3.0, Water::Sea), (900.0, Water::Lake)] {
        let heights = square(10.0, |x, _| if x < 400.0 { NO_DATA } else { shore + (x - 400.0) / 20.0 });
        let cover = square(30.0, |x, _| if x < 420.0 { 11.0 } else { 81.0 });
        let column = build(&[("a.asc", heights), ("c.asc", cover)], "a.asc cover=c.asc").near((100.0, 600.0));
        assert_eq!((column.water, column.top()), (expected, 0));
    }
}

#[test]
fn each_class_has_its_ground_and_an_unknown_code_is_reported() {
    let codes = [81, 42, 52, 31, 12, 95, 24, 77];
    let cover = square(30.0, |x, _| codes[(x / 150.0) as usize].into());
    let heights = square(10.0, |_, y| 200.0 + (y - 1000.0).max(0.0));
    let built = build(&[("a.asc", heights), ("c.asc", cover)], "a.asc cover=c.asc decorate=false");
    let columns: Vec<_> = (0..8).map(|strip| built.near((f64::from(strip) * 150.0 + 75.0, 300.0))).collect();
    let surfaces: Vec<_> = columns.iter().filter_map(|&column| built.surface(column)).collect();
    assert_eq!(surfaces, ["grass", "forest_floor", "dry_grass", "sand", "snow", "marsh", "paving"]);
    assert_eq!((columns[7].cover, built.near((75.0, 1100.0)).cover), (Cover::Grass, Cover::Cliff));
    assert!(built.notes.contains("not in that legend: 77."), "{}", built.notes);
}

#[test]
fn borders_of_cover_do_not_follow_its_cells() {
    let cover = square(30.0, |x, y| if (x - 600.0).hypot(y - 600.0) < 400.0 { 42.0 } else { 81.0 });
    let built = build(&[("a.asc", square(30.0, |_, _| 50.0)), ("c.asc", cover)], "a.asc cover=c.asc");
    let borders: Vec<_> = built
        .window
        .cells()
        .filter(|&(x, y)| x > 0 && built.at(x, y).class != built.at(x - 1, y).class)
        .collect();
    let on_cell_edges = borders.iter().filter(|border| border.0 % 5 == 0).count();
    assert!(on_cell_edges * 10 < borders.len() * 6, "{on_cell_edges} of {}", borders.len());
    let forest = built.columns.iter().filter(|&&column| built.surface(column) == Some("forest_floor")).count()
        as f64
        * 36.0;
    assert!((forest / (std::f64::consts::PI * 400.0 * 400.0) - 1.0).abs() < 0.02);
}

#[test]
fn a_margin_of_zeros_gets_a_hint_that_works() {
    let files = [("a.asc", square(10.0, |x, y| if x + y < 400.0 { 0.0 } else { 1600.0 }))];
    assert!(build(&files, "a.asc").notes.contains("nodata=0"));
    let built = build(&files, "a.asc nodata=0");
    assert_eq!(built.near((10.0, 10.0)).cover, Cover::Absent);
    assert!(built.grounds().iter().all(|&ground| ground == 0) && !built.notes.contains("nodata"));
}

#[test]
fn vscale_follows_scale_until_the_land_would_be_flat() {
    // The ground rises by 320 m, and the sea's bed is far deeper than that.
    let (inland, coast) =
        (square(10.0, |x, _| 50.0 + x * 320.0 / 1200.0), square(10.0, |x, _| (x - 880.0).max(-800.0)));
    for (file, options, relief, is_lowered) in [
        (&inland, "scale=2", 157..=160, false),
        (&inland, "size=150", 39..=40, false),
        (&inland, "scale=30", 31..=33, true),
        (&inland, "scale=30 vscale=30", 10..=11, false),
        (&coast, "scale=30", 31..=33, true),
        (&square(10.0, |x, _| 50.0 + x / 20.0), "scale=30", 9..=10, true),
    ] {
        let built = build(&[("a.asc", file)], &format!("a.asc {options}"));
        let highest = built.grounds().into_iter().max().unwrap();
        assert!(relief.contains(&highest), "{options}: {highest}");
        assert_eq!(built.notes.contains("vscale was lowered"), is_lowered, "{options}: {}", built.notes);
    }
}
