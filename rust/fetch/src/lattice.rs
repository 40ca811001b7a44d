//! The grid of a file that is saved: how it is filled from remote ones, and written.

use super::cache::Downloads;
use super::geotiff::{Level, RemoteTiff};
use geotiff_core::transform::GeoTransform;
use geotiff_writer::{
    ColorMap, Compression, GeoTiffBuilder, NumericSample, PhotometricInterpretation, Predictor,
};
use imagemap_base::files::unwritable;
use imagemap_base::message::Result;
use imagemap_model::earth::Bounds;
use imagemap_model::terrain::Window;
use imagemap_scenery::legend::Legend;
use ndarray::ArrayView2;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

const TIFF_TILE: i32 = 512;
/// Cells around the area, so that interpolation at its edge has all that it needs.
const MARGIN: f64 = 3.0;
/// In cells. A point that is nearer than this to a cell's middle takes its value as it is.
const ON_A_CELL: f64 = 0.01;
const NO_HEIGHT: f32 = -999_999.0;

pub type Point = (f64, f64);

#[derive(Clone, Copy)]
pub struct Lattice {
    pub epsg: u16,
    pub placement: GeoTransform,
    pub cells: Window,
}

/// Sets each NaN among the `values` that a remote file has something for. Returns how many.
/// `place` says where a value is in that file's coordinates, if it is wanted.
pub fn fill(
    values: &mut [f32],
    place: impl Fn(usize) -> Option<Point>,
    (tiff, level): (&RemoteTiff, Level),
    blends: bool,
    downloads: &Downloads,
) -> Result<usize> {
    let spot = |index: usize| {
        let (x, y) = place(index)?;
        let (column, row) = level.placement.geo_to_pixel(x, y)?;
        level.cells.has(column.floor() as i32, row.floor() as i32).then_some((index, (column, row)))
    };
    let spots: Vec<_> = (0..values.len()).filter(|&index| values[index].is_nan()).filter_map(spot).collect();
    let Some(Bounds { west, south, east, north }) = Bounds::around(spots.iter().map(|spot| spot.1)) else {
        return Ok(0);
    };
    let window = Window {
        left: west as i32,
        top: south as i32,
        width: east as i32 - west as i32 + 1,
        height: north as i32 - south as i32 + 1,
    };
    let window = window.grown(blends.into()).overlap(level.cells).expect("the spots are in it");
    let cells = tiff.read(level, window, downloads)?;
    let at = |column: i32, row: i32| {
        if window.has(column, row) { cells[window.index(column, row)] } else { f32::NAN }
    };
    for &(index, (column, row)) in &spots {
        let (value, [right, down]) =
            (at(column as i32, row as i32), [column, row].map(|cells| cells.fract() - 0.5));
        let rise = |across: f64, along: f64| {
            let next = at(
                column as i32 + (across * right.signum()) as i32,
                row as i32 + (along * down.signum()) as i32,
            );
            let weight = |step: f64, off: f64| if step == 0.0 { 1.0 - off.abs() } else { off.abs() };
            if next.is_nan() {
                0.0
            } else {
                (next - value) * (weight(across, right) * weight(along, down)) as f32
            }
        };
        let is_between = blends && right.abs().max(down.abs()) > ON_A_CELL;
        values[index] =
            if is_between { value + rise(1.0, 0.0) + rise(0.0, 1.0) + rise(1.0, 1.0) } else { value };
    }
    Ok(spots.iter().filter(|spot| !values[spot.0].is_nan()).count())
}

/// How many of a window's values lie in `part` and are known.
pub fn known_in(part: Window, window: Window, values: &[f32]) -> usize {
    let cells = window.overlap(part).into_iter().flat_map(|shared| shared.cells());
    cells.filter(|&(column, row)| !values[window.index(column, row)].is_nan()).count()
}

impl Lattice {
    /// A lattice over an area, aligned with the cells of `model` so that those are copied and not resampled.
    pub fn over(area: Bounds, model: GeoTransform, epsg: u16) -> Lattice {
        let along = |start: f64, end: f64, origin: f64, step: f64| {
            let first = ((start - origin) / step).floor() - MARGIN;
            (origin + first * step, (((end - origin) / step).ceil() + MARGIN - first) as i32)
        };
        let (origin_x, width) = along(area.west, area.east, model.origin_x, model.pixel_width);
        let (origin_y, height) = along(area.north, area.south, model.origin_y, model.pixel_height);
        Lattice {
            epsg,
            placement: GeoTransform { origin_x, origin_y, ..model },
            cells: Window { left: 0, top: 0, width, height },
        }
    }

    /// Extends the lattice over a larger area. Also returns the window that the original takes in it.
    pub fn widened(self, area: Bounds) -> (Lattice, Window) {
        let wide = Lattice::over(area, self.placement, self.epsg);
        let corner = wide.placement.geo_to_pixel(self.placement.origin_x, self.placement.origin_y);
        let (left, top) = corner.expect("its cells have a size");
        (wide, Window { left: left.round() as i32, top: top.round() as i32, ..self.cells })
    }

    /// The windows in which it is filled.
    pub fn blocks(&self) -> impl Iterator<Item = Window> {
        self.cells.parts(TIFF_TILE)
    }

    /// The centre of the cell with that index in a window.
    pub fn middle(&self, window: Window, index: usize) -> Point {
        let (column, row) =
            (window.left + index as i32 % window.width, window.top + index as i32 / window.width);
        self.placement.pixel_to_geo(f64::from(column) + 0.5, f64::from(row) + 0.5)
    }

    pub fn bounds(&self, Window { left, top, width, height }: Window) -> Bounds {
        let corners = [(left, top), (left + width, top + height)];
        Bounds::around(corners.map(|(column, row)| self.placement.pixel_to_geo(column.into(), row.into())))
            .expect("there are two")
    }

    fn write<T: NumericSample>(
        &self,
        path: &Path,
        builder: GeoTiffBuilder,
        downloads: &Downloads,
        mut block: impl FnMut(Window) -> Result<Vec<T>>,
    ) -> Result<()> {
        let failure = |error| unwritable(path, io::Error::other(error));
        let builder = builder
            .epsg(self.epsg)
            .transform(self.placement)
            .tile_size(TIFF_TILE as u32, TIFF_TILE as u32)
            .compression(Compression::Deflate);
        let file = File::create(path).map_err(|error| unwritable(path, error))?;
        let (mut writer, count) =
            (builder.tile_writer(BufWriter::new(file)).map_err(failure)?, self.blocks().count());
        for (number, window) in self.blocks().enumerate() {
            downloads.http.progress.report(number as f64 / count as f64)?;
            let values = block(window)?;
            let rows = ArrayView2::from_shape((window.height as usize, window.width as usize), &values)
                .expect("it has a value for each cell");
            writer.write_tile(window.left as usize, window.top as usize, &rows).map_err(failure)?;
        }
        writer.finish().map_err(failure)?.flush().map_err(|error| unwritable(path, error))
    }

    fn builder(&self) -> GeoTiffBuilder {
        GeoTiffBuilder::new(self.cells.width as u32, self.cells.height as u32)
    }

    /// NaN is no-data.
    pub fn write_heights(
        &self,
        path: &Path,
        downloads: &Downloads,
        mut block: impl FnMut(Window) -> Result<Vec<f32>>,
    ) -> Result<()> {
        let builder = self.builder().nodata(&NO_HEIGHT.to_string()).predictor(Predictor::FloatingPoint);
        let stored = |metres: f32| if metres.is_nan() { NO_HEIGHT } else { metres };
        self.write(path, builder, downloads, |window| Ok(block(window)?.into_iter().map(stored).collect()))
    }

    /// Writes class codes, with the legend's colours for a GIS to show.
    pub fn write_codes(
        &self,
        path: &Path,
        legend: &Legend,
        downloads: &Downloads,
        mut block: impl FnMut(Window) -> Result<Vec<f32>>,
    ) -> Result<()> {
        let colour =
            |code: i32| legend.classes.get(usize::from(legend.class_of(code)?.checked_sub(1)?))?.colour;
        let [red, green, blue] = [0, 1, 2].map(|channel| {
            (0..256).map(|code| colour(code).map_or(0, |rgb| u16::from(rgb[channel]) * 257)).collect()
        });
        let colours = ColorMap::new(red, green, blue).expect("they are equally long");
        let builder =
            self.builder().nodata("0").photometric(PhotometricInterpretation::Palette).color_map(colours);
        self.write(path, builder, downloads, |window| {
            Ok(block(window)?.into_iter().map(|code| code as u8).collect())
        })
    }
}
