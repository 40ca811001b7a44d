//! Moves the net down its gradient: the weights by Muon, which orthogonalises each step, and the biases by their sign.

use super::kernels::{add_outer_products, add_products};
use imagemap_drawing::net::Net;
use imagemap_drawing::net::layer::{CHANNELS, Cell, Layer, add_scaled};

const MOMENTUM: f32 = 0.9;
const RATE: f32 = 0.015;
const BIAS_RATE: f32 = 0.0005;
/// The last layer's learning rate, against 1 for the others. Only a few of its channels are used.
const LAST_RATE: f32 = 0.5;
const DECAY: f32 = 0.03;
/// Muon's polynomial, which brings all singular values near 1 when it is applied repeatedly.
const POLYNOMIAL: [f32; 3] = [3.4445, -4.775, 2.0315];
const ROUNDS: usize = 5;

fn norm<'a>(values: impl IntoIterator<Item = &'a f32>) -> f32 {
    values.into_iter().map(|value| value * value).sum::<f32>().sqrt() + 1e-12
}

fn scaled(rows: &[Cell], factor: f32) -> Vec<Cell> {
    rows.iter().map(|row| row.map(|value| factor * value)).collect()
}

/// By Newton–Schulz iteration.
fn orthogonalised(rows: &[Cell]) -> Vec<Cell> {
    let links = Vec::from_iter((0..rows.len()).map(|row| [row; 2]));
    (0..ROUNDS).fold(scaled(rows, 1.0 / norm(rows.as_flattened())), |rows, _| {
        let mut gram = [[0.0; CHANNELS]; CHANNELS];
        add_outer_products(&mut gram, [&rows; 2], &links);
        let (mut factor, mut next) = (scaled(&gram, POLYNOMIAL[1]), scaled(&rows, POLYNOMIAL[0]));
        add_products(&mut factor, &scaled(&gram, POLYNOMIAL[2]), &links[..CHANNELS], &gram);
        add_products(&mut next, &rows, &links, &factor);
        next
    })
}

pub struct Descent {
    momenta: Vec<Layer>,
}

impl Descent {
    pub fn new(net: &Net) -> Descent {
        let still = |layer: &Layer| Layer { weights: scaled(&layer.weights, 0.0), bias: [0.0; CHANNELS] };
        Descent { momenta: net.layers.iter().map(still).collect() }
    }

    /// Takes a gradient for each example. `pace` is the fraction of the full rates.
    pub fn step(&mut self, net: &mut Net, gradients: &[Vec<Layer>], pace: f32) {
        // So that one odd example cannot outweigh the others.
        let scales = Vec::from_iter(gradients.iter().map(|gradient| {
            1.0 / norm(gradient.iter().flat_map(|layer| layer.weights.as_flattened())).max(1.0)
        }));
        let last = net.layers.len() - 1;
        for (number, (layer, momentum)) in net.layers.iter_mut().zip(&mut self.momenta).enumerate() {
            let mut sum = scaled(&layer.weights, 0.0);
            momentum.bias = momentum.bias.map(|value| MOMENTUM * value);
            for (gradient, &fraction) in gradients.iter().zip(&scales) {
                sum.iter_mut()
                    .zip(&gradient[number].weights)
                    .for_each(|(sum, weights)| add_scaled(sum, fraction, weights));
                add_scaled(&mut momentum.bias, fraction, &gradient[number].bias);
            }
            for (row, sum) in momentum.weights.iter_mut().zip(&mut sum) {
                *row = std::array::from_fn(|channel| MOMENTUM * row[channel] + sum[channel]);
                add_scaled(sum, MOMENTUM, row);
            }
            let rate = pace * RATE * if number == last { LAST_RATE } else { 1.0 };
            for (row, step) in layer.weights.iter_mut().zip(orthogonalised(&sum)) {
                *row = std::array::from_fn(|channel| {
                    row[channel] - rate * (step[channel] + DECAY * row[channel])
                });
            }
            let signs = momentum.bias.map(|value| if value == 0.0 { 0.0 } else { value.signum() });
            add_scaled(&mut layer.bias, -pace * BIAS_RATE, &signs);
        }
    }
}
