//! What a revision overwrote on the maps in one mapblock, and which of that was people's work.

use super::saved::Saved;
use imagemap_model::mask::Mask;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marks {
    /// The nodes that people have placed or dug.
    pub work: Mask,
    /// The nodes of `work` that have contents, as a chest does.
    pub contents: Mask,
    /// Other nodes that a restore must put back, though their plan stays the same.
    pub forced: Mask,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Replaced {
    pub nodes: Saved,
    pub marks: Marks,
}

/// How much of people's work a step of the history holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Holdings {
    pub built: u64,
    pub contents: u64,
    /// Whether it also has nodes from a format that did not tell people's work from the rest.
    pub is_uncounted: bool,
}

impl Replaced {
    /// Copies these nodes from another record, with their marks.
    pub fn take_from(&mut self, other: &Replaced, nodes: Mask) {
        self.nodes.take_from(&other.nodes, nodes);
        let mixed = |kept: Mask, others: Mask| (kept - nodes) | (others & nodes);
        self.marks = Marks {
            work: mixed(self.marks.work, other.marks.work),
            contents: mixed(self.marks.contents, other.marks.contents),
            forced: mixed(self.marks.forced, other.marks.forced),
        };
    }

    pub fn forget(&mut self, nodes: Mask) {
        self.take_from(&Replaced::default(), nodes);
    }
}
