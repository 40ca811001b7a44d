//! How long new chunks take.

use crate::{gdal, medians, print_figure, print_ratio, real_input, towns};
use imagemap_tools::{Area, Engine, Server, World, cli, copy_folder};
use std::fs;

const BLOCK_ISLAND: &str = "elevation.tif cover=landcover.tif";
/// The south of the island, which has the most land.
const SOUTH: Area = hundred_chunks(-5, -8);
const MIDDLE: Area = hundred_chunks(-5, -5);

/// In each of 10 × 10 columns of chunks in the middle of Monaco, the corners of the chunk that has the ground.
const MONACO_CHUNKS: &str = "
    local middle, chunks = imagemap.from_latlon(43.7375, 7.4215), {}
    for place = 0, 99 do
        local column = vector.offset(middle, place % 10 * 80 - 360, 0, math.floor(place / 10) * 80 - 360)
        local corner = vector.apply(imagemap.from_latlon(imagemap.to_latlon(column)), function(axis)
            return axis - (axis + 32) % 80
        end)
        chunks[#chunks + 1] = {corner.x, corner.y, corner.z}
    end
    return chunks";

/// An area of 10 × 10 chunks at sea level. The arguments count chunks.
const fn hundred_chunks(west: i32, south: i32) -> Area {
    let min = [west * 80 - 32, -32, south * 80 - 32];
    Area { min, max: [min[0] + 799, 47, min[2] + 799] }
}

/// The engine saves by the clock, for most of a second. That would fall into some measurements and not into others.
fn without_saves(mut world: World) -> World {
    world.set("server_map_save_interval", 3600);
    world
}

fn world(engine: &Engine, mapgen: &str) -> World {
    without_saves(crate::world(engine, mapgen))
}

/// The time to generate the areas, with one `emerge_area` for each.
fn milliseconds(server: &mut Server, areas: &[Area]) -> f64 {
    let list: String = areas.iter().map(|area| format!("{{{area}}}, ")).collect();
    let chunks = areas.iter().map(|area| area.size().map(|side| side / 80).iter().product::<i32>());
    server.lua(&format!(
        "local areas, generated, left, ended = {{{list}}}, 0, {}
        local started = core.get_us_time()
        for _, area in ipairs(areas) do
            core.emerge_area(area[1], area[2], function(_, action, remaining)
                generated = generated + (action == core.EMERGE_GENERATED and 1 or 0)
                if remaining == 0 then left, ended = left - 1, core.get_us_time() end
            end)
        end
        wait_for(function() return left == 0 end)
        assert(generated == {}, generated .. ' chunks were new')
        return (ended - started) / 1e3",
        areas.len(),
        chunks.sum::<i32>()
    ))
}

fn with_block_island(engine: &Engine) -> World {
    let world = world(engine, "singlenode");
    copy_folder(&real_input("block-island"), &world.path("imagemap"));
    world
}

/// Block Island, with NLCD's denser town wherever it has any, and forest on all its other land.
fn with_forest_and_town(engine: &Engine) -> World {
    let world = with_block_island(engine);
    let [cover, cells] = ["imagemap/landcover.tif", "cover.bil"].map(|name| world.path(name));
    gdal("gdal_translate", "-of ENVI", [&cover, &cells]);
    let denser = |code: u8| match code {
        0..=12 | 41..=43 | 96.. => code,
        22..=24 => 23,
        21 | 90 | 95 => 41,
        71 | 81 => 42,
        _ => 43,
    };
    fs::write(&cells, Vec::from_iter(fs::read(&cells).unwrap().into_iter().map(denser))).unwrap();
    fs::remove_file(&cover).unwrap();
    gdal("gdal_translate", "-of GTiff", [&cells, &cover]);
    world
}

fn with_mod(world: World, arguments: &str, area: Area) -> f64 {
    let mut server = world.start();
    server.load(arguments);
    milliseconds(&mut server, &[area])
}

fn monaco(engine: &Engine) -> f64 {
    let world = without_saves(towns::with_town(engine, "monaco"));
    let mut server = world.start();
    server.load(towns::WITH_TOWN);
    let chunk = |min: [i32; 3]| Area { min, max: min.map(|axis| axis + 79) };
    let chunks: Vec<_> = server.lua::<Vec<_>>(MONACO_CHUNKS).into_iter().map(chunk).collect();
    milliseconds(&mut server, &chunks)
}

/// A world with no library, and no trusted mod.
fn without_mod(engine: &Engine, mapgen: &str, game: &str, pack: Option<&std::path::Path>, area: Area) -> f64 {
    let world = world(engine, mapgen);
    world.uninstall();
    world.use_game(game);
    pack.inspect(|pack| copy_folder(pack, &world.path("worldmods/island")));
    milliseconds(&mut world.start(), &[area])
}

/// The surface chunks of each kind of map.
pub fn run_surface(engine: &Engine, engine_name: &str) {
    let folder = tempfile::tempdir().unwrap();
    let (pack, mut command) = (folder.path().join("island"), cli());
    command.arg("pack").args(BLOCK_ISLAND.split(' ')).arg("-o").arg(&pack);
    assert!(command.current_dir(real_input("block-island")).output().unwrap().status.success());
    let [forest, island, drawing, v7, monaco, packed, devtest, devtest_v7] = medians(|| {
        [
            with_mod(
                with_forest_and_town(engine),
                &format!("{BLOCK_ISLAND} scale=3"),
                hundred_chunks(-5, -12),
            ),
            with_mod(with_block_island(engine), BLOCK_ISLAND, SOUTH),
            with_mod(world(engine, "singlenode"), "treasure-island.png rules=drawing size=1400", MIDDLE),
            without_mod(engine, "v7", "minetest", None, SOUTH),
            monaco(engine),
            without_mod(engine, "singlenode", "minetest", Some(&pack), SOUTH),
            without_mod(engine, "singlenode", "devtest", Some(&pack), SOUTH),
            without_mod(engine, "v7", "devtest", None, SOUTH),
        ]
    });
    for (work, figures) in [
        ("dense forest and town", [forest, v7]),
        ("Block Island", [island, v7]),
        ("a drawing", [drawing, v7]),
        ("Monaco", [monaco, v7]),
        ("Block Island's pack", [packed, v7]),
        ("that pack in devtest", [devtest, devtest_v7]),
    ] {
        print_ratio(&format!("{engine_name}: 100 surface chunks of {work}"), "v7, no mod", figures, "ms");
    }
    let bytes = pack.read_dir().unwrap().map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>();
    print_figure("that pack's size", format!("{:.1} MB", bytes as f64 / 1e6));
}

/// What the helper program costs, and what the mod costs where it has nothing to build.
pub fn run_overheads(engine: &Engine) {
    let (sky, outside) = (MIDDLE.with_y(48, 127), hundred_chunks(25, -5));
    let [program, library, sky, empty, outside] = medians(|| {
        let (program, library) = (with_block_island(engine), with_block_island(engine));
        program.install_with_program();
        [
            with_mod(program, BLOCK_ISLAND, SOUTH),
            with_mod(library, BLOCK_ISLAND, SOUTH),
            with_mod(with_block_island(engine), BLOCK_ISLAND, sky),
            without_mod(engine, "singlenode", "minetest", None, sky),
            with_mod(with_block_island(engine), BLOCK_ISLAND, outside),
        ]
    });
    print_ratio("Block Island through the helper program", "through the library", [program, library], "ms");
    print_ratio("100 chunks of its sky", "singlenode, no mod", [sky, empty], "ms");
    print_ratio("100 chunks outside it", "singlenode, no mod", [outside, empty], "ms");
}
