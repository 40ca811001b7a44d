//! The land of a town before anything is built on it: the elevation, with mapped water and land use.

use super::Scale;
use super::land_use::LandUse;
use super::waters::Waters;
use imagemap_base::message::Result;
use imagemap_grid::{STRAIGHT, chamfer};
use imagemap_hydrology::{Wet, banks};
use imagemap_model::terrain::{Column, Cover, TerrainSource, Water, Window};
use std::ops::Range;

/// Columns from the water in which the land may be eased towards it.
const WIDEST_SHORE: f64 = 16.0;

pub struct Ground {
    pub land: Box<dyn TerrainSource>,
    /// Whether the land has a cover of its own.
    pub has_classes: bool,
    pub waters: Waters,
    pub land_use: LandUse,
    pub scale: Scale,
}

/// The indices of a stretch of a row, among a window's columns.
#[inline]
fn places(stretch: Window, window: Window) -> Range<usize> {
    let start = window.index(stretch.left, stretch.top);
    start..start + stretch.width as usize
}

impl Ground {
    /// The width of shore to ease. A coarse elevation knows nothing of the shore, and a fine one is left as it is.
    fn shore(&self) -> i32 {
        (0.6 * self.scale.elevation_cell / self.scale.across).clamp(2.0, WIDEST_SHORE) as i32
    }

    fn wet(&self, wet: Wet, offshore: i32) -> Column {
        let (top, deepest, cover) = match wet.kind {
            Water::Sea => (self.scale.sea, 16, Cover::Sand),
            Water::Lake => (self.scale.y_of(wet.level), 6, Cover::Sand),
            _ => (self.scale.y_of(wet.level), 3, Cover::Gravel),
        };
        let depth = (1 + offshore / 3).clamp(1, self.scale.maxdepth.unwrap_or(deepest).max(1));
        Column {
            ground: (top - depth) as i16,
            depth: depth as u16,
            cover,
            water: wet.kind,
            ..Column::default()
        }
    }

    /// Takes the land down to water that lies in a slot, and up to water that stands on a dyke.
    fn ease_shores(&self, columns: &mut [Column], nearest: &[u32]) {
        let reach = self.shore() as f32;
        for (column, &nearest) in columns.iter_mut().zip(nearest) {
            let inland = (nearest >> 16) as f32 / STRAIGHT as f32 - 1.0;
            if column.depth == 0 && column.is_present() && inland < reach {
                let (level, current) =
                    (f32::from(nearest as u16) + f32::from(i16::MIN), f32::from(column.ground));
                let eased =
                    current.clamp(level - 0.15 * inland, level + 0.5 * inland + 0.04 * inland * inland);
                column.ground = (eased + (current - eased) * (inland / reach).powi(2)).round() as i16;
            }
        }
    }

    /// Each stretch of a row that is water in a window, and what its columns become.
    fn waters_in(&self, window: Window) -> Vec<(Window, Column)> {
        let mut stretches = Vec::new();
        self.waters.cover(window, |(left, top), width, water, offshore| {
            if water.kind != Water::None {
                stretches.push((Window { left, top, width, height: 1 }, self.wet(water, offshore)));
            }
        });
        stretches
    }

    /// The columns with their water.
    fn watered(&self, window: Window) -> Result<Vec<Column>> {
        let flood = |columns: &mut [Column], wet: Column| {
            columns.iter_mut().for_each(|column| *column = Column { class: column.class, ..wet })
        };
        if self.waters.is_open_sea(window.grown(1)) {
            let mut columns = if self.has_classes {
                self.land.columns(window)?
            } else {
                vec![Column::default(); window.area()]
            };
            self.waters_in(window)
                .into_iter()
                .for_each(|(stretch, wet)| flood(&mut columns[places(stretch, window)], wet));
            return Ok(columns);
        }
        let banked = window.grown(banks::REACH + 2);
        let around = banked.grown(self.shore());
        let stretches = self.waters_in(around);
        if stretches.is_empty() {
            return self.land.columns(window);
        }
        // The distance to the nearest mapped water, and then its level.
        let (mut all, mut nearest) = (self.land.columns(banked)?, vec![u32::MAX / 2; around.area()]);
        for (stretch, wet) in stretches {
            nearest[places(stretch, around)].fill((wet.top() - i32::from(i16::MIN)) as u32);
            if let Some(part) = stretch.overlap(banked) {
                flood(&mut all[places(part, banked)], wet);
            }
        }
        chamfer(&mut nearest, around.width as usize, 1 << 16);
        for (row, line) in (banked.top..).zip(all.chunks_mut(banked.width as usize)) {
            self.ease_shores(line, &nearest[around.index(banked.left, row)..]);
        }
        banks::build(&mut all, banked);
        let mut columns = Vec::with_capacity(window.area());
        for row in window.top..window.top + window.height {
            columns.extend_from_slice(&all[banked.index(window.left, row)..][..window.width as usize]);
        }
        Ok(columns)
    }
}

impl TerrainSource for Ground {
    fn size(&self) -> (i32, i32) {
        self.land.size()
    }

    fn columns(&self, window: Window) -> Result<Vec<Column>> {
        let mut columns = self.watered(window)?;
        self.land_use.paint(&mut columns, window);
        Ok(columns)
    }
}
