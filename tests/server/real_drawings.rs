//! Maps that people drew, loaded with no options. The model has seen these, so they guard the way from a reading to
//! its nodes, and `make bench PARTS=drawings` says how well it reads others.

use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::{cli, flowing_world, real_input};
use imagemap_tests::walking::{Land, is_leaves};
use imagemap_tools::Area;
use serde_json::Value;
use std::collections::BTreeMap;

tests![real_drawings_give_water_land_forests_and_mountains_where_they_show_them,];

/// From fractions of the picture to fractions of the map, by Newton's method on the corners' bilinear patch.
fn on_map(corners: &[[f64; 2]; 4], point: [f64; 2]) -> [f64; 2] {
    let [north_west, north_east, south_east, south_west] = *corners;
    let at = |[u, v]: [f64; 2]| {
        [0, 1].map(|axis| {
            (north_west[axis] * (1.0 - u) + north_east[axis] * u) * (1.0 - v)
                + (south_west[axis] * (1.0 - u) + south_east[axis] * u) * v
        })
    };
    (0..40).fold([0.5; 2], |guess, _| [0, 1].map(|axis| guess[axis] + point[axis] - at(guess)[axis]))
}

fn real_drawings_give_water_land_forests_and_mountains_where_they_show_them() {
    let folder = real_input("drawings");
    let points: BTreeMap<String, Vec<(f64, f64, String)>> =
        serde_json::from_slice(&std::fs::read(folder.join("points.json")).unwrap()).unwrap();
    let (world, mut counts) = (flowing_world(&system_engine()), BTreeMap::<&str, (usize, usize)>::new());
    let mut server = world.start();
    for (number, (name, points)) in (0..).zip(&points) {
        world.write(&format!("imagemap/{name}"), std::fs::read(folder.join(name)).unwrap());
        let facts: Value =
            serde_json::from_str(&cli(&folder, &["info", name, "size=256", "--json"]).unwrap()).unwrap();
        assert_eq!(facts["kind"], "drawing", "{name}");
        server.load(&format!("{name} size=256 at={},8", 480 * number + 8));
        let (whole, corners) = (server.bounds(), serde_json::from_value(facts["corners"].clone()).unwrap());
        let map_area: Area =
            whole.grown(-(facts["apron"].as_i64().unwrap() as i32)).with_y(-18, whole.max[1]);
        let nodes = server.read(map_area);
        let (land, [width, _, length]) = (Land::of(&nodes), map_area.size());
        let place = |x: f64, y: f64| {
            let [across, down] = on_map(&corners, [x, y]).map(|fraction| fraction.clamp(0.0, 0.999));
            [
                map_area.min[0] + (across * f64::from(width)) as i32,
                map_area.max[2] - (down * f64::from(length)) as i32,
            ]
        };
        let mut plains = Vec::from_iter(
            land.all()
                .filter(|column| column.1.water.is_none() && column.1.name.contains("grass"))
                .map(|column| column.1.ground),
        );
        plains.sort();
        for (x, y, label) in points {
            let at @ [x, z] = place(*x, *y);
            let here = land.at(at).unwrap();
            let near = Vec::from_iter((0..81).filter_map(|step| {
                Some([x + step % 9 - 4, z + step / 9 - 4]).filter(|&column| land.at(column).is_some())
            }));
            let is_shaded = |&&[x, z]: &&[i32; 2]| nodes.top(x, z).is_some_and(|top| is_leaves(top.1));
            let is_right = match label.as_str() {
                "water" => here.water.is_some(),
                "forest" => near.iter().filter(is_shaded).count() * 10 >= near.len() * 3,
                "mountain" => here.ground >= plains[plains.len() / 2] + 8,
                "sand" => here.water.is_none() && here.name.contains("sand"),
                _ => here.water.is_none() && !here.name.contains("stone"),
            };
            for (what, is_right) in [
                ("wet or dry", here.water.is_some() == (label == "water")),
                ("kind", is_right),
                (label, is_right),
            ] {
                let count = counts.entry(what).or_default();
                *count = (count.0 + usize::from(is_right), count.1 + 1);
            }
        }
    }
    println!("{counts:?}");
    for (what, percent) in [("wet or dry", 92), ("kind", 85), ("forest", 75), ("mountain", 75)] {
        assert!(counts[what].0 * 100 >= counts[what].1 * percent, "{what}: {counts:?}");
    }
}
