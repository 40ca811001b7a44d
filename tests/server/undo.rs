//! Undo, redo, remove and cancel.

use imagemap_tests::checks::*;
use imagemap_tests::inputs::{GREEN, plain, with_countryside, wooded};
use imagemap_tests::oracle::{DEFAULTS, Expected, Options};
use imagemap_tests::scene::{Picture, VILLAGE, village};
use imagemap_tools::{Area, Engine, World};

on_both_engines!(
    undo_after_a_restart_gives_back_every_node,
    undo_after_a_restart_lifts_the_shadow_of_a_floating_map,
    what_players_built_on_each_version_comes_back,
    history_keeps_as_many_steps_as_are_set,
    cancel_rolls_back_and_keeps_the_history,
    what_undo_brings_back_outlasts_a_new_neighbour,
);

fn undo_after_a_restart_gives_back_every_node(engine: &Engine) {
    let (world, expected) = village(engine);
    let area = expected.owned.grown(20);
    let mut server = world.start();
    let old = Picture::take(&mut server, area);
    for part in ["default:pick_mese", "Welcome", "default:iron_lump", "timer"] {
        assert_says(&old.extras, &[part]);
    }
    assert_eq!(old.nodes.at([44, 60, 40]).name, "default:furnace_active");
    server.load("noisy.png");
    assert_map(&mut server, &expected);
    let new = Picture::take(&mut server, area);
    assert_rest_unchanged(&old.nodes, &new.nodes, &expected);
    assert!(new.extras.contains("(51,60,0)") && !new.extras.contains(",60,40)"), "{}", new.extras);
    assert_says(&server.stop(), &["admin starts the load of \"noisy\" from noisy.png, in (-51,"]);

    let mut server = world.start();
    assert_says(&server.chat("/imagemap undo"), &["Undid the load of \"noisy\""]);
    old.assert_shown(&mut server);
    assert!(server.status()["maps"].is_null());
    assert_says(&server.chat("/imagemap undo"), &["nothing to undo"]);
    assert_says(&server.chat("/imagemap redo"), &["Redid"]);
    new.assert_shown(&mut server);
    assert_clean_log(&server.stop());
}

/// After the restart the shaded land is on disk, where the engine's sunlight does not follow.
fn undo_after_a_restart_lifts_the_shadow_of_a_floating_map(engine: &Engine) {
    let (world, _) = village(engine);
    let mut server = world.start_with("lawn.png", &plain(100, 100, GREEN));
    server.emerge(Area { min: [-70, 0, -70], max: [70, 200, 70] });
    let old = Picture::take(&mut server, Area { min: [-53, 0, -53], max: [53, 130, 53] });
    server.load("lawn.png sealevel=150");
    let shaded = Picture::take(&mut server, old.nodes.area);
    assert_eq!([&old, &shaded].map(|picture| picture.nodes.at([0, 60, 0]).daylight), [15, 0]);
    server.stop();

    let mut server = world.start();
    assert_says(&server.chat("/imagemap undo"), &["Undid"]);
    old.assert_shown(&mut server);
    assert_clean_log(&server.stop());
}

fn what_players_built_on_each_version_comes_back(engine: &Engine) {
    let world = with_countryside(World::new(engine, "singlenode"), 100);
    world.add_picture("lawn.png", &plain(60, 60, GREEN));
    let area = Area { min: [-55, -40, -55], max: [55, 70, 55] };
    let mut server = world.start();
    server.emerge(area);
    // Each is taken just before a step, and all building is within what the steps on both sides change.
    let mut pictures = Vec::new();
    let commands = [
        "load hill.png cover=patchwork.png height=20",
        "load lawn.png at=20,20",
        "load lawn.png at=22,22 height=9",
        "remove lawn",
    ];
    for (number, command) in commands.iter().enumerate() {
        server.chat(&format!("/imagemap {command}"));
        assert!(server.status()["error"].is_null());
        server.run(&format!(
            "{VILLAGE}
            core.get_meta(vector.new(40, 60, 40)):set_int('version', {number})
            for y = -15, 40 do
                core.set_node(vector.new({number}, y, 12), {{name = 'default:stone_with_coal'}})
                core.set_node(vector.new({number}, y, 14), {{name = 'default:stone', param2 = y % 2}})
                core.remove_node(vector.new({number}, y, 16))
            end"
        ));
        pictures.push(Picture::take(&mut server, area));
    }
    assert_says(
        &server.chat("/imagemap info"),
        &["4 steps to undo (next: the removal of \"lawn\")", "it takes"],
    );
    server.stop();

    let mut server = world.start();
    for before in pictures[..3].iter().rev() {
        server.chat("/imagemap undo");
        before.assert_shown(&mut server);
    }
    server.chat("/imagemap undo");
    assert_nodes(&server.read(area), |_| Some("air"));
    for after in &pictures {
        server.chat("/imagemap redo");
        after.assert_shown(&mut server);
    }
    assert_says(&server.chat("/imagemap redo"), &["nothing to redo"]);
    assert_clean_log(&server.stop());
}

fn history_keeps_as_many_steps_as_are_set(engine: &Engine) {
    let mut world = World::new(engine, "singlenode");
    world.add_picture("lawn.png", &plain(8, 8, GREEN));
    let files = |world: &World| std::fs::read_dir(world.path("imagemap_store/maps")).unwrap().count();
    let mut server = world.start();
    for size in 1..=13 {
        server.load(&format!("lawn.png size={size}"));
    }
    server.stop();
    assert_eq!(files(&world), 11);
    let mut server = world.start();
    (0..10).for_each(|_| assert_says(&server.chat("/imagemap undo"), &["Undid"]));
    assert_says(&server.chat("/imagemap undo"), &["nothing to undo"]);
    assert_eq!(server.bounds().size()[0], 3);
    server.stop();

    world.set("imagemap_history_steps", 1);
    let mut server = world.start();
    server.load("lawn.png size=20");
    server.load("lawn.png size=21");
    assert_says(&server.chat("/imagemap info lawn"), &["1 step to undo", "0 steps to redo"]);
    server.stop();
    assert_eq!(files(&world), 2);
}

fn cancel_rolls_back_and_keeps_the_history(engine: &Engine) {
    let (world, expected) = village(engine);
    let mut server = world.start();
    server.load("noisy.png size=30 at=30,30 name=first");
    server.run(VILLAGE);
    server.load("noisy.png size=10 name=second");
    server.chat("/imagemap undo");
    let (old, history) = (Picture::take(&mut server, expected.owned.grown(3)), server.chat("/imagemap info"));
    let without_size = |info: &str| info.split("With the land").next().unwrap().to_owned();
    for (command, percent) in
        [("load noisy.png", 0), ("load noisy.png", 40), ("undo", 10), ("remove first", 50)]
    {
        let (refusal, writes): (String, u32) = server.lua(&format!(
            "assert(command('{command}'))
            if {percent} > 0 then until_rebuilt({percent}) end
            local accepted, refusal = command('redo')
            assert(not accepted)
            local writes, take = 0, core.get_voxel_manip
            core.get_voxel_manip = function(...) writes = writes + 1 return take(...) end
            assert(chat('/imagemap cancel'):find('Cancelled by admin'))
            core.get_voxel_manip = take
            return {{refusal, writes}}"
        ));
        assert_says(&refusal, &["Another job is running", "%"]);
        assert_eq!(writes == 0, percent == 0);
        old.assert_shown(&mut server);
        assert_eq!(without_size(&server.chat("/imagemap info")), without_size(&history));
    }
    assert_says(&server.chat("/imagemap cancel"), &["Nothing is being done"]);
    server.load("noisy.png at=900,0 name=far");
    server.run("assert(command('build far')) sleep(0.3) chat('/imagemap cancel') sleep(2)");
    assert!(server.lua::<bool>("return core.get_node(vector.new(949, -20, 49)).name == 'ignore'"));
    server.stop();

    let mut server = world.start();
    assert_eq!(server.status()["busy"], false);
    old.assert_shown(&mut server);
    server.load("noisy.png");
    assert_map(&mut server, &expected);
}

fn what_undo_brings_back_outlasts_a_new_neighbour(engine: &Engine) {
    let (world, lawn) = (wooded(engine, "v7"), plain(200, 200, GREEN));
    world.add_picture("lawn.png", &lawn);
    let expected = Expected::new(&lawn, Options { height: 30, ..DEFAULTS });
    let mut server = world.start();
    server.load("lawn.png height=30");
    server.run("emerge(vector.zero(), vector.zero()) core.remove_node(vector.new(46, 5, 5))");
    server.load("lawn.png");
    server.chat("/imagemap undo");
    let nodes = server.read(Area { min: [30, 0, 0], max: [60, 30, 20] });
    assert_nodes(&nodes, |pos| if pos == [46, 5, 5] { Some("air") } else { expected.at(pos) });
}
