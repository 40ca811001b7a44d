//! A user's own rules in Lua, and the lesson about them.

use image::{Rgba, RgbaImage, imageops};
use imagemap_tests::checks::*;
use imagemap_tests::inputs::{BLUE, GREEN, cli, flowing_world, noisy_painting, plain, wooded};
use imagemap_tests::oracle::{DEFAULTS, Expected, WATER};
use imagemap_tests::scene::Picture;
use imagemap_tools::{Area, Engine, Nodes, Server, World, project};
use regex::Regex;
use std::time::{Duration, Instant};

on_both_engines!(
    the_defaults_are_the_paint_rules,
    the_lesson_runs,
    the_lesson_leaves_the_world_as_it_was,
    low_land_gets_a_bank,
    each_mistake_is_explained,
    the_library_answers_as_the_engines_does,
    long_texts_can_be_searched,
    no_call_outlasts_the_limits
);

/// From the west: sea, grass with a red patch around -5,0, and white.
fn landscape() -> RgbaImage {
    let mut picture = plain(40, 20, GREEN);
    imageops::replace(&mut picture, &plain(10, 20, BLUE), 0, 0);
    imageops::replace(&mut picture, &plain(6, 6, Rgba([230, 30, 20, 255])), 13, 7);
    imageops::replace(&mut picture, &plain(10, 20, Rgba([250; 4])), 30, 0);
    picture
}

fn with_rules(world: &World, server: &mut Server, rules: &str) -> (String, Nodes) {
    world.write("imagemap/mine.lua", rules);
    let replies = server.load("land.png rules=mine.lua");
    let area = server.bounds().grown(2);
    server.emerge(area);
    server.run("flow(1)");
    (replies, server.read(area))
}

fn the_defaults_are_the_paint_rules(engine: &Engine) {
    let (world, painting) = (World::new(engine, "singlenode"), noisy_painting(60, 60, 3));
    world.add_picture("noisy.png", &painting);
    let rules = "local usual = get_height\r\nlocal function is_water(px) return default.is_water(px) end\r\n\
        function get_height(px) assert(not is_water(px)) return usual(px) end\r\n\
        local function get_node(px, near_water) return default.get_node(px, near_water) end -- as Notepad saves it";
    world.write(
        "imagemap/Mine.lua.txt",
        format!("\u{feff}{rules}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    let mut server = world.start();
    server.load("noisy.png rules=mine.lua");
    assert_map(&mut server, &Expected::new(&painting, DEFAULTS));
}

fn the_lesson_runs(engine: &Engine) {
    let lesson = std::fs::read_to_string(project("docs/first-rules.md")).unwrap();
    let examples: Vec<_> =
        lesson.split("```lua").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    let [taller, snowy, lava, printing] = examples[..] else { panic!("an example has no test") };
    let world = flowing_world(engine);
    let mut server = world.start_with("land.png", &landscape());
    let tops = |nodes: &Nodes| {
        [-15, -10, -5, 5, 15].map(|x| nodes.top(x, 0).map(|(y, name)| format!("{y} {}", &name[8..])).unwrap())
    };
    let nodes = with_rules(&world, &mut server, taller).1;
    assert_eq!(tops(&nodes), ["1 water_source", "33 sand", "24 stone", "33 dirt_with_grass", "64 stone"]);
    let nodes = with_rules(&world, &mut server, snowy).1;
    assert_eq!(
        tops(&nodes),
        ["1 water_source", "14 gravel", "10 stone", "14 dirt_with_grass", "27 snowblock"]
    );
    assert_eq!(
        [-2, -1, 26].map(|y| nodes.at([15, y, 0]).name),
        ["default:stone", "default:dirt", "default:dirt"]
    );
    let nodes = with_rules(&world, &mut server, lava).1;
    assert_eq!(
        tops(&nodes),
        ["1 water_source", "14 sand", "1 lava_source", "14 dirt_with_grass", "27 snowblock"]
    );
    assert_eq!(
        (nodes.at([-5, 2, 0]).night_light, nodes.count(nodes.area, |name| name.ends_with("_flowing"))),
        (12, 0)
    );
    assert_says(&with_rules(&world, &mut server, printing).0, &["mine.lua says: Is this grass? 20 200 20"]);
    assert_clean_log(&server.stop());
}

fn the_lesson_leaves_the_world_as_it_was(engine: &Engine) {
    let lesson = std::fs::read_to_string(project("docs/first-rules.md")).unwrap();
    let steps = Regex::new(r"(?s)```lua(.*?)```|`(/imagemap [^`]+)`").unwrap();
    let world = wooded(engine, "v7");
    world.add_picture("map.png", &plain(30, 30, GREEN));
    world.add_picture("lava.png", &landscape());
    let (mut server, area) = (world.start(), Area { min: [-24, -10, -24], max: [24, 80, 24] });
    server.emerge(area.grown(80));
    server.run("flow(4)");
    let (before, mut is_watching) = (Picture::take(&mut server, area), false);
    for step in steps.captures_iter(&lesson) {
        match step.get(1).map(|rules| rules.as_str()) {
            Some(rules) if is_watching => server.run(&format!(
                "heard(function() core.safe_file_write(core.get_worldpath() .. '/imagemap/mine.lua', [[{rules}]]) end)"
            )),
            Some(rules) => world.write("imagemap/mine.lua", rules),
            None => {
                server.chat(&step[2]);
                is_watching = step[2].contains("watch");
            }
        }
    }
    assert!(server.status()["maps"].as_array().is_none_or(Vec::is_empty), "{}", server.status());
    before.assert_shown(&mut server);
}

fn low_land_gets_a_bank(engine: &Engine) {
    let world = flowing_world(engine);
    let mut server = world.start_with("land.png", &landscape());
    let rules = "function get_height() return -4.5 end
        function get_node(px) return px.R > 240 and 'default:meselamp' or 'default:brick' end";
    let nodes = with_rules(&world, &mut server, rules).1;
    let tops = [-11, -10, -9].map(|x| nodes.top(x, 0).unwrap());
    assert_eq!(tops, [(1, WATER), (1, "default:brick"), (-6, "default:brick")]);
    assert_eq!(
        (nodes.at([15, -5, 0]).night_light, nodes.count(nodes.area, |name| name.ends_with("_flowing"))),
        (13, 0)
    );
}

fn each_mistake_is_explained(engine: &Engine) {
    let world = World::new(engine, "singlenode");
    let mut server = world.start_with("lawn.png", &plain(4, 4, GREEN));
    let rule = |body: &str| format!("-- mine\nfunction get_height(px)\n{body}\nend");
    let pixel = "The pixel was green: R=20, G=200, B=20.";
    let mistakes: &[(String, &[&str])] = &[
        (rule("while true do end"), &["mine.lua, line 3:", "never ends", pixel]),
        ("\nlocal n = 0 repeat n = n + 1 until n < 0".into(), &["line 2:", "never ends"]),
        (rule("return ('a'):rep(5000):find(('a*'):rep(30) .. 'b')"), &["never ends"]),
        (rule("local all = {} while true do all[#all + 1] = {px} end"), &["line 3:", "too much memory"]),
        (rule("local text = 'a' while true do text = text .. text end"), &["too much memory"]),
        (rule("return #('a'):rep(1e9)"), &["too much memory"]),
        (rule("return 1 + get_height(px)"), &["calls itself"]),
        (rule("return (('a'):gsub('a', function() return get_height(px) end))"), &["calls itself"]),
        (rule("return px.r"), &["line 3:", "no px.r", pixel]),
        (rule("return get_lun(px)"), &["line 3:", "no function named get_lun"]),
        (rule("return core.get_us_time()"), &["core has no value"]),
        (rule("return io.open('x')"), &["io has no value"]),
        (rule("return loadstring('return 1')()"), &["no function named loadstring"]),
        (rule("return #string.dump(get_height)"), &["no function named dump"]),
        (rule("local height = 3"), &["line 2:", "returned nothing", pixel]),
        (rule("print(px.G) return 0 / 0"), &["must return a number", "printed: 200"]),
        (rule("if px.R = 3 then return 3 end"), &["line 3:", "=="]),
        (rule("if px.R > 3 then return 3"), &["line 4:", "\"end\" is missing"]),
        (rule("print(“hello”)"), &["line 3:", "curly"]),
        (rule("error('\\27(c@red)')"), &["line 3:", "?(c@red)"]),
        (
            "function get_node() return 'default:snowblok' end".into(),
            &["line 1:", "Did you mean \"default:snowblock\""],
        ),
        ("function get_heigth() return 3 end".into(), &["has no rule"]),
        ("\x1bLJ\x02".into(), &["not plain text"]),
    ];
    for (rules, advice) in mistakes {
        world.write("imagemap/mine.lua", rules);
        assert_says(&server.chat("/imagemap load lawn.png rules=mine.lua"), advice);
    }
    assert!(server.status()["maps"].is_null());
    server.load("lawn.png");
    // Each mistake is logged as a warning, and nothing else is.
    let log = server.stop();
    assert_clean_log(
        &log.lines().filter(|line| !line.contains("For admin: ")).collect::<Vec<_>>().join("\n"),
    );
}

/// A lawn, with rules that the mod and the program both run.
struct Trial<'a> {
    world: &'a World,
    server: Server<'a>,
}

impl Trial<'_> {
    fn start(world: &World) -> Trial<'_> {
        world.add_picture("lawn.png", &plain(4, 4, GREEN));
        Trial { world, server: world.start() }
    }

    #[track_caller]
    fn assert_both_say(&mut self, rules: &str, words: &str) {
        self.world.write("imagemap/mine.lua", rules);
        let in_the_program = || {
            cli(&self.world.path("imagemap"), &["info", "lawn.png", "rules=mine.lua"])
                .unwrap_or_else(|error| error)
        };
        for reply in [in_the_program(), self.server.chat("/imagemap load lawn.png rules=mine.lua")] {
            assert!(reply.contains(words) && reply.len() < 6000, "{rules}\n{reply}");
        }
    }
}

fn the_library_answers_as_the_engines_does(engine: &Engine) {
    let (world, searches) = (World::new(engine, "singlenode"), include_str!("searches.lua"));
    let mut trial = Trial::start(&world);
    let sum: u32 = trial.server.lua(searches);
    trial.assert_both_say(
        &format!("function get_node() end print((function() {searches} end)())"),
        &format!("says: {sum}"),
    );
    for (call, words) in [
        ("('a'):find('[a')", "malformed pattern"),
        ("('a'):match('(a')", "unfinished capture"),
        ("('a'):gsub('a', '%2')", "invalid capture index"),
        ("('a'):gsub('a', {a = {}})", "invalid replacement value"),
        ("string.find(nil, 'a')", "bad argument #1 to 'find'"),
        ("table.insert(nil, 1)", "bad argument #1 to 'insert'"),
        ("('a'):rep(300):find(('a?'):rep(300))", "pattern too complex"),
    ] {
        trial.assert_both_say(
            &format!("\nlocal _ = {call}"),
            &format!("line 2: Something went wrong: {words}"),
        );
    }
}

fn long_texts_can_be_searched(engine: &Engine) {
    let world = World::new(engine, "singlenode");
    let rules = r#"local text, sum = ("20,200,30; "):rep(3000), 0
        for red, green, blue in text:gmatch("(%d+),(%d+),(%d+)") do sum = sum + red + green + blue end
        local swapped, count = text:gsub("(%d+)%s*,%s*(%d+)%s*,%s*(%d+)", "%3,%2,%1")
        print(sum, count, #swapped:match("^%s*(.-)%s*$"), swapped:find("+-*?+-*?", 1, true), swapped:match("(%d+),(%d+),%d+; $"))
        function get_node() end"#;
    Trial::start(&world).assert_both_say(rules, "says: 750000 3000 32999 nil 30 200");
}

fn no_call_outlasts_the_limits(engine: &Engine) {
    const ENDLESS: &str = "never ends";
    const WITH_HOLES: &str = "local t = {1, 2, 3, 4, [5] = 5} for n = 27, 0, -1 do t[5 * 2 ^ n] = 1 end";
    const HUGE: &str = "local s = ('a'):rep(1e4):rep(1e3)";
    let world = World::new(engine, "singlenode");
    let mut trial = Trial::start(&world);
    for (body, words) in [
        ("table.insert({}, -2e9, 1)".into(), ENDLESS),
        ("table.insert({}, 2 ^ 32 - 2e9, 1)".into(), "out of bounds"),
        (format!("{WITH_HOLES} while true do table.insert(t, 1, table.remove(t, 1)) end"), ENDLESS),
        ("while true do (''):rep(2e9) end".into(), ENDLESS),
        ("return unpack({}, 0, 2 ^ 31 - 1)".into(), "too many results"),
        (
            format!(
                "{HUGE} local t, u = {{}}, s .. 'b' for n = 1, 1e5 do t[n] = n % 2 == 0 and s or u end table.sort(t)"
            ),
            ENDLESS,
        ),
        (format!("{HUGE} s:find('.-b')"), ENDLESS),
        ("('('):rep(1e6):find('%b()')".into(), ENDLESS),
        (format!("{HUGE} s:gsub('x?', ('%0'):rep(1e5))"), ENDLESS),
        (format!("{HUGE} s:gsub('a', s)"), "too much memory"),
        (format!("{HUGE} return tostring(s:find(s:sub(5e6) .. 'b', 1, true))"), "no node named \"nil\""),
        (format!("{HUGE} return 'default:' .. s .. s"), "over 255 letters"),
        ("error(('a'):rep(1e6))".into(), "aaa…"),
        (format!("{HUGE} string.sub = nil print(s, s, s, s, s, s, s, s)"), "says: aaa"),
    ] {
        let started = Instant::now();
        trial.assert_both_say(&format!("function get_node() {body} end"), words);
        assert!(started.elapsed() < Duration::from_secs(60), "{body}");
    }
}
