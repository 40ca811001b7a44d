//! The game's ores in a map's stone.

use imagemap_tests::checks::*;
use imagemap_tests::inputs::{GREEN, plain};
use imagemap_tools::{Area, Engine, Nodes, World};

on_both_engines!(only_scattered_ores_with_no_biome_go_in_owned_stone);

const ORES: &str = "
    core.clear_registered_ores()
    for key in pairs(core.registered_ores) do core.registered_ores[key] = nil end
    local function ore(name, more)
        local definition = {ore_type = 'scatter', ore = name, wherein = 'default:stone', clust_scarcity = 1000, clust_num_ores = 4, clust_size = 2}
        for key, value in pairs(more) do definition[key] = value end
        core.register_ore(definition)
    end
    ore('wool:red', {})
    ore('wool:blue', {wherein = {'default:dirt', 'group:stone'}, y_min = -20, y_max = -11})
    ore('wool:cyan', {noise_threshold = 0.5, noise_params = {offset = 0, scale = 1, spread = vector.new(9, 9, 9), seed = 1, octaves = 1}})
    ore('wool:green', {biomes = {'grassland'}})
    ore('wool:black', {ore_type = 'blob', noise_params = {spread = vector.new(9, 9, 9)}})
    ore('wool:pink', {wherein = 'default:sand'})
    ore('default:lava_source', {})";

/// The map owns Y from -18 up, has stone up to -2, and dirt from there to its grass at 14.
fn build(engine: &Engine, seed: u32, deep_ores: bool) -> Nodes {
    let mut world = World::new(engine, "singlenode");
    world.set("fixed_map_seed", seed);
    world.set("imagemap_deep_ores", deep_ores);
    world.write("worldmods/ores/mod.conf", "name = ores\ndepends = default, wool");
    world.write("worldmods/ores/init.lua", ORES);
    let mut server = world.start_with("lawn.png", &plain(150, 150, GREEN));
    server.load("lawn.png decorate=true");
    let bounds = server.bounds();
    let nodes = server.read(bounds.grown(2).with_y(-40, 14));
    assert_clean_log(&server.stop());
    nodes
}

fn only_scattered_ores_with_no_biome_go_in_owned_stone(engine: &Engine) {
    let (nodes, rock) = (build(engine, 1, false), Area { min: [-75, -18, -75], max: [74, -2, 74] });
    let count = |area, ore: &str| nodes.count(area, |name| name == ore);
    let rate = count(rock, "wool:red") as f64 / rock.positions().count() as f64;
    assert!((0.0035..0.0045).contains(&rate), "{rate}");
    assert!(count(rock, "wool:blue") > 500 && count(rock.with_y(-10, -2), "wool:blue") == 0);
    assert!((50..count(rock, "wool:red") / 3).contains(&count(rock, "wool:cyan")));
    let wanted = ["red", "blue", "cyan"].map(|colour| count(rock, &format!("wool:{colour}")));
    assert_eq!(
        nodes.count(nodes.area, |name| name.contains("wool") || name.contains("lava")),
        wanted.iter().sum::<usize>()
    );

    let (deep, elsewhere) = (build(engine, 1, true), build(engine, 2, false));
    assert!(deep.count(rock.with_y(-40, -19), |name| name == "wool:red") > 1000);
    let kept_in = |other: &Nodes| {
        rock.positions()
            .filter(|&pos| [&nodes, other].iter().all(|nodes| nodes.at(pos).name == "wool:red"))
            .count()
    };
    assert!(kept_in(&deep) == wanted[0] && kept_in(&elsewhere) < wanted[0] / 20);
}
