//! What one map takes of a mapblock.

use crate::atlas::{Atlas, MapWindow};
use imagemap_base::geometry::{Area, BLOCK, Pos};
use imagemap_model::map::Map;
use imagemap_model::mask::Mask;
use imagemap_model::material::Fill;
use imagemap_model::terrain::{Column, Cover, Stack};
use imagemap_scenery::landscape::{Landscape, TERRAIN};
use imagemap_scenery::legend::NO_CLASS;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// Of a block with the columns around it.
const SIDE: usize = BLOCK as usize + 2;

/// A block's columns and those around it. Bit 0 is the node under the block, and bit 16 its top.
pub type Surroundings = [[u32; SIDE]; SIDE];

/// A mask of the bits from Y = `lowest` up, where bit 0 is at `base`.
#[inline]
fn from(lowest: i32, base: i32) -> u32 {
    (u32::MAX << (lowest - base).clamp(0, 17)) & 0x1ffff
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

/// A layer's columns in and around one column of blocks, looked up once for all of those.
pub struct Shaft<'a> {
    layer: &'a Layer,
    posts: Vec<Post<'a>>,
}

/// A column that is on the map. Its heights count from sea level.
struct Post<'a> {
    z: usize,
    x: usize,
    /// The lowest Y that the map owns there, and the first above that it does not.
    owned: [i32; 2],
    /// `None` if it cannot be read.
    ground: Option<(Column, [(usize, i32); 5])>,
    stacks: &'a [Stack],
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
        let mut posts = Vec::with_capacity(SIDE * SIDE);
        for (z, x) in (0..SIDE * SIDE).map(|cell| (cell / SIDE, cell % SIDE)) {
            let at = Pos { x: corner.x - 1 + x as i32, y: 0, z: corner.z - 1 + z as i32 };
            let cell = (at.x - self.owned.min.x, self.owned.max.z - at.z);
            let column = self.sheet.at(cell.0, cell.1);
            if column.is_none_or(|column| column.cover != Cover::Absent) {
                let owned = self
                    .extended_from
                    .iter()
                    .find(|old| old.with_y(0, 0).contains(at))
                    .unwrap_or(&self.owned);
                let ground = column
                    .zip(self.landscape.as_ref())
                    .map(|(column, landscape)| (column, landscape.strata(column)));
                let owned = [owned.min.y - self.sealevel, owned.max.y + 1 - self.sealevel];
                posts.push(Post { z, x, owned, ground, stacks: self.sheet.stacks(cell.0, cell.1) });
            }
        }
        Shaft { layer: self, posts }
    }
}

impl Shaft<'_> {
    /// The spans of Y in which a node can differ from the one under it.
    pub fn seams(&self) -> Vec<RangeInclusive<i32>> {
        let (mut lowest, mut highest) = (i32::MAX / 2, i32::MIN / 2);
        for post in &self.posts {
            if let Some((_, [air, _, surface, soil, _])) = post.ground {
                (lowest, highest) = (lowest.min(surface.1).min(soil.1), highest.max(air.1));
            }
            for stack in post.stacks {
                (lowest, highest) = (lowest.min(stack.low.into()), highest.max(i32::from(stack.high) + 1));
            }
        }
        let Layer { sealevel, owned, extended_from, .. } = self.layer;
        let ends = extended_from.iter().chain([owned]).flat_map(|area| [area.min.y, area.max.y + 1]);
        ends.map(|y| y..=y).chain([sealevel + lowest..=sealevel + highest]).collect()
    }

    /// Takes what later maps have not `covered`, of the block whose lowest Y is `bottom`.
    pub fn claim(&self, bottom: i32, covered: &mut Surroundings) -> Claim {
        let Layer { sealevel, landscape, has_foundation, .. } = self.layer;
        let palette = landscape.as_ref().map_or(&[][..], |landscape| &landscape.materials.0);
        // Few of a landscape's materials are in any one block, so each gets its mask when it is met.
        let (mut places, mut masks) =
            (vec![usize::MAX; TERRAIN.len() + palette.len()], Vec::<(usize, Mask)>::new());
        let mut claim = Claim { columns: vec![Column::default(); 256], ..Claim::default() };
        let (lowest, highest) = (bottom - sealevel, bottom + BLOCK - 1 - sealevel);
        let up_from = |y: i32| from(y, lowest - 1);
        for &Post { z, x, owned, ref ground, stacks } in &self.posts {
            let not_below = up_from(owned[0]);
            let span = not_below & !up_from(owned[1]);
            let mut left = span & !covered[z][x];
            covered[z][x] |= span;
            let &Some((column, ref strata)) = ground else {
                claim.unknown[z][x] = left;
                continue;
            };
            claim.air[z][x] = left & up_from(strata[0].1);
            claim.water[z][x] = left & up_from(strata[1].1) & !claim.air[z][x];
            claim.below[z][x] = if *has_foundation { !not_below } else { 0 };
            if !(1..SIDE - 1).contains(&z) || !(1..SIDE - 1).contains(&x) {
                continue;
            }
            // The nodes that a user's rules name are numbered anew each time. Their materials are compared.
            let class =
                if column.cover == Cover::Chosen || column.depth > 0 { NO_CLASS } else { column.class };
            claim.columns[(z - 1) * 16 + x - 1] = Column { class, ..column };
            left &= !1;
            let near = stacks
                .iter()
                .filter(|stack| i32::from(stack.low) <= highest && i32::from(stack.high) >= lowest);
            let built = near.map(|stack| {
                let heights = up_from(stack.low.into()) & !up_from(i32::from(stack.high) + 1);
                (TERRAIN.len() + usize::from(stack.material), heights)
            });
            let natural = strata.iter().map(|&(material, low)| (material, up_from(low)));
            for (material, heights) in built.chain(natural) {
                if left == 0 {
                    break;
                } else if left & heights != 0 {
                    if places[material] == usize::MAX {
                        places[material] = masks.len();
                        masks.push((material, Mask::EMPTY));
                    }
                    masks[places[material]].1.0[z - 1][x - 1] |= ((left & heights) >> 1) as u16;
                    left &= !heights;
                }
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
