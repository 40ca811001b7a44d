//! The TIFFs that hold more than plain colours: those with a palette, and grids of numbers.

use super::NumberType;
use super::{ABSENT, Numbers, damaged};
use fax::decoder::{decode_g4, pels};
use geotiff_core::tags::TAG_GDAL_NODATA;
use image::metadata::Orientation;
use image::{DynamicImage, RgbaImage};
use imagemap_base::message::{Message, Result, message};
use std::path::Path;
use tiff_reader::{ExtraSample, Ifd, OpenOptions, RasterLayout, TiffError, TiffFile};

const TAG_ORIENTATION: u16 = 274;
const WHITE_IS_ZERO: u16 = 0;
const BLACK_IS_ZERO: u16 = 1;
const GROUP_4_FAX: u16 = 4;
const UNSIGNED: u16 = 1;
const SIGNED: u16 = 2;
const FLOAT: u16 = 3;

pub struct Tiff {
    file: TiffFile,
    layout: RasterLayout,
    name: String,
}

/// The colour of each stored number, if they stand for colours that the usual decoder cannot give.
fn palette(image: &Ifd, layout: &RasterLayout) -> Option<Vec<[u8; 3]>> {
    if let Ok(Some(map)) = image.color_map()
        && image.photometric_interpretation() > Some(BLACK_IS_ZERO)
    {
        let colours = (0..map.len()).map(|index| [map.red(), map.green(), map.blue()].map(|all| all[index]));
        // Programs widen 255 to 65535 or to 65280, and some old ones leave it as it is.
        let shift = if colours.clone().flatten().all(|channel| channel < 256) { 0 } else { 8 };
        return Some(colours.map(|colour| colour.map(|channel| (channel >> shift) as u8)).collect());
    }
    let white =
        Some(layout.bits_per_sample).filter(|bits| [2, 4].contains(bits)).map(|bits| (1 << bits) - 1)?;
    let greys = (0..=white).map(|grey| [grey * (255 / white); 3]);
    match image.photometric_interpretation()? {
        WHITE_IS_ZERO => Some(greys.rev().collect()),
        BLACK_IS_ZERO => Some(greys.collect()),
        _ => None,
    }
}

impl Tiff {
    /// Returns `None` on failure, which leaves the usual decoder to say what is wrong.
    pub fn open(path: &Path, name: &str) -> Option<Tiff> {
        // It is read once, and only after its size has been accepted.
        let options =
            OpenOptions { block_cache_bytes: 0, decode_output_bytes: 3 << 30, ..OpenOptions::default() };
        let file = TiffFile::open_with_options(path, options).ok()?;
        let layout = file.ifd(0).and_then(Ifd::raster_layout).ok()?;
        Some(Tiff { file, layout, name: name.into() })
    }

    fn image(&self) -> &Ifd {
        &self.file.ifds()[0]
    }

    pub fn has_palette(&self) -> bool {
        palette(self.image(), &self.layout).is_some()
    }

    pub fn has_numbers(&self) -> bool {
        self.image().photometric_interpretation() <= Some(BLACK_IS_ZERO)
            && (self.layout.sample_format != UNSIGNED || self.layout.bits_per_sample > 16)
    }

    pub fn size(&self) -> (u32, u32) {
        (self.image().width(), self.image().height())
    }

    pub fn orientation(&self) -> Option<Orientation> {
        Orientation::from_exif(self.image().tag(TAG_ORIENTATION)?.value.as_u16()?.try_into().ok()?)
    }

    pub fn nodata(&self) -> Option<f32> {
        self.image().tag(TAG_GDAL_NODATA)?.value.as_str()?.trim_matches(['\0', ' ']).parse().ok()
    }

    /// What decoding takes at most: a strip or tile, a band as it is stored, and the result with a turned copy.
    pub fn needed_bytes(&self) -> usize {
        let (image, RasterLayout { width, height, bytes_per_sample, samples_per_pixel, .. }) =
            (self.image(), self.layout);
        let block = (image.tile_width().unwrap_or(image.width()) as usize).saturating_mul(
            image.tile_height().unwrap_or(image.rows_per_strip().min(image.height())) as usize,
        );
        block
            .saturating_mul(bytes_per_sample * samples_per_pixel)
            .saturating_add(width * height * (bytes_per_sample + 8))
    }

    fn unsupported(&self) -> Message {
        match self.has_numbers() {
            true => message!(
                "@1 stores its heights in a way that imagemap cannot read. Export them again as 32-bit floats, with Deflate or LZW compression or none.",
                self.name
            ),
            false => message!("@1 is a kind of TIFF that imagemap cannot read. Save it as PNG.", self.name),
        }
    }

    fn band(&self, band: usize) -> Result<Vec<f32>> {
        let RasterLayout { bytes_per_sample, sample_format, .. } = self.layout;
        let sample = NumberType::of(bytes_per_sample, sample_format == SIGNED, sample_format == FLOAT)
            .ok_or_else(|| self.unsupported())?;
        let bytes = self.file.read_band_bytes(0, band).map_err(|error| match error {
            TiffError::UnsupportedCompression(_) | TiffError::UnsupportedPredictor(_) => self.unsupported(),
            _ => damaged(&self.name),
        })?;
        let mut values = Vec::new();
        sample.decode(&bytes, cfg!(target_endian = "big"), &mut values);
        Ok(values)
    }

    /// The palette indices of a two-colour picture with fax compression, which the TIFF reader lacks.
    fn faxed_indices(&self) -> Option<Vec<f32>> {
        let (image, mut indices) = (self.image(), Vec::new());
        let (width, height) = (u16::try_from(image.width()).ok()?, u16::try_from(image.height()).ok()?);
        let rows = image.rows_per_strip().clamp(1, height.into()) as u16;
        let strips = image.strip_offsets()?.into_iter().zip(image.strip_byte_counts()?);
        for (top, (offset, length)) in (0..height).step_by(rows.into()).zip(strips) {
            let bytes = self.file.source().read_exact_at(offset, length as usize).ok()?;
            let bytes = bytes
                .into_iter()
                .map(|byte| if image.fill_order() == 2 { byte.reverse_bits() } else { byte });
            decode_g4(bytes, width, Some(rows.min(height - top)), |changes| {
                indices.extend(pels(changes, width).map(|pel| f32::from(pel == fax::Color::Black)));
            })?;
        }
        (indices.len() == self.layout.width * self.layout.height).then_some(indices)
    }

    /// For each pixel, whether it is less than half opaque. Empty if the file has no alpha.
    fn clear_pixels(&self) -> Result<Vec<bool>> {
        let extras = self.image().extra_samples().unwrap_or_default();
        if !matches!(extras.first(), Some(ExtraSample::AssociatedAlpha | ExtraSample::UnassociatedAlpha)) {
            return Ok(Vec::new());
        }
        // Among numbers, opaque may be 1, 255 or the largest that fits.
        let alphas = self.band(1)?;
        let least = if self.has_numbers() { f32::MIN_POSITIVE } else { 255.0 };
        let opaque = alphas.iter().copied().fold(least, f32::max);
        Ok(alphas.into_iter().map(|alpha| 2.0 * alpha < opaque).collect())
    }

    /// Decodes a TIFF that has a palette. GDAL marks its transparent colour as no-data.
    pub fn colours(&self) -> Result<DynamicImage> {
        let (palette, clear, nodata) =
            (palette(self.image(), &self.layout).unwrap_or_default(), self.clear_pixels()?, self.nodata());
        let indices = match self.image().compression() {
            GROUP_4_FAX => self.faxed_indices().ok_or_else(|| self.unsupported())?,
            _ => self.band(0)?,
        };
        let mut image = RgbaImage::new(self.size().0, self.size().1);
        for (place, (index, pixel)) in indices.into_iter().zip(image.pixels_mut()).enumerate() {
            let &[red, green, blue] = palette.get(index as usize).ok_or_else(|| damaged(&self.name))?;
            let is_clear = Some(index) == nodata || clear.get(place) == Some(&true);
            pixel.0 = [red, green, blue, if is_clear { 0 } else { 255 }];
        }
        Ok(image.into())
    }

    /// Decodes a TIFF that holds numbers.
    pub fn numbers(&self) -> Result<Numbers> {
        let (clear, mut values) = (self.clear_pixels()?, self.band(0)?);
        super::mark_voids(&mut values, self.nodata());
        values.iter_mut().zip(clear).filter(|pair| pair.1).for_each(|pair| *pair.0 = ABSENT);
        Numbers::from_raw(self.size().0, self.size().1, values).ok_or_else(|| damaged(&self.name))
    }
}
