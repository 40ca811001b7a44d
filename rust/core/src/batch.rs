//! Nodes as they cross into Lua: boxes of one material, each of which is one ready-made stamp.

use crate::geometry::Pos;
use crate::mask::Mask;
use crate::material::{Fill, Material, Palette, Slot};
use serde::Serialize;
use serde_bytes::ByteBuf;

/// The boxes in one mapblock. Each is square, 1, 2, 4, 8 or 16 wide, and 1 to 16 high.
#[derive(Debug, Serialize)]
pub struct BlockBatch {
    origin: Pos,
    /// Six bytes a box: its material's slot, low byte first, log2(width) * 16 + height - 1, and its lowest corner as x, y, z.
    boxes: ByteBuf,
    /// Where ores may go, as two bytes a column, low byte first: bit y of column z * 16 + x.
    rock: Option<ByteBuf>,
}

impl BlockBatch {
    /// `None` when there is nothing to place.
    pub fn new(origin: Pos, fill: &Fill, materials: &mut Palette) -> Option<BlockBatch> {
        let (mut boxes, mut rock) = (Vec::new(), None);
        for (material, nodes) in fill.entries() {
            cut(*nodes, materials.slot(material), &mut boxes);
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

/// What four neighbouring squares have in common goes up to a square of twice the width.
pub fn cut(nodes: Mask, slot: Slot, boxes: &mut Vec<u8>) {
    let mut squares = nodes.0;
    for level in 0..4 {
        for (z, x) in (0..8 >> level).flat_map(|z| (0..8 >> level).map(move |x| (z, x))) {
            let quarters = [(2 * z, 2 * x), (2 * z, 2 * x + 1), (2 * z + 1, 2 * x), (2 * z + 1, 2 * x + 1)];
            let common = quarters.iter().fold(u16::MAX, |common, &(z, x)| common & squares[z][x]);
            for (z, x) in quarters {
                stack(squares[z][x] & !common, slot, level, (x as u8, z as u8), boxes);
            }
            squares[z][x] = common;
        }
    }
    stack(squares[0][0], slot, 4, (0, 0), boxes);
}

fn stack(heights: u16, slot: Slot, level: u8, (x, z): (u8, u8), boxes: &mut Vec<u8>) {
    let mut heights = u32::from(heights);
    while heights != 0 {
        let bottom = heights.trailing_zeros();
        let height = (heights >> bottom).trailing_ones();
        boxes.extend(slot.to_le_bytes());
        boxes.extend([level * 16 + height as u8 - 1, x << level, bottom as u8, z << level]);
        heights &= u32::MAX << (bottom + height);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::pos;
    use proptest::prelude::*;

    #[test]
    fn a_solid_block_is_one_box() {
        let mut boxes = Vec::new();
        cut(Mask::FULL, 4, &mut boxes);
        assert_eq!(boxes, [4, 0, 4 * 16 + 15, 0, 0, 0]);
    }

    proptest! {
        #![proptest_config(crate::seeded(64))]
        #[test]
        fn boxes_cover_each_node_once(base: u16, noise: [[u16; 16]; 16], roughness: u16) {
            let nodes = Mask(noise.map(|row| row.map(|noise| base ^ noise & roughness)));
            let (mut boxes, mut covered) = (Vec::new(), Vec::new());
            cut(nodes, 0, &mut boxes);
            for found in boxes.chunks(6) {
                let [_, _, shape, x, y, z] = std::array::from_fn(|byte| i32::from(found[byte]));
                let (width, height) = (1 << (shape / 16), shape % 16 + 1);
                covered.extend((0..width * width * height).map(|n| pos(x + n % width, y + n / width / width, z + n / width % width).index_in_block()));
            }
            covered.sort();
            prop_assert_eq!(covered, (0..crate::mask::NODES).filter(|&index| nodes.has(index)).collect::<Vec<_>>());
        }
    }
}
