//! Finds each column's place in a layer, and reads the cells around a window of columns.

use super::glitches::{Glitches, Mender};
use super::sources::Located;
use imagemap_base::message::Result;
use imagemap_formats::raster::Patch;
use imagemap_model::earth::Bounds;
use imagemap_model::earth::{Bearings, Frame, Plane};
use imagemap_model::terrain::Window;
use multiversion::multiversion;
use std::sync::Arc;

/// Columns between the points that are projected exactly.
const MESH: i32 = 16;
/// Cells by which the middle of a mesh may be off, before all of it is projected exactly.
const TOLERANCE: f64 = 0.02;

/// From this many cells to a column, cells are averaged instead of interpolated.
const COARSE: f64 = 1.5;
/// Under a column that is wider than this many cells, cells are merged as they are read.
const MOST_CELLS_ACROSS: f64 = 4.0;
const LARGEST_PATCH: usize = 8 << 20;

/// A file's edge is not quite straight on the map. Columns this near it count as inside, so that the map's edge is.
const EDGE_COLUMNS: f64 = 1.0;

/// In cells, with the centre of each at a whole number. NaN is outside the layer.
pub type Spot = [f64; 2];

/// What a layer's cells are.
pub enum Content<'a> {
    Classes,
    Heights,
    /// Heights, with a record of what had to be mended.
    MendedHeights(&'a mut Glitches),
}

pub struct Warp {
    located: Arc<Located>,
    frame: Frame,
    bearings: Bearings,
    /// Cells that are read as one, each way.
    factor: (i32, i32),
    /// How many merged cells lie under one column, each way.
    pub span: [f64; 2],
    /// Metres in one of the file's own cells.
    pub cell: [f64; 2],
    /// The columns that it may have cells for.
    pub reach: Option<Window>,
}

impl Warp {
    pub fn new(located: Arc<Located>, frame: Frame, region: Window) -> Warp {
        let bearings = Bearings::new(frame.plane);
        let mut warp = Warp {
            located,
            frame,
            bearings,
            factor: (1, 1),
            span: [1.0; 2],
            cell: [frame.scale; 2],
            reach: None,
        };
        warp.reach = warp.find_reach(region);
        let Some(Window { left, top, width, height }) = warp.reach else { return warp };
        // Off the very middle, which may be a pole or the seam of a global grid.
        let (x, y) = (f64::from(left) + f64::from(width) * 0.49, f64::from(top) + f64::from(height) * 0.49);
        let [here, right, below] = [(x, y), (x + 0.01, y), (x, y + 0.01)].map(|at| warp.exact(at));
        let span = [0, 1].map(|axis| 100.0 * (right[axis] - here[axis]).hypot(below[axis] - here[axis]));
        if span.iter().all(|span| span.is_normal()) {
            let extent = warp.located.layer.extent;
            let span = [span[0].min(extent.width.into()), span[1].min(extent.height.into())];
            let [across, down] = span.map(|span| (span / MOST_CELLS_ACROSS).max(1.0) as i32);
            (warp.factor, warp.cell) = ((across, down), span.map(|span| frame.scale / span));
            warp.span = [span[0] / f64::from(across), span[1] / f64::from(down)];
        }
        warp
    }

    fn find_reach(&self, map: Window) -> Option<Window> {
        let (located, extent) = (&self.located, self.located.layer.extent);
        // The outline of a file far larger than the map may not lie on the map's plane at all.
        let is_inside = |(x, y): (f64, f64)| {
            let [column, row] = self.exact((f64::from(map.left) + x, f64::from(map.top) + y));
            !column.is_nan() && extent.has(column.round() as i32, row.round() as i32)
        };
        let (width, height) = (f64::from(map.width), f64::from(map.height));
        let holds_corner = [
            (0.5, 0.5),
            (width - 0.5, 0.5),
            (0.5, height - 0.5),
            (width - 0.5, height - 0.5),
            (width / 2.0, height / 2.0),
        ]
        .into_iter()
        .any(is_inside);
        if holds_corner || matches!(self.frame.plane, Plane::Global(_)) {
            return Some(map);
        }
        let on_plane = |at| {
            located
                .projection
                .as_ref()
                .map_or(Some(at), |projection| self.bearings.to_metres(projection.to_degrees(at)?))
        };
        let bounds =
            Bounds::around(located.outline().filter_map(on_plane).map(|metres| self.frame.cell(metres)))?;
        let clamped = |column: f64| column.clamp(-1e6, 1e6) as i32;
        let (left, top) = (clamped(bounds.west), clamped(bounds.south));
        Window { left, top, width: clamped(bounds.east) - left, height: clamped(bounds.north) - top }
            .grown(3)
            .overlap(map)
    }

    /// The number of its first cell each way, counted from the origin of its coordinates.
    pub fn origin(&self) -> (i32, i32) {
        let placement = self.located.layer.placement;
        // Off the wholes and halves, on which most grids have their corners.
        let number =
            |corner: f64, step: f64, factor: i32| (corner / step / f64::from(factor) + 0.27).floor() as i32;
        (
            number(placement.origin_x, placement.pixel_width, self.factor.0),
            number(placement.origin_y, placement.pixel_height, self.factor.1),
        )
    }

    #[inline]
    pub fn is_coarse(&self) -> bool {
        self.span[0].max(self.span[1]) > COARSE
    }

    /// Projects a point exactly. It counts in columns from the map's corner.
    pub fn exact(&self, at: (f64, f64)) -> Spot {
        let metres = self.frame.metres(at);
        let projected = self
            .located
            .projection
            .as_ref()
            .map_or(Some(metres), |projection| projection.project(self.bearings.to_degrees(metres)?));
        let cell = projected.and_then(|(x, y)| self.located.layer.placement.geo_to_pixel(x, y));
        cell.map_or([f64::NAN; 2], |(x, y)| {
            [x / f64::from(self.factor.0) - 0.5, y / f64::from(self.factor.1) - 0.5]
        })
    }

    /// Calls `visit` with parts of the window, each with its columns' spots and all the cells around them.
    pub fn read(
        &self,
        window: Window,
        content: &mut Content,
        visit: &mut impl FnMut(Window, &[Spot], &Patch),
    ) -> Result<()> {
        let Some(window) = self.reach.and_then(|reach| reach.overlap(window)) else { return Ok(()) };
        let (spots, [least, most]) = spots(self, window);
        if least[0] > most[0] {
            return Ok(());
        }
        let margin = [0, 1].map(|axis| (self.span[axis] / 2.0) as i32 + 3);
        let [left, top] = [0, 1].map(|axis| least[axis].floor() as i32 - margin[axis]);
        let cells = Window {
            left,
            top,
            width: most[0] as i32 + margin[0] + 1 - left,
            height: most[1] as i32 + margin[1] + 1 - top,
        };
        if cells.area() > LARGEST_PATCH && window.area() > 1 {
            return window
                .parts((window.width.max(window.height) + 1) / 2)
                .try_for_each(|part| self.read(part, content, visit));
        }
        let (layer, takes_mean) = (&self.located.layer, !matches!(content, Content::Classes));
        let patch = layer.patch(cells, self.factor, takes_mean, |cells| match content {
            Content::MendedHeights(found) => {
                let cell = self.cell[0].max(self.cell[1]);
                Mender::new(cell, self.frame.scale).read(cells, found, |cells| layer.read(cells))
            }
            _ => layer.read(cells),
        })?;
        visit(window, &spots, &patch);
        Ok(())
    }
}

/// The spots of a window, and their bounds. The mesh is fixed to the map, so a spot does not depend on the window.
#[multiversion(targets("x86_64+avx2"))]
fn spots(warp: &Warp, window: Window) -> (Vec<Spot>, [Spot; 2]) {
    let meshes = window.coarsened(MESH);
    let knots = Window { width: meshes.width + 1, height: meshes.height + 1, ..meshes };
    let centre = |column: i32, row: i32| warp.exact((f64::from(column) + 0.5, f64::from(row) + 0.5));
    let exact: Vec<_> = knots.cells().map(|(x, y)| centre(x * MESH, y * MESH)).collect();
    let side = |x, y, steps| lerp(exact[knots.index(x, y)], exact[knots.index(x, y + 1)], steps);
    let is_all_even = is_almost_straight(&exact, knots.width as usize);
    let is_even = |(x, y): (i32, i32)| {
        let guess = lerp(side(x, y, MESH / 2), side(x + 1, y, MESH / 2), MESH / 2);
        let real = centre(x * MESH + MESH / 2, y * MESH + MESH / 2);
        (0..2).all(|axis| (guess[axis] - real[axis]).abs() <= TOLERANCE * warp.span[axis].max(1.0))
    };
    let evens: Vec<_> = meshes.cells().map(|mesh| is_all_even || is_even(mesh)).collect();
    let (mut spots, mut fence) = (Vec::with_capacity(window.area()), Fence::new(warp));
    for row in window.top..window.top + window.height {
        let (y, down) = (row.div_euclid(MESH), row.rem_euclid(MESH));
        let (upper, lower) = exact[knots.index(knots.left, y)..].split_at(knots.width as usize);
        for (place, x) in (meshes.left..meshes.left + meshes.width).enumerate() {
            let (start, left) = (spots.len(), x * MESH);
            let steps = (window.left - left).max(0)..(window.left + window.width - left).min(MESH);
            if evens[meshes.index(x, y)] {
                let (west, east) =
                    (lerp(upper[place], lower[place], down), lerp(upper[place + 1], lower[place + 1], down));
                let all = line(west, east);
                match steps.len() == all.len() {
                    true => spots.extend_from_slice(&all),
                    false => spots.extend_from_slice(&all[steps.start as usize..steps.end as usize]),
                }
                fence.confine_line(&mut spots[start..]);
            } else {
                spots.extend(steps.map(|steps| centre(left + steps, row)));
                fence.confine(&mut spots[start..]);
            }
        }
    }
    (spots, fence.bounds)
}

#[inline(always)]
fn lerp(from: Spot, to: Spot, steps: i32) -> Spot {
    let fraction = f64::from(steps) / f64::from(MESH);
    [from[0] + (to[0] - from[0]) * fraction, from[1] + (to[1] - from[1]) * fraction]
}

#[inline(always)]
fn line(from: Spot, to: Spot) -> [Spot; MESH as usize] {
    let mut spots = [from; MESH as usize];
    for (steps, spot) in spots.iter_mut().enumerate() {
        *spot = lerp(from, to, steps as i32);
    }
    spots
}

/// Whether rows of knots bend so little that no mesh between them can come near the tolerance. The middle of a mesh
/// is off by an eighth of the bend each way.
fn is_almost_straight(knots: &[Spot], width: usize) -> bool {
    let is_straight =
        |[a, b, c]: [Spot; 3]| (0..2).all(|axis| (a[axis] - 2.0 * b[axis] + c[axis]).abs() < TOLERANCE / 8.0);
    width >= 3
        && knots.len() >= 3 * width
        && knots
            .chunks(width)
            .all(|row| row.windows(3).all(|three| is_straight([three[0], three[1], three[2]])))
        && knots.windows(2 * width + 1).all(|rows| is_straight([rows[0], rows[width], rows[2 * width]]))
}

/// Moves the spots that are just outside a layer into it, and makes the rest NaN.
struct Fence {
    limits: [(f64, f64); 2],
    span: [f64; 2],
    /// The least and the most of the spots so far.
    bounds: [Spot; 2],
}

impl Fence {
    fn new(warp: &Warp) -> Fence {
        let extent = warp.located.layer.extent;
        let limits = [(extent.left, extent.width, warp.factor.0), (extent.top, extent.height, warp.factor.1)]
            .map(|(start, length, factor)| {
                let [first, last] =
                    [start, start + length].map(|edge| f64::from(edge) / f64::from(factor) - 0.5);
                (first + 0.01, last - 0.01)
            });
        Fence { limits, span: warp.span, bounds: [[f64::MAX; 2], [f64::MIN; 2]] }
    }

    #[inline(always)]
    fn holds(&self, [x, y]: Spot) -> bool {
        let [(west, east), (north, south)] = self.limits;
        (west <= x) & (x <= east) & (north <= y) & (y <= south)
    }

    #[inline(always)]
    fn note(&mut self, spot: Spot) {
        let [least, most] = &mut self.bounds;
        // Unlike `min` and `max`, these are one instruction each, and they too pass over NaN.
        for axis in 0..2 {
            least[axis] = if spot[axis] < least[axis] { spot[axis] } else { least[axis] };
            most[axis] = if spot[axis] > most[axis] { spot[axis] } else { most[axis] };
        }
    }

    fn confine(&mut self, spots: &mut [Spot]) {
        for spot in spots {
            if !self.holds(*spot) {
                let inside = [0, 1].map(|axis| spot[axis].clamp(self.limits[axis].0, self.limits[axis].1));
                let is_near =
                    |axis: usize| (inside[axis] - spot[axis]).abs() <= EDGE_COLUMNS * self.span[axis] + 0.01;
                *spot = if is_near(0) && is_near(1) { inside } else { [f64::NAN; 2] };
            }
            self.note(*spot);
        }
    }

    /// A fast path for spots on a straight line, where it is enough to check the ends.
    #[inline(always)]
    fn confine_line(&mut self, spots: &mut [Spot]) {
        let (first, last) = (spots[0], spots[spots.len() - 1]);
        if self.holds(first) & self.holds(last) {
            self.note(first);
            self.note(last);
        } else {
            self.confine(spots);
        }
    }
}

/// The cells of one axis under a column, each with the fraction of it that is covered.
pub fn cells_under(middle: f64, span: f64) -> impl Iterator<Item = (i32, f32)> + Clone {
    let (start, end) = (middle + 0.5 - span.max(1.0) / 2.0, middle + 0.5 + span.max(1.0) / 2.0);
    (floor(start)..=floor(end))
        .map(move |cell| (cell, (end.min(f64::from(cell + 1)) - start.max(cell.into())) as f32))
}

/// Avoids the library call that `f64::floor` becomes on older processors.
#[inline]
pub fn floor(number: f64) -> i32 {
    let whole = number as i32;
    whole.wrapping_sub(i32::from(f64::from(whole) > number))
}
