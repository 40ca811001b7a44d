//! How high each lake stands.

use super::bodies::{Bodies, Body, NO_BODY};
use super::{Solver, Wet};
use imagemap_grid::quantile;
use imagemap_model::terrain::Water;

/// Metres by which two touching parts of one lake may seem to differ.
const SAME_LEVEL: f32 = 3.0;

/// A lake's typical elevation. Surveys often flatten lakes, so a large flat part wins over any amount of bank.
fn typical(mut metres: Vec<f32>) -> f32 {
    metres.sort_unstable_by(f32::total_cmp);
    let flattest = metres.chunk_by(|one, other| one == other).max_by_key(|run| run.len());
    flattest
        .filter(|run| run.len() >= 4 && run.len() * 4 > metres.len())
        .map_or(metres[metres.len() / 2], |run| run[0])
}

impl Solver<'_> {
    /// A lake's typical elevation, or its rim's if the file has its bed. Also returns whether the file has the bed.
    pub(super) fn lake_level(&self, lake: &Body) -> (f32, bool) {
        let sketch = self.sketch;
        if lake.is_unsurveyed {
            // Its cells have the heights of the shore, which is at the water's level only where it is lowest.
            return (quantile(lake.cells.iter().map(|&cell| sketch.lowest[cell]), 0.1).unwrap_or(0.0), false);
        }
        let is_land = |&next: &usize| sketch.is_present(next) && !sketch.is_water(next);
        let rim = lake.cells.iter().filter(|&&cell| self.lattice.around(cell).iter().any(is_land));
        let typical = typical(lake.cells.iter().map(|&cell| sketch.mean[cell]).collect());
        match quantile(rim.map(|&cell| sketch.mean[cell]), 0.25) {
            Some(rim) if lake.is_open && rim > typical + SAME_LEVEL => (rim, true),
            _ => (typical, false),
        }
    }

    /// Gives coves and arms the level of the water that they belong to: the sea first, then the largest lakes.
    pub(super) fn level_lakes(&mut self, bodies: &Bodies) {
        let is_lake = |solver: &Self, body: &Body| solver.cells[body.cells[0]].kind == Water::Lake;
        let mut is_settled: Vec<_> = bodies.all.iter().map(|body| !is_lake(self, body)).collect();
        let mut largest_first: Vec<_> = (0..bodies.all.len()).collect();
        largest_first.sort_by_key(|&number| std::cmp::Reverse(bodies.all[number].cells.len()));
        for &number in &largest_first {
            let body = &bodies.all[number];
            let coast: Vec<_> = body
                .cells
                .iter()
                .flat_map(|&cell| self.lattice.around(cell))
                .filter(|&next| self.cells[next].kind == Water::Sea)
                .collect();
            if !is_settled[number]
                && coast.first().is_some_and(|&sea| self.belongs_to(body, self.cells[sea].level, &coast))
            {
                self.adopt(body, self.cells[coast[0]]);
                is_settled[number] = true;
            }
        }
        for first in largest_first {
            if std::mem::replace(&mut is_settled[first], true) {
                continue;
            }
            let (lake, mut parts) = (self.cells[bodies.all[first].cells[0]], vec![first]);
            while let Some(part) = parts.pop() {
                let is_other =
                    |next: usize| bodies.owner[next] != NO_BODY && !is_settled[bodies.owner[next] as usize];
                let lattice = self.lattice;
                let contacts = bodies.all[part]
                    .cells
                    .iter()
                    .flat_map(|&cell| lattice.around(cell).map(|next| (next, cell)));
                let mut contacts: Vec<_> = contacts
                    .filter(|contact| is_other(contact.0))
                    .map(|(next, cell)| (bodies.owner[next] as usize, cell))
                    .collect();
                contacts.sort_unstable();
                for contact in contacts.chunk_by(|one, other| one.0 == other.0) {
                    let (number, shore) =
                        (contact[0].0, contact.iter().map(|contact| contact.1).collect::<Vec<_>>());
                    if self.belongs_to(&bodies.all[number], lake.level, &shore) {
                        self.adopt(&bodies.all[number], lake);
                        is_settled[number] = true;
                        parts.push(number);
                    }
                }
            }
        }
    }

    /// Whether a body is at about that level, or only a strip on the bank above that shore.
    fn belongs_to(&mut self, body: &Body, level: f32, shore: &[usize]) -> bool {
        let above = self.cells[body.cells[0]].level - level;
        if above.abs() <= SAME_LEVEL {
            return true;
        }
        let cells = &self.cells;
        let lake_level = cells[body.cells[0]].level;
        let is_same_lake =
            |_, next: usize| cells[next].kind == Water::Lake && cells[next].level == lake_level;
        let reach = (self.slack * super::STRAIGHT as f32) as u32;
        let near = self
            .dijkstra
            .spread(shore.iter().copied(), reach, is_same_lake)
            .iter()
            .filter(|reached| reached.distance > 0)
            .count();
        above > 0.0 && !body.is_open && near >= body.cells.len()
    }

    fn adopt(&mut self, body: &Body, water: Wet) {
        body.cells
            .iter()
            .for_each(|&cell| self.cells[cell] = Wet { is_channel: self.cells[cell].is_channel, ..water });
    }
}
