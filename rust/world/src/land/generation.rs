//! Chunks as the engine generates them.

use super::Land;
use super::block::Move;
use super::change::{Change, ChangeBuilder};
use super::survey::{Findings, Survey};
use imagemap_base::geometry::{Area, BLOCK, Pos};
use imagemap_base::message::Result;
use imagemap_maps::daylight::Daylight;
use imagemap_maps::plan::Plan;
use imagemap_store::database::{ChunkRecord, Durability};
use imagemap_store::saved::Saved;
use serde::Serialize;

/// What a new chunk needs, in this order. With neither `change` nor `survey`, that is nothing.
#[derive(Debug, Default, Serialize)]
pub struct NewChunk {
    /// Write this, and only into air.
    pub change: Option<Change>,
    pub(super) light: Light,
    /// The part of a blank chunk that has shade, which `Light::Cast` is for.
    pub(super) shaded: Option<Area>,
    /// The light to give it, after whatever `light` asks for.
    pub(super) daylight: Option<Daylight>,
    /// Survey this, and write what `build_chunk` answers.
    pub survey: Option<Area>,
}

/// What a chunk of sunlit air needs once its change is written. Each takes longer than the one before.
#[derive(Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Light {
    #[default]
    Keep,
    /// Spread the light into water.
    Spread,
    /// Darken, cast sunlight again, and spread it.
    Cast,
    /// Let the engine work it out as for land that exists, since shadows may pass into other chunks.
    Update,
}

/// What to write into a surveyed chunk and its shell.
#[derive(Debug, Default, Serialize)]
pub struct Generated {
    pub changes: Vec<Change>,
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

    fn first_step(&mut self, chunk: Area, reached: Option<Area>, blank: bool) -> Result<NewChunk> {
        let is_new = self.setup.singlenode && self.database.chunk_record(chunk.min)?.is_none();
        let sea = self.sea_in(chunk)?;
        if reached.is_some() && !(blank && is_new) {
            let change = sea.and_then(|sea| self.fill_blank(chunk, None, Some(sea)).0.change);
            return Ok(NewChunk { change, light: Light::Update, survey: reached, ..NewChunk::default() });
        }
        let (mut new_chunk, mut records) = (NewChunk::default(), Records::default());
        if reached.is_some() && self.has_more_than_sky(chunk) || sea.is_some() {
            (new_chunk, records.underlays) = self.fill_blank(chunk, reached, sea);
            new_chunk.change.take_if(|change| new_chunk.light == Light::Keep && change.is_empty());
            if !blank {
                (new_chunk.light, new_chunk.shaded, new_chunk.daylight) = (Light::Update, None, None);
            }
        }
        if new_chunk.daylight.is_some() && !self.has_neighbour_in_need_of_light(chunk)? {
            new_chunk.light = Light::Keep;
        }
        // The engine takes light out of the neighbours too, which only it can put back.
        new_chunk.daylight.take_if(|_| new_chunk.light == Light::Update);
        if new_chunk.daylight.is_some() || new_chunk.light == Light::Keep {
            self.fully_lit.put(chunk.min, ());
        }
        self.record(chunk, records)?;
        if blank && is_new && reached.is_some() {
            self.fill_neighbours_ahead(chunk);
        }
        Ok(new_chunk)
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

    /// Notes after a failure that a chunk may exist that is not on record. The next load will look for it.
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
