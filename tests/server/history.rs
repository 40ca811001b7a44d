//! People's work stays in the history until someone says that it may go, and comes back as it was.

use imagemap_tests::checks::*;
use imagemap_tests::inputs::{GREEN, plain, with_countryside};
use imagemap_tests::map_file::is_private;
use imagemap_tests::scene::Picture;
use imagemap_tools::{Area, Engine, Server, World};

on_both_engines!(
    builds_outlast_any_number_of_steps,
    what_nature_changes_keeps_no_step,
    what_is_built_during_a_cancelled_job_is_kept,
    private_fields_come_back_private,
    a_node_outlasts_the_removal_of_its_mod,
);

pub const AROUND_HOME: Area = Area { min: [-1, 10, -1], max: [8, 20, 8] };

/// On a lawn at 0,0: a full chest, a wall and a hole.
pub const HOME: &str = "
    core.set_node(vector.new(2, 15, 2), {name = 'default:chest', param2 = 1})
    core.get_meta(vector.new(2, 15, 2)):get_inventory():add_item('main', 'default:diamond 9')
    for x = 0, 4 do core.set_node(vector.new(x, 15, 5), {name = 'default:stone'}) end
    core.remove_node(vector.new(6, 14, 6))";

pub fn with_lawn(world: World, side: u32) -> World {
    world.add_picture("lawn.png", &plain(side, side, GREEN));
    world
}

/// The numbers of all steps, and the lines of those that hold work.
fn history(server: &mut Server) -> (Vec<i32>, Vec<String>) {
    let lines = Vec::from_iter(server.chat("/imagemap history").lines().map(String::from));
    let numbers = lines.iter().map(|line| line.split_once(':').unwrap().0.parse().unwrap()).collect();
    (numbers, lines.into_iter().filter(|line| !line.contains("nobody's work")).collect())
}

fn builds_outlast_any_number_of_steps(engine: &Engine) {
    let mut world = with_lawn(World::new(engine, "singlenode"), 40);
    world.set("imagemap_history_steps", 2);
    let mut server = world.start();
    assert_says(&server.chat("/imagemap history"), &["no steps"]);
    server.load("lawn.png");
    server.emerge(AROUND_HOME);
    server.run(HOME);
    let home = Picture::take(&mut server, AROUND_HOME);
    assert_says(&server.chat("/imagemap undo"), &["Put away 1 node with contents", "redo"]);
    (0..4).for_each(|_| _ = server.load("lawn.png size=4 at=900,0 name=far"));
    server.stop();

    let mut server = world.start();
    let (numbers, with_work) = history(&mut server);
    assert_eq!((numbers, with_work.len()), (vec![2, 5, 6], 1));
    assert_says(&with_work[0], &["2: After the load of \"lawn\". Maps: lawn.", "in it: 7,", "contents: 1."]);
    assert_says(&server.chat("/imagemap restore 3"), &["no step 3"]);
    assert_says(&server.chat("/imagemap restore lawn"), &["number of a step"]);
    assert_says(&server.chat("/imagemap restore 2 check=true"), &["Checked the restore of step 2"]);
    assert_says(&server.chat("/imagemap restore 2"), &["Restored step 2"]);
    home.assert_shown(&mut server);
    assert_eq!(server.chat("/imagemap list").lines().count(), 1);

    // The same name again, and more steps than are kept. Undo passes those that have gone.
    assert_says(&server.load("lawn.png"), &["Put away 1 node"]);
    (0..3).for_each(|_| _ = server.load("lawn.png size=4 at=900,0 name=far"));
    let replies = [(); 3].map(|()| server.chat("/imagemap undo"));
    assert_says(&replies[2], &["Undid the load of \"lawn\"", "change too: far"]);
    home.assert_shown(&mut server);

    assert_says(&server.chat("/imagemap forget 2"), &["contents: 1.", "forget 2 confirm=true"]);
    assert!(history(&mut server).0.contains(&2));
    assert_says(&server.chat("/imagemap forget 2 confirm=true"), &["Forgot step 2"]);
    assert!(history(&mut server).1.is_empty());
    home.assert_shown(&mut server);
    assert_clean_log(&server.stop());
}

fn what_nature_changes_keeps_no_step(engine: &Engine) {
    let world = with_countryside(World::new(engine, "singlenode"), 100);
    let mut server = world.start();
    let load = "hill.png cover=patchwork.png height=20";
    server.load(load);
    let bounds = server.bounds();
    server.emerge(bounds.grown(32));
    server.run(&format!(
        "local grass = core.find_nodes_in_area_under_air({bounds}, 'default:dirt_with_grass')
        local tufts = core.find_nodes_in_area({bounds}, 'group:flora')
        core.set_node(grass[1], {{name = 'default:dirt'}})
        core.set_node(tufts[1], {{name = 'flowers:rose'}})
        flow(3)"
    ));
    assert!(!server.load(load).contains("Put away"));
    assert_eq!(history(&mut server), (vec![1, 2], vec![]));
    // A road that is level with the ground, of a node that the map has too.
    server.run(&format!(
        "core.set_node(core.find_nodes_in_area_under_air({bounds}, 'default:dirt_with_grass')[1], {{name = 'default:stone'}})"
    ));
    server.load(load);
    assert_says(&history(&mut server).1.concat(), &["3: Before", "in it: 1,"]);
}

fn what_is_built_during_a_cancelled_job_is_kept(engine: &Engine) {
    let world = with_lawn(World::new(engine, "singlenode"), 400);
    let mut server = world.start();
    server.emerge(Area { min: [-200, -20, -200], max: [200, 20, 200] });
    let reply: String = server.lua(&format!(
        "assert(command('load lawn.png'))
        wait_for(function() return core.get_node(vector.new(8, 14, 8)).name ~= 'air' end)
        {HOME}
        return chat('/imagemap cancel')"
    ));
    assert_says(&reply, &["as it was before", "kept as step 2"]);
    assert_nodes(&server.read(AROUND_HOME), |_| Some("air"));
    server.chat("/imagemap restore 2");
    assert_says(&Picture::take(&mut server, AROUND_HOME).extras, &["default:diamond 9"]);
}

fn private_fields_come_back_private(engine: &Engine) {
    let world = with_lawn(World::new(engine, "singlenode"), 20);
    let fields = [
        ("code", "4711", true),
        ("formspec", "field[label;;${label}]", false),
        ("label", "Safe", false),
        ("infotext", "Locked", false),
    ];
    let mut server = world.start();
    server.emerge(AROUND_HOME);
    server.run("core.set_node(vector.new(2, 15, 2), {name = 'default:steelblock'}) meta = core.get_meta(vector.new(2, 15, 2))");
    fields.iter().for_each(|(name, value, _)| server.run(&format!("meta:set_string('{name}', '{value}')")));
    server.run("meta:mark_as_private('code')");
    server.load("lawn.png");
    server.chat("/imagemap undo");
    server.stop();
    for (name, value, was_private) in fields {
        assert_eq!(is_private(&world, name, value), was_private, "{name}");
    }
}

fn a_node_outlasts_the_removal_of_its_mod(engine: &Engine) {
    let world = with_lawn(World::new(engine, "singlenode"), 20);
    let install = |code: &str| {
        world.write("worldmods/safes/mod.conf", "name = safes");
        world.write("worldmods/safes/init.lua", code);
    };
    let safes = "core.register_node('safes:safe', {})";
    install(safes);
    let mut server = world.start();
    server.emerge(AROUND_HOME);
    server.run("core.set_node(vector.new(2, 15, 2), {name = 'safes:safe', param2 = 3}) core.get_meta(vector.new(2, 15, 2)):set_int('gold', 7)");
    let built = Picture::take(&mut server, AROUND_HOME);
    server.load("lawn.png");
    server.stop();

    install("");
    let mut server = world.start();
    server.chat("/imagemap undo");
    assert_says(&server.stop(), &["safes:safe is no longer in this game"]);
    install(safes);
    let mut server = world.start();
    server.run(
        "core.forceload_block(vector.new(2, 15, 2), true)
        within(30, function() return core.get_node(vector.new(2, 15, 2)).name == 'safes:safe' end)",
    );
    built.assert_shown(&mut server);
}
