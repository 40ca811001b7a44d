//! The world's records, in SQLite: lists of maps, generated chunks, underlay and journal.

use super::saved::Saved;
use crate::geometry::{Area, Pos, pos};
use crate::map::Map;
use crate::message::{Message, Result, message};
use rusqlite::types::FromSql;
use rusqlite::{Connection, OptionalExtension, Params, params};
use std::fmt::Display;
use std::path::{Path, PathBuf};

const VERSION: i64 = 1;

/// What a transaction must survive.
#[derive(Clone, Copy)]
pub enum Outlasts {
    Crash,
    PowerCut,
}

pub struct Revision {
    pub number: i64,
    pub maps: Vec<Map>,
}

#[derive(Clone, Copy)]
pub struct Birth {
    pub revision: i64,
    pub adopted: bool,
    pub has_sea: bool,
}

pub struct Database {
    connection: Connection,
    path: PathBuf,
}

fn failure(path: &Path, cause: impl Display) -> Message {
    message!(
        "@1 cannot be read or written (@2). Check that the disk has room; if the file is damaged, restore the world from a backup.",
        path.display(),
        cause
    )
}

impl Database {
    pub fn open(path: PathBuf) -> Result<Database> {
        let connection = Connection::open(&path).map_err(|error| failure(&path, error))?;
        let database = Database { connection, path };
        let version: i64 = database.one("PRAGMA user_version", [])?.unwrap_or(0);
        if version > VERSION {
            return Err(message!(
                "This world's maps were stored by a newer imagemap (format @1; this one reads up to @2). Update the mod.",
                version,
                VERSION
            ));
        }
        database.script("PRAGMA journal_mode = WAL")?;
        if version == 0 {
            database.transaction(Outlasts::PowerCut, || database.script(include_str!("schema.sql")))?;
        }
        Ok(database)
    }

    fn checked<T>(&self, result: std::result::Result<T, impl Display>) -> Result<T> {
        result.map_err(|error| failure(&self.path, error))
    }

    fn script(&self, sql: &str) -> Result<()> {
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

    /// Keeps all of `work`, or none of it.
    pub fn transaction<T>(&self, outlasts: Outlasts, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.script(match outlasts {
            Outlasts::Crash => "PRAGMA synchronous = NORMAL",
            Outlasts::PowerCut => "PRAGMA synchronous = FULL",
        })?;
        let transaction = self.checked(self.connection.unchecked_transaction())?;
        let result = work()?;
        self.checked(transaction.commit())?;
        Ok(result)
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

    /// Oldest first. Every world starts from revision 0, which has no maps.
    pub fn revisions(&self) -> Result<Vec<Revision>> {
        let rows: Vec<(i64, Vec<u8>)> =
            self.all("SELECT revision, maps FROM revisions ORDER BY revision", [], |row| row.try_into())?;
        if rows.is_empty() {
            let first = Revision { number: 0, maps: Vec::new() };
            self.add_revision(&first)?;
            return Ok(vec![first]);
        }
        let revision = |(number, bytes): (i64, Vec<u8>)| {
            let json = self.checked(zstd::decode_all(&bytes[..]))?;
            Ok(Revision { number, maps: self.checked(serde_json::from_slice(&json))? })
        };
        rows.into_iter().map(revision).collect()
    }

    pub fn add_revision(&self, revision: &Revision) -> Result<()> {
        let json = self.checked(serde_json::to_vec(&revision.maps))?;
        self.run(
            "INSERT INTO revisions VALUES (?, ?)",
            params![revision.number, self.checked(super::compress(&json))?],
        )
    }

    /// Drops all that only a replay of this revision, or an earlier one, would need.
    pub fn retire(&self, revision: i64) -> Result<()> {
        self.run(
            "DELETE FROM underlay WHERE rowid IN (
                SELECT old.rowid FROM underlay AS new JOIN underlay AS old USING (x, z, y)
                WHERE new.revision > (SELECT min(revision) FROM revisions) AND new.revision <= ?1
                AND (old.revision < new.revision OR old.revision = new.revision AND length(old.nodes) = 0))",
            [revision],
        )?;
        self.run("DELETE FROM taken WHERE revision <= ?", [revision])?;
        self.run("DELETE FROM revisions WHERE revision < ?", [revision])
    }

    pub fn birth(&self, chunk: Pos) -> Result<Option<Birth>> {
        let sql = "SELECT born, adopted, sea FROM chunks WHERE x = ? AND z = ? AND y = ?";
        Ok(self
            .all(sql, [chunk.x, chunk.z, chunk.y], |row| {
                Ok(Birth { revision: row.get(0)?, adopted: row.get(1)?, has_sea: row.get(2)? })
            })?
            .pop())
    }

    /// A chunk keeps its first record.
    pub fn add_chunk(&self, chunk: Pos, birth: Birth) -> Result<()> {
        self.run(
            "INSERT OR IGNORE INTO chunks VALUES (?, ?, ?, ?, ?, ?)",
            params![chunk.x, chunk.z, chunk.y, birth.revision, birth.adopted, birth.has_sea],
        )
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

    /// The latest revision that a slice has been taken for.
    pub fn last_taken(&self, slice: Pos) -> Result<Option<i64>> {
        self.one(
            "SELECT revision FROM taken WHERE x = ? AND z = ? AND y = ? ORDER BY revision DESC",
            [slice.x, slice.z, slice.y],
        )
    }

    /// If the slice has been taken for that revision: whether the engine has also saved the result.
    pub fn taken(&self, slice: Pos, revision: i64) -> Result<Option<bool>> {
        self.one(
            "SELECT saved FROM taken WHERE x = ? AND z = ? AND y = ? AND revision = ?",
            params![slice.x, slice.z, slice.y, revision],
        )
    }

    pub fn set_taken(&self, slice: Pos, revision: i64, saved: bool) -> Result<()> {
        self.run(
            "REPLACE INTO taken VALUES (?, ?, ?, ?, ?)",
            params![slice.x, slice.z, slice.y, revision, saved],
        )
    }

    pub fn underlay(&self, block: Pos, revision: i64) -> Result<Saved> {
        let sql = "SELECT nodes FROM underlay WHERE x = ? AND z = ? AND y = ? AND revision <= ? ORDER BY revision DESC";
        self.saved(sql, params![block.x, block.z, block.y, revision])
    }

    pub fn set_underlay(&self, block: Pos, revision: i64, nodes: &Saved) -> Result<()> {
        self.run(
            "REPLACE INTO underlay VALUES (?, ?, ?, ?, ?)",
            params![block.x, block.z, block.y, revision, self.checked(nodes.encode())?],
        )
    }

    pub fn edits(&self, block: Pos) -> Result<Saved> {
        self.saved("SELECT nodes FROM edits WHERE x = ? AND z = ? AND y = ?", [block.x, block.z, block.y])
    }

    pub fn set_edits(&self, block: Pos, nodes: &Saved) -> Result<()> {
        if nodes.is_empty() {
            return self
                .run("DELETE FROM edits WHERE x = ? AND z = ? AND y = ?", [block.x, block.z, block.y]);
        }
        self.run(
            "REPLACE INTO edits VALUES (?, ?, ?, ?)",
            params![block.x, block.z, block.y, self.checked(nodes.encode())?],
        )
    }

    fn saved(&self, sql: &str, values: impl Params) -> Result<Saved> {
        self.checked(Saved::decode(&self.one::<Vec<u8>>(sql, values)?.unwrap_or_default()))
    }
}
