//! Shapes land from what a drawing shows. The crate `imagemap-drawing` works out what that is.

mod census;
mod classes;
mod covers;
mod land;
mod levels;
mod relief;
pub mod sheet;
#[cfg(test)]
mod tests;

use super::cover::PaintedCover;
use classes::Classes;
use imagemap_base::message::{Message, Result, message};
use imagemap_base::progress::Progress;
use imagemap_drawing::{Drawing, FirstReading, Hint, Hints, Kind, Model, Picture, View};
use imagemap_formats::decode::Header;
use imagemap_grid::{Point, fitted};
use imagemap_input::hints;
use imagemap_input::{Input, Reading};
use imagemap_model::request::{MapKind, Request, Resolved};
use std::sync::Arc;

/// All of a drawing's columns are in memory at once.
const LARGEST: i32 = 4096;
const LARGEST_BY_DEFAULT: i32 = 2048;
/// The `height` at which mountains keep their own proportions.
const TRUE_HEIGHT: f32 = 25.0;

/// How a drawing is read. A watch keeps it, so that one stroke cannot change the rest.
#[derive(Clone)]
pub struct Manner {
    pub view: Arc<View>,
    /// With the hints and the legend's colours that it was read with.
    first: Option<Arc<(FirstReading, Hints, classes::OwnColours)>>,
}

impl Manner {
    pub fn of(view: View) -> Manner {
        Manner { view: Arc::new(view), first: None }
    }

    /// Where a point of the map, in fractions, is in the picture, as exactly as a file of hints says it.
    pub fn in_picture(&self, point: Point) -> Point {
        self.view.in_picture(point).map(|axis| (axis.clamp(0.0, 1.0) * 1e4).round() / 1e4)
    }
}

/// Of the map that a picture or a sheet of that size makes.
pub fn map_size(picture_size: (i32, i32), is_from_a_camera: bool, request: &Request) -> Result<(i32, i32)> {
    let size = if is_from_a_camera { request.for_kind(MapKind::Photo).size } else { request.size };
    match size.unwrap_or(picture_size.0.max(picture_size.1).min(LARGEST_BY_DEFAULT)) {
        size @ ..=LARGEST => Ok(fitted(picture_size, Some(size))),
        _ => Err(message!("A drawing can be up to @1 nodes wide. Use size=@2 or less.", LARGEST, LARGEST)),
    }
}

fn doubt(input: &Input, request: &Request) -> Message {
    match request.is_for_no_world {
        true => message!(
            "It is not clear what is water and what is land here. To put a spot right, write a hint such as [{\"at\": [0.4, 0.7], \"is\": \"water\"}] in @1.",
            hints::usual_name(&input.source.name)
        ),
        false => message!(
            "It is not clear what is water and what is land here. Where it is wrong, go there and type /imagemap hint water or /imagemap hint grass."
        ),
    }
}

pub fn read(
    manner: &mut Manner,
    (picture, mut hints): (&Picture, Hints),
    input: &Input,
    request: &Request,
    progress: &Progress,
) -> Result<Reading> {
    let view = manner.view.clone();
    let size = map_size(view.size(), view.is_from_a_camera, request)?;
    let mut legend = input.legends.for_drawing(input.cover.is_some())?;
    let classes = Classes::of(&mut legend)?;
    let cover = input
        .cover
        .as_ref()
        .map(|cover| PaintedCover::new(&cover.name, Header::read(cover)?.decode()?, &legend, view.size()));
    let (cover, legend_colours) = (cover.transpose()?, classes.own_colours(&legend));
    let spot = |(at, kind): (Point, Kind)| Hint { kind, points: vec![manner.in_picture(at)], width: None };
    hints.all.extend(input.spot.map(spot));

    // Another hint or legend may change anything.
    let first = manner
        .first
        .as_deref()
        .filter(|first| first.1 == hints && first.2 == legend_colours)
        .map(|first| &first.0);
    let drawing = Drawing::of(picture, &view, &legend_colours, first);
    progress.check()?;
    let read = drawing.read(&view, Model::shipped(), &hints, first);
    let doubt =
        (read.is_in_doubt && manner.first.is_none() && input.spot.is_none()).then(|| doubt(input, request));
    if request.is_watched && first.is_none() {
        manner.first = Some(Arc::new((drawing.as_first(&read), hints, legend_colours)));
    }
    drop(drawing);
    progress.check()?;

    let (scale, maxdepth) = (request.height as f32 / TRUE_HEIGHT, request.maxdepth);
    let shaping = land::Shaping {
        seed: request.seed,
        scale,
        maxdepth,
        classes: &classes,
        cover: cover.as_ref(),
        part: land::PART,
    };
    let terrain = Box::new(shaping.land(&read.geography.resized(size)));
    let notes = census::of(&read.geography).into_iter().chain(doubt);
    let notes = notes.chain(cover.iter().flat_map(|cover| cover.notes(&legend))).collect();
    let mut options = Resolved::default();
    options.add("rules", "drawing");
    options.add("size", size.0.max(size.1));
    options.add("height", request.height);
    options.add("maxdepth", maxdepth);
    Ok(Reading { terrain, options, notes, place: None, legend: Arc::new(legend), gazetteer: None })
}
