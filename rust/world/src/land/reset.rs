//! What a map was like when it was made, and the copy of it that brings that back.

use super::Land;
use super::change::{Change, ChangeBuilder, Work};
use imagemap_base::background::Background;
use imagemap_base::files::unwritable;
use imagemap_base::geometry::Area;
use imagemap_base::message::Result;
use imagemap_maps::import::Imported;
use imagemap_model::map::Map;
use imagemap_model::request::Resolved;
use std::fs::File;
use std::io;
use std::path::Path;
use tempfile::NamedTempFile;

fn copy(file: &Path, folder: &Path) -> io::Result<NamedTempFile> {
    let mut copy = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    io::copy(&mut File::open(file)?, &mut copy)?;
    copy.as_file().sync_all().map(|()| copy)
}

impl Land {
    /// The mapblocks that a map has in each chunk that exists.
    pub fn parts_of(&self, map: &Map) -> Result<Vec<Area>> {
        let reach = map.reach(true);
        let chunks = self.existing_chunks(&[reach])?.into_iter();
        Ok(chunks.filter_map(|corner| self.grid.chunk_at(corner).blocks_touching([reach])).collect())
    }

    /// The nodes that a map owns in some mapblocks of one chunk.
    pub fn as_made(&mut self, name: &str, area: Area) -> Result<Change> {
        let (owner, mut builder) = (self.timeline.map_named(name)?.lineage().owner, ChangeBuilder::default());
        let scene = self.built_scene(self.timeline.finished, area)?;
        for block in area.blocks() {
            let plan = scene.plan(block);
            let owned = plan.owned_by(owner);
            builder.add_whole(
                block,
                Work { stamps: plan.fill.narrowed(|_, nodes| nodes & owned), ..Work::default() },
            );
        }
        Ok(builder.finish())
    }

    /// A new map with the same land. As with any load, all that stands on the old one goes into the history.
    pub fn start_copy(&self, name: &str) -> Result<Background<Imported>> {
        let map = Map { hint: None, ..self.timeline.map_named(name)?.clone() };
        let (terrain, around, scratch) =
            (self.atlas.path(map.id), self.folder.surroundings(map.lineage().owner), self.folder.scratch());
        self.folder.require_room(map.stored_bytes)?;
        Background::start(move |_| {
            Ok(Imported {
                map,
                file: copy(&terrain, &scratch).map_err(|error| unwritable(&scratch, error))?,
                surroundings: copy(&around, &scratch).ok(),
                options: Resolved::default(),
                notes: Vec::new(),
                is_nearly_all_sea: false,
                previous: None,
                apron: None,
                has_chosen_edge: true,
            })
        })
    }
}
