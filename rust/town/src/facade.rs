//! The nodes of a building in one column: foundation, walls, windows, door, floors and roof.

use super::buildings::{Building, Buildings, Part, STOREY};
use super::geometry;
use super::kit::Kit;
use super::purpose::Purpose;
use super::roadworks::CLEAR;
use super::rooms::{self, Room};
use super::site::{Flag, NONE, Site};
use imagemap_model::terrain::Stack;

pub struct Facades<'a> {
    pub site: &'a Site,
    pub buildings: &'a Buildings,
    pub rooms: &'a [Room],
    pub kit: &'a Kit,
}

/// Columns from one window to the next, and their width.
fn rhythm(purpose: Purpose) -> (f32, f32) {
    match purpose {
        Purpose::House => (3.0, 1.2),
        Purpose::Flats => (3.5, 2.0),
        Purpose::Shop | Purpose::School => (4.0, 3.0),
        Purpose::Church => (4.0, 1.2),
        Purpose::Shed => (6.0, 1.0),
        Purpose::Hall | Purpose::Canopy => (6.0, 4.0),
    }
}

impl Facades<'_> {
    fn eaves(&self, id: usize) -> i32 {
        self.buildings.parts[self.site[id].part as usize].eaves
    }

    /// `outside` is the Y of the highest node that lies against the wall.
    fn windows(
        &self,
        id: usize,
        (part, building): (&Part, &Building),
        (floor, outside): (i32, i32),
        add: &mut impl FnMut(Stack),
    ) {
        let (along, to_corner) = part.roof.along_wall(geometry::centre(self.site.cell(id)));
        let (spacing, width) = rhythm(building.purpose);
        if (along + width / 2.0).rem_euclid(spacing) >= width || to_corner < 1.0 {
            return;
        }
        let mut glaze = |low: i32, high: i32| {
            if low.max(outside + 2) <= high {
                add(Stack::new(low.max(outside + 2), high, self.kit.glass));
            }
        };
        match building.purpose {
            Purpose::Church if outside > floor + STOREY => glaze(part.eaves - 3, part.eaves - 2),
            Purpose::Church => glaze(floor + 2, (part.eaves - 2).min(floor + 8)),
            Purpose::Hall | Purpose::Shed | Purpose::Canopy => glaze(part.eaves - 1, part.eaves - 1),
            Purpose::House => {
                (floor..=part.eaves - STOREY).step_by(STOREY as usize).for_each(|y| glaze(y + 2, y + 2))
            }
            _ => (floor..=part.eaves - STOREY).step_by(STOREY as usize).for_each(|y| glaze(y + 1, y + 2)),
        }
    }

    fn roof(&self, id: usize, part: &Part, is_rim: bool, add: &mut impl FnMut(Stack)) {
        let (halves, [block, slab]) =
            (part.roof.halves(geometry::centre(self.site.cell(id))), part.style.roofing);
        let top = part.eaves + halves / 2;
        match (halves, is_rim) {
            (0, true) => add(Stack::new(top + 1, top + 1, self.kit.parapet)),
            (0, false) => return add(Stack::new(top, top, self.kit.flat_roof)),
            _ if halves % 2 == 1 => add(Stack::new(top + 1, top + 1, slab)),
            _ => {}
        }
        // A gable is wall up to its verge.
        let lowest = if is_rim { top + halves % 2 } else { part.eaves + 1 }.max(part.eaves + 1);
        if lowest <= top {
            add(Stack::new(lowest, top, block));
        }
        add(Stack::new(part.eaves, lowest - 1, part.style.walls));
    }

    pub fn stacks(&self, id: usize, add: &mut impl FnMut(Stack)) {
        let (site, kit, plot) = (self.site, self.kit, &self.site[id]);
        let Some(part) = self.buildings.parts.get(plot.part as usize) else { return };
        let (building, around) = (&self.buildings.all[part.building], site.around(id));
        let is_same_building = |next: usize| self.buildings.owner(site, next) == Some(part.building);
        let is_rim = around
            .iter()
            .any(|next| next.is_none_or(|next| !is_same_building(next) || self.eaves(next) < part.eaves));
        self.roof(id, part, is_rim, add);
        let mut fill = |low: i32, high: i32, material| {
            if low <= high {
                add(Stack::new(low, high, material));
            }
        };
        if !plot.has(Flag::SOLID) {
            let is_corner = around.iter().filter(|next| !next.is_some_and(is_same_building)).count() >= 2
                && part.roof.along_wall(geometry::centre(site.cell(id))).1 < 1.0;
            let is_free = !plot.has(Flag::SURFACED) && !plot.has(Flag::APPROACH) && !plot.is_wet();
            if building.clear > 0 && is_corner && is_free {
                fill(plot.ground() + 1, part.eaves - 1, kit.fence);
            }
            let open_to = if building.purpose == Purpose::Canopy {
                part.eaves
            } else {
                building.lowest + building.clear
            };
            let headroom = CLEAR + i32::from(plot.has(Flag::STEPPED));
            return fill(open_to.max(plot.column.top() + headroom) + 1, part.eaves - 1, part.style.walls);
        }
        let floor = if plot.has(Flag::DOOR) {
            plot.ground()
        } else {
            rooms::floor_at(id, building, self.rooms, site)
        };
        let floors =
            || {
                (floor..=part.eaves - STOREY)
                    .step_by(STOREY as usize)
                    .take(if building.purpose.has_storeys() { usize::MAX } else { 1 })
            };
        let side = usize::from(plot.side % 4);
        if plot.has(Flag::DOOR) {
            fill(floor + 1, floor + 1, kit.doors[side]);
            fill(floor + 2, floor + 2, kit.door_tops[side]);
        } else if plot.has(Flag::LADDER) {
            fill(floor + 1, floors().last().unwrap_or(floor), kit.ladders[side]);
        }
        // What stands against it on each side that is not its own room.
        let cover = |next: usize| {
            if site[next].has(Flag::SOLID) { self.eaves(next) } else { site[next].column.top() }
        };
        let is_outer = |&next: &usize| {
            !(is_same_building(next) && site[next].has(Flag::SOLID)) || self.eaves(next) < part.eaves
        };
        let outside = around.into_iter().flatten().filter(is_outer).map(cover).min();
        let is_wall = plot.room == NONE || plot.has(Flag::BACKING);
        let has_view =
            around.into_iter().flatten().any(|next| site[next].room != NONE && is_same_building(next));
        if let Some(outside) =
            outside.filter(|_| has_view && !plot.has(Flag::BACKING) && !plot.has(Flag::DOOR))
        {
            self.windows(id, (part, building), (floor, outside), add);
        }
        let mut fill = |low: i32, high: i32, material| {
            if low <= high {
                add(Stack::new(low, high, material));
            }
        };
        if is_wall {
            fill(plot.ground().min(outside.unwrap_or(floor)).min(floor), floor, kit.foundation);
            fill(floor + 1, part.eaves - 1, part.style.walls);
        } else {
            outside.into_iter().for_each(|lower| fill(lower, part.eaves - 1, part.style.walls));
            floors().for_each(|y| fill(y, y, kit.floor));
        }
    }
}
