//! As much of Overpass's language as a fetch needs: a box, a union of statements with filters on tags, and the recursion.

use regex::Regex;
use serde_json::{Value, json};
use std::collections::{HashMap, HashSet};

/// Overpass takes a query this often. It answers any more with `DUPLICATE`, and a status of success.
pub const MOST_REPEATS: usize = 3;
pub const DUPLICATE: &str = "<?xml version=\"1.0\"?><html><body><p><strong>Error</strong>: runtime error: \
    Dispatcher_Client::request_read_and_idx::duplicate_query</p></body></html>";

type Point = [f64; 2];

fn kind_of(element: &Value) -> &str {
    element["type"].as_str().unwrap()
}

fn items<'a>(element: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    element[key].as_array().into_iter().flatten()
}

/// Whether the line between two points reaches into the box between two corners.
fn crosses([from, to]: [Point; 2], [least, most]: [Point; 2]) -> bool {
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for axis in 0..2 {
        let [one, other] = [least, most].map(|corner| (corner[axis] - from[axis]) / (to[axis] - from[axis]));
        (enters, leaves) = (enters.max(one.min(other)), leaves.min(one.max(other)));
    }
    enters <= leaves
}

struct Planet<'a>(HashMap<(&'a str, i64), &'a Value>);

impl<'a> Planet<'a> {
    /// A way's nodes, or a relation's nodes and ways.
    fn parts(&self, element: &'a Value) -> Vec<&'a Value> {
        let nodes = items(element, "nodes").map(|id| ("node", id));
        let members = items(element, "members").map(|member| (kind_of(member), &member["ref"]));
        let parts = nodes.chain(members).filter(|part| part.0 != "relation");
        parts.filter_map(|(kind, id)| self.0.get(&(kind, id.as_i64()?)).copied()).collect()
    }

    fn touches(&self, element: &'a Value, corners: [Point; 2]) -> bool {
        let point = |node: &Value| ["lat", "lon"].map(|axis| node[axis].as_f64().unwrap());
        match kind_of(element) {
            "node" => crosses([point(element); 2], corners),
            "way" => {
                self.parts(element).windows(2).any(|ends| crosses([point(ends[0]), point(ends[1])], corners))
            }
            _ => self.parts(element).into_iter().any(|part| self.touches(part, corners)),
        }
    }
}

/// The reply, out of all the `elements` that there are. `None` if the query is not understood.
pub fn answer(query: &str, elements: &[Value]) -> Option<Value> {
    let frame = r"^\[out:json\](?:\[(?:timeout|maxsize):\d+\])*\[bbox:([-\d.,]+)\];\((.*);\);\(\._;>;\);out body qt;$";
    let frame = Regex::new(frame).unwrap().captures(query)?;
    let edges: Vec<f64> = frame[1].split(',').map(|edge| edge.parse().ok()).collect::<Option<_>>()?;
    let [south, west, north, east] = edges[..] else { return None };
    let boxes = if west <= east { vec![(west, east)] } else { vec![(west, 180.0), (-180.0, east)] };
    // A saved reply may have an element twice, and once without its tags.
    let tagged = elements.iter().filter(|one| one["tags"].is_object());
    let by_id = |one| ((kind_of(one), one["id"].as_i64().unwrap()), one);
    let planet = Planet(elements.iter().chain(tagged).map(by_id).collect());
    // A key with a colon needs its quotes.
    let filter = Regex::new(r#"^(?:"([\w:]+)"|(\w+))(?:=(\w+))?\]$"#).unwrap();

    let mut found = Vec::new();
    for statement in frame[2].split(';') {
        let mut pieces = statement.split('[');
        let kind = pieces.next().filter(|kind| ["node", "way", "rel"].contains(kind))?;
        let filters: Vec<_> = pieces.map(|piece| filter.captures(piece)).collect::<Option<_>>()?;
        let passes = |element: &Value| {
            filters.iter().all(|filter| {
                let value = element["tags"][filter.get(1).or(filter.get(2)).unwrap().as_str()].as_str();
                value.is_some_and(|value| filter.get(3).is_none_or(|wanted| wanted.as_str() == value))
            })
        };
        let matching =
            elements.iter().filter(|element| kind_of(element).starts_with(kind) && passes(element));
        found.extend(matching.filter(|element| {
            boxes.iter().any(|&(west, east)| planet.touches(element, [[south, west], [north, east]]))
        }));
    }
    let parts = Vec::from_iter(found.iter().flat_map(|element| planet.parts(element)));
    let nodes = Vec::from_iter(parts.iter().flat_map(|part| planet.parts(part)));
    let all: HashSet<_> = [found, parts, nodes].concat().into_iter().map(std::ptr::from_ref).collect();
    let mut reply =
        Vec::from_iter(elements.iter().filter(|element| all.contains(&std::ptr::from_ref(element))));
    reply
        .sort_by_key(|element| ["node", "way", "relation"].iter().position(|kind| *kind == kind_of(element)));
    Some(json!({"version": 0.6, "elements": reply}))
}
