//! `make bench`: times the mod beside the engine's own work, in one run, and prints the ratios.

use imagemap_tools::valley::{self, Valley};
use imagemap_tools::{Area, Engine, Server, World};
use std::process::Command;
use std::time::Instant;

const TRIES: usize = 3;

/// 100 chunks at the surface.
const SURFACE: Area = Area { min: [-432, -32, -432], max: [367, 47, 367] };
const SAMPLE_OVER_SURFACE: &str = "map.png size=800 at=-32,-32";

/// All that a map 400 nodes wide owns.
const OWNED: Area = Area { min: [-192, -64, -192], max: [207, 258, 207] };

/// Times each of the mod's own steps while it loads, and gives the whole time and the longest step.
const TIMED_LOAD: &str = "
    local longest = 0
    for place, step in ipairs(core.registered_globalsteps) do
        if core.callback_origins[step].mod == 'imagemap' then
            core.registered_globalsteps[place] = function(...)
                local before = core.get_us_time()
                step(...)
                longest = math.max(longest, core.get_us_time() - before)
            end
            core.callback_origins[core.registered_globalsteps[place]] = core.callback_origins[step]
        end
    end
    local before = core.get_us_time()
    assert(chat('/imagemap load map.png size=400 at=8,8'):find('Loaded'))
    return {(core.get_us_time() - before) / 1e3, longest / 1e3}";

fn world(engine: &Engine, mapgen: &str) -> World {
    let mut world = World::new(engine, mapgen);
    world.set("num_emerge_threads", 1);
    world
}

fn milliseconds(server: &mut Server, area: Area) -> f64 {
    server.emerge(area).as_secs_f64() * 1e3
}

fn without_the_mod(engine: &Engine, mapgen: &str, area: Area) -> f64 {
    let world = world(engine, mapgen);
    world.uninstall();
    milliseconds(&mut world.start(), area)
}

fn with_a_map(engine: &Engine, area: Area) -> f64 {
    let world = world(engine, "singlenode");
    let mut server = world.start();
    server.load(SAMPLE_OVER_SURFACE);
    milliseconds(&mut server, area)
}

/// The median of each figure. A try measures a row and its baseline back to back, so both meet the same noise.
fn medians<const N: usize>(mut measure: impl FnMut() -> [f64; N]) -> [f64; N] {
    let tries: Vec<_> = (0..TRIES).map(|_| measure()).collect();
    std::array::from_fn(|figure| {
        let mut values: Vec<_> = tries.iter().map(|figures| figures[figure]).collect();
        values.sort_by(f64::total_cmp);
        values[TRIES / 2]
    })
}

fn print_row(work: &str, baseline: &str, [ours, theirs]: [f64; 2]) {
    println!("| {work} | {ours:.0} ms | {baseline} | {theirs:.0} ms | {:.2}× |", ours / theirs);
}

/// Elevation of 10 m cells in degrees, as tiled LZW floats, with cover: 6,000² cells for 100 million columns.
fn write_large_place(world: &World) {
    let valley = Valley::new(0);
    let mirrored = |metres: f64, length: f64| (metres % (2.0 * length) - length).abs();
    let at = |x: f64, y: f64| (mirrored(x, valley::WIDTH), mirrored(y, valley::LENGTH));
    let write = |name: &str, cell: f64, value: &dyn Fn((f64, f64)) -> f64, options: &[&str]| {
        let (side, period) = (
            (60_000.0 / cell) as usize,
            [valley::WIDTH, valley::LENGTH].map(|length| (2.0 * length / cell) as usize),
        );
        let centre = |index: usize| (index as f64 + 0.5) * cell;
        let row = |row| {
            (0..period[0])
                .flat_map(|column| (value(at(centre(column), centre(row))) as f32).to_le_bytes())
                .collect::<Vec<_>>()
        };
        let rows: Vec<Vec<u8>> =
            (0..period[1]).map(|number| row(number).into_iter().cycle().take(4 * side).collect()).collect();
        world.write("large.flt", rows.iter().cycle().take(side).flatten().copied().collect::<Vec<_>>());
        let degrees = cell / 111_000.0;
        world.write("large.hdr", format!("ncols {side}\nnrows {side}\nxllcorner 0\nyllcorner 0\ncellsize {degrees}\nbyteorder LSBFIRST\n"));
        let mut command = Command::new("gdal_translate");
        command.args(["-q", "-a_srs", "EPSG:4326", "-co", "TILED=YES", "-co", "COMPRESS=LZW"]).args(options);
        assert!(command.arg(world.path("large.flt")).arg(world.path(name)).status().unwrap().success());
    };
    std::fs::create_dir_all(world.path("imagemap")).unwrap();
    write("imagemap/elevation.tif", 10.0, &|(x, y)| valley.elevation(x, y), &[]);
    write("imagemap/cover.tif", 30.0, &|(x, y)| valley.cover(x, y), &["-ot", "Byte"]);
}

fn timed(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1e3
}

/// The import's time, GDAL's time for the same grid, the import's extra memory in MB, and its bytes a column.
fn import_large_place(world: &World) -> [f64; 4] {
    let mut server = world.start();
    let (memory, ours) =
        (server.peak_megabytes(), timed(|| drop(server.load("elevation.tif cover=cover.tif"))));
    let [width, _, length] = server.bounds().size();
    let warp = |(name, method): (&str, &str)| {
        let mut command = Command::new("gdalwarp");
        command
            .args(
                "-q -overwrite -multi -wo NUM_THREADS=2 -co TILED=YES -co COMPRESS=ZSTD -tr 6 6 -r"
                    .split(' '),
            )
            .arg(method);
        command.args(["-t_srs", "+proj=tmerc +lat_0=0.27 +lon_0=0.27 +datum=WGS84"]);
        assert!(command.arg(world.path(name)).arg(world.path("warped.tif")).status().unwrap().success());
    };
    let theirs = timed(|| {
        [("imagemap/elevation.tif", "cubic"), ("imagemap/cover.tif", "near")].into_iter().for_each(warp)
    });
    let stored = std::fs::read_dir(world.path("imagemap_store/maps"))
        .unwrap()
        .map(|file| file.unwrap().metadata().unwrap().len());
    [ours, theirs, server.peak_megabytes() - memory, stored.max().unwrap() as f64 / f64::from(width * length)]
}

fn main() {
    let engine = &Engine::system().expect("no Minetest or Luanti server is installed");
    println!("| work | time | baseline | time | ratio |\n| --- | --- | --- | --- | --- |");
    let outside = Area { min: [1568, -32, -432], max: [2367, 47, 367] };
    for (work, area, mapgen) in [
        ("100 surface chunks", SURFACE, "v7"),
        ("100 chunks of a map's sky", SURFACE.with_y(128, 207), "singlenode"),
        ("100 chunks outside every map", outside, "singlenode"),
    ] {
        let figures = medians(|| [with_a_map(engine, area), without_the_mod(engine, mapgen, area)]);
        print_row(work, &format!("{mapgen}, no mod"), figures);
    }

    let [load, generation, longest_step] = medians(|| {
        let world = world(engine, "v7");
        let mut server = world.start();
        server.emerge(OWNED.grown(1));
        let [load, longest_step] = server.lua(TIMED_LOAD);
        drop(server);
        [load, without_the_mod(engine, "v7", OWNED.grown(1)), longest_step]
    });
    print_row("load 400² over generated v7 land", "v7 generating that land", [load, generation]);

    let large = world(engine, "singlenode");
    write_large_place(&large);
    let [import, warp, megabytes, bytes] = medians(|| import_large_place(&large));
    print_row("import 100 million columns", "gdalwarp to the same grid", [import, warp]);
    println!(
        "\nThat import's extra peak memory: {megabytes:.0} MB. Its stored size: {bytes:.2} bytes a column."
    );
    println!("The mod's longest server step in the load over v7: {longest_step:.0} ms");
}
