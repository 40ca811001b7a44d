//! Spaces trees out. Each cell of a grid may hold a seedling, and of two that crowd each other the
//! stronger grows. A fixed number of rounds keeps the outcome local, so that any window agrees with any other.

use super::figure::Figure;
use super::plot::{Cell, Plot};
use super::{Landscape, fields};
use crate::shape::Shape;
use imagemap_base::rng::Purpose;
use imagemap_model::terrain::Window;

/// The least distance between two trunks, as a fraction of their crowns' widths together.
const SPACING: f32 = 0.3;

/// One pass of scattering. Solitary shapes go first, and those that mingle then fill the room between them.
pub struct Stage {
    mingles: bool,
    /// The furthest that any node is from its shape's anchor. `None` if the stage has no shapes.
    extent: Option<i32>,
}

struct Seedling<'a> {
    figure: Figure<'a>,
    anchor: Cell,
    strength: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Open,
    Grows,
    Withers,
}

fn extent(shape: &Shape) -> i32 {
    let (column, row) = shape.anchor;
    column.max(shape.width - 1 - column).max(row).max(shape.depth - 1 - row)
}

impl Seedling<'_> {
    fn crowds(&self, other: &Seedling) -> bool {
        let (mine, theirs) = (&self.figure, &other.figure);
        if !mine.shape.mingles {
            return mine.outline.overlap(theirs.outline).is_some();
        }
        let squared = (self.anchor.0 - other.anchor.0).pow(2) + (self.anchor.1 - other.anchor.1).pow(2);
        (squared as f32) < (SPACING * (mine.shape.side() + theirs.shape.side()) as f32).powi(2)
    }
}

impl Stage {
    pub fn both(landscape: &Landscape) -> [Stage; 2] {
        [false, true].map(|mingles| {
            let shapes = landscape.shapes_among(|look| &look.trees).filter(|shape| shape.mingles == mingles);
            Stage { mingles, extent: shapes.map(extent).max() }
        })
    }

    /// The side of a cell, the greatest distance at which two shapes crowd each other, and the number of rounds.
    fn measures(&self) -> (i32, i32, i32) {
        let extent = self.extent.unwrap_or(0);
        let crowding = if self.mingles { (SPACING * (4 * extent + 2) as f32) as i32 } else { 2 * extent };
        ((extent / 2).max(3), crowding, if extent <= 6 { 3 } else { 1 })
    }

    /// How far from a column the ground can affect what this stage puts there.
    pub fn reach(&self) -> i32 {
        let (_, crowding, rounds) = self.measures();
        self.extent.map_or(0, |extent| 2 * extent + 1 + (2 * rounds - 1) * crowding)
    }

    fn sow<'a>(&self, plot: &Plot<'a>, (across, down): Cell, side: i32) -> Option<Seedling<'a>> {
        let mut rng = plot.landscape.rng(Purpose::Tree, (2 * across + i32::from(self.mingles), down));
        let anchor = (across * side + rng.within(0..=side - 1), down * side + rng.within(0..=side - 1));
        let trees = &plot.look(anchor)?.trees;
        if rng.fraction() >= trees.total() * (side * side) as f32 || fields::tillage(plot, anchor).is_some() {
            return None;
        }
        let shape = plot.landscape.variant(trees.among(rng.fraction())?, &mut rng);
        let corner = (anchor.0 - shape.anchor.0, anchor.1 - shape.anchor.1);
        let figure = (shape.mingles == self.mingles).then(|| Figure::fit(plot, shape, corner))??;
        Some(Seedling { figure, anchor, strength: rng.roll() })
    }

    /// Every figure that reaches into `wanted`, and perhaps some more.
    pub fn grow<'a>(&self, plot: &Plot<'a>, wanted: Window) -> Vec<Figure<'a>> {
        let (Some(extent), (side, crowding, rounds)) = (self.extent, self.measures()) else {
            return Vec::new();
        };
        let grid = wanted.grown(self.reach() - extent - 1).coarsened(side);
        let seedlings: Vec<_> = grid.cells().map(|cell| self.sow(plot, cell, side)).collect();
        let mut fates: Vec<_> =
            seedlings.iter().map(|sown| if sown.is_some() { Fate::Open } else { Fate::Withers }).collect();
        let rivals = |index: usize| {
            let (seedlings, seedling) = (&seedlings, seedlings[index].as_ref().expect("it is sown"));
            let around = Window { left: seedling.anchor.0, top: seedling.anchor.1, width: 1, height: 1 }
                .grown(crowding);
            let cells = around.coarsened(side).overlap(grid).into_iter().flat_map(Window::cells);
            cells.map(|(across, down)| grid.index(across, down)).filter(move |&other| {
                other != index && seedlings[other].as_ref().is_some_and(|other| seedling.crowds(other))
            })
        };
        let rank = |index: usize| (seedlings[index].as_ref().map(|seedling| seedling.strength), index);
        for _ in 0..rounds {
            let is_strongest = |&index: &usize| {
                fates[index] == Fate::Open
                    && rivals(index).all(|other| fates[other] != Fate::Open || rank(other) < rank(index))
            };
            for winner in (0..fates.len()).filter(is_strongest).collect::<Vec<_>>() {
                fates[winner] = Fate::Grows;
                rivals(winner).for_each(|other| fates[other] = Fate::Withers);
            }
        }
        let grown = seedlings.into_iter().zip(fates).filter(|entry| entry.1 == Fate::Grows);
        grown.filter_map(|entry| entry.0).map(|seedling| seedling.figure).collect()
    }
}
