//! Some of one mapblock's nodes, kept by name: the underlay, or what players have changed.

use imagemap_model::mask::{Mask, NODES};
use imagemap_model::material::Material;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::collections::BTreeMap;
use std::io;

/// How a node interacts with water. The order of the variants is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wetness {
    /// Holds water back.
    Tight,
    /// Air, or a node that water washes away.
    Floodable,
    /// A source of the water that maps are filled with.
    Sea,
    /// Any other liquid, still or flowing.
    Liquid,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NodeType {
    pub name: String,
    pub wetness: Wetness,
}

impl NodeType {
    /// A name for a node that was never read from the world. No game's node has such a name.
    pub fn name_of_role(role: &Material) -> String {
        format!("role {}", role.name)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    types: Vec<NodeType>,
    /// For each node, 1 + its index in `types`, or 0 if it is not kept. Empty until a node is kept.
    nodes: Vec<u16>,
    #[serde(with = "serde_bytes")]
    param2: Vec<u8>,
    /// Metadata and timers by node, as Lua packed them.
    pub extras: BTreeMap<u16, ByteBuf>,
    /// Nodes of the rim that have been sealed with stone.
    pub plugs: Mask,
    /// Nodes whose record was damaged. They are left as they are found.
    pub lost: Mask,
}

impl Saved {
    /// The underlay of a block that was plain air.
    pub fn of_plugs(plugs: Mask) -> Saved {
        Saved { plugs, ..Saved::default() }
    }

    pub fn all_lost() -> Saved {
        Saved { lost: Mask::FULL, ..Saved::default() }
    }

    /// Copies these nodes from another record, with their extras.
    pub fn take_from(&mut self, other: &Saved, nodes: Mask) {
        self.forget(nodes);
        for (number, node) in (1..).zip(&other.types) {
            self.set_all(nodes & other.numbered(number), node, |index| other.param2[index]);
        }
        let extras = other.extras.iter().filter(|(index, _)| nodes.has((**index).into()));
        self.extras.extend(extras.map(|(index, data)| (*index, data.clone())));
    }

    pub fn get(&self, index: usize) -> Option<(&NodeType, u8)> {
        let number = self.nodes.get(index)?.checked_sub(1)?;
        Some((&self.types[usize::from(number)], self.param2[index]))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.types.iter().map(|node| node.name.as_str())
    }

    /// Each type, with the nodes that are of it.
    pub fn by_type(&self) -> impl Iterator<Item = (&NodeType, Mask)> {
        (1..).zip(&self.types).map(|(number, node)| (node, self.numbered(number)))
    }

    /// A node's place among `names` from 1, or 0 if it is not kept, and its param2.
    #[inline]
    pub fn numbered_at(&self, index: usize) -> (usize, u8) {
        self.nodes
            .get(index)
            .filter(|&&number| number > 0)
            .map_or((0, 0), |&number| (number.into(), self.param2[index]))
    }

    pub fn set_all(&mut self, nodes: Mask, node: &NodeType, param2: impl Fn(usize) -> u8) {
        if nodes.is_empty() {
            return;
        }
        self.nodes.resize(NODES, 0);
        self.param2.resize(NODES, 0);
        let number = self.types.iter().position(|known| known == node).unwrap_or_else(|| {
            self.types.push(node.clone());
            self.types.len() - 1
        });
        let (numbers, param2s) = (&mut self.nodes[..NODES], &mut self.param2[..NODES]);
        nodes
            .indices()
            .for_each(|index| (numbers[index], param2s[index]) = (number as u16 + 1, param2(index)));
    }

    pub fn forget(&mut self, nodes: Mask) {
        (nodes & self.kept()).indices().for_each(|index| (self.nodes[index], self.param2[index]) = (0, 0));
        self.extras.retain(|&index, _| !nodes.has(index.into()));
        self.lost = self.lost - nodes;
    }

    pub fn kept(&self) -> Mask {
        if self.nodes.is_empty() { Mask::EMPTY } else { Mask::FULL - self.numbered(0) }
    }

    pub fn with_extras(&self) -> Mask {
        self.extras.keys().map(|&index| usize::from(index)).collect()
    }

    fn numbered(&self, number: u16) -> Mask {
        self.nodes.first_chunk().map_or(Mask::EMPTY, |nodes| Mask::of_equal(nodes, number))
    }

    pub fn is_empty(&self) -> bool {
        self.extras.is_empty()
            && (self.plugs | self.lost).is_empty()
            && self.nodes.iter().all(|&number| number == 0)
    }

    /// An empty record encodes as no bytes at all.
    pub fn encode(&self) -> io::Result<Vec<u8>> {
        if self.is_empty() {
            return Ok(Vec::new());
        }
        super::pack_binary(self)
    }

    pub fn decode(bytes: &[u8]) -> io::Result<Saved> {
        if bytes.is_empty() {
            return Ok(Saved::default());
        }
        Saved::parse(&zstd::decode_all(bytes)?)
    }

    pub fn parse(bytes: &[u8]) -> io::Result<Saved> {
        let saved: Saved = postcard::from_bytes(bytes).map_err(io::Error::other)?;
        let length = if saved.types.is_empty() { 0 } else { NODES };
        let is_whole = [saved.nodes.len(), saved.param2.len()] == [length; 2]
            && saved.nodes.iter().all(|&number| usize::from(number) <= saved.types.len())
            && saved.extras.keys().all(|&index| usize::from(index) < NODES);
        if is_whole { Ok(saved) } else { Err(io::ErrorKind::InvalidData.into()) }
    }
}
