//! Files on their way from the browser. Their names and sizes come first, so that too much is refused at once.

use super::sorting::{Sorted, sort};
use super::task::{Outcome, Task, next_version};
use crate::language::say;
use crate::{Result, worlds};
use imagemap_export::roles::Role;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// As for a folder that is loaded.
const MOST_FILES: usize = 20_000;
const MOST_GIGABYTES: u64 = 16;

#[derive(Deserialize)]
pub struct Announced {
    name: String,
    size: u64,
    /// The first bytes of a large one.
    #[serde(default)]
    start: Vec<u8>,
}

impl Announced {
    /// Of a video or the like, the start is enough to say what is wrong with it.
    fn wanted_bytes(&self) -> u64 {
        if Role::is_possible(&self.name, &self.start) { self.size } else { self.start.len() as u64 }
    }
}

/// The files that are expected now.
#[derive(Serialize)]
pub struct Invitation {
    id: u64,
    /// How many bytes of each to send.
    sizes: Vec<u64>,
}

/// Where one file goes.
#[derive(Clone)]
pub struct Slot {
    batch: u64,
    number: usize,
    path: PathBuf,
    size: u64,
}

struct Batch {
    id: u64,
    folder: TempDir,
    /// Each is taken out when it has come.
    slots: Vec<Option<Slot>>,
    is_for_a_place: bool,
}

pub struct Uploads {
    parent: PathBuf,
    batch: Option<Batch>,
    sorting: Option<Task<Sorted>>,
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

pub fn receive(slot: &Slot, body: impl Read) -> Result<()> {
    let name = name_of(&slot.path);
    let copied =
        File::create(&slot.path).and_then(|mut file| io::copy(&mut body.take(slot.size + 1), &mut file));
    match copied
        .map_err(|error| say!("@1 cannot be taken in: @2. Check that the disk has room.", name, error))?
    {
        size if size == slot.size => Ok(()),
        _ => Err(say!("@1 has changed while it was read. Choose it again.", name).into()),
    }
}

impl Uploads {
    pub fn new(parent: &Path) -> Uploads {
        Uploads { parent: parent.into(), batch: None, sorting: None }
    }

    /// Gives up any earlier batch. `held` is how many files and bytes they may be added to.
    pub fn begin(
        &mut self,
        files: &[Announced],
        held: (usize, u64),
        is_for_a_place: bool,
    ) -> Result<Invitation> {
        self.give_up();
        let bytes = files.iter().fold(held.1, |sum, file| sum.saturating_add(file.wanted_bytes()));
        if files.is_empty() {
            return Err(say!("There is no file in that. Save the picture as a file, and choose it.").into());
        } else if files.len() + held.0 > MOST_FILES || bytes > MOST_GIGABYTES << 30 {
            return Err(say!(
                "That is more than the limit of @1 GiB in @2 files. Choose only the files that you need.",
                MOST_GIGABYTES,
                MOST_FILES
            )
            .into());
        }
        let (id, folder, mut names) = (next_version(), TempDir::new_in(&self.parent)?, HashSet::new());
        let slot = |(number, file): (usize, &Announced)| {
            let name = worlds::plain_name(&file.name).unwrap_or("file".into());
            match names.insert(name.to_lowercase()) {
                true => Ok(Some(Slot {
                    batch: id,
                    number,
                    path: folder.path().join(name),
                    size: file.wanted_bytes(),
                })),
                false => Err(say!("Two of the files are called @1. Rename one, or zip their folder.", name)),
            }
        };
        let slots = files.iter().enumerate().map(slot).collect::<Outcome<_>>()?;
        self.batch = Some(Batch { id, folder, slots, is_for_a_place });
        Ok(Invitation { id, sizes: files.iter().map(Announced::wanted_bytes).collect() })
    }

    /// For a file that the program has itself.
    pub fn take(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let folder = TempDir::new_in(&self.parent)?;
        fs::write(folder.path().join(name), bytes)?;
        (self.batch, self.sorting) = (None, Some(Task::start(|control| sort(folder, false, control))));
        Ok(())
    }

    pub fn give_up(&mut self) {
        (self.batch, self.sorting) = (None, None);
    }

    pub fn slot(&self, batch: u64, number: usize) -> Result<Slot> {
        let slot = self
            .batch
            .as_ref()
            .filter(|current| current.id == batch)
            .and_then(|current| current.slots.get(number)?.clone());
        Ok(slot.ok_or(say!("Other files have been chosen since."))?)
    }

    pub fn settle(&mut self, slot: &Slot, has_come: bool) {
        let Some(mut batch) = self.batch.take_if(|current| current.id == slot.batch).filter(|_| has_come)
        else {
            return;
        };
        batch.slots[slot.number] = None;
        match batch.slots.iter().all(Option::is_none) {
            true => {
                self.sorting =
                    Some(Task::start(move |control| sort(batch.folder, batch.is_for_a_place, control)))
            }
            false => self.batch = Some(batch),
        }
    }

    pub fn is_sorting(&self) -> bool {
        self.sorting.is_some()
    }

    pub fn outcome(&mut self) -> Option<Outcome<Sorted>> {
        self.sorting.as_mut()?.outcome().inspect(|_| self.sorting = None)
    }
}
