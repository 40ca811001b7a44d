//! Gives each room a door that one can walk to from the roads, and makes the way there where the land has none.
//!
//! All the doors and ways are chosen before any is made, so that no building's depend on those of another.

use super::buildings::{Building, Buildings};
use super::furniture::Furniture;
use super::geometry;
use super::kit::Kit;
use super::roadworks::CLEAR;
use super::rooms::Room;
use super::site::{Flag, NONE, Site, opposite};
use super::surfaces::{Surface, Surfaces};
use super::walks;
use hashbrown::{HashMap, HashSet};
use imagemap_building::Purpose;
use imagemap_formats::osm::contains;
use imagemap_grid::flood;
use imagemap_model::terrain::{Cover, Stack};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Columns around a building in which a way to it is looked for.
pub const SEARCH: i32 = 40;
/// Path costs: for a step cut through a building, laid over water, or dug by one node.
const THROUGH_A_BUILDING: u32 = 12;
const OVER_WATER: u32 = 8;
const DIGGING: u32 = 3;
/// What counts against a door, in steps from the road: the most for being far from it, for each node that it is up a
/// slope, for lacking a straight wall, and for lying lower than some of its room may be. A mapped entrance counts for it.
const FAR: u8 = 60;
const UPHILL: i32 = 2;
const CROOKED: i32 = 12;
const SUNKEN: i32 = 100;
const MAPPED: i32 = 40;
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

/// Plots that lead from a road or from open country to a building, each with the Y to walk on.
type Way = Vec<(usize, i32)>;

/// The ways that have been chosen, and the doorsteps.
#[derive(Default)]
pub struct Approaches {
    ways: Vec<Way>,
    doorsteps: Vec<usize>,
}

struct Access<'a> {
    site: &'a Site,
    surfaces: &'a Surfaces,
    buildings: &'a Buildings<'a>,
    entrances: &'a HashSet<usize>,
}

impl Access<'_> {
    #[inline]
    fn footing(&self, id: usize) -> Option<i32> {
        walks::footing(self.site, self.surfaces, id)
    }

    fn doorways<'a>(&'a self, room: &'a Room) -> impl Iterator<Item = Doorway> + 'a {
        let site = self.site;
        let is_new = move |id: usize| !site[id].has(Flag::OLD);
        let doorway = move |(inside, side): (usize, usize)| {
            let wall = site.beside(inside, side).filter(|&wall| site[wall].room == NONE && is_new(wall))?;
            let outside = site
                .beside(wall, side)
                .filter(|&outside| !site[outside].has(Flag::STEPPED) && is_new(outside))?;
            let is_same_building =
                site[outside].has(Flag::SOLID) && self.buildings.owner(site, outside) == Some(room.building);
            (!is_same_building).then_some(Doorway { inside, wall, outside, side })
        };
        room.plots.iter().flat_map(|&id| (0..4).map(move |side| (id, side))).filter_map(doorway)
    }

    /// Whether the floor may be at that Y, for the water beside it and any tunnel under it.
    fn suits(&self, doorway: Doorway, y: i32) -> bool {
        [doorway.wall, doorway.inside].iter().all(|&id| i32::from(self.site[id].least) <= y)
    }

    /// The cheapest way to one of the `ends` from a plot that has been reached, or else from open country.
    /// It leads through no plot of the building `spared`.
    fn way_to(
        &self,
        building: &Building,
        ends: impl Iterator<Item = usize>,
        spared: Option<usize>,
    ) -> Option<Way> {
        let (site, area) = (self.site, building.design.bounds.grown(SEARCH));
        let toll = |id: usize| match self.footing(id) {
            Some(_) => Some(1),
            None if site[id].has(Flag::OLD)
                || spared.is_some() && self.buildings.owner(site, id) == spared =>
            {
                None
            }
            None if site[id].has(Flag::SOLID) => (!site[id].is_wet()).then_some(THROUGH_A_BUILDING),
            None => Some(OVER_WATER),
        };
        let is_road = |id: usize| site[id].has(Flag::REACHED) && !site[id].has(Flag::STEPPED);
        let has_road = site.ids_in(area).any(is_road);
        let inner = area.overlap(site.map)?;
        let to_rim = |id: usize| {
            let (column, row) = site.cell(id);
            let sides = [
                column - inner.left,
                row - inner.top,
                inner.left + inner.width - 1 - column,
                inner.top + inner.height - 1 - row,
            ];
            sides.into_iter().fold(i32::MAX, i32::min)
        };
        // With no road near, any way out will do, so the search heads straight for the rim.
        let entry = |cost: u32, id: usize, from: usize| {
            Reverse((cost + if has_road { 0 } else { 2 * to_rim(id) as u32 }, cost, id, from))
        };
        let mut open: BinaryHeap<_> = ends.filter_map(|id| Some(entry(toll(id)?, id, id))).collect();
        let (mut came_from, mut start) = (HashMap::new(), None);
        while let Some(Reverse((_, cost, id, from))) = open.pop() {
            if came_from.try_insert(id, from).is_err() {
                continue;
            }
            let is_out = to_rim(id) == 0 && self.footing(id).is_some();
            start = if is_road(id) || start.is_none() && is_out { Some(id) } else { start };
            if is_road(id) || is_out && !has_road {
                break;
            }
            for next in site
                .around(id)
                .into_iter()
                .flatten()
                .filter(|&next| to_rim(next) >= 0 && !came_from.contains_key(&next))
            {
                let height = |id: usize| self.footing(id).unwrap_or(site[id].column.top());
                let (rise, is_fixed) = (
                    (height(next) - height(id)).unsigned_abs(),
                    site[next].has(Flag::REACHED) && site[next].has(Flag::STEPPED),
                );
                open.extend(
                    toll(next)
                        .filter(|_| !is_fixed)
                        .map(|toll| entry(cost + toll + DIGGING * rise.saturating_sub(1).pow(2), next, id)),
                );
            }
        }
        let mut y = self.footing(start?)?;
        let step = |id: usize| {
            let plot = &site[id];
            y = match self.footing(id) {
                Some(deck) if plot.is_wet() && (deck - y).abs() <= 1 => deck,
                // Boards lead down to a houseboat, and stay level to a house on a bridge.
                _ if plot.is_wet() => (y - i32::from(building.design.layer <= 0)).max(plot.column.top() + 1),
                _ => plot.ground().clamp(y - 1, y + 1).max(plot.least.into()),
            };
            (id, y)
        };
        Some(
            std::iter::successors(start, |id| Some(came_from[id]).filter(|from| from != id))
                .map(step)
                .collect(),
        )
    }

    /// Prefers a door near the road, low on a slope, in the middle of a straight wall, and above all a mapped one.
    /// `taken` are the doors of the building's other rooms.
    fn door(&self, room: &Room, taken: &[usize]) -> Option<(Doorway, i32, Way)> {
        let (site, building) = (self.site, &self.buildings.all[room.building]);
        let point = |id: usize| geometry::centre(site.cell(id));
        let middle = geometry::middle(&Vec::from_iter(room.plots.iter().map(|&id| point(id))));
        let least = room.plots.iter().map(|&id| i32::from(site[id].least)).max()?;
        // A house on a bridge is entered from the deck, and not from the bank.
        let uphill = if building.design.layer > 0 && room.plots.iter().any(|&id| site[id].is_wet()) {
            -SUNKEN
        } else {
            UPHILL
        };
        let drawback = |&(doorway, y): &(Doorway, i32)| {
            let has_post = |turn: usize| {
                site.beside(doorway.wall, (doorway.side + turn) % 4).is_some_and(|id| {
                    site[id].has(Flag::SOLID)
                        && self.buildings.owner(site, id) == Some(room.building)
                        && site[id].room == NONE
                })
            };
            i32::from(site[doorway.outside].steps.min(FAR))
                + uphill * (y - building.lowest)
                + (geometry::distance(point(doorway.wall), middle) / 2.0) as i32
                + if has_post(1) && has_post(3) { 0 } else { CROOKED }
                + if y < least { SUNKEN } else { 0 }
                - if self.entrances.contains(&doorway.wall) { MAPPED } else { 0 }
        };
        let doorways = || self.doorways(room).filter(|doorway| !taken.contains(&doorway.wall));
        let threshold = |doorway: Doorway| {
            let y = self
                .footing(doorway.outside)
                .filter(|&y| site[doorway.outside].has(Flag::REACHED) && self.suits(doorway, y))?;
            Some((doorway, y))
        };
        if let Some((doorway, y)) = doorways().filter_map(threshold).min_by_key(drawback) {
            return Some((doorway, y, Way::new()));
        }
        // A door in a corner would be a poor end for a way that is made for it.
        let is_straight = |doorway: &Doorway| {
            [1, 3]
                .iter()
                .all(|turn| site[site.neighbours(doorway.inside)[(doorway.side + turn) % 4]].room != NONE)
        };
        let unreached =
            Vec::from_iter(doorways().filter(|doorway| !site[doorway.outside].has(Flag::REACHED)));
        let has_straight = unreached.iter().any(is_straight);
        let ends = unreached.iter().filter(|doorway| !has_straight || is_straight(doorway));
        let way = self.way_to(building, ends.clone().map(|doorway| doorway.outside), Some(room.building))?;
        let (&(end, y), is_natural) = (way.last()?, way.iter().all(|&(id, y)| self.footing(id) == Some(y)));
        let doorway = *ends.clone().find(|&&doorway| doorway.outside == end && self.suits(doorway, y))?;
        (is_natural || taken.is_empty() || room.plots.len() >= SMALLEST_ROOM).then_some((doorway, y, way))
    }

    /// A way through the stands of a stadium to its pitch, if none leads there.
    fn gate(&self, building: &Building) -> Option<Way> {
        let (site, holes) = (self.site, &building.design.parts[0].rings[1..]);
        let beside = building.plots.iter().flat_map(|&id| site.around(id as usize)).flatten();
        let is_on_pitch =
            |&id: &usize| site[id].part == NONE && contains(holes, geometry::centre(site.cell(id)));
        let ends = Vec::from_iter(beside.filter(is_on_pitch));
        ends.iter()
            .all(|&id| !site[id].has(Flag::REACHED))
            .then(|| self.way_to(building, ends.iter().copied(), None))?
    }
}

/// The ground stays over the floor where a tunnel runs through a room, and may part some of the room from its door.
fn fill_what_is_cut_off(room: &Room, entry: usize, floor: i32, site: &mut Site) {
    let is_clear = |site: &Site, id: usize| i32::from(site[id].least) <= floor;
    if room.plots.iter().all(|&id| is_clear(site, id)) {
        return;
    }
    let mut left: HashSet<_> =
        room.plots.iter().copied().filter(|&id| id != entry && is_clear(site, id)).collect();
    flood(vec![entry], |id| site.neighbours(id), |_, next| left.remove(&next));
    left.into_iter().for_each(|id| site[id].room = NONE);
}

/// A room that gets no door is filled in. `entrances` are the plots at which one is mapped.
pub fn open_doors(
    rooms: &mut [Room],
    buildings: &mut Buildings,
    site: &mut Site,
    surfaces: &Surfaces,
    entrances: &HashSet<usize>,
) -> Approaches {
    let (access, mut doors) = (Access { site, surfaces, buildings, entrances }, Vec::new());
    for own in rooms.chunk_by(|one, other| one.building == other.building) {
        let mut taken = Vec::new();
        for room in own {
            let door = access.door(room, &taken);
            taken.extend(door.as_ref().map(|door| door.0.wall));
            doors.push(door);
        }
    }
    let stadiums = buildings
        .all
        .iter()
        .filter(|building| building.is_active && building.design.purpose == Purpose::Stands);
    let mut approaches = Approaches {
        ways: stadiums.filter_map(|building| access.gate(building)).collect(),
        ..Approaches::default()
    };
    for (room, door) in rooms.iter_mut().zip(doors) {
        let Some((doorway, y, way)) = door else {
            room.plots.iter().for_each(|&id| site[id].room = NONE);
            continue;
        };
        room.floor = Some(y);
        fill_what_is_cut_off(room, doorway.inside, y, site);
        site[doorway.wall].set(Flag::DOOR, true);
        site[doorway.wall].side = opposite(doorway.side) as u8;
        buildings.all[room.building].doorstep.get_or_insert((doorway.outside, opposite(doorway.side)));
        approaches.doorsteps.push(doorway.outside);
        approaches.ways.extend(Some(way).filter(|way| !way.is_empty()));
    }
    approaches
}

/// Nothing grows or is put up on it.
fn keep_clear(site: &mut Site, id: usize) {
    let plot = &mut site[id];
    plot.set(Flag::APPROACH, true);
    if matches!(plot.column.cover, Cover::Grass | Cover::OfClass) {
        plot.column.cover = Cover::Paved;
    }
}

impl Approaches {
    /// Where two ways cross, the first keeps its height. `cuts` get the openings in other buildings.
    pub fn make(self, site: &mut Site, surfaces: &mut Surfaces, cuts: &mut Furniture, kit: &Kit) {
        for &(id, y) in self.ways.iter().flatten() {
            let plot = &mut site[id];
            if plot.has(Flag::APPROACH) || plot.has(Flag::OLD) || plot.has(Flag::REACHED) {
                continue;
            } else if plot.has(Flag::SOLID) {
                // A wall under it would part the rooms that it passes over.
                cuts.add(id, Stack::new(y, y, kit.fittings.foundation));
                cuts.add(id, Stack::new(y + 1, y + CLEAR, kit.air));
            } else if plot.is_wet() {
                plot.set(Flag::SURFACED, true);
                surfaces.add(id, Surface::boards(y, kit.class("boardwalk")));
            } else {
                plot.grade(y);
                plot.set(Flag::STEPPED, false);
            }
            keep_clear(site, id);
        }
        for start in self.doorsteps.into_iter().chain(self.ways.iter().map(|way| way[0].0)) {
            let mut next = Some(start).filter(|&id| site[id].has(Flag::REACHED));
            while let Some(id) = next.filter(|&id| !site[id].has(Flag::APPROACH)) {
                keep_clear(site, id);
                next = site.beside(id, site[id].side.into()).filter(|_| site[id].steps > 0);
            }
        }
    }
}
