//! The files that an import unpacks or converts, and the limit on them.

use imagemap_base::files::unwritable;
use imagemap_base::message::{Message, Result, message};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::{NamedTempFile, TempDir};

const MOST_GIGABYTES: u64 = 16;
pub const MOST_FILES: usize = 20_000;

pub struct Scratch {
    pub folder: Arc<TempDir>,
    /// Bytes that may still be unpacked.
    pub room: u64,
}

pub fn too_large(name: &str) -> Message {
    message!(
        "@1 unpacks to more than @2 GB or @3 files. Unpack it yourself, and give the file that you need.",
        name,
        MOST_GIGABYTES,
        MOST_FILES
    )
}

impl Scratch {
    pub fn new(parent: &Path) -> Result<Scratch> {
        let folder = TempDir::new_in(parent).map_err(|error| unwritable(parent, error))?;
        Ok(Scratch { folder: Arc::new(folder), room: MOST_GIGABYTES << 30 })
    }

    /// Charges bytes of the named file against the room that is left.
    pub fn reserve(&mut self, bytes: u64, name: &str) -> Result<()> {
        self.room = self.room.checked_sub(bytes).ok_or_else(|| too_large(name))?;
        Ok(())
    }

    /// Creates a file with a generated name, so that an entry's name is never used as a path.
    pub fn new_file(&self) -> Result<(File, PathBuf)> {
        let kept = NamedTempFile::new_in(self.folder.path()).and_then(|file| Ok(file.keep()?));
        kept.map_err(|error| unwritable(self.folder.path(), error))
    }

    /// Removes a file that has been converted, unless it is the user's.
    pub fn discard(&self, path: &Path) {
        if path.starts_with(self.folder.path()) {
            let _ = std::fs::remove_file(path);
        }
    }
}
