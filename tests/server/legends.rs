//! Users' and mods' own legends, as the manual describes them.

use image::Rgba;
use imagemap_tests::checks::*;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::{GREEN, cli, plain, real_place, with_countryside};
use imagemap_tools::{Area, Engine, Nodes, Server, World, project};
use std::fs;

on_both_engines!(
    the_manual_adds_a_tree,
    the_manual_adds_a_class,
    a_map_keeps_its_schematics,
    the_manual_registers_from_a_mod,
    shapes_are_bounded_together,
);

tests![the_manual_adds_a_tree_to_a_real_place,];

/// What stands between a page's fences, without the language.
fn examples(page: &str) -> Vec<String> {
    let text = fs::read_to_string(project("docs").join(page)).unwrap();
    text.split("```")
        .skip(1)
        .step_by(2)
        .map(|block| block.split_once('\n').unwrap().1.trim().into())
        .collect()
}

fn read_map(server: &mut Server) -> Nodes {
    let bounds = server.bounds();
    server.read(bounds.grown(1).with_y(0, bounds.max[1]))
}

fn count(nodes: &Nodes, node: &str) -> usize {
    nodes.count(nodes.area, |name| name == node)
}

#[track_caller]
fn assert_has_redwoods(server: &mut Server, command: &str) {
    assert_says(&server.chat(command), &["Loaded"]);
    let nodes = read_map(server);
    let is_redwood = |&[x, y, z]: &[i32; 3]| {
        nodes.at([x, y, z]).name == "default:pine_bush_needles"
            && y >= 21
            && (2..=21).all(|down| nodes.at([x, y - down, z]).name == "default:acacia_tree")
    };
    assert!(nodes.area.positions().filter(is_redwood).count() >= 5);
    assert!(count(&nodes, "default:aspen_tree") > 0, "the built-in trees are gone");
}

fn the_manual_adds_a_tree(engine: &Engine) {
    let (world, steps) = (World::new(engine, "singlenode"), examples("add-a-tree.md"));
    let mut server = world.start();
    let help = server.chat("/imagemap help");
    let folder = help.lines().find(|line| line.ends_with("/imagemap")).unwrap();
    fs::write(format!("{folder}/mine.json"), steps[0].replace("acacia_tree", "akacia_tree")).unwrap();
    assert_says(&server.chat(&steps[1]), &["mine.json, line 5", "\"default:acacia_tree\""]);
    fs::write(format!("{folder}/mine.json"), &steps[0]).unwrap();
    assert_has_redwoods(&mut server, &steps[1]);
}

fn the_manual_adds_a_tree_to_a_real_place() {
    let world = real_place(&system_engine(), "block-island");
    let steps = examples("add-a-tree.md");
    world.write("imagemap/mine.json", &steps[0]);
    assert_has_redwoods(&mut world.start(), &steps[2]);
}

fn the_manual_adds_a_class(engine: &Engine) {
    let (world, mut cover) = (World::new(engine, "singlenode"), plain(2, 2, Rgba([0, 255, 0, 255])));
    cover.put_pixel(0, 0, Rgba([128, 0, 255, 255]));
    world.add_picture("lawn.png", &plain(160, 160, GREEN));
    world.add_picture("cover.png", &cover);
    world.write("imagemap/mine.json", &examples("legends.md")[0]);
    let mut server = world.start();
    assert_says(&server.load("lawn.png cover=cover.png legend=mine"), &["Grassland 75%, Ranch 25%"]);
    let nodes = read_map(&mut server);
    let ranch = Area { min: [-80, 0, -6], max: [5, nodes.area.max[1], 79] };
    let doors = nodes.count(ranch, |name| name == "doors:door_wood_a");
    assert!(doors >= 3 && doors == count(&nodes, "doors:door_wood_a"));
    assert!(count(&nodes, "flowers:tulip_black") > 200 && count(&nodes, "flowers:rose") == 0);
}

/// A post with a furnace that looks away from it, a ladder on its other side, and on half of them a lamp.
const SAVE_SCHEMATIC: &str = "
    local data = {}
    for index = 1, 9 do data[index] = {name = 'air', prob = 0} end
    data[2], data[5] = {name = 'default:goldblock'}, {name = 'default:goldblock'}
    data[4], data[6] = {name = 'default:furnace', param2 = 1}, {name = 'default:ladder_steel', param2 = 3}
    data[8] = {name = 'default:meselamp', prob = 127}
    local bytes = core.serialize_schematic({size = vector.new(3, 3, 1), data = data}, 'mts', {})
    core.safe_file_write(core.get_worldpath() .. '/imagemap/post.mts', bytes)";

fn a_map_keeps_its_schematics(engine: &Engine) {
    let [first, second] = [1, 2].map(|world_seed| {
        let mut world = World::new(engine, "singlenode");
        world.set("fixed_map_seed", world_seed);
        world.add_picture("lawn.png", &plain(150, 150, GREEN));
        world.write("imagemap/mine.json", r#"{"classes": {"Countryside": {"trees": {"post.mts": 1}}}}"#);
        let mut server = world.start();
        server.run(SAVE_SCHEMATIC);
        server.load("lawn.png decorate=true legend=mine.json");
        if world_seed == 2 {
            server.stop();
            fs::remove_dir_all(world.path("imagemap")).unwrap();
            server = world.start();
        }
        read_map(&mut server)
    });
    assert_same_nodes(&first, &second);
    let posts: Vec<_> = first
        .area
        .with_y(15, 15)
        .positions()
        .filter(|&pos| first.at(pos).name == "default:goldblock")
        .collect();
    assert!(
        posts.len() > 100
            && (posts.len() / 5..posts.len() * 4 / 5).contains(&count(&first, "default:meselamp"))
    );
    let mut turns = [0; 4];
    for [x, y, z] in posts {
        // By the way that the furnace's back is turned: the step to the post, and the wall that the ladder is on.
        let is_turned = |&(facing, (east, north), wall): &(u8, (i32, i32), u8)| {
            let (furnace, ladder) =
                (first.at([x - east, y + 1, z - north]), first.at([x + east, y + 1, z + north]));
            (furnace.name, furnace.param2, ladder.name, ladder.param2)
                == ("default:furnace", facing, "default:ladder_steel", wall)
        };
        let turn =
            [(0, (0, 1), 5), (1, (1, 0), 3), (2, (0, -1), 4), (3, (-1, 0), 2)].iter().position(is_turned);
        turns[turn.unwrap_or_else(|| panic!("the post at {x},{z} is broken"))] += 1;
    }
    assert!(turns.iter().all(|&posts| posts > 5), "{turns:?}");
}

fn the_manual_registers_from_a_mod(engine: &Engine) {
    let world = with_countryside(World::new(engine, "singlenode"), 160);
    let mut server = world.start();
    server.run(SAVE_SCHEMATIC);
    server.stop();
    let example = examples("api.md").into_iter().find(|example| example.contains("register_shape")).unwrap();
    let mistakes = "imagemap.register_class('Beach', {trees = {plam = 1}})\nimagemap.register_shape('a', {form = print})";
    world.write("worldmods/palms/mod.conf", "name = palms\ndepends = imagemap");
    world.write("worldmods/palms/init.lua", format!("{mistakes}\n{example}"));
    fs::rename(world.path("imagemap/post.mts"), world.path("worldmods/palms/palm.mts")).unwrap();

    let mut server = world.start();
    assert_says(
        &server.log(),
        &[
            "palms/init.lua, line 1: There is no shape \"plam\". Did you mean \"palm\"",
            "palms/init.lua, line 2",
        ],
    );
    for (options, has_palms) in
        [("cover=patchwork.png", true), ("decorate=true", false), ("decorate=true legend=tropics", true)]
    {
        server.load(&format!("hill.png height=8 {options}"));
        assert_eq!(count(&read_map(&mut server), "default:goldblock") > 0, has_palms, "{options}");
    }
    server.run(
        "local ok, message = imagemap.register_class('Countryside', {plants = {['flowers:roze'] = 5}})
        assert(not ok and message:find('flowers:rose'), message)
        assert(imagemap.register_class('Countryside', {plants = {['default:cactus'] = 5}}))",
    );
    server.load("hill.png height=8 decorate=true");
    assert!(count(&read_map(&mut server), "default:cactus") > 100);
}

/// A legend with `count` shapes of one form, which the countryside has under that key.
fn crowded_legend(count: usize, key: &str, form: &str) -> String {
    let each = |value: &str| {
        (0..count).map(|number| format!("\"s{number}\": {value}")).collect::<Vec<_>>().join(",")
    };
    format!(
        r#"{{"shapes": {{{}}}, "classes": {{"Countryside": {{"{key}": {{{}}}}}}}}}"#,
        each(form),
        each("0.1")
    )
}

fn shapes_are_bounded_together(engine: &Engine) {
    const TOWER: &str = r#"{"form": "house", "walls": "default:goldblock", "width": 21, "storeys": 10}"#;
    let world = World::new(engine, "singlenode");
    world.add_picture("lawn.png", &plain(150, 150, GREEN));
    let (mut server, arguments) = (world.start(), ["info", "lawn.png", "decorate=true", "legend=mine.json"]);
    let load = format!("/imagemap load {}", arguments[1..].join(" "));
    for (key, form) in [
        ("buildings", TOWER),
        ("trees", r#"{"form": "mound", "width": 21, "height": 1}"#),
        ("trees", r#"{"form": "cone", "width": [3, 21], "height": 64}"#),
    ] {
        world.write("imagemap/mine.json", crowded_legend(450, key, form));
        for reply in [server.chat(&load), cli(&world.path("imagemap"), &arguments).unwrap_err()] {
            assert_says(
                &reply,
                &["mine.json are too large together", "limit is 800000", "fewer shapes", "\"s449\""],
            );
        }
    }
    let cottage = r#"{"form": "house", "walls": "default:goldblock", "width": [5, 9], "storeys": [1, 3]}"#;
    world.write("imagemap/mine.json", crowded_legend(450, "buildings", cottage));
    assert_says(&server.chat(&load), &["Loaded"]);
    assert!(count(&read_map(&mut server), "default:goldblock") > 100);
    assert!(server.peak_megabytes() < 800.0);
}
