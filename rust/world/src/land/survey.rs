//! What Lua found in an area of the world.

use super::runs::Runs;
use imagemap_base::geometry::{Area, Pos};
use imagemap_base::message::Result;
use imagemap_model::mask::{Mask, NODES};
use imagemap_model::material::Material;
use imagemap_store::replaced::{Marks, Replaced};
use imagemap_store::saved::{NodeType, Saved, Wetness};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

/// A type of node, as the game defines it.
#[derive(Clone, Debug, Deserialize)]
pub struct Kind {
    pub name: String,
    pub wetness: Wetness,
    /// The roles that this game fills with it.
    pub roles: Vec<String>,
    /// Whether the placer may have scattered it in stone.
    pub is_ore: bool,
}

impl Kind {
    pub fn is_generated(&self) -> bool {
        self.name != "ignore"
    }

    pub fn node_type(&self) -> NodeType {
        NodeType { name: self.name.clone(), wetness: self.wetness }
    }
}

/// One node's metadata and timer, packed by Lua.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Extra {
    pub pos: Pos,
    pub data: ByteBuf,
    /// In a survey: whether it has metadata that no map has written.
    #[serde(skip_serializing)]
    pub has_contents: bool,
}

/// The nodes of whole mapblocks, as runs in the order of a VoxelManip.
#[derive(Debug, Deserialize)]
pub struct Survey {
    pub area: Area,
    pub kinds: Vec<Kind>,
    /// Runs of indices into `kinds`.
    pub nodes: Runs,
    pub param2: Runs,
    pub extras: Vec<Extra>,
}

/// A survey in which any node can be looked up.
pub struct Findings {
    pub area: Area,
    kinds: Vec<Kind>,
    /// Each list is empty if all of it is 0, as in the sky.
    nodes: Vec<u16>,
    param2: Vec<u16>,
    extras: Vec<Extra>,
}

impl Survey {
    pub fn unpack(self) -> Result<Findings> {
        let nodes = self.nodes.unpack(self.area.volume(), self.kinds.len())?;
        let param2 = self.param2.unpack(self.area.volume(), 256)?;
        Ok(Findings { area: self.area, kinds: self.kinds, nodes, param2, extras: self.extras })
    }
}

impl Findings {
    /// `None` if the block is outside the survey, or any of it is not generated.
    pub fn generated_block(&self, origin: Pos) -> Option<Found<'_>> {
        self.block(origin).filter(|found| found.matching(Kind::is_generated) == Mask::FULL)
    }

    pub fn block(&self, origin: Pos) -> Option<Found<'_>> {
        if !self.area.contains(origin) {
            return None;
        }
        let [nodes, param2] = [&self.nodes, &self.param2].map(|values| self.cut_out(values, origin));
        let present = (0..self.kinds.len()).map(|kind| (kind, nodes.equal_to(kind as u16)));
        Some(Found {
            kinds: &self.kinds,
            with_param2: Mask::FULL - param2.equal_to(0),
            present: present.filter(|(_, nodes)| !nodes.is_empty()).collect(),
            extras: self.extras.iter().filter(|extra| extra.pos.block() == origin).collect(),
            nodes,
            param2,
        })
    }

    fn cut_out(&self, values: &[u16], origin: Pos) -> Values {
        if values.is_empty() {
            return Values(Vec::new());
        }
        let (size, mut block) = (self.area.size(), Vec::with_capacity(NODES));
        for layer in values[self.area.index(origin)..].chunks((size.x * size.y) as usize).take(16) {
            layer.chunks(size.x as usize).take(16).for_each(|row| block.extend_from_slice(&row[..16]));
        }
        Values(block)
    }
}

/// A number for each node of a mapblock, or none if all are 0.
struct Values(Vec<u16>);

impl Values {
    fn at(&self, index: usize) -> u16 {
        self.0.get(index).copied().unwrap_or(0)
    }

    fn equal_to(&self, wanted: u16) -> Mask {
        let of_zeros = if wanted == 0 { Mask::FULL } else { Mask::EMPTY };
        self.0.first_chunk().map_or(of_zeros, |values| Mask::of_equal(values, wanted))
    }
}

/// One mapblock of a survey.
pub struct Found<'a> {
    kinds: &'a [Kind],
    nodes: Values,
    param2: Values,
    with_param2: Mask,
    present: Vec<(usize, Mask)>,
    extras: Vec<&'a Extra>,
}

impl Found<'_> {
    pub fn matching(&self, test: impl Fn(&Kind) -> bool) -> Mask {
        self.present
            .iter()
            .filter(|(kind, _)| test(&self.kinds[*kind]))
            .fold(Mask::EMPTY, |all, (_, nodes)| all | *nodes)
    }

    pub fn kind(&self, index: usize) -> &Kind {
        &self.kinds[usize::from(self.nodes.at(index))]
    }

    /// The nodes that need no writing. Stone that is to have ores always does.
    pub fn with(&self, material: &Material) -> Mask {
        self.matching(|kind| {
            kind.name == material.name || kind.roles.iter().any(|role| *role == material.name)
        })
    }

    /// The nodes that can be what writing the material has left.
    pub fn made_of(&self, material: &Material) -> Mask {
        match *material == Material::ORE_STONE {
            true => self.with(&Material::STONE) | self.matching(|kind| kind.is_ore),
            false => self.with(material),
        }
    }

    pub fn air(&self) -> Mask {
        self.with(&Material::AIR)
    }

    pub fn liquids(&self) -> Mask {
        self.matching(|kind| matches!(kind.wetness, Wetness::Sea | Wetness::Liquid))
    }

    pub fn with_extras(&self) -> Mask {
        self.extras.iter().map(|extra| extra.pos.index_in_block()).collect()
    }

    pub fn with_contents(&self) -> Mask {
        self.extras
            .iter()
            .filter(|extra| extra.has_contents)
            .map(|extra| extra.pos.index_in_block())
            .collect()
    }

    /// The nodes whose metadata and timers are not those of a record.
    pub fn extras_unlike(&self, record: &Saved) -> Mask {
        let is_same =
            |extra: &&&Extra| record.extras.get(&(extra.pos.index_in_block() as u16)) == Some(&extra.data);
        let same = self.extras.iter().filter(is_same).map(|extra| extra.pos.index_in_block()).collect();
        (self.with_extras() | record.with_extras()) - same
    }

    /// Copies nodes with their extras, for a step of the history.
    pub fn replaced(&self, nodes: Mask, people: Mask, forced: Mask) -> Replaced {
        let (mut saved, work) = (Saved::default(), nodes & people);
        self.copy(nodes, &mut saved);
        self.copy_extras(nodes, &mut saved);
        Replaced { nodes: saved, marks: Marks { work, contents: work & self.with_contents(), forced } }
    }

    /// Copies nodes, without their extras.
    pub fn copy(&self, nodes: Mask, into: &mut Saved) {
        for &(kind, of_kind) in &self.present {
            into.set_all(nodes & of_kind, &self.kinds[kind].node_type(), |index| self.param2.at(index) as u8);
        }
    }

    /// Copies nodes with their extras into an underlay, where whatever is not kept is plain air.
    pub fn capture(&self, nodes: Mask, into: &mut Saved) {
        if nodes.is_empty() {
            return;
        }
        let plain_air = self.exactly(&Material::AIR);
        into.lost = into.lost - nodes;
        self.copy((nodes & self.matching(Kind::is_generated)) - plain_air, into);
        self.copy_extras(nodes, into);
    }

    fn copy_extras(&self, nodes: Mask, into: &mut Saved) {
        for extra in self.extras.iter().filter(|extra| nodes.has(extra.pos.index_in_block())) {
            into.extras.insert(extra.pos.index_in_block() as u16, extra.data.clone());
        }
    }

    /// The nodes that are exactly what writing the material would make them, extras aside.
    pub fn exactly(&self, material: &Material) -> Mask {
        let is_plain = material.param2 == 0 && material.turns == 0;
        if is_plain { self.with(material) - self.with_param2 } else { Mask::EMPTY }
    }
}
