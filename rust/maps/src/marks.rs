//! Puts the points of `marks=` on a map.

use imagemap_base::files::Source;
use imagemap_base::geometry::pos;
use imagemap_base::message::{Message, Result, message};
use imagemap_formats::waypoints::{self, Waypoint};
use imagemap_model::earth::{Bearings, LatLon};
use imagemap_model::map::{Map, Mark};
use imagemap_model::terrain::{TerrainSource, Window};

/// Returns a note if some of them are off the map.
pub fn add(file: &Source, map: &mut Map, terrain: &dyn TerrainSource) -> Result<Option<Message>> {
    let (points, place) =
        (waypoints::read(file)?, map.place.as_ref().ok_or_else(|| Message::bug("marks on no place"))?);
    let bearings = Bearings::new(place.frame.plane);
    let cell = |point: LatLon| {
        let (column, row) = place.frame.cell(bearings.to_metres(point)?);
        Some((column.floor() as i32, row.floor() as i32))
            .filter(|cell| Window::of_size(terrain.size()).has(cell.0, cell.1))
    };
    for (number, Waypoint { name, point }) in (1..).zip(&points) {
        let Some(cell) = cell(*point) else { continue };
        let column = terrain.columns(Window::of_cell(cell))?[0];
        let feet = pos(map.bounds.min.x + cell.0, map.sealevel + column.top() + 1, map.bounds.max.z - cell.1);
        let text = if name.is_empty() { format!("{number}") } else { name.clone() };
        map.marks.extend(column.is_present().then_some(Mark { text, feet }));
    }
    let is_swapped =
        || points.iter().any(|found| cell(LatLon { lat: found.point.lon, lon: found.point.lat }).is_some());
    match (map.marks.len(), points.len() - map.marks.len()) {
        (0, _) if is_swapped() => {
            Err(message!("@1 has latitude and longitude the wrong way round. Export it again.", file.name))
        }
        (0, _) => Err(message!(
            "None of the points of @1 lies on the map. Check that both are of the same place.",
            file.name
        )),
        (_, 0) => Ok(None),
        (_, left_out) => Ok(Some(message!(
            "Points of @1 that are off the map were left out: @2 in all.",
            file.name,
            left_out
        ))),
    }
}
