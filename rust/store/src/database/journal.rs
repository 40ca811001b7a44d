//! Which slices have been taken for each revision, and which of those are known to have been written.

use super::Database;
use imagemap_base::geometry::Pos;
use imagemap_base::message::Result;
use rusqlite::params;

impl Database {
    /// The latest revision for which a slice's replaced nodes are on record.
    pub fn last_taken(&self, slice: Pos) -> Result<Option<i64>> {
        self.one(
            "SELECT revision FROM taken WHERE x = ? AND z = ? AND y = ? ORDER BY revision DESC",
            [slice.x, slice.z, slice.y],
        )
    }

    /// Whether what a revision replaces in a slice is on record.
    pub fn is_taken(&self, slice: Pos, revision: i64) -> Result<bool> {
        let sql = "SELECT y FROM taken WHERE x = ? AND z = ? AND y = ? AND revision = ?";
        Ok(self.one::<i32>(sql, params![slice.x, slice.z, slice.y, revision])?.is_some())
    }

    /// Whether the engine is known to have the slice as that revision, or a later one, has left it.
    pub fn is_written(&self, slice: Pos, revision: i64) -> Result<bool> {
        let sql =
            "SELECT y FROM taken WHERE x = ? AND z = ? AND y = ? AND revision >= ? AND written_at NOT NULL";
        Ok(self.one::<i32>(sql, params![slice.x, slice.z, slice.y, revision])?.is_some())
    }

    /// Whether any slice straight above this one has been taken for that revision.
    pub fn is_under_taken(&self, slice: Pos, revision: i64) -> Result<bool> {
        let sql = "SELECT y FROM taken WHERE x = ? AND z = ? AND y > ? AND revision = ? LIMIT 1";
        Ok(self.one::<i32>(sql, params![slice.x, slice.z, slice.y, revision])?.is_some())
    }

    /// `written_at` is a game time.
    pub fn set_taken(&self, slice: Pos, revision: i64, written_at: Option<i64>) -> Result<()> {
        self.run(
            "REPLACE INTO taken VALUES (?, ?, ?, ?, ?)",
            params![slice.x, slice.z, slice.y, revision, written_at],
        )
    }

    /// Records that all slices up to a revision's last have been written by that game time.
    pub fn set_ended(&self, revision: i64, game_time: i64) -> Result<()> {
        self.run(
            "UPDATE revisions SET ended_at = ? WHERE revision <= ? AND ended_at IS NULL",
            [game_time, revision],
        )
    }

    pub fn last_ended(&self) -> Result<Option<i64>> {
        self.one("SELECT revision FROM revisions WHERE ended_at NOT NULL ORDER BY revision DESC", [])
    }

    /// After a crash, the engine is only known to have what was written before the game time that it last saved.
    pub fn doubt_writes_from(&self, game_time: i64) -> Result<()> {
        self.run("UPDATE taken SET written_at = NULL WHERE written_at >= ?", [game_time])?;
        self.run("UPDATE revisions SET ended_at = NULL WHERE ended_at >= ?", [game_time])
    }

    /// At a clean shutdown, the engine also saves what was written in its last second.
    pub fn trust_writes_from(&self, game_time: i64) -> Result<()> {
        self.run("UPDATE taken SET written_at = ?1 - 1 WHERE written_at >= ?1", [game_time])
    }

    /// Notes that the objects which are stored in a mapblock may have lost their ground.
    pub fn set_unsettled(&self, block: Pos, revision: i64) -> Result<()> {
        self.run("REPLACE INTO unsettled VALUES (?, ?, ?, ?)", params![block.x, block.z, block.y, revision])
    }

    /// The latest revision that has marked a mapblock as unsettled.
    pub fn unsettled_by(&self, block: Pos) -> Result<Option<i64>> {
        self.one(
            "SELECT revision FROM unsettled WHERE x = ? AND z = ? AND y = ?",
            [block.x, block.z, block.y],
        )
    }

    /// Clears that mark, unless a later revision has changed the mapblock since.
    pub fn set_settled(&self, block: Pos, revision: i64) -> Result<()> {
        self.run(
            "DELETE FROM unsettled WHERE x = ? AND z = ? AND y = ? AND revision <= ?",
            params![block.x, block.z, block.y, revision],
        )
    }
}
