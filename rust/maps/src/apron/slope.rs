//! The ground of an apron: from the map's edge to the land around, with no step that need not be there.

use super::band::Band;
use super::meeting;
use super::surroundings::Surroundings;
use imagemap_base::noise::{Noise, lerp, smoothstep};
use imagemap_model::terrain::Window;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const FREE: i32 = 1 << 20;
/// Rounds of evening out where one spared height gives way to another.
const SPARED_CALMING: usize = 6;

/// Smooths the apron, by moving each member towards the mean of its neighbours in several rounds.
fn relaxed(
    band: &Band,
    mut heights: Vec<f32>,
    times: usize,
    counts: impl Fn(usize) -> bool + Sync,
) -> Vec<f32> {
    for _ in 0..times {
        let mean = |member: usize| {
            let sides = band.sides(member).filter(|&next| counts(next) && !band.edge.contains(&member));
            let (sum, count) =
                sides.fold((heights[member], 1.0), |(sum, count), next| (sum + heights[next], count + 1.0));
            sum / count
        };
        heights = (0..heights.len()).into_par_iter().map(mean).collect();
    }
    heights
}

/// The heights of the map's edge, carried outwards and smoother with each ring.
fn extended(band: &Band, edge: &[i32]) -> Vec<f32> {
    let mut heights: Vec<_> = edge.iter().map(|&height| height as f32).collect();
    for member in band.apron() {
        let around =
            Window::of_cell(band.cells[member]).grown(2).cells().filter_map(|cell| band.member(cell));
        let inner =
            around.filter(|&other| other < member && band.distance(other) < band.distance(member) - 0.5);
        let (sum, count) = inner.fold((0.0, 0.0), |(sum, count), other| (sum + heights[other], count + 1.0));
        let edge_height = edge[band.sources[member] as usize] as f32;
        heights.push(if count > 0.0 {
            lerp(edge_height, sum / count, smoothstep(band.distance(member) / 4.0))
        } else {
            edge_height
        });
    }
    relaxed(band, heights, 6, |_| true)
}

/// The highest ground that is nowhere above `limits`, and rises to no member by more than its `steps`.
fn under(band: &Band, limits: impl Iterator<Item = i32>, steps: &[i32]) -> Vec<i32> {
    let mut limits: Vec<_> = limits.collect();
    let holds_down =
        |&member: &usize| band.sides(member).any(|next| limits[next] > limits[member] + steps[next]);
    let mut open: BinaryHeap<_> =
        (0..limits.len()).filter(holds_down).map(|member| Reverse((limits[member], member))).collect();
    while let Some(Reverse((height, member))) = open.pop() {
        for next in band.sides(member) {
            if limits[next] > height + steps[next] {
                limits[next] = height + steps[next];
                open.push(Reverse((limits[next], next)));
            }
        }
    }
    limits
}

fn over(band: &Band, limits: impl Iterator<Item = i32>, steps: &[i32]) -> Vec<i32> {
    under(band, limits.map(|height| -height), steps).into_iter().map(|height| -height).collect()
}

/// Cuts and fills equally until no step is over one node. The slope varies, since a single one would make pyramids.
fn graded(band: &Band, heights: impl Iterator<Item = i32> + Clone, seed: u64) -> Vec<i32> {
    const FINE: i32 = 32;
    let noise = Noise::new(seed, 24, 20.0);
    let step = |&(x, y): &(i32, i32)| {
        (FINE as f32 * (0.75 + 0.7 * noise.hills([x as f32, y as f32], 2)).clamp(0.35, 1.0)) as i32
    };
    let (steps, fine): (Vec<_>, _) =
        (band.cells.par_iter().map(step).collect(), heights.map(|height| FINE * height));
    let both = under(band, fine.clone(), &steps).into_iter().zip(over(band, fine, &steps));
    both.map(|(cut, filled)| (cut + filled + FINE).div_euclid(2 * FINE)).collect()
}

/// Draws the `wanted` ground towards the heights of what is spared, the more the nearer that is.
fn lean_to_spared(band: &Band, wanted: &mut [i32], kept: impl Fn(usize) -> i32) {
    let nearest = meeting::nearest_spared(band);
    if nearest.is_empty() {
        return;
    }
    let heights = nearest.iter().map(|&other| kept(other as usize) as f32).collect();
    let heights = relaxed(band, heights, SPARED_CALMING, |_| true);
    for member in band.apron() {
        let to_the_end = (1.0 - band.progress(member)) * band.width as f32;
        if band.is_spared(member) {
            wanted[member] = kept(member);
        } else if to_the_end > 0.0 {
            let [map, land, spared] =
                [band.distance(member), to_the_end, band.distance_to(member, nearest[member])]
                    .map(|distance| distance.powi(-2));
            wanted[member] =
                lerp(wanted[member] as f32, heights[member], spared / (map + land + spared)).round() as i32;
        }
    }
}

/// Y of the ground of each member.
pub fn grounds(band: &Band, around: &Surroundings, seed: u64) -> Vec<i32> {
    // Water that cannot meet the world's ends at a bank.
    let kept = |member: usize| {
        let spot = band.spots[member];
        if spot.top == around.water_level { spot.ground } else { spot.top }
    };
    let edge: Vec<_> = band.edge.clone().map(kept).collect();
    let natural: Vec<_> = band.spots.iter().map(|spot| spot.ground as f32).collect();
    let calm = relaxed(band, natural.clone(), 20, |member| !band.edge.contains(&member));
    let (inner, noise) = (extended(band, &edge), Noise::new(seed, 20, 36.0));
    let wanted = |member: usize| {
        let (progress, (x, y)) = (band.progress(member), band.cells[member]);
        let outer = lerp(calm[member], natural[member], smoothstep((progress - 0.55) / 0.4));
        let (from, to) = (around.felt(inner[member]), around.felt(outer));
        let swell = (0.12 * (to - from).abs()).min(7.0) * smoothstep(3.0 * progress.min(1.0 - progress));
        let felt = lerp(from, to, lerp(progress, smoothstep(progress), 0.6))
            + swell * noise.hills([x as f32, y as f32], 3);
        around.unfelt(felt).round() as i32
    };
    let mut wanted: Vec<_> = (0..band.cells.len()).into_par_iter().map(wanted).collect();
    lean_to_spared(band, &mut wanted, kept);

    // Nobody walks on the bed, so it may be as steep as it likes.
    let shallows = around.water_level - 1;
    let fixed = |member: usize| {
        let is_fixed = if band.is_kept(member) { band.is_met(member) } else { band.progress(member) >= 1.0 };
        is_fixed.then(|| wanted[member].max(shallows))
    };
    let members = 0..wanted.len();
    let ones = vec![1; wanted.len()];
    let highest = under(band, members.clone().map(|member| fixed(member).unwrap_or(FREE)), &ones);
    let lowest = over(band, members.clone().map(|member| fixed(member).unwrap_or(-FREE)), &ones);
    let graded = graded(band, wanted.iter().map(|&height| height.max(shallows)), seed);
    let ground = |member: usize| {
        let (low, high) = (lowest[member], highest[member]);
        let ground = match fixed(member) {
            _ if band.is_spared(member) => return wanted[member],
            Some(height) => height,
            None if low <= high => graded[member].clamp(low, high),
            // The edge or the land has a cliff of its own here, or they are too far apart.
            None => wanted[member].clamp(high, low),
        };
        if ground <= shallows { wanted[member].min(shallows) } else { ground }
    };
    let mut grounds: Vec<_> = members.map(ground).collect();
    meeting::join(band, &mut grounds);
    grounds
}
