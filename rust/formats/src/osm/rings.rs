//! Joins the ways of a multipolygon into rings.

/// Column and row. A column's centre is at a half.
pub type Point = [f32; 2];
use std::collections::HashMap;

/// Beyond this, finding the nearest ends would take long.
const MOST_LOOSE_CHAINS: usize = 200;

/// Joins ways that share an end into chains. A ring ends where it starts.
pub fn chains(ways: &[&[i64]]) -> Vec<Vec<i64>> {
    let mut by_end = HashMap::<_, Vec<_>>::new();
    for (number, way) in ways.iter().enumerate() {
        [way[0], way[way.len() - 1]].into_iter().for_each(|end| by_end.entry(end).or_default().push(number));
    }
    let (mut is_used, mut chains) = (vec![false; ways.len()], Vec::new());
    for first in 0..ways.len() {
        if std::mem::replace(&mut is_used[first], true) {
            continue;
        }
        let mut chain = ways[first].to_vec();
        for _ in 0..2 {
            while let Some(&end) = chain.last().filter(|&&end| end != chain[0])
                && let Some(&next) = by_end[&end].iter().find(|&&next| !is_used[next])
            {
                is_used[next] = true;
                match ways[next][0] == end {
                    true => chain.extend(&ways[next][1..]),
                    false => chain.extend(ways[next].iter().rev().skip(1)),
                }
            }
            chain.reverse();
        }
        chains.push(chain);
    }
    chains
}

fn distance(one: Point, other: Point) -> f32 {
    (one[0] - other[0]).hypot(one[1] - other[1])
}

/// Closes chains that have lost the ways between them, each end to the nearest other. One that is mostly gap is left out.
pub fn closed(mut loose: Vec<Vec<Point>>) -> Vec<Vec<Point>> {
    let mut rings = Vec::new();
    loose.retain(|chain| chain.len() > 1);
    loose.truncate(MOST_LOOSE_CHAINS);
    while let Some(mut ring) = loose.pop() {
        let mut gaps = 0.0;
        loop {
            let end = ring[ring.len() - 1];
            let ends = loose.iter().enumerate().flat_map(|(number, chain)| {
                [
                    (distance(end, chain[0]), number, false),
                    (distance(end, chain[chain.len() - 1]), number, true),
                ]
            });
            let nearest = ends.min_by(|one, other| one.0.total_cmp(&other.0));
            let Some((gap, number, is_backwards)) =
                nearest.filter(|candidate| candidate.0 < distance(end, ring[0]))
            else {
                break;
            };
            let next = loose.swap_remove(number);
            gaps += gap;
            if is_backwards { ring.extend(next.iter().rev()) } else { ring.extend(next) }
        }
        let length: f32 = ring.windows(2).map(|side| distance(side[0], side[1])).sum();
        if gaps + distance(ring[0], ring[ring.len() - 1]) < 0.8 * (length - gaps) {
            rings.push(ring);
        }
    }
    rings
}
