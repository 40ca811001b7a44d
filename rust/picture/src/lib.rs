//! Pictures as terrain.

#![deny(unsafe_code)]

mod advice;
mod columns;
mod cover;
mod depth;
mod drawing;
mod heightmap;
mod mode;
mod photo;
mod resize;
mod rules;
pub mod script;
mod slopes;
#[cfg(test)]
mod tests;

pub use mode::PreviousRead;

use columns::{Picture, Shaping};
use cover::PaintedCover;
use heightmap::{Heightmap, Values, encoding};
use image::ImageFormat;
use imagemap_base::files::Source;
use imagemap_base::message::{Message, Result, message, plain};
use imagemap_base::progress::Progress;
use imagemap_formats::decode::{Content, Header};
use imagemap_grid::fitted;
use imagemap_input::hints;
use imagemap_input::{Input, Reading};
use imagemap_model::request::{MapKind, Request, Resolved, RulesName, Value};
use imagemap_model::terrain::TerrainSource;
use imagemap_scenery::legend::Legend;
use mode::{Mode, Saved};
use rules::{Canvas, Heights, Paint, Ruled};
use script::Script;
use std::sync::Arc;

/// The size of the map that a picture would make, from its header alone.
pub fn measure(source: &Source, request: &Request) -> Result<(i32, i32)> {
    let header = Header::read(source)?;
    // A large JPEG is most often a photo, and must not be refused for a size that it will not have.
    let photo_size = request.for_kind(MapKind::Photo).size;
    let may_be_a_photo =
        header.format == ImageFormat::Jpeg && Some(header.size().0.max(header.size().1)) > photo_size;
    let is_small = request.rules.as_ref().map_or(may_be_a_photo, |rules| *rules == RulesName::Photo);
    match request.rules {
        Some(RulesName::Drawing) => drawing::map_size(header.size(), may_be_a_photo, request),
        _ => Ok(fitted(header.size(), if is_small { photo_size } else { request.size })),
    }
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
fn shaping(size: (i32, i32), input: &Input, request: &Request, legend: &Legend) -> Result<Shaping> {
    let cover = |cover: &Source| PaintedCover::new(&cover.name, Header::read(cover)?.decode()?, legend, size);
    Ok(Shaping {
        cover: input.cover.as_ref().map(cover).transpose()?,
        size: fitted(size, request.size),
        maxdepth: request.maxdepth,
        has_bed: false,
        smooth: request.smooth,
        shore: request.shore,
        heights: Heights::Brightness { height: request.height as u32 },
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
    let hints = input.hints.as_ref().map(hints::read).transpose()?;
    let (mut previous, values, saved) =
        PreviousRead::after(earlier, content, hints.as_ref(), request, &input.source.name)?;
    let request = &request.for_kind(previous.kind());
    let mut reading = match (&mut previous.mode, &saved) {
        (Mode::Drawing(manner), Some(saved)) => {
            let mut reading = drawing::read(
                manner,
                (saved.picture(), hints.unwrap_or_default()),
                input,
                request,
                progress,
            )?;
            let usual = || input.spot.map(|_| hints::usual_name(&input.name_of(&input.source)));
            let file = input.hints.as_ref().map(|file| input.name_of(file)).or_else(usual).map(Value::File);
            reading.options.add_any("hints", file.or(request.hints.as_ref().map(|_| Value::Flag(false))));
            reading
        }
        _ => by_brightness(&mut previous, (values, saved), input, script, request, progress)?,
    };
    reading.options.add_any("cover", input.cover.as_ref().map(|cover| Value::File(input.name_of(cover))));
    reading
        .options
        .add_any("legend", request.legend.as_ref().map(|_| Value::Word(plain(&reading.legend.name))));
    Ok((reading, previous))
}

fn by_brightness(
    previous: &mut PreviousRead,
    (values, saved): (Values, Option<Saved>),
    input: &Input,
    script: Option<&Script>,
    request: &Request,
    progress: &Progress,
) -> Result<Reading> {
    let name = &input.source.name;
    let mut legend = input.legends.over(input.legends.base.unwrap_or("paint"))?;
    let mode = previous.mode.clone();
    let size = if let Mode::Photo(shot) = &mode { shot.size() } else { previous.size };
    let (peaks, height, shaping) =
        (request.peaks, request.height as u32, shaping(size, input, request, &legend)?);
    let mut notes = shaping.cover.as_ref().map_or(Vec::new(), |cover| cover.notes(&legend));
    let (rules, terrain) = match (mode, values, script) {
        (Mode::Heightmap(encoded), values, _) => {
            let canvas = Heightmap::new(values, encoded, previous.fit, request, name, &mut notes)?;
            previous.fit = Some(canvas.fit);
            let shaping =
                Shaping { heights: canvas.fit.scale.heights, has_bed: canvas.fit.scale.has_bed(), ..shaping };
            (encoded.map_or("heightmap", |encoded| encoded.name()).into(), boxed(canvas, shaping))
        }
        (_, Values::Numbers(_), _) => return Err(of_another_kind(name)),
        (Mode::Photo(shot), ..) => {
            let saved = saved.ok_or_else(|| of_another_kind(name))?;
            ("photo".into(), boxed(shot.painting(saved.picture(), peaks), shaping))
        }
        (_, Values::Colours(pixels), Some(script)) => {
            let judged = script.judge(&pixels, Paint { peaks }, height, &mut legend, progress)?;
            notes.extend(judged.notes);
            let shaping = Shaping { heights: Heights::Chosen, choices: judged.choices, ..shaping };
            (Value::File(plain(&script.name)), boxed(Ruled { pixels, rules: judged.rules }, shaping))
        }
        (_, Values::Colours(pixels), None) => {
            let rules = Paint { peaks };
            let of_stone = || advice::about_stone(&pixels, &rules).filter(|_| shaping.cover.is_none());
            notes.extend(encoding::likely_encoding(&pixels).map(encoding::advice).or_else(of_stone));
            ("paint".into(), boxed(Ruled { pixels, rules }, shaping))
        }
    };
    let (options, legend) = (resolved(rules, request), Arc::new(legend));
    Ok(Reading { terrain, options, notes, place: None, legend, gazetteer: None })
}

/// The resolved options of a picture whose brightness is its height.
fn resolved(rules: Value, request: &Request) -> Resolved {
    let mut options = Resolved::default();
    options.add("rules", rules);
    options.add("height", request.height);
    options.add("peaks", Value::Word(format!("{:?}", request.peaks).to_lowercase()));
    options.add("maxdepth", request.maxdepth);
    options.add_any("size", request.size.filter(|_| request.has("size")));
    if request.smooth + request.shore > 0 || request.kind == Some(MapKind::Photo) {
        options.add("smooth", request.smooth);
        options.add("shore", request.shore);
    }
    options.add_any("coast", request.coast.map(Value::Number));
    options.add_any("mend", (!request.mend).then_some(Value::Flag(false)));
    options
}
