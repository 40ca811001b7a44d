//! Players' changes to maps, for engines whose generator cannot be kept out of them.
//! With a record, a dug hole is never taken for a cave, and what the generator breaks can be put back.

use super::World;
use super::block::departures;
use super::survey::{Kind, Survey};
use crate::base::geometry::{Area, Pos};
use crate::base::message::Result;
use crate::model::mask::Mask;
use crate::store::database::Durability;
use crate::store::saved::Saved;
use serde::Deserialize;
use std::collections::HashMap;

/// A node that has been set or dug.
#[derive(Debug, Deserialize)]
pub struct Edit {
    pos: Pos,
    kind: Kind,
    param2: u8,
}

impl World {
    /// Records single changes, oldest first.
    pub fn note_edits(&mut self, edits: &[Edit]) -> Result<()> {
        let mut by_block: HashMap<Pos, Vec<&Edit>> = HashMap::new();
        edits.iter().for_each(|edit| by_block.entry(edit.pos.block()).or_default().push(edit));
        self.database.transaction(Durability::Crash, || {
            for (block, edits) in by_block {
                if self.is_at_risk(block)? {
                    let mut saved = self.database.edits(block)?;
                    for edit in edits {
                        saved.set_all(
                            Mask::from_iter([edit.pos.index_in_block()]),
                            &edit.kind.node_type(),
                            |_| edit.param2,
                        );
                    }
                    self.database.set_edits(block, &saved)?;
                }
            }
            Ok(())
        })
    }

    /// After a change in bulk: the mapblocks of its area to survey for `note_survey`.
    pub fn blocks_at_risk(&self, area: Area) -> Result<Vec<Area>> {
        let mut at_risk = Vec::new();
        for block in self.reached(area).into_iter().flat_map(Area::blocks) {
            if self.is_at_risk(block)? {
                at_risk.push(Area::of_block(block));
            }
        }
        Ok(at_risk)
    }

    /// Records all that is not as it was built, in one mapblock.
    pub fn note_survey(&mut self, survey: Survey) -> Result<()> {
        let findings = survey.unpack()?;
        let block = findings.area.min;
        let (Some(revision), Some(found)) = (self.built_to(block)?, findings.generated_block(block)) else {
            return Ok(());
        };
        let plan = self.built_scene(revision, findings.area)?.plan(block);
        let mut edits = Saved::default();
        found.copy(departures(&plan, self.database.underlay(block, revision)?.plugs, &found), &mut edits);
        self.database.transaction(Durability::Crash, || self.database.set_edits(block, &edits))
    }

    /// After a rewrite, in which only what is `returning` can be players' work.
    pub(super) fn replace_edits(&self, block: Pos, overwritten: Mask, returning: &Saved) -> Result<()> {
        let mut edits = self.database.edits(block)?;
        let returns = !returning.is_empty() && !self.setup.singlenode;
        if edits.is_empty() && !returns {
            return Ok(());
        }
        edits.take_from(returning, overwritten);
        edits.extras.clear();
        self.database.set_edits(block, &edits)
    }

    fn is_at_risk(&self, block: Pos) -> Result<bool> {
        Ok(!self.setup.singlenode
            && self.reached(Area::of_block(block)).is_some()
            && self.is_on_frontier(block, None)?
            && self.built_to(block)?.is_some())
    }

    /// Whether a block is in the shell of a chunk that is still to come.
    pub(super) fn is_on_frontier(&self, block: Pos, just_generated: Option<Area>) -> Result<bool> {
        let own = self.grid.chunk_at(block);
        for chunk in self.grid.chunks(Area::of_block(block).grown(1)) {
            if chunk != own
                && Some(chunk) != just_generated
                && self.database.chunk_record(chunk.min)?.is_none()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
