//! Keeps the records sound and small, and tells how much they hold.

use super::{Land, Timeline};
use crate::base::activity;
use crate::base::message::Result;
use crate::store::audit::Audit;
use crate::store::database::{Database, Durability};
use crate::store::revision::{Operation, Revision};
use serde::Serialize;
use std::collections::HashMap;

/// What can be undone and redone.
#[derive(Debug, Serialize)]
pub struct HistoryReport {
    /// The next is last.
    undo: Vec<Operation>,
    redo: Vec<Operation>,
    /// Of the records, and of the maps that only history keeps.
    bytes: u64,
}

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
            self.atlas.warnings.push(report);
            self.doubt_chunks()?;
        }
        Ok(audit.is_none())
    }

    /// Starts what can be done between two of a job's server steps.
    pub fn rest(&mut self) {
        self.database.start_checkpoint();
    }

    /// Drops the journal up to a finished revision. The engine must have saved its last write.
    pub fn retire(&mut self, revision: i64, proposed: Option<&Revision>) -> Result<()> {
        if (self.timeline.revisions[0].number + 1..=self.timeline.shown()).contains(&revision) {
            self.database.transaction(Durability::PowerCut, || self.database.retire(revision))?;
            self.timeline.revisions.retain(|kept| kept.number >= revision);
            self.remove_unused_files(proposed);
        }
        Ok(())
    }

    /// Frees the room of what is retired. Call it once a server step, until it returns true.
    pub fn sweep(&mut self) -> Result<bool> {
        let needed: Vec<_> = self.timeline.revisions.iter().flat_map(Revision::revisions_needed).collect();
        self.database.transaction(Durability::Crash, || {
            self.database.sweep(self.timeline.revisions[0].number, &needed)
        })
    }

    /// For `info`.
    pub fn history(&self) -> Result<HistoryReport> {
        let (wanted, history) = (self.timeline.wanted(), &self.timeline.wanted().history);
        let mut files: HashMap<_, _> = wanted.maps_needed().map(|map| (map.id, map.stored_bytes)).collect();
        files.retain(|id, _| wanted.maps.iter().all(|map| map.id != *id));
        let [undo, redo] = [&history.undo, &history.redo]
            .map(|steps| steps.iter().map(|step| step.operation.clone()).collect());
        Ok(HistoryReport { undo, redo, bytes: self.database.bytes_used()? + files.values().sum::<u64>() })
    }
}
