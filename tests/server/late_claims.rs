//! Claims that are made while a job runs, and small ones that a mod can list.

use crate::history::with_lawn;
use crate::protection::{claim_for, with_protector};
use imagemap_tests::checks::*;
use imagemap_tools::{Area, Engine, World};

on_both_engines!(
    a_claim_during_a_job_stops_it,
    a_claim_that_an_undo_brings_back_does_not_stop_it,
    no_listed_area_is_too_small,
);

/// Two chunks, which meet between Z -33 and -32. A job takes the northern one first.
const LAND: Area = Area { min: [-32, -20, -60], max: [20, 20, 20] };
const LOAD: &str = "/imagemap load lawn.png at=0,-25";

/// Calls `act` between two slices of a job, as soon as the northern chunk has its grass.
const HALFWAY: &str = "
    local find = core.find_nodes_with_meta
    function core.find_nodes_with_meta(...)
        if core.get_node(vector.new(0, 14, -31)).name ~= 'air' then
            core.find_nodes_with_meta = find
            act()
        end
        return find(...)
    end";

fn a_claim_during_a_job_stops_it(engine: &Engine) {
    let world = with_protector(with_lawn(World::new(engine, "singlenode"), 50));
    let mut server = world.start();
    server.emerge(LAND);
    // The first is in land that is still to come. The second is on new land, and reaches into the next chunk.
    for z in [-45, -31] {
        server.run(&format!(
            "pos = vector.new(0, 15, {z})
            function act()
                core.set_node(pos, {{name = 'protector:protect'}})
                core.get_meta(pos):set_string('owner', 'Ada')
                core.set_node(vector.offset(pos, 1, 0, 0), {{name = 'default:chest'}})
            end
            {HALFWAY}"
        ));
        assert_says(&server.chat(LOAD), &["owned by Ada", "as it was before"]);
        assert!(server.status()["maps"].is_null());
        assert_nodes(&server.read(LAND), |pos| match pos {
            [0, 15, at] if at == z => Some("protector:protect"),
            [1, 15, at] if at == z => Some("default:chest"),
            _ => Some("air"),
        });
        server.run(
            "assert(core.get_meta(pos):get_string('owner') == 'Ada')
            assert(core.get_meta(vector.offset(pos, 1, 0, 0)):get_inventory():get_size('main') == 32)
            core.bulk_set_node({pos, vector.offset(pos, 1, 0, 0)}, {name = 'air'})",
        );
    }
}

fn a_claim_that_an_undo_brings_back_does_not_stop_it(engine: &Engine) {
    let world = with_protector(with_lawn(World::new(engine, "singlenode"), 40));
    let mut server = world.start();
    server.run(&claim_for("Ada", [0, 16, 0]));
    server.run("core.set_player_privs('admin', {imagemap = true, protection_bypass = true})");
    server.load("lawn.png force=true");
    assert_says(&server.chat("/imagemap undo"), &["Undid"]);
}

/// As much of the areas mod as matters here. It is slow to answer, as on a server with many claims.
const AREAS: &str = "
    rawset(_G, 'areas', {areas = {}})
    function areas:getNodeOwners(pos)
        local owners, started = {}, core.get_us_time()
        for _, area in pairs(self.areas) do
            local is_inside = vector.equals(pos, (vector.sort(select(2, vector.sort(pos, area.pos1)), area.pos2)))
            owners[#owners + 1] = is_inside and area.owner or nil
        end
        repeat until core.get_us_time() > started + 20
        return owners
    end
    function core.is_protected(pos, name)
        return (areas:getNodeOwners(pos)[1] or name) ~= name
    end
    function claim(x, y, z, side, height)
        areas.areas = {{owner = 'Ada', pos1 = vector.new(x, y, z), pos2 = vector.new(x + side - 1, y + height - 1, z + side - 1)}}
    end";

fn no_listed_area_is_too_small(engine: &Engine) {
    let world = with_lawn(World::new(engine, "singlenode"), 50);
    let mut server = world.start();
    server.run(AREAS);
    for claim in ["101, 13, 57, 4, 4", "101, -31000, 57, 4, 62000", "7, 14, 7, 1, 1"] {
        server.run(&format!("claim({claim})"));
        assert_says(
            &server.chat("/imagemap load lawn.png size=3000"),
            &["owned by Ada", "Nothing was changed"],
        );
    }
    server.run("areas.areas = {}");
    server.emerge(LAND);
    server.run(&format!("function act() claim(7, 14, -45, 1, 1) end {HALFWAY}"));
    assert_says(&server.chat(LOAD), &["(7,14,-45), owned by Ada", "as it was before"]);
}
