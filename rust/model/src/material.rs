//! What nodes are made of, and sets of nodes by material.

use crate::mask::Mask;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// A row of the one list of roles. Its other columns are for `mod/shared/placing/palette.lua`.
pub struct Role {
    pub name: &'static str,
    /// Its heading in the manual. It is empty for water, which no legend may name.
    pub group: &'static str,
    /// In Minetest Game: `opaque`, `dim`, `clear`, `shining`, or the level of a clear lamp.
    pub light: &'static str,
}

pub fn all_roles() -> impl Iterator<Item = Role> {
    include_str!("../../../mod/shared/placing/roles.list").lines().skip(1).filter_map(|line| {
        let mut cells = line.split(',');
        Some(Role { name: cells.next()?, group: cells.next()?, light: cells.next()? })
    })
}

/// Those that a legend may name.
pub fn roles() -> impl Iterator<Item = &'static str> {
    all_roles().filter(|role| !role.group.is_empty()).map(|role| role.name)
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Material {
    /// A role, which each game fills with a node of its own, or else the name of one game's node.
    pub name: Cow<'static, str>,
    pub param2: u8,
    /// Quarter turns clockwise. Only the game knows what that does to `param2`.
    pub turns: u8,
}

impl Material {
    pub const AIR: Material = Material::role("air");
    pub const SAND: Material = Material::role("sand");
    pub const STONE: Material = Material::role("stone");
    /// Stone that the placer scatters the game's ores in.
    pub const ORE_STONE: Material = Material::role("ore_stone");
    pub const WATER: Material = Material::role("water");

    pub const fn role(name: &'static str) -> Material {
        Material { name: Cow::Borrowed(name), param2: 0, turns: 0 }
    }

    pub fn named(name: &str) -> Material {
        Material { name: Cow::Owned(name.into()), param2: 0, turns: 0 }
    }
}

/// A material's place in a `Palette`.
pub type Slot = u16;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Palette(pub Vec<Material>);

impl Palette {
    /// Adds the material if it is new.
    pub fn slot(&mut self, material: &Material) -> Slot {
        let place = self.0.iter().position(|known| known == material).unwrap_or_else(|| {
            self.0.push(material.clone());
            self.0.len() - 1
        });
        Slot::try_from(place).expect("legends are limited to fewer materials")
    }
}

/// Some of a mapblock's nodes, each with its material. Sorted, and with no empty entry, so that it compares.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fill(Vec<(Material, Mask)>);

impl Fill {
    /// The nodes must not have a material yet.
    pub fn add(&mut self, material: &Material, nodes: Mask) {
        if nodes.is_empty() {
            return;
        }
        match self.0.binary_search_by(|entry| entry.0.cmp(material)) {
            Ok(place) => self.0[place].1 |= nodes,
            Err(place) => self.0.insert(place, (material.clone(), nodes)),
        }
    }

    pub fn of(&self, material: &Material) -> Mask {
        self.0.iter().find(|entry| entry.0 == *material).map_or(Mask::EMPTY, |entry| entry.1)
    }

    pub fn all(&self) -> Mask {
        self.0.iter().fold(Mask::EMPTY, |all, entry| all | entry.1)
    }

    pub fn entries(&self) -> &[(Material, Mask)] {
        &self.0
    }

    /// Keeps of each material the nodes that `kept` answers with.
    pub fn narrowed(mut self, mut kept: impl FnMut(&Material, Mask) -> Mask) -> Fill {
        self.0.retain_mut(|(material, nodes)| {
            *nodes = kept(material, *nodes);
            !nodes.is_empty()
        });
        self
    }
}

#[cfg(test)]
mod tests {
    /// `UPDATE_EXPECT=1` writes it again.
    #[test]
    fn the_manuals_table_of_roles_is_current() {
        let (manual, head) =
            (expect_test::expect_file!["../../../docs/legends.md"], "| | roles |\n| --- | --- |\n");
        let (text, roles) =
            (manual.data(), Vec::from_iter(super::all_roles().filter(|role| !role.group.is_empty())));
        let row = |roles: &[super::Role]| {
            format!(
                "| {} |{} |\n",
                roles[0].group,
                String::from_iter(roles.iter().map(|role| format!(" `{}`", role.name)))
            )
        };
        let rows = String::from_iter(roles.chunk_by(|one, other| one.group == other.group).map(row));
        let (before, table) = text.split_once(head).unwrap();
        manual.assert_eq(&format!("{before}{head}{rows}\n{}", table.split_once("\n\n").unwrap().1));
    }
}
