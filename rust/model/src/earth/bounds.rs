//! A rectangle on the Earth, or on a plane.

use super::{LatLon, unwrapped};

/// In metres or degrees.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub west: f64,
    pub south: f64,
    pub east: f64,
    pub north: f64,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = (f64, f64)>) -> Option<Bounds> {
        let point = |(x, y)| Bounds { west: x, south: y, east: x, north: y };
        points.into_iter().map(point).reduce(|one, other| Bounds {
            west: one.west.min(other.west),
            south: one.south.min(other.south),
            east: one.east.max(other.east),
            north: one.north.max(other.north),
        })
    }

    pub fn grown(self, by: f64) -> Bounds {
        Bounds { west: self.west - by, south: self.south - by, east: self.east + by, north: self.north + by }
    }

    /// Of bounds in degrees.
    pub fn grown_by_metres(self, metres: f64) -> Bounds {
        let (across, along) = self.middle().metres_in_a_degree();
        let (x, y) = ((metres / across).min(1.0), metres / along);
        Bounds { west: self.west - x, south: self.south - y, east: self.east + x, north: self.north + y }
    }

    /// Of bounds in degrees: their width and length through the middle.
    pub fn metres(self) -> [f64; 2] {
        let (across, along) = self.middle().metres_in_a_degree();
        [(self.east - self.west) * across, (self.north - self.south) * along]
    }

    pub fn middle(self) -> LatLon {
        LatLon { lat: (self.south + self.north) / 2.0, lon: (self.west + self.east) / 2.0 }
    }

    /// Of bounds in degrees: the part that they share, if they so much as touch.
    pub fn overlap(self, other: Bounds) -> Option<Bounds> {
        let turn = unwrapped(other.middle().lon, self.middle().lon) - other.middle().lon;
        let (west, east) = (self.west.max(other.west + turn), self.east.min(other.east + turn));
        let (south, north) = (self.south.max(other.south), self.north.min(other.north));
        (west <= east && south <= north).then_some(Bounds { west, south, east, north })
    }

    /// As `bbox=` takes them.
    pub fn as_typed(self) -> String {
        let near = |lon: f64| if lon.abs() > 180.0 { unwrapped(lon, 0.0) } else { lon };
        format!("{:.3},{:.3},{:.3},{:.3}", near(self.west), self.south, near(self.east), self.north)
    }
}
