//! Mends spikes, pits and small holes of zero, in a file's own cells, before resampling smears them.
//!
//! A glitch is far steeper than rock can be, on every side. A cliff has ground on top, and a quarry has a floor.

use imagemap_base::message::Result;
use imagemap_hydrology::RIM_BY_SEA;
use imagemap_model::terrain::Window;
use multiversion::multiversion;

/// In cells: the width of the widest spike, and the area of the largest.
const WIDEST_SPIKE: i32 = 10;
const LARGEST_SPIKE: usize = 64;
/// A spike is higher than the first number in metres, plus the second times its width.
const SPIKE: (f32, f32) = (40.0, 3.0);
/// Metres that a stack in the sea may have, and a tower of more than `SMALL_SPIKE` cells.
const HIGHEST_STACK: f32 = 300.0;
const SMALL_SPIKE: usize = 16;
const HIGHEST_TIDE: f32 = 2.0;

/// In cells: a bad row or column along a tile's edge.
const WIDEST_LINE: usize = 3;
const SHORTEST_LINE_OF_ZEROS: usize = 12;
/// How far a bad line that is not zero must be off, in metres. Real slot canyons are shallower.
const LINE: f32 = 1000.0;
/// In cells: the widest patch that is off by `LINE` metres.
const WIDEST_PATCH: usize = 32;

/// What has been mended.
#[derive(Clone, Copy, Default)]
pub struct Glitches {
    pub has_spikes: bool,
    pub has_zeros: bool,
}

pub struct Mender {
    cell: f32,
    /// Metres between neighbours at the foot of a spike, and at the rim of a hole.
    jump: f32,
    rim: f32,
    /// In cells. A wider hole has whole columns of zero, and is found on the sketch.
    widest_hole: i32,
}

/// Some cells, and which of them are wrong.
struct Field {
    window: Window,
    values: Vec<f32>,
    is_wrong: Vec<bool>,
}

impl Field {
    /// `None` on the rim, beyond which nothing is known.
    fn around(&self, cell: usize) -> Option<[usize; 8]> {
        let width = self.window.width as usize;
        let is_inner =
            (1..width - 1).contains(&(cell % width)) && (width..self.values.len() - width).contains(&cell);
        is_inner.then(|| {
            let (above, below) = (cell - width, cell + width);
            [cell - 1, cell + 1, above, below, above - 1, above + 1, below - 1, below + 1]
        })
    }

    /// The sides of the box around some cells, the shorter first.
    fn sides(&self, cells: &[usize]) -> (i32, i32) {
        let width = self.window.width as usize;
        let one = |&cell: &usize| Window {
            left: (cell % width) as i32,
            top: (cell / width) as i32,
            width: 1,
            height: 1,
        };
        cells
            .iter()
            .map(one)
            .reduce(Window::joined)
            .map_or((0, 0), |all| (all.width.min(all.height), all.width.max(all.height)))
    }

    /// The rows and then the columns: where each starts, its stride and its length.
    fn lines(&self) -> impl Iterator<Item = (usize, usize, usize)> + use<> {
        let (width, height) = (self.window.width as usize, self.window.height as usize);
        (0..height)
            .map(move |row| (row * width, 1, width))
            .chain((0..width).map(move |column| (column, width, height)))
    }

    fn condemn(&mut self, cells: &[usize]) -> bool {
        cells.iter().for_each(|&cell| (self.values[cell], self.is_wrong[cell]) = (f32::NAN, true));
        !cells.is_empty()
    }

    /// Interpolates across the wrong cells along rows and columns. Cells that neither reaches become no-data.
    fn fill(&mut self, longest: usize) {
        let mut sums = vec![(0.0, 0.0); self.values.len()];
        for (start, stride, length) in self.lines() {
            let mut sound = (0..length).filter(|place| !self.is_wrong[start + place * stride]).peekable();
            while let (Some(from), Some(&to)) = (sound.next(), sound.peek()) {
                let (first, last) = (self.values[start + from * stride], self.values[start + to * stride]);
                for place in (from + 1..to).filter(|_| to - from <= longest + 1 && !(first + last).is_nan()) {
                    let (weight, (sum, total)) =
                        (1.0 / (to - from) as f32, &mut sums[start + place * stride]);
                    *sum += weight * (first + (last - first) * (place - from) as f32 * weight);
                    *total += weight;
                }
            }
        }
        for cell in (0..sums.len()).filter(|&cell| self.is_wrong[cell]) {
            self.values[cell] = sums[cell].0 / sums[cell].1;
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn has_break(mender: &Mender, ones: &[f32], others: &[f32]) -> bool {
    let mut has_any = false;
    for (&one, &other) in ones.iter().zip(others) {
        has_any |= mender.is_break(one, other);
    }
    has_any
}

impl Mender {
    /// Both sizes are in metres.
    pub fn new(cell: f64, column: f64) -> Mender {
        let widest_hole = ((3.0 * column / cell) as i32).clamp(WIDEST_SPIKE, 500);
        let cell = cell as f32;
        Mender { cell, jump: 15.0 + 1.5 * cell, rim: (0.3 * cell).max(10.0), widest_hole }
    }

    #[inline]
    fn is_break(&self, one: f32, other: f32) -> bool {
        (one - other).abs() > if one * other == 0.0 { self.rim } else { self.jump }
    }

    /// Reads and mends a window. A cell gets the same value whichever window it is read in.
    pub fn read(
        &self,
        window: Window,
        found: &mut Glitches,
        read: impl Fn(Window) -> Result<Vec<f32>>,
    ) -> Result<Vec<f32>> {
        let (mut values, width) = (read(window)?, window.width as usize);
        let has_break = |ones: &[f32], others: &[f32]| has_break(self, ones, others);
        if !has_break(&values, &values[width..]) && !values.chunks(width).any(|row| has_break(row, &row[1..]))
        {
            return Ok(values);
        }
        let is_wild = |ones: &[f32], others: &[f32]| {
            ones.iter().zip(others).any(|(one, other)| (one - other).abs() > LINE)
        };
        let has_patch =
            is_wild(&values, &values[width..]) || values.chunks(width).any(|row| is_wild(row, &row[1..]));
        let widest_line = if has_patch { WIDEST_PATCH } else { WIDEST_LINE };
        // Far enough to see all round a glitch, and round any that touches it.
        let around = window.grown(self.widest_hole + 2 * SHORTEST_LINE_OF_ZEROS.max(widest_line) as i32);
        let mut field = Field { window: around, values: read(around)?, is_wrong: vec![false; around.area()] };
        let ((wild, zeros), spikes) = (self.find_lines(&field, widest_line), self.find_spikes(&field));
        let has_lines = field.condemn(&wild);
        let has_zeros = field.condemn(&zeros) | field.condemn(&self.find_holes(&field));
        let mut has_spikes = has_lines | field.condemn(&spikes);
        // A spike that touches another glitch stands clear only now.
        if has_lines || has_zeros {
            has_spikes |= field.condemn(&self.find_spikes(&field));
        }
        if has_spikes || has_zeros {
            field.fill(widest_line.max(self.widest_hole as usize));
            for (value, (column, row)) in values.iter_mut().zip(window.cells()) {
                let cell = around.index(column, row);
                if field.is_wrong[cell] {
                    *if *value == 0.0 { &mut found.has_zeros } else { &mut found.has_spikes } = true;
                    *value = field.values[cell];
                }
            }
        }
        Ok(values)
    }

    /// Lines and patches that are wildly off, and thin straight lines of zero, which a creek is not.
    fn find_lines(&self, field: &Field, widest: usize) -> (Vec<usize>, Vec<usize>) {
        let (mut wild, mut zeros, values) = (Vec::new(), Vec::new(), &field.values);
        for (start, stride, length) in field.lines() {
            let along = if stride == 1 { field.window.width as usize } else { 1 };
            for place in 1..length {
                let first = start + place * stride;
                let before = values[first - stride];
                if !self.is_break(before, values[first]) {
                    continue;
                }
                let widest = if (before - values[first]).abs() > LINE { widest } else { WIDEST_LINE };
                for width in 1..=widest.min(length - 1 - place) {
                    let (after, run) =
                        (values[first + width * stride], (0..width).map(|step| first + step * stride));
                    let least = LINE + SPIKE.1 * width as f32 * self.cell;
                    let is_off = |sign: f32| {
                        run.clone()
                            .all(|cell| [before, after].iter().all(|end| (values[cell] - end) * sign > least))
                    };
                    let is_zero_at = |offset: isize| {
                        let at = |step: usize| {
                            let cell =
                                (first - stride + step * stride).checked_add_signed(offset * along as isize);
                            cell.and_then(|cell| values.get(cell)).copied().unwrap_or(f32::NAN)
                        };
                        (1..=width).all(|step| at(step) == 0.0)
                            && at(0) > self.rim
                            && at(width + 1) > self.rim
                    };
                    let reach = |way: isize| {
                        (1..SHORTEST_LINE_OF_ZEROS as isize).take_while(|step| is_zero_at(step * way)).count()
                    };
                    if is_off(1.0) || is_off(-1.0) {
                        wild.extend(run);
                    } else if width <= WIDEST_LINE
                        && is_zero_at(0)
                        && reach(-1) + 1 + reach(1) >= SHORTEST_LINE_OF_ZEROS
                    {
                        zeros.extend(run);
                    }
                }
            }
        }
        (wild, zeros)
    }

    /// Groups of zeros with high ground all round. The sea has a low shore somewhere, or goes on and on.
    fn find_holes(&self, field: &Field) -> Vec<usize> {
        let (mut holes, mut is_seen, values) = (Vec::new(), vec![false; field.values.len()], &field.values);
        for first in 0..values.len() {
            if values[first] != 0.0 || std::mem::replace(&mut is_seen[first], true) {
                continue;
            }
            let (mut group, mut done, mut is_hole) = (vec![first], 0, true);
            let (mut lowest, mut known, mut unknown) = (f32::MAX, 0, 0);
            while let Some(&cell) = group.get(done) {
                done += 1;
                is_hole &= field.around(cell).is_some();
                for next in field.around(cell).into_iter().flatten() {
                    if values[next] != 0.0 {
                        lowest = lowest.min(values[next].abs());
                        *if values[next].is_nan() && !field.is_wrong[next] {
                            &mut unknown
                        } else {
                            &mut known
                        } += 1;
                    } else if !std::mem::replace(&mut is_seen[next], true) {
                        group.push(next);
                    }
                }
            }
            // No-data beside it may be the sea.
            let rim = if unknown > 0 { RIM_BY_SEA + self.cell } else { self.rim };
            if is_hole && lowest > rim && known > unknown && field.sides(&group).1 <= self.widest_hole {
                holes.extend(group);
            }
        }
        holes
    }

    fn find_spikes(&self, field: &Field) -> Vec<usize> {
        let (mut spikes, values) = (Vec::new(), &field.values);
        for cell in 0..values.len() {
            let Some(around) = field.around(cell) else { continue };
            for sign in [1.0, -1.0] {
                if around[..4].iter().any(|&next| (values[cell] - values[next]) * sign > self.jump) {
                    spikes.extend(self.spike_at(field, cell, sign));
                }
            }
        }
        spikes
    }

    /// Grows from a cell, always by the highest beside it, and keeps the most that stands clear of the rest.
    /// With a `sign` of -1 it finds a pit.
    fn spike_at(&self, field: &Field, first: usize, sign: f32) -> Vec<usize> {
        let height = |cell: usize| field.values[cell] * sign;
        let (mut cells, mut ring, mut clear) = (vec![first], Vec::<usize>::new(), 0);
        let (mut peak, mut foot) = (height(first), height(first));
        while let Some(around) = field.around(cells[cells.len() - 1]) {
            let (width, length) = field.sides(&cells);
            if length > WIDEST_SPIKE || cells.len() > LARGEST_SPIKE {
                break;
            }
            for next in around {
                if !cells.contains(&next) && !ring.contains(&next) {
                    ring.push(next);
                }
            }
            let known = || (0..ring.len()).filter(|&place| !height(ring[place]).is_nan());
            let Some(highest) =
                known().max_by(|&one, &other| height(ring[one]).total_cmp(&height(ring[other])))
            else {
                break;
            };
            let ground = height(ring[highest]);
            if foot - ground > self.jump && known().count() * 20 >= ring.len() * 11 {
                let is_in_sea = sign > 0.0 && known().any(|place| height(ring[place]) <= HIGHEST_TIDE);
                let least = SPIKE.0 + SPIKE.1 * width as f32 * self.cell;
                let may_be_real = is_in_sea || cells.len() > SMALL_SPIKE;
                if peak - ground > least.max(if may_be_real { HIGHEST_STACK } else { 0.0 }) {
                    clear = cells.len();
                }
            }
            (peak, foot) = (peak.max(ground), foot.min(ground));
            cells.push(ring.swap_remove(highest));
        }
        cells.truncate(clear);
        cells
    }
}
