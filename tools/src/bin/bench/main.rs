//! `make bench`: times the mod beside the engine's own work, in one run, and prints the ratios.
//! The arguments choose among `chunks`, `load`, `import`, `repaint` and `large`.

mod chunks;
mod import;
mod load;
mod repaint;

use imagemap_tools::{Engine, World, real_inputs};
use std::path::PathBuf;

/// From then on, `longest_step` is the most milliseconds that the mod's own callback has taken in one step.
const TIME_STEPS: &str = "
    longest_step = 0
    for place, step in ipairs(core.registered_globalsteps) do
        if core.callback_origins[step].mod == 'imagemap' then
            core.registered_globalsteps[place] = function(...)
                local before = core.get_us_time()
                step(...)
                longest_step = math.max(longest_step, (core.get_us_time() - before) / 1e3)
            end
            core.callback_origins[core.registered_globalsteps[place]] = core.callback_origins[step]
        end
    end";

fn tries(usual: usize) -> usize {
    std::env::var("TRIES").ok().and_then(|tries| tries.parse().ok()).unwrap_or(usual).max(1)
}

fn real_input(name: &str) -> PathBuf {
    let path = real_inputs().join(name);
    assert!(path.exists(), "The benchmark needs {}.", path.display());
    path
}

/// With the engine's own pace, since a job has to share each server step.
fn world(engine: &Engine, mapgen: &str) -> World {
    let mut world = World::new(engine, mapgen);
    world.set("num_emerge_threads", 1);
    world.set("dedicated_server_step", 0.09);
    world.set("liquid_update", 1);
    world.set("sqlite_synchronous", 2);
    world
}

/// The median of each figure. A try measures a row and its baseline back to back, so both meet the same noise.
fn medians_of<const N: usize>(usual_tries: usize, mut measure: impl FnMut() -> [f64; N]) -> [f64; N] {
    let tries: Vec<_> = (0..tries(usual_tries)).map(|_| measure()).collect();
    std::array::from_fn(|figure| {
        let mut values: Vec<_> = tries.iter().map(|figures| figures[figure]).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    })
}

fn medians<const N: usize>(measure: impl FnMut() -> [f64; N]) -> [f64; N] {
    medians_of(3, measure)
}

fn print_ratio(work: &str, baseline: &str, [ours, theirs]: [f64; 2], unit: &str) {
    println!("| {work} | {ours:.0} {unit} | {baseline}: {theirs:.0} {unit} | {:.2}× |", ours / theirs);
}

fn print_figure(work: &str, figure: String) {
    println!("| {work} | {figure} | | |");
}

fn main() {
    let engine = &Engine::system().expect("no Minetest or Luanti server is installed");
    println!("| work | figure | baseline | ratio |\n| --- | --- | --- | --- |");
    for part in std::env::args().skip(1) {
        match part.as_str() {
            "chunks" => chunks::run(engine),
            "load" => load::run(engine),
            "import" => import::run(engine),
            "repaint" => repaint::run(engine),
            "large" => import::run_large(engine),
            other => {
                panic!("There is no part \"{other}\". Choose among chunks, load, import, repaint and large.")
            }
        }
    }
}
