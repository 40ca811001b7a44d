//! Rules out the places where nothing can stand high, which is far quicker than laying out their scenery.

use super::{Landscape, figure, town};
use imagemap_model::terrain::{Column, Cover, Window};

pub struct Outlook {
    /// No two of a figure's nodes, its feet and the column whose class chose it are further apart than this.
    pub span: i32,
    /// By style: the greatest height of its shapes above the highest ground nearby.
    heights: Vec<i32>,
}

impl Outlook {
    pub fn new(landscape: &Landscape) -> Outlook {
        let height = |shape: usize| {
            landscape.shapes[shape].iter().map(|variant| variant.top() + 1 + figure::MOST_LIFT).max()
        };
        let heights = landscape.looks.iter().map(|look| look.shapes().filter_map(height).max().unwrap_or(0));
        let span = landscape
            .shapes
            .iter()
            .flatten()
            .map(|shape| shape.side())
            .fold(town::lot_side(landscape), i32::max);
        Outlook { span, heights: heights.collect() }
    }

    /// The part of a window in which something may stand above `known`. `columns` are those of the window grown by `span`.
    pub fn hopeful_part(&self, window: Window, columns: &[Column], known: i32) -> Option<Window> {
        let (around, span) = (window.grown(self.span), self.span);
        let squares = Window::of_size((around.width, around.height)).coarsened(span);
        // By square: the highest ground, and the tallest thing.
        let mut most = vec![(i32::MIN / 2, 0); squares.area()];
        for (row, line) in (0..).zip(columns.chunks(around.width as usize)) {
            for (some, most) in line.chunks(span as usize).zip(&mut most[squares.index(0, row / span)..]) {
                for column in some {
                    let look = if column.cover == Cover::OfClass { usize::from(column.class) } else { 0 };
                    *most =
                        (most.0.max(column.top()), most.1.max(self.heights.get(look).copied().unwrap_or(0)));
                }
            }
        }
        let is_hopeful = |&square: &(i32, i32)| {
            let near = Window::of_cell(square).grown(1).cells().filter(|&(x, y)| squares.has(x, y));
            let (ground, height) = near
                .map(|(x, y)| most[squares.index(x, y)])
                .fold((i32::MIN / 2, 0), |all, square| (all.0.max(square.0), all.1.max(square.1)));
            ground + height > known
        };
        let part = |(x, y): (i32, i32)| {
            Window { left: around.left + x * span, top: around.top + y * span, width: span, height: span }
                .overlap(window)
        };
        squares.cells().filter(is_hopeful).filter_map(part).reduce(Window::joined)
    }
}
