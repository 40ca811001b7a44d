//! The nodes of buildings in one column: foundation, walls, windows, door, floors and roof.

use super::buildings::{Body, Building, Buildings};
use super::design::{Purpose, STOREY};
use super::geometry;
use super::kit::Kit;
use super::roadworks::CLEAR;
use super::rooms::{self, Room};
use super::site::{Flag, NONE, Site};
use imagemap_base::rng::{self, Rng};
use imagemap_model::material::Slot;
use imagemap_model::terrain::Stack;

/// Nodes of air under a body up to which it gets posts at its corners. A higher one is borne by what it adjoins.
const HIGHEST_POST: i32 = 8;
/// Columns along a ruined wall that have crumbled to the same height, and the nodes that are left of it at least.
const CRUMBLE: i32 = 2;
const STUMP: i32 = 2;

pub struct Facades<'a> {
    pub site: &'a Site,
    pub buildings: &'a Buildings<'a>,
    pub rooms: &'a [Room],
    pub kit: &'a Kit,
}

/// Collects a column's stacks. Where two overlap, the first counts.
struct Nodes<'a, F>(&'a mut F);

impl<F: FnMut(Stack)> Nodes<'_, F> {
    #[inline]
    fn fill(&mut self, low: i32, high: i32, material: Slot) {
        if low <= high {
            self.0(Stack::new(low, high, material));
        }
    }
}

/// Columns from one window to the next, and their width.
fn rhythm(purpose: Purpose) -> (f32, f32) {
    match purpose {
        Purpose::House | Purpose::Tower => (3.0, 1.2),
        Purpose::Flats => (3.5, 2.0),
        Purpose::Shop | Purpose::School => (4.0, 3.0),
        Purpose::Church | Purpose::Ruin => (4.0, 1.2),
        Purpose::Shed => (6.0, 1.0),
        Purpose::Hall | Purpose::Canopy | Purpose::Stands => (6.0, 4.0),
        Purpose::Monument => (1.0, 0.0),
    }
}

impl Facades<'_> {
    fn body(&self, number: u32) -> &Body<'_> {
        &self.buildings.bodies[number as usize]
    }

    /// Whether a body's roof ends at a plot, and does not go on into a roof of its building that is at least as high.
    fn is_rim(&self, id: usize, body: &Body) -> bool {
        let goes_on = |next: usize| {
            self.buildings
                .bodies_of(body.building, self.site, next)
                .any(|other| self.body(other).eaves >= body.eaves)
        };
        !self.site.neighbours(id).into_iter().all(goes_on)
    }

    /// `outside` is the Y of the highest node that lies against the wall.
    fn windows(
        &self,
        id: usize,
        body: &Body,
        (floor, outside): (i32, i32),
        nodes: &mut Nodes<impl FnMut(Stack)>,
    ) {
        let (design, eaves) = (self.buildings.all[body.building].design, body.eaves);
        let (along, to_corner) = body.part.roof.along_wall(geometry::centre(self.site.cell(id)));
        let (spacing, width) = rhythm(design.purpose);
        if (along + width / 2.0).rem_euclid(spacing) >= width || to_corner < 1.0 {
            return;
        }
        let mut glaze = |low: i32, high: i32| nodes.fill(low.max(outside + 2), high, self.kit.glass);
        let floors = (floor..=eaves - STOREY).step_by(STOREY as usize);
        match design.purpose {
            Purpose::Church if outside > floor + STOREY => glaze(eaves - 3, eaves - 2),
            Purpose::Church => glaze(floor + 2, (eaves - 2).min(floor + 8)),
            _ if !design.has_storeys => glaze(eaves - 1, eaves - 1),
            Purpose::House | Purpose::Tower | Purpose::Hall | Purpose::Shed => {
                floors.for_each(|y| glaze(y + 2, y + 2))
            }
            _ => floors.for_each(|y| glaze(y + 1, y + 2)),
        }
    }

    fn roof(&self, id: usize, body: &Body, is_rim: bool, nodes: &mut Nodes<impl FnMut(Stack)>) {
        let (halves, [block, slab]) =
            (body.part.roof.halves(geometry::centre(self.site.cell(id))), body.part.style.roofing);
        let top = body.eaves + halves / 2;
        match (halves, is_rim) {
            (0, true) => nodes.fill(top + 1, top + 1, self.kit.parapet),
            (0, false) => return nodes.fill(top, top, self.kit.flat_roof),
            _ if halves % 2 == 1 => nodes.fill(top + 1, top + 1, slab),
            _ => {}
        }
        // A gable is wall up to its verge.
        let lowest = if is_rim { top + halves % 2 } else { body.eaves + 1 }.max(body.eaves + 1);
        nodes.fill(lowest, top, block);
        nodes.fill(body.eaves, lowest - 1, body.part.style.walls);
    }

    /// A body from `underside` up, over a passage or in the air. It has windows, but no rooms.
    fn hanging(&self, id: usize, body: &Body, underside: i32, nodes: &mut Nodes<impl FnMut(Stack)>) {
        let is_rim = self.is_rim(id, body);
        self.roof(id, body, is_rim, nodes);
        if is_rim {
            self.windows(id, body, (self.buildings.all[body.building].base, underside - 1), nodes);
        }
        nodes.fill(underside, body.eaves - 1, body.part.style.walls);
    }

    /// Y of the lowest node that may hang over a plot.
    fn headroom(&self, id: usize) -> i32 {
        self.site[id].column.top() + CLEAR + i32::from(self.site[id].has(Flag::STEPPED)) + 1
    }

    fn overhead(&self, id: usize, body: &Body, nodes: &mut Nodes<impl FnMut(Stack)>) {
        let (site, plot, part) = (self.site, &self.site[id], body.part);
        let underside = if part.is_open {
            body.eaves
        } else {
            (body.eaves - part.height + part.bottom + 1).max(self.headroom(id))
        };
        match self.buildings.bodies.get(plot.part as usize) {
            Some(under) if under.eaves >= body.eaves => {}
            // It rests on a roof that is just under it, since the two may have been counted from different ground.
            Some(under) if !part.is_open && underside <= under.eaves + STOREY => {
                self.hanging(id, body, under.eaves + 1, nodes)
            }
            Some(_) => self.hanging(id, body, underside, nodes),
            None => {
                self.hanging(id, body, underside, nodes);
                let is_bare =
                    |next: &usize| self.buildings.bodies_of(body.building, site, *next).next().is_none();
                let is_corner = site.neighbours(id).into_iter().filter(is_bare).count() >= 2
                    && !site.neighbours(id).into_iter().any(|next| site[next].has(Flag::SOLID))
                    && part.roof.along_wall(geometry::centre(site.cell(id))).1 < 1.0;
                let is_free = !plot.has(Flag::SURFACED) && !plot.has(Flag::APPROACH) && !plot.is_wet();
                if is_corner && is_free && (part.is_open || part.bottom <= HIGHEST_POST) {
                    nodes.fill(plot.ground() + 1, underside - 1, self.kit.fence);
                }
            }
        }
    }

    /// A wall of which some is left, with a gap for its door.
    fn ruin(&self, id: usize, body: &Body, floor: i32, nodes: &mut Nodes<impl FnMut(Stack)>) {
        let (plot, (column, row)) = (&self.site[id], self.site.cell(id));
        if plot.has(Flag::SOLID) && plot.room == NONE && !plot.has(Flag::DOOR) {
            let mut rng = Rng::at(0, rng::Purpose::Lot, (column / CRUMBLE, row / CRUMBLE));
            let top = rng.within(floor + STUMP..=body.eaves.max(floor + STUMP));
            nodes.fill(plot.ground().min(floor), top, self.kit.wall);
        }
    }

    fn standing(
        &self,
        id: usize,
        (body, building): (&Body, &Building),
        nodes: &mut Nodes<impl FnMut(Stack)>,
    ) {
        let (site, kit, plot) = (self.site, self.kit, &self.site[id]);
        let (floor, around) = (rooms::floor_at(id, building, self.rooms, site), site.around(id));
        if building.design.purpose == Purpose::Ruin {
            return self.ruin(id, body, floor, nodes);
        } else if !plot.has(Flag::SOLID) {
            return self.hanging(id, body, self.headroom(id), nodes);
        }
        self.roof(id, body, self.is_rim(id, body), nodes);
        let storeys = if building.design.has_storeys { usize::MAX } else { 1 };
        let floors = || (floor..=body.eaves - STOREY).step_by(STOREY as usize).take(storeys);
        let side = usize::from(plot.side % 4);
        if plot.has(Flag::DOOR) {
            nodes.fill(floor + 1, floor + 1, kit.doors[side]);
            nodes.fill(floor + 2, floor + 2, kit.door_tops[side]);
        } else if plot.has(Flag::LADDER) {
            nodes.fill(floor + 1, floors().last().unwrap_or(floor), kit.ladders[side]);
        }
        // What stands against it on each side that is not its own room.
        let eaves = |next: usize| self.body(site[next].part).eaves;
        let is_same_building = |next: usize| self.buildings.owner(site, next) == Some(body.building);
        let cover =
            |next: usize| if site[next].has(Flag::SOLID) { eaves(next) } else { site[next].column.top() };
        let is_outer = |&next: &usize| {
            !(is_same_building(next) && site[next].has(Flag::SOLID)) || eaves(next) < body.eaves
        };
        let outside = around.into_iter().flatten().filter(is_outer).map(cover).min();
        let has_view =
            around.into_iter().flatten().any(|next| site[next].room != NONE && is_same_building(next));
        if let Some(outside) =
            outside.filter(|_| has_view && !plot.has(Flag::BACKING) && !plot.has(Flag::DOOR))
        {
            self.windows(id, body, (floor, outside), nodes);
        }
        if plot.room == NONE || plot.has(Flag::BACKING) {
            let footing =
                if plot.is_wet() { floor } else { plot.ground().min(outside.unwrap_or(floor)).min(floor) };
            nodes.fill(footing, floor, kit.foundation);
            nodes.fill(floor + 1, body.eaves - 1, body.part.style.walls);
        } else {
            outside.into_iter().for_each(|lower| nodes.fill(lower, body.eaves - 1, body.part.style.walls));
            floors().for_each(|y| nodes.fill(y, y, kit.floor));
        }
    }

    pub fn stacks(&self, id: usize, add: &mut impl FnMut(Stack)) {
        let nodes = &mut Nodes(add);
        // The highest first, so that no roof shows through what lies over it.
        let mut overhead =
            Vec::from_iter(self.buildings.over(self.site, id).iter().map(|&body| self.body(body)));
        overhead.sort_by_key(|body| -body.eaves);
        overhead.into_iter().for_each(|body| self.overhead(id, body, nodes));
        if let Some(body) = self.buildings.bodies.get(self.site[id].part as usize) {
            self.standing(id, (body, &self.buildings.all[body.building]), nodes);
        }
    }
}
