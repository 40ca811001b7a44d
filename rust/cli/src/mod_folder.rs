//! Writes the mod's folder and removes it, sparing all that the user has added or changed.

use crate::Result;
use crate::language::say;
use crate::mod_files::MOD;
use imagemap_base::receipt::{Receipt, Spared};
use include_dir::{Dir, DirEntry, include_dir};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

static TEXTURES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../textures");
static DOCS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../docs");
const README: &str = include_str!("../../../README.md");
const LOOSE: [(&str, &[u8]); 3] = [
    ("CHANGELOG.md", include_bytes!("../../../CHANGELOG.md")),
    ("LICENSE", include_bytes!("../../../LICENSE")),
    ("screenshot.png", include_bytes!("../../../screenshot.png")),
];

/// What the mod had before its folder had a receipt.
const BEFORE_RECEIPTS: &str = include_str!("../../../tools/before-receipts.sha256");
/// These differ from build to build.
const COMPILED: [&str; 3] = ["imagemap", "imagemap.exe", "libimagemap.so"];
/// How the names of the receipt and of a temporary folder start.
const OWN_PREFIX: &str = ".imagemap";
/// A folder that has only these, with the user's pictures and translations, is no other mod.
const SHARED_WITH_USERS: [&str; 2] = ["maps", "locale"];

fn files_of(folder: &'static Dir, into: &str, all: &mut Vec<(PathBuf, &'static [u8])>) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => files_of(inner, into, all),
            DirEntry::File(file) => all.push((Path::new(into).join(file.path()), file.contents())),
        }
    }
}

fn files() -> Vec<(PathBuf, &'static [u8])> {
    let mut all = LOOSE.map(|(name, bytes)| (name.into(), bytes)).to_vec();
    for (folder, into) in [(&MOD, ""), (&TEXTURES, "textures"), (&DOCS, "docs")] {
        files_of(folder, into, &mut all);
    }
    all
}

/// Whether the mod works only with its own version of a file.
fn is_essential(name: &str) -> bool {
    name.ends_with(".lua") || name == "mod.conf" || COMPILED.contains(&name)
}

/// Whether it would be known for the mod's without its receipt.
fn is_free(folder: &Path) -> bool {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names = entries.map(|entry| entry.file_name().display().to_string());
    !folder.is_file()
        && names.all(|name| name.starts_with(OWN_PREFIX) || SHARED_WITH_USERS.contains(&name.as_str()))
}

/// Refuses a folder that is something else, or someone's working copy.
pub fn check_is_ours(folder: &Path) -> Result<()> {
    let is_named = |line: &str| line.split('=').map(str::trim).eq(["name", "imagemap"]);
    let is_mod = fs::read_to_string(folder.join("mod.conf")).is_ok_and(|conf| conf.lines().any(is_named))
        || folder.join(Receipt::NAME).is_file() && !folder.join("map.pack").exists();
    if folder.is_symlink() || folder.join(".git").exists() || !is_mod && !is_free(folder) {
        return Err(say!(
            "@1 is not a copy of the mod that this program may replace. Move it away first.",
            folder.display()
        )
        .into());
    }
    Ok(())
}

fn installed(folder: &Path) -> io::Result<Receipt> {
    if let Some(receipt) = Receipt::read(folder) {
        return Ok(receipt);
    }
    let mut receipt = Receipt::parse(BEFORE_RECEIPTS);
    // One that is text is a script of the user's.
    let is_binary = |name: &&str| fs::read(folder.join(name)).is_ok_and(|bytes| bytes.contains(&0));
    COMPILED.into_iter().filter(is_binary).try_for_each(|name| receipt.add(folder, name))?;
    Ok(receipt)
}

pub fn write(folder: &Path) -> io::Result<Spared> {
    let (running, program) = (std::env::current_exe()?, format!("imagemap{}", std::env::consts::EXE_SUFFIX));
    let (bytes, permissions) = (fs::read(&running)?, fs::metadata(&running)?.permissions());
    let readme = README.replace("mod/maps/", "maps/");
    let old = installed(folder)?;
    fs::create_dir_all(folder)?;
    let (stage, mut new) =
        (tempfile::Builder::new().prefix(OWN_PREFIX).tempdir_in(folder)?, Receipt::default());
    let others = [("README.md".into(), readme.as_bytes()), (PathBuf::from(&program), &bytes[..])];
    for (name, bytes) in others.into_iter().chain(files()) {
        let path = stage.path().join(&name);
        fs::create_dir_all(path.parent().unwrap_or(stage.path()))?;
        fs::write(path, bytes)?;
        new.add(stage.path(), &name.to_string_lossy().replace('\\', "/"))?;
    }
    let spared = old.update(folder, (&new, stage.path()), is_essential)?;
    fs::set_permissions(folder.join(program), permissions).map(|()| spared)
}

/// A folder that still has the user's files stays.
pub fn remove(folder: &Path) -> io::Result<Spared> {
    let spared = installed(folder)?.update(folder, (&Receipt::default(), folder), is_essential)?;
    if is_free(folder) {
        fs::remove_file(folder.join(Receipt::NAME))?;
        let _ = fs::remove_dir(folder);
    }
    Ok(spared)
}
