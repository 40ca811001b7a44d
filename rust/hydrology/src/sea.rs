//! The sea: low water that reaches the map's edge, and whatever the cover has put on the cliffs beside it.

use super::bodies::OPEN_WATER;
use super::{Sign, Solver, Wet};
use imagemap_grid::{STRAIGHT, quantile};
use imagemap_model::terrain::Water;

/// In metres. Surveys catch the sea at any tide.
const HIGHEST_TIDE: f32 = 2.0;
/// Water that is below this, with a shore that is too, is a sunken lake: the Dead Sea, or a polder's ditch.
pub const SUNKEN: f32 = -1.0;
/// A shore that is above this may be new land on a sloping bed instead.
const DEEPEST_FILL: f32 = -20.0;
/// No dry land is lower.
const LOWEST_LAND: f32 = -450.0;
/// In metres. If a quarter of a sea lies below this, the file has its real bed.
const REAL_BED: f32 = -3.0;

const ZERO: f32 = 0.01;
/// The fraction of a sea at exactly zero that shows it to have been flattened.
const FLATTENED: f32 = 0.2;

impl Solver<'_> {
    pub(super) fn find_sea(&mut self, level: f32) {
        let (sketch, lattice) = (self.sketch, self.lattice);
        let is_low = |cell: usize| match sketch.is_water(cell) {
            true => sketch.lowest[cell] <= HIGHEST_TIDE || sketch.has(cell, Sign::Salt),
            false => sketch.has(cell, Sign::Uncovered) && sketch.lowest[cell] <= ZERO,
        };
        let (mut seas, enclosed): (Vec<_>, Vec<_>) =
            lattice.components(is_low).into_iter().partition(|group| self.is_sea(group));
        // A file that has its sea at exactly zero does not have it anywhere else.
        if seas
            .iter()
            .any(|group| self.fraction_at_zero(group) >= FLATTENED && group.len() * 100 > lattice.cells())
        {
            seas.retain(|group| {
                self.fraction_at_zero(group) >= FLATTENED || group.iter().any(|&cell| sketch.is_water(cell))
            });
        }
        // The cover makes lakes of lagoons. Without it, they are known by lying at the level of the sea nearby.
        let is_lagoon = |group: &&Vec<usize>| {
            !seas.is_empty() && !sketch.is_water(group[0]) && self.fraction_at_zero(group) > 0.5
        };
        let lagoons: Vec<_> = enclosed.iter().filter(is_lagoon).collect();
        for group in seas.iter().chain(lagoons) {
            let is_flattened = self.fraction_at_zero(group) >= FLATTENED;
            let has_bed = !is_flattened
                && quantile(group.iter().map(|&cell| sketch.lowest[cell]), 0.25) < Some(REAL_BED);
            let sea = Wet { kind: Water::Sea, has_bed, level, ..Wet::default() };
            // Where a file has the sea at exactly zero, what lies below that is dry, or a ripple from resampling.
            let is_polder =
                |cell: usize| is_flattened && !sketch.is_water(cell) && sketch.lowest[cell] < -ZERO;
            group.iter().filter(|&&cell| !is_polder(cell)).for_each(|&cell| self.cells[cell] = sea);
            self.widen_sea(group, self.units(2.0), |cell| is_low(cell) && is_polder(cell));
            self.widen_sea(group, (self.slack * STRAIGHT as f32) as u32, |cell| {
                sketch.is_water(cell) && !is_low(cell)
            });
        }
        if !seas.is_empty() {
            self.flatten_patches();
        }
    }

    /// Open water that has the sea along a third of its outline is sea, however high the elevation has it.
    fn flatten_patches(&mut self) {
        let (sketch, lattice) = (self.sketch, self.lattice);
        let is_sea = |cell: usize| self.cells[cell].kind == Water::Sea;
        if !lattice.inner().any(|cell| self.is_undecided(cell) && lattice.sides(cell).into_iter().any(is_sea))
        {
            return;
        }
        let from_land =
            lattice.distances(|cell| sketch.is_present(cell) && !sketch.is_water(cell) && !is_sea(cell));
        let is_open = |cell: usize| self.is_undecided(cell) && from_land[cell] >= self.units(OPEN_WATER);
        let mut patches = Vec::new();
        for patch in lattice.components(is_open) {
            let outline = patch.iter().flat_map(|&cell| lattice.sides(cell));
            let outline = outline.filter(|&next| sketch.is_present(next) && !is_open(next));
            let coast: Vec<_> = outline.clone().filter(|&next| is_sea(next)).collect();
            if !coast.is_empty() && coast.len() * 3 >= outline.count() {
                patches.push((self.cells[coast[0]], patch));
            }
        }
        for (sea, patch) in patches {
            patch.iter().for_each(|&cell| self.cells[cell] = sea);
            self.widen_sea(&patch, (self.slack * STRAIGHT as f32) as u32, |cell| sketch.is_water(cell));
        }
    }

    fn fraction_at_zero(&self, group: &[usize]) -> f32 {
        group.iter().filter(|&&cell| self.sketch.lowest[cell].abs() <= ZERO).count() as f32
            / group.len() as f32
    }

    fn is_sea(&self, group: &[usize]) -> bool {
        let sketch = self.sketch;
        let is_surely_sea = |&cell: &usize| {
            sketch.has(cell, Sign::Salt) || !sketch.is_water(cell) && sketch.lowest[cell] < LOWEST_LAND
        };
        let is_sunken = || {
            let shore = group
                .iter()
                .flat_map(|&cell| self.lattice.around(cell))
                .filter(|&next| sketch.has(next, Sign::Land));
            let water =
                |fraction| quantile(group.iter().map(|&cell| sketch.mean[cell]), fraction).unwrap_or(0.0);
            let is_level = || water(0.6) - water(0.1) < -REAL_BED;
            quantile(shore.map(|next| sketch.lowest[next]), 0.75)
                .is_some_and(|shore| shore < DEEPEST_FILL || shore < SUNKEN && is_level())
                && water(0.75) < SUNKEN
        };
        group.iter().any(is_surely_sea) || group.iter().any(|&cell| self.is_at_edge(cell)) && !is_sunken()
    }

    fn widen_sea(&mut self, group: &[usize], reach: u32, may_join: impl Fn(usize) -> bool) {
        let (cells, lattice) = (&self.cells, self.lattice);
        let is_new = |cell: usize| cells[cell].kind == Water::None && may_join(cell);
        let coast = group
            .iter()
            .copied()
            .filter(|&cell| cells[cell].kind == Water::Sea && lattice.around(cell).into_iter().any(is_new));
        for reached in self.dijkstra.spread(coast, reach, |_, next| is_new(next)) {
            self.cells[reached.cell] = self.cells[reached.from];
        }
    }
}
