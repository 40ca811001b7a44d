//! A load over land that exists, and its undo.

use crate::{TIME_STEPS, medians_of, print_figure, print_ratio, world};
use imagemap_tools::{Area, Engine, Server, project};

/// All that the sample owns at `size=1000`, with its rim.
const REACH: Area = Area { min: [-501, -64, -501], max: [500, 258, 500] };

/// The milliseconds of the whole job, and of its longest step.
fn timed(server: &mut Server, command: &str, answer: &str) -> [f64; 2] {
    server.lua(&format!(
        "longest_step = 0
        local before = core.get_us_time()
        assert(chat('/imagemap {command}'):find('{answer}'))
        return {{(core.get_us_time() - before) / 1e3, longest_step}}"
    ))
}

pub fn run(engine: &Engine) {
    let [generation, load, undo, shared_load, load_step, shared_undo, undo_step] = medians_of(1, || {
        let world = world(engine, "v7");
        world.uninstall();
        let mut server = world.start();
        let generation = server.emerge(REACH).as_secs_f64() * 1e3;
        server.stop();
        world.install(&project("dist/imagemap"));
        let mut server = world.start();
        let [load, _] = timed(&mut server, "load map.png size=1000", "Loaded");
        let [undo, _] = timed(&mut server, "undo", "Undid");
        server.stop();
        let mut server = world.start();
        server.run(TIME_STEPS);
        let [shared_load, load_step] = timed(&mut server, "load map.png", "Loaded");
        let [shared_undo, undo_step] = timed(&mut server, "undo", "Undid");
        [generation, load, undo, shared_load, load_step, shared_undo, undo_step]
    });
    print_ratio("load 1,000² over v7 land, with nobody online", "v7 generating it", [load, generation], "ms");
    print_ratio("undo that load", "v7 generating it", [undo, generation], "ms");
    for (work, time, step) in [
        ("load 384² over v7 land, with a player online", shared_load, load_step),
        ("undo that load", shared_undo, undo_step),
    ] {
        print_figure(work, format!("{:.1} s, longest step {step:.0} ms", time / 1e3));
    }
}
