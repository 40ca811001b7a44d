//! Where files lie against each other, whatever their coordinate systems.

use imagemap_base::message::Result;
use imagemap_formats::raster::Grid;
use imagemap_model::earth::Bounds;
use imagemap_model::earth::{LatLon, Projection};
use imagemap_model::terrain::Window;

/// Points along each side at which two files are compared.
const LOOKS: i32 = 5;
/// Two surveys of one ground differ by these metres, and by this fraction of the coarser one's cell.
const AGREEMENT: (f64, f64) = (15.0, 0.3);

/// The ground that one of several files covers.
pub struct Footprint {
    pub grid: Grid,
    /// Only where the files differ in their systems. `bounds` are then in degrees.
    projection: Option<Projection>,
    bounds: Bounds,
}

fn shared(one: Bounds, other: Bounds) -> Bounds {
    Bounds {
        west: one.west.max(other.west),
        south: one.south.max(other.south),
        east: one.east.min(other.east),
        north: one.north.min(other.north),
    }
}

fn area(bounds: Bounds) -> f64 {
    (bounds.east - bounds.west).max(0.0) * (bounds.north - bounds.south).max(0.0)
}

impl Footprint {
    pub fn of_all(grids: Vec<Grid>) -> Vec<Footprint> {
        let is_mixed = grids.iter().any(|grid| grid.crs != grids[0].crs);
        let footprint = |grid: Grid| {
            let [west, south, east, north] = grid.bounds();
            let crs = grid.crs.as_ref().filter(|_| is_mixed);
            let projection =
                crs.and_then(|crs| crs.projection(((west + east) / 2.0, (south + north) / 2.0)).ok());
            let in_degrees = |corner| projection.as_ref()?.to_degrees(corner).map(|at| (at.lon, at.lat));
            let corners = [(west, south), (west, north), (east, south), (east, north)];
            let bounds = Bounds::around(corners.into_iter().filter_map(in_degrees));
            Footprint { grid, projection, bounds: bounds.unwrap_or(Bounds { west, south, east, north }) }
        };
        grids.into_iter().map(footprint).collect()
    }

    /// Whether two files share more than the rim that neighbouring tiles do.
    pub fn overlaps(&self, other: &Footprint) -> bool {
        area(shared(self.bounds, other.bounds)) * 4.0 >= area(self.bounds).min(area(other.bounds))
    }

    /// Whether a quarter of it lies under the others.
    pub fn is_under<'a>(&self, others: impl IntoIterator<Item = &'a Footprint>) -> bool {
        let covered: f64 = others.into_iter().map(|other| area(shared(self.bounds, other.bounds))).sum();
        covered * 4.0 >= area(self.bounds)
    }

    pub fn has_same_ground(&self, other: &Footprint) -> bool {
        let (bounds, others) = (self.bounds, other.bounds);
        let slack = (bounds.east - bounds.west).min(bounds.north - bounds.south) / 20.0;
        let offsets = [
            bounds.west - others.west,
            bounds.south - others.south,
            bounds.east - others.east,
            bounds.north - others.north,
        ];
        offsets.iter().all(|offset| offset.abs() <= slack) && self.grid.crs == other.grid.crs
    }

    /// Whether they are made alike, as the tiles of one survey are.
    pub fn is_like(&self, other: &Footprint) -> bool {
        let (one, other) = (&self.grid, &other.grid);
        (&one.crs, one.is_bytes) == (&other.crs, other.is_bytes)
            && (one.placement.pixel_height / other.placement.pixel_height - 1.0).abs() < 0.01
    }

    fn cell_metres(&self) -> f64 {
        let is_degrees = self.grid.crs.as_ref().is_some_and(|crs| crs.is_degrees());
        self.grid.placement.pixel_height.abs() * if is_degrees { 111e3 } else { 1.0 }
    }

    /// The value at a point. Zero gives `None`, since one file may have it where another has the sea's bed.
    fn value_at(&self, (x, y): (f64, f64)) -> Result<Option<f32>> {
        let projected = self
            .projection
            .as_ref()
            .map_or(Some((x, y)), |projection| projection.project(LatLon { lat: y, lon: x }));
        let cell = projected.and_then(|(x, y)| self.grid.placement.geo_to_pixel(x, y));
        let cell = cell.map(|(x, y)| (x as i32, y as i32)).filter(|&(x, y)| self.grid.whole().has(x, y));
        let Some((left, top)) = cell else { return Ok(None) };
        Ok(self.grid.read(Window { left, top, width: 1, height: 1 })?.pop().filter(|value| value.is_normal()))
    }

    /// Whether both have much the same numbers where they overlap.
    pub fn agrees_with(&self, other: &Footprint) -> Result<bool> {
        let Bounds { west, south, east, north } = shared(self.bounds, other.bounds);
        let most = AGREEMENT.0 + AGREEMENT.1 * self.cell_metres().max(other.cell_metres());
        let along =
            |from: f64, to: f64, look| from + (to - from) * (f64::from(look) + 0.5) / f64::from(LOOKS);
        let mut lead = 0;
        for (across, down) in (Window { left: 0, top: 0, width: LOOKS, height: LOOKS }).cells() {
            let point = (along(west, east, across), along(south, north, down));
            if let (Some(value), Some(others)) = (self.value_at(point)?, other.value_at(point)?) {
                lead += if f64::from(value - others).abs() <= most { 1 } else { -1 };
            }
        }
        Ok(lead >= 0)
    }
}
