//! Fetching a town: what Overpass is asked, what is done when it is busy, and what a name brings by itself.

use imagemap_tests::checks::*;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::{cli, real_input};
use imagemap_tests::services::{Fault::*, *};
use imagemap_tools::World;
use serde_json::{Value, json};
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};
use tempfile::TempDir;

tests![
    the_query_brings_all_that_is_built_and_no_bay,
    a_fetched_town_is_built_as_from_the_whole_file,
    a_busy_overpass_is_waited_for_or_passed_over,
    a_whole_class_gets_the_same_town,
    a_town_by_its_name_gets_its_streets_and_its_own_folder,
    a_wait_is_shown_and_can_be_cancelled_and_a_town_goes_on_without_overpass,
    the_search_is_in_the_users_language,
    km_alone_keeps_a_folders_middle,
    an_extension_fetches_its_own_strip,
];

const ALWAYS: std::ops::Range<usize> = 0..usize::MAX;
const TOWN: &str = "46.5,8.5 km=0.2 osm=true -o out";

/// Each is a kind of element, and its tags.
const BUILT: &str = "way building=house, way building:part=yes, way highway=path, way railway=platform, way aeroway=runway,
    way area:aeroway=taxiway, way man_made=pier, way waterway=stream, way landuse=forest, way leisure=park,
    way amenity=parking, way tourism=zoo, way historic=castle, way barrier=wall, way place=square, way natural=water,
    way natural=coastline, way natural=tree_row, way natural=scree, way shop=mall name=Mall, node natural=tree,
    node entrance=main, node man_made=chimney, node addr:housenumber=1, node amenity=school, node name=Peak,
    node shop=bakery, node historic=memorial, node highway=street_lamp, node highway=bus_stop, node highway=crossing,
    node highway=traffic_signals, node leisure=playground, node power=tower, node power=pole, node tourism=artwork,
    relation type=multipolygon building=yes, relation type=multipolygon natural=wood,
    relation type=multipolygon place=square, relation type=multipolygon railway=platform,
    relation type=multipolygon historic=fort";
const NOT_BUILT: &str = "way natural=bay, way power=line, node highway=turning_circle, relation type=multipolygon natural=bay,
    relation type=multipolygon natural=strait, relation type=multipolygon place=island, relation type=route highway=path";

/// A village with one of each of those, whose tag `case` says which. They all lie on one outline.
fn services() -> Services {
    let services = Services::start();
    services.draw(&copernicus("N46_00_E008"), [8.0, 46.0, 1.0], (200, 200), |_, _| 50.0);
    services.set_places(&[("Obertal", "Uri", 46.5, 8.5)]);
    let corner = |(id, north, east): (i32, f64, f64)| json!({"type": "node", "id": id, "lat": 46.5 + north, "lon": 8.5 + east});
    let mut elements = Vec::from([(1, 0.0, 0.0), (2, 2e-4, 0.0), (3, 0.0, 2e-4), (4, 0.1, 0.1)].map(corner));
    elements[3]["tags"] = json!({"name": "Far", "case": "far away"});
    elements.push(json!({"type": "way", "id": 1, "nodes": [1, 2, 3, 1]}));
    for (case, id) in BUILT.split(',').chain(NOT_BUILT.split(',')).map(str::trim).zip(10..) {
        let (kind, tags) = case.split_once(' ').unwrap();
        let mut element = match kind {
            "node" => corner((id, -2e-4, 0.0)),
            "way" => json!({"type": kind, "id": id, "nodes": [1, 2, 3, 1]}),
            _ => json!({"type": kind, "id": id, "members": [{"type": "way", "ref": 1, "role": "outer"}]}),
        };
        element["tags"] =
            tags.split(' ').filter_map(|tag| tag.split_once('=')).chain([("case", case)]).collect();
        elements.push(element);
    }
    fs::write(services.path(OVERPASS), json!({"elements": elements}).to_string()).unwrap();
    services
}

fn fetch(services: &Services, words: &str) -> Result<String, String> {
    services.fetch(TempDir::new().unwrap().path(), words)
}

fn elements(file: &Path) -> Vec<Value> {
    serde_json::from_value(
        serde_json::from_slice::<Value>(&fs::read(file).unwrap()).unwrap()["elements"].take(),
    )
    .unwrap()
}

fn facts(home: &TempDir, words: &str) -> Value {
    let words = Vec::from_iter(["info", "--json"].into_iter().chain(words.split(' ')));
    serde_json::from_str(&cli(home.path(), &words).unwrap()).unwrap()
}

fn maxsize(request: &Request) -> u64 {
    request.text.split_once("maxsize%3A").unwrap().1.split('%').next().unwrap().parse().unwrap()
}

fn the_query_brings_all_that_is_built_and_no_bay() {
    let (services, home) = (services(), TempDir::new().unwrap());
    services.fetch(home.path(), TOWN).unwrap();
    let reply = elements(&home.path().join("out/osm.json"));
    let mut cases = Vec::from_iter(reply.iter().filter_map(|element| element["tags"]["case"].as_str()));
    let mut built = Vec::from_iter(BUILT.split(',').map(str::trim));
    cases.sort();
    built.sort();
    assert_eq!(cases, built);
    assert!(maxsize(&services.requests("/overpass")[0]) < 128 << 20);
}

fn a_fetched_town_is_built_as_from_the_whole_file() {
    let (services, home) = (Services::start(), TempDir::new().unwrap());
    let whole = real_input("osm/hannover.json");
    fs::copy(&whole, services.path(OVERPASS)).unwrap();
    let all = elements(&whole);
    let [lat, lon] = ["lat", "lon"].map(|axis| {
        let mut degrees = Vec::from_iter(all.iter().filter_map(|element| element[axis].as_f64()));
        degrees.sort_by(f64::total_cmp);
        degrees[degrees.len() / 2]
    });
    services.draw(&copernicus("N52_00_E009"), [9.0, 52.0, 1.0], (200, 200), |_, _| 50.0);
    services.fetch(home.path(), &format!("{lat},{lon} km=0.3 osm=true -o out")).unwrap();
    assert!((all.len() / 10..all.len()).contains(&elements(&home.path().join("out/osm.json")).len()));
    let no_houses = Vec::from_iter(all.iter().filter(|element| element["tags"]["building"].is_null()));
    fs::write(home.path().join("bare.json"), json!({"elements": no_houses}).to_string()).unwrap();
    for view in [&[][..], &["--view", "30"]] {
        let [fetched, from_the_file, bare] =
            ["out/osm.json", whole.to_str().unwrap(), "bare.json"].map(|file| {
                cli(
                    home.path(),
                    &[&["preview", "out", &format!("osm={file}"), "-o", "a.png"], view].concat(),
                )
                .unwrap();
                fs::read(home.path().join("a.png")).unwrap()
            });
        assert!(fetched == from_the_file && fetched != bare, "{view:?}");
    }
}

fn a_busy_overpass_is_waited_for_or_passed_over() {
    let services = services();
    let asked = || ["/overpass?", "/overpass_spare?"].map(|server| services.requests(server).len());
    services.set_faults(&[("/overpass?", ALWAYS, Status(504))]);
    fetch(&services, TOWN).unwrap();
    assert_eq!(asked(), [1, 1]);

    services.set_faults(&[("/overpass", 0..2, Status(504))]);
    fetch(&services, TOWN).unwrap();
    let requests = services.requests("/overpass");
    assert!(asked() == [2, 1] && requests[2].time - requests[1].time >= Duration::from_secs(4));

    let out_of_memory = Page(r#"{"elements": [], "remark": "runtime error: Query ran out of memory"}"#);
    services.set_faults(&[("/overpass", 0..1, out_of_memory)]);
    fetch(&services, TOWN).unwrap();
    assert_eq!(maxsize(&services.requests("/overpass")[1]), 1 << 30);

    services.set_faults(&[("/overpass", ALWAYS, Status(403))]);
    assert_says(&fetch(&services, TOWN).unwrap_err(), &["could not be fetched from Overpass", "403"]);
    assert_eq!(asked(), [1, 1]);
}

fn a_whole_class_gets_the_same_town() {
    let services = services();
    services.set_faults(&[("/overpass_spare", ALWAYS, Status(403))]);
    for _ in 0..4 {
        fetch(&services, TOWN).unwrap();
    }
    assert_eq!(services.requests("/overpass?").len(), 5);
}

fn a_town_by_its_name_gets_its_streets_and_its_own_folder() {
    let (services, home) = (services(), TempDir::new().unwrap());
    assert_says(
        &services.fetch(home.path(), "Obertal").unwrap(),
        &["real streets", "The files are in Obertal,"],
    );
    assert_eq!(facts(&home, "Obertal")["width"], 1000);
    assert!(home.path().join("Obertal/osm.json").exists());
    services.fetch(home.path(), "46.5,8.5").unwrap();
    assert!(home.path().join("46.500N_8.500E/elevation.tif").exists());

    fs::write(services.path(OVERPASS), r#"{"elements": []}"#).unwrap();
    assert_says(&services.fetch(home.path(), "Obertal").unwrap(), &["OpenStreetMap has nothing there"]);
    assert_eq!(facts(&home, "Obertal")["width"], 500);

    services.set_faults(&[]);
    for option in ["km=1", "scale=6", "SIZE=100", "osm=false"] {
        fetch(&services, &format!("Obertal {option}")).unwrap();
    }
    let village = fs::read_to_string(services.path(SEARCH)).unwrap();
    fs::write(services.path(SEARCH), village.replace("village", "island")).unwrap();
    fetch(&services, "Obertal").unwrap();
    assert_eq!(services.requests("/overpass").len(), 0);
}

fn a_wait_is_shown_and_can_be_cancelled_and_a_town_goes_on_without_overpass() {
    let (services, mut world) = (services(), World::new(&system_engine(), "singlenode"));
    services.serve_to(&mut world);
    services.set_faults(&[("/overpass", ALWAYS, Busy(80))]);
    let mut server = world.start();
    server.run("assert(command('fetch Obertal'))");
    while services.requests("/overpass").len() < 2 {
        std::thread::sleep(Duration::from_millis(20));
    }
    let status = server.lua::<String>("sleep(0.5) return select(2, command('status'))");
    assert_says(&status, &["Waiting", "s for Overpass", "429"]);
    assert_says(&server.chat("/imagemap cancel"), &["Cancelled"]);

    services.set_faults(&[("/overpass", ALWAYS, Status(403))]);
    let started = Instant::now();
    assert_says(&server.chat("/imagemap fetch Obertal"), &["Loaded", "403", "goes without them"]);
    assert!(started.elapsed() < Duration::from_secs(60));
    assert!(server.bounds().size()[0] == 500 && !world.path("imagemap/Obertal/osm.json").exists());
}

fn the_search_is_in_the_users_language() {
    let (services, mut world) = (services(), World::new(&system_engine(), "singlenode"));
    let languages = || {
        let language =
            |request: &Request| Some(request.text.split_once("&lang=")?.1.split(' ').next()?.to_owned());
        Vec::from_iter(
            services.requests("/search").iter().map(|request| language(request).unwrap_or("none".into())),
        )
    };
    services.set_faults(&[("/search", 0..1, Status(400))]);
    fetch(&services, "Obertal km=0.1").unwrap();
    assert_eq!(languages(), ["en", "none"]);

    services.set_faults(&[]);
    services.serve_to(&mut world);
    world.set("language", "de");
    let mut server = world.start();
    server.chat("/imagemap fetch Obertal km=0.1");
    for code in ["fr", "pl"] {
        server.run(&format!(
            "minetest.get_player_information = function() return {{lang_code = '{code}'}} end"
        ));
        server.chat("/imagemap fetch Obertal km=0.1");
    }
    assert_eq!(languages(), ["de", "fr", "default"]);
}

fn km_alone_keeps_a_folders_middle() {
    let (services, home) = (services(), TempDir::new().unwrap());
    for place in ["46.5,8.5 km=2", "bbox=8.48,46.49,8.52,46.51"] {
        services.fetch(home.path(), &format!("{place} -o out")).unwrap();
        let facts = facts(&home, "out km=0.6");
        let off = |axis: &str, degrees: f64| (facts["centre"][axis].as_f64().unwrap() - degrees).abs();
        assert!(facts["width"] == 100 && off("lat", 46.5).max(off("lon", 8.5)) < 1e-4, "{facts}");
    }
    let refusal = cli(home.path(), &["info", "out/elevation.tif", "km=0.6"]).unwrap_err();
    assert_says(&refusal, &["around and km go together"]);
}

fn an_extension_fetches_its_own_strip() {
    let services = services();
    let node = |id: i32, north: f64, east: f64| json!({"type": "node", "id": id, "lat": 46.5 + north, "lon": 8.5 + east});
    let mut elements = vec![node(1, 0.0, -0.001), node(2, 0.0, 0.001), node(3, 0.0, 0.01)];
    elements.extend([
        node(4, 2e-4, 0.003),
        node(5, 2e-4, 0.0033),
        node(6, 4e-4, 0.0033),
        node(7, 4e-4, 0.003),
    ]);
    elements.push(json!({"type": "way", "id": 1, "nodes": [1, 2, 3], "tags": {"highway": "primary"}}));
    elements.push(json!({"type": "way", "id": 2, "nodes": [4, 5, 6, 7, 4], "tags": {"building": "school", "name": "Far School"}}));
    fs::write(services.path(OVERPASS), json!({"elements": elements}).to_string()).unwrap();
    let mut world = World::new(&system_engine(), "singlenode");
    services.serve_to(&mut world);
    let mut server = world.start();
    assert_says(&server.chat("/imagemap fetch 46.5,8.5 km=0.2 osm=true name=village"), &["0 buildings"]);
    // A newer survey has the land 4 m higher.
    services.draw(&copernicus("N46_00_E008"), [8.0, 46.0, 1.0], (200, 200), |_, _| 54.0);
    fs::remove_dir_all(world.path("imagemap_store/downloads")).unwrap();
    assert_says(&server.chat("/imagemap extend village east km=0.2"), &["400 × 200", "1 building"]);
    assert_says(&server.chat("/imagemap goto Far School"), &["(23"]);
    let area = server.bounds();
    server.emerge(area);
    let nodes = server.read(area.with_y(-5, 12));
    let road = |x: i32| (-5..12).rfind(|&y| nodes.at([x, y, 2]).name == "default:cobble").unwrap();
    assert!([road(0), road(290)] == [1, 5] && (0..290).all(|x| (road(x) - road(x + 1)).abs() <= 1));
    assert_eq!(fs::read_dir(world.path("imagemap")).unwrap().count(), 1, "the strip leaves no folder");

    let asked = services.requests("").len();
    server.load("village km=0.1 name=middle at=900,0");
    assert_says(&server.chat("/imagemap extend middle west km=0.04"), &["140 × 100"]);
    assert_eq!(services.requests("").len(), asked, "the folder has that strip already");
}
