//! The one job: bring the chunks that exist into line with each new list of maps, in order.

use super::World;
use super::block::Move;
use super::change::{Change, Draft};
use super::survey::Survey;
use crate::geometry::{Area, BLOCK, Pos};
use crate::mask::Mask;
use crate::message::{Result, message};
use crate::plan::{Plan, Scene};
use crate::store::database::{Outlasts, Syncing};
use crate::store::saved::Saved;
use serde::Serialize;
use std::collections::HashMap;

/// About two server steps' worth.
const CHUNKS_AHEAD: usize = 4;

/// The next thing for Lua to do. With no `slice`, that is to ask again.
#[derive(Debug, Default, Serialize)]
pub struct Task {
    fraction: f64,
    /// Survey this, and write what `rewrite_slice` answers.
    slice: Option<Area>,
    /// The centres of the other chunks whose shell the slice is in.
    neighbours: Vec<Pos>,
    /// A node that must be generated first, or the engine would take the slice to be underground.
    sky: Option<Pos>,
    /// Whether its chunk is on record. After a crash, the engine may have lost it all the same.
    is_sky_known: bool,
    /// Land that is needed soon, for the engine to read from disk between the steps.
    ahead: Option<Area>,
}

/// Each block with its old and its new plan.
type Plans = Vec<(Pos, Plan, Plan)>;

/// Progress through one revision.
pub struct Rewrite {
    revision: i64,
    /// Where it differs from the one before.
    regions: Vec<Area>,
    /// The next is last.
    chunks: Vec<Pos>,
    chunk_count: usize,
    slices: Vec<Slice>,
    /// The slice that Lua is working on.
    current: Option<(Slice, Plans)>,
    syncing: Option<Syncing>,
    written: Vec<Pos>,
    /// By the strip's Z: the blocks that its latest change wrote.
    relit: HashMap<i32, Option<Area>>,
}

#[derive(Clone, Copy)]
struct Slice {
    area: Area,
    /// What it shows now. Nothing, in a chunk that has just been adopted.
    from: Option<i64>,
}

/// What must be on disk before a mapblock is written.
struct Record {
    block: Pos,
    underlay: Option<Saved>,
    replaced: Option<Saved>,
    overwritten: Mask,
    returning: Saved,
    /// What a repaint adds to the record of the watch's start, with that one's revision.
    for_undo: Option<(i64, Saved)>,
}

impl Rewrite {
    /// Has the slice that Lua was given considered anew.
    pub fn put_back_slice(&mut self) {
        self.slices.extend(self.current.take().map(|current| current.0));
    }
}

impl World {
    /// Whether a job was cut off, and `next_task` has its work to finish.
    pub fn is_unfinished(&self) -> bool {
        self.finished < self.wanted().number
    }

    /// `None` when the world shows the latest list. A slice that was not rewritten is given again.
    pub fn next_task(&mut self) -> Result<Option<Task>> {
        if !self.is_unfinished() {
            return Ok(None);
        }
        // After a failure the revision starts over, which is safe.
        let mut rewrite = self.rewrite.take().map_or_else(|| self.start_rewrite(), Ok)?;
        let Some(task) = self.advance(&mut rewrite)? else {
            self.finished = rewrite.revision;
            return Ok(Some(Task { fraction: 1.0, ..Task::default() }));
        };
        self.rewrite = Some(rewrite);
        Ok(Some(task))
    }

    fn start_rewrite(&self) -> Result<Rewrite> {
        let revision = self.finished + 1;
        let regions = self.revision(self.finished).regions_to(self.revision(revision), self.setup.singlenode);
        let chunks = self.existing_chunks(&regions)?;
        Ok(Rewrite {
            revision,
            regions,
            chunk_count: chunks.len(),
            chunks,
            slices: Vec::new(),
            current: None,
            syncing: None,
            written: Vec::new(),
            relit: HashMap::new(),
        })
    }

    fn advance(&mut self, rewrite: &mut Rewrite) -> Result<Option<Task>> {
        let fraction = 1.0 - rewrite.chunks.len() as f64 / rewrite.chunk_count.max(1) as f64;
        if rewrite.current.is_none() {
            if let Some(slice) = rewrite.slices.pop() {
                rewrite.current = self.plans(slice, rewrite.revision)?.map(|plans| (slice, plans));
            } else if let Some(chunk) = rewrite.chunks.pop() {
                rewrite.slices = self.slices(chunk, rewrite.revision, &rewrite.regions)?;
                let soon =
                    rewrite.chunks.iter().nth_back(CHUNKS_AHEAD).filter(|_| !self.wanted().is_rollback);
                let regions = rewrite.regions.iter().copied();
                let ahead = soon.and_then(|&chunk| self.grid.chunk_at(chunk).blocks_touching(regions));
                return Ok(Some(Task { fraction, ahead, ..Task::default() }));
            } else {
                return Ok(None);
            }
        }
        let Some((Slice { area, .. }, _)) = rewrite.current else {
            return Ok(Some(Task { fraction, ..Task::default() }));
        };
        let own = self.grid.chunk_at(area.min);
        let neighbours =
            self.grid.chunks(area.grown(BLOCK)).filter(|&chunk| chunk != own).map(Area::centre).collect();
        let sky = self.sky_needed_by(area);
        let is_sky_known =
            sky.map_or(Ok(None), |sky| self.database.birth(self.grid.chunk_at(sky).min))?.is_some();
        Ok(Some(Task { fraction, slice: Some(area), neighbours, sky, is_sky_known, ahead: None }))
    }

    pub(super) fn existing_chunks(&self, regions: &[Area]) -> Result<Vec<Pos>> {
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
    fn slices(&self, corner: Pos, revision: i64, regions: &[Area]) -> Result<Vec<Slice>> {
        let chunk = self.grid.chunk_at(corner);
        let Some(birth) = self.database.birth(corner)? else { return Ok(Vec::new()) };
        let is_rollback = self.revision(revision).is_rollback;
        // A rollback takes over the adoption that it cuts short.
        let is_adopting = birth.adopted && birth.revision == revision - i64::from(is_rollback);
        let area = match is_adopting {
            true => self.reached(chunk),
            false => chunk.blocks_touching(regions.iter().copied()).filter(|_| birth.revision < revision),
        };
        let mut slices = Vec::new();
        for area in area.into_iter().flat_map(|area| self.slices_of(area)) {
            let was_reached = is_rollback
                && (birth.revision == revision - 1 && !birth.adopted
                    || self.database.taken(self.slice_at(area.min), revision - 1)?.is_some());
            if was_reached || !is_rollback && !is_adopting {
                slices.push(Slice { area, from: Some(revision - 1) });
            } else if is_adopting {
                slices.push(Slice { area, from: None });
            }
        }
        slices.reverse();
        Ok(slices)
    }

    /// `None` if there is nothing to do there.
    fn plans(&mut self, slice: Slice, revision: i64) -> Result<Option<Plans>> {
        let taken = self.database.taken(self.slice_at(slice.area.min), revision)?;
        if taken == Some(true) || taken.is_none() && self.is_rolled_back(revision) {
            return Ok(None);
        }
        let (from, to) = (self.scene(slice.from, slice.area), self.scene(Some(revision), slice.area));
        let plans = slice.area.blocks().map(|block| (block, from.plan(block), to.plan(block)));
        Ok(Some(plans.filter(|(_, from, to)| from != to).collect::<Vec<_>>())
            .filter(|plans| !plans.is_empty()))
    }

    /// Puts what the slice will lose on disk, and then says what to write.
    pub fn rewrite_slice(&mut self, survey: Survey) -> Result<Change> {
        let unasked = || message!("A slice was read that nobody asked for. This is a bug in imagemap.");
        let Some(Rewrite { revision, current: Some((slice, plans)), relit, .. }) = &self.rewrite else {
            return Err(unasked());
        };
        let (revision, key, findings) = (*revision, self.slice_at(slice.area.min), survey.unpack()?);
        let relit = relit.get(&key.z).copied();
        let is_replay = self.database.taken(key, revision)?.is_some();
        let (restores, is_rollback) = (self.revision(revision).restores, self.revision(revision).is_rollback);
        if !is_replay && !is_rollback {
            self.folder.require_room(0)?;
        }

        // A repaint that goes back to before the watch, or to before the last stroke, brings back what stood then.
        let [before, own] = [revision - 1, revision]
            .map(|number| &self.revisions[(number - self.revisions[0].number) as usize]);
        let [watch, stroke] = [own.history.undo.last(), before.stroke.as_ref()].map(|step| {
            let step = step.filter(|_| own.is_repaint())?;
            Some((step.left_in, Scene::new(&step.maps, slice.area, self.setup.foundation(), &mut self.atlas)))
        });
        let (mut draft, mut records) = (Draft::default(), Vec::new());
        for (block, from, to) in plans {
            let (step, found) = (Move::new(from, to), findings.block(*block).ok_or_else(unasked)?);
            let before = self.database.underlay(*block, revision - 1)?;
            let after = if is_replay {
                self.database.underlay(*block, revision)?
            } else {
                step.underlay(&before, &found)
            };
            let (plugs_before, plugs) = (before.plugs, after.plugs);
            let underlay = Some(after).filter(|after| !is_replay && *after != before);
            let left_in = restores.or(watch.as_ref().map(|watch| watch.0));
            let mut returning =
                left_in.map_or(Ok(Saved::default()), |left| self.database.replaced(*block, left))?;
            let unwatched =
                watch.as_ref().map(|(start, scene)| (*start, scene.plan(*block), returning.clone()));
            unwatched.iter().for_each(|(_, plan, _)| returning.forget(plan.differences(to)));
            if let Some((left, scene)) = &stroke {
                let replaced = self.database.replaced(*block, *left)?;
                if !replaced.is_empty() {
                    returning.take_from(&replaced, replaced.kept() - scene.plan(*block).differences(to));
                }
            }
            let work = step.work(before, plugs, &returning);
            let replaced =
                (!is_replay && !is_rollback).then(|| step.replaced(work.clear, plugs_before, &found));
            let replaced = replaced.filter(|replaced| !replaced.is_empty());
            let for_undo = unwatched.filter(|own| !is_replay && !own.1.owned.is_empty()).map(
                |(start, plan, mut kept)| {
                    kept.take_from(
                        replaced.as_ref().unwrap_or(&Saved::default()),
                        (work.clear & plan.owned) - plan.differences(from),
                    );
                    (start, kept)
                },
            );
            records.push(Record {
                block: *block,
                underlay,
                replaced,
                overwritten: work.clear,
                returning,
                for_undo,
            });
            draft.add(*block, work, &found);
            // The engine carries a change of sunlight down only through blocks that are in memory.
            // At the start of a strip, what is above may have changed before a shutdown.
            let above = Pos { y: block.y + BLOCK, ..*block };
            let is_under_change =
                relit.is_none_or(|written| written.is_some_and(|area| area.contains(above)));
            if (is_under_change || is_replay) && !to.is_solid() {
                draft.include(Area::of_block(*block));
            }
        }
        let change = draft.finish();
        self.database.transaction(Outlasts::Crash, || {
            records.iter().try_for_each(|record| self.keep(record, revision))?;
            self.database.set_taken(key, revision, false)
        })?;
        if let Some(rewrite) = &mut self.rewrite {
            rewrite.relit.insert(key.z, change.area);
            rewrite.syncing = (!change.is_empty()).then(|| self.database.start_sync());
        }
        Ok(change)
    }

    fn keep(&self, record: &Record, revision: i64) -> Result<()> {
        let Record { block, underlay, replaced, overwritten, returning, for_undo } = record;
        for_undo.iter().try_for_each(|(start, nodes)| self.database.set_replaced(*block, *start, nodes))?;
        underlay.iter().try_for_each(|nodes| self.database.set_underlay(*block, revision, nodes))?;
        replaced.iter().try_for_each(|nodes| self.database.set_replaced(*block, revision, nodes))?;
        self.replace_edits(*block, *overwritten, returning)
    }

    /// Moves on from a slice, once its change has been written. Call it in the same server step:
    /// only after this may the engine save that change.
    pub fn slice_written(&mut self) -> Result<()> {
        let Some(rewrite) = &mut self.rewrite else { return Ok(()) };
        rewrite.syncing.take().map_or(Ok(()), Syncing::wait)?;
        let key = rewrite.current.take().map(|(slice, _)| self.slice_at(slice.area.min));
        self.rewrite.iter_mut().for_each(|rewrite| rewrite.written.extend(key));
        Ok(())
    }

    /// Spares the slices that are done from being written again at the next start.
    pub(super) fn record_progress(&self) -> Result<()> {
        let Some(rewrite) = &self.rewrite else { return Ok(()) };
        rewrite.written.iter().try_for_each(|&slice| self.database.set_taken(slice, rewrite.revision, true))
    }

    /// The latest revision that the running world shows.
    pub fn finished_revision(&self) -> i64 {
        self.finished
    }
}
