//! `/imagemap extend`, with a map's own files.

use super::walker::{self, is_open, is_water};
use imagemap_tests::checks::*;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::{flowing_world, real_input, wooded};
use imagemap_tests::surface::let_water_flow;
use imagemap_tools::streets::{self, Extract};
use imagemap_tools::{Area, Engine, Nodes, Server, World};

on_both_engines!(a_town_goes_on_across_the_seam_and_builds_stay);

tests![
    a_real_village_grows_on_every_side,
    nothing_is_taken_under_the_old_land,
    an_apron_moves_out_with_the_edge,
    what_cannot_be_extended_is_refused_with_its_cause,
];

const LOAD: &str = "land.asc crs=EPSG:4326 osm=town.osm around=45,9 km=0.16 name=\"Old Town\"";
const OLD: Area = Area { min: [-80, -30, -80], max: [79, 60, 79] };

/// A valley that falls to the west, with a road, a tunnel, a wood and a long building across the western edge.
fn add_valley(world: &World) {
    let mut town = Extract::default();
    town.way("waterway=river|width=10", &[[400, 0], [-400, 0]]);
    town.way("highway=primary|name=Mill Road", &[[400, -20], [-400, -20]]);
    town.way("highway=service|tunnel=yes", &[[40, -60], [-400, -60]]);
    town.rectangle("building=apartments|building:levels=3", [-100, -42], [-60, -28]);
    town.rectangle("building=school|name=West School", [-150, -42], [-125, -28]);
    town.rectangle("landuse=forest", [-400, 15], [400, 400]);
    world.write("imagemap/town.osm", town.xml(400));
    world.write(
        "imagemap/land.asc",
        streets::land(300, 0.0001, |east, north| 90.0 + 0.04 * east + 0.1 * north.abs()),
    );
}

fn read(server: &mut Server, area: Area) -> Nodes {
    server.emerge(area);
    server.read(area)
}

/// Y of the highest node that is no plant, and its name.
fn ground(nodes: &Nodes, x: i32, z: i32) -> (i32, &str) {
    let all = (nodes.area.min[1]..=nodes.area.max[1]).rev().map(|y| (y, nodes.at([x, y, z]).name));
    all.into_iter()
        .find(|(_, name)| {
            !is_open(name)
                && !["leaves", "needles", "tree", "flowing", "bush", "apple"]
                    .iter()
                    .any(|word| name.contains(word))
        })
        .unwrap()
}

fn a_town_goes_on_across_the_seam_and_builds_stay(engine: &Engine) {
    let world = flowing_world(engine);
    add_valley(&world);
    let mut server = world.start();
    server.load(LOAD);
    let (whole, arrival) = (Area { min: [-180, -30, -80], ..OLD }, server.chat("/imagemap goto Old Town"));
    server.emerge(whole);
    // Where the new trees will overhang, and on the wall that closed the building.
    server.run(
        "for z = 20, 79 do for y = 8, 26 do core.set_node(vector.new(-80, y, z), {name = 'wool:red'}) end end
        chest = vector.new(-79, 40, 30)
        core.set_node(chest, {name = 'default:chest'})
        core.get_meta(chest):get_inventory():add_item('main', 'default:mese 3')
        here = {imagemap.to_latlon(chest)}",
    );
    let before = server.read(whole);
    assert_says(
        &server.chat("/imagemap extend old town WEST km=0,1"),
        &["Extended \"Old Town\"", "260 × 160", "2 buildings"],
    );
    assert_eq!((server.bounds().with_y(-30, 60), server.chat("/imagemap goto Old Town")), (whole, arrival));
    assert!(server.lua::<bool>(
        "local lat, lon = imagemap.to_latlon(chest)
        return math.abs(lat - here[1]) + math.abs(lon - here[2]) < 1e-9 and core.get_meta(chest):get_inventory():contains_item('main', 'default:mese 3')"
    ));
    let after = read(&mut server, whole);
    let differs = |&pos: &[i32; 3]| {
        let [old, new] = [&before, &after].map(|nodes| nodes.at(pos).name);
        old != new
            && (pos[0] > -40 || old == "wool:red")
            && !old.contains("flowing")
            && !new.contains("flowing")
    };
    assert_none("changed nodes", OLD.positions().filter(differs).map(|pos| format!("{pos:?}")));

    let steps = (-80..15).filter(|&z| (ground(&after, -80, z).0 - ground(&after, -81, z).0).abs() > 1);
    assert_eq!(Vec::from_iter(steps), [0; 0]);
    assert!(
        (-180..80).all(|x| is_water(ground(&after, x, 0).1)) && walker::leaks(&after).is_empty(),
        "the river has no dam"
    );
    let looks = |x: i32| (ground(&after, x, -35), after.at([x, ground(&after, -70, -35).0, -42]).name);
    assert!([-81, -80, -90].iter().all(|&x| looks(x) == looks(-70)), "{:?}", [-90, -81, -80, -70].map(looks));
    let is_tunnel = |x: i32| (-30..ground(&after, x, -60).0).any(|y| after.at([x, y, -60]).name == "air");
    assert!(
        (-170..0).all(is_tunnel)
            && after.count(Area { min: [-83, 0, 20], max: [-81, 60, 79] }, |name| name.contains("leaves")
                || name.contains("needles"))
                > 100
    );
    assert_says(&server.chat("/imagemap goto West School"), &["(-1"]);

    assert_says(&server.chat("/imagemap undo"), &["an extension of \"Old Town\""]);
    assert_same_land(&before, &server.read(whole));
    server.chat("/imagemap redo");
    assert_clean_log(&server.stop());
    let mut server = world.start();
    assert_same_land(&after, &read(&mut server, whole));
    assert_says(&server.chat("/imagemap extend Old Town north km=0.05"), &["260 × 210"]);
    server.load(LOAD);
    assert_says(
        &server.chat("/imagemap extend Old Town all km=0.1"),
        &["In the west: From town.osm: 2 buildings", "In the east: From town.osm: 0 buildings"],
    );
}

fn a_real_village_grows_on_every_side() {
    let world = flowing_world(&system_engine());
    for name in ["N50E011.hgt.zip", "north-bayreuth.osm.gz"] {
        world.write(&format!("imagemap/{name}"), std::fs::read(real_input(&format!("osm/{name}"))).unwrap());
    }
    let mut server = world.start();
    server.load(
        "N50E011.hgt.zip osm=north-bayreuth.osm.gz around=50.0275,11.5686 km=0.2 name=village decorate=false",
    );
    assert_says(&server.chat("/imagemap extend village all km=0.1"), &["400 × 400"]);
    let bounds = server.bounds();
    let nodes = read(&mut server, bounds.with_y(bounds.min[1], bounds.max[1] + 2));
    let is_bare = |name: &str| {
        ["grass", "cobble", "water", "gravel", "dirt"].iter().any(|word| name.contains(word))
            && !name.contains("slab")
    };
    let pairs = (-100..100).flat_map(|along| {
        [-101, 99]
            .into_iter()
            .flat_map(move |seam| [[[seam, along], [seam + 1, along]], [[along, seam], [along, seam + 1]]])
    });
    let bare = Vec::from_iter(
        pairs
            .map(|pair| (pair, pair.map(|[x, z]| ground(&nodes, x, z))))
            .filter(|(_, tops)| tops.iter().all(|top| is_bare(top.1))),
    );
    assert!(bare.len() > 500 && walker::leaks(&nodes).is_empty());
    assert_none(
        "steps",
        bare.iter().filter(|(_, [one, other])| (one.0 - other.0).abs() > 1).map(|step| format!("{step:?}")),
    );
}

/// The new land is far lower, so the map's space reaches further down there.
fn nothing_is_taken_under_the_old_land() {
    let world = wooded(&system_engine(), "v7");
    world.write(
        "imagemap/land.asc",
        streets::land(300, 0.0001, |east, _| 200.0 - (east - 40.0).clamp(0.0, 60.0)),
    );
    let mut server = world.start();
    server.load("land.asc crs=EPSG:4326 around=45,9 km=0.06 scale=1 decorate=false");
    let (mine, all) = (
        Area { min: [-30, -100, -30], max: [28, -40, 29] },
        Area { min: [-40, -110, -40], max: [140, 30, 40] },
    );
    server.emerge(all.grown(20));
    server.run("core.set_node(vector.new(0, -60, 0), {name = 'wool:red'})");
    // Lava and water in the caves come to rest first.
    let_water_flow(&mut server, &[all], 20);
    let [before, in_mine] = [all, mine].map(|area| server.read(area));
    server.chat("/imagemap extend land east km=0.1");
    assert_eq!(server.bounds().min[1], -59);
    assert_same_land(&in_mine, &server.read(mine));
    let after = server.read(all);
    assert_eq!(ground(&after, 120, 0), (-59, "default:dirt_with_grass"));
    server.chat("/imagemap undo");
    assert_same_land(&before, &server.read(all));
}

fn an_apron_moves_out_with_the_edge() {
    let world = flowing_world(&system_engine());
    add_valley(&world);
    let mut server = world.start();
    server.load(&format!("{LOAD} blend=10"));
    let before = read(&mut server, OLD);
    server.chat("/imagemap extend Old Town south km=0.04");
    assert_eq!(server.bounds().with_y(0, 0), Area { min: [-90, 0, -130], max: [89, 0, 89] });
    let (after, far) = (read(&mut server, OLD), Area { min: [-80, -30, 8], ..OLD });
    assert_none(
        "changed nodes",
        far.positions()
            .filter(|&pos| before.at(pos).name != after.at(pos).name)
            .map(|pos| format!("{pos:?}")),
    );
    assert_says(&server.chat("/imagemap goto Mill Road"), &[",-20)"]);
}

fn what_cannot_be_extended_is_refused_with_its_cause() {
    let world = flowing_world(&system_engine());
    add_valley(&world);
    let mut server = world.start();
    server.load("map.png size=40 at=900,0");
    server.load("land.asc crs=EPSG:4326 name=whole at=-900,0");
    server.load(LOAD);
    for (line, cause) in [
        ("map east", "Only a real place"),
        ("whole east", "has no land beyond"),
        ("Old Town", "north, south, east, west or all"),
        ("Atlantis east", "Atlantis"),
        ("Old Town east km=-1", "km must be"),
        ("Old Town east km=40", "edge of this world"),
        ("Old Town east scale=2", "takes km, check and force"),
        ("Old Town east km=0.1 check=true", "Nothing was changed"),
    ] {
        assert_says(&server.chat(&format!("/imagemap extend {line}")), &[cause]);
    }
    assert_says(&server.chat("/imagemap extend east"), &["only as far as it goes"]);
    assert!((300..320).contains(&server.bounds().max[0]));
    std::fs::remove_file(world.path("imagemap/land.asc")).unwrap();
    assert_says(&server.chat("/imagemap extend Old Town west"), &["no longer there"]);
}
