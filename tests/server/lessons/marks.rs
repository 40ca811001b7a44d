//! Marks, and the names that `goto` takes.

use super::{HOSTS, Host, ODD_STOP, TOWN, pupil, set_privilege};
use imagemap_tests::checks::{assert_clean_log, assert_says};
use imagemap_tests::client::Client;
use imagemap_tests::harness::system_engine;
use imagemap_tools::Server;

tests![a_trail_and_a_teachers_marks_are_for_everyone, a_trail_that_does_not_fit_is_refused];

fn go(server: &mut Server, name: &str) -> (String, [i32; 2]) {
    let reply = pupil(server, &format!("goto {name}"));
    (reply, server.lua("sleep(1) local pos = vector.round(player:get_pos()) return {pos.x, pos.z}"))
}

/// The names of the player's waypoints.
fn waypoints(server: &mut Server) -> Vec<String> {
    server.lua(
        "sleep(1.5) local names = {}
        for id = 0, 60 do
            local element = player:hud_get(id)
            names[#names + 1] = element and element.type == 'waypoint' and element.name or nil
        end
        table.sort(names) return names",
    )
}

fn a_trail_and_a_teachers_marks_are_for_everyone() {
    for host in HOSTS {
        let mut world = host.world(&system_engine(), TOWN, |_| {});
        world.set("imagemap_goto_for_all", true);
        let mut server = host.start(&world, TOWN);
        let client = Client::join(&mut server, "pupil");
        assert_says(&pupil(&mut server, "marks"), &["1. Mill (", &format!("2. {ODD_STOP} ("), "3. 3 ("]);
        for (name, [east, north]) in [("mill", [40, 60]), (ODD_STOP, [-70, -70]), ("3", [20, -80])] {
            let (_, [x, z]) = go(&mut server, name);
            assert!((x - east).abs() <= 1 && (z - north).abs() <= 1, "{name}: {x},{z}");
        }
        assert_says(
            &go(&mut server, "Pegnitz").0,
            &["/imagemap goto Pegnitz river", "/imagemap goto Pegnitz town"],
        );
        assert!((62..78).contains(&go(&mut server, "Pegnitz river").1[0]));

        assert_says(&pupil(&mut server, "mark Mine"), &["permission"]);
        assert_says(&pupil(&mut server, "unmark all"), &["permission"]);
        set_privilege(&mut server, true);
        assert_says(&pupil(&mut server, "mark \u{1b}(c@red)Weir]] \"x\""), &["\"4. Weir]] \"x\"\""]);
        assert_says(&pupil(&mut server, "mark"), &["Say what is here"]);
        assert_says(&pupil(&mut server, &format!("mark {}", "é".repeat(61))), &["60 letters"]);
        assert_says(&pupil(&mut server, "unmark 9"), &["Give the number"]);
        assert_says(&pupil(&mut server, "unmark mill"), &["Removed"]);
        let left = [format!("1. {ODD_STOP}"), "2. 3".into(), "3. Weir]] \"x\"".into()];
        assert_eq!(waypoints(&mut server), left);
        // From here the third lies behind the second.
        server.run("player:set_pos(vector.new(12, 9, -98)) sleep(1)");
        assert_eq!(waypoints(&mut server)[1..], ["2. 3", "3"]);

        let _friend = Client::join(&mut server, "Ada");
        let apart: f64 = server.lua(
            "for _, name in ipairs({'pupil', 'Ada'}) do chat('/imagemap goto 2', name) sleep(1.5) end
            return vector.distance(player:get_pos(), core.get_player_by_name('pupil'):get_pos())",
        );
        assert!((1.4..6.0).contains(&apart), "{apart}");
        drop(client);
        assert_clean_log(&server.stop());

        let mut server = host.start(&world, TOWN);
        assert_says(&pupil(&mut server, "marks"), &left.each_ref().map(String::as_str));
        server.chat("/imagemap unmark all");
        assert_says(&pupil(&mut server, "marks"), &["no marks"]);
    }
}

fn a_trail_that_does_not_fit_is_refused() {
    let world = Host::Mod.world(&system_engine(), "", |_| {});
    let mut server = world.start();
    assert_says(&server.load(TOWN), &["Loaded \"pegnitz\"", "off the map were left out: 1"]);
    for (point, cause) in [("45,9", "wrong way round"), ("10,50", "None of the points")] {
        world.write(
            "imagemap/trail.geojson",
            format!("\u{feff}{{\"type\": \"Point\", \"coordinates\": [{point}]}}"),
        );
        assert_says(&server.chat(&format!("/imagemap load {}", TOWN.replace(".gpx", ".geojson"))), &[cause]);
    }
    std::fs::remove_file(world.path("imagemap/trail.gpx")).unwrap();
    assert_says(&server.chat("/imagemap extend pegnitz north km=0.02"), &["Extended"]);
    assert_says(&server.chat("/imagemap marks"), &["1. Mill"]);

    // With no folder of its own, a map takes the name of its town.
    std::fs::rename(world.path("imagemap/pegnitz/elevation.asc"), world.path("imagemap/elevation.asc"))
        .unwrap();
    assert_says(&server.load("elevation.asc crs=EPSG:4326 osm=pegnitz/town.osm"), &["\"Pegnitz\""]);
}
