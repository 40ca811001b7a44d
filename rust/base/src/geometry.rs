//! Positions, boxes, and the engine's grids of mapblocks and chunks.

use serde::{Deserialize, Serialize};

/// Nodes along the side of a mapblock.
pub const BLOCK: i32 = 16;

/// A node's position. Mapblocks and chunks are identified by their lowest corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Pos {
    /// East.
    pub x: i32,
    /// Up.
    pub y: i32,
    /// North.
    pub z: i32,
}

pub const fn pos(x: i32, y: i32, z: i32) -> Pos {
    Pos { x, y, z }
}

impl Pos {
    pub fn map(self, each: impl Fn(i32) -> i32) -> Pos {
        pos(each(self.x), each(self.y), each(self.z))
    }

    pub fn zip(self, other: Pos, each: impl Fn(i32, i32) -> i32) -> Pos {
        pos(each(self.x, other.x), each(self.y, other.y), each(self.z, other.z))
    }

    pub fn block(self) -> Pos {
        self.map(|axis| axis & !(BLOCK - 1))
    }

    /// Where this node comes in its mapblock, in the engine's order.
    pub fn index_in_block(self) -> usize {
        let inside = self.map(|axis| axis & (BLOCK - 1));
        ((inside.z * BLOCK + inside.y) * BLOCK + inside.x) as usize
    }

    /// The node with that index in this mapblock.
    pub fn node(self, index: usize) -> Pos {
        let index = index as i32;
        pos(self.x + index % BLOCK, self.y + index / BLOCK % BLOCK, self.z + index / (BLOCK * BLOCK))
    }
}

/// A box of nodes, with both corners inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Area {
    /// The lowest corner.
    pub min: Pos,
    /// The highest corner.
    pub max: Pos,
}

impl Area {
    /// Larger than any world.
    pub const EVERYWHERE: Area = Area { min: pos(-32768, -32768, -32768), max: pos(32767, 32767, 32767) };

    pub fn of_block(block: Pos) -> Area {
        Area { min: block, max: block.map(|axis| axis + BLOCK - 1) }
    }

    pub fn size(self) -> Pos {
        self.max.zip(self.min, |max, min| max - min + 1)
    }

    pub fn centre(self) -> Pos {
        self.min.zip(self.max, |min, max| (min + max + 1).div_euclid(2))
    }

    pub fn volume(self) -> usize {
        let size = self.size();
        size.x as usize * size.y as usize * size.z as usize
    }

    pub fn grown(self, by: i32) -> Area {
        Area { min: self.min.map(|axis| axis - by), max: self.max.map(|axis| axis + by) }
    }

    pub fn with_y(self, min: i32, max: i32) -> Area {
        Area { min: Pos { y: min, ..self.min }, max: Pos { y: max, ..self.max } }
    }

    pub fn overlap(self, other: Area) -> Option<Area> {
        let (min, max) = (self.min.zip(other.min, i32::max), self.max.zip(other.max, i32::min));
        (min.x <= max.x && min.y <= max.y && min.z <= max.z).then_some(Area { min, max })
    }

    pub fn contains(self, node: Pos) -> bool {
        self.overlap(Area { min: node, max: node }).is_some()
    }

    pub fn joined(self, other: Area) -> Area {
        Area { min: self.min.zip(other.min, i32::min), max: self.max.zip(other.max, i32::max) }
    }

    /// The smallest box of whole mapblocks around the parts of `others` that lie in this one.
    pub fn blocks_touching(self, others: impl IntoIterator<Item = Area>) -> Option<Area> {
        let touched = others.into_iter().filter_map(|other| self.overlap(other)).reduce(Area::joined)?;
        Some(Area { min: touched.min.block(), max: Area::of_block(touched.max.block()).max })
    }

    pub fn blocks(self) -> impl Iterator<Item = Pos> {
        lattice(self.min.block(), self.max, pos(BLOCK, BLOCK, BLOCK), 0)
    }

    /// Slices the area into layers one mapblock high, from the top down.
    pub fn layers(self) -> impl Iterator<Item = Area> {
        let bottoms = (self.min.y.div_euclid(BLOCK)..=self.max.y.div_euclid(BLOCK)).rev();
        bottoms.map(move |layer| self.with_y(layer * BLOCK, layer * BLOCK + BLOCK - 1))
    }

    /// Where a node comes in a VoxelManip of this area, from 0.
    pub fn index(self, node: Pos) -> usize {
        let (size, inside) = (self.size(), node.zip(self.min, |node, min| node - min));
        (inside.z as usize * size.y as usize + inside.y as usize) * size.x as usize + inside.x as usize
    }
}

/// Column by column, and from the top down within each, which is the way sunlight goes.
fn lattice(first: Pos, limit: Pos, step: Pos, skip: usize) -> impl Iterator<Item = Pos> {
    let counts = limit.zip(first, |limit, first| limit - first).zip(step, |span, step| span / step + 1);
    let (across, high) = (counts.x as usize, counts.y as usize);
    (skip..across * high * counts.z as usize).map(move |number| {
        let steps = pos(
            (number / high % across) as i32,
            (high - 1 - number % high) as i32,
            (number / high / across) as i32,
        );
        steps.zip(step, |count, step| count * step).zip(first, |offset, first| first + offset)
    })
}

/// How the engine cuts a world into the chunks that it generates.
#[derive(Clone, Copy, Debug)]
pub struct ChunkGrid {
    /// In nodes.
    size: Pos,
    /// All that the engine will ever generate.
    pub edges: Area,
}

impl ChunkGrid {
    pub fn new(chunk_blocks: Pos, mapgen_limit: i32) -> ChunkGrid {
        let limit = mapgen_limit.clamp(0, 31007).div_euclid(BLOCK) * BLOCK;
        let size = chunk_blocks.map(|blocks| blocks.max(1) * BLOCK);
        // A chunk is generated only if its shell is within the limit too.
        let lowest = size.map(|size| Self::start(-limit + BLOCK + size - 1, size).min(Self::start(0, size)));
        let highest = size.map(|size| Self::start(limit, size).max(Self::start(0, size) + size) - 1);
        ChunkGrid { size, edges: Area { min: lowest, max: highest } }
    }

    /// With the engine's default settings.
    pub fn usual() -> ChunkGrid {
        ChunkGrid::new(pos(5, 5, 5), 31007)
    }

    fn start(axis: i32, size: i32) -> i32 {
        let offset = size / BLOCK / 2 * BLOCK;
        (axis + offset).div_euclid(size) * size - offset
    }

    pub fn chunk_at(&self, node: Pos) -> Area {
        let min = node.zip(self.size, Self::start);
        Area { min, max: min.zip(self.size, |min, size| min + size - 1) }
    }

    /// The chunks that can exist and that overlap an area.
    pub fn chunks(&self, area: Area) -> impl Iterator<Item = Area> + use<> {
        self.chunks_from(area, 0)
    }

    pub fn chunks_from(&self, area: Area, first: usize) -> impl Iterator<Item = Area> + use<> {
        let grid = *self;
        let corners = move |area: Area| lattice(grid.chunk_at(area.min).min, area.max, grid.size, first);
        area.overlap(self.edges).into_iter().flat_map(corners).map(move |corner| grid.chunk_at(corner))
    }

    pub fn count_chunks(&self, area: Area) -> usize {
        area.overlap(self.edges).map_or(0, |area| {
            let whole = self.chunk_at(area.min).joined(self.chunk_at(area.max));
            whole.volume() / self.chunk_at(area.min).volume()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_grid_is_the_engines() {
        let grid = ChunkGrid::new(pos(5, 5, 5), 31007);
        assert_eq!(grid.chunk_at(pos(47, -32, 48)).min, pos(-32, -32, 48));
        assert_eq!(grid.chunk_at(pos(-33, 0, 0)).max, pos(-33, 47, 47));
        assert_eq!((grid.edges.min.x, grid.edges.max.x), (-30912, 30927));
    }

    #[test]
    fn a_small_limit_keeps_the_chunks_whose_shell_fits() {
        let edges = |limit| {
            let edges = ChunkGrid::new(pos(5, 5, 5), limit).edges;
            (edges.min.z, edges.max.z)
        };
        assert_eq!(edges(127), (-32, 47));
        assert_eq!(edges(128), (-112, 127));
        assert_eq!(edges(0), (-32, 47));
    }

    #[test]
    fn chunks_come_from_the_top_down_and_are_counted() {
        let grid = ChunkGrid::new(pos(5, 5, 5), 31007);
        let area = Area { min: pos(0, 0, 0), max: pos(48, 48, 0) };
        let corners: Vec<_> = grid.chunks(area).map(|chunk| (chunk.min.x, chunk.min.y)).collect();
        assert_eq!(corners, [(-32, 48), (-32, -32), (48, 48), (48, -32)]);
        assert_eq!(grid.count_chunks(area), 4);
    }
}
