//! The insides of buildings: what is wall and what is room, the floors, and the ladders between them.

use super::buildings::{Building, Buildings, STOREY};
use super::site::{Flag, NONE, Site};
use super::surfaces::Surfaces;
use imagemap_model::terrain::{Column, Cover, Water};
use rayon::prelude::*;
use std::cmp::Reverse;

/// Plots that one can walk between, inside one building's walls.
pub struct Room {
    pub building: usize,
    pub plots: Vec<u32>,
    /// Y of its lowest floor, once it has a door.
    pub floor: Option<i32>,
}

/// The plots of a building whose neighbours all belong to it too.
fn inner_plots(buildings: &Buildings, number: usize, site: &Site) -> Vec<u32> {
    let is_in_building = |id: usize| site[id].has(Flag::SOLID) && buildings.owner(site, id) == Some(number);
    let is_inner = |id: usize| {
        is_in_building(id) && site.around(id).into_iter().all(|next| next.is_some_and(is_in_building))
    };
    buildings.all[number].plots.iter().copied().filter(|&id| is_inner(id as usize)).collect()
}

/// Finds the rooms of some buildings anew. They are in the order of their buildings, and the largest of each first.
/// Plots get their rooms' numbers.
pub fn find(rooms: &mut Vec<Room>, changed: &[usize], buildings: &Buildings, site: &mut Site) {
    const UNSORTED: u32 = NONE - 1;
    for room in rooms.extract_if(.., |room| changed.binary_search(&room.building).is_ok()) {
        room.plots.iter().for_each(|&id| site[id as usize].room = NONE);
    }
    let insides: Vec<_> = changed.par_iter().map(|&number| inner_plots(buildings, number, site)).collect();
    let mut open = Vec::new();
    for (&building, inside) in changed.iter().zip(insides) {
        inside.iter().for_each(|&id| site[id as usize].room = UNSORTED);
        for start in inside {
            let mut plots = Vec::new();
            open.push(start as usize);
            while let Some(id) = open.pop() {
                if site[id].room == UNSORTED {
                    site[id].room = 0;
                    plots.push(id as u32);
                    open.extend(site.neighbours(id));
                }
            }
            rooms.extend((!plots.is_empty()).then_some(Room { building, plots, floor: None }));
        }
    }
    rooms.sort_by_key(|room| (room.building, Reverse(room.plots.len())));
    for (number, room) in (0..).zip(rooms) {
        room.plots.iter().for_each(|&id| site[id as usize].room = number);
    }
}

/// Notes the lowest and the highest ground around each building.
pub fn survey_ground(buildings: &mut Buildings, site: &Site) {
    let extremes = (0..buildings.all.len())
        .into_par_iter()
        .map(|number| {
            let ids = || buildings.all[number].plots.iter().map(|&id| id as usize);
            let widen = |(low, high): (i32, i32), id: usize| {
                (low.min(site[id].column.top()), high.max(site[id].column.top()))
            };
            let outside = ids().filter(|&id| site[id].room == NONE).flat_map(|id| site.around(id)).flatten();
            match outside.filter(|&id| !site[id].has(Flag::SOLID)).fold((i32::MAX, i32::MIN), widen) {
                none @ (i32::MAX, _) => ids().fold(none, widen),
                found => found,
            }
        })
        .collect::<Vec<_>>();
    for (building, (lowest, highest)) in buildings.all.iter_mut().zip(extremes) {
        (building.base, building.lowest, building.highest) = (lowest, lowest, highest);
    }
}

/// Y of the floor at a plot of a building, which in a wall is that of the room behind it.
#[inline]
pub fn floor_at(id: usize, building: &Building, rooms: &[Room], site: &Site) -> i32 {
    let floor = |id: usize| rooms.get(site[id].room as usize)?.floor;
    floor(id).or_else(|| site.around(id).into_iter().flatten().find_map(floor)).unwrap_or(building.base)
}

/// Sets every ceiling, and levels the ground under the floors.
pub fn raise(buildings: &mut Buildings, rooms: &[Room], surfaces: &Surfaces, site: &mut Site) {
    for room in rooms.iter().rev() {
        let building = &mut buildings.all[room.building];
        building.base = room.floor.unwrap_or(building.base);
    }
    for part in &mut buildings.parts {
        let building = &buildings.all[part.building];
        // On a slope, the height is counted from the middle, in whole storeys.
        let buried = ((building.lowest + building.highest) / 2 - building.base).max(0) / STOREY * STOREY;
        part.eaves = (building.base + buried + part.height).max(building.highest + building.clear + 1);
    }
    for building in &buildings.all {
        for id in building.plots.iter().map(|&id| id as usize) {
            let (floor, ways) = (
                floor_at(id, building, rooms, site),
                surfaces.of(id).map(|surface| i32::from(surface.y)).max(),
            );
            let plot = &mut site[id];
            if plot.has(Flag::SOLID) {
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
            let least = if plot.has(Flag::SOLID) {
                plot.ground().max(floor) + STOREY
            } else {
                plot.column.top().max(ways.unwrap_or(i32::MIN)) + 4
            };
            let part = &mut buildings.parts[plot.part as usize];
            part.eaves = part.eaves.max(least);
        }
    }
}

/// Adds one ladder for each part of a room, against a wall that is as high as that part.
pub fn add_ladders(buildings: &Buildings, rooms: &[Room], site: &mut Site) {
    for room in rooms.iter().filter(|room| buildings.all[room.building].purpose.has_storeys()) {
        let Some(floor) = room.floor else { continue };
        let mut served = Vec::new();
        for id in room.plots.iter().map(|&id| id as usize) {
            let (plot, around) =
                (site[id], site.around(id).map(|next| next.expect("a room has plots all round")));
            let eaves = |id: usize| buildings.parts[site[id].part as usize].eaves;
            let is_inner = |id: usize| {
                site[id].room != NONE
                    && site.around(id).into_iter().flatten().all(|next| eaves(next) >= eaves(id))
            };
            if served.contains(&plot.part)
                || eaves(id) < floor + 2 * STOREY
                || plot.ground() != floor
                || plot.has(Flag::BACKING)
                || !is_inner(id)
            {
                continue;
            }
            let is_by_door = |id: usize| {
                site.around(id).into_iter().flatten().chain([id]).any(|next| site[next].has(Flag::DOOR))
            };
            let holds = |&side: &usize| {
                let next = around[side];
                !is_inner(next)
                    && !site[next].has(Flag::LADDER)
                    && !site[next].has(Flag::DOOR)
                    && (site[next].room == NONE || !is_by_door(next))
            };
            if let Some(side) = (0..4).find(holds) {
                site[id].set(Flag::LADDER, true);
                site[id].side = side as u8;
                site[around[side]].set(Flag::BACKING, true);
                served.push(plot.part);
            }
        }
    }
}
