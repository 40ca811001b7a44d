//! Chooses the rectangle of ground that becomes the map.

use super::sources::Located;
use imagemap_base::message::{Result, message};
use imagemap_model::earth::Bounds;
use imagemap_model::earth::{Bearings, Frame, LatLon, Plane, unwrapped};
use imagemap_model::margin::margin_of;
use imagemap_model::request::{Crop, Request};
use imagemap_model::terrain::Window;

/// Degrees of arc beyond which a region cannot be laid flat.
const WIDEST_LOCAL: f64 = 40.0;

fn pole_in(located: &Located) -> Option<LatLon> {
    let layer = &located.layer;
    let projection =
        located.projection.as_ref().filter(|_| !layer.crs.as_ref().is_some_and(|crs| crs.is_degrees()))?;
    [90.0, -90.0].into_iter().map(|lat| LatLon { lat, lon: 0.0 }).find(|&pole| {
        let cell = projection.project(pole).and_then(|(x, y)| layer.placement.geo_to_pixel(x, y));
        cell.is_some_and(|(column, row)| layer.extent.has(column as i32, row as i32))
    })
}

/// Longitudes run on past 180°, so that west is less than east. `None` if the layers have no place.
pub fn degrees_of(layers: &[Located]) -> Option<Bounds> {
    let middle = |located: &Located| {
        located.projection.as_ref()?.to_degrees(Located::coordinates(&located.layer, (0.5, 0.5)))
    };
    let (first, mut points) = (middle(&layers[0])?, Vec::new());
    for located in layers {
        let (projection, layer_bounds) =
            (located.projection.as_ref()?, unwrapped(middle(located)?.lon, first.lon));
        let centre = Located::coordinates(&located.layer, (0.5, 0.5));
        let is_degrees = located.layer.crs.as_ref().is_some_and(|crs| crs.is_degrees());
        points.extend(located.outline().filter_map(|at| {
            let point = projection.to_degrees(at)?;
            Some((
                unwrapped(point.lon, if is_degrees { layer_bounds + at.0 - centre.0 } else { layer_bounds }),
                point.lat,
            ))
        }));
        points.extend(
            pole_in(located)
                .into_iter()
                .flat_map(|pole| [(layer_bounds - 180.0, pole.lat), (layer_bounds + 180.0, pole.lat)]),
        );
    }
    let bounds = Bounds::around(points)?;
    let excess = (bounds.east - bounds.west - 360.0).max(0.0) / 2.0;
    Some(Bounds { west: bounds.west + excess, east: bounds.east - excess, ..bounds })
}

fn cropped(whole: Bounds, crop: Crop, name: &str) -> Result<Bounds> {
    let wanted = crop.bounds();
    let turn = unwrapped(wanted.middle().lon, whole.middle().lon) - wanted.middle().lon;
    let (west, east) = match whole.east - whole.west > 359.0 {
        true => (wanted.west, wanted.east),
        false => ((wanted.west + turn).max(whole.west), (wanted.east + turn).min(whole.east)),
    };
    let shared =
        Bounds { west, south: wanted.south.max(whole.south), east, north: wanted.north.min(whole.north) };
    if shared.west >= shared.east || shared.south >= shared.north {
        return Err(message!(
            "That area lies outside @1, which covers bbox=@2. In bbox= longitude comes first, and in around= latitude does.",
            name,
            whole.as_typed()
        ));
    }
    Ok(shared)
}

/// Refuses an extract of another place in its own words, since the user has typed no crop.
pub fn shared(layers: &[Located], extract: Crop, (elevation, osm): (&str, &str)) -> Result<Crop> {
    match degrees_of(layers) {
        None => Err(message!(
            "@1 has no coordinate system, so @2 cannot be laid over it. Add crs=EPSG:N.",
            elevation,
            osm
        )),
        Some(whole) if cropped(whole, extract, elevation).is_err() => Err(message!(
            "The streets lie elsewhere: @1 covers bbox=@2, and @3 covers bbox=@4. Download both for the same area.",
            osm,
            extract.bounds().as_typed(),
            elevation,
            whole.as_typed()
        )),
        Some(_) => Ok(extract),
    }
}

/// The plane, and the map's extent on it.
fn extent(layers: &[Located], crop: Option<Crop>, name: &str) -> Result<(Plane, Option<Bounds>)> {
    let Some(whole) = degrees_of(layers) else {
        if crop.is_some() {
            return Err(message!(
                "@1 has no coordinate system, so it cannot be cropped by degrees. Add crs=EPSG:N.",
                name
            ));
        }
        return Ok((Plane::Unplaced, Bounds::around(layers.iter().flat_map(Located::outline))));
    };
    let degrees = crop.map_or(Ok(whole), |crop| cropped(whole, crop, name))?;
    let (middle, pole) = (degrees.middle(), pole_in(&layers[0]).filter(|_| crop.is_none()));
    let is_global =
        pole.is_none() && (degrees.north - degrees.south).max(degrees.east - degrees.west) > WIDEST_LOCAL;
    if is_global {
        let (across, along) = middle.metres_in_a_degree();
        let (x, y) = ((degrees.east - middle.lon) * across, (degrees.north - middle.lat) * along);
        return Ok((Plane::Global(middle), Bounds::around([(-x, -y), (x, y)])));
    }
    let plane = Plane::Local(pole.unwrap_or(middle));
    let points: Vec<_> = match crop {
        Some(_) => {
            let (sides, ends) = ([degrees.west, degrees.east], [degrees.south, degrees.north]);
            [sides.map(|lon| LatLon { lon, ..middle }), ends.map(|lat| LatLon { lat, ..middle })].concat()
        }
        None => layers
            .iter()
            .flat_map(|located| {
                located.outline().filter_map(|at| located.projection.as_ref()?.to_degrees(at))
            })
            .collect(),
    };
    let bearings = Bearings::new(plane);
    Ok((plane, Bounds::around(points.into_iter().filter_map(|point| bearings.to_metres(point)))))
}

/// To two figures.
pub fn rounded_up(number: f64) -> f64 {
    let step = 10f64.powi(number.log10().floor() as i32 - 1);
    format!("{:.1e}", (number / step).ceil() * step).parse().unwrap_or(number)
}

/// The frame and the size of the map. `room` is the most columns that the world has for it, each way.
pub fn lay_out(
    layers: &[Located],
    (request, crop): (&Request, Option<Crop>),
    room: (i32, i32),
    name: &str,
) -> Result<(Frame, (i32, i32))> {
    let (plane, bounds) = extent(layers, crop, name)?;
    let bounds = bounds.ok_or_else(|| {
        message!("The position of @1 is not on the Earth. Name its coordinate system with crs=EPSG:N.", name)
    })?;
    let (width, length) = (bounds.east - bounds.west, bounds.north - bounds.south);
    let scale = request.scale_for(width.max(length));
    let (columns, rows) = ((width / scale).round().max(1.0), (length / scale).round().max(1.0));
    if !(columns <= room.0.into() && rows <= room.1.into() && scale.is_normal()) {
        return Err(message!(
            "The map would be @1 × @2 nodes, which does not fit in this world. Use scale=@3 or more, or crop it with around=LAT,LON km=N.",
            columns,
            rows,
            rounded_up((width / f64::from(room.0)).max(length / f64::from(room.1)))
        ));
    }
    let corner = (
        (bounds.west + bounds.east - columns * scale) / 2.0,
        (bounds.south + bounds.north + rows * scale) / 2.0,
    );
    Ok((Frame { plane, corner, scale }, (columns as i32, rows as i32)))
}

/// Metres that the files have to the west, east, north and south of a crop.
pub fn spare_around(layers: &[Located], crop: Option<Crop>) -> [f64; 4] {
    let spare = || {
        let (crop, whole) = (crop?, degrees_of(layers)?);
        let crop_bounds = cropped(whole, crop, "").ok()?;
        let (across, along) = crop_bounds.middle().metres_in_a_degree();
        let goes_round = whole.east - whole.west > 359.0 && crop_bounds.east - crop_bounds.west < 180.0;
        let sideways = |degrees: f64| across * if goes_round { 90.0 } else { degrees };
        Some([
            sideways(crop_bounds.west - whole.west),
            sideways(whole.east - crop_bounds.east),
            (whole.north.min(90.0) - crop_bounds.north) * along,
            (crop_bounds.south - whole.south.max(-90.0)) * along,
        ])
    };
    spare().unwrap_or_default()
}

/// The map's columns, with as much of its margin as there is to spare.
pub fn with_surroundings(map: Window, spare: [f64; 4], scale: f64, cover_cell: f64) -> Window {
    let margin = margin_of((map.width, map.height), scale, cover_cell);
    let [west, east, north, south] = spare.map(|metres| (metres.clamp(0.0, margin) / scale) as i32);
    Window { left: -west, top: -north, width: map.width + west + east, height: map.height + north + south }
}
