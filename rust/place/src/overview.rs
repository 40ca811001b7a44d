//! The first pass over the files, which makes the sketch that water is solved on.

use super::sampler::{Flaws, Inputs, OUTSIDE, Sampler, Samples};
use super::spool::Spool;
use imagemap_base::files::unwritable;
use imagemap_base::message::Result;
use imagemap_base::progress::Progress;
use imagemap_hydrology::{Sign, Sketch};
use imagemap_model::earth::Frame;
use imagemap_model::terrain::Window;
use imagemap_scenery::legend::Ground;
use multiversion::multiversion;
use rayon::prelude::*;
use std::path::Path;

/// Samples along the side of a window, and windows between two looks at the progress.
const WINDOW: i32 = 192;
const WINDOWS_AT_ONCE: usize = 128;
/// The most that one thread takes on, so that no other waits long for it at the end of a batch.
const WINDOWS_IN_A_ROW: usize = 2;

pub struct Overview {
    pub sketch: Sketch,
    /// Columns along the side of one of its cells.
    pub step: i32,
    /// The cells that the map lies on. The rest are its surroundings.
    pub map: Window,
    /// These three fields describe the map alone, without its surroundings.
    pub highest: f32,
    pub flaws: Flaws,
    pub spool: Option<Spool>,
}

impl Overview {
    pub fn cells_of_map(&self) -> impl Iterator<Item = usize> {
        let Window { left, top, width, height } = self.map;
        let firsts = (top..top + height).map(move |row| self.sketch.lattice.index(left, row));
        firsts.flat_map(move |first| first..first + width as usize)
    }

    pub fn map_has(&self, sign: Sign) -> bool {
        self.cells_of_map().any(|cell| self.sketch.has(cell, sign))
    }
}

#[derive(Clone, Copy)]
struct Cell {
    sum: f32,
    count: f32,
    lowest: f32,
    highest: f32,
    signs: u16,
}

/// The four strips around `inner`.
fn strips(outer: Window, inner: Window) -> [Window; 4] {
    let (right, bottom) = (inner.left + inner.width, inner.top + inner.height);
    [
        Window { height: inner.top - outer.top, ..outer },
        Window { top: bottom, height: outer.top + outer.height - bottom, ..outer },
        Window { left: outer.left, width: inner.left - outer.left, ..inner },
        Window { left: right, width: outer.left + outer.width - right, ..inner },
    ]
}

/// `region` is the map's columns, which `fine` samples, with their surroundings.
pub fn take(
    inputs: &Inputs,
    fine: &Sampler,
    (frame, region): (Frame, Window),
    most_cells: f64,
    scratch: &Path,
    progress: &Progress,
) -> Result<Overview> {
    let least_step = (region.area() as f64 / most_cells).sqrt().ceil() as i32;
    // Two samples to a cell of the files see all that there is.
    let finest = fine.elevation.iter().chain(&fine.cover).flat_map(|warp| warp.cell).fold(f64::MAX, f64::min);
    let stride = ((finest / 2.0 / frame.scale) as i32).clamp(1, least_step);
    let per_cell = (least_step + stride - 1) / stride;
    let step = stride * per_cell;
    // The map's corner is that of a cell.
    let region = Window { left: region.left / step * step, top: region.top / step * step, ..region }
        .overlap(region)
        .expect("both hold the map's corner");
    let sampler = Sampler::new(
        inputs,
        Frame { scale: frame.scale * f64::from(stride), ..frame },
        region.coarsened(stride),
    );

    let (all, map) = (region.coarsened(step), fine.region.coarsened(step));
    let side = (WINDOW / per_cell).max(1);
    let mut overview = Overview {
        sketch: Sketch::blank((all.width, all.height), frame.scale * f64::from(step)),
        step,
        map: Window { left: -all.left, top: -all.top, ..map },
        highest: f32::MIN,
        flaws: Flaws::default(),
        spool: Spool::new(scratch, fine.region, side * per_cell).filter(|_| stride == 1),
    };
    let mut windows: Vec<_> =
        [map].into_iter().chain(strips(all, map)).flat_map(|part| part.parts(side)).collect();
    // Threads then work side by side, and seldom wait for a tile of a file that another is unpacking.
    windows.chunks_mut(WINDOWS_AT_ONCE).for_each(|batch| batch.sort_by_key(|window| window.left));
    let look_at = |cells: &Window| {
        let [left, top, width, height] =
            [cells.left, cells.top, cells.width, cells.height].map(|n| n * per_cell);
        let window =
            sampler.region.overlap(Window { left, top, width, height }).expect("each cell has samples");
        let (samples, flaws) = sampler.sample(window)?;
        overview
            .spool
            .iter()
            .try_for_each(|spool| spool.write(window, &samples))
            .map_err(|error| unwritable(scratch, error))?;
        Ok((summarise(&sampler, &samples, window.width as usize, *cells, per_cell as usize), flaws))
    };
    for (number, batch) in windows.chunks(WINDOWS_AT_ONCE).enumerate() {
        progress.report((number * WINDOWS_AT_ONCE) as f64 / windows.len() as f64)?;
        let summaries =
            batch.par_iter().with_max_len(WINDOWS_IN_A_ROW).map(look_at).collect::<Result<Vec<_>>>()?;
        for (window, (cells, flaws)) in batch.iter().zip(summaries) {
            let sketch = &mut overview.sketch;
            for ((column, row), cell) in window.cells().zip(&cells) {
                let index = sketch.lattice.index(column - all.left, row - all.top);
                (sketch.mean[index], sketch.lowest[index], sketch.signs[index]) =
                    (cell.sum / cell.count, cell.lowest, cell.signs);
            }
            if map.has(window.left, window.top) {
                overview.highest =
                    cells.iter().fold(overview.highest, |highest, cell| highest.max(cell.highest));
                overview.flaws.join(flaws);
            }
        }
    }
    Ok(overview)
}

fn summarise(
    sampler: &Sampler,
    samples: &Samples,
    width: usize,
    cells: Window,
    per_cell: usize,
) -> Vec<Cell> {
    let signs: [u16; 256] = std::array::from_fn(|class| match sampler.ground(class as u8) {
        None => Sign::Uncovered as u16,
        Some(Ground::Water) => Sign::Water as u16,
        Some(Ground::Sea) => Sign::Water as u16 | Sign::Salt as u16,
        Some(_) => Sign::Land as u16,
    });
    let mut summaries =
        vec![Cell { sum: 0.0, count: 0.0, lowest: f32::NAN, highest: f32::NAN, signs: 0 }; cells.area()];
    let bands = samples.metres.chunks(width * per_cell).zip(samples.classes.chunks(width * per_cell));
    for (summaries, (metres, classes)) in summaries.chunks_mut(cells.width as usize).zip(bands) {
        summarise_band(summaries, (metres, classes), &signs, width, per_cell);
    }
    summaries
}

#[inline(always)]
fn add_up(sums: &mut [f32], values: &[f32], per_sum: usize) {
    for (sum, group) in sums.iter_mut().zip(values.chunks_exact(per_sum)) {
        *sum = group.iter().fold(*sum, |sum, value| sum + value);
    }
}

/// Summarises one row of cells. All but the sums, whose order matters, are first reduced down each sample column.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
fn summarise_band(
    cells: &mut [Cell],
    samples: (&[f32], &[u8]),
    signs_of_class: &[u16; 256],
    width: usize,
    per_cell: usize,
) {
    let [mut counts, mut lowest, mut highest] =
        [0.0, f32::INFINITY, f32::NEG_INFINITY].map(|start| vec![start; width]);
    let (mut known, mut sums) = (vec![0.0; cells.len() * per_cell], vec![0.0; cells.len()]);
    let (mut signs, mut above) = (vec![0; width], &[][..]);
    for (metres, classes) in samples.0.chunks_exact(width).zip(samples.1.chunks_exact(width)) {
        let mut is_whole = true;
        for ((&value, known), count) in metres.iter().zip(&mut known).zip(&mut counts) {
            *known = if value.is_finite() { value } else { 0.0 };
            *count += if value.is_finite() { 1.0 } else { 0.0 };
            is_whole &= value.is_finite();
        }
        for ((&value, low), high) in metres.iter().zip(&mut lowest).zip(&mut highest) {
            let value = if value.is_finite() { value } else { f32::NAN };
            (*low, *high) =
                (if value < *low { value } else { *low }, if value > *high { value } else { *high });
        }
        if !is_whole {
            for (&value, signs) in metres.iter().zip(&mut signs).filter(|entry| !entry.0.is_finite()) {
                *signs |= if value == OUTSIDE { Sign::Outside } else { Sign::Void } as u16;
            }
        }
        if classes != std::mem::replace(&mut above, classes) {
            for (signs, &class) in signs.iter_mut().zip(classes) {
                *signs |= signs_of_class[usize::from(class)];
            }
        }
        // With a constant step, the compiler can vectorise the loop.
        macro_rules! add_up_for {
            ($($number:literal)*) => {
                match per_cell {
                    $($number => add_up(&mut sums, &known, $number),)*
                    _ => add_up(&mut sums, &known, per_cell),
                }
            };
        }
        add_up_for!(1 2 3 4 5 6 7 8);
    }
    for ((cell, sum), first) in cells.iter_mut().zip(sums).zip((0..width).step_by(per_cell)) {
        let span = first..width.min(first + per_cell);
        (cell.sum, cell.count) = (sum, counts[span.clone()].iter().sum());
        cell.signs = signs[span.clone()].iter().fold(0, |all, signs| all | signs);
        if cell.count > 0.0 {
            cell.lowest = lowest[span.clone()]
                .iter()
                .fold(f32::INFINITY, |low, &value| if value < low { value } else { low });
            cell.highest =
                highest[span].iter().fold(f32::MIN, |high, &value| if value > high { value } else { high });
        }
    }
}
