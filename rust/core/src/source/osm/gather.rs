//! Picks one area out of a file of any size. Memory is for that area alone, so the file is read several times.

use super::element::{Element, Member, Position};
use super::file::scan;
use super::tags::Tags;
use crate::base::files::Source;
use crate::base::message::{Message, Result, message};
use crate::base::progress::Progress;
use crate::model::earth::{Bounds, unwrapped};
use hashbrown::{HashMap, HashSet};
use std::collections::BTreeMap;
use std::ops::ControlFlow;

pub const MOST_NODES: usize = 4_000_000;
/// Counted once for each way that has them.
const MOST_REFERENCES: usize = 3 * MOST_NODES;
/// Metres around the area. A way with no node that near is taken not to reach into it.
const MARGIN: f64 = 1000.0;

#[derive(Default)]
pub struct Gathered {
    pub positions: HashMap<i64, Position>,
    /// These are in the order of their ids, so that the file's own order makes no difference.
    pub nodes: BTreeMap<i64, Tags>,
    pub ways: BTreeMap<i64, (Vec<i64>, Tags)>,
    pub relations: BTreeMap<i64, (Vec<Member>, Tags)>,
    references: usize,
}

pub fn too_much(source: &Source) -> Message {
    message!(
        "@1 has over @2 million nodes in and around that area, which is the limit. Crop it with around=LAT,LON km=N.",
        source.name,
        MOST_NODES / 1_000_000
    )
}

impl Gathered {
    /// Where an element is repeated, the one with tags counts.
    fn add_way(&mut self, id: i64, nodes: &[i64], tags: Tags) {
        if self.ways.get(&id).is_none_or(|known| known.1.is_empty() && !tags.is_empty()) {
            self.references += nodes.len();
            self.ways.insert(id, (nodes.into(), tags));
        }
    }

    fn is_full(&self) -> bool {
        self.positions.len() > MOST_NODES || self.references > MOST_REFERENCES
    }

    /// Takes what is in the area, or touches what has been taken. The first round has found all the nodes.
    fn take(&mut self, element: Element, area: Bounds, round: u8) {
        match element {
            Element::Node { id, position, tags } if round == 0 => {
                let point = position.degrees();
                if (area.south..=area.north).contains(&point.lat)
                    && (area.west..=area.east).contains(&unwrapped(point.lon, area.middle().lon))
                {
                    self.positions.insert(id, position);
                    self.nodes.extend(Some((id, Tags::of(tags))).filter(|node| !node.1.is_empty()));
                }
            }
            Element::Way { id, nodes, tags }
                if nodes.iter().any(|node| self.positions.contains_key(node)) =>
            {
                self.add_way(id, nodes, Tags::of(tags))
            }
            Element::Relation { id, members, tags }
                if tags.contains(&("type", "multipolygon"))
                    && members.iter().any(|member| self.ways.contains_key(&member.way)) =>
            {
                self.relations.insert(id, (members.into(), Tags::of(tags)));
            }
            _ => {}
        }
    }
}

pub fn gather(source: &Source, area: Bounds, progress: &Progress) -> Result<Gathered> {
    let (mut gathered, area) = (Gathered::default(), area.grown_by_metres(MARGIN));
    let pass = |gathered: &mut Gathered, wants_nodes, take: &mut dyn FnMut(&mut Gathered, Element)| {
        scan(source, wants_nodes, progress, &mut |element| {
            take(gathered, element);
            if gathered.is_full() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        if gathered.is_full() { Err(too_much(source)) } else { Ok(()) }
    };
    // Where nodes come before ways, and ways before relations, one round finds all that touches the area.
    let (mut latest, mut rounds) = (0, 1);
    pass(&mut gathered, true, &mut |gathered, element| {
        let rank = match element {
            Element::Bounds(_) => latest,
            Element::Node { .. } => 0,
            Element::Way { .. } => 1,
            Element::Relation { .. } => 2,
        };
        (latest, rounds) = (latest.max(rank), if rank < latest { rounds.max(latest + 1) } else { rounds });
        gathered.take(element, area, 0);
    })?;
    for round in 1..rounds {
        pass(&mut gathered, false, &mut |gathered, element| gathered.take(element, area, round))?;
    }

    let members = gathered.relations.values().flat_map(|relation| &relation.0).map(|member| member.way);
    let ways: HashSet<_> = members.filter(|way| !gathered.ways.contains_key(way)).collect();
    if !ways.is_empty() {
        pass(&mut gathered, false, &mut |gathered, element| match element {
            Element::Way { id, nodes, tags } if ways.contains(&id) => {
                gathered.add_way(id, nodes, Tags::of(tags))
            }
            _ => {}
        })?;
    }
    let nodes = gathered.ways.values().flat_map(|way| &way.0).copied();
    let nodes: HashSet<_> = nodes.filter(|node| !gathered.positions.contains_key(node)).collect();
    if !nodes.is_empty() {
        pass(&mut gathered, true, &mut |gathered, element| match element {
            Element::Node { id, position, .. } if nodes.contains(&id) => {
                _ = gathered.positions.insert(id, position)
            }
            _ => {}
        })?;
    }
    Ok(gathered)
}
