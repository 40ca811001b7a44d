//! Turns a file into upright pixels.

use crate::files::Source;
use crate::message::{Message, Result, message};
use crate::terrain::Window;
use image::metadata::Orientation;
use image::{
    DynamicImage, GenericImage, GenericImageView, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits,
};
use rayon::prelude::*;
use std::fs::File;
use std::io::{BufRead, BufReader};

/// A little more than 16,384².
const MOST_PIXELS: u64 = 300_000_000;

/// As wide as the squares that a JPEG has its colours in.
const JPEG_BLOCK: i32 = 16;
/// Out of 255: how far saving again can move the mean of such a square.
const MOST_DRIFT: i32 = 6;

/// Red, green, blue and alpha, at 16 bits.
pub type Colour = [u16; 4];

pub struct Pixels {
    image: DynamicImage,
    /// Whether the format may have changed colours a little.
    pub lossy: bool,
}

impl Pixels {
    pub fn new(image: DynamicImage, lossy: bool) -> Pixels {
        let image = match image {
            DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_) => image.into_rgba16().into(),
            integers => integers,
        };
        Pixels { image, lossy }
    }

    pub fn size(&self) -> (i32, i32) {
        (self.image.width() as i32, self.image.height() as i32)
    }

    /// Saving in a lossy format disturbs every pixel a little. This keeps the `earlier` ones where that is all.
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
        Pixels { image, lossy: true }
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

/// A picture whose header has been read and accepted.
pub struct Header {
    decoder: Box<dyn ImageDecoder>,
    format: ImageFormat,
    orientation: Orientation,
    source: Source,
}

impl Header {
    pub fn read(source: &Source) -> Result<Header> {
        let name = source.name.clone();
        let unreadable = |error: std::io::Error| message!("@1 cannot be read: @2.", name, error);
        let mut file = BufReader::new(File::open(&source.path).map_err(unreadable)?);
        let format = format_of(file.fill_buf().map_err(unreadable)?, &name)?;
        let mut reader = ImageReader::with_format(file, format);
        let mut limits = Limits::no_limits();
        limits.max_alloc = Some(MOST_PIXELS * 16);
        reader.limits(limits);
        let mut decoder = reader.into_decoder().map_err(|error| undecodable(&name, error))?;
        let (width, height) = decoder.dimensions();
        if !(1..=MOST_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
            return Err(message!(
                "@1 is @2 × @3 pixels, and the limit is @4 million. Save it at another size.",
                name,
                width,
                height,
                MOST_PIXELS / 1_000_000
            ));
        }
        // A picture with broken EXIF data is still a picture, and viewers show it unturned.
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        Ok(Header { decoder: Box::new(decoder), format, orientation, source: source.clone() })
    }

    fn is_on_its_side(&self) -> bool {
        use Orientation::*;
        matches!(self.orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH)
    }

    /// Once it is upright.
    pub fn size(&self) -> (i32, i32) {
        let (width, height) = self.decoder.dimensions();
        if self.is_on_its_side() { (height as i32, width as i32) } else { (width as i32, height as i32) }
    }

    pub fn decode(self) -> Result<Pixels> {
        // Running out of memory would abort the server, so ask first. Decoders and turning keep a second copy.
        let needed = self.decoder.total_bytes() as usize
            * if self.format == ImageFormat::Png && !self.is_on_its_side() { 1 } else { 2 };
        if std::hint::black_box(Vec::<u8>::new()).try_reserve_exact(needed).is_err() {
            return Err(message!(
                "@1 needs @2 MB of memory, which this server does not have. Save a smaller picture.",
                self.source.name,
                needed >> 20
            ));
        }
        if self.format == ImageFormat::Jpeg
            && !std::fs::read(&self.source.path).is_ok_and(|bytes| is_whole_jpeg(&bytes))
        {
            return Err(message!(
                "@1 is damaged or incomplete (its end is missing). Save or copy it again.",
                self.source.name
            ));
        }
        let mut image = DynamicImage::from_decoder(self.decoder)
            .map_err(|error| undecodable(&self.source.name, error))?;
        image.apply_orientation(self.orientation);
        Ok(Pixels::new(image, matches!(self.format, ImageFormat::Jpeg | ImageFormat::WebP)))
    }
}

/// The decoder would fill the missing part of a JPEG with grey, and say nothing.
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

fn format_of(start: &[u8], name: &str) -> Result<ImageFormat> {
    let other = match start {
        [] => return Err(message!("@1 is empty. Save or copy it again.", name)),
        [b'%', b'P', b'D', b'F', ..] => "PDF",
        [_, _, _, _, b'f', b't', b'y', b'p', b'a', b'v', b'i', ..] => "AVIF",
        [_, _, _, _, b'f', b't', b'y', b'p', b'h', b'e', ..]
        | [_, _, _, _, b'f', b't', b'y', b'p', b'm', b'i' | b's', b'f', b'1', ..] => "HEIC",
        _ => {
            let unknown = || {
                message!(
                    "@1 is not a PNG, JPEG, BMP, GIF, TIFF or WebP picture. Open it in a picture program, and save it as PNG or JPEG.",
                    name
                )
            };
            return image::guess_format(start).ok().filter(ImageFormat::reading_enabled).ok_or_else(unknown);
        }
    };
    Err(message!(
        "@1 is in the @2 format, which imagemap cannot read. Open it, and save or export it as JPEG.",
        name,
        other
    ))
}

fn undecodable(name: &str, error: ImageError) -> Message {
    let cause = error.to_string();
    let cause = cause.trim().trim_end_matches('.');
    match error {
        ImageError::Limits(_) => message!(
            "@1 is too large: the limit is @2 million pixels. Save a smaller picture.",
            name,
            MOST_PIXELS / 1_000_000
        ),
        ImageError::Unsupported(_) => message!(
            "@1 is a kind of picture that imagemap cannot read (@2). Save it as PNG or JPEG.",
            name,
            cause
        ),
        _ => message!("@1 is damaged or incomplete (@2). Save or copy it again.", name, cause),
    }
}
