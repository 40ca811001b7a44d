//! Finds the even steps that the X or the Y of all points lie on, though they are rounded.

use std::collections::HashMap;

/// A coordinate with more distinct values than this belongs to scattered points.
const MOST_VALUES: usize = 1 << 20;
/// In cells. Arc-seconds with four decimals are off by 0.18.
const MOST_MISFIT: f64 = 0.3;

#[derive(Clone, Copy)]
struct Value {
    at: f64,
    count: u64,
    /// The first line that has this value.
    line: u32,
}

/// The distinct values of one coordinate.
#[derive(Default)]
pub struct Values {
    seen: Vec<Value>,
    places: HashMap<u64, usize>,
    latest: usize,
}

/// The centres of a row or column of cells.
#[derive(Clone, Copy)]
pub struct Axis {
    pub first: f64,
    /// `None` if there is one cell.
    pub step: Option<f64>,
    pub count: u64,
    /// The line of a point beside the widest gap, and that gap in cells.
    pub outlier: (u32, f64),
}

impl Axis {
    pub fn cell_of(&self, at: f64) -> u64 {
        self.step.map_or(0, |step| (((at - self.first) / step + 0.5) as u64).min(self.count - 1))
    }
}

impl Values {
    /// Returns false if there are too many.
    pub fn add(&mut self, at: f64, line: u32) -> bool {
        // In an ordered file it is the same as before, or comes next as it did in the first row.
        let near = [self.latest, self.latest + 1]
            .into_iter()
            .find(|&place| self.seen.get(place).is_some_and(|known| known.at == at));
        self.latest = near.unwrap_or_else(|| {
            *self.places.entry((at + 0.0).to_bits()).or_insert_with(|| {
                self.seen.push(Value { at, count: 0, line });
                self.seen.len() - 1
            })
        });
        self.seen[self.latest].count += 1;
        self.seen.len() <= MOST_VALUES
    }

    /// Needs at least one value. The error is the line of a point that is off the grid.
    pub fn into_axis(mut self) -> Result<Axis, u32> {
        self.seen.sort_by(|one, other| one.at.total_cmp(&other.at));
        let values = without_noise(self.seen);
        let mut gaps = sorted_gaps(&values);
        let Some(&usual) = gaps.get(gaps.len().saturating_sub(1) / 2) else {
            return Ok(Axis { first: values[0].at, step: None, count: 1, outlier: (values[0].line, 0.0) });
        };
        gaps.retain(|gap| (gap / usual - 1.0).abs() < 0.55);
        let rough = gaps.iter().sum::<f64>() / gaps.len() as f64;
        let (mut cells, mut outlier) = (vec![0.0], (0, 0.0));
        for pair in values.windows(2) {
            let (steps, rarer) =
                ((pair[1].at - pair[0].at) / rough, pair[usize::from(pair[1].count <= pair[0].count)]);
            if !(0.55..1e9).contains(&steps) {
                return Err(rarer.line);
            }
            outlier = if steps > outlier.1 { (rarer.line, steps) } else { outlier };
            cells.push(cells[cells.len() - 1] + steps.round());
        }
        let (first, step) = fitted(&cells, &values);
        let misfits = cells
            .iter()
            .zip(&values)
            .map(|(cell, value)| ((value.at - first - cell * step).abs(), value.line));
        let (misfit, line) = misfits.max_by(|one, other| one.0.total_cmp(&other.0)).expect("there are two");
        let last = cells[cells.len() - 1];
        if misfit.is_nan() || misfit > MOST_MISFIT * step {
            return Err(line);
        }
        let (first, step) = tidied(first, step, last, misfit);
        Ok(Axis { first, step: Some(step), count: last as u64 + 1, outlier })
    }
}

fn sorted_gaps(values: &[Value]) -> Vec<f64> {
    let mut gaps: Vec<_> = values.windows(2).map(|pair| pair[1].at - pair[0].at).collect();
    gaps.sort_by(f64::total_cmp);
    gaps
}

/// Joins values that differ by a tiny part of a step, as when each row was calculated anew.
fn without_noise(values: Vec<Value>) -> Vec<Value> {
    let gaps = sorted_gaps(&values);
    let joined = |step: f64| {
        let groups: Vec<_> = values.chunk_by(|one, next| next.at - one.at < step).collect();
        // Two groups are more likely a grid and a stray point.
        let widest = step * if groups.len() > 2 { 0.1 } else { 1e-9 };
        let join = |group: &&[Value]| {
            let (least, most) = (group[0], group[group.len() - 1]);
            let count = group.iter().map(|value| value.count).sum();
            (most.at - least.at < widest).then_some(Value { at: least.at.midpoint(most.at), count, ..least })
        };
        groups.iter().map(join).collect::<Option<Vec<_>>>()
    };
    let joined =
        gaps.windows(2).rev().filter(|pair| pair[1] > 10.0 * pair[0]).find_map(|pair| joined(pair[1]));
    joined.unwrap_or(values)
}

/// The first value and the step, by least squares.
fn fitted(cells: &[f64], values: &[Value]) -> (f64, f64) {
    let pairs = || cells.iter().zip(values).map(|(&cell, value)| (cell, value.at - values[0].at));
    let mean = |of: &dyn Fn((f64, f64)) -> f64| pairs().map(of).sum::<f64>() / cells.len() as f64;
    let (middle, offset) = (mean(&|pair| pair.0), mean(&|pair| pair.1));
    let step = mean(&|pair| (pair.0 - middle) * (pair.1 - offset)) / mean(&|pair| (pair.0 - middle).powi(2));
    (values[0].at + offset - middle * step, step)
}

/// Takes round metres or arc-seconds where the rounding allows them, so that neighbouring tiles line up.
fn tidied(first: f64, step: f64, last: f64, misfit: f64) -> (f64, f64) {
    let slack = misfit.min(step * 0.1) + step * 1e-6;
    let rounded = |parts: f64| (step * parts).round() / parts;
    let is_near = |round: &f64| (round - step).abs() * last <= 2.0 * slack;
    let round = [1.0, 100.0, 3600.0, 3600.0 * 90.0].map(rounded).into_iter().find(is_near).unwrap_or(step);
    let first = first + (step - round) * last / 2.0;
    let aligned = (first / round * 2.0).round() * round / 2.0;
    (if (aligned - first).abs() <= slack { aligned } else { first }, round)
}
