//! Fills holes smoothly from what is around them.

const SMOOTHING_ROUNDS: usize = 32;

/// Interpolates across the holes: first at half the resolution, since smoothing spreads slowly.
pub fn inpaint(values: &mut [f32], is_hole: &[bool], width: usize) {
    let holes: Vec<_> = (0..values.len()).filter(|&cell| is_hole[cell]).collect();
    if holes.is_empty() || values.len() == 1 {
        return;
    }
    let half_width = width.div_ceil(2);
    let parent = |cell: usize| cell / width / 2 * half_width + cell % width / 2;
    let mut sums = vec![(0.0, 0.0, false); parent(values.len() - 1) + 1];
    for (cell, value) in values.iter().enumerate() {
        let (sum, count, has_hole) = &mut sums[parent(cell)];
        *has_hole |= is_hole[cell];
        if !value.is_nan() {
            (*sum, *count) = (*sum + value, *count + 1.0);
        }
    }
    let (mut halved, is_still_hole): (Vec<f32>, Vec<_>) =
        sums.into_iter().map(|(sum, count, has_hole)| (sum / count, has_hole && count == 0.0)).unzip();
    inpaint(&mut halved, &is_still_hole, half_width);
    holes.iter().for_each(|&cell| values[cell] = halved[parent(cell)]);
    for _ in 0..SMOOTHING_ROUNDS {
        for &cell in &holes {
            let column = cell % width;
            let sides = [
                (column > 0).then(|| cell - 1),
                (column + 1 < width).then_some(cell + 1),
                cell.checked_sub(width),
                Some(cell + width),
            ];
            let known =
                sides.into_iter().filter_map(|side| values.get(side?)).filter(|value| !value.is_nan());
            let (sum, count) = known.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
            values[cell] = sum / count;
        }
    }
}
