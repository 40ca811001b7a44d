//! No-data among a heightmap's numbers.

use super::surface::{ABSENT, OPEN_SEA};
use imagemap_base::message::{Message, message};
use imagemap_formats::decode::Numbers;
use imagemap_grid::sides;
use imagemap_model::terrain::Window;
use std::collections::VecDeque;

/// In pixels.
const WIDEST_SEAM: i32 = 2;
/// The highest shore that counts as low, as a fraction of the highest point.
const LOW_SHORE: f32 = 0.05;

struct VoidFiller<'a> {
    values: &'a mut [f32],
    whole: Window,
}

impl VoidFiller<'_> {
    fn at(&self, (x, y): (i32, i32)) -> f32 {
        if self.whole.has(x, y) { self.values[self.whole.index(x, y)] } else { ABSENT }
    }

    fn set(&mut self, (x, y): (i32, i32), value: f32) {
        self.values[self.whole.index(x, y)] = value;
    }

    fn is_seam(&self, (x, y): (i32, i32)) -> bool {
        let has_data =
            |right, down| (1..=WIDEST_SEAM).any(|far| self.at((x + right * far, y + down * far)).is_finite());
        has_data(-1, 0) && has_data(1, 0) || has_data(0, -1) && has_data(0, 1)
    }

    /// Makes open sea of the voids that reach the map's edge. Returns whether most of their shore is low.
    fn flood_from_the_edge(&mut self) -> bool {
        let highest = self.values.iter().copied().filter(|value| value.is_finite()).fold(0.0, f32::max);
        let is_at_the_edge =
            |cell| self.at(cell).is_nan() && sides(cell).iter().any(|&side| self.at(side) == ABSENT);
        let mut open: VecDeque<_> = self.whole.cells().filter(|&cell| is_at_the_edge(cell)).collect();
        let mut more_low_than_high = 0i64;
        while let Some(cell) = open.pop_front() {
            match self.at(cell) {
                shore if shore.is_finite() => {
                    more_low_than_high += if shore <= highest * LOW_SHORE { 1 } else { -1 }
                }
                void if void.is_nan() && !self.is_seam(cell) => {
                    self.set(cell, OPEN_SEA);
                    open.extend(sides(cell));
                }
                _ => {}
            }
        }
        highest > 0.0 && more_low_than_high > 0
    }

    fn mean_beside(&self, (left, top): (i32, i32)) -> Option<f32> {
        let around = Window { left, top, width: 1, height: 1 }.grown(1).cells().map(|cell| self.at(cell));
        let (sum, count) = around
            .filter(|value| value.is_finite())
            .fold((0.0, 0.0), |(sum, count), value| (sum + f64::from(value), count + 1.0));
        (count > 0.0).then(|| (sum / count) as f32)
    }

    /// Fills holes from the rim inwards. Returns how many pixels it has filled.
    fn fill_holes(&mut self) -> usize {
        let fillable =
            |grid: &Self, cell| grid.at(cell).is_nan().then(|| Some((cell, grid.mean_beside(cell)?)))?;
        let mut rim: Vec<_> = self.whole.cells().filter_map(|cell| fillable(self, cell)).collect();
        let mut filled = 0;
        while !rim.is_empty() {
            filled += rim.len();
            rim.iter().for_each(|&(cell, value)| self.set(cell, value));
            let mut next: Vec<_> = rim.iter().flat_map(|patch| sides(patch.0)).collect();
            next.sort_unstable();
            next.dedup();
            rim = next.into_iter().filter_map(|cell| fillable(self, cell)).collect();
        }
        filled
    }
}

/// Leaves no NaN. Holes and seams are filled, and what reaches the edge is sea or else no part of the map.
pub fn settle(numbers: &mut Numbers) -> Vec<Message> {
    if !numbers.iter().any(|value| value.is_nan()) {
        return Vec::new();
    }
    let whole = Window { left: 0, top: 0, width: numbers.width() as i32, height: numbers.height() as i32 };
    let mut grid = VoidFiller { values: numbers, whole };
    let (is_sea, filled) = (grid.flood_from_the_edge(), grid.fill_holes());
    let mut outer = 0;
    for value in numbers.iter_mut().filter(|value| value.is_nan() || **value == OPEN_SEA) {
        (*value, outer) = (if is_sea { OPEN_SEA } else { ABSENT }, outer + 1);
    }
    let of_outer = match is_sea {
        true => message!("Pixels with no data off a low shore became sea: @1.", outer),
        false => message!("Pixels with no data at the edge were left out of the map: @1.", outer),
    };
    let of_holes = message!("Pixels with no data were filled from the ground around them: @1.", filled);
    [(filled > 0).then_some(of_holes), (outer > 0).then_some(of_outer)].into_iter().flatten().collect()
}
