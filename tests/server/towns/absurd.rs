//! Files with sizes that no real data has.

use super::sample;
use imagemap_tests::checks::*;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::cli;
use imagemap_tools::{World, streets};
use serde_json::Value;
use std::io::Write;
use std::process::Command;

tests![
    an_absurd_size_gives_the_usual_one_and_a_note,
    a_small_packed_file_is_refused_within_250_megabytes,
    a_river_that_runs_to_and_fro_takes_little_memory_or_is_refused,
];

fn town() -> World {
    let world = World::new(&system_engine(), "singlenode");
    sample::add_to(&world);
    world
}

/// Returns all that the program prints.
fn info_in_250_megabytes(world: &World, words: &str) -> String {
    let output = Command::new("prlimit")
        .arg("--data=250000000")
        .arg(imagemap_tools::cli().get_program())
        .args(format!("info {words} crs=EPSG:4326").split(' '))
        // Each thread's stack counts too.
        .env("RAYON_NUM_THREADS", "2")
        .current_dir(world.path("imagemap"))
        .output()
        .unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

fn an_absurd_size_gives_the_usual_one_and_a_note() {
    let world = town();
    let plain = std::fs::read_to_string(world.path("imagemap/town.osm")).unwrap();
    let with = |subject: &str, tag: &str| {
        let [subject, tag] = [subject, tag].map(streets::tags);
        world.write("imagemap/town.osm", plain.replacen(&subject, &format!("{subject}{tag}"), 1));
        let run = |words: &[&str]| {
            let words = words.iter().copied().chain(sample::LOAD.split(' '));
            cli(&world.path("imagemap"), &Vec::from_iter(words)).unwrap()
        };
        let facts: Value = serde_json::from_str(&run(&["info", "--json"])).unwrap();
        run(&["preview", "-o", "view.png"]);
        let view = std::fs::read(world.path("imagemap/view.png")).unwrap();
        (facts["notes"].to_string(), (facts["highest"].as_i64().unwrap(), view))
    };
    let usual = with("building=house", "").1;
    for (subject, tag) in [
        ("building=house", "height=100000"),
        ("building=house", "height=1E+06"),
        ("building=house", &format!("height={}", "9".repeat(60))),
        ("building=house", "building:levels=5000"),
        ("building=house", "roof:height=2000 ft"),
        ("building=house", "roof:levels=999"),
        ("building=house", "min_height=9000"),
        ("building=house", "building:min_level=800"),
        ("barrier=hedge", "height=180"),
        ("highway=primary", "width=3500"),
        ("highway=primary", "lanes=400"),
    ] {
        let (notes, built) = with(subject, tag);
        assert!(built == usual, "{tag} on {subject} gives a height of {}", built.0);
        assert_says(&notes, &["cannot be right", tag]);
    }
    let (notes, tower) = with("building=house", "height=828");
    assert!(tower.0 > 800 && !notes.contains("cannot be right"), "{notes}");
}

fn a_small_packed_file_is_refused_within_250_megabytes() {
    const MEGABYTES: usize = 400;
    let world = town();
    let gzip = |text: &str| {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        packer.write_all(text.as_bytes()).and_then(|()| packer.finish()).unwrap()
    };
    for (start, part, end, words, cause) in [
        (
            "<osm><node id='1' lat='45' lon='9'><tag k='name' v='",
            "a",
            "'/></node></osm>",
            "land.asc osm=a.gz",
            "far larger",
        ),
        ("<osm>", " ", "</osm>", "land.asc osm=a.gz", "far larger"),
        (r#"{"elements": [{"type": "way", "nodes": ["#, "1,", "1]}]}", "land.asc osm=a.gz", "far larger"),
        ("ncols 2\nnrows 2\nxllcorner 9\nyllcorner 45\ncellsize 0.001\n", " ", "", "a.gz", "has 0 numbers"),
    ] {
        let middle = gzip(&part.repeat(1_000_000 / part.len())).repeat(MEGABYTES);
        world.write("imagemap/a.gz", [gzip(start), middle, gzip(end)].concat());
        assert_says(&info_in_250_megabytes(&world, words), &[cause]);
    }
}

fn a_river_that_runs_to_and_fro_takes_little_memory_or_is_refused() {
    let world = town();
    for (turns, reply) in [(4_000, "buildings"), (40_000, "far more than any real place")] {
        let nodes = "<node id='1' lat='44.9993' lon='8.999'/><node id='2' lat='45.0007' lon='9.001'/>";
        let (way, tags) = ("<nd ref='1'/><nd ref='2'/>".repeat(turns), streets::tags("waterway=river"));
        world.write("imagemap/a.osm", format!("<osm>{nodes}<way id='1'>{way}{tags}</way></osm>"));
        assert_says(&info_in_250_megabytes(&world, "land.asc osm=a.osm"), &[reply]);
    }
}
