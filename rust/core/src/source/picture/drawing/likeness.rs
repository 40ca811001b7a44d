//! Whether a picture is a drawing of things, and not a painting whose brightness is height.

use super::feature::{Ground, Stroke};
use super::paints::{self, Paint, USUAL, difference};
use super::style::Style;
use super::understand;
use crate::source::decode::{Pixels, is_opaque};
use crate::source::picture::photo;
use crate::source::plane::Rgb;

const LOOKS_PER_SIDE: i32 = 96;
/// In pixels. A smaller picture has no room for outlines, or for a mountain.
const SMALLEST: i32 = 100;

/// The paints at some places, each with whether the colour is the same a little further on.
fn looks(pixels: &Pixels) -> Vec<(Paint, bool)> {
    let (width, height) = pixels.size();
    let colour = |x: i32, y: i32| -> Option<Rgb> {
        let colour = pixels.at(x.min(width - 1), y.min(height - 1));
        is_opaque(colour).then(|| [0, 1, 2].map(|channel| f32::from(colour[channel]) / 65535.0))
    };
    let step = (width.max(height) / 150).max(2);
    let look = |look: i32| {
        let (x, y) = (
            (look % LOOKS_PER_SIDE) * width / LOOKS_PER_SIDE,
            (look / LOOKS_PER_SIDE) * height / LOOKS_PER_SIDE,
        );
        let (own, slack) = (colour(x, y)?, if pixels.lossy { 0.03 } else { 0.005 });
        let is_flat = [(step, 0), (0, step)]
            .iter()
            .all(|to| colour(x + to.0, y + to.1).is_some_and(|other| difference(own, other) < slack));
        Some((paints::name(own, USUAL), is_flat))
    };
    (0..LOOKS_PER_SIDE * LOOKS_PER_SIDE).filter_map(look).collect()
}

fn share<T>(all: &[T], test: impl Fn(&T) -> bool) -> f32 {
    all.iter().filter(|&own| test(own)).count() as f32 / all.len().max(1) as f32
}

/// Flat colours, of which some are neither blue nor bright green.
fn is_flat_drawing(pixels: &Pixels, looks: &[(Paint, bool)]) -> bool {
    let land: Vec<_> = looks.iter().filter(|look| !matches!(look.0, Paint::Blue | Paint::White)).collect();
    let has_more = share(looks, |look| look.1 && !matches!(look.0, Paint::Blue | Paint::Green)) > 0.005;
    let is_one_colour = looks.iter().all(|look| look.0 == looks[0].0);
    let is_outline = share(looks, |look| look.0 == Paint::White) > 0.5 && land.len() * 8 < looks.len();
    !is_one_colour && (is_outline || has_more && share(&land, |look| look.1) > 0.5 && !pixels.is_all_grey())
}

/// Thin dark lines on what is otherwise light, as a scan or a photo in black and white has them.
fn has_pen_lines(pixels: &Pixels) -> bool {
    let (width, height) = pixels.size();
    let (grey, step) =
        (|x: i32, y: i32| pixels.at(x.clamp(0, width - 1), y)[1], (width.max(height) / 100).max(4));
    let is_line = |x: i32, y: i32| grey(x, y) < grey(x - step, y).min(grey(x + step, y)) / 3 * 2;
    let rows = Vec::from_iter((0..LOOKS_PER_SIDE).map(|row| row * height / LOOKS_PER_SIDE));
    let is_light = |&y: &i32| (0..width).filter(|&x| grey(x, y) < u16::MAX / 3).count() < width as usize / 8;
    share(&rows, is_light) > 0.9 && share(&rows, |&y| (0..width).any(|x| is_line(x, y))) > 0.15
}

/// Its style, if it is one.
pub fn as_drawing(pixels: &Pixels) -> Option<Style> {
    let (width, height) = pixels.size();
    let looks = looks(pixels);
    let is_photo_like = photo::is_likely(pixels);
    let is_flat = is_flat_drawing(pixels, &looks);
    let has_colours =
        |paints: &[Paint]| paints.iter().all(|&paint| share(&looks, |look| look.0 == paint) > 0.003);
    let is_penned = || (pixels.lossy || pixels.is_all_grey()) && has_pen_lines(pixels);
    if width.max(height) < SMALLEST
        || !(is_flat || is_photo_like || is_penned() || has_colours(&[Paint::Yellow, Paint::Ink]))
    {
        return None;
    }
    let style = Style::of(pixels);
    let (paints, is_parchment) = style.paints(pixels, &[]);
    let features = understand(&paints, is_parchment);
    let cells: Vec<_> =
        (0..paints.cells.len()).filter(|&cell| features.grounds.cells[cell].is_land()).collect();
    let of_land = |test: &dyn Fn(usize) -> bool| share(&cells, |&cell| test(cell));
    let is_outline =
        of_land(&|cell| paints.cells[cell].is_blank() && features.grounds.cells[cell] == Ground::Grass) > 0.4;
    if pixels.is_all_grey() {
        return is_outline.then_some(style);
    }
    // A painting on paper may have a brown hill and some pencil too.
    let has_things = is_outline
        || is_parchment
        || !features.treasures.is_empty()
        || of_land(&|cell| matches!(features.strokes.cells[cell], Some(Stroke::Mark(_)))) > 0.003
        || of_land(&|cell| features.grounds.cells[cell] == Ground::Sand) > 0.04
            && of_land(&|cell| features.grounds.cells[cell] == Ground::Grass) > 0.1;
    let has_more = (0..paints.cells.len()).any(|cell| {
        features.strokes.cells[cell].is_some()
            || matches!(features.grounds.cells[cell], Ground::Forest | Ground::River)
    });
    let is_inked = is_photo_like && has_more && of_land(&|cell| paints.cells[cell] == Paint::Ink) > 0.01;
    let is_sharp = is_photo_like || share(&looks, |look| look.0 == Paint::Ink) < 0.03;
    let is_coast = |&cell: &usize| paints.sides(cell).any(|next| features.grounds.cells[next] == Ground::Sea);
    let coast: Vec<_> = cells.iter().copied().filter(is_coast).collect();
    let has_beach = share(&coast, |&cell| features.grounds.cells[cell] == Ground::Sand) > 0.5;
    // A camera's JPEG makes a wash look flat.
    let is_flat = is_flat && !style.is_from_a_camera;
    (!cells.is_empty() && (is_flat || (is_sharp || has_beach) && (has_things || is_inked))).then_some(style)
}
