//! What a neighbouring chunk's generation may and may not do to a map.

use imagemap_tests::checks::*;
use imagemap_tests::inputs::{GREEN, noisy_painting, plain, wooded};
use imagemap_tests::oracle::{DEFAULTS, Expected, Options};
use imagemap_tools::{Area, Engine, World};

on_both_engines!(
    players_changes_at_a_border_survive,
    another_mods_generator_stays_out,
    a_deleted_area_comes_back
);

const FIRST_CHUNK: Area = Area { min: [0; 3], max: [0; 3] };

fn players_changes_at_a_border_survive(engine: &Engine) {
    let (world, painting) = (wooded(engine, "v7"), plain(150, 150, GREEN));
    let expected = Expected::new(&painting, DEFAULTS);
    let mut server = world.start_with("lawn.png", &painting);
    server.load("lawn.png");
    server.emerge(FIRST_CHUNK);
    // All but the chest look like the work of a map generator.
    server.run(
        "core.set_node(vector.new(47, 15, 0), {name = 'default:chest', param2 = 2})
        core.get_meta(vector.new(47, 15, 0)):get_inventory():add_item('main', 'default:diamond 9')
        for y = 5, 14 do core.remove_node(vector.new(46, y, 3)) end
        core.set_node(vector.new(45, 15, 5), {name = 'default:tree'})
        local manip = core.get_voxel_manip(vector.new(44, 15, 9), vector.new(44, 15, 9))
        manip:set_node_at(vector.new(44, 15, 9), {name = 'default:leaves'})
        manip:write_to_map()",
    );
    server.stop();

    let mut server = world.start();
    server.run(
        "emerge(vector.new(-32, 15, 0), vector.new(-32, 15, 0))
        core.set_node(vector.new(-32, 15, 0), {name = 'default:dirt'})
        emerge(vector.new(-33, 15, 0), vector.new(-33, 15, 0))",
    );
    let nodes = server.read(expected.owned);
    assert_nodes(&nodes, |pos| match pos {
        [47, 15, 0] => None,
        [46, 5..=14, 3] => Some("air"),
        [45, 15, 5] => Some("default:tree"),
        [44, 15, 9] => Some("default:leaves"),
        [-32, 15, 0] => Some("default:dirt"),
        _ => expected.at(pos),
    });
    assert_eq!((nodes.at([47, 15, 0]).name, nodes.at([47, 15, 0]).param2), ("default:chest", 2));
    let stack =
        "return core.get_meta(vector.new(47, 15, 0)):get_inventory():get_stack('main', 1):to_string()";
    assert_eq!(server.lua::<String>(stack), "default:diamond 9");
    assert_clean_log(&server.stop());
}

fn another_mods_generator_stays_out(engine: &Engine) {
    let painting = noisy_painting(64, 64, 8);
    let expected = Expected::new(&painting, Options { at: (48, 48), ..DEFAULTS });
    for (mapgen, overreach) in [("singlenode", 0), ("v7", 3)] {
        let world = wooded(engine, mapgen);
        world.write("worldmods/ruins/mod.conf", "name = ruins\ndepends = imagemap");
        world.write(
            "worldmods/ruins/init.lua",
            format!(
                "core.register_on_mods_loaded(function()
                    core.register_on_generated(function(minp, maxp)
                        if minp.y > 200 then return end
                        core.set_node(vector.new(minp.x - {overreach}, minp.y + 71, minp.z + 1), {{name = 'default:chest'}})
                    end)
                end)"
            ),
        );
        let mut server = world.start_with("noisy.png", &painting);
        server.load("noisy.png at=48,48");
        server.emerge(Area { min: [0, 0, 48], max: [0, 0, 48] });
        assert_map(&mut server, &expected);
        assert_eq!(server.lua::<i32>(&format!("return #core.find_nodes_with_meta({})", expected.owned)), 0);
        assert_eq!(
            server.lua::<String>(&format!(
                "return core.get_node(vector.new({}, 39, -31)).name",
                48 - overreach
            )),
            "default:chest"
        );
        assert_clean_log(&server.stop());
    }
}

fn a_deleted_area_comes_back(engine: &Engine) {
    let painting = noisy_painting(64, 64, 9);
    let expected = Expected::new(&painting, DEFAULTS);
    for mapgen in ["singlenode", "v7"] {
        let world: World = wooded(engine, mapgen);
        let mut server = world.start_with("noisy.png", &painting);
        server.load("noisy.png");
        server.chat("/imagemap build noisy");
        server.run("core.delete_area(vector.new(0, -16, 0), vector.new(40, 20, 15))");
        assert_map(&mut server, &expected);
        assert_clean_log(&server.stop());
    }
}
