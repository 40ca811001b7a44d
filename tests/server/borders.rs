//! What people have built on a map outlasts the generation of land beside it, with the mod and with a pack.

use image::{Rgba, RgbaImage};
use imagemap_tests::checks::*;
use imagemap_tests::inputs::{BLUE, GREEN, plain, wooded};
use imagemap_tests::oracle::{DEFAULTS, Expected, Options};
use imagemap_tests::packing::{pack, untrusted};
use imagemap_tests::scene::Picture;
use imagemap_tools::{Area, Engine, Server, World};

on_both_engines!(
    builds_outlast_a_neighbour_that_is_generated_again,
    an_earlier_mods_builds_stay,
    a_deleted_mapblock_takes_nothing_else_with_it,
    land_from_without_the_map_outlasts_a_deleted_mapblock,
    caves_and_dungeons_stay_out,
    a_neighbours_trees_stay_whole_outside_and_under_a_map,
    only_a_world_that_needs_it_is_wrapped,
    a_wrapper_takes_what_the_engine_takes_and_keeps_little,
);

pub const FIRST_CHUNK: Area = Area { min: [-32; 3], max: [47; 3] };
const NEXT_CHUNK: Area = Area { min: [48, -32, -32], max: [127, 47, 47] };

/// A lawn whose top node is at 14. The puddle makes the map own its ground down to below the sea.
pub fn lawn(side: u32) -> RgbaImage {
    let mut lawn = plain(side, side, GREEN);
    lawn.put_pixel(0, 0, BLUE);
    lawn
}

/// Puts the picture in the world as a pack, or with the mod.
pub fn with_map(world: World, picture: &RgbaImage, options: &str, is_packed: bool) -> World {
    println!("is_packed: {is_packed}");
    let arguments = format!("map.png {options}");
    world.add_picture("map.png", picture);
    if is_packed {
        pack(&world, arguments.trim(), &world, "map");
        return untrusted(world);
    }
    let mut server = world.start();
    server.load(&arguments);
    server.stop();
    world
}

/// Small builds, each of its own kind. All but the chest could be the work of a map generator.
const SMALL_BUILDS: &str = "
    for y = 15, 17 do core.set_node(vector.new(46, y, 0), {name = 'default:cobble'}) end
    for y = 8, 14 do core.remove_node(vector.new(46, y, 3)) end
    core.remove_node(vector.new(44, 2, 3))
    core.set_node(vector.new(44, 14, 6), {name = 'default:cobble'})
    core.set_node(vector.new(45, 15, 8), {name = 'default:stone'})
    core.set_node(vector.new(47, 15, 6), {name = 'default:chest'})
    core.get_meta(vector.new(47, 15, 6)):get_inventory():add_item('main', 'default:diamond 9')";

/// The nodes that are not the map's, and all metadata, are as they were.
#[track_caller]
fn assert_builds_stand(server: &mut Server, built: &Picture, expected: &Expected) {
    let now = Picture::take(server, built.nodes.area);
    let is_built = |&pos: &[i32; 3]| expected.at(pos).is_some_and(|name| name != built.nodes.at(pos).name);
    let builds: Vec<_> = now.nodes.area.positions().filter(is_built).collect();
    assert!(builds.len() > 10, "nothing was built");
    let lost = builds.into_iter().filter(|&pos| now.nodes.at(pos).name != built.nodes.at(pos).name);
    assert_none("lost nodes", lost.map(|pos| format!("{pos:?} is {}", now.nodes.at(pos).name)));
    assert_eq!(now.extras, built.extras);
}

fn builds_outlast_a_neighbour_that_is_generated_again(engine: &Engine) {
    let expected = Expected::new(&lawn(260), DEFAULTS);
    for is_packed in [false, true] {
        let mut world = with_map(wooded(engine, "v7"), &lawn(260), "", is_packed);
        let mut server = world.start();
        server.emerge(FIRST_CHUNK);
        server.run(SMALL_BUILDS);
        let built = Picture::take(&mut server, Area { min: [40, 0, -2], max: [47, 20, 10] });
        server.stop();

        world.set("server_map_save_interval", 1000);
        world.start().emerge(NEXT_CHUNK);
        let mut server = world.start();
        assert_nodes(&server.read(NEXT_CHUNK), |pos| expected.at(pos));
        assert_builds_stand(&mut server, &built, &expected);

        server.run("core.delete_area(vector.new(114, 10, 0), vector.new(114, 10, 0))");
        assert_nodes(&server.read(NEXT_CHUNK), |pos| expected.at(pos));
        assert_builds_stand(&mut server, &built, &expected);
        assert_clean_log(&server.stop());
    }
}

fn an_earlier_mods_builds_stay(engine: &Engine) {
    let expected = Expected::new(&lawn(260), DEFAULTS);
    for is_packed in [false, true] {
        let world = with_map(wooded(engine, "v7"), &lawn(260), "", is_packed);
        world.write("worldmods/early/mod.conf", "name = early");
        world.write("worldmods/early/init.lua", "kept_set_node = core.set_node");
        let conf = if is_packed { "worldmods/map/mod.conf" } else { "worldmods/imagemap/mod.conf" };
        world.write(conf, std::fs::read_to_string(world.path(conf)).unwrap() + "\ndepends = early\n");
        let mut server = world.start();
        server.emerge(Area { min: [0, 0, -60], max: [0, 0, 60] });
        // The schematic is in other mapblocks, since a write that is seen has its whole mapblock recorded.
        // The trench is out of reach of trees, which an older engine grows into any hole that is not on record.
        server.run(
            "for z = -50, 49 do
                for x, name in pairs({[33] = 'mossycobble', [35] = 'stone', [37] = 'dirt', [39] = 'tree'}) do
                    for y = 10, 15 do kept_set_node(vector.new(x, y, z), {name = 'default:' .. name}) end
                end
                for y = 5, 14 do kept_set_node(vector.new(41, y, z), {name = 'air'}) end
            end
            kept_set_node(vector.new(46, 3, 0), {name = 'air'})
            local wall, path = {size = vector.new(1, 5, 100), data = {}}, core.get_worldpath() .. '/wall.mts'
            for index = 1, 500 do wall.data[index] = {name = 'default:cobble'} end
            assert(core.safe_file_write(path, core.serialize_schematic(wall, 'mts', {})))
            core.place_schematic(vector.new(44, 24, -50), path)",
        );
        let built = Picture::take(&mut server, Area { min: [32, 0, -50], max: [47, 30, 49] });
        server.emerge(Area { min: [-60, -60, -60], max: [60, 60, 60] });
        assert_builds_stand(&mut server, &built, &expected);
        assert_clean_log(&server.stop());
    }
}

fn a_deleted_mapblock_takes_nothing_else_with_it(engine: &Engine) {
    let expected = Expected::new(&lawn(120), DEFAULTS);
    for (mapgen, is_packed) in [("singlenode", false), ("singlenode", true), ("v7", false), ("v7", true)] {
        let mut world = wooded(engine, mapgen);
        world.set("imagemap_surround", "sea");
        let world = with_map(world, &lawn(120), "", is_packed);
        let mut server = world.start();
        // Deleting what does not exist yet changes nothing.
        server.run("sleep(0.1) core.delete_area(vector.zero(), vector.zero())");
        server.emerge(FIRST_CHUNK.grown(1));
        // A cellar under the level of the sea, and a tower, both far from the chunk's border.
        server.run(&format!(
            "{SMALL_BUILDS}
            for y = -9, 14 do core.remove_node(vector.new(20, y, 4)) end
            for y = 15, 20 do core.set_node(vector.new(22, y, 4), {{name = 'default:dirt'}}) end"
        ));
        let built = Picture::take(&mut server, Area { min: [16, -10, -2], max: [47, 20, 10] });
        server.stop();

        let (mut server, deleted) = (world.start(), Area { min: [-32, 0, -32], max: [-17, 15, -17] });
        server.run(&format!("core.delete_area({deleted})"));
        server.stop();
        let mut server = world.start();
        assert_nodes(&server.read(deleted.grown(15)), |pos| expected.at(pos));
        assert_builds_stand(&mut server, &built, &expected);
        assert_eq!(server.read(FIRST_CHUNK).at([44, 2, 3]).daylight, 0);
        assert_clean_log(&server.stop());
    }
}

fn land_from_without_the_map_outlasts_a_deleted_mapblock(engine: &Engine) {
    for is_packed in [false, true] {
        let mut world = with_map(wooded(engine, "v7"), &lawn(120), "", is_packed);
        world.set("server_map_save_interval", 0.3);
        let mod_folder = world.path(if is_packed { "worldmods/map" } else { "worldmods/imagemap" });
        std::fs::rename(&mod_folder, world.path("off")).unwrap();
        let mut server = world.start();
        server.emerge(FIRST_CHUNK);
        server.run(&format!("{SMALL_BUILDS} flow(2) await_later_time()"));
        let built = Picture::take(&mut server, Area { min: [47, 15, 6], max: [47, 15, 6] });
        server.stop();

        std::fs::rename(world.path("off"), mod_folder).unwrap();
        let mut server = world.start();
        server.run("core.delete_area(vector.new(-32, 0, -32), vector.new(-32, 0, -32))");
        server.emerge(FIRST_CHUNK);
        built.assert_shown(&mut server);
        assert_says(&server.stop(), &["older than its map"]);
    }
}

fn caves_and_dungeons_stay_out(engine: &Engine) {
    // Its ground goes from -50 down to -202, where caves are large.
    let expected = Expected::new(&lawn(150), Options { sealevel: -170, height: 230, ..DEFAULTS });
    for (seed, is_packed) in [(3, false), (4, true)] {
        let mut world = World::new(engine, "v7");
        world.set("fixed_map_seed", seed);
        world.set("mgv7_np_dungeons", "3, 0, (500, 500, 500), 0, 2, 0.8, 2.0");
        world.write("worldmods/count/mod.conf", "name = count");
        world.write(
            "worldmods/count/init.lua",
            "reported = {dungeon = 0, large_cave_begin = 0}
            core.set_gen_notify({dungeon = true, large_cave_begin = true})
            core.register_on_generated(function()
                for key, count in pairs(reported) do
                    reported[key] = count + #(core.get_mapgen_object('gennotify')[key] or {})
                end
            end)",
        );
        let world = with_map(world, &lawn(150), "sealevel=-170 height=230", is_packed);
        let (mut server, ground) = (world.start(), expected.bounds.with_y(-202, -50));
        server.emerge(ground.grown(17));
        assert_nodes(&server.read(ground), |pos| expected.at(pos).filter(|&name| name != "air"));
        assert!(server.lua::<bool>("return reported.dungeon > 50 and reported.large_cave_begin > 5"));
        assert_clean_log(&server.stop());
    }
}

/// The map covers the southern half of the first chunk, and is transparent over the northern half.
fn a_neighbours_trees_stay_whole_outside_and_under_a_map(engine: &Engine) {
    let picture = RgbaImage::from_fn(100, 100, |_, y| if y < 42 { Rgba([0; 4]) } else { GREEN });
    let expected = Expected::new(&picture, Options { at: (8, 0), sealevel: -20, ..DEFAULTS });
    let halves = [Area { min: [-32, 0, 10], max: [47; 3] }, Area { min: [-32, 0, -32], max: [47, 47, 6] }];
    // What the trees of the chunks around it add to the first chunk.
    let overhang = |world: &World, is_undone: bool| {
        let mut server = world.start();
        let leaves = |server: &mut Server| {
            if is_undone {
                server.chat("/imagemap undo");
            }
            let nodes = server.read(FIRST_CHUNK);
            if is_undone {
                server.chat("/imagemap redo");
            }
            halves.map(|half| nodes.count(half, |name| name.contains("leaves") || name.contains("needles")))
        };
        server.emerge(FIRST_CHUNK);
        let before = leaves(&mut server);
        server.emerge(FIRST_CHUNK.grown(1).with_y(0, 0));
        if !server.status()["maps"].is_null() {
            assert_nodes(&server.read(halves[1]), |pos| expected.at(pos));
        }
        let after = leaves(&mut server);
        [0, 1].map(|half| after[half] as f64 - before[half] as f64)
    };
    let wild = overhang(&wooded(engine, "v7"), false);
    let mapped = overhang(&with_map(wooded(engine, "v7"), &picture, "at=8,0 sealevel=-20", false), true);
    // The generator leaves out leaves at random, and finds other ground beside a map.
    assert!((0..2).all(|half| wild[half] > 10.0 && mapped[half] > 0.6 * wild[half]), "{wild:?}, {mapped:?}");
}

const WRAPPED: &str = "
    local wrapped, methods = {}, getmetatable(core.get_voxel_manip())
    for name in ('set_node add_node swap_node remove_node bulk_set_node place_schematic spawn_tree delete_area'):gmatch('%S+') do
        wrapped[#wrapped + 1] = debug.getinfo(core[name], 'S').what ~= 'C' and name or nil
    end
    sleep(0.1)
    return #wrapped + (debug.getinfo(methods.write_to_map, 'S').what ~= 'C' and 1 or 0)";

fn only_a_world_that_needs_it_is_wrapped(engine: &Engine) {
    for mapgen in ["singlenode", "v7"] {
        let world = World::new(engine, mapgen);
        let mut server = world.start();
        server.emerge(FIRST_CHUNK);
        assert_eq!(server.lua::<i32>(WRAPPED), 0);
        server.load("map.png size=20");
        let needs_all = mapgen == "v7" && server.lua::<bool>("return core.ipc_set == nil");
        // Singlenode needs to know of deletions.
        assert_eq!(server.lua::<i32>(WRAPPED), if needs_all { 9 } else { i32::from(mapgen == "singlenode") });
    }
}

fn a_wrapper_takes_what_the_engine_takes_and_keeps_little(engine: &Engine) {
    let world = with_map(wooded(engine, "v7"), &lawn(100), "", false);
    let mut server = world.start();
    server.emerge(FIRST_CHUNK);
    // Current engines refuse text by themselves.
    server.run(
        "local takes_text = pcall(core.get_node, {x = '5', y = '25', z = '5'}) and not core.ipc_set
        local function at(x) return takes_text and {x = tostring(x), y = '25', z = '5'} or vector.new(x, 25, 5) end
        assert(core.set_node(at(5), {name = 'default:brick'}) == true)
        core.bulk_set_node({at(6)}, {name = 'default:brick'})
        assert(core.place_schematic(vector.new(7, 25, 5), {size = {x = 1, y = 1, z = 1}, data = {{name = 'default:brick'}}}))
        assert(#core.find_nodes_in_area(vector.new(0, 25, 5), vector.new(9, 25, 5), 'default:brick') == 3)
        assert(not pcall(core.set_node, 'nowhere', {name = 'default:brick'}))",
    );
    let kilobytes: f64 = server.lua(
        "collectgarbage()
        local before, node = collectgarbage('count'), {name = 'default:cobble'}
        for index = 0, 99999 do
            core.set_node(vector.new(index % 80 - 32, -1 - math.floor(index / 6400), math.floor(index / 80) % 80 - 32), node)
        end
        collectgarbage()
        return collectgarbage('count') - before",
    );
    assert!(kilobytes < 500.0, "{kilobytes}");
    assert_clean_log(&server.stop());
}
