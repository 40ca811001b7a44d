//! Nodes as they cross into Lua: boxes of one material, each of which is one ready-made stamp.

use imagemap_base::geometry::Pos;
use imagemap_model::mask::Mask;
use imagemap_model::material::{Fill, Material, Palette, Slot};
use multiversion::multiversion;
use serde::Serialize;
use serde_bytes::ByteBuf;

/// How many different widths a box can have.
const LEVELS: usize = 5;

/// The boxes in one mapblock. Each is square, 1, 2, 4, 8 or 16 wide, and 1 to 16 high.
#[derive(Debug, Serialize)]
pub struct BlockBatch {
    pub origin: Pos,
    /// Six bytes a box: its material's slot, low byte first, log2(width) * 16 + height - 1, and its lowest corner as x, y, z.
    pub boxes: ByteBuf,
    /// Where ores may go, as two bytes a column, low byte first: bit y of column z * 16 + x.
    rock: Option<ByteBuf>,
}

impl BlockBatch {
    /// `None` when there is nothing to place.
    pub fn new(origin: Pos, fill: &Fill, materials: &mut Palette) -> Option<BlockBatch> {
        let (mut boxes, mut rock) = (Vec::new(), None);
        for (material, nodes) in fill.entries() {
            cut(nodes, materials.slot(material), &mut boxes);
            if *material == Material::ORE_STONE {
                rock = Some(
                    nodes
                        .0
                        .as_flattened()
                        .iter()
                        .flat_map(|column| column.to_le_bytes())
                        .collect::<Vec<_>>()
                        .into(),
                );
            }
        }
        (!boxes.is_empty()).then(|| BlockBatch { origin, boxes: ByteBuf::from(boxes), rock })
    }
}

/// For each width, the heights at which a square fits with its lowest corner at a column.
#[inline(always)]
fn fitting(nodes: &Mask) -> [[[u16; 16]; 16]; LEVELS] {
    let mut fits = [Mask::EMPTY.0; LEVELS];
    fits[0] = nodes.0;
    for level in 1..LEVELS {
        let (half, smaller) = (1 << (level - 1), fits[level - 1]);
        if smaller.as_flattened().iter().fold(0, |all, column| all | column) == 0 {
            break;
        }
        for z in 0..16 - half {
            let pairs: [u16; 16] = std::array::from_fn(|x| smaller[z][x] & smaller[z + half][x]);
            let corners = fits[level][z].iter_mut().zip(pairs.iter().zip(&pairs[half..]));
            corners.for_each(|(corner, (left, right))| *corner = left & right);
        }
    }
    fits
}

/// The unbroken heights around `y`.
#[inline(always)]
fn run_around(heights: u16, y: u32) -> u16 {
    let (above, below) = ((heights >> y).trailing_ones(), (heights << (15 - y)).leading_ones());
    (((1u32 << (above + below - 1)) - 1) << (y + 1 - below)) as u16
}

/// The first column of a row that has any node. It looks at four at a time.
#[inline(always)]
fn first_of(row: &[u16; 16]) -> Option<usize> {
    let fours = row
        .as_chunks::<4>()
        .0
        .iter()
        .map(|four| four.iter().rfold(0, |all, &one| all << 16 | u64::from(one)));
    let (place, four) = fours.enumerate().find(|four| four.1 != 0)?;
    Some(4 * place + four.trailing_zeros() as usize / 16)
}

/// Covers nodes greedily with the box that takes the most uncovered ones. Boxes may overlap, so fewer are needed.
/// Its loops are written out, since iterators are not inlined into a version for one processor.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub fn cut(nodes: &Mask, slot: Slot, boxes: &mut Vec<u8>) {
    let [low, high] = slot.to_le_bytes();
    if *nodes == Mask::FULL {
        return boxes.extend([low, high, LEVELS as u8 * 16 - 1, 0, 0, 0]);
    }
    let (fits, mut bare) = (fitting(nodes), nodes.0);
    for z in 0..16 {
        while let Some(x) = first_of(&bare[z]) {
            let y = bare[z][x].trailing_zeros();
            let run = run_around(nodes.0[z][x], y);
            let (mut best, mut most) = ((0, z, x, run), (run & bare[z][x]).count_ones());
            for (level, fits) in fits.iter().enumerate().skip(1) {
                let (width, half) = (1 << level, 1 << (level - 1));
                let (back, left) = (z.saturating_sub(half), x.saturating_sub(half));
                let corners = [(z, x), (z, left), (back, x), (back, left)];
                let Some((z, x)) = corners.into_iter().find(|&(z, x)| fits[z][x] >> y & 1 == 1) else {
                    break;
                };
                let heights = run_around(fits[z][x], y);
                let mut covered = 0u32;
                for row in &bare[z..z + width] {
                    for column in &row[x..x + width] {
                        covered = covered.wrapping_add((column & heights).count_ones());
                    }
                }
                if covered > most {
                    (best, most) = ((level, z, x, heights), covered);
                }
            }
            let (level, z, x, heights) = best;
            for row in &mut bare[z..z + (1 << level)] {
                for column in &mut row[x..x + (1 << level)] {
                    *column &= !heights;
                }
            }
            let shape = level as u8 * 16 + heights.count_ones() as u8 - 1;
            boxes.extend([low, high, shape, x as u8, heights.trailing_zeros() as u8, z as u8]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use imagemap_base::geometry::pos;
    use proptest::prelude::*;

    #[test]
    fn a_solid_block_is_one_box() {
        let mut boxes = Vec::new();
        cut(&Mask::FULL, 4, &mut boxes);
        assert_eq!(boxes, [4, 0, 4 * 16 + 15, 0, 0, 0]);
    }

    proptest! {
        #![proptest_config(imagemap_tools::seeded!(64))]
        #[test]
        fn boxes_cover_each_node_and_no_other(base: u16, noise: [[u16; 16]; 16], roughness: u16) {
            let nodes = Mask(noise.map(|row| row.map(|noise| base ^ noise & roughness)));
            let (mut boxes, mut covered) = (Vec::new(), Vec::new());
            cut(&nodes, 0, &mut boxes);
            for found in boxes.chunks(6) {
                let [_, _, shape, x, y, z] = std::array::from_fn(|byte| i32::from(found[byte]));
                let (width, height) = (1 << (shape / 16), shape % 16 + 1);
                covered.extend((0..width * width * height).map(|n| pos(x + n % width, y + n / width / width, z + n / width % width).index_in_block()));
            }
            covered.sort();
            covered.dedup();
            prop_assert_eq!(covered, (0..imagemap_model::mask::NODES).filter(|&index| nodes.has(index)).collect::<Vec<_>>());
        }
    }
}
