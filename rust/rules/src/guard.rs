//! Stops a rules file that takes too much time or memory, and says where and why one has stopped.

use imagemap_input::interpreter::{Cause, RuleError};
use mlua::prelude::*;
use mlua::{HookTriggers, VmState};
use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

/// The time limit for running the file, and for each call of a rule. A rule takes about a millionth of that.
const PATIENCE: Duration = Duration::from_secs(2);
pub const MOST_BYTES: usize = 64 << 20;
/// Few, because on a huge text a single instruction can take a tenth of a second.
const INSTRUCTIONS_BETWEEN_LOOKS: u32 = 20;
/// Finding the current line costs more than the rest of a check.
const LOOKS_BETWEEN_LINES: u32 = 10;
/// The file's own line may lie under a few calls of the sandbox's.
const DEEPEST_SANDBOX_CALL: usize = 4;

/// What Lua calls the user's file in its errors.
pub const CHUNK: &str = "=rules";

pub struct Guard {
    started: Cell<Instant>,
    /// Where the file was last seen running.
    line: Cell<Option<usize>>,
}

fn running_line(lua: &Lua) -> Option<usize> {
    (0..=DEEPEST_SANDBOX_CALL).find_map(|level| {
        lua.inspect_stack(level, |place| {
            place.current_line().filter(|_| place.source().source.as_deref() == Some(CHUNK))
        })?
    })
}

/// An error that names the file's line, as Lua's own functions do.
pub fn error_here(lua: &Lua, words: &str) -> LuaError {
    LuaError::runtime(running_line(lua).map_or(words.into(), |line| format!("rules:{line}: {words}")))
}

impl Guard {
    pub fn watch(lua: &Lua) -> LuaResult<Rc<Guard>> {
        let guard = Rc::new(Guard { started: Cell::new(Instant::now()), line: Cell::new(None) });
        let (shared, looks) = (guard.clone(), Cell::new(0));
        // Some builds of LuaJIT take no allocator, so each check also measures the memory.
        let _ = lua.set_memory_limit(MOST_BYTES);
        let triggers = HookTriggers::new().every_nth_instruction(INSTRUCTIONS_BETWEEN_LOOKS);
        lua.set_global_hook(triggers, move |lua, _| {
            looks.set((looks.get() + 1) % LOOKS_BETWEEN_LINES);
            if looks.get() == 0 {
                shared.note_line(lua);
            }
            shared.look(lua, 0).map(|()| VmState::Continue)
        })?;
        Ok(guard)
    }

    fn note_line(&self, lua: &Lua) {
        self.line.set(running_line(lua).or(self.line.get()));
    }

    /// Fails if the file is over its limits. `other_bytes`, which are held outside Lua, count as its memory too.
    pub fn look(&self, lua: &Lua, other_bytes: usize) -> LuaResult<()> {
        let stop = match () {
            _ if lua.used_memory() + other_bytes > MOST_BYTES => LuaError::MemoryError(String::new()),
            _ if self.started.get().elapsed() > PATIENCE => LuaError::runtime("endless"),
            _ => return Ok(()),
        };
        self.note_line(lua);
        Err(stop)
    }

    pub fn run<T>(&self, work: impl FnOnce() -> LuaResult<T>) -> Result<T, RuleError> {
        self.started.set(Instant::now());
        self.line.set(None);
        work().map_err(|error| self.mishap(error))
    }

    fn mishap(&self, error: LuaError) -> RuleError {
        let text = match error {
            LuaError::CallbackError { cause, .. } => return self.mishap((*cause).clone()),
            LuaError::MemoryError(_) => return RuleError { line: self.line.get(), cause: Cause::Memory },
            _ if self.started.get().elapsed() > PATIENCE => {
                return RuleError { line: self.line.get(), cause: Cause::Endless };
            }
            LuaError::SyntaxError { message, .. } | LuaError::RuntimeError(message) => message,
            other => other.to_string(),
        };
        let line = text.split("rules:").skip(1).find_map(|rest| rest.split_once(':')?.0.parse().ok());
        let first = crate::shortened(text.lines().next().unwrap_or_default().as_bytes());
        let is_placed =
            |(place, _): &(&str, &str)| place.starts_with("rules:") || place.starts_with("sandbox:");
        let words = first.split_once(": ").filter(is_placed).map_or(&*first, |parts| parts.1);
        RuleError {
            line,
            cause: if words == "endless" { Cause::Endless } else { Cause::Error(words.into()) },
        }
    }
}
