//! Chunks as the engine generates them.

use super::Land;
use super::block::Move;
use super::change::{Change, ChangeBuilder};
use super::sea::{self, Sea};
use super::survey::{Findings, Survey};
use crate::base::geometry::{Area, BLOCK, Pos};
use crate::base::message::Result;
use crate::build::daylight::{self, Daylight, Exposure, Optics, REACH as LIGHT_REACH};
use crate::build::plan::{Plan, Scene};
use crate::model::map::Map;
use crate::model::material::Fill;
use crate::store::database::{ChunkRecord, Durability};
use crate::store::saved::Saved;
use serde::Serialize;
use std::panic::resume_unwind;
use std::thread;

/// What a new chunk needs, in this order. With neither `change` nor `survey`, that is nothing.
#[derive(Debug, Default, Serialize)]
pub struct NewChunk {
    /// Write this, and only into air.
    pub(crate) change: Option<Change>,
    light: Light,
    /// The part of the chunk that `Light::Cast` is for.
    shaded: Option<Area>,
    /// The light to give it, after whatever `light` asks for.
    daylight: Option<Daylight>,
    /// Survey this, and write what `build_chunk` answers.
    pub(crate) survey: Option<Area>,
}

/// What a chunk of sunlit air needs once its change is written. Each takes longer than the one before.
#[derive(Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Light {
    #[default]
    Keep,
    /// Into water.
    Spread,
    /// Darken, cast sunlight again, and spread it.
    Cast,
    /// Let the engine work it out as for land that exists, since shadows may pass into other chunks.
    Update,
}

/// What to write into a surveyed chunk and its shell.
#[derive(Debug, Default, Serialize)]
pub struct Generated {
    pub(crate) changes: Vec<Change>,
    /// A node to generate, so that daylight comes down to the chunk.
    sky: Option<Pos>,
}

/// Records to write, each with its mapblock.
#[derive(Default)]
pub struct Records {
    pub underlays: Vec<(Pos, i64, Saved)>,
    pub edits: Vec<(Pos, Saved)>,
}

impl Land {
    /// The first step for a chunk that has just been generated, and is not on record. `blank` is whether it is
    /// plain air.
    pub fn new_chunk(&mut self, corner: Pos, blank: bool) -> Result<NewChunk> {
        let chunk = self.grid.chunk_at(corner);
        let mut new_chunk = self.first_step(chunk, self.reached(chunk), blank)?;
        // What stands above may have shaded the generator's land.
        let under_shell = new_chunk.survey.as_mut().filter(|area| area.max.y == chunk.max.y);
        under_shell.filter(|_| !self.setup.singlenode).into_iter().for_each(|area| area.max.y += BLOCK);
        Ok(new_chunk)
    }

    pub fn first_step(&mut self, chunk: Area, reached: Option<Area>, blank: bool) -> Result<NewChunk> {
        let is_new = self.setup.singlenode && self.database.chunk_record(chunk.min)?.is_none();
        let sea = self.sea_in(chunk)?;
        if reached.is_some() && !(blank && is_new) {
            let change = sea.map(|sea| self.fill_blank(chunk, None, Some(&sea), &mut Records::default()));
            let change = change.and_then(|filled| filled.change);
            return Ok(NewChunk { change, light: Light::Update, survey: reached, ..NewChunk::default() });
        }
        let (mut new_chunk, mut records) = (NewChunk::default(), Records::default());
        let is_sky =
            |map: &Map| map.bounds.max.y + 1 < chunk.min.y || map.reach(true).overlap(chunk).is_none();
        if reached.is_some() && !self.timeline.maps().iter().all(is_sky) || sea.is_some() {
            new_chunk = self.fill_blank(chunk, reached, sea.as_ref(), &mut records);
            new_chunk.change.take_if(|change| new_chunk.light == Light::Keep && change.is_empty());
            if !blank {
                (new_chunk.light, new_chunk.daylight) = (Light::Update, None);
            }
        }
        if new_chunk.daylight.is_some() && !self.has_neighbour_in_need_of_light(chunk)? {
            new_chunk.light = Light::Keep;
        }
        if new_chunk.daylight.is_some() || new_chunk.light == Light::Keep {
            self.fully_lit.put(chunk.min, ());
        }
        self.record(chunk, records)?;
        Ok(new_chunk)
    }

    /// `None` unless one map has all that the chunk's light depends on.
    fn exposure(&mut self, chunk: Area) -> Option<Exposure> {
        let maps = self.timeline.maps();
        let mut near = maps.iter().filter(|map| map.reach(true).overlap(chunk.grown(LIGHT_REACH)).is_some());
        let map = near.next().filter(|_| near.next().is_none())?;
        Exposure::new(map, chunk, &self.setup.optics, &mut self.atlas)
    }

    /// Only the engine can spread a new chunk's light into one that it has lit before.
    fn has_neighbour_in_need_of_light(&self, chunk: Area) -> Result<bool> {
        for other in self.grid.chunks(chunk.grown(1)).filter(|other| !self.fully_lit.contains(&other.min)) {
            if self.database.chunk_record(other.min)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `reached` is the part of the chunk to build the maps in.
    fn fill_blank(
        &mut self,
        chunk: Area,
        reached: Option<Area>,
        sea: Option<&Sea>,
        records: &mut Records,
    ) -> NewChunk {
        let wanted = self.timeline.wanted();
        let (revision, maps) = (wanted.number, reached.map_or(&[][..], |_| &wanted.maps));
        let scene = Scene::new(maps, reached.unwrap_or(chunk), self.setup.foundation(), &mut self.atlas);
        let (mut builder, heights) = (ChangeBuilder::default(), scene.heights(chunk, LIGHT_REACH));
        let skyline = heights.skyline.max(sea.map_or(i32::MIN, |sea| sea.top));
        let shaded =
            heights.shade.and_then(|heights| chunk.overlap(chunk.with_y(heights.start, heights.end - 1)));
        let has_lit_water = heights.has_lit_water || sea.is_some_and(|sea| sea.is_lit_in(chunk, LIGHT_REACH));
        let has_light_in_ground =
            scene.surfaces().any(|top| self.setup.optics.get(&*top.name) != Some(&Optics::Opaque));
        let light = match shaded {
            // The generator casts no sunlight from an ungenerated chunk under the world's own sea level.
            Some(area)
                if heights.shades_across
                    || area.max.y == chunk.max.y && area.max.y <= self.setup.water_level =>
            {
                let blocks = chunk.blocks_touching([area.grown(1)]).expect("it is in the chunk");
                builder.include(blocks);
                Light::Update
            }
            Some(_) => Light::Cast,
            None if has_lit_water || has_light_in_ground && skyline >= chunk.min.y => Light::Spread,
            None => Light::Keep,
        };
        let is_shaded = matches!(light, Light::Cast | Light::Spread);
        let exposure = reached.filter(|_| is_shaded).and_then(|_| self.exposure(chunk));
        let daylight = thread::scope(|scope| {
            let daylight = exposure.map(|exposure| scope.spawn(move || daylight::of(exposure, skyline)));
            for block in chunk.blocks().filter(|block| block.y <= skyline) {
                let is_reached = reached.is_some_and(|area| area.contains(block));
                let plan = if is_reached { scene.plan(block) } else { Plan::default() };
                let (fill, underlay) = sea::cover(sea.map_or(Fill::default(), |sea| sea.fill(block)), plan);
                if !underlay.is_empty() {
                    records.underlays.push((block, revision, underlay));
                }
                builder.add_to_air(block, fill);
            }
            daylight?.join().unwrap_or_else(|panic| resume_unwind(panic))
        });
        for map in self.timeline.maps().iter().filter(|_| is_shaded) {
            self.atlas.anticipate(map, chunk.grown(chunk.size().x).with_y(chunk.min.y, chunk.max.y));
        }
        let daylight = daylight.filter(|_| builder.area().is_some());
        NewChunk { change: Some(builder.finish()), light, shaded, daylight, survey: None }
    }

    /// After a failure, when a chunk may exist that is not on record. The next load will look for it.
    pub fn doubt_chunks(&mut self) -> Result<()> {
        self.knows_every_chunk = false;
        self.vouch_until(0)
    }

    pub fn record(&self, chunk: Area, records: Records) -> Result<()> {
        self.database.transaction(Durability::Crash, || {
            records.underlays.iter().try_for_each(|(block, revision, nodes)| {
                self.database.set_underlay(*block, *revision, nodes)
            })?;
            records.edits.iter().try_for_each(|(block, nodes)| self.database.set_edits(*block, nodes))?;
            self.database.add_chunk(
                chunk.min,
                ChunkRecord {
                    revision: self.timeline.wanted().number,
                    adopted: false,
                    has_sea: self.setup.has_sea(),
                },
            )
        })
    }

    /// The second step for `new_chunk`: builds the chunk, and touches nothing else.
    pub fn build_chunk(&mut self, corner: Pos, survey: Survey) -> Result<Generated> {
        let (chunk, findings) = (self.grid.chunk_at(corner), survey.unpack()?);
        let (mut generated, mut records) = (Generated::default(), Records::default());
        if let Some(part) = chunk.overlap(findings.area) {
            self.build(part, &findings, &mut generated, &mut records)?;
        }
        self.record(chunk, records)?;
        Ok(generated)
    }

    pub fn build(
        &mut self,
        area: Area,
        findings: &Findings,
        generated: &mut Generated,
        records: &mut Records,
    ) -> Result<()> {
        let (revision, nothing) = (self.timeline.wanted().number, Plan::default());
        let (scene, mut builder) = (self.built_scene(revision, area)?, ChangeBuilder::default());
        let (mut is_open, mut is_shaded) = (false, false);
        for block in area.blocks() {
            let plan = scene.plan(block);
            if plan == nothing {
                continue;
            }
            let found = findings.block(block).expect("the area is part of the survey");
            let step = Move::new(&nothing, &plan);
            let underlay = step.underlay(&Saved::default(), &found);
            builder.add(block, step.work(Saved::default(), underlay.plugs, &Saved::default()), &found);
            if !underlay.is_empty() {
                records.underlays.push((block, revision, underlay));
            }
            if block.y + BLOCK > area.max.y && !plan.air().is_empty() {
                let above = findings.block(Pos { y: block.y + BLOCK, ..block });
                is_open = true;
                is_shaded |= above.is_some_and(|above| {
                    !above.matching(|kind| kind.name != "air" && kind.is_generated()).is_empty()
                });
            }
        }
        // The generator's shadows, of what is gone or will go, reach beyond the blocks that change.
        match builder.area() {
            _ if is_shaded => builder.include(area),
            Some(changed) => builder.include(changed.with_y(changed.min.y, area.max.y)),
            None => {}
        }
        generated.changes.extend(Some(builder.finish()).filter(|change| !change.is_empty()));
        generated.sky = self.sky_needed_by(area).filter(|_| is_open);
        Ok(())
    }

    /// With nothing generated above it, the engine lights a block only if it lies above the world's own sea.
    pub(super) fn sky_needed_by(&self, area: Area) -> Option<Pos> {
        let chunk = self.grid.chunk_at(area.min);
        let above = Pos { y: chunk.max.y + 1, ..chunk.centre() };
        let seems_underground = chunk.max.y.div_euclid(BLOCK) * (BLOCK + 1) <= self.setup.water_level;
        let is_under_sky = self
            .timeline
            .maps()
            .iter()
            .any(|map| map.owned().overlap(area).is_some() && above.y > map.bounds.min.y);
        (area.max.y == chunk.max.y && seems_underground && is_under_sky && self.grid.edges.contains(above))
            .then_some(above)
    }
}
