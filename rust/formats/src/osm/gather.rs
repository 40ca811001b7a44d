//! Picks one area out of a file of any size. Memory is for that area alone, so the file is read several times.

use super::element::{Element, Member, Position};
use super::file::{is_binary, scan};
use super::tags::Tags;
use hashbrown::{HashMap, HashSet};
use imagemap_base::files::Source;
use imagemap_base::message::{Message, Result, message};
use imagemap_base::progress::Progress;
use imagemap_model::earth::{Bounds, unwrapped};
use std::collections::BTreeMap;
use std::ops::{ControlFlow, RangeInclusive};

pub const MOST_NODES: usize = 12_000_000;
/// The most node references. A node counts once for each way that has it.
const MOST_REFERENCES: usize = 3 * MOST_NODES;
/// Approximate memory use, including the features that are made from each item.
const NODE_BYTES: usize = 40;
const REFERENCE_BYTES: usize = 24;
/// For a way, a relation or a node with tags.
const ENTRY_BYTES: usize = 112;
/// What is gathered may take so many times the file's size, within `BUDGET`. Real extracts take up to 12.4 times as
/// much in the binary format, and 7.1 times as packed text.
const BUDGET_A_BINARY_BYTE: usize = 20;
const BUDGET_A_TEXT_BYTE: usize = 9;
const BUDGET: RangeInclusive<usize> = 140_000_000..=1_000_000_000;
/// Metres around the area. A way with no node that near is taken not to reach into it.
const MARGIN: f64 = 1000.0;

#[derive(Default)]
pub struct Gathered {
    pub positions: HashMap<i64, Position>,
    /// These maps are ordered by id, so that the order in the file makes no difference.
    pub nodes: BTreeMap<i64, Tags>,
    pub ways: BTreeMap<i64, (Vec<i64>, Tags)>,
    pub relations: BTreeMap<i64, (Vec<Member>, Tags)>,
    references: usize,
    /// The memory that the entries and their tags take.
    bytes: usize,
}

pub fn too_much(source: &Source) -> Message {
    message!(
        "@1 has over @2 million nodes in and around that area, which is the limit. Crop it with around=LAT,LON km=N.",
        source.name,
        MOST_NODES / 1_000_000
    )
}

/// The memory budget in bytes, so that a file that compresses far better than real data cannot fill the memory.
fn budget_for(source: &Source) -> usize {
    let times = if is_binary(source) { BUDGET_A_BINARY_BYTE } else { BUDGET_A_TEXT_BYTE };
    let bytes = source.path.metadata().map_or(0, |metadata| metadata.len() as usize);
    bytes.saturating_mul(times).clamp(*BUDGET.start(), *BUDGET.end())
}

fn over_budget(source: &Source, budget: usize) -> Message {
    message!(
        "What @1 has in and around that area would take over @2 MB of memory, which is the limit for a file of its size. Crop it with around=LAT,LON km=N, or download the area again.",
        source.name,
        budget / 1_000_000
    )
}

impl Gathered {
    /// Counts an entry, in place of any that it has replaced. Each is its number of references, and its tags' bytes.
    fn count(&mut self, (references, bytes): (usize, usize), replaced: Option<(usize, usize)>) {
        let old = replaced.map_or((0, 0), |old| (old.0, ENTRY_BYTES + old.1));
        self.references = self.references + references - old.0;
        self.bytes = self.bytes + ENTRY_BYTES + bytes - old.1;
    }

    fn add_node(&mut self, id: i64, position: Position, tags: Tags) {
        self.positions.insert(id, position);
        if !tags.is_empty() {
            let (size, old) = ((0, tags.bytes()), self.nodes.insert(id, tags));
            self.count(size, old.map(|old| (0, old.bytes())));
        }
    }

    /// Where an element is repeated, the one with tags counts.
    fn add_way(&mut self, id: i64, nodes: &[i64], tags: Tags) {
        if self.ways.get(&id).is_none_or(|known| known.1.is_empty() && !tags.is_empty()) {
            let (size, old) = ((nodes.len(), tags.bytes()), self.ways.insert(id, (nodes.into(), tags)));
            self.count(size, old.map(|old| (old.0.len(), old.1.bytes())));
        }
    }

    fn add_relation(&mut self, id: i64, members: &[Member], tags: Tags) {
        let (size, old) = ((members.len(), tags.bytes()), self.relations.insert(id, (members.into(), tags)));
        self.count(size, old.map(|old| (old.0.len(), old.1.bytes())));
    }

    /// Each relation's feature gets a copy of its ways, and may get their tags.
    fn count_copies(&mut self) {
        for (members, _) in self.relations.values() {
            let ways = || members.iter().filter_map(|member| self.ways.get(&member.way));
            self.references += ways().map(|way| way.0.len()).sum::<usize>();
            self.bytes += ways().map(|way| way.1.bytes()).max().unwrap_or(0);
        }
    }

    /// `missing` nodes are still to come.
    fn check(&self, missing: usize, source: &Source, budget: usize) -> Result<()> {
        let nodes = self.positions.len() + missing;
        if self.bytes + nodes * NODE_BYTES + self.references * REFERENCE_BYTES > budget {
            Err(over_budget(source, budget))
        } else if nodes > MOST_NODES || self.references > MOST_REFERENCES {
            Err(too_much(source))
        } else {
            Ok(())
        }
    }

    /// Takes what is in the area, or touches what has been taken. The first round has found all the nodes.
    fn take(&mut self, element: Element, area: Bounds, round: u8) {
        match element {
            Element::Node { id, position, tags } if round == 0 => {
                let point = position.degrees();
                if (area.south..=area.north).contains(&point.lat)
                    && (area.west..=area.east).contains(&unwrapped(point.lon, area.middle().lon))
                {
                    self.add_node(id, position, Tags::of(tags));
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
                self.add_relation(id, members, Tags::of(tags))
            }
            _ => {}
        }
    }
}

pub fn gather(source: &Source, area: Bounds, progress: &Progress) -> Result<Gathered> {
    let (mut gathered, area) = (Gathered::default(), area.grown_by_metres(MARGIN));
    let budget = budget_for(source);
    let pass = |gathered: &mut Gathered, wants_nodes, take: &mut dyn FnMut(&mut Gathered, Element)| {
        scan(source, wants_nodes, progress, &mut |element| {
            take(gathered, element);
            if gathered.check(0, source, budget).is_err() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        gathered.check(0, source, budget)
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
    gathered.count_copies();
    let mut nodes = HashSet::new();
    for (way, _) in gathered.ways.values() {
        nodes.extend(way.iter().copied().filter(|node| !gathered.positions.contains_key(node)));
        gathered.check(nodes.len(), source, budget)?;
    }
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
