//! Runs a user's colour rules in a Lua state of their own, which has no engine, no files and no JIT compiler.

#![deny(missing_docs, unsafe_code)]

use imagemap_core::rules::{Answer, Cause, Mishap, Rule, Rulebook};
use mlua::prelude::*;
use mlua::{HookTriggers, VmState};
use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

/// For the file itself, and for each question. A rule takes about a millionth of that.
const PATIENCE: Duration = Duration::from_secs(2);
const MOST_BYTES: usize = 64 << 20;
const INSTRUCTIONS_BETWEEN_LOOKS: u32 = 200;

/// What Lua calls the user's file in its errors.
const CHUNK: &str = "=rules";
/// Only from inside the file can its local functions be seen.
const LAST_LINE: &str =
    "\nreturn { is_water = is_water, is_grass = is_grass, get_height = get_height, get_node = get_node }";

struct Guard {
    started: Cell<Instant>,
    /// Where the file was last seen running.
    line: Cell<Option<usize>>,
}

struct Book {
    guard: Rc<Guard>,
    /// Those that the file defines, each with its line.
    rules: Vec<Option<(LuaFunction, usize)>>,
    ask: LuaFunction,
    printed: LuaTable,
    _lua: Lua,
}

impl Guard {
    fn watch(lua: &Lua) -> LuaResult<Rc<Guard>> {
        let guard = Rc::new(Guard { started: Cell::new(Instant::now()), line: Cell::new(None) });
        let shared = guard.clone();
        // Some builds of LuaJIT take no allocator, so the hook looks at the memory too.
        let _ = lua.set_memory_limit(MOST_BYTES);
        lua.set_hook(
            HookTriggers::new().every_nth_instruction(INSTRUCTIONS_BETWEEN_LOOKS),
            move |lua, place| {
                if place.source().source.as_deref() == Some(CHUNK) {
                    shared.line.set(place.current_line());
                }
                match () {
                    _ if lua.used_memory() > MOST_BYTES => Err(LuaError::MemoryError(String::new())),
                    _ if shared.started.get().elapsed() > PATIENCE => Err(LuaError::runtime("endless")),
                    _ => Ok(VmState::Continue),
                }
            },
        )?;
        Ok(guard)
    }

    fn run<T>(&self, work: impl FnOnce() -> LuaResult<T>) -> Result<T, Mishap> {
        self.started.set(Instant::now());
        self.line.set(None);
        work().map_err(|error| self.mishap(error))
    }

    fn mishap(&self, error: LuaError) -> Mishap {
        let text = match error {
            LuaError::CallbackError { cause, .. } => return self.mishap((*cause).clone()),
            LuaError::MemoryError(_) => return Mishap { line: self.line.get(), cause: Cause::Memory },
            _ if self.started.get().elapsed() > PATIENCE => {
                return Mishap { line: self.line.get(), cause: Cause::Endless };
            }
            LuaError::SyntaxError { message, .. } | LuaError::RuntimeError(message) => message,
            other => other.to_string(),
        };
        let line = text.split("rules:").skip(1).find_map(|rest| rest.split_once(':')?.0.parse().ok());
        let first = text.lines().next().unwrap_or_default();
        let is_placed =
            |(place, _): &(&str, &str)| place.starts_with("rules:") || place.starts_with("sandbox:");
        let words = first.split_once(": ").filter(is_placed).map_or(first, |parts| parts.1);
        Mishap { line, cause: if words == "endless" { Cause::Endless } else { Cause::Error(words.into()) } }
    }
}

/// An [`imagemap_core::rules::Interpreter`].
pub fn open(text: &str, height: u32, has_dark_peaks: bool) -> Result<Box<dyn Rulebook>, Mishap> {
    let broken = |error: LuaError| Mishap { line: None, cause: Cause::Error(error.to_string()) };
    let libraries = LuaStdLib::MATH | LuaStdLib::STRING | LuaStdLib::TABLE;
    let lua = Lua::new_with(libraries, LuaOptions::default()).map_err(broken)?;
    let guard = Guard::watch(&lua).map_err(broken)?;
    let sandbox = lua.load(include_str!("sandbox.lua")).set_name("=sandbox");
    let (globals, own_rules, ask, printed): (LuaTable, LuaFunction, _, _) =
        sandbox.call((height, has_dark_peaks)).map_err(broken)?;
    let compile = |text: &str| {
        lua.load(text)
            .set_name(CHUNK)
            .set_mode(mlua::chunk::ChunkMode::Text)
            .set_environment(globals.clone())
            .into_function()
    };
    let rules = guard.run(|| {
        // A file with a `return` of its own takes no last line, and a mistake must be found at its own line.
        let file = compile(&format!("{text}{LAST_LINE}")).or_else(|_| compile(text))?;
        let own: LuaTable = own_rules.call(file)?;
        let with_line = |rule: LuaFunction| (rule.clone(), rule.info().line_defined.unwrap_or(1));
        Rule::ALL.iter().map(|rule| Ok(own.get::<Option<LuaFunction>>(rule.name())?.map(with_line))).collect()
    })?;
    Ok(Box::new(Book { guard, rules, ask, printed, _lua: lua }))
}

impl Rulebook for Book {
    fn line_of(&self, rule: Rule) -> Option<usize> {
        self.rules[rule as usize].as_ref().map(|rule| rule.1)
    }

    fn ask(&self, rule: Rule, [red, green, blue]: [u8; 3], near_water: bool) -> Result<Answer, Mishap> {
        let function = self.rules[rule as usize].as_ref().map(|rule| &rule.0);
        Ok(match self.guard.run(|| self.ask.call((function, red, green, blue, near_water)))? {
            LuaValue::Nil | LuaValue::Boolean(false) => Answer::Nothing,
            LuaValue::Integer(number) => Answer::Number(number as f64),
            LuaValue::Number(number) => Answer::Number(number),
            LuaValue::String(text) => Answer::Text(text.to_string_lossy()),
            LuaValue::Boolean(true) => Answer::Other("true".into()),
            other => Answer::Other(other.type_name().into()),
        })
    }

    fn printed(&self) -> Vec<String> {
        self.printed.sequence_values::<LuaString>().flatten().map(|line| line.to_string_lossy()).collect()
    }
}
