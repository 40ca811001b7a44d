//! Invents a town: a grid of streets, with eight lots around a yard in each block.

use super::figure::Figure;
use super::plot::{Cell, Plot, Usage};
use super::{Landscape, Style};
use crate::shape::Shape;
use imagemap_base::rng::{Purpose, Rng};
use imagemap_model::material::Slot;
use imagemap_model::terrain::Window;
use std::collections::BTreeMap;

const STREET: i32 = 3;
/// Lots along the side of a block.
const LOTS: i32 = 3;
const LEAST_LOT: i32 = 10;
/// Buildings to try on a lot, of which the first that fits is taken.
const TRIES: usize = 4;

/// As much of a street as one lot faces.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Stretch {
    runs_south: bool,
    /// The number of the street, which is that of the block to its south or east.
    street: i32,
    /// The number of the lots beside it.
    lot: i32,
}

#[derive(Clone, Copy)]
struct Paving {
    material: Slot,
    /// A class with no buildings has only footpaths.
    is_wide: bool,
    has_door: bool,
}

struct StreetGrid {
    lot: i32,
    /// The position of a crossing's north-west corner.
    origin: [i32; 2],
}

/// The side of a lot, which has room for the largest building and a step in front of it.
pub fn lot_side(landscape: &Landscape) -> i32 {
    landscape.shapes_among(|look| &look.buildings).map(|shape| shape.side() + 1).fold(LEAST_LOT, i32::max)
}

/// How far from a column the ground can affect what the town puts there.
pub fn reach(landscape: &Landscape) -> i32 {
    if landscape.looks.iter().any(|look| look.street.is_some()) {
        2 * (lot_side(landscape) + STREET) + 1
    } else {
        0
    }
}

impl StreetGrid {
    fn period(&self) -> i32 {
        STREET + LOTS * self.lot
    }

    fn lot_start(&self, axis: usize, lot: i32) -> i32 {
        self.origin[axis] + lot.div_euclid(LOTS) * self.period() + STREET + lot.rem_euclid(LOTS) * self.lot
    }

    /// The numbers of the lots of every block that reaches into a window.
    fn lots_in(&self, window: Window) -> impl Iterator<Item = Cell> + use<> {
        let shifted =
            Window { left: window.left - self.origin[0], top: window.top - self.origin[1], ..window };
        let Window { left, top, width, height } = shifted.coarsened(self.period());
        Window { left: left * LOTS, top: top * LOTS, width: width * LOTS, height: height * LOTS }.cells()
    }

    /// The street that a building faces after `turns` quarter turns from the south, if one runs there.
    fn faced(&self, (across, down): Cell, turns: usize) -> Option<Stretch> {
        let (runs_south, line, lot) = [
            (false, down + 1, across),
            (true, across, down),
            (false, down, across),
            (true, across + 1, down),
        ][turns];
        (line.rem_euclid(LOTS) == 0).then_some(Stretch { runs_south, street: line.div_euclid(LOTS), lot })
    }

    /// The cells of a stretch, including its part of the crossing at either end.
    fn cells(&self, stretch: Stretch, is_wide: bool) -> impl Iterator<Item = Cell> + use<> {
        let (along, inset) = (usize::from(stretch.runs_south), i32::from(!is_wide));
        let overrun = |place| if stretch.lot.rem_euclid(LOTS) == place { STREET - inset } else { 0 };
        let strip = Window {
            left: self.lot_start(along, stretch.lot) - overrun(0),
            top: self.origin[1 - along] + stretch.street * self.period() + inset,
            width: self.lot + overrun(0) + overrun(LOTS - 1),
            height: STREET - 2 * inset,
        };
        strip
            .cells()
            .map(move |(along, across)| if stretch.runs_south { (across, along) } else { (along, across) })
    }

    /// A building one step back from the street, and that step.
    fn place<'a>(
        &self,
        plot: &Plot,
        shape: &'a Shape,
        corner: Cell,
        turns: usize,
        rng: &mut Rng,
    ) -> Option<(Figure<'a>, Cell)> {
        let (width, depth) = (shape.width, shape.depth);
        let (spare_across, spare_down) = (self.lot - width, self.lot - depth);
        let (across, down) = (rng.within(0..=spare_across), rng.within(0..=spare_down));
        let (offset, step, outward) = [
            ((across, spare_down - 1), (width / 2, depth), (0, 1)),
            ((1, down), (-1, depth / 2), (-1, 0)),
            ((across, 1), ((width - 1) / 2, -1), (0, -1)),
            ((spare_across - 1, down), (width, (depth - 1) / 2), (1, 0)),
        ][turns];
        let plus = |one: Cell, other: Cell| (one.0 + other.0, one.1 + other.1);
        let figure = Figure::fit(plot, shape, plus(corner, offset))?;
        let step = plus(plus(corner, offset), step);
        // One can walk in from the street, up or down a node at a time.
        let is_reachable = [(step, 0), (plus(step, outward), 1)].into_iter().all(|(cell, rise)| {
            plot.is_firm(cell)
                && !plot.is_clearing(cell)
                && (-2..=rise).contains(&(plot.at(cell).top() + 1 - figure.base))
        });
        is_reachable.then_some((Figure { footing: Some(plot.landscape.foundation), ..figure }, step))
    }

    fn build<'a>(&self, plot: &mut Plot<'a>, lot: Cell) -> Option<(Figure<'a>, Stretch, Paving)> {
        let corner = (self.lot_start(0, lot.0), self.lot_start(1, lot.1));
        let look = plot.look((corner.0 + self.lot / 2, corner.1 + self.lot / 2))?;
        let (material, mut rng) = (look.street?, plot.landscape.rng(Purpose::Lot, lot));
        let variants = &plot.landscape.shapes[usize::from(look.buildings.at(rng.fraction())?)];
        let fronts: Vec<_> = (0..4).filter_map(|turns| Some((turns, self.faced(lot, turns)?))).collect();
        let (figure, step, stretch) = (0..TRIES).find_map(|_| {
            let &(turns, stretch) = fronts.get(rng.below(fronts.len()))?;
            let shape = &variants[4 * rng.below(variants.len() / 4) + turns];
            self.place(plot, shape, corner, turns, &mut rng).map(|(figure, step)| (figure, step, stretch))
        })?;
        figure.outline.cells().for_each(|cell| plot.set_usage(cell, Usage::Built));
        plot.set_usage(step, Usage::Paved(material, plot.at(step).ground.max(figure.base as i16 - 2)));
        Some((figure, stretch, Paving { material, is_wide: true, has_door: true }))
    }

    /// A stretch with no door on it is paved if most of it lies in town.
    fn paving(&self, plot: &Plot, stretch: Stretch) -> Option<Paving> {
        let urban = |cell| plot.look(cell).filter(|look| look.street.is_some());
        let looks: Vec<&Style> = self.cells(stretch, false).filter_map(urban).collect();
        let look = looks.get(looks.len() / 2).filter(|_| 3 * looks.len() as i32 >= 2 * self.lot)?;
        Some(Paving { material: look.street?, is_wide: !look.buildings.0.is_empty(), has_door: false })
    }
}

/// Paves the plot's streets, and returns its buildings.
pub fn lay_out<'a>(plot: &mut Plot<'a>) -> Vec<Figure<'a>> {
    if !plot.has_streets() {
        return Vec::new();
    }
    let mut rng = plot.landscape.rng(Purpose::Town, (0, 0));
    let lot = lot_side(plot.landscape);
    let grid = StreetGrid { lot, origin: [(); 2].map(|()| rng.within(0..=LOTS * lot)) };
    let (mut buildings, mut streets) = (Vec::new(), BTreeMap::new());
    for lot in grid.lots_in(plot.window) {
        for stretch in [1, 2].into_iter().filter_map(|turns| grid.faced(lot, turns)) {
            if let Some(paving) = grid.paving(plot, stretch) {
                streets.entry(stretch).or_insert(paving);
            }
        }
        if let Some((building, stretch, paving)) = grid.build(plot, lot) {
            buildings.push(building);
            streets.insert(stretch, paving);
        }
    }
    for (&stretch, paving) in &streets {
        let leads_on =
            [-1, 1].iter().any(|step| streets.contains_key(&Stretch { lot: stretch.lot + step, ..stretch }));
        for cell in grid.cells(stretch, paving.is_wide).filter(|_| paving.has_door || leads_on) {
            if plot.is_firm(cell) {
                plot.set_usage(cell, Usage::Paved(paving.material, plot.at(cell).ground));
            }
        }
    }
    buildings
}
