//! The columns near roads and buildings, which are kept in memory while a town is planned.

use super::geometry::Cell;
use super::ground::Ground;
use imagemap_base::message::{Result, message};
use imagemap_base::progress::Progress;
use imagemap_hydrology::banks;
use imagemap_model::terrain::{Column, Cover, TILE, Water, Window};
use rayon::prelude::*;
use std::ops::{Index, IndexMut};

/// Columns along the side of a block, which is kept whole or not at all.
pub const SITE_BLOCK: i32 = 32;
pub const SIDE: usize = SITE_BLOCK as usize;
pub const IN_BLOCK: usize = SIDE * SIDE;
/// Columns around what is built that its earthworks may change.
const MARGIN: i32 = 8;
const MOST_COLUMNS: usize = 48_000_000;
const TILES_AT_ONCE: usize = 256;
/// Each shard scans all the work to find its own, so more shards would gain little.
const MOST_SHARDS: usize = 4;
const BLOCKS_IN_A_RUN: usize = 64;

/// No part, room, surface or block.
pub const NONE: u32 = u32::MAX;

/// North, east, south and west, as the engine counts them.
pub const SIDES: [Cell; 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];

#[inline]
pub fn opposite(side: usize) -> usize {
    (side + 2) % 4
}

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub struct Flag: u16 {
        /// A road or path runs on its ground.
        const PAVED = 1 << 0;
        /// It has a slab or a stair on its ground.
        const STEPPED = 1 << 1;
        /// It is in a building's footprint, and a way runs through there.
        const PASSAGE = 1 << 2;
        /// A building stands on it.
        const SOLID = 1 << 3;
        /// One can walk here from the roads.
        const REACHED = 1 << 4;
        /// It is on the way to a door, so nothing may stand on it.
        const APPROACH = 1 << 5;
        const DOOR = 1 << 6;
        const LADDER = 1 << 7;
        /// A ladder hangs on it, so it is wall all the way up.
        const BACKING = 1 << 8;
        /// A wall, post or tree stands on it.
        const TAKEN = 1 << 9;
        /// Some furniture is in its column.
        const FURNISHED = 1 << 10;
        /// A way runs on it, over it or under it.
        const SURFACED = 1 << 11;
    }
}

#[derive(Clone, Copy)]
pub struct Plot {
    pub column: Column,
    /// The lowest that its ground may be cut to, for the water beside it or the tunnel under it.
    pub least: i16,
    flags: Flag,
    /// Steps from the nearest road, up to 255, and the side that the first one goes to.
    /// A door or ladder has its own side here.
    pub steps: u8,
    pub side: u8,
    pub part: u32,
    pub room: u32,
}

impl Plot {
    const BLANK: Plot = Plot {
        column: Column {
            ground: 0,
            depth: 0,
            cover: Cover::Grass,
            water: Water::None,
            class: 0,
            is_apron: false,
        },
        least: i16::MIN,
        flags: Flag::empty(),
        steps: 0,
        side: 0,
        part: NONE,
        room: NONE,
    };

    #[inline(always)]
    pub fn has(&self, flag: Flag) -> bool {
        self.flags.contains(flag)
    }

    #[inline(always)]
    pub fn set(&mut self, flag: Flag, is_on: bool) {
        self.flags.set(flag, is_on);
    }

    #[inline(always)]
    pub fn ground(&self) -> i32 {
        self.column.ground.into()
    }

    #[inline(always)]
    pub fn is_wet(&self) -> bool {
        self.column.depth > 0
    }

    /// Moves the ground as near to `y` as it may go.
    #[inline]
    pub fn grade(&mut self, y: i32) {
        self.column.ground = (y.clamp(-32000, 32000) as i16).max(self.least);
    }
}

/// The plots of a town. A plot's id is its index here.
pub struct Site {
    pub map: Window,
    grid: Window,
    /// By block of the grid: its number among the kept ones.
    slots: Vec<u32>,
    corners: Vec<Cell>,
    pub links: Links,
    blocks: Vec<Block>,
}

/// By kept block and side: the number of the block beside it.
#[derive(Clone)]
pub struct Links(Vec<[u32; 4]>);

impl Links {
    /// The ids of a plot's four neighbours. Where no plot is kept, the number is too large for an id.
    #[inline(always)]
    pub fn neighbours(&self, id: usize) -> [usize; 4] {
        let (x, y) = (id % SIDE, id % IN_BLOCK / SIDE);
        let across = |side: usize, x: usize, y: usize| {
            (self.0[id / IN_BLOCK][side] as usize).wrapping_mul(IN_BLOCK) + y * SIDE + x
        };
        [
            if y > 0 { id - SIDE } else { across(0, x, SIDE - 1) },
            if x < SIDE - 1 { id + 1 } else { across(1, 0, y) },
            if y < SIDE - 1 { id + SIDE } else { across(2, x, 0) },
            if x > 0 { id - 1 } else { across(3, SIDE - 1, y) },
        ]
    }
}

/// Row by row.
type Block = Box<[Plot; IN_BLOCK]>;

/// One thread's part of a site's blocks, spread over all of it.
pub struct Shard<'a>(Vec<Option<&'a mut Block>>);

impl Shard<'_> {
    /// `None` if the plot is in another shard, or is no part of the map.
    #[inline(always)]
    pub fn plot(&mut self, id: usize) -> Option<&mut Plot> {
        Some(&mut self.0.get_mut(id / IN_BLOCK)?.as_mut()?[id % IN_BLOCK])
            .filter(|plot| plot.column.is_present())
    }
}

impl Index<usize> for Site {
    type Output = Plot;

    #[inline(always)]
    fn index(&self, id: usize) -> &Plot {
        &self.blocks[id / IN_BLOCK][id % IN_BLOCK]
    }
}

impl IndexMut<usize> for Site {
    #[inline(always)]
    fn index_mut(&mut self, id: usize) -> &mut Plot {
        &mut self.blocks[id / IN_BLOCK][id % IN_BLOCK]
    }
}

/// By column: the lowest that it may be cut to, for the water beside it.
fn least_grounds(columns: &[Column], window: Window) -> Vec<i16> {
    let (mut least, width) = (vec![i16::MIN; columns.len()], window.width as usize);
    if columns.iter().all(|column| column.depth == 0) {
        return least;
    }
    let is_wet =
        |(column, row): Cell| window.has(column, row) && columns[window.index(column, row)].depth > 0;
    let wet_sides =
        |(column, row): Cell| SIDES.iter().filter(|side| is_wet((column + side.0, row + side.1))).count();
    for (row, line) in (window.top..).zip(columns.chunks(width)) {
        for (column, terrain) in (window.left..).zip(line).filter(|entry| entry.1.depth > 0) {
            // Water that spills over a lip runs on for a few columns at the lip's height.
            let reach = if terrain.depth == 1 || wet_sides((column, row)) < 4 { banks::REACH - 1 } else { 0 };
            let near =
                Window::of_cell((column, row)).grown(reach).overlap(window).expect("it has the column");
            for row in near.top..near.top + near.height {
                for least in &mut least[window.index(near.left, row)..][..near.width as usize] {
                    *least = (*least).max(terrain.top() as i16);
                }
            }
        }
    }
    for (index, least) in least.iter_mut().enumerate().filter(|entry| *entry.1 > i16::MIN) {
        let is_bank = wet_sides(window.cell(index)) > 0;
        *least = if is_bank { (*least).min(columns[index].top() as i16) } else { i16::MIN };
    }
    least
}

/// Loads the ground of some blocks of one tile. Returns whether the map has all of their columns.
fn load_blocks(blocks: &mut [Block], corners: &[Cell], ground: &Ground, map: Window) -> Result<bool> {
    let squares =
        corners.iter().map(|&(left, top)| Window { left, top, width: SITE_BLOCK, height: SITE_BLOCK });
    let window = squares.reduce(Window::joined).expect("a tile is listed for its blocks").grown(banks::REACH);
    let columns = ground.columns(window)?;
    let (least, mut is_whole) = (least_grounds(&columns, window), true);
    for (block, &(left, top)) in blocks.iter_mut().zip(corners) {
        for (row, plots) in (top..).zip(block.chunks_exact_mut(SIDE)) {
            let start = window.index(left, row);
            let line = &columns[start..][..SIDE];
            for (plot, (&column, &least)) in plots.iter_mut().zip(line.iter().zip(&least[start..])) {
                (plot.column, plot.least) = (column, least);
            }
            let mut on_map = line.iter().take((map.width - left) as usize);
            is_whole &= row >= map.height || on_map.all(|column| column.is_present());
        }
    }
    Ok(is_whole)
}

impl Site {
    /// A site that is flat and has no gaps, until it gets its ground. `built` are the boxes of all that will be built.
    pub fn blank(map: Window, built: impl Iterator<Item = Window>) -> Result<Site> {
        let grid = map.coarsened(SITE_BLOCK);
        let mut slots = vec![NONE; grid.area()];
        for (column, row) in built
            .filter_map(|window| window.grown(MARGIN).coarsened(SITE_BLOCK).overlap(grid))
            .flat_map(Window::cells)
        {
            slots[grid.index(column, row)] = 0;
        }
        let kept =
            |tile: Window| tile.cells().filter(|&(column, row)| slots[grid.index(column, row)] != NONE);
        let corners_of = |tile| kept(tile).map(|(column, row)| (column * SITE_BLOCK, row * SITE_BLOCK));
        let corners: Vec<_> = grid.parts(TILE / SITE_BLOCK).flat_map(corners_of).collect();
        if corners.len() * IN_BLOCK > MOST_COLUMNS {
            return Err(message!(
                "Streets and buildings would cover @1 million columns, and the limit is @2 million. Use a larger scale=, or crop the map with around=LAT,LON km=N.",
                (corners.len() * IN_BLOCK).div_ceil(1_000_000),
                MOST_COLUMNS / 1_000_000
            ));
        }
        for (slot, corner) in (0..).zip(&corners) {
            slots[grid.index(corner.0 / SITE_BLOCK, corner.1 / SITE_BLOCK)] = slot;
        }
        let blocks = vec![Box::new([Plot::BLANK; IN_BLOCK]); corners.len()];
        let slot_at =
            |column: i32, row: i32| if grid.has(column, row) { slots[grid.index(column, row)] } else { NONE };
        let links_of = |corner: &Cell| {
            SIDES.map(|side| slot_at(corner.0 / SITE_BLOCK + side.0, corner.1 / SITE_BLOCK + side.1))
        };
        Ok(Site { map, grid, links: Links(corners.iter().map(links_of).collect()), slots, corners, blocks })
    }

    /// Returns whether the map has all of its plots.
    pub fn load_ground(&mut self, ground: &Ground, progress: &Progress) -> Result<bool> {
        let tile_of = |corner: &Cell| (corner.0 / TILE, corner.1 / TILE);
        let (map, mut blocks) = (self.map, &mut self.blocks[..]);
        let mut tiles = Vec::new();
        for corners in self.corners.chunk_by(|one, other| tile_of(one) == tile_of(other)) {
            let tile_blocks = blocks.split_off_mut(..corners.len()).expect("each corner has a block");
            tiles.push((tile_blocks, corners, Ok(true)));
        }
        let batches = tiles.len().div_ceil(TILES_AT_ONCE);
        for (number, batch) in tiles.chunks_mut(TILES_AT_ONCE).enumerate() {
            progress.report(number as f64 / batches as f64)?;
            batch.par_iter_mut().for_each(|(blocks, corners, outcome)| {
                *outcome = load_blocks(blocks, corners, ground, map);
            });
        }
        tiles.into_iter().try_fold(true, |is_whole, (.., outcome)| Ok(is_whole & outcome?))
    }

    /// Every id is less than this.
    pub fn plot_count(&self) -> usize {
        self.blocks.len() * IN_BLOCK
    }

    #[inline]
    pub fn block(&self, number: usize) -> &[Plot; IN_BLOCK] {
        &self.blocks[number]
    }

    /// Row by row: each plot in a window, with its index there and its id.
    #[inline]
    pub fn visit(&self, window: Window, mut visit: impl FnMut(usize, usize, &Plot)) {
        let Some(Window { left, top, width, height }) = window.overlap(self.map) else { return };
        for row in top..top + height {
            for block in left / SITE_BLOCK..=(left + width - 1) / SITE_BLOCK {
                let (start, end) =
                    ((block * SITE_BLOCK).max(left), ((block + 1) * SITE_BLOCK).min(left + width));
                let Some(first) = self.kept((start, row)) else { continue };
                for (index, id) in (window.index(start, row)..).zip(first..first + (end - start) as usize) {
                    if self[id].column.is_present() {
                        visit(index, id, &self[id]);
                    }
                }
            }
        }
    }

    /// Changes every plot in parallel. `change` gets each plot with its id.
    pub fn change_each(&mut self, change: impl Fn(usize, &mut Plot) + Sync) {
        self.blocks.par_iter_mut().enumerate().for_each(|(number, block)| {
            (number * IN_BLOCK..).zip(block.iter_mut()).for_each(|(id, plot)| change(id, plot))
        });
    }

    /// Runs `change` in parallel, once for each shard of the plots.
    pub fn change_in_shards<T: Send>(&mut self, change: impl Fn(&mut Shard, &Links) -> T + Sync) -> Vec<T> {
        let (count, blocks) = (rayon::current_num_threads().min(MOST_SHARDS), self.blocks.len());
        let empty = || Shard(Vec::from_iter((0..blocks).map(|_| None)));
        let mut shards: Vec<_> = (0..count).map(|_| empty()).collect();
        for (number, block) in self.blocks.iter_mut().enumerate() {
            shards[number / BLOCKS_IN_A_RUN % count].0[number] = Some(block);
        }
        shards.par_iter_mut().map(|shard| change(shard, &self.links)).collect()
    }

    /// Like `id`, but also for a plot that is no part of the map. The ids in a block's row are consecutive.
    #[inline(always)]
    pub fn kept(&self, (column, row): Cell) -> Option<usize> {
        let (x, y) = (column as usize, row as usize);
        if x >= self.map.width as usize || y >= self.map.height as usize {
            return None;
        }
        let slot = self.slots[y / SIDE * self.grid.width as usize + x / SIDE];
        (slot != NONE).then(|| slot as usize * IN_BLOCK + y % SIDE * SIDE + x % SIDE)
    }

    /// `None` where it is not kept, or is no part of the map.
    #[inline(always)]
    pub fn id(&self, cell: Cell) -> Option<usize> {
        self.present(self.kept(cell)?)
    }

    /// The id, if it is one of a plot that is part of the map.
    #[inline(always)]
    pub fn present(&self, id: usize) -> Option<usize> {
        self.blocks.get(id / IN_BLOCK)?[id % IN_BLOCK].column.is_present().then_some(id)
    }

    #[inline]
    pub fn cell(&self, id: usize) -> Cell {
        let ((left, top), within) = (self.corners[id / IN_BLOCK], id % IN_BLOCK);
        (left + (within % SIDE) as i32, top + (within / SIDE) as i32)
    }

    #[inline(always)]
    pub fn neighbours(&self, id: usize) -> [usize; 4] {
        self.links.neighbours(id)
    }

    #[inline]
    pub fn beside(&self, id: usize, side: usize) -> Option<usize> {
        self.present(self.neighbours(id)[side])
    }

    #[inline(always)]
    pub fn around(&self, id: usize) -> [Option<usize>; 4] {
        let [north, east, south, west] = self.neighbours(id);
        [self.present(north), self.present(east), self.present(south), self.present(west)]
    }

    /// The plots within `radius` of a column, the nearest first.
    pub fn near(&self, (column, row): Cell, radius: i32) -> Vec<usize> {
        let mut cells: Vec<_> = Window::of_cell((column, row)).grown(radius).cells().collect();
        cells.sort_by_key(|cell| (cell.0 - column).pow(2) + (cell.1 - row).pow(2));
        cells.into_iter().filter_map(|cell| self.id(cell)).collect()
    }
}
