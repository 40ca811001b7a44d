//! Brings the chunks that exist into line with each new list of maps, in order.

use super::Land;
use super::change::{Change, ChangeBuilder};
use super::journal::Journal;
use super::replay::Writes;
use super::slices::{PlannedBlock, PlannedSlice};
use super::survey::{Found, Survey};
use imagemap_base::activity;
use imagemap_base::geometry::{Area, BLOCK, Pos};
use imagemap_base::message::{Message, Result};
use imagemap_store::database::Durability;
use serde::Serialize;
use serde_bytes::ByteBuf;
use std::cmp::Reverse;
use std::collections::HashMap;

/// Chunks that are prefetched, which is about two server steps' worth.
const CHUNKS_AHEAD: usize = 4;

/// The next thing for the engine to do.
pub enum Chore {
    /// Do nothing, and ask again.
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
    /// Set if it matters whether someone other than this player has claimed any of it by now.
    pub author: Option<String>,
}

/// The nodes of one mapblock that are about to change.
#[derive(Debug, Serialize)]
pub struct Changing {
    /// The box around them.
    pub area: Area,
    /// Bit `(z * 16 + x) * 16 + y`, lowest first.
    pub nodes: ByteBuf,
}

/// Progress through one revision.
pub struct Rewrite {
    revision: i64,
    /// Where it differs from the one before.
    regions: Vec<Area>,
    /// The chunks still to visit. The next is last.
    chunks: Vec<Pos>,
    chunk_count: usize,
    slices: Vec<PlannedSlice>,
    /// Mapblocks at the bottom of a map, which are visited after the slices of their chunk.
    floors: Vec<Pos>,
    /// The slice that Lua is working on.
    current: Option<PlannedSlice>,
    /// By the strip's X and Z: the blocks that its latest change wrote.
    relit: HashMap<(i32, i32), Option<Area>>,
    /// Whether an earlier try may have written some of it.
    is_resumed: bool,
}

impl Rewrite {
    /// Puts back the slice that Lua was given, so that it is considered anew.
    pub fn put_back_slice(&mut self) {
        self.slices.extend(self.current.take());
    }
}

/// The blocks of a chunk that hold the lowest owned nodes of the regions, which have a rim of one.
fn floors(chunk: Area, regions: &[Area]) -> Vec<Pos> {
    let planes = regions.iter().map(|region| region.with_y(region.min.y + 1, region.min.y + 1));
    planes.filter_map(|plane| chunk.blocks_touching([plane])).flat_map(Area::blocks).collect()
}

/// Squared, and whatever the heights are.
fn distance_across(area: Area, node: Pos) -> i64 {
    let gap = |at: i32, min: i32, max: i32| i64::from(at - at.clamp(min, max)).pow(2);
    gap(node.x, area.min.x, area.max.x) + gap(node.z, area.min.z, area.max.z)
}

impl Land {
    /// Call it right after a commit. The land changes outwards from the first of these places that is on it.
    pub fn begin_at(&mut self, places: impl IntoIterator<Item = Pos>) {
        let regions = self.changing();
        let is_on_it = |&place: &Pos| regions.iter().any(|&region| distance_across(region, place) == 0);
        self.focus = Some((self.timeline.wanted().number, places.into_iter().find(is_on_it)));
    }

    /// Where the land has still to change.
    pub fn changing(&self) -> Vec<Area> {
        let regions =
            |number| self.timeline.revision(number).regions_to(self.timeline.revision(number + 1), true);
        (self.timeline.finished..self.timeline.wanted().number).flat_map(regions).collect()
    }

    /// The next chore, with the fraction that is done. `None` when the world shows the latest list. A slice that was
    /// not rewritten is given again.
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

    fn start_rewrite(&mut self) -> Result<Rewrite> {
        let revision = self.timeline.finished + 1;
        let regions =
            self.timeline.revision(self.timeline.finished).regions_to(self.timeline.revision(revision), true);
        let mut chunks = self.existing_chunks(&regions)?;
        let focus = self.focus.take_if(|focus| focus.0 == revision).map(|focus| focus.1);
        if let Some(focus) = focus.flatten() {
            // The sort is stable, so each column of chunks stays together.
            chunks.sort_by_key(|&chunk| Reverse(distance_across(self.grid.chunk_at(chunk), focus)));
        }
        Ok(Rewrite {
            is_resumed: focus.is_none(),
            revision,
            regions,
            chunk_count: chunks.len(),
            chunks,
            slices: Vec::new(),
            floors: Vec::new(),
            current: None,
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
        let own_chunk = self.grid.chunk_at(area.min);
        let neighbours = self
            .grid
            .chunks(area.grown(BLOCK))
            .filter(|&chunk| chunk != own_chunk)
            .map(Area::centre)
            .collect();
        let sky = self.sky_needed_by(area);
        let is_sky_known =
            sky.map_or(Ok(None), |sky| self.database.chunk_record(self.grid.chunk_at(sky).min))?.is_some();
        // A replay was allowed when it was first made.
        let current = self.timeline.revision(rewrite.revision);
        let is_allowed =
            !current.is_rollback && self.database.is_taken(self.slice_at(area.min), current.number)?;
        let author = current.author.clone().filter(|_| !is_allowed);
        Ok(Some(Chore::Survey(Slice { area, neighbours, sky, is_sky_known, author })))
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

    /// Whether there is anything to do there.
    fn is_due(&self, slice: &PlannedSlice, revision: i64) -> Result<bool> {
        let key = self.slice_at(slice.area.min);
        let is_given_up = self.timeline.is_rolled_back(revision) && !self.database.is_taken(key, revision)?;
        Ok(!is_given_up && !self.database.is_written(key, revision)? && !slice.blocks.is_empty())
    }

    fn current_slice(&self) -> Result<(&Rewrite, &PlannedSlice)> {
        let current = self.rewrite.as_ref().and_then(|rewrite| Some((rewrite, rewrite.current.as_ref()?)));
        current.ok_or_else(|| Message::bug("a slice was read that nobody asked for"))
    }

    /// The nodes that will change in the slice that Lua is working on.
    pub fn changing_nodes(&self) -> Result<Vec<Changing>> {
        let (rewrite, slice) = self.current_slice()?;
        let mut changing = Vec::new();
        for PlannedBlock { origin, from, to, .. } in slice.blocks.iter() {
            let nodes = self.changes(self.timeline.revision(rewrite.revision), *origin, [from, to])?;
            let bytes = || {
                ByteBuf::from(Vec::from_iter(
                    nodes.0.as_flattened().iter().flat_map(|column| column.to_le_bytes()),
                ))
            };
            changing.extend(nodes.bounds(*origin).map(|area| Changing { area, nodes: bytes() }));
        }
        Ok(changing)
    }

    /// Whether a claim in the slice that Lua is working on can still stop the change.
    pub fn can_turn_back(&self) -> Result<bool> {
        let wanted = self.timeline.wanted();
        Ok(self.current_slice()?.0.revision == wanted.number && !wanted.is_rollback)
    }

    /// Records what the slice will lose, and then says what to write. Also gives how many nodes with contents go.
    pub fn rewrite_slice(&mut self, survey: Survey, is_claimed: bool) -> Result<(Change, u32)> {
        activity::begin("rewrite_slice");
        let (&Rewrite { revision, ref relit, is_resumed, .. }, &PlannedSlice { area, ref blocks }) =
            self.current_slice()?;
        let (blocks, key, findings) = (blocks.clone(), self.slice_at(area.min), survey.unpack()?);
        let (relit, is_replay) =
            (relit.get(&(key.x, key.z)).copied(), self.database.is_taken(key, revision)?);
        if !is_replay && !self.timeline.revision(revision).is_rollback {
            self.folder.require_room(0)?;
        }
        let writes = is_replay.then(|| self.recorded_writes(area, revision)).transpose()?;
        let (journal, mut builder, mut put_away) =
            (self.journal(area, revision)?, ChangeBuilder::default(), 0);
        self.database.transaction(Durability::Crash, || {
            for block in blocks.iter() {
                let found =
                    findings.block(block.origin).ok_or_else(|| Message::bug("a survey lacks a mapblock"))?;
                if block.is_moving {
                    put_away += self.move_block(
                        (&journal, writes.as_ref()),
                        block,
                        &found,
                        is_claimed,
                        &mut builder,
                    )?;
                }
                // The engine carries a change of sunlight down only through blocks that are in memory.
                // At the start of a strip, what is above may have changed before a shutdown.
                let above = Pos { y: block.origin.y + BLOCK, ..block.origin };
                let is_under_change =
                    relit.map_or(is_resumed, |written| written.is_some_and(|area| area.contains(above)));
                if (is_under_change || is_replay) && !block.to.is_solid() {
                    builder.include(Area::of_block(block.origin));
                }
            }
            self.database.set_taken(key, revision, None)
        })?;
        let change = builder.finish();
        if let Some(rewrite) = &mut self.rewrite {
            rewrite.relit.insert((key.x, key.z), change.area);
        }
        if !change.is_empty() {
            self.start_sync()?;
        }
        Ok((change, put_away))
    }

    /// `writes` are given for a replay. Returns how many nodes with contents go.
    fn move_block(
        &self,
        (journal, writes): (&Journal, Option<&Writes>),
        &PlannedBlock { origin, ref from, ref to, .. }: &PlannedBlock,
        found: &Found,
        is_claimed: bool,
        builder: &mut ChangeBuilder,
    ) -> Result<u32> {
        let transition = self.transition(journal, origin, [from, to])?;
        let as_written = match writes.map(|writes| self.lost_write(writes, origin, found)).transpose()? {
            Some(None) => return self.carry_underlay(origin, journal.revision, &transition).map(|()| 0),
            lost => lost.flatten(),
        };
        let mut work = self.keep_block(journal, origin, transition, found, as_written)?;
        if is_claimed {
            work = self.spare_builds(work, from, found);
        }
        let put_away = (work.clear & found.with_contents()).count();
        if builder.add(origin, work, found) {
            // What stands on its top layer is stored in the mapblock above.
            let blocks = [origin, Pos { y: origin.y + BLOCK, ..origin }];
            blocks.into_iter().try_for_each(|block| self.database.set_unsettled(block, journal.revision))?;
        }
        Ok(put_away)
    }

    /// Moves on from a slice, once its change has been written.
    pub fn slice_written(&mut self) {
        activity::begin("slice_written");
        let written =
            self.rewrite.as_mut().and_then(|rewrite| Some((rewrite.current.take()?, rewrite.revision)));
        let written = written.map(|(slice, revision)| (self.slice_at(slice.area.min), revision));
        self.unsaved.written.extend(written);
    }
}
