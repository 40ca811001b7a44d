//! What a list of maps wants in a mapblock. It depends on nothing but the list and the position.

use crate::atlas::{Atlas, MapWindow};
use imagemap_base::geometry::{Area, BLOCK, Pos};
use imagemap_model::map::Map;
use imagemap_model::mask::Mask;
use imagemap_model::material::{Fill, Material};
use imagemap_model::terrain::{Column, Cover, Window};
use imagemap_scenery::landscape::{Landscape, TERRAIN};
use imagemap_scenery::legend::NO_CLASS;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;
use std::sync::Arc;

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

    fn add(&mut self, owner: i64, fill: &Fill, unknown: Mask) {
        fill.entries().iter().for_each(|(material, nodes)| self.fill.add(material, *nodes));
        let owned = fill.all() | unknown;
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

struct Layer {
    id: i64,
    sealevel: i32,
    /// `None` if it is damaged.
    landscape: Option<Arc<Landscape>>,
    owned: Area,
    /// Parts of that, whose columns have heights of their own.
    extended_from: Vec<Area>,
    has_foundation: bool,
    sheet: MapWindow,
}

/// A block's columns and those around it. Bit 0 is the node under the block, and bit 16 its top.
type Surroundings = [[u32; 18]; 18];

/// A mask of the bits from Y = `lowest` up, where bit 0 is at `base`.
#[inline]
fn from(lowest: i32, base: i32) -> u32 {
    (u32::MAX << (lowest - base).clamp(0, 17)) & 0x1ffff
}

#[inline]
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

/// What one map takes of a block.
#[derive(Default)]
struct Claim {
    fill: Fill,
    columns: Vec<Column>,
    air: Surroundings,
    water: Surroundings,
    /// What cannot be read.
    unknown: Surroundings,
    /// All that lies under the map's own space.
    below: Surroundings,
}

impl Scene {
    pub fn new(maps: &[Map], area: Area, foundation: Foundation, atlas: &mut Atlas) -> Scene {
        let near =
            maps.iter().rev().filter(|map| map.reach(foundation != Foundation::None).overlap(area).is_some());
        let layer = |map: &Map| Layer {
            id: map.lineage().owner,
            sealevel: map.sealevel,
            landscape: atlas.landscape(map),
            owned: map.owned(),
            extended_from: map.extended_from.clone(),
            has_foundation: map.has_foundation != Some(false),
            sheet: atlas.window(map, area.grown(1)),
        };
        Scene { layers: near.map(layer).collect(), foundation }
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
        let seams: Vec<_> = self.layers.iter().flat_map(|layer| layer.seams(column)).collect();
        let mut uniform = None;
        column.blocks().map(move |block| {
            let is_uniform =
                seams.iter().all(|seam| *seam.end() < block.y - 1 || *seam.start() > block.y + BLOCK);
            let plan = uniform.take().filter(|_| is_uniform).unwrap_or_else(|| Rc::new(self.plan(block)));
            uniform = is_uniform.then(|| plan.clone());
            (block, plan)
        })
    }

    pub fn plan(&self, block: Pos) -> Plan {
        let (mut plan, mut covered, mut foundation) =
            (Plan::default(), Surroundings::default(), Fill::default());
        for layer in &self.layers {
            let claim = layer.claim(block, &mut covered);
            let [air, water, unknown, below] = [&claim.air, &claim.water, &claim.unknown, &claim.below]
                .map(|nodes| inside(|z, x| nodes[z][x]));
            // The rim of a later map may lie in this one.
            let plugs = water & plan.beside_air | air & plan.beside_water;
            let mut fill = claim.fill.narrowed(|_, nodes| nodes - plugs);
            fill.add(&Material::STONE, plugs);
            plan.add(layer.id, &fill, unknown);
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
            plan.add(FOUNDATION, &foundation.narrowed(|_, nodes| nodes - plan.owned), Mask::EMPTY);
        }
        Plan {
            beside_water: plan.beside_water - plan.owned,
            beside_air: plan.beside_air - plan.owned,
            ..plan
        }
    }
}

impl Layer {
    /// The spans of Y in which a node in or beside a column of blocks can differ from the one under it.
    fn seams(&self, column: Area) -> Vec<RangeInclusive<i32>> {
        let (left, top) = (column.min.x - self.owned.min.x, self.owned.max.z - column.max.z);
        let (mut lowest, mut highest) = (i32::MAX / 2, i32::MIN / 2);
        for (x, row) in (Window { left, top, width: BLOCK, height: BLOCK }).grown(1).cells() {
            let present = self.sheet.at(x, row).filter(|column| column.cover != Cover::Absent);
            let Some((column, landscape)) = present.zip(self.landscape.as_ref()) else { continue };
            let [air, _, surface, soil, _] = landscape.strata(column);
            (lowest, highest) = (lowest.min(surface.1).min(soil.1), highest.max(air.1));
            for stack in self.sheet.stacks(x, row) {
                (lowest, highest) = (lowest.min(stack.low.into()), highest.max(i32::from(stack.high) + 1));
            }
        }
        let ends =
            self.extended_from.iter().chain([&self.owned]).flat_map(|area| [area.min.y, area.max.y + 1]);
        ends.map(|y| y..=y).chain([self.sealevel + lowest..=self.sealevel + highest]).collect()
    }

    /// Takes what later maps have not `covered`.
    fn claim(&self, block: Pos, covered: &mut Surroundings) -> Claim {
        let palette = self.landscape.as_ref().map_or(&[][..], |landscape| &landscape.materials.0);
        // Few of a landscape's materials are in any one block, so each gets its mask when it is met.
        let (mut places, mut masks) =
            (vec![usize::MAX; TERRAIN.len() + palette.len()], Vec::<(usize, Mask)>::new());
        let (mut claim, base) =
            (Claim { columns: vec![Column::default(); 256], ..Claim::default() }, block.y - 1);
        let up_from = |y: i32| from(self.sealevel + y, base);
        for (z, x) in (0..BLOCK as usize + 2).flat_map(|z| (0..BLOCK as usize + 2).map(move |x| (z, x))) {
            let at = Pos { x: block.x - 1 + x as i32, y: 0, z: block.z - 1 + z as i32 };
            let owned =
                self.extended_from.iter().find(|old| old.with_y(0, 0).contains(at)).unwrap_or(&self.owned);
            let (cell, not_below) =
                ((at.x - self.owned.min.x, self.owned.max.z - at.z), from(owned.min.y, base));
            let span = not_below & !from(owned.max.y + 1, base);
            let (column, mut left) = (self.sheet.at(cell.0, cell.1), span & !covered[z][x]);
            if column.is_some_and(|column| column.cover == Cover::Absent) {
                continue;
            }
            covered[z][x] |= span;
            let (Some(column), Some(landscape)) = (column, &self.landscape) else {
                claim.unknown[z][x] = left;
                continue;
            };
            claim.air[z][x] = left & up_from(column.top() + 1);
            claim.water[z][x] = left & up_from(i32::from(column.ground) + 1) & !claim.air[z][x];
            claim.below[z][x] = if self.has_foundation { !not_below } else { 0 };
            if !(1..=BLOCK as usize).contains(&z) || !(1..=BLOCK as usize).contains(&x) {
                continue;
            }
            // The nodes that a user's rules name are numbered anew each time. Their materials are compared.
            let class =
                if column.cover == Cover::Chosen || column.depth > 0 { NO_CLASS } else { column.class };
            claim.columns[(z - 1) * 16 + x - 1] = Column { class, ..column };
            let mut take = |material: usize, heights: u32| {
                let nodes = ((left & heights) >> 1) as u16;
                if nodes != 0 {
                    if places[material] == usize::MAX {
                        places[material] = masks.len();
                        masks.push((material, Mask::EMPTY));
                    }
                    masks[places[material]].1.0[z - 1][x - 1] |= nodes;
                    left &= !heights;
                }
            };
            for stack in self.sheet.stacks(cell.0, cell.1) {
                take(
                    TERRAIN.len() + usize::from(stack.material),
                    up_from(stack.low.into()) & !up_from(i32::from(stack.high) + 1),
                );
            }
            for (material, lowest) in landscape.strata(column) {
                take(material, up_from(lowest));
            }
        }
        for (material, nodes) in masks {
            claim
                .fill
                .add(TERRAIN.get(material).unwrap_or_else(|| &palette[material - TERRAIN.len()]), nodes);
        }
        claim
    }
}
