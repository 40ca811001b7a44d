//! The second pass over the files: each column from its own samples and the solved sketch.

use super::banks;
use super::ground::{self, Site};
use super::sampler::Sampler;
use crate::legend::Ground;
use crate::message::Result;
use crate::terrain::{Column, Cover, TerrainSource, Water, Window};
use crate::water::{Sign, Sketch, Wet};
use std::sync::Arc;
use tempfile::TempDir;

/// Columns of beach beside the sea.
const BEACH: i32 = 2;
const DEFAULT_DEPTH: i32 = 32;

pub struct Land {
    pub sampler: Sampler,
    pub sketch: Sketch,
    pub waters: Vec<Wet>,
    /// Columns along the side of a cell of the sketch.
    pub step: i32,
    pub scale: f64,
    pub vscale: f64,
    pub trim: f64,
    pub maxdepth: Option<i32>,
    /// Of the first row, and its change from row to row.
    pub latitudes: Option<(f64, f64)>,
    /// What the files have been unpacked into.
    pub _scratch: Arc<TempDir>,
}

impl Land {
    /// Nodes from sea level, rounded half away from it.
    fn nodes(&self, metres: f32) -> i32 {
        let exact = (f64::from(metres) - self.trim) / self.vscale;
        ((exact + 0.5f64.copysign(exact)) as i32).clamp(-32000, 32000)
    }

    /// The sketch's cells around a column with their weights, its own first.
    fn cells_around(&self, column: i32, row: i32) -> [(usize, f32); 4] {
        let along = |at: i32| {
            let off_centre = (2 * (at % self.step) + 1 - self.step) as f32 / (2 * self.step) as f32;
            (at / self.step, at / self.step + if off_centre < 0.0 { -1 } else { 1 }, off_centre.abs())
        };
        let ((x, next_x, right), (y, next_y, down), lattice) =
            (along(column), along(row), self.sketch.lattice);
        [
            (lattice.index(x, y), (1.0 - right) * (1.0 - down)),
            (lattice.index(next_x, y), right * (1.0 - down)),
            (lattice.index(x, next_y), (1.0 - right) * down),
            (lattice.index(next_x, next_y), right * down),
        ]
    }

    /// Of the cells that are part of the map.
    fn blend(&self, cells: [(usize, f32); 4], value: impl Fn(usize) -> f32) -> f32 {
        let present = cells.into_iter().filter(|cell| self.sketch.is_present(cell.0));
        let (sum, total) = present
            .fold((0.0, 0.0), |(sum, total), (cell, weight)| (sum + value(cell) * weight, total + weight));
        sum / total
    }

    /// Also fills in the elevation where the files have none.
    fn column(&self, (column, row): (i32, i32), metres: &mut f32, class: u8) -> Column {
        let cells = self.cells_around(column, row);
        let (own, ground, is_measured) = (cells[0].0, self.sampler.ground(class), metres.is_finite());
        let is_water = matches!(ground, Some(Ground::Water | Ground::Sea));
        if !is_measured {
            *metres = self.blend(cells, |cell| self.sketch.mean[cell]);
            let is_sea = is_water && self.waters[own].kind == Water::Sea;
            if metres.is_nan() || self.sketch.has(own, Sign::Margin) && !is_sea {
                *metres = f32::NAN;
                return Column::default();
            }
        }
        let dry =
            Column { ground: self.nodes(*metres) as i16, cover: Cover::Sand, class, ..Column::default() };
        let Some(wet) = cells
            .iter()
            .filter(|cell| cell.1 > 0.0)
            .map(|cell| self.waters[cell.0])
            .find(|wet| wet.kind != Water::None)
        else {
            return dry;
        };
        let is_channel = || self.blend(cells, |cell| f32::from(self.waters[cell].is_channel)) >= 0.5;
        if !(is_water || ground.is_none() && wet.kind == Water::Sea && *metres <= 0.01 || is_channel()) {
            return dry;
        }
        let top = if wet.kind == Water::Sea { 0 } else { self.nodes(wet.level) };
        let depth = if wet.has_bed && is_measured {
            (top - i32::from(dry.ground)).clamp(1, self.maxdepth.unwrap_or(i32::MAX))
        } else {
            let offshore = self.blend(cells, |cell| self.waters[cell].offshore.into()) * self.step as f32;
            (offshore as i32 - self.step / 2).clamp(1, self.maxdepth.unwrap_or(DEFAULT_DEPTH))
        };
        let cover = if wet.kind == Water::River { Cover::Gravel } else { Cover::Sand };
        Column { ground: (top - depth) as i16, depth: depth as u16, cover, water: wet.kind, class }
    }
}

/// If a dry column is a shore, the nodes that it stands above the water.
fn shore(columns: &[Column], index: usize, width: usize) -> Option<i32> {
    let at = |steps: usize| {
        [index - steps, index + steps, index - steps * width, index + steps * width].map(|next| columns[next])
    };
    let is_beach = |next: &Column| next.water == Water::Sea && columns[index].ground <= 1;
    let beside = at(1).into_iter().find(|next| next.depth > 0);
    beside
        .or_else(|| at(BEACH as usize).into_iter().find(is_beach))
        .map(|next| columns[index].top() - next.top())
}

/// Rise over run, from whichever neighbours there are.
fn slope(metres: &[f32], index: usize, width: usize, scale: f32) -> f32 {
    let rise = |stride: usize| {
        let (before, here, after) = (metres[index - stride], metres[index], metres[index + stride]);
        [(after - before) / 2.0, after - here, here - before]
            .into_iter()
            .find(|rise| rise.is_finite())
            .unwrap_or(0.0)
    };
    (rise(1).powi(2) + rise(width).powi(2)).sqrt() / scale
}

impl TerrainSource for Land {
    fn size(&self) -> (i32, i32) {
        self.sampler.size
    }

    fn columns(&self, window: Window) -> Result<Vec<Column>> {
        let (around, (width, height)) = (window.grown(banks::REACH + BEACH), self.size());
        let mut samples = self.sampler.sample(around)?;
        let mut columns = vec![Column::default(); around.area()];
        for (x, y) in
            around.overlap(Window { left: 0, top: 0, width, height }).into_iter().flat_map(Window::cells)
        {
            let index = around.index(x, y);
            columns[index] = self.column((x, y), &mut samples.metres[index], samples.classes[index]);
        }
        let has_water = columns.iter().any(|column| column.depth > 0);
        if has_water {
            banks::build(&mut columns, around);
        }
        let finished = |(x, y)| {
            let (index, width) = (around.index(x, y), around.width as usize);
            let column = columns[index];
            if column.depth > 0 || column.cover == Cover::Absent {
                return column;
            }
            let site = Site {
                ground: self.sampler.ground(column.class),
                metres: samples.metres[index],
                slope: slope(&samples.metres, index, width, self.scale as f32),
                shore: if has_water { shore(&columns, index, width) } else { None },
            };
            let latitude = self.latitudes.map(|(first, step)| first + step * f64::from(y));
            Column { cover: ground::cover(site, ground::snow_line(latitude)), ..column }
        };
        Ok(window.cells().map(finished).collect())
    }
}
