//! What lies around a map, as far as it has been measured.

use hashbrown::DefaultHashBuilder;
use imagemap_model::material::{Palette, Slot};
use imagemap_model::terrain::Stack;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};

/// A column and a row, counted from the north-west corner of the map without its apron.
pub type Cell = (i32, i32);

/// An apron looks up millions of cells, for which the standard hasher is slow.
pub type ByCell<T> = HashMap<Cell, T, DefaultHashBuilder>;
pub type Cells = HashSet<Cell, DefaultHashBuilder>;

/// One column of the land. Heights count from the map's sea level.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Spot {
    pub ground: i32,
    /// Y of the top of any water on it, or else of the ground.
    pub top: i32,
    pub is_river: bool,
    /// The top node and the one under it. `None` for the bed of the open sea.
    pub materials: Option<[Slot; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Growth {
    Wood,
    Leaves,
    /// Flowers, fruit, and a dusting of snow.
    Other,
}

/// What an apron may have to go round. All are empty for an apron whose width was given.
#[derive(Default, Serialize, Deserialize)]
pub struct Traces {
    /// The columns of other maps.
    pub maps: Cells,
    /// Columns with a node that no map generator makes, and the Y of the lowest such node.
    pub builds: ByCell<i32>,
    /// Columns with buried walls, as both dungeons and cellars have, and whether any is mossy.
    pub masonry: ByCell<bool>,
    /// Columns whose ground was there before this load, so that people may have built with natural nodes.
    pub trodden: Cells,
    /// Columns that someone else has a claim on.
    pub claims: Cells,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Surroundings {
    /// Y of the world's own water, from the map's sea level.
    pub water_level: i32,
    /// The depth of the sea that lies wherever nothing was measured. With none, the apron leaves such columns alone.
    pub sea_depth: Option<i32>,
    pub spots: ByCell<Spot>,
    pub plants: ByCell<Vec<(Stack, Growth)>>,
    pub materials: Palette,
    pub traces: Traces,
}

impl Surroundings {
    pub fn of_sea(depth: i32) -> Surroundings {
        Surroundings { sea_depth: Some(depth), ..Surroundings::default() }
    }

    pub fn at(&self, cell: Cell) -> Option<Spot> {
        let sea = |depth| Spot {
            ground: self.water_level - depth,
            top: self.water_level,
            is_river: false,
            materials: None,
        };
        self.spots.get(&cell).copied().or(self.sea_depth.map(sea))
    }

    /// A height as it counts for slopes, which may be twice as steep under water.
    pub fn felt(&self, y: f32) -> f32 {
        let over = y - self.water_level as f32;
        over.max(over / 2.0)
    }

    /// The opposite of `felt`.
    pub fn unfelt(&self, over: f32) -> f32 {
        over.min(2.0 * over) + self.water_level as f32
    }
}
