//! The steps that lead from a list of maps to others, and which of them are kept.

use imagemap_model::map::Map;
use serde::Serialize;
use std::collections::HashSet;

/// The number of the step that holds what repairs have replaced outside any job. No revision leaves a list as 0.
pub const REPAIRS: i64 = 0;

/// The next step to undo or redo is the last.
#[derive(Clone, Debug, Default)]
pub struct History {
    pub undo: Vec<Step>,
    pub redo: Vec<Step>,
    /// Steps that neither undo nor redo reaches. Each stays for good if it holds people's work, or else until retired.
    pub aside: Vec<Step>,
}

/// A way back to another list of maps.
#[derive(Clone, Debug)]
pub struct Step {
    pub operation: Operation,
    /// Whether the list is the one that the operation made, and not the one before it.
    pub is_after: bool,
    pub maps: Vec<Map>,
    /// The revision that left that list, and kept what players had made of it. Users know the step by this number.
    pub left_in: i64,
    /// In seconds since 1970. `None` for a step of an earlier format.
    pub left_at: Option<i64>,
    /// Whether going there takes back more than that revision, because steps between have gone, or it was a restore.
    pub is_distant: bool,
}

/// What a step undoes or redoes, with the name of a map or the number of a step.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    Load(String),
    Removal(String),
    Repaint(String),
    Extension(String),
    Reset(String),
    Restore(i64),
    Forgetting(i64),
    /// With the revision that was rolled back.
    Rollback(i64),
}

/// Which steps can be undone.
pub struct Retention {
    /// How many steps are kept that hold nobody's work.
    pub most: usize,
    /// The numbers of the steps that hold someone's work.
    pub with_work: HashSet<i64>,
}

/// Takes the steps that pass the test out of a stack.
fn take_out(stack: &mut Vec<Step>, mut goes: impl FnMut(&Step) -> bool) -> Vec<Step> {
    let mut gone = Vec::new();
    for step in std::mem::take(stack) {
        if goes(&step) {
            stack.last_mut().into_iter().for_each(|beyond| beyond.is_distant = true);
            gone.push(step);
        } else {
            stack.push(step);
        }
    }
    gone
}

impl History {
    /// Adds the step of a change after which nothing can be redone.
    pub fn push(&mut self, step: Step, retention: &Retention) {
        self.aside.append(&mut self.redo);
        self.undo.push(step);
        let is_empty = |step: &Step| !retention.with_work.contains(&step.left_in);
        let mut surplus =
            self.undo.iter().filter(|step| is_empty(step)).count().saturating_sub(retention.most);
        let oldest = take_out(&mut self.undo, |step| {
            let goes = surplus > 0 && is_empty(step);
            surplus -= usize::from(goes);
            goes
        });
        self.aside.extend(oldest);
    }

    pub fn forget(&mut self, number: i64) {
        take_out(&mut self.undo, |step| step.left_in == number);
        take_out(&mut self.redo, |step| step.left_in == number);
        self.aside.retain(|step| step.left_in != number);
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.undo.iter().chain(&self.redo).chain(&self.aside)
    }

    pub fn steps_mut(&mut self) -> impl Iterator<Item = &mut Step> {
        self.undo.iter_mut().chain(&mut self.redo).chain(&mut self.aside)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_steps_without_work_give_way_and_the_gap_is_known() {
        let (mut history, retention) = (History::default(), Retention { most: 2, with_work: [2].into() });
        for left_in in 1..=6 {
            let operation = Operation::Load("a".into());
            let step = Step {
                operation,
                is_after: false,
                maps: Vec::new(),
                left_in,
                left_at: None,
                is_distant: false,
            };
            history.push(step, &retention);
        }
        let undo = Vec::from_iter(history.undo.iter().map(|step| (step.left_in, step.is_distant)));
        assert_eq!(undo, [(2, true), (5, false), (6, false)]);
        assert_eq!(Vec::from_iter(history.aside.iter().map(|step| step.left_in)), [1, 3, 4]);
    }
}
