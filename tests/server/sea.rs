//! The open sea around the maps.

use imagemap_tests::checks::*;
use imagemap_tests::inputs::{flowing_world, noisy_painting};
use imagemap_tests::oracle::{DEFAULTS, Expected, Options, STONE, WATER};
use imagemap_tests::surface::let_water_flow;
use imagemap_tools::{Area, Engine};

on_both_engines!(the_sea_lies_around_maps_and_comes_back_where_they_go, a_changed_setting_spills_nothing);

fn sea_at(y: i32) -> &'static str {
    match y {
        2.. => "air",
        -30..=1 => WATER,
        -32..=-31 => "default:sand",
        _ => STONE,
    }
}

fn the_sea_lies_around_maps_and_comes_back_where_they_go(engine: &Engine) {
    let (mut world, painting) = (flowing_world(engine), noisy_painting(100, 100, 3));
    world.set("imagemap_surround", "Sea");
    let mut server = world.start_with("noisy.png", &painting);
    let far = server.read(Area { min: [20000, -120, 0], max: [20050, 50, 50] });
    assert_nodes(&far, |[_, y, _]| Some(sea_at(y)));
    assert_eq!([2, 1, -5, -20].map(|y| far.at([20025, y, 25]).daylight), [15, 14, 8, 0]);

    // Some of the map goes over sea that exists, and the rest into new chunks.
    server.emerge(Area { min: [0, -60, 0], max: [0, 0, 0] });
    for sealevel in [1, -6] {
        let expected = Expected::new(&painting, Options { sealevel, ..DEFAULTS });
        server.load(&format!("noisy.png sealevel={sealevel}"));
        let nodes = assert_map(&mut server, &expected);
        let is_outside = |pos| expected.at(pos).is_none() && (sealevel == 1 || !expected.is_rim(pos));
        assert_nodes(&nodes, |pos| is_outside(pos).then(|| sea_at(pos[1])));
    }
    server.load("noisy.png at=1000,0");
    let left = server.read(Area { min: [-55, -80, -55], max: [55, 40, 55] });
    assert_nodes(&left, |[_, y, _]| Some(sea_at(y)));
    assert_clean_log(&server.stop());
}

fn a_changed_setting_spills_nothing(engine: &Engine) {
    let mut world = flowing_world(engine);
    for (x, surround) in [(0, "none"), (80, "sea"), (160, "none")] {
        world.set("imagemap_surround", surround);
        let mut server = world.start();
        server.emerge(Area { min: [x, -80, 0], max: [x, 0, 0] });
        server.stop();
    }
    let (mut server, row) = (world.start(), Area { min: [-32, -40, -32], max: [207, 3, 47] });
    server.emerge(row);
    let_water_flow(&mut server, &[row], 3);
    assert_nodes(&server.read(row), |[x, y, _]| match x {
        48 | 128 if (-30..=1).contains(&y) => Some(STONE),
        48..=127 => Some(sea_at(y)),
        _ => Some("air"),
    });
}
