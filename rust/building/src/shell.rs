//! One body of a building, and the nodes of its roof.

use crate::look::{Fittings, Front, Look};
use crate::purpose::Purpose;
use crate::roof::{Cap, Form, Roof};
use imagemap_model::material::Slot;
use imagemap_model::outline::{self, Cell};
use imagemap_model::terrain::Stack;

/// Nodes by which a chimney stands over its roof.
const CHIMNEY: i32 = 2;
/// The least nodes in a gable that has a window.
const LOFT: i32 = 4;

/// Collects a column's stacks. Where two overlap, the first counts.
pub struct Nodes<F>(pub F);

impl<F: FnMut(Stack)> Nodes<F> {
    #[inline]
    pub fn fill(&mut self, low: i32, high: i32, material: Slot) {
        if low <= high {
            self.0(Stack::new(low, high, material));
        }
    }

    #[inline]
    pub fn put(&mut self, y: i32, material: Slot) {
        self.fill(y, y, material);
    }
}

#[derive(Clone, Copy)]
pub struct Shell<'a> {
    pub look: &'a Look,
    pub fittings: &'a Fittings,
    pub roof: &'a Roof,
    pub purpose: Purpose,
    /// Y of its highest ceiling.
    pub eaves: i32,
    /// Nodes in a storey. `None` if it has no floors above the ground.
    pub storey: Option<i32>,
    /// Set if its ground floor is a shop, to a number that chooses the shop's colour.
    pub shop: Option<usize>,
}

impl Shell<'_> {
    /// Y of each floor, from the lowest up. The highest storey has what is left over.
    #[inline]
    pub fn floors(&self, lowest: i32) -> impl Iterator<Item = i32> + Clone + use<> {
        let (storey, highest) = self.storey.map_or((1, lowest), |storey| (storey, self.eaves - storey));
        (lowest..=highest.max(lowest)).step_by(storey as usize)
    }

    fn cap(&self, cap: Cap) -> Slot {
        match cap {
            Cap::Block => self.look.roofing.block,
            Cap::Slab => self.look.roofing.slab,
            Cap::Stair(side) => self.look.roofing.stairs[side],
        }
    }

    /// All from the ceiling up. `is_rim` is whether the roof ends at that column.
    pub fn roof(&self, cell: Cell, is_rim: bool, nodes: &mut Nodes<impl FnMut(Stack)>) {
        let Shell { look, fittings, roof, eaves, .. } = *self;
        let (height, cap) = roof.top(cell);
        let top = eaves + height;
        if is_rim && !matches!(look.front, Front::Plain | Front::Battlements) {
            nodes.put(eaves, look.trim);
        }
        match (height, is_rim) {
            (0, false) => nodes.put(eaves, fittings.flat_roof),
            (..=2, true)
                if look.front == Front::Battlements && matches!(roof.form, Form::Flat | Form::Hipped) =>
            {
                nodes.fill(eaves, eaves + 1 + (cell.0 + cell.1).rem_euclid(2), look.walls)
            }
            (0, true) => {
                nodes.put(eaves + 1, fittings.parapet);
                nodes.put(eaves, look.walls);
            }
            _ => {
                if let Some(chimney) = look.chimney.filter(|_| roof.flue == Some(cell)) {
                    nodes.fill(top, top + CHIMNEY, chimney);
                }
                nodes.put(top, self.cap(cap));
                let has_gable = is_rim && matches!(roof.form, Form::Gabled | Form::Skillion | Form::Stands);
                if has_gable
                    && height >= LOFT
                    && self.storey.is_some()
                    && self.is_window(&roof.on_wall(outline::centre(cell)))
                {
                    nodes.put(eaves + 2, fittings.window);
                }
                // An onion swells out over its neck.
                let neck = i32::from(is_rim && roof.form == Form::Onion);
                if has_gable {
                    nodes.fill(eaves, top - 1, look.walls);
                } else {
                    nodes.fill(eaves + 1 + neck, top - 1, look.roofing.block);
                    nodes.put(eaves, look.walls);
                }
            }
        }
    }

    /// Where the roof juts out over a column beside the one at `rim`: the Y of its node, and that node.
    pub fn overhang(&self, cell: Cell, rim: Cell) -> Option<(i32, Slot)> {
        if !matches!(self.roof.form, Form::Gabled | Form::Hipped) || self.look.front == Front::Battlements {
            return None;
        }
        let (wall, (height, cap)) = (self.roof.on_wall(outline::centre(cell)), self.roof.top(rim));
        let is_beside = cell.0 == rim.0 || cell.1 == rim.1;
        (is_beside || wall.distance < 1.0).then(|| match cap {
            _ if !wall.has_eaves => (self.eaves + height, self.cap(cap)),
            Cap::Stair(_) => (self.eaves + height - 1, self.cap(cap)),
            _ => (self.eaves + 1, self.look.roofing.slab),
        })
    }

    /// `side` leads in.
    pub fn door(&self, side: usize, floor: i32, nodes: &mut Nodes<impl FnMut(Stack)>) {
        nodes.put(floor + 1, self.fittings.doors[side]);
        nodes.put(floor + 2, self.fittings.door_tops[side]);
    }
}
