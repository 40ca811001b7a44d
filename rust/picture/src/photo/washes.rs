//! Tells paint from paper and blue from green, and tidies the result.

use crate::rules::Class;
use imagemap_drawing::photo::Lighting;
use imagemap_drawing::photo::tint::{BLUES, GREENS, Tint};
use imagemap_grid::{Plane, Rgb, brightness};

/// The weakest tint that is paint. Paper yellows, so a warm one must be stronger.
const PALEST: f32 = 0.04;
const PALEST_WARM: f32 = 0.075;
/// Paper that is darker than this fraction of white is painted grey.
const GREY: f32 = 0.72;
/// In cells. A line of up to twice this width is pencil, or a gap between strokes.
const LINE: i32 = 2;
/// A speck is up to about 5 mm across.
const SPECK: usize = 130;

#[derive(Clone, Copy, PartialEq)]
enum Wash {
    Paper,
    Blue,
    Green,
    Other,
}

impl Wash {
    fn is_land(self) -> bool {
        matches!(self, Wash::Green | Wash::Other)
    }
}

fn wash(tint: Tint, light: f32, shade: f32, least: f32, first_blue: f32) -> Wash {
    let hue = tint.hue();
    let palest = if GREENS.contains(&hue) || BLUES.contains(&hue) { PALEST } else { PALEST_WARM };
    // In the dark, a faint tint is only noise.
    let palest = palest + 0.03 * shade + 0.2 * (0.6 - light).max(0.0);
    let is_untinted = tint.strength() < palest.max(least);
    match hue {
        _ if is_untinted && light < GREY && least == 0.0 => Wash::Other,
        _ if is_untinted => Wash::Paper,
        _ if (first_blue..BLUES.end).contains(&hue) => Wash::Blue,
        _ if (GREENS.start..first_blue).contains(&hue) => Wash::Green,
        _ => Wash::Other,
    }
}

/// Turns each patch that is small, and of which `is_sort` holds, into what most surrounds it.
fn drop_specks(washes: &mut Plane<Wash>, is_sort: impl Fn(Wash) -> bool) {
    let mut reached = vec![false; washes.cells.len()];
    for cell in 0..reached.len() {
        if reached[cell] || !is_sort(washes.cells[cell]) {
            continue;
        }
        let patch = washes.flood(&mut reached, vec![cell], |_, next| is_sort(next));
        if patch.len() < SPECK {
            let around: Vec<_> = patch
                .iter()
                .flat_map(|&cell| washes.sides(cell))
                .map(|side| washes.cells[side])
                .filter(|&side| !is_sort(side))
                .collect();
            let usual = around
                .iter()
                .copied()
                .max_by_key(|wash| around.iter().filter(|other| *other == wash).count());
            patch.iter().for_each(|&cell| washes.cells[cell] = usual.unwrap_or(washes.cells[cell]));
        }
    }
}

/// The cells that a square of that radius covers, where it fits into the washes that pass the test.
fn wide(washes: &Plane<Wash>, radius: i32, test: impl Fn(Wash) -> bool + Sync) -> Plane<bool> {
    washes.map(test).joined(radius, |one, other| one && other).joined(radius, |one, other| one || other)
}

/// Each cell's class, and its brightness as a fraction of the paper's.
pub fn read(sheet: &Plane<Rgb>, lighting: &Lighting) -> Plane<(Class, f32)> {
    let (colours, size) = (sheet.blurred(2).blurred(1), sheet.size());
    let lights = sheet.map(brightness).blurred(1).closed(LINE + 1).blurred(1);
    let looks = Plane::from_fn(size, |x, y| {
        let at = [(x as f32 + 0.5) / size.0 as f32, (y as f32 + 0.5) / size.1 as f32];
        lighting.correct(colours.at(x, y), lights.at(x, y), at)
    });
    // The blur carries strong paint out over the paper. Its true edge is where it has half its strength.
    let strengths = looks.map(|look| 1.0 - (-look.0.strength()).exp());
    let (strongest, weakest) = (strengths.joined(4, f32::max), strengths.joined(4, f32::min));
    let mut washes = Plane::from_fn(size, |x, y| {
        let ((tint, light, shade), half) = (looks.at(x, y), 0.4 * strongest.at(x, y));
        let is_fringe = weakest.at(x, y) < PALEST && half > PALEST && light >= GREY;
        wash(tint, light, shade, if is_fringe { -(1.0 - half).ln() } else { 0.0 }, lighting.first_blue)
    });

    let is_open_paper = wide(&washes, LINE, |wash| wash == Wash::Paper);
    let fraction = |sort: Wash| washes.map(|wash| f32::from(wash == sort)).blurred(LINE + 1);
    let fractions = [Wash::Blue, Wash::Green, Wash::Other].map(|sort| (fraction(sort), sort));
    washes = Plane::from_fn(size, |x, y| match washes.at(x, y) {
        Wash::Paper if is_open_paper.at(x, y) => Wash::Paper,
        wash => {
            let usual = fractions
                .iter()
                .map(|(fraction, sort)| (fraction.at(x, y), *sort))
                .max_by(|a, b| a.0.total_cmp(&b.0));
            usual.filter(|usual| wash == Wash::Paper || usual.0 > 0.7).map_or(wash, |usual| usual.1)
        }
    });
    let is_wide_land = wide(&washes, LINE, Wash::is_land);
    washes
        .cells
        .iter_mut()
        .zip(is_wide_land.cells)
        .filter(|(wash, is_wide)| wash.is_land() && !is_wide)
        .for_each(|(wash, _)| *wash = Wash::Paper);
    drop_specks(&mut washes, Wash::is_land);
    drop_specks(&mut washes, |wash| !wash.is_land());
    Plane::from_fn(size, |x, y| {
        let class = match washes.at(x, y) {
            Wash::Paper | Wash::Blue => Class::Water,
            Wash::Green => Class::Grass,
            Wash::Other => Class::Stone,
        };
        (class, looks.at(x, y).1)
    })
}
