//! Named points, from GPX or GeoJSON.

use crate::raster::text;
use imagemap_base::files::Source;
use imagemap_base::message::{Message, Result, message};
use imagemap_model::earth::LatLon;
use roxmltree::{Document, Node};
use serde_json::Value;
use std::io::Read;

/// `mod/shared/class/marks.lua` has the same two limits.
const MOST_POINTS: usize = 200;
const MOST_LETTERS: usize = 60;
/// A recorded track in the same file takes a few.
const MOST_MEGABYTES: u64 = 16;
/// The properties or tags in which programs keep a point's name, the best first.
const NAMES: [&str; 6] = ["name", "title", "label", "text", "desc", "description"];

#[derive(Debug, PartialEq)]
pub struct Waypoint {
    /// One line. It is empty for a point with no name.
    pub name: String,
    pub point: LatLon,
}

impl Waypoint {
    fn new(name: Option<String>, lat: Option<f64>, lon: Option<f64>) -> Option<Waypoint> {
        let name = name.unwrap_or_default().replace(char::is_control, " ");
        let name = Vec::from_iter(name.split_whitespace()).join(" ").chars().take(MOST_LETTERS).collect();
        Some(Waypoint { name, point: LatLon { lat: lat?, lon: lon? } })
    }
}

/// The waypoints, or else the named points of its routes and tracks, or else all those of its routes.
fn of_gpx(document: &Document) -> Vec<Waypoint> {
    let waypoint = |node: Node| {
        let child = |key| node.children().find(|child| child.tag_name().name() == key)?.text();
        let name = NAMES.into_iter().filter_map(child).find(|name| !name.trim().is_empty());
        let degrees = |key| node.attribute(key)?.trim().replace(',', ".").parse().ok();
        Waypoint::new(name.map(String::from), degrees("lat"), degrees("lon"))
    };
    let all = |tags: &[&str]| {
        let nodes = document.descendants().filter(|node| tags.contains(&node.tag_name().name()));
        Vec::from_iter(nodes.filter_map(waypoint))
    };
    let named = all(&["rtept", "trkpt"]).into_iter().filter(|point| !point.name.is_empty()).collect();
    [all(&["wpt"]), named, all(&["rtept"])].into_iter().find(|points| !points.is_empty()).unwrap_or_default()
}

fn of_geojson(value: &Value, name: Option<String>) -> Vec<Waypoint> {
    let property = |key: &str| match value["properties"]
        .as_object()?
        .iter()
        .find(|pair| pair.0.eq_ignore_ascii_case(key))?
        .1
    {
        Value::String(text) if !text.trim().is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    let (name, list) =
        (NAMES.into_iter().find_map(property).or(name), |key| value[key].as_array().into_iter().flatten());
    let point = |at: &Value| Waypoint::new(name.clone(), at[1].as_f64(), at[0].as_f64());
    match value["type"].as_str() {
        Some("Point") => Vec::from_iter(point(&value["coordinates"])),
        Some("MultiPoint") => list("coordinates").filter_map(point).collect(),
        Some("Feature") => of_geojson(&value["geometry"], name),
        _ => list("features")
            .chain(list("geometries"))
            .flat_map(|inner| of_geojson(inner, name.clone()))
            .collect(),
    }
}

fn parse(text: &str, name: &str) -> Result<Vec<Waypoint>> {
    let damaged = |cause: &dyn std::fmt::Display| -> Message {
        message!(
            "@1 cannot be read as GPX or GeoJSON (@2). Export it again in one of those formats.",
            name,
            cause
        )
    };
    let points = match text.trim_start() {
        xml if xml.starts_with('<') => {
            let document = Document::parse(xml).map_err(|cause| damaged(&cause))?;
            let root = document.root_element().tag_name().name();
            if root != "gpx" {
                return Err(damaged(&root));
            }
            of_gpx(&document)
        }
        json => of_geojson(&serde_json::from_str(json).map_err(|cause| damaged(&cause))?, None),
    };
    if points.is_empty() {
        Err(message!(
            "@1 has no points to mark, and a line or a track gives none. Add a waypoint for each stop.",
            name
        ))
    } else if points.len() > MOST_POINTS {
        Err(message!("@1 has more than @2 points. Keep only the stops of the trail.", name, MOST_POINTS))
    } else if !points.iter().all(|found| found.point.lat.abs() <= 90.0 && found.point.lon.abs() <= 360.0) {
        Err(message!("@1 does not have its points in degrees. Export it again in WGS 84 (EPSG:4326).", name))
    } else {
        Ok(points)
    }
}

pub fn read(source: &Source) -> Result<Vec<Waypoint>> {
    let (mut text, most) = (String::new(), MOST_MEGABYTES << 20);
    let read = text::open(source)?.take(most).read_to_string(&mut text);
    match read {
        Ok(bytes) if (bytes as u64) < most => parse(&text, &source.name),
        Ok(_) => Err(message!("@1 has over @2 MB. Export only its waypoints.", source.name, MOST_MEGABYTES)),
        Err(error) => Err(message!("@1 cannot be read: @2.", source.name, error)),
    }
}

/// Whether a file is meant to have some, going by its name. Overpass writes `.json` too.
pub fn are_in(source: &Source) -> bool {
    matches!(source.extension().as_str(), "gpx" | "geojson")
        || source.extension() == "json" && read(source).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_save_a_trail_gives_its_stops() {
        let stops = |tag: &str| {
            format!(
                r#"<{tag} lat="49.5" lon="11,25"><name> Mill &amp;
                weir</name></{tag}><{tag} lon="11.5" lat="49.75"><ele/><name/><desc><![CDATA[<2>]]></desc></{tag}>"#
            )
        };
        let track = r#"<trk><name>Walk</name><trkseg><trkpt lat="1" lon="2"/></trkseg></trk>"#;
        let feature = |properties: &str, geometry: &str| {
            format!(r#"{{"type":"Feature","properties":{properties},"geometry":{geometry}}}"#)
        };
        let features = [
            feature(r#"{"NAME":"Mill &\u001bweir"}"#, r#"{"type":"Point","coordinates":[11.25,49.5,300]}"#),
            feature("null", r#"{"type":"LineString","coordinates":[[1,2],[3,4]]}"#),
            feature("{}", "null"),
            feature(
                r#"{"name":null,"title":"<2>"}"#,
                r#"{"type":"MultiPoint","coordinates":[[11.5,49.75]]}"#,
            ),
        ];
        for text in [
            format!(
                r#"<?xml version="1.0"?><gpx xmlns="http://www.topografix.com/GPX/1/1">{track}{}</gpx>"#,
                stops("wpt")
            ),
            format!(r#" <gpx><rte><rtept lat="1" lon="2"/>{}</rte></gpx>"#, stops("rtept")),
            format!(r#"{{"type":"FeatureCollection","features":[{}]}}"#, features.join(",")),
        ] {
            let found = parse(&text, "a")
                .unwrap()
                .into_iter()
                .map(|stop| (stop.name, stop.point.lat, stop.point.lon));
            assert_eq!(
                Vec::from_iter(found),
                [("Mill & weir".into(), 49.5, 11.25), ("<2>".into(), 49.75, 11.5)]
            );
        }
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (text, cause) in [
            (
                r#"<gpx><trk><trkseg><trkpt lat="1" lon="2"/></trkseg></trk></gpx>"#.into(),
                "a track gives none",
            ),
            (r#"{"type":"Point","coordinates":[684000,5514000]}"#.into(), "WGS 84"),
            ("<kml/>".into(), "GPX or GeoJSON (kml)"),
            ("<gpx><wpt".into(), "GPX or GeoJSON"),
            (format!("<gpx>{}</gpx>", r#"<wpt lat="1" lon="2"/>"#.repeat(201)), "more than 200"),
        ] {
            let refusal = parse(&text, "a").unwrap_err().to_string();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}
