//! `make bench`: times the mod beside the engine's own work, in one run, and prints the ratios.

use imagemap_tools::{Area, Engine, Server, World};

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
    println!("\nThe mod's longest server step in that load: {longest_step:.0} ms");
}
