//! Looks through the ring around a map for the builds and the claims that its apron is to go round.

use super::task::Task;
use crate::land::Land;
use imagemap_base::geometry::{Area, Pos};
use imagemap_base::message::Result;
use imagemap_maps::apron::Surroundings;
use imagemap_maps::plan::SEA_DEPTH;
use imagemap_model::map::Map;
use std::collections::{HashSet, VecDeque};

/// No tree on an apron is taller.
const TALLEST_TREE: i32 = 48;

/// The chunks that were there before a load generated any. Nobody has built in the others.
pub struct OldLand(Option<HashSet<Pos>>);

impl OldLand {
    pub fn within(area: Area, land: &Land) -> Result<OldLand> {
        let chunks = land.knows_every_chunk.then(|| land.existing_chunks(&[area])).transpose()?;
        Ok(OldLand(chunks.map(HashSet::from_iter)))
    }

    fn may_have(&self, chunk: Area) -> bool {
        self.0.as_ref().is_none_or(|chunks| chunks.contains(&chunk.min))
    }

    /// Y of its lowest node, if that is known.
    fn bottom(&self) -> Option<i32> {
        self.0.as_ref()?.iter().map(|chunk| chunk.y).min()
    }
}

pub struct Inspection {
    /// All that the map and its apron can come to change.
    pub reach: Area,
    strips: VecDeque<Area>,
    count: usize,
    /// The parts of the first strip that may exist, and how many of them have been surveyed.
    parts: Option<(Vec<Area>, usize)>,
}

/// `deepest` is the lowest bed that the map can get. The apron's heights lie between the map's and the land's.
fn reach(map: &Map, deepest: i32, around: &Surroundings, old: &OldLand, land: &Land) -> Area {
    let sea_bed = around.sea_depth.map(|_| around.water_level - SEA_DEPTH);
    let grounds = || around.spots.values().map(|spot| spot.ground).chain(sea_bed).map(|y| map.sealevel + y);
    let (lowest, highest) = (grounds().fold(deepest, i32::min), grounds().fold(map.bounds.max.y, i32::max));
    let bounds =
        Map { bounds: map.bounds.with_y(lowest, highest + TALLEST_TREE), ..map.clone() }.reach(false);
    // Stone goes on down under an apron too.
    let bottom = old.bottom().filter(|_| land.setup.singlenode).map_or(bounds.min.y, |y| y.min(bounds.min.y));
    land.grid.edges.with_y(bottom.max(land.grid.edges.min.y), bounds.max.y.min(land.grid.edges.max.y))
}

impl Inspection {
    /// Only the X and Z of the `strips` count.
    pub fn new(
        strips: VecDeque<Area>,
        (map, deepest): (&Map, i32),
        around: &Surroundings,
        old: &OldLand,
        land: &Land,
    ) -> Inspection {
        Inspection { reach: reach(map, deepest, around, old, land), count: strips.len(), strips, parts: None }
    }

    pub fn fraction(&self) -> f64 {
        1.0 - self.strips.len() as f64 / self.count.max(1) as f64
    }

    /// For each strip, a survey of each part that may exist, and then a search for claims. `None` at the end.
    pub fn next(&mut self, old: &OldLand, land: &Land) -> Option<Task> {
        let area = self.strips.front()?.with_y(self.reach.min.y, self.reach.max.y);
        let (parts, done) = self.parts.get_or_insert_with(|| {
            let chunks = land.grid.chunks(area).filter(|&chunk| old.may_have(chunk));
            (chunks.filter_map(|chunk| chunk.blocks_touching([area])).collect(), 0)
        });
        if let Some(&area) = parts.get(*done) {
            *done += 1;
            return Some(Task::Sample { area, may_generate: false, ahead: None });
        }
        self.strips.pop_front();
        let existing = self.parts.take()?.0;
        Some(Task::FindClaimed { area, existing, claim_reach: super::proposal::CLAIM_REACH })
    }
}
