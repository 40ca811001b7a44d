//! Runs a user's colour rules in a Lua state of their own, which has no engine, no files and no JIT compiler.

#![deny(missing_docs, unsafe_code)]

mod guard;
mod pattern;
mod search;

use guard::{CHUNK, Guard, MOST_BYTES};
use imagemap_input::interpreter::{Answer, Cause, Rule, RuleError, Rulebook};
use mlua::prelude::*;
use std::rc::Rc;

/// Bytes of an answer or an error that leave Lua. That is more than any node's name, and than a reply shows.
const LONGEST_TEXT: usize = 4000;

/// Appended to the file, since its local functions can be seen only from inside it.
const LAST_LINE: &str =
    "\nreturn { is_water = is_water, is_grass = is_grass, get_height = get_height, get_node = get_node }";

struct Book {
    guard: Rc<Guard>,
    /// The rules that the file defines, each with its line.
    rules: Vec<Option<(LuaFunction, usize)>>,
    ask: LuaFunction,
    printed: LuaTable,
    _lua: Lua,
}

fn shortened(text: &[u8]) -> String {
    String::from_utf8_lossy(&text[..text.len().min(LONGEST_TEXT)]).into()
}

fn bound_library(lua: &Lua, guard: &Rc<Guard>) -> LuaResult<()> {
    let shared = guard.clone();
    let look = lua.create_function(move |lua, ()| shared.look(lua, 0))?;
    let library = lua.load(include_str!("library.lua")).set_name("=sandbox");
    library.call((search::functions(lua, guard)?, look, MOST_BYTES))
}

/// An [`imagemap_input::interpreter::Interpreter`].
pub fn open(text: &str, height: u32, has_dark_peaks: bool) -> Result<Box<dyn Rulebook>, RuleError> {
    let broken = |error: LuaError| RuleError { line: None, cause: Cause::Error(error.to_string()) };
    let libraries = LuaStdLib::MATH | LuaStdLib::STRING | LuaStdLib::TABLE;
    let lua = Lua::new_with(libraries, LuaOptions::default()).map_err(broken)?;
    let guard = Guard::watch(&lua).map_err(broken)?;
    bound_library(&lua, &guard).map_err(broken)?;
    let sandbox = lua.load(include_str!("sandbox.lua")).set_name("=sandbox");
    let (globals, defined_rules, ask, printed): (LuaTable, LuaFunction, _, _) =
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
        let defined: LuaTable = defined_rules.call(file)?;
        let with_line = |rule: LuaFunction| (rule.clone(), rule.info().line_defined.unwrap_or(1));
        Rule::ALL
            .iter()
            .map(|rule| Ok(defined.get::<Option<LuaFunction>>(rule.name())?.map(with_line)))
            .collect()
    })?;
    Ok(Box::new(Book { guard, rules, ask, printed, _lua: lua }))
}

impl Rulebook for Book {
    fn line_of(&self, rule: Rule) -> Option<usize> {
        self.rules[rule as usize].as_ref().map(|rule| rule.1)
    }

    fn ask(&self, rule: Rule, [red, green, blue]: [u8; 3], near_water: bool) -> Result<Answer, RuleError> {
        let function = self.rules[rule as usize].as_ref().map(|rule| &rule.0);
        Ok(match self.guard.run(|| self.ask.call((function, red, green, blue, near_water)))? {
            LuaValue::Nil | LuaValue::Boolean(false) => Answer::Nothing,
            LuaValue::Integer(number) => Answer::Number(number as f64),
            LuaValue::Number(number) => Answer::Number(number),
            LuaValue::String(text) => Answer::Text(shortened(&text.as_bytes())),
            LuaValue::Boolean(true) => Answer::Other("true".into()),
            other => Answer::Other(other.type_name().into()),
        })
    }

    fn printed(&self) -> Vec<String> {
        self.printed.sequence_values::<LuaString>().flatten().map(|line| line.to_string_lossy()).collect()
    }
}
