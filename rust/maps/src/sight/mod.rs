//! A visitor's first sight of a map: open ground to stand on, and a long view from it.

mod stage;
mod view;

use imagemap_base::message::Result;
use imagemap_model::terrain::{TerrainSource, Window};
use imagemap_scenery::landscape::{Landscape, NO_CLEARING};
use rayon::prelude::*;
use stage::{Cell, Stage};
use std::cell::LazyCell;
use view::View;

/// Places are tried in a grid with about this many squares along each side.
const SQUARES: i32 = 24;
/// Radii of level ground and of open ground around a place. The first standard that any place meets is used.
const STANDARDS: [Standard; 3] = [Standard { level: 3, open: 5 }, Standard { level: 2, open: 3 }, LEAST];
/// The lowest standard. It also suits a street, which has lamps and kerbs.
const LEAST: Standard = Standard { level: 1, open: 2 };
/// In columns. A shorter view does not count, unless the map is small.
const SHORTEST_VIEW: f32 = 24.0;
/// Columns around the arrival that are cleared in a forest with no open ground.
const GLADE: i32 = 14;
/// The middle of a map is kept unless another place is better by this factor.
const CLEARLY_BETTER: f32 = 1.25;
/// Score factors: for the stage's rim against its middle, and for bare rock against soil.
const RIM_WORTH: f32 = 0.6;
const BARREN_WORTH: f32 = 0.5;
/// A place that has less room than this gets a lower score.
const ROOMY: Standard = Standard { level: 1, open: 9 };
const CRAMPED_WORTH: f32 = 0.6;

#[derive(Clone, Copy)]
struct Standard {
    level: i32,
    open: i32,
}

/// What is known of where visitors should arrive.
#[derive(Clone, Copy, Default)]
pub struct Wishes<'a> {
    /// A town's streets, from its centre outwards. They are preferred to other ground.
    pub streets: &'a [Cell],
    /// Where they arrived on the last version of the map. It is kept while it will do.
    pub earlier: Option<Cell>,
}

#[derive(Clone, Copy)]
pub struct Sight {
    pub cell: Cell,
    /// Y of its top node.
    pub top: i32,
    /// Degrees from north towards west.
    pub yaw: u16,
}

fn distance(from: Cell, to: Cell) -> f32 {
    ((from.0 - to.0) as f32).hypot((from.1 - to.1) as f32)
}

impl Standard {
    fn is_met(self, stage: &Stage, cell: Cell) -> bool {
        let (here, within) = (stage.at(cell), |reach: i32| Window::of_cell(cell).grown(reach).cells());
        let is_level = |near: Cell| {
            stage.at(near).is_dry() && (stage.at(near).column.top() - here.column.top()).abs() <= 1
        };
        let is_open =
            |near: Cell| !stage.at(near).is_overgrown() && stage.at(near).skyline <= here.skyline + 2;
        here.is_dry() && !here.is_taken && within(self.level).all(is_level) && within(self.open).all(is_open)
    }

    /// In each square of a grid, the cell nearest the middle that meets this standard. The nearest of all is first.
    fn places(self, stage: &Stage, cells: &[Cell], side: i32) -> Vec<Cell> {
        let squares = stage.window.coarsened(side);
        let mut is_filled = vec![false; squares.area()];
        let fills = |&cell: &Cell| {
            if !stage.window.has(cell.0, cell.1) {
                return false;
            }
            let square = &mut is_filled[squares.index(cell.0 / side, cell.1 / side)];
            let is_first = !*square && self.is_met(stage, cell);
            *square |= is_first;
            is_first
        };
        cells.iter().copied().filter(fills).collect()
    }
}

/// The first of the `places` is the nearest to the `middle`.
fn best(stage: &Stage, places: &[Cell], middle: Cell, extent: i32) -> Option<(Cell, View)> {
    let views =
        places.par_iter().map(|&cell| (cell, View::best_from(stage, cell))).collect::<Vec<_>>().into_iter();
    let worth = |&(cell, view): &(Cell, View)| {
        let remoteness = (2.0 * distance(cell, middle) / extent as f32).min(1.0);
        let ground = if stage.at(cell).is_barren() { BARREN_WORTH } else { 1.0 };
        let favour = if cell == places[0] { CLEARLY_BETTER } else { 1.0 };
        let room = if ROOMY.is_met(stage, cell) { 1.0 } else { CRAMPED_WORTH };
        view.worth * ground * room * favour * (1.0 - (1.0 - RIM_WORTH) * remoteness)
    };
    let long = views.filter(|view| view.1.length >= SHORTEST_VIEW.min(extent as f32 / 3.0));
    let rated = long.map(|place| (place, worth(&place)));
    rated.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|best| best.0)
}

/// `landing` is the dry column nearest to the map's middle. In a forest, the landscape gets a glade.
pub fn choose(
    terrain: &dyn TerrainSource,
    landscape: &mut Landscape,
    landing: Cell,
    wishes: Wishes,
) -> Result<Sight> {
    let middle = wishes.streets.first().copied().unwrap_or(landing);
    let bare = Stage::around(terrain, middle)?;
    let shown = bare.window.overlap(Window::of_size(terrain.size())).unwrap_or(bare.window);
    let extent = shown.width.max(shown.height);
    // Sorting all of a stage takes a while, and a town or a repaint seldom needs it.
    let land = LazyCell::new(|| {
        let mut cells = Vec::from_iter(shown.cells().filter(|&cell| bare.at(cell).is_dry()));
        cells.sort_by_cached_key(|cell| (cell.0 - middle.0).pow(2) + (cell.1 - middle.1).pow(2));
        cells
    });
    let search = |stage: &Stage| {
        let among = |cells: &[Cell], standard: Standard| {
            best(stage, &standard.places(stage, cells, (extent / SQUARES).max(1)), middle, extent)
        };
        among(wishes.earlier.as_slice(), LEAST)
            .or_else(|| among(wishes.streets, LEAST))
            .or_else(|| STANDARDS.into_iter().find_map(|standard| among(&land, standard)))
    };
    let sight = |(cell, view): (Cell, View)| Sight { cell, top: bare.at(cell).column.top(), yaw: view.yaw };
    let dressed = bare.dressed(landscape, None);
    if let Some(open) = search(&dressed) {
        // So the land is the same wherever visitors arrive.
        landscape.clearing = NO_CLEARING;
        return Ok(sight(open));
    }
    let glade = (landscape.is_decorated && wishes.streets.is_empty()).then(|| search(&bare)).flatten();
    if glade.is_some() {
        landscape.clearing = GLADE;
    }
    // No place has a long view, so any with room will do.
    let roomy = || {
        let cells = if wishes.streets.is_empty() { &land[..] } else { wishes.streets };
        STANDARDS
            .iter()
            .find_map(|standard| cells.iter().copied().find(|&cell| standard.is_met(&dressed, cell)))
    };
    let cell = glade.map(|found| found.0).or_else(roomy).unwrap_or(middle);
    Ok(sight((cell, View::best_from(&bare.dressed(landscape, Some(cell)), cell))))
}
