//! What a user asks to load. Chat and the Lua API are both judged here.

mod words;

use crate::geometry::Pos;
use crate::message::{Result, message};
use crate::names::meant;
use std::ops::RangeInclusive;

const KEYS: [&str; 8] = ["at", "name", "sealevel", "rules", "size", "height", "peaks", "maxdepth"];
const COORDINATES: RangeInclusive<i32> = -31000..=31000;
const LONGEST_NAME: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RulesName {
    Paint,
    Heightmap,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Peaks {
    #[default]
    Bright,
    Dark,
}

/// A file and its checked options. What was left out is `None`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    pub(crate) file: String,
    pub(crate) centre: (i32, i32),
    pub(crate) name: Option<String>,
    pub(crate) sealevel: Option<i32>,
    pub(crate) rules: Option<RulesName>,
    pub(crate) size: Option<i32>,
    pub(crate) height: Option<i32>,
    pub(crate) peaks: Peaks,
    pub(crate) maxdepth: Option<i32>,
}

impl Request {
    /// Reads `FILE key=value …`. `here` is where the caller stands, if anywhere.
    pub fn from_line(line: &str, here: Option<Pos>) -> Result<Request> {
        let words = words::split(line)?;
        Request::from_pairs(&words.subject, &words.pairs, here)
    }

    /// Takes a file's name as it is, with its options as a line of `key=value`.
    pub fn from_options(file: &str, options: &str, here: Option<Pos>) -> Result<Request> {
        let words = words::split(options)?;
        if !words.subject.is_empty() {
            return Err(message!("\"@1\" is not an option. Write key=value, as in size=200.", words.subject));
        }
        Request::from_pairs(file, &words.pairs, here)
    }

    /// Takes a file's name and its options, already apart.
    pub fn from_pairs(file: &str, pairs: &[(String, String)], here: Option<Pos>) -> Result<Request> {
        if file.trim().is_empty() {
            return Err(message!("Name a picture, as in: /imagemap load map.png"));
        }
        let mut request = Request { file: file.into(), ..Request::default() };
        let mut seen = Vec::new();
        for (key, value) in pairs {
            let key = key.to_lowercase();
            if seen.contains(&key) {
                return Err(message!("@1 is given twice. Keep one of them.", key));
            }
            request.set(&key, value.trim(), here)?;
            seen.push(key);
        }
        Ok(request)
    }

    fn set(&mut self, key: &str, value: &str, here: Option<Pos>) -> Result<()> {
        match key {
            "at" => self.centre = centre(value, here)?,
            "name" => self.name = Some(map_name(value)?),
            "sealevel" => self.sealevel = Some(number(key, value, COORDINATES)?),
            "rules" => {
                self.rules = Some(choice(
                    key,
                    value,
                    &[("paint", RulesName::Paint), ("heightmap", RulesName::Heightmap)],
                )?)
            }
            "size" => self.size = Some(number(key, value, 1..=62000)?),
            "height" => self.height = Some(number(key, value, 1..=10000)?),
            "peaks" => self.peaks = choice(key, value, &[("bright", Peaks::Bright), ("dark", Peaks::Dark)])?,
            "maxdepth" => self.maxdepth = Some(number(key, value, 1..=256)?),
            _ => {
                return Err(match meant(key, &KEYS) {
                    Some(known) => message!("There is no option \"@1\". Did you mean @2?", key, known),
                    None => message!("There is no option \"@1\". The options are: @2.", key, KEYS.join(", ")),
                });
            }
        }
        Ok(())
    }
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

/// A name as it was typed, with or without quotes.
pub(crate) fn unquoted(line: &str) -> String {
    words::split(line)
        .ok()
        .filter(|words| words.pairs.is_empty())
        .map_or(line.trim().into(), |words| words.subject)
}

fn whole(text: &str, range: &RangeInclusive<i32>) -> Option<i32> {
    let text = text.trim().replace('−', "-");
    // "30.0" is thirty, but "1.000" may be a thousand.
    let digits = text.strip_suffix(".0").unwrap_or(&text);
    digits.parse().ok().filter(|number| range.contains(number))
}

fn number(key: &str, value: &str, range: RangeInclusive<i32>) -> Result<i32> {
    whole(value, &range).ok_or_else(|| {
        message!(
            "@1 must be a whole number from @2 to @3, not \"@4\".",
            key,
            range.start(),
            range.end(),
            value
        )
    })
}

fn choice<T: Copy>(key: &str, value: &str, choices: &[(&str, T)]) -> Result<T> {
    let chosen = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(value));
    chosen.map(|choice| choice.1).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        message!("@1 must be @2, not \"@3\".", key, names.join(" or "), value)
    })
}

fn centre(value: &str, here: Option<Pos>) -> Result<(i32, i32)> {
    if value.eq_ignore_ascii_case("here") {
        let nowhere = || message!("at=here needs a player who is in the world. Give the place as at=X,Z.");
        return here.map(|here| (here.x, here.z)).ok_or_else(nowhere);
    }
    let numbers = value.trim_matches(['(', ')']).split([',', ';']).map(|part| whole(part, &COORDINATES));
    match numbers.collect::<Vec<_>>()[..] {
        [Some(x), Some(z)] => Ok((x, z)),
        [Some(x), Some(y), Some(z)] => Err(message!(
            "at takes X,Z with no height. Write at=@1,@2, and sealevel=@3 if the sea is to be at that height.",
            x,
            z,
            y
        )),
        _ => Err(message!(
            "at must be here, or X,Z with whole numbers from @1 to @2, not \"@3\".",
            COORDINATES.start(),
            COORDINATES.end(),
            value
        )),
    }
}

fn map_name(value: &str) -> Result<String> {
    if value.is_empty() || value.chars().count() > LONGEST_NAME || value.contains(char::is_control) {
        return Err(message!(
            "name must be from 1 to @1 visible characters, not \"@2\".",
            LONGEST_NAME,
            value
        ));
    }
    Ok(value.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::pos;
    use proptest::prelude::*;

    #[test]
    fn every_option_is_read_in_any_letter_case() {
        let line = "a.png AT=(−5;7) Name=Isle sealevel=-3 rules=HeightMap size=+90 height=30.0 peaks=DARK maxdepth=1";
        let expected = Request {
            file: "a.png".into(),
            centre: (-5, 7),
            name: Some("Isle".into()),
            sealevel: Some(-3),
            rules: Some(RulesName::Heightmap),
            size: Some(90),
            height: Some(30),
            peaks: Peaks::Dark,
            maxdepth: Some(1),
        };
        assert_eq!(Request::from_line(line, None).unwrap(), expected);
        assert_eq!(Request::from_line("a at=here", Some(pos(4, 5, 6))).unwrap().centre, (4, 6));
    }

    #[test]
    fn a_mistake_gets_the_right_spelling_or_range() {
        for (options, advice) in [
            ("hieght=3", "Did you mean height?"),
            ("flavour=3", "at, name, sealevel"),
            ("height=0", "from 1 to 10000"),
            ("size=NaN", "size must be"),
            ("size=1.000", "size must be"),
            ("maxdepth=99999999999999999999", "from 1 to 256"),
            ("peaks=drak", "bright or dark"),
            ("rules=height", "paint or heightmap"),
            ("at=5", "X,Z"),
            ("at=1,2,3", "at=1,3"),
            ("at=here", "needs a player"),
            ("name=", "name must be"),
            ("size=3 SIZE=4", "twice"),
            ("dark", "is not an option"),
        ] {
            let text = Request::from_options("a.png", options, None).unwrap_err().to_string();
            assert!(text.contains(advice), "{options}: {text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]
        #[test]
        fn any_line_gets_an_answer_in_plain_text(line in "(at|size|name|[ =,\"“é\u{1b}\n.0-9a-c-]){0,14}") {
            match Request::from_line(&line, None) {
                Ok(request) => prop_assert!(!request.file.trim().is_empty()),
                Err(refusal) => prop_assert!(!refusal.to_string().contains(char::is_control)),
            }
        }
    }
}
