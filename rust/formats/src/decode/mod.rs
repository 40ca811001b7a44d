//! Turns a file into upright pixels.

mod format;
mod no_data;
mod number;
mod tiff;

pub use format::{is_table_of_numbers, may_be_readable};
pub use no_data::ABSENT;
pub use number::NumberType;

use image::metadata::Orientation;
use image::{
    DynamicImage, GenericImage, GenericImageView, ImageBuffer, ImageDecoder, ImageError, ImageFormat,
    ImageReader, Limits, Luma, imageops,
};
use imagemap_base::files::Source;
use imagemap_base::message::{Message, Result, message};
use imagemap_drawing::Picture;
use imagemap_model::terrain::Window;
use no_data::mark_voids;
use rayon::prelude::*;
use std::fs::File;
use std::io::{BufRead, BufReader};
use tiff::Tiff;

/// A little more than 16,384².
const MOST_PIXELS: u64 = 300_000_000;

/// The side of a JPEG's colour blocks, in pixels.
const JPEG_BLOCK: i32 = 16;
/// Out of 255: how far saving again can move the mean of such a block.
const MOST_DRIFT: i32 = 6;

/// Red, green, blue and alpha, at 16 bits.
pub type Colour = [u16; 4];

/// Heights in a file's own unit. NaN is no data.
pub type Numbers = ImageBuffer<Luma<f32>, Vec<f32>>;

pub enum Content {
    Colours(Pixels),
    Numbers(Numbers),
}

pub struct Pixels {
    image: DynamicImage,
    /// Whether the format may have changed colours a little.
    pub lossy: bool,
    /// The number that the file has for white.
    pub white: f32,
}

impl Pixels {
    pub fn new(image: DynamicImage, lossy: bool) -> Pixels {
        let white = match image.color().bytes_per_pixel() / image.color().channel_count() {
            1 => 255.0,
            2 => 65535.0,
            _ => 1.0,
        };
        let image = match image {
            DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_) => image.into_rgba16().into(),
            integers => integers,
        };
        Pixels { image, lossy, white }
    }

    pub fn size(&self) -> (i32, i32) {
        (self.image.width() as i32, self.image.height() as i32)
    }

    /// Keeps the `earlier` pixels wherever they differ only by the noise of saving in a lossy format.
    pub fn steadied_by(self, earlier: &Pixels) -> Pixels {
        if !self.lossy {
            return self;
        }
        let whole = Window { left: 0, top: 0, width: self.size().0, height: self.size().1 };
        let is_repainted = |cell: &Window| {
            let (mut sums, mut largest) = ([0; 4], 0);
            for (x, y) in cell.cells() {
                for ((sum, now), before) in sums.iter_mut().zip(self.at(x, y)).zip(earlier.at(x, y)) {
                    *sum += i32::from(now) - i32::from(before);
                    largest = largest.max(now.abs_diff(before));
                }
            }
            largest > 128 * 257 || sums.iter().any(|sum| sum.abs() > MOST_DRIFT * 257 * cell.area() as i32)
        };
        let cells: Vec<_> = whole.parts(JPEG_BLOCK).collect();
        let mut image = earlier.image.clone();
        for cell in cells.into_par_iter().filter(is_repainted).collect::<Vec<_>>() {
            for (x, y) in cell.grown(JPEG_BLOCK / 2).overlap(whole).into_iter().flat_map(Window::cells) {
                image.put_pixel(x as u32, y as u32, self.image.get_pixel(x as u32, y as u32));
            }
        }
        Pixels { image, lossy: true, white: earlier.white }
    }

    pub fn is_all_grey(&self) -> bool {
        let ((width, height), slack) = (self.size(), if self.lossy { 3 * 257 } else { 0 });
        let is_grey = |colour @ [red, green, blue, _]: Colour| {
            !is_opaque(colour) || red.max(green).max(blue) - red.min(green).min(blue) <= slack
        };
        (0..height).into_par_iter().all(|row| (0..width).all(|column| is_grey(self.at(column, row))))
    }

    /// The copy that drawings and photos are read from.
    pub fn working_copy(&self) -> Picture {
        Picture::new(self.size(), self.lossy, |x, y| {
            let colour @ [red, green, blue, _] = self.at(x, y);
            is_opaque(colour)
                .then(|| [red, green, blue].map(|channel| f32::from(channel) / f32::from(u16::MAX)))
        })
    }

    pub fn is_bytes(&self) -> bool {
        self.image.color().bytes_per_pixel() == self.image.color().channel_count()
    }

    /// Reads in place: a copy in one common form would take up to eight times the memory.
    #[inline]
    pub fn at(&self, x: i32, y: i32) -> Colour {
        let (x, y) = (x as u32, y as u32);
        let wide = |value: u8| u16::from(value) * 257;
        let grey = |[grey, alpha]: [u16; 2]| [grey, grey, grey, alpha];
        let opaque = |[red, green, blue]: [u16; 3]| [red, green, blue, u16::MAX];
        match &self.image {
            DynamicImage::ImageLuma8(image) => grey([wide(image[(x, y)][0]), u16::MAX]),
            DynamicImage::ImageLumaA8(image) => grey(image[(x, y)].0.map(wide)),
            DynamicImage::ImageRgb8(image) => opaque(image[(x, y)].0.map(wide)),
            DynamicImage::ImageRgba8(image) => image[(x, y)].0.map(wide),
            DynamicImage::ImageLuma16(image) => grey([image[(x, y)][0], u16::MAX]),
            DynamicImage::ImageLumaA16(image) => grey(image[(x, y)].0),
            DynamicImage::ImageRgb16(image) => opaque(image[(x, y)].0),
            DynamicImage::ImageRgba16(image) => image[(x, y)].0,
            _ => unreachable!("other kinds of pixel are converted in Pixels::new"),
        }
    }
}

pub fn is_opaque(colour: Colour) -> bool {
    eight_bits(colour[3]) >= 128
}

pub fn eight_bits(value: u16) -> u32 {
    (u32::from(value) + 128) / 257
}

enum Decoder {
    Usual(Box<dyn ImageDecoder>),
    Tiff(Box<Tiff>),
}

/// A picture whose header has been read and accepted.
pub struct Header {
    decoder: Decoder,
    /// The size as stored, before any rotation.
    size: (u32, u32),
    pub format: ImageFormat,
    orientation: Orientation,
    /// The no-data value that a TIFF declares.
    nodata: Option<f32>,
    source: Source,
}

impl Header {
    pub fn read(source: &Source) -> Result<Header> {
        let name = source.name.clone();
        if source.path.is_dir() {
            return Err(message!(
                "@1 is a folder, and not a picture. Name a picture in it, or load its elevation data without rules=.",
                name
            ));
        }
        let unreadable = |error: std::io::Error| message!("@1 cannot be read: @2.", name, error);
        let mut file = BufReader::new(File::open(&source.path).map_err(unreadable)?);
        let format = format::of(file.fill_buf().map_err(unreadable)?, source)?;
        let tiff = (format == ImageFormat::Tiff).then(|| Tiff::open(&source.path, &name)).flatten();
        let nodata = tiff.as_ref().and_then(Tiff::nodata);
        let (size, orientation, decoder) = match tiff.filter(|tiff| tiff.has_palette() || tiff.has_numbers())
        {
            Some(tiff) => (tiff.size(), tiff.orientation(), Decoder::Tiff(Box::new(tiff))),
            None => {
                let mut reader = ImageReader::with_format(file, format);
                let mut limits = Limits::no_limits();
                limits.max_alloc = Some(MOST_PIXELS * 16);
                reader.limits(limits);
                let mut decoder = reader.into_decoder().map_err(|error| undecodable(&name, format, error))?;
                (decoder.dimensions(), decoder.orientation().ok(), Decoder::Usual(Box::new(decoder)))
            }
        };
        if !(1..=MOST_PIXELS).contains(&(u64::from(size.0) * u64::from(size.1))) {
            return Err(message!(
                "@1 is @2 × @3 pixels, and the limit is @4 million. Save it at another size.",
                name,
                size.0,
                size.1,
                MOST_PIXELS / 1_000_000
            ));
        }
        // A picture with broken EXIF data is still a picture, and viewers show it unturned.
        let orientation = orientation.unwrap_or(Orientation::NoTransforms);
        Ok(Header { decoder, size, format, orientation, nodata, source: source.clone() })
    }

    fn is_on_its_side(&self) -> bool {
        use Orientation::*;
        matches!(self.orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH)
    }

    /// The size after any rotation.
    pub fn size(&self) -> (i32, i32) {
        let (width, height) = self.size;
        if self.is_on_its_side() { (height as i32, width as i32) } else { (width as i32, height as i32) }
    }

    fn is_lossy(&self) -> bool {
        matches!(self.format, ImageFormat::Jpeg | ImageFormat::WebP)
    }

    /// Decodes a picture that must have colours.
    pub fn decode(self) -> Result<Pixels> {
        let lossy = self.is_lossy();
        Ok(Pixels::new(self.image()?, lossy))
    }

    /// Decodes a picture that may hold numbers, as a heightmap does.
    pub fn content(self) -> Result<Content> {
        if let Decoder::Tiff(tiff) = &self.decoder
            && tiff.has_numbers()
        {
            require_memory(&self.source.name, tiff.needed_bytes())?;
            return Ok(Content::Numbers(upright(tiff.numbers()?, self.orientation)));
        }
        let (lossy, nodata, name) = (self.is_lossy(), self.nodata, self.source.name.clone());
        let image = self.image()?;
        Ok(match numbers_in(&image, nodata, &name)? {
            Some(numbers) => Content::Numbers(numbers),
            None => Content::Colours(Pixels::new(image, lossy)),
        })
    }

    fn image(self) -> Result<DynamicImage> {
        let (name, format) = (&self.source.name, self.format);
        // Decoders and rotation keep a second copy.
        let copies = if format == ImageFormat::Png && !self.is_on_its_side() { 1 } else { 2 };
        let mut image = match self.decoder {
            Decoder::Tiff(tiff) if tiff.has_numbers() => {
                return Err(message!(
                    "@1 holds heights, and no colours. Load it by itself, with rules=heightmap.",
                    name
                ));
            }
            Decoder::Tiff(tiff) => require_memory(name, tiff.needed_bytes()).and_then(|()| tiff.colours())?,
            Decoder::Usual(decoder) => {
                require_memory(name, decoder.total_bytes() as usize * copies)?;
                if format == ImageFormat::Jpeg
                    && !std::fs::read(&self.source.path).is_ok_and(|bytes| is_whole_jpeg(&bytes))
                {
                    return Err(message!(
                        "@1 is damaged or incomplete (its end is missing). Save or copy it again.",
                        name
                    ));
                }
                DynamicImage::from_decoder(decoder).map_err(|error| undecodable(name, format, error))?
            }
        };
        image.apply_orientation(self.orientation);
        Ok(image)
    }
}

/// Running out of memory would abort the server, so this asks first.
pub fn require_memory(name: &str, bytes: usize) -> Result<()> {
    std::hint::black_box(Vec::<u8>::new()).try_reserve_exact(bytes).map_err(|_| {
        message!(
            "@1 needs @2 MB of memory, which this server does not have. Save it at a smaller size.",
            name,
            bytes >> 20
        )
    })
}

/// Reads a grey picture as numbers, if it has a no-data value, or floats beyond black and white.
fn numbers_in(image: &DynamicImage, nodata: Option<f32>, name: &str) -> Result<Option<Numbers>> {
    let (width, height) = image.dimensions();
    let room = || require_memory(name, width as usize * height as usize * size_of::<f32>());
    if let (Some(greys), Some(nodata)) = (image.as_luma16(), nodata.filter(|&nodata| nodata > 0.0)) {
        room()?;
        let height_of = |&grey: &u16| if f32::from(grey) == nodata { f32::NAN } else { grey.into() };
        return Ok(Numbers::from_raw(width, height, greys.iter().map(height_of).collect()));
    }
    let Some(floats) = image.as_flat_samples_f32() else { return Ok(None) };
    let pixels = || floats.samples.chunks(image.color().channel_count().into());
    let is_grey = |pixel: &[f32]| pixel[1..3].iter().all(|channel| channel.to_bits() == pixel[0].to_bits());
    if !pixels().all(is_grey) || pixels().all(|pixel| (0.0..=1.0).contains(&pixel[0])) {
        return Ok(None);
    }
    room()?;
    let mut values: Vec<_> = pixels().map(|pixel| pixel[0]).collect();
    mark_voids(&mut values, nodata);
    let is_clear = |pixel: &[f32]| pixel.get(3).is_some_and(|&alpha| alpha < 0.5);
    values.iter_mut().zip(pixels()).filter(|pair| is_clear(pair.1)).for_each(|pair| *pair.0 = ABSENT);
    Ok(Numbers::from_raw(width, height, values))
}

/// Applies the orientation, which the image library does only for pictures of colours.
fn upright(numbers: Numbers, orientation: Orientation) -> Numbers {
    use Orientation::*;
    let mut turned = match orientation {
        NoTransforms | FlipHorizontal => numbers,
        Rotate90 | Rotate90FlipH => imageops::rotate90(&numbers),
        Rotate180 | FlipVertical => imageops::rotate180(&numbers),
        Rotate270 | Rotate270FlipH => imageops::rotate270(&numbers),
    };
    if matches!(orientation, FlipHorizontal | FlipVertical | Rotate90FlipH | Rotate270FlipH) {
        imageops::flip_horizontal_in_place(&mut turned);
    }
    turned
}

/// Detects a truncated JPEG, whose missing part the decoder would silently fill with grey.
fn is_whole_jpeg(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    // A thumbnail among the headers has an end marker of its own.
    let mut rest = bytes.get(2..).unwrap_or_default();
    while let [0xff, marker @ 0xc0..=0xfe, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).any(|pair| pair == [0xff, 0xd9])
}

pub fn damaged(name: &str) -> Message {
    message!("@1 is damaged or incomplete. Save or copy it again.", name)
}

fn undecodable(name: &str, format: ImageFormat, error: ImageError) -> Message {
    match error {
        ImageError::Limits(_) => message!(
            "@1 is too large: the limit is @2 million pixels. Save it at a smaller size.",
            name,
            MOST_PIXELS / 1_000_000
        ),
        ImageError::Unsupported(_) if format == ImageFormat::Tiff => message!(
            "@1 is a kind of TIFF that imagemap cannot read. Export it again: a picture as PNG, and heights as one band of 32-bit floats.",
            name
        ),
        ImageError::Unsupported(_) => {
            message!(
                "@1 is a kind of picture that imagemap cannot read. Save it again, as an ordinary PNG or JPEG.",
                name
            )
        }
        _ => damaged(name),
    }
}
