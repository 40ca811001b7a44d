//! What the net says of each region, and how far that counts beside the trees.

use super::{ANSWERS, Net, input};
use crate::features::tone;
use crate::ink::Ink;
use crate::regions::Regions;
use imagemap_grid::{Plane, Rgb, lerp, median};

/// The net's weight in the odds of water, for a drawing in one pen. The trees know real maps' colours better, so it
/// falls to 0 as the hues' mean distance from the usual hue grows to `COLOURFUL`.
const WATER_WEIGHT: f32 = 0.7;
const COLOURFUL: f32 = 0.15;
const KIND_WEIGHT: f32 = 0.3;
/// The limit on the net's log-odds. It has seen only generated maps, so it is overconfident on real ones.
const SUREST: f32 = 6.0;

pub struct Opinion {
    answers: Vec<[f32; ANSWERS]>,
    water_weight: f32,
}

fn spread_of_hues(colours: &Plane<Rgb>) -> f32 {
    let tones = colours.cells.iter().step_by(input::STRIDE).map(|&colour| tone(colour));
    let ([_, blue, green], count) = (median(tones.clone()).unwrap_or_default(), tones.len());
    tones.map(|tone| (tone[1] - blue).abs() + (tone[2] - green).abs()).sum::<f32>() / count as f32
}

impl Opinion {
    pub fn of(colours: &Plane<Rgb>, ink: &Ink, regions: &Regions) -> Opinion {
        let centres = regions.each(|region| regions.all[region].centre);
        Opinion {
            answers: Net::shipped().answers(&input::samples(colours, ink), &centres),
            water_weight: WATER_WEIGHT * (1.0 - spread_of_hues(colours) / COLOURFUL).max(0.0),
        }
    }

    /// Blends the trees' log-odds of water with the net's.
    pub fn water(&self, region: usize, odds: f32) -> f32 {
        lerp(odds, self.answers[region][0].clamp(-SUREST, SUREST), self.water_weight)
    }

    /// The same for one of [`KINDS`](crate::KINDS).
    pub fn kind(&self, region: usize, kind: usize, odds: f32) -> f32 {
        let [_, grass, kinds @ ..] = self.answers[region];
        let others = (0..kinds.len()).filter(|&other| other != kind).map(|other| kinds[other]).chain([grass]);
        let against: f32 = others.map(|score| (score - kinds[kind]).exp()).sum();
        lerp(odds, -against.ln().clamp(-SUREST, SUREST), KIND_WEIGHT)
    }
}
