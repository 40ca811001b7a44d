//! Real towns, judged by GDAL's reading of the same files.

use super::walker::{self, is_open, is_paving, is_water};
use imagemap_tests::checks::{assert_clean_log, assert_none, assert_says};
use imagemap_tests::gdal::Reference;
use imagemap_tests::harness::{requested_by, system_engine};
use imagemap_tests::inputs::{flowing_world, real_input};
use imagemap_tools::{Nodes, Pos, Server, World};
use std::collections::{HashMap, HashSet};

tests![
    monaco_is_as_it_is_mapped,
    andorra_la_vella_is_as_it_is_mapped,
    a_village_near_bayreuth_is_as_it_is_mapped,
    any_town_is_as_it_is_mapped,
];

pub const BUILDINGS: (&str, &str) = ("multipolygons", "building IS NOT NULL AND building != 'no'");
pub const PARTS: (&str, &str) =
    ("multipolygons", "building IS NOT NULL OR other_tags LIKE '%\"building:part\"%'");
pub const WATER: (&str, &str) =
    ("multipolygons", "natural = 'water' OR landuse = 'reservoir' OR leisure = 'swimming_pool'");
pub const STREAMS: (&str, &str) = (
    "lines",
    "waterway IN ('river', 'stream', 'canal') AND (other_tags IS NULL OR other_tags NOT LIKE '%tunnel%')",
);
pub const ROADS: (&str, &str) = (
    "lines",
    "highway IS NOT NULL AND highway NOT IN ('proposed', 'construction', 'elevator', 'corridor') \
    AND (other_tags IS NULL OR other_tags NOT LIKE '%\"indoor\"%')",
);

pub type Column = [i32; 2];

/// What only a sloping roof is made of. Slate is also a wall's stone.
pub fn is_roofing(name: &str) -> bool {
    [
        "desert_stonebrick",
        "desert_cobble",
        ":junglewood",
        "stair_junglewood",
        "slab_junglewood",
        "obsidianbrick",
        "copperblock",
        "stair_stonebrick",
    ]
    .iter()
    .any(|word| name.contains(word))
}

/// Whether a column is on a building, or where its eaves would be.
pub fn is_under_eaves(buildings: &HashSet<Column>, [x, z]: Column) -> bool {
    (0..9).any(|way| buildings.contains(&[x + way % 3 - 1, z + way / 3 - 1]))
}

/// The fraction of the columns that pass, and a few that do not.
pub fn fraction(
    what: &str,
    columns: impl IntoIterator<Item = Column>,
    passes: impl Fn(Column) -> bool,
) -> Option<String> {
    let (good, bad): (Vec<_>, Vec<_>) = columns.into_iter().partition(|&column| passes(column));
    let all = good.len() + bad.len();
    let line = format!(
        "{what}: {:.1}% of {all}, but not {:?}",
        100.0 * good.len() as f64 / all as f64,
        Vec::from_iter(bad.iter().step_by(bad.len() / 8 + 1))
    );
    println!("{line}");
    (100 * good.len() < 97 * all).then_some(line)
}

/// By column: the levels that can be walked to, from where players arrive and from the land around the map.
pub fn walk(server: &mut Server, nodes: &Nodes) -> HashMap<Column, Vec<i32>> {
    let arrival: Pos = super::arrival(server);
    let (min, max) = (nodes.area.min, nodes.area.max);
    let is_at_edge = |&[x, _, z]: &Pos| [min[0], max[0]].contains(&x) || [min[2], max[2]].contains(&z);
    let is_road = |&[x, y, z]: &Pos| {
        y > min[1]
            && ["default:cobble", "default:gravel", "default:stone_block"]
                .contains(&nodes.at([x, y - 1, z]).name)
    };
    let mut levels = HashMap::<_, Vec<_>>::new();
    for [x, y, z] in walker::reached_from(
        nodes,
        nodes.area.positions().filter(is_at_edge).filter(is_road).chain([arrival]),
    ) {
        levels.entry([x, z]).or_default().push(y);
    }
    levels
}

/// A world with the files, and the arguments that load them.
pub fn with_town(files: [&str; 2], crop: &str) -> (World, String) {
    let world = flowing_world(&system_engine());
    let [elevation, osm] = files.map(|file| {
        let name = file.rsplit('/').next().unwrap();
        world.write(&format!("imagemap/{name}"), std::fs::read(real_input(file)).unwrap());
        name
    });
    (world, format!("{elevation} osm={osm} {crop}"))
}

/// The columns of the latest map that GDAL finds a kind of feature in.
pub fn columns_of(server: &mut Server, osm: &str, kind: (&str, &str)) -> HashSet<Column> {
    let (reference, bounds) = (Reference::of_features(server, &real_input(osm), 1.0, kind), server.bounds());
    bounds
        .with_y(0, 0)
        .positions()
        .map(|[x, _, z]| [x, z])
        .filter(|&[x, z]| reference.at(x, z) == Some(1.0))
        .collect()
}

fn assert_is_the_real_town(files: [&str; 2], crop: &str) {
    let (world, arguments) = with_town(files, crop);
    let mut server = world.start();
    assert_says(&server.load(&arguments), &[" buildings, and "]);
    let bounds = server.bounds();
    let area = bounds.with_y(bounds.min[1], bounds.max[1] + 3);
    server.emerge(area);
    let nodes = server.read(area);
    let [buildings, parts, water, streams, roads] =
        [BUILDINGS, PARTS, WATER, STREAMS, ROADS].map(|kind| columns_of(&mut server, files[1], kind));
    assert!(buildings.len() > 3000 && roads.len() > 1000);
    let levels = walk(&mut server, &nodes);
    let names = |[x, z]: Column| {
        (area.min[1]..=area.max[1])
            .rev()
            .map(move |y| [x, y, z])
            .map(|pos| nodes.at(pos).name)
            .filter(|name| *name != "air")
    };
    let is_roofed = |column: Column| {
        let is_roof = |name: &str| {
            is_roofing(name) || ["sandstone_block", "slab_stonebrick"].iter().any(|word| name.contains(word))
        };
        let solid: Vec<_> =
            names(column).filter(|name| !is_open(name) && !name.contains("leaves")).take(4).collect();
        let is_parapet = solid.first() == Some(&"stairs:slab_stone_block")
            && !["default:stone_block", "default:stonebrick"].contains(&solid[1]);
        solid.first().is_some_and(|top| is_roof(top))
            || is_parapet
            || buildings.contains(&column)
                && solid.iter().take(2).any(|name| name.contains("stonebrick") || *name == "default:brick")
    };
    let is_walked = |column @ [x, z]: Column| {
        levels
            .get(&column)
            .is_some_and(|levels| levels.iter().any(|&y| is_paving(nodes.at([x, y - 1, z]).name)))
    };
    let all = || area.with_y(0, 0).positions().map(|[x, _, z]| [x, z]);
    let faults = [
        fraction("roofed", buildings.iter().copied(), is_roofed),
        fraction("roofs on buildings", all().filter(|&column| is_roofed(column)), |column| {
            let is_eave = names(column)
                .find(|name| !name.contains("leaves"))
                .is_some_and(|name| name.starts_with("stairs:"));
            parts.contains(&column) || is_eave && is_under_eaves(&parts, column)
        }),
        fraction("roads", roads.iter().copied(), is_walked),
        fraction(
            "wet",
            water.union(&streams).copied().filter(|column| !buildings.contains(column)),
            |column| names(column).any(is_water),
        ),
    ];
    let is_reached = |[x, y, z]: Pos| levels.get(&[x, z]).is_some_and(|levels| levels.contains(&y));
    let [doors, ladders] =
        ["doors:door", "ladder"].map(|word| nodes.positions_of(|name| name.contains(word)));
    println!(
        "{} doors, {} rungs, {} rungs out of reach",
        doors.len(),
        ladders.len(),
        ladders.iter().filter(|&&pos| !is_reached(pos)).count()
    );
    let unreached = doors
        .iter()
        .filter(|&&door| !is_reached(door))
        .map(|door| format!("the door at {door:?} cannot be reached"));
    let leaks = walker::leaks(&nodes).into_iter().map(|pos| format!("water leaks at {pos:?}"));
    assert_none("faults", faults.into_iter().flatten().chain(unreached).chain(leaks));
    assert!(
        doors.len() > 20
            && 100 * ladders.iter().filter(|&&pos| is_reached(pos)).count() >= 97 * ladders.len()
    );
    assert_clean_log(&server.stop());
}

fn monaco_is_as_it_is_mapped() {
    assert_is_the_real_town(["osm/N43E007.hgt.zip", "osm/monaco.osm.pbf"], "around=43.7365,7.4205 km=0.45");
}

fn andorra_la_vella_is_as_it_is_mapped() {
    assert_is_the_real_town(
        ["elevation/srtm/N42E001.hgt.zip", "osm/andorra.osm.pbf"],
        "around=42.5075,1.5290 km=0.45",
    );
}

fn a_village_near_bayreuth_is_as_it_is_mapped() {
    assert_is_the_real_town(
        ["osm/N50E011.hgt.zip", "osm/north-bayreuth.osm.gz"],
        "around=50.0275,11.5686 km=0.45",
    );
}

/// `IMAGEMAP_TOWN="ELEVATION OSM CROP"`, with the files named as among the real inputs.
fn any_town_is_as_it_is_mapped() {
    let typed = requested_by("IMAGEMAP_TOWN");
    let words: Vec<_> = typed.splitn(3, ' ').collect();
    assert_is_the_real_town([words[0], words[1]], words.get(2).unwrap_or(&""));
}
