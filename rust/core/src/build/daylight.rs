//! Works out a map's daylight as the engine would. The engine visits every sunlit node of a chunk and its
//! shell, which takes longer than all the rest; here a whole column is one number.

use crate::base::geometry::{Area, BLOCK, Pos};
use crate::build::atlas::{Atlas, MapWindow};
use crate::model::map::Map;
use crate::model::material::Material;
use crate::model::terrain::{Column, Cover};
use crate::scenery::landscape::{Landscape, TERRAIN};
use crate::scenery::shape::Stack;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::collections::HashMap;
use std::sync::Arc;

const SUNLIGHT: u8 = 15;
/// How far daylight gets from the sun.
pub const REACH: i32 = SUNLIGHT as i32;

/// What a node does to light. One that shines has none of these.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Optics {
    Opaque,
    /// Light passes, but sunlight ends.
    Dim,
    Clear,
}

/// The light of some whole mapblocks.
#[derive(Debug, Serialize)]
pub struct Daylight {
    pub(crate) area: Area,
    /// One byte a node, in the order of a VoxelManip.
    pub(crate) levels: ByteBuf,
}

/// Heights as bits, from `base` up.
struct Ruler {
    base: i32,
    /// By stratum, as the landscape numbers them. What shines has none.
    optics: Vec<Option<Optics>>,
}

impl Ruler {
    #[inline]
    fn from(&self, y: i32) -> u128 {
        u128::MAX.unbounded_shl((y - self.base).max(0) as u32)
    }

    /// Where light can pass in a column, and where the sun shines. `None` if it has a light of its own.
    #[inline]
    fn measure(&self, landscape: &Landscape, column: Column, stacks: &[Stack]) -> Option<(u128, u128)> {
        let (mut open, mut shading, mut is_roofed, mut shines) = (0, 0, false, false);
        let mut lay = |material: usize, low: i32, high: i32| {
            let (optics, nodes) = (self.optics[material], self.from(low) & !self.from(high + 1));
            shines |= optics.is_none() && nodes != 0;
            let optics = optics.unwrap_or(Optics::Opaque);
            open = open & !nodes | if optics == Optics::Opaque { 0 } else { nodes };
            shading = shading & !nodes | if optics == Optics::Clear { 0 } else { nodes };
            is_roofed |= optics != Optics::Clear && low <= high && high >= self.base + u128::BITS as i32;
        };
        let mut high = i32::MAX / 2;
        for (material, low) in landscape.strata(column) {
            lay(material, low, high);
            high = high.min(low - 1);
        }
        for stack in stacks.iter().rev() {
            lay(TERRAIN.len() + usize::from(stack.material), stack.low.into(), stack.high.into());
        }
        (!shines).then(|| {
            (open, if is_roofed { 0 } else { u128::MAX.unbounded_shl(u128::BITS - shading.leading_zeros()) })
        })
    }
}

/// What one chunk's daylight is worked out from, on any thread.
pub struct Exposure {
    chunk: Area,
    landscape: Arc<Landscape>,
    ruler: Ruler,
    sheet: MapWindow,
}

impl Exposure {
    pub fn new(
        map: &Map,
        chunk: Area,
        optics: &HashMap<String, Optics>,
        atlas: &mut Atlas,
    ) -> Option<Exposure> {
        let (around, landscape) = (chunk.grown(REACH), atlas.landscape(map)?);
        let of_material = |material: &Material| optics.get(&*material.name).copied();
        let optics = TERRAIN.iter().chain(&landscape.materials.0).map(of_material).collect();
        let ruler = Ruler { base: around.min.y - map.sealevel, optics };
        (around.size().y <= u128::BITS as i32).then(|| Exposure {
            chunk,
            landscape,
            ruler,
            sheet: atlas.sheet(map, around),
        })
    }
}

/// For the blocks from the lowest that light can enter, up to `skyline` and to the end of all shade.
/// `None` near the map's edge, where it depends on more than the map, and near a node that shines.
pub fn of(Exposure { chunk, landscape, ruler, sheet }: Exposure, skyline: i32) -> Option<Daylight> {
    let (around, width) = (chunk.grown(REACH), sheet.window.width as usize);
    let (mut open, mut lit) =
        (Vec::with_capacity(sheet.window.area()), Vec::with_capacity(sheet.window.area()));
    for (x, row) in sheet.window.cells() {
        let column = sheet.at(x, row).filter(|column| column.cover != Cover::Absent)?;
        let (passes, sun) = ruler.measure(&landscape, column, sheet.stacks(x, row))?;
        open.push(passes);
        lit.push(sun);
    }

    // Rows run from north to south.
    let (margin, size) = (REACH as usize, chunk.size());
    let own = |x: usize, z: usize| (margin + size.z as usize - 1 - z) * width + margin + x;
    let inner = || (0..size.z as usize).flat_map(|z| (0..size.x as usize).map(move |x| (x, z)));
    let everywhere_sunlit = inner().fold(u128::MAX, |all, (x, z)| all & lit[own(x, z)]);
    let anywhere_open = inner().fold(0, |all, (x, z)| all | open[own(x, z)]) & u128::MAX << REACH;
    let planes = spread(&open, lit, width);
    let highest = skyline.max(around.min.y + (u128::BITS - everywhere_sunlit.leading_ones()) as i32 - 1);
    let lowest = (around.min.y + anywhere_open.trailing_zeros() as i32).min(highest).min(chunk.max.y);
    let area = chunk.blocks_touching([chunk.with_y(lowest, highest)])?;

    let (mut levels, skipped) = (vec![0; area.volume()], area.min.y - around.min.y);
    for (x, z) in inner() {
        let first = area.index(Pos { x: area.min.x + x as i32, y: area.min.y, z: area.min.z + z as i32 });
        let mut nodes = levels[first..].iter_mut().step_by(size.x as usize);
        for y in (0..area.size().y).step_by(BLOCK as usize / 2) {
            let eight = planes[own(x, z)]
                .iter()
                .rev()
                .fold(0, |all, plane| all << 1 | as_bytes((plane >> (skipped + y)) as u8));
            eight.to_le_bytes().into_iter().zip(&mut nodes).for_each(|(level, node)| *node = level);
        }
    }
    Some(Daylight { area, levels: levels.into() })
}

/// Each bit in a byte of its own.
#[inline]
fn as_bytes(bits: u8) -> u64 {
    const EACH: u64 = 0x0101_0101_0101_0101;
    (((u64::from(bits).wrapping_mul(EACH) & 0x8040_2010_0804_0201) + 0x7f * EACH) >> 7) & EACH
}

/// Each column's levels as four planes of bits, the lowest first. They are right from `REACH` inside the edge.
fn spread(open: &[u128], mut lit: Vec<u128>, width: usize) -> Vec<[u128; 4]> {
    let mut planes: Vec<_> = lit.iter().map(|&sun| [sun; 4]).collect();
    let mut shaded: Vec<_> = (width..lit.len() - width).collect();
    for level in (1..SUNLIGHT).rev() {
        shaded.retain(|&cell| lit[cell] != open[cell]);
        let reach = |&cell: &usize| {
            let beside = lit[cell - 1] | lit[cell + 1] | lit[cell - width] | lit[cell + width];
            let reached = (beside | lit[cell] << 1 | lit[cell] >> 1) & open[cell] & !lit[cell];
            (reached != 0).then_some((cell, reached))
        };
        for (cell, reached) in shaded.iter().filter_map(reach).collect::<Vec<_>>() {
            lit[cell] |= reached;
            for (bit, plane) in planes[cell].iter_mut().enumerate() {
                *plane |= if level >> bit & 1 == 1 { reached } else { 0 };
            }
        }
    }
    planes
}
