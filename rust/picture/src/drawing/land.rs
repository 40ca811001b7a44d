//! The columns of a drawing, with its bridges and its treasure.

use super::classes::Classes;
use super::relief::{self, BEACH, Relief};
use crate::cover::PaintedCover;
use imagemap_base::message::Result;
use imagemap_base::noise::Noise;
use imagemap_drawing::{Geography, Ground, Stroke};
use imagemap_grid::Plane;
use imagemap_hydrology::banks;
use imagemap_model::terrain::{Column, Cover, Stack, TerrainSource, Tile, Water, Window};
use imagemap_scenery::climate::Climate;
use imagemap_scenery::habitat::{Habitat, Stand};
use std::collections::VecDeque;

/// Nodes of earth between a treasure and the X over it.
const BURIED: i32 = 2;
/// As shares of a mountain's height: where its trees end, and a belt of plants.
const TREE_LINE: f32 = 0.26;
const BELT: f32 = 0.13;
/// How many times as steep a drawn mountain is as a real one.
const OVERSTATED: f32 = 2.2;

pub struct Shaping<'a> {
    pub seed: u64,
    /// The factor on the height of mountains.
    pub scale: f32,
    pub maxdepth: i32,
    pub classes: &'a Classes,
    pub cover: Option<&'a PaintedCover>,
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

impl Shaping<'_> {
    /// The land without its mountains, all of which can be walked.
    fn lowland(&self, grounds: &Plane<Ground>, relief: &Relief) -> Plane<Column> {
        let (offshore, bed) = (grounds.map(Ground::is_land).distances(), Noise::new(self.seed, 7, 28.0));
        let mut columns = grounds.like(|cell| {
            let (top, far, (x, y)) = (
                relief.lowland.cells[cell].round() as i16,
                offshore.cells[cell].min(1e3),
                grounds.place(cell),
            );
            let (water, slope, deepest) = match grounds.cells[cell] {
                Ground::Absent => return Column::default(),
                Ground::Sea => (Water::Sea, 0.3, self.maxdepth),
                Ground::Pond => (Water::Lake, 0.4, 8),
                Ground::River => (Water::River, 0.5, 3),
                _ => return Column { ground: top, cover: Cover::OfClass, ..Column::default() },
            };
            let depth = 0.7 + slope * far + (0.12 * far).min(2.5) * bed.hills([x as f32, y as f32], 2);
            let depth = (depth as i32).clamp(1, deepest.min(self.maxdepth));
            let cover = if water == Water::River { Cover::Gravel } else { Cover::Sand };
            Column { ground: top - depth as i16, depth: depth as u16, cover, water, ..Column::default() }
        });
        let are_land = |one: usize, other: usize| {
            (grounds.cells[one].is_land() && grounds.cells[other].is_land()).then_some(1)
        };
        even_out(&mut columns, 1, are_land);
        // Rows must not run into each other.
        let framed = Window::of_size(columns.size()).grown(1);
        let mut padded: Vec<_> = framed
            .cells()
            .map(|(x, y)| columns.index(x, y).map_or(Column::default(), |cell| columns.cells[cell]))
            .collect();
        banks::build(&mut padded, framed);
        columns = Plane::from_fn(columns.size(), |x, y| padded[framed.index(x, y)]);
        even_out(&mut columns, -1, are_land);
        columns
    }

    /// The class of a column on a mountain, as a real one would have it. `chance` is from -1 to 1.
    fn on_mountain(&self, Relief { mountains, summits, .. }: &Relief, cell: usize, chance: f32) -> u8 {
        let (height, classes) = (mountains.cells[cell], self.classes);
        let rises = || mountains.sides(cell).map(|next| mountains.cells[next] - height);
        let stand = Stand {
            climate: Climate::Cold,
            belts: (height / summits.cells[cell].max(1.0) - TREE_LINE) / BELT,
            slope: rises().map(f32::abs).fold(0.0, f32::max) / OVERSTATED,
            wetness: rises().sum::<f32>().clamp(-1.0, 1.0),
            chance,
        };
        match stand.habitat() {
            Habitat::Snow | Habitat::Rock => classes.mountain,
            Habitat::Scree => classes.scree,
            Habitat::Conifers => classes.mountain_forest,
            _ => classes.foothill,
        }
    }

    fn dressed(
        &self,
        geography: &Geography,
        relief: &Relief,
        columns: &Plane<Column>,
        cell: usize,
    ) -> Column {
        let (column, classes, place) = (columns.cells[cell], self.classes, columns.place(cell));
        if column.depth > 0 || !column.is_present() {
            return column;
        }
        let with = |cover, class| Column { cover, class, ..column };
        let ragged = || Noise::new(self.seed, 8, 9.0).hills([place.0 as f32, place.1 as f32], 2);
        let is_steep = || columns.sides(cell).any(|next| column.ground - columns.cells[next].ground >= 2);
        let painted =
            self.cover.map(|cover| cover.class_at(place, columns.size())).filter(|&class| class > 0);
        let is_strand = || relief.from_sea.cells[cell] < 2.6 + 1.5 * ragged();
        match (geography.strokes.cells[cell], geography.grounds.cells[cell]) {
            (Some(Stroke::Path), _) => with(Cover::Paved, classes.path),
            (Some(Stroke::Mark(mark)), _) => with(Cover::Built, classes.marks[mark as usize]),
            (_, Ground::Summit | Ground::Snow) => with(Cover::OfClass, classes.snow),
            (_, Ground::Mountain) if relief.snowcaps.cells[cell] => with(Cover::OfClass, classes.snow),
            (_, Ground::Mountain) if is_steep() => with(Cover::Cliff, classes.mountain),
            (_, Ground::Mountain) => with(Cover::OfClass, self.on_mountain(relief, cell, ragged())),
            (_, Ground::Village) => with(Cover::OfClass, classes.village),
            (_, Ground::Own(class)) => with(Cover::OfClass, class),
            (_, Ground::Grass | Ground::Forest) if relief.from_sea.cells[cell] < 5.0 && is_strand() => {
                with(Cover::Chosen, classes.sand)
            }
            _ if painted.is_some() => with(Cover::OfClass, painted.unwrap_or_default()),
            (_, Ground::Sand) if relief.from_water.cells[cell] < BEACH => with(Cover::OfClass, classes.sand),
            (_, Ground::Sand) => with(Cover::OfClass, classes.dunes),
            (_, Ground::Forest) => with(Cover::OfClass, classes.forest),
            _ => with(Cover::OfClass, classes.meadow),
        }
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
        let relief = relief::of(geography, self.seed, self.scale);
        let lowland = self.lowland(&geography.grounds, &relief);
        let mut columns = lowland.like(|cell| {
            let column = lowland.cells[cell];
            Column { ground: column.ground + relief.mountains.cells[cell].round().min(3e4) as i16, ..column }
        });
        // A path is cut into a mountain, so that it can be walked.
        let (is_path, heights) =
            (|cell: usize| geography.strokes.cells[cell] == Some(Stroke::Path), &relief.mountains.cells);
        let is_dry = |cell: usize| geography.grounds.cells[cell].is_land();
        even_out(&mut columns, 1, |from, to| {
            (is_dry(from) && is_path(from) && is_path(to) && heights[to] > 0.0).then_some(1)
        });
        let columns = columns.like(|cell| self.dressed(geography, &relief, &columns, cell));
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
