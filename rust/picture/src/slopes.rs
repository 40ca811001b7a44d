//! Makes land gentler: `smooth=` and `shore=`.

use super::depth;
use super::rules::{Class, Sample};
use imagemap_model::terrain::Window;

/// For each cell of `window`, the mean level of the land within `radius`. `samples` are those of `around`.
pub fn mean_levels(samples: &[Sample], around: Window, window: Window, radius: i32) -> Vec<u32> {
    // A summed-area table: each entry sums what lies above it and to its left.
    let corners = Window { width: around.width + 1, height: around.height + 1, ..around };
    let mut sums = vec![[0u64; 2]; corners.area()];
    for ((x, y), sample) in around.cells().zip(samples) {
        let weighted = if sample.class.is_land() { [sample.level.into(), 1] } else { [0; 2] };
        let [above, left, both] = [(x + 1, y), (x, y + 1), (x, y)].map(|(x, y)| sums[corners.index(x, y)]);
        sums[corners.index(x + 1, y + 1)] =
            [0, 1].map(|part| weighted[part] + above[part] + left[part] - both[part]);
    }
    let mean = |(x, y): (i32, i32)| {
        let ([west, north], [east, south]) = ([x - radius, y - radius], [x + radius + 1, y + radius + 1]);
        let [level, count] = [0, 1].map(|part| {
            let at = |x, y| sums[corners.index(x, y)][part];
            at(east, south) + at(west, north) - at(west, south) - at(east, north)
        });
        ((level + count / 2) / count.max(1)) as u32
    };
    window.cells().map(mean).collect()
}

/// Brings the `grounds` of a window down to the water's own height, over `width` columns.
pub fn slope_shores(grounds: &mut [i16], samples: &[Sample], around: Window, window: Window, width: i32) {
    let is_water = |(x, y)| samples[around.index(x, y)].class == Class::Water;
    let water: Vec<_> = window.grown(width + 1).cells().map(is_water).collect();
    for (ground, distance) in grounds.iter_mut().zip(depth::from_shore(water, window, width + 1)) {
        let inland = (i32::from(distance) - 1).max(0);
        let sloped = (i32::from(*ground) * inland + width / 2) / width;
        *ground = if *ground > 0 { sloped.max(inland.min(1)) } else { sloped } as i16;
    }
}
