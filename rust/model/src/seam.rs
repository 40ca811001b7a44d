//! Where a map that is being extended meets its new land.

use crate::material::Palette;
use crate::terrain::{Column, Stack, Tile, Window};

type Cell = (i32, i32);

/// The last columns of a stored map. All positions are those of the region that is being read, which has these
/// columns and then the new strip.
pub struct Seam {
    pub old: Window,
    /// One step from the old land towards the new.
    pub outward: Cell,
    /// What is stored of `old`, in the old map's classes and `materials`.
    pub tile: Tile,
    pub materials: Palette,
    /// Where the region's corner is, from that of the map as it was first made.
    pub origin: Cell,
}

impl Seam {
    /// `None` where the old map has no column.
    #[inline]
    pub fn column(&self, (x, y): Cell) -> Option<Column> {
        self.old
            .has(x, y)
            .then(|| self.tile.columns[self.old.index(x, y)])
            .filter(|column| column.is_present())
    }

    pub fn stacks(&self, (x, y): Cell) -> impl Iterator<Item = Stack> + Clone {
        let all = if self.old.has(x, y) { self.tile.structures_at(self.old.index(x, y)) } else { &[] };
        all.iter().map(|structure| structure.1)
    }

    /// The old map's outermost columns.
    pub fn edge(&self) -> Window {
        let Window { left, top, width, height } = self.old;
        match self.outward {
            (0, down) => Window { top: if down > 0 { top + height - 1 } else { top }, height: 1, ..self.old },
            (right, _) => {
                Window { left: if right > 0 { left + width - 1 } else { left }, width: 1, ..self.old }
            }
        }
    }

    /// Columns beyond the edge. The first new one is at 1, and old ones are at 0 or less.
    #[inline]
    pub fn distance(&self, (x, y): Cell) -> i32 {
        let edge = self.edge();
        (x - edge.left) * self.outward.0 + (y - edge.top) * self.outward.1
    }

    /// The column at that distance which is in line with a cell.
    pub fn at_distance(&self, cell: Cell, distance: i32) -> Cell {
        let steps = distance - self.distance(cell);
        (cell.0 + steps * self.outward.0, cell.1 + steps * self.outward.1)
    }

    /// The old water that reaches the seam beside a cell. The outermost column may be a dam that only held it in.
    pub fn water(&self, cell: Cell) -> Option<Column> {
        [0, -1]
            .into_iter()
            .filter_map(|distance| self.column(self.at_distance(cell, distance)))
            .find(|old| old.depth > 0)
    }
}
