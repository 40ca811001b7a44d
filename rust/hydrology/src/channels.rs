//! Digs the channels that the cover lacks.

use super::bodies::{Bodies, Body, NO_BODY};
use super::courses::SHORT_GAP;
use super::drainage::Drainage;
use super::{Solver, Wet};
use imagemap_model::terrain::Water;
use std::collections::HashMap;

/// A stream's width in metres is this times the square root of the square kilometres that it drains.
const STREAM_WIDTH: f64 = 1.5;
/// Units that an inlet is followed in search of open water.
const LONGEST_INLET: f32 = 30.0;

impl Solver<'_> {
    /// Keeps a body connected where the cover has it only a column or a corner wide.
    pub(super) fn dig_spine(&mut self, body: &Body, bodies: &Bodies, drainage: &Drainage) {
        let (mut way, mut inside) = (vec![body.head], 1);
        for cell in drainage.below(body.head) {
            way.push(cell);
            if bodies.owner[cell] == bodies.owner[body.head] {
                inside = way.len();
            } else if (way.len() - inside) as f32 > SHORT_GAP * self.unit || bodies.owner[cell] != NO_BODY {
                break;
            }
        }
        self.dig(&way[..inside], body.width().min(0.6 * self.unit));
    }

    /// Joins water that touches only at a corner, which would otherwise not connect.
    pub(super) fn open_corners(&mut self) {
        for cell in self.lattice.inner() {
            for next in self.lattice.around(cell).into_iter().skip(4) {
                let is_dry = |cell: usize| self.cells[cell].kind == Water::None;
                if self.cells[cell].kind == Water::River
                    && !is_dry(next)
                    && self.lattice.between(cell, next).is_some_and(|sides| sides.into_iter().all(is_dry))
                {
                    self.dig(&[cell, next], 1.0);
                }
            }
        }
    }

    /// Connects the narrow arm of a lake or the sea that a river meets.
    pub(super) fn open_inlets(&mut self) {
        let (lattice, cells) = (self.lattice, &self.cells);
        let is_still = |cell: usize| matches!(cells[cell].kind, Water::Lake | Water::Sea);
        let is_mouth = |cell: usize| {
            is_still(cell) && lattice.around(cell).iter().any(|&next| cells[next].kind == Water::River)
        };
        let (limit, reach) = (self.units(LONGEST_INLET), self.unit as i32 + 1);
        let is_open = |cell: usize| {
            let (x, y) = lattice.position(cell);
            let around = [-reach, 0, reach]
                .into_iter()
                .flat_map(|right| [-reach, 0, reach].map(|down| lattice.index(x + right, y + down)));
            around.into_iter().all(|next| is_still(next) || !self.sketch.is_present(next))
        };
        let (mut ways, mut contacts) = (Vec::new(), Vec::new());
        for mouth in lattice.components(is_mouth) {
            contacts.extend(
                mouth
                    .iter()
                    .flat_map(|&cell| lattice.around(cell))
                    .filter(|&next| cells[next].kind == Water::River),
            );
            contacts.extend(&mouth);
            let start = mouth.iter().copied().max_by_key(|&cell| cells[cell].is_channel);
            let reached = self.dijkstra.spread(start, limit, |_, next| is_still(next));
            let Some(end) = reached.iter().position(|reached| is_open(reached.cell)) else { continue };
            let before: HashMap<_, _> =
                reached[1..=end].iter().map(|reached| (reached.cell, reached.from)).collect();
            ways.push(Vec::from_iter(std::iter::successors(Some(reached[end].cell), |cell| {
                before.get(cell).copied()
            })));
        }
        contacts.into_iter().for_each(|cell| self.cells[cell].is_channel = true);
        for step in ways.iter().flat_map(|way| way.windows(2)) {
            let water = self.cells[step[0]];
            for cell in step.iter().copied().chain(lattice.between(step[0], step[1]).into_iter().flatten()) {
                if self.sketch.is_present(cell) {
                    let wet = if self.cells[cell].kind == Water::None { water } else { self.cells[cell] };
                    self.cells[cell] = Wet { is_channel: true, ..wet };
                }
            }
        }
    }

    pub(super) fn add_streams(&mut self, drainage: &Drainage, least_square_kilometres: f64) {
        let (mut drained, metres) = (vec![1u32; self.lattice.cells()], self.sketch.cell_metres);
        for cell in drainage.order.iter().rev().map(|&cell| cell as usize) {
            let next = drainage.receiver(cell).unwrap_or(cell);
            let square_kilometres = f64::from(drained[cell]) * metres * metres / 1e6;
            drained[next] += if next == cell { 0 } else { drained[cell] };
            let is_afloat =
                [cell, next].iter().all(|&cell| matches!(self.cells[cell].kind, Water::Lake | Water::Sea));
            if square_kilometres > least_square_kilometres && !is_afloat {
                self.dig(&[cell, next], (STREAM_WIDTH * square_kilometres.sqrt() / metres) as f32);
            }
        }
    }

    /// Turns the dry land along a path into river. The width is in cells.
    pub(super) fn dig(&mut self, way: &[usize], width: f32) {
        let (lattice, sketch, radius) = (self.lattice, self.sketch, width / 2.0);
        let corners = way.windows(2).filter_map(|step| lattice.between(step[0], step[1]));
        let cost = |cell: usize| (!sketch.is_present(cell), !sketch.is_water(cell), sketch.lowest[cell]);
        let corners = corners.map(|[one, other]| if cost(other) < cost(one) { other } else { one });
        for (x, y) in way.iter().copied().chain(corners).map(|cell| lattice.position(cell)) {
            let reach = -radius as i32..=radius as i32;
            for (right, down) in reach.clone().flat_map(|down| reach.clone().map(move |right| (right, down)))
            {
                let cell = lattice.index(x + right, y + down);
                if (right as f32).hypot(down as f32) <= radius && sketch.is_present(cell) {
                    let wet = &mut self.cells[cell];
                    (wet.is_channel, wet.kind) =
                        (true, if wet.kind == Water::None { Water::River } else { wet.kind });
                }
            }
        }
    }
}
