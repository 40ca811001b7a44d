//! The world's records, in SQLite: lists of maps, generated chunks, underlay, history and journal.

mod history;
mod journal;

use super::audit::is_damage;
use super::revision::Revision;
use super::saved::Saved;
use super::schema::StoredRevision;
use imagemap_base::geometry::{Area, Pos, pos};
use imagemap_base::message::{ErrorKind, Message, Result, message};
use rusqlite::types::FromSql;
use rusqlite::{Connection, OpenFlags, OptionalExtension, Params, params};
use std::cell::Cell;
use std::fmt::Display;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

const CHUNK_SIZE: [&str; 3] = ["chunk_size_x", "chunk_size_y", "chunk_size_z"];

/// The revision and the row of the underlay that `sweep` has come to.
const SWEPT: [&str; 2] = ["swept_revision", "swept_row"];
/// Few enough mapblocks for one server step.
const BLOCKS_A_SWEEP: i64 = 256;

/// What a transaction must survive.
#[derive(Clone, Copy, PartialEq)]
pub enum Durability {
    Crash,
    PowerCut,
}

#[derive(Clone, Copy)]
pub struct ChunkRecord {
    pub revision: i64,
    pub adopted: bool,
    pub has_sea: bool,
}

pub struct Database {
    connection: Connection,
    path: PathBuf,
    /// The latest mapblock whose saved nodes could not be read.
    lost_block: Cell<Option<Pos>>,
    /// The connection's current setting.
    durability: Cell<Option<Durability>>,
    checkpoint: Option<JoinHandle<()>>,
}

impl Drop for Database {
    fn drop(&mut self) {
        let _ = self.checkpoint.take().map(JoinHandle::join);
    }
}

pub struct Syncing {
    thread: io::Result<JoinHandle<io::Result<()>>>,
    path: PathBuf,
}

impl Syncing {
    pub fn is_over(&self) -> bool {
        self.thread.as_ref().map_or(true, JoinHandle::is_finished)
    }

    pub fn wait(self) -> Result<()> {
        self.thread
            .and_then(|thread| thread.join().expect("it cannot panic"))
            .map_err(|error| failure(&self.path, error))
    }
}

fn failure(path: &Path, cause: impl Display) -> Message {
    message!(
        "@1 cannot be read or written (@2). Check that the disk has room; if the file is damaged, restore the world from a backup.",
        path.display(),
        cause
    )
    .of_kind(ErrorKind::Storage)
}

impl Database {
    /// Opens the database without migrating it.
    pub(super) fn open(path: PathBuf) -> Result<Database> {
        Database::connect(Connection::open(&path), path)
    }

    /// A placeholder that holds no file, and fails every call.
    pub fn closed(path: PathBuf) -> Result<Database> {
        Database::connect(Connection::open_in_memory(), path)
    }

    fn connect(connection: rusqlite::Result<Connection>, path: PathBuf) -> Result<Database> {
        let connection = connection.map_err(|error| failure(&path, error))?;
        Ok(Database {
            connection,
            path,
            lost_block: Cell::new(None),
            durability: Cell::new(None),
            checkpoint: None,
        })
    }

    pub(super) fn format(&self) -> Result<usize> {
        Ok(self.one::<i64>("PRAGMA user_version", [])?.unwrap_or(0).max(0) as usize)
    }

    /// Damage to saved nodes that has been met since the last call.
    pub fn take_warning(&self) -> Option<Message> {
        self.lost_block.take().map(|block| {
            message!(
                "@1 is damaged: some of the land that it kept is lost, such as around (@2,@3,@4), and cannot be put back. Restore the world from a backup to have it.",
                self.path.display(),
                block.x,
                block.y,
                block.z
            )
            .of_kind(ErrorKind::Damage)
        })
    }

    pub fn bytes_used(&self) -> Result<u64> {
        let sql = "SELECT (page_count - freelist_count) * page_size
            FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        Ok(self.one::<i64>(sql, [])?.unwrap_or(0) as u64)
    }

    fn checked<T>(&self, result: rusqlite::Result<T>) -> Result<T> {
        result.map_err(|error| match is_damage(&error) {
            true => failure(&self.path, error).of_kind(ErrorKind::Damage),
            false => failure(&self.path, error),
        })
    }

    fn coded<T>(&self, result: io::Result<T>) -> Result<T> {
        result.map_err(|error| failure(&self.path, error).of_kind(ErrorKind::Damage))
    }

    pub(super) fn script(&self, sql: &str) -> Result<()> {
        self.checked(self.connection.execute_batch(sql))
    }

    fn run(&self, sql: &str, values: impl Params) -> Result<()> {
        self.checked(self.connection.prepare_cached(sql).and_then(|mut statement| statement.execute(values)))
            .map(drop)
    }

    fn all<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: fn(&rusqlite::Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        self.checked(
            self.connection
                .prepare_cached(sql)
                .and_then(|mut statement| statement.query_map(values, read)?.collect()),
        )
    }

    fn one<T: FromSql>(&self, sql: &str, values: impl Params) -> Result<Option<T>> {
        self.checked(
            self.connection
                .prepare_cached(sql)
                .and_then(|mut statement| statement.query_row(values, |row| row.get(0)).optional()),
        )
    }

    /// Commits all of `work`, or none of it.
    pub fn transaction<T>(&self, durability: Durability, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.durability.take() != Some(durability) {
            self.script(match durability {
                Durability::Crash => "PRAGMA synchronous = NORMAL",
                Durability::PowerCut => "PRAGMA synchronous = FULL",
            })?;
        }
        self.durability.set(Some(durability));
        let transaction = self.checked(self.connection.unchecked_transaction())?;
        let result = work()?;
        self.checked(transaction.commit())?;
        Ok(result)
    }

    /// Makes all that is committed outlast a power cut, on another thread.
    pub fn start_sync(&self) -> Syncing {
        let mut log = self.path.clone().into_os_string();
        log.push("-wal");
        let sync = move || File::options().write(true).open(log)?.sync_data();
        Syncing { thread: thread::Builder::new().spawn(sync), path: self.path.clone() }
    }

    /// Checkpoints the WAL on another thread. If that fails, a later transaction does it.
    pub fn start_checkpoint(&mut self) {
        let path = self.path.clone();
        let checkpoint = move || {
            let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE);
            let _ = connection.and_then(|connection| {
                connection.execute_batch("SELECT 1 FROM facts; PRAGMA wal_checkpoint(PASSIVE)")
            });
        };
        if self.checkpoint.as_ref().is_none_or(JoinHandle::is_finished) {
            self.checkpoint = thread::Builder::new().spawn(checkpoint).ok();
        }
    }

    pub fn fact(&self, name: &str) -> Result<Option<i64>> {
        self.one("SELECT value FROM facts WHERE name = ?", [name])
    }

    pub fn set_fact(&self, name: &str, value: Option<i64>) -> Result<()> {
        match value {
            Some(value) => self.run("REPLACE INTO facts VALUES (?, ?)", params![name, value]),
            None => self.run("DELETE FROM facts WHERE name = ?", [name]),
        }
    }

    /// The chunk size, in mapblocks, that the records of chunks were made with.
    pub fn chunk_size(&self) -> Result<Option<Pos>> {
        let [x, y, z] = CHUNK_SIZE.map(|name| self.fact(name));
        Ok(x?.zip(y?).zip(z?).map(|((x, y), z)| pos(x as i32, y as i32, z as i32)))
    }

    pub fn set_chunk_size(&self, Pos { x, y, z }: Pos) -> Result<()> {
        CHUNK_SIZE.iter().zip([x, y, z]).try_for_each(|(name, side)| self.set_fact(name, Some(side.into())))
    }

    pub fn note(&self, name: &str) -> Result<String> {
        Ok(self.one("SELECT text FROM notes WHERE name = ?", [name])?.unwrap_or_default())
    }

    pub fn set_note(&self, name: &str, text: &str) -> Result<()> {
        match text {
            "" => self.run("DELETE FROM notes WHERE name = ?", [name]),
            _ => self.run("REPLACE INTO notes VALUES (?, ?)", [name, text]),
        }
    }

    /// Oldest first. Every world starts from revision 0, which has no maps.
    pub fn revisions(&self) -> Result<Vec<Revision>> {
        let revisions = self.stored_revisions()?;
        if revisions.is_empty() {
            self.add_revision(&Revision::default())?;
            return Ok(vec![Revision::default()]);
        }
        Ok(revisions)
    }

    pub(super) fn stored_revisions(&self) -> Result<Vec<Revision>> {
        let rows: Vec<Vec<u8>> =
            self.all("SELECT content FROM revisions ORDER BY revision", [], |row| row.get(0))?;
        rows.iter()
            .map(|bytes| self.coded(super::unpack_json::<StoredRevision>(bytes)).map(Into::into))
            .collect()
    }

    pub fn add_revision(&self, revision: &Revision) -> Result<()> {
        let content = self.coded(super::pack_json(&StoredRevision::from(revision.clone())))?;
        self.run("INSERT INTO revisions (revision, content) VALUES (?, ?)", params![revision.number, content])
    }

    pub(super) fn replace_revision(&self, revision: &Revision) -> Result<()> {
        self.run("DELETE FROM revisions WHERE revision = ?", [revision.number])?;
        self.add_revision(revision)
    }

    /// From now on, nothing up to this revision is replayed.
    pub fn retire(&self, revision: i64) -> Result<()> {
        self.run("DELETE FROM revisions WHERE revision < ?", [revision])
    }

    /// Drops some of what only a replay up to the `retired` revision would need, and says if that was the last.
    /// What the `needed` revisions replaced stays.
    pub fn sweep(&self, retired: i64, needed: &[i64]) -> Result<bool> {
        let [revision, row] = SWEPT.map(|name| self.fact(name).map(Option::unwrap_or_default));
        let sql = "SELECT revision, rowid, x, z, y FROM underlay
            WHERE revision = ?1 AND rowid > ?2 UNION ALL SELECT revision, rowid, x, z, y FROM underlay
            WHERE revision > ?1 AND revision <= ?3 ORDER BY 1, 2 LIMIT ?4";
        let read = |row: &rusqlite::Row| <(i64, i64, i64, i64, i64)>::try_from(row);
        let rows = self.all(sql, [revision?, row?, retired, BLOCKS_A_SWEEP], read)?;
        for &(revision, _, x, z, y) in &rows {
            let sql = "DELETE FROM underlay WHERE x = ?1 AND z = ?2 AND y = ?3
                AND (revision < ?4 OR revision = ?4 AND length(nodes) = 0)";
            self.run(sql, [x, z, y, revision])?;
        }
        if let Some(&(revision, row, ..)) = rows.last() {
            self.set_fact(SWEPT[0], Some(revision))?;
            return self.set_fact(SWEPT[1], Some(row)).map(|()| false);
        }
        let sql = "SELECT DISTINCT revision FROM replaced WHERE revision <= ?";
        let kept = self.all(sql, [retired], |row| row.get(0))?;
        if let Some(&spent) = kept.iter().find(|kept| !needed.contains(kept)) {
            let sql =
                "DELETE FROM replaced WHERE rowid IN (SELECT rowid FROM replaced WHERE revision = ? LIMIT ?)";
            return self.run(sql, [spent, BLOCKS_A_SWEEP]).map(|()| false);
        }
        let sql = "DELETE FROM taken WHERE (x, z, y, revision) IN
            (SELECT x, z, y, revision FROM taken WHERE revision <= ? LIMIT ?)";
        self.run(sql, [retired, 8 * BLOCKS_A_SWEEP])?;
        Ok(self.connection.changes() == 0)
    }

    pub fn chunk_record(&self, chunk: Pos) -> Result<Option<ChunkRecord>> {
        let sql = "SELECT born, adopted, sea FROM chunks WHERE x = ? AND z = ? AND y = ?";
        Ok(self
            .all(sql, [chunk.x, chunk.z, chunk.y], |row| {
                Ok(ChunkRecord { revision: row.get(0)?, adopted: row.get(1)?, has_sea: row.get(2)? })
            })?
            .pop())
    }

    /// A chunk keeps its first record.
    pub fn add_chunk(&self, chunk: Pos, record: ChunkRecord) -> Result<()> {
        self.run(
            "INSERT OR IGNORE INTO chunks VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?1 + ?2 + ?3 + ?4 + ?5 + ?6)",
            params![chunk.x, chunk.z, chunk.y, record.revision, record.adopted, record.has_sea],
        )
    }

    /// Forgets chunks, with all that is stored about their land.
    pub fn forget_chunks(&self, chunks: Area) -> Result<()> {
        let Area { min, max } = chunks;
        ["chunks", "absent", "underlay", "taken", "edits"].iter().try_for_each(|table| {
            let sql = format!(
                "DELETE FROM {table} WHERE x BETWEEN ? AND ? AND z BETWEEN ? AND ? AND y BETWEEN ? AND ?"
            );
            self.run(&sql, [min.x, max.x, min.z, max.z, min.y, max.y])
        })
    }

    /// The ids of the maps that a chunk does not show.
    pub fn absent(&self, chunk: Pos) -> Result<Vec<i64>> {
        let sql = "SELECT map FROM absent WHERE x = ? AND z = ? AND y = ?";
        self.all(sql, [chunk.x, chunk.z, chunk.y], |row| row.get(0))
    }

    pub fn add_absent(&self, chunk: Pos, map: i64) -> Result<()> {
        self.run("REPLACE INTO absent VALUES (?, ?, ?, ?)", params![chunk.x, chunk.z, chunk.y, map])
    }

    /// The recorded chunks whose lowest corner is in an area.
    pub fn chunks(&self, corners: Area) -> Result<Vec<Pos>> {
        let Area { min, max } = corners;
        let sql =
            "SELECT x, y, z FROM chunks WHERE x BETWEEN ? AND ? AND z BETWEEN ? AND ? AND y BETWEEN ? AND ?";
        self.all(sql, [min.x, max.x, min.z, max.z, min.y, max.y], |row| {
            Ok(pos(row.get(0)?, row.get(1)?, row.get(2)?))
        })
    }

    pub fn underlay(&self, block: Pos, revision: i64) -> Result<Saved> {
        let sql = "SELECT nodes FROM underlay WHERE x = ? AND z = ? AND y = ? AND revision <= ? ORDER BY revision DESC";
        self.saved(block, sql, params![block.x, block.z, block.y, revision])
    }

    pub fn set_underlay(&self, block: Pos, revision: i64, nodes: &Saved) -> Result<()> {
        self.run(
            "REPLACE INTO underlay VALUES (?, ?, ?, ?, ?)",
            params![block.x, block.z, block.y, revision, self.coded(nodes.encode())?],
        )
    }

    pub fn edits(&self, block: Pos) -> Result<Saved> {
        self.saved(
            block,
            "SELECT nodes FROM edits WHERE x = ? AND z = ? AND y = ?",
            [block.x, block.z, block.y],
        )
    }

    pub fn set_edits(&self, block: Pos, nodes: &Saved) -> Result<()> {
        if nodes.is_empty() {
            return self
                .run("DELETE FROM edits WHERE x = ? AND z = ? AND y = ?", [block.x, block.z, block.y]);
        }
        self.run(
            "REPLACE INTO edits VALUES (?, ?, ?, ?)",
            params![block.x, block.z, block.y, self.coded(nodes.encode())?],
        )
    }

    fn saved(&self, block: Pos, sql: &str, values: impl Params) -> Result<Saved> {
        Ok(self.decoded(block, &self.one::<Vec<u8>>(sql, values)?.unwrap_or_default()))
    }

    /// Decodes saved nodes and tolerates damage, so that one bad block cannot keep the others from being put back.
    fn decoded(&self, block: Pos, bytes: &[u8]) -> Saved {
        Saved::decode(bytes)
            .inspect_err(|_| self.lost_block.set(Some(block)))
            .unwrap_or_else(|_| Saved::all_lost())
    }
}
