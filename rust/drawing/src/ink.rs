//! Finds ink by local contrast, which no lamp or shadow changes.

use crate::geography::unit_of;
use crate::paints::difference;
use imagemap_grid::{Mask, Plane, Rgb, brightness, quantile};

/// In cells. What is darker than its surroundings, and up to twice this wide, is ink.
const WIDEST: i32 = 5;
/// From this strength, a cell counts as inked.
const INKED: f32 = 0.35;
/// In units. Connected ink that is at least this long is a line, and shorter ink is a mark.
const SHORTEST_LINE: f32 = 8.0;
/// The contrast of the faintest ruled line.
const FAINTEST: f32 = 0.03;
/// The difference of two colours that makes a full border.
const FULL_STEP: f32 = 0.16;

/// All strengths run from 0 to 1.
pub struct Ink {
    /// Ink strength, relative to the picture's grain and its darkest pen, so that faint pencil counts.
    pub strength: Plane<f32>,
    /// The strength of marks that are lighter than their surroundings, such as white writing.
    pub light: Plane<f32>,
    /// The strength of edges between two colours.
    pub step: Plane<f32>,
    /// The colours without the ink.
    pub wash: Plane<Rgb>,
    pub inked: Mask,
    /// The long lines among what is inked.
    pub lines: Mask,
}

/// The fraction by which the channel that differs most is darker.
pub fn darkness(colour: Rgb, around: Rgb) -> f32 {
    (0..3).map(|channel| (around[channel] - colour[channel]) / around[channel].max(0.3)).fold(0.0, f32::max)
}

/// Removes the lines of ruled paper, which run all the way across it.
fn without_ruling(contrasts: Plane<f32>) -> Plane<f32> {
    let (width, height) = contrasts.size();
    let ruling = |length: i32, at: &dyn Fn(i32, i32) -> f32, line: i32| {
        let nearly = |along: i32| (-1..=1).map(|off| at(along, line + off)).fold(0.0, f32::max);
        quantile((0..length).step_by(5).map(nearly), 0.15).unwrap_or(0.0)
    };
    let beyond_grain = |lines: Vec<f32>| {
        let grain = quantile(lines.iter().copied(), 0.2).unwrap_or(0.0);
        Vec::from_iter(
            lines.iter().map(|line| line - grain).map(|line| if line > FAINTEST { line } else { 0.0 }),
        )
    };
    let rows = beyond_grain((0..height).map(|y| ruling(width, &|x, y| contrasts.at(x, y), y)).collect());
    let columns = beyond_grain((0..width).map(|x| ruling(height, &|y, x| contrasts.at(x, y), x)).collect());
    Plane::from_fn((width, height), |x, y| match contrasts.at(x, y) {
        contrast if contrast < 1.5 * rows[y as usize].max(columns[x as usize]) => 0.0,
        contrast => contrast,
    })
}

/// Normalises contrasts to strengths. Most contrasts are only the grain of the paper.
fn strengths(contrasts: Plane<f32>) -> Plane<f32> {
    let level = |fraction| quantile(contrasts.cells.iter().step_by(7).copied(), fraction).unwrap_or(0.0);
    let grain = (2.2 * level(0.4)).min(0.14) + 0.015;
    let full = (0.7 * level(0.995)).min(0.4).max(grain + 0.06);
    contrasts.map(|contrast| ((contrast - grain) / (full - grain)).clamp(0.0, 1.0))
}

impl Ink {
    pub fn of(colours: &Plane<Rgb>) -> Ink {
        let wash = colours.closed(WIDEST);
        let strength =
            strengths(without_ruling(colours.like(|cell| darkness(colours.cells[cell], wash.cells[cell]))));
        let dark = colours.map(|colour| -brightness(colour));
        let opened = dark.closed(2);
        let light = dark.like(|cell| ((opened.cells[cell] - dark.cells[cell]) / 0.3).min(1.0));
        let step = Plane::from_fn(wash.size(), |x, y| {
            let [across, down] = [(1, 0), (0, 1)]
                .map(|(right, down)| difference(wash.at(x - right, y - down), wash.at(x + right, y + down)));
            ((across.max(down) - 0.015) / FULL_STEP).clamp(0.0, 1.0)
        });
        let inked = strength.map(|strength| strength > INKED);
        let bridged = strength.map(|strength| strength > 0.6 * INKED);
        let lines = bridged.keeping(|patch| patch.extent() > SHORTEST_LINE * unit_of(colours));
        Ink { strength, light, step, wash, inked, lines }
    }

    /// How strongly a cell separates what lies on either side of it.
    pub fn barrier(&self, cell: usize) -> f32 {
        self.strength.cells[cell].max(self.step.cells[cell])
    }
}
