//! Resamples the files to a map's columns, a window at a time.

use super::classes::Ballots;
use super::heights;
use super::sources::Located;
use super::warp::Warp;
use crate::earth::Frame;
use crate::legend::{Ground, Legend, NO_CLASS};
use crate::message::Result;
use crate::request::Interpolation;
use crate::terrain::Window;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

/// The elevation of a column that no file reaches. One that a file has no value for is NaN.
pub const OUTSIDE: f32 = f32::INFINITY;

const MOST_UNKNOWN_CODES: usize = 20;

/// What a map is made from.
#[derive(Clone)]
pub struct Inputs {
    pub elevation: Vec<Arc<Located>>,
    pub cover: Vec<Arc<Located>>,
    pub legend: Option<Arc<Legend>>,
    pub interpolation: Interpolation,
}

pub struct Sampler {
    pub size: (i32, i32),
    pub legend: Option<Arc<Legend>>,
    interpolation: Interpolation,
    /// The finest first.
    pub elevation: Vec<Warp>,
    pub cover: Vec<Warp>,
    pub unknown_codes: Mutex<BTreeSet<i32>>,
}

/// Row by row.
pub struct Samples {
    pub metres: Vec<f32>,
    pub classes: Vec<u8>,
}

impl Sampler {
    pub fn new(inputs: &Inputs, frame: Frame, size: (i32, i32)) -> Sampler {
        let warps = |layers: &[Arc<Located>]| {
            let mut warps: Vec<_> =
                layers.iter().map(|layer| Warp::new(layer.clone(), frame, size)).collect();
            warps.retain(|warp| warp.reach.is_some());
            warps.sort_by(|one, other| one.cell[1].total_cmp(&other.cell[1]));
            warps
        };
        Sampler {
            size,
            legend: inputs.legend.clone(),
            interpolation: inputs.interpolation,
            elevation: warps(&inputs.elevation),
            cover: warps(&inputs.cover),
            unknown_codes: Mutex::default(),
        }
    }

    #[inline]
    pub fn ground(&self, class: u8) -> Option<Ground> {
        self.legend.as_ref()?.ground(class)
    }

    pub fn sample(&self, window: Window) -> Result<Samples> {
        let (mut metres, mut classes) = (vec![OUTSIDE; window.area()], vec![NO_CLASS; window.area()]);
        for warp in &self.elevation {
            warp.read(window, true, &mut |part, spots, patch| {
                for (row, spots) in (part.top..).zip(spots.chunks(part.width as usize)) {
                    for (value, &spot) in metres[window.index(part.left, row)..].iter_mut().zip(spots) {
                        if !value.is_finite() && !spot[0].is_nan() {
                            *value = heights::at(patch, spot, warp, self.interpolation);
                        }
                    }
                }
            })?;
        }
        let mut unknown = BTreeSet::new();
        for (warp, legend) in self.cover.iter().zip(self.legend.iter().cycle()) {
            warp.read(window, false, &mut |part, spots, patch| {
                let ballots = Ballots::new(patch, warp.origin(), legend, &mut unknown);
                for (row, spots) in (part.top..).zip(spots.chunks(part.width as usize)) {
                    for (class, &spot) in classes[window.index(part.left, row)..].iter_mut().zip(spots) {
                        if *class == NO_CLASS && !spot[0].is_nan() {
                            *class = ballots.elect(spot, warp);
                        }
                    }
                }
            })?;
        }
        if !unknown.is_empty() {
            let mut all = self.unknown_codes.lock().expect("no holder panics");
            *all = all.union(&unknown).take(MOST_UNKNOWN_CODES).copied().collect();
        }
        Ok(Samples { metres, classes })
    }
}
