//! The reset.

use super::{HOSTS, Host, TOWN, pupil, set_privilege};
use imagemap_tests::checks::{assert_clean_log, assert_same_nodes, assert_says};
use imagemap_tests::client::Client;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::{GREEN, plain};
use imagemap_tests::packing::pack;
use imagemap_tools::{Area, Engine, Server, World};

on_both_engines!(it_reports_and_then_brings_the_map_back);

tests![a_pack_spares_the_map_that_lies_over_it, a_pack_shows_how_far_its_reset_is];

const AREA: Area = Area { min: [-40, -20, -60], max: [40, 40, 60] };

/// Gives all that the admin is told until the answer that ends so.
fn reset(server: &mut Server, words: &str, end: &str) -> String {
    server.lua(&format!(
        "told = '' chat('/imagemap reset {words}')
        return within(120, function() return told:find('{end}', 1, true) and told end, function() return told end)"
    ))
}

fn it_reports_and_then_brings_the_map_back(engine: &Engine) {
    for host in HOSTS {
        let mut world = host.world(engine, TOWN, |_| {});
        // Plants spread near a player, and a reset does not count that as a change.
        world.set("abm_interval", 1e6);
        let mut server = host.start(&world, TOWN);
        server.emerge(AREA.grown(20));
        let (made, signs) = (server.read(AREA), server.lua::<String>(&format!("return dump_extras({AREA})")));
        assert_says(&reset(&mut server, "", "confirm=true"), &["Nobody has dug or built"]);
        let _client = Client::join(&mut server, "pupil");
        let road = made.top(-30, 0).unwrap().0;
        server.run(&format!(
            "for y = {road} - 7, {road} do core.remove_node(vector.new(-30, y, 0)) end
            for y = {road} + 1, {road} + 3 do core.set_node(vector.new(-34, y, 0), {{name = 'default:goldblock'}}) end
            core.set_node(vector.new(-36, {road} + 1, 0), {{name = 'default:chest'}})
            core.get_meta(vector.new(-36, {road} + 1, 0)):get_inventory():add_item('main', 'default:apple')
            core.get_meta(core.find_nodes_in_area(vector.new(-40, -20, -60), vector.new(40, 40, 60), 'default:sign_wall_wood')[1]):set_string('text', 'Boo')
            sleep(1) player:set_pos(vector.new(-30, {road} - 7.4, 0)) sleep(1)"
        ));
        assert_says(&pupil(&mut server, "reset confirm=true"), &["permission"]);
        let report = reset(&mut server, "", "confirm=true");
        assert_says(&report, &["dug: 8.", "placed: 4.", "contents: 2.", "Nothing has been reset"]);
        assert_eq!(report.contains("cannot be undone"), host == Host::Pack);
        let changed = server.read(AREA);
        assert_eq!(changed.at([-30, road, 0]).name, "air");

        server.chat("/imagemap lock");
        reset(&mut server, "Pegnitz confirm=true", "is as it was made");
        assert_same_nodes(&made, &server.read(AREA));
        assert_eq!(server.lua::<String>(&format!("return dump_extras({AREA})")), signs);
        let [feet, health]: [f64; 2] = server.lua("sleep(3) return {player:get_pos().y, player:get_hp()}");
        assert!(feet > f64::from(road) && health == 20.0, "{feet} {health}");
        if host == Host::Mod {
            assert_says(
                &server.chat("/imagemap history"),
                &["Before the reset of \"pegnitz\"", "with contents: 2"],
            );
            server.chat("/imagemap undo");
            assert_same_nodes(&changed, &server.read(AREA));
            assert_says(
                &server.lua::<String>(&format!("return dump_extras({AREA})")),
                &["default:apple", "Boo"],
            );
        }
        assert_clean_log(&server.stop());
    }
}

fn a_pack_spares_the_map_that_lies_over_it() {
    let world = World::new(&system_engine(), "v7");
    world.add_picture("lawn.png", &plain(80, 40, GREEN));
    pack(&world, "lawn.png", &world, "lawn");
    let mut server = Host::Mod.start(&world, "lawn.png name=top size=16 at=24,0 height=50");
    let area = Area { min: [-40, -10, -19], max: [39, 60, 19] };
    server.emerge(area.grown(40));
    let made = server.read(area);
    server.run("core.set_node(vector.new(-20, 30, 0), {name = 'default:goldblock'})");
    assert_says(&reset(&mut server, "lawn", "confirm=true"), &["dug: 0.", "placed: 1."]);
    reset(&mut server, "lawn CONFIRM=yes", "is as it was made");
    assert_same_nodes(&made, &server.read(area));
    assert_clean_log(&server.stop());
}

fn a_pack_shows_how_far_its_reset_is() {
    let world = Host::Pack.world(&system_engine(), TOWN, |_| {});
    let mut server = Host::Pack.start(&world, TOWN);
    server.emerge(AREA.grown(120));
    let _client = Client::join(&mut server, "pupil");
    set_privilege(&mut server, true);
    let shown: Vec<i32> = server.lua(
        "local function percent()
            for id = 0, 30 do
                local text = in_english((player:hud_get(id) or {}).text or '')
                if text:find('^Rebuilding') then return tonumber(text:match('(%d+)%%$')) end
            end
        end
        local shown = {}
        told = '' chat('/imagemap reset confirm=true', 'pupil')
        within(120, function() shown[#shown + 1] = percent() return told:find('is as it was made') end)
        assert(not percent())
        return shown",
    );
    assert!(shown.is_sorted() && shown.first() < shown.last(), "{shown:?}");
    assert_clean_log(&server.stop());
}
