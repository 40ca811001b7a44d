//! The binary format.

use super::element::{Element, Fault, Member, Position, Visitor};
use crate::model::earth::Bounds;
use osmpbf::{BlobDecode, BlobReader, PrimitiveBlock, RelMemberType};
use rayon::prelude::*;
use std::io::Read;
use std::ops::ControlFlow;

/// Unpacked side by side. Each has up to 8,000 elements.
const BLOCKS_AT_ONCE: usize = 8;

fn visit_block(block: &PrimitiveBlock, wants_nodes: bool, visit: Visitor) -> ControlFlow<()> {
    let (mut tags, mut nodes) = (Vec::new(), Vec::new());
    for group in block.groups() {
        if wants_nodes {
            let mut visit_node = |id, (lat, lon), tags: &[(&str, &str)]| match Position::of(lat, lon) {
                Some(position) => visit(Element::Node { id, position, tags }),
                None => ControlFlow::Continue(()),
            };
            for node in group.dense_nodes() {
                tags.splice(.., node.tags());
                visit_node(node.id(), (node.lat(), node.lon()), &tags)?;
            }
            for node in group.nodes() {
                tags.splice(.., node.tags());
                visit_node(node.id(), (node.lat(), node.lon()), &tags)?;
            }
        }
        for way in group.ways() {
            tags.splice(.., way.tags());
            nodes.splice(.., way.refs());
            visit(Element::Way { id: way.id(), nodes: &nodes, tags: &tags })?;
        }
        for relation in group.relations() {
            let ways = relation.members().filter(|member| member.member_type == RelMemberType::Way);
            let members: Vec<_> = ways
                .map(|own| Member {
                    way: own.member_id,
                    is_inner: own.role().is_ok_and(|role| role == "inner"),
                })
                .collect();
            tags.splice(.., relation.tags());
            visit(Element::Relation { id: relation.id(), members: &members, tags: &tags })?;
        }
    }
    ControlFlow::Continue(())
}

pub fn read(bytes: impl Read + Send, wants_nodes: bool, visit: Visitor) -> Result<(), Fault> {
    let mut blobs = BlobReader::new(bytes);
    // The header comes alone, since it may be all that is wanted.
    for count in [1].into_iter().chain(std::iter::repeat(BLOCKS_AT_ONCE)) {
        let some = blobs.by_ref().take(count).collect::<Result<Vec<_>, _>>()?;
        if some.is_empty() {
            break;
        }
        for block in some.par_iter().map(|blob| blob.decode()).collect::<Result<Vec<_>, _>>()? {
            let flow = match block {
                BlobDecode::OsmHeader(header) => header.bbox().map_or(ControlFlow::Continue(()), |own| {
                    let (west, south, east, north) = (own.left, own.bottom, own.right, own.top);
                    visit(Element::Bounds(Bounds { west, south, east, north }))
                }),
                BlobDecode::OsmData(block) => visit_block(&block, wants_nodes, visit),
                BlobDecode::Unknown(_) => ControlFlow::Continue(()),
            };
            if flow.is_break() {
                return Ok(());
            }
        }
    }
    Ok(())
}
