//! Chunks that the engine generates again, because some of their mapblocks were deleted or never saved.

use super::Land;
use super::block;
use super::change::{Change, ChangeBuilder, Work};
use super::sea;
use super::survey::Survey;
use imagemap_base::geometry::{Area, Pos};
use imagemap_base::message::Result;
use imagemap_model::mask::Mask;
use imagemap_store::database::{ChunkRecord, Durability};
use serde::Serialize;

/// What the records say about a chunk that has just been generated.
#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Past {
    /// It has never existed.
    New,
    /// It has been generated before.
    Recorded,
    /// It is not on record, but the world has run without the mod.
    Unknown,
}

impl Land {
    /// Call it before `new_chunk`, which puts the chunk on record.
    pub fn past(&self, corner: Pos) -> Result<Past> {
        Ok(match self.database.chunk_record(self.grid.chunk_at(corner).min)? {
            Some(_) => Past::Recorded,
            None if self.knows_every_chunk => Past::New,
            None => Past::Unknown,
        })
    }

    /// Forgets a chunk that the engine had not saved when the server crashed.
    pub fn forget_chunk(&mut self, corner: Pos) -> Result<()> {
        let chunk = self.grid.chunk_at(corner);
        self.database.transaction(Durability::Crash, || self.database.forget_chunks(chunk))
    }

    /// Records a chunk that turns out to have been generated without the mod. It shows none of today's maps.
    pub fn leave_bare(&mut self, corner: Pos) -> Result<()> {
        let record = ChunkRecord { revision: self.timeline.wanted().number, adopted: false, has_sea: false };
        self.database.transaction(Durability::Crash, || self.add_bare_chunk(corner, record))
    }

    pub(super) fn add_bare_chunk(&self, corner: Pos, record: ChunkRecord) -> Result<()> {
        let chunk = self.grid.chunk_at(corner);
        if self.database.chunk_record(chunk.min)?.is_none() {
            let mut absent =
                self.timeline.maps().iter().filter(|map| map.reach(true).overlap(chunk).is_some());
            absent.try_for_each(|map| self.database.add_absent(chunk.min, map.id))?;
        }
        self.database.add_chunk(chunk.min, record)
    }

    /// Builds the `fresh` mapblocks of a surveyed chunk, and leaves the nodes of all the others alone.
    /// If it `is_guess` which are fresh, what they hold is kept in the history.
    pub fn regrow(&mut self, survey: Survey, fresh: &[Pos], is_guess: bool) -> Result<Change> {
        let (findings, mut builder) = (survey.unpack()?, ChangeBuilder::default());
        let chunk = self.grid.chunk_at(findings.area.min);
        let sea = self.sea_in(chunk)?;
        for &block in fresh {
            let (Some(revision), Some(found)) = (self.built_to(block)?, findings.generated_block(block))
            else {
                continue;
            };
            let plan = self.built_scene(revision, Area::of_block(block))?.plan(block);
            let before = self.database.underlay(block, revision)?;
            let mut underlay = before.clone();
            let doubtful = if is_guess {
                self.peoples_work(&plan, before.plugs, &found) & plan.owned
            } else {
                Mask::EMPTY
            };
            let stamps = match &sea {
                Some(sea) => sea::cover(sea.fill(block), plan).0,
                None => block::regrown(plan, &mut underlay, &found),
            };
            self.database.transaction(Durability::Crash, || {
                if underlay != before {
                    self.database.set_underlay(block, revision, &underlay)?;
                }
                self.keep_repaired(block, doubtful, doubtful, &found)?;
                self.forget_edits(block)
            })?;
            builder.add(block, Work { clear: stamps.all(), stamps, ..Work::default() }, &found);
        }
        // The generator has lit the whole chunk by its own land.
        builder.include(findings.area);
        Ok(builder.finish())
    }
}
