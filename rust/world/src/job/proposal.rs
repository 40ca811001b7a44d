//! A new list of maps, and what it would touch, found out before anything is changed.

use crate::land::Land;
use crate::order::Order;
use imagemap_base::activity;
use imagemap_base::geometry::{Area, BLOCK, Pos, pos};
use imagemap_base::message::{Message, Result};
use imagemap_model::map::Map;
use imagemap_model::mask::{Mask, NODES};
use imagemap_store::history::{Operation, REPAIRS};
use imagemap_store::revision::Revision;
use serde::Serialize;
use std::collections::{HashMap, HashSet};

/// Few enough to fit in a server step.
const PROBES_AT_ONCE: usize = 32;
/// The most probes under a map, which take a few seconds.
const MOST_PROBES_BELOW: usize = 100_000;
/// How far a claim may reach from the node that makes it.
pub const CLAIM_REACH: i32 = 24;
/// Claims are looked for this far outside too, since a sample can miss one that barely reaches in.
const MARGIN: i32 = 2;
/// Estimated undo bytes for a mapblock. v7's ground takes about this much, and its sky nothing.
const BYTES_A_BLOCK: u64 = 500;

pub struct Proposal {
    pub revision: Revision,
    pub summary: Summary,
    /// Where the lists differ, with the rim.
    regions: Vec<Area>,
    unprobed: Box<dyn Iterator<Item = Area> + Send>,
    probes: (usize, usize),
    /// Chunks that were generated without the mod.
    found: Vec<Pos>,
    /// The chunks in and around the regions, listed once probing is over.
    existing: Option<(Vec<Pos>, HashSet<Pos>)>,
    /// Set together with `existing`.
    undo_bytes: Option<u64>,
}

/// What a change does, for the replies and the log.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    pub verb: &'static str,
    pub caller: Option<String>,
    pub is_forced: bool,
    /// For an undo or a redo, the one that it takes back or repeats.
    pub operation: Operation,
    /// The map that is loaded.
    pub map: Option<Map>,
    pub replaces: bool,
    /// For a new version of a watched or a hinted map: how many columns differ.
    pub repainted: Option<u64>,
    /// How many nodes with contents have gone into the store.
    pub put_away: u64,
    pub notes: Vec<Message>,
    #[serde(skip)]
    pub may_suggest_blend: bool,
}

impl Summary {
    pub fn of(order: &Order, operation: Operation) -> Summary {
        let (verb, caller, is_forced) = (order.action.verb(), order.caller.name.clone(), order.flags.force);
        Summary {
            verb,
            caller,
            is_forced,
            operation,
            map: None,
            replaces: false,
            repainted: None,
            put_away: 0,
            notes: Vec::new(),
            may_suggest_blend: false,
        }
    }
}

/// How much a change touches.
#[derive(Clone, Debug, Serialize)]
pub struct Extent {
    /// The space of each map that comes or goes, with its rim.
    areas: Vec<Area>,
    nodes: u64,
    existing_nodes: u64,
    /// How many stretches `Proposal::stretch` can give.
    stretches: usize,
    claim_reach: i32,
    margin: i32,
    undo_bytes: u64,
    free_bytes: Option<u64>,
}

/// The number of nodes in the union of the areas.
fn union_volume(areas: &[Area]) -> u64 {
    let Some((first, rest)) = areas.split_first() else { return 0 };
    let shared: Vec<_> = rest.iter().filter_map(|other| other.overlap(*first)).collect();
    first.volume() as u64 + union_volume(rest) - union_volume(&shared)
}

/// The part of a map to probe. The stone under a large singlenode map goes down too far to probe all of it.
fn worth_probing(map: &Map, land: &Land) -> Area {
    let (unfounded, whole) = (map.reach(false), map.reach(true));
    let layers =
        MOST_PROBES_BELOW / land.grid.count_chunks(unfounded.with_y(unfounded.min.y, unfounded.min.y)).max(1);
    let depth = layers as i32 * land.grid.chunk_at(unfounded.min).size().y;
    whole.with_y(whole.min.y.max(unfounded.min.y - depth), whole.max.y).grown(CLAIM_REACH)
}

impl Proposal {
    pub fn new(revision: Revision, summary: Summary, land: &Land) -> Proposal {
        let (wanted, grid) = (land.timeline.wanted(), land.grid);
        // The start of a watch has found all the chunks of the space that it owns.
        let is_probed = revision.is_repaint()
            && wanted.maps.last().map(Map::owned) == revision.maps.last().map(Map::owned);
        let doubtful = wanted.differing(&revision).filter(|_| !land.knows_every_chunk && !is_probed);
        let doubtful: Vec<_> = doubtful.map(|map| worth_probing(map, land)).collect();
        Proposal {
            regions: wanted.regions_to(&revision, true),
            probes: (0, doubtful.iter().map(|&region| grid.count_chunks(region)).sum()),
            unprobed: Box::new(doubtful.into_iter().flat_map(move |region| grid.chunks(region))),
            found: Vec::new(),
            existing: None,
            undo_bytes: None,
            revision,
            summary,
        }
    }

    /// The fraction that is done, and a node in each chunk that may exist. `None` once all are known.
    pub fn next_probes(&mut self, land: &Land) -> Result<Option<(f64, Vec<Pos>)>> {
        let (chunks, (done, total)) =
            (Vec::from_iter(self.unprobed.by_ref().take(PROBES_AT_ONCE)), &mut self.probes);
        *done += chunks.len();
        let mut nodes = Vec::new();
        for chunk in &chunks {
            if land.database.chunk_record(chunk.min)?.is_none() {
                nodes.push(chunk.centre());
            }
        }
        Ok((!chunks.is_empty()).then_some((*done as f64 / *total as f64, nodes)))
    }

    /// Takes a node in each chunk that a probe has found.
    pub fn add_found(&mut self, nodes: &[Pos], land: &Land) {
        self.found.extend(nodes.iter().map(|&node| land.grid.chunk_at(node).min));
    }

    /// Commits the proposed list of maps, if the disk has room for its undo.
    pub fn commit(&mut self, land: &mut Land) -> Result<()> {
        activity::begin("commit");
        let bytes = self.undo_bytes.map_or_else(|| self.extent(land).map(|extent| extent.undo_bytes), Ok)?;
        land.folder.require_room(bytes)?;
        if matches!(self.summary.operation, Operation::Forgetting(REPAIRS)) {
            land.forget_repairs()?;
        }
        let Summary { caller, is_forced, .. } = &self.summary;
        let author = (!is_forced).then(|| caller.clone().unwrap_or_default());
        land.commit(Revision { author, ..self.revision.clone() }, &self.found)
    }

    /// Call it only once probing is over.
    pub fn extent(&mut self, land: &Land) -> Result<Extent> {
        let (grid, areas) = (land.grid, land.timeline.wanted().regions_to(&self.revision, false));
        let around: Vec<_> = self.regions.iter().map(|region| region.grown(CLAIM_REACH)).collect();
        let mut chunks = land.existing_chunks(&around)?;
        let mut known: HashSet<_> = chunks.iter().copied().collect();
        chunks.extend(self.found.iter().filter(|&&chunk| known.insert(chunk)));
        // A chunk that is only near must not be taken to be without the maps that it may show.
        let touches =
            |chunk: &Pos| self.regions.iter().any(|area| area.overlap(grid.chunk_at(*chunk)).is_some());
        self.found = self.found.iter().copied().filter(touches).collect();

        let nodes_in = |&chunk: &Pos| {
            union_volume(
                &areas.iter().filter_map(|area| area.overlap(grid.chunk_at(chunk))).collect::<Vec<_>>(),
            )
        };
        let (existing_nodes, stretches) = (chunks.iter().map(nodes_in).sum::<u64>(), chunks.len());
        let undo_bytes = existing_nodes / NODES as u64 * BYTES_A_BLOCK;
        (self.existing, self.undo_bytes) = (Some((chunks, known)), Some(undo_bytes));
        Ok(Extent {
            nodes: union_volume(&areas),
            areas,
            existing_nodes,
            stretches,
            claim_reach: CLAIM_REACH,
            margin: MARGIN,
            undo_bytes,
            free_bytes: land.folder.free_bytes(),
        })
    }

    /// Where to look for the claims of one existing chunk. They may reach into land that is still to come.
    pub fn stretch(&self, number: usize, land: &Land) -> Option<Area> {
        let (grid, (chunks, known)) = (land.grid, self.existing.as_ref()?);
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
        self.regions.iter().filter_map(|region| region.grown(MARGIN).overlap(wide)).reduce(Area::joined)
    }

    /// The nodes of a mapblock that the proposed list would change.
    fn changes_in(&self, block: Pos, land: &mut Land) -> Result<Mask> {
        let (maps, is_bare) = (land.timeline.maps(), self.found.contains(&land.grid.chunk_at(block).min));
        let mut proposed = self.revision.maps.clone();
        proposed.retain(|map| !is_bare || maps.iter().all(|absent| absent.id != map.id));
        let shown = if is_bare { Vec::new() } else { land.present(maps, block)? };
        let [from, to] = [shown, land.present(&proposed, block)?]
            .map(|maps| land.scene(&maps, Area::of_block(block)).plan(block));
        land.changes(&self.revision, block, [&from, &to])
    }

    /// The nodes of the mapblock around a node that would be replaced. Each is a 1 among 0s, in the engine's order.
    pub fn replaced(&self, node: Pos, land: &mut Land) -> Result<String> {
        let changed = self.changes_in(node.block(), land)?;
        Ok(digits(|index| changed.has(index)))
    }

    /// The nodes of the mapblock around a node that would change, or lie next to one that would.
    /// Each is a 1 among 0s, in the engine's order.
    pub fn touched(&self, node: Pos, land: &mut Land) -> Result<String> {
        let around = Area::of_block(node.block()).grown(BLOCK).blocks();
        let changed = around
            .map(|block| Ok((block, self.changes_in(block, land)?)))
            .collect::<Result<HashMap<_, _>>>()?;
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
