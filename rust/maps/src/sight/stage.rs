//! The part of a map in which a place to arrive is looked for, with all that stands on it.

use imagemap_base::message::Result;
use imagemap_model::terrain::{Column, Cover, Stack, TILE, TerrainSource, Tile, Window, tiles_along};
use imagemap_scenery::landscape::{Landscape, Scenery};
use rayon::prelude::*;

pub type Cell = (i32, i32);

/// Tiles along the stage's side. The game shows about half as far.
const TILES: i32 = 3;
/// A map that is only this many tiles wide is taken whole.
const MOST_TILES: i32 = 4;
/// An arrival far off the map, so that it clears nothing.
const NOWHERE: Cell = (-1 << 20, -1 << 20);

/// A column as a visitor meets it.
#[derive(Clone, Copy, Default)]
pub struct Patch {
    pub column: Column,
    /// Y of the highest node that blocks the view, which flowers do not.
    pub skyline: i32,
    /// Whether a structure is on it, however low.
    pub is_taken: bool,
}

impl Patch {
    fn with(self, stack: Stack) -> Patch {
        let is_tall = i32::from(stack.high) > self.column.top() + 1;
        Patch { skyline: if is_tall { self.skyline.max(stack.high.into()) } else { self.skyline }, ..self }
    }

    pub fn is_dry(self) -> bool {
        self.column.is_present() && self.column.depth == 0
    }

    /// Whether a tree, a wall or a roof is on it or over it.
    pub fn is_overgrown(self) -> bool {
        self.skyline > self.column.top()
    }

    pub fn is_barren(self) -> bool {
        matches!(self.column.cover, Cover::Stone | Cover::Cliff | Cover::Snow | Cover::Gravel)
    }
}

#[derive(Clone)]
pub struct Stage {
    pub window: Window,
    tiles: Vec<Window>,
    patches: Vec<Patch>,
}

impl Stage {
    /// The stage around a cell. It has its structures, but nothing grows on it until it is `dressed`.
    pub fn around(terrain: &dyn TerrainSource, middle: Cell) -> Result<Stage> {
        let span = |columns: i32, middle: i32| match tiles_along(columns) {
            all @ ..=MOST_TILES => (0, all * TILE),
            all => ((middle / TILE - TILES / 2).clamp(0, all - TILES) * TILE, TILES * TILE),
        };
        let size = terrain.size();
        let ((left, width), (top, height)) = (span(size.0, middle.0), span(size.1, middle.1));
        let window = Window { left, top, width, height };
        let parts = Vec::from_iter(window.parts(TILE));
        let mut stage = Stage { window, tiles: Vec::new(), patches: vec![Patch::default(); window.area()] };
        for (&part, tile) in
            parts.iter().zip(parts.par_iter().map(|&part| terrain.tile(part)).collect::<Vec<_>>())
        {
            let Tile { columns, structures } = tile?;
            let mut patches: Vec<_> = columns
                .into_iter()
                .map(|column| Patch { column, skyline: column.top(), is_taken: false })
                .collect();
            for &(index, stack) in &structures {
                let patch = &mut patches[index as usize];
                *patch = Patch {
                    is_taken: patch.is_taken || stack.high > patch.column.ground,
                    ..patch.with(stack)
                };
            }
            stage.put(part, patches);
            stage.tiles.push(part);
        }
        Ok(stage)
    }

    fn put(&mut self, part: Window, patches: Vec<Patch>) {
        part.cells().zip(patches).for_each(|((x, y), patch)| self.patches[self.window.index(x, y)] = patch);
    }

    /// Adds the scenery, with the clearing at `arrival`.
    pub fn dressed(&self, landscape: &Landscape, arrival: Option<Cell>) -> Stage {
        let patches_of = |&part: &Window| {
            let columns: Vec<_> =
                part.grown(landscape.margin()).cells().map(|cell| self.at(cell).column).collect();
            let scenery = Scenery::new(landscape, part, &columns, arrival.unwrap_or(NOWHERE), Vec::new());
            let patch = |(x, y): Cell| scenery.at(x, y).iter().copied().fold(self.at((x, y)), Patch::with);
            part.cells().map(patch).collect()
        };
        let (mut stage, tiles) = (self.clone(), if landscape.is_decorated { &self.tiles[..] } else { &[] });
        tiles
            .iter()
            .zip(tiles.par_iter().map(patches_of).collect::<Vec<_>>())
            .for_each(|(&part, patches)| stage.put(part, patches));
        stage
    }

    /// Beyond the stage, every column is absent.
    #[inline]
    pub fn at(&self, (x, y): Cell) -> Patch {
        if self.window.has(x, y) { self.patches[self.window.index(x, y)] } else { Patch::default() }
    }
}
