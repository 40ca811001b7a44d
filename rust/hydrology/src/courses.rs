//! Which pieces of water are rivers, and the channels that make them whole.
//!
//! Water runs from each body down to the next. A river is a long run of narrow pieces that falls, and the
//! longer it has run, the longer a gap it may cross. Ponds in one valley stay ponds.

use super::bodies::{Bodies, Body, NO_BODY, REAL_FALL};
use super::drainage::Drainage;
use super::{Solver, Wet};
use imagemap_grid::quantile;
use imagemap_model::terrain::Water;

/// All in units.
const NARROW: f32 = 2.2;
const SHORTEST_RIVER: f32 = 15.0;
pub const SHORT_GAP: f32 = 5.0;
const LONGEST_GAP: f32 = 100.0;
const LONGEST_GAP_ABOVE_HEAD: f32 = 70.0;
const WIDEST_CHANNEL: f32 = 2.0;
/// In square units. A round body that is larger is a pond.
const LARGEST_SPECK: f32 = 5.0;

/// Fall over length, beyond which a gap is a hillside, unless a river leads to it.
const STEEPEST_GAP: f32 = 0.08;

/// The longest chain of narrow water that ends in a body.
#[derive(Clone, Copy, Default)]
struct Run {
    length: f32,
    area: f32,
    pieces: u32,
    top: Option<f32>,
    is_river: bool,
}

/// The path downstream from a body.
#[derive(Clone, Copy)]
struct Link {
    outlet: usize,
    /// How many of its cells have no water near them.
    gap: f32,
    /// Its last cell.
    end: usize,
    /// Whether water would really run that way.
    is_sound: bool,
}

impl Solver<'_> {
    pub(super) fn find_courses(&mut self, bodies: &mut Bodies, drainage: &Drainage) {
        let mut is_seen = vec![false; bodies.all.len()];
        let outlets = drainage.order.iter().map(|&cell| cell as usize).filter(|&cell| {
            bodies.owner[cell] != NO_BODY
                && !std::mem::replace(&mut is_seen[bodies.owner[cell] as usize], true)
        });
        let from_water = self.lattice.distances(|cell| bodies.owner[cell] != NO_BODY);
        // The lowest first.
        let links: Vec<_> = outlets.map(|outlet| self.link(outlet, &from_water, bodies, drainage)).collect();
        let owner = |cell: usize| {
            Some(bodies.owner[cell]).filter(|&number| number != NO_BODY).map(|number| number as usize)
        };

        let mut runs = vec![Run::default(); bodies.all.len()];
        for link in links.iter().rev() {
            let number = bodies.owner[link.outlet] as usize;
            runs[number] = self.extended(runs[number], &bodies.all[number]);
            if let Some(next) =
                owner(link.end).filter(|&next| next != number && self.may_cross(runs[number], link))
                && (runs[number].is_river, runs[number].length) > (runs[next].is_river, runs[next].length)
            {
                runs[next] = runs[number];
            }
        }
        let mut joins = Vec::new();
        for link in &links {
            let number = bodies.owner[link.outlet] as usize;
            let (body, next) = (&bodies.all[number], owner(link.end).filter(|&next| next != number));
            let feeds_river = next.filter(|&next| runs[next].is_river && self.is_narrow(&bodies.all[next]));
            let is_above_head = feeds_river.is_some_and(|next| {
                let is_source = body.is_open || body.cells.iter().any(|&cell| self.is_at_edge(cell));
                let longest = if is_source { LONGEST_GAP_ABOVE_HEAD } else { SHORT_GAP };
                link.is_sound
                    && self.is_gentle(link)
                    && link.gap <= longest * self.unit
                    && self.lattice.distance(link.end, bodies.all[next].head) <= SHORT_GAP * self.unit
            });
            let is_in_reach = self.may_cross(runs[number], link);
            let goes_on = runs[number].is_river
                && is_in_reach
                && (owner(link.end).is_some() || self.is_way_out(body, link.end));
            if goes_on || is_above_head || feeds_river.is_some() && is_in_reach && self.is_narrow(body) {
                let wider = feeds_river
                    .map(|next| runs[next])
                    .filter(|_| runs[number].pieces == 0)
                    .unwrap_or(runs[number]);
                runs[number].is_river = true;
                joins.push((*link, wider.area / wider.length.max(1.0)));
            }
        }

        let rivers: Vec<_> = bodies
            .all
            .iter()
            .zip(&runs)
            .filter(|(body, run)| run.is_river && self.is_narrow(body))
            .map(|found| found.0)
            .collect();
        rivers
            .iter()
            .flat_map(|body| &body.cells)
            .for_each(|&cell| self.cells[cell] = Wet { kind: Water::River, ..Wet::default() });
        for (link, width) in joins {
            let way = std::iter::once(link.outlet).chain(drainage.below(link.outlet));
            let mut way: Vec<_> = way.take_while(|&cell| cell != link.end).collect();
            way.push(link.end);
            // It goes on into the next body, whose shore may lie anywhere in a cell that is wider than a column.
            let is_further_in = |&cell: &usize| {
                owner(cell).is_some() && owner(cell) == owner(link.end) && !self.cells[cell].is_channel
            };
            let further: Vec<_> =
                std::iter::once(link.end).chain(drainage.below(link.end).take_while(is_further_in)).collect();
            self.dig(&way, width.min(WIDEST_CHANNEL * self.unit));
            self.dig(&further, 1.0);
            // Water that a river runs through lies on the valley floor, wherever the cover has put it.
            if let Some(pond) = owner(link.end).map(|next| &bodies.all[next]).filter(|next| !next.is_open) {
                let level = quantile(pond.cells.iter().map(|&cell| self.floor[cell]), 0.5).unwrap_or(0.0);
                pond.cells.iter().for_each(|&cell| self.cells[cell].level = level);
            }
        }
        rivers.iter().for_each(|body| self.dig_spine(body, bodies, drainage));
        self.open_corners();
    }

    fn link(&self, outlet: usize, from_water: &[u32], bodies: &Bodies, drainage: &Drainage) -> Link {
        let (mut link, mut dry) = (Link { outlet, gap: 0.0, end: outlet, is_sound: false }, Vec::new());
        for cell in drainage.below(outlet) {
            if from_water[cell] > self.units(1.0) {
                link.gap += self.lattice.distance(link.end, cell);
                dry.push(cell);
            }
            link.end = cell;
            if from_water[cell] == 0 || link.gap > LONGEST_GAP * self.unit {
                break;
            }
        }
        // A bridge or some trees may hide a river, on any land.
        let is_narrow = |cell: usize| {
            bodies.all.get(bodies.owner[cell] as usize).is_some_and(|body| self.is_narrow(body))
        };
        let may_be_hidden =
            is_narrow(outlet) && (is_narrow(link.end) || self.cells[link.end].kind == Water::Sea);
        link.is_sound =
            link.gap <= self.unit * if may_be_hidden { SHORT_GAP } else { 1.0 } || self.is_valley(&dry);
        link
    }

    /// Whether a path may end at the map's edge. A body that leaves the map by itself needs no second way off it.
    fn is_way_out(&self, body: &Body, end: usize) -> bool {
        let is_exit = |&cell: &usize| {
            self.is_at_edge(cell) && self.lattice.distance(cell, body.head) > SHORT_GAP * self.unit
        };
        self.cells[end].kind == Water::Sea || self.is_at_edge(end) && !body.cells.iter().any(is_exit)
    }

    fn is_narrow(&self, body: &Body) -> bool {
        let is_pond =
            body.slenderness() < 2.5 && body.cells.len() as f32 > LARGEST_SPECK * self.unit * self.unit;
        body.is_stepped
            || !(body.is_open || body.is_coast || is_pond)
                && (body.width() <= NARROW * self.unit
                    || body.slenderness() >= 8.0
                    || self.is_wide_river(body))
    }

    fn is_gentle(&self, link: &Link) -> bool {
        let metres = self.lattice.distance(link.outlet, link.end) * self.sketch.cell_metres as f32;
        self.floor[link.outlet] - self.floor[link.end] <= REAL_FALL + STEEPEST_GAP * metres
    }

    fn may_cross(&self, run: Run, link: &Link) -> bool {
        let is_slender = run.length * run.length >= 4.0 * run.area && run.length >= SHORT_GAP * self.unit;
        link.is_sound
            && link.gap <= (2.0 * run.length).clamp(SHORT_GAP * self.unit, LONGEST_GAP * self.unit)
            && (run.is_river || is_slender || self.is_gentle(link))
    }

    fn extended(&self, run: Run, body: &Body) -> Run {
        if !self.is_narrow(body) {
            return run;
        }
        let (length, pieces) = (run.length + body.length, run.pieces + 1);
        let top = run.top.map_or(body.ends.1, |top| top.max(body.ends.1));
        let is_long_run =
            length >= SHORTEST_RIVER * self.unit && (top - body.ends.0 >= REAL_FALL || pieces >= 3);
        // What the map's edge or wide water cuts short cannot show its length.
        let is_cut_short = || {
            let is_other_water = |next: usize| {
                self.cells[next].kind != Water::None && self.cells[next].level != self.cells[body.head].level
            };
            let is_long = body.length > 2.0 * self.slack && body.falls();
            body.cells.iter().any(|&cell| {
                self.is_at_edge(cell) || is_long && self.lattice.around(cell).into_iter().any(is_other_water)
            })
        };
        let is_river = run.is_river
            || body.is_stepped
            || is_long_run
            || body.slenderness() >= if body.falls() { 2.5 } else { 4.0 }
                && body.length > self.slack
                && is_cut_short();
        Run { length, area: run.area + body.cells.len() as f32, pieces, top: Some(top), is_river }
    }
}
