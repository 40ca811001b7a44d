//! What can be done with files, with no world and no game.

use crate::overwriting;
use crate::pack::{self, Choices, Packed, Target};
use crate::preview::overlay::Study;
use crate::preview::thumbnail::{self, Thumbnail};
use crate::preview::{Model, Preview};
use crate::roles::{self, Cast};
use crate::temporary::TemporaryMap;
use imagemap_base::background::Background;
use imagemap_base::files::Source;
use imagemap_base::geometry::ChunkGrid;
use imagemap_base::message::{Result, message};
use imagemap_base::progress::Progress;
use imagemap_fetch::{self as fetch, FetchRequest, Fetched, Finding, FoundPlace, Services};
use imagemap_grid::Point;
use imagemap_input::Context;
use imagemap_input::interpreter::Interpreter;
use imagemap_maps::import::Import;
use imagemap_model::request::Request;
use imagemap_scenery::legend::{Registry, Vocabulary};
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
    let in_its_folder = |_| {
        dunce::canonicalize(path.parent().unwrap_or(&path))
            .map(|parent| parent.join(path.file_name().unwrap_or_default()))
    };
    let path = dunce::canonicalize(&path).or_else(in_its_folder).ok()?;
    Some((path.parent()?.into(), path.to_str()?.into()))
}

/// All of the import's scratch files go into one folder, which an interrupted program can remove.
fn start<T: Send + 'static>(
    mut import: Import,
    work: impl FnOnce(&Import, &Progress) -> Result<T> + Send + 'static,
) -> Result<Background<T>> {
    Background::start(move |progress| {
        let scratch = progress.temporaries.folder_in(&import.context.scratch)?;
        import.context.scratch = scratch.path().into();
        work(&import, progress)
    })
}

impl Workshop {
    /// A file that an option names is looked for from the current folder, and then beside the main one.
    pub fn import(&self, mut request: Request) -> Result<Import> {
        let (folder, file) = anchored(&request.file)
            .ok_or_else(|| message!("There is no @1. Check the path.", request.file))?;
        let mut folders = vec![folder];
        (request.file, request.is_for_no_world) = (file, true);
        for name in request.other_files() {
            if let Some((folder, path)) = anchored(name).filter(|found| Path::new(&found.1).exists()) {
                folders.push(folder);
                *name = path;
            }
        }
        let context = Context {
            edges: ChunkGrid::usual().edges,
            water_level: 1,
            registry: Registry::new(Vocabulary { folders: folders.clone(), ..Vocabulary::default() }),
            folders,
            scratch: std::env::temp_dir(),
            interpreter: self.interpreter,
        };
        Import::check(request, context)
    }

    /// Downloads a place into a folder, by default one with the map's name. Parts that have come are kept in `cache`
    /// for a week, to resume from.
    pub fn fetch(
        &self,
        fetch_request: FetchRequest,
        services: Services,
        folder: Option<PathBuf>,
        cache: PathBuf,
    ) -> Result<Background<Fetched>> {
        fetch::start(fetch_request, services, folder, cache)
    }

    /// The places that a name may mean, the best first. It fails if there is none.
    pub fn search(&self, name: String, services: Services) -> Result<Background<Vec<FoundPlace>>> {
        Background::start(move |progress| fetch::search(&name, &services, progress))
    }

    /// Tries each service.
    pub fn check_services(&self, services: Services) -> Result<Background<Vec<Finding>>> {
        Background::start(move |progress| fetch::check(&services, progress))
    }

    /// Writes a mod, or a whole world, that plays the map with no native code.
    pub fn pack(&self, request: Request, target: Target, choices: Choices) -> Result<Background<Packed>> {
        target.check()?;
        let (follows_the_world, import) = (request.sealevel.is_none(), self.import(request)?);
        pack::check_size(import.size)?;
        overwriting::check_target(&import, &target)?;
        start(import, move |import, progress| {
            let mut imported = TemporaryMap::of(import, progress)?;
            pack::check_size(imported.map.bounds.size())?;
            let advice = imported.advice_about_edge();
            imported.notes.extend(advice);
            let TemporaryMap { map, atlas, notes, is_nearly_all_sea, .. } = &imported;
            progress.begin(0.0..1.0);
            let job = pack::Packer {
                map,
                terrain: &atlas.folder,
                follows_the_world,
                optics: &pack::usual_optics(),
                lamps: &pack::usual_lamps(),
                choices,
            };
            let packed = progress.temporaries.unbroken(|| job.write(&target, progress))?;
            let notes = [&notes[..], &packed.notes].concat();
            Ok(Packed { notes, is_nearly_all_sea: *is_nearly_all_sea, ..packed })
        })
    }

    /// The picture has so many pixels along its longer side, or else one for each column, up to 2,048.
    /// Given the `output` that the caller will write it to, it refuses a file that the map is made from.
    pub fn preview(
        &self,
        request: Request,
        pixels: Option<u16>,
        output: Option<&Path>,
    ) -> Result<Background<Preview>> {
        let import = self.import(request)?;
        output.map(|output| overwriting::check_file(&import, output)).transpose()?;
        start(import, move |import, progress| {
            Preview::of(import, pixels.map(|pixels| pixels.max(1).into()), progress)
        })
    }

    /// For views from the air. Given the `output` that the caller will write one to, it refuses a file that the map is made from.
    pub fn model(&self, request: Request, output: Option<&Path>) -> Result<Background<Model>> {
        let import = self.import(request)?;
        output.map(|output| overwriting::check_file(&import, output)).transpose()?;
        start(import, Model::of)
    }

    /// Prepares to show how a picture is read as a drawing.
    pub fn study(&self, path: PathBuf, corners: Option<[Point; 4]>) -> Result<Background<Study>> {
        Background::start(move |_| Study::of(&Source::at(path), corners))
    }

    /// A small, upright copy of a picture in any format.
    pub fn thumbnail(&self, path: PathBuf) -> Result<Background<Thumbnail>> {
        Background::start(move |_| thumbnail::of(&Source::at(path)))
    }

    /// What each file in a folder is for.
    pub fn roles(&self, folder: PathBuf) -> Result<Background<Vec<Cast>>> {
        Background::start(move |progress| roles::in_folder(&folder, progress))
    }
}
