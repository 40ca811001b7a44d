//! What a class needs, with the mod and with a pack.

mod chart;
mod lock;
mod marks;
mod publishing;
mod reset;
mod world;

use imagemap_tests::inputs::cli;
use imagemap_tests::packing::playable;
use imagemap_tools::streets::{self, Extract};
use imagemap_tools::{Engine, Server, World};

#[derive(Clone, Copy, PartialEq)]
pub enum Host {
    Mod,
    Pack,
}

pub const HOSTS: [Host; 2] = [Host::Mod, Host::Pack];
pub const TOWN: &str = "pegnitz/elevation.asc crs=EPSG:4326 osm=pegnitz/town.osm marks=trail.gpx";
pub const ODD_STOP: &str = "Ça [va];$ @1 \\ #2";

/// Keeps what players are told in `told`, and the latest form in `shown`, which `press` answers.
const LISTEN: &str = "told = ''
    local send, show = core.chat_send_player, core.show_formspec
    function core.chat_send_player(name, text) told = told .. in_english(text) .. '\\n' send(name, text) end
    function core.show_formspec(name, form, text) shown, form_name = text, form show(name, form, text) end
    function press(fields)
        for _, callback in ipairs(core.registered_on_player_receive_fields) do
            if callback(player, form_name, fields) then break end
        end
    end
    if not core.player_exists('pupil') then core.set_player_password('pupil', '') end";

fn files(engine: &Engine) -> World {
    let (world, mut town) = (World::new(engine, "singlenode"), Extract::default());
    town.node("place=town|name=Pegnitz", [-10, 30]);
    town.way("waterway=river|width=6|name=Pegnitz", &[[70, 150], [70, -150]]);
    town.way("highway=primary|name=Hauptstraße", &[[-150, 0], [-60, 0], [-20, 0], [40, 0]]);
    town.way("highway=pedestrian|name=Marktplatz", &[[-20, 0], [-20, -50]]);
    town.rectangle("building=yes|amenity=townhall|name=Rathaus", [0, -40], [20, -24]);
    for (number, west) in [(1, -90), (2, -76), (3, -62)] {
        town.rectangle(
            &format!("building=yes|amenity=kindergarten|name=Kindergarten {number}"),
            [west, 8],
            [west + 10, 16],
        );
    }
    world.write("imagemap/pegnitz/town.osm", town.xml(100));
    world.write("imagemap/pegnitz/elevation.asc", streets::land(200, 0.0001, |_, _| 400.0));
    let stops = [("Mill", 40.0, 60.0), (ODD_STOP, -70.0, -70.0), ("", 20.0, -80.0), ("Far off", 900.0, 0.0)];
    let stop = |(name, east, north): (&str, f64, f64)| {
        format!(
            r#"<wpt lat="{}" lon="{}"><name>{name}</name></wpt>"#,
            45.0 + north / 111_132.0,
            9.0 + east / 78_847.0
        )
    };
    world.write("imagemap/trail.gpx", format!("<gpx>{}</gpx>", stops.map(stop).concat()));
    world
}

impl Host {
    /// For a pack, `arguments` are those of `imagemap world`.
    fn world(self, engine: &Engine, arguments: &str, add: impl Fn(&World)) -> World {
        let files = files(engine);
        add(&files);
        if self == Host::Mod {
            return files;
        }
        let words = ["world"].into_iter().chain(arguments.split(' ')).chain(["-o", "made-for-4b"]);
        cli(&files.path("imagemap"), &Vec::from_iter(words)).unwrap();
        playable(engine, &files.path("imagemap/made-for-4b"))
    }

    fn start<'a>(self, world: &'a World, arguments: &str) -> Server<'a> {
        let mut server = world.start();
        server.run(LISTEN);
        if self == Host::Mod && server.status()["maps"].is_null() {
            server.load(arguments);
        }
        server
    }
}

fn pupil(server: &mut Server, line: &str) -> String {
    server.lua(&format!("return chat([==[/imagemap {line}]==], 'pupil')"))
}

fn set_privilege(server: &mut Server, has_it: bool) {
    server.run(&format!("core.set_player_privs('pupil', {{interact = true, imagemap = {has_it} or nil}})"));
}
