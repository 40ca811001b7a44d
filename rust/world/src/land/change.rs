//! What Lua is to write into an area.

use super::survey::{Extra, Found};
use imagemap_base::geometry::{Area, BLOCK, Pos};
use imagemap_maps::batch::BlockBatch;
use imagemap_model::mask::{Mask, NODES};
use imagemap_model::material::{Fill, Material, Palette};
use imagemap_store::saved::Saved;
use serde::Serialize;
use serde_bytes::ByteBuf;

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

impl Work {
    pub fn without(self, nodes: Mask) -> Work {
        let stamps = self.stamps.narrowed(|_, stamped| stamped - nodes);
        Work { stamps, restore: self.restore - nodes, clear: self.clear - nodes, ..self }
    }

    /// The nodes that already are as this work would leave them, ignoring param2.
    pub fn shown_by(&self, found: &Found) -> Mask {
        let stamped = self.stamps.entries().iter().map(|(material, nodes)| *nodes & found.made_of(material));
        let restored =
            self.saved.by_type().map(|(node, nodes)| nodes & found.matching(|kind| kind.name == node.name));
        let restored = restored.fold(found.air() - self.saved.kept(), |all, more| all | more);
        let plain = stamped.fold(Mask::EMPTY, |all, more| all | more) - found.with_contents();
        plain | ((restored & self.restore) - found.extras_unlike(&self.saved))
    }
}

/// Everything that one VoxelManip needs to bring an area into line.
#[derive(Debug, Default, Serialize)]
pub struct Change {
    /// The mapblocks to write, or `None` if no node changes.
    pub area: Option<Area>,
    pub batch: Vec<BlockBatch>,
    pub materials: Palette,
    /// Nodes to put back, eight bytes a run, low bytes first: four for its index in `area` from 1, one for its
    /// length, two for its place in `names` from 0, and one for param2.
    pub patch: ByteBuf,
    pub names: Vec<String>,
    pub clear: Vec<Pos>,
    pub extras: Vec<Extra>,
    /// Whether liquid goes, so that what flowed from it must be told to dry up.
    drains: bool,
    /// The mapblocks that become plain air, which the engine does not send to players who are some way off.
    emptied: Vec<Pos>,
}

/// Collects the work of an area's blocks.
#[derive(Default)]
pub struct ChangeBuilder {
    change: Change,
    restores: Vec<(Pos, Mask, Saved)>,
}

impl ChangeBuilder {
    /// Returns whether any node changes.
    pub fn add(&mut self, block: Pos, work: Work, found: &Found) -> bool {
        let with_extras = work.saved.with_extras();
        // Most of what a map gives up is sky, and stays so.
        let restore = work.restore - (found.exactly(&Material::AIR) - work.saved.kept() - with_extras);
        let mut written = restore;
        let stamps = work.stamps.narrowed(|material, nodes| {
            let right = found.exactly(material);
            written |= nodes - right;
            // Leaving out single nodes that are already right would only make more boxes.
            if (nodes - right).is_empty() { Mask::EMPTY } else { nodes }
        });
        self.change.clear.extend((work.clear & found.with_extras()).indices().map(|index| block.node(index)));
        if written.is_empty() {
            return false;
        }
        self.include(Area::of_block(block));
        let new_air = stamps.of(&Material::AIR) | (restore - work.saved.kept());
        if (found.air() - written) | new_air == Mask::FULL {
            self.change.emptied.push(block);
        }
        self.change.drains |= !(written & found.liquids()).is_empty();
        self.change.batch.extend(BlockBatch::new(block, &stamps, &mut self.change.materials));
        if !restore.is_empty() {
            self.restores.push((block, restore, work.saved));
        }
        true
    }

    /// Adds all of the work, whatever the block holds.
    pub fn add_whole(&mut self, block: Pos, work: Work) {
        self.include(Area::of_block(block));
        self.change.batch.extend(BlockBatch::new(block, &work.stamps, &mut self.change.materials));
        if !work.restore.is_empty() {
            self.restores.push((block, work.restore, work.saved));
        }
    }

    /// Adds stamps to a block that is known to be plain air.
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
            change.put_back(block, nodes, &saved);
            let extras = saved.extras.into_iter().filter(|(index, _)| nodes.has((*index).into()));
            change.extras.extend(extras.map(|(index, data)| Extra {
                pos: block.node(index.into()),
                data,
                has_contents: false,
            }));
        }
        change
    }
}

impl Change {
    pub fn is_empty(&self) -> bool {
        self.area.is_none() && self.clear.is_empty()
    }

    fn put_back(&mut self, block: Pos, nodes: Mask, saved: &Saved) {
        let area = self.area.expect("a block with a restore is included");
        let mut places = vec![None; saved.names().count() + 1];
        for row in (0..NODES).step_by(BLOCK as usize) {
            let mut start = area.index(block.node(row)) as u32 + 1;
            let mut line = [None; BLOCK as usize];
            for x in (0..line.len()).filter(|x| nodes.has(row + x)) {
                line[x] = Some(saved.numbered_at(row + x));
            }
            for run in line.chunk_by(|one, other| one == other) {
                if let Some((number, param2)) = run[0] {
                    let name =
                        || std::iter::once("air").chain(saved.names()).nth(number).expect("it is numbered");
                    let [low, high] =
                        places[number].get_or_insert_with(|| self.place_of(name())).to_le_bytes();
                    self.patch.extend_from_slice(&start.to_le_bytes());
                    self.patch.extend_from_slice(&[run.len() as u8, low, high, param2]);
                }
                start += run.len() as u32;
            }
        }
    }

    fn place_of(&mut self, name: &str) -> u16 {
        let place = self.names.iter().position(|known| known == name).unwrap_or_else(|| {
            self.names.push(name.into());
            self.names.len() - 1
        });
        u16::try_from(place).expect("no game has more nodes")
    }
}
