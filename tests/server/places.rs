//! Real places, judged by GDAL.

use imagemap_tests::checks::*;
use imagemap_tests::client::Client;
use imagemap_tests::gdal::Reference;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::{flowing_world, real_input, real_place};
use imagemap_tests::oracle::WATER;
use imagemap_tests::surface::{RIVER, Surface, let_water_flow};
use imagemap_tools::valley::ascii_grid;
use imagemap_tools::{Engine, Server};
use std::collections::HashSet;

on_both_engines!(gardiner_has_one_river_that_runs_downhill, a_visitor_finds_the_way);

tests![
    block_island_has_one_sea_and_level_ponds,
    block_island_loads_from_its_zips,
    vscale_follows_scale_until_the_land_would_be_flat,
    the_options_that_info_shows_give_the_same_map,
];

/// The fraction of the dry columns away from water that are within a node of the file's value.
pub fn fraction_on_height(
    server: &mut Server,
    surface: &Surface,
    heights: impl Fn(i32, i32) -> Option<f64>,
) -> f64 {
    let details = server.chat("/imagemap info");
    let option =
        |key: &str| details.rsplit_once(key).unwrap().1.split(' ').next().unwrap().parse::<f64>().unwrap();
    let (trim, vscale) = (option(" trim="), option(" vscale="));
    let errors: Vec<_> = surface
        .away_from_water()
        .filter_map(|((x, z), top)| Some(f64::from(top.y - 1) - (heights(x, z)? - trim) / vscale))
        .collect();
    assert!(errors.len() > 2000, "only {} columns", errors.len());
    errors.iter().filter(|error| error.abs() <= 1.0).count() as f64 / errors.len() as f64
}

/// Checks the distance between the middles of the map's edges against the formulas for a degree's length.
fn assert_true_to_scale(server: &mut Server, scale: f64) {
    let bounds = server.bounds();
    let mut degrees = |x: i32, z: i32| {
        server.lua::<[f64; 2]>(&format!("return {{imagemap.to_latlon(vector.new({x}, 0, {z}))}}"))
    };
    for (from, to, bearing) in
        [((0, bounds.min[2]), (0, bounds.max[2]), 0.0), ((bounds.min[0], 0), (bounds.max[0], 0), 90.0)]
    {
        let (start, end) = (degrees(from.0, from.1), degrees(to.0, to.1));
        let lat = ((start[0] + end[0]) / 2.0).to_radians();
        let north = (end[0] - start[0]) * (111132.92 - 559.82 * (2.0 * lat).cos());
        let east = (end[1] - start[1]) * (111412.84 * lat.cos() - 93.5 * (3.0 * lat).cos());
        let stretch = east.hypot(north) / f64::from(to.0 - from.0 + to.1 - from.1) / scale;
        let turn = east.atan2(north).to_degrees() - bearing;
        println!("scale is off by {:.4}%, and north by {turn:.4}°", (stretch - 1.0) * 100.0);
        assert!((stretch - 1.0).abs() < 0.005 && turn.abs() < 0.5);
    }
}

fn block_island_has_one_sea_and_level_ponds() {
    let world = real_place(&system_engine(), "block-island");
    let mut server = world.start();
    assert_says(&server.load("elevation.tif cover=landcover.tif decorate=false"), &["read as NLCD"]);
    assert_true_to_scale(&mut server, 6.0);
    let bounds = server.bounds();
    let surface = Surface::read(&mut server, bounds, -2);
    let heights = Reference::new(&mut server, &world.path("imagemap/elevation.tif"), 6.0, "-r cubic");
    let fraction = fraction_on_height(&mut server, &surface, |x, z| heights.at(x, z));
    println!("{fraction} of the dry land is on height");
    assert!(fraction >= 0.99);

    let bodies = surface.bodies_of_water();
    assert!(bodies.len() > 20);
    for body in &bodies {
        let waters: HashSet<_> =
            body.iter().map(|column| (surface.tops[column].y, surface.tops[column].name.as_str())).collect();
        assert_eq!(waters.len(), 1, "{waters:?} at {:?}", body.iter().next());
        let mut metres: Vec<_> = body.iter().filter_map(|&(x, z)| heights.at(x, z)).collect();
        metres.sort_by(f64::total_cmp);
        let &(y, name) = waters.iter().next().unwrap();
        assert!(
            name == WATER && (f64::from(y - 1) - metres[metres.len() / 2] / 6.0).abs() <= 1.0,
            "{name} at {y}"
        );
    }
    assert_eq!((surface.tops[&(bounds.min[0], 0)].y, surface.is_water((bounds.min[0], 0))), (1, true));
    let_water_flow(&mut server, &[bounds.with_y(-2, 15)], 60);
    Surface::read(&mut server, bounds, -2).assert_held(&surface);
    assert_clean_log(&server.stop());
}

fn block_island_loads_from_its_zips() {
    let world = real_place(&system_engine(), "block-island");
    let mut server = world.start();
    server.load("NED_06017111.zip cover=13793074.zip scale=15 vscale=2 decorate=false");
    let bounds = server.bounds();
    let surface = Surface::read(&mut server, bounds, -2);
    let inside = format!(
        "/vsizip/{}/NED_06017111/NED_06017111.tif",
        world.path("imagemap/NED_06017111.zip").display()
    );
    let heights = Reference::new(&mut server, inside.as_ref(), 15.0, "-r cubic");
    assert!(fraction_on_height(&mut server, &surface, |x, z| heights.at(x, z)) >= 0.99);
    assert!(surface.tops.values().filter(|top| top.name.ends_with("litter")).count() > 10_000);
    assert_eq!(std::fs::read_dir(world.path("imagemap_store/scratch")).unwrap().count(), 0);
}

fn gardiner_has_one_river_that_runs_downhill(engine: &Engine) {
    let world = real_place(engine, "gardiner");
    let mut server = world.start();
    server.load("elevation.tif cover=landcover.tif vscale=2 trim=1570 decorate=false");
    assert_true_to_scale(&mut server, 6.0);
    let bounds = server.bounds();
    let surface = Surface::read(&mut server, bounds, 0);
    let heights = Reference::new(&mut server, &world.path("imagemap/elevation.tif"), 6.0, "-r cubic");
    let fraction = fraction_on_height(&mut server, &surface, |x, z| heights.at(x, z));

    // All of the water is river that comes from the east edge, and none of it can be reached by climbing back.
    assert_eq!(surface.course_from_the_east().len(), surface.water().count());
    assert!(surface.water().all(|entry| entry.1.name == RIVER));
    let is_on_floor = |((x, z), y): ((i32, i32), i32)| {
        let near =
            (0..441).map(|n| (n % 21 - 10, n / 21 - 10)).filter(|(right, up)| right * right + up * up <= 100);
        let lowest = near.filter_map(|(right, up)| heights.at(x + right, z + up)).fold(f64::MAX, f64::min);
        (f64::from(y - 1) - (lowest - 1570.0) / 2.0).abs() <= 2.0
    };
    let on_floor = surface.water().filter(|(column, top)| is_on_floor((*column, top.y))).count() as f64
        / surface.water().count() as f64;
    println!("{fraction} of the dry land is on height, and {on_floor} of the river on the valley floor");
    assert!(fraction >= 0.99 && on_floor >= 0.95);

    let_water_flow(&mut server, &[bounds.with_y(0, 20)], 60);
    let after = Surface::read(&mut server, bounds, 0);
    after.assert_held(&surface);
    assert!(after.tops.values().any(|top| top.is_overflowed), "nothing has flowed");
    assert_clean_log(&server.stop());
}

fn a_visitor_finds_the_way(engine: &Engine) {
    let mut world = real_place(engine, "gardiner");
    world.set("default_privs", "interact, imagemap");
    let mut server = world.start();
    server.run("assert(imagemap.to_latlon(vector.zero()) == nil and imagemap.from_latlon(45, -110) == nil)");
    server.load("elevation.tif cover=landcover.tif name=town at=500,-200 sealevel=20 decorate=false");
    server.load("map.png size=20 at=500,-200");
    server.stop();

    let mut server = world.start();
    server.run(
        "local ground = imagemap.from_latlon(45.04, -110.72)
        local lat, lon = imagemap.to_latlon(ground)
        assert(math.abs(lat - 45.04) < 3e-5 and math.abs(lon + 110.72) < 4e-5)
        emerge(ground, vector.offset(ground, 0, 1, 0))
        assert(core.get_node(ground).name ~= 'air' and core.get_node(vector.offset(ground, 0, 1, 0)).name == 'air')
        assert(vector.equals(imagemap.from_latlon(lat, lon, 'TOWN'), ground))
        for _, pos in ipairs({vector.new(500, 0, -200), vector.new(5000, 0, 0)}) do
            assert(imagemap.to_latlon(pos) == nil and imagemap.to_latlon(pos, 'town') > 45)
        end
        assert(not imagemap.from_latlon(46, -110.72) and not imagemap.from_latlon(45.04, -110.72, 'map'))
        assert(not imagemap.to_latlon(ground, 'nowhere') and not imagemap.to_latlon({}) and not imagemap.from_latlon(0 / 0, 'x'))",
    );
    let _client = Client::join(&mut server, "pupil");
    let mut chat = |line: &str| {
        server.lua::<String>(&format!(
            "local reply = chat([[/imagemap {line}]], 'pupil') sleep(2) return reply"
        ))
    };
    assert_says(&chat("where"), &["made from a picture"]);
    for place in ["45.04, -110.72", "45°02'24.0\"N 110°43'12.0\"W"] {
        assert_says(&chat(&format!("goto {place}")), &["Welcome to \"town\""]);
        let reply = chat("where");
        let numbers: Vec<f64> = reply.split([' ', ',', ';']).filter_map(|word| word.parse().ok()).collect();
        assert!(
            (numbers[0] - 45.04).abs() + (numbers[1] + 110.72).abs() < 1e-4
                && (numbers[2] - 1724.0).abs() <= 3.5,
            "{reply}"
        );
        assert_says(&reply, &["Grassland"]);
        chat("goto map");
    }
    assert_says(&chat("goto 46, -110"), &["No map has that place", "45.03"]);
    assert_says(&chat("goto 95, -110"), &["not a latitude"]);
    assert_clean_log(&server.stop());
}

/// The options in the reply to `info`.
fn shown_options(server: &mut Server) -> String {
    server.chat("/imagemap info").split_once(" with ").unwrap().1.lines().next().unwrap().into()
}

fn vscale_follows_scale_until_the_land_would_be_flat() {
    let world = flowing_world(&system_engine());
    world.write("imagemap/ramp.asc", ascii_grid((600.0, 600.0), 2.0, |x, _| 100.0 + x * 320.0 / 600.0));
    let mut server = world.start();
    for (options, relief, is_lowered) in [
        ("scale=4", 80, false),
        ("size=75", 40, false),
        ("scale=20", 32, true),
        ("scale=20 vscale=20", 16, false),
    ] {
        let reply = server.load(&format!("ramp.asc decorate=false {options}"));
        let bounds = server.bounds();
        let nodes = server.read(bounds);
        let [west, east] = [bounds.min[0], bounds.max[0]].map(|x| nodes.top(x, 0).unwrap().0);
        assert!((east - west - relief).abs() <= 1, "{options}: from {west} to {east}");
        assert_eq!(reply.contains("vscale was lowered"), is_lowered, "{reply}");
    }
}

fn the_options_that_info_shows_give_the_same_map() {
    let (world, town) = (real_place(&system_engine(), "gardiner"), real_input("osm/laufamholz.osm"));
    world.write("imagemap/my town.osm", std::fs::read(&town).unwrap());
    world.write("imagemap/N49E011.hgt.zip", std::fs::read(town.with_file_name("N49E011.hgt.zip")).unwrap());
    // Its floor is its lowest ground, and no sea.
    world.write("imagemap/basin.asc", ascii_grid((600.0, 600.0), 6.0, |x, _| x.max(300.0) / 3.0));
    let mut server = world.start();
    for (file, options) in [
        ("basin.asc", ""),
        ("elevation.tif", "cover=landcover.tif size=150 seed=5 blend=auto"),
        ("N49E011.hgt.zip", "osm=\"my town.osm\" size=200 decorate=false seed=7"),
    ] {
        server.load(&format!("{file} {options} name=one"));
        let (bounds, shown) = (server.bounds(), shown_options(&mut server));
        let first = server.read(bounds);
        server.load(&format!("{file} {shown} name=one"));
        assert_eq!(server.bounds(), bounds, "{shown}");
        assert_same_land(&first, &server.read(bounds));
    }
}
