//! The open sea around the maps of a singlenode world. It stands in for the map generator: it fills
//! new chunks only, and under a map it is underlay like any other land.

use super::Land;
use imagemap_base::geometry::{Area, Pos, pos};
use imagemap_base::message::Result;
use imagemap_maps::plan::{Plan, SEA_DEPTH, SEA_LAYERS};
use imagemap_model::mask::Mask;
use imagemap_model::material::{Fill, Material};
use imagemap_store::saved::{NodeType, Saved, Wetness};

/// Set once any chunk may have been generated with the sea.
pub const HAS_HAD_SEA: &str = "has_had_sea";

/// The part of the sea that lies in one new chunk.
#[derive(Clone, PartialEq)]
pub struct Sea {
    /// `None` in a chunk that only has walls.
    level: Option<i32>,
    /// The setting has changed since a neighbour was generated, so water must be kept from the void.
    walls: Vec<Area>,
    /// Y of the highest node.
    pub top: i32,
}

impl Land {
    /// `None` if the chunk has no sea.
    pub(super) fn sea_in(&self, chunk: Area) -> Result<Option<Sea>> {
        let (level, has_sea) = (self.setup.water_level, self.setup.has_sea());
        if !self.has_had_sea || chunk.min.y > level {
            return Ok(None);
        }
        let (mut walls, water) = (Vec::new(), chunk.with_y(level - SEA_DEPTH + 1, level));
        for step in [-1, 1].into_iter().flat_map(|step| [pos(step, 0, 0), pos(0, step, 0), pos(0, 0, step)]) {
            let beyond = chunk.size().zip(step, |size, step| size * step);
            let other = self.grid.chunk_at(chunk.min.zip(beyond, |corner, beyond| corner + beyond));
            let face = other.grown(1).overlap(chunk).and_then(|face| face.overlap(water));
            if face.is_some()
                && self.database.chunk_record(other.min)?.is_some_and(|record| record.has_sea != has_sea)
            {
                walls.extend(face);
            }
        }
        Ok((has_sea || !walls.is_empty()).then_some(Sea {
            level: has_sea.then_some(level),
            walls,
            top: level,
        }))
    }
}

impl Sea {
    pub fn fill(&self, block: Pos) -> Fill {
        let (mut fill, whole) = (Fill::default(), Area::of_block(block));
        let mut taken = self.walls.iter().fold(Mask::EMPTY, |all, &wall| all | Mask::of_area(block, wall));
        fill.add(&Material::STONE, taken);
        for (material, depth) in SEA_LAYERS {
            let nodes = self
                .level
                .map_or(Mask::EMPTY, |level| Mask::of_area(block, whole.with_y(whole.min.y, level - depth)));
            fill.add(&material, nodes - taken);
            taken |= nodes;
        }
        fill
    }

    /// Whether daylight gets into this chunk's water.
    pub fn is_lit_in(&self, chunk: Area, reach: i32) -> bool {
        self.level.is_some_and(|level| level < chunk.max.y + reach)
    }
}

/// A plan over what the sea has in a block: the nodes to write, and the underlay to keep.
pub fn cover(sea: Fill, plan: Plan) -> (Fill, Saved) {
    let plugs = (plan.beside_water - sea.all()) | (plan.beside_air & sea.of(&Material::WATER));
    let (mut fill, mut underlay, hidden) = (plan.fill, Saved::of_plugs(plugs), plan.owned | plugs);
    fill.add(&Material::STONE, plugs);
    for (material, nodes) in sea.entries() {
        let wetness = if *material == Material::WATER { Wetness::Sea } else { Wetness::Tight };
        underlay.set_all(
            *nodes & hidden,
            &NodeType { name: NodeType::name_of_role(material), wetness },
            |_| 0,
        );
        fill.add(material, *nodes - hidden);
    }
    (fill, underlay)
}
