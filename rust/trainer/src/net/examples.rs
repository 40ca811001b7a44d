//! Generated maps as the net learns them, each time at another size and in other tones.

use crate::generated;
use crate::maps::Label;
use fastrand::Rng;
use imagemap_drawing::net::input::{Sample, folded, samples};
use imagemap_drawing::net::layer::Cell;
use imagemap_drawing::{CELLS, Ink};
use imagemap_grid::{Plane, lerp};

/// Samples are quantised to bytes, with this many steps to 1.
const STEPS: f32 = 40.0;
/// The least and the most that a map is scaled by.
const ZOOM: [f32; 2] = [0.6, 1.15];
/// A crop keeps at least this fraction of a side, and up to this much more. Often that is all of it.
const LEAST_KEPT: f32 = 0.65;
const MORE_KEPT: f32 = 0.6;
/// Each channel is scaled by up to this much more or less.
const GAIN: f32 = 0.4;
const FRACTION_IN_GREY: f32 = 0.2;
/// The channels of a sample that have hues, and the one that has ink.
const HUES: std::ops::Range<usize> = 1..4;
const INK: usize = 4;
/// The weight of blank paper, which is plentiful and easy, against 1 for a place with ink nearby.
const BLANK_WEIGHT: f32 = 0.4;
const NEAR_INK: i32 = 6;

pub struct Example {
    pub input: Plane<Cell>,
    /// The label and the weight of each answer.
    pub truth: Plane<(Label, f32)>,
}

pub struct Source {
    samples: Plane<[i8; 8]>,
    /// Each label, and whether ink is near.
    truth: Plane<(Label, bool)>,
}

impl Source {
    pub fn of(seed: u64) -> Source {
        let (picture, labels) = generated::map(seed);
        let colours = picture.resized(CELLS);
        let samples = samples(&colours, &Ink::of(&colours));
        let near_ink = samples.map(|sample| sample[INK] > 0.5).joined(NEAR_INK, |one, other| one || other);
        let truth = Plane::from_fn(samples.size(), |x, y| {
            let label = labels.at(x * labels.width / samples.width, y * labels.height / samples.height);
            (label, near_ink.at(x, y))
        });
        Source { samples: samples.map(|sample| sample.map(|value| (STEPS * value).round() as i8)), truth }
    }

    pub fn example(&self, rng: &mut Rng) -> Example {
        let (zoom, is_mirrored) = (lerp(ZOOM[0], ZOOM[1], rng.f32()), rng.bool());
        let [across, down] = [self.samples.width, self.samples.height].map(|side| {
            let kept = side as f32 * (LEAST_KEPT + rng.f32() * MORE_KEPT).min(1.0);
            let start = rng.f32() * (side as f32 - kept);
            Vec::from_iter((0..(kept * zoom) as i32).map(|step| start + step as f32 / zoom))
        });
        let across = if is_mirrored { across.into_iter().rev().collect() } else { across };
        let place = |x: i32, y: i32| {
            [(&across, x), (&down, y)].map(|(steps, step)| steps[(step as usize).min(steps.len() - 1)])
        };
        let mut gains: Sample = [0; 8].map(|_| (1.0 + GAIN * (2.0 * rng.f32() - 1.0)) / STEPS);
        if rng.f32() < FRACTION_IN_GREY {
            gains[HUES].fill(0.0);
        }
        let input = folded((across.len() as i32, down.len() as i32), |x, y| {
            let ([x, y], mut sample) = (place(x, y), [0.0; 8]);
            let (left, top) = (x as i32, y as i32);
            let (right, low) = (x - left as f32, y - top as f32);
            for (row, height) in [(top, 1.0 - low), (top + 1, low)] {
                for (column, width) in [(left, 1.0 - right), (left + 1, right)] {
                    let source_sample = self.samples.at(column, row);
                    for channel in 0..8 {
                        sample[channel] +=
                            width * height * gains[channel] * f32::from(source_sample[channel]);
                    }
                }
            }
            sample
        });
        let truth = Plane::from_fn(((input.width + 1) / 2, (input.height + 1) / 2), |x, y| {
            let [x, y] = place(4 * x + 2, 4 * y + 2);
            let (label, is_near_ink) = self.truth.at(x as i32, y as i32);
            (label, if is_near_ink { 1.0 } else { BLANK_WEIGHT })
        });
        Example { input, truth }
    }
}
