//! What a list of maps wants in a mapblock. It depends on nothing but the list and the position.

mod layer;

use crate::atlas::Atlas;
use imagemap_base::geometry::{Area, BLOCK, Pos};
use imagemap_model::map::Map;
use imagemap_model::mask::Mask;
use imagemap_model::material::{Fill, Material};
use imagemap_model::terrain::Column;
use layer::{Layer, Shaft, Surroundings};
use std::ops::Range;
use std::rc::Rc;

/// The depth of the open sea around the maps, which equals the default depth of a map's sea.
pub const SEA_DEPTH: i32 = 32;

/// Each material from the bottom up, with the depth at which it starts.
pub const SEA_LAYERS: [(Material, i32); 3] =
    [(Material::STONE, SEA_DEPTH + 2), (Material::SAND, SEA_DEPTH), (Material::WATER, 0)];

/// The owner of the stone that goes on down under maps in a singlenode world.
const FOUNDATION: i64 = 0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    pub fill: Fill,
    pub owned: Mask,
    /// Counted as owned, but with no material, because the stored terrain is damaged.
    pub unknown: Mask,
    /// Not owned, and a map's water would spill into it.
    pub beside_water: Mask,
    /// Not owned, and a liquid in it would flow into a map's air.
    pub beside_air: Mask,
    /// Above the ground, whatever stands there.
    open: Mask,
    owners: Vec<(i64, Mask)>,
    /// The columns of each map among the owners, by Z and X.
    columns: Vec<(i64, Vec<Column>)>,
}

impl Plan {
    pub fn owned_by(&self, id: i64) -> Mask {
        self.owners.iter().find(|owner| owner.0 == id).map_or(Mask::EMPTY, |owner| owner.1)
    }

    pub fn air(&self) -> Mask {
        self.fill.of(&Material::AIR)
    }

    pub fn is_solid(&self) -> bool {
        self.owned - self.open == Mask::FULL
    }

    /// The nodes that have another owner, another material or another column in the other plan.
    pub fn differences(&self, other: &Plan) -> Mask {
        let owners = self
            .owners
            .iter()
            .chain(&other.owners)
            .map(|owner| self.owned_by(owner.0) ^ other.owned_by(owner.0));
        let entries = self.fill.entries().iter().chain(other.fill.entries());
        let materials = entries.map(|(material, _)| self.fill.of(material) ^ other.fill.of(material));
        let repainted = self.columns.iter().filter_map(|(owner, mine)| {
            let theirs = &other.columns.iter().find(|columns| columns.0 == *owner)?.1;
            let differs = |z: usize, x: usize| mine[(z - 1) * 16 + x - 1] != theirs[(z - 1) * 16 + x - 1];
            Some(inside(|z, x| if differs(z, x) { u32::MAX } else { 0 }) & self.owned_by(*owner))
        });
        owners.chain(materials).chain(repainted).fold(Mask::EMPTY, |all, more| all | more)
    }

    fn add(&mut self, owner: i64, fill: Fill, unknown: Mask) {
        let owned = fill.all() | unknown;
        match self.fill.entries() {
            [] => self.fill = fill,
            _ => fill.entries().iter().for_each(|(material, nodes)| self.fill.add(material, *nodes)),
        }
        self.unknown |= unknown;
        self.owned |= owned;
        if !owned.is_empty() {
            self.owners.push((owner, owned));
        }
    }
}

/// What fills the depths under maps.
#[derive(Clone, Copy, PartialEq)]
pub enum Foundation {
    None,
    Stone,
    /// With ores under the maps that are decorated.
    Mineral,
}

/// What a chunk's light depends on.
pub struct Heights {
    /// Y of the highest node that any map fills with something other than air.
    pub skyline: i32,
    /// Where anything stands on the ground, or shades it.
    pub shade: Option<Range<i32>>,
    /// Whether something shades air across the chunk's top or bottom.
    pub shades_across: bool,
    pub has_lit_water: bool,
}

/// The columns of a list of maps over an area, from which each of its blocks can be planned.
pub struct Scene {
    /// The latest map first.
    layers: Vec<Layer>,
    foundation: Foundation,
}

#[inline(always)]
fn inside(bits: impl Fn(usize, usize) -> u32) -> Mask {
    let mut mask = Mask::EMPTY;
    for z in 0..16 {
        for x in 0..16 {
            mask.0[z][x] = (bits(z + 1, x + 1) >> 1) as u16;
        }
    }
    mask
}

#[inline]
fn beside(nodes: &Surroundings, z: usize, x: usize) -> u32 {
    nodes[z - 1][x] | nodes[z + 1][x] | nodes[z][x - 1] | nodes[z][x + 1]
}

impl Scene {
    pub fn new(maps: &[Map], area: Area, foundation: Foundation, atlas: &mut Atlas) -> Scene {
        let near =
            maps.iter().rev().filter(|map| map.reach(foundation != Foundation::None).overlap(area).is_some());
        Scene { layers: near.map(|map| Layer::new(map, area, atlas)).collect(), foundation }
    }

    pub fn surfaces(&self) -> impl Iterator<Item = &Material> {
        self.layers.iter().flat_map(|layer| &layer.landscape).flat_map(|landscape| landscape.surfaces())
    }

    /// `light_reach` is how far daylight gets into water.
    pub fn heights(&self, chunk: Area, light_reach: i32) -> Heights {
        let mut heights =
            Heights { skyline: i32::MIN, shade: None, shades_across: false, has_lit_water: false };
        for layer in &self.layers {
            let materials = layer.landscape.as_ref().map_or(&[][..], |landscape| &landscape.materials.0);
            let air = materials.iter().position(|material| *material == Material::AIR);
            layer.sheet.columns().for_each(|(column, stacks)| {
                let surface = layer.sealevel + column.top();
                let top =
                    stacks.iter().map(|stack| layer.sealevel + i32::from(stack.high)).fold(surface, i32::max);
                heights.skyline = heights.skyline.max(top);
                heights.has_lit_water |=
                    column.depth > 0 && (chunk.min.y - 1..chunk.max.y + light_reach).contains(&surface);
                let mut shade = |low: i32, high: i32| {
                    let (start, end) =
                        heights.shade.as_ref().map_or((i32::MAX, i32::MIN), |all| (all.start, all.end));
                    heights.shade = Some(start.min(low)..end.max(high + 1));
                    heights.shades_across |=
                        [chunk.min.y, chunk.max.y + 1].iter().any(|&y| low < y && y <= high);
                };
                if top > surface {
                    shade(surface + 1, top);
                }
                // A tunnel, with its ceiling.
                for stack in stacks
                    .iter()
                    .filter(|stack| Some(stack.material.into()) == air && stack.low < column.ground)
                {
                    shade(layer.sealevel + i32::from(stack.low), layer.sealevel + i32::from(stack.high) + 1);
                }
            });
        }
        heights
    }

    /// For a column of blocks, from the bottom up. Most are air over air or stone under stone, and share one plan.
    pub fn plans(&self, column: Area) -> impl Iterator<Item = (Pos, Rc<Plan>)> {
        let shafts = self.shafts(column.min);
        let seams: Vec<_> = shafts.iter().flat_map(Shaft::seams).collect();
        let mut uniform = None;
        column.blocks().map(move |block| {
            let is_uniform =
                seams.iter().all(|seam| *seam.end() < block.y - 1 || *seam.start() > block.y + BLOCK);
            let plan = uniform
                .take()
                .filter(|_| is_uniform)
                .unwrap_or_else(|| Rc::new(self.plan_in(&shafts, block.y)));
            uniform = is_uniform.then(|| plan.clone());
            (block, plan)
        })
    }

    pub fn plan(&self, block: Pos) -> Plan {
        self.plan_in(&self.shafts(block), block.y)
    }

    fn shafts(&self, corner: Pos) -> Vec<Shaft<'_>> {
        self.layers.iter().map(|layer| layer.shaft(corner)).collect()
    }

    fn plan_in(&self, shafts: &[Shaft], bottom: i32) -> Plan {
        let (mut plan, mut covered, mut foundation) =
            (Plan::default(), Surroundings::default(), Fill::default());
        for (layer, shaft) in self.layers.iter().zip(shafts) {
            let claim = shaft.claim(bottom, &mut covered);
            let [air, water, unknown, below] = [&claim.air, &claim.water, &claim.unknown, &claim.below]
                .map(|nodes| inside(|z, x| nodes[z][x]));
            // The rim of a later map may lie in this one.
            let plugs = water & plan.beside_air | air & plan.beside_water;
            let mut fill = claim.fill;
            if !plugs.is_empty() {
                fill = fill.narrowed(|_, nodes| nodes - plugs);
                fill.add(&Material::STONE, plugs);
            }
            plan.add(layer.id, fill, unknown);
            if plan.owners.last().is_some_and(|owner| owner.0 == layer.id) {
                plan.columns.push((layer.id, claim.columns));
            }
            plan.open |= (air | water) - plugs;
            plan.beside_water |= inside(|z, x| beside(&claim.water, z, x));
            plan.beside_air |= inside(|z, x| beside(&claim.air, z, x) | claim.air[z][x] << 1);

            let has_ores = self.foundation == Foundation::Mineral
                && layer.landscape.as_ref().is_some_and(|landscape| landscape.is_decorated);
            foundation
                .add(&if has_ores { Material::ORE_STONE } else { Material::STONE }, below - foundation.all());
        }
        if self.foundation != Foundation::None {
            plan.add(FOUNDATION, foundation.narrowed(|_, nodes| nodes - plan.owned), Mask::EMPTY);
        }
        Plan {
            beside_water: plan.beside_water - plan.owned,
            beside_air: plan.beside_air - plan.owned,
            ..plan
        }
    }
}
