//! What a new list would touch, found out before anything is changed.

use super::World;
use super::orders::Proposal;
use crate::base::geometry::{Area, BLOCK, Pos, pos};
use crate::base::message::{Result, message};
use crate::model::map::Map;
use crate::model::mask::{Mask, NODES};
use crate::store::revision::Revision;
use serde::Serialize;
use std::collections::{HashMap, HashSet};

/// Few enough to fit in a server step.
const PROBES_AT_ONCE: usize = 32;
/// A few seconds' worth.
const MOST_PROBES_BELOW: usize = 100_000;
/// How far a claim may reach from the node that makes it.
const CLAIM_REACH: i32 = 24;
/// Claims are looked for this far outside too, since a sample can miss one that barely reaches in.
const MARGIN: i32 = 2;
/// v7's ground takes about this much, and its sky nothing.
const BYTES_A_BLOCK: u64 = 500;

pub struct Inspection {
    /// Where the lists differ, with the rim.
    regions: Vec<Area>,
    unprobed: Box<dyn Iterator<Item = Area> + Send>,
    probes: (usize, usize),
    /// Chunks that were generated without the mod.
    pub found: Vec<Pos>,
    /// The chunks in and around the regions, listed once probing is over.
    existing: Option<(Vec<Pos>, HashSet<Pos>)>,
    /// Known along with `existing`.
    pub undo_bytes: Option<u64>,
}

/// Find out which of these nodes are in generated land, and tell `found`.
#[derive(Debug, Serialize)]
pub struct Probes {
    fraction: f64,
    nodes: Vec<Pos>,
}

/// How much a change touches.
#[derive(Debug, Serialize)]
pub struct Extent {
    /// The space of each map that comes or goes, with its rim.
    areas: Vec<Area>,
    nodes: u64,
    existing_nodes: u64,
    /// How many there are for `stretch`.
    stretches: usize,
    claim_reach: i32,
    margin: i32,
    pub(super) undo_bytes: u64,
    free_bytes: Option<u64>,
}

/// The nodes in any of the areas.
fn union_volume(areas: &[Area]) -> u64 {
    let Some((first, rest)) = areas.split_first() else { return 0 };
    let shared: Vec<_> = rest.iter().filter_map(|other| other.overlap(*first)).collect();
    first.volume() as u64 + union_volume(rest) - union_volume(&shared)
}

impl World {
    pub(super) fn start_inspection(&self, revision: &Revision) -> Inspection {
        let (differing, grid) = (self.wanted().differing(revision), self.grid);
        let doubtful: Vec<_> = differing
            // The start of a watch has found them all.
            .filter(|_| {
                !self.knows_every_chunk
                    && revision.repainted.as_ref().is_none_or(|_| self.is_deeper_in(revision))
            })
            .map(|map| self.worth_probing(map))
            .collect();
        Inspection {
            regions: self.wanted().regions_to(revision, true),
            probes: (0, doubtful.iter().map(|&region| grid.count_chunks(region)).sum()),
            unprobed: Box::new(doubtful.into_iter().flat_map(move |region| grid.chunks(region))),
            found: Vec::new(),
            existing: None,
            undo_bytes: None,
        }
    }

    /// Whether a repaint owns other space than the version before.
    fn is_deeper_in(&self, repaint: &Revision) -> bool {
        self.maps().last().map(Map::owned) != repaint.maps.last().map(Map::owned)
    }

    /// The stone under a singlenode map goes down so far that a large map cannot look at all of it.
    fn worth_probing(&self, map: &Map) -> Area {
        let (own, whole) = (map.reach(false), map.reach(true));
        let layers = MOST_PROBES_BELOW / self.grid.count_chunks(own.with_y(own.min.y, own.min.y)).max(1);
        let depth = layers as i32 * self.grid.chunk_at(own.min).size().y;
        whole.with_y(whole.min.y.max(own.min.y - depth), whole.max.y).grown(CLAIM_REACH)
    }

    pub(super) fn proposal(&mut self) -> Result<&mut Proposal> {
        self.job()?
            .proposal
            .as_mut()
            .ok_or_else(|| message!("No list is proposed. This is a bug in imagemap."))
    }

    /// `None` once every chunk that exists is known.
    pub fn next_probes(&mut self) -> Result<Option<Probes>> {
        let Inspection { unprobed, probes: (done, total), .. } = &mut self.proposal()?.inspection;
        let chunks: Vec<_> = unprobed.take(PROBES_AT_ONCE).collect();
        *done += chunks.len();
        let (fraction, mut nodes) = (*done as f64 / *total as f64, Vec::new());
        for chunk in &chunks {
            if self.database.chunk_record(chunk.min)?.is_none() {
                nodes.push(chunk.centre());
            }
        }
        Ok((!chunks.is_empty()).then_some(Probes { fraction, nodes }))
    }

    /// Takes a node in each chunk that a probe has found.
    pub fn found(&mut self, nodes: &[Pos]) -> Result<()> {
        let grid = self.grid;
        self.proposal()?.inspection.found.extend(nodes.iter().map(|&node| grid.chunk_at(node).min));
        Ok(())
    }

    /// For the proposed list, once probing is over.
    pub fn extent(&mut self) -> Result<Extent> {
        let (grid, revision) = (self.grid, self.proposal()?.revision.clone());
        let areas = self.wanted().regions_to(&revision, false);
        let around: Vec<_> =
            self.proposal()?.inspection.regions.iter().map(|region| region.grown(CLAIM_REACH)).collect();
        let mut chunks = self.existing_chunks(&around)?;
        let inspection = &mut self.proposal()?.inspection;
        let mut known: HashSet<_> = chunks.iter().copied().collect();
        chunks.extend(inspection.found.iter().filter(|&&chunk| known.insert(chunk)));
        // A chunk that is only near must not be taken to be without the maps that it may show.
        let touches =
            |chunk: &Pos| inspection.regions.iter().any(|area| area.overlap(grid.chunk_at(*chunk)).is_some());
        inspection.found = inspection.found.iter().copied().filter(touches).collect();

        let nodes_in = |&chunk: &Pos| {
            union_volume(
                &areas.iter().filter_map(|area| area.overlap(grid.chunk_at(chunk))).collect::<Vec<_>>(),
            )
        };
        let (existing_nodes, stretches) = (chunks.iter().map(nodes_in).sum::<u64>(), chunks.len());
        let undo_bytes = existing_nodes / NODES as u64 * BYTES_A_BLOCK;
        (inspection.existing, inspection.undo_bytes) = (Some((chunks, known)), Some(undo_bytes));
        Ok(Extent {
            nodes: union_volume(&areas),
            areas,
            existing_nodes,
            stretches,
            claim_reach: CLAIM_REACH,
            margin: MARGIN,
            undo_bytes,
            free_bytes: self.folder.free_bytes(),
        })
    }

    /// Where to look for the claims of one existing chunk. They may reach into land that is still to come.
    pub fn stretch(&mut self, number: usize) -> Result<Option<Area>> {
        let grid = self.grid;
        let Inspection { regions, existing: Some((chunks, known)), .. } = &self.proposal()?.inspection else {
            return Ok(None);
        };
        let chunk = grid.chunk_at(chunks[number]);
        let beyond = |corner: Pos, way: i32| {
            let reach = |step: Pos| {
                let next = grid.chunk_at(corner.zip(step, |axis, step| axis + way * step));
                if known.contains(&next.min) { 0 } else { way * CLAIM_REACH }
            };
            corner.zip(pos(reach(pos(1, 0, 0)), reach(pos(0, 1, 0)), reach(pos(0, 0, 1))), |axis, reach| {
                axis + reach
            })
        };
        let wide = Area { min: beyond(chunk.min, -1), max: beyond(chunk.max, 1) };
        Ok(regions.iter().filter_map(|region| region.grown(MARGIN).overlap(wide)).reduce(Area::joined))
    }

    /// The nodes of a mapblock that the proposed list would change.
    fn changes_in(&mut self, block: Pos) -> Result<Mask> {
        let chunk = self.grid.chunk_at(block).min;
        let Proposal { revision, inspection } = self.proposal()?;
        let (mut proposed, is_bare) = (revision.maps.clone(), inspection.found.contains(&chunk));
        proposed.retain(|map| !is_bare || self.maps().iter().all(|absent| absent.id != map.id));
        let shown = if is_bare { Vec::new() } else { self.present(self.maps(), block)? };
        let [from, to] = [shown, self.present(&proposed, block)?]
            .map(|maps| self.scene(&maps, Area::of_block(block)).plan(block));
        Ok(from.differences(&to))
    }

    /// The nodes of the mapblock around a node that would be replaced. Each is a 1 among 0s, in the engine's order.
    pub fn replaced(&mut self, node: Pos) -> Result<String> {
        let changed = self.changes_in(node.block())?;
        Ok(digits(|index| changed.has(index)))
    }

    /// The nodes of the mapblock around a node that would change, or lie next to one that would.
    /// Each is a 1 among 0s, in the engine's order.
    pub fn touched(&mut self, node: Pos) -> Result<String> {
        let around = Area::of_block(node.block()).grown(BLOCK).blocks();
        let changed =
            around.map(|block| Ok((block, self.changes_in(block)?))).collect::<Result<HashMap<_, _>>>()?;
        let is_touched = |node: Pos| {
            let mut near = (0..27).map(|way| {
                pos(node.x + way % 3, node.y + way / 3 % 3, node.z + way / 9).map(|axis| axis - 1)
            });
            near.any(|node| changed[&node.block()].has(node.index_in_block()))
        };
        Ok(digits(|index| is_touched(node.block().node(index))))
    }
}

fn digits(is_member: impl Fn(usize) -> bool) -> String {
    (0..NODES).map(|index| if is_member(index) { '1' } else { '0' }).collect()
}
