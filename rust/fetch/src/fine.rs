//! Ground from a survey, for a map at a fine scale: which zoom is read where, and how its tiles fill a lattice.

use super::cache::Downloads;
use super::lattice::Lattice;
use super::mercator::{self, TILE_PIXELS, Tile, column_of, pixel_metres, row_of};
use super::request::FetchRequest;
use super::survey::Survey;
use geotiff_core::transform::GeoTransform;
use imagemap_base::message::Result;
use imagemap_model::earth::Bounds;
use imagemap_model::terrain::Window;
use lru::LruCache;
use std::collections::HashSet;
use std::num::NonZero;
use std::rc::Rc;

/// In metres. A coarser map is served well enough by the other sources.
const COARSEST_SCALE: f64 = 3.0;
/// In metres. Few surveys are finer than the first, and the second is no gain on the other sources.
const FINEST_CELL: f64 = 1.0;
const COARSEST_CELL: f64 = 5.0;
/// With the margin. A larger area gets coarser cells.
const MOST_CELLS: f64 = 64e6;
/// Mapterhorn has all land at this zoom.
pub const WORLDWIDE_ZOOM: u8 = 12;
const DEEPEST_ZOOM: u8 = 18;
/// A pixel may be so much larger than a cell, since the next zoom is four times the download.
const LENIENCE: f64 = 1.25;
/// The margin only guides the water, so it is read this many zooms coarser, from `NEAR` metres beyond the area on.
const MARGIN_ZOOMS: u8 = 3;
const NEAR: f64 = 60.0;
/// Heights are rounded to these steps, which makes the file far smaller.
const STEPS_IN_A_METRE: f32 = 128.0;
/// Each takes a megabyte.
const TILES_IN_MEMORY: NonZero<usize> = NonZero::new(48).expect("it is not zero");

pub struct Fine<'a> {
    pub survey: Survey<'a>,
    downloads: &'a Downloads<'a>,
    /// The deepest that has anything in the area.
    zoom: u8,
    near: Bounds,
    /// In metres.
    pub cell: f64,
    open: LruCache<Tile, Rc<[f32]>>,
    missing: HashSet<Tile>,
    /// Tells its own failure from that of a source which fills its gaps.
    pub has_failed: bool,
}

/// The tiles of one zoom that lie side by side.
struct Mosaic {
    /// In tiles.
    window: Window,
    tiles: Vec<Option<Rc<[f32]>>>,
}

impl Mosaic {
    fn pixel(&self, column: i32, row: i32) -> f32 {
        let tile =
            &self.tiles[self.window.index(column.div_euclid(TILE_PIXELS), row.div_euclid(TILE_PIXELS))];
        let index = row.rem_euclid(TILE_PIXELS) * TILE_PIXELS + column.rem_euclid(TILE_PIXELS);
        tile.as_ref().map_or(f32::NAN, |heights| heights[index as usize])
    }

    /// Between the middles of the four nearest pixels. It is NaN only if the pixel that it lies in is.
    fn height(&self, column: f64, row: f64) -> f32 {
        let own = self.pixel(column.floor() as i32, row.floor() as i32);
        let (left, top) = ((column - 0.5).floor(), (row - 0.5).floor());
        let (right, down) = ((column - 0.5 - left) as f32, (row - 0.5 - top) as f32);
        let rise = |across: i32, along: i32| {
            Some(self.pixel(left as i32 + across, top as i32 + along) - own)
                .filter(|rise| !rise.is_nan())
                .unwrap_or(0.0)
        };
        let in_row = |along: i32| rise(0, along) * (1.0 - right) + rise(1, along) * right;
        own + in_row(0) * (1.0 - down) + in_row(1) * down
    }
}

impl<'a> Fine<'a> {
    /// `None` if the map has no use for a survey, or if this one has nothing there from `least_zoom` on.
    pub fn find(
        survey: Survey<'a>,
        least_zoom: u8,
        order: &FetchRequest,
        downloads: &'a Downloads<'a>,
    ) -> Result<Option<Fine<'a>>> {
        let (around, lat) = (order.surroundings(), order.area.middle().lat);
        let [width, length] = around.metres();
        let cell = order.scale.max(FINEST_CELL).max((width * length / MOST_CELLS).sqrt());
        if order.scale > COARSEST_SCALE
            || cell > COARSEST_CELL
            || around.north.max(-around.south) > mercator::HIGHEST_LATITUDE
        {
            return Ok(None);
        }
        let is_enough = |&zoom: &u8| pixel_metres(lat, zoom) <= cell * LENIENCE;
        let wanted = (WORLDWIDE_ZOOM..DEEPEST_ZOOM).find(is_enough).unwrap_or(DEEPEST_ZOOM);
        let mut fine = Fine {
            survey,
            downloads,
            zoom: wanted,
            near: order.area.grown_by_metres(NEAR),
            cell,
            open: LruCache::new(TILES_IN_MEMORY),
            missing: HashSet::new(),
            has_failed: false,
        };
        let least = if let Survey::Usgs(_) = survey { wanted } else { least_zoom.min(wanted) };
        for zoom in (least..=wanted).rev() {
            for tile in Tile::over(order.area, zoom) {
                if fine.tile(tile)?.is_some() {
                    return Ok(Some(Fine { zoom, cell: cell.max(pixel_metres(lat, zoom)), ..fine }));
                }
            }
        }
        Ok(None)
    }

    /// In degrees, with cells that are square on the ground.
    pub fn lattice(&self, area: Bounds) -> Lattice {
        let (across, along) = area.middle().metres_in_a_degree();
        let model = GeoTransform::from_origin_and_pixel_size(
            area.west,
            area.north,
            self.cell / across,
            -self.cell / along,
        );
        Lattice::over(area, model, 4326)
    }

    fn tile(&mut self, tile: Tile) -> Result<Option<Rc<[f32]>>> {
        if !self.open.contains(&tile) && !self.missing.contains(&tile) {
            match self.survey.heights(tile, self.downloads).inspect_err(|_| self.has_failed = true)? {
                Some(heights) => _ = self.open.put(tile, heights.into()),
                None => _ = self.missing.insert(tile),
            }
        }
        Ok(self.open.get(&tile).cloned())
    }

    /// With all that interpolation needs within these pixels.
    fn mosaic(&mut self, zoom: u8, pixels: Bounds) -> Result<Mosaic> {
        let Bounds { west, south, east, north } = pixels.grown(1.0);
        let [left, top, right, bottom] =
            [west, south, east, north].map(|pixels| (pixels / f64::from(TILE_PIXELS)).floor() as i32);
        let window = Window { left, top, width: right - left + 1, height: bottom - top + 1 };
        let tiles = window.cells().map(|(x, y)| self.tile(Tile::new(zoom, x, y))).collect::<Result<_>>()?;
        Ok(Mosaic { window, tiles })
    }

    /// Sets each NaN among a window's `values` that the survey has something for.
    pub fn fill(&mut self, lattice: &Lattice, window: Window, values: &mut [f32]) -> Result<()> {
        let (width, near) = (window.width as usize, self.near);
        let lons = Vec::from_iter((0..width).map(|column| lattice.middle(window, column).0));
        let lats =
            Vec::from_iter((0..values.len()).step_by(width).map(|index| lattice.middle(window, index).1));
        let is_near = |(column, row): (usize, usize)| {
            (near.west..near.east).contains(&lons[column]) && (near.south..near.north).contains(&lats[row])
        };
        let margin_zoom = (self.zoom - MARGIN_ZOOMS).max(WORLDWIDE_ZOOM);
        let zooms = match self.survey {
            Survey::Usgs(_) => vec![self.zoom, margin_zoom],
            // Where a tile is missing, its parent has the best that there is.
            Survey::Mapterhorn(_) => (WORLDWIDE_ZOOM..=self.zoom).rev().collect(),
        };
        for zoom in zooms {
            let columns = Vec::from_iter(lons.iter().map(|&lon| column_of(lon, zoom)));
            let rows = Vec::from_iter(lats.iter().map(|&lat| row_of(lat, zoom)));
            let cells = (0..rows.len()).flat_map(|row| (0..width).map(move |column| (column, row)));
            let wanted: Vec<_> = cells
                .filter(|&cell| {
                    values[cell.1 * width + cell.0].is_nan() && (zoom <= margin_zoom || is_near(cell))
                })
                .collect();
            let Some(pixels) =
                Bounds::around(wanted.iter().map(|&(column, row)| (columns[column], rows[row])))
            else {
                continue;
            };
            let mosaic = self.mosaic(zoom, pixels)?;
            for (column, row) in wanted {
                let metres = mosaic.height(columns[column], rows[row]);
                values[row * width + column] = (metres * STEPS_IN_A_METRE).round() / STEPS_IN_A_METRE;
            }
        }
        Ok(())
    }
}
