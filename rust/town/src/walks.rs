//! Finds where one can walk to from the roads, and the shortest way back from there.

use super::site::{Flag, Site, opposite};
use super::surfaces::Surfaces;
use super::ways::Level;

/// The most steps from a road. A building that is further off has its way searched for by itself.
pub const LONGEST_WALK: i32 = 40;

/// Y of the node that one stands on, if one can.
#[inline(always)]
pub fn footing(site: &Site, surfaces: &Surfaces, id: usize) -> Option<i32> {
    let plot = &site[id];
    match plot.is_wet() {
        _ if plot.has(Flag::SOLID) || !plot.column.is_present() => None,
        true => deck(surfaces, id),
        false => Some(plot.ground()),
    }
}

#[inline(never)]
fn deck(surfaces: &Surfaces, id: usize) -> Option<i32> {
    surfaces
        .of(id)
        .find(|surface| surface.level == Level::Bridge && !surface.is_rim)
        .map(|surface| surface.y.into())
}

/// Marks all that is a short walk from the roads that lead somewhere.
pub fn start_from_roads(site: &mut Site, surfaces: &Surfaces) {
    let mut front = Vec::new();
    for surface in surfaces.all.iter().filter(|surface| surface.is_through && !surface.is_dropped) {
        let (id, y) = (surface.plot as usize, i32::from(surface.y));
        if footing(site, surfaces, id) == Some(y) {
            site[id].steps = 0;
            site[id].set(Flag::REACHED, true);
            front.push((id, y));
        }
    }
    for steps in 1..=LONGEST_WALK as u8 {
        for (id, y) in std::mem::take(&mut front) {
            let from = site[id];
            for (side, next) in site.neighbours(id).into_iter().enumerate() {
                if site[next].has(Flag::REACHED) {
                    continue;
                }
                let (Some(next_y), to) = (footing(site, surfaces, next), &mut site[next]) else { continue };
                // A stair adds to a rise, except along the way that it is on.
                let with_stairs =
                    next_y - y + i32::from(to.has(Flag::STEPPED)) - i32::from(from.has(Flag::STEPPED));
                if (next_y - y).abs() <= 1
                    && (with_stairs.abs() <= 1 || from.has(Flag::PAVED) && to.has(Flag::PAVED))
                {
                    (to.steps, to.side) = (steps, opposite(side) as u8);
                    to.set(Flag::REACHED, true);
                    front.push((next, next_y));
                }
            }
        }
    }
}
