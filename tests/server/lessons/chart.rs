//! `/imagemap map`.

use super::{HOSTS, Host, TOWN, pupil, set_privilege};
use imagemap_tests::checks::{assert_clean_log, assert_says};
use imagemap_tests::client::Client;
use imagemap_tests::harness::system_engine;
use imagemap_tools::{Engine, Server};

on_both_engines!(it_zooms_names_what_matters_and_takes_a_click);

tests![it_shows_the_drawing];

/// Without its colours, and the buttons over the map.
fn form(server: &mut Server) -> String {
    server.lua(
        "local form = core.strip_colors(in_english(within(30, function() return shown end)))
        shown = nil return (form:gsub('button%[[%d.,;]+at_[%d_]+;%]', ''))",
    )
}

fn press(server: &mut Server, button: &str) -> String {
    server.run(&format!("press({{{button} = ''}})"));
    form(server)
}

fn it_zooms_names_what_matters_and_takes_a_click(engine: &Engine) {
    for host in HOSTS {
        let world = host.world(engine, TOWN, |_| {});
        let mut server = host.start(&world, TOWN);
        let _clients = ["Ada", "pupil"].map(|name| Client::join(&mut server, name));
        server.run(
            "sleep(1) core.get_player_by_name('Ada'):set_pos(vector.new(-60, 9, 70))
            player:set_pos(vector.new(-75, 9, -10)) sleep(1)",
        );
        pupil(&mut server, "map");
        let whole = form(&mut server);
        let named =
            [";Marktplatz]", ";Rathaus]", ";Hauptstraße]", ";Ada]", ";1. Mill]", "You are here", ";50 m]"];
        assert_says(&whole, &named);
        assert_says(
            &whole,
            &["size[32,18]", r"\[va\]\;", "$ @1", "OpenStreetMap", "look closer", ":0\\,0=imagemap_"],
        );
        assert_eq!(whole.matches(";Pegnitz]").count(), 10, "the town and the river, each with its outline");
        assert!(!whole.contains("Show the drawing") && !whole.contains("Kindergarten 2"));

        let near = press(&mut server, "closer");
        assert_says(&near, &[";20 m]", ";Kindergarten ", "You are here"]);
        assert!(!near.contains(";Ada]") && !press(&mut server, "east").contains("You are here"));
        assert_eq!(press(&mut server, "whole").matches("label[").count(), whole.matches("label[").count());

        // The middle of the view is the middle of the map, and a unit is 200 / 18 nodes.
        let place = "sleep(1.5) local pos = vector.round(player:get_pos()) return {pos.x, pos.z}";
        assert_says(&press(&mut server, "at_24_18"), &[";20 m]"]);
        assert_eq!(server.lua::<[i32; 2]>(place), [-75, -10]);
        press(&mut server, "whole");
        set_privilege(&mut server, true);
        server.run("press({at_26_9 = ''})");
        let [x, z]: [i32; 2] = server.lua(place);
        assert!((x - 40).abs() <= 2 && (z - 37).abs() <= 2, "{x},{z}");
        assert_clean_log(&server.stop());
    }
}

fn it_shows_the_drawing() {
    for (host, flag) in [(Host::Mod, ""), (Host::Pack, " --with-drawing")] {
        let arguments = format!("island.png size=128{flag}");
        let sample = std::fs::read(imagemap_tools::project("mod/maps/treasure-island.png")).unwrap();
        let world =
            host.world(&system_engine(), &arguments, |files| files.write("imagemap/island.png", &sample));
        let mut server = host.start(&world, &arguments);
        let _ = std::fs::remove_file(world.path("imagemap/island.png"));
        let _client = Client::join(&mut server, "pupil");
        pupil(&mut server, "map");
        assert_says(&form(&mut server), &[".png]", "Show the drawing", " nodes]"]);
        assert_says(&press(&mut server, "layer"), &[".jpg]", "Show the land", "You are here"]);
        assert_clean_log(&server.stop());
    }
}
