//! What a host has to act on after an order, or at the end of a job.

use super::land::StepReport;
use imagemap_base::message::Message;
use serde::Serialize;

#[derive(Debug, Default, Serialize)]
pub struct Events {
    /// For whoever gave the order.
    pub reply: Option<Message>,
    pub notice: Option<Notice>,
    /// A job whose steps are now to be asked for.
    pub started: Option<Started>,
    /// Whether Lua is to give up the task under way, and ask for the next.
    pub is_stopping: bool,
    pub watching: Option<Watching>,
    /// The step that `forget` would take away, once it is confirmed.
    pub to_forget: Option<StepReport>,
}

#[derive(Debug, Serialize)]
pub struct Started {
    /// `None` for another mod.
    pub caller: Option<String>,
    pub label: Message,
    /// A job with no order only finishes what an earlier job has left.
    pub has_order: bool,
}

#[derive(Debug, Serialize)]
pub struct Watching {
    pub caller: String,
    pub map: String,
}

/// For a player who is not waiting for a reply.
#[derive(Debug, Serialize)]
pub struct Notice {
    to: Option<String>,
    lines: Vec<Message>,
    tone: Tone,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
enum Tone {
    Plain,
    /// It becomes the status's error.
    Failure,
    /// It clears that error.
    Recovery,
}

impl Notice {
    pub fn plain(to: Option<String>, line: Message) -> Notice {
        Notice { to, lines: vec![line], tone: Tone::Plain }
    }

    pub fn failure(to: Option<String>, lines: Vec<Message>) -> Notice {
        Notice { to, lines, tone: Tone::Failure }
    }

    pub fn recovery(to: String, lines: Vec<Message>) -> Notice {
        Notice { to: Some(to), lines, tone: Tone::Recovery }
    }
}
