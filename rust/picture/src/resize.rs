//! Resizing by vote: a column is always a class that the pixels under it have.

use super::rules::{Class, Sample};
use std::collections::BTreeMap;

/// The pixels along one axis that contribute to a column, with their weights.
pub struct Voters(Vec<(i32, u64)>);

impl Voters {
    pub fn new(column: i32, columns: i32, pixels: i32) -> Voters {
        let (column, columns, pixels) = (i64::from(column), i64::from(columns), i64::from(pixels));
        let voter = |pixel: i64, weight: i64| (pixel.clamp(0, pixels - 1) as i32, weight as u64);
        if columns <= pixels {
            // Weigh each pixel by the fraction of it that the column covers.
            let (start, end) = (column * pixels, (column + 1) * pixels);
            let fraction =
                |pixel: i64| voter(pixel, end.min((pixel + 1) * columns) - start.max(pixel * columns));
            return Voters((start / columns..=(end - 1) / columns).map(fraction).collect());
        }
        // Weigh the two nearest pixels by nearness, so that slopes and coasts come out smooth.
        let (centre, unit) = ((2 * column + 1) * pixels - columns, 2 * columns);
        let (before, past) = (centre.div_euclid(unit), centre.rem_euclid(unit));
        Voters(vec![voter(before, unit - past), voter(before + 1, past)])
    }
}

pub fn elect(across: &Voters, down: &Voters, sample: impl Fn(i32, i32) -> Sample) -> Sample {
    let (mut votes, mut levels, mut has_nodes) = ([0u64; 4], [0u64; 4], false);
    for &(y, y_weight) in &down.0 {
        for &(x, x_weight) in &across.0 {
            let sample = sample(x, y);
            has_nodes |= sample.nodes != [0; 2];
            votes[sample.class as usize] += x_weight * y_weight;
            levels[sample.class as usize] += x_weight * y_weight * u64::from(sample.level);
        }
    }
    let [absent, water, grass, stone] = votes;
    let class = if absent > water + grass + stone {
        Class::Absent
    } else if water > grass + stone {
        Class::Water
    } else if grass >= stone {
        Class::Grass
    } else {
        Class::Stone
    };
    let votes = votes[class as usize];
    let nodes = if has_nodes { elect_nodes(across, down, class, sample) } else { [0; 2] };
    Sample { class, level: ((levels[class as usize] + votes / 2) / votes) as u32, nodes }
}

fn elect_nodes(across: &Voters, down: &Voters, class: Class, sample: impl Fn(i32, i32) -> Sample) -> [u8; 2] {
    let mut votes = BTreeMap::<_, u64>::new();
    for &(y, y_weight) in &down.0 {
        for (sample, x_weight) in across.0.iter().map(|voter| (sample(voter.0, y), voter.1)) {
            *votes.entry(sample.nodes).or_default() += x_weight * y_weight * u64::from(sample.class == class);
        }
    }
    votes.into_iter().max_by_key(|entry| entry.1).map_or([0; 2], |entry| entry.0)
}
