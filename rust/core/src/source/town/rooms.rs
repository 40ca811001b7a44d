//! The insides of buildings: what is wall and what is room, the floors, and the ladders between them.

use super::buildings::{Building, Buildings, STOREY};
use super::site::{Flag, NONE, Site};
use super::surfaces::Surfaces;
use crate::model::terrain::{Column, Cover, Water};

/// Plots that one can walk between, inside one building's walls.
pub struct Room {
    pub building: usize,
    pub plots: Vec<u32>,
    /// Y of its lowest floor, once it has a door.
    pub floor: Option<i32>,
}

/// The largest of each building first. Plots get their rooms' numbers.
pub fn find(buildings: &Buildings, site: &mut Site) -> Vec<Room> {
    const UNSORTED: u32 = NONE - 1;
    let mut rooms = Vec::new();
    for (number, building) in buildings.all.iter().enumerate() {
        let ids = || building.plots.iter().map(|&id| id as usize);
        for id in ids() {
            let is_own = |id: usize| site[id].has(Flag::Solid) && buildings.owner(site, id) == Some(number);
            let is_inner = is_own(id) && site.around(id).into_iter().all(|next| next.is_some_and(is_own));
            site[id].room = if is_inner { UNSORTED } else { NONE };
        }
        let first = rooms.len();
        for start in ids() {
            let (mut open, mut plots) =
                (Vec::from_iter((site[start].room == UNSORTED).then_some(start)), Vec::new());
            while let Some(id) = open.pop() {
                if site[id].room == UNSORTED {
                    site[id].room = 0;
                    plots.push(id as u32);
                    open.extend(site.around(id).into_iter().flatten());
                }
            }
            rooms.extend((!plots.is_empty()).then_some(Room { building: number, plots, floor: None }));
        }
        rooms[first..].sort_by_key(|room: &Room| std::cmp::Reverse(room.plots.len()));
        for (number, room) in rooms.iter().enumerate().skip(first) {
            room.plots.iter().for_each(|&id| site[id as usize].room = number as u32);
        }
    }
    rooms
}

/// Notes the lowest and the highest ground around each building.
pub fn survey_ground(buildings: &mut Buildings, site: &Site) {
    for building in &mut buildings.all {
        let ids = || building.plots.iter().map(|&id| id as usize);
        let outside = ids()
            .filter(|&id| site[id].room == NONE)
            .flat_map(|id| site.around(id))
            .flatten()
            .filter(|&id| !site[id].has(Flag::Solid));
        let mut tops: Vec<_> = outside.map(|id| site[id].column.top()).collect();
        if tops.is_empty() {
            tops.extend(ids().map(|id| site[id].column.top()));
        }
        (building.lowest, building.highest) =
            tops.iter().fold((i32::MAX, i32::MIN), |(low, high), &top| (low.min(top), high.max(top)));
        building.base = building.lowest;
    }
}

/// Y of the floor at a plot of a building, which in a wall is that of the room behind it.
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
                surfaces.of(site, id).map(|own| i32::from(own.y)).max(),
            );
            let plot = &mut site[id];
            if plot.has(Flag::Solid) {
                plot.column =
                    Column { ground: plot.column.top() as i16, depth: 0, water: Water::None, ..plot.column };
                plot.grade(if plot.room == NONE && !plot.has(Flag::Door) {
                    floor.min(plot.ground())
                } else {
                    floor
                });
            }
            if !plot.is_wet() && !plot.has(Flag::Paved) {
                plot.column.cover = Cover::Built;
            }
            let least = if plot.has(Flag::Solid) {
                plot.ground().max(floor) + STOREY
            } else {
                plot.column.top().max(ways.unwrap_or(i32::MIN)) + 4
            };
            let part = &mut buildings.parts[plot.part as usize];
            part.eaves = part.eaves.max(least);
        }
    }
}

/// One ladder for each part of a room, against a wall that is as high as that part.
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
                || plot.has(Flag::Backing)
                || !is_inner(id)
            {
                continue;
            }
            let is_by_door = |id: usize| {
                site.around(id).into_iter().flatten().chain([id]).any(|next| site[next].has(Flag::Door))
            };
            let holds = |&side: &usize| {
                let next = around[side];
                !is_inner(next)
                    && !site[next].has(Flag::Ladder)
                    && !site[next].has(Flag::Door)
                    && (site[next].room == NONE || !is_by_door(next))
            };
            if let Some(side) = (0..4).find(holds) {
                site[id].set(Flag::Ladder, true);
                site[id].side = side as u8;
                site[around[side]].set(Flag::Backing, true);
                served.push(plot.part);
            }
        }
    }
}
