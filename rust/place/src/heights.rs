//! Elevation between and across cells. A column has none only where most of what is under it has none.

use super::runs::{RUN, Run};
use super::warp::{Spot, Warp, cells_under, floor};
use imagemap_formats::raster::Patch;
use imagemap_model::request::Interpolation;
use multiversion::multiversion;

/// Gives an elevation to each of a row's columns that has none yet, and whose spot is in the layer.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
pub fn fill(values: &mut [f32], spots: &[Spot], patch: &Patch, warp: &Warp, method: Interpolation) {
    let is_coarse = warp.is_coarse();
    for (values, spots) in values.chunks_mut(RUN).zip(spots.chunks(RUN)) {
        if values.iter().fold(true, |all, value| all & value.is_finite()) {
            continue;
        }
        if method == Interpolation::Cubic && !is_coarse {
            let mut is_whole = true;
            for (value, new) in values.iter_mut().zip(&cubic(patch, spots)) {
                *value = if value.is_finite() | new.is_nan() { *value } else { *new };
                is_whole &= value.is_finite();
            }
            if is_whole {
                continue;
            }
        }
        for (value, &spot) in values.iter_mut().zip(spots) {
            if !value.is_finite() && !spot[0].is_nan() {
                *value = match is_coarse {
                    true => mean(patch, spot, warp.span),
                    false => among_corners(patch, spot, warp.cell, method),
                };
            }
        }
    }
}

#[inline(never)]
fn mean(patch: &Patch, [x, y]: Spot, span: [f64; 2]) -> f32 {
    let (mut sum, mut known, mut all) = (0.0, 0.0, 0.0);
    for (row, down) in cells_under(y, span[1]) {
        for (column, across) in cells_under(x, span[0]) {
            let (value, weight) = (patch.values[patch.window.index(column, row)], f64::from(across * down));
            all += weight;
            if !value.is_nan() {
                (sum, known) = (sum + f64::from(value) * weight, known + weight);
            }
        }
    }
    // A column on the file's corner has only a quarter under it.
    if known * 4.5 >= all { (sum / known) as f32 } else { f32::NAN }
}

/// Catmull-Rom, which is what GDAL calls cubic.
#[inline(always)]
fn cubic_weights(fraction: f32) -> [f32; 4] {
    let (square, cube) = (fraction * fraction, fraction * fraction * fraction);
    [
        -0.5 * cube + square - 0.5 * fraction,
        1.5 * cube - 2.5 * square + 1.0,
        -1.5 * cube + 2.0 * square + 0.5 * fraction,
        0.5 * cube - 0.5 * square,
    ]
}

/// Bicubic interpolation. The result is NaN where any of the 16 cells is.
#[inline(always)]
fn cubic(patch: &Patch, spots: &[Spot]) -> [f32; RUN] {
    let width = patch.window.width as usize;
    let run = Run::of(spots, patch.window, patch.window.width + 1);
    let mut along = [[0.0; RUN]; 4];
    for (lane, down) in run.down.into_iter().enumerate() {
        [along[0][lane], along[1][lane], along[2][lane], along[3][lane]] = cubic_weights(down);
    }
    let (mut blends, mut corners) = ([[0.0; 4]; RUN], [[0.0; 4]; RUN]);
    let length = patch.values.len() - 3 * width;
    let from = |row: usize| &patch.values[row * width..][..length];
    let starts = [from(0), from(1), from(2), from(3)];
    for lane in 0..RUN {
        let first = run.cells[lane] as usize;
        let row = |number: usize| -> [f32; 4] {
            *starts[number][first..].first_chunk().expect("a patch has a margin")
        };
        let rows = [row(0), row(1), row(2), row(3)];
        for (column, blend) in blends[lane].iter_mut().enumerate() {
            let part = |row: usize| rows[row][column] * along[row][lane];
            *blend = part(0) + part(1) + part(2) + part(3);
        }
        corners[lane] = [rows[1][1], rows[1][2], rows[2][1], rows[2][2]];
    }
    let mut values = [0.0; RUN];
    for lane in 0..RUN {
        let (blend, across, [a, b, c, d]) = (blends[lane], cubic_weights(run.right[lane]), corners[lane]);
        let value = blend[0] * across[0] + blend[1] * across[1] + blend[2] * across[2] + blend[3] * across[3];
        // Clamp it between its neighbours, so that it cannot dig a trench under a cliff, or raise a lip on top.
        let lesser = |one: f32, other: f32| if one < other { one } else { other };
        let greater = |one: f32, other: f32| if one > other { one } else { other };
        let held =
            lesser(greater(value, lesser(lesser(a, b), lesser(c, d))), greater(greater(a, b), greater(c, d)));
        values[lane] = if value.is_nan() { value } else { held };
    }
    values
}

/// Interpolates among the four corners. The cubic method also falls back on this beside no-data.
#[inline(never)]
fn among_corners(patch: &Patch, [x, y]: Spot, cell: [f64; 2], method: Interpolation) -> f32 {
    let (column, row) = (floor(x), floor(y));
    let (right, down) = ((x - f64::from(column)) as f32, (y - f64::from(row)) as f32);
    let (first, width) = (patch.window.index(column, row), patch.window.width as usize);
    let corners = [0, 1, width, width + 1].map(|offset| patch.values[first + offset]);
    let nearest = corners[usize::from(right >= 0.5) + 2 * usize::from(down >= 0.5)];
    if method == Interpolation::Nearest || nearest.is_nan() {
        return nearest;
    }
    let offsets = [(right, down), (1.0 - right, down), (right, 1.0 - down), (1.0 - right, 1.0 - down)];
    let weights = offsets.map(|(across, along)| match method {
        Interpolation::Idw => 1.0 / (across * cell[0] as f32).hypot(along * cell[1] as f32).max(1e-6),
        _ => (1.0 - across) * (1.0 - along),
    });
    // Summed as differences, so that flat water stays exactly flat.
    let known = corners.into_iter().zip(weights).filter(|corner| !corner.0.is_nan());
    let (sum, total) = known
        .fold((0.0, 0.0), |(sum, total), (value, weight)| (sum + (value - nearest) * weight, total + weight));
    nearest + sum / total
}

#[cfg(test)]
mod tests {
    use super::*;
    use imagemap_model::terrain::Window;

    /// One row of cells from 0, with no-data above and below it unless `is_tall`.
    fn patch(row: &[f32], is_tall: bool) -> Patch {
        let window = Window { left: 0, top: 0, width: row.len() as i32, height: 1 }.grown(3);
        let value = |(x, y): (i32, i32)| {
            row.get(x as usize).copied().filter(|_| is_tall || y == 0).unwrap_or(f32::NAN)
        };
        Patch { window, values: window.cells().map(value).collect() }
    }

    #[test]
    fn each_method_by_its_definition() {
        let at = |method| among_corners(&patch(&[80.0, 90.0], false), [0.4, 0.0], [50.0; 2], method);
        assert!((at(Interpolation::Idw) - 84.0).abs() < 1e-4);
        assert!((at(Interpolation::Bilinear) - 84.0).abs() < 1e-4);
        assert_eq!(at(Interpolation::Nearest), 80.0);
        // A parabola, which only the cubic follows.
        assert_eq!(cubic(&patch(&[0.0, 1.0, 4.0, 9.0], true), &[[1.5, 0.0]])[0], 2.25);
        // The two corners in the next row are √(20² + 50²) and √(30² + 50²) away.
        let square = among_corners(&patch(&[80.0, 90.0], true), [0.4, 0.0], [50.0; 2], Interpolation::Idw);
        assert!((square - 84.241).abs() < 1e-3, "{square}");
    }

    #[test]
    fn cubic_does_not_overshoot_at_a_cliff() {
        let cliff = patch(&[0.0, 0.0, 0.0, 60.0, 60.0, 60.0], true);
        let at = |x| cubic(&cliff, &[[x, 0.3]])[0];
        assert_eq!([at(1.6), at(3.4)], [0.0, 60.0]);
    }

    #[test]
    fn a_wide_column_is_the_mean_of_its_cells() {
        assert_eq!(mean(&patch(&[9.0, 0.0, 30.0, 0.0, 9.0], true), [2.0, 0.0], [3.0, 3.0]), 10.0);
    }
}
