use crate::tests::{all_columns, read_again, read_with, tiff};
use image::{GrayImage, ImageBuffer, Luma, Rgb, RgbImage};
use imagemap_input::Reading;
use imagemap_model::terrain::{Column, Cover};
use imagemap_tools::noise::noise;
use imagemap_tools::png;
use proptest::prelude::*;

const SIDE: u32 = 64;

/// 1 in the middle, and 0 from a little inside the edges.
fn cone(x: u32, y: u32) -> f64 {
    (1.0 - (f64::from(x) - 32.0).hypot(f64::from(y) - 32.0) / 28.0).max(0.0)
}

fn cells() -> impl Iterator<Item = (u32, u32)> {
    (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (x, y)))
}

fn bytes(grey: impl Fn(u32, u32) -> f64) -> Vec<u8> {
    png(GrayImage::from_fn(SIDE, SIDE, |x, y| Luma([grey(x, y) as u8])))
}

fn words(grey: impl Fn(u32, u32) -> f64) -> Vec<u8> {
    png(ImageBuffer::from_fn(SIDE, SIDE, |x, y| Luma([grey(x, y) as u16])))
}

fn floats(height: impl Fn(u32, u32) -> f64) -> Vec<u8> {
    let data: Vec<_> = cells().flat_map(|(x, y)| (height(x, y) as f32).to_le_bytes()).collect();
    tiff((SIDE, SIDE), &[(258, &[32]), (262, &[1]), (339, &[3])], &data)
}

fn encoded(rules: &str, metres: impl Fn(u32, u32) -> f64) -> Vec<u8> {
    png(RgbImage::from_fn(SIDE, SIDE, |x, y| {
        let number = match rules {
            "terrarium" => (metres(x, y) + 32768.0) * 256.0,
            _ => (metres(x, y) + 10000.0) * 10.0,
        };
        let [_, red, green, blue] = (number.round() as u32).to_be_bytes();
        Rgb([red, green, blue])
    }))
}

fn said(reading: &Reading) -> String {
    reading.notes.iter().map(ToString::to_string).collect()
}

fn build(file: &[u8], options: &str) -> (Vec<Column>, String) {
    let reading = read_with(file, options).unwrap();
    (all_columns(&reading), said(&reading))
}

fn refusal(file: &[u8], options: &str) -> String {
    read_with(file, options).err().unwrap().to_string()
}

fn at(columns: &[Column], x: u32, y: u32) -> Column {
    columns[(y * SIDE + x) as usize]
}

#[track_caller]
fn assert_grounds(columns: &[Column], slack: f64, ground: impl Fn(u32, u32) -> f64) {
    for (x, y) in cells() {
        let (found, wanted) = (at(columns, x, y), ground(x, y));
        assert!((f64::from(found.ground) - wanted).abs() <= slack, "{x},{y}: {found:?}, not {wanted}");
    }
}

#[track_caller]
fn assert_dry_cone(columns: &[Column]) {
    assert_grounds(columns, 0.6, |x, y| 1.0 + 64.0 * cone(x, y));
}

#[test]
fn numbers_of_any_type_and_range_stand_as_high_as_a_heightmap() {
    type Store = fn(f64) -> Vec<u8>;
    let types: [(u16, u16, Store); 5] = [
        (32, 3, |number| (number as f32).to_le_bytes().into()),
        (64, 3, |number| number.to_le_bytes().into()),
        (16, 2, |number| (number as i16).to_le_bytes().into()),
        (32, 2, |number| (number as i32).to_le_bytes().into()),
        (32, 1, |number| (number as u32).to_le_bytes().into()),
    ];
    for (bits, format, store) in types {
        let data: Vec<_> = cells().flat_map(|(x, y)| store(700.0 + 1500.0 * cone(x, y))).collect();
        let (columns, notes) =
            build(&tiff((SIDE, SIDE), &[(258, &[bits]), (262, &[1]), (339, &[format])], &data), "");
        assert_dry_cone(&columns);
        assert_eq!(notes, "");
    }
    for (foot, rise) in [(0.001, 0.002), (1e7, 1e7), (-430.0, 200.0), (-11000.0, 4000.0)] {
        assert_dry_cone(&build(&floats(|x, y| foot + rise * cone(x, y)), "").0);
    }
    let (island, _) = build(&floats(cone), "");
    assert_eq!(at(&island, 32, 32).ground, 65);
    assert!(cells().all(|(x, y)| (at(&island, x, y).depth > 0) == (cone(x, y) == 0.0)));
}

#[test]
fn numbers_are_turned_as_their_file_says() {
    let greys = [10u8, 20, 30, 40, 50, 60];
    for turn in 1..=8 {
        let of_type =
            |format| tiff((3, 2), &[(258, &[8]), (262, &[1]), (274, &[turn]), (339, &[format])], &greys);
        assert_eq!(build(&of_type(2), ""), build(&of_type(1), ""), "{turn}");
    }
}

#[test]
fn no_data_is_filled_inside_and_left_out_or_sea_at_the_edge() {
    for void in [f64::NAN, -9999.0, -32768.0, -3.4e38, f64::INFINITY] {
        let is_hole = |x, y| x == 40 || (3..9).contains(&x) && (52..58).contains(&y);
        let height = |x, y| if is_hole(x, y) || x + y < 12 { void } else { 700.0 + 1500.0 * cone(x, y) };
        let (columns, notes) = build(&floats(height), "");
        assert_grounds(&columns, 1.5, |x, y| if x + y < 12 { 0.0 } else { 1.0 + 64.0 * cone(x, y) });
        assert_eq!(columns.iter().filter(|column| column.cover == Cover::Absent).count(), 78);
        assert!(notes.contains("around them: 100.") && notes.contains("of the map: 78."), "{notes}");
        let island = floats(|x, y| if cone(x, y) > 0.0 { cone(x, y) } else { void });
        assert_eq!(build(&island, "").0, build(&floats(cone), "").0);
        assert!(refusal(&floats(|_, _| void), "").contains("all of it is no-data"));
    }
}

#[test]
fn coast_parts_the_land_from_a_bed_that_deepens_with_the_dark() {
    let grey = |x, y| (10.0 + 200.0 * cone(x, y)).floor();
    let (columns, _) = build(&bytes(grey), "coast=51");
    let nodes = |x, y| (grey(x, y) - 51.0) * 64.0 / 159.0;
    assert_grounds(
        &columns,
        0.51,
        |x, y| if grey(x, y) < 51.0 { nodes(x, y).min(-1.0) } else { 1.0 + nodes(x, y) },
    );
    assert!(cells().all(|(x, y)| at(&columns, x, y).top() == 0 || grey(x, y) >= 51.0));
    assert_eq!(build(&words(|x, y| grey(x, y) * 257.0), "coast=13107").0, columns);
    assert_eq!(build(&floats(|x, y| grey(x, y) / 4.0 - 20.0), "coast=-7.25").0, columns);
    assert_eq!(build(&bytes(|x, y| 255.0 - grey(x, y)), "coast=204 peaks=dark").0, columns);
    for options in ["coast=51 maxdepth=4", "coast=51 maxdepth=4 size=40"] {
        let depths = build(&bytes(grey), options)
            .0
            .iter()
            .map(|column| column.depth)
            .collect::<std::collections::BTreeSet<_>>();
        assert_eq!(Vec::from_iter(depths), [0, 1, 2, 3, 4]);
    }
}

#[test]
fn a_level_sea_at_the_coast_is_water() {
    let (grey, black) =
        (bytes(|x, y| 51.0 + (200.0 * cone(x, y)).ceil()), bytes(|x, y| (200.0 * cone(x, y)).ceil()));
    let depths = |file, options| build(file, options).0.iter().map(|column| column.depth).collect::<Vec<_>>();
    assert_eq!(depths(&grey, "coast=51"), depths(&black, ""));
    assert_eq!(depths(&black, "coast=0"), depths(&black, ""));
}

#[test]
fn a_coast_that_cannot_be_is_explained() {
    let hill = |x, y| 100.0 + 100.0 * cone(x, y);
    assert!(refusal(&bytes(hill), "coast=300").contains("from 0 to 255"));
    assert!(refusal(&words(hill), "coast=-1").contains("from 0 to 65535"));
    assert!(build(&encoded("terrarium", hill), "mend=false").1.contains("read with rules=terrarium"));
    assert!(refusal(&floats(cone), "coast=51").contains("from 0 to 1, not 51"));
    assert!(refusal(&png(RgbImage::from_pixel(4, 4, Rgb([0, 200, 0]))), "coast=51").contains("is in colour"));
    assert!(
        build(&bytes(hill), "coast=51")
            .1
            .contains("no sea, because the heights of this picture go from 100 to 200")
    );
}

#[test]
fn encoded_heights_load_as_the_same_numbers_do() {
    let (mountain, island) =
        (|x, y| 700.0 + 1500.0 * cone(x, y), |x, y| (900.0 * cone(x, y)).round() - 200.0);
    for (rules, other) in [("terrarium", "terrain-rgb"), ("terrain-rgb", "terrarium")] {
        let (columns, notes) = build(&encoded(rules, mountain), &format!("rules={rules}"));
        assert_dry_cone(&columns);
        assert_eq!(notes, "");
        for options in ["", "size=23 smooth=2", "size=150 height=20", "coast=100"] {
            let wanted = build(&floats(island), options);
            assert_eq!(build(&encoded(rules, island), &format!("rules={rules} {options}")), wanted);
        }
        let (columns, _) = build(&encoded(rules, island), &format!("rules={rules}"));
        assert_eq!((at(&columns, 0, 0).depth, at(&columns, 32, 32).ground), (18, 65));
        assert!(
            refusal(&encoded(rules, mountain), &format!("rules={other}"))
                .ends_with(&format!("Try rules={rules}."))
        );
        assert!(refusal(&bytes(|_, _| 128.0), &format!("rules={rules}")).contains("Leave rules= out"));
    }
}

#[test]
fn encoded_heights_that_are_read_as_a_painting_get_their_own_advice() {
    for rules in ["terrarium", "terrain-rgb"] {
        for (foot, rise, step) in [
            (700.0, 1500.0, 0.01),
            (-900.0, 2000.0, 1.0),
            (2.0, 20.0, 0.01),
            (20.0, 90.0, 1.0),
            (2500.0, 3000.0, 1.0),
            (-4000.0, 10000.0, 1.0),
        ] {
            let hills = |x, y| noise(f64::from(x) / 30.0, f64::from(y) / 30.0, 5, 3) / 4.0 + cone(x, y);
            let (_, notes) = build(
                &encoded(rules, |x, y| ((foot + rise * hills(x, y)) / step).round() * step),
                "rules=paint",
            );
            assert!(notes.ends_with(&format!("load it with rules={rules}.")), "{rules} {foot}: {notes}");
        }
    }
    let paintings: [fn(u32, u32) -> [u32; 3]; 5] = [
        |x, y| if cone(x, y) > 0.0 { [0, 150 + x, 0] } else { [0, 0, 150 + y] },
        |x, y| if cone(x, y) > 0.0 { [1, 150 + x, 30] } else { [1, 40, 150 + y] },
        |x, y| [100 + x, 100 + y, 90],
        |x, y| [128 + (x * y) % 5, 170 + (x + y) % 7, 80 + x],
        |x, y| if cone(x, y) > 0.0 { [130, 200, 60] } else { [128, 90, 250] },
    ];
    for colour in paintings {
        let (_, notes) = build(
            &png(RgbImage::from_fn(SIDE, SIDE, |x, y| Rgb(colour(x, y).map(|channel| channel as u8)))),
            "",
        );
        assert!(!notes.contains("encoded"), "{:?}: {notes}", colour(0, 0));
    }
}

/// Whether a pixel is in the square with that corner and side.
fn is_in((left, top, side): (u32, u32, u32), x: u32, y: u32) -> bool {
    (left..left + side).contains(&x) && (top..top + side).contains(&y)
}

#[test]
fn hot_and_dead_pixels_are_mended_before_the_range_is_fitted() {
    type Save = fn(&dyn Fn(u32, u32) -> f64) -> Vec<u8>;
    let kinds: [(Save, [f64; 4], u32); 5] = [
        (|grey| words(grey), [20000.0, 3000.0, 65535.0, 0.0], 4),
        (|grey| words(grey), [20000.0, 3000.0, 31000.0, 7.0], 3),
        (|grey| bytes(|x, y| grey(x, y).round()), [60.0, 128.0, 255.0, 0.0], 2),
        (|grey| floats(grey), [0.1, 0.5, 1e6, -50.0], 4),
        (|grey| floats(grey), [180.0, 60.0, 8900.0, 0.0], 3),
    ];
    for (save, [foot, rise, hot, dead], widest) in kinds {
        let hot_spots = [(0, 0, 1), (10, 3, 1), (20, 30, 2), (55, 55, widest)];
        let file = save(&|x, y| match () {
            _ if hot_spots.iter().any(|&spot| is_in(spot, x, y)) => hot,
            _ if [(63, 20, 1), (40, 40, 2)].iter().any(|&spot| is_in(spot, x, y)) => dead,
            _ => foot + rise * cone(x, y),
        });
        let (columns, notes) = build(&file, "");
        assert_grounds(&columns, 3.0, |x, y| 1.0 + 64.0 * cone(x, y));
        let count = 11 + widest * widest;
        assert!(notes.contains(&format!("mended: {count}, the first at column 0, row 0")), "{hot}: {notes}");
        let (kept, notes) = build(&file, "mend=false");
        assert_eq!((at(&kept, 10, 3).ground, notes.as_str()), (65, ""));
    }
}

#[test]
fn a_sharp_peak_stays_although_its_tip_is_the_one_white_pixel() {
    for radius in [3.0, 4.0, 6.0, 9.0, 14.0] {
        let peak = |x, y| (1.0 - (f64::from(x) - 20.0).hypot(f64::from(y) - 20.0) / radius).max(0.0);
        let (columns, notes) = build(&bytes(|x, y| (40.0 + 30.0 * cone(x, y)).max(255.0 * peak(x, y))), "");
        assert_eq!((at(&columns, 20, 20).ground, notes.as_str()), (65, ""), "{radius}");
    }
}

#[test]
fn cliffs_quarries_towers_and_stacks_stay() {
    let file = bytes(|x, y| match () {
        _ if is_in((12, 30, 5), x, y) || is_in((30, 45, 3), x, y) => 255.0,
        _ if is_in((28, 20, 5), x, y) => 1.0,
        _ if is_in((2, 2, 1), x, y) || is_in((58, 3, 2), x, y) => 110.0,
        _ if x == 45 && (20..44).contains(&y) => 255.0,
        _ if cone(x, y) > 0.0 => 60.0 + 40.0 * cone(x, y),
        _ => 0.0,
    });
    let (columns, notes) = build(&file, "height=254");
    let grounds =
        [(14, 32), (31, 46), (30, 22), (2, 2), (58, 3), (45, 30)].map(|(x, y)| at(&columns, x, y).ground);
    assert_eq!((grounds, notes.as_str()), ([255, 255, 1, 110, 110, 255], ""));
}

#[test]
fn a_watch_keeps_its_fit_and_goes_on_mending() {
    let height = |x, y| if (x, y) == (5, 5) { 9000.0 } else { (100.0 * cone(x, y)).round() - 20.0 };
    let painted = |x, y| if is_in((40, 8, 6), x, y) { 160.0 } else { height(x, y) };
    for (before, after, options) in [
        (floats(height), floats(painted), "coast=0"),
        (encoded("terrarium", height), encoded("terrarium", painted), "rules=terrarium coast=0"),
    ] {
        let (first, previous) = read_again(&before, options, None).unwrap();
        let second = read_again(&after, options, Some(&previous)).unwrap().0;
        let (old, new) = (all_columns(&first), all_columns(&second));
        assert!(cells().all(|(x, y)| is_in((39, 7, 8), x, y) || at(&old, x, y) == at(&new, x, y)));
        assert_eq!((at(&new, 42, 10).ground, at(&new, 5, 5).depth), (129, 16));
    }
    let previous = read_again(&floats(cone), "", None).unwrap().1;
    assert!(read_again(&bytes(cone), "", Some(&previous)).err().unwrap().to_string().contains("watch again"));
}

proptest! {
    #![proptest_config(imagemap_tools::seeded!(24))]

    #[test]
    fn rough_ground_is_never_mended_and_a_speck_on_it_always(seed in 0..1000i64, spot in (0..63u32, 0..63u32, 1..3u32)) {
        let ground = |x, y| 9000.0 + 6000.0 * noise(f64::from(x) / 12.0, f64::from(y) / 12.0, seed, 4);
        let (clean, notes) = build(&words(ground), "");
        prop_assert_eq!(notes, "");
        let (mended, notes) = build(&words(|x, y| if is_in(spot, x, y) { 65535.0 } else { ground(x, y) }), "");
        prop_assert!(notes.contains("mended"));
        assert_grounds(&mended, 10.0, |x, y| at(&clean, x, y).ground.into());
    }
}
