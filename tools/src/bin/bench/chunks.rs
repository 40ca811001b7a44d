//! How long new chunks take.

use crate::{medians_of, print_figure, print_ratio, real_input, world};
use imagemap_tools::{Area, Engine, Pos, Server, World, cli, copy_folder};

/// A try lasts only seconds, and varies by a fifth.
const TRIES: usize = 7;

/// The chunks at sea level that hold the most of Block Island's land, by their centres.
const LAND_CHUNKS: &str = "
    local map, chunks = imagemap.status().maps[1], {}
    for z = -792, 808, 80 do
        for x = -552, 568, 80 do
            local land = 0
            for place = 0, 63 do
                local lat, lon = imagemap.to_latlon(vector.new(x - 35 + place % 8 * 10, 0, z - 35 + math.floor(place / 8) * 10))
                local ground = lat and imagemap.from_latlon(lat, lon)
                land = land + (ground and ground.y > 1 and 1 or 0)
            end
            chunks[#chunks + 1] = {-land, x, z}
        end
    end
    return chunks";

fn milliseconds(server: &mut Server, chunks: &[Pos]) -> f64 {
    let list: String = chunks.iter().map(|[x, y, z]| format!("vector.new({x}, {y}, {z}), ")).collect();
    server.lua(&format!(
        "local chunks, started, left, ended = {{{list}}}, core.get_us_time(), {}
        for _, pos in ipairs(chunks) do
            core.emerge_area(pos, pos, function(_, action)
                assert(action == core.EMERGE_GENERATED)
                left, ended = left - 1, core.get_us_time()
            end)
        end
        wait_for(function() return left == 0 end)
        return (ended - started) / 1e3",
        chunks.len()
    ))
}

fn with_block_island<T>(world: World, work: impl FnOnce(&mut Server) -> T) -> T {
    copy_folder(&real_input("block-island"), &world.path("imagemap"));
    let mut server = world.start();
    server.load("elevation.tif cover=landcover.tif");
    work(&mut server)
}

/// With no library, and no trust.
fn with_pack(engine: &Engine) -> World {
    let world = world(engine, "singlenode");
    world.uninstall();
    let mut command = cli();
    command.args(["pack", "elevation.tif", "cover=landcover.tif", "-o"]).arg(world.path("worldmods/island"));
    assert!(command.current_dir(real_input("block-island")).output().unwrap().status.success());
    world
}

pub fn run(engine: &Engine) {
    let mut land: Vec<Pos> = with_block_island(world(engine, "singlenode"), |server| server.lua(LAND_CHUNKS));
    land.sort();
    let mut surface: Vec<_> = land[..100].iter().map(|&[_, x, z]| [x, 8, z]).collect();
    surface.sort_by_key(|chunk| (chunk[2], chunk[0]));
    let [packed, bare, bytes] = medians_of(TRIES, || {
        let (packed, bare) = (with_pack(engine), world(engine, "v7"));
        bare.uninstall();
        let files = packed.path("worldmods/island").read_dir().unwrap();
        let bytes = files.map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>();
        let [packed, bare] = [&packed, &bare].map(|world| milliseconds(&mut world.start(), &surface));
        [packed, bare, bytes as f64]
    });
    print_ratio("100 surface chunks of Block Island's pack", "v7, no mod", [packed, bare], "ms");
    print_figure("that pack's size", format!("{:.1} MB", bytes / 1e6));
    let routes = medians_of(TRIES, || {
        let [program, library] = [(); 2].map(|()| world(engine, "singlenode"));
        program.install_with_program();
        [program, library].map(|world| with_block_island(world, |server| milliseconds(server, &surface)))
    });
    print_ratio("100 surface chunks through the program", "through the library", routes, "ms");
    let spread =
        |area: Area| area.positions().map(|chunk| chunk.map(|axis| axis * 80 + 8)).collect::<Vec<_>>();
    for (work, chunks, mapgen) in [
        ("100 surface chunks of Block Island", surface, "v7"),
        ("200 chunks of its sky", spread(Area { min: [-5, 1, -5], max: [4, 2, 4] }), "singlenode"),
        ("200 chunks outside it", spread(Area { min: [25, 0, -5], max: [34, 1, 4] }), "singlenode"),
    ] {
        let figures = medians_of(TRIES, || {
            let (ours, bare) = (
                with_block_island(world(engine, "singlenode"), |server| milliseconds(server, &chunks)),
                world(engine, mapgen),
            );
            bare.uninstall();
            [ours, milliseconds(&mut bare.start(), &chunks)]
        });
        print_ratio(work, &format!("{mapgen}, no mod"), figures, "ms");
    }
}
