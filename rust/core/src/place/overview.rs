//! The first pass over the files, which makes the sketch that water is solved on.

use super::sampler::{Inputs, OUTSIDE, Sampler};
use crate::earth::Frame;
use crate::legend::Ground;
use crate::message::Result;
use crate::progress::Progress;
use crate::terrain::Window;
use crate::water::{Sign, Sketch};
use rayon::prelude::*;
use std::collections::BTreeSet;

/// Samples along the side of a window, and windows between two looks at the progress.
const WINDOW: i32 = 192;
const WINDOWS_AT_ONCE: usize = 32;

pub struct Overview {
    pub sketch: Sketch,
    /// Columns along the side of one of its cells.
    pub step: i32,
    pub highest: f32,
    pub unknown_codes: BTreeSet<i32>,
}

#[derive(Clone, Copy)]
struct Cell {
    sum: f32,
    count: f32,
    lowest: f32,
    highest: f32,
    signs: u8,
}

pub fn take(
    inputs: &Inputs,
    fine: &Sampler,
    frame: Frame,
    most_cells: f64,
    progress: &Progress,
) -> Result<Overview> {
    let least_step = (f64::from(fine.size.0) * f64::from(fine.size.1) / most_cells).sqrt().ceil() as i32;
    // Two samples to a cell of the files see all that there is.
    let finest = fine.elevation.iter().chain(&fine.cover).flat_map(|warp| warp.cell).fold(f64::MAX, f64::min);
    let stride = ((finest / 2.0 / frame.scale) as i32).clamp(1, least_step);
    let per_cell = (least_step + stride - 1) / stride;
    let in_steps = |step: i32| ((fine.size.0 + step - 1) / step, (fine.size.1 + step - 1) / step);
    let (step, sampler) = (
        stride * per_cell,
        Sampler::new(inputs, Frame { scale: frame.scale * f64::from(stride), ..frame }, in_steps(stride)),
    );

    let (width, height) = in_steps(step);
    let (mut sketch, mut highest) = (Sketch::blank((width, height), frame.scale * f64::from(step)), f32::MIN);
    let windows: Vec<_> =
        Window { left: 0, top: 0, width, height }.parts((WINDOW / per_cell).max(1)).collect();
    for (number, batch) in windows.chunks(WINDOWS_AT_ONCE).enumerate() {
        progress.report((number * WINDOWS_AT_ONCE) as f64 / windows.len() as f64)?;
        let summaries = batch
            .par_iter()
            .map(|&window| summarise(&sampler, window, per_cell))
            .collect::<Result<Vec<_>>>()?;
        for ((column, row), cell) in
            batch.iter().zip(summaries).flat_map(|(window, cells)| window.cells().zip(cells))
        {
            let index = sketch.lattice.index(column, row);
            (sketch.mean[index], sketch.lowest[index], sketch.signs[index]) =
                (cell.sum / cell.count, cell.lowest, cell.signs);
            highest = highest.max(cell.highest);
        }
    }
    Ok(Overview {
        sketch,
        step,
        highest,
        unknown_codes: sampler.unknown_codes.into_inner().expect("no holder panics"),
    })
}

fn summarise(sampler: &Sampler, cells: Window, per_cell: i32) -> Result<Vec<Cell>> {
    let (left, top) = (cells.left * per_cell, cells.top * per_cell);
    let (width, height) = (
        (cells.width * per_cell).min(sampler.size.0 - left),
        (cells.height * per_cell).min(sampler.size.1 - top),
    );
    let samples = sampler.sample(Window { left, top, width, height })?;
    let mut summaries =
        vec![Cell { sum: 0.0, count: 0.0, lowest: f32::NAN, highest: f32::NAN, signs: 0 }; cells.area()];
    let (width, per_cell) = (width as usize, per_cell as usize);
    for (row, (metres, classes)) in
        samples.metres.chunks(width).zip(samples.classes.chunks(width)).enumerate()
    {
        let groups = metres.chunks(per_cell).zip(classes.chunks(per_cell));
        for (cell, (metres, classes)) in
            summaries[row / per_cell * cells.width as usize..].iter_mut().zip(groups)
        {
            for (&metres, &class) in metres.iter().zip(classes) {
                cell.signs |= match sampler.ground(class) {
                    None => Sign::Uncovered as u8,
                    Some(Ground::Water) => Sign::Water as u8,
                    Some(Ground::Sea) => Sign::Water as u8 | Sign::Salt as u8,
                    Some(_) => Sign::Land as u8,
                };
                if metres.is_finite() {
                    (cell.sum, cell.count) = (cell.sum + metres, cell.count + 1.0);
                    (cell.lowest, cell.highest) = (cell.lowest.min(metres), cell.highest.max(metres));
                } else {
                    cell.signs |= if metres == OUTSIDE { Sign::Outside } else { Sign::Void } as u8;
                }
            }
        }
    }
    Ok(summaries)
}
