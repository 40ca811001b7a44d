//! Joins tiles into one grid, so that interpolation sees no seam.

use super::{Grid, LONGEST_SIDE};
use geotiff_core::transform::GeoTransform;
use imagemap_base::message::Result;
use imagemap_model::earth::Crs;
use imagemap_model::terrain::Window;

/// How far, in cells, a tile's corners may be off the lattice.
const MISFIT: f64 = 0.02;
const CELLS_AT_ONCE: i32 = 1 << 22;

/// Tiles that share a coordinate system and a lattice of cells.
pub struct Layer {
    pub crs: Option<Crs>,
    pub placement: GeoTransform,
    /// All of the tiles.
    pub extent: Window,
    tiles: Vec<(Window, Grid)>,
}

/// Some of a layer's cells. No-data is NaN.
pub struct Patch {
    pub window: Window,
    pub values: Vec<f32>,
}

impl Layer {
    pub fn join(grids: Vec<Grid>) -> Vec<Layer> {
        let mut layers: Vec<Layer> = Vec::new();
        for mut grid in grids {
            grid.drop_zone_prefix();
            match layers.iter_mut().find_map(|layer| Some((layer.place_of(&grid)?, layer))) {
                Some((window, layer)) => {
                    layer.extent = layer.extent.joined(window);
                    layer.tiles.push((window, grid));
                }
                None => layers.push(Layer {
                    crs: grid.crs.clone(),
                    placement: grid.placement,
                    extent: grid.whole(),
                    tiles: vec![(grid.whole(), grid)],
                }),
            }
        }
        layers.iter_mut().for_each(Layer::count_from_corner);
        layers
    }

    /// Numbers the cells from the layer's corner, so that the result does not depend on which tile came first.
    fn count_from_corner(&mut self) {
        let Window { left, top, .. } = self.extent;
        (self.placement.origin_x, self.placement.origin_y) =
            self.placement.pixel_to_geo(left.into(), top.into());
        for window in self.tiles.iter_mut().map(|tile| &mut tile.0).chain([&mut self.extent]) {
            (window.left, window.top) = (window.left - left, window.top - top);
        }
    }

    fn place_of(&self, grid: &Grid) -> Option<Window> {
        let cell_at = |column: i32, row: i32| {
            let (x, y) = grid.placement.pixel_to_geo(column.into(), row.into());
            // Tiles on both sides of 180° are neighbours.
            let turns = self
                .crs
                .as_ref()
                .filter(|crs| crs.is_degrees())
                .map_or(0.0, |_| ((grid.placement.origin_x - self.placement.origin_x) / 360.0).round());
            let (column, row) = self.placement.geo_to_pixel(x - turns * 360.0, y)?;
            let fits =
                |cell: f64| (cell - cell.round()).abs() < MISFIT && cell.abs() < 4.0 * LONGEST_SIDE as f64;
            (fits(column) && fits(row)).then(|| (column.round() as i32, row.round() as i32))
        };
        let ((left, top), (width, height)) = (cell_at(0, 0)?, grid.size);
        let is_aligned =
            cell_at(width, 0)? == (left + width, top) && cell_at(0, height)? == (left, top + height);
        (is_aligned && grid.crs == self.crs).then_some(Window { left, top, width, height })
    }

    /// Where tiles overlap, the first that has a value gives it.
    pub fn read(&self, window: Window) -> Result<Vec<f32>> {
        let mut values = Vec::new();
        for (place, grid) in &self.tiles {
            let Some(shared) = place.overlap(window) else { continue };
            let part =
                grid.read(Window { left: shared.left - place.left, top: shared.top - place.top, ..shared })?;
            if values.is_empty() && shared == window {
                values = part;
                continue;
            }
            values.resize(window.area(), f32::NAN);
            for (row, part) in (shared.top..).zip(part.chunks(shared.width as usize)) {
                for (value, &new) in values[window.index(shared.left, row)..].iter_mut().zip(part) {
                    *value = if value.is_nan() { new } else { *value };
                }
            }
        }
        values.resize(window.area(), f32::NAN);
        Ok(values)
    }

    /// Reads with blocks of `factor` cells as one: their mean, or else their middle cell. `window` counts blocks.
    /// `read` gives the cells themselves.
    pub fn patch(
        &self,
        window: Window,
        factor: (i32, i32),
        takes_mean: bool,
        mut read: impl FnMut(Window) -> Result<Vec<f32>>,
    ) -> Result<Patch> {
        if factor == (1, 1) {
            return Ok(Patch { window, values: read(window)? });
        }
        let (left, top) = (window.left * factor.0, window.top * factor.1);
        let cells = Window { left, top, width: window.width * factor.0, height: window.height * factor.1 };
        let mut sums = vec![(0.0, 0u64, 0u64); window.area()];
        let side = CELLS_AT_ONCE.isqrt();
        for part in cells.overlap(self.extent).into_iter().flat_map(|cells| cells.parts(side)) {
            for ((x, y), value) in part.cells().zip(read(part)?) {
                let is_middle =
                    || x.rem_euclid(factor.0) == factor.0 / 2 && y.rem_euclid(factor.1) == factor.1 / 2;
                if takes_mean || is_middle() {
                    let (sum, known, all) =
                        &mut sums[window.index(x.div_euclid(factor.0), y.div_euclid(factor.1))];
                    *all += 1;
                    if !value.is_nan() {
                        (*sum, *known) = (*sum + f64::from(value), *known + 1);
                    }
                }
            }
        }
        let mean = |(sum, known, all): (f64, u64, u64)| {
            if known * 2 >= all { (sum / known as f64) as f32 } else { f32::NAN }
        };
        Ok(Patch { window, values: sums.into_iter().map(mean).collect() })
    }
}
