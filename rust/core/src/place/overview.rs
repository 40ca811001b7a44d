//! The first pass over the files, which makes the sketch that water is solved on.

use super::sampler::{Inputs, OUTSIDE, Sampler, Samples};
use super::spool::Spool;
use crate::earth::Frame;
use crate::legend::Ground;
use crate::message::Result;
use crate::progress::Progress;
use crate::store::unwritable;
use crate::terrain::Window;
use crate::water::{Sign, Sketch};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::Path;

/// Samples along the side of a window, and windows between two looks at the progress.
const WINDOW: i32 = 192;
const WINDOWS_AT_ONCE: usize = 128;

pub struct Overview {
    pub sketch: Sketch,
    /// Columns along the side of one of its cells.
    pub step: i32,
    pub highest: f32,
    pub unknown_codes: BTreeSet<i32>,
    pub spool: Option<Spool>,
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
    scratch: &Path,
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
    let side = (WINDOW / per_cell).max(1);
    let windows: Vec<_> = Window { left: 0, top: 0, width, height }.parts(side).collect();
    let spool = Spool::new(scratch, fine.size, side * per_cell).filter(|_| stride == 1);
    let look_at = |cells: &Window| {
        let (left, top) = (cells.left * per_cell, cells.top * per_cell);
        let width = (cells.width * per_cell).min(sampler.size.0 - left);
        let window = Window { left, top, width, height: (cells.height * per_cell).min(sampler.size.1 - top) };
        let samples = sampler.sample(window)?;
        spool
            .iter()
            .try_for_each(|spool| spool.write(window, &samples))
            .map_err(|error| unwritable(scratch, error))?;
        Ok(summarise(&sampler, &samples, width as usize, *cells, per_cell as usize))
    };
    for (number, batch) in windows.chunks(WINDOWS_AT_ONCE).enumerate() {
        progress.report((number * WINDOWS_AT_ONCE) as f64 / windows.len() as f64)?;
        let summaries = batch.par_iter().map(look_at).collect::<Result<Vec<_>>>()?;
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
        spool,
        unknown_codes: sampler.unknown_codes.into_inner().expect("no holder panics"),
    })
}

fn summarise(
    sampler: &Sampler,
    samples: &Samples,
    width: usize,
    cells: Window,
    per_cell: usize,
) -> Vec<Cell> {
    let signs: [u8; 256] = std::array::from_fn(|class| match sampler.ground(class as u8) {
        None => Sign::Uncovered as u8,
        Some(Ground::Water) => Sign::Water as u8,
        Some(Ground::Sea) => Sign::Water as u8 | Sign::Salt as u8,
        Some(_) => Sign::Land as u8,
    });
    let mut summaries =
        vec![Cell { sum: 0.0, count: 0.0, lowest: f32::NAN, highest: f32::NAN, signs: 0 }; cells.area()];
    for (row, (metres, classes)) in
        samples.metres.chunks(width).zip(samples.classes.chunks(width)).enumerate()
    {
        let groups = metres.chunks(per_cell).zip(classes.chunks(per_cell));
        for (cell, (metres, classes)) in
            summaries[row / per_cell * cells.width as usize..].iter_mut().zip(groups)
        {
            for (&metres, &class) in metres.iter().zip(classes) {
                cell.signs |= signs[usize::from(class)];
                if metres.is_finite() {
                    (cell.sum, cell.count) = (cell.sum + metres, cell.count + 1.0);
                    (cell.lowest, cell.highest) = (cell.lowest.min(metres), cell.highest.max(metres));
                } else {
                    cell.signs |= if metres == OUTSIDE { Sign::Outside } else { Sign::Void } as u8;
                }
            }
        }
    }
    summaries
}
