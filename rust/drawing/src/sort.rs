//! Tells a drawing from the pictures whose brightness is their height.

use crate::ink::darkness;
use crate::lines;
use crate::paints::{Hsv, Paint, USUAL, difference};
use crate::picture::Picture;
use crate::view::View;
use imagemap_grid::{Mask, Plane, Rgb, brightness, quantile};

const MOST_CELLS: i32 = 768;
/// In pixels. A smaller picture has no room for a beach or an outline.
const SMALLEST: i32 = 24;
/// In pixels. Less yellow or brown is a mark, and no patch.
const SMALLEST_PATCH: f32 = 30.0;
/// Where even the most alike neighbours differ by more than this, there is only noise.
const NOISE: f32 = 0.17;
/// The least chroma of blue or green paint, from 0 to 1.
const LEAST_CHROMA: f32 = 0.1;
/// The least contrast of a pen line on colour, from 0 to 1, before noise is allowed for.
const PEN_CONTRAST: f32 = 0.22;
/// Fractions of a picture that ink may cover: in a classic painting, and in washes.
const MOST_CLASSIC_INK: f32 = 0.0006;
const MOST_WASH_INK: f32 = 0.004;
/// The least fraction of a line drawing that ink covers.
const LEAST_DRAWING_INK: f32 = 0.001;

#[derive(Clone, Copy, PartialEq)]
enum Hue {
    Blue,
    Green,
    /// Yellow, brown, red or purple.
    Other,
    Pale,
    /// Grey or dark.
    Grey,
}

fn hue(colour: Rgb) -> Hue {
    let tone = Hsv::of(colour);
    match tone.hue {
        165.0..265.0 if tone.chroma > LEAST_CHROMA => Hue::Blue,
        66.0..165.0 if tone.chroma > LEAST_CHROMA => Hue::Green,
        _ if tone.saturation() > 0.3 && tone.chroma > 0.13 => Hue::Other,
        _ if tone.value > 0.72 => Hue::Pale,
        _ => Hue::Grey,
    }
}

/// A copy of limited size. It is never enlarged, which would turn single pixels into lines.
fn small(picture: &Picture) -> Plane<Rgb> {
    picture.resized(picture.size().0.max(picture.size().1).min(MOST_CELLS))
}

/// The noise around each cell. Along a line, neighbours are alike in one direction, and in noise they are in none.
fn noise(colours: &Plane<Rgb>) -> Plane<f32> {
    let least = |x: i32, y: i32| {
        let change =
            |(right, down): (i32, i32)| difference(colours.at(x, y), colours.at(x + right, y + down));
        [(1, 0), (0, 1), (1, 1), (1, -1)].map(change).into_iter().fold(1.0, f32::min)
    };
    Plane::from_fn(colours.size(), least).blurred(1).joined(1, f32::max)
}

/// Each cell's contrast, where it lies on a line that has a sharp edge on both sides.
fn line_contrasts(colours: &Plane<Rgb>, contrast: fn(Rgb, Rgb) -> f32) -> Plane<f32> {
    let (is_large, at) = (colours.width.max(colours.height) > 300, |x, y| colours.at(x, y));
    Plane::from_fn(colours.size(), |x, y| {
        let side = |right: i32, down: i32| {
            let rises = (0..if is_large { 4 } else { 2 }).map(|far| {
                let beyond = at(x + (far + 2) * right, y + (far + 2) * down);
                contrast(at(x + far * right, y + far * down), beyond).min(contrast(at(x, y), beyond))
            });
            rises.fold(0.0, f32::max)
        };
        side(1, 0).min(side(-1, 0)).max(side(0, 1).min(side(0, -1)))
    })
}

/// Keeps the long connected strokes, and so drops noise and stray pixels.
fn strokes(inked: &Mask) -> Mask {
    let shortest = (inked.width.max(inked.height) as f32 / 80.0).max(8.0);
    inked.keeping(|patch| patch.extent() > shortest)
}

/// The contrast of black or white on colour. One shade of a paint on another does not count.
fn pen_contrast(colour: Rgb, around: Rgb) -> f32 {
    match (brightness(colour), Hsv::of(colour).saturation()) {
        (0.85.., ..0.15) => brightness(colour) - brightness(around),
        (light, _) => {
            (brightness(around) - light)
                * f32::from(light < 0.45 * brightness(around) && Hsv::of(colour).chroma < 0.25)
        }
    }
}

/// Whether it is painted for the classic rules: blue and green, perhaps with dark, grey or pale patches, and with no
/// paper, outlines, writing, or broad yellow or brown.
pub fn is_classic(picture: &Picture) -> bool {
    let colours = small(picture);
    let noise = noise(&colours);
    let is_plain = colours.cells.iter().all(|&colour| difference(colour, colours.cells[0]) < 0.02);
    if colours.width.min(colours.height) < SMALLEST
        || is_plain
        || quantile(noise.cells.iter().copied(), 0.5) > Some(NOISE)
    {
        return true;
    }
    let clear = Plane::from_fn(colours.size(), |x, y| {
        picture.clear.at(x * picture.size().0 / colours.width, y * picture.size().1 / colours.height)
    });
    let (calm, near_clear) = (colours.blurred(1), clear.joined(2, |one, other| one || other));
    let hues = calm.like(|cell| (!near_clear.cells[cell]).then(|| hue(calm.cells[cell])));
    let opaque = (1.0 - near_clear.fraction()).max(1e-6);
    let fraction = |test: &(dyn Fn(Hue, Rgb) -> bool + Sync)| {
        hues.like(|cell| hues.cells[cell].is_some_and(|hue| test(hue, calm.cells[cell]))).fraction() / opaque
    };
    let [blue, green, pale] =
        [Hue::Blue, Hue::Green, Hue::Pale].map(|wanted| fraction(&|hue, _| hue == wanted));
    let water = fraction(&|hue, [_, green, blue]| hue == Hue::Blue && green < blue && blue > 0.39);
    let grass = fraction(&|hue, [_, green, _]| hue == Hue::Green && green > USUAL.dark_green);
    // A muted sea or olive land would come out as stone.
    let has_its_colours = blue + green > 0.25
        && water + 0.03 >= 0.6 * blue
        && (grass > 0.2 * green || green < 0.01 && pale < 0.1);

    let rim = Vec::from_iter(
        (0..hues.cells.len()).filter(|&cell| hues.sides(cell).count() < 4).map(|cell| hues.cells[cell]),
    );
    let has_paper = pale > 0.5
        || rim.iter().filter(|&&hue| matches!(hue, Some(Hue::Pale | Hue::Other))).count() * 10
            > rim.len() * 6;
    let unit = colours.width.max(colours.height) as f32 / 100.0;
    let other = || {
        hues.like(|cell| hues.cells[cell] == Some(Hue::Other) && noise.cells[cell] < NOISE)
            .open((0.5 * unit).max(1.0), 1.0)
            .fraction()
            / opaque
    };
    let inked = || {
        let contrasts = line_contrasts(&colours, pen_contrast);
        strokes(&contrasts.like(|cell| {
            contrasts.cells[cell] > PEN_CONTRAST + 2.0 * noise.cells[cell] && !near_clear.cells[cell]
        }))
        .fraction()
    };
    has_its_colours
        && !has_paper
        && other() < 0.01f32.min(0.04 * (1.0 - blue) + 0.002).max(SMALLEST_PATCH / colours.cells.len() as f32)
        && inked() < MOST_CLASSIC_INK
        && lines::crosses(&colours)
            .cells
            .iter()
            .zip(&noise.cells)
            .all(|(&paint, &noise)| paint == Paint::Paper || noise > NOISE / 2.0)
}

/// Whether a picture of greys is drawn in lines. The valleys of a heightmap are faint beside the rise of its land.
pub fn is_line_drawing(picture: &Picture) -> bool {
    let colours = small(picture);
    let contrasts = line_contrasts(&colours, darkness);
    let paper = colours.map(brightness).closed(5);
    let Some(pen) = quantile(contrasts.cells.iter().copied(), 0.997).filter(|&pen| pen > 0.06) else {
        return false;
    };
    // A lamp's light changes slowly, and so is left out.
    let (reach, inked) = (
        (colours.width.max(colours.height) / 16).max(2),
        strokes(&contrasts.map(|contrast| contrast > 0.45 * pen)),
    );
    let rise = |cell: usize| {
        let (x, y) = paper.place(cell);
        let bend = |right, down| {
            (paper.at(x - right, y - down) + paper.at(x + right, y + down) - 2.0 * paper.at(x, y)).abs()
        };
        bend(reach, 0).max(bend(0, reach)) / paper.at(x, y).max(0.3)
    };
    let [relief, light] = [&rise as &dyn Fn(usize) -> f32, &|cell| paper.cells[cell]]
        .map(|value| quantile((0..paper.cells.len()).step_by(5).map(value), 0.5).unwrap_or(0.0));
    let fraction = |greys: std::ops::Range<f32>| paper.map(|light| greys.contains(&light)).fraction();
    // A print may have a black sea, but has few greys.
    let is_print =
        inked.fraction() > 0.03 && pen > 0.6 && fraction(0.3..0.7) < 0.25 && fraction(0.7..2.0) > 0.25;
    (is_print || light > 0.35 && inked.fraction() > LEAST_DRAWING_INK && pen > 4.0 * relief)
        && colours.width.min(colours.height) >= SMALLEST
}

/// Whether it is a painting on paper whose green land darkens by degrees, with next to nothing drawn on it.
pub fn is_in_washes(picture: &Picture, view: &View) -> bool {
    if !view.is_lit() {
        return false;
    }
    let [_, colours] = view.inside(picture);
    let calm = colours.blurred(2);
    let hues = calm.map(hue);
    let land = hues.map(|hue| hue == Hue::Green).joined(4, |one, other| one && other);
    let (green, rest) = (
        land.fraction(),
        hues.map(|hue| matches!(hue, Hue::Other | Hue::Grey)).joined(2, |one, other| one && other).fraction(),
    );
    let cells = || (0..land.cells.len()).step_by(3).filter(|&cell| land.cells[cell]);
    let light =
        |fraction| quantile(cells().map(|cell| brightness(calm.cells[cell])), fraction).unwrap_or(0.0);
    let step = |cell: usize| {
        let (x, y) = calm.place(cell);
        difference(calm.at(x - 3, y - 3), calm.at(x + 3, y + 3))
    };
    let sharpest = quantile(cells().map(step), 0.985).unwrap_or(1.0);
    let inked = || strokes(&line_contrasts(&colours, pen_contrast).map(|contrast| contrast > 0.3)).fraction();
    green > 0.05
        && rest < 0.1 * green
        && light(0.9) - light(0.1) > 0.1
        && sharpest < 0.11
        && inked() < MOST_WASH_INK
}
