//! What a job asks the engine to do, and what the engine answers.

use super::proposal::{Extent, Summary};
use crate::events::Events;
use crate::land::{Change, Slice, Survey};
use imagemap_base::geometry::{Area, Pos};
use imagemap_base::message::Message;
use imagemap_base::text::Text;
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize)]
pub struct Step {
    /// A description of the work, to show to players.
    pub label: Message,
    pub fraction: f64,
    /// Whether the server may run before the task is done.
    pub may_pause: bool,
    pub task: Task,
    /// Set with `Task::Finish`.
    pub events: Option<Events>,
}

/// Each is answered with `Answer::Done`, unless it names another answer.
#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Task {
    /// Nothing. The job has only given the server a chance to run.
    Proceed,
    /// Let the server run until its next step.
    Wait,
    /// The list of maps may have changed.
    Refresh,
    /// Answer `Survey`, or `Done` if the area does not exist and may not be generated. `ahead` will be wanted soon.
    Sample { area: Area, may_generate: bool, ahead: Option<Area> },
    /// Answer `Found` with a node in each column of the area that someone else has a claim on.
    FindClaimed { area: Area, existing: Vec<Area>, claim_reach: i32 },
    /// Answer `Found` with those of the nodes that are in generated land.
    Probe { nodes: Vec<Pos> },
    /// Answer `Claims` with up to `most` places where the change would touch other people's land.
    FindClaims { extent: Extent, most: usize },
    /// Answer `Contents`.
    CountContents { extent: Extent },
    /// Answer `Changes` with what people have done in these parts of a map.
    CountChanges { map: String, parts: Vec<Area> },
    /// The list of maps has changed, and so will the land in these regions.
    BeginRewrite { regions: Vec<Area>, committed: Option<Box<(Summary, Extent)>> },
    /// Have this read from disk between the steps.
    Prefetch { area: Area },
    /// Answer `Survey`, or `Claimed`.
    Survey { slice: Slice, claim_reach: i32 },
    /// Answer in the same server step, and end that step with `Record::StepEnd`.
    Write { change: Box<Change>, chunk: Pos },
    /// The land under this mapblock may have gained or lost a shadow.
    CarryLight { block: Pos },
    /// End this server step with `Record::StepEnd`, and retire the revision once the engine has saved.
    EndRewrite { revision: i64 },
    /// Take the caller there, facing that way.
    Arrive { feet: Pos, yaw: Option<u16> },
    /// Have all of a map's chunks generated, and then retire the revision once the engine has saved.
    Generate { map: String, chunks: usize, revision: i64 },
    /// The job is over, and takes no answer.
    Finish { outcome: Outcome },
}

impl Task {
    /// Whether it must run at once, or else chunks could be generated from an old list, or surveyed land could change.
    pub(super) fn is_urgent(&self) -> bool {
        matches!(self, Task::Refresh | Task::BeginRewrite { .. } | Task::Write { .. })
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Done,
    /// The task could not be done, for this reason.
    Failed(Text),
    Found(Vec<Pos>),
    Claims(Vec<Claim>),
    Contents(Contents),
    Changes(Changes),
    Survey(Survey),
    /// For a slice that someone else has a claim on.
    Claimed {
        claim: Claim,
        survey: Survey,
    },
}

/// A protected node that a change would touch.
#[derive(Debug, Serialize, Deserialize)]
pub struct Claim {
    pub pos: Pos,
    pub owner: Option<Text>,
}

/// The chests, signs and other nodes with contents that a change would replace.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Contents {
    pub count: u64,
    /// Each node's name and number, the most frequent first.
    pub kinds: Vec<(Text, u64)>,
}

/// The nodes in which a map is not as it was made.
#[derive(Debug, Serialize, Deserialize)]
pub struct Changes {
    pub dug: u64,
    pub placed: u64,
    pub contents: u64,
}

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Outcome {
    /// For a reset that is not confirmed.
    Compared {
        map: String,
        changes: Changes,
    },
    Changed {
        summary: Box<Summary>,
    },
    /// For `check=true`.
    Checked {
        summary: Box<Summary>,
        extent: Extent,
        claims: Vec<Claim>,
        contents: Contents,
    },
    /// Nothing is changed until the caller agrees to lose the contents.
    Question {
        summary: Box<Summary>,
        extent: Extent,
        contents: Contents,
    },
    /// For a job that changes no list of maps.
    Done {
        message: Message,
    },
    /// `aftermath` says how the world is left.
    Stopped {
        reason: Reason,
        aftermath: Message,
    },
    /// The rollback has failed too, and the next job takes it up.
    Stuck {
        reason: Reason,
        obstacle: Reason,
    },
}

/// Why a job is stopped.
#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Core(Message),
    Host(Text),
    Protected(Claim),
}

impl From<Message> for Reason {
    fn from(message: Message) -> Reason {
        Reason::Core(message)
    }
}
