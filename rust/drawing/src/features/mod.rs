//! Describes each region relative to its own picture, in the numbers that the model judges it by.
//!
//! The model knows the features by their order. After any change here, train it again.

mod colour;
mod enclosure;
mod marks;
mod pairs;
mod rooms;

pub use colour::tone;

use crate::ink::Ink;
use crate::regions::Regions;
use imagemap_grid::{Plane, Rgb};
use std::cmp::Ordering;

/// A row of features for each region.
pub struct Table(pub Vec<Vec<f32>>);

impl Table {
    fn new(regions: &Regions) -> Table {
        Table(vec![Vec::new(); regions.count()])
    }

    fn add<const N: usize>(&mut self, values: impl Fn(usize) -> [f32; N]) {
        self.0.iter_mut().enumerate().for_each(|(region, row)| row.extend(values(region)));
    }

    /// Adds a value's rank as a feature: the fraction of regions that have a lower value.
    fn add_rank(&mut self, value: impl Fn(usize) -> f32) {
        let mut sorted = Vec::from_iter((0..self.0.len()).map(&value));
        sorted.sort_by(f32::total_cmp);
        let under =
            |wanted: f32, limit: Ordering| sorted.partition_point(|other| other.total_cmp(&wanted) < limit);
        let rank =
            |ranked: f32| (under(ranked, Ordering::Equal) + under(ranked, Ordering::Greater)) as f32 / 2.0;
        self.add(|region| [rank(value(region)) / sorted.len() as f32]);
    }
}

/// What a region looks like, in the few numbers by which regions are compared.
#[derive(Clone, Copy, Default)]
struct Appearance {
    tone: colour::Tone,
    marks: marks::Summary,
}

pub struct Features {
    pub table: Table,
    looks: Vec<Appearance>,
    rooms: Vec<rooms::Rooms>,
    lines_from_edge: Vec<f32>,
}

impl Features {
    /// `saved` are the picture's own colours, and `colours` are those in even light.
    pub fn of(regions: &Regions, saved: &Plane<Rgb>, colours: &Plane<Rgb>, ink: &Ink) -> Features {
        let (mut table, mut outer) = (Table::new(regions), Table::new(regions));
        let (marks, lines_from_edge) = rayon::join(
            || marks::describe(&mut table, regions, colours, ink),
            || enclosure::describe(&mut outer, regions, ink),
        );
        table.0.iter_mut().zip(outer.0).for_each(|(row, more)| row.extend(more));
        let looks = regions.each(|region| Appearance {
            tone: colour::tone(regions.all[region].colour),
            marks: marks[region],
        });
        colour::describe(&mut table, regions, &looks, saved);
        let rooms = rooms::describe(&mut table, regions, &looks, ink);
        Features { table, looks, rooms, lines_from_edge }
    }

    /// The fraction of a region and its neighbours that is inked.
    pub fn ink_around(&self, region: usize) -> f32 {
        self.looks[region].marks.ink
    }
}
