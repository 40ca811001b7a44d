//! The second pass over the files: each column from its own samples and the solved sketch.

use super::ground::{self, Location};
use super::sampler::{Sampler, Samples};
use super::spool::Spool;
use crate::base::message::{Result, message};
use crate::model::terrain::{Column, Cover, TerrainSource, Water, Window};
use crate::scenery::legend::Ground;
use crate::source::water::{Sign, Sketch, Wet, banks};
use multiversion::multiversion;
use std::sync::Arc;
use tempfile::TempDir;

/// Columns of beach beside the sea.
const BEACH: i32 = 2;
const DEFAULT_DEPTH: i32 = 32;

pub struct Land {
    pub sampler: Sampler,
    pub spool: Option<Spool>,
    pub sketch: Sketch,
    pub waters: Vec<Wet>,
    /// Columns along the side of a cell of the sketch.
    pub step: i32,
    /// The cell of the sketch that the map starts in.
    pub corner: (i32, i32),
    pub scale: f64,
    pub vscale: f64,
    pub trim: f64,
    pub maxdepth: Option<i32>,
    /// Of the first row, and its change from row to row.
    pub latitudes: Option<(f64, f64)>,
    /// What the files have been unpacked into.
    pub _scratch: Arc<TempDir>,
}

/// Along one axis: the sketch's cell that a column is in, the nearer one beside that, and the latter's weight.
type Between = (usize, usize, f32);

impl Land {
    /// Nodes from sea level, rounded half away from it.
    #[inline(always)]
    fn nodes(&self, metres: f32) -> i32 {
        let exact = (f64::from(metres) - self.trim) / self.vscale;
        ((exact + 0.5f64.copysign(exact)) as i32).clamp(-32000, 32000)
    }

    /// `index` gives what a cell's place along this axis adds to its index.
    fn between(&self, at: i32, index: impl Fn(i32) -> usize) -> Between {
        let off_centre = (2 * (at % self.step) + 1 - self.step) as f32 / (2 * self.step) as f32;
        (
            index(at / self.step),
            index(at / self.step + if off_centre < 0.0 { -1 } else { 1 }),
            off_centre.abs(),
        )
    }

    /// Sets the columns of `inside`, and fills in the elevation where the files have none.
    fn fill(&self, columns: &mut [Column], samples: &mut Samples, around: Window, inside: Window) {
        let lattice = self.sketch.lattice;
        let across = (inside.left..inside.left + inside.width)
            .map(|x| self.between(x, |x| lattice.index(self.corner.0 + x, -1)));
        let across: Vec<_> = across.collect();
        let (mut rows_looked_at, mut is_plain) = (None, Vec::new());
        for row in inside.top..inside.top + inside.height {
            let ((y, next_y, down), start) =
                (self.between(row, |y| lattice.index(-1, self.corner.1 + y)), around.index(inside.left, row));
            if rows_looked_at.replace((y, next_y)) != Some((y, next_y)) {
                let (upper, lower, signs) =
                    (&self.waters[y..], &self.waters[next_y..], &self.sketch.signs[y..]);
                is_plain.clear();
                is_plain.extend(across.iter().map(|&(x, next_x, _)| {
                    let is_dry =
                        |cells: &[Wet]| cells[x].kind == Water::None && cells[next_x].kind == Water::None;
                    signs[x] & (Sign::Glitch as u16 | Sign::Raised as u16) == 0
                        && is_dry(upper)
                        && is_dry(lower)
                }));
            }
            let (columns, metres) = (&mut columns[start..][..across.len()], &mut samples.metres[start..]);
            if fill_dry(self, columns, metres, &samples.classes[start..]) && !is_plain.contains(&false) {
                continue;
            }
            let samples = metres.iter_mut().zip(&samples.classes[start..]);
            for ((column, (metres, &class)), (&(x, next_x, right), &is_plain)) in
                columns.iter_mut().zip(samples).zip(across.iter().zip(&is_plain))
            {
                if metres.is_finite() && is_plain {
                    continue;
                }
                let cells = [
                    (y + x, (1.0 - right) * (1.0 - down)),
                    (y + next_x, right * (1.0 - down)),
                    (next_y + x, (1.0 - right) * down),
                    (next_y + next_x, right * down),
                ];
                *column = self.column(cells, metres, class);
            }
        }
    }

    #[inline(always)]
    fn dry(&self, metres: f32, class: u8) -> Column {
        Column { ground: self.nodes(metres) as i16, cover: Cover::Sand, class, ..Column::default() }
    }

    /// Of the cells that are part of the map.
    fn blend(&self, cells: [(usize, f32); 4], value: impl Fn(usize) -> f32) -> f32 {
        let present = cells.into_iter().filter(|cell| self.sketch.is_present(cell.0));
        let (sum, total) = present
            .fold((0.0, 0.0), |(sum, total), (cell, weight)| (sum + value(cell) * weight, total + weight));
        sum / total
    }

    /// `cells` are those of the sketch around it with their weights, its own first.
    fn column(&self, cells: [(usize, f32); 4], metres: &mut f32, class: u8) -> Column {
        let (own, ground) = (cells[0].0, self.sampler.ground(class));
        let is_measured = metres.is_finite() && !self.sketch.has(own, Sign::Glitch);
        let is_water = matches!(ground, Some(Ground::Water | Ground::Sea));
        if !is_measured {
            *metres = self.blend(cells, |cell| self.sketch.mean[cell]);
            let is_sea = is_water && self.waters[own].kind == Water::Sea;
            if metres.is_nan() || self.sketch.has(own, Sign::Margin) && !is_sea {
                *metres = f32::NAN;
                return Column::default();
            }
        }
        let is_raised = self.sketch.has(own, Sign::Raised) && !is_water;
        if is_raised {
            *metres = metres.max(self.trim as f32);
        }
        let dry = self.dry(*metres, class);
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
        Column {
            ground: (top - depth) as i16,
            depth: depth as u16,
            cover,
            water: wet.kind,
            class,
            is_apron: false,
        }
    }
}

/// Takes all of a row for dry land. Returns whether all of it has an elevation.
#[multiversion(targets("x86_64+avx2"))]
fn fill_dry(land: &Land, columns: &mut [Column], metres: &[f32], classes: &[u8]) -> bool {
    let mut is_measured = true;
    for (column, (&metres, &class)) in columns.iter_mut().zip(metres.iter().zip(classes)) {
        *column = land.dry(metres, class);
        is_measured &= metres.is_finite();
    }
    is_measured
}

/// Of a row from `start`, as `slope` gives them, wherever all four neighbours are there. The others are not finite.
#[multiversion(targets("x86_64+avx2"))]
fn plain_slopes(slopes: &mut [f32], metres: &[f32], start: usize, width: usize, scale: f32) {
    let [west, east, north, south] =
        [start - 1, start + 1, start - width, start + width].map(|first| &metres[first..][..slopes.len()]);
    for (x, slope) in slopes.iter_mut().enumerate() {
        let (across, down) = ((east[x] - west[x]) / 2.0, (south[x] - north[x]) / 2.0);
        *slope = (across * across + down * down).sqrt() / scale;
    }
}

/// If a dry column is a shore, the nodes that it stands above the water.
fn shore(columns: &[Column], index: usize, width: usize) -> Option<i32> {
    let at = |steps: usize| {
        let down = steps * width;
        [columns[index - steps], columns[index + steps], columns[index - down], columns[index + down]]
    };
    let is_beach = |next: &Column| next.water == Water::Sea && columns[index].ground <= 1;
    let beside = at(1).into_iter().find(|next| next.depth > 0);
    beside
        .or_else(|| at(BEACH as usize).into_iter().find(is_beach))
        .map(|next| columns[index].top() - next.top())
}

/// Rise over run, from whichever neighbours there are.
#[cold]
fn slope(metres: &[f32], index: usize, width: usize, scale: f32) -> f32 {
    let rise = |stride: usize| {
        let (before, here, after) = (metres[index - stride], metres[index], metres[index + stride]);
        match (after - before) / 2.0 {
            rise if rise.is_finite() => rise,
            _ => [after - here, here - before].into_iter().find(|rise| rise.is_finite()).unwrap_or(0.0),
        }
    };
    let (east, south) = (rise(1), rise(width));
    (east * east + south * south).sqrt() / scale
}

impl TerrainSource for Land {
    fn size(&self) -> (i32, i32) {
        (self.sampler.region.width, self.sampler.region.height)
    }

    fn columns(&self, window: Window) -> Result<Vec<Column>> {
        let around = window.grown(banks::REACH + BEACH);
        let mut samples = match &self.spool {
            Some(spool) => {
                spool.read(around).map_err(|error| message!("A scratch file cannot be read: @1.", error))?
            }
            None => self.sampler.sample(around)?.0,
        };
        let mut columns = vec![Column::default(); around.area()];
        if let Some(inside) = around.overlap(self.sampler.region) {
            self.fill(&mut columns, &mut samples, around, inside);
        }
        let has_water = columns.iter().any(|column| column.depth > 0);
        if has_water {
            banks::build(&mut columns, around);
        }
        let (mut finished, stride) = (Vec::with_capacity(window.area()), around.width as usize);
        let mut is_near_water = vec![false; columns.len() + BEACH as usize * stride];
        for index in (0..if has_water { columns.len() } else { 0 }).filter(|&index| columns[index].depth > 0)
        {
            for steps in [1, BEACH as usize, stride, BEACH as usize * stride] {
                (is_near_water[index.saturating_sub(steps)], is_near_water[index + steps]) = (true, true);
            }
        }
        let mut slopes = vec![0.0; window.width as usize];
        for row in window.top..window.top + window.height {
            let snow_line =
                ground::snow_line(self.latitudes.map(|(first, step)| first + step * f64::from(row)));
            let start = around.index(window.left, row);
            plain_slopes(&mut slopes, &samples.metres, start, stride, self.scale as f32);
            finished.extend((start..start + slopes.len()).zip(&slopes).map(|(index, &plain_slope)| {
                let column = columns[index];
                if column.depth > 0 || column.cover == Cover::Absent {
                    return column;
                }
                let site = Location {
                    ground: self.sampler.ground(column.class),
                    metres: samples.metres[index],
                    slope: match plain_slope.is_finite() {
                        true => plain_slope,
                        false => slope(&samples.metres, index, stride, self.scale as f32),
                    },
                    shore: if is_near_water[index] { shore(&columns, index, stride) } else { None },
                };
                Column { cover: ground::cover(site, snow_line), ..column }
            }));
        }
        Ok(finished)
    }
}
