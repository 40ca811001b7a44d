//! Pictures as terrain.

mod advice;
mod columns;
mod cover;
mod decode;
mod depth;
mod photo;
mod resize;
mod rules;
pub mod script;
mod slopes;
#[cfg(test)]
mod tests;

pub use decode::Pixels;
pub use resize::fitted;
pub use rules::is_opaque;

use crate::files::Source;
use crate::import::{Input, Reading};
use crate::message::{Result, message, plain};
use crate::progress::Progress;
use crate::request::{Peaks, Request, RulesName};
use crate::terrain::TerrainSource;
use columns::{Picture, Shaping};
use cover::PaintedCover;
use decode::Header;
use photo::Shot;
use rules::{Canvas, Heightmap, Heights, Paint, Ruled};
use std::sync::Arc;

pub const DEFAULT_MAXDEPTH: i32 = 32;
const PHOTO_SIZE: i32 = 512;

/// What a picture was like when it was last read. A watch reads it the same way again,
/// so that one stroke cannot move everything.
#[derive(Clone)]
pub struct Precedent {
    pixels: Arc<Pixels>,
    way: Way,
}

#[derive(Clone)]
enum Way {
    Paint,
    Heightmap(Heightmap),
    Photo(Arc<Shot>),
    Own,
}

impl Precedent {
    pub fn kind(&self) -> &'static str {
        match self.way {
            Way::Paint => "paint",
            Way::Heightmap(_) => "heightmap",
            Way::Photo(_) => "photo",
            Way::Own => "own",
        }
    }
}

impl Way {
    fn choose(pixels: &Pixels, request: &Request) -> Way {
        let heightmap =
            || Way::Heightmap(Heightmap::fitted_to(pixels, request.peaks.unwrap_or(Peaks::Bright)));
        match request.rules {
            Some(RulesName::Paint) => Way::Paint,
            Some(RulesName::Heightmap) => heightmap(),
            Some(RulesName::Own(_)) => Way::Own,
            Some(RulesName::Photo) => Way::Photo(Arc::new(Shot::of(pixels))),
            // A blank canvas is about to be painted on.
            None if (request.manner.watch || request.picks_photos) && Heightmap::is_all_white(pixels) => {
                Way::Paint
            }
            None if Heightmap::suits(pixels) => heightmap(),
            None if request.picks_photos && photo::is_likely(pixels) => {
                Way::Photo(Arc::new(Shot::of(pixels)))
            }
            None => Way::Paint,
        }
    }
}

/// The size of the map that a picture would make, from its header alone.
pub fn measure(source: &Source, request: &Request) -> Result<(i32, i32)> {
    let size = request.size.or((request.rules == Some(RulesName::Photo)).then_some(PHOTO_SIZE));
    Ok(resize::fitted(Header::read(source)?.size(), size))
}

pub fn read(input: &Input, request: &Request, progress: &Progress) -> Result<Reading> {
    let mut pixels = Header::read(&input.source)?.decode()?;
    if let Some(earlier) = &input.precedent {
        let ((width, height), before) = (pixels.size(), earlier.pixels.size());
        if (width, height) != before {
            return Err(message!(
                "@1 is now @2 × @3 pixels, and was @4 × @5. Save it at the old size again, or give /imagemap watch again to rebuild the whole map.",
                input.source.name,
                width,
                height,
                before.0,
                before.1
            ));
        }
        pixels = pixels.steadied_by(&earlier.pixels);
    }
    let way =
        input.precedent.as_ref().map_or_else(|| Way::choose(&pixels, request), |earlier| earlier.way.clone());
    interpret(Precedent { pixels: Arc::new(pixels), way }, input, request, progress)
}

/// `None` if the picture is in colour.
pub fn read_greys(source: &Source) -> Result<Option<Pixels>> {
    Ok(Some(Header::read(source)?.decode()?).filter(Heightmap::suits))
}

fn boxed(canvas: impl Canvas + 'static, shaping: Shaping) -> Box<dyn TerrainSource> {
    Box::new(Picture { canvas, shaping })
}

fn interpret(precedent: Precedent, input: &Input, request: &Request, progress: &Progress) -> Result<Reading> {
    let Precedent { pixels, way } = precedent.clone();
    let mut legend = input.legends.over(input.legends.base.unwrap_or("paint"))?;
    let (is_photo, shape) =
        if let Way::Photo(shot) = &way { (true, shot.size()) } else { (false, pixels.size()) };
    let cover =
        |cover: &Source| PaintedCover::new(&cover.name, Header::read(cover)?.decode()?, &legend, shape);
    let cover = input.cover.as_ref().map(cover).transpose()?;
    let mut notes = cover.as_ref().map_or(Vec::new(), |cover| cover.notes(&legend));
    let peaks = request.peaks.unwrap_or(if is_photo { Peaks::Dark } else { Peaks::Bright });
    let height = request.height.unwrap_or(if matches!(way, Way::Heightmap(_)) { 64 } else { 25 }) as u32;
    let shaping = Shaping {
        cover,
        size: resize::fitted(shape, request.size.or(is_photo.then_some(PHOTO_SIZE))),
        maxdepth: request.maxdepth.unwrap_or(DEFAULT_MAXDEPTH),
        smooth: request.smooth.unwrap_or(if is_photo { 3 } else { 0 }),
        shore: request.shore.unwrap_or(if is_photo { 12 } else { 0 }),
        heights: Heights::Brightness { height },
        choices: Vec::new(),
    };
    let mut options = format!("height={height} peaks={peaks:?} maxdepth={}", shaping.maxdepth).to_lowercase();
    if shaping.smooth + shaping.shore > 0 {
        options += &format!(" smooth={} shore={}", shaping.smooth, shaping.shore);
    }
    let (rules, terrain) = match (way, &input.script) {
        (Way::Photo(shot), _) => ("photo".into(), boxed(shot.painting(&pixels, peaks), shaping)),
        (Way::Heightmap(rules), _) => (
            "heightmap".into(),
            boxed(Ruled { pixels, rules }, Shaping { heights: rules.heights(height), ..shaping }),
        ),
        (_, Some(script)) => {
            let own = script.judge(&pixels, Paint { peaks }, height, &mut legend, progress)?;
            notes.extend(own.notes);
            let shaping = Shaping { heights: Heights::Chosen, choices: own.choices, ..shaping };
            (format!("\"{}\"", plain(&script.name)), boxed(Ruled { pixels, rules: own.rules }, shaping))
        }
        (_, None) => {
            let rules = Paint { peaks };
            if input.precedent.is_none() && photo::is_likely(&pixels) {
                notes.push(message!(
                    "This looks like a photo or scan of a painting. If it is, load it with rules=photo."
                ));
            }
            notes.extend(advice::about_stone(&pixels, &rules).filter(|_| shaping.cover.is_none()));
            ("paint".into(), boxed(Ruled { pixels, rules }, shaping))
        }
    };
    if let Some(cover) = &input.cover {
        options += &format!(" cover=\"{}\"", plain(&cover.name));
    }
    if request.legend.is_some() {
        options += &format!(" legend={}", plain(&legend.name));
    }
    let (options, legend) = (format!("rules={rules} {options}"), Arc::new(legend));
    Ok(Reading { terrain, options, notes, place: None, legend, precedent: Some(precedent) })
}
