//! A shape that has been placed on the ground.

use super::plot::{Cell, Plot, Usage, sides};
use crate::shape::{Pillar, Shape, Stack};
use imagemap_model::material::Slot;
use imagemap_model::terrain::{Cover, Window};

/// The most nodes by which a trunk or a foundation is lengthened, so that the rest clears the ground.
pub const MOST_LIFT: i32 = 3;
/// Nodes of air between a street and the leaves over it.
const HEADROOM: i32 = 2;

pub struct Figure<'a> {
    pub shape: &'a Shape,
    pub outline: Window,
    /// Where the shape's Y of 0 is, from sea level.
    pub base: i32,
    /// What joins it to lower ground. Without one, its lowest nodes go on down.
    pub footing: Option<Slot>,
}

impl<'a> Figure<'a> {
    /// Places a shape by its north-west corner. `None` unless all of it has room, and all of its feet have ground.
    pub fn fit(plot: &Plot, shape: &'a Shape, (left, top): Cell) -> Option<Figure<'a>> {
        let (mut base, mut lowest, mut highest) = (i32::MIN, i32::MAX, i32::MIN);
        for pillar in &shape.pillars {
            let cell = (left + pillar.column, top + pillar.row);
            let (column, usage) = (plot.at(cell), plot.usage(cell));
            if matches!(column.cover, Cover::Absent | Cover::Built)
                || usage == Usage::Built
                || plot.is_clearing(cell)
            {
                return None;
            }
            let (above, is_paved) = (column.top() + 1, usage != Usage::Free || column.cover == Cover::Paved);
            if pillar.is_foot() {
                // A cellar must not let water in or out.
                let is_tight = pillar.bottom() >= -1 || sides(cell).into_iter().all(|next| plot.is_dry(next));
                if is_paved || !plot.is_firm(cell) || !is_tight {
                    return None;
                }
                (lowest, highest) = (lowest.min(above), highest.max(above));
            }
            let headroom = if is_paved { HEADROOM } else { 0 };
            base = base.max(above + headroom - pillar.bottom().max(0));
        }
        let stands =
            lowest <= highest && base - lowest <= MOST_LIFT && (!shape.mingles || highest - lowest <= 1);
        let outline = Window { left, top, width: shape.width, height: shape.depth };
        stands.then_some(Figure { shape, outline, base, footing: None })
    }

    /// Keeps everything else out of its columns.
    pub fn claim(&self, plot: &mut Plot) {
        self.shape.pillars.iter().for_each(|pillar| plot.set_usage(self.cell_of(pillar), Usage::Built));
    }

    fn cell_of(&self, pillar: &Pillar) -> Cell {
        (self.outline.left + pillar.column, self.outline.top + pillar.row)
    }

    /// Its nodes, with Y from sea level.
    pub fn stacks(&self, plot: &Plot, mut each: impl FnMut(Cell, Stack)) {
        for pillar in &self.shape.pillars {
            let (cell, base) = (self.cell_of(pillar), self.base as i16);
            let (lowest, above_ground) = (pillar.stacks[0], plot.at(cell).ground + 1);
            if pillar.is_foot() && above_ground < base + lowest.low {
                let material = self.footing.unwrap_or(lowest.material);
                each(cell, Stack { low: above_ground, high: base + lowest.low - 1, material, ..lowest });
            }
            for &stack in &pillar.stacks {
                each(cell, Stack { low: base + stack.low, high: base + stack.high, ..stack });
            }
        }
    }
}
