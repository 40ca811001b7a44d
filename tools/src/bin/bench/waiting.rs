//! How long a player waits for a load, with the real client.

use crate::load::generated;
use crate::{medians, print_figure, print_ratio};
use imagemap_tools::{Area, Client, Engine, project};

/// The milliseconds until the job has ended, and until the step after its last write within 24 nodes of the caller.
/// Then the longest time from one step to the next, which is as long as Cancel can go unheard.
const TIME_A_LOAD: &str = "
    local manip, here, underfoot = getmetatable(core.get_voxel_manip()), player:get_pos(), nil
    local write = manip.write_to_map
    function manip:write_to_map(...)
        local min, max = self:get_emerged_area()
        if min.x <= here.x + 24 and max.x >= here.x - 24 and min.z <= here.z + 24 and max.z >= here.z - 24 then
            core.after(0, function() underfoot = core.get_us_time() end)
        end
        return write(self, ...)
    end
    local started = core.get_us_time()
    local last, longest = started, 0
    local function note_step()
        longest, last = math.max(longest, core.get_us_time() - last), core.get_us_time()
        core.after(0, note_step)
    end
    note_step()
    assert(chat('/imagemap load ' .. file, 'caller'):find('Loaded'))
    return {(core.get_us_time() - started) / 1e3, (underfoot - started) / 1e3, longest / 1e3}";

/// Where four chunks meet, all of which have ground near the caller.
const STAND: &str = "
    core.set_player_privs('caller', {imagemap = true, interact = true})
    player:set_pos(vector.new(40, core.get_spawn_level(40, 40) or 60, 40)) sleep(8)";

fn reach(width: i32, length: i32) -> Area {
    Area { min: [-width / 2, -64, -length / 2], max: [(width - 1) / 2, 256, (length - 1) / 2] }
}

/// Those three times, and that of v7 for the map's area. `existing` is the land that is there before.
fn load(engine: &Engine, file: &str, existing: Area) -> [f64; 4] {
    let (world, generation) = generated(engine, existing);
    world.install(&project("dist/imagemap"));
    let mut server = world.start();
    let client = Client::join(&mut server, "caller", None).expect("the client or Xvfb is not installed");
    server.run(STAND);
    let [whole, underfoot, deaf] = server.lua(&format!("local file = '{file}' {TIME_A_LOAD}"));
    let [width, _, length] = server.bounds().size();
    drop((client, server));
    let own = reach(width, length);
    [
        whole,
        underfoot,
        deaf,
        if own.size() == existing.size() { generation } else { generated(engine, own).1 },
    ]
}

pub fn run(engine: &Engine) {
    for (map, file, existing) in [
        ("384²", "map.png", reach(384, 384)),
        ("a drawing with its apron", "treasure-island.png", reach(900, 740)),
    ] {
        let [whole, underfoot, deaf, v7] = medians(|| load(engine, file, existing));
        print_ratio(
            &format!("load {map} over v7 land, with only its caller"),
            "v7 generating it",
            [whole, v7],
            "ms",
        );
        print_ratio("until the ground around that caller is done", "the same", [underfoot, v7], "ms");
        print_figure("the longest that Cancel would have gone unheard", format!("{deaf:.0} ms"));
    }
}
