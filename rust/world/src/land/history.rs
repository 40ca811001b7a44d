//! The steps that users can go back to, and what each of them holds.

use super::Land;
use super::survey::Found;
use imagemap_base::geometry::{Area, Pos};
use imagemap_base::message::{Result, message};
use imagemap_model::map::Map;
use imagemap_model::mask::Mask;
use imagemap_store::database::Durability;
use imagemap_store::history::{Operation, REPAIRS, Retention, Step};
use imagemap_store::replaced::Holdings;
use imagemap_store::revision::Revision;
use serde::Serialize;
use std::collections::HashMap;

/// What can be undone, redone and restored.
#[derive(Debug, Serialize)]
pub struct HistoryReport {
    /// The next operation to undo is last.
    undo: Vec<Operation>,
    redo: Vec<Operation>,
    /// The oldest first.
    pub steps: Vec<StepReport>,
    /// The size of the records, and of the maps that only the history keeps.
    bytes: u64,
}

#[derive(Debug, Serialize)]
pub struct StepReport {
    pub number: i64,
    /// `None` for the step of repairs.
    operation: Option<Operation>,
    is_after: bool,
    left_at: Option<i64>,
    maps: Vec<String>,
    pub holdings: Holdings,
    /// The command that goes there next, if any does.
    reached_by: Option<&'static str>,
}

impl Land {
    pub fn retention(&self) -> Result<Retention> {
        Ok(Retention {
            most: self.setup.history_steps,
            with_work: self.database.holdings()?.into_keys().collect(),
        })
    }

    /// Drops retired steps that hold nothing. Until a step is retired, a replay can still add people's work to it.
    pub(super) fn drop_empty_steps(&mut self) -> Result<()> {
        let (holdings, retired) = (self.database.holdings()?, self.timeline.revisions[0].number);
        for revision in &mut self.timeline.revisions {
            revision
                .history
                .aside
                .retain(|step| step.left_in > retired || holdings.contains_key(&step.left_in));
        }
        Ok(())
    }

    pub fn history(&self) -> Result<HistoryReport> {
        let (wanted, history) = (self.timeline.wanted(), &self.timeline.wanted().history);
        let mut files: HashMap<_, _> = wanted.maps_needed().map(|map| (map.id, map.stored_bytes)).collect();
        files.retain(|id, _| wanted.maps.iter().all(|map| map.id != *id));
        let [undo, redo] = [&history.undo, &history.redo]
            .map(|steps| steps.iter().map(|step| step.operation.clone()).collect());
        let bytes = self.database.bytes_used()? + files.values().sum::<u64>();
        Ok(HistoryReport { undo, redo, steps: self.steps()?, bytes })
    }

    fn steps(&self) -> Result<Vec<StepReport>> {
        let (wanted, holdings) = (self.timeline.wanted(), self.database.holdings()?);
        let stacks = [("undo", &wanted.history.undo), ("redo", &wanted.history.redo)];
        let report = |step: &Step| StepReport {
            number: step.left_in,
            operation: Some(step.operation.clone()),
            is_after: step.is_after,
            left_at: step.left_at,
            maps: step.maps.iter().map(|map| map.name.clone()).collect(),
            holdings: holdings.get(&step.left_in).copied().unwrap_or_default(),
            reached_by: stacks
                .iter()
                .find(|stack| stack.1.last().is_some_and(|next| next.left_in == step.left_in))
                .map(|stack| stack.0),
        };
        let aside = wanted.history.aside.iter().chain(&wanted.stroke);
        let listed = stacks
            .iter()
            .flat_map(|stack| stack.1)
            .chain(aside.filter(|step| holdings.contains_key(&step.left_in)));
        let mut steps = Vec::from_iter(listed.map(report));
        steps.extend(holdings.get(&REPAIRS).map(|&holdings| repairs(holdings)));
        steps.sort_by_key(|step| step.number);
        Ok(steps)
    }

    pub fn step_numbered(&self, number: i64) -> Result<StepReport> {
        let mut step = self.steps()?.into_iter().find(|step| step.number == number);
        // Most repairs only take a stray cave or tree away, and those are not listed.
        if step.is_none()
            && number == REPAIRS
            && !self.database.marked_blocks(REPAIRS, Area::EVERYWHERE)?.is_empty()
        {
            step = Some(repairs(Holdings::default()));
        }
        step.ok_or_else(|| message!("The history has no step @1. /imagemap history lists its steps.", number))
    }

    pub fn restoring(&self, number: i64) -> Result<Revision> {
        let (wanted, _) = (self.timeline.wanted(), self.step_numbered(number)?);
        let maps = wanted.steps().find(|step| step.left_in == number).map_or(&wanted.maps, |step| &step.maps);
        Ok(wanted.restored(number, maps.clone(), &self.retention()?))
    }

    /// Gives a revision the regions in which it puts nodes back by force, if it does: at most one for each map.
    pub fn with_forced_regions(&self, mut revision: Revision) -> Result<Revision> {
        if let (Some(number), Some(regions)) = (revision.restores, &mut revision.forced) {
            for reach in revision.maps.iter().map(|map: &Map| map.reach(true)) {
                let blocks = self.database.marked_blocks(number, reach)?.into_iter().map(Area::of_block);
                regions.extend(blocks.reduce(Area::joined).and_then(|all| all.overlap(reach)));
            }
        }
        Ok(revision)
    }

    /// Keeps nodes that are about to be overwritten outside any job. Call it in a transaction. `people` are those
    /// that are not known to be a generator's.
    pub(super) fn keep_repaired(&self, block: Pos, nodes: Mask, people: Mask, found: &Found) -> Result<()> {
        let mut kept = self.database.replaced(block, REPAIRS)?;
        // A later stray must not take the place of a build.
        let nodes = nodes - (kept.marks.work - people);
        kept.take_from(&found.replaced(nodes, people, nodes), nodes);
        if nodes.is_empty() { Ok(()) } else { self.database.set_replaced(block, REPAIRS, &kept) }
    }

    pub fn forget_repairs(&self) -> Result<()> {
        self.database.transaction(Durability::PowerCut, || self.database.forget_replaced(REPAIRS))
    }
}

fn repairs(holdings: Holdings) -> StepReport {
    StepReport {
        number: REPAIRS,
        operation: None,
        is_after: false,
        left_at: None,
        maps: Vec::new(),
        holdings,
        reached_by: None,
    }
}
