//! Animals, boats, carts and dropped items end up on the new surface.

use imagemap_tests::checks::*;
use imagemap_tests::inputs::{BLUE, GREEN, plain, wooded};
use imagemap_tools::{Area, Engine, Server};

on_both_engines!(objects_follow_the_surface_with_or_without_anyone_near);

/// It has no gravity, so it is only ever where it was put. A label is what a sign shows its text with.
const ZOO: &str = "
    local function register(name, properties)
        core.register_entity(name, {initial_properties = properties})
    end
    register('zoo:sheep', {physical = true, collisionbox = {-0.4, -0.7, -0.4, 0.4, 0.3, 0.4}})
    register('zoo:label', {physical = false, collisionbox = {0, 0, 0, 0, 0, 0}})";

const HELPERS: &str = "
    function set_active(is_active)
        for y = -48, 112, 16 do
            (is_active and core.forceload_block or core.forceload_free_block)(vector.new(8, y, 8), true)
        end
        within(60, function() return (next(core.luaentities) ~= nil) == is_active end)
    end
    function bottoms()
        local all = {}
        for _, entity in pairs(core.luaentities) do
            all[entity.name] = entity.object:get_pos().y + entity.object:get_properties().collisionbox[2]
        end
        return all
    end";

#[track_caller]
fn assert_all_on(server: &mut Server, top: i32) {
    server.run(&format!(
        "within(30, function()
            local all = bottoms()
            for _, name in ipairs({{'zoo:sheep', 'boats:boat', 'carts:cart', '__builtin:item'}}) do
                if math.abs((all[name] or 1e4) - {top} - 0.5) > 1 then return false end
            end
            return all['zoo:label'] == 16
        end, function() return dump_table(bottoms()) end)"
    ));
}

fn objects_follow_the_surface_with_or_without_anyone_near(engine: &Engine) {
    let mut world = wooded(engine, "v7");
    world.set("active_block_mgmt_interval", 0.2);
    world.write("worldmods/zoo/mod.conf", "name = zoo");
    world.write("worldmods/zoo/init.lua", format!("dump_table = dump {ZOO}"));
    // The puddle makes the map own its ground down to below the sea.
    let mut lawn = plain(60, 60, GREEN);
    lawn.put_pixel(0, 0, BLUE);
    world.add_picture("lawn.png", &lawn);
    world.add_picture("sea.png", &plain(60, 60, BLUE));
    let mut server = world.start();
    server.load("lawn.png");
    server.emerge(Area { min: [0, -48, 0], max: [15, 60, 15] });
    server.run(&format!(
        "{HELPERS}
        for x, name in ipairs({{'zoo:sheep', 'boats:boat', 'carts:cart'}}) do
            core.add_entity(vector.new(3 * x, name == 'zoo:sheep' and 15.2 or 15, 8), name)
        end
        core.add_item(vector.new(8, 15, 3), 'default:diamond')
        core.add_entity(vector.new(8, 16, 12), 'zoo:label')
        set_active(true)"
    ));
    let steps = [("load lawn.png height=100", 52), ("load sea.png name=lawn", 1), ("undo", 52), ("undo", 14)];
    for (command, top) in steps {
        server.chat(&format!("/imagemap {command}"));
        assert_all_on(&mut server, top);
    }
    for (command, top) in steps {
        server.run("set_active(false)");
        server.chat(&format!("/imagemap {command}"));
        assert_clean_log(&server.stop());
        server = world.start();
        server.run(&format!("{HELPERS} set_active(true)"));
        assert_all_on(&mut server, top);
    }
}
