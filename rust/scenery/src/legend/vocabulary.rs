//! The names that a legend may use for nodes and for files.

use super::document::Item;
use imagemap_base::files::{self, Source};
use imagemap_base::message::{Result, message};
use imagemap_base::names::{LONGEST_NAME, slug};
use imagemap_model::material::{Material, roles};
use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

/// The largest legend or schematic file. Both are a few kB as a rule.
const MOST_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    /// Each name and alias of the game's nodes, with the node that it means. Empty if no game is known.
    pub nodes: Arc<HashMap<String, String>>,
    /// The game's sources of liquid.
    pub liquids: Arc<[String]>,
    /// Where files are looked for, in order.
    pub folders: Vec<PathBuf>,
}

impl Vocabulary {
    pub fn node(&self, name: &str) -> Option<Material> {
        if name.len() > LONGEST_NAME {
            return None;
        }
        if self.nodes.is_empty() {
            let is_name = |part: &str| {
                !part.is_empty() && part.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
            };
            let is_named = name.split_once(':').is_some_and(|parts| is_name(parts.0) && is_name(parts.1));
            return (is_named || name == "air" || name.starts_with("mapgen_") && is_name(name))
                .then(|| Material::named(name));
        }
        let node = self.nodes.get(name).or_else(|| self.nodes.get(&name.to_lowercase()));
        node.filter(|node| *node != "ignore").map(|node| Material::named(node))
    }

    /// A role, or else a node.
    pub fn find(&self, name: &str) -> Option<Material> {
        let role = roles().find(|role| !name.contains(':') && *role == slug(name));
        role.map(Material::role).or_else(|| self.node(name))
    }

    /// If no game is known, this goes by the node's name.
    pub fn is_liquid(&self, material: &Material) -> bool {
        ["water", "lava"].contains(&&*material.name)
            || self.liquids.iter().any(|name| *name == material.name)
            || self.nodes.is_empty() && material.name.ends_with("_source")
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.nodes
            .values()
            .map(String::as_str)
            .filter(|name| *name != "ignore")
            .chain(roles().map(|role| -> &str { role }))
    }

    pub fn material(&self, name: &str, at: &Item) -> Result<Material> {
        self.find(name).ok_or_else(|| at.unknown(name, message!("node or role"), self.names()))
    }

    pub fn material_in(&self, table: &Item, key: &str) -> Result<Option<Material>> {
        table.get(key).map(|item| self.material(item.text()?, item)).transpose()
    }

    /// Returns the file's name as it is spelt on disk, too.
    pub fn read(&self, typed: &str) -> Result<(String, Vec<u8>)> {
        let (source, mut bytes) = (files::find(typed, &self.folders)?, Vec::new());
        File::open(&source.path)
            .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| message!("@1 cannot be read: @2.", source.name, error))?;
        if bytes.len() as u64 > MOST_BYTES {
            return Err(message!(
                "@1 is over 1 MB, which is too large for a legend, a schematic or rules.",
                source.name
            ));
        }
        let folder = &typed[..typed.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
        Ok((format!("{folder}{}", source.name), bytes))
    }

    /// A file that a legend names is looked for beside that legend first.
    fn name_for(&self, typed: &str, at: &Item) -> String {
        let beside = at.origin.file.rsplit_once(['/', '\\']).map(|(folder, _)| format!("{folder}/{typed}"));
        beside.filter(|path| files::find(path, &self.folders).is_ok()).unwrap_or(typed.into())
    }

    pub fn find_for(&self, typed: &str, at: &Item) -> Option<Source> {
        files::find(&self.name_for(typed, at), &self.folders).ok()
    }

    pub fn read_for(&self, typed: &str, at: &Item) -> Result<(String, Vec<u8>)> {
        if let Some(bytes) = at.origin.schematics.get(typed) {
            return Ok((typed.into(), bytes.to_vec()));
        }
        self.read(&self.name_for(typed, at)).map_err(|problem| at.fault(problem))
    }
}
