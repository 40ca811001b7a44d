//! Pictures as terrain.

mod advice;
mod columns;
mod cover;
mod depth;
mod drawing;
mod heightmap;
mod photo;
mod resize;
mod rules;
pub mod script;
mod slopes;
#[cfg(test)]
mod tests;
mod way;

pub use resize::fitted;
pub use way::PreviousRead;

use crate::base::files::Source;
use crate::base::message::{Message, Result, message, plain};
use crate::base::progress::Progress;
use crate::model::request::{Peaks, Request, RulesName};
use crate::model::terrain::TerrainSource;
use crate::scenery::legend::Legend;
use crate::source::decode::{Content, Header};
use crate::source::input::{Input, Reading};
use columns::{Picture, Shaping};
use cover::PaintedCover;
use heightmap::{Heightmap, Values};
use image::ImageFormat;
use rules::{Canvas, Heights, Paint, Ruled};
use script::Script;
use std::sync::Arc;
use way::Way;

pub const DEFAULT_MAXDEPTH: i32 = 32;
const DEFAULT_HEIGHT: i32 = 25;
const PHOTO_SIZE: i32 = 512;
/// Columns over which land slopes to the water, where the rules are not the classic ones by choice.
const SHORE: i32 = 12;

/// The size of the map that a picture would make, from its header alone.
pub fn measure(source: &Source, request: &Request) -> Result<(i32, i32)> {
    if request.rules == Some(RulesName::Drawing) {
        return drawing::map_size(Header::read(source)?.size(), false, request);
    }
    let size = request.size.or((request.rules == Some(RulesName::Photo)).then_some(PHOTO_SIZE));
    Ok(resize::fitted(Header::read(source)?.size(), size))
}

/// `earlier` is how a watched picture was read before. Also returns how it has been read now.
pub fn read(
    input: &Input,
    script: Option<&Script>,
    earlier: Option<&PreviousRead>,
    request: &Request,
    progress: &Progress,
) -> Result<(Reading, PreviousRead)> {
    let header = Header::read(&input.source)?;
    if let Some(earlier) = earlier {
        earlier.check_size(header.size(), &input.source.name)?;
    }
    let is_jpeg = header.format == ImageFormat::Jpeg;
    let content = match request.rules {
        None | Some(RulesName::Heightmap) => header.content()?,
        _ => Content::Colours(header.decode()?),
    };
    let (mut reading, previous) = interpret(content, input, script, earlier, request, progress)?;
    if is_jpeg && matches!(request.rules, Some(RulesName::Encoded(_))) {
        reading
            .notes
            .push(message!("JPEG spoils heights that are encoded in colours. Download the tile as a PNG."));
    }
    Ok((reading, previous))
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
        shore: request.shore.unwrap_or(
            if is_photo || request.picks_rules && request.rules.is_none() && matches!(way, Way::Paint) {
                SHORE
            } else {
                0
            },
        ),
        heights: Heights::Brightness { height: request.height.unwrap_or(DEFAULT_HEIGHT) as u32 },
        choices: Vec::new(),
    })
}

fn interpret(
    content: Content,
    input: &Input,
    script: Option<&Script>,
    earlier: Option<&PreviousRead>,
    request: &Request,
    progress: &Progress,
) -> Result<(Reading, PreviousRead)> {
    let name = &input.source.name;
    let (mut previous, values) = PreviousRead::after(earlier, content, request, name)?;
    if let (Way::Drawing(style), Values::Colours(pixels)) = (&previous.way, &values) {
        return Ok((drawing::read(style, pixels, input, request, progress)?, previous));
    }
    let mut legend = input.legends.over(input.legends.base.unwrap_or("paint"))?;
    let way = previous.way.clone();
    let (size, peaks, height) = match &way {
        Way::Photo(shot) => (shot.size(), Peaks::Dark, DEFAULT_HEIGHT),
        Way::Heightmap(_) => (previous.size, Peaks::Bright, heightmap::DEFAULT_HEIGHT),
        Way::Paint | Way::Drawing(_) | Way::Own => (previous.size, Peaks::Bright, DEFAULT_HEIGHT),
    };
    let (peaks, height) = (request.peaks.unwrap_or(peaks), request.height.unwrap_or(height) as u32);
    let shaping = shaping(&way, size, input, request, &legend)?;
    let mut notes = shaping.cover.as_ref().map_or(Vec::new(), |cover| cover.notes(&legend));
    let mut options = format!("height={height} peaks={peaks:?} maxdepth={}", shaping.maxdepth).to_lowercase();
    if shaping.smooth + shaping.shore > 0 {
        options += &format!(" smooth={} shore={}", shaping.smooth, shaping.shore);
    }
    let (rules, terrain) = match (way, values, script) {
        (Way::Heightmap(encoded), values, _) => {
            let canvas = Heightmap::new(values, encoded, previous.fit, request, name, &mut notes)?;
            previous.fit = Some(canvas.fit);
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
            let unpicked =
                (earlier.is_none() && (!request.picks_rules || request.rules.is_some())).then_some(request);
            notes.extend(advice::about_painting(&pixels, &rules, unpicked, shaping.cover.is_some()));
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
    Ok((Reading { terrain, options, notes, place: None, legend, gazetteer: None }, previous))
}
