//! Photos of paintings. The core's own tests try many more lights, paints and tables.

use imagemap_tests::checks::*;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::real_input;
use imagemap_tests::oracle::WATER;
use imagemap_tools::photo::Photo;
use imagemap_tools::{Engine, World};

on_both_engines!(a_photo_becomes_its_painting);

tests![a_watercolour_bay_is_water,];

fn a_photo_becomes_its_painting(engine: &Engine) {
    let (world, photo) = (World::new(engine, "singlenode"), Photo::default());
    world.write("imagemap/photo.jpg", photo.jpeg());
    let mut server = world.start();
    server.load("photo.jpg");
    assert_says(&server.chat("/imagemap info photo"), &["rules=photo", "blend=auto"]);
    let bounds = server.bounds();
    let (nodes, [width, _, length]) = (server.read(bounds.with_y(1, 1)), bounds.size());
    let is_right = |&[x, y, z]: &[i32; 3]| {
        let relief = photo.relief_at((x - bounds.min[0], bounds.max[2] - z), (width, length));
        (nodes.at([x, y, z]).name == WATER) == (relief <= 0.0)
    };
    let right = nodes.area.positions().filter(is_right).count() as i32;
    assert!(width == 512 && right * 100 >= 97 * width * length, "{right} of {width} × {length}");
}

fn a_watercolour_bay_is_water() {
    let path = real_input("pictures/stamen_watercolor_sf.png");
    let world = World::new(&system_engine(), "singlenode");
    world.write("imagemap/bay.png", std::fs::read(path).unwrap());
    let mut server = world.start();
    server.load("bay.png rules=photo size=220 blend=0");
    let bounds = server.bounds();
    assert_eq!([bounds.size()[0], bounds.size()[2]], [220, 156]);
    let nodes = server.read(bounds.with_y(1, 1));
    let is_water =
        |(column, row): (i32, i32)| nodes.at([bounds.min[0] + column, 1, bounds.max[2] - row]).name == WATER;
    assert_eq!([(30, 100), (65, 100), (130, 30), (170, 120), (200, 140)].map(is_water), [true; 5]);
    assert_eq!([(55, 15), (105, 80), (195, 15), (100, 148)].map(is_water), [false; 4]);
}
