//! Files that are small, or that pack well, and hold far more than real data does.

use super::*;

const XML: &str = r#"<osm><node id="1" lat="50.005" lon="10.005"/>"#;
const JSON: &str = r#"{"elements": [{"type": "node", "id": 1, "lat": 50.005, "lon": 10.005},"#;

fn binary_of(blocks: &[Vec<u8>]) -> Vec<u8> {
    let blobs = blocks.iter().flat_map(|block| blob("OSMData", block.clone(), true));
    blob("OSMHeader", Vec::new(), true).into_iter().chain(blobs).collect()
}

/// Dense nodes, all at one spot in the area, with ids from 1. Each has the same indices of keys and values.
fn dense(count: usize, tags: &[u8]) -> Vec<u8> {
    let spot = |number| steps_field(number, std::iter::repeat_n(50, count));
    let tags = field(10, [tags, &[0]].concat().repeat(count));
    field(2, [steps_field(1, 1..=count as i64), spot(8), spot(9), tags].concat())
}

/// A way that repeats the first node `nodes` times.
fn way(id: i64, nodes: usize) -> Vec<u8> {
    field(3, Way { id, node_steps: steps(std::iter::repeat_n(1, nodes)), ..Way::default() }.encode_to_vec())
}

/// A relation that repeats the first way `members` times, with the first two words as its tag.
fn relation(id: i64, members: usize) -> Vec<u8> {
    let (member_steps, roles) = (steps(std::iter::repeat_n(1, members)), vec![0; members]);
    let member_kinds = vec![WAY_MEMBER; members];
    field(
        4,
        Relation { id, keys: vec![1], values: vec![2], roles, member_steps, member_kinds }.encode_to_vec(),
    )
}

#[track_caller]
fn assert_refused(what: &str, bytes: impl AsRef<[u8]>, cause: &str) {
    let refusal = extract(bytes).err().unwrap_or_else(|| panic!("{what} is accepted"));
    assert!(refusal.contains(cause), "{what}: {refusal}");
}

#[test]
fn no_part_of_a_text_is_without_bound() {
    let xml_cases = [
        (r#"<node id="2" lat="50" lon="10"><tag k="name" v=""#, "a", 2_000_000, r#""/></node>"#),
        ("", " ", 2_000_000, ""),
        ("<!--", "a", 2_000_000, "-->"),
        (r#"<way id="2">"#, r#"<nd ref="1"/>"#, 100_001, "</way>"),
        (r#"<way id="2">"#, r#"<tag k="a" v="b"/>"#, 5_001, "</way>"),
        (r#"<relation id="2">"#, r#"<member type="node" ref="1"/>"#, 50_001, "</relation>"),
        (r#"<relation id="2"><member type="node" ref="1">"#, "<nd/>", 1_000_001, "</member></relation>"),
        ("", "<a>", 100, &"</a>".repeat(100)),
        ("", &format!("<note>{}</note>", "a".repeat(100_000)), 700, ""),
    ];
    let json_cases = [
        (r#"{"tags": {"name": ""#, "a", 2_000_000, r#""}}"#),
        ("", " ", 2_000_000, "{}"),
        (r#"{"other": ["#, "1,", 1_000_000, "1]}"),
        (r#"{"type": "way", "nodes": ["#, "1,", 100_000, "1]}"),
        (r#"{"geometry": ["#, "null,", 1_000_000, "null]}"),
        (r#"{"members": ["#, r#"{"members": [{}]},"#, 25_000, "{}]}"),
        (r#"{"tags": {"#, r#""a": "b","#, 5_000, r#""a": "b"}}"#),
    ];
    for (start, cases, end) in [(XML, &xml_cases[..], "</osm>"), (JSON, &json_cases, "]}")] {
        for (before, part, count, after) in cases {
            let text = [start, before, &part.repeat(*count), after, end].concat();
            assert_refused(&format!("{before}{part:.40}"), text, "far larger than any");
        }
    }
}

#[test]
fn no_part_of_a_binary_file_is_without_bound() {
    let words = ["", "type", "multipolygon"];
    for (what, blocks) in [
        ("a way", vec![block(&words, way(1, 100_001))]),
        ("a relation", vec![block(&words, relation(1, 50_001))]),
        ("a node's tags", vec![block(&words, dense(1, &[1, 2].repeat(5_001)))]),
        ("a way's keys", vec![block(&words, field(3, field(2, vec![1; 2_000_000])))]),
        ("the strings", vec![field(1, field(1, "").repeat(2_000_001))]),
    ] {
        assert_refused(what, binary_of(&blocks), "far larger than any");
    }
    let padding = blob("OSMData", field(99, vec![0; 30_000_000]), true);
    assert_refused("padding", [binary_of(&[]), padding.repeat(10)].concat(), "far larger than any");
}

#[test]
fn a_small_file_cannot_fill_the_memory_with_many_elements() {
    let long = "a".repeat(255);
    let words = ["", "type", "multipolygon", "name", &long];
    let many = |count, one: &dyn Fn(i64) -> Vec<u8>| Vec::from_iter((1..=count).flat_map(one));
    for (what, group) in [
        ("tags", dense(5_000, &[3, 4].repeat(100))),
        ("ways", [dense(1, &[]), many(70, &|id| way(id, 100_000))].concat()),
        ("members", [dense(1, &[]), way(1, 1), many(140, &|id| relation(id, 50_000))].concat()),
        (
            "one way in many relations",
            [dense(1, &[]), way(1, 100_000), many(70, &|id| relation(id, 1))].concat(),
        ),
    ] {
        assert_refused(what, binary_of(&[block(&words, group)]), "MB of memory");
    }
}

#[test]
fn a_zip_is_refused_by_the_size_that_it_states() {
    let mut zip = zipped(&[("a.osm", xml(&elements()).into_bytes())]);
    let directory = zip.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
    zip[directory + 24..][..4].copy_from_slice(&4_100_000_000u32.to_le_bytes());
    assert_refused("the zip", zip, "4 GB unpacked");
}

#[test]
fn the_largest_real_elements_are_read() {
    let corners = vec![json!({"lat": 50.005, "lon": 10.005}); 2_000];
    let members: Vec<_> =
        (1..=100).map(|id| json!({"type": "way", "ref": id, "geometry": corners})).collect();
    let tags: serde_json::Map<_, _> =
        (0..1_000).map(|number| (format!("name:{number}"), "a".into())).collect();
    let border = json!({"type": "relation", "id": 1, "members": members, "tags": tags});
    assert_eq!(extract(json!({"elements": vec![border; 6]}).to_string()).err(), None);
    // Some programs fill a block to the format's limit.
    let large = [field(99, vec![0; 30_000_000]), block(&["", "name", "a"], dense(3, &[1, 2]))].concat();
    assert_eq!(extract(binary_of(&[large])).unwrap().features.len(), 3);
    let features = vec![json!({"geometry": corners}); 30];
    assert_refused("GeoJSON", json!({"features": features}).to_string(), "GeoJSON");
}
