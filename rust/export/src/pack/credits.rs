//! A pack's `credits.txt`. A pack is handed out, so it names files without the folders that they were in.

use imagemap_model::map::Map;
use imagemap_model::request::{Definition, Request, options};

/// Of a path on any system.
fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or_default()
}

/// The option with which a text starts.
fn option_at(text: &str) -> Option<&'static Definition<Request>> {
    options::named(text.split_once('=')?.0).ok()
}

/// A path may have quotes of its own, so the closing one is that before the next option.
fn value_length(text: &str) -> usize {
    if !text.starts_with('"') {
        return text.find(' ').unwrap_or(text.len());
    }
    let is_closing = |&end: &usize| text[end..].strip_prefix(' ').and_then(option_at).is_some();
    text.match_indices('"').skip(1).map(|quote| quote.0 + 1).find(is_closing).unwrap_or(text.len())
}

/// It works on the finished line, since a world may have stored that long ago.
fn without_folders(mut line: &str) -> String {
    let mut clean = String::new();
    while let Some((before, after)) = line.split_once(' ') {
        clean.extend([before, " "]);
        line = after;
        if let Some(option) = option_at(line).filter(|option| option.names_a_file()) {
            let rest = &line[option.key.len() + 1..];
            let (value, rest) = rest.split_at(value_length(rest));
            let (quote, path) = value.strip_prefix('"').map_or(("", value), |path| ("\"", path));
            clean.extend([
                option.key,
                "=",
                quote,
                file_name(path.strip_suffix(quote).unwrap_or(path)),
                quote,
            ]);
            line = rest;
        }
    }
    clean + line
}

/// The map's credits may have come from an earlier pack, with that pack's first line.
pub fn of(map: &Map) -> String {
    let (Map { name, options, .. }, source) = (map, file_name(&map.source));
    let made = format!("\"{name}\" was made by imagemap from {source}, with {options}.");
    [made].iter().chain(&map.credits).map(|line| without_folders(line) + "\n").collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_names_of_files_are_left() {
        for (line, clean) in [
            (r#"with osm=/home/a/b.osm km=1/2 seed=0."#, r#"with osm=b.osm km=1/2 seed=0."#),
            (r#"with cover="C:\Users\A B\tiles\" seed=0."#, r#"with cover="tiles" seed=0."#),
            (
                r#"with rules="/a/"b" c/size=3/d.lua" legend=../e/f.json seed=0."#,
                r#"with rules="d.lua" legend=f.json seed=0."#,
            ),
            ("See https://example.org/a?legend=b/c", "See https://example.org/a?legend=b/c"),
        ] {
            assert_eq!(super::without_folders(line), clean);
        }
    }
}
