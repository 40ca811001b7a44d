//! What must be on disk before a mapblock is rewritten, and what comes back to it from there.

use super::Land;
use super::block::Move;
use super::change::Work;
use super::survey::Found;
use imagemap_base::geometry::{Area, Pos};
use imagemap_base::message::Result;
use imagemap_maps::plan::{Plan, Scene};
use imagemap_model::mask::Mask;
use imagemap_store::history::{REPAIRS, Step};
use imagemap_store::replaced::{Marks, Replaced};
use imagemap_store::revision::Revision;
use imagemap_store::saved::Saved;

/// Where the nodes that come back to one slice are kept. Each list of maps has the revision that left it.
pub struct Journal {
    pub revision: i64,
    /// For a repaint: the maps from before the watch, and from before the last stroke. Going back to either brings
    /// back what stood then.
    watch: Option<(i64, Scene)>,
    stroke: Option<(i64, Scene)>,
    /// For a restore: the steps after its own, the earliest first. Builds that outlasted its step are in those.
    later: Vec<(i64, Scene)>,
    /// The owners of the maps that it extends, or whose extension it takes back.
    extended: Vec<i64>,
}

/// A mapblock's move in one revision, as far as it does not depend on what the mapblock holds.
pub struct Transition<'a> {
    pub step: Move<'a>,
    /// The underlay that it starts from.
    pub before: Saved,
    pub returning: Saved,
}

/// The nodes of a step's record that a revision puts back, whether or not their plan changes.
fn forced(revision: &Revision, marks: &Marks, to: &Plan) -> Mask {
    match (revision.restores, &revision.forced) {
        // The maps may have changed since the repair.
        (Some(REPAIRS), _) => (marks.work | marks.forced) & to.owned,
        (Some(_), Some(_)) => marks.work | marks.forced,
        // What stood in place of a plug comes back, even if the rim needs none now.
        (Some(_), None) => marks.work - to.owned,
        (None, _) => Mask::EMPTY,
    }
}

impl Land {
    pub(super) fn journal(&mut self, slice: Area, revision: i64) -> Result<Journal> {
        let [before, current] = [revision - 1, revision].map(|number| self.timeline.revision(number));
        let watch = current.history.undo.last().filter(|step| current.is_repaint() && !step.is_distant);
        let stroke = before.stroke.as_ref().filter(|_| current.is_repaint());
        let extended = before.differing(current).filter(|map| !map.extended_from.is_empty());
        let (extended, mut later) = (extended.map(|map| map.lineage().owner).collect(), Vec::new());
        if let Some(restored) =
            current.restores.filter(|&number| current.forced.is_some() && number != REPAIRS)
        {
            for step in before.steps().filter(|step| step.left_in > restored) {
                later.extend((!self.database.marked_blocks(step.left_in, slice)?.is_empty()).then_some(step));
            }
            later.sort_by_key(|step| step.left_in);
        }
        let present = |steps: Vec<&Step>| -> Result<Vec<_>> {
            steps.iter().map(|step| Ok((step.left_in, self.present(&step.maps, slice.min)?))).collect()
        };
        let lists = [present(Vec::from_iter(watch))?, present(Vec::from_iter(stroke))?, present(later)?];
        let [mut watch, mut stroke, later] = lists.map(|lists| {
            Vec::from_iter(lists.into_iter().map(|(left_in, maps)| (left_in, self.scene(&maps, slice))))
        });
        Ok(Journal { revision, watch: watch.pop(), stroke: stroke.pop(), later, extended })
    }

    /// The nodes of a mapblock that a revision writes.
    pub fn changes(&self, revision: &Revision, block: Pos, [from, to]: [&Plan; 2]) -> Result<Mask> {
        let restored = revision.restores.filter(|_| revision.forced.is_some());
        let record = restored.map_or(Ok(Replaced::default()), |step| self.database.replaced(block, step))?;
        Ok(from.differences(to) | forced(revision, &record.marks, to))
    }

    pub(super) fn transition<'a>(
        &self,
        journal: &Journal,
        block: Pos,
        [from, to]: [&'a Plan; 2],
    ) -> Result<Transition<'a>> {
        let current = self.timeline.revision(journal.revision);
        let mut returning =
            current.restores.map_or(Ok(Replaced::default()), |left| self.database.replaced(block, left))?;
        let forced = forced(current, &returning.marks, to);
        for (left, scene) in &journal.later {
            let Replaced { nodes, marks } = self.database.replaced(block, *left)?;
            let missing = (marks.work & to.owned) - returning.nodes.kept();
            returning.nodes.take_from(&nodes, missing - scene.plan(block).differences(to));
        }
        for (left, scene) in journal.watch.iter().chain(&journal.stroke) {
            let nodes = self.database.replaced(block, *left)?.nodes;
            if !nodes.is_empty() {
                returning.nodes.take_from(&nodes, nodes.kept() - scene.plan(block).differences(to));
            }
        }
        let before = self.database.underlay(block, journal.revision - 1)?;
        Ok(Transition { step: Move::new(from, to).forcing(forced), before, returning: returning.nodes })
    }

    /// Records what a block will lose, and says what to write. Call it in a transaction. For a write that is on record
    /// but has been lost, `as_written` are the nodes that look like it all the same.
    pub(super) fn keep_block(
        &self,
        journal: &Journal,
        block: Pos,
        Transition { step, before, returning }: Transition,
        found: &Found,
        as_written: Option<Mask>,
    ) -> Result<Work> {
        let revision = journal.revision;
        let mut after = step.underlay(&before, found);
        let is_new = match as_written {
            Some(as_written) => {
                let stored = self.database.underlay(block, revision)?;
                let covered = (step.to.owned | (after.plugs & stored.plugs)) - step.held(&before);
                after.take_from(&stored, covered - newer_than(&stored, found, as_written));
                after != stored
            }
            None => after != before,
        };
        if is_new {
            self.database.set_underlay(block, revision, &after)?;
        }

        let plugs_before = before.plugs;
        let people = self.peoples_work(step.from, plugs_before, found);
        // An extension changes a few trees and walls near its seam, but nothing that people have made there.
        let work =
            step.work(before, after.plugs, &returning).without(people & step.staying(&journal.extended));
        let mut replaced = step.replaced(work.clear, plugs_before, people, found);
        if let Some(as_written) = as_written {
            let stored = self.database.replaced(block, revision)?;
            let older =
                stored.nodes.kept() - (replaced.nodes.kept() & newer_than(&stored.nodes, found, as_written));
            replaced.forget(as_written);
            replaced.take_from(&stored, older);
        }
        self.join_watch(journal, block, step.from, work.clear, &mut replaced)?;
        if !replaced.nodes.is_empty() {
            self.database.set_replaced(block, revision, &replaced)?;
        }
        self.replace_edits(block, work.clear, &returning)?;
        Ok(work)
    }

    /// What a repaint replaces of the world from before the watch joins the step of the watch's start.
    fn join_watch(
        &self,
        journal: &Journal,
        block: Pos,
        from: &Plan,
        overwritten: Mask,
        replaced: &mut Replaced,
    ) -> Result<()> {
        let Some((start, scene)) = &journal.watch else { return Ok(()) };
        let plan = scene.plan(block);
        let nodes = (overwritten & plan.owned) - plan.differences(from);
        if !nodes.is_empty() {
            let mut kept = self.database.replaced(block, *start)?;
            kept.take_from(replaced, nodes);
            self.database.set_replaced(block, *start, &kept)?;
        }
        Ok(())
    }
}

/// The nodes for which the world wins over a record from before a crash. The record may have work that the engine never
/// saved, and the world may have work from since the start. Whichever has more to lose wins.
fn newer_than(record: &Saved, found: &Found, as_written: Mask) -> Mask {
    let gone = found.air() & record.kept();
    found.with_extras() | (Mask::FULL - gone - record.with_extras() - as_written)
}
