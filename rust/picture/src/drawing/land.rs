//! The columns of a drawing, with its bridges and its treasure.

use super::classes::Classes;
use super::levels;
use super::relief::{self, Part};
use crate::cover::PaintedCover;
use imagemap_base::message::Result;
use imagemap_base::noise::Noise;
use imagemap_drawing::{Geography, Ground, Stroke};
use imagemap_grid::Plane;
use imagemap_hydrology::banks;
use imagemap_model::terrain::{Column, Cover, Stack, TerrainSource, Tile, Water, Window};
use rayon::prelude::*;
use std::collections::VecDeque;
use std::num::NonZero;

/// Nodes of earth between a treasure and the X over it.
const BURIED: i32 = 2;
/// The fall of the sea's bed for each column, and the height of the hills on any bed.
const SEA_SLOPE: f32 = 0.3;
const BED_HILLS: f32 = 2.5;
/// Columns along the side of a part. Shaping one takes about fifty bytes a column.
pub const PART: i32 = 512;

/// One more than the nodes that a mountain adds to a column, if it has one.
type Rise = Option<NonZero<i16>>;

pub struct Shaping<'a> {
    pub seed: u64,
    /// The factor on the height of mountains.
    pub scale: f32,
    pub maxdepth: i32,
    pub classes: &'a Classes,
    pub cover: Option<&'a PaintedCover>,
    /// The least side of a part. The land does not depend on it.
    pub part: i32,
}

pub struct Land {
    columns: Plane<Column>,
    /// In the order of their columns.
    structures: Vec<(usize, Stack)>,
}

/// Moves the ground of columns until none that `step` gives a limit for lies further than that beyond a neighbour.
/// `way` is 1 to lower them, and -1 to raise them.
fn even_out(columns: &mut Plane<Column>, way: i16, step: impl Fn(usize, usize) -> Option<i16>) {
    let mut open = VecDeque::new();
    for first in 0..columns.cells.len() {
        open.push_back(first);
        while let Some(cell) = open.pop_front() {
            for next in columns.sides(cell) {
                let ground = columns.cells[cell].ground;
                let beyond = way * (columns.cells[next].ground - ground);
                if let Some(step) =
                    (beyond > 1).then(|| step(cell, next)).flatten().filter(|&step| beyond > step)
                {
                    columns.cells[next].ground = ground + way * step;
                    open.extend((next < first).then_some(next));
                }
            }
        }
    }
}

/// Makes the water stay put.
fn build_banks(columns: &mut Plane<Column>) {
    let mut changes = Vec::new();
    for part in Window::of_size(columns.size()).parts(PART) {
        // Rows must not run into each other.
        let framed = part.grown(banks::REACH + 1);
        let column = |(x, y)| columns.index(x, y).map_or(Column::default(), |cell| columns.cells[cell]);
        let mut banked: Vec<_> = framed.cells().map(column).collect();
        banks::build(&mut banked, framed);
        let all = part.cells().map(|(x, y)| ((x, y), banked[framed.index(x, y)]));
        changes.extend(all.filter(|&(place, banked)| banked != column(place)));
    }
    for ((x, y), column) in changes {
        columns.cells[(y * columns.width + x) as usize] = column;
    }
}

/// Copies the inner cells of a part into a plane of the whole map. `each` gets a cell of the part, and its place.
fn paste<T: Send>(whole: &mut Plane<T>, part: &Part, each: impl Fn(usize, (i32, i32)) -> T + Sync) {
    let Window { left, top, width, height } = part.inner;
    let rows = whole.cells.par_chunks_mut(whole.width as usize).enumerate().skip(top as usize);
    rows.take(height as usize).for_each(|(y, row)| {
        (left..left + width)
            .for_each(|x| row[x as usize] = each(part.outer.index(x, y as i32), (x, y as i32)))
    });
}

impl Shaping<'_> {
    fn parts<'a>(&self, geography: &'a Geography) -> impl Iterator<Item = Part> + use<'a> {
        let to_the_deepest = ((self.maxdepth as f32 + BED_HILLS) / SEA_SLOPE) as i32 + 2;
        let (grounds, margin) =
            (&geography.grounds, relief::margin(geography, self.scale).max(to_the_deepest));
        Window::of_size(grounds.size())
            .parts(self.part.max(2 * margin))
            .map(move |inner| Part::new(grounds, inner, margin))
    }

    /// Y of the surface of all water.
    fn levels(&self, geography: &Geography) -> Plane<u8> {
        let mut hills = geography.grounds.map(|_| 0.0);
        for part in self
            .parts(geography)
            .filter(|part| part.grounds.cells.iter().copied().any(levels::is_inland_water))
        {
            let heights = relief::hills(&part, &part.distances_from_sea(), self.seed);
            paste(&mut hills, &part, |cell, _| heights.cells[cell]);
        }
        levels::of(&geography.grounds, &hills)
    }

    /// A column without its mountain. `far` is its distance from land.
    fn lowland(&self, ground: Ground, top: i16, far: f32, (x, y): (i32, i32)) -> Column {
        let (water, slope, deepest) = match ground {
            Ground::Absent => return Column::default(),
            Ground::Sea => (Water::Sea, SEA_SLOPE, self.maxdepth),
            Ground::Pond => (Water::Lake, 0.4, 8),
            Ground::River => (Water::River, 0.5, 3),
            _ => return Column { ground: top, cover: Cover::OfClass, ..Column::default() },
        };
        let bed = Noise::new(self.seed, 7, 28.0).hills([x as f32, y as f32], 2);
        let depth = 0.7 + slope * far + (0.12 * far).min(BED_HILLS) * bed;
        let depth = (depth as i32).clamp(1, deepest.min(self.maxdepth));
        let cover = if water == Water::River { Cover::Gravel } else { Cover::Sand };
        Column { ground: top - depth as i16, depth: depth as u16, cover, water, ..Column::default() }
    }

    /// The land without its mountains, and what those add to each column.
    fn in_two_layers(&self, geography: &Geography) -> (Plane<Column>, Plane<Rise>) {
        let levels = self.levels(geography);
        let (mut columns, mut rises) = (levels.map(|_| Column::default()), levels.map(|_| None));
        for part in self.parts(geography) {
            let relief = relief::of(geography, (&part, &levels), self.seed, self.scale);
            let offshore = part.grounds.map(Ground::is_land).distances();
            paste(&mut columns, &part, |cell, place| {
                let (ground, top) = (part.grounds.cells[cell], relief.lowland.cells[cell].round() as i16);
                let column = self.lowland(ground, top, offshore.cells[cell].min(1e3), place);
                self.dressed(geography, column, self.setting(ground, &relief, cell, place), place)
            });
            paste(&mut rises, &part, |cell, _| {
                let height = relief.mountains.cells[cell];
                NonZero::new(height.round().min(3e4) as i16 + 1).filter(|_| height > 0.0)
            });
        }
        (columns, rises)
    }

    fn structures(&self, geography: &Geography, columns: &Plane<Column>) -> Vec<(usize, Stack)> {
        let (mut structures, classes) = (Vec::new(), self.classes);
        let is_path = |cell: usize| geography.strokes.cells[cell] == Some(Stroke::Path);
        let middles = columns.like(|cell| columns.around(cell).all(is_path) && is_path(cell));
        for cell in (0..columns.cells.len()).filter(|&cell| is_path(cell) && columns.cells[cell].depth > 0) {
            let deck = columns.cells[cell].top() + 1;
            structures.push((cell, Stack::new(deck, deck, classes.planks)));
            // A rail needs a way beside it.
            let is_edge = columns.around(cell).any(|next| !is_path(next) && columns.cells[next].depth > 0);
            if is_edge && columns.around(cell).any(|next| middles.cells[next]) {
                structures.push((cell, Stack::new(deck + 1, deck + 1, classes.fence)));
            }
        }
        for &middle in &geography.treasures {
            let cells = Window::of_cell(middle).grown(1).cells().filter_map(|(x, y)| columns.index(x, y));
            for cell in cells.filter(|&cell| columns.cells[cell].is_present()) {
                let top = i32::from(columns.cells[cell].ground) - BURIED - 1;
                structures.push((cell, Stack::new(top, top, classes.gold)));
            }
        }
        structures.sort_by_key(|structure| structure.0);
        structures
    }

    /// `geography` must have one cell for each column.
    pub fn land(&self, geography: &Geography) -> Land {
        let (mut columns, rises) = self.in_two_layers(geography);
        let is_dry = |cell: usize| geography.grounds.cells[cell].is_land();
        // All the land but its mountains can be walked.
        let are_land = |one: usize, other: usize| (is_dry(one) && is_dry(other)).then_some(1);
        even_out(&mut columns, 1, are_land);
        build_banks(&mut columns);
        even_out(&mut columns, -1, are_land);
        for (column, rise) in columns.cells.iter_mut().zip(&rises.cells) {
            column.ground += rise.map_or(0, |rise| rise.get() - 1);
        }
        // A path is cut into a mountain, so that it can be walked.
        let is_path = |cell: usize| geography.strokes.cells[cell] == Some(Stroke::Path);
        even_out(&mut columns, 1, |from, to| {
            (is_dry(from) && is_path(from) && is_path(to) && rises.cells[to].is_some()).then_some(1)
        });
        drop(rises);
        self.dress_again(geography, &mut columns);
        Land { structures: self.structures(geography, &columns), columns }
    }
}

impl TerrainSource for Land {
    fn size(&self) -> (i32, i32) {
        self.columns.size()
    }

    fn columns(&self, window: Window) -> Result<Vec<Column>> {
        let column =
            |(x, y)| self.columns.index(x, y).map_or(Column::default(), |cell| self.columns.cells[cell]);
        Ok(window.cells().map(column).collect())
    }

    fn tile(&self, window: Window) -> Result<Tile> {
        let inside = |&(cell, stack): &(usize, Stack)| {
            let (x, y) = self.columns.place(cell);
            window.has(x, y).then(|| (window.index(x, y) as u32, stack))
        };
        Ok(Tile {
            columns: self.columns(window)?,
            structures: self.structures.iter().filter_map(inside).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use imagemap_scenery::legend::LegendStack;

    #[test]
    fn the_parts_leave_no_seams() {
        let within = |(x, y): (i32, i32), (east, south, radius): (i32, i32, i32)| {
            (x - east).pow(2) + (y - south).pow(2) < radius * radius
        };
        let grounds = Plane::from_fn((700, 520), |x, y| match (x, y) {
            at if !within(at, (330, 250, 300)) => Ground::Sea,
            at if within(at, (230, 200, 9)) => Ground::Summit,
            at if within(at, (220, 220, 110)) => Ground::Mountain,
            at if within(at, (430, 215, 25)) => Ground::Pond,
            (430.., 212..216) => Ground::River,
            (_, 400..) => Ground::Sand,
            _ => Ground::Grass,
        });
        let contours =
            Plane::from_fn((70, 52), |x, y| (5.0 - ((x - 43) as f32).hypot((y - 30) as f32) / 3.0).max(0.0));
        let geography = Geography { contours: Some(contours), ..Geography::of(grounds) };
        let classes = Classes::of(&mut LegendStack::default().for_drawing(false).unwrap()).unwrap();
        let [whole, parts] = [700, 1].map(|part| {
            Shaping { seed: 3, scale: 1.0, maxdepth: 16, classes: &classes, cover: None, part }
                .land(&geography)
                .columns
                .cells
        });
        assert!(whole.iter().any(|column| column.ground > 40));
        assert_eq!(whole.iter().zip(&parts).position(|(one, other)| one != other), None);
    }
}
