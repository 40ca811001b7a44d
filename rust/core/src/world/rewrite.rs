//! The one job: bring the chunks that exist into line with each new list of maps, in order.

use super::World;
use super::block::Move;
use super::change::{Change, Draft};
use super::survey::Survey;
use crate::geometry::{Area, BLOCK, Pos};
use crate::map::Map;
use crate::message::{Result, message};
use crate::plan::Plan;
use crate::store::database::{Birth, Outlasts};
use serde::Serialize;

/// Few enough to fit in a server step.
const PROBES_AT_ONCE: usize = 32;
/// A few seconds' worth.
const MOST_PROBES_BELOW: usize = 100_000;

/// The next thing for Lua to do. With no `probe` and no `slice`, that is to ask again.
#[derive(Debug, Default, Serialize)]
pub struct Task {
    fraction: f64,
    /// Find out which of these nodes are in generated land, and tell `adopt`.
    probe: Option<Vec<Pos>>,
    /// Survey this, and write what `rewrite_slice` answers.
    slice: Option<Area>,
    /// The centres of the other chunks whose shell the slice is in.
    neighbours: Vec<Pos>,
    /// A node that must be generated first, or the engine would take the slice to be underground.
    sky: Option<Pos>,
}

/// Each block with its old and its new plan.
type Plans = Vec<(Pos, Plan, Plan)>;

/// Progress through one revision.
pub struct Rewrite {
    revision: i64,
    /// Where it differs from the one before.
    regions: Vec<Area>,
    unprobed: Box<dyn Iterator<Item = Area> + Send>,
    probes: (usize, usize),
    /// Listed once probing is over. The next is last.
    chunks: Option<Vec<Pos>>,
    chunk_count: usize,
    slices: Vec<Slice>,
    /// The slice that Lua is working on.
    current: Option<(Slice, Plans)>,
    written: Vec<Pos>,
    /// The blocks that the latest change wrote.
    relit: Option<Area>,
}

#[derive(Clone, Copy)]
struct Slice {
    area: Area,
    /// What it shows now. Nothing, in a chunk that has just been adopted.
    from: Option<i64>,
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
        let mut rewrite = self.rewrite.take().unwrap_or_else(|| self.start_rewrite());
        let Some(task) = self.advance(&mut rewrite)? else {
            self.finished = rewrite.revision;
            return Ok(Some(Task { fraction: 1.0, ..Task::default() }));
        };
        self.rewrite = Some(rewrite);
        Ok(Some(task))
    }

    fn start_rewrite(&self) -> Rewrite {
        let revision = self.finished + 1;
        let (old, new) = (self.list(self.finished), self.list(revision));
        let missing_from = |list: &[Map], map: &Map| list.iter().all(|other| other.id != map.id);
        let differing = old
            .iter()
            .filter(|map| missing_from(new, map))
            .chain(new.iter().filter(|map| missing_from(old, map)));
        let regions: Vec<_> = differing.clone().map(|map| map.reach(self.setup.singlenode)).collect();
        let grid = self.grid;
        let doubtful: Vec<_> =
            differing.filter(|_| !self.knows_every_chunk).map(|map| self.worth_probing(map)).collect();
        Rewrite {
            revision,
            regions,
            probes: (0, doubtful.iter().map(|&region| grid.count_chunks(region)).sum()),
            unprobed: Box::new(doubtful.into_iter().flat_map(move |region| grid.chunks(region))),
            chunks: None,
            chunk_count: 0,
            slices: Vec::new(),
            current: None,
            written: Vec::new(),
            relit: None,
        }
    }

    /// The stone under a singlenode map goes down so far that a large map cannot look at all of it.
    fn worth_probing(&self, map: &Map) -> Area {
        let (own, whole) = (map.reach(false), map.reach(self.setup.singlenode));
        let layers = MOST_PROBES_BELOW / self.grid.count_chunks(own.with_y(own.min.y, own.min.y)).max(1);
        let depth = layers as i32 * self.grid.chunk_at(own.min).size().y;
        whole.with_y(whole.min.y.max(own.min.y - depth), whole.max.y)
    }

    fn advance(&mut self, rewrite: &mut Rewrite) -> Result<Option<Task>> {
        if rewrite.probes.0 < rewrite.probes.1 {
            return self.probes(rewrite).map(Some);
        }
        let Some(chunks) = &mut rewrite.chunks else {
            let chunks = self.existing_chunks(&rewrite.regions)?;
            (rewrite.chunk_count, rewrite.chunks) = (chunks.len(), Some(chunks));
            return self.advance(rewrite);
        };
        let fraction = 1.0 - chunks.len() as f64 / rewrite.chunk_count.max(1) as f64;
        if rewrite.current.is_none() {
            if let Some(slice) = rewrite.slices.pop() {
                rewrite.current = self.plans(slice, rewrite.revision)?.map(|plans| (slice, plans));
            } else if let Some(chunk) = chunks.pop() {
                rewrite.slices = self.slices(chunk, rewrite.revision, &rewrite.regions)?;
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
        Ok(Some(Task { fraction, probe: None, slice: Some(area), neighbours, sky: self.sky_needed_by(area) }))
    }

    fn probes(&self, rewrite: &mut Rewrite) -> Result<Task> {
        let mut unknown = Vec::new();
        for chunk in rewrite.unprobed.by_ref().take(PROBES_AT_ONCE) {
            rewrite.probes.0 += 1;
            if self.database.birth(chunk.min)?.is_none() {
                unknown.push(chunk.centre());
            }
        }
        Ok(Task {
            fraction: rewrite.probes.0 as f64 / rewrite.probes.1 as f64,
            probe: Some(unknown),
            ..Task::default()
        })
    }

    /// Records chunks that were generated without the mod, from a node in each.
    pub fn adopt(&mut self, found: &[Pos]) -> Result<()> {
        let birth = Birth { revision: self.finished + 1, adopted: true, has_sea: false };
        let record = || {
            found.iter().try_for_each(|&node| self.database.add_chunk(self.grid.chunk_at(node).min, birth))
        };
        self.database.transaction(Outlasts::Crash, record).inspect_err(|_| self.rewrite = None)
    }

    fn existing_chunks(&self, regions: &[Area]) -> Result<Vec<Pos>> {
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
        let (area, from) = match self.database.birth(corner)? {
            Some(birth) if birth.revision < revision => {
                (chunk.blocks_touching(regions.iter().copied()), Some(revision - 1))
            }
            Some(birth) if birth.revision == revision && birth.adopted => (self.reached(chunk), None),
            _ => (None, None),
        };
        let mut slices: Vec<_> =
            area.into_iter().flat_map(Area::layers).map(|area| Slice { area, from }).collect();
        slices.reverse();
        Ok(slices)
    }

    /// `None` if there is nothing to do there.
    fn plans(&mut self, slice: Slice, revision: i64) -> Result<Option<Plans>> {
        if self.database.taken(self.slice_at(slice.area.min), revision)? == Some(true) {
            return Ok(None);
        }
        let (from, to) = (self.scene(slice.from, slice.area), self.scene(Some(revision), slice.area));
        let plans = slice.area.blocks().map(|block| (block, from.plan(block), to.plan(block)));
        Ok(Some(plans.filter(|(_, from, to)| from != to).collect::<Vec<_>>())
            .filter(|plans| !plans.is_empty()))
    }

    /// Puts what the slice will lose safely on disk, and then says what to write.
    pub fn rewrite_slice(&mut self, survey: Survey) -> Result<Change> {
        let unasked = || message!("A slice was read that nobody asked for. This is a bug in imagemap.");
        let Some(Rewrite { revision, current: Some((slice, plans)), relit, .. }) = &self.rewrite else {
            return Err(unasked());
        };
        let (revision, key, findings) = (*revision, self.slice_at(slice.area.min), survey.unpack()?);
        let is_replay = self.database.taken(key, revision)?.is_some();

        let (mut draft, mut underlays, mut overwritten) = (Draft::default(), Vec::new(), Vec::new());
        for (block, from, to) in plans {
            let (step, found) = (Move::new(from, to), findings.block(*block).ok_or_else(unasked)?);
            let before = self.database.underlay(*block, revision - 1)?;
            let after = if is_replay {
                self.database.underlay(*block, revision)?
            } else {
                step.underlay(&before, &found)
            };
            let plugs = after.plugs;
            if !is_replay && after != before {
                underlays.push((*block, after));
            }
            let work = step.work(before, plugs);
            overwritten.push((*block, work.clear));
            draft.add(*block, work, &found);
            // The engine carries a change of sunlight down only through blocks that are in memory.
            let is_under_change =
                relit.is_some_and(|above| above.contains(Pos { y: block.y + BLOCK, ..*block }));
            if (is_under_change || is_replay) && !to.is_solid() {
                draft.include(Area::of_block(*block));
            }
        }
        let change = draft.finish();
        self.database.transaction(
            if change.is_empty() { Outlasts::Crash } else { Outlasts::PowerCut },
            || {
                underlays
                    .iter()
                    .try_for_each(|(block, nodes)| self.database.set_underlay(*block, revision, nodes))?;
                overwritten.iter().try_for_each(|&(block, nodes)| self.forget_edits(block, nodes))?;
                self.database.set_taken(key, revision, false)
            },
        )?;
        self.rewrite.iter_mut().for_each(|rewrite| rewrite.relit = change.area);
        Ok(change)
    }

    /// Moves on from a slice, once its change has been written.
    pub fn slice_written(&mut self) {
        let Some((slice, _)) = self.rewrite.as_mut().and_then(|rewrite| rewrite.current.take()) else {
            return;
        };
        let key = self.slice_at(slice.area.min);
        self.rewrite.iter_mut().for_each(|rewrite| rewrite.written.push(key));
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

    /// Drops the journal up to a finished revision. The engine must have saved its last write.
    pub fn retire(&mut self, revision: i64) -> Result<()> {
        if (self.revisions[0].number + 1..=self.finished).contains(&revision) {
            self.database.transaction(Outlasts::PowerCut, || self.database.retire(revision))?;
            self.revisions.retain(|kept| kept.number >= revision);
            self.remove_unused_files();
        }
        Ok(())
    }
}
