//! Terrain: the columns that every kind of source becomes.

use crate::material::Slot;
use imagemap_base::message::Result;
use serde::{Deserialize, Serialize};

/// Columns along the side of a tile.
pub const TILE: i32 = 128;

/// What a column's ground is. The numbers are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cover {
    /// Not part of the map.
    #[default]
    Absent = 0,
    Grass = 1,
    Sand = 2,
    /// Stone on top of soil.
    Stone = 3,
    /// Stone all the way down, so that a steep face shows no soil.
    Cliff = 4,
    Snow = 5,
    Gravel = 6,
    /// What the legend gives its class.
    OfClass = 7,
    /// Its class's top node over the usual soil, with nothing on it.
    Chosen = 8,
    /// As `Chosen`, and trees keep their leaves above the heads of those who walk there.
    Paved = 9,
    /// As `Chosen`, and trees keep out altogether.
    Built = 10,
}

impl Cover {
    pub fn from_code(code: u8) -> Option<Cover> {
        use Cover::*;
        [Absent, Grass, Sand, Stone, Cliff, Snow, Gravel, OfClass, Chosen, Paved, Built]
            .get(usize::from(code))
            .copied()
    }
}

/// What stands on a column's ground. The numbers are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Water {
    #[default]
    None = 0,
    Sea = 1,
    Lake = 2,
    River = 3,
    /// River that spills onto lower water beside it.
    Lip = 4,
}

impl Water {
    pub fn from_code(code: u8) -> Option<Water> {
        [Water::None, Water::Sea, Water::Lake, Water::River, Water::Lip].get(usize::from(code)).copied()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Column {
    /// Y of the top solid node, from sea level.
    pub ground: i16,
    /// Nodes of water that stand on the ground.
    pub depth: u16,
    pub cover: Cover,
    pub water: Water,
    /// Its class of land cover, from 1, or 0 for none.
    pub class: u8,
    /// Whether it is no part of the source, and only leads from the map's edge to the land around.
    pub is_apron: bool,
}

impl Column {
    /// Y of the highest node that is not air, from sea level.
    #[inline(always)]
    pub fn top(self) -> i32 {
        i32::from(self.ground) + i32::from(self.depth)
    }

    #[inline(always)]
    pub fn is_present(self) -> bool {
        self.cover != Cover::Absent
    }
}

/// Nodes of one material, one above the other. In a shape, Y is 0 just above the ground.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stack {
    pub low: i16,
    pub high: i16,
    pub material: Slot,
    /// Leaves give way to a neighbour's wood.
    pub gives_way: bool,
}

impl Stack {
    pub fn new(low: i32, high: i32, material: Slot) -> Stack {
        Stack { low: low as i16, high: high as i16, material, gives_way: false }
    }
}

/// All that a map stores of a window.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tile {
    /// Row by row.
    pub columns: Vec<Column>,
    /// What is built on or under the ground, such as a bridge. Each stack has the index of its column, by which they
    /// are sorted, and its Y from sea level. Where two overlap, the first counts.
    pub structures: Vec<(u32, Stack)>,
}

impl Tile {
    pub fn structures_at(&self, index: usize) -> &[(u32, Stack)] {
        let [start, end] = [index, index + 1]
            .map(|first| self.structures.partition_point(|structure| (structure.0 as usize) < first));
        &self.structures[start..end]
    }

    /// Copies in the columns of another window, as far as that overlaps its own.
    pub fn paste_columns(&mut self, own: Window, columns: &[Column], from: Window) {
        let Some(Window { left, top, width, height }) = own.overlap(from) else { return };
        for row in top..top + height {
            self.columns[own.index(left, row)..][..width as usize]
                .copy_from_slice(&columns[from.index(left, row)..][..width as usize]);
        }
    }

    /// As `paste_columns`, with the structures too. They are added at the end, and still have to be sorted.
    pub fn paste(&mut self, own: Window, other: &Tile, from: Window) {
        self.paste_columns(own, &other.columns, from);
        if own == from {
            return self.structures.extend(&other.structures);
        }
        let moved = |&(index, stack): &(u32, Stack)| {
            let (column, row) = from.cell(index as usize);
            own.has(column, row).then(|| (own.index(column, row) as u32, stack))
        };
        self.structures.extend(other.structures.iter().filter_map(moved));
    }
}

/// A rectangle of columns, counted like pixels from a map's north-west corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub left: i32,
    pub top: i32,
    pub width: i32,
    pub height: i32,
}

impl Window {
    /// Tiles are numbered row by row. Those at the east and south are padded to full size.
    pub fn of_tile(number: u32, map_width: i32) -> Window {
        let (number, across) = (number as i32, tiles_along(map_width));
        Window { left: number % across * TILE, top: number / across * TILE, width: TILE, height: TILE }
    }

    pub fn of_size((width, height): (i32, i32)) -> Window {
        Window { left: 0, top: 0, width, height }
    }

    #[inline]
    pub fn of_cell((left, top): (i32, i32)) -> Window {
        Window { left, top, width: 1, height: 1 }
    }

    pub fn shifted(self, (right, down): (i32, i32)) -> Window {
        Window { left: self.left + right, top: self.top + down, ..self }
    }

    /// The opposite of `index`.
    #[inline(always)]
    pub fn cell(self, index: usize) -> (i32, i32) {
        (self.left + index as i32 % self.width, self.top + index as i32 / self.width)
    }

    #[inline]
    pub fn grown(self, by: i32) -> Window {
        Window {
            left: self.left - by,
            top: self.top - by,
            width: self.width + 2 * by,
            height: self.height + 2 * by,
        }
    }

    #[inline]
    pub fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    #[inline]
    pub fn overlap(self, other: Window) -> Option<Window> {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        let width = (self.left + self.width).min(other.left + other.width) - left;
        let height = (self.top + self.height).min(other.top + other.height) - top;
        (width > 0 && height > 0).then_some(Window { left, top, width, height })
    }

    #[inline]
    pub fn joined(self, other: Window) -> Window {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        let width = (self.left + self.width).max(other.left + other.width) - left;
        Window { left, top, width, height: (self.top + self.height).max(other.top + other.height) - top }
    }

    /// The cells of a grid with this side that it touches.
    #[inline]
    pub fn coarsened(self, side: i32) -> Window {
        let (left, top) = (self.left.div_euclid(side), self.top.div_euclid(side));
        let count = |first: i32, end: i32| (end - 1).div_euclid(side) - first + 1;
        Window {
            left,
            top,
            width: count(left, self.left + self.width),
            height: count(top, self.top + self.height),
        }
    }

    /// Cut into squares, row by row. Those at the right and bottom may be smaller.
    pub fn parts(self, side: i32) -> impl Iterator<Item = Window> {
        let starts = move |first: i32, length: i32| (first..first + length).step_by(side as usize);
        let corners = starts(self.top, self.height)
            .flat_map(move |top| starts(self.left, self.width).map(move |left| (left, top)));
        corners.filter_map(move |(left, top)| self.overlap(Window { left, top, width: side, height: side }))
    }

    /// Each `(column, row)`, row by row.
    #[inline]
    pub fn cells(self) -> impl Iterator<Item = (i32, i32)> {
        (self.top..self.top + self.height)
            .flat_map(move |row| (self.left..self.left + self.width).map(move |column| (column, row)))
    }

    #[inline(always)]
    pub fn has(self, column: i32, row: i32) -> bool {
        (self.left..self.left + self.width).contains(&column)
            && (self.top..self.top + self.height).contains(&row)
    }

    #[inline(always)]
    pub fn index(self, column: i32, row: i32) -> usize {
        ((row - self.top) * self.width + column - self.left) as usize
    }
}

pub fn tiles_along(columns: i32) -> i32 {
    (columns + TILE - 1) / TILE
}

/// Anything that can be imported as a map.
pub trait TerrainSource: Sync {
    /// Columns from west to east, and from north to south.
    fn size(&self) -> (i32, i32);

    /// The window's columns, row by row. Those beyond the map are absent.
    fn columns(&self, window: Window) -> Result<Vec<Column>>;

    fn tile(&self, window: Window) -> Result<Tile> {
        Ok(Tile { columns: self.columns(window)?, structures: Vec::new() })
    }
}
