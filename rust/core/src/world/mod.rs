//! One world's maps, and how its land is kept in line with them.

mod block;
mod borders;
mod change;
mod edits;
mod generation;
mod inspection;
mod journal;
mod locating;
pub mod order;
mod orders;
mod packing;
mod previews;
mod regrowth;
mod repair;
mod rewrite;
mod sea;
mod settings;
mod survey;
mod upkeep;
mod watch;

use crate::base::background::Background;
use crate::source::interpreter::Interpreter;
pub use change::Change;
pub use edits::Edit;
pub use generation::{Generated, NewChunk};
pub use inspection::{Extent, Probes};
pub use locating::Destination;
pub use orders::Preparing;
pub use packing::Packing;
pub use previews::Previewing;
pub use regrowth::Past;
pub use rewrite::Task;
pub use survey::Survey;
pub use upkeep::HistoryReport;
pub use watch::Saving;

use crate::base::geometry::{Area, BLOCK, ChunkGrid, Pos};
use crate::base::message::{Message, Result, message};
use crate::base::names::{bare, caseless, nearest};
use crate::build::atlas::Atlas;
use crate::build::daylight::Optics;
use crate::build::plan::{Foundation, Scene};
use crate::model::earth::Bearings;
use crate::model::map::Map;
use crate::model::request::unquoted;
use crate::scenery::legend::{Registration, Shelf, Vocabulary};
use crate::source::fetch::{self, Services};
use crate::store::audit::Audit;
use crate::store::database::{Database, Durability};
use crate::store::folder::Folder;
use crate::store::revision::Revision;
use lru::LruCache;
use serde::Deserialize;
use std::collections::HashMap;
use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};

/// The game time up to which every generated chunk is on record, if there is one.
const COMPLETE_UNTIL: &str = "chunks_complete_until";

/// From south to north. The light of a wider slice takes too much of a server step.
const STRIP: i32 = BLOCK;

/// In the engine's map file. v7's ground with its ores takes about half of that.
const MOST_BYTES_A_CHUNK: u64 = 150_000;
const FEWEST_CHUNKS_AT_ONCE: usize = 48;

const REMEMBERED_CHUNKS: NonZero<usize> = NonZero::new(8192).unwrap();

/// What the engine says about a world.
#[derive(Debug, Deserialize)]
pub struct Setup {
    singlenode: bool,
    water_level: i32,
    /// In mapblocks.
    chunk_size: Pos,
    mapgen_limit: i32,
    /// Whether no land has ever been generated.
    is_new: bool,
    /// The game time that was last saved.
    game_time: Option<i64>,
    /// Whether an open sea is wanted around the maps.
    surround_sea: bool,
    /// Whether the stone that goes on down under maps has ores.
    deep_ores: bool,
    /// How many changes can be undone.
    history_steps: usize,
    /// Each name and alias of the game's nodes, with the node that it means.
    nodes: HashMap<String, String>,
    /// The sources of liquid.
    liquids: Vec<String>,
    /// By role and by node.
    optics: HashMap<String, Optics>,
    services: Services,
}

impl Setup {
    fn has_sea(&self) -> bool {
        self.singlenode && self.surround_sea
    }

    /// For the maps that have one.
    fn foundation(&self) -> Foundation {
        if self.deep_ores { Foundation::Mineral } else { Foundation::Stone }
    }
}

/// An ordered list of maps over the land that was there before them.
pub struct World {
    setup: Setup,
    grid: ChunkGrid,
    /// Where pictures are looked for, in order.
    folders: [PathBuf; 2],
    folder: Folder,
    database: Database,
    atlas: Atlas,
    shelf: Shelf,
    /// By map.
    bearings: HashMap<i64, Bearings>,
    /// Never empty. The saved world shows the first, and the last is wanted.
    revisions: Vec<Revision>,
    /// The latest revision that the running world shows.
    finished: i64,
    /// Whether a chunk with no record is sure not to exist.
    knows_every_chunk: bool,
    has_had_sea: bool,
    /// Recent chunks whose light needs nothing from neighbours that are still to come.
    fully_lit: LruCache<Pos, ()>,
    audit: Option<Audit>,
    job: Option<orders::Job>,
    rewrite: Option<rewrite::Rewrite>,
    watch: Option<watch::Watch>,
    /// By who has asked.
    previews: HashMap<String, Background<Previewing>>,
    interpreter: Option<Interpreter>,
}

impl World {
    /// Opens the store in a world's folder, or starts one. `samples` is the mod's own folder of maps.
    pub fn open(folder: &Path, samples: &Path, mut setup: Setup) -> Result<World> {
        let uncreatable = |error: std::io::Error| {
            message!(
                "The mod's folders cannot be made in @1: @2. Check that the server may write there.",
                folder.display(),
                error
            )
        };
        let folder = folder.canonicalize().map_err(uncreatable)?;
        let (pictures, folder) = (folder.join("imagemap"), Folder::create(&folder).map_err(uncreatable)?);
        let mut atlas = Atlas::new(folder.maps());
        let sound = if folder.has_lost_records() { None } else { Database::open_if_sound(folder.records())? };
        let (database, mut revisions) = match sound {
            Some(sound) => sound,
            None => {
                let (database, report) = folder.start_afresh()?;
                atlas.warnings.push(report);
                let revisions = database.revisions()?;
                (database, revisions)
            }
        };
        folder.empty_scratch().and_then(|()| fs::create_dir_all(&pictures)).map_err(uncreatable)?;

        // If the clock has gone further, the world has run without the mod.
        let now = setup.game_time.unwrap_or(0);
        let has_run_throughout = database.fact(COMPLETE_UNTIL)?.is_some_and(|time| now <= time);
        let has_had_sea = setup.has_sea() || database.fact(sea::HAS_HAD_SEA)?.is_some();
        let knows_every_chunk = database.transaction(Durability::PowerCut, || {
            settings::settle_foundations(&database, &mut revisions, setup.singlenode)?;
            let has_forgotten = settings::settle_chunk_size(&database, &revisions, &mut setup)?;
            let knows_every_chunk = setup.is_new || has_run_throughout && !has_forgotten;
            database.set_fact(sea::HAS_HAD_SEA, has_had_sea.then_some(1))?;
            database.set_fact(COMPLETE_UNTIL, knows_every_chunk.then_some(now)).map(|()| knows_every_chunk)
        })?;
        let folders = [pictures, samples.canonicalize().unwrap_or(samples.into())];
        let mut world = World {
            shelf: Shelf::new(Vocabulary {
                nodes: std::mem::take(&mut setup.nodes).into(),
                liquids: std::mem::take(&mut setup.liquids).into(),
                folders: folders.to_vec(),
            }),
            grid: ChunkGrid::new(setup.chunk_size, setup.mapgen_limit),
            setup,
            folders,
            folder,
            database,
            atlas,
            bearings: HashMap::new(),
            finished: revisions[0].number,
            revisions,
            knows_every_chunk,
            has_had_sea,
            fully_lit: LruCache::new(REMEMBERED_CHUNKS),
            audit: None,
            job: None,
            rewrite: None,
            watch: None,
            previews: HashMap::new(),
            interpreter: None,
        };
        world.copy_list();
        world.remove_unused_files();
        fetch::prune(&world.folder.downloads());
        Ok(world)
    }

    /// Lets loads have a user's own rules.
    pub fn with_interpreter(self, interpreter: Interpreter) -> World {
        World { interpreter: Some(interpreter), ..self }
    }

    /// Says that the mod is running until this game time, so that a crash is not taken for a run without it.
    pub fn vouch_until(&self, game_time: i64) -> Result<()> {
        self.database.transaction(Durability::Crash, || {
            self.database.set_fact(COMPLETE_UNTIL, self.knows_every_chunk.then_some(game_time))
        })
    }

    /// Records a clean shutdown, at which the engine saves all that has been written.
    pub fn close(mut self, game_time: i64) -> Result<()> {
        let settled = self.settle_job(true);
        self.retire(self.shown())?;
        while !self.sweep()? {}
        self.database.transaction(Durability::PowerCut, || {
            self.record_progress()?;
            self.database.set_fact(COMPLETE_UNTIL, self.knows_every_chunk.then_some(game_time))
        })?;
        settled
    }

    /// In mapblocks. While the world has maps or a history, it is what they were made with, whatever the setup says,
    /// and the engine must be set to it.
    pub fn chunk_size(&self) -> Pos {
        self.setup.chunk_size
    }

    /// Takes another mod's shapes, classes or legend, for the loads from now on.
    pub fn register(&mut self, registration: Registration) -> Result<()> {
        self.shelf.register(registration)
    }

    /// Where users put their pictures.
    pub fn picture_folder(&self) -> &Path {
        &self.folders[0]
    }

    /// The maps, in the order in which they were loaded.
    pub fn maps(&self) -> &[Map] {
        &self.wanted().maps
    }

    /// The map that a typed name means. With no name, that is the latest.
    pub fn map_named(&self, typed: &str) -> Result<&Map> {
        let latest = self
            .maps()
            .last()
            .ok_or_else(|| message!("This world has no maps yet. Try: /imagemap load map.png"))?;
        let name = unquoted(typed);
        if name.is_empty() {
            return Ok(latest);
        }
        let latest_first = || self.maps().iter().rev();
        let found = latest_first()
            .find(|map| map.name == typed.trim() || caseless(&map.name) == caseless(&name))
            .or_else(|| {
                latest_first().find(|map| bare(&map.name) == bare(&name) || bare(&map.source) == bare(&name))
            });
        found.ok_or_else(|| {
            let similar = nearest(&name, latest_first().map(|map| map.name.as_str()), 5);
            message!("There is no map named \"@1\". The nearest names are: @2", name, similar.join(", "))
        })
    }

    /// The centres of the chunks that hold some of a map's space: `count` of them, from number `first`.
    /// Also returns how many there are in all.
    pub fn chunks_of(&self, name: &str, first: usize, count: usize) -> Result<(Vec<Pos>, usize)> {
        let owned = self.map_named(name)?.owned().grown(1);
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

    /// Trouble that was found along the way, each time only what is new.
    pub fn take_warnings(&mut self) -> Vec<Message> {
        self.atlas.warnings.drain(..).chain(self.database.take_warning()).collect()
    }

    /// For a failure that stops nothing.
    fn warn(&mut self, outcome: Result<()>) {
        self.atlas.warnings.extend(outcome.err());
    }

    fn copy_list(&mut self) {
        self.warn(self.folder.copy_list(self.maps()));
    }

    fn wanted(&self) -> &Revision {
        self.revisions.last().expect("there is always a revision")
    }

    fn revision(&self, number: i64) -> &Revision {
        &self.revisions[(number - self.revisions[0].number) as usize]
    }

    fn is_rolled_back(&self, number: i64) -> bool {
        number < self.wanted().number && self.revision(number + 1).is_rollback
    }

    /// The latest revision that has reached every chunk. One that is rolled back never does.
    fn shown(&self) -> i64 {
        self.finished - i64::from(self.is_rolled_back(self.finished))
    }

    fn scene(&mut self, maps: &[Map], area: Area) -> Scene {
        Scene::new(maps, area, self.setup.foundation(), &mut self.atlas)
    }

    /// Those of a list of maps that the chunk around a node shows.
    fn present(&self, maps: &[Map], node: Pos) -> Result<Vec<Map>> {
        let chunk = self.grid.chunk_at(node);
        let absent = self.database.absent(chunk.min)?;
        let near = maps.iter().filter(|map| map.reach(true).overlap(chunk).is_some());
        Ok(near.filter(|map| !absent.contains(&map.id)).cloned().collect())
    }

    /// What a revision makes of an area within one chunk.
    fn built_scene(&mut self, revision: i64, area: Area) -> Result<Scene> {
        Ok(self.scene(&self.present(&self.revision(revision).maps, area.min)?, area))
    }

    /// The blocks of an area that a map of any revision can have changed.
    fn reached(&self, area: Area) -> Option<Area> {
        let maps = self.revisions.iter().flat_map(|revision| &revision.maps);
        area.blocks_touching(maps.map(|map| map.reach(true)))
    }

    /// A slice is one layer of blocks in one strip of a chunk. It goes by its lowest corner.
    fn slice_at(&self, node: Pos) -> Pos {
        let corner = self.grid.chunk_at(node).min;
        Pos { x: corner.x, y: node.block().y, z: node.z - (node.z - corner.z) % STRIP }
    }

    /// The slices of an area of one chunk: strip by strip, and each from the top down.
    fn slices_of(&self, area: Area) -> impl Iterator<Item = Area> + use<> {
        let strips = (self.slice_at(area.min).z..=area.max.z).step_by(STRIP as usize);
        let strip = move |z: i32| {
            Area { min: Pos { z, ..area.min }, max: Pos { z: z + STRIP - 1, ..area.max } }.overlap(area)
        };
        strips.filter_map(strip).flat_map(Area::layers)
    }

    /// The revision that the slice around a node has been built to, if it has been built.
    fn built_to(&self, node: Pos) -> Result<Option<i64>> {
        let Some(record) = self.database.chunk_record(self.grid.chunk_at(node).min)? else { return Ok(None) };
        let taken = self.database.last_taken(self.slice_at(node))?;
        if record.adopted && record.revision > self.shown() && taken.is_none() {
            return Ok(None);
        }
        Ok(Some(self.shown().max(record.revision).max(taken.unwrap_or(0))))
    }
}
