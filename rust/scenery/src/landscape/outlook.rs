//! Rules out the places where nothing can stand high, which is far quicker than laying out their scenery.

use super::{Landscape, figure, town};
use imagemap_model::terrain::{Column, Cover, TILE, Window, tiles_along};
use multiversion::multiversion;
use std::hint::select_unpredictable;

/// Columns along the side of a square.
const SQUARE: i32 = 16;
const SQUARES_A_SIDE: usize = (TILE / SQUARE) as usize;

/// The highest ground in a square, and the greatest height of what its classes put on the ground.
#[derive(Clone, Copy)]
pub struct Peak {
    ground: i16,
    height: i16,
}

impl Peak {
    const NONE: Peak = Peak { ground: i16::MIN, height: 0 };

    #[inline]
    fn joined(self, other: Peak) -> Peak {
        Peak { ground: self.ground.max(other.ground), height: self.height.max(other.height) }
    }
}

/// The peaks of a tile, row by row.
pub type Peaks = [[Peak; SQUARES_A_SIDE]; SQUARES_A_SIDE];

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
fn peaks_of(tile: &[Column], heights: &[i32; 256]) -> Peaks {
    let mut peaks = [[Peak::NONE; SQUARES_A_SIDE]; SQUARES_A_SIDE];
    for (band, peaks) in tile.chunks((TILE * SQUARE) as usize).zip(&mut peaks) {
        let [mut grounds, mut tallest] = [[i32::MIN; TILE as usize]; 2];
        for line in band.chunks(TILE as usize) {
            for ((&column, ground), tallest) in line.iter().zip(&mut grounds).zip(&mut tallest) {
                let class = select_unpredictable(column.cover == Cover::OfClass, column.class, 0);
                (*ground, *tallest) = (column.top().max(*ground), heights[usize::from(class)].max(*tallest));
            }
        }
        let most = |some: &[i32]| some.iter().copied().fold(i32::MIN, i32::max).min(i16::MAX.into()) as i16;
        let squares = grounds.chunks(SQUARE as usize).zip(tallest.chunks(SQUARE as usize));
        for (peak, (grounds, tallest)) in peaks.iter_mut().zip(squares) {
            *peak = Peak { ground: most(grounds), height: most(tallest) };
        }
    }
    peaks
}

pub struct Outlook {
    /// In squares. No two of a figure's nodes, its feet and the column whose class chose it are further apart.
    span: i32,
    /// By class: the greatest height of its shapes above the highest ground nearby.
    heights: [i32; 256],
    squares: Window,
    peaks: Vec<Peak>,
}

impl Outlook {
    /// For a map of this size. Each of its tiles is then to be added.
    pub fn new(landscape: &Landscape, size: (i32, i32)) -> Outlook {
        let top = |shape: usize| landscape.shapes[shape].iter().map(|variant| variant.top()).max();
        let height = |class: usize| {
            let top = landscape.looks.get(class).and_then(|look| look.shapes().filter_map(top).max());
            top.map_or(0, |top| top + 1 + figure::MOST_LIFT)
        };
        let sides = landscape.shapes.iter().flatten().map(|shape| shape.side());
        let span = (sides.fold(town::lot_side(landscape), i32::max) + SQUARE - 1) / SQUARE;
        let squares =
            Window::of_size((tiles_along(size.0) * TILE, tiles_along(size.1) * TILE)).coarsened(SQUARE);
        Outlook {
            span,
            heights: std::array::from_fn(height),
            squares,
            peaks: vec![Peak::NONE; squares.area()],
        }
    }

    /// It is apart from `add`, so that tiles can be measured on several threads.
    pub fn measure(&self, tile: &[Column]) -> Peaks {
        peaks_of(tile, &self.heights)
    }

    pub fn add(&mut self, tile: Window, peaks: &Peaks) {
        for ((x, y), &peak) in tile.coarsened(SQUARE).cells().zip(peaks.as_flattened()) {
            self.peaks[self.squares.index(x, y)] = peak;
        }
    }

    /// The part of a tile in which something may stand above `known`.
    pub fn hopeful_part(&self, tile: Window, known: i32) -> Option<Window> {
        let is_hopeful = |&square: &(i32, i32)| {
            let near = Window::of_cell(square).grown(self.span).overlap(self.squares);
            let peaks =
                near.into_iter().flat_map(Window::cells).map(|(x, y)| self.peaks[self.squares.index(x, y)]);
            let Peak { ground, height } = peaks.fold(Peak::NONE, Peak::joined);
            i32::from(ground) + i32::from(height) > known
        };
        let part = |(x, y)| Window { left: x * SQUARE, top: y * SQUARE, width: SQUARE, height: SQUARE };
        tile.coarsened(SQUARE).cells().filter(is_hopeful).map(part).reduce(Window::joined)
    }
}
