//! Where the files of a place lie, and the square that is chosen.

use imagemap_export::roles::{Cast, Role};
use imagemap_model::earth::{Bounds, LatLon, unwrapped};
use imagemap_model::request::Crop;
use serde::{Deserialize, Serialize};

pub fn longer_side_km(area: Bounds) -> f64 {
    area.metres().into_iter().fold(0.0, f64::max) / 1000.0
}

/// Of the files that have a place on the Earth, in degrees.
pub struct Areas(Vec<(Role, Bounds)>);

impl Areas {
    pub fn of<'a>(casts: impl IntoIterator<Item = &'a Cast>) -> Areas {
        Areas(casts.into_iter().filter_map(|cast| cast.role.clone().ok().zip(cast.area)).collect())
    }

    /// Those with that role, or all.
    pub fn with(&self, role: Option<Role>) -> impl Iterator<Item = Bounds> {
        self.0.iter().filter(move |file| role.is_none_or(|role| role == file.0)).map(|file| file.1)
    }

    /// The box around all with that role.
    pub fn around(&self, role: Role) -> Option<Bounds> {
        Bounds::around(
            self.with(Some(role)).flat_map(|area| [(area.west, area.south), (area.east, area.north)]),
        )
    }

    /// What the streets and the heights both cover, or else what one of them does.
    pub fn to_build(&self) -> Option<Bounds> {
        let (heights, streets) = (self.around(Role::Elevation), self.around(Role::Osm));
        heights.zip(streets).and_then(|(heights, streets)| heights.overlap(streets)).or(heights).or(streets)
    }
}

/// The middle of the square.
#[derive(Clone, Deserialize, Serialize)]
pub struct Middle {
    pub lat: f64,
    pub lon: f64,
    pub label: Option<String>,
}

impl Middle {
    pub fn of(area: Bounds) -> Middle {
        let LatLon { lat, lon } = area.middle();
        Middle { lat, lon: unwrapped(lon, 0.0), label: None }
    }

    pub fn square(&self, km: f64) -> Bounds {
        Crop::Around(LatLon { lat: self.lat, lon: self.lon }, km).bounds()
    }

    /// With its hemispheres, a place in Antarctica is not taken for a mistake.
    pub fn as_typed(&self) -> String {
        let side = |degrees: f64, [plus, minus]: [char; 2]| {
            format!("{:.6}{}", degrees.abs(), if degrees < 0.0 { minus } else { plus })
        };
        format!("{}, {}", side(self.lat, ['N', 'S']), side(self.lon, ['E', 'W']))
    }
}
