//! A load over land that exists, and its undo.

use crate::{TIME_STEPS, medians, print_figure, print_ratio, timed, world};
use imagemap_tools::{Area, Engine, Server, World, project};

/// All that the sample owns at `size=1000`, with its rim.
const REACH: Area = Area { min: [-501, -64, -501], max: [500, 258, 500] };

/// A v7 world with no mod, and the milliseconds that this area of it took to generate.
pub fn generated(engine: &Engine, area: Area) -> (World, f64) {
    let world = world(engine, "v7");
    world.uninstall();
    let mut server = world.start();
    let generation = server.emerge(area).as_secs_f64() * 1e3;
    server.stop();
    (world, generation)
}

fn load_and_undo(server: &mut Server, options: &str) -> [f64; 2] {
    [
        timed(|| drop(server.load(&format!("map.png {options}")))),
        timed(|| assert!(server.chat("/imagemap undo").contains("Undid"))),
    ]
}

pub fn run(engine: &Engine) {
    let (world, generation) = generated(engine, REACH);
    world.install(&project("dist/imagemap"));
    let mut server = world.start();
    let [load, undo] = load_and_undo(&mut server, "size=1000");
    print_ratio("load 1,000² over v7 land, with nobody online", "v7 generating it", [load, generation], "ms");
    print_ratio("undo that load", "v7 generating it", [undo, generation], "ms");
    server.stop();

    let mut server = world.start();
    server.run(TIME_STEPS);
    let [load, undo] = medians(|| load_and_undo(&mut server, ""));
    // Of all the tries: a step waits for the disk, and a median would hide how long that can take.
    let steps: Vec<f64> = server.lua("table.sort(steps) return steps");
    let [usual, rare, longest] =
        [0.99, 0.999, 1.0].map(|share| steps[(steps.len() as f64 * share).ceil() as usize - 1]);
    print_figure("load 384² over v7 land, with another player online", format!("{:.1} s", load / 1e3));
    print_figure("undo that load", format!("{:.1} s", undo / 1e3));
    print_figure(
        &format!("the {} steps of those", steps.len()),
        format!("99% within {usual:.0} ms, 99.9% within {rare:.0} ms, longest {longest:.0} ms"),
    );
}
