//! Brings the chunks that exist into line with each new list of maps, in order.

use super::Land;
use super::change::{Change, ChangeBuilder};
use super::survey::Survey;
use crate::base::activity;
use crate::base::ahead::{self, Ahead};
use crate::base::geometry::{Area, BLOCK, Pos};
use crate::base::message::{Message, Result};
use crate::build::plan::Plan;
use crate::store::database::{Durability, Syncing};
use serde::Serialize;
use std::collections::HashMap;
use std::sync::Arc;

/// About two server steps' worth.
const CHUNKS_AHEAD: usize = 4;

/// The next thing for the engine to do.
pub enum Chore {
    /// Nothing, but to ask again.
    Proceed,
    /// Land that is needed soon, to be read from disk between the steps.
    Prefetch(Area),
    /// Survey this, and write what `rewrite_slice` answers.
    Survey(Slice),
    /// A mapblock at the bottom of a map. The land under it may have gained or lost a shadow.
    CarryLight(Pos),
}

#[derive(Debug, Serialize)]
pub struct Slice {
    pub area: Area,
    /// The centres of the other chunks whose shell it is in.
    pub neighbours: Vec<Pos>,
    /// A node that must be generated first, or the engine would take the slice to be underground.
    pub sky: Option<Pos>,
    /// Whether that node's chunk is on record. After a crash, the engine may have lost it all the same.
    pub is_sky_known: bool,
}

/// Each block whose plan or light changes, with the old plan and the new one.
type Plans = Vec<(Pos, Plan, Plan)>;

/// Progress through one revision.
pub struct Rewrite {
    revision: i64,
    /// Where it differs from the one before.
    regions: Vec<Area>,
    /// The next is last.
    chunks: Vec<Pos>,
    chunk_count: usize,
    slices: Vec<PlannedSlice>,
    /// These follow the slices of their chunk.
    floors: Vec<Pos>,
    /// The slice that Lua is working on.
    current: Option<PlannedSlice>,
    written: Vec<Pos>,
    /// By the strip's Z: the blocks that its latest change wrote.
    relit: HashMap<i32, Option<Area>>,
}

struct PlannedSlice {
    area: Area,
    plans: Ahead<Plans>,
}

/// The records of slices that the engine must not save before those records are on disk.
#[derive(Default)]
pub struct Unsynced {
    syncing: Option<Syncing>,
    /// Whether any are newer than that.
    has_more: bool,
}

impl Rewrite {
    /// Has the slice that Lua was given considered anew.
    pub fn put_back_slice(&mut self) {
        self.slices.extend(self.current.take());
    }
}

/// The blocks of a chunk that hold the lowest owned nodes of the regions, which have a rim of one.
fn floors(chunk: Area, regions: &[Area]) -> Vec<Pos> {
    let planes = regions.iter().map(|region| region.with_y(region.min.y + 1, region.min.y + 1));
    planes.filter_map(|plane| chunk.blocks_touching([plane])).flat_map(Area::blocks).collect()
}

impl Land {
    /// Where the land has still to change.
    pub fn changing(&self) -> Vec<Area> {
        let regions =
            |number| self.timeline.revision(number).regions_to(self.timeline.revision(number + 1), true);
        (self.timeline.finished..self.timeline.wanted().number).flat_map(regions).collect()
    }

    /// With the share that is done. `None` when the world shows the latest list.
    /// A slice that was not rewritten is given again.
    pub fn next_chore(&mut self) -> Result<Option<(f64, Chore)>> {
        activity::begin("next_task");
        if !self.timeline.is_unfinished() {
            return Ok(None);
        }
        // After a failure the revision starts over, which is safe.
        let mut rewrite = self.rewrite.take().map_or_else(|| self.start_rewrite(), Ok)?;
        let fraction = 1.0 - rewrite.chunks.len() as f64 / rewrite.chunk_count.max(1) as f64;
        let Some(chore) = self.advance(&mut rewrite)? else {
            self.await_disk()?;
            self.timeline.finished = rewrite.revision;
            return Ok(Some((1.0, Chore::Proceed)));
        };
        self.rewrite = Some(rewrite);
        Ok(Some((fraction, chore)))
    }

    fn start_rewrite(&self) -> Result<Rewrite> {
        let revision = self.timeline.finished + 1;
        let regions =
            self.timeline.revision(self.timeline.finished).regions_to(self.timeline.revision(revision), true);
        let chunks = self.existing_chunks(&regions)?;
        Ok(Rewrite {
            revision,
            regions,
            chunk_count: chunks.len(),
            chunks,
            slices: Vec::new(),
            floors: Vec::new(),
            current: None,
            written: Vec::new(),
            relit: HashMap::new(),
        })
    }

    fn advance(&mut self, rewrite: &mut Rewrite) -> Result<Option<Chore>> {
        if rewrite.current.is_none() {
            if let Some(slice) = rewrite.slices.pop() {
                rewrite.current = self.is_due(&slice, rewrite.revision)?.then_some(slice);
            } else if let Some(floor) = rewrite.floors.pop() {
                return Ok(Some(Chore::CarryLight(floor)));
            } else if let Some(chunk) = rewrite.chunks.pop() {
                rewrite.floors = floors(self.grid.chunk_at(chunk), &rewrite.regions);
                rewrite.slices = self.slices(chunk, rewrite.revision, &rewrite.regions)?;
                let soon = rewrite
                    .chunks
                    .iter()
                    .nth_back(CHUNKS_AHEAD)
                    .filter(|_| !self.timeline.wanted().is_rollback);
                let regions = rewrite.regions.iter().copied();
                let ahead = soon.and_then(|&chunk| self.grid.chunk_at(chunk).blocks_touching(regions));
                return Ok(Some(ahead.map_or(Chore::Proceed, Chore::Prefetch)));
            } else {
                return Ok(None);
            }
        }
        let Some(PlannedSlice { area, .. }) = rewrite.current else {
            return Ok(Some(Chore::Proceed));
        };
        let own = self.grid.chunk_at(area.min);
        let neighbours =
            self.grid.chunks(area.grown(BLOCK)).filter(|&chunk| chunk != own).map(Area::centre).collect();
        let sky = self.sky_needed_by(area);
        let is_sky_known =
            sky.map_or(Ok(None), |sky| self.database.chunk_record(self.grid.chunk_at(sky).min))?.is_some();
        Ok(Some(Chore::Survey(Slice { area, neighbours, sky, is_sky_known })))
    }

    pub fn existing_chunks(&self, regions: &[Area]) -> Result<Vec<Pos>> {
        let mut chunks = Vec::new();
        for region in regions {
            chunks.extend(self.database.chunks(Area { min: self.grid.chunk_at(region.min).min, ..*region })?);
        }
        // Taken from the end, so each column goes from the top down.
        chunks.sort_by_key(|chunk| (chunk.z, chunk.x, chunk.y));
        chunks.dedup();
        Ok(chunks)
    }

    /// The lowest first.
    fn slices(&mut self, corner: Pos, revision: i64, regions: &[Area]) -> Result<Vec<PlannedSlice>> {
        let chunk = self.grid.chunk_at(corner);
        let Some(record) = self.database.chunk_record(corner)? else { return Ok(Vec::new()) };
        let is_rollback = self.timeline.revision(revision).is_rollback;
        // A rollback takes over the adoption that it cuts short.
        let is_adopting = record.adopted && record.revision == revision - i64::from(is_rollback);
        let area = match is_adopting {
            true => self.reached(chunk),
            false => chunk.blocks_touching(regions.iter().copied()).filter(|_| record.revision < revision),
        };
        let Some(area) = area else { return Ok(Vec::new()) };
        let [before, after] = [revision - 1, revision].map(|shown| self.built_scene(shown, area));
        let scenes = Arc::new([self.scene(&[], area), before?, after?]);
        let mut slices = Vec::new();
        for area in self.slices_of(area) {
            let was_reached = is_rollback
                && (record.revision == revision - 1 && !record.adopted
                    || self.database.taken(self.slice_at(area.min), revision - 1)?.is_some());
            // A chunk that has just been adopted shows no map yet.
            let is_built = was_reached || !is_rollback && !is_adopting;
            // What the job built above a slice that it never reached has changed the light there.
            let is_shaded = is_rollback
                && !was_reached
                && self.database.is_under_taken(self.slice_at(area.min), revision - 1)?;
            if is_built || is_adopting || is_shaded {
                let shown = if is_built {
                    1
                } else if is_adopting {
                    0
                } else {
                    2
                };
                let scenes = scenes.clone();
                let plan = move || {
                    let (from, to) = (&scenes[shown], &scenes[2]);
                    let plans = area.blocks().map(|block| (block, from.plan(block), to.plan(block)));
                    plans.filter(|(_, from, to)| is_shaded || from != to).collect()
                };
                slices.push(PlannedSlice { area, plans: ahead::start(plan) });
            }
        }
        slices.reverse();
        Ok(slices)
    }

    /// Whether there is anything to do there.
    fn is_due(&self, slice: &PlannedSlice, revision: i64) -> Result<bool> {
        let taken = self.database.taken(self.slice_at(slice.area.min), revision)?;
        // A start replays the job that was rolled back, so it must replay all of the rollback too.
        let is_saved = taken == Some(true) && !self.timeline.revision(revision).is_rollback;
        let is_over = is_saved || taken.is_none() && self.timeline.is_rolled_back(revision);
        Ok(!is_over && !slice.plans.is_empty())
    }

    /// Records what the slice will lose, and then says what to write.
    pub fn rewrite_slice(&mut self, survey: Survey) -> Result<Change> {
        activity::begin("rewrite_slice");
        let unasked = || Message::bug("a slice was read that nobody asked for");
        let Some(&Rewrite { revision, current: Some(PlannedSlice { area, ref plans }), ref relit, .. }) =
            self.rewrite.as_ref()
        else {
            return Err(unasked());
        };
        let (plans, key, findings) = (plans.clone(), self.slice_at(area.min), survey.unpack()?);
        let (relit, journal) = (relit.get(&key.z).copied(), self.journal(area, revision)?);
        let mut builder = ChangeBuilder::default();
        self.database.transaction(Durability::Crash, || {
            for (block, from, to) in plans.iter() {
                let found = findings.block(*block).ok_or_else(unasked)?;
                if from != to {
                    builder.add(*block, self.keep_block(&journal, *block, [from, to], &found)?, &found);
                }
                // The engine carries a change of sunlight down only through blocks that are in memory.
                // At the start of a strip, what is above may have changed before a shutdown.
                let above = Pos { y: block.y + BLOCK, ..*block };
                let is_under_change =
                    relit.is_none_or(|written| written.is_some_and(|area| area.contains(above)));
                if (is_under_change || journal.is_replay) && !to.is_solid() {
                    builder.include(Area::of_block(*block));
                }
            }
            self.database.set_taken(key, revision, false)
        })?;
        let change = builder.finish();
        if let Some(rewrite) = &mut self.rewrite {
            rewrite.relit.insert(key.z, change.area);
        }
        if !change.is_empty() {
            self.unsynced.has_more = true;
            self.unsynced.syncing.take_if(|syncing| syncing.is_over()).map_or(Ok(()), Syncing::wait)?;
            if self.unsynced.syncing.is_none() {
                self.unsynced = Unsynced { syncing: Some(self.database.start_sync()), has_more: false };
            }
        }
        Ok(change)
    }

    /// Call it before the end of each server step in which a slice was written: only then may the engine save that.
    pub fn await_disk(&mut self) -> Result<()> {
        let Unsynced { syncing, has_more } = std::mem::take(&mut self.unsynced);
        let latest = has_more.then(|| self.database.start_sync());
        syncing.into_iter().chain(latest).try_for_each(Syncing::wait)
    }

    /// Moves on from a slice, once its change has been written.
    pub fn slice_written(&mut self) {
        activity::begin("slice_written");
        let Some(rewrite) = &mut self.rewrite else { return };
        let key = rewrite.current.take().map(|slice| self.slice_at(slice.area.min));
        self.rewrite.iter_mut().for_each(|rewrite| rewrite.written.extend(key));
    }

    /// Spares the slices that are done from being written again at the next start.
    pub(super) fn record_progress(&self) -> Result<()> {
        let Some(rewrite) = &self.rewrite else { return Ok(()) };
        rewrite.written.iter().try_for_each(|&slice| self.database.set_taken(slice, rewrite.revision, true))
    }
}
