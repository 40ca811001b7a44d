//! The elements of one block, each decoded when its turn comes.

use super::DEGREES_IN_A_UNIT;
use super::messages::{Node, Relation, Units, WAY_MEMBER, Way, number};
use super::wire::{field, next_field, next_index, next_signed};
use crate::osm::element::{Element, Fault, Member, Pairs, Position, Visitor};
use crate::osm::limits::MOST_TAGS;
use prost::Message;
use std::ops::ControlFlow;

/// In bytes. It has room for the largest way or relation that is allowed.
const LONGEST_ELEMENT: usize = 1 << 20;
/// The largest blocks of real files have a few hundred thousand.
const MOST_STRINGS: usize = 2_000_000;

type Flow = Result<ControlFlow<()>, Fault>;

/// The running sums that decode delta-coded numbers.
fn sums(steps: &[i64]) -> impl Iterator<Item = i64> {
    steps.iter().scan(0i64, |sum, step| {
        *sum = sum.wrapping_add(*step);
        Some(*sum)
    })
}

fn decode<T: Message + Default>(bytes: &[u8]) -> Result<T, Fault> {
    if bytes.len() > LONGEST_ELEMENT { Err(Fault::Oversized) } else { Ok(T::decode(bytes)?) }
}

/// What the elements of a block share.
struct Block<'a> {
    units: Units,
    strings: Vec<Option<&'a str>>,
}

impl<'a> Block<'a> {
    fn new(bytes: &'a [u8]) -> Result<Block<'a>, Fault> {
        let (mut table, mut strings) = (field(bytes, number::STRINGS)?, Vec::new());
        while let Some((_, string)) = next_field(&mut table)? {
            if strings.len() == MOST_STRINGS {
                return Err(Fault::Oversized);
            }
            strings.push(str::from_utf8(string).ok());
        }
        Ok(Block { units: Units::decode(bytes)?, strings })
    }

    fn text(&self, index: u32) -> Option<&'a str> {
        *self.strings.get(index as usize)?
    }

    fn tags(&self, keys: &[u32], values: &[u32]) -> Vec<(&'a str, &'a str)> {
        keys.iter().zip(values).filter_map(|(&key, &value)| self.text(key).zip(self.text(value))).collect()
    }

    fn visit_node(&self, [id, lat, lon]: [i64; 3], tags: Pairs, visit: Visitor) -> ControlFlow<()> {
        let degrees = |offset: i64, units: i64| {
            DEGREES_IN_A_UNIT
                * offset.wrapping_add(units.wrapping_mul(self.units.granularity().into())) as f64
        };
        Position::of(degrees(self.units.lat_offset, lat), degrees(self.units.lon_offset, lon))
            .map_or(ControlFlow::Continue(()), |position| visit(Element::Node { id, position, tags }))
    }

    fn visit_dense(&self, dense: &[u8], visit: Visitor) -> Flow {
        let [ids, lats, lons] = number::DENSE_STEPS.map(|number| field(dense, number));
        let (mut steps, mut indices) = ([ids?, lats?, lons?], field(dense, number::DENSE_TAGS)?);
        let (mut node, mut tags) = ([0i64; 3], Vec::new());
        while steps.iter().all(|rest| !rest.is_empty()) {
            for (sum, rest) in node.iter_mut().zip(&mut steps) {
                *sum = sum.wrapping_add(next_signed(rest)?);
            }
            tags.clear();
            while let key @ 1.. = next_index(&mut indices)? {
                tags.extend(self.text(key).zip(self.text(next_index(&mut indices)?)));
                if tags.len() > MOST_TAGS {
                    return Err(Fault::Oversized);
                }
            }
            if self.visit_node(node, &tags, visit).is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn visit_item(&self, (kind, bytes): (u32, &[u8]), wants_nodes: bool, visit: Visitor) -> Flow {
        Ok(match kind {
            number::DENSE if wants_nodes => self.visit_dense(bytes, visit)?,
            number::NODE if wants_nodes => {
                let Node { id, keys, values, lat, lon } = decode(bytes)?;
                self.visit_node([id, lat, lon], &self.tags(&keys, &values), visit)
            }
            number::WAY => {
                let Way { id, keys, values, node_steps, lat_steps, lon_steps } = decode(bytes)?;
                let nodes = Vec::from_iter(sums(&node_steps));
                // A file with places on its ways leaves out the nodes that have no tags, so they are told of here.
                let mut placed = nodes.iter().zip(sums(&lat_steps).zip(sums(&lon_steps)));
                if wants_nodes
                    && placed.any(|(&id, (lat, lon))| self.visit_node([id, lat, lon], &[], visit).is_break())
                {
                    return Ok(ControlFlow::Break(()));
                }
                visit(Element::Way { id, nodes: &nodes, tags: &self.tags(&keys, &values) })
            }
            number::RELATION => {
                let Relation { id, keys, values, roles, member_steps, member_kinds } = decode(bytes)?;
                let ways =
                    sums(&member_steps).zip(roles).zip(member_kinds).filter(|member| member.1 == WAY_MEMBER);
                let members: Vec<_> = ways
                    .map(|((way, role), _)| Member { way, is_inner: self.text(role) == Some("inner") })
                    .collect();
                visit(Element::Relation { id, members: &members, tags: &self.tags(&keys, &values) })
            }
            _ => ControlFlow::Continue(()),
        })
    }
}

pub fn visit(mut bytes: &[u8], wants_nodes: bool, visit: Visitor) -> Flow {
    let block = Block::new(bytes)?;
    while let Some((kind, mut group)) = next_field(&mut bytes)? {
        while kind == number::GROUP
            && let Some(item) = next_field(&mut group)?
        {
            if block.visit_item(item, wants_nodes, visit)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
    }
    Ok(ControlFlow::Continue(()))
}
