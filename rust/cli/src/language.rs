//! The language of the page, and its sentences, which are those of the mod's own catalogue. A terminal gets English.

use crate::mod_files::MOD;
use serde::Serialize;
use std::collections::HashMap;
use std::sync::{PoisonError, RwLock};

/// The program has one user, so it follows the browser that came last.
static CHOSEN: RwLock<Option<Catalogue>> = RwLock::new(None);

#[derive(Clone, Serialize)]
pub struct Catalogue {
    language: String,
    sentences: HashMap<String, String>,
}

impl Catalogue {
    fn of(language: &str) -> Option<Catalogue> {
        let file =
            MOD.get_file(format!("locale/imagemap.{language}.tr")).and_then(|file| file.contents_utf8());
        let entry = |line: &str| {
            let [english, own] = <[&str; 2]>::from(line.split_once('=')?).map(|side| side.replace('\0', "="));
            (!line.starts_with('#') && !own.is_empty()).then_some((english, own))
        };
        let text = file.or((language == "en").then_some(""))?.replace("@=", "\0");
        Some(Catalogue { language: language.into(), sentences: text.lines().filter_map(entry).collect() })
    }
}

/// Takes the first that there is a catalogue for, from a header such as `de-AT,en;q=0.5`.
pub fn choose(accepted: &str) -> Catalogue {
    let codes = accepted.split(',').filter_map(|entry| entry.trim().split(['-', ';']).next());
    let chosen =
        codes.chain(["en"]).find_map(|code| Catalogue::of(&code.to_lowercase())).expect("English needs none");
    CHOSEN.write().unwrap_or_else(PoisonError::into_inner).insert(chosen).clone()
}

pub fn translated(template: &str) -> String {
    let chosen = CHOSEN.read().unwrap_or_else(PoisonError::into_inner);
    chosen
        .as_ref()
        .and_then(|catalogue| catalogue.sentences.get(template))
        .map_or(template, String::as_str)
        .into()
}

/// As `message!`, but it gives the text in the chosen language.
macro_rules! say {
    ($($words:tt)*) => {
        imagemap_base::message::message!($($words)*).reworded(&crate::language::translated)
    };
}
pub(crate) use say;
