//! Installing the mod, and what happens when its library cannot be used.

use imagemap_tests::checks::*;
use imagemap_tests::inputs::noisy_painting;
use imagemap_tests::oracle::{DEFAULTS, Expected};
use imagemap_tools::{Area, Engine, World, project};
use std::fs;
use std::process::Command;

on_both_engines!(the_zip_runs_the_sample, an_unusable_library_is_explained, a_panic_never_stops_the_server);

tests![install_finds_each_mods_folder_and_keeps_the_users_pictures,];

fn the_zip_runs_the_sample(engine: &Engine) {
    let world = World::new(engine, "v7");
    world.uninstall();
    assert!(
        Command::new("unzip")
            .arg("-q")
            .arg(project("dist/imagemap.zip"))
            .arg("-d")
            .arg(world.path("worldmods"))
            .status()
            .unwrap()
            .success()
    );
    let mut server = world.start();
    assert!(!server.load("map.png").contains("stone"));
    let expected = Expected::new(&image::open(project("mod/maps/map.png")).unwrap().into_rgba8(), DEFAULTS);
    assert_eq!(server.bounds(), expected.bounds);
    assert_nodes(&server.read(Area { min: [-32; 3], max: [127, 47, 47] }), |pos| expected.at(pos));
    assert_clean_log(&server.stop());
}

fn an_unusable_library_is_explained(engine: &Engine) {
    type Break = fn(&mut World);
    fn edit(world: &World, file: &str, from: &str, to: &str) {
        let path = format!("worldmods/imagemap/{file}");
        world.write(&path, fs::read_to_string(world.path(&path)).unwrap().replace(from, to));
    }
    let breaks: [(Break, &[&str]); 5] = [
        (|world| world.set("secure.trusted_mods", "other"), &["secure.trusted_mods = other,imagemap"]),
        (
            |world| fs::remove_file(world.path("worldmods/imagemap/libimagemap.so")).unwrap(),
            &["is missing", "make install"],
        ),
        (
            |world| world.write("worldmods/imagemap/libimagemap.so", "text"),
            &["cannot be loaded", "make install"],
        ),
        (
            |world| edit(world, "init.lua", "VERSION = \"", "VERSION = \"9"),
            &["another version", "make install"],
        ),
        (|world| edit(world, "interface.lua", "retire", "resign"), &["another version", "make install"]),
    ];
    for (spoil, advice) in breaks {
        let mut world = World::new(engine, "singlenode");
        spoil(&mut world);
        let mut server = world.start();
        assert_says(&server.chat("/imagemap load map.png"), advice);
        assert_says(&server.lua::<String>("return select(2, imagemap.load('map.png'))"), advice);
        assert!(world.path("imagemap").is_dir());
        server.emerge(Area { min: [0; 3], max: [0; 3] });
        server.stop();

        world.install(&project("dist/imagemap"));
        world.set("secure.trusted_mods", "imagemap");
        let mut server = world.start();
        server.load("map.png");
        assert_ne!(
            server.lua::<String>(
                "emerge(vector.zero(), vector.zero()) return core.get_node(vector.zero()).name"
            ),
            "air"
        );
        server.stop();
        spoil(&mut world);
        assert_says(&world.try_start().err().expect("a world with maps started"), advice);
    }
}

fn a_panic_never_stops_the_server(engine: &Engine) {
    let (world, painting) = (World::new(engine, "singlenode"), noisy_painting(50, 50, 19));
    world.write("worldmods/imagemap/libimagemap.so", fs::read(project("dist/staged-panics.so")).unwrap());
    world.add_picture("noisy.png", &painting);
    let mut server = world.start();
    server.emerge(Area { min: [0; 3], max: [0; 3] });
    for call in [
        "subcommand",
        "order",
        "audit",
        "prepare",
        "commit",
        "next_task",
        "rewrite_slice",
        "slice_written",
        "maps",
    ] {
        server.run(&format!("rawset(_G, 'imagemap_panics_in', '{call}')"));
        assert_says(&server.chat("/imagemap load noisy.png"), &["bug", call]);
    }
    server.run("rawset(_G, 'imagemap_panics_in', 'newborn')");
    server.emerge(Area { min: [0, -50, 0], max: [0, -50, 0] });
    assert_says(&server.log(), &["in newborn: staged"]);

    server.run("rawset(_G, 'imagemap_panics_in', nil)");
    server.load("noisy.png");
    assert_map(&mut server, &Expected::new(&painting, DEFAULTS));
    server.run("rawset(_G, 'imagemap_panics_in', 'close')");
    server.stop();
}

fn install_finds_each_mods_folder_and_keeps_the_users_pictures() {
    let home = tempfile::tempdir().unwrap();
    let install = |mods: &str| {
        let mut command = Command::new(project("tools/install"));
        command.arg(project("dist/imagemap")).arg(mods).env("HOME", home.path());
        let output =
            command.env_remove("MINETEST_USER_PATH").env_remove("LUANTI_USER_PATH").output().unwrap();
        assert!(output.status.success());
        assert_says(&String::from_utf8_lossy(&output.stdout), &["secure.trusted_mods = imagemap"]);
    };
    let has = |file: &str| home.path().join(file).exists();
    install("");
    fs::write(home.path().join(".minetest/mods/imagemap/maps/mine.png"), "").unwrap();
    let sandboxes = [".var/app/org.luanti.luanti/.minetest", "snap/luanti/common/.minetest"];
    sandboxes.iter().for_each(|folder| fs::create_dir_all(home.path().join(folder)).unwrap());
    install("");
    install("~/my mods");
    assert!(has(".minetest/mods/imagemap/maps/mine.png") && has("my mods/imagemap/init.lua"));
    assert!(sandboxes.iter().all(|folder| has(&format!("{folder}/mods/imagemap/libimagemap.so"))));
}
