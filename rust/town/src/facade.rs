//! Tells the builder what each column of a real building is: wall or room, on the ground or in the air.

use super::buildings::{Body, Building, Buildings};
use super::geometry;
use super::kit::Kit;
use super::roadworks::CLEAR;
use super::rooms::{self, Room};
use super::site::{Flag, NONE, Site};
use super::surfaces::Surfaces;
use super::ways::Level;
use imagemap_base::rng::{self, Rng};
use imagemap_building::{Face, LOW_STOREY, Nodes, Purpose, Shell};
use imagemap_model::terrain::Stack;

/// Nodes of air under a body up to which it gets posts at its corners. A higher one is borne by what it adjoins.
const HIGHEST_POST: i32 = 8;
/// Columns along a ruined wall that have crumbled to the same height, and the nodes that are left of it at least.
const CRUMBLE: i32 = 2;
const STUMP: i32 = 2;
/// Steps from a road within which a wall can be a shop's front.
const SHOP_FRONT: u8 = 24;

pub struct Facades<'a> {
    pub site: &'a Site,
    pub buildings: &'a Buildings<'a>,
    pub surfaces: &'a Surfaces,
    pub rooms: &'a [Room],
    pub kit: &'a Kit,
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

    fn shell<'b>(&'b self, body: &'b Body) -> Shell<'b> {
        let (Building { design, number, .. }, part) = (&self.buildings.all[body.building], body.part);
        Shell {
            look: &part.look,
            fittings: &self.kit.fittings,
            roof: &part.roof,
            purpose: design.purpose,
            eaves: body.eaves,
            storey: part.has_storeys.then_some(design.storey),
            shop: design.has_shop.then_some(*number),
        }
    }

    /// A body from `underside` up, over a passage or in the air. It has windows, but no rooms.
    fn hanging(&self, id: usize, body: &Body, underside: i32, nodes: &mut Nodes<impl FnMut(Stack)>) {
        let (is_rim, shell, cell) = (self.is_rim(id, body), self.shell(body), self.site.cell(id));
        shell.roof(cell, is_rim, nodes);
        if is_rim {
            let floor = self.buildings.all[body.building].base;
            shell.front(
                cell,
                Face { floor, outside: underside - 1, has_view: true, is_on_street: false },
                nodes,
            );
        }
        nodes.fill(underside, body.eaves - 1, body.part.look.walls);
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
            Some(under) if !part.is_open && underside <= under.eaves + LOW_STOREY => {
                self.hanging(id, body, under.eaves + 1, nodes)
            }
            Some(_) => self.hanging(id, body, underside, nodes),
            None => {
                self.hanging(id, body, underside, nodes);
                let is_bare =
                    |next: &usize| self.buildings.bodies_of(body.building, site, *next).next().is_none();
                let is_corner = site.neighbours(id).into_iter().filter(is_bare).count() >= 2
                    && !site.neighbours(id).into_iter().any(|next| site[next].has(Flag::SOLID))
                    && part.roof.on_wall(geometry::centre(site.cell(id))).to_corner < 1.0;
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
        let (shell, cell) = (self.shell(body), site.cell(id));
        shell.roof(cell, self.is_rim(id, body), nodes);
        if plot.has(Flag::DOOR) {
            shell.door(usize::from(plot.side), floor, nodes);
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
        let is_wall = plot.room == NONE || plot.has(Flag::BACKING);
        if let Some(outside) = outside.filter(|&outside| outside < body.eaves) {
            let any = |test: &dyn Fn(usize) -> bool| around.into_iter().flatten().any(test);
            let has_room = any(&|next| site[next].room != NONE && is_same_building(next));
            // Blind windows look better than a blank wall, where a house is too narrow for rooms.
            let face = Face {
                floor,
                outside,
                has_view: (has_room || shell.storey.is_some())
                    && !plot.has(Flag::BACKING)
                    && (!plot.has(Flag::DOOR)
                        || shell.storey.is_some() && body.eaves > floor + 2 * LOW_STOREY),
                is_on_street: any(&|next| site[next].has(Flag::REACHED) && site[next].steps <= SHOP_FRONT),
            };
            shell.front(cell, face, nodes);
        }
        if is_wall {
            let footing =
                if plot.is_wet() { floor } else { plot.ground().min(outside.unwrap_or(floor)).min(floor) };
            nodes.fill(footing, floor, kit.fittings.foundation);
            nodes.fill(floor + 1, body.eaves - 1, body.part.look.walls);
        } else {
            outside.into_iter().for_each(|lower| nodes.fill(lower, body.eaves - 1, body.part.look.walls));
            shell.inside(plot.fixture, floor, nodes);
        }
    }

    /// The eaves and the balconies over a plot that nothing is built on.
    pub fn overhangs(&self, id: usize, add: &mut impl FnMut(Stack)) {
        let (site, nodes, sides) = (self.site, &mut Nodes(add), self.site.neighbours(id));
        let corners = [sides[0] - 1, sides[0] + 1, sides[2] - 1, sides[2] + 1];
        let Some(rim) = sides.into_iter().chain(corners).find(|&next| site[next].part != NONE) else {
            return;
        };
        let body = self.body(site[rim].part);
        let (building, shell) = (&self.buildings.all[body.building], self.shell(body));
        if building.design.purpose == Purpose::Ruin
            || self.surfaces.of(id).any(|surface| surface.level == Level::Bridge)
        {
            return;
        }
        let lowest = self.headroom(id);
        if let Some((y, material)) =
            shell.overhang(site.cell(id), site.cell(rim)).filter(|node| node.0 >= lowest)
        {
            nodes.put(y, material);
        }
        if sides.contains(&rim) {
            shell.balconies(site.cell(rim), rooms::floor_at(rim, building, self.rooms, site), lowest, nodes);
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
