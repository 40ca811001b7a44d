//! The engine generates a whole chunk again for one missing mapblock. What people made in the others stays.

use crate::borders::{FIRST_CHUNK, lawn, with_map};
use imagemap_tests::checks::*;
use imagemap_tests::inputs::wooded;
use imagemap_tests::map_file::delete_mapblock;
use imagemap_tests::oracle::{DEFAULTS, Expected};
use imagemap_tests::scene::Picture;
use imagemap_tools::{Area, Engine, World};

on_both_engines!(
    a_dug_out_mapblock_stays_empty,
    what_a_guess_replaces_can_be_restored,
    a_hut_from_without_the_map_stays,
);

/// Both are all ground under the lawn.
const CELLAR: Area = Area { min: [16, -16, 16], max: [31, -1, 31] };
const DELETED: Area = Area { min: [-32, -16, -32], max: [-17, -1, -17] };

const DIG_CELLAR: &str = "for x = 16, 31 do for y = -16, -1 do for z = 16, 31 do core.remove_node(vector.new(x, y, z)) end end end";

fn a_dug_out_mapblock_stays_empty(engine: &Engine) {
    let expected = Expected::new(&lawn(120), DEFAULTS);
    for (is_packed, is_by_hand) in [(false, false), (false, true), (true, false), (true, true)] {
        let world = with_map(World::new(engine, "singlenode"), &lawn(120), "", is_packed);
        let mut server = world.start();
        server.emerge(FIRST_CHUNK);
        server.run(DIG_CELLAR);
        if is_by_hand {
            server.run("core.set_node(vector.new(20, -9, 20), {name = 'default:dirt'}) core.dig_node(vector.new(20, -9, 20))");
            server.stop();
            delete_mapblock(&world, DELETED.min);
            server = world.start();
        } else {
            server.run(&format!("core.delete_area({DELETED})"));
        }
        assert_nodes(&server.read(DELETED), |pos| expected.at(pos));
        assert_nodes(&server.read(CELLAR), |_| Some("air"));
        assert_clean_log(&server.stop());
    }
}

/// A mod has dug the cellar, and another program has deleted the mapblock, so nothing tells the two apart.
fn what_a_guess_replaces_can_be_restored(engine: &Engine) {
    let world = with_map(World::new(engine, "singlenode"), &lawn(120), "", false);
    let mut server = world.start();
    server.emerge(FIRST_CHUNK);
    server.run(DIG_CELLAR);
    server.stop();
    delete_mapblock(&world, DELETED.min);
    let (mut server, expected) = (world.start(), Expected::new(&lawn(120), DEFAULTS));
    assert_nodes(&server.read(DELETED), |pos| expected.at(pos));
    assert!(server.chat("/imagemap history").starts_with("0: "));
    server.chat("/imagemap restore 0");
    assert_nodes(&server.read(CELLAR), |_| Some("air"));
    server.chat("/imagemap undo");
    assert_nodes(&server.read(FIRST_CHUNK), |pos| expected.at(pos));
    server.chat("/imagemap forget 0 confirm=true");
    assert_says(&server.chat("/imagemap restore 0"), &["no step 0"]);
}

fn a_hut_from_without_the_map_stays(engine: &Engine) {
    let (hut, deleted) =
        (Area { min: [-45, 40, 5], max: [-41, 43, 9] }, Area { min: [-112, 0, -32], max: [-97, 15, -17] });
    for (mapgen, is_packed) in [("singlenode", false), ("singlenode", true), ("v7", false), ("v7", true)] {
        let world = with_map(wooded(engine, mapgen), &lawn(120), "", is_packed);
        let mod_folder = world.path(if is_packed { "worldmods/map" } else { "worldmods/imagemap" });
        std::fs::rename(&mod_folder, world.path("off")).unwrap();
        let mut server = world.start();
        server.emerge(hut);
        // With no metadata, and of a node that the generator places too.
        server.run(&format!(
            "for _, pos in ipairs(core.find_nodes_in_area({hut}, 'air')) do core.set_node(pos, {{name = 'default:tree'}}) end
            await_later_time()"
        ));
        let built = Picture::take(&mut server, hut);
        assert_nodes(&built.nodes, |_| Some("default:tree"));
        server.stop();

        std::fs::rename(world.path("off"), mod_folder).unwrap();
        delete_mapblock(&world, deleted.min);
        let mut server = world.start();
        server.emerge(deleted);
        assert_same_nodes(&built.nodes, &server.read(hut));
        assert_says(&server.stop(), &["older than its map"]);
    }
}
