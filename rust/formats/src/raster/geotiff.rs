//! GeoTIFF, and plain TIFF with a world file.

use super::float_tiles::FloatTiles;
use super::member::Member;
use super::{Cells, Grid, damaged, foreign, geokeys, in_colour, incomplete, sidecar};
use crate::decode::NumberType;
use geotiff_core::crs::RasterType;
use geotiff_core::geokeys::{GT_RASTER_TYPE, GeoKeyDirectory};
use geotiff_core::tags::*;
use geotiff_core::transform::GeoTransform;
use imagemap_base::message::{Result, message};
use imagemap_model::earth::Crs;
use imagemap_model::terrain::Window;
use lru::LruCache;
use std::io;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use tiff_reader::{Ifd, OpenOptions, TiffError, TiffFile};

const TAG_GDAL_METADATA: u16 = 42112;
const GREYSCALE: u16 = 1;

/// The size of each open file's cache of decoded strips and tiles.
const CACHED_BYTES: usize = 48 << 20;
const LARGEST_BLOCK: usize = 512 << 20;

/// The files that were read last. A folder may have more tiles than there are file handles, or memory for.
pub struct OpenFiles(Mutex<LruCache<PathBuf, Arc<OpenFile>>>);

struct OpenFile {
    file: TiffFile,
    float_tiles: Option<FloatTiles>,
}

impl OpenFiles {
    pub fn close_all(&self) {
        self.0.lock().expect("no holder panics").clear();
    }
}

impl Default for OpenFiles {
    fn default() -> OpenFiles {
        OpenFiles(Mutex::new(LruCache::new(NonZero::new(6).unwrap())))
    }
}

struct TiffCells {
    path: PathBuf,
    sample: NumberType,
    options: OpenOptions,
    /// The strips or tiles that a sparse file leaves out.
    gaps: Vec<Window>,
    open_files: Arc<OpenFiles>,
}

fn cause(error: TiffError) -> io::Error {
    use TiffError::*;
    match error {
        Io(error, _) => error,
        Truncated { .. } | OffsetOutOfBounds { .. } => io::ErrorKind::UnexpectedEof.into(),
        UnsupportedCompression(_)
        | UnsupportedPredictor(_)
        | UnsupportedPlanarConfiguration(_)
        | UnsupportedBitsPerSample(_)
        | UnsupportedSampleFormat(_)
        | DecodeOutputTooLarge { .. } => io::ErrorKind::Unsupported.into(),
        _ => io::ErrorKind::InvalidData.into(),
    }
}

impl Cells for TiffCells {
    fn read(&self, window: Window) -> io::Result<Vec<f32>> {
        let open = || {
            let file = TiffFile::open_with_options(&self.path, self.options)?;
            Ok(Arc::new(OpenFile { float_tiles: FloatTiles::of(&file, CACHED_BYTES), file }))
        };
        let opened = self
            .open_files
            .0
            .lock()
            .expect("no holder panics")
            .try_get_or_insert_ref(&self.path, open)
            .cloned();
        let OpenFile { file, float_tiles } = &*opened.map_err(cause)?;
        let quick = float_tiles.as_ref().and_then(|tiles| tiles.read(file, window));
        quick.map_or_else(|| read_window(file, 0, self.sample, &self.gaps, window), Ok)
    }
}

fn read_window(
    file: &TiffFile,
    image: usize,
    sample: NumberType,
    gaps: &[Window],
    window: Window,
) -> io::Result<Vec<f32>> {
    let [left, top, width, height] =
        [window.left, window.top, window.width, window.height].map(|n| n as usize);
    let bytes = file.read_band_window_bytes(image, 0, top, left, height, width).map_err(cause)?;
    let mut values = Vec::with_capacity(width * height);
    sample.decode(&bytes, cfg!(target_endian = "big"), &mut values);
    for gap in gaps.iter().filter_map(|gap| gap.overlap(window)) {
        gap.cells().for_each(|(column, row)| values[window.index(column, row)] = f32::NAN);
    }
    Ok(values)
}

/// Reads a window from one of a file's images, such as an overview. No-data is NaN.
pub fn read_image(file: &TiffFile, number: usize, window: Window) -> io::Result<Vec<f32>> {
    let image = file.ifd(number).map_err(io::Error::other)?;
    let (layout, nodata) = (image.raster_layout().map_err(io::Error::other)?, nodata(&file.ifds()[0]));
    let sample =
        NumberType::of(layout.bytes_per_sample, layout.sample_format == 2, layout.sample_format == 3);
    let sample = sample.filter(|_| layout.samples_per_pixel == 1).ok_or(io::ErrorKind::Unsupported)?;
    let values = read_window(file, number, sample, &gaps(image, block_size(image)), window)?;
    let is_value = |value: f32| {
        Some(value) != nodata && super::POSSIBLE.contains(&value) && !super::UNDECLARED.contains(&value)
    };
    Ok(values.into_iter().map(|value| if is_value(value) { value } else { f32::NAN }).collect())
}

fn numbers(image: &Ifd, tag: u16) -> Option<Vec<f64>> {
    image.tag(tag)?.value.as_f64_vec()
}

fn text(image: &Ifd, tag: u16) -> Option<&str> {
    image.tag(tag)?.value.as_str()
}

fn keys(image: &Ifd) -> Option<GeoKeyDirectory> {
    let directory = image.tag(TAG_GEO_KEY_DIRECTORY)?.value.as_u16_slice()?;
    let doubles = numbers(image, TAG_GEO_DOUBLE_PARAMS).unwrap_or_default();
    GeoKeyDirectory::parse(directory, &doubles, text(image, TAG_GEO_ASCII_PARAMS).unwrap_or_default())
}

pub fn crs(image: &Ifd) -> Option<Crs> {
    geokeys::crs(&keys(image)?)
}

fn nodata(image: &Ifd) -> Option<f32> {
    text(image, TAG_GDAL_NODATA)?.trim_matches(['\0', ' ']).parse().ok()
}

fn block_size(image: &Ifd) -> (u32, u32) {
    (
        image.tile_width().unwrap_or(image.width()),
        image.tile_height().unwrap_or(image.rows_per_strip().min(image.height())),
    )
}

pub fn placement(image: &Ifd) -> Option<GeoTransform> {
    let anchor =
        RasterType::from_code(keys(image).and_then(|keys| keys.get_short(GT_RASTER_TYPE)).unwrap_or(1));
    if let Some(matrix) = numbers(image, TAG_MODEL_TRANSFORMATION) {
        return Some(GeoTransform::from_transformation_matrix_with_raster_type(
            matrix.first_chunk()?,
            anchor,
        ));
    }
    let (tiepoints, scale) = (numbers(image, TAG_MODEL_TIEPOINT)?, numbers(image, TAG_MODEL_PIXEL_SCALE)?);
    let [x, y] = *scale.first_chunk()?;
    Some(GeoTransform::from_tiepoint_and_scale_with_raster_type(
        tiepoints.first_chunk()?,
        &[x, y, 0.0],
        anchor,
    ))
}

/// The parts that a sparse file omits. They read as zeros, which is right only if the file has no no-data value.
fn gaps(image: &Ifd, (width, height): (u32, u32)) -> Vec<Window> {
    let lengths = image
        .tile_byte_counts()
        .or(image.strip_byte_counts())
        .filter(|_| image.tag(TAG_GDAL_NODATA).is_some());
    let across = image.width().div_ceil(width.max(1)).max(1);
    let blocks =
        (0..across.saturating_mul(image.height().div_ceil(height.max(1)))).zip(lengths.unwrap_or_default());
    let window = |number: u32| {
        let [left, top, width, height] = [number % across * width, number / across * height, width, height]
            .map(|cells| cells.min(1 << 29) as i32);
        Window { left, top, width, height }
    };
    blocks.filter(|block| block.1 == 0).map(|block| window(block.0)).collect()
}

/// A TIFF that cannot be opened counts too, so that a damaged tile is never passed over.
pub fn is_georeferenced(path: &Path) -> bool {
    TiffFile::open(path).map_or(true, |file| file.ifds().first().and_then(placement).is_some())
}

/// The inner error is for a valid file that is not a grid.
pub(super) fn open(member: &Member, open_files: &Arc<OpenFiles>) -> Result<Result<Grid>> {
    let name = &member.source.name;
    let broken = |error| match cause(error) {
        error if error.kind() == io::ErrorKind::Unsupported => foreign::unusual_tiff(name),
        error => damaged(name, error),
    };
    let file = TiffFile::open(&member.source.path).map_err(broken)?;
    let image = file.ifd(0).map_err(broken)?;
    let layout = image.raster_layout().map_err(broken)?;
    let is_measures = layout.bytes_per_sample > 1 && image.photometric_interpretation() == Some(GREYSCALE);
    if layout.samples_per_pixel >= 3 && !is_measures {
        return Ok(Err(in_colour(name)));
    }
    let (block_width, block_height) = block_size(image);
    let block_bytes = (block_width as usize * block_height as usize)
        .saturating_mul(layout.bytes_per_sample * layout.samples_per_pixel);
    let sample =
        NumberType::of(layout.bytes_per_sample, layout.sample_format == 2, layout.sample_format == 3);
    let sample = sample
        .filter(|_| layout.sample_format <= 4 && block_bytes <= LARGEST_BLOCK)
        .ok_or_else(|| foreign::unusual_tiff(name))?;
    let options = OpenOptions {
        block_cache_bytes: CACHED_BYTES.max(2 * block_bytes),
        block_cache_slots: 16384,
        ..OpenOptions::default()
    };
    let cells = TiffCells {
        path: member.source.path.clone(),
        sample,
        options,
        gaps: gaps(image, (block_width, block_height)),
        open_files: open_files.clone(),
    };
    let placement = match (placement(image), sidecar::world_file(member)) {
        (Some(placement), _) => placement,
        (None, Some(world_file)) => sidecar::read_world_file(world_file)?,
        (None, None) => return Err(incomplete(name, message!("it has no position"))),
    };
    let mut grid =
        Grid::new(name, (image.width().into(), image.height().into()), placement, Box::new(cells))?;
    grid.is_bytes = layout.bytes_per_sample == 1;
    grid.palette = image.color_map().ok().flatten().map(|map| {
        let colours = map.red().iter().zip(map.green()).zip(map.blue());
        colours.map(|((red, green), blue)| [red, green, blue].map(|channel| (channel >> 8) as u8)).collect()
    });
    grid.coding.nodata = nodata(image);
    if let Some(keys) = keys(image) {
        (grid.crs, grid.unit) = (geokeys::crs(&keys), geokeys::unit_of_height(&keys));
        if geokeys::has_vertical_system(&keys) {
            read_vertical_scale(image, &mut grid);
        }
    }
    if let Some(metadata) = text(image, TAG_GDAL_METADATA) {
        sidecar::apply_gdal_metadata(metadata, &mut grid);
    }
    Ok(Ok(grid))
}

/// Without a vertical system, programs leave any number in these places.
fn read_vertical_scale(image: &Ifd, grid: &mut Grid) {
    let scale = numbers(image, TAG_MODEL_PIXEL_SCALE).and_then(|scale| scale.get(2).copied());
    if let (Some(scale), Some(&[_, _, stored, _, _, height, ..])) =
        (scale.filter(|scale| scale.is_normal()), numbers(image, TAG_MODEL_TIEPOINT).as_deref())
    {
        (grid.coding.scale, grid.coding.offset) = (Some(scale), Some(height - stored * scale));
    }
}
