//! Cuts inland water into wide lakes and the pieces that are left, and measures each.

use super::pools::{Claim, Pool};
use super::{Sign, Solver, Wet};
use imagemap_grid::{STRAIGHT, quantile};
use imagemap_model::terrain::Water;

/// Units from the shore at which water is open.
pub const OPEN_WATER: f32 = 2.5;

/// The least fall from end to end, in metres, that is more than noise.
pub const REAL_FALL: f32 = 1.5;

/// In units. Shorter water with a step in it is two ponds, unless the map's edge has cut it short.
const SHORTEST_STEPPED: f32 = 20.0;

pub const NO_BODY: u32 = u32::MAX;

pub struct Body {
    pub cells: Vec<usize>,
    /// Whether it has open water, and is a lake whatever runs through it.
    pub is_open: bool,
    /// Whether it runs along the sea, and not into it.
    pub is_coast: bool,
    /// Whether it steps, or lies between the pools of water that does. It is then a river, however wide.
    pub is_stepped: bool,
    /// Whether most of it has no elevation of its own.
    pub is_unsurveyed: bool,
    /// The length of its longest path, in cells.
    pub length: f32,
    /// The elevations at the two ends of that path, in metres.
    pub ends: (f32, f32),
    /// The elevation half way along that path.
    middle: f32,
    /// The cell at the higher end.
    pub head: usize,
}

impl Body {
    pub fn width(&self) -> f32 {
        self.cells.len() as f32 / self.length
    }

    pub fn slenderness(&self) -> f32 {
        self.length / self.width()
    }

    pub fn falls(&self) -> bool {
        self.ends.1 - self.ends.0 >= REAL_FALL
    }
}

pub struct Bodies {
    pub all: Vec<Body>,
    /// For each cell, the index of its body in `all`.
    pub owner: Vec<u32>,
}

impl Solver<'_> {
    /// Every body is a lake to begin with. `offshore` is each cell's distance from the nearest that is decided.
    pub(super) fn find_bodies(&mut self, offshore: &[u32], cover_cell: f64) -> Bodies {
        let lattice = self.lattice;
        let mut bodies = Bodies { all: Vec::new(), owner: vec![NO_BODY; lattice.cells()] };
        let open = self.units(OPEN_WATER);
        let (mut claims, mut is_stepped) =
            (bytemuck::zeroed_vec(lattice.cells()), vec![false; lattice.cells()]);
        for core in lattice.components(|cell| offshore[cell] >= open) {
            let (sketch, cells, reach) = (self.sketch, &self.cells, self.units(OPEN_WATER + 1.0));
            let may_join = |_, next: usize| {
                cells[next].kind == Water::None && sketch.is_water(next) && offshore[next] < open
            };
            let whole =
                self.dijkstra.spread(core, reach, may_join).iter().map(|reached| reached.cell).collect();
            let body = self.measure(whole, true, &mut bodies);
            let pools = self.pools_of(&body, &bodies, |cell| offshore[cell] >= open, &mut claims);
            if pools.is_none() && !self.is_wide_river(&body) {
                self.add_lake(body, &mut bodies);
                continue;
            }
            for &cell in &body.cells {
                (bodies.owner[cell], is_stepped[cell]) = (NO_BODY, pools.is_some());
            }
            // A reservoir is far wider than its dam.
            for Pool { cells, steps } in pools.into_iter().flatten() {
                let pool = self.measure(cells, true, &mut bodies);
                if pool.width() > 2.0 * steps as f32 && !self.is_wide_river(&pool) {
                    self.add_lake(pool, &mut bodies);
                } else {
                    pool.cells.iter().for_each(|&cell| bodies.owner[cell] = NO_BODY);
                    self.reaches.push(pool.cells);
                }
            }
        }
        // The corner of a cell that the map's edge has cut off is no pond.
        let least = (cover_cell / self.sketch.cell_metres).powi(2) / 4.0;
        for piece in lattice.components(|cell| self.is_undecided(cell)) {
            if (piece.len() as f64) < least && piece.iter().any(|&cell| self.is_at_edge(cell)) {
                continue;
            }
            let mut body = self.measure(piece, false, &mut bodies);
            let is_wide = |cell: usize| offshore[cell] >= self.units(1.0);
            // Two ponds that touch are far wider than the neck between them.
            let is_reach =
                |pool: &Pool| pool.cells.iter().all(|&cell| offshore[cell] <= pool.steps as u32 * STRAIGHT);
            let is_long = body.length >= SHORTEST_STEPPED * self.unit
                || body.cells.iter().any(|&cell| self.is_at_edge(cell));
            let pools = (is_long && body.slenderness() >= 2.5)
                .then(|| self.pools_of(&body, &bodies, is_wide, &mut claims));
            let pools = pools.flatten().filter(|pools| pools.iter().all(is_reach));
            body.is_stepped =
                pools.is_some() || body.cells.iter().any(|&cell| is_stepped[cell] && offshore[cell] >= open);
            self.reaches.extend(pools.into_iter().flatten().map(|pool| pool.cells));
            self.add_lake(body, &mut bodies);
        }
        bodies
    }

    /// The body must be the one that was measured last.
    fn pools_of(
        &self,
        body: &Body,
        bodies: &Bodies,
        is_wide: impl Fn(usize) -> bool,
        claims: &mut [Claim],
    ) -> Option<Vec<Pool>> {
        let is_inside = |cell: usize| bodies.owner[cell] as usize == bodies.all.len();
        (!body.is_unsurveyed).then(|| self.pools(&body.cells, is_inside, is_wide, claims))?
    }

    /// Whether a body falls all along its length. A lake with one end on the bank falls only there.
    pub(super) fn is_wide_river(&self, body: &Body) -> bool {
        let is_steady = (0.15..0.85).contains(&((body.middle - body.ends.0) / (body.ends.1 - body.ends.0)));
        let is_cut_short = || !body.is_unsurveyed && body.cells.iter().any(|&cell| self.is_at_edge(cell));
        body.falls()
            && is_steady
            && (body.slenderness() >= 6.0 || body.slenderness() >= 2.5 && is_cut_short())
    }

    fn measure(&mut self, cells: Vec<usize>, is_open: bool, bodies: &mut Bodies) -> Body {
        let number = bodies.all.len() as u32;
        cells.iter().for_each(|&cell| bodies.owner[cell] = number);
        let mut walk =
            |start| self.dijkstra.spread([start], u32::MAX, |_, next| bodies.owner[next] == number);
        let first = walk(cells[0]).last().expect("the start is reached").cell;
        let way = walk(first);
        let (last, fifth) = (way[way.len() - 1], way.len().div_ceil(5));
        let typical = |end: &[imagemap_grid::Reached]| {
            quantile(end.iter().map(|reached| self.floor[reached.cell]), 0.5).unwrap_or(0.0)
        };
        let (near, far) = (typical(&way[..fifth]), typical(&way[way.len() - fifth..]));
        let length = last.distance as f32 / STRAIGHT as f32 + 1.0;
        let is_by_sea = |&&cell: &&usize| {
            self.lattice.around(cell).iter().any(|&next| self.cells[next].kind == Water::Sea)
        };
        Body {
            is_coast: 2.0 * cells.iter().filter(is_by_sea).count() as f32 > length.max(4.0 * self.unit),
            is_stepped: false,
            is_unsurveyed: 2 * cells.iter().filter(|&&cell| self.sketch.has(cell, Sign::Unsurveyed)).count()
                > cells.len(),
            cells,
            is_open,
            length,
            ends: (near.min(far), near.max(far)),
            middle: typical(&way[(way.len() - fifth) / 2..][..fifth]),
            head: if near > far { first } else { last.cell },
        }
    }

    fn add_lake(&mut self, body: Body, bodies: &mut Bodies) {
        let (level, has_bed) = self.lake_level(&body);
        body.cells
            .iter()
            .for_each(|&cell| self.cells[cell] = Wet { kind: Water::Lake, level, has_bed, ..Wet::default() });
        bodies.all.push(body);
    }
}
