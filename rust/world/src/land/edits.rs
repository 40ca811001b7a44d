//! Players' changes to maps, for engines whose generator cannot be kept out of them.
//! With a record, a dug hole is never taken for a cave, and what the generator breaks can be put back.

use super::Land;
use super::block::departures;
use super::survey::Survey;
use imagemap_base::geometry::Pos;
use imagemap_base::message::Result;
use imagemap_model::mask::Mask;
use imagemap_store::database::Durability;
use imagemap_store::saved::Saved;

impl Land {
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

    /// Updates the edits after a rewrite, in which only what is `returning` can be players' work.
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
}
