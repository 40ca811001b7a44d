//! What the net sees of a drawing.

use super::layer::Cell;
use crate::features::tone;
use crate::ink::Ink;
use imagemap_grid::{Plane, Rgb, median};

/// Brightness, blue and green against the picture's usual tone; blue itself; ink, steps of colour and long lines; and 1.
pub type Sample = [f32; 8];

/// Factors that bring each channel to about the same spread.
const GAINS: Sample = [3.0, 4.0, 6.0, 2.0, 2.0, 2.0, 2.0, 1.0];
/// The picture's tones are sampled at every Nth cell.
pub(super) const STRIDE: usize = 37;
const CORNERS: [(i32, i32); 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];

fn halved((width, height): (i32, i32)) -> (i32, i32) {
    ((width + 1) / 2, (height + 1) / 2)
}

/// Takes one sample for each square of two by two cells.
pub fn samples(colours: &Plane<Rgb>, ink: &Ink) -> Plane<Sample> {
    let usual = median(colours.cells.iter().step_by(STRIDE).map(|&colour| tone(colour))).unwrap_or_default();
    Plane::from_fn(halved(colours.size()), |x, y| {
        let mut sample = [0.0; 8];
        for (x, y) in CORNERS.map(|(right, down)| (2 * x + right, 2 * y + down)) {
            let (here, strength) = (tone(colours.at(x, y)), ink.strength.at(x, y));
            let [light, blue, green] = [0, 1, 2].map(|part| here[part] - usual[part]);
            let line = strength * f32::from(ink.lines.at(x, y));
            let values = [light, blue, green, here[1], strength, ink.step.at(x, y), line, 1.0];
            (0..8).for_each(|channel| sample[channel] += GAINS[channel] * values[channel] / 4.0);
        }
        sample
    })
}

/// Puts two by two samples into each cell of the first layer's input.
pub fn folded(size: (i32, i32), sample: impl Fn(i32, i32) -> Sample + Sync) -> Plane<Cell> {
    Plane::from_fn(halved(size), |x, y| {
        let four = CORNERS.map(|(right, down)| sample(2 * x + right, 2 * y + down));
        four.as_flattened().try_into().expect("four samples fill a cell")
    })
}
