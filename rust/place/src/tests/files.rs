use super::*;
use std::io::{Cursor, Write};

const HEADER: &str = "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 6\nNODATA_value -1\n";
const ROWS: &str = "10.5 20 1300\n40 50.25 60\n";
const EXACT: &str = "trim=0 vscale=1/4";
const QUARTERS: [i16; 6] = [42, 80, 5200, 160, 201, 240];

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn an_ascii_grid_reads_the_same_however_it_was_saved() {
    let clean = format!("{HEADER}{ROWS}");
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        clean.clone(),
        format!("\u{feff}Our valley\n\n{}\n\n", clean.to_uppercase().replace('\n', "\r\n\r\n")),
        clean.replace('\n', "\r"),
        clean.replace(' ', "\t").replace('.', ","),
        clean.replace(' ', ";").replace('.', ",").replace("3\n", "3;\n"),
        clean.replace(' ', ",").replace("3\n", "3,\n"),
        clean.replace(' ', ", "),
        clean
            .replace("xllcorner 100", "xllcenter 103")
            .replace("cellsize 6", "dx 6\ndy 6")
            .replace("1300\n40", "\n1.3e3 40"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let built = build(&[("a.txt", &bytes)], &format!("a.txt {EXACT}"));
        assert_eq!(built.grounds(), QUARTERS, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_doubtful_ascii_grid_names_the_cause() {
    for (text, cause) in [
        (format!("{HEADER}{}", ROWS.replace("1300", "1,300")), "Line 7 of a.asc has \"1,300\""),
        (format!("{HEADER}{}", ROWS.replace("60", "sixty")), "Line 8"),
        (format!("{HEADER}1 2 3 4 5"), "has 5 numbers, but its header says 3 columns and 2 rows"),
        (format!("{}{ROWS}", HEADER.replace("cellsize 6\n", "")), "has no cellsize"),
        (format!("{}{ROWS}", HEADER.replace("cellsize 6", "cellsize nan")), "a.asc"),
        (format!("{}{ROWS}", HEADER.replace("ncols 3", "ncols 99999999999")), "a side can have"),
        (format!("{HEADER}-1 -1 -1 -1 -1 -1"), "only no-data"),
    ] {
        assert_refused(&[("a.asc", text)], "a.asc", cause);
    }
}

#[test]
fn bare_numbers_are_read_by_their_header() {
    let floats = QUARTERS.iter().flat_map(|&quarters| (f32::from(quarters) / 4.0).to_be_bytes()).collect();
    let words: Vec<_> =
        [0; 3].into_iter().chain(QUARTERS.iter().flat_map(|quarters| quarters.to_le_bytes())).collect();
    let envi = "ENVI\ndescription = {a = b,\n c}\nsamples = 3\nlines = 2\nheader offset = 3\ndata type = 2\nbyte order = 0
map info = {UTM, 1, 1, 500000, 4000000,\n 6, 6, 10, North, WGS-84}\ndata gain values = {0.25}";
    let files = [
        ("a.flt", floats),
        ("A.HDR", format!("{HEADER}byteorder MSBFIRST").into()),
        ("b.bil", words),
        ("b.bil.hdr", envi.into()),
    ];
    for name in ["a.flt", "b.bil"] {
        assert_eq!(
            build(&files, &format!("{name} {EXACT} interpolation=nearest")).grounds(),
            QUARTERS,
            "{name}"
        );
    }
    assert_refused(&files[..1], "a.flt", "needs its header, a.hdr");
    assert_refused(&[("a.flt", &b"short"[..]), ("a.hdr", HEADER.as_bytes())], "a.flt", "calls for 24");
}

#[test]
fn a_grid_with_no_system_is_read_as_its_numbers_fit() {
    let degrees = HEADER.replace("100", "10").replace("200", "60").replace("cellsize 6", "cellsize 0.01");
    let old_prj = "Projection UTM\nZone 33\nDatum WGS84\nZunits FEET\nUnits METERS\nParameters";
    let files = [
        ("m.asc", format!("{HEADER}{ROWS}")),
        ("d.asc", format!("{degrees}{ROWS}")),
        ("p.asc", format!("{HEADER}{ROWS}")),
        ("p.prj", old_prj.into()),
    ];
    assert!(build(&files, "m.asc").notes.contains("read as metres"));
    assert_refused(&files, "m.asc around=1,1 km=1", "crs=EPSG:N");
    assert_eq!(build(&files, "m.asc crs=EPSG:32633").notes, "");
    let built = build(&files, "d.asc");
    // At 60° a degree is 55.8 km across and 111.4 km long.
    assert_eq!((built.window.width, built.window.height), (279, 371));
    assert!(built.notes.contains("read as degrees"));
    assert_eq!(build(&files, "d.asc around=60.01,10.015 km=0.6").window.width, 100);
    assert_eq!(build(&files, "d.asc bbox=10.02,60.01,11,61").window.height, 186);
    assert_refused(&files, "d.asc bbox=60,10,61,11", "covers bbox=10.000,60.000,10.030,60.020");
    assert_eq!(build(&files, "p.asc trim=0 vscale=1 interpolation=nearest").at(2, 0).ground, 396);
}

#[test]
fn tiles_in_a_folder_or_a_zip_are_one_map() {
    let hills = |x: f64, y: f64| 100.0 + 30.0 * (x / 70.0).sin() * (y / 90.0).cos();
    let tile = |west: f64| {
        ascii_grid((600.0, 1200.0), 30.0, |x, y| hills(x + west, y))
            .replace("xllcorner 0", &format!("xllcorner {west}"))
            .into_bytes()
    };
    let (west, east) = (tile(0.0), tile(600.0));
    let files = [
        ("whole.asc", square(30.0, hills).into_bytes()),
        (
            "both.zip",
            zipped(&[
                ("..\\a\\WEST.ASC", &west),
                ("/b/east.asc", &east),
                ("__MACOSX/._east.asc", b"junk"),
                ("notes.pdf", b""),
            ]),
        ),
        ("tiles/east.zip", zipped(&[("east.asc", &east)])),
        ("tiles/west slope.asc", west),
        ("tiles/readme.txt", b"hello".into()),
    ];
    let whole = build(&files, "whole.asc vscale=1").columns;
    // An entry that leads upward is only a name.
    assert!(build(&files, "both.zip vscale=1").columns == whole);
    assert!(build(&files, "tiles vscale=1").columns == whole);
}

#[test]
fn tiles_join_across_the_date_line() {
    let tile = |west: f64, value: f64| {
        ascii_grid((0.0101, 0.0101), 0.001, |_, _| value).replace("xllcorner 0", &format!("xllcorner {west}"))
    };
    let built = build(&[("t/a.asc", tile(179.99, 60.0)), ("t/b.asc", tile(-180.0, 120.0))], "t trim=0");
    assert_eq!((built.window.width, built.at(10, 10).ground, built.at(360, 10).ground), (371, 10, 20));
}

#[test]
fn files_of_the_wrong_kind_name_the_cause() {
    let png = |image: image::DynamicImage| imagemap_tools::png(image);
    let world_file = || b"6\n0\n0\n-6\n3\n9\n".to_vec();
    let far = square(30.0, |_, _| 41.0).replace("xllcorner 0", "xllcorner 9000");
    let files = [
        ("a.asc", square(30.0, |x, y| 300.0 + x / 7.0 + y).into_bytes()),
        ("c.asc", square(30.0, |x, _| if x < 500.0 { 41.0 } else { 82.0 }).into_bytes()),
        ("far.asc", far.into_bytes()),
        ("odd.asc", square(30.0, |_, _| 7000.0).into_bytes()),
        ("grey.png", png(image::GrayImage::from_pixel(3, 2, [77].into()).into())),
        ("grey.pgw", world_file()),
        ("photo.png", png(image::RgbImage::from_pixel(3, 2, [9, 99, 9].into()).into())),
        ("photo.wld", world_file()),
        ("it's.zip", zipped(&[("x/my map.img", b"EHFA_HEADER_TAG")])),
        ("cut.zip", zipped(&[("a.asc", HEADER.as_bytes())])[..60].into()),
    ];
    assert_eq!(build(&files, "grey.png trim=0 vscale=1").grounds(), [77; 6]);
    for (line, cause) in [
        ("c.asc cover=a.asc", "swapped"),
        ("a.asc cover=a.asc", "holds measurements"),
        ("a.asc cover=far.asc", "lies elsewhere"),
        ("a.asc cover=odd.asc", "(7000) are unknown"),
        ("photo.png", "colour photo"),
        ("it's.zip", "gdal_translate -of GTiff 'my map.img' 'my map.tif'"),
        ("cut.zip", "cut.zip cannot be unpacked"),
    ] {
        assert_refused(&files, line, cause);
    }
}

#[test]
fn other_layers_of_the_same_ground_are_never_taken_for_the_map() {
    let flat = |value: f64| square(30.0, |_, _| value);
    let files = [
        ("a/aspect.asc", flat(359.0)),
        ("a/auxfiles/x_dem_hem.asc", flat(1.5)),
        ("a/b.asc", flat(7.0)),
        ("a/x_dem.asc", flat(600.0)),
        ("b/one.asc", flat(600.0)),
        ("b/two.asc", flat(7.5)),
        ("c/cover_2001.asc", flat(42.0)),
        ("c/cover_2021.asc", flat(24.0)),
        ("c/tree_canopy.asc", square(30.0, |x, y| ((x + y) / 30.0).round())),
    ];
    let built = build(&files, "a trim=0 cover=c");
    assert_eq!((built.at(9, 9).ground, built.surface(built.at(9, 9))), (100, Some("paving")));
    assert!(built.notes.contains("cover_2021.asc, and not cover_2001.asc"), "{}", built.notes);
    assert_refused(&files, "b", "such as one.asc and two.asc");
}
