//! Pictures as terrain.

mod advice;
mod columns;
mod cover;
mod decode;
mod depth;
mod format;
mod heightmap;
mod photo;
mod resize;
mod rules;
pub mod script;
mod slopes;
#[cfg(test)]
mod tests;
mod tiff;
mod way;

pub use decode::Pixels;
pub use format::is_table_of_numbers;
pub use resize::fitted;
pub use rules::is_opaque;
pub use way::Precedent;

use crate::files::Source;
use crate::import::{Input, Reading};
use crate::legend::Legend;
use crate::message::{Message, Result, message, plain};
use crate::progress::Progress;
use crate::request::{Peaks, Request, RulesName};
use crate::terrain::TerrainSource;
use columns::{Picture, Shaping};
use cover::PaintedCover;
use decode::{Content, Header};
use heightmap::{Heightmap, Values};
use image::ImageFormat;
use rules::{Canvas, Heights, Paint, Ruled};
use std::sync::Arc;
use way::Way;

pub const DEFAULT_MAXDEPTH: i32 = 32;
const DEFAULT_HEIGHT: i32 = 25;
const PHOTO_SIZE: i32 = 512;

/// The size of the map that a picture would make, from its header alone.
pub fn measure(source: &Source, request: &Request) -> Result<(i32, i32)> {
    let size = request.size.or((request.rules == Some(RulesName::Photo)).then_some(PHOTO_SIZE));
    Ok(resize::fitted(Header::read(source)?.size(), size))
}

pub fn read(input: &Input, request: &Request, progress: &Progress) -> Result<Reading> {
    let header = Header::read(&input.source)?;
    if let Some(earlier) = &input.precedent {
        earlier.check_size(header.size(), &input.source.name)?;
    }
    let is_jpeg = header.format == ImageFormat::Jpeg;
    let content = match request.rules {
        None | Some(RulesName::Heightmap) => header.content()?,
        _ => Content::Colours(header.decode()?),
    };
    let mut reading = interpret(content, input, request, progress)?;
    if is_jpeg && matches!(request.rules, Some(RulesName::Encoded(_))) {
        reading
            .notes
            .push(message!("JPEG spoils heights that are encoded in colours. Download the tile as a PNG."));
    }
    Ok(reading)
}

/// `None` if the picture is in colour.
pub fn read_greys(source: &Source) -> Result<Option<Pixels>> {
    Ok(Some(Header::read(source)?.decode()?).filter(heightmap::is_all_grey))
}

fn of_another_kind(name: &str) -> Message {
    message!(
        "@1 has changed between colours and numbers. Save it as it was before, or give /imagemap watch again to rebuild the whole map.",
        name
    )
}

fn boxed(canvas: impl Canvas + 'static, shaping: Shaping) -> Box<dyn TerrainSource> {
    Box::new(Picture { canvas, shaping })
}

/// `size` is the picture's own, or that of a photo's sheet.
fn shaping(
    way: &Way,
    size: (i32, i32),
    input: &Input,
    request: &Request,
    legend: &Legend,
) -> Result<Shaping> {
    let is_photo = matches!(way, Way::Photo(_));
    let cover = |cover: &Source| PaintedCover::new(&cover.name, Header::read(cover)?.decode()?, legend, size);
    Ok(Shaping {
        cover: input.cover.as_ref().map(cover).transpose()?,
        size: resize::fitted(size, request.size.or(is_photo.then_some(PHOTO_SIZE))),
        maxdepth: request.maxdepth.unwrap_or(DEFAULT_MAXDEPTH),
        has_bed: false,
        smooth: request.smooth.unwrap_or(if is_photo { 3 } else { 0 }),
        shore: request.shore.unwrap_or(if is_photo { 12 } else { 0 }),
        heights: Heights::Brightness { height: request.height.unwrap_or(DEFAULT_HEIGHT) as u32 },
        choices: Vec::new(),
    })
}

fn interpret(content: Content, input: &Input, request: &Request, progress: &Progress) -> Result<Reading> {
    let (name, earlier) = (&input.source.name, input.precedent.as_ref());
    let (mut precedent, values) = Precedent::after(earlier, content, request, name)?;
    let mut legend = input.legends.over(input.legends.base.unwrap_or("paint"))?;
    let way = precedent.way.clone();
    let (size, peaks, height) = match &way {
        Way::Photo(shot) => (shot.size(), Peaks::Dark, DEFAULT_HEIGHT),
        Way::Heightmap(_) => (precedent.size, Peaks::Bright, heightmap::DEFAULT_HEIGHT),
        Way::Paint | Way::Own => (precedent.size, Peaks::Bright, DEFAULT_HEIGHT),
    };
    let (peaks, height) = (request.peaks.unwrap_or(peaks), request.height.unwrap_or(height) as u32);
    let shaping = shaping(&way, size, input, request, &legend)?;
    let mut notes = shaping.cover.as_ref().map_or(Vec::new(), |cover| cover.notes(&legend));
    let mut options = format!("height={height} peaks={peaks:?} maxdepth={}", shaping.maxdepth).to_lowercase();
    if shaping.smooth + shaping.shore > 0 {
        options += &format!(" smooth={} shore={}", shaping.smooth, shaping.shore);
    }
    let (rules, terrain) = match (way, values, &input.script) {
        (Way::Heightmap(encoded), values, _) => {
            let canvas = Heightmap::new(values, encoded, precedent.fit, request, name, &mut notes)?;
            precedent.fit = Some(canvas.fit);
            let shaping =
                Shaping { heights: canvas.fit.scale.heights, has_bed: canvas.fit.scale.has_bed(), ..shaping };
            (encoded.map_or("heightmap", |encoded| encoded.name()).into(), boxed(canvas, shaping))
        }
        (_, Values::Numbers(_), _) => return Err(of_another_kind(name)),
        (Way::Photo(shot), Values::Colours(pixels), _) => {
            ("photo".into(), boxed(shot.painting(&pixels, peaks), shaping))
        }
        (_, Values::Colours(pixels), Some(script)) => {
            let own = script.judge(&pixels, Paint { peaks }, height, &mut legend, progress)?;
            notes.extend(own.notes);
            let shaping = Shaping { heights: Heights::Chosen, choices: own.choices, ..shaping };
            (format!("\"{}\"", plain(&script.name)), boxed(Ruled { pixels, rules: own.rules }, shaping))
        }
        (_, Values::Colours(pixels), None) => {
            let rules = Paint { peaks };
            notes.extend(advice::about_painting(&pixels, &rules, earlier.is_none(), shaping.cover.is_some()));
            ("paint".into(), boxed(Ruled { pixels, rules }, shaping))
        }
    };
    if let Some(coast) = request.coast {
        options += &format!(" coast={coast}");
    }
    if request.keeps_glitches {
        options += " mend=false";
    }
    if let Some(cover) = &input.cover {
        options += &format!(" cover=\"{}\"", plain(&cover.name));
    }
    if request.legend.is_some() {
        options += &format!(" legend={}", plain(&legend.name));
    }
    let (options, legend) = (format!("rules={rules} {options}"), Arc::new(legend));
    Ok(Reading { terrain, options, notes, place: None, legend, precedent: Some(precedent) })
}
