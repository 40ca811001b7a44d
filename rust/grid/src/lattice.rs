//! A grid with a border of one cell, so that every inner cell has eight neighbours.

use crate::{chamfer, components};

/// The four cells that share an edge with a cell: left, right, up and down.
#[inline]
pub fn sides((x, y): (i32, i32)) -> [(i32, i32); 4] {
    [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
}

#[derive(Clone, Copy, Debug)]
pub struct Lattice {
    /// The width, including the border.
    pub width: usize,
    pub height: usize,
}

impl Lattice {
    pub fn around_size((width, height): (i32, i32)) -> Lattice {
        Lattice { width: width as usize + 2, height: height as usize + 2 }
    }

    #[inline]
    pub fn cells(self) -> usize {
        self.width * self.height
    }

    /// Columns and rows count from the first inner cell. Anything outside is clamped to the border.
    #[inline]
    pub fn index(self, column: i32, row: i32) -> usize {
        (row + 1).clamp(0, self.height as i32 - 1) as usize * self.width
            + (column + 1).clamp(0, self.width as i32 - 1) as usize
    }

    #[inline]
    pub fn position(self, cell: usize) -> (i32, i32) {
        ((cell % self.width) as i32 - 1, (cell / self.width) as i32 - 1)
    }

    pub fn distance(self, one: usize, other: usize) -> f32 {
        let (one, other) = (self.position(one), self.position(other));
        ((one.0 - other.0) as f32).hypot((one.1 - other.1) as f32)
    }

    #[inline]
    pub fn inner(self) -> impl DoubleEndedIterator<Item = usize> {
        (1..self.height - 1).flat_map(move |row| row * self.width + 1..(row + 1) * self.width - 1)
    }

    /// The four sides, and then the four corners.
    #[inline(always)]
    pub fn around(self, cell: usize) -> [usize; 8] {
        let (above, below) = (cell - self.width, cell + self.width);
        [cell - 1, cell + 1, above, below, above - 1, above + 1, below - 1, below + 1]
    }

    #[inline]
    pub fn sides(self, cell: usize) -> [usize; 4] {
        [cell - 1, cell + 1, cell - self.width, cell + self.width]
    }

    /// The cell at an offset in columns and rows, clamped to the border.
    pub fn moved(self, cell: usize, (right, down): (i32, i32)) -> usize {
        let (column, row) = self.position(cell);
        self.index(column + right, row + down)
    }

    /// The two cells between diagonal neighbours.
    pub fn between(self, one: usize, other: usize) -> Option<[usize; 2]> {
        let ((x, y), (u, v)) = (self.position(one), self.position(other));
        (x != u && y != v).then(|| [self.index(x, v), self.index(u, y)])
    }

    /// The groups of touching members. No cell of the border may be a member.
    pub fn components(self, is_member: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
        components(
            self.cells(),
            self.inner().filter(|&cell| is_member(cell)),
            |cell| self.around(cell),
            &is_member,
        )
    }

    /// The distance from each inner cell to the nearest target.
    pub fn distances(self, is_target: impl Fn(usize) -> bool) -> Vec<u32> {
        let mut distances: Vec<_> =
            (0..self.cells()).map(|cell| if is_target(cell) { 0 } else { u32::MAX / 2 }).collect();
        chamfer(&mut distances, self.width, 1);
        distances
    }

    /// The least value in the square around each cell. NaN does not count.
    pub fn lowest_within(self, values: &[f32], radius: usize) -> Vec<f32> {
        let (mut lowest, mut before, mut done) = (values.to_vec(), Vec::new(), 0);
        let least = |into: &mut [f32], from: &[f32]| {
            into.iter_mut().zip(from).for_each(|(into, from)| *into = into.min(*from))
        };
        while done < radius {
            let step = (done + 1).min(radius - done);
            for (stride, length) in [(step, self.width), (step * self.width, self.cells())] {
                before.clone_from(&lowest);
                for (line, before) in
                    lowest.chunks_mut(length).zip(before.chunks(length)).filter(|_| stride < length)
                {
                    least(&mut line[stride..], before);
                    least(line, &before[stride..]);
                }
            }
            done += step;
        }
        lowest
    }
}
