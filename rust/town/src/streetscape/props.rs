//! Things that stand in a street. None stands on a carriageway, in the middle of a path, or on the way to a door.
//!
//! Each chooses its plot as though there were no others, and a piece of it is left out if an earlier one has its plot.

use super::things::{BRACKET, Piece, Stuff, Thing};
use crate::furniture::{Furniture, claim};
use crate::geometry::{self, Cell, opposite, stepped};
use crate::kit::Kit;
use crate::roadworks::{CLEAR, Roadworks};
use crate::site::{Flag, NONE, Site};
use crate::surfaces::Surfaces;
use crate::ways::{Kind, Level};
use imagemap_formats::osm::Feature;
use imagemap_model::material::Slot;
use imagemap_model::terrain::{Stack, Window};

/// Columns from its point within which a thing may stand, and that its pieces reach from there.
const LEEWAY: i32 = 6;
const LAMP_LEEWAY: i32 = 4;
const LARGEST: i32 = 4;

pub struct Prop {
    pub cell: Cell,
    pub thing: Thing,
}

impl Prop {
    pub fn of(Feature { tags, point, rings, lines, .. }: &Feature) -> Option<Prop> {
        let thing = match () {
            _ if tags.has("building") || tags.has("indoor") || tags.is("location", "underground indoor") => {
                return None;
            }
            _ if tags.is("amenity", "bench") => Thing::Bench,
            _ if tags.is("amenity", "fountain") && !tags.has("natural") => Thing::Fountain,
            _ if tags.is("amenity", "fuel") => Thing::Pumps,
            _ if tags.is("leisure", "playground") => Thing::Playground,
            _ if point.is_none() => return None,
            _ if tags.is("highway", "street_lamp") => Thing::Lamp,
            _ if tags.is("highway", "bus_stop") && tags.has("shelter") => Thing::Shelter,
            _ if tags.is("highway", "bus_stop") => Thing::BusStop,
            _ if tags.is("highway", "traffic_signals") => Thing::Signals,
            _ if tags.is("historic", "wayside_cross wayside_shrine") => Thing::Cross,
            // These are let into a wall or a pavement.
            _ if tags.is("memorial", "plaque blue_plaque stolperstein") => return None,
            _ if tags.is("historic", "memorial monument") || tags.is("tourism", "artwork") => Thing::Memorial,
            _ if tags.is("power", "tower") => Thing::Pylon,
            _ if tags.is("power", "pole") => Thing::Pole,
            _ => return None,
        };
        let point = point
            .or_else(|| Some(geometry::middle(rings.first()?)))
            .or_else(|| Some(geometry::along(geometry::segments(lines).next()?, 0.5)))?;
        Some(Prop { cell: geometry::cell_at(point.map(|axis| axis.clamp(-1e6, 1e6))), thing })
    }

    pub fn bounds(&self) -> Window {
        Window::of_cell(self.cell).grown(LEEWAY + LARGEST)
    }
}

pub struct Street<'a> {
    pub site: &'a mut Site,
    pub surfaces: &'a Surfaces,
    pub furniture: &'a mut Furniture,
    pub kit: &'a Kit,
}

impl Street<'_> {
    pub fn has_room(&self, id: usize) -> bool {
        let (site, plot) = (&*self.site, &self.site[id]);
        plot.part == NONE
            && !plot.is_wet()
            && [Flag::APPROACH, Flag::TAKEN, Flag::PLANTED, Flag::STEPPED].into_iter().all(|flag| !plot.has(flag))
            && self.surfaces.of(id).all(|surface| match surface.level {
                Level::Tunnel => true,
                Level::Ground => surface.kind == Kind::Path && !surface.is_middle(),
                Level::Bridge => i32::from(surface.y) > plot.ground() + 2 * CLEAR,
            })
            // A way that has been made to a door is one column wide.
            && !(plot.has(Flag::PAVED) && site.neighbours(id).into_iter().any(|next| site[next].has(Flag::APPROACH)))
    }

    /// Returns whether it was the first to want the plot.
    pub fn occupy(&mut self, id: usize) -> bool {
        self.has_room(id)
            && claim(self.site, id, Flag::OCCUPIED)
            && !self.site[id].has(Flag::SIGNED)
            && !self.site[id].has(Flag::OLD)
    }

    /// Whether water in the place of its top node would stay there.
    fn holds_water(&self, id: usize) -> bool {
        let is_tight = |id: usize| {
            let plot = &self.site[id];
            !plot.is_wet()
                && self.surfaces.of(id).all(|surface| surface.level == Level::Ground)
                && !plot.has(Flag::OLD)
        };
        is_tight(id)
            && self.site.around(id).into_iter().all(|next| {
                next.is_some_and(|next| is_tight(next) && self.site[next].ground() >= self.site[id].ground())
            })
    }

    /// The side on which the nearest way is.
    fn facing(&self, foot: Cell) -> usize {
        let is_way = |&id: &usize| {
            self.surfaces.of(id).any(|surface| surface.level == Level::Ground && surface.is_middle())
        };
        let way = self.site.near(foot, LEEWAY).find(is_way).map(|id| self.site.cell(id));
        way.map_or(2, |way| geometry::side_of([(way.0 - foot.0) as f32, (way.1 - foot.1) as f32]))
    }

    fn material(&self, stuff: Stuff, facing: usize) -> Slot {
        match stuff {
            Stuff::Seat => self.kit.fittings.seats[opposite(facing)],
            Stuff::Lantern => self.kit.lantern,
            Stuff::Water => self.kit.water,
            Stuff::Role(role) | Stuff::Hung(role) => self.kit.role(role),
        }
    }

    fn build(&mut self, foot: usize, pieces: &[Piece]) {
        let (cell, base) = (self.site.cell(foot), self.site[foot].ground());
        let (facing, mut own) = (self.facing(cell), Vec::new());
        for &(ref ahead, ref aside, [low, high], stuff) in pieces {
            let material = self.material(stuff, facing);
            for (ahead, aside) in
                ahead.clone().flat_map(|ahead| aside.clone().map(move |aside| (ahead, aside)))
            {
                let Some(id) = self.site.id(stepped(stepped(cell, facing, ahead), facing + 1, aside)) else {
                    continue;
                };
                let (plot, rise) = (self.site[id], base - self.site[id].ground());
                if low <= 1
                    && rise.abs() <= 1
                    && (stuff != Stuff::Water || self.holds_water(id))
                    && self.occupy(id)
                {
                    own.push(id);
                    self.furniture.stand(
                        self.site,
                        id,
                        Stack::new(low, if high > 1 { high + rise } else { high }, material),
                    );
                } else if low > 1
                    && (own.contains(&id)
                        || (low + rise > CLEAR || matches!(stuff, Stuff::Hung(_)))
                            && !plot.is_built()
                            && !plot.has(Flag::OLD))
                {
                    self.furniture.add(id, Stack::new(base + low, base + high, material));
                }
            }
        }
    }

    /// Puts a lamp on the nearest railing that has nothing over it.
    fn light_railing(&mut self, cell: Cell) {
        let (site, surfaces) = (&*self.site, self.surfaces);
        let roadworks = Roadworks { site, surfaces, kit: self.kit };
        let deck = site.near(cell, LEEWAY).find_map(|id| {
            let top = surfaces.of(id).max_by_key(|surface| surface.y)?;
            (!site[id].is_built() && roadworks.is_railed(top)).then_some((id, i32::from(top.y)))
        });
        let Some((id, y)) = deck.filter(|&(id, _)| !site[id].has(Flag::OLD)) else { return };
        for &(_, _, [low, high], stuff) in Thing::BridgeLamp.pieces() {
            self.furniture.add(id, Stack::new(y + low, y + high, self.material(stuff, 0)));
        }
    }

    pub fn put_up(&mut self, &Prop { cell, thing }: &Prop) {
        if thing == Thing::BridgeLamp {
            return self.light_railing(cell);
        }
        let site = &*self.site;
        let is_in_the_open =
            |&id: &usize| self.has_room(id) && (thing == Thing::Pumps || !site[id].is_built());
        let foot =
            site.near(cell, if thing == Thing::Lamp { LAMP_LEEWAY } else { LEEWAY }).find(is_in_the_open);
        if let Some(foot) = foot {
            return self.build(foot, thing.pieces());
        }
        if thing != Thing::Lamp {
            return;
        }
        // Where a lane fills the room between its houses, a lamp hangs from one of them.
        let is_at_wall = |&id: &usize| {
            let is_level = self.surfaces.of(id).all(|surface| surface.level != Level::Bridge)
                && !site[id].has(Flag::STEPPED);
            let is_wall = |next: usize| site[next].has(Flag::SOLID) && !site[next].has(Flag::DOOR);
            is_level
                && site[id].has(Flag::PAVED)
                && !site[id].is_built()
                && site.neighbours(id).into_iter().any(is_wall)
        };
        let foot = site.near(cell, LAMP_LEEWAY).find(is_at_wall);
        match foot {
            Some(foot) => self.build(foot, BRACKET),
            None => self.light_railing(cell),
        }
    }
}
