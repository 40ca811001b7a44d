//! Towers, chimneys and tanks, which are often mapped without being called buildings.

use imagemap_building::Purpose;
use imagemap_formats::osm::{Feature, Tags};
use std::f32::consts::TAU;

/// Corners of the ring that stands for one that is mapped as a point.
const CORNERS: u8 = 12;

#[derive(Clone, Copy)]
pub struct Landmark {
    values: &'static str,
    pub purpose: Purpose,
    /// A word for its material.
    pub walls: &'static str,
    /// Its usual height and diameter, in metres.
    pub height: f32,
    diameter: f32,
}

const fn landmark(
    values: &'static str,
    purpose: Purpose,
    walls: &'static str,
    height: f32,
    diameter: f32,
) -> Landmark {
    Landmark { values, purpose, walls, height, diameter }
}

const LANDMARKS: [Landmark; 8] = [
    landmark("chimney", Purpose::Monument, "brick", 30.0, 3.0),
    landmark("storage_tank gasometer digester", Purpose::Monument, "metal", 10.0, 8.0),
    landmark("silo", Purpose::Monument, "metal", 18.0, 6.0),
    landmark("cooling_tower", Purpose::Monument, "concrete", 60.0, 40.0),
    landmark("obelisk", Purpose::Monument, "sandstone", 15.0, 2.0),
    landmark("lighthouse", Purpose::Tower, "plaster", 18.0, 6.0),
    landmark("water_tower", Purpose::Tower, "brick", 27.0, 8.0),
    landmark("tower windmill", Purpose::Tower, "stone", 18.0, 5.0),
];

impl Landmark {
    pub fn of(tags: &Tags) -> Option<Landmark> {
        LANDMARKS
            .into_iter()
            .find(|landmark| tags.is("man_made", landmark.values) || tags.is("building", landmark.values))
    }
}

pub fn is_landmark(tags: &Tags) -> bool {
    Landmark::of(tags).is_some()
}

/// Gives a ring to each that is mapped as a point. `scale` is the metres in a column.
pub fn outline_landmarks(features: &mut [Feature], scale: f32) {
    for Feature { tags, point, rings, .. } in features {
        let (Some([x, y]), Some(landmark)) = (*point, point.and_then(|_| Landmark::of(tags))) else {
            continue;
        };
        // A tower of which nothing else is known is mostly a mast or a floodlight.
        if tags.is("man_made", "tower") && !tags.has("height") || tags.is("location", "roof rooftop") {
            continue;
        }
        let radius = (tags.metres("diameter").unwrap_or(landmark.diameter) / scale / 2.0)
            .max(crate::geometry::THINNEST);
        let angles = (0..CORNERS).map(|corner| f32::from(corner) * TAU / f32::from(CORNERS));
        rings.push(angles.map(|angle| [x + radius * angle.cos(), y + radius * angle.sin()]).collect());
    }
}
