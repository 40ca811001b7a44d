//! The form, for a real client's player. What a click would send is handed to the engine's own callbacks.

use imagemap_tests::checks::*;
use imagemap_tests::client::Client;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::{GREEN, plain};
use imagemap_tools::photo::Photo;
use imagemap_tools::{Engine, Server, World, streets};

on_both_engines!(a_child_needs_only_the_form, the_form_asks_before_it_replaces_a_chest);

tests![a_button_extends_a_place];

const LISTEN: &str = "
    local show = core.show_formspec
    function core.show_formspec(name, form, formspec)
        rawset(_G, 'shown', in_english(formspec))
        return show(name, form, formspec)
    end";

/// Gives the form once nothing is being done, or an empty text if it has closed.
fn click(server: &mut Server, fields: &str) -> String {
    server.lua(&format!(
        "for _, callback in ipairs(core.registered_on_player_receive_fields) do
            if callback(player, 'imagemap:form', {{{fields}}}) then break end
        end
        within(60, function() return not imagemap.status().busy and not shown:find('Drawing%.%.%.') end)
        sleep(0.3)
        return (shown:gsub('png:[%w+/=]+', 'png'))"
    ))
}

fn open(server: &mut Server) -> String {
    server.run("chat('/imagemap', 'child')");
    click(server, "")
}

fn a_child_needs_only_the_form(engine: &Engine) {
    let mut world = World::new(engine, "singlenode");
    world.set("default_privs", "interact, imagemap");
    world.add_picture("#a],b;[c.png", &plain(30, 20, GREEN));
    world.write("imagemap/broken.png", "text");
    world.write("imagemap/island.jpg", Photo::default().jpeg());
    world.write("imagemap/mine.lua", "function get_height() return 5 end");
    let mut server = world.start();
    let _client = Client::join(&mut server, "child");
    server.run(LISTEN);
    let first = open(&mut server);
    assert_says(
        &first,
        &[
            r";##a\]\,b\;\[c.png,broken.png,island.jpg,map.png,treasure-island.png;1;",
            "30 × 20 nodes",
            r"\[png]",
        ],
    );
    assert_says(
        &first,
        &[
            "Size in nodes (30)",
            "Height in nodes (25)",
            "Auto: Bright is high",
            "Gentle shores;false",
            "Slope at the edge;false",
            "style[load;bgcolor",
        ],
    );
    assert_says(
        &click(&mut server, "size = '60', entry = '6', here = 'true'"),
        &["60 × 40 nodes", "Size in nodes (30)", "Heightmap,mine.lua,Terrarium,Terrain-RGB;6;"],
    );
    assert_says(
        &click(&mut server, "size = '];x', entry = '99'"),
        &[r#"Size must be a whole number from 1 to 62000\, not "\]\;x""#],
    );
    let wide = click(&mut server, "size = '62000'");
    assert!(wide.contains("Use Size 6") && !wide.contains("size="), "{wide}");
    let broken = click(&mut server, "size = '', list = 'CHG:2'");
    assert_says(&broken, &["broken.png is not a PNG", "#c02020", "Where I stand;true"]);
    assert!(!broken.contains("style[load;bgcolor") && click(&mut server, "load = ''") == broken);
    assert_says(
        &click(&mut server, "here = 'false', list = 'CHG:5'"),
        &["Auto: Drawing", "2 forests", "Trees\\, flowers;true", "Slope at the edge;true"],
    );
    assert_says(&click(&mut server, "list = 'CHG:3'"), &["512 × 3", "Auto: Painting on paper"]);
    assert_eq!(click(&mut server, "size = '100', load = ''"), "");
    assert_says(&server.chat("/imagemap info island"), &["rules=photo", "blend="]);

    open(&mut server);
    let place = click(&mut server, "tab = '2', scale = '2'");
    assert!(place.contains("Vertical: m a node (2)") && !place.contains(";load;"), "{place}");
    assert_says(&click(&mut server, "fetch = '', place = '-110, 45'"), &["Did you mean 45"]);
    assert!(!click(&mut server, "fetch = '', place = ''").contains("/imagemap fetch"));
    assert_says(&click(&mut server, "tab = '3'"), &["► island", "You are here", r"\[png]"]);
    server.run("player:set_pos(vector.new(500, 0, 0))");
    assert!(!click(&mut server, "tab = '3'").contains("You are here"));
    assert_eq!(click(&mut server, "go = ''"), "");
    assert!(server.lua::<f64>("return player:get_pos().x").abs() < 50.0);

    open(&mut server);
    server.run("core.set_player_privs('child', {interact = true})");
    assert_eq!(click(&mut server, "undo = ''"), "");
    assert_says(&server.lua::<String>("return chat('/imagemap', 'child')"), &["you need the privilege"]);
    click(&mut server, "undo = ''");
    assert_eq!(server.status()["maps"][0]["name"], "island");
    server.run("core.set_player_privs('child', {interact = true, imagemap = true})");
    open(&mut server);
    assert_says(&click(&mut server, "undo = ''"), &["Undid the load"]);
    assert_says(&click(&mut server, "redo = ''"), &["Redid the load", "island;1;"]);
    assert_says(&click(&mut server, "remove = ''"), &["Removed \"island\". Undo brings it back."]);
    assert!(server.status()["maps"].is_null());
    assert_clean_log(&server.stop());
}

fn the_form_asks_before_it_replaces_a_chest(engine: &Engine) {
    let mut world = World::new(engine, "singlenode");
    world.set("default_privs", "interact, imagemap");
    let mut server = world.start_with("lawn.png", &plain(30, 20, GREEN));
    let _client = Client::join(&mut server, "child");
    let (put_chest, chest) = (
        "emerge(vector.zero(), vector.zero()) core.set_node(vector.new(9, 15, 9), {name = 'default:chest'})",
        "return core.get_node(vector.new(9, 15, 9)).name == 'default:chest'",
    );
    let question = ["X from -15 to 14", "Z from -10 to 9", "would go: 1 (1 × Chest)", ";replace;", ";back;"];
    server.run(&format!("{LISTEN} {put_chest}"));
    assert_says(&open(&mut server), &question[..2]);
    assert_says(&click(&mut server, "blend = 'false', load = ''"), &question);
    assert_says(&click(&mut server, "load = ''"), &question);
    assert_says(&click(&mut server, "back = ''"), &["Nothing was changed", ";load;"]);
    click(&mut server, "replace = ''");
    assert!(server.lua::<bool>(chest) && server.status()["maps"].is_null());

    assert_says(&click(&mut server, "watch = 'true', load = ''"), &question);
    assert_eq!(click(&mut server, "replace = ''"), "");
    assert!(!server.lua::<bool>(chest));
    assert_says(&server.chat("/imagemap status"), &["Watching"]);

    server.run(put_chest);
    open(&mut server);
    assert_says(&click(&mut server, "undo = ''"), &question);
    click(&mut server, "quit = 'true'");
    assert_eq!(server.status()["maps"][0]["name"], "lawn");
    assert_clean_log(&server.stop());
}

fn a_button_extends_a_place() {
    let mut world = World::new(&system_engine(), "singlenode");
    world.set("default_privs", "interact, imagemap");
    world.write("imagemap/land.asc", streets::land(300, 0.0001, |east, _| 90.0 + 0.04 * east));
    let mut server = world.start();
    server.load("land.asc crs=EPSG:4326 around=45,9 km=0.06 scale=1");
    let _client = Client::join(&mut server, "child");
    server.run(LISTEN);
    open(&mut server);
    assert_says(&click(&mut server, "tab = '3'"), &["Extend the map", ";extend_east;"]);
    assert_says(&click(&mut server, "extend_east = '', extend_km = 'far'"), &["Width must be"]);
    assert_says(&click(&mut server, "extend_east = '', extend_km = '0.02'"), &["Extended"]);
    let bounds = server.bounds();
    assert_eq!([bounds.min[0], bounds.max[0]], [-30, 49]);
}
