//! `make bench`: times the mod beside the engine's own work, in one run, and prints the ratios.
//! The arguments choose among its parts.

mod build;
mod chunks;
mod import;
mod load;
mod program;
mod repaint;
mod towns;
mod waiting;

use imagemap_tools::{Engine, World, real_inputs};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

/// From then on, the mod's callbacks see a player online, far away, and `longest_step` is the most milliseconds that
/// they have taken together in one step. `steps` lists those of every step. A real client would take a core for its drawing.
/// `visitor` may be set to that player's name.
const TIME_STEPS: &str = "
    longest_step, steps = 0, {}
    local this_step, real_players = 0, core.get_connected_players
    local player = {
        get_player_name = function() return visitor or 'visitor' end,
        get_pos = function() return vector.new(9000, 0, 0) end,
    }
    local function one_player() return {player} end
    for place, step in ipairs(core.registered_globalsteps) do
        local origin = core.callback_origins[step]
        if origin.mod == 'imagemap' then
            local function timed(...)
                local before = core.get_us_time()
                core.get_connected_players = one_player
                step(...)
                core.get_connected_players = real_players
                this_step = this_step + (core.get_us_time() - before) / 1e3
                longest_step = math.max(longest_step, this_step)
            end
            core.registered_globalsteps[place], core.callback_origins[timed] = timed, origin
        end
    end
    local function end_step() steps[#steps + 1], this_step = this_step, 0 end
    table.insert(core.registered_globalsteps, end_step)
    core.callback_origins[end_step] = {mod = 'driver'}";

fn gdal(program: &str, options: &str, files: [&Path; 2]) {
    let mut command = Command::new(program);
    command.arg("-q").args(options.split(' ').map(|word| word.replace('~', " "))).args(files);
    assert!(command.status().unwrap().success());
}

fn timed(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1e3
}

fn tries() -> usize {
    std::env::var("TRIES").ok().and_then(|tries| tries.parse().ok()).unwrap_or(3).max(1)
}

fn real_input(name: &str) -> PathBuf {
    let path = real_inputs().join(name);
    assert!(path.exists(), "The benchmark needs {}.", path.display());
    path
}

/// A world with the engine's own step length, since a job has to share each server step.
fn world(engine: &Engine, mapgen: &str) -> World {
    let mut world = World::new(engine, mapgen);
    world.set("num_emerge_threads", 1);
    world.set("dedicated_server_step", 0.09);
    world.set("liquid_update", 1);
    world.set("sqlite_synchronous", 2);
    world
}

/// The median of each figure. A try measures a row and its baseline back to back, so both meet the same noise.
fn medians<const N: usize>(mut measure: impl FnMut() -> [f64; N]) -> [f64; N] {
    let tries: Vec<_> = (0..tries()).map(|_| measure()).collect();
    std::array::from_fn(|figure| {
        let mut values: Vec<_> = tries.iter().map(|figures| figures[figure]).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    })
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
            "chunks" => {
                chunks::run_surface(engine, "system engine");
                let current =
                    Engine::current().expect("current Luanti is not unpacked; see tools/get-luanti");
                chunks::run_surface(&current, "current Luanti");
            }
            "overheads" => chunks::run_overheads(engine),
            "towns" => towns::run(engine),
            "build" => build::run(),
            "load" => load::run(engine),
            "waiting" => waiting::run(engine),
            "program" => program::run(),
            "import" => import::run(engine),
            "repaint" => repaint::run(engine),
            "large" => import::run_large(engine),
            other => {
                panic!(
                    "There is no part \"{other}\". Choose among chunks, overheads, waiting, load, program, import, towns, repaint, build and large."
                )
            }
        }
    }
}
