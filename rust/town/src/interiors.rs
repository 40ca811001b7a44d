//! Has each floor of a room planned. A room whose bodies differ in height has a floor for each, with its own way up.

use super::buildings::Buildings;
use super::geometry::Cell;
use super::rooms::Room;
use super::site::{Flag, NONE, Site};
use imagemap_building::{Brief, Fixture, LOW_STOREY, Purpose, Spot};
use imagemap_grid::flood;
use imagemap_model::terrain::Window;

/// Columns along a building whose plan minds the ways that are cut through it. Those through a longer one may lead to a
/// building that its district does not plan.
pub const LONGEST_WITH_WAYS: i32 = 64;

fn plan_room(room: &Room, floor: i32, buildings: &Buildings, site: &mut Site) {
    let design = buildings.all[room.building].design;
    let shape = |site: &Site, id: usize| {
        let body = &buildings.bodies[site[id].part as usize];
        (body.eaves, body.part.has_storeys)
    };
    let minds_ways = design.bounds.width.max(design.bounds.height) <= LONGEST_WITH_WAYS;
    let is_cut =
        |site: &Site, id: usize| minds_ways && site[id].has(Flag::APPROACH) && site[id].has(Flag::SOLID);
    // Beside a lower body, a column is wall higher up.
    let is_inner = |site: &Site, id: usize| {
        let (plot, is_as_high) = (&site[id], |next: usize| {
            site[next].part == site[id].part || shape(site, next).0 >= shape(site, id).0
        });
        plot.room != NONE
            && !is_cut(site, id)
            && plot.ground() <= floor
            && !plot.has(Flag::BACKING)
            && site.neighbours(id).into_iter().all(is_as_high)
    };
    for &start in &room.plots {
        if site[start].has(Flag::PLANNED) || !is_inner(site, start) {
            continue;
        }
        let (own @ (eaves, has_storeys), steps, mark) =
            (shape(site, start), site.steps(), Flag::PLANNED | Flag::IN_PLAN);
        site[start].set(mark, true);
        let enter = |_, next: usize| {
            let is_new = !site[next].has(Flag::PLANNED) && is_inner(site, next) && shape(site, next) == own;
            is_new.then(|| site[next].set(mark, true)).is_some()
        };
        let plots = flood(vec![start], |id| steps.map(|step| id.wrapping_add_signed(step)), enter);
        let inside = plots
            .iter()
            .map(|&id| Window::of_cell(site.cell(id)))
            .reduce(Window::joined)
            .expect("it has its start");
        let spot = |cell: Cell| match site.id(cell) {
            Some(id) if site[id].has(Flag::IN_PLAN) => Spot::Inside,
            Some(id) if site[id].has(Flag::DOOR) || is_cut(site, id) => Spot::Opening,
            Some(id) if site[id].room == site[start].room && !site[id].has(Flag::BACKING) => {
                let is_by_door = site.neighbours(id).into_iter().any(|next| site[next].has(Flag::DOOR));
                if is_by_door || is_inner(site, id) { Spot::Opening } else { Spot::Gap }
            }
            _ => Spot::Wall,
        };
        let brief = Brief {
            purpose: if has_storeys && !design.purpose.has_storeys() {
                Purpose::Tower
            } else {
                design.purpose
            },
            storey: (has_storeys && eaves >= floor + 2 * design.storey).then_some(design.storey),
            is_low: eaves <= floor + LOW_STOREY || has_storeys && design.storey == LOW_STOREY,
        };
        for (cell, fixture) in imagemap_building::plan(inside, spot, brief) {
            let id = site.id(cell).expect("it is in a room");
            site[id].fixture = fixture;
            if let Fixture::Ladder(side) = fixture {
                let wall = site.neighbours(id)[usize::from(side)];
                site[wall].set(Flag::BACKING, true);
            }
        }
        plots.into_iter().for_each(|id| site[id].set(Flag::IN_PLAN, false));
    }
}

pub fn plan(buildings: &Buildings, rooms: &[Room], site: &mut Site) {
    for room in rooms.iter().filter(|room| buildings.all[room.building].design.purpose != Purpose::Ruin) {
        room.floor.into_iter().for_each(|floor| plan_room(room, floor, buildings, site));
    }
}
