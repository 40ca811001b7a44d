//! What a chunk of plain air gets. Another core works that out for the chunks beside the latest one, while the engine
//! is busy with that.

use super::Land;
use super::change::ChangeBuilder;
use super::generation::{Light, NewChunk};
use super::sea::{self, Sea};
use imagemap_base::geometry::{Area, Pos, pos};
use imagemap_base::prefetch::{self, Prefetch};
use imagemap_maps::daylight::{self, Exposure, Optics, REACH as LIGHT_REACH};
use imagemap_maps::plan::{Plan, Scene};
use imagemap_model::map::Map;
use imagemap_model::material::Fill;
use imagemap_store::saved::Saved;
use lru::LruCache;
use std::num::NonZero;
use std::sync::Mutex;

/// Chunks that are filled in advance. Each takes up to about a megabyte.
const CHUNKS_AHEAD: NonZero<usize> = NonZero::new(24).unwrap();

/// A filled chunk, with the underlays to record.
type Filled = (NewChunk, Vec<(Pos, i64, Saved)>);

/// All that a chunk's filling depends on, besides its position.
#[derive(Clone, PartialEq)]
struct Terms {
    revision: i64,
    /// The part of the chunk to build the maps in.
    reached: Option<Area>,
    sea: Option<Sea>,
}

/// Fillings by the chunk's corner. A result is removed when it is used.
pub struct Fillings(LruCache<Pos, (Terms, Prefetch<Mutex<Filled>>)>);

impl Default for Fillings {
    fn default() -> Fillings {
        Fillings(LruCache::new(CHUNKS_AHEAD))
    }
}

/// What one chunk's filling is worked out from, on any thread.
struct Blank {
    chunk: Area,
    terms: Terms,
    scene: Scene,
    exposure: Option<Exposure>,
    has_light_in_ground: bool,
    water_level: i32,
}

impl Land {
    pub(super) fn has_more_than_sky(&self, chunk: Area) -> bool {
        let is_sky =
            |map: &Map| map.bounds.max.y + 1 < chunk.min.y || map.reach(true).overlap(chunk).is_none();
        !self.timeline.maps().iter().all(is_sky)
    }

    pub(super) fn fill_blank(&mut self, chunk: Area, reached: Option<Area>, sea: Option<Sea>) -> Filled {
        let terms = Terms { revision: self.timeline.wanted().number, reached, sea };
        match self.fillings.0.pop(&chunk.min).filter(|filling| filling.0 == terms) {
            Some((_, filled)) => std::mem::take(&mut filled.lock().expect("no holder panics")),
            None => self.blank(chunk, terms).fill(),
        }
    }

    /// Land is generated outwards from players, or row by row, so a new chunk mostly lies beside a recent one.
    /// A failure is left for the chunk itself to meet.
    pub(super) fn fill_neighbours_ahead(&mut self, latest: Area) {
        let revision = self.timeline.wanted().number;
        for step in [pos(1, 0, 0), pos(0, 0, 1), pos(-1, 0, 0), pos(0, 0, -1)] {
            let beyond = latest.size().zip(step, |size, step| size * step);
            let chunk = self.grid.chunk_at(latest.min.zip(beyond, |corner, beyond| corner + beyond));
            if !self.has_more_than_sky(chunk)
                || self.fillings.0.get(&chunk.min).is_some_and(|filling| filling.0.revision == revision)
                || !matches!(self.database.chunk_record(chunk.min), Ok(None))
            {
                continue;
            }
            if let Ok(sea) = self.sea_in(chunk) {
                let terms = Terms { revision, reached: self.reached(chunk), sea };
                let blank = self.blank(chunk, terms.clone());
                self.fillings.0.put(chunk.min, (terms, prefetch::start(move || Mutex::new(blank.fill()))));
            }
        }
    }

    fn blank(&mut self, chunk: Area, terms: Terms) -> Blank {
        let maps = terms.reached.map_or(&[][..], |_| self.timeline.maps());
        let scene =
            Scene::new(maps, terms.reached.unwrap_or(chunk), self.setup.foundation(), &mut self.atlas);
        let has_light_in_ground =
            scene.surfaces().any(|top| self.setup.optics.get(&*top.name) != Some(&Optics::Opaque));
        let exposure = terms.reached.and_then(|_| self.exposure(chunk));
        Blank { chunk, terms, scene, exposure, has_light_in_ground, water_level: self.setup.water_level }
    }

    /// `None` unless one map has all that the chunk's light depends on.
    fn exposure(&mut self, chunk: Area) -> Option<Exposure> {
        let maps = self.timeline.maps();
        let mut near = maps.iter().filter(|map| map.reach(true).overlap(chunk.grown(LIGHT_REACH)).is_some());
        let map = near.next().filter(|_| near.next().is_none())?;
        Exposure::new(map, chunk, (&self.setup.optics, &self.setup.lamps), &mut self.atlas)
    }
}

impl Blank {
    fn fill(self) -> Filled {
        let Blank { chunk, terms: Terms { revision, reached, sea }, scene, .. } = self;
        let sea = sea.as_ref();
        let (mut builder, heights) = (ChangeBuilder::default(), scene.heights(chunk, LIGHT_REACH));
        let skyline = heights.skyline.max(sea.map_or(i32::MIN, |sea| sea.top));
        let shaded =
            heights.shade.and_then(|heights| chunk.overlap(chunk.with_y(heights.start, heights.end - 1)));
        let has_lit_water = heights.has_lit_water || sea.is_some_and(|sea| sea.is_lit_in(chunk, LIGHT_REACH));
        let light = match shaded {
            // The generator casts no sunlight from an ungenerated chunk under the world's own sea level.
            Some(area)
                if heights.shades_across || area.max.y == chunk.max.y && area.max.y <= self.water_level =>
            {
                let blocks = chunk.blocks_touching([area.grown(1)]).expect("it is in the chunk");
                builder.include(blocks);
                Light::Update
            }
            Some(_) => Light::Cast,
            None if has_lit_water || self.has_light_in_ground && skyline >= chunk.min.y => Light::Spread,
            None if self.exposure.as_ref().is_some_and(Exposure::has_lamps) => Light::Spread,
            None => Light::Keep,
        };
        let exposure = self.exposure.filter(|_| light != Light::Keep);
        let has_lamps = light == Light::Spread && exposure.as_ref().is_some_and(Exposure::has_lamps);
        let daylight =
            exposure.map(|exposure| prefetch::start(move || Mutex::new(daylight::of(exposure, skyline))));
        let mut underlays = Vec::new();
        for block in chunk.blocks().filter(|block| block.y <= skyline) {
            let is_reached = reached.is_some_and(|area| area.contains(block));
            let plan = if is_reached { scene.plan(block) } else { Plan::default() };
            let (fill, underlay) = sea::cover(sea.map_or(Fill::default(), |sea| sea.fill(block)), plan);
            if !underlay.is_empty() {
                underlays.push((block, revision, underlay));
            }
            builder.add_to_air(block, fill);
        }
        let daylight = daylight.filter(|_| builder.area().is_some() || has_lamps);
        let daylight = daylight.and_then(|daylight| daylight.lock().expect("no holder panics").take());
        (NewChunk { change: Some(builder.finish()), light, shaded, daylight, survey: None }, underlays)
    }
}
