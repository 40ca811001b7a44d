//! Collects the text that players see, for translators.

use crate::project;
use regex_lite::Regex;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

pub const TEMPLATE: &str = "mod/locale/template.txt";

const QUOTED: &str = r#""((?:[^"\\]|\\.)*)""#;

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|kind| kind == "rs" || kind == "lua")).collect()
}

/// Each sentence in `S("…")` or `message!("…")`, with its `@1` slots.
pub fn sentences() -> BTreeSet<String> {
    sentences_in(&["mod", "pack", "rust"].map(String::from))
}

pub fn sentences_in(folders: &[String]) -> BTreeSet<String> {
    let call = Regex::new(&format!(r"\b(?:S|message!)\(\s*{QUOTED}(?:\s*\.\.\s*{QUOTED})*")).unwrap();
    let (quoted, mut sentences) = (Regex::new(QUOTED).unwrap(), BTreeSet::new());
    for path in folders.iter().flat_map(|folder| sources(&project(folder))) {
        let source = fs::read_to_string(path).unwrap();
        for found in call.find_iter(source.split("#[cfg(test)]\nmod tests {").next().unwrap()) {
            let sentence: String =
                quoted.captures_iter(found.as_str()).map(|piece| piece[1].to_owned()).collect();
            sentences.insert(sentence.replace("\\\"", "\"").replace("\\\\", "\\"));
        }
    }
    sentences
}

pub fn template() -> String {
    let has_words = |sentence: &&String| sentence.contains(char::is_alphabetic);
    let lines: String =
        sentences().iter().filter(has_words).map(|sentence| sentence.replace('=', "@=") + "=\n").collect();
    format!("# textdomain: imagemap\n{lines}")
}
