//! Looks for damage to the structure of the records, which no blob's checksum can show.

use rusqlite::{Connection, Error, ErrorCode, OpenFlags};
use std::path::PathBuf;
use std::thread::{self, JoinHandle};

/// A check of the database. It reads the whole file, so it has a thread and a connection of its own.
pub struct Audit(JoinHandle<bool>);

/// Whether an error means damage, and not a file that is out of reach for now.
pub fn is_damage(error: &Error) -> bool {
    use ErrorCode::*;
    matches!(error.sqlite_error_code(), None | Some(DatabaseCorrupt | NotADatabase | Unknown))
}

impl Audit {
    /// `None` if no thread can be had.
    pub fn start(records: PathBuf) -> Option<Audit> {
        let check = move || {
            let verdict = Connection::open_with_flags(records, OpenFlags::SQLITE_OPEN_READ_WRITE)
                .and_then(|records| records.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0)));
            verdict.map_or_else(|error| is_damage(&error), |verdict: String| verdict != "ok")
        };
        thread::Builder::new().name("imagemap audit".into()).spawn(check).ok().map(Audit)
    }

    pub fn is_over(&self) -> bool {
        self.0.is_finished()
    }

    pub fn found_damage(self) -> bool {
        self.0.join().unwrap_or(false)
    }
}
