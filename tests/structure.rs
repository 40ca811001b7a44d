//! The shape that `docs/architecture.md` describes, as far as cargo does not hold to it, and the manual's links.

use imagemap_tools::project;
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

const MOST_LINES_A_CRATE: usize = 12_000;

/// What each module imports.
type Graph = BTreeMap<String, BTreeSet<String>>;

/// Each by its path from the folder, without the extension.
fn sources(folder: &Path, extension: &str) -> Vec<(Vec<String>, String)> {
    fn walk(folder: &Path) -> Vec<PathBuf> {
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        paths.flat_map(|path| if path.is_dir() { walk(&path) } else { vec![path] }).collect()
    }
    let read = |path: PathBuf| {
        let inner = path.strip_prefix(folder).unwrap().with_extension("");
        (inner.iter().map(|part| part.to_string_lossy().into()).collect(), fs::read_to_string(path).unwrap())
    };
    walk(folder)
        .into_iter()
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .map(read)
        .collect()
}

fn crates() -> impl Iterator<Item = PathBuf> {
    fs::read_dir(project("rust"))
        .unwrap()
        .map(|entry| entry.unwrap().path().join("src"))
        .filter(|path| path.exists())
}

/// Between the modules of one crate that have the same parent. Tests may use anything.
fn graph_of_rust(files: &[(Vec<String>, String)]) -> Graph {
    let path = Regex::new(r"\b(crate::|(?:super::)+)((?:\w+::)*)(\w+|\{[^;]*\})").unwrap();
    let mut graph = Graph::new();
    for (file, source) in files.iter().filter(|file| !file.0.contains(&"tests".into())) {
        let module: Vec<_> =
            file.iter().map(String::as_str).filter(|part| !["mod", "lib", "main"].contains(part)).collect();
        for found in path.captures_iter(source.split("#[cfg(test)]\nmod tests {").next().unwrap()) {
            let start = if &found[1] == "crate::" {
                &[]
            } else {
                &module[..module.len() - found[1].len() / "super::".len()]
            };
            for item in found[3].trim_matches(['{', '}']).split(',') {
                let rest = found[2].split_terminator("::").chain(item.trim().split("::"));
                let target: Vec<_> = start.iter().copied().chain(rest).collect();
                if let Some(fork) = module.iter().zip(&target).position(|(one, other)| one != other) {
                    graph.entry(module[..=fork].join("::")).or_default().insert(target[..=fork].join("::"));
                }
            }
        }
    }
    graph
}

/// What is left when every module that leads into no circle, or is led to from none, has been taken away.
fn in_circles(mut graph: Graph) -> Vec<String> {
    let is_between = |graph: &Graph, module: &String| {
        graph[module].iter().any(|to| to != module && graph.contains_key(to))
            && graph.iter().any(|(from, imports)| from != module && imports.contains(module))
    };
    while let Some(end) = graph.keys().find(|module| !is_between(&graph, module)).cloned() {
        graph.remove(&end);
    }
    graph.into_keys().collect()
}

#[test]
fn no_crate_is_too_large_or_has_a_circle() {
    assert!(graph_of_rust(&sources(&project("rust/world/src"), "rs"))["job"].contains("land"));
    for folder in crates() {
        let files = sources(&folder, "rs");
        let lines: usize = files.iter().map(|file| file.1.lines().count()).sum();
        assert!(lines <= MOST_LINES_A_CRATE, "{folder:?} has {lines} lines");
        assert_eq!(in_circles(graph_of_rust(&files)), [""; 0], "{folder:?}");
    }
}

#[test]
fn a_circle_is_found() {
    let file = |path: &str, code: &str| (path.split('/').map(String::from).collect(), code.into());
    let graph = graph_of_rust(&[
        file("raster/bundle", "use super::{format, sidecar::all};"),
        file("raster/sidecar/mod", "fn a() { crate::raster::bundle::b() }"),
        file("raster/format", "use super::super::osm::Tags;"),
    ]);
    assert_eq!(in_circles(graph), ["raster::bundle", "raster::sidecar"]);
}

/// Each with its path, and without its blocks of code.
fn manual() -> Vec<(PathBuf, String)> {
    let pages = fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|kind| kind == "md"));
    let prose = |path: &PathBuf| fs::read_to_string(path).unwrap().split("```").step_by(2).collect();
    pages.chain(["README.md", "CHANGELOG.md"].map(project)).map(|path| (path.clone(), prose(&path))).collect()
}

#[test]
fn the_manuals_links_and_paths_lead_somewhere() {
    let link = Regex::new(r#"(?:\]\(|src=")([^)"\#:]*)(?:\#([^)]*))?[)"]"#).unwrap();
    let path =
        Regex::new(r"`((?:rust|mod|pack|tests|tools|docs|fuzz|types|\.ci|\.github)/[\w./-]*)`").unwrap();
    let anchor = |heading: &str| {
        heading
            .trim()
            .to_lowercase()
            .replace(' ', "-")
            .replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    let (mut broken, mut links) = (Vec::new(), 0);
    for (page, text) in manual() {
        for found in link.captures_iter(&text) {
            let target = if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let has_heading = |name: regex::Match| {
                let text = fs::read_to_string(&target).unwrap_or_default();
                text.lines().any(|line| {
                    line.starts_with('#') && anchor(line.trim_start_matches('#')) == name.as_str()
                })
            };
            links += 1;
            broken.extend(
                (!target.exists() || !found.get(2).is_none_or(has_heading))
                    .then(|| format!("{page:?}: {}", &found[0])),
            );
        }
        let missing = path.captures_iter(&text).filter(|found| !project(&found[1]).exists());
        broken.extend(missing.map(|found| format!("{page:?}: {}", &found[0])));
    }
    assert!(links > 50 && broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_lua_has_no_circle_and_what_packs_share_needs_nothing_else() {
    let import = Regex::new(r#"\bimport\("([\w/]+)"\)"#).unwrap();
    let imports = |code: &str| import.captures_iter(code).map(|found| found[1].into()).collect();
    let graph: Graph =
        sources(&project("mod"), "lua").iter().map(|(path, code)| (path.join("/"), imports(code))).collect();
    // A pack has a session of its own.
    let shared = graph.iter().filter(|entry| entry.0.starts_with("shared/")).flat_map(|entry| entry.1);
    let outside = BTreeSet::from_iter(shared.map(String::as_str).filter(|name| !name.starts_with("shared/")));
    assert_eq!(outside, ["guard_script_path", "roles_path", "session"].into());
    assert_eq!(in_circles(graph), [""; 0]);
}
