//! What can happen to a mapblock: it moves to another plan, or a map generator reaches it.

use super::change::Work;
use super::survey::Found;
use imagemap_maps::plan::Plan;
use imagemap_model::mask::Mask;
use imagemap_model::material::{Fill, Material};
use imagemap_store::replaced::Replaced;
use imagemap_store::saved::{Saved, Wetness};

/// Those of `nodes` through which liquid would leave a map or enter it.
fn leaks(nodes: Mask, plan: &Plan, wetness: impl Fn(usize) -> Wetness) -> Mask {
    let leaks = |&index: &usize| match wetness(index) {
        Wetness::Tight => false,
        Wetness::Floodable => plan.beside_water.has(index),
        Wetness::Sea => plan.beside_air.has(index),
        Wetness::Liquid => true,
    };
    (nodes & (plan.beside_water | plan.beside_air)).indices().filter(leaks).collect()
}

/// A block's move from one plan to another.
pub struct Move<'a> {
    pub from: &'a Plan,
    pub to: &'a Plan,
    changed: Mask,
    /// Nodes that come back whether or not they change. Those that no map owns are held as plugs.
    forced: Mask,
}

impl<'a> Move<'a> {
    pub fn new(from: &'a Plan, to: &'a Plan) -> Move<'a> {
        Move { from, to, changed: from.differences(to), forced: Mask::EMPTY }
    }

    pub fn forcing(self, forced: Mask) -> Move<'a> {
        Move { forced, ..self }
    }

    /// The nodes that stay with one of these owners, and that nothing is forced back into.
    pub fn staying(&self, owners: &[i64]) -> Mask {
        let kept = owners.iter().map(|&owner| self.from.owned_by(owner) & self.to.owned_by(owner));
        kept.fold(Mask::EMPTY, |all, more| all | more) - self.forced
    }

    /// The nodes that the underlay from before the move stands for.
    pub fn held(&self, before: &Saved) -> Mask {
        self.from.owned | before.plugs
    }

    /// The underlay after the move: what is newly covered joins it, and what is given up leaves.
    pub fn underlay(&self, before: &Saved, found: &Found) -> Saved {
        let (from, to) = (self.from, self.to);
        let held = self.held(before);
        let beneath = |index| match held.has(index) {
            true => before.get(index).map_or(Wetness::Floodable, |(node, _)| node.wetness),
            false => found.kind(index).wetness,
        };
        let new_rim =
            self.changed | (from.beside_water ^ to.beside_water) | (from.beside_air ^ to.beside_air);
        let mut after = before.clone();
        after.plugs = (before.plugs - new_rim) | leaks(new_rim, to, beneath) | (self.forced - to.owned);
        let to_hold = to.owned | after.plugs;
        after.forget(held - to_hold);
        found.capture(to_hold - held, &mut after);
        after
    }

    /// The same whatever the block holds, so that it can be worked out again after a crash.
    /// `returning` is what was `replaced` when the block last left the plan that it moves to.
    pub fn work(&self, mut before: Saved, plugs: Mask, returning: &Saved) -> Work {
        // An unreadable column may have been transparent, and then its air was never ours.
        let held = (self.from.owned - (self.from.unknown - before.kept())) | before.plugs;
        let new_plugs = plugs - before.plugs;
        let returns = returning.kept() & ((self.changed & self.to.owned) | new_plugs | self.forced);
        let restore = (held - (self.to.owned | plugs | before.lost)) | returns;
        let mut stamps = self.to.fill.clone().narrowed(|_, nodes| (nodes & self.changed) - returns);
        stamps.add(&Material::STONE, new_plugs - returns);
        before.take_from(returning, returns);
        Work { clear: restore | stamps.all(), stamps, restore, saved: before }
    }

    /// Of the earlier maps' nodes that are `overwritten`, those that building the maps again would not give back.
    pub fn replaced(&self, overwritten: Mask, plugs_before: Mask, people: Mask, found: &Found) -> Replaced {
        let as_built =
            self.from.fill.entries().iter().map(|(material, nodes)| *nodes & found.exactly(material));
        let as_built = as_built.fold(plugs_before & found.exactly(&Material::STONE), |all, more| all | more);
        let held = overwritten & (self.from.owned | plugs_before);
        let forced = (held & self.forced) - self.changed;
        found.replaced((held - (as_built - found.with_extras())) | forced, people, forced)
    }

    /// What the `overwritten` nodes were before the move, going by its records.
    pub fn reversed(
        &self,
        overwritten: Mask,
        plugs_before: Mask,
        mut underlay: Saved,
        replaced: &Saved,
    ) -> Work {
        let restore = overwritten - ((self.from.owned | plugs_before) - replaced.kept());
        let mut stamps = self.from.fill.clone();
        stamps.add(&Material::STONE, plugs_before);
        underlay.take_from(replaced, replaced.kept());
        let stamps = stamps.narrowed(|_, nodes| (nodes & overwritten) - restore);
        Work { stamps, restore, saved: underlay, clear: overwritten }
    }
}

/// Plugs those of `nodes` that have opened the rim since it was built.
pub fn plug(plan: &Plan, underlay: &mut Saved, nodes: Mask, found: &Found, stamps: &mut Fill) {
    let opened = leaks(nodes - underlay.plugs, plan, |index| found.kind(index).wetness);
    found.capture(opened, underlay);
    underlay.plugs |= opened;
    stamps.add(&Material::STONE, opened);
}

/// Saves to the underlay what a neighbour's tree has put in a map's air, so that it comes back when the map goes.
pub fn keep_overhang(underlay: &mut Saved, air: Mask, found: &Found) {
    found.capture((air - found.liquids()) - underlay.kept(), underlay);
}

/// All that a block gets when the engine has made it anew.
pub fn regrown(plan: Plan, underlay: &mut Saved, found: &Found) -> Fill {
    let mut stamps = plan.fill.clone();
    stamps.add(&Material::STONE, underlay.plugs);
    plug(&plan, underlay, Mask::FULL, found, &mut stamps);
    stamps
}

/// What a built block holds, as far as is known.
pub fn expected(plan: Plan, plugs: Mask, edits: Saved) -> Work {
    let restore = edits.kept() & (plan.owned | plugs);
    let mut stamps = plan.fill;
    stamps.add(&Material::STONE, plugs);
    Work { stamps: stamps.narrowed(|_, nodes| nodes - restore), restore, saved: edits, clear: Mask::EMPTY }
}

/// The nodes in which a built block is not what its plan says.
pub fn departures(plan: &Plan, plugs: Mask, found: &Found) -> Mask {
    let wrong = plan.fill.entries().iter().map(|(material, nodes)| *nodes - found.made_of(material));
    wrong.fold(plugs - found.with(&Material::STONE), |all, more| all | more)
}
