//! Water finds a way over any ground. This tells a valley from a way between the bumps of a survey's noise.

use super::Solver;
use super::bodies::REAL_FALL;
use imagemap_grid::quantile;

/// How many times a valley's fall or depth is greater than the bumps on its floor.
const OVER_NOISE: f32 = 3.0;
/// Fall over length.
const GENTLEST: f32 = 0.003;
/// In metres.
const SHALLOWEST: f32 = 0.5;

impl Solver<'_> {
    /// Whether a way that runs downstream clearly falls, or has higher ground on both sides.
    pub(super) fn is_valley(&self, way: &[usize]) -> bool {
        let (lattice, heights) = (self.lattice, &self.sketch.lowest);
        let climbs = way.iter().scan(f32::MAX, |lowest, &cell| {
            *lowest = lowest.min(heights[cell]);
            Some(heights[cell] - *lowest)
        });
        let Some(bumps) = quantile(climbs, 0.75) else { return false };
        let (fifth, typical) =
            (way.len().div_ceil(5), |part: &[usize]| quantile(part.iter().map(|&cell| heights[cell]), 0.5));
        let fall = typical(&way[..fifth]).zip(typical(&way[way.len() - fifth..])).map(|ends| ends.0 - ends.1);
        let metres = way.len() as f32 * self.sketch.cell_metres as f32;

        let depth = |units: f32| {
            let at = |place: usize| {
                let reach = (2.0 * self.unit) as usize;
                let (from, to) = (way[place.saturating_sub(reach)], way[(place + reach).min(way.len() - 1)]);
                let (start, end) = (lattice.position(from), lattice.position(to));
                let aside = |cells: i32| {
                    (cells as f32 * units * self.unit / lattice.distance(from, to)).round() as i32
                };
                let (right, down) = (aside(end.1 - start.1), aside(start.0 - end.0));
                let side = |sign: i32| heights[lattice.moved(way[place], (sign * right, sign * down))];
                side(1).min(side(-1)) - heights[way[place]]
            };
            quantile((0..way.len()).map(at), 0.5)
        };
        let noise = OVER_NOISE * bumps;
        fall >= Some(noise.max(REAL_FALL).max(GENTLEST * metres))
            || [1.0, 3.0].into_iter().any(|units| depth(units) >= Some(noise.max(SHALLOWEST)))
    }
}
