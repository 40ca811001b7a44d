//! Keeps the records on disk ahead of the engine's land, and notes when each write was made.

use super::Land;
use imagemap_base::geometry::Pos;
use imagemap_base::message::Result;
use imagemap_store::database::{Durability, Syncing};

/// The slices that a job has taken in this server step.
#[derive(Default)]
pub struct Unsaved {
    /// The sync of their records, which must be on disk before the engine saves the slices.
    syncing: Option<Syncing>,
    /// Whether any records are newer than that sync.
    has_more: bool,
    /// The slices that have been written, each with its revision.
    pub written: Vec<(Pos, i64)>,
}

impl Land {
    /// Starts syncing the records of a slice that is about to be written.
    pub(super) fn start_sync(&mut self) -> Result<()> {
        self.unsaved.has_more = true;
        self.unsaved.syncing.take_if(|syncing| syncing.is_over()).map_or(Ok(()), Syncing::wait)?;
        if self.unsaved.syncing.is_none() {
            (self.unsaved.syncing, self.unsaved.has_more) = (Some(self.database.start_sync()), false);
        }
        Ok(())
    }

    pub(super) fn await_disk(&mut self) -> Result<()> {
        let latest = std::mem::take(&mut self.unsaved.has_more).then(|| self.database.start_sync());
        self.unsaved.syncing.take().into_iter().chain(latest).try_for_each(Syncing::wait)
    }

    /// Call it before the end of each server step in which a job has written or ended: only then may the engine save.
    pub fn end_step(&mut self, game_time: i64) -> Result<()> {
        self.await_disk()?;
        self.database.transaction(Durability::Crash, || self.record_writes(game_time))?;
        self.unsaved.written.clear();
        self.database.start_checkpoint();
        Ok(())
    }

    /// Call it in a transaction.
    pub(super) fn record_writes(&self, game_time: i64) -> Result<()> {
        let mut written = self.unsaved.written.iter();
        written
            .try_for_each(|&(slice, revision)| self.database.set_taken(slice, revision, Some(game_time)))?;
        self.database.set_ended(self.timeline.finished, game_time)
    }
}
