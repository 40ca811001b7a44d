//! Heightmaps of every kind, TIFFs as GDAL writes them, and maps that come out as sea.

use image::{GrayImage, ImageBuffer, Luma, Rgb, RgbImage};
use imagemap_tests::checks::*;
use imagemap_tests::gdal;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::{BLUE, GREEN, cli, noisy_painting, plain};
use imagemap_tests::oracle::WATER;
use imagemap_tools::{Engine, Server, World};
use std::fs;
use std::path::Path;

on_both_engines!(each_kind_of_heightmap_builds_its_cone);

tests![
    a_tiff_is_the_same_map_as_its_png_however_it_is_stored,
    data_that_is_loaded_as_a_heightmap_gets_advice_for_data,
    a_map_of_little_but_sea_is_never_called_ready,
];

const SIDE: u32 = 80;

/// 1 in the middle, and 0 from a little inside the edges.
fn cone(x: u32, y: u32) -> f64 {
    (1.0 - (f64::from(x) - 40.0).hypot(f64::from(y) - 40.0) / 36.0).max(0.0)
}

fn words(grey: impl Fn(u32, u32) -> f64) -> ImageBuffer<Luma<u16>, Vec<u16>> {
    ImageBuffer::from_fn(SIDE, SIDE, |x, y| Luma([grey(x, y) as u16]))
}

fn encoded(number: impl Fn(f64) -> f64) -> RgbImage {
    RgbImage::from_fn(SIDE, SIDE, |x, y| {
        let [_, red, green, blue] = (number(700.0 + 1500.0 * cone(x, y)) as u32).to_be_bytes();
        Rgb([red, green, blue])
    })
}

/// `ground` is the top solid node over the sea's surface. Water has to fill what is under that surface.
#[track_caller]
fn assert_grounds(server: &mut Server, ground: impl Fn(u32, u32) -> f64) {
    let bounds = server.bounds();
    let nodes = server.read(bounds);
    let fault = |(column, row): (u32, u32)| {
        let (x, z, wanted) = (bounds.min[0] + column as i32, bounds.max[2] - row as i32, ground(column, row));
        let (top, name) = nodes.top(x, z).unwrap();
        let solid = (bounds.min[1]..=top).rfind(|&y| nodes.at([x, y, z]).name != WATER).unwrap();
        let is_right =
            (f64::from(solid - 1) - wanted).abs() <= 0.6 && ((top, name) == (1, WATER)) == (wanted < 0.0);
        (!is_right).then(|| format!("pixel {column},{row} has {name} at {top} over {solid}, not {wanted}"))
    };
    assert_none(
        "wrong columns",
        (0..SIDE * SIDE).map(|place| (place % SIDE, place / SIDE)).filter_map(fault),
    );
}

fn each_kind_of_heightmap_builds_its_cone(engine: &Engine) {
    let world = World::new(engine, "singlenode");
    world.write("imagemap/terrarium.lua", "function is_water() end function get_height() return 9 end");
    let path = |name: &str| world.path("imagemap").join(name);
    let (dry, grey) = (|x, y| 1.0 + 64.0 * cone(x, y), |x, y| (10.0 + 200.0 * cone(x, y)).floor());
    encoded(|metres| (metres + 32768.0) * 256.0).save(path("terrarium.png")).unwrap();
    encoded(|metres| (metres + 10000.0) * 10.0).save(path("mapbox.png")).unwrap();
    words(|x, y| if (x, y) == (5, 6) { 65535.0 } else { 20000.0 + 3000.0 * cone(x, y) })
        .save(path("hot.png"))
        .unwrap();
    GrayImage::from_fn(SIDE, SIDE, |x, y| Luma([grey(x, y) as u8])).save(path("bed.png")).unwrap();
    let mut server = world.start();

    for (file, rules) in [("terrarium.png", "terrarium"), ("mapbox.png", "terrain-rgb")] {
        assert_says(&server.load(&format!("{file} name=a")), &[&format!("it was read with rules={rules}.")]);
        let reply = server.load(&format!("{file} name=a rules={rules}"));
        assert_eq!(reply.contains("write rules=terrarium.lua"), rules == "terrarium", "{reply}");
        assert_grounds(&mut server, dry);
    }
    server.load("terrarium.png name=a rules=terrarium.lua");
    assert_grounds(&mut server, |_, _| 7.0);

    assert_says(&server.load("hot.png name=a"), &["were mended: 1, the first at column 5, row 6"]);
    assert_grounds(&mut server, dry);

    assert!(!server.load("hot.png name=a mend=false").contains("mended"));
    assert_grounds(&mut server, |x, y| match (x, y) {
        (5, 6) => 65.0,
        _ => 1.0 + 64.0 * 3000.0 / 45535.0 * cone(x, y),
    });

    server.load("bed.png name=a coast=51");
    assert_grounds(&mut server, |x, y| match (grey(x, y) - 51.0) * 64.0 / 159.0 {
        nodes if nodes < 0.0 => nodes.min(-1.0),
        nodes => 1.0 + nodes,
    });

    let placed = "-a_srs EPSG:32631 -a_ullr 500000 5000800 500800 5000000";
    let options = format!("-ot Float32 -scale 20000 23000 0.5 1 {placed}");
    gdal::run("gdal_translate", &options, &path("hot.png"), &path("placed.tif"));
    assert_says(&server.chat("/imagemap load placed.tif coast=0.6"), &["trim="]);
    server.load("placed.tif name=a rules=heightmap");
    assert_grounds(&mut server, dry);
    assert_clean_log(&server.stop());
}

fn preview(folder: &Path, file: &str) -> Vec<u8> {
    cli(folder, &["preview", file, "-o", "preview.png"]).unwrap();
    fs::read(folder.join("preview.png")).unwrap()
}

fn a_tiff_is_the_same_map_as_its_png_however_it_is_stored() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let assert_same = |source: &str, png: &str, ways: &[String]| {
        let wanted = preview(folder.path(), png);
        for way in ways {
            gdal::run("gdal_translate", way, &path(source), &path("a.tif"));
            assert!(preview(folder.path(), "a.tif") == wanted, "{way}");
        }
    };
    let layouts = [
        "COMPRESS=NONE -co ENDIANNESS=BIG",
        "COMPRESS=LZW -co BIGTIFF=YES",
        "COMPRESS=PACKBITS",
        "COMPRESS=DEFLATE -co TILED=YES -co BLOCKXSIZE=32 -co BLOCKYSIZE=32",
        "COMPRESS=ZSTD",
    ];
    let painting = noisy_painting(67, 45, 3);
    for bits in [1, 2, 4, 8] {
        let colours = painting.pixels().step_by(11).take(1 << bits).zip(0..);
        let entries: String = colours
            .map(|(entry, index)| {
                format!(
                    r#"<Entry c1="{}" c2="{}" c3="{}"/>"#,
                    entry[0],
                    255 - index % 2 * 200,
                    entry[2] | 128
                )
            })
            .collect();
        GrayImage::from_fn(67, 45, |x, y| Luma([painting[(x, y)][1] >> (8 - bits)]))
            .save(path("indices.png"))
            .unwrap();
        let source =
            r#"<SimpleSource><SourceFilename relativeToVRT="1">indices.png</SourceFilename></SimpleSource>"#;
        let band = format!("<ColorInterp>Palette</ColorInterp><ColorTable>{entries}</ColorTable>{source}");
        let whole = format!(
            r#"<VRTDataset rasterXSize="67" rasterYSize="45"><VRTRasterBand dataType="Byte">{band}</VRTRasterBand></VRTDataset>"#
        );
        fs::write(path("a.vrt"), whole).unwrap();
        gdal::run("gdal_translate", "-of PNG", &path("a.vrt"), &path("palette.png"));
        let fax = (bits == 1).then_some("COMPRESS=CCITTFAX4 -co BLOCKYSIZE=16");
        let ways = layouts.into_iter().chain(fax).map(|layout| format!("-co NBITS={bits} -co {layout}"));
        assert_same("a.vrt", "palette.png", &Vec::from_iter(ways));
    }
    words(|x, y| (64.0 * cone(x, y)).round() * 300.0).save(path("greys.png")).unwrap();
    let types = ["Float32 -co COMPRESS=DEFLATE -co PREDICTOR=3", "Int16 -co COMPRESS=LZW -co PREDICTOR=2"];
    let ways = layouts
        .map(|layout| format!("-ot Float64 -co {layout}"))
        .into_iter()
        .chain(types.map(|data_type| format!("-ot {data_type}")));
    assert_same("greys.png", "greys.png", &Vec::from_iter(ways));
}

fn data_that_is_loaded_as_a_heightmap_gets_advice_for_data() {
    let folder = tempfile::tempdir().unwrap();
    for (name, start, advice) in [
        ("survey.laz", &b"LASF\0\0"[..], "cloud of laser points"),
        ("terrain.r16", b"\x01\x02\x03\x04", "bare numbers"),
        ("N41E001.hgt", b"\x01\x02\x03\x04", "without rules="),
        ("grid.txt", b"0 0 5\n5 0 6\n0 5 7\n5 5 8\n", "without rules="),
    ] {
        fs::write(folder.path().join(name), start).unwrap();
        assert_says(&cli(folder.path(), &["info", name, "rules=heightmap"]).unwrap_err(), &[advice]);
    }
}

fn a_map_of_little_but_sea_is_never_called_ready() {
    let world = World::new(&system_engine(), "singlenode");
    for (name, side) in [("speck.png", 10), ("isle.png", 25)] {
        let mut picture = plain(100, 100, BLUE);
        image::imageops::replace(&mut picture, &plain(side, side, GREEN), 40, 40);
        world.add_picture(name, &picture);
    }
    let folder = world.path("imagemap");
    GrayImage::new(30, 30).save(folder.join("black.png")).unwrap();
    let heights = "-5 ".repeat(100);
    fs::write(
        folder.join("bay.asc"),
        format!("ncols 10\nnrows 10\nxllcorner 0\nyllcorner 0\ncellsize 30\n{heights}"),
    )
    .unwrap();
    let mut server = world.start();
    for (words, wanted) in [
        (&["speck.png"][..], ["nearly all sea. 99% of it is water", "Blue paint is water"]),
        (&["speck.png", "rules=photo"], ["all sea", "bare paper"]),
        (&["black.png"], ["All of it is water", "Black is sea"]),
        (&["black.png", "coast=9"], ["All of it is water", "move coast="]),
        (&["bay.asc"], ["All of it is water", "sea=false"]),
    ] {
        assert_says(&server.load(&words.join(" ")), &wanted);
        let dropped = cli(&folder, words).unwrap();
        assert_says(&dropped, &wanted);
        assert!(!dropped.contains("ready"), "{dropped}");
    }
    for (command, output) in [("preview", "out.png"), ("pack", "out.zip"), ("world", "out")] {
        assert_says(&cli(&folder, &[command, "speck.png", "-o", output]).unwrap(), &["nearly all sea"]);
    }
    let script = "local said imagemap.load('speck.png', {}, function(_, message) said = message end)
        return within(60, function() return said end)";
    assert_says(&server.lua::<String>(script), &["nearly all sea"]);
    assert!(!server.load("isle.png").contains("Warning"));
    assert_says(&cli(&folder, &["isle.png"]).unwrap(), &["Your world is ready!"]);
}
