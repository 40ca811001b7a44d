//! A picture's colours as the reader of drawings sees them, and where each lies on the map.
//!
//! A photo is straightened and its light corrected before it is read, so its own pixels say neither. It is therefore
//! read once with a legend that has a class for every colour, and each column's class then tells its colour.

use crate::base::files::unwritable;
use crate::base::message::Result;
use crate::base::progress::Progress;
use crate::model::terrain::Window;
use crate::source::decode::{Header, Pixels, eight_bits, is_opaque};
use crate::source::import::Import;
use crate::source::picture::{self, fitted};
use crate::source::plane::Plane;
use serde_json::{Map, json};
use std::path::{Path, PathBuf};

pub type Colour = [u8; 3];

/// Along the longer side.
pub const CELLS: i32 = 512;
/// Of each channel. A legend has room for 255 classes.
const LEVELS: u8 = 6;
const STEP: u8 = 255 / LEVELS;
const PAPER: Colour = [255; 3];
/// A picture is read as it was saved if so many of its cells are seen as their own pixels are.
const AS_SAVED: f32 = 0.93;
/// In a paint program's picture, more of the cells than this are exactly like the next.
const FLAT: f32 = 0.8;

pub struct Seen {
    /// `None` where the picture is transparent.
    pub colours: Plane<Option<Colour>>,
    /// Colours that differ by no more are one paint.
    pub slack: u8,
}

/// The greatest in any channel.
pub fn difference(one: Colour, other: Colour) -> u8 {
    (0..3).map(|channel| one[channel].abs_diff(other[channel])).max().unwrap_or(0)
}

pub fn write_legend(folder: &Path) -> Result<PathBuf> {
    let class = |number: u8| {
        let levels = [number / LEVELS / LEVELS, number / LEVELS % LEVELS, number % LEVELS];
        (format!("colour {number}"), json!({"colour": levels.map(|level| level * STEP + STEP / 2 + 2)}))
    };
    let (classes, path): (Map<_, _>, _) =
        ((0..LEVELS.pow(3)).map(class).collect(), folder.join("colours.json"));
    std::fs::write(&path, json!({"classes": classes}).to_string())
        .map_err(|error| unwritable(&path, error))?;
    Ok(path)
}

/// Each cell has the colour of the pixel in its middle.
fn as_saved(pixels: &Pixels, cells: (i32, i32)) -> Plane<Option<Colour>> {
    let pixel = |cell: i32, cells: i32, pixels: i32| {
        (i64::from(2 * cell + 1) * i64::from(pixels) / i64::from(2 * cells)) as i32
    };
    let (width, height) = pixels.size();
    Plane::from_fn(cells, |x, y| {
        let own @ [red, green, blue, _] = pixels.at(pixel(x, cells.0, width), pixel(y, cells.1, height));
        is_opaque(own).then(|| [red, green, blue].map(|channel| eight_bits(channel) as u8))
    })
}

fn as_read(import: &Import, progress: &Progress) -> Result<Plane<Option<Colour>>> {
    let reading = picture::read(&import.input, None, None, &import.request, progress)?.0;
    let size = reading.terrain.size();
    let columns = reading.terrain.columns(Window::of_size(size))?;
    let colour_of = |class: u8| reading.legend.classes.get(usize::from(class.checked_sub(1)?))?.colour;
    Ok(Plane::from_fn(size, |x, y| {
        let column = columns[(y * size.0 + x) as usize];
        column.is_present().then(|| colour_of(column.class).unwrap_or(PAPER))
    }))
}

fn agrees(read: &Plane<Option<Colour>>, pixels: &Pixels) -> bool {
    let pairs = read.cells.iter().zip(as_saved(pixels, read.size()).cells);
    let pairs = pairs.filter_map(|(read, saved)| read.zip(saved)).filter(|pair| pair.0 != PAPER);
    let (alike, all) = pairs.fold((0, 0), |(alike, all), (read, saved)| {
        (alike + i32::from(difference(read, saved) <= STEP), all + 1)
    });
    read.size() == fitted(pixels.size(), Some(CELLS)) && alike as f32 >= AS_SAVED * all as f32
}

impl Seen {
    /// `import` is of a drawing, with the legend of `write_legend`. Where the pixels will do, they are the more exact.
    pub fn of(import: &Import, progress: &Progress) -> Result<Seen> {
        let pixels = Header::read(&import.input.source)?.decode()?;
        let own = pixels.size();
        let saved = as_saved(&pixels, fitted(own, Some(CELLS.min(own.0.max(own.1)))));
        let flat = saved.cells.windows(2).filter(|pair| pair[0] == pair[1]).count();
        let may_be_a_photo = pixels.lossy || (flat as f32) < FLAT * saved.cells.len() as f32;
        let read = may_be_a_photo.then(|| as_read(import, progress)).transpose()?;
        Ok(match read.filter(|read| !agrees(read, &pixels)) {
            Some(colours) => Seen { colours, slack: STEP },
            None => Seen { colours: saved, slack: 36 },
        })
    }
}
