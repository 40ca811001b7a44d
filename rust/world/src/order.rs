//! A job as it was asked for.

use imagemap_base::geometry::Pos;
use imagemap_base::message::{Message, Result, message};
use imagemap_base::names::meant;
use imagemap_fetch::FetchRequest;
use imagemap_maps::extension::Direction;
use imagemap_model::request::{Flags, Request, values, words};
use imagemap_store::schema::{StoredAction, StoredCaller, StoredFlags, StoredOrder};
use serde::{Deserialize, Serialize};

/// The depth of an extension in kilometres, where none is given.
const USUAL_KM: f64 = 1.0;

/// Who asks.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Caller {
    /// `None` for another mod.
    pub name: Option<String>,
    /// Where they stand, if anywhere.
    pub here: Option<Pos>,
    /// Whether they may ignore protection.
    pub may_force: bool,
    /// Of their client, such as `de`. A fetch names places in it.
    pub language: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "verb", rename_all = "snake_case")]
pub enum Action {
    Load {
        file: String,
        options: Vec<(String, String)>,
    },
    Fetch {
        place: String,
        options: Vec<(String, String)>,
    },
    Undo,
    Redo,
    Remove {
        name: String,
    },
    Restore {
        step: i64,
    },
    /// Unless it is confirmed, it only reports.
    Forget {
        step: i64,
        is_confirmed: bool,
    },
    Build {
        name: String,
    },
    Pack {
        name: String,
        has_drawing: bool,
    },
    /// Unless it is confirmed, it only reports.
    Reset {
        name: String,
        is_confirmed: bool,
    },
    Hint {
        kind: String,
    },
    Extend {
        name: String,
        direction: Direction,
        /// The depth of the new strip.
        km: f64,
    },
}

impl Action {
    pub fn verb(&self) -> &'static str {
        match self {
            Action::Load { .. } => "load",
            Action::Fetch { .. } => "fetch",
            Action::Undo => "undo",
            Action::Redo => "redo",
            Action::Remove { .. } => "remove",
            Action::Restore { .. } => "restore",
            Action::Forget { .. } => "forget",
            Action::Build { .. } => "build",
            Action::Pack { .. } => "pack",
            Action::Reset { .. } => "reset",
            Action::Hint { .. } => "hint",
            Action::Extend { .. } => "extend",
        }
    }
}

/// What to do, how, and for whom.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order {
    pub action: Action,
    #[serde(rename = "manner")]
    pub flags: Flags,
    pub caller: Caller,
}

impl From<StoredOrder> for Order {
    fn from(StoredOrder { action, manner, caller }: StoredOrder) -> Order {
        let action = match action {
            StoredAction::Load { file, options } => Action::Load { file, options },
            StoredAction::Undo => Action::Undo,
            StoredAction::Redo => Action::Redo,
            StoredAction::Remove { name } => Action::Remove { name },
            StoredAction::Restore { step } => Action::Restore { step },
            StoredAction::Build { name } => Action::Build { name },
        };
        let flags = Flags { force: manner.force, ask: manner.ask, ..Flags::default() };
        Order {
            action,
            flags,
            caller: Caller {
                name: caller.name,
                here: caller.here,
                may_force: caller.may_force,
                language: None,
            },
        }
    }
}

impl Order {
    /// `None` for an order that does not outlast a restart. A restart ends a watch, and must start no download.
    pub fn to_stored(&self) -> Option<StoredOrder> {
        let Order { action, flags, caller: Caller { name, here, may_force, .. } } = self.clone();
        let action = match action {
            _ if flags.check || flags.watch => return None,
            Action::Fetch { .. }
            | Action::Extend { .. }
            | Action::Pack { .. }
            | Action::Hint { .. }
            | Action::Reset { .. }
            | Action::Forget { .. } => {
                return None;
            }
            Action::Load { file, options } => StoredAction::Load { file, options },
            Action::Undo => StoredAction::Undo,
            Action::Redo => StoredAction::Redo,
            Action::Remove { name } => StoredAction::Remove { name },
            Action::Restore { step } => StoredAction::Restore { step },
            Action::Build { name } => StoredAction::Build { name },
        };
        let manner = StoredFlags { force: flags.force, ask: flags.ask };
        Some(StoredOrder { action, manner, caller: StoredCaller { name, here, may_force } })
    }

    /// An order to load what a request names.
    pub fn to_load(request: Request, caller: Caller) -> Order {
        let (flags, Request { file, typed: options, .. }) = (request.flags(), request);
        Order { action: Action::Load { file, options }, flags, caller }
    }

    /// An order to download a place, and load it.
    pub fn to_fetch(place: String, options: Vec<(String, String)>, caller: Caller) -> Result<Order> {
        let flags = FetchRequest::new(&place, &options, caller.here)?.request.flags();
        Ok(Order { action: Action::Fetch { place, options }, flags, caller })
    }

    /// An order to extend a map. `km` is as it was typed, and may be empty.
    pub fn to_extend(name: String, direction: Direction, km: &str, caller: Caller) -> Result<Order> {
        let km = if km.trim().is_empty() { USUAL_KM } else { depth(km)? };
        Ok(Order { action: Action::Extend { name, direction, km }, flags: Flags::default(), caller })
    }

    /// Whether a load is to go on following its files.
    pub fn watching(self, watch: bool) -> Order {
        Order { flags: Flags { watch: watch && !self.flags.check, ..self.flags }, ..self }
    }

    /// Whether the change is to stop and ask, if nodes with contents would go.
    pub fn asking(self, ask: bool) -> Order {
        Order { flags: Flags { ask, ..self.flags }, ..self }
    }

    /// Reads what follows `load`, `watch`, `fetch`, `extend`, `undo`, `redo`, `remove`, `restore`, `forget`, `reset`, `build`, `pack` or `hint`.
    pub fn from_line(verb: &str, line: &str, caller: Caller) -> Result<Order> {
        let mut flags = Flags::default();
        if verb == "load" || verb == "watch" {
            return Ok(
                Order::to_load(Request::from_line(line, caller.here)?, caller).watching(verb == "watch")
            );
        } else if verb == "build" {
            return Ok(Order { action: Action::Build { name: line.into() }, flags, caller });
        } else if verb == "pack" {
            // Any other word with an equals sign is a part of the name.
            let (name, value) = line.rsplit_once("drawing=").unwrap_or((line, "false"));
            let action =
                Action::Pack { name: name.trim().into(), has_drawing: values::flag("drawing", value)? };
            return Ok(Order { action, flags, caller });
        }
        let words = words::split(line)?;
        if verb == "fetch" {
            return Order::to_fetch(words.subject, words.pairs, caller);
        }
        let (mut is_confirmed, mut km) = (false, USUAL_KM);
        for (key, value) in &words.pairs {
            match key.to_lowercase().as_str() {
                "confirm" if verb == "forget" || verb == "reset" => {
                    is_confirmed = values::flag("confirm", value)?
                }
                _ if verb == "forget" => {
                    return Err(message!("forget has no option \"@1\". It takes confirm.", key));
                }
                "km" if verb == "extend" => km = depth(value)?,
                "force" => flags.force = values::flag("force", value)?,
                _ if verb == "reset" => {
                    return Err(message!("reset has no option \"@1\". It takes confirm and force.", key));
                }
                "check" => flags.check = values::flag("check", value)?,
                _ if verb == "extend" => {
                    return Err(message!("extend has no option \"@1\". It takes km, check and force.", key));
                }
                _ => return Err(message!("@1 has no option \"@2\". It takes check and force.", verb, key)),
            }
        }
        let action = match (verb, words.subject.is_empty()) {
            ("hint", _) => Action::Hint { kind: words.subject },
            ("reset", _) => Action::Reset { name: words.subject, is_confirmed },
            ("extend", _) => extension(&words.subject, km)?,
            ("restore", _) => Action::Restore { step: step_number(verb, &words.subject)? },
            ("forget", _) => Action::Forget { step: step_number(verb, &words.subject)?, is_confirmed },
            ("undo", true) => Action::Undo,
            ("redo", true) => Action::Redo,
            ("remove", false) => Action::Remove { name: words.subject },
            ("remove", true) => return Err(message!("Name the map to remove. /imagemap list shows them.")),
            _ => {
                return Err(message!(
                    "@1 goes one step at a time, and takes no \"@2\". To take one map away, use /imagemap remove NAME. To go to a step of the history, use /imagemap restore NUMBER.",
                    verb,
                    words.subject
                ));
            }
        };
        Ok(Order { action, flags, caller })
    }
}

/// Parses an extension's `km=` as that of a crop.
fn depth(typed: &str) -> Result<f64> {
    let mut request = Request::default();
    request.set("km", typed.trim(), None)?;
    request.km.ok_or_else(|| Message::bug("km was not set"))
}

/// Parses `NAME east`. The name may have spaces.
fn extension(subject: &str, km: f64) -> Result<Action> {
    let (name, last) = subject.rsplit_once(' ').unwrap_or(("", subject));
    match Direction::NAMES.iter().find(|direction| direction.0.eq_ignore_ascii_case(last)) {
        Some(&(_, direction)) => Ok(Action::Extend { name: name.into(), direction, km }),
        _ => Err(message!(
            "Name the map, and then north, south, east, west or all, as in: /imagemap extend Arles east km=1"
        )),
    }
}

/// Parses a step's number, which may be typed as the history shows it.
fn step_number(verb: &str, typed: &str) -> Result<i64> {
    let number = typed.trim_start_matches('#').trim_end_matches([':', '.']).parse();
    number.map_err(|_| {
        message!("Give the number of a step, as in /imagemap @1 3. /imagemap history lists them.", verb)
    })
}

/// Which of the `known` subcommands a chat line starts with, and the rest of the line.
pub fn subcommand<'a>(line: &'a str, known: &[&'a str]) -> Result<(&'a str, &'a str)> {
    let (typed, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
    if let Some(word) = known.iter().find(|word| word.eq_ignore_ascii_case(typed)) {
        return Ok((word, rest));
    }
    Err(match meant(typed, known) {
        _ if typed.contains('.') => message!("To load a picture, type: /imagemap load @1", line.trim()),
        Some(word) => message!("There is no subcommand \"@1\". Did you mean @2?", typed, word),
        None => message!("There is no subcommand \"@1\". The subcommands are: @2.", typed, known.join(", ")),
    })
}
