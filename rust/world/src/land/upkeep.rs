//! Keeps the records sound and small.

use super::{Land, Timeline};
use imagemap_base::activity;
use imagemap_base::geometry::Pos;
use imagemap_base::message::Result;
use imagemap_store::audit::Audit;
use imagemap_store::database::{Database, Durability};
use imagemap_store::revision::Revision;

impl Land {
    /// Call it before a job, until it returns true. Damaged records are set aside, with a warning.
    pub fn audit(&mut self, audit: &mut Option<Audit>) -> Result<bool> {
        activity::begin("audit");
        *audit = audit.take().or_else(|| Audit::start(self.folder.records()));
        if audit.take_if(|audit| audit.is_over()).is_some_and(Audit::found_damage) {
            // The file must be closed before it moves.
            self.database = Database::closed(self.folder.records())?;
            let (database, report) = self.folder.start_afresh(self.setup.facts())?;
            self.timeline = Timeline::new(database.revisions()?);
            (self.database, self.rewrite, self.fillings) = (database, None, Default::default());
            self.unsaved = Default::default();
            self.atlas.warnings.push(report);
            self.doubt_chunks()?;
        }
        Ok(audit.is_none())
    }

    /// Drops the journal up to a finished revision. The engine must have saved its last write.
    pub fn retire(&mut self, revision: i64, proposed: Option<&Revision>) -> Result<()> {
        if (self.timeline.revisions[0].number + 1..=self.timeline.shown()).contains(&revision) {
            self.database.transaction(Durability::PowerCut, || self.database.retire(revision))?;
            self.timeline.revisions.retain(|kept| kept.number >= revision);
            self.drop_empty_steps()?;
            self.remove_unused_files(proposed);
        }
        Ok(())
    }

    /// Frees the disk space of what is retired. Call it once a server step, until it returns true.
    pub fn sweep(&mut self) -> Result<bool> {
        let needed: Vec<_> = self.timeline.revisions.iter().flat_map(Revision::revisions_needed).collect();
        self.database.transaction(Durability::Crash, || {
            self.database.sweep(self.timeline.revisions[0].number, &needed)
        })
    }

    /// For the mapblock around a node: the latest revision that may have taken the ground from its stored objects.
    pub fn unsettled_by(&self, node: Pos) -> Result<Option<i64>> {
        self.database.unsettled_by(node.block())
    }

    /// The engine has saved those objects on their new ground.
    pub fn set_settled(&self, node: Pos, revision: i64) -> Result<()> {
        self.database.transaction(Durability::Crash, || self.database.set_settled(node.block(), revision))
    }
}
