//! Gives each room a door that one can walk to from the roads, and makes the way there where the land has none.

use super::buildings::Buildings;
use super::geometry;
use super::kit::Kit;
use super::rooms::{self, Room};
use super::site::{Flag, NONE, Site, opposite};
use super::surfaces::{Surface, Surfaces};
use super::walks;
use hashbrown::{HashMap, HashSet};
use imagemap_formats::osm::Feature;
use imagemap_model::terrain::Cover;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Plots that are searched for a way to a door. Land that is as wide as this is open country, and needs no road.
const OPEN_COUNTRY: usize = 4000;
/// Path costs: for a step cut through a building, laid over water, or dug by one node.
const THROUGH_A_BUILDING: u32 = 12;
const OVER_WATER: u32 = 8;
const DIGGING: u32 = 3;
/// A smaller room gets no way cut to it, unless it is a building's only one.
const SMALLEST_ROOM: usize = 12;

/// Where a door could be.
#[derive(Clone, Copy)]
struct Doorway {
    inside: usize,
    wall: usize,
    outside: usize,
    /// The side that faces outwards.
    side: usize,
}

pub struct Access<'a> {
    pub site: &'a mut Site,
    pub surfaces: &'a mut Surfaces,
    pub buildings: &'a mut Buildings,
    pub kit: &'a Kit,
}

impl Access<'_> {
    #[inline]
    fn footing(&self, id: usize) -> Option<i32> {
        walks::footing(self.site, self.surfaces, id)
    }

    fn doorways<'a>(&'a self, room: &'a Room) -> impl Iterator<Item = Doorway> + 'a {
        let site = &*self.site;
        let doorway = move |(inside, side): (usize, usize)| {
            let wall = site
                .beside(inside, side)
                .filter(|&wall| site[wall].room == NONE && !site[wall].has(Flag::DOOR))?;
            let outside = site.beside(wall, side).filter(|&outside| !site[outside].has(Flag::STEPPED))?;
            let is_same_building =
                site[outside].has(Flag::SOLID) && self.buildings.owner(site, outside) == Some(room.building);
            (!is_same_building).then_some(Doorway { inside, wall, outside, side })
        };
        room.plots.iter().flat_map(|&id| (0..4).map(move |side| (id as usize, side))).filter_map(doorway)
    }

    /// Y of the floor that a door here would have.
    fn threshold(&self, doorway: Doorway) -> Option<i32> {
        let y = self.footing(doorway.outside).filter(|_| self.site[doorway.outside].has(Flag::REACHED))?;
        [doorway.wall, doorway.inside].iter().all(|&id| i32::from(self.site[id].least) <= y).then_some(y)
    }

    /// The cheapest way from plots that have been reached, or from open country, to a room.
    fn way_to(&self, room: &Room) -> Option<Vec<usize>> {
        let site = &*self.site;
        let toll = |id: usize| match self.footing(id) {
            Some(_) => Some(1),
            None if self.buildings.owner(site, id) == Some(room.building) => None,
            None if site[id].has(Flag::SOLID) => (!site[id].is_wet()).then_some(THROUGH_A_BUILDING),
            None => Some(OVER_WATER),
        };
        let starts = self.doorways(room).filter(|doorway| !site[doorway.outside].has(Flag::REACHED));
        let mut open: BinaryHeap<_> = starts
            .filter_map(|doorway| Some(Reverse((toll(doorway.outside)?, doorway.outside, doorway.outside))))
            .collect();
        let (mut came_from, mut furthest) = (HashMap::new(), None);
        while let Some(Reverse((cost, id, from))) = open.pop() {
            if came_from.contains_key(&id) {
                continue;
            }
            came_from.insert(id, from);
            furthest = self.footing(id).map(|_| id).or(furthest);
            if site[id].has(Flag::REACHED) && !site[id].has(Flag::STEPPED) || came_from.len() > OPEN_COUNTRY {
                break;
            }
            for next in site.around(id).into_iter().flatten().filter(|next| !came_from.contains_key(next)) {
                let rise = (site[next].column.top() - site[id].column.top()).unsigned_abs();
                let is_fixed = site[next].has(Flag::REACHED) && site[next].has(Flag::STEPPED);
                open.extend(
                    toll(next).filter(|_| !is_fixed).map(|toll| {
                        Reverse((cost + toll + DIGGING * rise.saturating_sub(1).pow(2), next, id))
                    }),
                );
            }
        }
        Some(std::iter::successors(furthest, |id| Some(came_from[id]).filter(|from| from != id)).collect())
    }

    fn make_way(&mut self, way: &[usize]) {
        let Some(mut y) = way.first().and_then(|&id| self.footing(id)) else { return };
        for &id in &way[1..] {
            let plot = &mut self.site[id];
            if plot.is_wet() {
                y = (y - 1).max(plot.column.top() + 1);
                plot.set(Flag::SURFACED, true);
                self.surfaces.add(id, Surface::boards(y, self.kit.class("boardwalk")));
                continue;
            }
            plot.grade(plot.ground().clamp(y - 1, y + 1));
            y = plot.ground();
            plot.set(Flag::PASSAGE, plot.has(Flag::SOLID) || plot.has(Flag::PASSAGE));
            plot.set(Flag::SOLID, false);
            plot.set(Flag::STEPPED, false);
        }
        let start = &mut self.site[way[0]];
        if !start.has(Flag::REACHED) {
            start.steps = 0;
            start.set(Flag::REACHED, true);
        }
        walks::go_on_from(self.site, self.surfaces, way[0]);
    }

    /// Prefers a door near the road, low on a slope, in the middle of a straight wall, and above all a mapped one.
    fn best_doorway(&self, room: &Room, entrances: &HashSet<usize>) -> Option<(Doorway, i32)> {
        let (site, building) = (&*self.site, &self.buildings.all[room.building]);
        let point = |id: usize| geometry::centre(site.cell(id));
        let middle = geometry::middle(&Vec::from_iter(room.plots.iter().map(|&id| point(id as usize))));
        let least = room.plots.iter().map(|&id| i32::from(site[id as usize].least)).max()?;
        let drawback = |&(doorway, y): &(Doorway, i32)| {
            let has_post = |turn: usize| {
                site.beside(doorway.wall, (doorway.side + turn) % 4)
                    .is_some_and(|id| site[id].has(Flag::SOLID) && site[id].room == NONE)
            };
            i32::from(site[doorway.outside].steps.min(60))
                + 2 * (y - building.lowest)
                + (geometry::distance(point(doorway.wall), middle) / 2.0) as i32
                + if has_post(1) && has_post(3) { 0 } else { 12 }
                + if y < least { 100 } else { 0 }
                - if entrances.contains(&doorway.wall) { 40 } else { 0 }
        };
        self.doorways(room)
            .filter_map(|doorway| Some((doorway, self.threshold(doorway)?)))
            .min_by_key(drawback)
    }

    /// Nothing grows or is put up between a door and the road.
    fn keep_clear(&mut self, doorstep: usize) {
        let mut next = Some(doorstep);
        while let Some(id) = next.filter(|&id| !self.site[id].has(Flag::APPROACH)) {
            let plot = &mut self.site[id];
            plot.set(Flag::APPROACH, true);
            if matches!(plot.column.cover, Cover::Grass | Cover::OfClass) {
                plot.column.cover = Cover::Paved;
            }
            let (side, is_at_road) = (plot.side.into(), plot.steps == 0);
            next = self.site.beside(id, side).filter(|_| !is_at_road);
        }
    }

    /// A room that gets no door is filled in.
    pub fn open_doors(mut self, features: &[Feature]) -> Vec<Room> {
        let (mut rooms, every) = (Vec::new(), Vec::from_iter(0..self.buildings.all.len()));
        walks::start_from_roads(self.site, self.surfaces, |site| {
            rooms::find(&mut rooms, &every, self.buildings, site)
        });
        // A passage to one room may cut up another.
        for _ in 0..3 {
            let mut cut = Vec::new();
            for (number, room) in rooms.iter().enumerate() {
                let is_wanted = room.plots.len() >= SMALLEST_ROOM
                    || number == 0
                    || rooms[number - 1].building != room.building;
                if is_wanted && !self.doorways(room).any(|doorway| self.threshold(doorway).is_some()) {
                    let way = self.way_to(room).unwrap_or_default();
                    let walls = way.iter().filter(|&&id| self.site[id].has(Flag::SOLID));
                    cut.extend(walls.filter_map(|&id| self.buildings.owner(self.site, id)));
                    self.make_way(&way);
                }
            }
            if cut.is_empty() {
                break;
            }
            cut.sort_unstable();
            cut.dedup();
            rooms::find(&mut rooms, &cut, self.buildings, self.site);
        }
        rooms::survey_ground(self.buildings, self.site);
        let entrances = features
            .iter()
            .filter(|feature| feature.tags.is("entrance", "main yes home staircase"))
            .filter_map(|feature| feature.point);
        let entrances: HashSet<_> =
            entrances.flat_map(|point| self.site.near(geometry::cell_at(point), 1)).collect();
        // Only the doors of a building's own earlier rooms bear on the choice.
        let is_first = |number: usize| number == 0 || rooms[number - 1].building != rooms[number].building;
        let first_choices = (0..rooms.len())
            .into_par_iter()
            .map(|number| is_first(number).then(|| self.best_doorway(&rooms[number], &entrances)))
            .collect::<Vec<_>>();
        for (room, choice) in rooms.iter_mut().zip(first_choices) {
            let Some((doorway, y)) = choice.unwrap_or_else(|| self.best_doorway(room, &entrances)) else {
                room.plots.iter().for_each(|&id| self.site[id as usize].room = NONE);
                continue;
            };
            room.floor = Some(y);
            let door = &mut self.site[doorway.wall];
            door.set(Flag::DOOR, true);
            (door.side, door.room) = (opposite(doorway.side) as u8, NONE);
            self.buildings.all[room.building]
                .doorstep
                .get_or_insert((doorway.outside, opposite(doorway.side)));
            self.keep_clear(doorway.outside);
        }
        rooms
    }
}
