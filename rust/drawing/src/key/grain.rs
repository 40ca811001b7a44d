//! Takes out what the tools have left: the grain of crayon, noise, and soft edges.

use crate::paints::{Hsv, difference};
use imagemap_grid::{Plane, Rgb, brightness, quantile};

/// The typical brightness change between a cell and its neighbours, from 0 to 1, above which paint is grainy.
const GRAINY: f32 = 0.014;
/// The least colour difference, from 0 to 1, across an edge that is sharpened.
const LEAST_EDGE_CONTRAST: f32 = 0.15;

/// Whether paint changes from one cell to the next.
pub fn is_grainy(colours: &Plane<Rgb>) -> bool {
    let calm = colours.blurred(1);
    let painted = (0..calm.cells.len()).step_by(7).filter(|&cell| Hsv::of(calm.cells[cell]).chroma > 0.12);
    let grains = painted.map(|cell| (brightness(colours.cells[cell]) - brightness(calm.cells[cell])).abs());
    quantile(grains, 0.6).is_some_and(|grain| grain > GRAINY)
}

/// The densest pigment nearby counts most, so that the paper between its grains does not make it paler.
pub fn without_grain(colours: &Plane<Rgb>) -> Plane<Rgb> {
    let ink = colours.map(|colour| Hsv::of(colour).is_ink());
    let near_ink = ink.joined(1, |one, other| one || other);
    let weighted = colours.like(|cell| {
        let colour @ [red, green, blue] = colours.cells[cell];
        let density = 1.03 - colour.into_iter().fold(1.0, f32::min);
        let weight = density * density * if near_ink.cells[cell] { 1e-3 } else { 1.0 };
        [red * weight, green * weight, blue * weight, weight]
    });
    let sums = weighted.joined(2, |one, other| [0, 1, 2, 3].map(|part| one[part] + other[part]));
    colours.like(|cell| match sums.cells[cell] {
        _ if ink.cells[cell] => colours.cells[cell],
        [red, green, blue, weight] => [red, green, blue].map(|channel| channel / weight),
    })
}

/// Snaps a cell that blends two neighbours to the nearer one, so that blue fading into yellow makes no green.
pub fn sharpened(colours: &Plane<Rgb>, reach: i32) -> Plane<Rgb> {
    Plane::from_fn(colours.size(), |x, y| {
        let centre = colours.at(x, y);
        let mut best = (LEAST_EDGE_CONTRAST, centre);
        for far in 1..=reach {
            for (right, down) in [(far, 0), (0, far)] {
                let (one, other) = (colours.at(x - right, y - down), colours.at(x + right, y + down));
                let contrast = difference(one, other);
                if contrast <= best.0 {
                    continue;
                }
                let dot = |colour: Rgb| {
                    (0..3).map(|part| (colour[part] - one[part]) * (other[part] - one[part])).sum::<f32>()
                };
                let fraction = (dot(centre) / dot(other)).clamp(0.0, 1.0);
                let mixed = [0, 1, 2].map(|part| one[part] + fraction * (other[part] - one[part]));
                if (0.08..0.92).contains(&fraction) && difference(centre, mixed) < 0.2 * contrast {
                    best = (contrast, if fraction < 0.5 { one } else { other });
                }
            }
        }
        best.1
    })
}
