//! The net's loss on one example, and its gradient by backpropagation.

use super::examples::Example;
use super::kernels::{add_outer_products, add_products};
use crate::maps::Label;
use imagemap_drawing::net::layer::{CHANNELS, Cell, Layer, add_scaled};
use imagemap_drawing::net::{ANSWERS, Net, PLAN, merged};
use imagemap_grid::Plane;

/// The weight of the loss for the kind of land, against 1 for wet or dry.
const KIND_WEIGHT: f32 = 0.4;

fn zeros(like: &Plane<Cell>) -> Plane<Cell> {
    Plane { cells: vec![[0.0; CHANNELS]; like.cells.len()], ..*like }
}

/// The mean cross-entropy, and its gradient for each answer.
fn loss(answers: &Plane<Cell>, example: &Example) -> (f32, Plane<Cell>) {
    let (mut loss, mut slopes) = (0.0, zeros(answers));
    let total: f32 = example.truth.cells.iter().map(|cell| cell.1).sum();
    for ((slope, answer), &(label, weight)) in
        slopes.cells.iter_mut().zip(&answers.cells).zip(&example.truth.cells)
    {
        let (fraction, wet) = (weight / total, 1.0 / (1.0 + (-answer[0]).exp()));
        slope[0] = fraction * (wet - f32::from(label == Label::Water));
        loss -= fraction * if label == Label::Water { wet } else { 1.0 - wet }.max(1e-9).ln();
        if label != Label::Water {
            let highest = answer[1..ANSWERS].iter().copied().fold(f32::MIN, f32::max);
            let powers: [f32; ANSWERS] = std::array::from_fn(|kind| (answer[kind] - highest).exp());
            let sum: f32 = powers[1..].iter().sum();
            for kind in 1..ANSWERS {
                slope[kind] =
                    KIND_WEIGHT * fraction * (powers[kind] / sum - f32::from(kind == label as usize));
            }
            loss -= KIND_WEIGHT * fraction * (powers[label as usize] / sum).max(1e-9).ln();
        }
    }
    (loss, slopes)
}

pub fn of(net: &Net, example: &Example) -> (f32, Vec<Layer>) {
    let outputs = net.outputs(&example.input, add_products);
    let (loss, mut slopes) = loss(&outputs[PLAN.len() - 1], example);
    let (mut gradient, mut skipped) = (Vec::new(), vec![None::<Plane<Cell>>; PLAN.len()]);
    for (number, (shape, skip)) in PLAN.into_iter().enumerate().rev() {
        let before = if number == 0 { &example.input } else { &outputs[number - 1] };
        let merged = skip.map(|skip| merged(before, &outputs[skip]));
        let (input, weights) = (merged.as_ref().unwrap_or(before), &net.layers[number].weights);
        let mut derived = Layer { weights: vec![[0.0; CHANNELS]; weights.len()], bias: [0.0; CHANNELS] };
        slopes.cells.iter().for_each(|slope| add_scaled(&mut derived.bias, 1.0, slope));
        let mut earlier = (number > 0).then(|| skipped[number - 1].take().unwrap_or_else(|| zeros(input)));
        for (tap, matrix) in weights.chunks(CHANNELS).enumerate() {
            let mut links = shape.links(input.size(), tap);
            add_outer_products(&mut derived.weights[tap * CHANNELS..], [&slopes.cells, &input.cells], &links);
            if let Some(earlier) = &mut earlier {
                let transposed: [Cell; CHANNELS] =
                    std::array::from_fn(|row| std::array::from_fn(|column| matrix[column][row]));
                links.iter_mut().for_each(|link| link.reverse());
                add_products(&mut earlier.cells, &slopes.cells, &links, &transposed);
            }
        }
        gradient.push(derived);
        let Some(earlier) = earlier else { break };
        slopes = earlier;
        if let Some(skip) = skip {
            let fine = std::mem::replace(&mut slopes, zeros(before));
            for (cell, slope) in fine.cells.iter().enumerate() {
                let (x, y) = fine.place(cell);
                add_scaled(&mut slopes.cells[(y / 2 * before.width + x / 2) as usize], 1.0, slope);
            }
            skipped[skip] = Some(fine);
        }
        for (slope, output) in slopes.cells.iter_mut().zip(&before.cells) {
            for channel in 0..CHANNELS {
                slope[channel] = if output[channel] > 0.0 { slope[channel] } else { 0.0 };
            }
        }
    }
    gradient.reverse();
    (loss, gradient)
}
