//! What a player sees while a load is under way.

use imagemap_tests::checks::assert_clean_log;
use imagemap_tests::client::Client;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::{GREEN, plain};
use imagemap_tools::{Server, World};

tests![the_land_changes_outwards_from_the_caller_or_the_arrival, the_bar_rises_while_a_ring_is_generated];

const NOTE_WRITES: &str = "
    local manip = getmetatable(core.get_voxel_manip())
    local write = manip.write_to_map
    function manip:write_to_map(...)
        local min = self:get_emerged_area()
        table.insert(written or {}, {min.x - (min.x + 32) % 80, min.z - (min.z + 32) % 80})
        return write(self, ...)
    end";

/// The corners of the columns of chunks that a command writes into, in that order.
fn columns(server: &mut Server, command: &str, caller: &str) -> Vec<[i32; 2]> {
    let mut written: Vec<_> =
        server.lua(&format!("written = {{}} chat('/imagemap {command}', '{caller}') return written"));
    written.dedup();
    written
}

#[track_caller]
fn assert_go_outwards(columns: &[[i32; 2]], from: [i32; 2]) {
    let gap = |at: i32, corner: i32| (at - at.clamp(corner, corner + 79)).pow(2);
    let distances = Vec::from_iter(columns.iter().map(|[x, z]| gap(from[0], *x) + gap(from[1], *z)));
    assert!(distances.len() >= 9 && distances[0] == 0 && distances.is_sorted(), "{columns:?}");
}

fn the_land_changes_outwards_from_the_caller_or_the_arrival() {
    let mut world = World::new(&system_engine(), "v7");
    world.set("default_privs", "interact, imagemap");
    world.set("max_block_generate_distance", 0);
    let mut server = world.start_with("lawn.png", &plain(180, 180, GREEN));
    server.run("emerge(vector.new(-110, -100, -110), vector.new(120, 280, 120))");
    server.run(NOTE_WRITES);
    assert_go_outwards(&columns(&mut server, "load lawn.png", "admin"), [0, 0]);

    let _client = Client::join(&mut server, "child");
    server.run("sleep(2) player:set_pos(vector.new(-70, 14.5, 60)) sleep(2)");
    assert_go_outwards(&columns(&mut server, "load lawn.png height=50", "child"), [-70, 60]);
    assert_clean_log(&server.stop());
}

fn the_bar_rises_while_a_ring_is_generated() {
    let world = World::new(&system_engine(), "v7");
    let mut server = world.start_with("lawn.png", &plain(100, 100, GREEN));
    let shown: Vec<i32> = server.lua(
        "local shown, command = {}, core.registered_chatcommands.imagemap.func
        command('admin', 'load lawn.png height=120 blend=auto')
        wait_for(function()
            local status = in_english(select(2, command('admin', 'status')))
            shown[#shown + 1] = tonumber(status:match('Measuring the land around: (%d+)%%'))
            return not imagemap.status().busy
        end)
        return shown",
    );
    let is_midway = |percent: &i32| (10..85).contains(percent);
    assert!(shown.is_sorted() && shown.iter().any(is_midway), "{shown:?}");
}
