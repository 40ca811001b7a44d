//! A job's state and life cycle. Only one runs at a time. The host does each task that it gives, and answers.

mod inspection;
mod pending;
mod proposal;
mod revisions;
mod ring;
mod task;
mod transitions;

pub use pending::{Pending, Preparation};
pub use proposal::{Extent, Proposal};
pub use task::{Answer, Outcome, Step, Task};
#[cfg(test)]
pub use task::{Claim, Contents};

use super::events::Started;
use super::land::Land;
use super::order::{Action, Order};
use super::watch::Watch;
use imagemap_base::activity;
use imagemap_base::message::{ErrorKind, Message, Result, message};
use imagemap_model::request::Flags;
use imagemap_store::audit::Audit;
use proposal::Summary;
use std::mem::replace;
use task::Reason;

pub struct Job {
    pub caller: Option<String>,
    goal: Goal,
    flags: Flags,
    /// The order, until it is committed or dropped.
    pending: Option<Pending>,
    phase: Phase,
    stopped_by: Option<Reason>,
    label: Message,
    fraction: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    Change,
    Repaint,
    Build,
    Pack,
    /// Only to finish what an earlier job has left.
    CatchUp,
}

/// A change goes through these from the top. Each is named for the task that the host has been given.
enum Phase {
    Auditing(Option<Audit>),
    Refreshing,
    Preparing,
    Sampling,
    Probing(Box<Proposal>),
    FindingClaims(Box<Proposal>, Extent),
    CountingContents(Box<Proposal>, Extent, Vec<task::Claim>),
    Rewriting(Purpose, Pass),
    Arriving(Box<Summary>),
    Generating(Message),
    /// Holds the map's name.
    CountingChanges(String),
    /// `is_made` is whether the change was complete before the job was stopped.
    Stopping {
        is_made: bool,
    },
    Over,
}

/// What follows a rewrite.
enum Purpose {
    CatchUp,
    Change(Box<Summary>),
    RollBack,
}

#[derive(Clone, Copy)]
enum Pass {
    Working,
    Writing,
    Ending,
}

impl Job {
    pub fn for_order(pending: Pending) -> Job {
        let Order { action, flags, caller } = &pending.order;
        let (goal, phase, label) = match action {
            // The watch's first load has checked the records.
            _ if pending.is_repaint() => (Goal::Repaint, Phase::Refreshing, message!("Starting")),
            Action::Pack { .. } => (Goal::Pack, Phase::Preparing, message!("Packing")),
            Action::Build { .. } => (Goal::Build, Phase::Auditing(None), message!("Building")),
            _ => (Goal::Change, Phase::Auditing(None), message!("Starting")),
        };
        let (caller, flags) = (caller.name.clone(), *flags);
        Job { caller, goal, flags, pending: Some(pending), phase, stopped_by: None, label, fraction: 0.0 }
    }

    pub fn to_catch_up() -> Job {
        Job {
            caller: None,
            goal: Goal::CatchUp,
            flags: Flags::default(),
            pending: None,
            phase: Phase::Auditing(None),
            stopped_by: None,
            label: message!("Finishing an interrupted job"),
            fraction: 0.0,
        }
    }

    pub fn started(&self) -> Started {
        Started {
            caller: self.caller.clone(),
            label: self.label.clone(),
            has_order: self.goal != Goal::CatchUp,
        }
    }

    pub fn activity(&self) -> Message {
        message!("@1: @2%", self.label, (self.fraction * 100.0).floor())
    }

    pub fn starts_a_watch(&self) -> bool {
        self.flags.watch && self.goal == Goal::Change
    }

    pub fn has_pending_order(&self) -> bool {
        self.pending.is_some()
    }

    pub fn proposal(&self) -> Option<&Proposal> {
        match &self.phase {
            Phase::Probing(proposal)
            | Phase::FindingClaims(proposal, _)
            | Phase::CountingContents(proposal, ..) => Some(proposal),
            _ => None,
        }
    }

    pub fn cancel(&mut self, name: &str, land: &Land) -> Result<()> {
        if self.stopped_by.is_some() || self.is_made(land) {
            return Err(message!("It is too late to cancel (@1). Wait for the job to end.", self.activity()));
        }
        self.stop(message!("Cancelled by @1.", name).of_kind(ErrorKind::Cancelled).into(), false);
        Ok(())
    }

    /// At a clean shutdown: leaves on disk what the next start is to take up.
    pub fn suspend(&mut self, land: &mut Land) -> Result<()> {
        if matches!(self.phase, Phase::Stopping { .. }) {
            self.turn_back(land)?;
        }
        match &mut self.pending {
            Some(pending) => pending.suspend(land),
            None => land.folder.set_job(None),
        }
    }

    /// Any failure stops the job, and the tasks that follow roll it back.
    pub fn step(&mut self, answer: Answer, land: &mut Land, watch: Option<&mut Watch>) -> Step {
        let (is_made, phase) = (self.is_made(land), replace(&mut self.phase, Phase::Over));
        let next = match answer {
            Answer::Failed(text) => Err(Reason::Host(text)),
            answer => activity::guarded(|| Ok(self.advance(phase, answer, land, watch)))
                .unwrap_or_else(|bug| Err(bug.into())),
        };
        let task = match next {
            Ok((phase, task)) => {
                self.phase = phase;
                task
            }
            Err(obstacle) => match self.stopped_by.take() {
                Some(reason) => Task::Finish { outcome: Outcome::Stuck { reason, obstacle } },
                None => {
                    self.stop(obstacle, is_made);
                    Task::Wait
                }
            },
        };
        Step {
            label: self.label.clone(),
            fraction: self.fraction,
            may_pause: !task.is_urgent(),
            task,
            events: None,
        }
    }

    fn is_made(&self, land: &Land) -> bool {
        matches!(self.phase, Phase::Arriving(_) | Phase::Rewriting(Purpose::Change(_), _))
            && !land.timeline.is_unfinished()
    }

    fn stop(&mut self, reason: Reason, is_made: bool) {
        (self.phase, self.stopped_by) = (Phase::Stopping { is_made }, Some(reason));
        self.show(message!("Rolling back"), 0.0);
    }

    fn show(&mut self, label: Message, fraction: f64) {
        (self.label, self.fraction) = (label, fraction);
    }

    /// Returns whether there is land to put back.
    fn turn_back(&mut self, land: &mut Land) -> Result<bool> {
        self.drop_order(land);
        // Packing has not touched what an earlier job left unfinished.
        let is_due = self.goal != Goal::Pack && land.timeline.is_unfinished();
        if is_due {
            land.roll_back()?;
        }
        Ok(is_due)
    }

    fn drop_order(&mut self, land: &mut Land) {
        self.pending = None;
        land.forget_stored_job();
        land.remove_unused_files(None);
    }
}
