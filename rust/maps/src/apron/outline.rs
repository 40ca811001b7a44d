//! Where a map ends.

use super::surroundings::Cell;
use crate::stored_map::StoredMap;
use imagemap_base::message::Result;
use imagemap_base::progress::Progress;
use imagemap_model::terrain::{Column, TILE, TerrainSource, Window};
use rayon::prelude::*;

pub const SIDES: [Cell; 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

pub struct Outline {
    pub size: (i32, i32),
    /// The map's first and last column in each row, and its first and last row in each column.
    spans: [Vec<(i32, i32)>; 2],
    /// The map's columns that have the outside beside them.
    pub edge: Vec<(Cell, Column)>,
}

impl Outline {
    pub fn of(map: &StoredMap, progress: &Progress) -> Result<Outline> {
        let (size, empty) = (map.size(), (i32::MAX, i32::MIN));
        let parts: Vec<_> = Window::of_size(size).parts(TILE).collect();
        let spans_of = |window: &Window| {
            progress.check()?;
            let (columns, mut spans) = (map.tile(*window)?.columns, [[empty; TILE as usize]; 2]);
            for (x, y) in
                window.cells().zip(columns).filter(|entry| entry.1.is_present()).map(|entry| entry.0)
            {
                for (span, at) in [(0, y - window.top, x), (1, x - window.left, y)]
                    .map(|(axis, line, at)| ((axis, line as usize), at))
                {
                    let (first, last) = spans[span.0][span.1];
                    spans[span.0][span.1] = (first.min(at), last.max(at));
                }
            }
            Ok(spans)
        };
        let mut spans = [size.1, size.0].map(|lines| vec![empty; lines as usize]);
        for (window, found) in parts.iter().zip(parts.par_iter().map(spans_of).collect::<Result<Vec<_>>>()?) {
            for (axis, first) in [window.top, window.left].into_iter().enumerate() {
                let lines = spans[axis][first as usize..].iter_mut().zip(found[axis]);
                lines.for_each(|(all, span)| *all = (all.0.min(span.0), all.1.max(span.1)));
            }
        }
        let mut outline = Outline { size, spans, edge: Vec::new() };
        let edge_of = |window: &Window| {
            let cells = window.cells().zip(map.tile(*window)?.columns).filter(|entry| entry.1.is_present());
            Ok(cells.filter(|entry| outline.outward(entry.0).is_some()).collect::<Vec<_>>())
        };
        let near =
            Vec::from_iter(parts.iter().copied().filter(|window| outline.has_outside_in(window.grown(1))));
        outline.edge = near.par_iter().map(edge_of).collect::<Result<Vec<_>>>()?.concat();
        Ok(outline)
    }

    /// A hole in the map is not outside, since it may have been left for something that stands there.
    pub fn is_outside(&self, (x, y): Cell) -> bool {
        self.has_outside_in(Window::of_cell((x, y)))
    }

    pub fn has_outside_in(&self, Window { left, top, width, height }: Window) -> bool {
        let leaves = |axis: usize, line: i32, first: i32, length: i32| {
            self.spans[axis]
                .get(line as usize)
                .is_none_or(|span| first < span.0 || first + length - 1 > span.1)
        };
        (top..top + height).any(|row| leaves(0, row, left, width))
            || (left..left + width).any(|column| leaves(1, column, top, height))
    }

    /// The direction of a neighbour that is outside the map, if there is one.
    pub fn outward(&self, (x, y): Cell) -> Option<Cell> {
        SIDES.into_iter().find(|step| self.is_outside((x + step.0, y + step.1)))
    }
}
