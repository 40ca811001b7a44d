//! The columns of an apron, and how they lie to each other and to the map's edge.

use super::outline::{Outline, SIDES};
use super::surroundings::{Cell, Spot, Surroundings};
use imagemap_grid::flood;
use imagemap_model::terrain::Window;
use std::ops::Range;

const NONE: u32 = u32::MAX;
/// Columns along the side of a page of the index. Only the pages that the apron touches exist.
const PAGE: i32 = 32;

/// The columns around a map, called members. They are numbered from the map's edge, ring after ring outwards.
pub struct Band {
    pub width: i32,
    pub cells: Vec<Cell>,
    /// By member: the nearest member of the map's edge.
    pub sources: Vec<u32>,
    /// The land as it is. For the edge, it is made up from the map.
    pub spots: Vec<Spot>,
    pub edge: Range<usize>,
    /// By member: whether the apron goes round it.
    spared: Vec<bool>,
    pages: Window,
    index: Vec<Option<Box<[u32; (PAGE * PAGE) as usize]>>>,
}

impl Band {
    pub fn new(outline: &Outline, around: &Surroundings, width: i32) -> Band {
        let pages = Window::of_size(outline.size).grown(width + 1).coarsened(PAGE);
        let (cells, sources, spots, index) = (Vec::new(), Vec::new(), Vec::new(), vec![None; pages.area()]);
        let edge = 0..outline.edge.len();
        let mut band = Band { width, cells, sources, spots, edge, spared: Vec::new(), pages, index };
        let highest = outline.edge.iter().map(|entry| entry.1.top()).max().unwrap_or(0);
        let spared = around.traces.spared(around, highest);
        for (source, &(cell, column)) in (0..).zip(&outline.edge) {
            band.push(
                cell,
                source,
                Spot { ground: column.ground.into(), top: column.top(), is_river: false, materials: None },
            );
        }
        let mut ring = band.edge.clone();
        for _ in 0..width {
            for member in ring.clone() {
                let source = band.sources[member];
                for cell in Window::of_cell(band.cells[member]).grown(1).cells() {
                    match band.member(cell) {
                        Some(next)
                            if next >= ring.end && band.distance_to(next, source) < band.distance(next) =>
                        {
                            band.sources[next] = source
                        }
                        None if outline.is_outside(cell) => {
                            let spot = spared.get(&cell).copied().flatten().or_else(|| around.at(cell));
                            spot.into_iter().for_each(|spot| band.push(cell, source, spot))
                        }
                        _ => {}
                    }
                }
            }
            ring = ring.end..band.cells.len();
        }
        band.spared = band.cut_off_by(|cell| spared.contains_key(&cell));
        band
    }

    /// By member: whether it is an obstacle, or lies behind or within obstacles, as a courtyard does.
    fn cut_off_by(&self, is_obstacle: impl Fn(Cell) -> bool) -> Vec<bool> {
        let mut is_cut_off: Vec<_> =
            (0..self.cells.len()).map(|member| !self.edge.contains(&member)).collect();
        let enter = |_, next: usize| !is_obstacle(self.cells[next]) && std::mem::take(&mut is_cut_off[next]);
        flood(self.edge.clone().collect(), |member| self.sides(member), enter);
        is_cut_off
    }

    pub fn is_spared(&self, member: usize) -> bool {
        self.spared[member]
    }

    /// Whether a member stays as it is: the map's edge, and what is spared.
    pub fn is_kept(&self, member: usize) -> bool {
        self.edge.contains(&member) || self.spared[member]
    }

    /// Whether a member is kept, and the apron has to meet it.
    pub fn is_met(&self, member: usize) -> bool {
        self.edge.contains(&member)
            || self.spared[member] && self.sides(member).any(|next| !self.is_kept(next))
    }

    fn place(&self, (x, y): Cell) -> Option<(usize, usize)> {
        let (across, down) = (x.div_euclid(PAGE), y.div_euclid(PAGE));
        let inside = (y.rem_euclid(PAGE) * PAGE + x.rem_euclid(PAGE)) as usize;
        self.pages.has(across, down).then(|| (self.pages.index(across, down), inside))
    }

    fn push(&mut self, cell: Cell, source: u32, spot: Spot) {
        let (page, inside) = self.place(cell).expect("the pages cover the apron");
        self.index[page].get_or_insert_with(|| Box::new([NONE; _]))[inside] = self.cells.len() as u32;
        self.cells.push(cell);
        self.sources.push(source);
        self.spots.push(spot);
    }

    #[inline]
    pub fn member(&self, cell: Cell) -> Option<usize> {
        let (page, inside) = self.place(cell)?;
        self.index[page]
            .as_ref()
            .map(|page| page[inside])
            .filter(|&member| member != NONE)
            .map(|member| member as usize)
    }

    /// The members that are not the map's, spared ones included.
    pub fn apron(&self) -> Range<usize> {
        self.edge.end..self.cells.len()
    }

    pub fn sides(&self, member: usize) -> impl Iterator<Item = usize> {
        let (x, y) = self.cells[member];
        SIDES.into_iter().filter_map(move |step| self.member((x + step.0, y + step.1)))
    }

    pub fn distance_to(&self, member: usize, other: u32) -> f32 {
        let (cell, other) = (self.cells[member], self.cells[other as usize]);
        (((cell.0 - other.0).pow(2) + (cell.1 - other.1).pow(2)) as f32).sqrt()
    }

    /// A member's distance from the map.
    pub fn distance(&self, member: usize) -> f32 {
        self.distance_to(member, self.sources[member])
    }

    /// From 0 at the map's edge to 1 where the land is as it was. A wide apron keeps room for the trees at its end.
    pub fn progress(&self, member: usize) -> f32 {
        let is_last = !self.edge.contains(&member) && self.sides(member).count() < 4;
        if is_last {
            1.0
        } else {
            (self.distance(member) / (self.width - (self.width / 12).min(3)) as f32).min(1.0)
        }
    }
}
