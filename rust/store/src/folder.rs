//! The store's folder, and the small files in it.

use super::database::{Database, Durability};
use super::migration::{self, EngineFacts};
use super::revision::Revision;
use super::schema::{StoredJob, StoredMap, each};
use imagemap_base::files::unwritable;
use imagemap_base::message::{ErrorKind, Message, Result, message};
use imagemap_model::map::Map;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A copy of the latest list of maps, for when the records are lost.
const LIST: &str = "list.json.zst";
/// A job that has been accepted, and is not in the journal.
const JOB: &str = "job.json.zst";
const RECORDS: &str = "world.sqlite";
const SURROUNDINGS: &str = "surroundings";

pub struct Folder(PathBuf);

/// Flushes a folder's entries where it can. Windows and some network file systems cannot.
fn sync_folder(path: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, Unsupported};
    match File::open(path).and_then(|folder| folder.sync_all()) {
        Err(error) if cfg!(windows) || matches!(error.kind(), InvalidInput | Unsupported) => Ok(()),
        outcome => outcome,
    }
}

impl Folder {
    pub fn create(world: &Path) -> io::Result<Folder> {
        let folder = Folder(world.join("imagemap_store"));
        fs::create_dir_all(folder.maps())?;
        fs::create_dir_all(folder.0.join(SURROUNDINGS))?;
        Ok(folder)
    }

    pub fn maps(&self) -> PathBuf {
        self.0.join("maps")
    }

    pub fn scratch(&self) -> PathBuf {
        self.0.join("scratch")
    }

    pub fn downloads(&self) -> PathBuf {
        self.0.join("downloads")
    }

    /// The land that a drawing's apron was fitted to, by the id of the map's first version.
    pub fn surroundings(&self, owner: i64) -> PathBuf {
        self.0.join(SURROUNDINGS).join(format!("{owner}.zst"))
    }

    /// Removes the surroundings of all other maps. A file that cannot be removed only takes up room.
    pub fn keep_only_surroundings(&self, owners: impl Iterator<Item = i64>) {
        let kept: HashSet<_> = owners.map(|owner| self.surroundings(owner)).collect();
        let paths =
            fs::read_dir(self.0.join(SURROUNDINGS)).into_iter().flatten().flatten().map(|entry| entry.path());
        paths.filter(|path| !kept.contains(path)).for_each(|path| _ = fs::remove_file(path));
    }

    pub fn records(&self) -> PathBuf {
        self.0.join(RECORDS)
    }

    /// Whatever is in it was left by an import that was cut off.
    pub fn empty_scratch(&self) -> io::Result<()> {
        let _ = fs::remove_dir_all(self.scratch());
        fs::create_dir_all(self.scratch())
    }

    pub fn has_lost_records(&self) -> bool {
        !fs::metadata(self.records()).is_ok_and(|file| file.len() > 0)
            && fs::read_dir(self.maps()).is_ok_and(|mut files| files.next().is_some())
    }

    /// `None` if it is missing or damaged.
    fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        super::unpack_json(&fs::read(self.0.join(name)).ok()?).ok()
    }

    /// Writes a file atomically.
    fn write(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let path = self.0.join(name);
        let write = || -> io::Result<()> {
            let mut file = tempfile::Builder::new().make_in(self.scratch(), |path| File::create_new(path))?;
            file.write_all(&super::pack_json(value)?)?;
            file.as_file().sync_data()?;
            file.persist(&path).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(|error| unwritable(&path, error))
    }

    fn remove(&self, name: &str) -> Result<()> {
        let path = self.0.join(name);
        match fs::remove_file(&path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(unwritable(&path, error)),
            _ => Ok(()),
        }
    }

    /// `None` if there is none, or it is damaged.
    pub fn job(&self) -> Option<StoredJob> {
        self.read(JOB)
    }

    pub fn set_job(&self, job: Option<StoredJob>) -> Result<()> {
        job.map_or_else(|| self.remove(JOB), |job| self.write(JOB, &job))
    }

    fn list(&self) -> Option<Vec<Map>> {
        self.read::<Vec<StoredMap>>(LIST).map(each)
    }

    /// The copy is only a spare, so a failure is only a warning. An outdated copy would bring back the wrong maps.
    pub fn copy_list(&self, maps: &[Map]) -> Result<()> {
        self.write(LIST, &each::<_, StoredMap>(maps.to_vec())).map_err(|failure| {
            let failure = self.remove(LIST).err().unwrap_or(failure);
            message!("The spare copy of the list of maps was not kept. @1", failure)
        })
    }

    /// Makes the names of new terrain files outlast a power cut.
    pub fn sync_maps(&self) -> Result<()> {
        sync_folder(&self.maps()).map_err(|error| unwritable(&self.maps(), error))
    }

    /// `None` where the system does not say.
    pub fn free_bytes(&self) -> Option<u64> {
        fs4::available_space(&self.0).ok()
    }

    pub fn require_room(&self, bytes: u64) -> Result<u64> {
        super::room::require_room(&self.0, bytes)
    }

    /// Sets damaged records aside, and starts new ones from the copy of the list. Also returns a message that says so.
    pub fn start_afresh(&self, facts: EngineFacts) -> Result<(Database, Message)> {
        let maps = self.list();
        let aside = self
            .0
            .join(format!("damaged-{}", SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis())));
        let set_aside = || -> io::Result<()> {
            fs::create_dir(&aside)?;
            let records = ["-wal", "-shm", ""].map(|ending| format!("{RECORDS}{ending}"));
            for name in records.iter().map(String::as_str).chain(maps.is_none().then_some("maps")) {
                if self.0.join(name).exists() {
                    fs::rename(self.0.join(name), aside.join(name))?;
                }
            }
            fs::create_dir_all(self.maps())
        };
        set_aside().map_err(|error| unwritable(&aside, error))?;
        let (database, mut maps) = (migration::open(self.records(), facts)?, maps.unwrap_or_default());
        // The copy may be of format 1.
        maps.iter_mut().for_each(|map| _ = map.has_foundation.get_or_insert(facts.singlenode));
        let number = maps.iter().map(|map| map.id).max().unwrap_or(0);
        let first = Revision { number, maps, ..Revision::default() };
        database.transaction(Durability::PowerCut, || database.add_revision(&first))?;
        let report = message!(
            "@1 was damaged or missing. What is left of it is in @2. The land stays as it is, but no earlier change can be undone. Restore the world from a backup, or go on and load the maps again.",
            self.records().display(),
            aside.display()
        );
        Ok((database, report.of_kind(ErrorKind::Damage)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_cannot_be_synced_is_named() {
        let world = tempfile::tempdir().unwrap();
        let folder = Folder::create(world.path()).unwrap();
        folder.sync_maps().unwrap();
        fs::remove_dir(folder.maps()).unwrap();
        assert!(folder.sync_maps().unwrap_err().to_string().contains("maps cannot be written"));
    }

    #[test]
    fn a_list_that_cannot_be_copied_leaves_no_outdated_copy() {
        let world = tempfile::tempdir().unwrap();
        let folder = Folder::create(world.path()).unwrap();
        folder.empty_scratch().unwrap();
        folder.copy_list(&[]).unwrap();
        fs::remove_dir(folder.scratch()).unwrap();
        assert!(folder.copy_list(&[]).unwrap_err().to_string().contains("list.json.zst cannot be written"));
        assert_eq!(folder.list(), None);
    }
}
