//! Brings a store of any earlier format up to this one, a step at a time.

use super::database::{Database, Durability};
use super::revision::Revision;
use imagemap_base::geometry::{Area, ChunkGrid, Pos, pos};
use imagemap_base::message::{ErrorKind, Result, message};
use std::path::PathBuf;

/// What an earlier format left to the engine's settings.
#[derive(Clone, Copy)]
pub struct EngineFacts {
    pub singlenode: bool,
    /// In mapblocks.
    pub chunk_size: Pos,
}

/// Step N migrates format N to the next. An empty file has format 0.
const STEPS: [fn(&Database, EngineFacts) -> Result<()>; 4] =
    [to_format_1, to_format_2, to_format_3, to_format_4];

pub fn open(path: PathBuf, facts: EngineFacts) -> Result<Database> {
    let database = Database::open(path)?;
    upgrade(&database, facts).map(|()| database)
}

/// Opens the database and reads its revisions. `None` if the file is damaged.
pub fn open_if_sound(path: PathBuf, facts: EngineFacts) -> Result<Option<(Database, Vec<Revision>)>> {
    let read = |database: Database| {
        let revisions = database.fact("").and_then(|_| database.revisions())?;
        Ok(Some((database, revisions)))
    };
    let outcome = open(path, facts).and_then(read);
    outcome.or_else(|failure| if failure.kind() == ErrorKind::Damage { Ok(None) } else { Err(failure) })
}

/// Runs all the migrations in one transaction.
fn upgrade(database: &Database, facts: EngineFacts) -> Result<()> {
    let format = database.format()?;
    let Some(missing) = STEPS.get(format..) else {
        return Err(message!(
            "This world's maps were stored by a newer imagemap (format @1; this one reads up to @2). Update the mod.",
            format,
            STEPS.len()
        )
        .of_kind(ErrorKind::NewerFormat));
    };
    // Small checkpoints, since they run within a server step.
    database.script("PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 250")?;
    database.transaction(Durability::PowerCut, || missing.iter().try_for_each(|step| step(database, facts)))
}

fn to_format_1(database: &Database, _: EngineFacts) -> Result<()> {
    database.script(include_str!("schema/tables-1.sql"))
}

/// Records the size of a chunk, and whether stone goes on down under each map.
fn to_format_2(database: &Database, facts: EngineFacts) -> Result<()> {
    database.script(include_str!("schema/tables-2.sql"))?;
    for mut revision in database.stored_revisions()? {
        revision.maps_needed_mut().for_each(|map| map.has_foundation = Some(facts.singlenode));
        database.replace_revision(&revision)?;
    }
    // The setting may have changed since, but the corners of the chunks tell whether it can be right.
    let corners = database.chunks(Area::EVERYWHERE)?;
    let fits = |&size: &Pos| {
        let grid = ChunkGrid::new(size, 0);
        corners.iter().all(|&corner| grid.chunk_at(corner).min == corner)
    };
    let cubes = [5, 10, 9, 8, 7, 6, 4, 3, 2, 1].map(|side| pos(side, side, side));
    database
        .set_chunk_size([facts.chunk_size].into_iter().chain(cubes).find(fits).unwrap_or(facts.chunk_size))
}

/// Only keeps earlier releases out, which cannot read the terrain files that are written from now on.
fn to_format_3(database: &Database, _: EngineFacts) -> Result<()> {
    database.script("PRAGMA user_version = 3")
}

fn to_format_4(database: &Database, _: EngineFacts) -> Result<()> {
    database.script(include_str!("schema/tables-4.sql"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const FACTS: EngineFacts = EngineFacts { singlenode: true, chunk_size: pos(4, 4, 4) };

    fn store_with(sql: &str) -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("world.sqlite");
        let tables = include_str!("schema/tables-1.sql");
        rusqlite::Connection::open(&path).unwrap().execute_batch(&format!("{tables}{sql}")).unwrap();
        (folder, path)
    }

    #[test]
    fn format_1_keeps_the_size_that_its_chunks_have() {
        let (_folder, path) = store_with("INSERT INTO chunks VALUES (48, -32, -32, 0, 0, 0, -16);");
        let database = open(path, FACTS).unwrap();
        assert_eq!((database.format(), database.chunk_size()), (Ok(STEPS.len()), Ok(Some(pos(5, 5, 5)))));
    }

    #[test]
    fn a_step_that_fails_leaves_the_earlier_format_whole() {
        let (_folder, path) = store_with("INSERT INTO revisions VALUES (0, x'00');");
        assert_eq!(open(path.clone(), FACTS).err().unwrap().kind(), ErrorKind::Damage);
        let connection = rusqlite::Connection::open(path).unwrap();
        assert_eq!(connection.query_row("PRAGMA user_version", [], |row| row.get(0)), Ok(1));
        assert!(connection.execute_batch("SELECT * FROM notes").is_err());
    }

    #[test]
    fn a_newer_format_is_no_damage() {
        let (_folder, path) = store_with("PRAGMA user_version = 9;");
        assert_eq!(open(path, FACTS).err().unwrap().kind(), ErrorKind::NewerFormat);
    }
}
