//! `string.find`, `match`, `gmatch` and `gsub`, on a matcher that the guard can stop.

use crate::guard::{Guard, error_here};
use crate::pattern::{Capture, Failure, Matcher};
use mlua::prelude::*;
use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

/// Calls through native code would otherwise nest until the whole program crashes.
const DEEPEST_CALLBACK: usize = 10;
const BYTES_BETWEEN_LOOKS: usize = 1 << 16;

struct Search {
    guard: Rc<Guard>,
    /// How many calls of `gsub` wait for a function, and the bytes that they hold.
    waiting: Cell<(usize, usize)>,
}

enum Replacement {
    Template(LuaString),
    Table(LuaTable),
    Function(LuaFunction),
}

/// Checks the arguments of one call.
struct Call<'a> {
    lua: &'a Lua,
    name: &'static str,
}

impl Call<'_> {
    fn bad_argument(&self, place: usize, wanted: &str, value: &LuaValue) -> LuaError {
        let (name, kind) = (self.name, value.type_name());
        error_here(self.lua, &format!("bad argument #{place} to '{name}' ({wanted} expected, got {kind})"))
    }

    fn text(&self, place: usize, value: LuaValue) -> LuaResult<LuaString> {
        self.lua.coerce_string(value.clone())?.ok_or_else(|| self.bad_argument(place, "string", &value))
    }

    fn whole(&self, place: usize, value: LuaValue) -> LuaResult<Option<i64>> {
        match self.lua.coerce_number(value.clone())? {
            None if !value.is_nil() => Err(self.bad_argument(place, "number", &value)),
            number => Ok(number.map(|number| number as i64)),
        }
    }

    /// Converts a Lua position, which counts from 1 or back from the end, to an index from 0.
    fn start(&self, value: LuaValue, length: usize) -> LuaResult<usize> {
        let (place, length) = (self.whole(3, value)?.unwrap_or(1), length as i64);
        Ok(if place < 0 { place + length } else { place - 1 }.clamp(0, length) as usize)
    }
}

fn unanchored(pattern: &[u8]) -> (&[u8], bool) {
    pattern.strip_prefix(b"^").map_or((pattern, false), |rest| (rest, true))
}

fn first_match(
    lua: &Lua,
    matcher: &mut Matcher,
    start: usize,
    is_anchored: bool,
) -> LuaResult<Option<Range<usize>>> {
    matcher.find(start, is_anchored).map_err(|failure| match failure {
        Failure::BadPattern(words) => error_here(lua, words),
        Failure::Stopped(error) => error,
    })
}

/// The whole match stands in for the first capture of a pattern that has none.
fn capture(lua: &Lua, matcher: &Matcher, whole: &Range<usize>, number: usize) -> LuaResult<LuaValue> {
    match matcher.captures.get(number) {
        Some(Capture::Text(part)) => lua.create_string(&matcher.text[part.clone()]).map(LuaValue::String),
        Some(Capture::Position(at)) => (at + 1).into_lua(lua),
        Some(Capture::Open(_)) => Err(error_here(lua, "unfinished capture")),
        None if number == 0 => lua.create_string(&matcher.text[whole.clone()]).map(LuaValue::String),
        None => Err(error_here(lua, "invalid capture index")),
    }
}

fn captures(lua: &Lua, matcher: &Matcher, whole: &Range<usize>, least: usize) -> LuaResult<LuaMultiValue> {
    (0..matcher.captures.len().max(least)).map(|number| capture(lua, matcher, whole, number)).collect()
}

type Arguments = (LuaValue, LuaValue, LuaValue, LuaValue);

impl Search {
    fn find(&self, lua: &Lua, (text, pattern, start, is_plain): Arguments) -> LuaResult<LuaMultiValue> {
        let call = Call { lua, name: "find" };
        let (text, pattern) = (call.text(1, text)?.as_bytes(), call.text(2, pattern)?.as_bytes());
        let start = call.start(start, text.len())?;
        if bool::from_lua(is_plain, lua)? || !pattern.iter().any(|byte| b"^$*+?.([%-".contains(byte)) {
            return match memchr::memmem::find(&text[start..], &pattern) {
                Some(skipped) => (start + skipped + 1, start + skipped + pattern.len()).into_lua_multi(lua),
                None => LuaNil.into_lua_multi(lua),
            };
        }
        let ((pattern, is_anchored), look) = (unanchored(&pattern), || self.guard.look(lua, 0));
        let mut matcher = Matcher::new(&text, pattern, &look);
        match first_match(lua, &mut matcher, start, is_anchored)? {
            Some(whole) => {
                (whole.start + 1, whole.end, captures(lua, &matcher, &whole, 0)?).into_lua_multi(lua)
            }
            None => LuaNil.into_lua_multi(lua),
        }
    }

    fn match_once(&self, lua: &Lua, (text, pattern, start, _): Arguments) -> LuaResult<LuaMultiValue> {
        let call = Call { lua, name: "match" };
        let (text, pattern) = (call.text(1, text)?.as_bytes(), call.text(2, pattern)?.as_bytes());
        let ((pattern, is_anchored), look) = (unanchored(&pattern), || self.guard.look(lua, 0));
        let mut matcher = Matcher::new(&text, pattern, &look);
        match first_match(lua, &mut matcher, call.start(start, text.len())?, is_anchored)? {
            Some(whole) => captures(lua, &matcher, &whole, 1),
            None => LuaNil.into_lua_multi(lua),
        }
    }

    /// One turn of `gmatch`: where the next begins, and the captures. Nothing after the last.
    fn next_match(&self, lua: &Lua, (text, pattern, start, _): Arguments) -> LuaResult<LuaMultiValue> {
        let call = Call { lua, name: "gmatch" };
        let (text, pattern) = (call.text(1, text)?.as_bytes(), call.text(2, pattern)?.as_bytes());
        let look = || self.guard.look(lua, 0);
        let mut matcher = Matcher::new(&text, &pattern, &look);
        match first_match(lua, &mut matcher, usize::from_lua(start, lua)?, false)? {
            Some(whole) => {
                (whole.end.max(whole.start + 1), captures(lua, &matcher, &whole, 1)?).into_lua_multi(lua)
            }
            None => Ok(LuaMultiValue::new()),
        }
    }

    fn gsub(&self, lua: &Lua, (text, pattern, replacement, most): Arguments) -> LuaResult<LuaMultiValue> {
        let call = Call { lua, name: "gsub" };
        let (text, pattern) = (call.text(1, text)?.as_bytes(), call.text(2, pattern)?.as_bytes());
        let replacement = match replacement {
            LuaValue::Table(table) => Replacement::Table(table),
            LuaValue::Function(function) => Replacement::Function(function),
            other => Replacement::Template(call.text(3, other)?),
        };
        let ((pattern, is_anchored), look) = (unanchored(&pattern), || self.guard.look(lua, 0));
        let most = call.whole(4, most)?.unwrap_or(i64::MAX).min(if is_anchored { 1 } else { i64::MAX });
        let mut matcher = Matcher::new(&text, pattern, &look);
        let (mut result, mut count, mut copied, mut start) = (Vec::new(), 0, 0, 0);
        while count < most
            && let Some(whole) = first_match(lua, &mut matcher, start, is_anchored)?
        {
            self.append(lua, &mut result, &text[copied..whole.start])?;
            match &replacement {
                Replacement::Template(template) => {
                    self.fill_in(lua, &template.as_bytes(), &matcher, &whole, &mut result)?
                }
                Replacement::Table(table) => {
                    let value = table.get(capture(lua, &matcher, &whole, 0)?)?;
                    self.append_answer(lua, &mut result, value, &text[whole.clone()])?
                }
                Replacement::Function(function) => {
                    let value =
                        self.call_back(lua, function, captures(lua, &matcher, &whole, 1)?, result.len())?;
                    self.append_answer(lua, &mut result, value, &text[whole.clone()])?
                }
            }
            (count, copied, start) = (count + 1, whole.end, whole.end.max(whole.start + 1));
        }
        self.append(lua, &mut result, &text[copied..])?;
        (lua.create_string(result)?, count).into_lua_multi(lua)
    }

    fn append(&self, lua: &Lua, result: &mut Vec<u8>, bytes: &[u8]) -> LuaResult<()> {
        let length = result.len() + bytes.len();
        if length / BYTES_BETWEEN_LOOKS > result.len() / BYTES_BETWEEN_LOOKS {
            self.guard.look(lua, self.waiting.get().1 + length)?;
        }
        result.extend_from_slice(bytes);
        Ok(())
    }

    /// What a table or a function has given for a match.
    fn append_answer(
        &self,
        lua: &Lua,
        result: &mut Vec<u8>,
        answer: LuaValue,
        matched: &[u8],
    ) -> LuaResult<()> {
        if matches!(answer, LuaValue::Nil | LuaValue::Boolean(false)) {
            return self.append(lua, result, matched);
        }
        let kind = answer.type_name();
        let unusable = || error_here(lua, &format!("invalid replacement value (a {kind})"));
        self.append(lua, result, &lua.coerce_string(answer)?.ok_or_else(unusable)?.as_bytes())
    }

    fn fill_in(
        &self,
        lua: &Lua,
        mut template: &[u8],
        matcher: &Matcher,
        whole: &Range<usize>,
        result: &mut Vec<u8>,
    ) -> LuaResult<()> {
        while let Some(plain) = memchr::memchr(b'%', template) {
            // Empty captures take time, and add no bytes.
            self.guard.look(lua, 0)?;
            self.append(lua, result, &template[..plain])?;
            match *template.get(plain + 1).unwrap_or(&0) {
                b'0' => self.append(lua, result, &matcher.text[whole.clone()])?,
                digit @ b'1'..=b'9' => self.append_answer(
                    lua,
                    result,
                    capture(lua, matcher, whole, usize::from(digit - b'1'))?,
                    b"",
                )?,
                other => self.append(lua, result, &[other])?,
            }
            template = template.get(plain + 2..).unwrap_or_default();
        }
        self.append(lua, result, template)
    }

    fn call_back(
        &self,
        lua: &Lua,
        function: &LuaFunction,
        captures: LuaMultiValue,
        bytes_held: usize,
    ) -> LuaResult<LuaValue> {
        let (depth, bytes) = self.waiting.get();
        if depth == DEEPEST_CALLBACK {
            return Err(error_here(lua, "stack overflow"));
        }
        // No hook runs in a function of the library's.
        self.guard.look(lua, 0)?;
        self.waiting.set((depth + 1, bytes + bytes_held));
        let answer = function.call(captures);
        self.waiting.set((depth, bytes));
        answer
    }
}

/// The functions by name, for `library.lua`.
pub fn functions(lua: &Lua, guard: &Rc<Guard>) -> LuaResult<LuaTable> {
    type Function = fn(&Search, &Lua, Arguments) -> LuaResult<LuaMultiValue>;
    let functions: [(&str, Function); 4] = [
        ("find", Search::find),
        ("match", Search::match_once),
        ("next_match", Search::next_match),
        ("gsub", Search::gsub),
    ];
    let (search, table) =
        (Rc::new(Search { guard: guard.clone(), waiting: Cell::default() }), lua.create_table()?);
    for (name, function) in functions {
        let search = search.clone();
        table.set(name, lua.create_function(move |lua, arguments| function(&search, lua, arguments))?)?;
    }
    Ok(table)
}
