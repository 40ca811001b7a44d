//! What the engine says about a world when it opens.

use imagemap_base::geometry::Pos;
use imagemap_fetch::Services;
use imagemap_maps::apron::Growth;
use imagemap_maps::daylight::{Lamp, Optics};
use imagemap_maps::plan::Foundation;
use imagemap_store::migration::EngineFacts;
use serde::Deserialize;
use std::collections::HashMap;

/// What the engine says about a world.
#[derive(Debug, Deserialize)]
pub struct Setup {
    pub singlenode: bool,
    pub water_level: i32,
    /// In mapblocks.
    pub chunk_size: Pos,
    pub mapgen_limit: i32,
    /// Whether no land has ever been generated.
    pub is_new: bool,
    /// The game time that was last saved.
    pub game_time: Option<i64>,
    /// Whether only the helper has started again, so that the engine still has all that was written.
    #[serde(default)]
    pub is_running: bool,
    /// Whether an open sea is wanted around the maps.
    pub surround_sea: bool,
    /// Whether the stone that goes on down under maps has ores.
    pub deep_ores: bool,
    /// How many steps that hold nobody's work can be undone.
    pub history_steps: usize,
    /// Each name and alias of the game's nodes, with the node that it means.
    pub nodes: HashMap<String, String>,
    /// The sources of liquid.
    pub liquids: Vec<String>,
    /// By role and by node.
    pub optics: HashMap<String, Optics>,
    /// By role and by node, for those that give light.
    #[serde(default)]
    pub lamps: HashMap<String, Lamp>,
    pub services: Services,
    /// By node, for those that a map generator makes land of.
    #[serde(default)]
    pub natures: HashMap<String, Nature>,
    /// By node, for those that can be there without anyone having placed them.
    #[serde(default)]
    pub origins: HashMap<String, Origin>,
    /// By role and by node, for those that come and go on a map by themselves.
    #[serde(default)]
    pub drifts: HashMap<String, Drift>,
}

/// How a node changes with nobody's help.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Drift {
    /// Air and water, which flow into each other's place.
    Fluid,
    /// It gains and loses its grass, or gets wet and dry.
    Soil,
    /// It spreads and dies.
    Plant,
}

/// How a node comes to be in land where nobody has built.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// It is generated, or it grows or flows.
    Wild,
    /// Dungeons are made of it, and so are houses.
    Masonry,
    /// The same, where it is overgrown.
    Mossy,
}

/// What a node is in generated land.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Nature {
    Ground,
    Water,
    RiverWater,
    Wood,
    Leaves,
    Plant,
}

impl Nature {
    /// The nature of a plant's role.
    pub fn of_role(role: &str) -> Option<Nature> {
        match role.rsplit('_').next()? {
            _ if role.contains(':') => None,
            "trunk" | "stem" => Some(Nature::Wood),
            "leaves" | "needles" => Some(Nature::Leaves),
            "grass" | "tuft" | "fern" | "sedge" | "flower" | "mushroom" => Some(Nature::Plant),
            _ => None,
        }
    }

    pub fn growth(self) -> Growth {
        match self {
            Nature::Wood => Growth::Wood,
            Nature::Leaves => Growth::Leaves,
            _ => Growth::Other,
        }
    }
}

impl Setup {
    pub fn facts(&self) -> EngineFacts {
        EngineFacts { singlenode: self.singlenode, chunk_size: self.chunk_size }
    }

    pub fn has_sea(&self) -> bool {
        self.singlenode && self.surround_sea
    }

    /// The kind of foundation, for the maps that have one.
    pub fn foundation(&self) -> Foundation {
        if self.deep_ores { Foundation::Mineral } else { Foundation::Stone }
    }
}

/// A new world with a map generator, as a host would describe it.
#[cfg(test)]
pub fn for_tests(chunk_blocks: i32) -> serde_json::Value {
    serde_json::json!({
        "singlenode": false, "water_level": 1, "chunk_size": {"x": chunk_blocks, "y": chunk_blocks, "z": chunk_blocks},
        "mapgen_limit": 1000, "is_new": true, "surround_sea": false, "deep_ores": false, "history_steps": 100,
        "nodes": {}, "liquids": [], "optics": {}, "services": {}, "drifts": {"air": "fluid"},
        "origins": {"stone": "wild", "log": "wild", "water": "wild", "lava": "wild"},
    })
}
