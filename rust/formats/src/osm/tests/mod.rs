//! One small place, in each of the ways that it can be written.

mod binary;
mod limits;

use super::*;
use crate::raster::tests::{gzipped, zipped};
use pbf::messages::{BlobHeader, Node, Relation, Units, WAY_MEMBER, Way};
use prost::Message as _;
use serde_json::json;
use std::collections::BTreeSet;
use std::io::Write;

const AREA: Bounds = Bounds { west: 10.0, south: 50.0, east: 10.01, north: 50.01 };

fn with_file<T>(
    bytes: impl AsRef<[u8]>,
    work: impl Fn(&Source) -> Result<T>,
) -> std::result::Result<T, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    work(&Source { path: file.path().into(), name: "a.osm".into() }).map_err(|refusal| refusal.to_string())
}

fn extract(bytes: impl AsRef<[u8]>) -> std::result::Result<Extract, String> {
    let locate =
        |at: LatLon| Some([at.lon - 10.0, at.lat - 50.0].map(|degrees| (degrees * 1e4).round() as f32));
    with_file(bytes, |source| read(source, AREA, (&locate, (100, 100)), &Progress::default()))
}

/// Each feature's name, with the points of its rings.
fn shapes(bytes: impl AsRef<[u8]>) -> Vec<(String, Vec<BTreeSet<[i32; 2]>>)> {
    let ring = |ring: &Vec<Point>| ring.iter().map(|point| point.map(|axis| axis as i32)).collect();
    let features = extract(bytes).unwrap().features;
    features
        .iter()
        .map(|feature| (feature.tags.get("name").into(), feature.rings.iter().map(ring).collect()))
        .collect()
}

/// The third is far outside the area and its margin.
const NODES: [(i64, i32, i32); 7] =
    [(1, 10, 10), (2, 90, 10), (3, 900, 900), (4, 10, 90), (5, 30, 30), (6, 40, 30), (7, 30, 40)];
const WAYS: [(i64, &[i64]); 3] = [(11, &[1, 2, 3]), (12, &[1, 4, 3]), (13, &[5, 6, 7, 5])];

fn degrees(id: i64) -> (f64, f64) {
    let (_, x, y) = NODES[id as usize - 1];
    (50.0 + f64::from(y) / 1e4, 10.0 + f64::from(x) / 1e4)
}

/// Nodes, ways, and a lake with an island.
fn elements() -> Vec<String> {
    let nodes =
        NODES.map(|(id, ..)| format!(r#"<node id="{id}" lat="{}" lon="{}"/>"#, degrees(id).0, degrees(id).1));
    let way = |(id, nodes): (i64, &[i64])| {
        format!(
            r#"<way id="{id}">{}</way>"#,
            String::from_iter(nodes.iter().map(|id| format!(r#"<nd ref="{id}"/>"#)))
        )
    };
    let lake = r#"<relation id="21"><member type="way" ref="11" role="outer"/><member type="way" ref="12" role=""/>
        <member type="way" ref="13" role="inner"/><tag k="type" v="multipolygon"/><tag k="natural" v="water"/>
        <tag k="name" v="A &amp; B"/></relation>"#;
    nodes.into_iter().chain(WAYS.map(way)).chain([lake.into()]).collect()
}

fn xml(elements: &[String]) -> String {
    format!("<?xml version='1.0'?>\n<osm version='0.6'>{}</osm>", elements.join("\n"))
}

/// A field that has a length.
fn field(number: u32, bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut all = Vec::new();
    prost::encoding::bytes::encode(number, &bytes.as_ref().to_vec(), &mut all);
    all
}

/// A packed field of these numbers, delta-coded.
fn steps_field(number: u32, numbers: impl IntoIterator<Item = i64>) -> Vec<u8> {
    let mut all = Vec::new();
    prost::encoding::sint64::encode_packed(number, &steps(numbers), &mut all);
    all
}

fn steps(numbers: impl IntoIterator<Item = i64>) -> Vec<i64> {
    numbers.into_iter().scan(0, |last, number| Some(number - std::mem::replace(last, number))).collect()
}

fn blob(kind: &str, bytes: Vec<u8>, is_packed: bool) -> Vec<u8> {
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    zlib.write_all(&bytes).unwrap();
    let blob = if is_packed { field(3, zlib.finish().unwrap()) } else { field(1, bytes) };
    let header = BlobHeader { kind: kind.into(), length: blob.len() as u32 }.encode_to_vec();
    [(header.len() as u32).to_be_bytes().into(), header, blob].concat()
}

/// Positions are in ten thousandths of a degree from the area's corner.
fn block(words: &[&str], group: Vec<u8>) -> Vec<u8> {
    let units = Units { granularity: Some(100_000), lat_offset: 50_000_000_000, lon_offset: 10_000_000_000 };
    let strings: Vec<_> = words.iter().flat_map(|word| field(1, word)).collect();
    [field(1, strings), field(2, group), units.encode_to_vec()].concat()
}

/// The last node is a plain one, and the others are dense.
fn binary(is_packed: bool) -> Vec<u8> {
    let (dense, (id, lon, lat)) = (&NODES[..6], NODES[6]);
    let dense = [
        steps_field(1, dense.iter().map(|node| node.0)),
        steps_field(8, dense.iter().map(|node| node.2.into())),
        steps_field(9, dense.iter().map(|node| node.1.into())),
    ];
    let way = |(id, nodes): (i64, &[i64])| {
        field(3, Way { id, node_steps: steps(nodes.iter().copied()), ..Way::default() }.encode_to_vec())
    };
    let relation = Relation {
        id: 21,
        keys: vec![1, 3, 5, 99],
        values: vec![2, 4, 6, 2],
        roles: vec![0, 0, 0, 7],
        member_steps: steps([11, 13, 12, 13]),
        member_kinds: vec![WAY_MEMBER, 0, WAY_MEMBER, WAY_MEMBER],
    };
    let group = [
        field(1, Node { id, lat: lat.into(), lon: lon.into(), ..Node::default() }.encode_to_vec()),
        field(2, dense.concat()),
        WAYS.map(way).concat(),
        field(4, relation.encode_to_vec()),
    ];
    let words = ["", "type", "multipolygon", "natural", "water", "name", "A & B", "inner"];
    [("OSMHeader", Vec::new()), ("Other", vec![1]), ("OSMData", block(&words, group.concat()))]
        .map(|(kind, bytes)| blob(kind, bytes, is_packed))
        .concat()
}

#[test]
fn a_binary_file_that_is_cut_short_is_refused() {
    let whole = binary(true);
    for kept in [&whole[..whole.len() - 1], &whole[..20], &[&whole[..], &[0, 0]].concat()] {
        assert!(extract(kept).is_err_and(|refusal| refusal.contains("damaged or incomplete")));
    }
}

#[test]
fn every_way_of_writing_it_gives_the_same_shapes() {
    let rings =
        vec![[[10, 10], [90, 10], [900, 900], [10, 90]].into(), [[30, 30], [40, 30], [30, 40]].into()];
    let (expected, plain) = (vec![("A & B".to_owned(), rings)], xml(&elements()));
    let backwards: Vec<_> = elements().into_iter().rev().collect();
    let mut bzip = bzip2::write::BzEncoder::new(Vec::new(), Default::default());
    bzip.write_all(plain.as_bytes()).unwrap();

    let corner = |id: &i64| json!({"lat": degrees(*id).0, "lon": degrees(*id).1});
    let member = |(id, nodes): (i64, &[i64])| {
        let (role, geometry) =
            (if id == 13 { "inner" } else { "outer" }, Vec::from_iter(nodes.iter().map(corner)));
        json!({"type": "way", "ref": id, "role": role, "geometry": geometry})
    };
    let tags = json!({"type": "multipolygon", "natural": "water", "name": "A & B"});
    let with_geometry =
        json!({"elements": [{"type": "relation", "id": 21, "members": WAYS.map(member), "tags": tags}]});
    for (name, bytes) in [
        ("plain", plain.clone().into_bytes()),
        ("Windows", format!("\u{feff}{}", plain.replace('\n', "\r\n")).into()),
        ("backwards", xml(&backwards).into()),
        ("repeated", xml(&[elements(), backwards].concat()).into()),
        ("gzip", gzipped(&plain)),
        ("bzip2", bzip.finish().unwrap()),
        ("zip", zipped(&[("town/map.osm", plain.clone().into_bytes())])),
        ("pbf", binary(true)),
        ("unpacked pbf", binary(false)),
        ("out geom", with_geometry.to_string().into()),
    ] {
        assert_eq!(shapes(bytes), expected, "{name}");
    }
}

#[test]
fn what_is_missing_is_counted_and_the_rest_is_kept() {
    let mut elements = elements();
    elements.retain(|element| !element.starts_with(r#"<node id="3""#));
    elements.push(r#"<way id="14"><nd ref="1"/><nd ref="2"/><nd ref="3"/><nd ref="4"/><nd ref="5"/><tag k="highway" v="path"/></way>"#.into());
    let found = extract(xml(&elements)).unwrap();
    assert_eq!((found.broken_ways, found.broken_areas), (1, 1));
    assert_eq!((found.features[0].rings.len(), found.features[1].lines.len()), (2, 2));
}

#[test]
fn the_area_is_the_stated_one_or_else_that_of_the_buildings() {
    let west_and_north = |elements: &[String]| {
        let bounds = with_file(xml(elements), |source| extent(source, &Progress::default())).unwrap();
        [bounds.west, bounds.north].map(|degrees| (degrees * 1e3).round() / 1e3)
    };
    let mut elements = elements();
    elements[9] = elements[9].replace("</way>", r#"<tag k="building" v="yes"/></way>"#);
    assert_eq!(west_and_north(&elements), [10.003, 50.004]);
    elements.insert(0, r#"<bounds minlat="49" minlon="9" maxlat="51" maxlon="11"/>"#.into());
    assert_eq!(west_and_north(&elements), [9.0, 51.0]);
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let plain = xml(&elements());
    for (bytes, cause) in [
        (&plain[..plain.len() - 30], "damaged or incomplete"),
        ("", "it is empty"),
        ("<html><body>Too many requests</body></html>", "not OpenStreetMap data"),
        (r#"{"type": "FeatureCollection", "features": []}"#, "GeoJSON"),
        (r#"{"elements": [], "remark": "runtime error: Query timed out"}"#, "Query timed out"),
        ("<osm><remark> runtime error: out of memory </remark></osm>", "cut short"),
        ("\0\0\0\r\n\tOSMHeader\x18", "damaged or incomplete"),
    ] {
        let refusal = extract(bytes).err().expect(cause);
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(extract(r#"{"elements": [], "remark": "runtime remark: slow"}"#).is_ok());
}

#[test]
fn lengths_are_read_as_people_write_them() {
    let metres =
        |value| Tags::of(&[("height", value)]).metres("height").map(|metres| (metres * 10.0).round());
    assert_eq!(
        ["12", "12,5 m", "12.5m", "40'", "40 ft", "3;4", "tall", "-2", "0"].map(metres),
        [Some(120.0), Some(125.0), Some(125.0), Some(122.0), Some(122.0), Some(30.0), None, None, None]
    );
}
