//! Drawings, walked on from the sea. The core's own tests check what each style is read as.

use imagemap_tests::checks::*;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::{cli, flowing_world, real_input};
use imagemap_tests::walking::Land;
use imagemap_tools::drawing::{self, Drawing, Thing};
use imagemap_tools::photo::WIDTH;
use imagemap_tools::{Engine, Nodes, Server, World};
use std::collections::HashMap;

on_both_engines!(the_sample_can_be_walked_from_the_sea);

tests![
    every_style_can_be_walked_with_any_seed,
    the_drawings_that_went_wrong_give_what_they_show,
    a_legend_gives_a_colour_another_meaning_and_a_pack_has_the_same_land,
];

/// The nodes, after water has had time to go wherever it can.
fn settled(server: &mut Server) -> Nodes {
    let bounds = server.bounds();
    server.emerge(bounds);
    server.run("flow(6)");
    server.read(bounds.with_y(-6, bounds.max[1]))
}

fn assert_walkable(nodes: &Nodes, what: &str) {
    let land = Land::of(nodes);
    let is_rock = |name: &str| name.contains("stone") || name.contains("snow");
    let near_rock = |[x, z]: [i32; 2]| {
        (0..49).any(|at| land.at([x + at % 7 - 3, z + at / 7 - 3]).is_some_and(|column| is_rock(column.name)))
    };
    for (place, here) in
        land.all().filter(|column| column.1.water.is_none() && column.1.name != "default:wood")
    {
        let over = nodes.at([place[0], (here.ground + 1).min(nodes.area.max[1]), place[1]]).name;
        assert!(!over.contains("water"), "{what}: {over} at {place:?}");
        for (_, next) in land.sides(place) {
            // Beside a river's step, the bank has to hold the higher water.
            let most = i32::from(
                next.water.is_none()
                    || nodes.at([place[0], next.top(), place[1]]).name != "air"
                        && next.name == "default:gravel"
                    || next.top() > 1,
            );
            assert!(
                (0..=most).contains(&(here.ground - next.top()))
                    || next.water.is_none() && here.ground < next.ground
                    || near_rock(place),
                "{what}: {here:?} beside {next:?} at {place:?}"
            );
        }
    }
}

fn assert_each_region_is_reached(nodes: &Nodes, drawing: &Drawing) {
    let (land, area) = (Land::of(nodes), nodes.area);
    let (reached, [width, _, length]) = (land.reached_from([area.min[0], area.min[2]]), area.size());
    let mut counts = HashMap::<_, (usize, usize)>::new();
    for (place @ [x, z], _) in land.all().filter(|column| !column.1.has_trunk) {
        let at = [
            (f64::from(x - area.min[0]) + 0.5) / f64::from(width) * WIDTH,
            (f64::from(area.max[2] - z) + 0.5) / f64::from(length),
        ];
        let count = counts.entry(drawing.truth(at)).or_default();
        *count = (count.0 + usize::from(reached.contains(&place)), count.1 + 1);
    }
    assert_eq!(counts.len(), 10);
    for (thing, (reached, all)) in counts {
        let least = if matches!(thing, Thing::Mountain | Thing::Snow) { 1 } else { all * 97 / 100 };
        assert!(reached >= least, "{}: {reached} of {all} {thing:?}", drawing.name);
    }
    let [x, y] = drawing.island.cross();
    let [x, z] =
        [area.min[0] + (x / WIDTH * f64::from(width)) as i32, area.max[2] - (y * f64::from(length)) as i32];
    let gold = area.positions().find(|&pos| nodes.at(pos).name == "default:goldblock").expect(drawing.name);
    assert!(
        (gold[0] - x).abs() <= 4
            && (gold[2] - z).abs() <= 4
            && land.at([gold[0], gold[2]]).unwrap().ground == gold[1] + 3,
        "{gold:?}"
    );
    let over_water = |[x, y, z]: [i32; 3]| {
        nodes.at([x, y, z]).name == "default:wood" && nodes.at([x, y - 1, z]).name.contains("water")
    };
    assert!(area.with_y(1, 20).positions().any(over_water), "{}: no bridge", drawing.name);
}

fn the_sample_can_be_walked_from_the_sea(engine: &Engine) {
    let world = flowing_world(engine);
    let mut server = world.start();
    assert_says(
        &server.load("treasure-island.png size=360 blend=0"),
        &["2 forests, 2 mountains, a pond, a river"],
    );
    let nodes = settled(&mut server);
    assert_walkable(&nodes, "sample");
    assert_each_region_is_reached(&nodes, &drawing::SAMPLE);
    assert!(nodes.count(nodes.area, |name| name.starts_with("flowers:")) > 300);
    assert_clean_log(&server.stop());
}

fn every_style_can_be_walked_with_any_seed() {
    let world = flowing_world(&system_engine());
    let mut server = world.start();
    for (number, drawing) in drawing::styles().iter().enumerate() {
        world.write("imagemap/drawing", drawing.bytes());
        server.load(&format!(
            "drawing size=240 blend=0 maxdepth=4 name=d{number} seed={number} at={},8",
            320 * number + 8
        ));
        let nodes = settled(&mut server);
        assert_walkable(&nodes, drawing.name);
        assert_each_region_is_reached(&nodes, drawing);
    }
}

fn the_drawings_that_went_wrong_give_what_they_show() {
    let folder = real_input("../faults");
    let world = flowing_world(&system_engine());
    for name in ["treasure.png", "outline.jpg", "parchment.jpg"] {
        world.write(&format!("imagemap/{name}"), std::fs::read(folder.join(name)).unwrap());
    }
    let mut server = world.start();
    for (name, at) in [("outline.jpg", 900), ("parchment.jpg", -900)] {
        server.load(&format!("{name} size=200 blend=0 at={at},0"));
        let nodes = settled(&mut server);
        let land = Land::of(&nodes);
        let dry_fraction =
            land.all().filter(|column| column.1.water.is_none()).count() as f64 / land.all().count() as f64;
        assert!((dry_fraction - 0.185).abs() < 0.005, "{name}: {dry_fraction}");
    }
    assert_says(&server.load("treasure.png blend=0"), &["2 forests, 3 mountains, a pond"]);
    let nodes = settled(&mut server);
    assert_walkable(&nodes, "treasure.png");
    let (land, corner) = (Land::of(&nodes), [nodes.area.min[0], nodes.area.max[2]]);
    let at = |column: i32, row: i32| land.at([corner[0] + column, corner[1] - row]).unwrap();
    let [title, beach, grass, summit, snow, pond, path, cross] =
        [(128, 25), (280, 335), (330, 290), (265, 165), (265, 135), (290, 274), (160, 217), (397, 258)]
            .map(|(x, y)| at(x, y));
    assert_eq!(
        [beach.name, snow.name, path.name, cross.name],
        ["default:sand", "default:snowblock", "default:gravel", "wool:red"]
    );
    assert!(
        title.water == Some(1) && beach.ground <= 5 && summit.ground >= grass.ground + 20,
        "{title:?} {beach:?} {summit:?} {grass:?}"
    );
    assert!(
        pond.water > Some(3)
            && (0..400).filter(|step| at(160 + step % 20, 235 + step / 20).has_trunk).count() >= 5
    );
}

fn a_legend_gives_a_colour_another_meaning_and_a_pack_has_the_same_land() {
    let world = World::new(&system_engine(), "singlenode");
    world.write("imagemap/a.png", drawing::SAMPLE.bytes());
    world.write(
        "imagemap/a.json",
        r##"{"classes": {"Crops": {"colour": "#2a7a3c"}, "Forest": {"colour": "#f5dc8c"}}}"##,
    );
    let options = ["a.png", "rules=drawing", "size=200", "legend=a.json"];
    let mut server = world.start();
    assert_says(&server.load(&options.join(" ")), &["an island, a forest, 2 mountains"]);
    let bounds = server.bounds();
    let nodes = server.read(bounds);
    assert!(nodes.count(bounds, |name| name == "farming:soil") > 50);

    let other = World::new(&system_engine(), "singlenode");
    other.uninstall();
    let target = other.path("worldmods/packed");
    cli(&world.path("imagemap"), &[&["pack"], &options[..], &["-o", target.to_str().unwrap()]].concat())
        .unwrap();
    let packed = other.start().read(bounds);
    let differs = |pos| {
        let [one, other] = [&nodes, &packed].map(|built| built.at(pos).name);
        let are_rock = one.starts_with("default:stone") && other.starts_with("default:stone");
        // A river spills over its steps when the engine gets round to it.
        let is_spill = one.ends_with("flowing") || other.ends_with("flowing");
        (one != other && !are_rock && !is_spill).then(|| format!("{pos:?}: {one}, {other}"))
    };
    assert_none("nodes that differ", bounds.with_y(-4, bounds.max[1]).positions().filter_map(differs));
}
