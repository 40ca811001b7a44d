//! Where a pack goes: a mod's folder, a zip of that, or a new world around it.

use super::{listing, replacing};
use imagemap_base::files::PACK_DATA;
use imagemap_base::files::unwritable;
use imagemap_base::message::{Result, message, plain};
use imagemap_base::names::slug;
use imagemap_base::receipt::Receipt;
use imagemap_model::map::Map;
use siphasher::sip::SipHasher13;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

/// The last line keeps Mineclonia from making land of its own.
const MAPGEN: &str = "mg_name = singlenode\nwater_level = 1\nchunksize = 5\nmcl_singlenode_mapgen = false\n";

/// What to write, and where.
#[derive(Clone, Debug)]
pub enum Target {
    /// A mod's folder, or a zip of it if the name ends so. Only an earlier pack is replaced, and changes to it are backed up.
    Mod(PathBuf),
    /// A singlenode world with the pack inside, and the sea around. Nothing is overwritten.
    World {
        /// The folder to make.
        path: PathBuf,
        /// The game's id, such as `minetest`.
        game: String,
    },
}

/// Worlds enable a pack by its name, so this must never change.
fn hash(name: &str) -> u64 {
    SipHasher13::new().hash(&[name.as_bytes(), &[0xff]].concat())
}

/// The engine takes only small Latin letters, digits and underscores. A mod named `map` would replace the game's own.
pub fn mod_name(wanted: &str) -> String {
    let whole = slug(wanted);
    let name: String =
        whole.trim_start_matches("imagemap_").chars().filter(char::is_ascii).take(60).collect();
    match name.is_empty() || !whole.is_ascii() {
        true => format!("imagemap_{name}{:04x}", hash(wanted) as u16),
        false => format!("imagemap_{name}"),
    }
}

fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("zip"))
}

fn is_pack(path: &Path) -> bool {
    let zipped = || {
        let mut archive = zip::ZipArchive::new(File::open(path).ok()?).ok()?;
        let count = archive.len();
        let name = |number| {
            Some(String::from_utf8_lossy(archive.by_index_raw(number).ok()?.name_raw()).into_owned())
        };
        let names: Vec<_> = (0..count).map(name).collect::<Option<_>>()?;
        let folder = names
            .iter()
            .find_map(|name| name.strip_suffix(PACK_DATA))
            .filter(|folder| folder.matches('/').count() == 1)?;
        let is_own =
            |rest: &str| rest.split_once('/').is_none_or(|parts| ["locale", "textures"].contains(&parts.0));
        Some(names.iter().all(|name| name.strip_prefix(folder).is_some_and(is_own)))
    };
    if is_zip(path) { zipped() == Some(true) } else { path.join(PACK_DATA).is_file() }
}

fn write_zip(folder: &Path, receipt: &Receipt, path: &Path) -> io::Result<()> {
    let (mut archive, own) =
        (zip::ZipWriter::new(File::create(path)?), folder.file_name().unwrap_or_default().display());
    for name in receipt.names().into_iter().chain([Receipt::NAME]) {
        archive.start_file(format!("{own}/{name}"), SimpleFileOptions::default())?;
        io::copy(&mut File::open(folder.join(name))?, &mut archive)?;
    }
    archive.finish()?.sync_all()
}

impl Target {
    pub(super) fn path(&self) -> &Path {
        let (Target::Mod(path) | Target::World { path, .. }) = self;
        path
    }

    pub(super) fn is_zip(&self) -> bool {
        matches!(self, Target::Mod(path) if is_zip(path))
    }

    pub(super) fn is_world(&self) -> bool {
        matches!(self, Target::World { .. })
    }

    /// Refuses what would overwrite anything else.
    pub fn check(&self) -> Result<()> {
        let path = self.path();
        let is_free = path.symlink_metadata().is_err()
            || fs::read_dir(path).is_ok_and(|mut files| files.next().is_none());
        match self {
            Target::World { game, .. }
                if game.is_empty()
                    || !game.chars().all(|letter| letter.is_alphanumeric() || "_-.".contains(letter)) =>
            {
                Err(message!(
                    "\"@1\" is no game's id. That is the name of its folder, such as minetest_game or mineclonia.",
                    game
                ))
            }
            Target::World { .. } if !is_free => Err(message!(
                "@1 exists already, and a world is never overwritten. Choose another name.",
                path.display()
            )),
            Target::Mod(_) if !is_free && !is_pack(path) => Err(message!(
                "@1 exists already, and is no pack. Name a new folder, which becomes the mod.",
                path.display()
            )),
            _ => Ok(()),
        }
    }

    /// A temporary folder beside the target, and the mod's folder in that, with the files that describe it.
    pub(super) fn stage(&self, map: &Map) -> Result<(TempDir, PathBuf)> {
        self.check()?;
        let path = std::path::absolute(self.path()).map_err(|error| unwritable(self.path(), error))?;
        let stem = if is_zip(&path) { path.file_stem() } else { path.file_name() };
        let (parent, stem) =
            (path.parent().unwrap_or(&path), plain(&stem.unwrap_or_default().to_string_lossy()));
        let stage = || -> io::Result<_> {
            let stage = fs::create_dir_all(parent).and_then(|()| TempDir::new_in(parent))?;
            let name = mod_name(if self.is_world() { &map.name } else { &stem });
            let folder = stage.path().join(if self.is_world() { "world/worldmods" } else { "" }).join(&name);
            fs::create_dir_all(&folder)?;
            listing::files(map, &name)
                .iter()
                .try_for_each(|(file, text)| fs::write(folder.join(file), text))?;
            if let Target::World { game, .. } = self {
                let databases = ["backend", "player_backend", "auth_backend", "mod_storage_backend"]
                    .map(|key| format!("{key} = sqlite3\n"));
                // The menu lists a world only under the game's id, which is its folder's name without this.
                let game = game.strip_suffix("_game").filter(|id| !id.is_empty()).unwrap_or(game);
                let title = stem.trim_start_matches(['"', ' ']);
                fs::write(
                    stage.path().join("world/world.mt"),
                    format!("gameid = {game}\nworld_name = {title}\n{}", databases.concat()),
                )?;
                // The engine would choose a seed only after the game has loaded, and some games need one to load.
                let seed = hash(&map.name) >> 33;
                fs::write(
                    stage.path().join("world/map_meta.txt"),
                    format!("seed = {seed}\n{MAPGEN}[end_of_params]\n"),
                )?;
            }
            Ok((stage, folder))
        };
        stage().map_err(|error| unwritable(&path, error))
    }

    /// Returns the backups of what the user had changed in an earlier pack.
    pub(super) fn finish(&self, stage: TempDir, folder: &Path) -> Result<Vec<PathBuf>> {
        self.check()?;
        let path = self.path();
        let finish = || {
            let receipt = replacing::add_receipt(folder)?;
            if self.is_zip() {
                let zip = stage.path().join("pack.zip");
                write_zip(folder, &receipt, &zip)?;
                replacing::zip(path, &zip).map(Vec::from_iter)
            } else if self.is_world() {
                fs::create_dir_all(path)?;
                for entry in fs::read_dir(stage.path().join("world"))? {
                    entry.and_then(|entry| fs::rename(entry.path(), path.join(entry.file_name())))?;
                }
                Ok(Vec::new())
            } else {
                replacing::folder(path, (&receipt, folder))
            }
        };
        finish().map_err(|error| unwritable(path, error))
    }
}

#[cfg(test)]
mod tests {
    use super::mod_name;

    #[test]
    fn any_name_gives_one_that_the_engine_takes() {
        assert_eq!(
            ["Zoë's Île", "imagemap_map", "../a\nb"].map(mod_name),
            ["imagemap_zoe_s_ile", "imagemap_map", "imagemap_a_b"]
        );
    }

    #[test]
    fn a_name_in_another_script_stays_the_same_in_every_release() {
        assert_eq!(
            ["島", "山", "Остров 2"].map(mod_name),
            ["imagemap_1f7d", "imagemap_2688", "imagemap__2f781"]
        );
    }
}
