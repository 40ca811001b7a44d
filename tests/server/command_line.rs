//! The program `imagemap`.

use crate::checks::*;
use crate::support::{BLUE, GREEN, cli, plain, real_input};
use serde_json::{Value, json};
use std::fs;

#[test]
fn info_and_preview_take_paths_and_options() {
    let folder = tempfile::tempdir().unwrap();
    let (path, run) = (|name: &str| folder.path().join(name), |words: &[&str]| cli(folder.path(), words));
    let mut coast = plain(40, 20, GREEN);
    image::imageops::replace(&mut coast, &plain(10, 20, BLUE), 0, 0);
    ["my maps", "covers"].iter().for_each(|name| fs::create_dir(path(name)).unwrap());
    coast.save(path("my maps/a.png")).unwrap();
    plain(40, 20, [255, 255, 0, 255].into()).save(path("covers/a.png")).unwrap();
    fs::write(
        path("my maps/mine.lua"),
        "function get_node(px) return px.G > 100 and 'default:lava_source' or nil end",
    )
    .unwrap();

    let facts: Value =
        serde_json::from_str(&run(&["info", "my maps/a.png", "size=80", "name=my isle", "--json"]).unwrap())
            .unwrap();
    let wanted = json!(["my isle", "paint", 80, 40, 14, 0.25]);
    assert_eq!(
        json!(["name", "kind", "width", "length", "highest", "water_share"].map(|key| &facts[key])),
        wanted
    );
    assert_says(
        &run(&["info", "my maps/a.png", "cover=covers/a.png"]).unwrap(),
        &["40 × 20 nodes", "Crops 100%"],
    );

    let strongest = |options: &str| {
        run(&["preview", "my maps/a.png", "-o", "out.png", options]).unwrap();
        let picture = image::open(path("out.png")).unwrap().into_rgb8();
        assert_eq!(picture.dimensions(), (40, 20));
        [3, 30].map(|x| (0..3).max_by_key(|&channel| picture[(x, 10)][channel]).unwrap())
    };
    assert_eq!([strongest("height=9"), strongest("rules=mine.lua")], [[2, 1], [2, 0]]);

    fs::write(path("loop.lua"), "function is_water()\nwhile true do end end").unwrap();
    for (words, advice) in [
        (&["info", "my maps/b.png"][..], "nearest names are: a.png"),
        (&["info", "my maps/a.png", "sise=3"], "Did you mean size?"),
        (&["info", "my maps/a.png", "3"], "key=value"),
        (&["info", "my maps/a.png", "rules=loop.lua"], "loop.lua, line 2: This goes on and on"),
        (&["preview", "my maps/a.png"], "--output"),
        (&["preview", "my maps/a.png", "-o", "covers/../my maps/a.png"], "another name"),
        (&["preview", "my maps/a.png", "-o", "no/out.png"], "cannot be written"),
    ] {
        assert_says(&run(words).unwrap_err(), &[advice]);
    }
    assert_says(&run(&["--help"]).unwrap(), &["preview", "smooth=N"]);
}

#[test]
fn info_says_where_a_real_place_is() {
    let Some(folder) = real_input("gardiner") else { return };
    let facts: Value = serde_json::from_str(
        &cli(&folder, &["info", "--json", "elevation.tif", "cover=landcover.tif"]).unwrap(),
    )
    .unwrap();
    assert_eq!(
        (&facts["kind"], &facts["notes"][0]),
        (&json!("place"), &json!("The land cover was read as NLCD."))
    );
    assert!((facts["centre"]["lat"].as_f64().unwrap() - 45.03).abs() < 0.02, "{facts}");
}
