//! After a crash, finds out whether a mapblock on disk has a write that is on record.
//!
//! The engine saves a mapblock whole, so it shows one moment of the journal, with whatever people have done since.

use super::Land;
use super::change::Work;
use super::journal::{Journal, Transition};
use super::survey::Found;
use imagemap_base::geometry::{Area, Pos};
use imagemap_base::message::Result;
use imagemap_maps::plan::{Plan, Scene};
use imagemap_model::mask::Mask;
use std::cmp::Reverse;

/// The writes that are on record for one slice, from the one that is being replayed on. Each has its scenes.
pub struct Writes(Vec<(Journal, [Scene; 2])>);

/// How a mapblock compares with one side of a write.
#[derive(Clone, Copy)]
struct Likeness {
    nodes: Mask,
    agreeing: Mask,
    /// The nodes that should have metadata.
    with_extras: Mask,
}

impl Likeness {
    fn of(work: &Work, found: &Found) -> Likeness {
        Likeness {
            nodes: work.clear,
            agreeing: work.shown_by(found),
            with_extras: work.saved.with_extras() & work.restore,
        }
    }
}

/// How many of the writes, each as before and after, the mapblock has had. In doubt, it is taken to have had more, so
/// that it is left alone, unless that would leave a chest unwritten.
fn writes_shown(writes: &[[Likeness; 2]]) -> usize {
    let score = |&count: &usize| {
        let (done, to_come) = writes.split_at(count);
        let (mut decided, mut agreeing, mut missing) = (Mask::EMPTY, 0, 0);
        for side in done.iter().rev().map(|write| write[1]).chain(to_come.iter().map(|write| write[0])) {
            agreeing += ((side.nodes & side.agreeing) - decided).count();
            missing += (side.with_extras - side.agreeing - decided).count();
            decided |= side.nodes;
        }
        (agreeing, Reverse(missing))
    };
    (0..=writes.len()).max_by_key(score).unwrap_or(0)
}

impl Land {
    pub(super) fn recorded_writes(&mut self, slice: Area, first: i64) -> Result<Writes> {
        let (mut writes, key) = (Vec::new(), self.slice_at(slice.min));
        let Some(record) = self.database.chunk_record(self.grid.chunk_at(key).min)? else {
            return Ok(Writes(writes));
        };
        for revision in first..=self.timeline.wanted().number {
            if self.database.is_taken(key, revision)?
                && let Some(start) = self.start_of(record, key, revision)?
            {
                let from = self.scene_at(start, revision, slice)?;
                writes.push((self.journal(slice, revision)?, [from, self.built_scene(revision, slice)?]));
            }
        }
        Ok(Writes(writes))
    }

    /// `None` if the mapblock has had the first of the writes. Otherwise, the nodes that look like it all the same.
    pub(super) fn lost_write(&self, writes: &Writes, block: Pos, found: &Found) -> Result<Option<Mask>> {
        let compare = |(journal, scenes): &(Journal, [Scene; 2])| {
            let plans: [Plan; 2] = scenes.each_ref().map(|scene| scene.plan(block));
            let Transition { step, before, returning } = self.transition(journal, block, plans.each_ref())?;
            let (after, plugs_before) = (self.database.underlay(block, journal.revision)?, before.plugs);
            let work = step.work(before, after.plugs, &returning);
            let replaced = self.database.replaced(block, journal.revision)?.nodes;
            let reverse = step.reversed(work.clear, plugs_before, after, &replaced);
            Ok([reverse, work].map(|side| Likeness::of(&side, found)))
        };
        let sides = writes.0.iter().map(compare).collect::<Result<Vec<_>>>()?;
        Ok(sides.first().filter(|_| writes_shown(&sides) == 0).map(|first| first[1].agreeing))
    }

    /// For a mapblock that needs no write: hands on what the replay of an earlier revision has added to its underlay.
    pub(super) fn carry_underlay(&self, block: Pos, revision: i64, transition: &Transition) -> Result<()> {
        let (Transition { step, before, .. }, mut after) =
            (transition, self.database.underlay(block, revision)?);
        if after == *before {
            return Ok(());
        }
        after.take_from(before, (before.kept() | before.with_extras()) & (step.to.owned | after.plugs));
        self.database.set_underlay(block, revision, &after)
    }
}
