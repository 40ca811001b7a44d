use super::*;
use imagemap_model::earth::Crs;
use proptest::prelude::*;

type Point = (f64, f64, f64);

/// By rows from the north-west, with cells of 5 m.
fn points(west: f64, (width, height): (i32, i32)) -> Vec<Point> {
    let point =
        |cell: i32| (west + f64::from(cell % width) * 5.0, 5_646_000.0 - f64::from(cell / width) * 5.0);
    (0..width * height).map(point).map(|(x, y)| (x, y, 990.25 + x % 100.0 + y % 100.0 / 10.0)).collect()
}

fn lines(points: &[Point], line: impl Fn(Point) -> String) -> String {
    points.iter().map(|&point| line(point) + "\n").collect()
}

fn plain(points: &[Point]) -> String {
    lines(points, |(x, y, z)| format!("{x:.2} {y:.2} {z:.2}"))
}

fn expected(west: f64, size: (i32, i32)) -> Opened {
    let values = points(west, size).iter().map(|point| Some(point.2 as f32)).collect();
    Opened { placement: [west - 2.5, 5_646_002.5, 5.0, 5.0], size, values }
}

/// `1234.5` as `1,234.50`.
fn grouped(number: f64) -> String {
    let mut text = format!("{number:.2}");
    (1..text.len() - 3).rev().skip(2).step_by(3).for_each(|at| text.insert(at, ','));
    text
}

#[test]
fn a_grid_reads_the_same_however_it_was_saved() {
    let all = points(357_000.0, (6, 4));
    let (clean, each) = (plain(&all), |line: &dyn Fn(Point) -> String| lines(&all, line));
    let (commas, german) = (clean.replace(' ', ","), clean.replace(' ', ";").replace('.', ","));
    let thousands = each(&|(x, y, z)| [x, y, z].map(grouped).join("\t"));
    let numbered = |gap: &str| {
        clean
            .lines()
            .enumerate()
            .map(|(id, line)| format!("{id} {line}\n").replace(' ', gap))
            .collect::<String>()
    };
    let texts = [
        clean.clone(),
        clean.trim_end().into(),
        clean.replace('\n', "\r"),
        clean.replace(' ', "  \t ").replace('\n', " \n   "),
        clean.replace(' ', ", "),
        clean.replace(' ', "|"),
        clean.replace('.', ","),
        clean.replace(' ', "\t").replace('.', ","),
        format!(
            "\u{feff}DGM 5, tile 357 5646 of 2019\r\n\r\nX Y Z\r\n{}\x1a",
            clean.replace('\n', "\r\n\r\n")
        ),
        format!("# x, y, z\n# 1 2 3\n{}End of 24 points\n", clean.replacen('\n', "\n# checked\n", 1)),
        format!("Our valley,,\n,,\nx,y,z\n{}", commas.replacen('\n', "\nx,y,z\n,,\n", 1)),
        format!("sep=;\nRechtswert;Hochwert;Höhe;;\n{}", german.replace('\n', ";;\n")),
        format!("```\nTile 357000 5646000\n-----\n{clean}-----\n```\n"),
        format!("a,b,c\n{commas}"),
        each(&|(x, y, z)| format!("\"{x}\",\"{y}\",\"{z}\"").replace('.', ",")),
        each(&|(x, y, z)| format!("{x:e} {y:e} +{z}")),
        each(&|(x, y, z)| format!("{x};{y};{z:.3}").replace('.', ",")),
        each(&|(x, y, z)| format!("{x} {y} {z} 2 ground")),
        each(&|(x, y, z)| format!("P{x},{x},{y},{z}")),
        "Northing (m) Easting (m) Elevation (m)\n".to_owned() + &each(&|(x, y, z)| format!("{y} {x} {z}")),
        "class,Z,POINT_Y,POINT_X\n".to_owned() + &each(&|(x, y, z)| format!("2,{z},{y},{x}")),
        numbered(" "),
        format!(",x,y,z\n{}", numbered(",")),
        format!("\"x\" \"y\" \"z\"\n{}", numbered(" ")),
        thousands.replace(',', "'"),
        thousands.replace(',', "\u{a0}").replace('.', ","),
        thousands.replace(',', "_").replace('.', ",").replace('_', "."),
        thousands,
    ];
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin = [&b"H\xf6he;Nord;Ost\n"[..], each(&|(x, y, z)| format!("{z};{y};{x}")).as_bytes()].concat();
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, latin]) {
        let text = String::from_utf8_lossy(&bytes);
        assert_eq!(open_one("a.csv", &bytes[..]), Ok(expected(357_000.0, (6, 4))), "{text}");
    }
    for name in ["a.XYZ", "a.txt", "a.asc", "a.dat", "a.prn", "a"] {
        assert_eq!(open_one(name, clean.clone()), Ok(expected(357_000.0, (6, 4))), "{name}");
        assert_eq!(
            open_one(&format!("{name}.gz"), gzipped(&clean)),
            Ok(expected(357_000.0, (6, 4))),
            "{name}"
        );
    }
}

proptest! {
    #![proptest_config(imagemap_tools::seeded!(40))]

    #[test]
    fn any_order_gives_the_same_grid_and_missing_points_are_no_data(
        order in Just(Vec::from_iter(0..63usize)).prop_shuffle(),
        missing in prop::collection::vec(1..62usize, 0..15),
        word in prop::sample::select(&["", "NaN", "-9999", "NA"][..]),
    ) {
        let (all, mut wanted) = (points(0.0, (9, 7)), expected(0.0, (9, 7)));
        missing.iter().for_each(|&cell| wanted.values[cell] = None);
        let line = |&cell: &usize| match (missing.contains(&cell), all[cell]) {
            (true, _) if cell % 2 == 0 => String::new(),
            (true, (x, y, _)) => format!("{x},{y},{word}\n"),
            (false, (x, y, z)) => format!("{x},{y},{z}\n"),
        };
        prop_assert_eq!(open_one("a.csv", order.iter().map(line).collect::<String>()), Ok(wanted));
    }
}

#[test]
fn rounded_coordinates_find_their_cells_and_tiles_line_up() {
    let second = 1.0 / 3600.0;
    let tile = |first: i32, line: &dyn Fn(Point) -> String| {
        let point = |cell: i32| {
            let (column, row) = (f64::from(first + cell / 30), f64::from(cell % 30));
            (-110.0 + column * second, 45.0 + row * second, column + 100.0 * row)
        };
        lines(&(0..1200).map(point).collect::<Vec<_>>(), line)
    };
    let forms: [(&str, &dyn Fn(Point) -> String); 4] = [
        ("", &|(x, y, z)| format!("{x:.4} {y:.4} {z}")),
        ("", &|(x, y, z)| format!("{y:.5} {x:.5} {z}")),
        ("Lat,Lon,Height\n", &|(x, y, z)| format!("{y:.6},{x:.6},{z}")),
        ("", &|(x, y, z)| format!("{} {y} {z}", x + z % 7.0 * 1e-12)),
    ];
    for (header, line) in forms {
        let files = [("t/a.xyz", 0), ("t/b.xyz", 40)]
            .map(|(name, first)| (name, (header.to_owned() + &tile(first, line)).into()));
        let opened = open(&files, "t").unwrap();
        let wanted = [-110.0 - second / 2.0, 45.0 + 29.5 * second, second, second];
        assert!(
            opened.placement.iter().zip(wanted).all(|(actual, wanted)| (actual - wanted).abs() < 1e-7),
            "{:?}",
            opened.placement
        );
        assert_eq!(
            opened.values,
            Vec::from_iter((0..2400).map(|cell| Some((cell % 80 + 100 * (29 - cell / 80)) as f32)))
        );
    }
    let uneven = lines(&points(0.0, (20, 3)), |(x, y, z)| format!("{:.0} {y} {z}", x * 6.174));
    assert!((open_one("a.xyz", uneven).unwrap().placement[2] - 30.87).abs() < 0.05);
}

#[test]
fn a_header_may_give_the_unit() {
    let opened = open_one("a.csv", "x,y,elevation_ft\n0,0,100\n5,0,100\n0,5,100\n5,5,100\n").unwrap();
    assert!((opened.values[0].unwrap() - 30.48).abs() < 0.001);
}

#[test]
fn a_zone_before_the_easting_goes_only_for_a_system_without_it() {
    let files = [("a.xyz", plain(&points(32_357_000.0, (3, 3))).into())];
    for (code, west) in [(25832, 356_997.5), (32632, 356_997.5), (4647, 32_356_997.5)] {
        let opened =
            open_with(&files, "a.xyz", &Progress::default(), |grid| grid.crs = Some(Crs::epsg(code)));
        assert_eq!(opened.unwrap().placement[0], west, "{code}");
    }
}

#[test]
fn what_is_no_grid_names_the_cause_and_the_line() {
    let all = points(357_000.0, (9, 7));
    let clean = plain(&all);
    let with_line_9 = |new: &str| clean.replace(clean.lines().nth(8).unwrap(), new);
    let scattered = |digits: usize| {
        lines(&all, |(x, y, _)| {
            format!("{:.digits$} {:.digits$} 5", (x * 7.7 + y).sin() * 99.0, (x + y * 3.1).sin() * 99.0)
        })
    };
    for (text, cause) in [
        (with_line_9("357040 5646000 high"), "Line 9 of a.xyz has \"high\" where a number"),
        (with_line_9("357040 56460OO 5"), "Line 9 of a.xyz has \"56460OO\""),
        (with_line_9("Page two"), "Line 9"),
        (with_line_9("357040 5646000 1,234"), "Line 9 of a.xyz has \"1,234\", which could have thousands"),
        (with_line_9("357042.5 5646000 5"), "line 9 is out of step"),
        (with_line_9("0 0 0"), "line 9 is far from the others"),
        (with_line_9("357000 5646000 5"), "line 9 gives another height"),
        (clean[..clean.len() - 14].into(), "Line 63 of a.xyz does not have all"),
        ("0;0;1,234\n5;0;1,235\n".into(), "Line 1 of a.xyz has \"1,234\""),
        ("x,y,z\n0,0,12,5\n5,0,13,5\n".into(), "Line 2 of a.xyz has too many commas"),
        (format!("x y first last\n{}", clean.replace('\n', " 7\n")), "header on line 1"),
        (format!("x y depth\n{clean}"), "counted upward"),
        (scattered(0), "not a regular grid"),
        (scattered(3), "not a regular grid"),
        (format!("{}\n", "12 13 ".repeat(20)).repeat(40), "a row of heights"),
        (clean.replacen("357000.00", "357OOO", 1), "Line 1 of a.xyz has \"357OOO\""),
        (clean.replacen("357000.00", "#REF!", 1), "Line 1 of a.xyz has \"#REF!\""),
        (lines(&all, |(x, y, _)| format!("{x} {y}")), "Line 3, for one, does not have three numbers"),
        (String::new(), "it is empty"),
    ] {
        assert_refused(open_one("a.xyz", text), cause);
    }
}

#[test]
fn tiles_are_joined_and_their_documents_are_passed_over() {
    let tile = |west: f64| plain(&points(west, (10, 6))).into_bytes();
    let list = |line: &dyn Fn(i32, i32) -> String| {
        (0..60).map(|cell| line(cell % 10, cell / 10) + "\n").collect::<String>()
    };
    let mut files = vec![
        ("t/a.csv", tile(357_000.0)),
        ("t/b.txt.gz", gzipped(tile(357_050.0))),
        ("t/c.zip", zipped(&[("c.xyz", tile(357_100.0)), ("corner.xyz", "357150 5646005 7".into())])),
        (
            "t/readme.txt",
            "Each line has X Y Z, as in\n357000 5646000 50.25\n357005 5646000 50.5\nEnjoy"
                .replace("357", "412")
                .into(),
        ),
        ("t/empty.txt", Vec::new()),
        ("t/tiles.csv", list(&|x, y| format!("dgm;{};{};2019", 357_000 + 50 * x, 5_645_970 + 50 * y)).into()),
        ("t/kilometres.csv", "Ost;Nord;Jahr\n357;5646;2019\n358;5646;2020\n".into()),
        ("t/accuracy.csv", list(&|x, y| format!("dgm_{x}_{y};2019;0,15;{}", x * y)).into()),
    ];
    assert_eq!(open(&files, "t"), Ok(expected(357_000.0, (30, 6))));
    files[1].1 = gzipped([tile(357_050.0), "357050 564".into()].concat());
    files.push(("t/d.txt", tile(357_150.0)));
    assert_refused(open(&files, "t"), "Line 61 of b.txt");
}

#[test]
fn a_sliver_of_a_tile_is_kept() {
    let files = [("t/a.txt", (357_000.0, 10)), ("t/b.txt", (357_050.0, 2))]
        .map(|(name, (west, width))| (name, plain(&points(west, (width, 6))).into()));
    assert_eq!(open(&files, "t"), Ok(expected(357_000.0, (12, 6))));
}

#[test]
fn no_document_is_joined_to_a_raster() {
    let documents = [
        ("t/readme.txt", "The lines are like these:\n0 0 7\n30 0 8\n60 0 9\n".to_owned()),
        ("t/metadata.csv", "x,y,z\n100,100,1\n200,100,2\n100,200,3\n200,200,4\n".into()),
        ("t/samples.csv", plain(&points(0.0, (9, 9)))),
        ("t/classes.csv", "code,red,green,blue\n11,70,107,159\n12,209,222,248\n21,222,197,197\n".into()),
        ("t/history.log", "2019 1 5\n2019 2 5\n2020 1 6\n2020 2 6\n".into()),
    ];
    let grid =
        format!("ncols 20\nnrows 20\nxllcorner 0\nyllcorner 5645500\ncellsize 30\n{}", "7.5 ".repeat(400));
    for (name, text) in documents {
        let files = [("t/dem.asc", grid.clone().into()), (name, text.into())];
        assert_eq!(open(&files, "t"), open_one("dem.asc", &*grid), "{name}");
    }
}

#[test]
fn heights_in_another_format_load_in_spite_of_points_beside_them() {
    let grid = "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 30\n1 2\n";
    let files = [
        ("t/dem.asc", grid.into()),
        ("t/dem.xyz", "15 15 1\n45 15 2\n".into()),
        ("t/survey.xyz", "1 1 5\n1 1 6\n".into()),
    ];
    assert_eq!(open(&files, "t"), open_one("dem.asc", grid));
}
