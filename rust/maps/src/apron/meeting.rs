//! Brings an apron's ground level with what it meets: the map's edge, and all that it goes round.

use super::band::Band;
use std::collections::VecDeque;

/// This many columns from kept ground step at most one node towards it. Each further column may step a node more.
const GENTLE_COLUMNS: i32 = 2;
/// Further than this many columns from kept ground, nothing is adjusted.
const REACH: i32 = 12;

/// By member: the nearest spared one that the apron meets. Empty if it meets none.
pub fn nearest_spared(band: &Band) -> Vec<u32> {
    let mut open: VecDeque<_> = band.apron().filter(|&member| band.is_met(member)).collect();
    let Some(&first) = open.front() else { return Vec::new() };
    let (mut nearest, mut is_reached) = (vec![first as u32; band.cells.len()], vec![false; band.cells.len()]);
    open.iter().for_each(|&member| (nearest[member], is_reached[member]) = (member as u32, true));
    while let Some(member) = open.pop_front() {
        let source = nearest[member];
        for next in band.sides(member) {
            if !is_reached[next] || band.distance_to(next, source) < band.distance_to(next, nearest[next]) {
                (nearest[next], is_reached[next]) = (source, true);
                open.push_back(next);
            }
        }
    }
    nearest
}

/// Joins the apron to kept ground. A cliff at the map's edge runs straight out and dwindles, so it blocks no way in.
pub fn join(band: &Band, grounds: &mut [i32]) {
    let members = 0..grounds.len();
    let mut steps: Vec<_> =
        members.clone().map(|member| if band.is_kept(member) { 0 } else { i32::MAX }).collect();
    let mut ring: Vec<_> = members.filter(|&member| band.is_met(member)).collect();
    for step in 1..=REACH {
        let mut outer = Vec::new();
        for next in ring.into_iter().flat_map(|member| band.sides(member)) {
            if steps[next] == i32::MAX {
                steps[next] = step;
                outer.push(next);
            }
        }
        let rise = 1 + (step - GENTLE_COLUMNS).max(0);
        for &member in outer.iter().filter(|&&member| band.progress(member) < 1.0) {
            let inner = || band.sides(member).filter(|&next| steps[next] < step).map(|next| grounds[next]);
            let (low, high) =
                (inner().fold(i32::MIN, i32::max) - rise, inner().fold(i32::MAX, i32::min) + rise);
            grounds[member] = grounds[member].clamp(low.min(high), high.max(low));
        }
        ring = outer;
    }
}
