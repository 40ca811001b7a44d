//! What Lua is to write into an area.

use super::survey::{Extra, Found};
use crate::batch::BlockBatch;
use crate::geometry::{Area, Pos};
use crate::mask::{Mask, NODES};
use crate::material::{Fill, Material, Palette};
use crate::store::saved::Saved;
use serde::Serialize;

/// The work for one mapblock.
#[derive(Default)]
pub struct Work {
    pub stamps: Fill,
    /// Nodes to put back from `saved`, or to fill with air where that has none.
    pub restore: Mask,
    pub saved: Saved,
    /// Nodes whose metadata and timers go.
    pub clear: Mask,
}

/// Everything that one VoxelManip needs to bring an area into line.
#[derive(Debug, Default, Serialize)]
pub struct Change {
    /// The mapblocks to write, or `None` if no node changes.
    pub(super) area: Option<Area>,
    batch: Vec<BlockBatch>,
    materials: Palette,
    /// Nodes to put back, four numbers a run: index in `area` from 1, length, place in `names` from 1, param2.
    patch: Vec<usize>,
    names: Vec<String>,
    clear: Vec<Pos>,
    extras: Vec<Extra>,
    /// Whether liquid goes, so that what flowed from it must be told to dry up.
    drains: bool,
}

/// Collects the work of an area's blocks.
#[derive(Default)]
pub struct Draft {
    change: Change,
    restores: Vec<(Pos, Mask, Saved)>,
}

impl Draft {
    pub fn add(&mut self, block: Pos, work: Work, found: &Found) {
        let mut written = work.restore;
        let stamps = work.stamps.narrowed(|material, nodes| {
            let right = found.exactly(material);
            written |= nodes - right;
            // Leaving out single nodes that are already right would only make more boxes.
            if (nodes - right).is_empty() { Mask::EMPTY } else { nodes }
        });
        self.change.clear.extend((work.clear & found.with_extras()).indices().map(|index| block.node(index)));
        if written.is_empty() {
            return;
        }
        self.include(Area::of_block(block));
        self.change.drains |= !(written & found.liquids()).is_empty();
        self.change.batch.extend(BlockBatch::new(block, &stamps, &mut self.change.materials));
        if !work.restore.is_empty() {
            self.restores.push((block, work.restore, work.saved));
        }
    }

    /// For a block that is known to be plain air.
    pub fn add_to_air(&mut self, block: Pos, stamps: Fill) {
        let stamps =
            stamps.narrowed(|material, nodes| if *material == Material::AIR { Mask::EMPTY } else { nodes });
        if let Some(batch) = BlockBatch::new(block, &stamps, &mut self.change.materials) {
            self.include(Area::of_block(block));
            self.change.batch.push(batch);
        }
    }

    pub fn area(&self) -> Option<Area> {
        self.change.area
    }

    /// Has these blocks written and lit, whether or not they change.
    pub fn include(&mut self, blocks: Area) {
        self.change.area = Some(self.change.area.map_or(blocks, |area| area.joined(blocks)));
    }

    pub fn finish(self) -> Change {
        let mut change = self.change;
        for (block, nodes, saved) in self.restores {
            let area = change.area.expect("a block with a restore is included");
            for index in (0..NODES).filter(|&index| nodes.has(index)) {
                let (name, param2) =
                    saved.get(index).map_or(("air", 0), |(node, param2)| (&node.name, param2));
                change.put_back(area.index(block.node(index)) + 1, name, param2.into());
            }
            let extras = saved.extras.into_iter().filter(|(index, _)| nodes.has((*index).into()));
            change.extras.extend(extras.map(|(index, data)| Extra { pos: block.node(index.into()), data }));
        }
        change
    }
}

impl Change {
    pub(super) fn is_empty(&self) -> bool {
        self.area.is_none() && self.clear.is_empty()
    }

    fn put_back(&mut self, index: usize, name: &str, param2: usize) {
        if let [.., start, length, last_name, last_param2] = &mut self.patch[..]
            && *start + *length == index
            && *last_param2 == param2
            && self.names[*last_name - 1] == name
        {
            *length += 1;
            return;
        }
        let place = self.names.iter().position(|known| known == name).unwrap_or_else(|| {
            self.names.push(name.into());
            self.names.len() - 1
        });
        self.patch.extend([index, 1, place + 1, param2]);
    }
}
