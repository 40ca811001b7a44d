//! Decides, once for a whole map, what water there is and how high it stands.
//!
//! Cover and elevation never quite line up, so no single cell is trusted: every level is a typical value
//! of many. Lengths are counted in units of the cover's resolution, because its errors are.

#![deny(unsafe_code)]

pub mod banks;
mod bodies;
mod channels;
mod courses;
mod drainage;
mod frontier;
mod joining;
mod lakes;
mod mapped;
mod pools;
mod reclaimed;
mod rivers;
mod sea;
mod seams;
mod shadows;
mod sketch;
mod valleys;
mod voids;
mod zeros;

pub use joining::{Joined, continue_levels};
pub use mapped::level_mapped;
pub use sketch::{Sign, Sketch};
pub use zeros::RIM_BY_SEA;

use imagemap_grid::{Dijkstra, Lattice, STRAIGHT};
use imagemap_model::terrain::Water;

/// The finest unit, in metres: that of NLCD.
const FINEST_UNIT: f64 = 30.0;

#[derive(Clone, Copy)]
pub struct Settings {
    /// Metres in a cell of the cover, and of the elevation.
    pub cover_cell: f64,
    pub elevation_cell: f64,
    /// The elevation that the sea's surface stands for. `None` if there is to be no sea.
    pub sea: Option<f32>,
    /// Square kilometres that a stream must drain to be added.
    pub streams: Option<f64>,
    /// Metres in a column.
    pub column: f64,
    /// Whether holes of zero and shadows are taken out.
    pub mends: bool,
}

/// The lengths that matter, in cells of the sketch.
#[derive(Clone, Copy)]
struct Scales {
    unit: f32,
    /// How far the coasts of the cover and the elevation may disagree.
    slack: f32,
    elevation_cell: f32,
    widest_seam: usize,
}

impl Scales {
    fn new(sketch: &Sketch, settings: &Settings) -> Scales {
        let cells = |metres: f64| (metres / sketch.cell_metres) as f32;
        let (unit, elevation_cell) =
            (cells(FINEST_UNIT.max(settings.cover_cell)).max(1.0), cells(settings.elevation_cell));
        Scales {
            unit,
            slack: (5.0 * unit).max(2.0 * elevation_cell),
            elevation_cell,
            widest_seam: (6.0 * elevation_cell).max(cells(8.0 * settings.column)).clamp(3.0, 1e4) as usize,
        }
    }
}

/// The water in one cell of a sketch.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wet {
    pub kind: Water,
    /// Whether it is water whatever the cover says.
    pub is_channel: bool,
    /// Whether the elevation here is that of the bed.
    pub has_bed: bool,
    /// Cells to the shore.
    pub offshore: u8,
    /// The elevation of the surface, in metres.
    pub level: f32,
}

/// What each step of the work reads and adds to.
struct Solver<'a> {
    sketch: &'a Sketch,
    lattice: Lattice,
    /// Cells in a unit.
    unit: f32,
    /// How far the coasts of the cover and the elevation may disagree, in cells.
    slack: f32,
    /// The lowest elevation nearby: where the water would be if it lay on the bank by mistake.
    floor: Vec<f32>,
    cells: Vec<Wet>,
    /// The cells of each part of a wide river that lies between two steps.
    reaches: Vec<Vec<usize>>,
    dijkstra: Dijkstra,
}

impl<'a> Solver<'a> {
    fn new(sketch: &'a Sketch, Scales { unit, slack, .. }: Scales, cells: Vec<Wet>) -> Solver<'a> {
        let lattice = sketch.lattice;
        Solver {
            sketch,
            lattice,
            unit,
            slack,
            floor: Vec::new(),
            cells,
            reaches: Vec::new(),
            dijkstra: Dijkstra::new(lattice),
        }
    }

    /// Converts units to the lattice's measure of distance.
    fn units(&self, count: f32) -> u32 {
        (count * self.unit * STRAIGHT as f32).round() as u32
    }

    /// Whether the cover has water here that is of no kind yet.
    #[inline]
    fn is_undecided(&self, cell: usize) -> bool {
        self.cells[cell].kind == Water::None && self.sketch.is_water(cell)
    }

    #[inline]
    fn is_at_edge(&self, cell: usize) -> bool {
        self.lattice.around(cell).iter().any(|&next| !self.sketch.is_present(next))
    }
}

/// Also mends the sketch, fills its holes, and marks its margin.
pub fn solve(sketch: &mut Sketch, settings: &Settings) -> Vec<Wet> {
    let (scales, lattice) = (Scales::new(sketch, settings), sketch.lattice);
    voids::settle(sketch, settings, scales);
    if settings.mends {
        shadows::lift(sketch, scales);
    }
    let mut cells = vec![Wet::default(); lattice.cells()];
    if let Some(level) = settings.sea {
        let mut solver = Solver::new(sketch, scales, cells);
        solver.find_sea(level);
        cells = solver.cells;
        reclaimed::raise(sketch, &cells, scales);
    }
    let (sketch, unit) = (&*sketch, scales.unit);
    let mut solver = Solver::new(sketch, scales, cells);
    if settings.streams.is_some() || lattice.inner().any(|cell| solver.is_undecided(cell)) {
        let (floor, offshore) = rayon::join(
            || lattice.lowest_within(&sketch.lowest, (1.5 * unit) as usize),
            || lattice.distances(|cell| !solver.is_undecided(cell)),
        );
        solver.floor = floor;
        let mut bodies = solver.find_bodies(&offshore, settings.cover_cell);
        drop(offshore);
        let drainage = solver.drain(&bodies);
        solver.find_courses(&mut bodies, &drainage);
        solver.level_lakes(&bodies);
        solver.open_inlets();
        if let Some(square_kilometres) = settings.streams {
            solver.add_streams(&drainage, square_kilometres);
        }
        drop((bodies, drainage));
        solver.level_rivers();
        solver.fill_to_brinks();
    }
    let mut cells = solver.cells;
    let is_shore = |cell: usize| {
        let is_partly_dry = sketch.has(cell, Sign::Land) && !cells[cell].is_channel;
        sketch.is_present(cell) && (cells[cell].kind == Water::None || is_partly_dry)
    };
    let distances = lattice.distances(is_shore);
    for (cell, distance) in cells.iter_mut().zip(distances) {
        cell.offshore = (distance / STRAIGHT).min(255) as u8;
    }
    cells
}
