//! What is set into an outer wall, or hangs on it: windows, trim, a plinth, shop fronts and balconies.

use crate::look::Front;
use crate::purpose::Purpose;
use crate::roof::OnWall;
use crate::shell::{Nodes, Shell};
use crate::{LOW_STOREY, STOREY};
use imagemap_model::outline::{self, Cell};
use imagemap_model::terrain::Stack;

/// Nodes in a church's window, at most, and from one row of them to the next.
const TALLEST_WINDOW: i32 = 6;
const TIER: i32 = 9;
/// Columns from one pier of a shop front or a curtain wall to the next.
const BAY: f32 = 5.0;

/// One column of an outer wall.
#[derive(Clone, Copy)]
pub struct Face {
    /// Y of the lowest floor behind it, and of the highest node that lies against it.
    pub floor: i32,
    pub outside: i32,
    /// Whether it may have windows.
    pub has_view: bool,
    pub is_on_street: bool,
}

impl Shell<'_> {
    /// Columns from one window to the next, and their width.
    fn rhythm(&self, wall: &OnWall) -> (f32, f32) {
        let (spacing, width) = match self.purpose {
            _ if self.look.front == Front::Glass => (BAY, if wall.is_askew { BAY } else { BAY - 1.0 }),
            _ if self.look.front == Front::Battlements => (4.0, 1.0),
            Purpose::House | Purpose::Tower => (3.0, 1.0),
            Purpose::Flats if self.look.front == Front::Balconies => (4.0, 2.0),
            Purpose::Flats => (3.0, 1.0),
            Purpose::Shop | Purpose::Office => (3.0, 2.0),
            Purpose::School => (4.0, 3.0),
            Purpose::Church | Purpose::PrayerHall | Purpose::Ruin => (4.0, 1.0),
            Purpose::Shed | Purpose::Barn => (6.0, 1.0),
            Purpose::Hall | Purpose::Canopy | Purpose::Stands => (6.0, 4.0),
            Purpose::Monument => return (1.0, 0.0),
        };
        // Narrow windows between the steps of such a wall would make it a row of pillars.
        if wall.is_askew && width < 2.0 { (spacing + 1.0, 2.0) } else { (spacing, width) }
    }

    /// Columns from the start of the last window, if there is room for windows.
    fn phase(&self, wall: &OnWall) -> Option<f32> {
        let (spacing, width) = self.rhythm(wall);
        (wall.to_corner >= 1.0).then(|| (wall.along + width / 2.0 + 0.01).rem_euclid(spacing))
    }

    pub(crate) fn is_window(&self, wall: &OnWall) -> bool {
        self.phase(wall).is_some_and(|phase| phase < self.rhythm(wall).1)
    }

    fn windows(
        &self,
        wall: &OnWall,
        Face { floor, outside, .. }: Face,
        skipped: usize,
        nodes: &mut Nodes<impl FnMut(Stack)>,
    ) {
        let (eaves, is_curtain) = (self.eaves, self.look.front == Front::Glass);
        let pane = if is_curtain { self.fittings.glass } else { self.fittings.window };
        let mut glaze = |low: i32, high: i32| nodes.fill(low.max(outside + 2), high.min(eaves - 1), pane);
        match (self.storey, self.purpose) {
            (None, Purpose::Church | Purpose::PrayerHall) => {
                let lintels = (floor + 3..=eaves - 2).rev().step_by(TIER as usize);
                lintels.for_each(|lintel| glaze((lintel - TALLEST_WINDOW + 1).max(floor + 3), lintel));
            }
            (None, _) if eaves - floor <= LOW_STOREY => glaze(eaves - 2, eaves - 1),
            (None, _) => (floor + 2..=eaves - 2).rev().step_by(STOREY as usize).for_each(|y| glaze(y, y)),
            (Some(storey), _) => {
                // On a stepped wall, a window that is wider than high keeps the lines level.
                let is_low =
                    wall.is_askew && self.purpose == Purpose::House || self.purpose == Purpose::Tower;
                let (sill, lintel) =
                    if is_curtain { (1, storey - 1) } else { (2, if is_low { 2 } else { storey - 1 }) };
                self.floors(floor).skip(skipped).for_each(|y| glaze(y + sill, y + lintel));
            }
        }
    }

    /// What is not plain wall in a column, up to the ceiling.
    pub fn front(
        &self,
        cell: Cell,
        face @ Face { floor, outside, .. }: Face,
        nodes: &mut Nodes<impl FnMut(Stack)>,
    ) {
        let Shell { look, fittings, eaves, .. } = *self;
        let wall = self.roof.on_wall(outline::centre(cell));
        let shop = self.shop.filter(|_| face.is_on_street && outside <= floor && eaves >= floor + STOREY);
        if let Some(colour) = shop {
            if face.has_view && wall.to_corner >= 1.0 && (wall.along + 0.51).rem_euclid(BAY) >= 1.0 {
                nodes.fill(floor + 1, floor + 2, fittings.glass);
            }
            nodes.put(floor + 3, fittings.fascias[colour % fittings.fascias.len()]);
        }
        if face.has_view && self.is_window(&wall) {
            self.windows(&wall, face, usize::from(shop.is_some()), nodes);
        }
        if look.plinth != look.walls && outside <= floor {
            nodes.put(floor + 1, look.plinth);
        }
        if look.trim == look.walls {
            return;
        }
        let upper = self.floors(floor).skip(1).filter(|&y| y > outside);
        let is_post =
            || !wall.is_askew && self.phase(&wall).is_none_or(|phase| phase >= self.rhythm(&wall).0 - 1.0);
        match look.front {
            Front::Columns if is_post() => return nodes.fill(outside.max(floor) + 1, eaves - 1, look.trim),
            Front::Timber if is_post() => {
                return nodes.fill(upper.clone().next().unwrap_or(floor + 1), eaves - 1, look.trim);
            }
            Front::Plain | Front::Battlements | Front::Columns if !wall.is_askew => return,
            _ => {}
        }
        upper.for_each(|y| nodes.put(y, look.trim));
    }

    /// The balconies in the column that is outside the one at `rim`. None is under `lowest`.
    pub fn balconies(&self, rim: Cell, floor: i32, lowest: i32, nodes: &mut Nodes<impl FnMut(Stack)>) {
        if self.look.front != Front::Balconies {
            return;
        }
        let wall = self.roof.on_wall(outline::centre(rim));
        // Each spans two windows, and then one is left out.
        if wall.to_corner >= 1.5 && (wall.along + 2.01).rem_euclid(12.0) < 8.0 {
            for y in self.floors(floor).skip(1).filter(|&y| y >= lowest) {
                nodes.put(y, self.look.trim);
                nodes.put(y + 1, self.fittings.railing);
            }
        }
    }
}
