//! A world for a lesson.

use super::{Host, TOWN, pupil};
use imagemap_tests::checks::{assert_clean_log, assert_says};
use imagemap_tests::client::Client;
use imagemap_tools::Engine;

on_both_engines!(it_is_locked_bright_and_harmless_with_no_setting);

const MOBS: &str = "for _, kind in ipairs({'monster', 'animal'}) do core.register_entity('mobs:' .. kind, {type = kind}) end";

fn it_is_locked_bright_and_harmless_with_no_setting(engine: &Engine) {
    for is_lesson in [true, false] {
        let mut world =
            Host::Pack.world(engine, &format!("{TOWN}{}", if is_lesson { " --lesson" } else { "" }), |_| {});
        world.set("enable_damage", true);
        world.write("worldmods/mobs/init.lua", MOBS);
        let mut server = Host::Pack.start(&world, "");
        let settings: String = server.lua("return core.write_json(core.settings:to_table())");
        let _client = Client::join(&mut server, "pupil");
        let facts: [bool; 6] = server.lua(
            "sleep(1) core.set_timeofday(0) player:set_hp(5)
            local monster, animal = core.add_entity(player:get_pos(), 'mobs:monster'), core.add_entity(player:get_pos(), 'mobs:animal')
            sleep(0.5)
            assert(animal:get_pos())
            return {core.is_protected(player:get_pos(), 'pupil'), core.get_timeofday() > 0.4, player:get_hp() == 20,
                not monster:get_pos(), core.check_player_privs('pupil', 'fly'), told:find('Press K') ~= nil}",
        );
        assert_eq!(facts, [is_lesson; 6]);
        assert_says(&server.lua::<String>("return told"), &["Welcome to pegnitz!"]);
        assert_eq!(pupil(&mut server, "goto Rathaus").contains("Welcome"), is_lesson);
        assert_eq!(server.lua::<String>("return core.write_json(core.settings:to_table())"), settings);
        let german = "return core.get_translated_string('de', select(2, core.registered_chatcommands.imagemap.func('admin', 'unlock')))";
        assert_says(&server.lua::<String>(german), &["Karten"]);
        assert_clean_log(&server.stop());
        assert!(
            !Host::Pack
                .start(&world, "")
                .lua::<bool>("return core.is_protected(vector.new(0, 3, 0), 'pupil')")
        );
    }
}
