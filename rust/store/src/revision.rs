//! A list of maps, with the steps that lead away from it by undo and redo.

use super::history::{History, Operation, REPAIRS, Retention, Step};
use imagemap_base::geometry::Area;
use imagemap_model::map::Map;
use std::time::SystemTime;

#[derive(Clone, Debug, Default)]
pub struct Revision {
    pub number: i64,
    pub maps: Vec<Map>,
    pub history: History,
    /// The revision whose replaced nodes this one puts back.
    pub restores: Option<i64>,
    /// Set for a restore: further regions whose replaced nodes go back, though no map changes there. The job finds them.
    pub forced: Option<Vec<Area>>,
    /// Whether it cancels the revision before. Land which that one has not reached yet stays as it is.
    pub is_rollback: bool,
    /// Set if it differs from the one before only in a watched or a hinted map, and only in these regions.
    pub repainted: Option<Vec<Area>>,
    /// The way back over the latest repaint, for a stroke that is taken back at once.
    pub stroke: Option<Step>,
    /// The player whose change must respect others' claims, or an empty name for a mod. `None` if claims are ignored.
    pub author: Option<String>,
}

impl Revision {
    /// The revision after a load or a removal, from which nothing can be redone.
    pub fn followed_by(&self, operation: Operation, maps: Vec<Map>, retention: &Retention) -> Revision {
        let mut next = self.next(maps);
        next.history.push(self.way_back(operation), retention);
        next
    }

    /// The revision after a repaint, which stays in the same step of the history.
    pub fn repainted(&self, name: String, maps: Vec<Map>, regions: Vec<Area>) -> Revision {
        let stroke = Some(self.way_back(Operation::Repaint(name)));
        Revision { repainted: Some(regions), stroke, ..self.next(maps) }
    }

    /// Whether a watch has made it. A hint has regions too, but is a step of its own.
    pub fn is_repaint(&self) -> bool {
        self.repainted.is_some() && self.stroke.is_some() && !self.is_rollback
    }

    pub fn undone(&self) -> Option<(Revision, Operation)> {
        let (mut next, back) = self.towards(self.history.undo.last()?);
        next.history.undo.pop();
        next.history.redo.push(Step { is_after: true, ..back.clone() });
        Some((next, back.operation))
    }

    pub fn redone(&self) -> Option<(Revision, Operation)> {
        let (mut next, back) = self.towards(self.history.redo.last()?);
        next.history.redo.pop();
        next.history.undo.push(back.clone());
        Some((next, back.operation))
    }

    /// The revision that restores any step. That step stays in the history.
    pub fn restored(&self, number: i64, maps: Vec<Map>, retention: &Retention) -> Revision {
        let mut next = Revision { restores: Some(number), forced: Some(Vec::new()), ..self.next(maps) };
        next.history.push(Step { is_distant: true, ..self.way_back(Operation::Restore(number)) }, retention);
        next
    }

    /// The same maps, and the history without a step.
    pub fn forgetting(&self, number: i64) -> Revision {
        let mut next = self.next(self.maps.clone());
        next.history.forget(number);
        next
    }

    /// The revision that cancels this one. What people have built on its land meanwhile stays in a step that can be restored.
    pub fn rolled_back_to(&self, before: &Revision) -> Revision {
        let mut history = before.history.clone();
        history.aside.push(self.way_back(Operation::Rollback(self.number)));
        Revision {
            number: self.number + 1,
            maps: before.maps.clone(),
            history,
            restores: Some(self.number),
            is_rollback: true,
            stroke: before.stroke.clone(),
            ..self.clone()
        }
    }

    /// The revision that goes to a step, and the way back from there.
    fn towards(&self, step: &Step) -> (Revision, Step) {
        let (restores, forced) = (Some(step.left_in), step.is_distant.then(Vec::new));
        let back = Step { is_distant: step.is_distant, ..self.way_back(step.operation.clone()) };
        (Revision { restores, forced, ..self.next(step.maps.clone()) }, back)
    }

    fn way_back(&self, operation: Operation) -> Step {
        Step {
            operation,
            is_after: false,
            maps: self.maps.clone(),
            left_in: self.number + 1,
            left_at: SystemTime::UNIX_EPOCH.elapsed().ok().map(|time| time.as_secs() as i64),
            is_distant: false,
        }
    }

    fn next(&self, maps: Vec<Map>) -> Revision {
        let mut history = self.history.clone();
        history.aside.extend(self.stroke.clone());
        Revision { number: self.number + 1, maps, history, ..Revision::default() }
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.history.steps().chain(&self.stroke)
    }

    /// Its own maps, and those that the history can bring back.
    pub fn maps_needed(&self) -> impl Iterator<Item = &Map> {
        self.maps.iter().chain(self.steps().flat_map(|step| &step.maps))
    }

    pub fn maps_needed_mut(&mut self) -> impl Iterator<Item = &mut Map> {
        let steps = self.history.steps_mut().chain(&mut self.stroke);
        self.maps.iter_mut().chain(steps.flat_map(|step| &mut step.maps))
    }

    /// The revisions whose replaced nodes may still be put back. `REPAIRS` is the number of those that belong to none.
    pub fn revisions_needed(&self) -> impl Iterator<Item = i64> {
        self.steps().map(|step| step.left_in).chain(self.restores).chain([REPAIRS])
    }

    /// The regions that can change on the way to `next`. If `founded`, they include the stone under the maps.
    pub fn regions_to(&self, next: &Revision, founded: bool) -> Vec<Area> {
        let reaches = self.differing(next).map(|map| map.reach(founded));
        match (&next.repainted, reaches.clone().reduce(Area::joined)) {
            (Some(regions), Some(all)) => regions.iter().filter_map(|part| part.overlap(all)).collect(),
            _ => reaches.chain(next.forced.iter().flatten().copied()).collect(),
        }
    }

    /// The maps that only one of the two has.
    pub fn differing<'a>(&'a self, other: &'a Revision) -> impl Iterator<Item = &'a Map> + Clone {
        let only_in = |one: &'a Revision, other: &'a Revision| {
            one.maps.iter().filter(|map| other.maps.iter().all(|known| known.id != map.id))
        };
        only_in(other, self).chain(only_in(self, other))
    }
}
