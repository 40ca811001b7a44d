//! From a request to a new list of maps.

use super::World;
use crate::import::{Import, Imported, Site};
use crate::map::Map;
use crate::message::{Result, message};
use crate::names::caseless;
use crate::request::Request;
use crate::store::database::{Outlasts, Revision};
use serde::Serialize;

/// How far a load has come.
#[derive(Debug, Default, Serialize)]
pub struct Loading {
    fraction: f64,
    /// Set once the map is stored and on the list.
    map: Option<Map>,
    replaced: bool,
    notes: Vec<String>,
}

impl World {
    /// Starts to read a file in the background. `poll_load` follows it.
    pub fn begin_load(&mut self, request: Request) -> Result<()> {
        let site = Site {
            edges: self.grid.edges,
            water_level: self.setup.water_level,
            folders: self.folders.to_vec(),
            scratch: self.scratch.clone(),
            shelf: self.shelf.clone(),
        };
        self.import = Some(Import::start(request, site)?);
        Ok(())
    }

    /// When the file has been read, this puts the map on the list. `next_task` then builds it.
    pub fn poll_load(&mut self) -> Result<Loading> {
        let import = self.import.as_mut().ok_or_else(|| message!("No load is under way."))?;
        let Some(outcome) = import.outcome() else {
            return Ok(Loading { fraction: import.fraction(), ..Loading::default() });
        };
        self.import = None;
        self.add(outcome?)
    }

    fn add(&mut self, imported: Imported) -> Result<Loading> {
        let number = self.wanted().number + 1;
        let map = Map { id: number, ..imported.map };
        let path = self.atlas.path(map.id);
        imported.file.persist(&path).map_err(|failure| {
            message!("The map cannot be stored as @1: @2.", path.display(), failure.error)
        })?;

        let mut maps = self.maps().to_vec();
        maps.retain(|other| caseless(&other.name) != caseless(&map.name));
        let replaced = maps.len() < self.maps().len();
        maps.push(map.clone());
        let revision = Revision { number, maps };
        let committed =
            self.database.transaction(Outlasts::PowerCut, || self.database.add_revision(&revision));
        committed.inspect_err(|_| self.remove_unused_files())?;
        self.revisions.push(revision);
        Ok(Loading {
            fraction: 1.0,
            map: Some(map),
            replaced,
            notes: imported.notes.iter().map(ToString::to_string).collect(),
        })
    }

    pub(super) fn remove_unused_files(&self) {
        self.atlas.keep_only(self.revisions.iter().flat_map(|revision| &revision.maps).map(|map| map.id));
    }
}
