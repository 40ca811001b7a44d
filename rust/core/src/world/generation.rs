//! Chunks as the engine generates them.

use super::World;
use super::block::{self, Move};
use super::change::{Change, Draft};
use super::sea::{self, Sea};
use super::survey::{Findings, Survey};
use crate::daylight::{self, Daylight, Exposure, Optics, REACH as LIGHT_REACH};
use crate::geometry::{Area, BLOCK, Pos};
use crate::map::Map;
use crate::mask::Mask;
use crate::material::{Fill, Material};
use crate::message::Result;
use crate::plan::Plan;
use crate::store::database::{Birth, Outlasts};
use crate::store::saved::Saved;
use serde::Serialize;
use std::panic::resume_unwind;
use std::thread;

/// What a new chunk needs, in this order. With neither `change` nor `survey`, that is nothing.
#[derive(Debug, Default, Serialize)]
pub struct Newborn {
    /// Write this, and only into air.
    change: Option<Change>,
    light: Light,
    /// The part of the chunk that `Light::Cast` is for.
    shaded: Option<Area>,
    /// The light to give it, after whatever `light` asks for.
    daylight: Option<Daylight>,
    /// Survey this, and write what `generated` answers.
    survey: Option<Area>,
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
#[derive(Debug, Serialize)]
pub struct Generated {
    changes: Vec<Change>,
    /// A node to generate, so that daylight comes down to the chunk.
    sky: Option<Pos>,
}

/// Records to write, each with its mapblock.
#[derive(Default)]
struct Records {
    underlays: Vec<(Pos, i64, Saved)>,
    edits: Vec<(Pos, Saved)>,
}

impl World {
    /// The first step for a chunk that has just been generated. `blank` is whether it is plain air.
    pub fn newborn(&mut self, corner: Pos, blank: bool) -> Result<Newborn> {
        let chunk = self.grid.chunk_at(corner);
        let shell = if self.setup.singlenode { 0 } else { BLOCK };
        let reached = self.reached(chunk.grown(shell));
        let is_new = self.setup.singlenode && self.database.birth(chunk.min)?.is_none();
        let sea = self.sea_in(chunk)?;
        if reached.is_some() && !(blank && is_new) {
            let change = sea.map(|sea| self.fill_blank(chunk, None, Some(&sea), &mut Records::default()));
            let change = change.and_then(|filled| filled.change);
            return Ok(Newborn { change, light: Light::Update, survey: reached, ..Newborn::default() });
        }
        let (mut newborn, mut records) = (Newborn::default(), Records::default());
        let is_sky =
            |map: &Map| map.bounds.max.y + 1 < chunk.min.y || map.reach(true).overlap(chunk).is_none();
        if reached.is_some() && !self.maps().iter().all(is_sky) || sea.is_some() {
            newborn = self.fill_blank(chunk, reached, sea.as_ref(), &mut records);
            newborn.change.take_if(|change| newborn.light == Light::Keep && change.is_empty());
            if !blank {
                (newborn.light, newborn.daylight) = (Light::Update, None);
            }
        }
        if newborn.daylight.is_some() && !self.has_neighbour_in_need_of_light(chunk)? {
            newborn.light = Light::Keep;
        }
        if newborn.daylight.is_some() || newborn.light == Light::Keep {
            self.fully_lit.put(chunk.min, ());
        }
        self.record(chunk, records)?;
        Ok(newborn)
    }

    /// `None` unless one map has all that the chunk's light depends on.
    fn exposure(&mut self, chunk: Area) -> Option<Exposure> {
        let maps = &self.revisions.last()?.maps;
        let mut near = maps.iter().filter(|map| map.reach(true).overlap(chunk.grown(LIGHT_REACH)).is_some());
        let map = near.next().filter(|_| near.next().is_none())?;
        Exposure::new(map, chunk, &self.setup.optics, &mut self.atlas)
    }

    /// Only the engine can spread a new chunk's light into one that it has lit before.
    fn has_neighbour_in_need_of_light(&self, chunk: Area) -> Result<bool> {
        for other in self.grid.chunks(chunk.grown(1)).filter(|other| !self.fully_lit.contains(&other.min)) {
            if self.database.birth(other.min)?.is_some() {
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
    ) -> Newborn {
        let revision = self.wanted().number;
        let scene = self.scene(reached.map(|_| revision), reached.unwrap_or(chunk));
        let (mut draft, heights) = (Draft::default(), scene.heights(chunk, LIGHT_REACH));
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
                draft.include(blocks);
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
                draft.add_to_air(block, fill);
            }
            daylight?.join().unwrap_or_else(|panic| resume_unwind(panic))
        });
        for map in self.revisions.last().iter().flat_map(|wanted| &wanted.maps).filter(|_| is_shaded) {
            self.atlas.anticipate(map, chunk.grown(chunk.size().x).with_y(chunk.min.y, chunk.max.y));
        }
        let daylight = daylight.filter(|_| draft.area().is_some());
        Newborn { change: Some(draft.finish()), light, shaded, daylight, survey: None }
    }

    /// After a failure, when a chunk may exist that is not on record. The next load will look for it.
    pub fn doubt_chunks(&mut self) -> Result<()> {
        self.knows_every_chunk = false;
        self.vouch_until(0)
    }

    fn record(&self, chunk: Area, records: Records) -> Result<()> {
        self.database.transaction(Outlasts::Crash, || {
            records.underlays.iter().try_for_each(|(block, revision, nodes)| {
                self.database.set_underlay(*block, *revision, nodes)
            })?;
            records.edits.iter().try_for_each(|(block, nodes)| self.database.set_edits(*block, nodes))?;
            self.database.add_chunk(
                chunk.min,
                Birth { revision: self.wanted().number, adopted: false, has_sea: self.setup.has_sea() },
            )
        })
    }

    /// The second step: builds the chunk, and repairs what its generation did to built neighbours.
    /// `intrusions` are the nodes that other mods set meanwhile.
    pub fn generated(&mut self, corner: Pos, survey: Survey, intrusions: &[Pos]) -> Result<Generated> {
        let (chunk, findings) = (self.grid.chunk_at(corner), survey.unpack()?);
        let is_new = self.database.birth(chunk.min)?.is_none();
        let (mut changes, mut records, mut sky) = (Vec::new(), Records::default(), None);
        let mut parts: Vec<_> =
            self.grid.chunks(findings.area).filter_map(|other| other.overlap(findings.area)).collect();
        parts.sort_by_key(|part| -part.min.y);
        for part in parts {
            let mut draft = Draft::default();
            if is_new && chunk.contains(part.min) {
                let is_open = self.build(part, &findings, &mut draft, &mut records);
                sky = self.sky_needed_by(part).filter(|_| is_open);
            } else {
                for slice in self.slices_of(part) {
                    self.repair(slice, chunk, &findings, intrusions, &mut draft, &mut records)?;
                }
            }
            changes.extend(Some(draft.finish()).filter(|change| !change.is_empty()));
        }
        self.record(chunk, records)?;
        Ok(Generated { changes, sky })
    }

    /// Returns whether any of the area's top is a map's air.
    fn build(&mut self, area: Area, findings: &Findings, draft: &mut Draft, records: &mut Records) -> bool {
        let (revision, nothing) = (self.wanted().number, Plan::default());
        let scene = self.scene(Some(revision), area);
        let (mut is_open, mut is_shaded) = (false, false);
        for block in area.blocks() {
            let plan = scene.plan(block);
            if plan == nothing {
                continue;
            }
            let found = findings.block(block).expect("the area is part of the survey");
            let step = Move::new(&nothing, &plan);
            let underlay = step.underlay(&Saved::default(), &found);
            draft.add(block, step.work(Saved::default(), underlay.plugs, &Saved::default()), &found);
            if !underlay.is_empty() {
                records.underlays.push((block, revision, underlay));
            }
            if block.y + BLOCK > area.max.y && !plan.fill.of(&Material::AIR).is_empty() {
                let above = findings.block(Pos { y: block.y + BLOCK, ..block });
                is_open = true;
                is_shaded |= above.is_some_and(|above| {
                    !above.matching(|kind| kind.name != "air" && kind.is_generated()).is_empty()
                });
            }
        }
        // The generator's shadows, of what is gone or will go, reach beyond the blocks that change.
        match draft.area() {
            _ if is_shaded => draft.include(area),
            Some(changed) => draft.include(changed.with_y(changed.min.y, area.max.y)),
            None => {}
        }
        is_open
    }

    /// A slice of `chunk` itself is here because the engine has lost or deleted it, and made it again.
    fn repair(
        &mut self,
        slice: Area,
        chunk: Area,
        findings: &Findings,
        intrusions: &[Pos],
        draft: &mut Draft,
        records: &mut Records,
    ) -> Result<()> {
        let Some(revision) = self.built_to(slice.min)? else { return Ok(()) };
        let (scene, is_regrown) = (self.scene(Some(revision), slice), chunk.contains(slice.min));
        for block in slice.blocks() {
            let (plan, Some(found)) = (scene.plan(block), findings.generated_block(block)) else { continue };
            if plan == Plan::default() {
                continue;
            }
            if is_regrown {
                draft.include(Area::of_block(block));
            }
            // Of the blocks that were still there, singlenode changes only the light.
            if self.setup.singlenode && found.with(&Material::AIR) != Mask::FULL {
                continue;
            }
            let (mut underlay, mut edits) =
                (self.database.underlay(block, revision)?, self.database.edits(block)?);
            let (underlay_before, was_edited) = (underlay.clone(), !edits.is_empty());
            if is_regrown {
                let is_gone = |&index: &usize| {
                    edits.get(index).is_some_and(|(node, _)| node.name != found.kind(index).name)
                };
                edits.forget(edits.kept().indices().filter(is_gone).collect());
            }
            if was_edited {
                records.edits.push((
                    block,
                    if self.is_on_frontier(block, Some(chunk))? { edits.clone() } else { Saved::default() },
                ));
            }
            let intruded = intrusions
                .iter()
                .filter(|node| node.block() == block)
                .map(|node| node.index_in_block())
                .collect();
            draft.add(block, block::repair(&plan, &mut underlay, edits, &found, intruded), &found);
            if underlay != underlay_before {
                records.underlays.push((block, revision, underlay));
            }
        }
        Ok(())
    }

    /// With nothing generated above it, the engine lights a block only if it lies above the world's own sea.
    pub(super) fn sky_needed_by(&self, area: Area) -> Option<Pos> {
        let chunk = self.grid.chunk_at(area.min);
        let above = Pos { y: chunk.max.y + 1, ..chunk.centre() };
        let seems_underground = chunk.max.y.div_euclid(BLOCK) * (BLOCK + 1) <= self.setup.water_level;
        let is_under_sky =
            self.maps().iter().any(|map| map.owned().overlap(area).is_some() && above.y > map.bounds.min.y);
        (area.max.y == chunk.max.y && seems_underground && is_under_sky && self.grid.edges.contains(above))
            .then_some(above)
    }
}
