//! What a drawing was made with, and which paint each of its cells has.

use super::feature::unit_of;
use super::grain;
use super::paints::{self, Borders, Mark, Paint, Tone, difference};
use super::paper::Paper;
use super::shading;
use crate::source::decode::{Pixels, is_opaque};
use crate::source::picture::photo::{self, Shot};
use crate::source::picture::resize::fitted;
use crate::source::plane::{Plane, Rgb};

/// Along the longer side. A larger picture is read from a copy of this size.
const MOST_CELLS: i32 = 1024;
/// How near a colour must be to one that a legend gives, in every channel.
const MEANT: f32 = 0.2;

/// A watch keeps it, so that one stroke cannot change how the rest is read.
pub struct Style {
    /// Set for a photo of paper.
    shot: Option<Shot>,
    is_grainy: bool,
    borders: Borders,
    /// Whether a camera seems to have made it, so that its pixels are no measure of the size that was meant.
    pub is_from_a_camera: bool,
    size: (i32, i32),
}

fn as_saved(pixels: &Pixels) -> Plane<Rgb> {
    let longer = pixels.size().0.max(pixels.size().1);
    let scale = longer as f32 / longer.min(MOST_CELLS) as f32;
    Plane::of_pixels(pixels, fitted(pixels.size(), Some(longer.min(MOST_CELLS))), |at| {
        at.map(|axis| axis * scale)
    })
}

/// Under a lamp, paper is lit unevenly, and no paint is brighter. A program's parchment looks much the same otherwise.
fn is_lit_by_a_lamp(colours: &Plane<Rgb>) -> bool {
    Paper::find(colours, true).is_some_and(|paper| {
        let outshines = |&cell: &usize| {
            let (x, y) = colours.place(cell);
            paper.shares(colours.cells[cell], x, y).into_iter().any(|share| share > 1.2)
        };
        !paper.is_even && (0..colours.cells.len()).filter(outshines).count() * 1000 < colours.cells.len()
    })
}

/// Each colour, or `None` where it is bare paper. On white paper, it is as it would be if the paper were quite white.
fn on_paper(colours: &Plane<Rgb>) -> (Plane<Option<Rgb>>, Option<Paper>) {
    let Some(paper) = Paper::find(colours, false) else { return (colours.map(Some), None) };
    let own = Plane::from_fn(colours.size(), |x, y| {
        let shares = paper.shares(colours.at(x, y), x, y);
        let colour = if paper.is_tinted { colours.at(x, y) } else { shares.map(|share| share.min(1.0)) };
        let is_white = !paper.is_tinted && paints::name(colour, paints::USUAL) == Paint::White;
        (!paper.is_bare(shares) && !is_white).then_some(colour)
    });
    (own, Some(paper))
}

/// The lines of a school book are thin, pale and coloured, and have paper beside them.
fn without_ruling(paints: &Plane<Paint>, colours: &Plane<Option<Rgb>>) -> Plane<Paint> {
    let is_pale = |tone: Tone| tone.value > 0.78 && tone.saturation() < 0.4;
    let share = |is: fn(Paint) -> bool| {
        paints.map(|paint| f32::from(is(paint))).blurred((2.0 * unit_of(paints)) as i32)
    };
    let (paper, pen) =
        (share(|paint| paint == Paint::Paper), share(|paint| matches!(paint, Paint::Ink | Paint::Earth)));
    let is_on_paper = |cell: usize| paper.cells[cell] > 0.55 * (1.0 - pen.cells[cell]);
    paints.like(|cell| match (paints.cells[cell], colours.cells[cell].map(Tone::of)) {
        (Paint::Blue | Paint::Mark(Mark::Pink), Some(tone)) if is_pale(tone) && is_on_paper(cell) => {
            Paint::Paper
        }
        (paint, _) => paint,
    })
}

impl Style {
    pub fn of(pixels: &Pixels) -> Style {
        let close_up = || is_lit_by_a_lamp(&as_saved(pixels)).then(|| Shot::filling(pixels));
        // A JPEG of bare paper may have lost its grain.
        let shot = match photo::is_likely(pixels) {
            true => Shot::on_a_table(pixels).or_else(close_up),
            false => pixels.lossy.then(close_up).flatten(),
        };
        let size = shot.as_ref().map_or(pixels.size(), Shot::size);
        let mut style =
            Style { is_from_a_camera: shot.is_some(), shot, is_grainy: false, borders: paints::USUAL, size };
        let colours = style.colours(pixels);
        style.is_grainy = grain::is_grainy(&colours);
        let (colours, paper) = on_paper(&style.tidied(colours, pixels.lossy));
        style.is_from_a_camera |= pixels.lossy && paper.is_some_and(|paper| !paper.is_even);
        let usual = if style.is_photo() || style.is_grainy { paints::ON_REAL_PAPER } else { paints::USUAL };
        let dark_green = paints::dark_green(&colours.map(|colour| colour.unwrap_or([1.0; 3])));
        Style { borders: Borders { dark_green, ..usual }, ..style }
    }

    /// Of the picture, or of a photo's sheet.
    pub fn size(&self) -> (i32, i32) {
        self.size
    }

    fn is_photo(&self) -> bool {
        self.shot.is_some()
    }

    fn colours(&self, pixels: &Pixels) -> Plane<Rgb> {
        self.shot.as_ref().map_or_else(|| as_saved(pixels), |shot| shot.colours(pixels))
    }

    fn tidied(&self, colours: Plane<Rgb>, is_lossy: bool) -> Plane<Rgb> {
        match self.is_grainy {
            true => grain::sharpened(&grain::without_grain(&colours), 3),
            false => grain::sharpened(&colours, if is_lossy || self.is_photo() { 2 } else { 1 }),
        }
    }

    /// Also says whether the paper is parchment. `own` are the colours that a legend has given other meanings.
    pub fn paints(&self, pixels: &Pixels, own: &[(Rgb, Paint)]) -> (Plane<Paint>, bool) {
        let tidy = self.tidied(self.colours(pixels), pixels.lossy);
        let (colours, paper) = on_paper(&tidy);
        let paints = Plane::from_fn(colours.size(), |x, y| {
            let pixel = |cell: i32, cells: i32, pixels: i32| {
                ((cell as f32 + 0.5) / cells as f32 * pixels as f32) as i32
            };
            let (width, height) = pixels.size();
            let [column, row] = [
                pixel(x, colours.width, width).min(width - 1),
                pixel(y, colours.height, height).min(height - 1),
            ];
            if !self.is_photo() && !is_opaque(pixels.at(column, row)) {
                return Paint::Clear;
            }
            let colour = colours.at(x, y);
            let named = colour.map_or(Paint::Paper, |colour| paints::name(colour, self.borders));
            // In a photo, grass in the shade comes near the forest's colour.
            let is_shaded_grass = |meant: Rgb| {
                self.is_photo()
                    && named == Paint::Green
                    && paints::name(meant, self.borders) == Paint::DarkGreen
            };
            let meant = own
                .iter()
                .filter(|own| !is_shaded_grass(own.0))
                .map(|own| (difference(own.0, colour.unwrap_or(tidy.at(x, y))), own.1));
            // Sand, forest and grass have much the same hues as other things that a legend may name.
            let most = colour.map_or(MEANT / 4.0, |colour| MEANT * (0.5 + Tone::of(colour).chroma).min(1.0));
            let meant = meant.filter(|own| own.0 < most).min_by(|one, other| one.0.total_cmp(&other.0));
            meant.map_or(named, |own| own.1)
        });
        let forest = own.iter().find(|own| paints::name(own.0, self.borders) == Paint::DarkGreen);
        let forest = forest.map_or(Paint::DarkGreen, |own| own.1);
        let paints = if self.is_photo() { shading::evened(paints, &tidy, forest) } else { paints };
        (without_ruling(&paints, &colours), paper.is_some_and(|paper| paper.is_tinted))
    }
}
