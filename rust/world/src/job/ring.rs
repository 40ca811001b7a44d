//! Measures the land around a map that is to have an apron, a strip at a time.

use super::inspection::{Inspection, OldLand};
use super::task::{Answer, Task};
use crate::land::natural::Strip;
use crate::land::{Land, Neighbours};
use imagemap_base::geometry::{Area, BLOCK, Pos, pos};
use imagemap_base::message::{Message, Result, message};
use imagemap_base::names::caseless;
use imagemap_maps::apron::{Apron, CROWN, Cell, Surroundings};
use imagemap_maps::import::Imported;
use imagemap_maps::plan::SEA_DEPTH;
use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};

/// How far above and below the world's water its ground is looked for.
const HIGHEST: i32 = 1200;
const DEEPEST: i32 = 240;
/// The engine generates land this many strips ahead of the one that is being read.
const STRIPS_AHEAD: usize = 12;
/// The share of the progress bar for all rounds but the last.
const FIRST_ROUNDS: f64 = 0.85;

/// What to ask of the engine.
pub struct Errand {
    pub task: Task,
    pub label: Message,
    pub fraction: f64,
}

/// For the progress bar.
#[derive(Default)]
struct StripCounts {
    in_earlier_rounds: usize,
    in_this_round: usize,
    in_widest_apron: usize,
}

pub struct Ring {
    pub imported: Imported,
    pub around: Surroundings,
    maps: Neighbours,
    /// The lowest bed that the map can get.
    deepest: i32,
    old_land: OldLand,
    /// Follows the last round, for an apron that goes round things.
    inspection: Option<Inspection>,
    /// The area that is being surveyed.
    asked: Area,
    /// The widths still to try. The first is the one that is being measured.
    widths: VecDeque<i32>,
    /// The strips still to read, starting with the current one. Only their X and Z count.
    strips: VecDeque<Area>,
    strip: Strip,
    /// The mapblocks that have been in `strips`.
    listed: BTreeSet<Cell>,
    counts: StripCounts,
    /// New land spreads its trees into what was read before it, so what is beside it is read again once all exists.
    is_last_round: bool,
    /// All that can be measured.
    reach: Area,
    /// The chunks that were on record there at the start.
    old_chunks: HashSet<Pos>,
    /// The chunks that a check could not measure, because it generates nothing.
    missing: Option<HashSet<Pos>>,
}

impl Ring {
    /// A `width` overrules the one that would be chosen.
    pub fn new(
        imported: Imported,
        (deepest, width): (i32, Option<i32>),
        may_generate: bool,
        land: &Land,
    ) -> Result<Ring> {
        let (map, setup) = (&imported.map, &land.setup);
        let (replaced, staying): (Vec<_>, _) = land
            .timeline
            .maps()
            .iter()
            .cloned()
            .partition(|other| caseless(&other.name) == caseless(&map.name));
        let around = match setup.singlenode {
            true if !setup.has_sea() => Surroundings::of_sea(SEA_DEPTH),
            _ => Surroundings {
                water_level: setup.water_level - map.sealevel,
                sea_depth: setup.singlenode.then_some(SEA_DEPTH),
                ..Surroundings::default()
            },
        };
        let widths = imported.apron.as_ref().map_or(Vec::new(), |apron| match width {
            Some(width) => vec![width],
            None if setup.singlenode => vec![apron.width_by_the_sea(&around)],
            None => apron.widths(),
        });
        let widest = map.bounds.grown(widths.last().unwrap_or(&0) + CROWN + BLOCK);
        let reach = widest.grown(BLOCK).with_y(land.grid.edges.min.y, land.grid.edges.max.y);
        let mut ring = Ring {
            counts: StripCounts::default(),
            reach,
            old_chunks: HashSet::from_iter(land.existing_chunks(&[reach])?),
            maps: Neighbours { staying, replaced: replaced.into_iter().next() },
            deepest,
            old_land: OldLand::within(widest.with_y(land.grid.edges.min.y, land.grid.edges.max.y), land)?,
            inspection: None,
            asked: widest,
            imported,
            around,
            widths: widths.into(),
            strips: VecDeque::new(),
            strip: Strip::default(),
            listed: BTreeSet::new(),
            is_last_round: setup.singlenode || !may_generate,
            missing: (!may_generate).then(HashSet::new),
        };
        ring.counts.in_widest_apron =
            ring.strips_within(ring.widths.back().unwrap_or(&0) + CROWN, land, |_, _| true).len();
        ring.list_strips(land);
        Ok(ring)
    }

    fn apron(&self) -> &Apron {
        self.imported.apron.as_ref().expect("only a map that needs one has a ring")
    }

    pub fn width(&self) -> i32 {
        self.widths[0]
    }

    pub fn may_generate(&self) -> bool {
        self.missing.is_none()
    }

    /// The mapblocks within a distance of the map that pass the test, as rows that each lie in one chunk.
    fn strips_within(
        &self,
        distance: i32,
        land: &Land,
        mut test: impl FnMut(Cell, Area) -> bool,
    ) -> VecDeque<Area> {
        let origin = self.imported.map.cell_at(pos(0, 0, -1));
        let mut strips = BTreeMap::<_, Area>::new();
        for (x, row) in self.apron().squares_within(distance, BLOCK, origin) {
            let block = Area::of_block(pos(x * BLOCK, 0, -(row + 1) * BLOCK));
            if land.grid.edges.contains(block.min) && test((x, row), block) {
                let chunk = land.grid.chunk_at(block.min).min;
                strips
                    .entry((chunk.x, chunk.z, row))
                    .and_modify(|strip| *strip = strip.joined(block))
                    .or_insert(block);
            }
        }
        strips.into_values().collect()
    }

    /// Queues the strips that have not been listed yet.
    fn list_strips(&mut self, land: &Land) {
        let mut listed = std::mem::take(&mut self.listed);
        self.strips = self.strips_within(self.width() + CROWN, land, |square, block| {
            let is_of_use = !land.setup.singlenode
                || self.maps.staying.iter().any(|map| map.bounds.with_y(0, 0).overlap(block).is_some());
            is_of_use && listed.insert(square)
        });
        (self.listed, self.counts.in_this_round) = (listed, self.strips.len());
    }

    /// The next part of the first strip: around the world's water at first, then up, and then down.
    fn next_part(&mut self, strip: Area, land: &Land) -> Option<Area> {
        let level = land.setup.water_level;
        let y = match self.strip.area {
            _ if land.setup.singlenode => return None,
            None => level,
            Some(read) if read.max.y < level + HIGHEST && self.strip.goes_on_up() => read.max.y + 1,
            Some(read)
                if !land.measure_strip(&self.strip, &self.imported.map, &mut self.around)
                    && read.min.y > level - DEEPEST =>
            {
                read.min.y - 1
            }
            Some(_) => return None,
        };
        let chunk = land.grid.chunk_at(Pos { y, ..strip.min });
        land.grid.edges.contains(chunk.min).then(|| strip.with_y(chunk.min.y, chunk.max.y))
    }

    fn end_strip(&mut self, land: &mut Land) {
        self.strip = Strip::default();
        if let Some(strip) = self.strips.pop_front() {
            let map = (&self.imported.map, self.apron().goes_round());
            land.measure_maps(&self.maps.staying, strip, map, &mut self.around);
        }
    }

    /// Starts the next round, and returns whether there is one.
    fn begin_round(&mut self, land: &Land) -> Result<bool> {
        self.counts.in_earlier_rounds += self.counts.in_this_round;
        let is_unknown = self.missing.as_ref().is_some_and(|missing| !missing.is_empty());
        if self.widths.len() > 1
            && (is_unknown || self.apron().width_needed(&self.around, self.width()) > self.width())
        {
            self.widths.pop_front();
            self.list_strips(land);
        } else if self.is_last_round {
            if self.apron().goes_round() && self.width() > 0 {
                let strips = self.strips_within(self.width() + CROWN, land, |_, _| true);
                let map = (&self.imported.map, self.deepest);
                self.inspection = Some(Inspection::new(strips, map, &self.around, &self.old_land, land));
            }
            return Ok(self.inspection.is_some());
        } else {
            self.widths.truncate(1);
            (self.is_last_round, self.listed) = (true, BTreeSet::new());
            self.list_strips(land);
            let new = land
                .existing_chunks(&[self.reach])?
                .into_iter()
                .filter(|chunk| !self.old_chunks.contains(chunk));
            let columns = HashSet::<_>::from_iter(new.map(|chunk| (chunk.x, chunk.z)));
            let is_new = |chunk: Area| columns.contains(&(chunk.min.x, chunk.min.z));
            self.strips.retain(|strip| land.grid.chunks(strip.grown(BLOCK)).any(is_new));
            self.counts.in_this_round = self.strips.len();
        }
        Ok(true)
    }

    /// It only ever rises. The first rounds take the longest, since they wait for the generator.
    fn fraction(&self) -> f64 {
        let StripCounts { in_earlier_rounds, in_this_round, in_widest_apron } = self.counts;
        let done = in_this_round - self.strips.len();
        if !self.is_last_round {
            return FIRST_ROUNDS * ((in_earlier_rounds + done) as f64 / in_widest_apron as f64).min(1.0);
        }
        let start = if in_earlier_rounds == 0 { 0.0 } else { FIRST_ROUNDS };
        start + (1.0 - start) * done as f64 / in_this_round as f64
    }

    /// Does a little of the work. `None` once all is measured, and `Some(None)` if nothing need be surveyed yet.
    pub fn next(&mut self, land: &mut Land) -> Result<Option<Option<Errand>>> {
        if let Some(inspection) = &mut self.inspection {
            let (label, fraction) = (message!("Looking for builds around"), inspection.fraction());
            return Ok(inspection
                .next(&self.old_land, land)
                .map(|task| Some(Errand { task, label, fraction })));
        }
        let Some(&strip) = self.strips.front() else { return Ok(self.begin_round(land)?.then_some(None)) };
        let Some(area) = self.next_part(strip, land) else {
            self.end_strip(land);
            return Ok(Some(None));
        };
        let ahead = self
            .strips
            .get(STRIPS_AHEAD)
            .filter(|_| !self.is_last_round)
            .map(|strip| strip.with_y(area.min.y, area.max.y));
        self.asked = area;
        Ok(Some(Some(Errand {
            task: Task::Sample { area, may_generate: self.may_generate(), ahead },
            label: message!("Measuring the land around"),
            fraction: self.fraction(),
        })))
    }

    /// Takes the answer to an errand.
    pub fn take(&mut self, answer: Answer, land: &mut Land) -> Result<()> {
        let map = &self.imported.map;
        match (answer, &self.inspection) {
            (Answer::Survey(survey), Some(inspection)) => {
                land.find_builds(&survey.unpack()?, (map, inspection.reach), &self.maps, &mut self.around)?
            }
            (Answer::Found(nodes), Some(_)) => {
                self.around.traces.claims.extend(nodes.into_iter().map(|node| map.cell_at(node)))
            }
            (Answer::Done, Some(_)) => {}
            (Answer::Survey(survey), None) => land.add_to_strip(&mut self.strip, &survey.unpack()?)?,
            // The area does not exist.
            (Answer::Done, None) => {
                let chunk = land.grid.chunk_at(self.asked.min).min;
                self.missing.iter_mut().for_each(|missing| missing.extend([chunk]));
                land.measure_strip(&self.strip, map, &mut self.around);
                self.end_strip(land);
            }
            _ => return Err(Message::bug("a ring was given the answer to another task")),
        }
        Ok(())
    }

    /// What a check says about the apron.
    pub fn report(&self) -> Option<Message> {
        let (missing, Area { min, max }) =
            (self.missing.as_ref()?.len(), self.imported.map.bounds.grown(self.width() + CROWN));
        let ring = message!(
            "The apron's width is @1. It is fitted to the ring of land around the map, from X @2 to @3 and Z @4 to @5.",
            self.width(),
            min.x,
            max.x,
            min.z,
            max.z
        );
        Some(match (missing, self.apron().widths().len()) {
            (0, _) => ring,
            (_, 1) => {
                message!("@1 Chunks of that ring that would be generated first: at least @2.", ring, missing)
            }
            _ => message!(
                "@1 Chunks of that ring that do not exist yet: at least @2. A load generates those that it needs, and may find that a narrower apron will do.",
                ring,
                missing
            ),
        })
    }
}
