//! Files and options that are wrong, too large or lead elsewhere, on one server with little memory.

use imagemap_tests::checks::*;
use imagemap_tests::inputs::{GREEN, noisy_painting, plain};
use imagemap_tests::oracle::{DEFAULTS, Expected};
use imagemap_tools::{Engine, World};
use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::fs::symlink;
use std::process::Command;

on_both_engines!(each_gets_its_message_and_the_server_goes_on, the_stated_limits_can_be_reached);

const TWO_GIGABYTES: &str = "--as=2000000000";
const GRID: &str = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 30\n";

/// An 8-bit RGB picture of one colour. Only `rows` of it are there.
fn png(width: u32, height: u32, rows: u32) -> Vec<u8> {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    let row = [vec![0], [20, 200, 20].repeat(width as usize)].concat();
    (0..rows).for_each(|_| packer.write_all(&row).unwrap());
    let header = [&width.to_be_bytes()[..], &height.to_be_bytes(), &[8, 2, 0, 0, 0]].concat();
    let chunks = [(b"IHDR", header), (b"IDAT", packer.finish().unwrap()), (b"IEND", Vec::new())].map(
        |(kind, data)| {
            let (body, mut sum) = ([&kind[..], &data].concat(), flate2::Crc::new());
            sum.update(&body);
            [&(data.len() as u32).to_be_bytes()[..], &body, &sum.sum().to_be_bytes()].concat()
        },
    );
    [b"\x89PNG\r\n\x1a\n".to_vec(), chunks.concat()].concat()
}

fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A zip whose directory claims that each of five entries has 4 GB.
fn boastful_zip() -> Vec<u8> {
    let mut bytes =
        zipped(&["a.asc", "b.asc", "c.asc", "d.asc", "e.asc"].map(|name| (name, GRID.as_bytes())));
    let entries: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(b"PK\x01\x02")).collect();
    entries.iter().for_each(|at| bytes[at + 24..][..4].copy_from_slice(&4_000_000_000u32.to_le_bytes()));
    bytes
}

fn geotiff(world: &World, name: &str, options: &str) -> Vec<u8> {
    let mut command = Command::new("gdal_create");
    command.args("-q -ot Float32 -a_srs EPSG:32631 -a_ullr 500000 5003000 503000 5000000".split(' '));
    assert!(command.args(options.split(' ')).arg(world.path(name)).status().unwrap().success());
    fs::read(world.path(name)).unwrap()
}

fn write_bad_files(world: &World) {
    let add = |name: &str, bytes: &[u8]| world.write(&format!("imagemap/{name}"), bytes);
    let legend = |name: &str, tree: &str| {
        add(name, format!(r#"{{"classes": {{"Countryside": {{"trees": {{"{tree}": 1}}}}}}}}"#).as_bytes())
    };
    let (picture, grid) = (fs::read(world.path("imagemap/good.png")).unwrap(), format!("{GRID}1 2\n3 4\n"));
    world.write("outside/secret.png", &picture);
    world.write("outside/secret.mts", "MTSM");
    world.write("outside/secret.hdr", GRID);
    for (link, target) in [("link.png", "secret.png"), ("door", ""), ("linked.hdr", "secret.hdr")] {
        symlink(world.path("outside").join(target), world.path("imagemap").join(link)).unwrap();
    }
    add("linked.flt", &[0; 16]);
    add("slip.zip", &zipped(&[("../../outside/slipped.asc", b"ncols"), ("/slipped.txt", b"")]));
    legend("climbs.json", "../outside/secret.mts");
    legend("rooted.json", world.path("outside/secret.mts").to_str().unwrap());
    legend("linked.json", "door/secret.mts");

    add("huge.png", &png(100_000, 100_000, 1));
    add("huge.asc", GRID.replace(" 2\n", " 2000000000\n").as_bytes());
    add("huge.hdr", GRID.replace(" 2\n", " 900000\n").as_bytes());
    add("huge.flt", &[0; 16]);
    add("boast.zip", &boastful_zip());
    add("long.json", format!("{{{}}}", " ".repeat(2 << 20)).as_bytes());
    add("deep.json", format!("{{\"classes\": {}}}", "[".repeat(100_000)).as_bytes());
    add("tall.mts", b"MTSM\0\x04\x7f\xff\x7f\xff\x7f\xff");
    legend("tall.json", "tall.mts");
    geotiff(
        world,
        "imagemap/one_strip.tif",
        "-outsize 30000 30000 -co SPARSE_OK=YES -co COMPRESS=LZW -co BLOCKYSIZE=30000",
    );

    let tiff = geotiff(world, "imagemap/place.tif", "-outsize 300 300 -burn 50 -co COMPRESS=DEFLATE");
    let archive = zipped(&[("a.asc", grid.as_bytes())]);
    for (name, bytes) in [("png", &picture), ("tif", &tiff), ("zip", &archive), ("asc", &grid.into_bytes())] {
        add(&format!("cut.{name}"), &bytes[..bytes.len() - bytes.len() / 10]);
        let mut spoilt = bytes.clone();
        spoilt[if name == "zip" { 40 } else { bytes.len() - 30 }..][..8].fill(b'#');
        add(&format!("spoilt.{name}"), &spoilt);
    }
    add("cut.json", b"{\"classes\": {");
}

fn each_gets_its_message_and_the_server_goes_on(engine: &Engine) {
    let (world, painting) = (World::new(engine, "singlenode"), noisy_painting(50, 50, 22));
    let expected = Expected::new(&painting, DEFAULTS);
    world.add_picture("good.png", &painting);
    write_bad_files(&world);
    let mut server = world.start();
    server.limit(TWO_GIGABYTES);
    server.load("good.png");
    assert_map(&mut server, &expected);

    let absolute = world.path("outside/secret.png").display().to_string();
    let mut cases: Vec<(String, &str)> = [
        ("../outside/secret.png", "outside the picture folder"),
        (&absolute, "outside the picture folder"),
        ("link.png", "outside the picture folder"),
        ("door/secret.png", "outside the picture folder"),
        ("good.png cover=link.png", "outside the picture folder"),
        ("linked.flt", "needs its header"),
        ("slip.zip", "slipped.asc"),
        ("huge.png", "limit is 300 million"),
        ("huge.asc", "huge.asc"),
        ("huge.flt", "huge.flt"),
        ("boast.zip", "more than 16 GB"),
        ("one_strip.tif", "one_strip.tif"),
        ("place.tif scale=0.01", "scale="),
        ("good.png size=62000", "wider than this world"),
    ]
    .map(|(line, advice)| (line.into(), advice))
    .into();
    let legends = [
        ("../outside/secret.hdr", "outside the picture folder"),
        ("climbs.json", "outside the picture folder"),
        ("rooted.json", "outside the picture folder"),
        ("linked.json", "outside the picture folder"),
        ("long.json", "over 1 MB"),
        ("deep.json", "deep.json, line 1"),
        ("tall.json", "the limit is"),
        ("cut.json", "cut.json, line 1"),
    ];
    cases.extend(legends.map(|(name, advice)| (format!("good.png decorate=true legend={name}"), advice)));
    let damaged =
        ["cut.png", "cut.tif", "cut.zip", "cut.asc", "spoilt.png", "spoilt.tif", "spoilt.zip", "spoilt.asc"];
    cases.extend(damaged.map(|name| (name.into(), name)));
    for value in ["NaN", "inf", "-inf", "0", "-3", "1e300", "99999999999999999999"] {
        let keys = ["size", "height", "maxdepth", "scale", "vscale", "km", "streams"];
        cases.extend(keys.map(|key| (format!("place.tif {key}={value}"), key)));
    }
    for value in ["NaN", "inf", "1e300"] {
        let keys = ["sealevel", "trim", "nodata", "seed", "crs", "at", "bbox", "around"];
        cases.extend(keys.map(|key| (format!("place.tif {key}={value}"), key)));
    }
    for (line, advice) in cases {
        let reply = server.chat(&format!("/imagemap load {line} name=good"));
        assert!(
            reply.contains(advice) && !reply.contains("Replaced") && !reply.contains("bug"),
            "{line}: {reply}"
        );
    }

    assert_map(&mut server, &expected);
    server.load("place.tif name=../../outside/named at=900,0");
    server.load("good.png height=50");
    assert_eq!(fs::read_dir(world.path("outside")).unwrap().count(), 3);
    assert_eq!(fs::read_dir(world.path("imagemap_store/scratch")).unwrap().count(), 0);
}

fn the_stated_limits_can_be_reached(engine: &Engine) {
    let world = World::new(engine, "singlenode");
    world.write("imagemap/large.png", png(16384, 16384, 16384));
    let mut server = world.start_with("ribbon.png", &plain(6000, 4, GREEN));
    server.limit(TWO_GIGABYTES);
    assert_says(&server.load("large.png size=500"), &["500 × 500"]);
    assert_says(&server.load("ribbon.png size=61840 at=8,0"), &["61840 × 41"]);
    let edge = imagemap_tools::Area { min: [30927, 14, 0], max: [30927, 14, 0] };
    assert_nodes(&server.read(edge), |_| Some("default:dirt_with_grass"));
}
