//! A world's land as the records have it, and how it is kept in line with the list of maps.

mod blank;
pub mod block;
mod borders;
mod builds;
pub mod change;
mod edits;
pub mod generation;
mod history;
mod journal;
pub mod natural;
mod people;
mod regrowth;
mod replay;
mod reset;
mod revising;
mod rewrite;
pub mod runs;
mod saving;
mod sea;
mod slices;
pub mod survey;
mod timeline;
mod upkeep;

pub use builds::Neighbours;
pub use change::Change;
pub use generation::{Generated, NewChunk};
pub use history::StepReport;
pub use rewrite::{Chore, Slice};
pub use survey::Survey;
pub use timeline::Timeline;

use super::setup::Setup;
use imagemap_base::geometry::{Area, BLOCK, ChunkGrid, Pos};
use imagemap_base::message::{ErrorKind, Message, Result, message};
use imagemap_maps::atlas::Atlas;
use imagemap_maps::plan::Scene;
use imagemap_model::map::Map;
use imagemap_store::database::{Database, Durability};
use imagemap_store::folder::Folder;
use imagemap_store::migration;
use lru::LruCache;
use std::num::NonZero;
use std::path::Path;

/// The game time up to which every generated chunk is on record, if there is one.
const COMPLETE_UNTIL: &str = "chunks_complete_until";

/// A strip's width from south to north. Lighting a wider slice takes too much of a server step.
const STRIP: i32 = BLOCK;

/// A chunk's size in the engine's map file. v7's ground with its ores takes about half of that.
const MOST_BYTES_A_CHUNK: u64 = 150_000;
const FEWEST_CHUNKS_AT_ONCE: usize = 48;

const REMEMBERED_CHUNKS: NonZero<usize> = NonZero::new(8192).unwrap();

pub struct Land {
    pub setup: Setup,
    pub grid: ChunkGrid,
    pub folder: Folder,
    pub database: Database,
    pub atlas: Atlas,
    pub timeline: Timeline,
    /// Whether a chunk with no record is sure not to exist.
    pub knows_every_chunk: bool,
    has_had_sea: bool,
    /// Recent chunks whose light needs nothing from neighbours that are still to come.
    fully_lit: LruCache<Pos, ()>,
    /// Chunks that the engine is likely to generate next.
    fillings: blank::Fillings,
    /// The rewrite under way. It outlasts a job that fails, so that the next job can go on with it.
    rewrite: Option<rewrite::Rewrite>,
    /// A revision that has just been committed, and where its rewrite is to begin.
    focus: Option<(i64, Option<Pos>)>,
    unsaved: saving::Unsaved,
}

pub fn uncreatable(folder: &Path, error: std::io::Error) -> Message {
    message!(
        "The mod's folders cannot be made in @1: @2. Check that the server may write there.",
        folder.display(),
        error
    )
    .of_kind(ErrorKind::Storage)
}

/// The records are kept by chunk, so while they have any map, the size of a chunk stays what it was.
/// Returns whether the records of chunks had to go. Call it in a transaction.
fn settle_chunk_size(database: &Database, timeline: &Timeline, setup: &mut Setup) -> Result<bool> {
    let recorded = database.chunk_size()?.unwrap_or(setup.chunk_size);
    if timeline.revisions.iter().any(|revision| revision.maps_needed().next().is_some()) {
        setup.chunk_size = recorded;
    }
    database.set_chunk_size(setup.chunk_size)?;
    let is_outdated = setup.chunk_size != recorded;
    if is_outdated {
        database.forget_chunks(Area::EVERYWHERE)?;
    }
    Ok(is_outdated)
}

impl Land {
    pub fn open(world: &Path, mut setup: Setup) -> Result<Land> {
        let folder = Folder::create(world).map_err(|error| uncreatable(world, error))?;
        let mut atlas = Atlas::new(folder.maps());
        let sound = if folder.has_lost_records() {
            None
        } else {
            migration::open_if_sound(folder.records(), setup.facts())?
        };
        let (database, revisions) = match sound {
            Some(sound) => sound,
            None => {
                let (database, report) = folder.start_afresh(setup.facts())?;
                atlas.warnings.push(report);
                let revisions = database.revisions()?;
                (database, revisions)
            }
        };
        folder.empty_scratch().map_err(|error| uncreatable(world, error))?;

        // If the clock has gone further, the world has run without the mod.
        let (now, mut timeline) = (setup.game_time.unwrap_or(0), Timeline::new(revisions));
        let has_run_throughout = database.fact(COMPLETE_UNTIL)?.is_some_and(|time| now <= time);
        let has_had_sea = setup.has_sea() || database.fact(sea::HAS_HAD_SEA)?.is_some();
        let knows_every_chunk = database.transaction(Durability::PowerCut, || {
            if !setup.is_running {
                database.doubt_writes_from(now)?;
            }
            timeline.finished = database.last_ended()?.unwrap_or(0).max(timeline.finished);
            let has_forgotten = settle_chunk_size(&database, &timeline, &mut setup)?;
            let knows_every_chunk = setup.is_new || has_run_throughout && !has_forgotten;
            database.set_fact(sea::HAS_HAD_SEA, has_had_sea.then_some(1))?;
            database.set_fact(COMPLETE_UNTIL, knows_every_chunk.then_some(now)).map(|()| knows_every_chunk)
        })?;
        let mut land = Land {
            grid: ChunkGrid::new(setup.chunk_size, setup.mapgen_limit),
            setup,
            folder,
            database,
            atlas,
            timeline,
            knows_every_chunk,
            has_had_sea,
            fully_lit: LruCache::new(REMEMBERED_CHUNKS),
            fillings: blank::Fillings::default(),
            rewrite: None,
            focus: None,
            unsaved: saving::Unsaved::default(),
        };
        if !land.setup.is_running {
            land.retire(land.timeline.shown(), None)?;
        }
        land.drop_empty_steps()?;
        land.copy_list();
        land.remove_unused_files(None);
        Ok(land)
    }

    /// Says that the mod is running until this game time, so that a crash is not taken for a run without it.
    pub fn vouch_until(&self, game_time: i64) -> Result<()> {
        self.database.transaction(Durability::Crash, || {
            self.database.set_fact(COMPLETE_UNTIL, self.knows_every_chunk.then_some(game_time))
        })
    }

    /// Records a clean shutdown, at which the engine saves all that has been written.
    pub fn close(mut self, game_time: i64) -> Result<()> {
        self.retire(self.timeline.shown(), None)?;
        while !self.sweep()? {}
        self.database.transaction(Durability::PowerCut, || {
            self.record_writes(game_time)?;
            self.database.trust_writes_from(game_time)?;
            self.database.set_fact(COMPLETE_UNTIL, self.knows_every_chunk.then_some(game_time))
        })
    }

    /// The centres of the chunks that hold some of a map's space: `count` of them, from number `first`.
    /// Also returns how many there are in all.
    pub fn chunks_of(&self, name: &str, first: usize, count: usize) -> Result<(Vec<Pos>, usize)> {
        let owned = self.timeline.map_named(name)?.owned().grown(1);
        Ok((
            self.grid.chunks_from(owned, first).take(count).map(Area::centre).collect(),
            self.grid.count_chunks(owned),
        ))
    }

    /// How many more chunks the engine can save before the disk's reserve is reached. It fails if that is fewer
    /// than the `remaining` ones of a build, and too few to be worth going on with.
    pub fn room_for_chunks(&self, remaining: usize) -> Result<u64> {
        let least = remaining.min(FEWEST_CHUNKS_AT_ONCE) as u64;
        Ok(self.folder.require_room(least * MOST_BYTES_A_CHUNK)? / MOST_BYTES_A_CHUNK)
    }

    /// The warnings that have arisen since the last call.
    pub fn take_warnings(&mut self) -> Vec<Message> {
        self.atlas.warnings.drain(..).chain(self.database.take_warning()).collect()
    }

    /// Turns a failure that stops nothing into a warning.
    fn warn(&mut self, outcome: Result<()>) {
        self.atlas.warnings.extend(outcome.err());
    }

    fn copy_list(&mut self) {
        self.warn(self.folder.copy_list(self.timeline.maps()));
    }

    pub fn scene(&mut self, maps: &[Map], area: Area) -> Scene {
        Scene::new(maps, area, self.setup.foundation(), &mut self.atlas)
    }

    /// The maps of a list that the chunk around a node shows.
    pub fn present(&self, maps: &[Map], node: Pos) -> Result<Vec<Map>> {
        let chunk = self.grid.chunk_at(node);
        let absent = self.database.absent(chunk.min)?;
        let near = maps.iter().filter(|map| map.reach(true).overlap(chunk).is_some());
        Ok(near.filter(|map| !absent.contains(&map.id)).cloned().collect())
    }

    /// What a revision makes of an area within one chunk.
    pub fn built_scene(&mut self, revision: i64, area: Area) -> Result<Scene> {
        Ok(self.scene(&self.present(&self.timeline.revision(revision).maps, area.min)?, area))
    }

    /// The blocks of an area that a map of any revision can have changed.
    pub fn reached(&self, area: Area) -> Option<Area> {
        let maps = self.timeline.revisions.iter().flat_map(|revision| &revision.maps);
        area.blocks_touching(maps.map(|map| map.reach(true)))
    }

    /// A slice is one layer of blocks in one strip of a chunk. It is identified by its lowest corner.
    fn slice_at(&self, node: Pos) -> Pos {
        let corner = self.grid.chunk_at(node).min;
        Pos { x: corner.x, y: node.block().y, z: node.z - (node.z - corner.z) % STRIP }
    }

    /// The slices of an area of one chunk: strip by strip, and each from the top down.
    pub fn slices_of(&self, area: Area) -> impl Iterator<Item = Area> + use<> {
        let strips = (self.slice_at(area.min).z..=area.max.z).step_by(STRIP as usize);
        let strip = move |z: i32| {
            Area { min: Pos { z, ..area.min }, max: Pos { z: z + STRIP - 1, ..area.max } }.overlap(area)
        };
        strips.filter_map(strip).flat_map(Area::layers)
    }

    /// The revision that the slice around a node has been built to, if it has been built.
    pub fn built_to(&self, node: Pos) -> Result<Option<i64>> {
        let Some(record) = self.database.chunk_record(self.grid.chunk_at(node).min)? else { return Ok(None) };
        let taken = self.database.last_taken(self.slice_at(node))?;
        if record.adopted && record.revision > self.timeline.shown() && taken.is_none() {
            return Ok(None);
        }
        Ok(Some(self.timeline.shown().max(record.revision).max(taken.unwrap_or(0))))
    }
}
