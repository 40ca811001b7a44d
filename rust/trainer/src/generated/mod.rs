//! Generated maps, which teach what few real ones show: the manual's colours, bare outlines, titles and contours.

mod furniture;
mod pen;
mod shading;
mod symbols;
mod terrain;
mod washes;

use crate::maps::Label;
use fastrand::Rng;
use imagemap_drawing::Picture;
use imagemap_grid::Plane;
use imagemap_tools::noise::{lattice, noise};
use pen::Pen;
use terrain::Terrain;

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// Peaks and trees in ink, on bare paper or over a wash.
    Symbols,
    /// The manual's colours.
    Colours,
    Outline,
    Contours,
}

/// A generated map, with the true label of each of its pixels.
pub fn map(seed: u64) -> (Picture, Plane<Label>) {
    let mut rng = Rng::with_seed(seed);
    let style = match seed % 20 {
        0..=11 => Style::Symbols,
        12..=16 => Style::Colours,
        17..=18 => Style::Outline,
        _ => Style::Contours,
    };
    // A small picture stands for a broad pen, or a close-up.
    let (longer, shape) =
        (if rng.f32() < 0.6 { 768.0 } else { 360.0 + 400.0 * rng.f32() }, 0.6 + 0.38 * rng.f32());
    let size = if rng.f32() < 0.7 {
        (longer as i32, (shape * longer) as i32)
    } else {
        ((shape * longer) as i32, longer as i32)
    };
    let terrain = Terrain::new(size, style, &mut rng);
    let mut pen = Pen::new(size, rng.fork());
    let is_coloured = style == Style::Colours || style == Style::Symbols && rng.f32() < 0.3;
    washes::paint(&mut pen, &terrain, is_coloured, style == Style::Colours);
    if style != Style::Colours && !is_coloured {
        shading::add(&mut pen, &terrain, style == Style::Symbols);
    }
    if style != Style::Colours || rng.f32() < 0.7 {
        symbols::coast(&mut pen, &terrain, style);
    }
    if style == Style::Symbols || style == Style::Colours && rng.f32() < 0.35 {
        symbols::peaks_and_trees(&mut pen, &terrain);
        symbols::rivers_and_roads(&mut pen, &terrain);
    }
    furniture::add(&mut pen, &terrain, style == Style::Symbols);

    // Half are photographed, under a lamp and with a shadow.
    let (is_photo, seed, grain) = (rng.bool(), seed as i64, 0.025 * rng.f64() * rng.f64());
    let (warmth, fall, level) = (rng.f32() * 0.3 - 0.08, rng.f32() * 0.22, 0.65 + 0.3 * rng.f32());
    let (drawn, creases) = (pen.finish(), rng.i32(1..5));
    let drawn = if rng.f32() < 0.3 { drawn.blurred(1) } else { drawn };
    let picture = Picture::new(size, is_photo, |x, y| {
        if !is_photo {
            return Some(drawn.at(x, y));
        }
        let light =
            level * (1.0 + fall * noise(f64::from(x) / 500.0, f64::from(y) / 500.0, seed, creases) as f32);
        let (lamp, speck) =
            ([1.0, 1.0 - 0.4 * warmth, 1.0 - warmth], (grain * lattice(x.into(), y.into(), seed)) as f32);
        Some(
            [0, 1, 2]
                .map(|channel| (drawn.at(x, y)[channel] * lamp[channel] * light + speck).clamp(0.0, 1.0)),
        )
    });
    (picture, terrain.labels)
}
