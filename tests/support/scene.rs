//! A world that people have built in, and pictures of it to compare.

use crate::checks::assert_same_land;
use crate::inputs::{noisy_painting, wooded};
use crate::oracle::{DEFAULTS, Expected};
use imagemap_tools::{Area, Engine, Nodes, Server, World};

pub const AROUND_VILLAGE: Area = Area { min: [38, 58, 38], max: [47, 62, 42] };

/// A full chest, turned stairs, a sign, a burning furnace, a sapling and a lamp.
pub const VILLAGE: &str = "
    local function put(x, name, param2)
        core.set_node(vector.new(x, 60, 40), {name = name, param2 = param2})
        return core.get_meta(vector.new(x, 60, 40))
    end
    local chest = put(40, 'default:chest', 1)
    for slot = 1, 32 do
        chest:get_inventory():set_stack('main', slot, ItemStack({name = 'default:pick_mese', wear = slot}))
    end
    chest:get_inventory():set_width('main', 8)
    chest:set_string('note', 'ü \"\\n\\0\\255')
    put(41, 'stairs:stair_wood', 22)
    put(42, 'default:sign_wall_wood', 3):set_string('text', 'Welcome')
    put(43, 'default:meselamp')
    local furnace = put(44, 'default:furnace', 2):get_inventory()
    furnace:set_stack('src', 1, 'default:iron_lump 99')
    furnace:set_stack('fuel', 1, 'default:coalblock 9')
    core.registered_nodes['default:furnace'].on_timer(vector.new(44, 60, 40), 1)
    core.get_node_timer(vector.new(44, 60, 40)):set(1, 0.25)
    put(45, 'default:sapling')
    core.get_node_timer(vector.new(45, 60, 40)):set(9000, 12)";

/// v7 land with the village, a chest just outside the rim, and `noisy.png` still to load over it.
pub fn village(engine: &Engine) -> (World, Expected) {
    let (world, painting) = (wooded(engine, "v7"), noisy_painting(100, 100, 10));
    let expected = Expected::new(&painting, DEFAULTS);
    let mut server = world.start_with("noisy.png", &painting);
    server.emerge(expected.owned.grown(20));
    // The generator's liquids need a while to come to rest.
    server
        .run(&format!("{VILLAGE} core.set_node(vector.new(51, 60, 0), {{name = 'default:chest'}}) flow(8)"));
    server.stop();
    (world, expected)
}

/// All that an area holds.
pub struct Picture {
    pub nodes: Nodes,
    /// A line for each node with metadata or a timer.
    pub extras: String,
}

impl Picture {
    pub fn take(server: &mut Server, area: Area) -> Picture {
        Picture { nodes: server.read(area), extras: server.lua(&format!("return dump_extras({area})")) }
    }

    #[track_caller]
    pub fn assert_shown(&self, server: &mut Server) {
        let now = Picture::take(server, self.nodes.area);
        assert_same_land(&self.nodes, &now.nodes);
        assert_eq!(self.extras, now.extras);
    }
}
