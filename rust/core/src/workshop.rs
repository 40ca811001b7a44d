//! What can be done with files, with no world and no game.

use crate::background::Background;
use crate::geometry::{Grid, pos};
use crate::import::{Import, Site};
use crate::legend::{Shelf, Vocabulary};
use crate::message::{Result, message};
use crate::picture::script::Interpreter;
use crate::preview::Preview;
use crate::request::Request;
use std::path::{Path, PathBuf};

/// Takes a file's path where a world takes its name, and assumes the engine's default settings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Workshop {
    /// Runs a user's own rules.
    pub interpreter: Option<Interpreter>,
}

/// The folder that a path leads into, and the path from the root.
fn anchored(typed: &str) -> Option<(PathBuf, String)> {
    let path = std::path::absolute(typed).ok()?;
    let path = path
        .canonicalize()
        .or_else(|_| {
            Ok::<_, std::io::Error>(
                path.parent().unwrap_or(&path).canonicalize()?.join(path.file_name().unwrap_or_default()),
            )
        })
        .ok()?;
    Some((path.parent()?.into(), path.to_str()?.into()))
}

impl Workshop {
    /// A file that an option names is looked for from the current folder, and then beside the main one.
    pub(crate) fn import(&self, mut request: Request) -> Result<Import> {
        let (folder, file) = anchored(&request.file)
            .ok_or_else(|| message!("There is no @1. Check the path.", request.file))?;
        let mut folders = vec![folder];
        request.file = file;
        for name in request.other_files() {
            if let Some((folder, path)) = anchored(name).filter(|found| Path::new(&found.1).exists()) {
                folders.push(folder);
                *name = path;
            }
        }
        let site = Site {
            edges: Grid::new(pos(5, 5, 5), 31007).edges,
            water_level: 1,
            shelf: Shelf::new(Vocabulary { folders: folders.clone(), ..Vocabulary::default() }),
            folders,
            scratch: std::env::temp_dir(),
            interpreter: self.interpreter,
        };
        Import::check(request, site)
    }

    /// The picture has so many pixels along its longer side, or else one for each column, up to 2,048.
    pub fn preview(&self, request: Request, pixels: Option<u16>) -> Result<Background<Preview>> {
        let import = self.import(request)?;
        Background::start(move |progress| {
            Preview::of(&import, pixels.map(|pixels| pixels.max(1).into()), progress)
        })
    }
}
