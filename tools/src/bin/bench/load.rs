//! A load over land that exists.

use crate::{TIME_STEPS, medians, print_figure, print_ratio, world};
use imagemap_tools::{Area, Engine, project};

/// All that the sample owns at `size=1000`, with its rim.
const REACH: Area = Area { min: [-501, -64, -501], max: [500, 258, 500] };

const TIMED_LOAD: &str = "
    local before = core.get_us_time()
    assert(chat('/imagemap load map.png size=1000'):find('Loaded'))
    return {(core.get_us_time() - before) / 1e3, longest_step}";

pub fn run(engine: &Engine) {
    let [load, generation, longest_step] = medians(|| {
        let world = world(engine, "v7");
        world.uninstall();
        let mut server = world.start();
        let generation = server.emerge(REACH).as_secs_f64() * 1e3;
        server.stop();
        world.install(&project("dist/imagemap"));
        let [load, longest_step] = world.start().lua(&format!("{TIME_STEPS} {TIMED_LOAD}"));
        [load, generation, longest_step]
    });
    print_ratio("load 1,000² over v7 land", "v7 generating it", [load, generation], "ms");
    print_figure("the mod's longest server step in that", format!("{longest_step:.0} ms"));
}
