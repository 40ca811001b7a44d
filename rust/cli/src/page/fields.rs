//! What has been typed into the page's boxes. Most are options of `load`, which the core judges.

use super::wording;
use crate::Result;
use crate::arguments::pairs;
use crate::language::say;
use imagemap_model::request::Request;
use imagemap_model::request::options::{self, OPTIONS};
use std::collections::BTreeMap;
use std::error::Error;

/// Takes further options, as the command line does.
pub const MORE: &str = "more";
const LONGEST_VALUE: usize = 300;

/// The page names its own worlds, and has none to check or to force.
const FOR_CHAT: [&str; 3] = ["name", "check", "force"];
pub const FOR_DOWNLOADS: [&str; 2] = ["source", "year"];
const RULES: [&str; 6] = ["drawing", "paint", "photo", "heightmap", "terrarium", "terrain-rgb"];

pub type Pairs = Vec<(String, String)>;

/// A message, and the field to show it beside.
#[derive(Clone, serde::Serialize)]
pub struct Problem {
    pub field: &'static str,
    pub text: String,
}

/// No option that can name a file is among them.
fn further_keys() -> impl Iterator<Item = &'static str> {
    OPTIONS
        .iter()
        .filter(|option| !option.names_a_file() && !FOR_CHAT.contains(&option.key))
        .map(|option| option.key)
}

/// A refusal of a value starts with the key, which the user knows by its label.
fn labels() -> [(&'static str, String); 5] {
    [
        ("size", say!("Size")),
        ("height", say!("Height")),
        ("km", say!("Width")),
        ("scale", say!("Scale")),
        ("vscale", say!("Vertical")),
    ]
}

pub fn beside<E: Into<Box<dyn Error>>>(field: &'static str) -> impl Fn(E) -> Problem {
    move |cause| {
        let text = wording::of_error(&*cause.into());
        let labelled = labels()
            .iter()
            .find_map(|(key, label)| Some(format!("{label} {}", text.strip_prefix(key)?.strip_prefix(' ')?)));
        Problem { field, text: labelled.filter(|_| field != MORE).unwrap_or(text) }
    }
}

pub struct Fields {
    keys: &'static [&'static str],
    /// What is empty is not here.
    pub typed: BTreeMap<&'static str, String>,
    /// If the land could be built before it was changed, it is to blame for a failure.
    pub last_changed: Option<&'static str>,
}

impl Fields {
    pub fn new(keys: &'static [&'static str]) -> Fields {
        Fields { keys, typed: BTreeMap::new(), last_changed: None }
    }

    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let key = *self.keys.iter().find(|known| **known == key).ok_or("The page has no such field.")?;
        let is_offered = key != "rules" || RULES.contains(&value);
        match value.trim() {
            "" => self.typed.remove(key),
            _ if !is_offered => return Err("The page offers no such choice.".into()),
            value => self.typed.insert(key, value.chars().take(LONGEST_VALUE).collect()),
        };
        self.last_changed = Some(key);
        Ok(())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.typed.get(key).map(String::as_str)
    }

    pub fn pair(&self, key: &str) -> Option<(String, String)> {
        self.get(key).map(|value| (key.into(), value.into()))
    }

    fn further(&self) -> Result<Pairs> {
        let words: Vec<_> = self.get(MORE).unwrap_or_default().split_whitespace().map(String::from).collect();
        let is_allowed = |key: &str| {
            let for_downloads = FOR_DOWNLOADS.iter().filter(|_| self.keys.contains(&"km"));
            further_keys().chain(for_downloads.copied()).any(|allowed| allowed == key)
        };
        let allowed = |(key, value): (String, String)| match key.to_lowercase() {
            key if is_allowed(&key) => Ok((key, value)),
            lower => Err(match options::named(&lower) {
                Err(slip) if options::meant_by(&lower).is_some() => slip.into(),
                _ => say!(
                    "This box does not take @1=. It takes: @2.",
                    key,
                    Vec::from_iter(further_keys()).join(", ")
                )
                .into(),
            }),
        };
        pairs(&words)?.into_iter().map(allowed).collect()
    }

    /// These fields and the further options. Each is judged with those before it, so that the first wrong one is named.
    pub fn options(&self, keys: &[&'static str]) -> std::result::Result<Pairs, Problem> {
        let judge = |field, options: &Pairs| {
            let for_load = options.iter().filter(|pair| !FOR_DOWNLOADS.contains(&pair.0.as_str()));
            Request::from_pairs("map", &for_load.cloned().collect::<Vec<_>>(), None).map_err(beside(field))
        };
        let mut options = Pairs::new();
        for &key in keys {
            options.extend(self.pair(key));
            judge(key, &options)?;
        }
        options.extend(self.further().map_err(beside(MORE))?);
        judge(MORE, &options).map(|_| options)
    }
}
