//! A load over land that exists, and its undo.

use crate::{TIME_STEPS, medians, print_figure, print_ratio, world};
use imagemap_tools::{Area, Engine, Server, project};

/// All that the sample owns at `size=1000`, with its rim.
const REACH: Area = Area { min: [-501, -64, -501], max: [500, 258, 500] };

/// The milliseconds of the whole job, of its longest step, and of its 99th percentile step.
fn timed(server: &mut Server, command: &str, answer: &str) -> [f64; 3] {
    server.lua(&format!(
        "longest_step, steps = 0, {{0}}
        local before = core.get_us_time()
        assert(chat('/imagemap {command}'):find('{answer}'))
        local took = (core.get_us_time() - before) / 1e3
        table.sort(steps)
        return {{took, longest_step, steps[math.ceil(#steps * 0.99)]}}"
    ))
}

pub fn run(engine: &Engine) {
    let world = world(engine, "v7");
    world.uninstall();
    let mut server = world.start();
    let generation = server.emerge(REACH).as_secs_f64() * 1e3;
    server.stop();
    world.install(&project("dist/imagemap"));
    let mut server = world.start();
    let [load, ..] = timed(&mut server, "load map.png size=1000", "Loaded");
    let [undo, ..] = timed(&mut server, "undo", "Undid");
    server.stop();
    let mut server = world.start();
    server.run(TIME_STEPS);
    // A step waits for the disk, and a median would hide how long that can take.
    let mut worst = [0f64; 2];
    let shared = medians(|| {
        let [a, b, c] = timed(&mut server, "load map.png", "Loaded");
        let [d, e, f] = timed(&mut server, "undo", "Undid");
        worst = [worst[0].max(b), worst[1].max(e)];
        [a, b, c, d, e, f]
    });
    print_ratio("load 1,000² over v7 land, with nobody online", "v7 generating it", [load, generation], "ms");
    print_ratio("undo that load", "v7 generating it", [undo, generation], "ms");
    let works = ["load 384² over v7 land, with a player online", "undo that load"];
    for ((work, [time, longest, usual]), worst) in works.into_iter().zip(shared.as_chunks().0).zip(worst) {
        print_figure(
            work,
            format!(
                "{:.1} s, longest step {longest:.0} ms ({worst:.0} in the worst try), 99% within {usual:.0} ms",
                time / 1e3
            ),
        );
    }
}
