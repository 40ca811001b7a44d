//! Finds the file that a user means, within the folders that the mod may read.

use crate::message::{ErrorKind, Message, Result, either, message};
use crate::names::{bare, caseless, nearest};
use std::fs;
use std::path::{Path, PathBuf};

/// A regular file, or a folder, inside one of the folders.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: PathBuf,
    /// As it is spelt on disk.
    pub name: String,
}

impl Source {
    pub fn at(path: PathBuf) -> Source {
        Source { name: path.file_name().unwrap_or_default().to_string_lossy().into(), path }
    }

    pub fn stem(&self) -> &str {
        if self.path.is_dir() { &self.name } else { stem(&self.name) }
    }

    /// Its own name, or else its folder's, unless both are such as any file or folder has.
    pub fn title(&self) -> Option<&str> {
        let folder = self.path.parent().and_then(|folder| folder.file_name()?.to_str());
        [self.stem()].into_iter().chain(folder).find(|name| is_telling(name))
    }

    /// The extension in lower case, or an empty string.
    pub fn extension(&self) -> String {
        self.name[self.stem().len()..].trim_start_matches('.').to_lowercase()
    }
}

/// Whether the name of a file or a folder can say which place it has.
pub fn is_telling(name: &str) -> bool {
    const USUAL: [&str; 12] = [
        "elevation",
        "dem",
        "dtm",
        "dgm",
        "heights",
        "data",
        "imagemap",
        "maps",
        "desktop",
        "documents",
        "downloads",
        "tmp",
    ];
    !name.starts_with('.') && !USUAL.contains(&caseless(name).as_str())
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map(|parts| parts.0).filter(|stem| !stem.is_empty()).unwrap_or(name)
}

/// Searches the folders in order. `typed` may lead through subfolders.
pub fn find(typed: &str, folders: &[PathBuf]) -> Result<Source> {
    let outside = || {
        message!(
            "\"@1\" leads outside the picture folder. Copy the file into @2, and give only its name.",
            typed,
            folders[0].display()
        )
    };
    // A whole path is as good as a name, if it leads through one of the folders.
    let within = |(place, folder): (usize, &PathBuf)| {
        let rest = Path::new(typed).strip_prefix(dunce::canonicalize(folder).ok()?).ok()?;
        Some((rest.to_str()?, &folders[place..=place]))
    };
    let (typed, folders) = folders.iter().enumerate().find_map(within).unwrap_or((typed, folders));
    let parts: Vec<_> = typed.split(['/', '\\']).filter(|part| *part != ".").collect();
    let has_drive = parts.len() > 1 && parts[0].ends_with(':');
    if has_drive || parts.first().is_none_or(|first| ["", "~"].contains(first)) || parts.contains(&"..") {
        return Err(outside());
    }
    for folder in folders {
        let Some(source) = walk(folder, &parts, outside)? else { continue };
        if !source.path.is_file() && !source.path.is_dir() {
            return Err(message!("@1 is not a file. Give the name of a picture.", source.name));
        }
        return Ok(source);
    }
    let searched: Vec<_> = folders.iter().map(|folder| folder.display().to_string()).collect();
    let present: Vec<_> = folders.iter().flat_map(|folder| entries(folder)).collect();
    let shown = present.iter().map(|entry| entry.name.as_str()).filter(|name| !name.starts_with('.'));
    Err(match nearest(typed, shown, 3).join(", ") {
        similar if similar.is_empty() => {
            message!("There is no \"@1\" in @2. Copy your picture there.", typed, either(&searched))
        }
        similar => {
            message!("There is no \"@1\" in @2. The nearest names are: @3", typed, either(&searched), similar)
        }
    })
}

/// The name by which `find` finds a file again: its path from whichever folder it is in.
pub fn name_within(source: &Source, folders: &[PathBuf]) -> String {
    let within = |folder: &PathBuf| {
        let parents = source.path.parent()?.strip_prefix(dunce::canonicalize(folder).ok()?).ok()?;
        let parts = parents.iter().map(|part| part.to_string_lossy() + "/");
        // A symbolic link's name differs from its target's.
        (source.path.file_name()? == source.name.as_str()).then(|| parts.collect::<String>() + &source.name)
    };
    folders.iter().find_map(within).unwrap_or_else(|| source.name.clone())
}

/// Confines each step to the folder, so that names outside it are never even listed.
fn walk(folder: &Path, parts: &[&str], outside: impl Fn() -> Message) -> Result<Option<Source>> {
    let mut found: Option<Source> = None;
    for part in parts.iter().filter(|part| !part.is_empty()) {
        let parent = found.as_ref().map_or(folder, |parent| &parent.path);
        let Some(source) = pick(part, entries(parent))? else { return Ok(None) };
        let unreadable = |error: std::io::Error| message!("@1 cannot be read: @2.", source.name, error);
        let path = dunce::canonicalize(&source.path).map_err(unreadable)?;
        if !path.starts_with(dunce::canonicalize(folder).map_err(unreadable)?) {
            return Err(outside());
        }
        found = Some(Source { path, ..source });
    }
    Ok(found)
}

fn entries(folder: &Path) -> Vec<Source> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .map(|entry| Source { name: entry.file_name().to_string_lossy().into(), path: entry.path() })
        .collect()
}

/// The files and folders in a folder, without any link that leads out of `allowed`.
pub fn confined_entries(folder: &Path, allowed: &[PathBuf]) -> Vec<Source> {
    let allowed: Vec<_> = allowed.iter().filter_map(|folder| dunce::canonicalize(folder).ok()).collect();
    let confined = |entry: Source| {
        let path = dunce::canonicalize(&entry.path).ok().filter(|path| path.is_file() || path.is_dir())?;
        allowed.iter().any(|folder| path.starts_with(folder)).then_some(Source { path, ..entry })
    };
    entries(folder).into_iter().filter_map(confined).collect()
}

/// The entry that matches by the strictest test that any of them passes.
fn pick(typed: &str, entries: Vec<Source>) -> Result<Option<Source>> {
    let (typed_caseless, typed_bare) = (caseless(typed), bare(typed));
    let tests: [&dyn Fn(&str) -> bool; 4] = [
        &|name| name == typed,
        &|name| caseless(name) == typed_caseless,
        &|name| bare(name) == typed_bare,
        // File managers hide extensions, so people leave them out, or save "map.png.png".
        &|name| bare(stem(name)) == typed_bare,
    ];
    for test in tests {
        let mut matches: Vec<_> = entries.iter().filter(|entry| test(&entry.name)).collect();
        matches.sort_by_key(|entry| &entry.name);
        match matches[..] {
            [] => {}
            [only] => return Ok(Some(only.clone())),
            _ => {
                let names: Vec<_> = matches.iter().map(|entry| entry.name.as_str()).collect();
                return Err(message!("\"@1\" could mean @2. Type the name exactly.", typed, either(names)));
            }
        }
    }
    Ok(None)
}

pub fn unwritable(path: &Path, error: std::io::Error) -> Message {
    message!("@1 cannot be written: @2. Check that the disk has room.", path.display(), error)
        .of_kind(ErrorKind::Storage)
}

/// Marks a folder or zip as a pack, which a new one may replace.
pub const PACK_DATA: &str = "map.pack";

#[cfg(test)]
mod tests {
    use super::*;

    fn folders(world: &[&str], samples: &[&str]) -> (tempfile::TempDir, Vec<PathBuf>) {
        let root = tempfile::tempdir().unwrap();
        let folders = vec![root.path().join("world"), root.path().join("samples")];
        for (folder, names) in folders.iter().zip([world, samples]) {
            fs::create_dir(folder).unwrap();
            for path in names.iter().map(|name| folder.join(name)) {
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, "").unwrap();
            }
        }
        (root, folders)
    }

    #[test]
    fn names_match_however_they_are_typed() {
        let (_root, folders) = folders(&["Zoe\u{308}s Insel.PNG", "Class/River.jpg"], &[]);
        for typed in ["zo\u{eb}s insel.png", "ZOES INSEL.png", "zoes insel", "./Zoes Insel.png"] {
            assert_eq!(find(typed, &folders).unwrap().name, "Zoe\u{308}s Insel.PNG");
        }
        assert_eq!(find("class\\river.JPG", &folders).unwrap().stem(), "River");
    }

    #[test]
    fn the_users_own_file_comes_before_the_sample() {
        let (_root, folders) = folders(&["Map.PNG"], &["map.png"]);
        assert_eq!(find("map.png", &folders).unwrap().name, "Map.PNG");
    }

    #[test]
    fn a_doubt_is_named() {
        let (_root, folders) = folders(&["a.png", "a.jpg"], &[]);
        assert!(find("a", &folders).unwrap_err().to_string().contains("a.jpg or a.png"));
    }

    #[test]
    fn a_missing_name_gets_the_folders_and_the_nearest_names() {
        let (_root, folders) = folders(&["island.png", "zebra.gif"], &["map.png"]);
        let text = find("iland.png", &folders).unwrap_err().to_string();
        assert!(folders.iter().all(|folder| text.contains(folder.to_str().unwrap())), "{text}");
        assert!(text.contains("are: island.png"), "{text}");
    }

    #[cfg(unix)]
    #[test]
    fn nothing_outside_the_folders_is_found() {
        let (root, folders) = folders(&[], &[]);
        let secret = root.path().join("secret.png");
        fs::write(&secret, "").unwrap();
        std::os::unix::fs::symlink(&secret, folders[0].join("link.png")).unwrap();
        std::os::unix::fs::symlink(root.path(), folders[0].join("up")).unwrap();
        for typed in [
            "../secret.png",
            secret.to_str().unwrap(),
            "link.png",
            "up/secret.png",
            "up/none.png",
            "C:\\a.png",
        ] {
            assert!(find(typed, &folders).unwrap_err().to_string().contains("outside"), "{typed}");
        }
    }
}
