//! Decides from what has been found around a map which columns its apron leaves alone.

use super::surroundings::{ByCell, Cell, Cells, Growth, Spot, Surroundings, Traces};
use imagemap_grid::sides;
use imagemap_model::terrain::Window;

/// Columns that are left around a build or a claim, for its doorsteps, its garden and the map's rim.
const MARGIN: i32 = 2;
/// The least columns of buried wall that make a dungeon: with moss, and without moss where nobody has been.
const SMALLEST_MOSSY_DUNGEON: usize = 25;
const SMALLEST_DUNGEON: usize = 100;
/// Ground that drops this far on all sides has been piled up, unless it is larger than `LARGEST_PILE` columns.
const SHEER: i32 = 2;
const LARGEST_PILE: usize = 400;
/// A tree has leaves within this many columns of its trunk.
const LEAVES_WITHIN: i32 = 2;

/// The cells, in groups that are joined side to side.
fn groups(mut cells: Cells, are_joined: impl Fn(Cell, Cell) -> bool) -> Vec<Vec<Cell>> {
    let mut groups = Vec::new();
    for first in Vec::from_iter(cells.iter().copied()) {
        let (mut group, mut done) = (Vec::from_iter(cells.take(&first)), 0);
        while let Some(&cell) = group.get(done) {
            group.extend(
                sides(cell).into_iter().filter(|&next| are_joined(cell, next) && cells.remove(&next)),
            );
            done += 1;
        }
        groups.extend((done > 0).then_some(group));
    }
    groups
}

impl Traces {
    fn cellars(&self) -> impl Iterator<Item = Cell> {
        let is_dungeon = |walls: &Vec<Cell>| {
            walls.len() >= SMALLEST_MOSSY_DUNGEON && walls.iter().any(|cell| self.masonry[cell])
                || walls.len() >= SMALLEST_DUNGEON && !walls.iter().any(|cell| self.builds.contains_key(cell))
        };
        let walls = groups(self.masonry.keys().copied().collect(), |_, _| true);
        walls.into_iter().filter(move |walls| !is_dungeon(walls)).flatten()
    }

    /// Towers, walls and huts of dirt or stone.
    fn piles(&self, around: &Surroundings) -> impl Iterator<Item = Cell> {
        let ground = |cell: Cell| around.spots.get(&cell).map(|spot| spot.ground);
        let drop = move |from: Cell, to: Cell| Some(ground(from)? - ground(to)?);
        let stands_out = move |group: &Vec<Cell>| {
            let is_sheer = |&cell: &Cell| {
                sides(cell).into_iter().all(|next| group.contains(&next) || drop(cell, next) >= Some(SHEER))
            };
            group.len() <= LARGEST_PILE && group.iter().all(is_sheer)
        };
        let is_a_step = |from, to| drop(from, to).is_some_and(|drop| drop.abs() < SHEER);
        groups(self.trodden.clone(), is_a_step).into_iter().filter(stands_out).flatten()
    }

    /// Logs on top of each other that belong to no tree.
    fn log_walls(&self, around: &Surroundings) -> impl Iterator<Item = Cell> {
        let count = |cell: Cell, growth: Growth| {
            around.plants.get(&cell).map_or(0, |parts| parts.iter().filter(|part| part.1 == growth).count())
        };
        self.trodden.iter().copied().filter(move |&cell| {
            count(cell, Growth::Wood) > 1
                && Window::of_cell(cell)
                    .grown(LEAVES_WITHIN)
                    .cells()
                    .all(|near| count(near, Growth::Leaves) == 0)
        })
    }

    /// The columns to leave alone. One has a spot if the ground is to meet it at another height than was measured.
    /// `highest` is the highest ground that the apron has any reason to rise to.
    pub fn spared(&self, around: &Surroundings, highest: i32) -> ByCell<Option<Spot>> {
        let builds = self.builds.keys().filter(|cell| !self.maps.contains(cell));
        // Where the sea is only assumed, a margin would be a moat.
        let (grounded, floating): (Cells, Cells) = builds.partition(|cell| around.spots.contains_key(cell));
        let works = grounded.into_iter().chain(self.claims.iter().copied());
        let works = works.chain(self.cellars()).chain(self.piles(around)).chain(self.log_walls(around));
        let with_margin = works.flat_map(|cell| Window::of_cell(cell).grown(MARGIN).cells());
        let mut spared: ByCell<_> =
            with_margin.chain(self.maps.iter().copied()).map(|cell| (cell, None)).collect();
        for build in groups(floating, |_, _| true) {
            let ground = build.iter().map(|cell| self.builds[cell] - 1).fold(i32::MAX, i32::min);
            let spot = Spot { ground, top: ground, is_river: false, materials: None };
            let is_within_reach = (around.water_level..=highest.max(around.water_level)).contains(&ground);
            spared.extend(build.into_iter().map(|cell| (cell, is_within_reach.then_some(spot))));
        }
        spared
    }
}
