//! Distances and connected patches in a plane.

use crate::plane::CELLS_A_TASK;
use crate::{Plane, components};
use rayon::prelude::*;

/// Stands for the nearest cell where there is none.
const NONE: u32 = u32::MAX;
/// Further than any two cells are apart.
pub const FAR: f32 = 1e5;

pub type Mask = Plane<bool>;

/// A connected component, as the indices of its cells.
pub struct Patch {
    pub cells: Vec<usize>,
    /// The first and the last column and row.
    pub corners: [[i32; 2]; 2],
}

impl Patch {
    pub fn area(&self) -> f32 {
        self.cells.len() as f32
    }

    pub fn size(&self) -> [f32; 2] {
        [0, 1].map(|axis| (self.corners[1][axis] - self.corners[0][axis] + 1) as f32)
    }

    /// The diagonal of the box around it.
    pub fn extent(&self) -> f32 {
        self.size()[0].hypot(self.size()[1])
    }

    pub fn fraction(&self, test: impl Fn(usize) -> bool) -> f32 {
        self.cells.iter().filter(|&&cell| test(cell)).count() as f32 / self.area()
    }

    pub fn greatest(&self, plane: &Plane<f32>) -> f32 {
        self.cells.iter().map(|&cell| plane.cells[cell]).fold(f32::MIN, f32::max)
    }

    pub fn reaches_edge<T>(&self, of: &Plane<T>) -> bool {
        self.corners[0].contains(&0)
            || self.corners[1][0] == of.width - 1
            || self.corners[1][1] == of.height - 1
    }
}

impl<T: Copy + Send + Sync> Plane<T> {
    /// A plane of the same size, computed from each cell's index.
    pub fn like<U: Copy + Send + Sync>(&self, cell: impl Fn(usize) -> U + Sync + Send) -> Plane<U> {
        let cells = (0..self.cells.len()).into_par_iter().with_min_len(CELLS_A_TASK).map(cell).collect();
        Plane { width: self.width, height: self.height, cells }
    }

    #[inline]
    pub fn place(&self, cell: usize) -> (i32, i32) {
        (cell as i32 % self.width, cell as i32 / self.width)
    }

    #[inline]
    pub fn index(&self, x: i32, y: i32) -> Option<usize> {
        ((0..self.width).contains(&x) && (0..self.height).contains(&y)).then(|| (y * self.width + x) as usize)
    }

    /// The cells that share an edge or a corner with one.
    pub fn around(&self, cell: usize) -> impl Iterator<Item = usize> {
        let (x, y) = self.place(cell);
        let steps = [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];
        steps.into_iter().filter_map(move |(right, down)| self.index(x + right, y + down))
    }

    /// The cells within a radius of a cell.
    pub fn disc(&self, (x, y): (i32, i32), radius: f32) -> Vec<usize> {
        let reach = -(radius as i32)..=radius as i32;
        let square = reach.clone().flat_map(|down| reach.clone().map(move |right| (right, down)));
        let inside = square.filter(|(right, down)| (right * right + down * down) as f32 <= radius * radius);
        inside.filter_map(|(right, down)| self.index(x + right, y + down)).collect()
    }

    pub fn set(&mut self, cells: &[usize], value: T) {
        cells.iter().for_each(|&cell| self.cells[cell] = value);
    }

    /// Where a cell is not `known`, it takes the value of the nearest that is.
    pub fn filled(&self, known: &Mask) -> Plane<T> {
        let nearest = known.nearest();
        self.like(|cell| *self.cells.get(nearest.cells[cell] as usize).unwrap_or(&self.cells[cell]))
    }
}

/// The lower envelope of parabolas, after Felzenszwalb and Huttenlocher. `row` comes with each column's nearest row.
fn nearest_along(row: &mut [u32], y: i64) {
    let (width, mut first) = (row.len(), 0);
    // A cell that is set hides all beyond it, so each run between two such cells is solved by itself.
    while let Some(skipped) = row[first..].iter().position(|&other| i64::from(other) != y) {
        let start = first + skipped;
        let end =
            row[start..].iter().position(|&other| i64::from(other) == y).map_or(width, |run| start + run);
        let run = start.saturating_sub(1)..(end + 1).min(width);
        (first..run.start).for_each(|x| row[x] = (y as usize * width + x) as u32);
        nearest_in_run(&mut row[run.clone()], run.start as i64, y, width as i64);
        if end == width {
            return;
        }
        (row[end], first) = (y as u32, end);
    }
    (first..width).for_each(|x| row[x] = (y as usize * width + x) as u32);
}

fn nearest_in_run(row: &mut [u32], left: i64, y: i64, width: i64) {
    // Each is a column, its nearest row, and the first column to which it is the nearest.
    let mut hull: Vec<(i64, i64, i64)> = Vec::new();
    for (x, other) in
        (0..).zip(row.iter()).filter(|entry| *entry.1 != NONE).map(|(x, &other)| (x, i64::from(other)))
    {
        let mut first = 0;
        while let Some(&(last_x, last_y, start)) = hull.last() {
            let rise = x * x + (other - y).pow(2) - last_x * last_x - (last_y - y).pow(2);
            if rise >= 2 * (x - last_x) * start {
                first = if x - last_x == 1 { rise / 2 } else { rise / (2 * (x - last_x)) } + 1;
                break;
            }
            hull.pop();
        }
        hull.push((x, other, first));
    }
    let mut end = row.len() as i64;
    for &(x, other, first) in hull.iter().rev() {
        row[first.min(end) as usize..end as usize].fill((other * width + left + x) as u32);
        end = first.min(end);
    }
}

impl Mask {
    pub fn inverse(&self) -> Mask {
        self.map(|is_set| !is_set)
    }

    /// The index of the nearest cell that is set. It is out of range if none is.
    pub fn nearest(&self) -> Plane<u32> {
        let width = self.width as usize;
        let mut rows = self.like(|cell| if self.cells[cell] { (cell / width) as u32 } else { NONE });
        for cell in width..rows.cells.len() {
            if rows.cells[cell] == NONE {
                rows.cells[cell] = rows.cells[cell - width];
            }
        }
        for y in (0..self.height as u32 - 1).rev() {
            let (row, below) = rows.cells[y as usize * width..].split_at_mut(width);
            for (nearest, &other) in row.iter_mut().zip(&*below) {
                *nearest = if other.abs_diff(y) < nearest.abs_diff(y) { other } else { *nearest };
            }
        }
        rows.cells.par_chunks_mut(width).enumerate().for_each(|(y, row)| nearest_along(row, y as i64));
        rows
    }

    /// Each cell's distance to the nearest set cell.
    pub fn distances(&self) -> Plane<f32> {
        let nearest = self.nearest();
        Plane::from_fn(self.size(), |x, y| match nearest.at(x, y) {
            NONE => FAR,
            other => {
                let (other_x, other_y) = self.place(other as usize);
                (((x - other_x).pow(2) + (y - other_y).pow(2)) as f32).sqrt()
            }
        })
    }

    /// Each cell's distance to the nearest unset cell. In the middle of a line, that is about half its width plus 0.5.
    pub fn depths(&self) -> Plane<f32> {
        self.inverse().distances()
    }

    pub fn dilate(&self, radius: f32) -> Mask {
        if !self.cells.contains(&true) {
            return self.clone();
        }
        self.distances().map(|distance| distance <= radius)
    }

    /// Morphological opening with a disc, grown by `spill` for the corners that a disc misses.
    pub fn open(&self, radius: f32, spill: f32) -> Mask {
        let reached = self.depths().map(|depth| depth > radius).dilate(radius + spill);
        self.like(|cell| self.cells[cell] && reached.cells[cell])
    }

    /// Morphological closing, which fills gaps that are up to twice the radius wide.
    pub fn closed(&self, radius: f32) -> Mask {
        self.dilate(radius).depths().map(|depth| depth > radius)
    }

    /// Keeps only the components that pass the test.
    pub fn keeping(&self, test: impl Fn(&Patch) -> bool) -> Mask {
        let mut kept = self.clone();
        self.components().iter().filter(|patch| !test(patch)).for_each(|patch| kept.set(&patch.cells, false));
        kept
    }

    /// The fraction of the cells that are set.
    pub fn fraction(&self) -> f32 {
        self.cells.iter().filter(|&&is_set| is_set).count() as f32 / self.cells.len().max(1) as f32
    }

    /// The 8-connected components: cells that share only a corner are connected too.
    pub fn components(&self) -> Vec<Patch> {
        self.patches(|cell| self.around(cell))
    }

    /// The 4-connected components, which a diagonal line separates.
    pub fn components_by_sides(&self) -> Vec<Patch> {
        self.patches(|cell| self.sides(cell))
    }

    fn patches<I: Iterator<Item = usize>>(&self, neighbours: impl Fn(usize) -> I) -> Vec<Patch> {
        let widened = |[low, high]: [[i32; 2]; 2], &cell: &usize| {
            let (x, y) = self.place(cell);
            [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
        };
        let patch =
            |cells: Vec<_>| Patch { corners: cells.iter().fold([[i32::MAX; 2], [0; 2]], widened), cells };
        let count = self.cells.len();
        components(count, 0..count, neighbours, |cell| self.cells[cell]).into_iter().map(patch).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(imagemap_tools::seeded!(200))]
        #[test]
        fn a_distance_is_to_the_nearest_cell(set in prop::collection::vec((0..17i32, 0..11i32), 0..12)) {
            let distances = Plane::from_fn((17, 11), |x, y| set.contains(&(x, y))).distances();
            for (cell, &distance) in distances.cells.iter().enumerate() {
                let (x, y) = distances.place(cell);
                let all = set.iter().map(|other| (((other.0 - x).pow(2) + (other.1 - y).pow(2)) as f32).sqrt());
                prop_assert_eq!(distance, all.fold(FAR, f32::min));
            }
        }
    }
}
