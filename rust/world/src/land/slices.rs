//! Which slices of a chunk a revision has to visit, and what is planned for their mapblocks.

use super::Land;
use imagemap_base::geometry::{Area, Pos};
use imagemap_base::message::Result;
use imagemap_base::prefetch::{self, Prefetch};
use imagemap_maps::plan::{Plan, Scene};
use imagemap_store::database::ChunkRecord;
use std::sync::Arc;

/// A mapblock whose nodes or light may change.
pub struct PlannedBlock {
    pub origin: Pos,
    pub from: Plan,
    pub to: Plan,
    /// False if only its light changes.
    pub is_moving: bool,
}

pub struct PlannedSlice {
    pub area: Area,
    pub blocks: Prefetch<Vec<PlannedBlock>>,
}

/// What a slice shows when a revision comes to it.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    /// No map, since its chunk has just been adopted.
    Bare,
    /// The revision before.
    Built,
    /// This revision already, which is a rollback. But what the job built above has changed the light.
    Shaded,
}

/// A rollback takes over the adoption that it cuts short.
fn is_adopting(record: ChunkRecord, revision: i64, is_rollback: bool) -> bool {
    record.adopted && record.revision == revision - i64::from(is_rollback)
}

impl Land {
    /// `None` if the revision has nothing to do there.
    pub(super) fn start_of(&self, record: ChunkRecord, slice: Pos, revision: i64) -> Result<Option<Start>> {
        let is_rollback = self.timeline.revision(revision).is_rollback;
        let was_reached = is_rollback
            && (record.revision == revision - 1 && !record.adopted
                || self.database.is_taken(slice, revision - 1)?);
        Ok(match (was_reached, is_adopting(record, revision, is_rollback)) {
            (true, _) => Some(Start::Built),
            (false, true) => Some(Start::Bare),
            (false, false) if !is_rollback => Some(Start::Built),
            (false, false) => self.database.is_under_taken(slice, revision - 1)?.then_some(Start::Shaded),
        })
    }

    pub(super) fn scene_at(&mut self, start: Start, revision: i64, area: Area) -> Result<Scene> {
        match start {
            Start::Bare => Ok(self.scene(&[], area)),
            Start::Built => self.built_scene(revision - 1, area),
            Start::Shaded => self.built_scene(revision, area),
        }
    }

    /// The slices, the lowest first.
    pub(super) fn slices(
        &mut self,
        corner: Pos,
        revision: i64,
        regions: &[Area],
    ) -> Result<Vec<PlannedSlice>> {
        let (chunk, current) = (self.grid.chunk_at(corner), self.timeline.revision(revision));
        let Some(record) = self.database.chunk_record(corner)? else { return Ok(Vec::new()) };
        let area = match is_adopting(record, revision, current.is_rollback) {
            true => self.reached(chunk),
            false => chunk.blocks_touching(regions.iter().copied()).filter(|_| record.revision < revision),
        };
        let Some(area) = area else { return Ok(Vec::new()) };
        let restored = current.restores.filter(|_| current.forced.is_some());
        let forced =
            Arc::new(restored.map_or(Ok(Vec::new()), |step| self.database.marked_blocks(step, area))?);
        let [bare, built, after] =
            [Start::Bare, Start::Built, Start::Shaded].map(|start| self.scene_at(start, revision, area));
        let (scenes, mut slices) = (Arc::new([bare?, built?, after?]), Vec::new());
        for area in self.slices_of(area) {
            let Some(start) = self.start_of(record, self.slice_at(area.min), revision)? else { continue };
            let (scenes, forced) = (scenes.clone(), forced.clone());
            let plan = move || {
                let blocks = area.blocks().map(|origin| {
                    let [from, to] = [start, Start::Shaded].map(|side| scenes[side as usize].plan(origin));
                    PlannedBlock { origin, is_moving: from != to || forced.contains(&origin), from, to }
                });
                blocks.filter(|block| block.is_moving || start == Start::Shaded).collect()
            };
            slices.push(PlannedSlice { area, blocks: prefetch::start(plan) });
        }
        slices.reverse();
        Ok(slices)
    }
}
