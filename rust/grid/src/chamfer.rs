//! The 5-7 chamfer distance, which is a few percent off the true one and far quicker.

use multiversion::multiversion;

/// The lengths of a straight and a diagonal step.
pub const STRAIGHT: u32 = 5;
pub const DIAGONAL: u32 = 7;

/// Lowers each inner cell's distance to that of the shortest way through the others. A step counts `unit` times.
#[multiversion(targets("x86_64+avx2"))]
pub fn chamfer(distances: &mut [u32], width: usize, unit: u32) {
    let (straight, diagonal, rows) = (STRAIGHT * unit, DIAGONAL * unit, distances.len() / width);
    let step_from = |row: &mut [u32], other: &[u32]| {
        for (cell, ((left, next), right)) in
            row[1..].iter_mut().zip(other.iter().zip(&other[1..]).zip(&other[2..]))
        {
            *cell = (*cell).min(next.wrapping_add(straight)).min((*left).min(*right).wrapping_add(diagonal));
        }
    };
    let step_along = |last: u32, cell: &mut u32| {
        *cell = (*cell).min(last.wrapping_add(straight));
        *cell
    };
    for number in 1..rows - 1 {
        let (above, row) = distances[(number - 1) * width..][..2 * width].split_at_mut(width);
        step_from(row, above);
        let first = row[0];
        row[1..width - 1].iter_mut().fold(first, step_along);
    }
    for number in (1..rows - 1).rev() {
        let (row, below) = distances[number * width..][..2 * width].split_at_mut(width);
        step_from(row, below);
        let last = row[width - 1];
        row[1..width - 1].iter_mut().rfold(last, step_along);
    }
}
