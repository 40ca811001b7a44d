//! A window of columns, which is kept in memory while it is planned.

use super::geometry::Cell;
pub use super::geometry::{SIDES, opposite};
use imagemap_base::message::Result;
use imagemap_building::Fixture;
use imagemap_hydrology::banks;
use imagemap_model::terrain::{Column, Cover, TerrainSource, Water, Window};
use rayon::prelude::*;
use std::ops::{Index, IndexMut};
use std::sync::LazyLock;

/// Columns along the side of a square of ground that is loaded at once.
const LOADED_AT_ONCE: i32 = 192;
/// The largest radius that `Site::near` takes.
pub const FURTHEST: i32 = 80;

/// Steps to the columns around one, the nearest first.
static OUTWARDS: LazyLock<Vec<Cell>> = LazyLock::new(|| {
    let mut steps = Vec::from_iter(Window::of_cell((0, 0)).grown(FURTHEST).cells());
    steps.sort_by_key(|step| step.0 * step.0 + step.1 * step.1);
    steps
});

/// No part, room or surface.
pub const NONE: u32 = u32::MAX;

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub struct Flag: u32 {
        /// A road or path runs on its ground.
        const PAVED = 1 << 0;
        /// It has a slab or a stair on its ground.
        const STEPPED = 1 << 1;
        /// It is in a building's footprint, and a way runs through there.
        const PASSAGE = 1 << 2;
        /// A building stands on it.
        const SOLID = 1 << 3;
        /// It is a short walk from a road.
        const REACHED = 1 << 4;
        /// It is on the way to a door, so nothing may stand on it.
        const APPROACH = 1 << 5;
        const DOOR = 1 << 6;
        /// The inside of its building has been planned there.
        const PLANNED = 1 << 7;
        /// A ladder hangs on it, so it is wall all the way up.
        const BACKING = 1 << 8;
        /// A wall, a hedge or a trough stands on it.
        const TAKEN = 1 << 9;
        /// Some furniture is in its column.
        const FURNISHED = 1 << 10;
        /// A way runs on it, over it or under it.
        const SURFACED = 1 << 11;
        /// Some part of a building hangs over it.
        const OVERHUNG = 1 << 12;
        /// A tree has claimed it, or a sign has.
        const PLANTED = 1 << 13;
        const SIGNED = 1 << 14;
        /// It belongs to the map that is being extended.
        const OLD = 1 << 15;
        /// It is in the floor that is being planned.
        const IN_PLAN = 1 << 16;
        /// Some street furniture has claimed it.
        const OCCUPIED = 1 << 17;
    }
}

#[derive(Clone, Copy)]
pub struct Plot {
    pub column: Column,
    /// The lowest that its ground may be cut to, for the water beside it or the tunnel under it.
    pub least: i16,
    flags: Flag,
    /// Steps from the nearest road, and the side that the first one goes to.
    /// A door has its own side here.
    pub steps: u8,
    pub side: u8,
    pub fixture: Fixture,
    pub part: u32,
    pub room: u32,
}

impl Plot {
    const BLANK: Plot = Plot {
        column: Column {
            ground: 0,
            depth: 0,
            cover: Cover::Absent,
            water: Water::None,
            class: 0,
            is_apron: false,
        },
        least: i16::MIN,
        flags: Flag::empty(),
        steps: 0,
        side: 0,
        fixture: Fixture::None,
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

    /// Whether a building is on it or over it.
    #[inline(always)]
    pub fn is_built(&self) -> bool {
        self.part != NONE || self.has(Flag::OVERHUNG)
    }

    /// Moves the ground as near to `y` as it may go.
    #[inline]
    pub fn grade(&mut self, y: i32) {
        self.column.ground = (y.clamp(-32000, 32000) as i16).max(self.least);
    }
}

/// A plot's id is its index, row by row, so two plots are in the same order on every site that has both.
pub struct Site {
    pub map: Window,
    /// The part of the map that it has.
    pub window: Window,
    /// The window with a rim of absent plots, so that each of its own has four neighbours.
    frame: Window,
    plots: Vec<Plot>,
}

impl Index<usize> for Site {
    type Output = Plot;

    #[inline(always)]
    fn index(&self, id: usize) -> &Plot {
        &self.plots[id]
    }
}

impl IndexMut<usize> for Site {
    #[inline(always)]
    fn index_mut(&mut self, id: usize) -> &mut Plot {
        &mut self.plots[id]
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
        // Water that is filled in becomes the bank of the water around it, which may stand higher.
        let highest = if columns[index].depth > 0 { *least } else { columns[index].top() as i16 };
        *least = if is_bank { highest.min(*least) } else { i16::MIN };
    }
    least
}

impl Site {
    /// The window must touch the map.
    pub fn load(ground: &dyn TerrainSource, window: Window) -> Result<Site> {
        let map = Window::of_size(ground.size());
        let window = window.overlap(map).expect("a site is on its map");
        let (frame, mut plots) = (window.grown(1), vec![Plot::BLANK; window.grown(1).area()]);
        let load_band = |(number, plots): (usize, &mut [Plot])| {
            let band =
                Window { top: window.top + number as i32 * LOADED_AT_ONCE, height: LOADED_AT_ONCE, ..frame };
            for part in band.overlap(window).into_iter().flat_map(|rows| rows.parts(LOADED_AT_ONCE)) {
                let around = part.grown(banks::REACH);
                let columns = ground.columns(around)?;
                let least = least_grounds(&columns, around);
                for row in part.top..part.top + part.height {
                    let (start, line) =
                        (around.index(part.left, row), &mut plots[band.index(part.left, row)..]);
                    for (plot, place) in line[..part.width as usize].iter_mut().zip(start..) {
                        (plot.column, plot.least) = (columns[place], least[place]);
                    }
                }
            }
            Ok(())
        };
        let bands = plots[frame.width as usize..].par_chunks_mut((frame.width * LOADED_AT_ONCE) as usize);
        bands.enumerate().map(load_band).collect::<Result<()>>()?;
        Ok(Site { map, window, frame, plots })
    }

    /// Every id is less than this.
    pub fn plot_count(&self) -> usize {
        self.plots.len()
    }

    /// The ids of the plots in a window, row by row.
    pub fn ids_in(&self, window: Window) -> impl Iterator<Item = usize> {
        let rows = window.overlap(self.window).into_iter().flat_map(move |part| {
            let firsts = (part.top..part.top + part.height).map(move |row| self.frame.index(part.left, row));
            firsts.flat_map(move |first| first..first + part.width as usize)
        });
        rows.filter(|&id| self.plots[id].column.is_present())
    }

    /// `None` outside its window, and where the map has a gap.
    #[inline(always)]
    pub fn id(&self, (column, row): Cell) -> Option<usize> {
        self.present(self.window.has(column, row).then(|| self.frame.index(column, row))?)
    }

    #[inline(always)]
    fn present(&self, id: usize) -> Option<usize> {
        self.plots[id].column.is_present().then_some(id)
    }

    #[inline]
    pub fn cell(&self, id: usize) -> Cell {
        self.frame.cell(id)
    }

    /// By side: what a step there adds to an id.
    pub fn steps(&self) -> [isize; 4] {
        SIDES.map(|(right, down)| (down * self.frame.width + right) as isize)
    }

    /// By side. Some may be absent.
    #[inline(always)]
    pub fn neighbours(&self, id: usize) -> [usize; 4] {
        let width = self.frame.width as usize;
        [id - width, id + 1, id + width, id - 1]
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

    /// The plots within `radius` of a column, the nearest first. A radius of 1 has all eight neighbours.
    pub fn near(&self, (column, row): Cell, radius: i32) -> impl Iterator<Item = usize> {
        let steps = OUTWARDS
            .iter()
            .take_while(move |step| step.0 * step.0 + step.1 * step.1 <= radius * (radius + 1));
        steps.filter_map(move |step| self.id((column + step.0, row + step.1)))
    }
}
