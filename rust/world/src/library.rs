//! What maps can be made from: the folders of files, the legends, a user's rules, and the services.

use super::land::{Land, uncreatable};
use super::setup::Setup;
use imagemap_base::message::Result;
use imagemap_fetch::Services;
use imagemap_input::Context;
use imagemap_input::interpreter::Interpreter;
use imagemap_scenery::legend::{Registry, Vocabulary};
use std::mem::take;
use std::path::{Path, PathBuf};

pub struct Library {
    /// Where files are looked for, in order.
    pub folders: [PathBuf; 2],
    pub registry: Registry,
    pub interpreter: Option<Interpreter>,
    pub services: Services,
}

impl Library {
    /// Moves the fields that it needs out of the setup.
    pub fn open(world: &Path, samples: &Path, setup: &mut Setup) -> Result<Library> {
        let folders = [world.join("imagemap"), dunce::canonicalize(samples).unwrap_or(samples.into())];
        std::fs::create_dir_all(&folders[0]).map_err(|error| uncreatable(world, error))?;
        let (nodes, liquids) = (take(&mut setup.nodes).into(), take(&mut setup.liquids).into());
        let registry = Registry::new(Vocabulary { nodes, liquids, folders: folders.to_vec() });
        let services = take(&mut setup.services);
        Ok(Library { folders, registry, interpreter: None, services })
    }

    /// Where users put their files.
    pub fn picture_folder(&self) -> &Path {
        &self.folders[0]
    }

    pub fn context(&self, land: &Land) -> Context {
        Context {
            edges: land.grid.edges,
            water_level: land.setup.water_level,
            folders: self.folders.to_vec(),
            scratch: land.folder.scratch(),
            registry: self.registry.clone(),
            interpreter: self.interpreter,
        }
    }
}
