//! The table `replaced`: the nodes that each step of the history brings back.

use super::Database;
use crate::replaced::{Holdings, Marks, Replaced};
use crate::saved::Saved;
use crate::{pack_binary, unpack_binary};
use imagemap_base::geometry::{Area, Pos, pos};
use imagemap_base::message::Result;
use rusqlite::params;
use std::collections::HashMap;

impl Database {
    pub fn replaced(&self, block: Pos, revision: i64) -> Result<Replaced> {
        let sql = "SELECT nodes, marks, built FROM replaced WHERE revision = ? AND x = ? AND z = ? AND y = ?";
        let read = |row: &rusqlite::Row| <(Vec<u8>, Option<Vec<u8>>, Option<i64>)>::try_from(row);
        let Some((nodes, marks, built)) =
            self.all(sql, params![revision, block.x, block.z, block.y], read)?.pop()
        else {
            return Ok(Replaced::default());
        };
        let nodes = self.decoded(block, &nodes);
        // With no marks to go by, any node may be someone's.
        let in_doubt =
            |nodes: &Saved| Marks { work: nodes.kept(), contents: nodes.with_extras(), ..Marks::default() };
        let marks = match (marks, built) {
            (None, Some(_)) => Marks::default(),
            (marks, _) => {
                marks.and_then(|bytes| unpack_binary(&bytes).ok()).unwrap_or_else(|| in_doubt(&nodes))
            }
        };
        Ok(Replaced { nodes, marks })
    }

    pub fn set_replaced(
        &self,
        block: Pos,
        revision: i64,
        Replaced { nodes, marks }: &Replaced,
    ) -> Result<()> {
        let (nodes, [built, contents]) =
            (self.coded(nodes.encode())?, [marks.work, marks.contents].map(|mask| mask.count()));
        let marks = self.coded((*marks != Marks::default()).then(|| pack_binary(marks)).transpose())?;
        self.run(
            "REPLACE INTO replaced VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            params![revision, block.x, block.z, block.y, nodes, marks, built, contents],
        )
    }

    pub fn forget_replaced(&self, revision: i64) -> Result<()> {
        self.run("DELETE FROM replaced WHERE revision = ?", [revision])
    }

    /// The holdings of each revision that has replaced any of people's work.
    pub fn holdings(&self) -> Result<HashMap<i64, Holdings>> {
        let sql = "SELECT revision, total(built), total(contents), count(*) > count(built)
            FROM replaced WHERE built IS NOT 0 GROUP BY revision";
        let rows = self.all(sql, [], |row| <(i64, f64, f64, bool)>::try_from(row))?;
        let entry = |(revision, built, contents, is_uncounted)| {
            (revision, Holdings { built: built as u64, contents: contents as u64, is_uncounted })
        };
        Ok(rows.into_iter().map(entry).collect())
    }

    /// The mapblocks of an area in which a revision's nodes have any marks.
    pub fn marked_blocks(&self, revision: i64, Area { min, max }: Area) -> Result<Vec<Pos>> {
        let sql = "SELECT x, y, z FROM replaced WHERE revision = ?
            AND x BETWEEN ? AND ? AND z BETWEEN ? AND ? AND y BETWEEN ? AND ? AND (marks NOT NULL OR built IS NULL)";
        let min = min.block();
        self.all(sql, params![revision, min.x, max.x, min.z, max.z, min.y, max.y], |row| {
            Ok(pos(row.get(0)?, row.get(1)?, row.get(2)?))
        })
    }
}
