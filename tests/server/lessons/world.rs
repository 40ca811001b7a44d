//! A world for a lesson.

use super::{Host, TOWN, pupil};
use imagemap_tests::checks::{assert_clean_log, assert_says};
use imagemap_tests::client::Client;
use imagemap_tests::harness::{current_luanti, requested_by};
use imagemap_tools::{Engine, copy_folder};

on_both_engines!(it_is_locked_bright_and_harmless_with_no_setting);

tests![a_lesson_in_the_real_games];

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

/// VoxeLibre and Mineclonia have their own ways of hurting players, and their own monsters.
fn a_lesson_in_the_real_games() {
    for game in std::env::split_paths(&requested_by("IMAGEMAP_GAMES")) {
        let mut world = Host::Pack.world(&current_luanti(), &format!("{TOWN} --lesson"), |_| {});
        world.set("enable_damage", true);
        copy_folder(&game, &world.path("game"));
        let mut server = Host::Pack.start(&world, "");
        let _client = Client::join(&mut server, "pupil");
        let facts: [bool; 7] = server.lua(
            "sleep(4) core.set_timeofday(0)
            local here = player:get_pos()
            local under = vector.offset(here, 0, -0.6, 0):round()
            local ground = core.get_node(under)
            core.node_dig(under, ground, player)
            local is_kept = core.get_node(under).name == ground.name and ground.name ~= 'air'
            mcl_util.deal_damage(player, 8, {type = 'fall'})
            mcl_hunger.set_hunger(player, 0)
            local monster, animal = core.add_entity(here, 'mobs_mc:zombie'), core.add_entity(here, 'mobs_mc:cow')
            sleep(6)
            return {is_kept, core.get_timeofday() > 0.4, player:get_hp() == 20, not monster:get_pos(),
                animal:get_pos() ~= nil, core.check_player_privs('pupil', 'fly'), player:get_armor_groups().immortal == 1}",
        );
        assert_eq!(facts, [true; 7]);
        server.run(
            "spot = vector.offset(player:get_pos(), 3, -0.6, 0):round() made = core.get_node(spot).name
            core.set_node(spot, {name = 'mcl_core:goldblock'})
            told = '' chat('/imagemap reset confirm=true')
            within(120, function() return told:find('is as it was made') end)",
        );
        assert!(server.lua::<bool>("return core.get_node(spot).name == made"));
    }
}
