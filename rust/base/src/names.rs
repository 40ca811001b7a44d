//! Matching what was typed to what was meant.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// The length limit for the name of a file or a node.
pub const LONGEST_NAME: usize = 255;

/// A key that ignores letter case and the way that accents are encoded.
pub fn caseless(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}

/// As `caseless`, and without accents, which many keyboards cannot type.
pub fn bare(name: &str) -> String {
    name.to_lowercase().nfkd().filter(|&letter| !is_combining_mark(letter)).collect()
}

/// As `bare`, with one underscore for whatever stands between the words.
pub fn slug(name: &str) -> String {
    let bare = bare(name);
    let words = bare.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_")
}

/// A prefix of the bare name, since comparing two names costs the product of their lengths.
fn bare_start(name: &str) -> String {
    bare(&name.chars().take(LONGEST_NAME).collect::<String>()).chars().take(LONGEST_NAME).collect()
}

/// Up to `count` of the known names, the most like `typed` first.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>, count: usize) -> Vec<&'a str> {
    let typed = bare_start(typed);
    let mut ranked: Vec<_> = known
        .into_iter()
        .map(|name| (strsim::normalized_damerau_levenshtein(&typed, &bare_start(name)), name))
        .collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    ranked.dedup_by_key(|entry| entry.1);
    ranked.into_iter().take(count).map(|entry| entry.1).collect()
}

/// The known word that `typed` is a typo or a prefix of.
pub fn meant<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let best = *nearest(typed, known.iter().copied(), 1).first()?;
    let typed = bare(typed);
    let close =
        typed.len() <= 2 * best.len() && strsim::damerau_levenshtein(&typed, best) <= best.len().div_ceil(3);
    let part = || known.iter().copied().find(|word| typed.len() >= 3 && word.contains(&typed));
    if close { Some(best) } else { part() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_are_recognised_and_other_words_are_not() {
        let known = ["height", "maxdepth", "sealevel", "at"];
        assert_eq!(meant("hieght", &known), Some("height"));
        assert_eq!(meant("sea_level", &known), Some("sealevel"));
        assert_eq!(meant("depth", &known), Some("maxdepth"));
        assert_eq!(meant("colour", &known), None);
    }
}
