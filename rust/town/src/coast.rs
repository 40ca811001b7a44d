//! Which side of the mapped coastline is the sea.

use super::geometry::{self, Segment};
use super::index::Buckets;
use imagemap_formats::osm::{Feature, Point};
use imagemap_grid::{Lattice, quantile};
use imagemap_hydrology::Sketch;
use imagemap_model::terrain::Window;
use std::collections::VecDeque;

/// Where a coastline ends inside the map, it is trusted this far from itself, in metres. Beyond that, the
/// elevation has to agree.
const TRUSTED: f64 = 150.0;
/// In metres. Elevation over the sea is seldom quite zero.
const HIGHEST_SEA: f32 = 0.5;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Unknown,
    Land,
    Sea,
    /// The coastline runs through it.
    Both,
}

pub struct Coast {
    segments: Vec<Segment>,
    buckets: Buckets,
    lattice: Lattice,
    step: i32,
    /// By cell of the sketch.
    sides: Vec<Side>,
}

impl Coast {
    /// `None` if no coastline crosses the map. `step` is the columns along the side of a cell of the sketch.
    pub fn find(features: &[Feature], map: Window, sketch: &Sketch, step: i32) -> Option<Coast> {
        let lines = features
            .iter()
            .filter(|feature| feature.tags.is("natural", "coastline"))
            .flat_map(|feature| geometry::segments(&feature.lines));
        let segments: Vec<_> =
            geometry::short_pieces(lines.filter(|segment| segment[0] != segment[1]), map.grown(4 * step))
                .collect();
        let (lattice, cells) = (sketch.lattice, map.coarsened(step));
        let mut sides = vec![Side::Unknown; lattice.cells()];
        for segment in &segments {
            let in_cells = segment.map(|end| end.map(|axis| axis / step as f32));
            geometry::stroke(in_cells, 0.75, cells, |(column, row), _, _| {
                sides[lattice.index(column, row)] = Side::Both
            });
        }
        if !sides.contains(&Side::Both) {
            return None;
        }
        let buckets = Buckets::new(
            map,
            32,
            segments.iter().map(|&segment| geometry::bounds(segment, 3.0 * step as f32)),
        );
        let mut coast = Coast { segments, buckets, lattice, step, sides };
        let (mut is_free, sides) = (vec![false; lattice.cells()], &coast.sides);
        lattice.inner().for_each(|cell| is_free[cell] = sides[cell] == Side::Unknown);
        for group in lattice.components(|cell| is_free[cell]) {
            coast.settle(&group, &is_free, sketch);
        }
        Some(coast)
    }

    /// Decides between land and sea for a group of cells that no coastline divides.
    fn settle(&mut self, group: &[usize], is_free: &[bool], sketch: &Sketch) {
        let lattice = self.lattice;
        let side = |is_sea: bool| if is_sea { Side::Sea } else { Side::Land };
        let shore = group
            .iter()
            .filter(|&&cell| lattice.sides(cell).iter().any(|&next| self.sides[next] == Side::Both));
        let vote = |&cell: &usize| {
            let point = geometry::centre(lattice.position(cell)).map(|axis| axis * self.step as f32);
            (cell, side(self.is_seaward(point)), 0.0)
        };
        let mut queue: VecDeque<_> = shore.map(vote).collect();
        let sea_fraction =
            queue.iter().filter(|entry| entry.1 == Side::Sea).count() as f32 / queue.len().max(1) as f32;
        if !(0.03..=0.97).contains(&sea_fraction) {
            return group.iter().for_each(|&cell| self.sides[cell] = side(sea_fraction > 0.5));
        }
        let mut untrusted = Vec::new();
        while let Some((cell, cell_side, metres)) = queue.pop_front() {
            if is_free[cell] && self.sides[cell] == Side::Unknown {
                self.sides[cell] = cell_side;
                untrusted.extend((metres > TRUSTED).then_some(cell));
                queue.extend(lattice.sides(cell).map(|next| (next, cell_side, metres + sketch.cell_metres)));
            }
        }
        untrusted.sort_unstable();
        let known = group
            .iter()
            .filter(|&cell| self.sides[*cell] == Side::Sea && untrusted.binary_search(cell).is_err());
        // Some elevation has all of its sea a few metres up.
        let level =
            quantile(known.map(|&cell| sketch.mean[cell]), 0.25).map_or(0.0, |metres| metres.max(0.0));
        for cell in untrusted {
            let highest = HIGHEST_SEA + if self.sides[cell] == Side::Sea { level } else { 0.0 };
            self.sides[cell] = side(sketch.mean[cell].is_nan() || sketch.mean[cell] <= highest);
        }
    }

    /// A coastline has the sea on its right. At a corner, the segment that faces the point decides.
    pub fn is_seaward(&self, point: Point) -> bool {
        let mut best = (f32::MAX, 0f32);
        for number in self.buckets.near(Window::of_cell(geometry::cell_at(point))) {
            let segment = self.segments[number];
            let (distance, right) =
                (geometry::nearest(segment, point).0, geometry::rightwards(segment, point));
            if distance < best.0 - 2e-3 || distance < best.0 + 2e-3 && right.abs() > best.1.abs() {
                best = (distance, right);
            }
        }
        best.1 > 0.0
    }

    /// Whether all of a cell of the sketch is sea.
    #[inline]
    pub fn is_open_sea(&self, cell: usize) -> bool {
        self.sides[cell] == Side::Sea
    }

    #[inline]
    pub fn side(&self, cell: usize) -> Side {
        self.sides[cell]
    }
}
