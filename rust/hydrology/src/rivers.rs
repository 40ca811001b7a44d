//! How high a river stands along its course.
//!
//! It is cut into sections by distance from its mouth. Each section is level from bank to bank, and the
//! levels are the closest fit to the valley floor that never climbs downstream.

use super::drainage::{DEEPEST_HOLLOW, Drainage};
use super::{Sign, Solver};
use imagemap_grid::{Reached, STRAIGHT};
use imagemap_model::terrain::Water;
use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// The width of a river's sections, which is enough for a section's cells to touch.
const SECTION: u32 = 2 * STRAIGHT;
/// There is no step this near a mouth, where it would spill over the map's edge.
const LEVEL_MOUTH: u32 = 3 * STRAIGHT;
/// Metres that a river is raised to meet a lake beside it.
const HIGHEST_LIFT: f32 = 3.0;

const NONE: u32 = u32::MAX;

struct Section {
    cells: Vec<usize>,
    /// The section that its water goes to, which comes earlier in the list.
    next: Option<usize>,
    level: f32,
}

/// Reverses the order of heights, so that a max-heap gives the lowest.
#[derive(PartialEq)]
struct Low(f32);

impl Eq for Low {}

impl Ord for Low {
    fn cmp(&self, other: &Low) -> Ordering {
        other.0.total_cmp(&self.0)
    }
}

impl PartialOrd for Low {
    fn partial_cmp(&self, other: &Low) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Solver<'_> {
    pub(super) fn level_rivers(&mut self) {
        let reached = self.walk_upstream();
        let (mut sections, owner) = self.cut(&reached);
        fit(&mut sections);
        let still: Vec<_> = sections
            .iter()
            .map(|section| section.cells.iter().filter_map(|&cell| self.still_level(cell)).reduce(f32::min))
            .collect();
        // Downstream, so that nothing is above a lake that it comes from, or above the other arm round an island.
        for number in (0..sections.len()).rev() {
            let level = match still[number] {
                Some(lake) if lake < sections[number].level + HIGHEST_LIFT => lake,
                _ => sections[number].level,
            };
            sections[number].level = level;
            for place in 0..sections[number].cells.len() {
                for next in self.lattice.around(sections[number].cells[place]) {
                    if let Some(lower) = sections[..number].get_mut(owner[next] as usize) {
                        lower.level = lower.level.min(level);
                    }
                }
            }
        }
        let is_nook = nooks(&sections, self.units(2.0) / SECTION);
        // Upstream, so that nothing is below the water that it runs into.
        for number in 0..sections.len() {
            let least = sections[number].next.map_or(still[number], |next| Some(sections[next].level));
            let unraised = if is_nook[number] { f32::MIN } else { sections[number].level };
            let level = least.map_or(unraised, |least| least.max(unraised));
            sections[number].level = level;
            sections[number].cells.iter().for_each(|&cell| self.cells[cell].level = level);
        }
    }

    /// The level of the lowest lake or sea beside a cell.
    fn still_level(&self, cell: usize) -> Option<f32> {
        let around = self.lattice.around(cell).map(|next| self.cells[next]);
        around
            .iter()
            .filter(|wet| matches!(wet.kind, Water::Lake | Water::Sea))
            .map(|wet| wet.level)
            .reduce(f32::min)
    }

    /// The elevation of a river's bed. A channel that was dug follows the valley floor already.
    fn bed(&self, cell: usize) -> f32 {
        if self.sketch.has(cell, Sign::Water) { self.floor[cell] } else { self.sketch.lowest[cell] }
    }

    /// Every river's cells, by their distance from its mouth.
    fn walk_upstream(&mut self) -> Vec<Reached> {
        let lattice = self.lattice;
        let is_river = |cell: usize| self.cells[cell].kind == Water::River;
        let is_by_sea =
            |cell: usize| lattice.around(cell).iter().any(|&next| self.cells[next].kind == Water::Sea);
        // The lowest place is the mouth, and a way out is preferred to a pit. A second mouth needs a real divide.
        let mouth = |cell: usize| match self.still_level(cell) {
            _ if is_by_sea(cell) => f32::MIN,
            Some(lake) => lake.max(self.bed(cell)) + DEEPEST_HOLLOW / 2.0,
            None if self.is_at_edge(cell) => self.bed(cell) + DEEPEST_HOLLOW / 2.0,
            None => self.bed(cell) + DEEPEST_HOLLOW,
        };
        let mouths = lattice.inner().filter(|&cell| is_river(cell)).map(|cell| (cell, mouth(cell))).collect();
        let drainage = Drainage::new(lattice, mouths, |cell| is_river(cell).then(|| self.bed(cell)));

        let (mut basins, mut starts) = (vec![NONE; lattice.cells()], Vec::new());
        for cell in drainage.order.iter().map(|&cell| cell as usize) {
            // All that runs into the sea is one basin, which is identified by a cell of the border.
            basins[cell] = drainage
                .receiver(cell)
                .map_or(if is_by_sea(cell) { 0 } else { cell as u32 }, |next| basins[next]);
            let is_way_out = || self.is_at_edge(cell) || self.still_level(cell).is_some();
            let is_mouth = match basins[cell] as usize {
                0 => is_by_sea(cell),
                mouth => {
                    mouth == cell
                        || lattice.distance(mouth, cell) <= 3.0 * self.unit
                            && is_way_out()
                            && (self.bed(cell) - self.bed(mouth)).abs() < HIGHEST_LIFT
                }
            };
            starts.extend(is_mouth.then_some(cell));
        }
        self.dijkstra.spread(starts, u32::MAX, |cell, next| basins[cell] == basins[next])
    }

    /// The sections, nearest to a mouth first, and the one that each cell is in.
    fn cut(&self, reached: &[Reached]) -> (Vec<Section>, Vec<u32>) {
        let (mut bands, mut owner) = (vec![NONE; self.lattice.cells()], vec![NONE; self.lattice.cells()]);
        reached
            .iter()
            .for_each(|reached| bands[reached.cell] = reached.distance.saturating_sub(LEVEL_MOUTH) / SECTION);
        let mut sections = Vec::new();
        for first in reached {
            if owner[first.cell] != NONE {
                continue;
            }
            let next = (first.from != first.cell).then(|| owner[first.from] as usize);
            owner[first.cell] = sections.len() as u32;
            let (mut cells, mut done) = (vec![first.cell], 0);
            while let Some(&cell) = cells.get(done) {
                done += 1;
                for beside in self.lattice.around(cell) {
                    if bands[beside] == bands[cell] && owner[beside] == NONE {
                        owner[beside] = sections.len() as u32;
                        cells.push(beside);
                    }
                }
            }
            let level = cells.iter().map(|&cell| self.bed(cell)).fold(f32::MAX, f32::min);
            sections.push(Section { cells, next, level });
        }
        (sections, owner)
    }
}

/// Which sections are in a dead end of up to `longest` beside the course. No water comes down from there.
fn nooks(sections: &[Section], longest: u32) -> Vec<bool> {
    let mut upstream = vec![0; sections.len()];
    for (number, next) in
        sections.iter().enumerate().rev().filter_map(|(number, section)| Some((number, section.next?)))
    {
        upstream[next] = upstream[next].max(upstream[number] + 1);
    }
    let mut is_nook = Vec::<bool>::new();
    for (section, &above) in sections.iter().zip(&upstream) {
        is_nook.push(
            section.next.is_some_and(|next| is_nook[next] || above <= longest && upstream[next] > above + 1),
        );
    }
    is_nook
}

/// Isotonic regression on a tree. Water above the ground costs twice as much as water below it, since a cutting looks
/// more natural than a dyke. Each heap holds the breakpoints of the cost of all that lies upstream.
fn fit(sections: &mut [Section]) {
    let mut bends: Vec<_> = sections.iter().map(|_| BinaryHeap::new()).collect();
    for (number, section) in sections.iter_mut().enumerate().rev() {
        let mut lows = std::mem::take(&mut bends[number]);
        lows.extend([0; 3].map(|_| Low(section.level)));
        section.level = lows.pop().expect("three were just added").0;
        if let Some(next) = section.next {
            bends[next].append(&mut lows);
        }
    }
    for number in 0..sections.len() {
        if let Some(next) = sections[number].next {
            sections[number].level = sections[number].level.max(sections[next].level);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_a_bridge_nor_a_pit_moves_the_river() {
        let section =
            |(number, level): (usize, f32)| Section { cells: Vec::new(), next: number.checked_sub(1), level };
        let beds = [1.0, 2.0, 9.0, 3.0, 4.0, 4.0, 4.0, -20.0, 5.0, 6.0];
        let mut sections: Vec<_> = beds.into_iter().enumerate().map(section).collect();
        fit(&mut sections);
        let levels: Vec<_> = sections.iter().map(|section| section.level).collect();
        assert_eq!(levels, [1.0, 2.0, 3.0, 3.0, 4.0, 4.0, 4.0, 4.0, 5.0, 6.0]);
    }
}
