//! The columns near roads and buildings, which are kept in memory while a town is planned.

use super::geometry::Cell;
use super::ground::Ground;
use crate::base::message::{Result, message};
use crate::base::parallel;
use crate::base::progress::Progress;
use crate::model::terrain::{Column, TILE, Window};
use crate::source::water::banks;
use std::ops::{Index, IndexMut};

/// Columns along the side of a block, which is kept whole or not at all.
pub const BLOCK: i32 = 32;
const IN_BLOCK: usize = (BLOCK * BLOCK) as usize;
/// Columns around what is built that its earthworks may change.
const MARGIN: i32 = 8;
const MOST_COLUMNS: usize = 48_000_000;

/// No part, room, surface or block.
pub const NONE: u32 = u32::MAX;

/// North, east, south and west, as the engine counts them.
pub const SIDES: [Cell; 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];

pub fn opposite(side: usize) -> usize {
    (side + 2) % 4
}

#[derive(Clone, Copy)]
pub enum Flag {
    /// A road or path runs on its ground.
    Paved = 1,
    /// It has a slab or a stair on its ground.
    Stepped = 2,
    /// It is in a building's footprint, and a way runs through there.
    Passage = 4,
    /// A building stands on it.
    Solid = 8,
    /// One can walk here from the roads.
    Reached = 16,
    /// It is on the way to a door, so nothing may stand on it.
    Approach = 32,
    Door = 64,
    Ladder = 128,
    /// A ladder hangs on it, so it is wall all the way up.
    Backing = 256,
    /// A wall, post or tree stands on it.
    Taken = 512,
    /// Some furniture is in its column.
    Furnished = 1024,
}

#[derive(Clone, Copy)]
pub struct Plot {
    pub column: Column,
    /// The lowest that its ground may be cut to, for the water beside it or the tunnel under it.
    pub least: i16,
    flags: u16,
    /// Steps from the nearest road, and the side that the first one goes to. A door or ladder has its own side here.
    pub steps: u16,
    pub side: u8,
    pub part: u32,
    pub room: u32,
    /// The first of those that ways have here.
    pub surface: u32,
}

impl Plot {
    fn new(column: Column) -> Plot {
        Plot { column, least: i16::MIN, flags: 0, steps: 0, side: 0, part: NONE, room: NONE, surface: NONE }
    }

    #[inline]
    pub fn has(&self, flag: Flag) -> bool {
        self.flags & flag as u16 != 0
    }

    pub fn set(&mut self, flag: Flag, is_on: bool) {
        self.flags = self.flags & !(flag as u16) | if is_on { flag as u16 } else { 0 };
    }

    pub fn ground(&self) -> i32 {
        self.column.ground.into()
    }

    pub fn is_wet(&self) -> bool {
        self.column.depth > 0
    }

    /// As near to `y` as it may go.
    pub fn grade(&mut self, y: i32) {
        self.column.ground = (y.clamp(-32000, 32000) as i16).max(self.least);
    }
}

/// A plot's id is its place here.
pub struct Site {
    pub map: Window,
    grid: Window,
    /// By block of the grid: its number among the kept ones.
    slots: Vec<u32>,
    corners: Vec<Cell>,
    plots: Vec<Plot>,
}

impl Index<usize> for Site {
    type Output = Plot;

    #[inline]
    fn index(&self, id: usize) -> &Plot {
        &self.plots[id]
    }
}

impl IndexMut<usize> for Site {
    #[inline]
    fn index_mut(&mut self, id: usize) -> &mut Plot {
        &mut self.plots[id]
    }
}

/// The plots of some blocks of one tile.
fn plots_of(ground: &Ground, corners: &[Cell]) -> Result<Vec<Plot>> {
    let blocks = || corners.iter().map(|&(left, top)| Window { left, top, width: BLOCK, height: BLOCK });
    let window =
        blocks().reduce(Window::joined).expect("a tile is listed for its blocks").grown(banks::REACH);
    let columns = ground.columns(window)?;
    let mut least = vec![i16::MIN; window.area()];
    let is_wet =
        |(column, row): Cell| window.has(column, row) && columns[window.index(column, row)].depth > 0;
    for index in (0..columns.len()).filter(|&index| columns[index].depth > 0) {
        let (column, row) = window.cell(index);
        let top = columns[index].top() as i16;
        least[index] = least[index].max(top);
        if SIDES.iter().any(|side| !is_wet((column + side.0, row + side.1))) || columns[index].depth == 1 {
            // Water that spills over a lip runs on for a few columns at the lip's height.
            for (column, row) in Window::of_cell((column, row))
                .grown(banks::REACH - 1)
                .overlap(window)
                .into_iter()
                .flat_map(Window::cells)
            {
                least[window.index(column, row)] = least[window.index(column, row)].max(top);
            }
        }
    }
    let plot = |(column, row): Cell| {
        let index = window.index(column, row);
        let is_bank =
            least[index] > i16::MIN && SIDES.iter().any(|side| is_wet((column + side.0, row + side.1)));
        let least = if is_bank { least[index].min(columns[index].top() as i16) } else { i16::MIN };
        Plot { least, ..Plot::new(columns[index]) }
    };
    Ok(blocks().flat_map(Window::cells).map(plot).collect())
}

impl Site {
    /// `built` are the boxes of all that will be built.
    pub fn load(
        ground: &Ground,
        map: Window,
        built: impl Iterator<Item = Window>,
        progress: &Progress,
    ) -> Result<Site> {
        let grid = map.coarsened(BLOCK);
        let mut slots = vec![NONE; grid.area()];
        for (column, row) in
            built.filter_map(|own| own.grown(MARGIN).coarsened(BLOCK).overlap(grid)).flat_map(Window::cells)
        {
            slots[grid.index(column, row)] = 0;
        }
        let kept =
            |tile: Window| tile.cells().filter(|&(column, row)| slots[grid.index(column, row)] != NONE);
        let corners_of = |tile| Vec::from_iter(kept(tile).map(|(column, row)| (column * BLOCK, row * BLOCK)));
        let tiles: Vec<_> =
            grid.parts(TILE / BLOCK).map(corners_of).filter(|corners| !corners.is_empty()).collect();
        let corners = tiles.concat();
        if corners.len() * IN_BLOCK > MOST_COLUMNS {
            return Err(message!(
                "Streets and buildings would cover @1 million columns, and the limit is @2 million. Use a larger scale=, or crop the map with around=LAT,LON km=N.",
                (corners.len() * IN_BLOCK).div_ceil(1_000_000),
                MOST_COLUMNS / 1_000_000
            ));
        }
        for (slot, corner) in (0..).zip(&corners) {
            slots[grid.index(corner.0 / BLOCK, corner.1 / BLOCK)] = slot;
        }
        let mut plots = Vec::with_capacity(corners.len() * IN_BLOCK);
        for batch in tiles.chunks(64) {
            progress.report(plots.len() as f64 / plots.capacity() as f64)?;
            for own in parallel::map(batch, |corners| plots_of(ground, corners)) {
                plots.extend(own?);
            }
        }
        Ok(Site { map, grid, slots, corners, plots })
    }

    pub fn is_kept(&self, (column, row): Cell) -> bool {
        self.map.has(column, row) && self.slots[self.grid.index(column / BLOCK, row / BLOCK)] != NONE
    }

    /// `None` where it is not kept, or is no part of the map.
    #[inline]
    pub fn id(&self, (column, row): Cell) -> Option<usize> {
        if !self.map.has(column, row) {
            return None;
        }
        let slot =
            Some(self.slots[self.grid.index(column / BLOCK, row / BLOCK)]).filter(|&slot| slot != NONE)?;
        let id = slot as usize * IN_BLOCK + (row % BLOCK * BLOCK + column % BLOCK) as usize;
        self.plots[id].column.is_present().then_some(id)
    }

    #[inline]
    pub fn cell(&self, id: usize) -> Cell {
        let ((left, top), within) = (self.corners[id / IN_BLOCK], (id % IN_BLOCK) as i32);
        (left + within % BLOCK, top + within / BLOCK)
    }

    #[inline]
    pub fn beside(&self, id: usize, side: usize) -> Option<usize> {
        let (within, (right, down)) = ((id % IN_BLOCK) as i32, SIDES[side]);
        if (0..BLOCK).contains(&(within % BLOCK + right)) && (0..BLOCK).contains(&(within / BLOCK + down)) {
            let next = id.wrapping_add_signed((down * BLOCK + right) as isize);
            return self.plots[next].column.is_present().then_some(next);
        }
        let (column, row) = self.cell(id);
        self.id((column + right, row + down))
    }

    #[inline]
    pub fn around(&self, id: usize) -> [Option<usize>; 4] {
        [0, 1, 2, 3].map(|side| self.beside(id, side))
    }

    /// The plots within `radius` of a column, the nearest first.
    pub fn near(&self, (column, row): Cell, radius: i32) -> Vec<usize> {
        let mut cells: Vec<_> = Window::of_cell((column, row)).grown(radius).cells().collect();
        cells.sort_by_key(|cell| (cell.0 - column).pow(2) + (cell.1 - row).pow(2));
        cells.into_iter().filter_map(|cell| self.id(cell)).collect()
    }
}
