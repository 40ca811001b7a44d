//! Pictures in which each pixel is a height: as a grey, as a number, or encoded in a colour.

pub mod encoding;
mod scale;
mod specks;
mod surface;
#[cfg(test)]
mod tests;
mod voids;

pub use surface::Values;

use super::rules::{Canvas, Sample};
use imagemap_base::message::{Message, Result, message};
use imagemap_formats::decode::is_opaque;
use imagemap_formats::decode::{Colour, Pixels};
use imagemap_model::request::{Encoding, Peaks, Request};
use scale::{Scale, Settings};
use specks::Norm;
use surface::{Census, Surface, grey};

pub struct Heightmap {
    surface: Surface,
    pub fit: Fit,
}

/// All that is worked out from a heightmap as a whole.
#[derive(Clone, Copy)]
pub struct Fit {
    pub scale: Scale,
    norm: Option<Norm>,
    /// The lowest and the highest, in the file's own range.
    range: [f32; 2],
    has_greys: bool,
    has_coast: bool,
}

fn opaque_colours(pixels: &Pixels, row: i32) -> impl Iterator<Item = Colour> {
    (0..pixels.size().0).map(move |column| pixels.at(column, row)).filter(|&colour| is_opaque(colour))
}

pub fn is_all_white(pixels: &Pixels) -> bool {
    (0..pixels.size().1).all(|row| opaque_colours(pixels, row).all(|colour| grey(colour) >= 250 * 257))
}

/// Rounds to five digits, or to a whole number.
fn short(number: f32) -> f64 {
    let shift = 10f64.powi((4.0 - number.abs().log10().floor()).clamp(0.0, 12.0) as i32);
    (f64::from(number) * shift).round() / shift
}

fn check_coast(
    coast: f64,
    surface: &Surface,
    [lowest, highest]: [f32; 2],
    peaks: Peaks,
    name: &str,
) -> Result<()> {
    let drowns_all = if peaks == Peaks::Dark { (coast as f32) < lowest } else { coast as f32 > highest };
    match surface.own_white() {
        Some(white) if !(0.0..=white.into()).contains(&coast) => {
            Err(message!("coast must be a grey from 0 to @1 for @2, not @3.", white, name, coast))
        }
        None if drowns_all => Err(message!(
            "coast must be among the heights of @1, which go from @2 to @3, not @4.",
            name,
            short(lowest),
            short(highest),
            coast
        )),
        _ => Ok(()),
    }
}

impl Heightmap {
    /// Mends the surface, and fits it unless there is an `earlier` fit to keep.
    pub fn new(
        values: Values,
        encoded: Option<Encoding>,
        earlier: Option<Fit>,
        request: &Request,
        name: &str,
        notes: &mut Vec<Message>,
    ) -> Result<Heightmap> {
        let mut values = match (values, encoded) {
            (Values::Colours(pixels), Some(encoded)) => {
                Values::Numbers(encoding::decode(&pixels, encoded, name)?)
            }
            (values, _) => values,
        };
        match &mut values {
            Values::Numbers(numbers) => {
                notes.extend(voids::settle(numbers));
                if !numbers.iter().any(|height| height.is_finite()) {
                    return Err(message!(
                        "@1 has no heights: all of it is no-data. Export or download it again.",
                        name
                    ));
                }
            }
            Values::Colours(pixels) if request.rules.is_some() && earlier.is_none() => {
                notes.extend(encoding::likely_encoding(pixels).map(encoding::advice));
            }
            Values::Colours(_) => {}
        }
        if let (Some(encoded), None) = (encoded, &request.rules) {
            notes.push(message!(
                "Its colours look like encoded heights, so it was read with rules=@1.",
                encoded.name()
            ));
        }
        let mut surface = Surface::new(values);
        let fit = match earlier {
            Some(fit) if fit.has_greys != surface.own_white().is_some() => {
                return Err(super::of_another_kind(name));
            }
            Some(fit) => {
                Fit { norm: fit.norm.and_then(|norm| specks::mend(&mut surface, Some(norm), notes)), ..fit }
            }
            None => {
                let norm = request.mend.then(|| specks::mend(&mut surface, None, notes)).flatten();
                Fit { norm, ..Fit::of(&surface, encoded.is_some(), request, name, notes)? }
            }
        };
        Ok(Heightmap { surface, fit })
    }
}

impl Fit {
    fn of(
        surface: &Surface,
        is_encoded: bool,
        request: &Request,
        name: &str,
        notes: &mut Vec<Message>,
    ) -> Result<Fit> {
        let settings = Settings {
            coast: request.coast.map(|coast| coast as f32 * surface.unit()),
            peaks: request.peaks,
            height: request.height as u32,
            maxdepth: request.maxdepth,
        };
        let census @ Census { lowest, highest, under, at, over, .. } =
            surface.census(settings.coast.unwrap_or(0.0));
        let range = [lowest, highest].map(|height| height / surface.unit());
        let [lowest, highest] = range.map(short);
        let mut scale = Scale::fitted_to(surface, census, settings);
        if let Some(coast) = request.coast {
            check_coast(coast, surface, range, settings.peaks, name)?;
            if at + if settings.peaks == Peaks::Dark { over } else { under } == 0 {
                notes.push(message!(
                    "coast=@1 makes no sea, because the heights of this picture go from @2 to @3.",
                    coast,
                    lowest,
                    highest
                ));
            }
        } else if over == 0 && under > at && !is_encoded {
            // Only encoded heights are known to count from the sea.
            scale = Scale::dry(surface, census, settings);
            notes.push(message!(
                "The heights go from @1 to @2, with none over 0, so all of it was taken for land. To have a sea, give its level with coast=.",
                lowest,
                highest
            ));
        }
        let (has_greys, has_coast) = (surface.own_white().is_some(), request.coast.is_some());
        Ok(Fit { scale, norm: None, range, has_greys, has_coast })
    }

    /// Advice for a map that has come out as sea.
    pub fn advice_for_more_land(&self) -> Message {
        let [lowest, highest] = self.range.map(short);
        match (self.has_coast, self.has_greys) {
            (true, _) => {
                message!(
                    "For more land, move coast=. The heights of this picture go from @1 to @2.",
                    lowest,
                    highest
                )
            }
            (false, true) => message!(
                "Black is sea in a heightmap. For more land, paint it grey or white, or add rules=paint if this is no heightmap."
            ),
            (false, false) => message!(
                "Heights of 0 or less are sea, and these go from @1 to @2. For more land, give a lower sea with coast=.",
                lowest,
                highest
            ),
        }
    }
}

impl Canvas for Heightmap {
    fn size(&self) -> (i32, i32) {
        self.surface.size()
    }

    #[inline]
    fn sample(&self, x: i32, y: i32) -> Sample {
        self.fit.scale.read(self.surface.at(x, y))
    }
}
