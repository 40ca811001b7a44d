//! How a map's columns lie on the Earth.

use super::{Bounds, LatLon, Projection, unwrapped};
use proj_core::{CrsDef, LinearUnit, ProjectedCrsDef, ProjectionMethod, datum};
use serde::{Deserialize, Serialize};

/// The flat surface, in metres, that a map is cut from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Plane {
    /// A file's own metres, which are nowhere in particular.
    Unplaced,
    /// Transverse Mercator around a point: true in shape everywhere, and in scale and north near the point.
    Local(LatLon),
    /// Evenly spaced degrees, true at one point, for more of the Earth than can be laid flat.
    Global(LatLon),
}

/// Columns on a plane.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub plane: Plane,
    /// Where the map's north-west corner is on the plane.
    pub corner: (f64, f64),
    /// Metres in a column.
    pub scale: f64,
}

impl Frame {
    /// Columns and rows count from the corner, so a column's centre is at a half.
    pub fn metres(&self, (column, row): (f64, f64)) -> (f64, f64) {
        (self.corner.0 + column * self.scale, self.corner.1 - row * self.scale)
    }

    pub fn cell(&self, (x, y): (f64, f64)) -> (f64, f64) {
        ((x - self.corner.0) / self.scale, (self.corner.1 - y) / self.scale)
    }

    /// The degrees around so many columns and rows. `None` for a plane that is nowhere in particular.
    pub fn degrees(&self, size: (i32, i32)) -> Option<Bounds> {
        let (Plane::Local(centre) | Plane::Global(centre)) = self.plane else { return None };
        let (bearings, halves) = (Bearings::new(self.plane), [0.0, 0.5, 1.0]);
        let points = halves
            .iter()
            .flat_map(|across| halves.map(|down| (across * f64::from(size.0), down * f64::from(size.1))));
        let places = points.filter_map(|point| bearings.to_degrees(self.metres(point)));
        Bounds::around(places.map(|place| (unwrapped(place.lon, centre.lon), place.lat)))
    }
}

/// Converts between a plane and degrees.
pub struct Bearings {
    plane: Plane,
    local: Option<Projection>,
}

impl Bearings {
    pub fn new(plane: Plane) -> Bearings {
        let local = |centre: LatLon| {
            let (lon0, lat0) = (unwrapped(centre.lon, 0.0), centre.lat);
            let method = ProjectionMethod::TransverseMercator {
                lon0,
                lat0,
                k0: 1.0,
                false_easting: 0.0,
                false_northing: 0.0,
            };
            Projection::on_own_datum(CrsDef::Projected(ProjectedCrsDef::new(
                0,
                datum::WGS84,
                method,
                LinearUnit::metre(),
                "",
            )))
            .ok()
        };
        Bearings { plane, local: if let Plane::Local(centre) = plane { local(centre) } else { None } }
    }

    pub fn to_degrees(&self, (x, y): (f64, f64)) -> Option<LatLon> {
        let Plane::Global(centre) = self.plane else { return self.local.as_ref()?.to_degrees((x, y)) };
        let (across, along) = centre.metres_in_a_degree();
        Some(LatLon { lat: centre.lat + y / along, lon: unwrapped(centre.lon + x / across, 0.0) })
            .filter(|point| point.lat.abs() <= 90.0 && point.lon.is_finite())
    }

    pub fn to_metres(&self, point: LatLon) -> Option<(f64, f64)> {
        let Plane::Global(centre) = self.plane else { return self.local.as_ref()?.project(point) };
        let (across, along) = centre.metres_in_a_degree();
        Some(((unwrapped(point.lon, centre.lon) - centre.lon) * across, (point.lat - centre.lat) * along))
    }
}
