//! The insides of buildings: what is wall and what is room, and the heights of their floors and ceilings.

use super::buildings::{Building, Buildings};
use super::roadworks::CLEAR;
use super::site::{Flag, NONE, Site};
use super::surfaces::Surfaces;
use imagemap_building::{LOW_STOREY, Purpose};
use imagemap_grid::flood;
use imagemap_model::terrain::{Column, Cover, Water};
use std::cmp::Reverse;

/// Plots that one can walk between, inside one building's walls.
pub struct Room {
    pub building: usize,
    pub plots: Vec<usize>,
    /// Y of its lowest floor, once it has a door.
    pub floor: Option<i32>,
}

/// The rooms of the active buildings, in their order, and the largest of each first. Plots get their rooms' numbers.
pub fn find(buildings: &Buildings, site: &mut Site) -> Vec<Room> {
    const UNSORTED: u32 = NONE - 1;
    let mut rooms = Vec::new();
    for (number, building) in buildings.all.iter().enumerate() {
        if !building.is_active || building.design.purpose == Purpose::Monument {
            continue;
        }
        let is_in_building =
            |id: usize| site[id].has(Flag::SOLID) && buildings.owner(site, id) == Some(number);
        // The old map has its own half of a building, with a wall at its edge.
        let is_inner = |&id: &usize| {
            is_in_building(id)
                && !site[id].has(Flag::OLD)
                && site.neighbours(id).into_iter().all(is_in_building)
        };
        let inside = Vec::from_iter(building.plots.iter().map(|&id| id as usize).filter(is_inner));
        inside.iter().for_each(|&id| site[id].room = UNSORTED);
        let (first, steps) = (rooms.len(), site.steps());
        for start in inside {
            let mut enter =
                |id: usize| site[id].room == UNSORTED && std::mem::replace(&mut site[id].room, 0) == UNSORTED;
            if enter(start) {
                let plots = flood(
                    vec![start],
                    |id| steps.map(|step| id.wrapping_add_signed(step)),
                    |_, next| enter(next),
                );
                rooms.push(Room { building: number, plots, floor: None });
            }
        }
        rooms[first..].sort_by_key(|room| Reverse(room.plots.len()));
    }
    for (number, room) in (0..).zip(&rooms) {
        room.plots.iter().for_each(|&id| site[id].room = number);
    }
    rooms
}

/// Notes the lowest and the highest ground around each active building.
pub fn survey_ground(buildings: &mut Buildings, site: &Site) {
    for building in buildings.all.iter_mut().filter(|building| building.is_active) {
        let widen = |(low, high): (i32, i32), id: usize| {
            (low.min(site[id].column.top()), high.max(site[id].column.top()))
        };
        let walls = building.plots.iter().map(|&id| id as usize).filter(|&id| site[id].room == NONE);
        let outside = walls.flat_map(|id| site.around(id)).flatten().filter(|&id| !site[id].has(Flag::SOLID));
        let (lowest, highest) = match outside.fold((i32::MAX, i32::MIN), widen) {
            none @ (i32::MAX, _) => {
                building.plots.iter().chain(&building.overhung).map(|&id| id as usize).fold(none, widen)
            }
            found => found,
        };
        // One that has no plot is never built.
        (building.lowest, building.highest) = if lowest <= highest { (lowest, highest) } else { (0, 0) };
        building.base = building.lowest;
    }
}

/// Y of the floor at a plot of a building, which in a wall or a door is that of the room behind it.
#[inline]
pub fn floor_at(id: usize, building: &Building, rooms: &[Room], site: &Site) -> i32 {
    let floor = |id: usize| rooms.get(site[id].room as usize)?.floor;
    let own = if site[id].has(Flag::DOOR) { site.neighbours(id)[usize::from(site[id].side)] } else { id };
    floor(own).or_else(|| site.neighbours(id).into_iter().find_map(floor)).unwrap_or(building.base)
}

/// Sets every ceiling, and levels the ground under the floors.
pub fn raise(buildings: &mut Buildings, rooms: &[Room], surfaces: &Surfaces, site: &mut Site) {
    for room in rooms.iter().rev() {
        let building = &mut buildings.all[room.building];
        building.base = room.floor.unwrap_or(building.base);
    }
    for body in &mut buildings.bodies {
        let Building { base, lowest, highest, design, .. } = buildings.all[body.building];
        // On a slope, the height is counted from the middle, in whole storeys.
        let lacking = design
            .uphill_front
            .map_or(0, |front| highest + front - base - body.part.height + design.storey / 2);
        let buried = ((lowest + highest) / 2 - base).max(lacking).max(0) / design.storey * design.storey;
        body.eaves = body
            .part
            .eaves
            .unwrap_or((base + buried + body.part.height).max(highest + body.part.bottom.min(CLEAR) + 1));
    }
    // A body leaves room over the ways that it shelters, but not over a bridge that passes above it.
    let headroom = |site: &Site, id: usize, eaves: i32| {
        let ways = surfaces.of(id).map(|surface| i32::from(surface.y)).filter(|&y| y < eaves);
        ways.fold(site[id].column.top(), i32::max) + CLEAR + 1
    };
    let mut lifts = Vec::new();
    for (number, building) in buildings.all.iter().enumerate().filter(|entry| entry.1.is_active) {
        for id in building.overhung.iter().map(|&id| id as usize) {
            let own = buildings
                .over(site, id)
                .iter()
                .filter(|&&body| buildings.bodies[body as usize].building == number);
            if site[id].part == NONE {
                lifts.extend(
                    own.map(|&body| (body, headroom(site, id, buildings.bodies[body as usize].eaves))),
                );
                if !site[id].is_wet() && !site[id].has(Flag::PAVED) {
                    site[id].column.cover = Cover::Built;
                }
            }
        }
        for id in building.plots.iter().map(|&id| id as usize) {
            let (floor, body) = (floor_at(id, building, rooms, site), site[id].part);
            let plot = &mut site[id];
            // A building on a bridge, a pier or stilts leaves the water under it.
            let is_over_water = plot.is_wet()
                && floor >= plot.column.top().max(plot.least.into())
                && floor > plot.ground() + 1;
            if plot.has(Flag::SOLID) && !is_over_water {
                plot.column =
                    Column { ground: plot.column.top() as i16, depth: 0, water: Water::None, ..plot.column };
                plot.grade(if plot.room == NONE && !plot.has(Flag::DOOR) {
                    floor.min(plot.ground())
                } else {
                    floor
                });
            }
            if !plot.is_wet() && !plot.has(Flag::PAVED) {
                plot.column.cover = Cover::Built;
            }
            let eaves = buildings.bodies[body as usize].eaves;
            let least = if plot.has(Flag::SOLID) {
                plot.ground().max(floor) + LOW_STOREY
            } else {
                headroom(site, id, eaves)
            };
            lifts.extend((least > eaves).then_some((body, least)));
        }
    }
    for (body, least) in lifts {
        let eaves = &mut buildings.bodies[body as usize].eaves;
        *eaves = least.max(*eaves);
    }
}
