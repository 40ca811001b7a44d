//! The net as a file, with a byte for each weight.

use super::Net;
use super::layer::{CHANNELS, Cell, Layer};
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

#[derive(Serialize, Deserialize)]
struct Stored {
    /// The quantisation step: the real value of a stored weight of 1.
    step: f32,
    weights: Vec<[i8; CHANNELS]>,
    bias: Cell,
}

impl Net {
    pub fn shipped() -> &'static Net {
        static NET: LazyLock<Net> = LazyLock::new(|| {
            let stored: Vec<Stored> =
                postcard::from_bytes(include_bytes!("../../net.bin")).expect("the trainer wrote it");
            let layer = |packed: &Stored| Layer {
                weights: packed
                    .weights
                    .iter()
                    .map(|row| row.map(|steps| packed.step * f32::from(steps)))
                    .collect(),
                bias: packed.bias,
            };
            Net { layers: stored.iter().map(layer).collect() }
        });
        &NET
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let stored = |layer: &Layer| {
            let largest =
                layer.weights.as_flattened().iter().fold(0.0, |most, weight| weight.abs().max(most));
            let step = largest / f32::from(i8::MAX);
            let weights =
                layer.weights.iter().map(|row| row.map(|weight| (weight / step).round() as i8)).collect();
            Stored { step, weights, bias: layer.bias }
        };
        postcard::to_stdvec(&Vec::from_iter(self.layers.iter().map(stored))).expect("it is plain data")
    }
}
