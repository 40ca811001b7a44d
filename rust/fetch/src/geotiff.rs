//! A GeoTIFF on a server, of which only the parts that are read are downloaded.

use super::cache::{Downloads, Remote};
use geotiff_core::transform::GeoTransform;
use imagemap_base::message::{Message, Result, message};
use imagemap_formats::raster::geotiff;
use imagemap_model::earth::Crs;
use imagemap_model::terrain::Window;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use tiff_reader::source::TiffSource;
use tiff_reader::{OpenOptions, TiffError, TiffFile};

const LARGEST_READ: usize = 64 << 20;
const CACHED_BYTES: usize = 24 << 20;

/// The reader sees only what is kept. When it misses something, that is downloaded, and it reads again.
struct Kept {
    remote: Remote,
    missed: Mutex<Option<Range<u64>>>,
}

pub struct RemoteTiff {
    kept: Arc<Kept>,
    file: TiffFile,
    pub crs: Option<Crs>,
    /// The whole image, and then its overviews.
    levels: Vec<Level>,
}

#[derive(Clone, Copy)]
pub struct Level {
    image: usize,
    pub cells: Window,
    pub placement: GeoTransform,
}

impl TiffSource for Kept {
    fn len(&self) -> u64 {
        self.remote.length
    }

    fn read_exact_at(&self, offset: u64, length: usize) -> tiff_reader::error::Result<Vec<u8>> {
        let failure = || TiffError::Io(std::io::ErrorKind::UnexpectedEof.into(), "the download".into());
        let end =
            offset.checked_add(length as u64).filter(|&end| end <= self.len() && length <= LARGEST_READ);
        self.remote.read_kept(offset..end.ok_or_else(failure)?).map_err(|part| {
            self.missed.lock().expect("no holder panics").get_or_insert(part);
            failure()
        })
    }
}

fn damaged() -> Message {
    message!("its file is damaged")
}

impl Kept {
    fn read<T>(&self, downloads: &Downloads, read: impl Fn() -> Option<T>) -> Result<T> {
        let mut last = None;
        loop {
            let (outcome, missed) = (read(), self.missed.lock().expect("no holder panics").take());
            match missed.filter(|part| last.replace(part.clone()).as_ref() != Some(part)) {
                Some(part) => downloads.download(&self.remote, part)?,
                None => {
                    return outcome.ok_or_else(damaged).inspect_err(|_| self.remote.forget());
                }
            }
        }
    }
}

impl RemoteTiff {
    /// An error is only the cause, for the caller to put into a sentence.
    pub fn open(remote: Remote, downloads: &Downloads) -> Result<RemoteTiff> {
        let kept = Arc::new(Kept { remote, missed: Mutex::default() });
        let options = OpenOptions {
            block_cache_bytes: CACHED_BYTES,
            block_cache_slots: 4096,
            ..OpenOptions::default()
        };
        let (file, placement) = kept.read(downloads, || {
            let file = TiffFile::from_source_with_options(kept.clone(), options).ok()?;
            let placement = file.ifds().first().and_then(geotiff::placement);
            let is_upright = |transform: &GeoTransform| {
                transform.pixel_width > 1e-7
                    && transform.pixel_height < -1e-7
                    && transform.skew_x == 0.0
                    && transform.skew_y == 0.0
            };
            Some((file, placement.filter(is_upright)?))
        })?;
        let whole = &file.ifds()[0];
        let level = |(image, directory): (usize, &tiff_reader::Ifd)| {
            let [width, height] = [directory.width(), directory.height()]
                .map(|cells| i32::try_from(cells).ok().filter(|&cells| cells > 0));
            let placement = GeoTransform {
                pixel_width: placement.pixel_width * f64::from(whole.width()) / f64::from(directory.width()),
                pixel_height: placement.pixel_height * f64::from(whole.height())
                    / f64::from(directory.height()),
                ..placement
            };
            Some(Level {
                image,
                cells: Window { left: 0, top: 0, width: width?, height: height? },
                placement,
            })
        };
        let is_mask = |directory: &tiff_reader::Ifd| directory.photometric_interpretation() == Some(4);
        let levels: Vec<_> =
            file.ifds().iter().enumerate().filter(|entry| !is_mask(entry.1)).filter_map(level).collect();
        if levels.is_empty() {
            return Err(damaged());
        }
        Ok(RemoteTiff { crs: geotiff::crs(whole).filter(Crs::is_understood), kept, file, levels })
    }

    /// The coarsest level whose rows are at most `spacing` apart, or else the finest.
    pub fn level(&self, spacing: f64) -> Level {
        let fine_enough = self.levels.iter().filter(|level| -level.placement.pixel_height <= spacing);
        *fine_enough.min_by_key(|level| level.cells.height).unwrap_or(&self.levels[0])
    }

    /// No-data is NaN.
    pub fn read(&self, level: Level, window: Window, downloads: &Downloads) -> Result<Vec<f32>> {
        self.kept.read(downloads, || geotiff::read_image(&self.file, level.image, window).ok())
    }
}
