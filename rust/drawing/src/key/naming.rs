//! Which paint each cell of a drawing has.

use super::{grain, shading};
use crate::geography::unit_of;
use crate::paints::{self, Borders, Hsv, Mark, Paint, difference};
use crate::paper::Paper;
use imagemap_grid::{Plane, Rgb};

/// How near a colour must be to one that a legend gives, in every channel.
const MEANT: f32 = 0.2;

/// What a drawing was made with. A watch keeps it, so that one stroke cannot rename the rest.
#[derive(Clone, Copy)]
pub struct Pens {
    is_grainy: bool,
    is_lit: bool,
    /// The width of the soft edge between two paints, in cells.
    blur: i32,
    borders: Borders,
}

/// Each colour, or `None` where it is bare paper. On white paper, it is as it would be if the paper were quite white.
fn on_paper(colours: &Plane<Rgb>) -> Plane<Option<Rgb>> {
    let Some(paper) = Paper::find(colours, false) else { return colours.map(Some) };
    Plane::from_fn(colours.size(), |x, y| {
        let ratios = paper.ratios(colours.at(x, y), x, y);
        let colour =
            if paper.is_tinted { colours.at(x, y) } else { ratios.map(|fraction| fraction.min(1.0)) };
        let is_white = || !paper.is_tinted && paints::name(colour, paints::USUAL) == Paint::White;
        (!paper.is_bare(ratios) && !is_white()).then_some(colour)
    })
}

/// Removes the lines of ruled paper, which are thin, pale and coloured, and have paper beside them.
fn without_ruling(paints: &Plane<Paint>, colours: &Plane<Option<Rgb>>) -> Plane<Paint> {
    let is_pale = |tone: Hsv| tone.value > 0.78 && tone.saturation() < 0.4;
    let fraction = |is: fn(Paint) -> bool| {
        paints.map(|paint| f32::from(is(paint))).blurred((2.0 * unit_of(paints)) as i32)
    };
    let (paper, pen) = (
        fraction(|paint| paint == Paint::Paper),
        fraction(|paint| matches!(paint, Paint::Ink | Paint::Earth)),
    );
    let is_on_paper = |cell: usize| paper.cells[cell] > 0.55 * (1.0 - pen.cells[cell]);
    paints.like(|cell| match (paints.cells[cell], colours.cells[cell]) {
        (Paint::Blue | Paint::Mark(Mark::Pink), Some(colour))
            if is_pale(Hsv::of(colour)) && is_on_paper(cell) =>
        {
            Paint::Paper
        }
        (paint, _) => paint,
    })
}

impl Pens {
    /// Also gives the colours as `tidied` does.
    pub fn of(colours: &Plane<Rgb>, is_lit: bool, blur: i32) -> (Pens, Plane<Rgb>) {
        let is_grainy = grain::is_grainy(colours);
        let usual = if is_lit || is_grainy { paints::ON_REAL_PAPER } else { paints::USUAL };
        let pens = Pens { is_grainy, is_lit, blur, borders: usual };
        let tidy = pens.tidied(colours);
        let painted = on_paper(&tidy).map(|colour| colour.unwrap_or([1.0; 3]));
        (Pens { borders: Borders { dark_green: paints::dark_green(&painted), ..usual }, ..pens }, tidy)
    }

    /// Removes grain and soft edges.
    pub fn tidied(&self, colours: &Plane<Rgb>) -> Plane<Rgb> {
        match self.is_grainy {
            true => grain::sharpened(&grain::without_grain(colours), 3),
            false => grain::sharpened(colours, self.blur),
        }
    }

    /// The paint of each colour that a legend has given a meaning, wherever that colour is.
    pub fn meant(&self, tidy: &Plane<Rgb>, overrides: &[(Rgb, Paint)]) -> Plane<Option<Paint>> {
        let colours = on_paper(tidy);
        tidy.like(|cell| {
            let colour = colours.cells[cell];
            // In a photo, grass in the shade comes near the forest's colour.
            let is_shaded_grass = |meant: Rgb| {
                let name = |colour| paints::name(colour, self.borders);
                self.is_lit && colour.map(name) == Some(Paint::Green) && name(meant) == Paint::DarkGreen
            };
            // Sand, forest and grass have much the same hues as other things that a legend may name.
            let most = colour.map_or(MEANT / 4.0, |colour| MEANT * (0.5 + Hsv::of(colour).chroma).min(1.0));
            let distances = overrides
                .iter()
                .map(|entry| (difference(entry.0, colour.unwrap_or(tidy.cells[cell])), entry));
            let near = distances.filter(|(distance, entry)| *distance < most && !is_shaded_grass(entry.0));
            near.min_by(|one, other| one.0.total_cmp(&other.0)).map(|nearest| nearest.1.1)
        })
    }

    /// `overrides` are the colours that a legend has given other meanings.
    pub fn paints(&self, tidy: &Plane<Rgb>, overrides: &[(Rgb, Paint)]) -> Plane<Paint> {
        let colours = on_paper(tidy);
        let mut paints =
            colours.map(|colour| colour.map_or(Paint::Paper, |colour| paints::name(colour, self.borders)));
        if !overrides.is_empty() {
            let meant = self.meant(tidy, overrides);
            paints = paints.like(|cell| meant.cells[cell].unwrap_or(paints.cells[cell]));
        }
        let forest = overrides.iter().find(|entry| paints::name(entry.0, self.borders) == Paint::DarkGreen);
        let forest = forest.map_or(Paint::DarkGreen, |entry| entry.1);
        without_ruling(&if self.is_lit { shading::evened(paints, tidy, forest) } else { paints }, &colours)
    }
}
