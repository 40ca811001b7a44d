//! Works out a map's daylight as the engine would. The engine visits every sunlit node of a chunk and its
//! shell, which takes longer than all the rest; here a whole column is one number.

use crate::atlas::{Atlas, MapWindow};
use imagemap_base::geometry::{Area, Pos};
use imagemap_model::map::Map;
use imagemap_model::terrain::{Column, Cover};
use imagemap_scenery::landscape::{Landscape, TERRAIN};
use imagemap_scenery::shape::Stack;
use multiversion::multiversion;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::collections::HashMap;
use std::sync::Arc;

const SUNLIGHT: u8 = 15;
/// How far daylight gets from the sun.
pub const REACH: i32 = SUNLIGHT as i32;

/// What a node does to the light that falls on it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Optics {
    Opaque,
    /// Light passes, but sunlight ends.
    Dim,
    Clear,
}

/// A node that gives light.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Lamp {
    pub optics: Optics,
    pub level: u8,
}

/// The light of some whole mapblocks.
#[derive(Debug, Serialize)]
pub struct Daylight {
    pub area: Area,
    /// One byte a node, in the order of a VoxelManip: the level by day, and 16 times that by night.
    pub levels: ByteBuf,
}

/// Heights as bits, from `base` up.
struct HeightBits {
    base: i32,
    /// By stratum, as the landscape numbers them. A stratum that shines has a lamp instead, and an unknown one neither.
    optics: Vec<Option<Optics>>,
    lamps: Vec<Option<Lamp>>,
}

/// Nodes of a column that shine, with their level.
type Glow = (usize, u128, u8);

impl HeightBits {
    #[inline]
    fn from(&self, y: i32) -> u128 {
        u128::MAX.unbounded_shl((y - self.base).max(0) as u32)
    }

    #[inline]
    fn span(&self, low: i32, high: i32) -> u128 {
        self.from(low) & !self.from(high + 1)
    }

    /// Where light can pass in a column, and where the sun shines. `None` if its ground or its water shines.
    #[inline]
    fn measure(&self, landscape: &Landscape, column: Column, stacks: &[Stack]) -> Option<(u128, u128)> {
        let (mut open, mut shading, mut is_roofed, mut is_unknown) = (0, 0, false, false);
        let mut lay = |optics: Option<Optics>, low: i32, high: i32| {
            let nodes = self.span(low, high);
            is_unknown |= optics.is_none() && nodes != 0;
            let optics = optics.unwrap_or(Optics::Opaque);
            open = open & !nodes | if optics == Optics::Opaque { 0 } else { nodes };
            shading = shading & !nodes | if optics == Optics::Clear { 0 } else { nodes };
            is_roofed |= optics != Optics::Clear && low <= high && high >= self.base + u128::BITS as i32;
        };
        let mut high = i32::MAX / 2;
        for (material, low) in landscape.strata(column) {
            lay(self.optics[material], low, high);
            high = high.min(low - 1);
        }
        for stack in stacks.iter().rev() {
            let optics = self.optics[stratum(stack)].or_else(|| Some(self.lamps[stratum(stack)]?.optics));
            lay(optics, stack.low.into(), stack.high.into());
        }
        (!is_unknown).then(|| {
            (open, if is_roofed { 0 } else { u128::MAX.unbounded_shl(u128::BITS - shading.leading_zeros()) })
        })
    }
}

#[inline]
fn stratum(stack: &Stack) -> usize {
    TERRAIN.len() + usize::from(stack.material)
}

/// What one chunk's daylight is worked out from, on any thread.
pub struct Exposure {
    chunk: Area,
    landscape: Arc<Landscape>,
    height_bits: HeightBits,
    sheet: MapWindow,
    /// Y of the map's highest node. Chunks above that are not looked at.
    top: i32,
}

impl Exposure {
    pub fn new(
        map: &Map,
        chunk: Area,
        (optics, lamps): (&HashMap<String, Optics>, &HashMap<String, Lamp>),
        atlas: &mut Atlas,
    ) -> Option<Exposure> {
        let (around, landscape) = (chunk.grown(REACH), atlas.landscape(map)?);
        let materials = || TERRAIN.iter().chain(&landscape.materials.0);
        let height_bits = HeightBits {
            base: around.min.y - map.sealevel,
            optics: materials().map(|material| optics.get(&*material.name).copied()).collect(),
            lamps: materials().map(|material| lamps.get(&*material.name).copied()).collect(),
        };
        (around.size().x.max(around.size().y) <= u128::BITS as i32).then(|| Exposure {
            chunk,
            landscape,
            height_bits,
            sheet: atlas.window(map, around),
            top: map.bounds.max.y,
        })
    }

    /// The glows of the lamps that are near enough to matter.
    fn glows(&self) -> Vec<Glow> {
        let (height_bits, mut glows) = (&self.height_bits, Vec::new());
        if height_bits.lamps.iter().all(Option::is_none) {
            return glows;
        }
        let near =
            height_bits.span(height_bits.base, height_bits.base + self.chunk.grown(REACH).size().y - 1);
        let span = |stack: &Stack| height_bits.span(stack.low.into(), stack.high.into());
        for (cell, (x, row)) in self.sheet.window.cells().enumerate() {
            let stacks = self.sheet.stacks(x, row);
            for (place, stack) in stacks.iter().enumerate() {
                let Some(lamp) = height_bits.lamps[stratum(stack)] else { continue };
                let nodes =
                    stacks[..place].iter().fold(near & span(stack), |nodes, over| nodes & !span(over));
                glows.extend((nodes != 0).then_some((cell, nodes, lamp.level)));
            }
        }
        glows
    }

    pub fn has_lamps(&self) -> bool {
        !self.glows().is_empty()
    }
}

/// For the blocks from the lowest that light can enter, up to `skyline` and to the end of all shade and lamplight.
/// `None` near the map's edge, where it depends on more than the map, and near light that is not that of a known lamp.
pub fn of(exposure: Exposure, skyline: i32) -> Option<Daylight> {
    let (glows, Exposure { chunk, landscape, height_bits, sheet, top }) = (exposure.glows(), exposure);
    let (around, width) = (chunk.grown(REACH), sheet.window.width as usize);
    let above = |nodes: u128| around.min.y + (u128::BITS - nodes.leading_zeros()) as i32;
    let end_of_lamplight = glows.iter().map(|glow| above(glow.1) + i32::from(glow.2) - 2).max();
    if top < chunk.max.y && end_of_lamplight > Some(chunk.max.y) {
        return None;
    }
    let (mut open, mut lit) =
        (Vec::with_capacity(sheet.window.area()), Vec::with_capacity(sheet.window.area()));
    for (x, row) in sheet.window.cells() {
        let column = sheet.at(x, row).filter(|column| column.cover != Cover::Absent)?;
        let (passes, sun) = height_bits.measure(&landscape, column, sheet.stacks(x, row))?;
        open.push(passes);
        lit.push(sun);
    }

    // Rows run from north to south.
    let (margin, size) = (REACH as usize, chunk.size());
    let index_of = |x: usize, z: usize| (margin + size.z as usize - 1 - z) * width + margin + x;
    let inner = || (0..size.z as usize).flat_map(|z| (0..size.x as usize).map(move |x| (x, z)));
    let everywhere_sunlit = inner().fold(u128::MAX, |all, (x, z)| all & lit[index_of(x, z)]);
    let anywhere_open = inner().fold(0, |all, (x, z)| all | open[index_of(x, z)]) & u128::MAX << REACH;
    let day = spread(&open, lit, &glows, width);
    let night = (!glows.is_empty()).then(|| spread(&open, vec![0; open.len()], &glows, width));
    let lit_by_night = night.as_ref().map_or(0, |planes| {
        inner().flat_map(|(x, z)| planes[index_of(x, z)]).fold(0, |all, plane| all | plane)
    });
    let highest = skyline.max(above(!everywhere_sunlit | lit_by_night) - 1);
    let lowest = (around.min.y + anywhere_open.trailing_zeros() as i32).min(highest).min(chunk.max.y);
    let area = chunk.blocks_touching([chunk.with_y(lowest, highest)])?;

    let (mut levels, skipped) = (vec![0; area.volume()], area.min.y - around.min.y);
    for (x, z) in inner() {
        let first = area.index(Pos { x: area.min.x + x as i32, y: area.min.y, z: area.min.z + z as i32 });
        let bytes_of =
            |planes: &Vec<[u128; 4]>| planes[index_of(x, z)].map(|plane| (plane >> skipped).to_le_bytes());
        let (by_day, by_night) = (bytes_of(&day), night.as_ref().map(bytes_of));
        for place in 0..area.size().y as usize / 8 {
            let eight_of = |planes: &[[u8; 16]; 4]| {
                planes.iter().rev().fold(0, |all, plane| all << 1 | as_bytes(plane[place]))
            };
            let eight = eight_of(&by_day) | by_night.as_ref().map_or(0, eight_of) << 4;
            for (up, level) in (8 * place..).zip(eight.to_le_bytes()) {
                levels[first + up * size.x as usize] = level;
            }
        }
    }
    Some(Daylight { area, levels: levels.into() })
}

/// Spreads eight bits over eight bytes.
#[inline]
fn as_bytes(bits: u8) -> u64 {
    const EACH: u64 = 0x0101_0101_0101_0101;
    (((u64::from(bits).wrapping_mul(EACH) & 0x8040_2010_0804_0201) + 0x7f * EACH) >> 7) & EACH
}

/// Each column's levels as four planes of bits, the lowest first. They are right from `REACH` inside the edge.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn spread(open: &[u128], mut lit: Vec<u128>, glows: &[Glow], width: usize) -> Vec<[u128; 4]> {
    let mut planes: Vec<_> = lit.iter().map(|&sun| [sun; 4]).collect();
    let (all, mut reached) = (u128::MAX >> (u128::BITS as usize - width), Vec::new());
    // With no sun, nothing spreads until the brightest lamp is lit.
    let has_sun = lit.iter().any(|&sun| sun != 0);
    let brightest = if has_sun { SUNLIGHT - 1 } else { glows.iter().map(|glow| glow.2).fold(0, u8::max) };
    // By row, a bit for each column whose light has just changed. Only those and their neighbours can get more.
    let mut changed = vec![if has_sun { all } else { 0 }; lit.len() / width];
    for level in (1..=brightest).rev() {
        for (row, near) in (1..).zip(changed.windows(3)) {
            let [above, here, below] = [near[0], near[1], near[2]];
            let mut columns = (above | below | here | here << 1 | here >> 1) & all;
            while columns != 0 {
                let cell = row * width + columns.trailing_zeros() as usize;
                let own = lit[cell];
                let near = lit[cell - 1] | lit[cell + 1] | lit[cell - width] | lit[cell + width];
                let new = (near | own << 1 | own >> 1) & open[cell] & !own;
                if new != 0 {
                    reached.push((cell, new));
                }
                columns &= columns - 1;
            }
        }
        changed.fill(0);
        reached.extend(
            glows.iter().filter(|glow| glow.2 == level).map(|&(cell, nodes, _)| (cell, nodes & !lit[cell])),
        );
        let bits = [0, 1, 2, 3].map(|bit| if level >> bit & 1 == 1 { u128::MAX } else { 0 });
        for (cell, new) in reached.drain(..) {
            lit[cell] |= new;
            changed[(cell as u32 / width as u32) as usize] |= 1 << (cell as u32 % width as u32);
            planes[cell].iter_mut().zip(bits).for_each(|(plane, bit)| *plane |= new & bit);
        }
    }
    planes
}
