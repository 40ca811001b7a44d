//! Reads what a drawing shows, and shapes land from that. `docs/drawings.md` has the rules.
//!
//! Colours become paints (`style`), paints become grounds (`regions`, `waters`) with strokes on them (`strokes`), and
//! those get heights (`relief`, `levels`) and columns (`land`).

mod census;
mod classes;
mod feature;
mod furniture;
mod grain;
mod land;
mod levels;
mod likeness;
mod paints;
mod paper;
mod regions;
mod relief;
mod shading;
mod strokes;
mod style;
#[cfg(test)]
mod tests;
mod waters;

pub use likeness::as_drawing;
pub use style::Style;

use super::cover::PaintedCover;
use super::resize::fitted;
use super::{DEFAULT_HEIGHT, PHOTO_SIZE};
use crate::base::message::{Result, message, plain};
use crate::base::progress::Progress;
use crate::model::request::Request;
use crate::source::decode::{Header, Pixels};
use crate::source::input::{Input, Reading};
use crate::source::plane::Plane;
use classes::Classes;
use feature::Features;
use paints::Paint;
use std::sync::Arc;

/// All of a drawing's land is worked out at once.
const LARGEST: i32 = 4096;
const LARGEST_BY_DEFAULT: i32 = 2048;
const DEFAULT_MAXDEPTH: i32 = 16;

/// Of the map that a picture or a sheet of that size makes.
pub fn map_size(own: (i32, i32), is_photo: bool, request: &Request) -> Result<(i32, i32)> {
    let usual = if is_photo { PHOTO_SIZE } else { own.0.max(own.1).min(LARGEST_BY_DEFAULT) };
    match request.size.unwrap_or(usual) {
        size @ ..=LARGEST => Ok(fitted(own, Some(size))),
        _ => Err(message!("A drawing can be up to @1 nodes wide. Use size=@2 or less.", LARGEST, LARGEST)),
    }
}

fn understand(paints: &Plane<Paint>, is_parchment: bool) -> Features {
    let paints = regions::without_broad_ink(paints);
    let read = |paints: Plane<Paint>| (regions::read(&paints, is_parchment), paints);
    // A frame with nothing in it is a square island.
    let unframed = furniture::without_frame(&paints).map(read);
    let unframed =
        unframed.filter(|(regions, _)| regions.grounds.cells.iter().any(|ground| ground.is_land()));
    let (mut regions, paints) = unframed.unwrap_or_else(|| read(paints));
    furniture::sink(&mut regions.grounds, &paints);
    waters::sort(&mut regions.grounds);
    strokes::read(&paints, regions.grounds, &regions.known)
}

pub fn read(
    style: &Style,
    pixels: &Pixels,
    input: &Input,
    request: &Request,
    progress: &Progress,
) -> Result<Reading> {
    let size = map_size(style.size(), style.is_from_a_camera, request)?;
    let mut legend = input.legends.for_drawing(input.cover.is_some())?;
    let classes = Classes::of(&mut legend)?;
    let cover = input
        .cover
        .as_ref()
        .map(|cover| PaintedCover::new(&cover.name, Header::read(cover)?.decode()?, &legend, style.size()));
    let cover = cover.transpose()?;
    let (paints, is_parchment) = style.paints(pixels, &classes.own_colours(&legend));
    progress.check()?;
    let features = understand(&paints, is_parchment);
    progress.check()?;
    let (height, maxdepth) =
        (request.height.unwrap_or(DEFAULT_HEIGHT), request.maxdepth.unwrap_or(DEFAULT_MAXDEPTH));
    let scale = height as f32 / DEFAULT_HEIGHT as f32;
    let shaping =
        land::Shaping { seed: request.seed, scale, maxdepth, classes: &classes, cover: cover.as_ref() };
    let terrain = Box::new(shaping.land(&features.resized(size)));
    let notes = census::of(&features)
        .into_iter()
        .chain(cover.iter().flat_map(|cover| cover.notes(&legend)))
        .collect();
    let mut options = format!("rules=drawing height={height} maxdepth={maxdepth}");
    options.extend(input.cover.as_ref().map(|cover| format!(" cover=\"{}\"", plain(&cover.name))));
    options.extend(request.legend.as_ref().map(|_| format!(" legend={}", plain(&legend.name))));
    Ok(Reading { terrain, options, notes, place: None, legend: Arc::new(legend), gazetteer: None })
}
