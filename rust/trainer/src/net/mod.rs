//! Trains the reader's net. It sees no real map, so that one net serves every fold of a score.

mod descent;
mod examples;
mod gradient;
mod kernels;

use descent::Descent;
use examples::Source;
use fastrand::Rng;
use imagemap_drawing::net::layer::{CHANNELS, Layer, Shape};
use imagemap_drawing::net::{Net, PLAN};
use rayon::prelude::*;

/// The seeds of the generated maps that the net learns from.
const SEEDS: std::ops::Range<u64> = 10_000..10_700;
const STEPS: usize = 7000;
const BATCH: usize = 4;
/// The learning rates rise over this many steps, and fall to zero over this last fraction of the steps.
const WARM_UP: f32 = 50.0;
const COOL_DOWN: f32 = 0.7;
/// The variance of an initial weight, times the fan-in.
const FIRST_VARIANCE: f32 = 1.5;
const STEPS_A_REPORT: usize = 250;

fn untrained(rng: &mut Rng) -> Net {
    let layer = |(shape, _): (Shape, _)| {
        let rows = shape.taps() * CHANNELS;
        let most = (3.0 * FIRST_VARIANCE / rows as f32).sqrt();
        let weights = (0..rows).map(|_| [0; CHANNELS].map(|_| most * (2.0 * rng.f32() - 1.0))).collect();
        Layer { weights, bias: [0.0; CHANNELS] }
    };
    Net { layers: PLAN.map(layer).into() }
}

pub fn trained() -> Net {
    let sources: Vec<_> = SEEDS.into_par_iter().map(Source::of).collect();
    let (mut rng, mut lost) = (Rng::with_seed(1), 0.0);
    let mut net = untrained(&mut rng);
    let mut descent = Descent::new(&net);
    for step in 1..=STEPS {
        let of_one =
            |mut rng: Rng| gradient::of(&net, &sources[rng.usize(..sources.len())].example(&mut rng));
        let (losses, gradients): (Vec<f32>, Vec<_>) =
            [0; BATCH].map(|_| rng.fork()).into_par_iter().map(of_one).unzip();
        let pace = (step as f32 / WARM_UP).min((1.0 - step as f32 / STEPS as f32) / COOL_DOWN).min(1.0);
        descent.step(&mut net, &gradients, pace);
        lost += losses.iter().sum::<f32>() / (BATCH * STEPS_A_REPORT) as f32;
        if step % STEPS_A_REPORT == 0 {
            println!("Step {step} of {STEPS}: the loss is {:.3}.", std::mem::take(&mut lost));
        }
    }
    net
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maps::Label;
    use imagemap_drawing::net::input::samples;
    use imagemap_drawing::{CELLS, Ink};

    #[test]
    fn each_layers_gradient_is_the_slope_of_the_loss() {
        const NUDGE: f32 = 2e-3;
        let mut rng = Rng::with_seed(1);
        let (net, example) = (untrained(&mut rng), Source::of(0).example(&mut rng));
        for (number, derived) in gradient::of(&net, &example).1.iter().enumerate() {
            let slopes = derived.weights.as_flattened();
            let steepness = slopes.iter().map(|slope| slope * slope).sum::<f32>().sqrt();
            let [less, more] = [-NUDGE, NUDGE].map(|nudge| {
                let mut net = net.clone();
                let weights = net.layers[number].weights.as_flattened_mut().iter_mut();
                weights.zip(slopes).for_each(|(weight, slope)| *weight += nudge * slope / steepness);
                gradient::of(&net, &example).0
            });
            let measured = (more - less) / (2.0 * NUDGE);
            assert!((measured / steepness - 1.0).abs() < 0.05, "layer {number}: {measured} for {steepness}");
        }
    }

    #[test]
    fn the_shipped_net_finds_the_water_of_maps_that_it_has_not_seen() {
        let mut verdicts = Vec::new();
        for (picture, labels) in (0..20).map(crate::generated::map) {
            let (colours, mut rng) = (picture.resized(CELLS), Rng::with_seed(1));
            let points =
                [0; 100].map(|_| [colours.width, colours.height].map(|side| side as f32 * rng.f32()));
            let answers = Net::shipped().answers(&samples(&colours, &Ink::of(&colours)), &points);
            verdicts.extend(points.iter().zip(answers).map(|(point, answer)| {
                let [x, y] = point.map(|axis| axis as i32 * labels.width / colours.width);
                (answer[0] > 0.0) == (labels.at(x, y) == Label::Water)
            }));
        }
        let right = verdicts.iter().filter(|&&is_right| is_right).count();
        assert!(right * 100 > verdicts.len() * 85, "{right} of {}", verdicts.len());
    }
}
