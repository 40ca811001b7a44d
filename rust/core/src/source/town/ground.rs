//! The land of a town before anything is built on it: the elevation, with mapped water and land use.

use super::Scale;
use super::land_use::LandUse;
use super::waters::Waters;
use crate::base::message::Result;
use crate::model::terrain::{Column, Cover, TerrainSource, Water, Window};
use crate::source::water::{Wet, banks};

/// Columns from the water in which the land may be eased towards it.
const WIDEST_SHORE: f64 = 16.0;
const STRAIGHT: u32 = 5;
const DIAGONAL: u32 = 7;

pub struct Ground {
    pub land: Box<dyn TerrainSource>,
    pub waters: Waters,
    pub land_use: LandUse,
    pub scale: Scale,
}

impl Ground {
    /// A coarse elevation knows nothing of the shore, and a fine one is left as it is.
    fn shore(&self) -> i32 {
        (0.6 * self.scale.elevation_cell / self.scale.across).clamp(2.0, WIDEST_SHORE) as i32
    }

    fn wet(&self, dry: Column, wet: Wet, offshore: i32) -> Column {
        let (top, deepest, cover) = match wet.kind {
            Water::Sea => (0, 16, Cover::Sand),
            Water::Lake => (self.scale.y_of(wet.level), 6, Cover::Sand),
            _ => (self.scale.y_of(wet.level), 3, Cover::Gravel),
        };
        let depth = (1 + offshore / 3).clamp(1, self.scale.maxdepth.unwrap_or(deepest).max(1));
        Column { ground: (top - depth) as i16, depth: depth as u16, cover, water: wet.kind, ..dry }
    }

    /// Takes the land down to water that lies in a slot, and up to water that stands on a dyke.
    fn ease_shores(&self, columns: &mut [Column], mut nearest: Vec<u32>, width: usize) {
        let (reach, length) = (self.shore() as f32, nearest.len());
        let improve = |nearest: &mut [u32], index: usize, [side, next, left, right]: [usize; 4]| {
            let straight = nearest[side].min(nearest[next]) + (STRAIGHT << 16);
            nearest[index] =
                nearest[index].min(straight).min(nearest[left].min(nearest[right]) + (DIAGONAL << 16));
        };
        let inner = || (1..length / width - 1).flat_map(|row| row * width + 1..(row + 1) * width - 1);
        inner()
            .for_each(|at| improve(&mut nearest, at, [at - 1, at - width, at - width - 1, at - width + 1]));
        inner()
            .rev()
            .for_each(|at| improve(&mut nearest, at, [at + 1, at + width, at + width - 1, at + width + 1]));
        for (column, nearest) in columns.iter_mut().zip(nearest) {
            let inland = (nearest >> 16) as f32 / STRAIGHT as f32 - 1.0;
            if column.depth == 0 && column.is_present() && inland < reach {
                let (level, own) =
                    (f32::from(nearest as u16) + f32::from(i16::MIN), f32::from(column.ground));
                let eased = own.clamp(level - 0.15 * inland, level + 0.5 * inland + 0.04 * inland * inland);
                column.ground = (eased + (own - eased) * (inland / reach).powi(2)).round() as i16;
            }
        }
    }

    pub fn columns(&self, window: Window) -> Result<Vec<Column>> {
        let (around, mut wet) = (window.grown(self.shore() + banks::REACH + 2), Vec::new());
        self.waters.cover(around, |cell, own, offshore| {
            wet.extend((own.kind != Water::None).then_some((cell, own, offshore)))
        });
        if wet.is_empty() {
            let mut columns = self.land.columns(window)?;
            self.land_use.paint(&mut columns, window);
            return Ok(columns);
        }
        // The distance to the nearest mapped water, and then its level.
        let (mut columns, mut nearest) = (self.land.columns(around)?, vec![u32::MAX / 2; around.area()]);
        for ((column, row), own, offshore) in wet {
            let index = around.index(column, row);
            columns[index] = self.wet(columns[index], own, offshore);
            nearest[index] = (columns[index].top() - i32::from(i16::MIN)) as u32;
        }
        self.ease_shores(&mut columns, nearest, around.width as usize);
        banks::build(&mut columns, around);
        let rows = (window.top..window.top + window.height).map(|row| around.index(window.left, row));
        let mut columns: Vec<_> =
            rows.flat_map(|start| &columns[start..][..window.width as usize]).copied().collect();
        self.land_use.paint(&mut columns, window);
        Ok(columns)
    }
}
