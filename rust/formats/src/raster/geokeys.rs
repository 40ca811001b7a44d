//! The coordinate system that a GeoTIFF's keys describe.

use geotiff_core::geokeys::*;
use imagemap_model::earth::Crs;
use imagemap_model::earth::FOOT;
use proj_core::{
    CrsDef, Datum, DatumToWgs84, Ellipsoid, GeographicCrsDef, LinearUnit, ProjectedCrsDef, ProjectionMethod,
};

const USER_DEFINED: u16 = 32767;
const SEMI_MAJOR_AXIS: u16 = 2057;
const INVERSE_FLATTENING: u16 = 2059;
const LINEAR_UNIT_SIZE: u16 = 3077;

fn code(keys: &GeoKeyDirectory, key: u16) -> Option<u32> {
    keys.get_short(key).filter(|&code| code != 0 && code != USER_DEFINED).map(u32::from)
}

fn number(keys: &GeoKeyDirectory, key: u16) -> Option<f64> {
    keys.get_double(key)?.first().copied()
}

fn metres_in(unit: u32) -> Option<f64> {
    match unit {
        9001 => Some(1.0),
        9002 => Some(FOOT),
        9003 => Some(1200.0 / 3937.0),
        9036 => Some(1000.0),
        _ => None,
    }
}

pub fn has_vertical_system(keys: &GeoKeyDirectory) -> bool {
    keys.get(VERTICAL_CS_TYPE).is_some()
}

pub fn unit_of_height(keys: &GeoKeyDirectory) -> Option<f64> {
    let of_system =
        || Some(proj_core::lookup_vertical_epsg(code(keys, VERTICAL_CS_TYPE)?)?.linear_unit_to_meter());
    code(keys, VERTICAL_UNITS).and_then(metres_in).or_else(of_system)
}

/// `None` if the keys name no system. One that is named but not understood fails when it is used.
pub fn crs(keys: &GeoKeyDirectory) -> Option<Crs> {
    let is_projected = keys.get_short(GT_MODEL_TYPE) != Some(2)
        && [PROJECTED_CRS_TYPE, PROJECTION, PROJ_COORD_TRANS].iter().any(|&key| keys.get(key).is_some());
    let definition = match (is_projected, code(keys, PROJECTED_CRS_TYPE), code(keys, GEODETIC_CRS_TYPE)) {
        (true, Some(code), _) => match in_other_units(keys, code) {
            Some(changed) => Some(changed),
            None => return Some(Crs::epsg(code)),
        },
        (true, None, _) => projected(keys),
        (false, _, Some(code)) => return Some(Crs::epsg(code)),
        (false, _, None) if keys.get_short(GT_MODEL_TYPE) == Some(2) => {
            Some(CrsDef::Geographic(GeographicCrsDef::new(0, datum(keys), "degrees")))
        }
        (false, _, None) => return esri_citation(keys),
    };
    let known = definition.and_then(|definition| proj_wkt::to_wkt(&definition).ok()).map(Crs::new);
    known.or_else(|| esri_citation(keys)).or(Some(Crs::new("a projection of its own".into())))
}

fn esri_citation(keys: &GeoKeyDirectory) -> Option<Crs> {
    let citations = [PROJ_CITATION, GT_CITATION].into_iter().filter_map(|key| keys.get_ascii(key));
    citations
        .filter_map(|text| text.split_once("ESRI PE String = "))
        .map(|parts| Crs::new(parts.1.into()))
        .next()
}

fn linear_unit(keys: &GeoKeyDirectory) -> Option<LinearUnit> {
    let metres =
        code(keys, PROJ_LINEAR_UNITS).and_then(metres_in).or_else(|| number(keys, LINEAR_UNIT_SIZE))?;
    LinearUnit::from_meters_per_unit(metres).ok()
}

/// Handles state plane files, which often give the code of a system in metres, and then say that they are in feet.
fn in_other_units(keys: &GeoKeyDirectory, code: u32) -> Option<CrsDef> {
    let (named, unit) = (proj_core::lookup_epsg(code)?, linear_unit(keys)?);
    let named = named
        .as_projected()
        .filter(|named| (named.linear_unit_to_meter() - unit.meters_per_unit()).abs() > 1e-9)?;
    Some(CrsDef::Projected(ProjectedCrsDef::new(0, named.datum().clone(), named.method(), unit, "unnamed")))
}

fn datum(keys: &GeoKeyDirectory) -> Datum {
    let of_system = || Some(proj_core::lookup_epsg(code(keys, GEODETIC_CRS_TYPE)?)?.datum().clone());
    let of_ellipsoid = || {
        let ellipsoid =
            Ellipsoid::from_a_rf(number(keys, SEMI_MAJOR_AXIS)?, number(keys, INVERSE_FLATTENING)?);
        Datum::new(ellipsoid.ok()?, DatumToWgs84::Identity).ok()
    };
    let named = of_system().or_else(|| proj_core::lookup_datum_epsg(code(keys, GEODETIC_DATUM)?));
    named.or_else(of_ellipsoid).unwrap_or(proj_core::datum::WGS84)
}

fn projected(keys: &GeoKeyDirectory) -> Option<CrsDef> {
    let unit = linear_unit(keys).unwrap_or(LinearUnit::metre());
    // Writers differ in which of the keys for an origin they use.
    let first = |choices: &[u16]| choices.iter().find_map(|&key| number(keys, key));
    let (lon0, lat0) =
        (first(&[3080, 3084, 3088, 3095]).unwrap_or(0.0), first(&[3081, 3085, 3089]).unwrap_or(0.0));
    let false_easting = unit.to_meters(first(&[3082, 3086, 3090]).unwrap_or(0.0));
    let false_northing = unit.to_meters(first(&[3083, 3087, 3091]).unwrap_or(0.0));
    let (lat1, lat2) = (first(&[3078]).unwrap_or(lat0), first(&[3079, 3078]).unwrap_or(lat0));
    let k0 = first(&[3092, 3093]).unwrap_or(1.0);
    use ProjectionMethod::*;
    let method = match (keys.get_short(PROJ_COORD_TRANS), code(keys, PROJECTION)) {
        (Some(1), _) => TransverseMercator { lon0, lat0, k0, false_easting, false_northing },
        (Some(7), _) => Mercator { lon0, lat_ts: lat1, k0, false_easting, false_northing },
        (Some(8 | 9), _) => {
            LambertConformalConic { lon0, lat0, lat1, lat2, k0, false_easting, false_northing }
        }
        (Some(10), _) => LambertAzimuthalEqualArea { lon0, lat0, false_easting, false_northing },
        (Some(11), _) => AlbersEqualArea { lon0, lat0, lat1, lat2, false_easting, false_northing },
        (Some(15), _) => PolarStereographic { lon0, lat_ts: lat0, k0, false_easting, false_northing },
        (Some(16), _) => ObliqueStereographic { lon0, lat0, k0, false_easting, false_northing },
        // The UTM zones, north and south, come in the same order as WGS 84's.
        (None, Some(zone @ (16001..=16060 | 16101..=16160))) => {
            proj_core::lookup_epsg(zone + 16600)?.as_projected()?.method()
        }
        _ => return None,
    };
    Some(CrsDef::Projected(ProjectedCrsDef::new(0, datum(keys), method, unit, "unnamed")))
}
