//! Lua 5.1's patterns. Lua's own matcher cannot be stopped, and one match can take years.

use std::ops::Range;

const MOST_CAPTURES: usize = 32;
/// The recursion limit, as in LuaJIT.
const DEEPEST: usize = 200;
const STEPS_BETWEEN_LOOKS: usize = 1 << 16;

/// Why a match has no answer.
pub enum Failure {
    /// Holds the error in Lua's own words.
    BadPattern(&'static str),
    Stopped(mlua::Error),
}

type Result<T> = std::result::Result<T, Failure>;

#[derive(Clone)]
pub enum Capture {
    Open(usize),
    Text(Range<usize>),
    Position(usize),
}

pub struct Matcher<'a> {
    pub text: &'a [u8],
    pattern: &'a [u8],
    /// The captures of the latest match.
    pub captures: Vec<Capture>,
    steps: usize,
    /// Fails when it is time to stop.
    look: &'a dyn Fn() -> mlua::Result<()>,
}

/// `class` is what follows a `%`.
fn is_of_class(byte: u8, class: u8) -> bool {
    let is_member = match class.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'g' => byte.is_ascii_graphic(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        b's' => matches!(byte, b'\t'..=b'\r' | b' '),
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        b'z' => byte == 0,
        _ => return byte == class,
    };
    is_member == class.is_ascii_lowercase()
}

/// `set` is what stands between the brackets.
fn is_in_set(byte: u8, mut set: &[u8]) -> bool {
    loop {
        let (is_member, rest) = match set {
            [] => return false,
            [b'%', class, rest @ ..] => (is_of_class(byte, *class), rest),
            [low, b'-', high, rest @ ..] => ((*low..=*high).contains(&byte), rest),
            [only, rest @ ..] => (byte == *only, rest),
        };
        if is_member {
            return true;
        }
        set = rest;
    }
}

fn fits(byte: u8, item: &[u8]) -> bool {
    match item {
        [b'.'] => true,
        [b'%', class] => is_of_class(byte, *class),
        [b'[', b'^', set @ .., b']'] => !is_in_set(byte, set),
        [b'[', set @ .., b']'] => is_in_set(byte, set),
        _ => item == [byte],
    }
}

/// Splits a pattern into its first single-byte item, and the rest.
fn split_item(pattern: &[u8]) -> Result<(&[u8], &[u8])> {
    let length = match pattern {
        [b'%'] => return Err(Failure::BadPattern("malformed pattern (ends with '%')")),
        [b'%', ..] => 2,
        [b'[', rest @ ..] => {
            let mut end = if rest.starts_with(b"^") { 2 } else { 1 };
            loop {
                let byte = pattern.get(end).ok_or(Failure::BadPattern("malformed pattern (missing ']')"))?;
                end += if *byte == b'%' { 2 } else { 1 };
                if pattern.get(end) == Some(&b']') {
                    break end + 1;
                }
            }
        }
        _ => 1,
    };
    Ok(pattern.split_at(length))
}

impl<'a> Matcher<'a> {
    pub fn new(text: &'a [u8], pattern: &'a [u8], look: &'a dyn Fn() -> mlua::Result<()>) -> Matcher<'a> {
        Matcher { text, pattern, captures: Vec::new(), steps: 0, look }
    }

    /// The first match from `start` on, or only one that begins there if it `is_anchored`.
    pub fn find(&mut self, start: usize, is_anchored: bool) -> Result<Option<Range<usize>>> {
        for start in (start..=self.text.len()).take(if is_anchored { 1 } else { usize::MAX }) {
            self.captures.clear();
            if let Some(end) = self.end_of(start, self.pattern, 0)? {
                return Ok(Some(start..end));
            }
        }
        Ok(None)
    }

    fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps;
        if self.steps > STEPS_BETWEEN_LOOKS {
            self.steps = 0;
            (self.look)().map_err(Failure::Stopped)?;
        }
        Ok(())
    }

    fn has(&mut self, at: usize, item: &[u8]) -> Result<bool> {
        self.spend(item.len())?;
        Ok(self.text.get(at).is_some_and(|&byte| fits(byte, item)))
    }

    /// Where a match of the rest of the pattern ends, if one begins `at` that place.
    fn end_of(&mut self, mut at: usize, mut pattern: &[u8], depth: usize) -> Result<Option<usize>> {
        if depth >= DEEPEST {
            return Err(Failure::BadPattern("pattern too complex"));
        }
        loop {
            self.spend(1)?;
            let (end, rest) = match pattern {
                [] => return Ok(Some(at)),
                [b'$'] => return Ok((at == self.text.len()).then_some(at)),
                [b'(', b')', rest @ ..] => return self.capturing(Capture::Position(at), at, rest, depth),
                [b'(', rest @ ..] => return self.capturing(Capture::Open(at), at, rest, depth),
                [b')', rest @ ..] => return self.closing(at, rest, depth),
                [b'%', b'b', open, close, rest @ ..] => (self.balanced(at, *open, *close)?, rest),
                [b'%', b'b', ..] => return Err(Failure::BadPattern("unbalanced pattern")),
                [b'%', b'f', b'[', ..] => {
                    let (set, rest) = split_item(&pattern[2..])?;
                    (self.frontier(at, set)?, rest)
                }
                [b'%', b'f', ..] => return Err(Failure::BadPattern("missing '[' after '%f' in pattern")),
                [b'%', digit @ b'0'..=b'9', rest @ ..] => (self.repeated(at, *digit)?, rest),
                _ => match split_item(pattern)? {
                    (item, [b'*', rest @ ..]) => return self.longest(at, item, 0, rest, depth),
                    (item, [b'+', rest @ ..]) => return self.longest(at, item, 1, rest, depth),
                    (item, [b'-', rest @ ..]) => return self.shortest(at, item, rest, depth),
                    (item, [b'?', rest @ ..]) => {
                        if self.has(at, item)?
                            && let Some(end) = self.end_of(at + 1, rest, depth + 1)?
                        {
                            return Ok(Some(end));
                        }
                        (Some(at), rest)
                    }
                    (item, rest) => (self.has(at, item)?.then_some(at + 1), rest),
                },
            };
            let Some(end) = end else { return Ok(None) };
            (at, pattern) = (end, rest);
        }
    }

    fn longest(
        &mut self,
        at: usize,
        item: &[u8],
        least: usize,
        rest: &[u8],
        depth: usize,
    ) -> Result<Option<usize>> {
        let mut most = 0;
        while self.has(at + most, item)? {
            most += 1;
        }
        (least..=most)
            .rev()
            .find_map(|count| self.end_of(at + count, rest, depth + 1).transpose())
            .transpose()
    }

    fn shortest(&mut self, mut at: usize, item: &[u8], rest: &[u8], depth: usize) -> Result<Option<usize>> {
        loop {
            let end = self.end_of(at, rest, depth + 1)?;
            if end.is_some() || !self.has(at, item)? {
                return Ok(end);
            }
            at += 1;
        }
    }

    fn capturing(&mut self, capture: Capture, at: usize, rest: &[u8], depth: usize) -> Result<Option<usize>> {
        if self.captures.len() == MOST_CAPTURES {
            return Err(Failure::BadPattern("too many captures"));
        }
        self.captures.push(capture);
        let end = self.end_of(at, rest, depth + 1)?;
        if end.is_none() {
            self.captures.pop();
        }
        Ok(end)
    }

    fn closing(&mut self, at: usize, rest: &[u8], depth: usize) -> Result<Option<usize>> {
        let open = self.captures.iter().enumerate().rev().find_map(|(number, capture)| match capture {
            Capture::Open(start) => Some((number, *start)),
            _ => None,
        });
        let (number, start) = open.ok_or(Failure::BadPattern("invalid pattern capture"))?;
        self.captures[number] = Capture::Text(start..at);
        let end = self.end_of(at, rest, depth + 1)?;
        if end.is_none() {
            self.captures[number] = Capture::Open(start);
        }
        Ok(end)
    }

    fn balanced(&mut self, at: usize, open: u8, close: u8) -> Result<Option<usize>> {
        if self.text.get(at) != Some(&open) {
            return Ok(None);
        }
        let mut unclosed = 1;
        let closes = |&byte: &u8| {
            unclosed += if byte == close { -1 } else { i32::from(byte == open) };
            unclosed == 0
        };
        let end = self.text[at + 1..].iter().position(closes).map(|between| at + between + 2);
        self.spend(end.unwrap_or(self.text.len()) - at)?;
        Ok(end)
    }

    fn frontier(&mut self, at: usize, set: &[u8]) -> Result<Option<usize>> {
        self.spend(set.len())?;
        let [before, after] = [self.text[..at].last(), self.text.get(at)].map(|byte| *byte.unwrap_or(&0));
        Ok((!fits(before, set) && fits(after, set)).then_some(at))
    }

    /// Matches a back reference, `%1` to `%9`.
    fn repeated(&mut self, at: usize, digit: u8) -> Result<Option<usize>> {
        match digit.checked_sub(b'1').and_then(|number| self.captures.get(usize::from(number))).cloned() {
            Some(Capture::Text(earlier)) => {
                self.spend(earlier.len())?;
                Ok(self.text[at..].starts_with(&self.text[earlier.clone()]).then_some(at + earlier.len()))
            }
            Some(Capture::Position(_)) => Ok(None),
            _ => Err(Failure::BadPattern("invalid capture index")),
        }
    }
}
