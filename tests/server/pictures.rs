//! Real pictures, as other programs wrote them.

use imagemap_tests::checks::*;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::real_input;
use imagemap_tests::oracle::{DEFAULTS, Expected, WATER};
use imagemap_tools::{Engine, World, copy_folder};

on_both_engines!(block_island_as_a_painting, block_island_as_a_heightmap);

tests![every_format_loads, all_eight_exif_orientations_come_out_upright,];

fn block_island_as_a_painting(engine: &Engine) {
    let path = real_input("pictures/block-island.png");
    let world = World::new(engine, "singlenode");
    world.write("imagemap/island.png", std::fs::read(&path).unwrap());
    let mut server = world.start();
    server.load("island.png");
    let expected = Expected::new(&image::open(path).unwrap().into_rgba8(), DEFAULTS);
    assert_nodes(&server.read(expected.bounds.with_y(-32, 47)), |pos| expected.at(pos));
}

fn block_island_as_a_heightmap(engine: &Engine) {
    let path = real_input("pictures/block-island-heightmap16.png");
    let world = World::new(engine, "singlenode");
    world.write("imagemap/island.png", std::fs::read(&path).unwrap());
    let mut server = world.start();
    server.load("island.png");
    let bounds = server.bounds();
    assert_eq!(bounds.max[1], 2 + 64);
    let (nodes, greys) = (server.read(bounds.with_y(1, 67)), image::open(path).unwrap().into_luma16());
    let land = || greys.iter().filter(|&&grey| grey > 0).map(|&grey| f64::from(grey));
    let (darkest, brightest) = (land().fold(f64::MAX, f64::min), land().fold(0.0, f64::max));
    let fault = |(column, row, grey): (u32, u32, &image::Luma<u16>)| {
        let (y, name) = nodes.top(bounds.min[0] + column as i32, bounds.max[2] - row as i32).unwrap();
        let exact = 2.0 + (f64::from(grey[0]) - darkest) / (brightest - darkest) * 64.0;
        let is_right = if grey[0] == 0 {
            (y, name) == (1, WATER)
        } else {
            name != WATER && (f64::from(y) - exact).abs() <= 0.5
        };
        (!is_right).then(|| format!("pixel {column},{row} of {grey:?} is {name} at {y}"))
    };
    assert_none("wrong columns", greys.enumerate_pixels().filter_map(fault));
    for name in ["default:dirt_with_grass", "default:sand", "default:stone"] {
        assert!(nodes.count(nodes.area, |found| found == name) > 500, "{name}");
    }
}

fn every_format_loads() {
    let (formats, pictures) = (real_input("formats"), real_input("pictures"));
    let world = World::new(&system_engine(), "singlenode");
    copy_folder(&formats, &world.path("imagemap"));
    copy_folder(&pictures, &world.path("imagemap/pictures"));
    let mut server = world.start();
    let mut loaded = 0;
    for folder in std::fs::read_dir(world.path("imagemap")).unwrap().map(Result::unwrap) {
        for file in std::fs::read_dir(folder.path()).unwrap().map(Result::unwrap) {
            let name = format!("{}/{}", folder.file_name().display(), file.file_name().display());
            if !name.ends_with("LICENSE") {
                server.load(&format!("{name} name=each"));
                loaded += 1;
            }
        }
    }
    assert!(loaded > 70, "only {loaded} pictures");
}

fn all_eight_exif_orientations_come_out_upright() {
    let folder = real_input("formats/exif");
    let world = World::new(&system_engine(), "singlenode");
    copy_folder(&folder, &world.path("imagemap"));
    let mut server = world.start();
    let mut heights = |number| {
        server.load(&format!("Portrait_{number}.jpg name=photo size=60 rules=heightmap height=40"));
        let bounds = server.bounds();
        assert_eq!((bounds.size()[0], bounds.size()[2]), (40, 60), "{number}");
        let nodes = server.read(bounds);
        bounds.with_y(0, 0).positions().map(|[x, _, z]| nodes.top(x, z).unwrap().0).collect::<Vec<_>>()
    };
    let upright = heights(1);
    let difference = |other: &[i32]| upright.iter().zip(other).map(|(a, b)| (a - b).abs()).sum::<i32>();
    let mirrored: Vec<_> = upright.chunks(40).flat_map(|row| row.iter().rev().copied()).collect();
    // Each file shows its own number, so they are not quite the same.
    for number in 2..=8 {
        assert!(difference(&heights(number)) * 5 < difference(&mirrored), "{number}");
    }
}
