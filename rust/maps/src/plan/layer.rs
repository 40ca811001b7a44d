//! What one map takes of a mapblock.

use crate::atlas::{Atlas, MapWindow};
use imagemap_base::geometry::{Area, BLOCK, Pos};
use imagemap_model::map::Map;
use imagemap_model::mask::Mask;
use imagemap_model::material::Fill;
use imagemap_model::terrain::{Column, Cover, Stack};
use imagemap_scenery::landscape::{Landscape, TERRAIN};
use imagemap_scenery::legend::NO_CLASS;
use multiversion::multiversion;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// Of a block with the columns around it.
const SIDE: usize = BLOCK as usize + 2;

/// A block's columns and those around it. Bit 0 is the node under the block, and bit 16 its top.
pub type Surroundings = [[u32; SIDE]; SIDE];

/// A Y from sea level for each of those columns.
type Levels = [[i32; SIDE]; SIDE];

/// Far under any block.
const NOWHERE: i32 = i32::MIN / 2;
const STRATA: usize = 5;

/// A mask of the bits from Y = `lowest` up, where bit 0 is at `base`.
#[inline(always)]
fn from(lowest: i32, base: i32) -> u32 {
    (u32::MAX << lowest.wrapping_sub(base).clamp(0, 17)) & 0x1ffff
}

/// Few of a landscape's materials are in any one block, so each gets its mask when it is met.
#[derive(Default)]
struct Masks {
    /// As the landscape numbers them.
    materials: Vec<usize>,
    nodes: Vec<Mask>,
}

impl Masks {
    #[inline(always)]
    fn of(&mut self, material: usize) -> &mut Mask {
        let place = self.materials.iter().position(|&known| known == material).unwrap_or_else(|| {
            self.materials.push(material);
            self.nodes.push(Mask::EMPTY);
            self.nodes.len() - 1
        });
        &mut self.nodes[place]
    }

    fn all(&self) -> impl Iterator<Item = (usize, &Mask)> {
        self.materials.iter().copied().zip(&self.nodes)
    }
}

pub struct Layer {
    pub id: i64,
    pub sealevel: i32,
    /// `None` if it is damaged.
    pub landscape: Option<Arc<Landscape>>,
    owned: Area,
    /// Parts of that, whose columns have heights of their own.
    extended_from: Vec<Area>,
    has_foundation: bool,
    pub sheet: MapWindow,
}

/// A layer's columns in and around one column of blocks, looked up once for all of those. Heights count from sea level.
pub struct Shaft<'a> {
    layer: &'a Layer,
    /// The lowest Y that the map owns, and the first above that it does not. Off the map they are the same.
    owned: [Levels; 2],
    /// All ones where a column can be read.
    known: Surroundings,
    /// From the air down: where each stratum begins, and the block's columns that have each material in it.
    floors: [Levels; STRATA],
    strata: [Masks; STRATA],
    columns: Vec<Column>,
    posts: Vec<Post<'a>>,
    /// Over and under these heights, no column changes.
    relief: [i32; 2],
}

/// A column of the block that has something on it or in it.
struct Post<'a> {
    z: usize,
    x: usize,
    stacks: &'a [Stack],
    /// The lowest and the highest Y of those.
    span: [i32; 2],
}

/// What one map takes of a block.
#[derive(Default)]
pub struct Claim {
    pub fill: Fill,
    pub columns: Vec<Column>,
    pub air: Surroundings,
    pub water: Surroundings,
    /// What cannot be read.
    pub unknown: Surroundings,
    /// All that lies under the map's own space.
    pub below: Surroundings,
}

impl Layer {
    pub fn new(map: &Map, area: Area, atlas: &mut Atlas) -> Layer {
        Layer {
            id: map.lineage().owner,
            sealevel: map.sealevel,
            landscape: atlas.landscape(map),
            owned: map.owned(),
            extended_from: map.extended_from.clone(),
            has_foundation: map.has_foundation != Some(false),
            sheet: atlas.window(map, area.grown(1)),
        }
    }

    pub fn shaft(&self, corner: Pos) -> Shaft<'_> {
        let mut shaft = Shaft {
            layer: self,
            owned: [[[NOWHERE; SIDE]; SIDE]; 2],
            known: Surroundings::default(),
            floors: [Levels::default(); STRATA],
            strata: Default::default(),
            columns: vec![Column::default(); 256],
            posts: Vec::new(),
            relief: [-NOWHERE, NOWHERE],
        };
        for (z, x) in (0..SIDE * SIDE).map(|cell| (cell / SIDE, cell % SIDE)) {
            let at = Pos { x: corner.x - 1 + x as i32, y: 0, z: corner.z - 1 + z as i32 };
            let cell = (at.x - self.owned.min.x, self.owned.max.z - at.z);
            let column = self.sheet.at(cell.0, cell.1);
            if column.is_some_and(|column| column.cover == Cover::Absent) {
                continue;
            }
            let owned =
                self.extended_from.iter().find(|old| old.with_y(0, 0).contains(at)).unwrap_or(&self.owned);
            shaft.owned[0][z][x] = owned.min.y - self.sealevel;
            shaft.owned[1][z][x] = owned.max.y + 1 - self.sealevel;
            if let Some((column, landscape)) = column.zip(self.landscape.as_ref()) {
                shaft.add((z, x), column, landscape.strata(column), self.sheet.stacks(cell.0, cell.1));
            }
        }
        shaft
    }
}

impl<'a> Shaft<'a> {
    #[inline]
    fn add(
        &mut self,
        (z, x): (usize, usize),
        column: Column,
        strata: [(usize, i32); STRATA],
        stacks: &'a [Stack],
    ) {
        let span = stacks.iter().fold([-NOWHERE, NOWHERE], |[low, high], stack| {
            [low.min(stack.low.into()), high.max(stack.high.into())]
        });
        let ([air, _, surface, soil, _], [lowest, highest]) = (strata, self.relief);
        self.relief = [lowest.min(surface.1).min(soil.1).min(span[0]), highest.max(air.1).max(span[1] + 1)];
        self.known[z][x] = u32::MAX;
        self.floors.iter_mut().zip(strata).for_each(|(floors, (_, low))| floors[z][x] = low);
        if !(1..SIDE - 1).contains(&z) || !(1..SIDE - 1).contains(&x) {
            return;
        }
        for (masks, (material, _)) in self.strata.iter_mut().zip(strata) {
            masks.of(material).0[z - 1][x - 1] = u16::MAX;
        }
        // The nodes that a user's rules name are numbered anew each time. Their materials are compared.
        let class = if column.cover == Cover::Chosen || column.depth > 0 { NO_CLASS } else { column.class };
        self.columns[(z - 1) * 16 + x - 1] = Column { class, ..column };
        if !stacks.is_empty() {
            self.posts.push(Post { z: z - 1, x: x - 1, stacks, span });
        }
    }

    /// The spans of Y in which a node can differ from the one under it.
    pub fn seams(&self) -> Vec<RangeInclusive<i32>> {
        let Layer { sealevel, owned, extended_from, .. } = self.layer;
        let ends = extended_from.iter().chain([owned]).flat_map(|area| [area.min.y, area.max.y + 1]);
        ends.map(|y| y..=y).chain([sealevel + self.relief[0]..=sealevel + self.relief[1]]).collect()
    }

    /// Takes what later maps have not `covered`, of the block whose lowest Y is `bottom`.
    pub fn claim(&self, bottom: i32, covered: &mut Surroundings) -> Claim {
        let Layer { sealevel, landscape, .. } = self.layer;
        let palette = landscape.as_ref().map_or(&[][..], |landscape| &landscape.materials.0);
        let material =
            |number: usize| TERRAIN.get(number).unwrap_or_else(|| &palette[number - TERRAIN.len()]);
        let (mut claim, base) =
            (Claim { columns: self.columns.clone(), ..Claim::default() }, bottom - sealevel - 1);
        let mut left = take_space(self, base, covered, &mut claim);
        self.take_built(base, &mut left)
            .all()
            .for_each(|(number, nodes)| claim.fill.add(material(number), *nodes));
        for (floors, masks) in self.floors.iter().zip(&self.strata) {
            let nodes = take_stratum(floors, base, &mut left);
            if !nodes.is_empty() {
                masks.all().for_each(|(number, columns)| claim.fill.add(material(number), nodes & *columns));
            }
        }
        claim
    }

    fn take_built(&self, base: i32, left: &mut Mask) -> Masks {
        let is_near = |low: i32, high: i32| (low <= base + BLOCK) & (high > base);
        let mut built = Masks::default();
        for &Post { z, x, stacks, .. } in self.posts.iter().filter(|post| is_near(post.span[0], post.span[1]))
        {
            for stack in stacks {
                let heights = from(stack.low.into(), base) & !from(i32::from(stack.high) + 1, base);
                let nodes = left.0[z][x] & (heights >> 1) as u16;
                if nodes != 0 {
                    built.of(TERRAIN.len() + usize::from(stack.material)).0[z][x] |= nodes;
                    left.0[z][x] &= !nodes;
                }
            }
        }
        built
    }
}

/// Sorts the space of the block over Y = `base` into air, water and the rest. Gives the nodes that need a material.
#[multiversion(targets("x86_64+avx2"))]
fn take_space(shaft: &Shaft, base: i32, covered: &mut Surroundings, claim: &mut Claim) -> Mask {
    let [lowest, ends, airs, waters] =
        [&shaft.owned[0], &shaft.owned[1], &shaft.floors[0], &shaft.floors[1]].map(|all| all.as_flattened());
    let (known, covered, mut taken) =
        (shaft.known.as_flattened(), covered.as_flattened_mut(), Surroundings::default());
    let founded = if shaft.layer.has_foundation { u32::MAX } else { 0 };
    for cell in 0..SIDE * SIDE {
        let not_below = from(lowest[cell], base);
        let span = not_below & !from(ends[cell], base);
        let (free, air) = (span & !covered[cell], from(airs[cell], base));
        let own = free & known[cell];
        covered[cell] |= span;
        taken.as_flattened_mut()[cell] = own;
        claim.unknown.as_flattened_mut()[cell] = free & !own;
        claim.air.as_flattened_mut()[cell] = own & air;
        claim.water.as_flattened_mut()[cell] = own & from(waters[cell], base) & !air;
        claim.below.as_flattened_mut()[cell] = !not_below & known[cell] & founded;
    }
    super::inside(|z, x| taken[z][x])
}

#[multiversion(targets("x86_64+avx2"))]
fn take_stratum(floors: &Levels, base: i32, left: &mut Mask) -> Mask {
    let nodes = super::inside(|z, x| from(floors[z][x], base)) & *left;
    *left = *left - nodes;
    nodes
}
