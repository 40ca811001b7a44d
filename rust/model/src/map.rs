//! A stored map: where it lies, and what space it owns. It never changes.

use crate::earth::Frame;
use crate::terrain::Window;
use imagemap_base::geometry::{Area, Pos, pos};
use serde::{Deserialize, Serialize};

const OWNED_UNDER_BED: i32 = 32;
const OWNED_OVER_SEA: i32 = 256;
const OWNED_OVER_TOP: i32 = 64;

/// One entry of a world's list of maps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Map {
    /// From 1, and never used twice in a world.
    pub id: i64,
    pub name: String,
    /// The file that it was made from, by its path in the picture folder.
    pub source: String,
    /// How that file was read, in the words of the options.
    pub options: String,
    /// The footprint, from the lowest bed to the highest thing placed.
    pub bounds: Area,
    pub sealevel: i32,
    /// The node that a visitor's feet are in.
    pub arrival: Pos,
    /// The way that they face, in degrees from north towards west. `None` for a map of an earlier release.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub yaw: Option<u16>,
    pub has_land: bool,
    pub stored_bytes: u64,
    /// `None` for a picture.
    pub place: Option<Place>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lineage: Option<Lineage>,
    /// What the makers of its data ask to have said.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub credits: Vec<String>,
    /// Those from the file of `marks=`, in its order.
    #[serde(default)]
    pub marks: Vec<Mark>,
    /// Whether its world was singlenode when it was loaded, so that stone goes on down under it. `None` outside a world.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub has_foundation: Option<bool>,
    /// The space that it owned before each time that it was extended, as far as that is unchanged, the earliest first. A
    /// column keeps the heights that it first had, so an extension takes nothing over or under the old land.
    #[serde(skip)]
    pub extended_from: Vec<Area>,
    /// Set if `/imagemap hint` has made it from an earlier version.
    #[serde(skip)]
    pub hint: Option<Spot>,
}

/// A spot that is shown to everyone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub text: String,
    pub feet: Pos,
}

/// A hint, as its file has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    pub at: [f32; 2],
    pub kind: String,
}

/// What the versions of a watched, hinted or extended map share. Where two agree about a column, it is left as it stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lineage {
    /// The id of the first.
    pub owner: i64,
    /// The heights that they have had or may get, for which they own space.
    pub lowest: i32,
    pub highest: i32,
}

/// How a map stands for real ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub frame: Frame,
    /// Metres of height in a node.
    pub vscale: f64,
    /// The elevation at sea level.
    pub trim: f64,
}

impl Map {
    /// The columns of a map of that size, centred on X,Z. Y is 0.
    pub fn footprint((width, height): (i32, i32), (x, z): (i32, i32)) -> Area {
        let min = pos(x - width / 2, 0, z - height / 2);
        Area { min, max: pos(min.x + width - 1, 0, min.z + height - 1) }
    }

    /// The column and row of a position.
    pub fn cell_at(&self, node: Pos) -> (i32, i32) {
        (node.x - self.bounds.min.x, self.bounds.max.z - node.z)
    }

    /// The columns of an area.
    pub fn window(&self, area: Area) -> Window {
        let (left, top) = self.cell_at(Pos { z: area.max.z, ..area.min });
        Window { left, top, width: area.size().x, height: area.size().z }
    }

    /// The box around what it owns. Transparent columns inside it are not owned.
    pub fn owned(&self) -> Area {
        let Lineage { lowest, highest, .. } = self.lineage();
        self.bounds
            .with_y(lowest - OWNED_UNDER_BED, (self.sealevel + OWNED_OVER_SEA).max(highest + OWNED_OVER_TOP))
    }

    /// Whether the width of any apron that it has was left to us.
    pub fn has_chosen_apron(&self) -> bool {
        self.options.split(' ').any(|word| word == "blend=auto")
    }

    pub fn lineage(&self) -> Lineage {
        self.lineage.unwrap_or(Lineage {
            owner: self.id,
            lowest: self.bounds.min.y,
            highest: self.bounds.max.y,
        })
    }

    /// The box around all that it can change: with the rim, and any stone that goes on down.
    pub fn reach(&self, founded: bool) -> Area {
        let reach = self.owned().grown(1);
        if founded && self.has_foundation != Some(false) {
            reach.with_y(i32::from(i16::MIN), reach.max.y)
        } else {
            reach
        }
    }
}
