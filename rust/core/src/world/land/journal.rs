//! What must be on disk before a mapblock is rewritten, and what comes back to it from there.

use super::Land;
use super::block::Move;
use super::change::Work;
use super::survey::Found;
use crate::base::geometry::{Area, Pos};
use crate::base::message::Result;
use crate::build::plan::{Plan, Scene};
use crate::store::revision::Step;
use crate::store::saved::Saved;

/// How one slice's move to a revision is recorded.
pub struct Journal {
    revision: i64,
    /// Whether it is on record already.
    pub is_replay: bool,
    /// For a repaint: the maps from before the watch, and from before the last stroke, each with the revision that
    /// left them. Going back to either brings back what stood then.
    watch: Option<(i64, Scene)>,
    stroke: Option<(i64, Scene)>,
}

impl Land {
    pub(super) fn journal(&mut self, slice: Area, revision: i64) -> Result<Journal> {
        let is_replay = self.database.taken(self.slice_at(slice.min), revision)?.is_some();
        let [before, own] = [revision - 1, revision].map(|number| self.timeline.revision(number));
        if !is_replay && !own.is_rollback {
            self.folder.require_room(0)?;
        }
        let present = |step: &Step| Ok((step.left_in, self.present(&step.maps, slice.min)?));
        let [watch, stroke]: [Result<_>; 2] = [own.history.undo.last(), before.stroke.as_ref()]
            .map(|step| step.filter(|_| own.is_repaint()).map(present).transpose());
        let [watch, stroke] =
            [watch?, stroke?].map(|step| step.map(|(left_in, maps)| (left_in, self.scene(&maps, slice))));
        Ok(Journal { revision, is_replay, watch, stroke })
    }

    /// Records what a block will lose, and says what to write. Call it in a transaction.
    pub(super) fn keep_block(
        &self,
        journal: &Journal,
        block: Pos,
        [from, to]: [&Plan; 2],
        found: &Found,
    ) -> Result<Work> {
        let &Journal { revision, is_replay, ref watch, ref stroke } = journal;
        let (step, own) = (Move::new(from, to), self.timeline.revision(revision));
        let before = self.database.underlay(block, revision - 1)?;
        let after = match is_replay {
            true => self.database.underlay(block, revision)?,
            false => step.underlay(&before, found),
        };
        if !is_replay && after != before {
            self.database.set_underlay(block, revision, &after)?;
        }

        let left_in = own.restores.or(watch.as_ref().map(|watch| watch.0));
        let mut returning =
            left_in.map_or(Ok(Saved::default()), |left| self.database.replaced(block, left))?;
        let unwatched = watch.as_ref().map(|(start, scene)| (*start, scene.plan(block), returning.clone()));
        unwatched.iter().for_each(|(_, plan, _)| returning.forget(plan.differences(to)));
        if let Some((left, scene)) = stroke {
            let replaced = self.database.replaced(block, *left)?;
            if !replaced.is_empty() {
                returning.take_from(&replaced, replaced.kept() - scene.plan(block).differences(to));
            }
        }
        let plugs_before = before.plugs;
        let work = step.work(before, after.plugs, &returning);

        let replaced = match is_replay || own.is_rollback {
            true => Saved::default(),
            false => step.replaced(work.clear, plugs_before, found),
        };
        // What a repaint replaces of the world from before the watch joins the record of the watch's start.
        if let Some((start, plan, mut kept)) = unwatched.filter(|own| !is_replay && !own.1.owned.is_empty()) {
            kept.take_from(&replaced, (work.clear & plan.owned) - plan.differences(from));
            self.database.set_replaced(block, start, &kept)?;
        }
        if !replaced.is_empty() {
            self.database.set_replaced(block, revision, &replaced)?;
        }
        self.replace_edits(block, work.clear, &returning)?;
        Ok(work)
    }
}
