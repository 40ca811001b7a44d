//! Puts a new list of maps on record.

use super::Land;
use imagemap_base::files::unwritable;
use imagemap_base::geometry::Pos;
use imagemap_base::message::Result;
use imagemap_base::names::caseless;
use imagemap_model::map::Map;
use imagemap_store::database::{ChunkRecord, Durability};
use imagemap_store::revision::Revision;
use tempfile::NamedTempFile;

impl Land {
    pub fn next_map_id(&self) -> i64 {
        self.timeline.wanted().number + 1
    }

    /// Gives a map its id and its file. Returns the list of maps with it, which is not yet committed. `surroundings` is
    /// the file of what its apron was fitted to, if that is worth keeping.
    pub fn store_map(
        &mut self,
        map: Map,
        file: NamedTempFile,
        surroundings: Option<NamedTempFile>,
    ) -> Result<Vec<Map>> {
        let map = Map { id: self.next_map_id(), has_foundation: Some(self.setup.singlenode), ..map };
        // A map that was never committed may have had this id.
        self.atlas.forget(map.id);
        let path = self.atlas.path(map.id);
        file.persist(&path).map_err(|failure| unwritable(&path, failure.error))?;
        // Without that file, a hint only takes longer.
        let _ = surroundings.map(|file| file.persist(self.folder.surroundings(map.lineage().owner)));
        self.folder.sync_maps()?;
        let name = caseless(&map.name);
        Ok(self
            .timeline
            .maps()
            .iter()
            .filter(|other| caseless(&other.name) != name)
            .cloned()
            .chain([map])
            .collect())
    }

    /// Commits a list of maps. `found` are chunks that were generated without the mod.
    pub fn commit(&mut self, revision: Revision, found: &[Pos]) -> Result<()> {
        let record = ChunkRecord { revision: revision.number, adopted: true, has_sea: false };
        self.database.transaction(Durability::PowerCut, || {
            found.iter().try_for_each(|&chunk| self.add_bare_chunk(chunk, record))?;
            self.database.add_revision(&revision)
        })?;
        self.timeline.revisions.push(revision);
        self.copy_list();
        Ok(())
    }

    /// Reverses an unfinished change, so that it is taken back as far as it has come.
    pub fn roll_back(&mut self) -> Result<()> {
        if !self.timeline.is_unfinished() || self.timeline.wanted().is_rollback {
            return Ok(());
        }
        self.commit(
            self.timeline.wanted().rolled_back_to(self.timeline.revision(self.timeline.wanted().number - 1)),
            &[],
        )?;
        self.rewrite.iter_mut().for_each(|rewrite| rewrite.put_back_slice());
        Ok(())
    }

    pub fn forget_stored_job(&mut self) {
        self.warn(self.folder.set_job(None));
    }

    pub fn remove_unused_files(&self, proposed: Option<&Revision>) {
        let maps = self.timeline.revisions.iter().chain(proposed).flat_map(Revision::maps_needed);
        let maps = Vec::from_iter(maps);
        self.atlas.keep_only(maps.iter().map(|map| map.id));
        self.folder.keep_only_surroundings(maps.iter().map(|map| map.lineage().owner));
    }
}
