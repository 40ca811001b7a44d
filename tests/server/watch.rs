//! Live repaint.

use image::{Rgba, RgbaImage, imageops};
use imagemap_tests::checks::*;
use imagemap_tests::inputs::{BLUE, GREEN, hill, plain, with_countryside, wooded};
use imagemap_tests::oracle::{DEFAULTS, Expected};
use imagemap_tests::scene::Picture;
use imagemap_tools::photo::Photo;
use imagemap_tools::{Area, Engine, Server, World};

on_both_engines!(
    a_repainted_corner_spares_the_house,
    a_whole_watch_is_one_step,
    bad_saves_are_waited_out_or_explained,
    a_repaint_needs_the_privilege_and_free_land,
    repaints_give_what_a_load_would,
    a_stray_stroke_can_be_taken_back,
    a_house_under_an_earlier_stroke_can_be_restored,
);

const BRIGHT: Rgba<u8> = Rgba([230, 250, 230, 255]);

/// With a floor dug into the ground, which a rebuild would fill.
fn build_house(server: &mut Server, x: i32, z: i32) -> Picture {
    let area = Area { min: [x - 2, -18, z - 2], max: [x + 2, 80, z + 2] };
    let y = server.read(area).top(x, z).unwrap().0;
    server.run(&format!(
        "for y = {y} - 2, {y} + 3 do
            core.set_node(vector.new({x}, y, {z}), {{name = 'default:chest'}})
            core.get_meta(vector.new({x}, y, {z})):get_inventory():add_item('main', 'default:apple')
            core.remove_node(vector.new({x} + 1, y, {z}))
        end"
    ));
    Picture::take(server, area)
}

/// Saves by renaming, as some editors do, and returns what the watcher is told.
fn save(world: &World, server: &mut Server, name: &str, bytes: &[u8]) -> String {
    world.write("imagemap/.saving", bytes);
    server.lua(&format!(
        "local folder = core.get_worldpath() .. '/imagemap/'
        return heard(function()
            -- On Windows, renaming replaces no file.
            if DIR_DELIM ~= '/' then os.remove(folder .. '{name}') end
            assert(os.rename(folder .. '.saving', folder .. '{name}'))
        end)"
    ))
}

fn png(picture: &RgbaImage) -> Vec<u8> {
    imagemap_tools::png(picture.clone())
}

fn with_patch(mut picture: RgbaImage, colour: Rgba<u8>, x: i64, y: i64) -> RgbaImage {
    imageops::replace(&mut picture, &plain(12, 12, colour), x, y);
    picture
}

fn top(server: &mut Server, x: i32, z: i32) -> i32 {
    server.read(Area { min: [x, -40, z], max: [x, 200, z] }).top(x, z).unwrap().0
}

fn a_repainted_corner_spares_the_house(engine: &Engine) {
    let (lawn, greys, photo) = (
        plain(100, 100, GREEN),
        RgbaImage::from_fn(100, 100, |x, _| Rgba([x as u8 + 50, x as u8 + 50, x as u8 + 50, 255])),
        Photo::default(),
    );
    // The grey stroke lies beyond the range, and the photo is saved at another quality.
    let cases = [
        ("lawn.png", "", png(&lawn), png(&with_patch(lawn.clone(), BRIGHT, 2, 2)), [-42, 42], [40, -40]),
        (
            "greys.png",
            "",
            png(&greys),
            png(&with_patch(greys.clone(), Rgba([250, 250, 250, 255]), 2, 2)),
            [-42, 42],
            [30, -40],
        ),
        (
            "photo.jpg",
            "rules=photo size=200 blend=0",
            photo.jpeg(),
            Photo { islet: Some([0.18, 0.22]), quality: 70, ..photo }.jpeg(),
            [-75, 39],
            [58, -28],
        ),
    ];
    for (name, options, before, after, [x, z], house) in cases {
        let world = World::new(engine, "singlenode");
        world.write(&format!("imagemap/{name}"), before);
        let mut server = world.start();
        assert_says(
            &server.chat(&format!("/imagemap watch {name} {options}")),
            &["Loaded", "the land follows"],
        );
        let (house, old) = (build_house(&mut server, house[0], house[1]), top(&mut server, x, z));
        assert_eq!(server.status()["busy"], false);
        let said = save(&world, &mut server, name, &after);
        let columns: i32 = said.rsplit(' ').next().unwrap().replace([',', '.'], "").parse().expect(&said);
        assert!((144..3000).contains(&columns), "{said}");
        assert!(top(&mut server, x, z) > old + 3, "{name}");
        house.assert_shown(&mut server);
        assert_clean_log(&server.stop());
    }
}

fn a_whole_watch_is_one_step(engine: &Engine) {
    let (world, lawn) = (wooded(engine, "v7"), plain(60, 60, GREEN));
    let mut server = world.start_with("lawn.png", &lawn);
    server.load("lawn.png");
    let area = Area { min: [-32, -70, -32], max: [32, 47, 32] };
    server.emerge(area.grown(20));
    let (spared, drowned) = (build_house(&mut server, 20, -20), build_house(&mut server, -22, 22));
    let before = Picture::take(&mut server, area);
    server.chat("/imagemap watch lawn.png");
    let pond = with_patch(lawn.clone(), BLUE, 2, 2);
    save(&world, &mut server, "lawn.png", &png(&pond));
    let expected = Expected::new(&pond, DEFAULTS);
    assert_nodes(&server.read(drowned.nodes.area), |pos| expected.at(pos));
    save(&world, &mut server, "lawn.png", &png(&lawn));
    drowned.assert_shown(&mut server);
    save(&world, &mut server, "lawn.png", &png(&pond));
    save(&world, &mut server, "lawn.png", &png(&with_patch(pond, Rgba([0; 4]), 30, 2)));
    spared.assert_shown(&mut server);
    let after = Picture::take(&mut server, area);
    server.stop();

    let mut server = world.start();
    assert_says(&server.chat("/imagemap unwatch"), &["Nothing is being watched"]);
    assert_says(&server.chat("/imagemap info"), &["2 steps to undo"]);
    server.chat("/imagemap undo");
    before.assert_shown(&mut server);
    server.chat("/imagemap redo");
    after.assert_shown(&mut server);
    assert_clean_log(&server.stop());
}

fn a_stray_stroke_can_be_taken_back(engine: &Engine) {
    let (mut world, white) = (World::new(engine, "singlenode"), plain(40, 40, Rgba([255; 4])));
    world.set("server_map_save_interval", 0.2);
    let mut server = world.start_with("canvas.png", &white);
    server.chat("/imagemap watch canvas.png");
    let house = build_house(&mut server, 10, -10);
    save(&world, &mut server, "canvas.png", &png(&plain(40, 40, BLUE)));
    server.run("sleep(2)");
    assert_eq!(top(&mut server, 10, -10), 1);
    save(&world, &mut server, "canvas.png", &png(&white));
    house.assert_shown(&mut server);

    // Red is asked about first, and so takes the first number and the first dice.
    let rules = "function get_node(px) return px.G > 9 and 'snow' or 'brick' end function get_height() return math.random(5, 25) end";
    world.write("imagemap/mine.lua", rules);
    server.chat("/imagemap watch canvas.png rules=mine.lua");
    let house = build_house(&mut server, 10, -10);
    save(&world, &mut server, "canvas.png", &png(&with_patch(white, Rgba([200, 0, 0, 255]), 0, 0)));
    assert_says(
        &save(&world, &mut server, "mine.lua", format!("{rules} print('hello')").as_bytes()),
        &["is as it was", "says: hello"],
    );
    assert_says(
        &save(&world, &mut server, "mine.lua", b"function get_height() return -100 end"),
        &["below the space"],
    );
    house.assert_shown(&mut server);
}

fn a_house_under_an_earlier_stroke_can_be_restored(engine: &Engine) {
    let (world, lawn) = (World::new(engine, "singlenode"), plain(60, 60, GREEN));
    let mut server = world.start_with("lawn.png", &lawn);
    server.chat("/imagemap watch lawn.png");
    let house = build_house(&mut server, -27, 27);
    let stroke = with_patch(lawn, BLUE, 0, 0);
    assert_says(&save(&world, &mut server, "lawn.png", &png(&stroke)), &["Put away 6 nodes"]);
    save(&world, &mut server, "lawn.png", &png(&with_patch(stroke, BLUE, 40, 40)));
    server.stop();
    let mut server = world.start();
    assert_says(&server.chat("/imagemap history"), &["2: Before a repaint of \"lawn\"", "contents: 6"]);
    server.chat("/imagemap restore 2");
    house.assert_shown(&mut server);
}

fn bad_saves_are_waited_out_or_explained(engine: &Engine) {
    let (world, lawn) = (World::new(engine, "singlenode"), plain(30, 30, GREEN));
    world.add_picture("lawn.png", &lawn);
    world.write("imagemap/mine.lua", "function get_height() return 5 end");
    let mut server = world.start();
    server.chat("/imagemap watch LAWN rules=mine.lua");
    let pond = png(&with_patch(lawn.clone(), BLUE, 0, 0));
    world.write("imagemap/lawn.png", &pond[..pond.len() / 2]);
    server.run("sleep(0.4)");
    assert!(server.status()["error"].is_null());
    assert_says(&save(&world, &mut server, "lawn.png", &pond), &["Repainted"]);
    assert_says(&save(&world, &mut server, "lawn.png", &pond[..50]), &["damaged"]);
    assert_says(
        &save(&world, &mut server, "lawn.png", &png(&plain(31, 30, GREEN))),
        &["31 × 30", "old size"],
    );
    assert_says(server.status()["error"].as_str().unwrap(), &["old size"]);
    assert_says(&save(&world, &mut server, "lawn.png", &png(&lawn)), &["Repainted"]);
    assert_says(&save(&world, &mut server, "mine.lua", b"function get_height("), &["mine.lua, line 1"]);
    assert_says(
        &save(&world, &mut server, "mine.lua", b"function get_height() return 9 end"),
        &["Repainted"],
    );
    assert_eq!((top(&mut server, -10, 10), top(&mut server, 10, -10)), (8, 8));
    assert_says(&server.chat("/imagemap status"), &["Watching \"lawn\""]);

    for (command, reply) in [("unwatch", "No longer watching"), ("build", "No longer watching")] {
        server.chat("/imagemap watch lawn.png");
        assert_says(&server.chat(&format!("/imagemap {command}")), &[reply]);
        world.write("imagemap/lawn.png", &pond);
        server.run("sleep(1)");
        assert_eq!(top(&mut server, -10, 10), 14);
        world.add_picture("lawn.png", &lawn);
    }
}

fn a_repaint_needs_the_privilege_and_free_land(engine: &Engine) {
    let (world, lawn) = (World::new(engine, "singlenode"), plain(60, 60, GREEN));
    let mut server = world.start_with("lawn.png", &lawn);
    server.run("core.set_player_privs('Bo', {imagemap = true}) chat('/imagemap watch lawn.png', 'Bo')");
    assert_eq!(top(&mut server, -22, 22), 14);
    server.run("function core.is_protected(pos) return pos.x < -20 and pos.z > 20 end");
    assert_says(
        &save(&world, &mut server, "lawn.png", &png(&with_patch(lawn.clone(), BLUE, 2, 2))),
        &["protected land"],
    );
    assert_says(
        &save(&world, &mut server, "lawn.png", &png(&with_patch(lawn.clone(), BLUE, 40, 40))),
        &["Repainted"],
    );
    server.run("core.set_player_privs('Bo', {})");
    assert_says(&save(&world, &mut server, "lawn.png", &png(&lawn)), &["privilege", "No longer watching"]);
    assert_eq!((top(&mut server, -22, 22), top(&mut server, 15, -15)), (14, 1));
}

fn repaints_give_what_a_load_would(engine: &Engine) {
    let [watched, loaded] = [(); 2].map(|()| with_countryside(World::new(engine, "singlenode"), 150));
    let options = "hill.png cover=patchwork.png height=20 smooth=2 shore=4";
    let (area, mut server) = (Area { min: [-77, -40, -77], max: [77, 60, 77] }, watched.start());
    server.chat(&format!("/imagemap watch {options}"));
    server.emerge(area);
    let lake = with_patch(hill(150), Rgba([0, 0, 0, 255]), 20, 20);
    save(&watched, &mut server, "hill.png", &png(&lake));
    let cover = with_patch(imagemap_tests::inputs::patchwork(150), Rgba([0, 64, 32, 255]), 120, 120);
    save(&watched, &mut server, "patchwork.png", &png(&cover));
    loaded.add_picture("hill.png", &lake);
    loaded.add_picture("patchwork.png", &cover);
    let mut other = loaded.start();
    other.load(options);
    assert_same_nodes(&server.read(area), &other.read(area));
}
