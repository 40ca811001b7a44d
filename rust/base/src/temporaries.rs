//! The temporary files of one piece of work, which can be removed without waiting for that work to end.

use crate::files::unwritable;
use crate::message::{Message, Result};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use tempfile::TempDir;

#[derive(Default)]
struct State {
    folders: Vec<PathBuf>,
    is_cleared: bool,
}

#[derive(Default)]
pub struct Temporaries(Mutex<State>);

impl Temporaries {
    fn unless_cleared<T>(&self, work: impl FnOnce(&mut State) -> Result<T>) -> Result<T> {
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if state.is_cleared { Err(Message::cancelled()) } else { work(&mut state) }
    }

    pub fn folder_in(&self, parent: &Path) -> Result<TempDir> {
        self.unless_cleared(|state| {
            let folder = TempDir::new_in(parent).map_err(|error| unwritable(parent, error))?;
            state.folders.push(folder.path().into());
            Ok(folder)
        })
    }

    /// Runs a write that cleans up after itself, and that `clear_away` waits for. Calls must not nest.
    pub fn unbroken<T>(&self, write: impl FnOnce() -> Result<T>) -> Result<T> {
        self.unless_cleared(|_| write())
    }

    /// Removes the temporary files. No more can be made afterwards.
    pub fn clear_away(&self) {
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        state.is_cleared = true;
        for folder in &state.folders {
            // The work may be adding a file to it just now.
            while fs::remove_dir_all(folder).is_err_and(|error| error.kind() == ErrorKind::DirectoryNotEmpty)
            {
            }
        }
    }
}
