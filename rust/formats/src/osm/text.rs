//! An element as XML and JSON have it. Overpass may put its nodes' places inside it.

use super::element::{Element, Fault, Member, Position, Visitor};
use imagemap_model::earth::Bounds;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

#[derive(Clone, Copy, Deserialize)]
pub struct Corner {
    pub lat: f64,
    pub lon: f64,
}

#[derive(Default)]
pub struct Written {
    pub kind: String,
    pub id: i64,
    pub role: String,
    pub lat: Option<f64>,
    pub lon: Option<f64>,
    pub nodes: Vec<i64>,
    /// A node outside the area that was asked for has none.
    pub geometry: Vec<Option<Corner>>,
    pub members: Vec<Written>,
    pub tags: BTreeMap<String, String>,
}

#[derive(Deserialize)]
pub struct WrittenBounds {
    pub minlat: f64,
    pub minlon: f64,
    pub maxlat: f64,
    pub maxlon: f64,
}

impl WrittenBounds {
    pub fn element(self) -> Element<'static> {
        Element::Bounds(Bounds {
            west: self.minlon,
            south: self.minlat,
            east: self.maxlon,
            north: self.maxlat,
        })
    }
}

/// Fails if a remark reports an error. It may also be a harmless note.
pub fn judge_remark(remark: &str) -> Result<(), Fault> {
    if remark.contains("error") { Err(Fault::CutShort(remark.trim().into())) } else { Ok(()) }
}

impl Written {
    /// The members of a relation come with no ids for their nodes, so each place is given one that no file has.
    fn visit_corners(&self, visit: Visitor) -> ControlFlow<(), Vec<i64>> {
        let mut ids = Vec::new();
        for position in
            self.geometry.iter().map(|corner| corner.and_then(|point| Position::of(point.lat, point.lon)))
        {
            let id = position
                .map_or(0, |Position(lat, lon)| (i64::from(lat) + (1 << 30)) << 32 | i64::from(lon as u32));
            ids.push(i64::MIN | id);
            if let Some(position) = position {
                visit(Element::Node { id: i64::MIN | id, position, tags: &[] })?;
            }
        }
        ControlFlow::Continue(ids)
    }

    pub fn visit(&self, visit: Visitor) -> ControlFlow<()> {
        let tags: Vec<_> = self.tags.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect();
        let (id, tags) = (self.id, &tags[..]);
        match (self.kind.as_str(), self.lat.zip(self.lon).and_then(|(lat, lon)| Position::of(lat, lon))) {
            ("node", Some(position)) => visit(Element::Node { id, position, tags }),
            ("way", _) if self.geometry.iter().any(Option::is_some) => {
                let nodes = self.visit_corners(visit)?;
                visit(Element::Way { id, nodes: &nodes, tags })
            }
            ("way", _) if !self.nodes.is_empty() => visit(Element::Way { id, nodes: &self.nodes, tags }),
            ("relation", _) => {
                let ways = || self.members.iter().filter(|member| member.kind == "way");
                ways().try_for_each(|way| way.visit(visit))?;
                let members: Vec<_> =
                    ways().map(|way| Member { way: way.id, is_inner: way.role == "inner" }).collect();
                visit(Element::Relation { id, members: &members, tags })
            }
            _ => ControlFlow::Continue(()),
        }
    }
}
