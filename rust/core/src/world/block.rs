//! The two things that can happen to a mapblock: it moves to another plan, or it is repaired.

use super::change::Work;
use super::survey::Found;
use crate::mask::Mask;
use crate::material::Material;
use crate::plan::Plan;
use crate::store::saved::{Saved, Wetness};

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
    from: &'a Plan,
    to: &'a Plan,
    changed: Mask,
}

impl<'a> Move<'a> {
    pub fn new(from: &'a Plan, to: &'a Plan) -> Move<'a> {
        Move { from, to, changed: from.differences(to) }
    }

    /// The underlay after the move: what is newly covered joins it, and what is given up leaves.
    pub fn underlay(&self, before: &Saved, found: &Found) -> Saved {
        let (from, to) = (self.from, self.to);
        let held = from.owned | before.plugs;
        let beneath = |index| match held.has(index) {
            true => before.get(index).map_or(Wetness::Floodable, |(node, _)| node.wetness),
            false => found.kind(index).wetness,
        };
        let new_rim =
            self.changed | (from.beside_water ^ to.beside_water) | (from.beside_air ^ to.beside_air);
        let mut after = before.clone();
        after.plugs = (before.plugs - new_rim) | leaks(new_rim, to, beneath);
        let to_hold = to.owned | after.plugs;
        after.forget(held - to_hold);
        found.capture(to_hold - held, &mut after);
        after
    }

    /// The same whatever the block holds, so that it is safe to repeat after a crash.
    /// `returning` is what was `replaced` when the block last left the plan that it moves to.
    pub fn work(&self, mut before: Saved, plugs: Mask, returning: &Saved) -> Work {
        // An unreadable column may have been transparent, and then its air was never ours.
        let held = (self.from.owned - (self.from.unknown - before.kept())) | before.plugs;
        let new_plugs = plugs - before.plugs;
        let returns = returning.kept() & ((self.changed & self.to.owned) | new_plugs);
        let restore = (held - (self.to.owned | plugs | before.lost)) | returns;
        let mut stamps = self.to.fill.clone().narrowed(|_, nodes| (nodes & self.changed) - returns);
        stamps.add(&Material::STONE, new_plugs - returns);
        before.take_from(returning, returns);
        Work { clear: restore | stamps.all(), stamps, restore, saved: before }
    }

    /// Of the earlier maps' nodes that are `overwritten`, those that building the maps again would not give back.
    pub fn replaced(&self, overwritten: Mask, plugs_before: Mask, found: &Found) -> Saved {
        let as_built =
            self.from.fill.entries().iter().map(|(material, nodes)| *nodes & found.exactly(material));
        let as_built = as_built.fold(plugs_before & found.exactly(&Material::STONE), |all, more| all | more);
        let nodes = (overwritten & (self.from.owned | plugs_before)) - (as_built - found.with_extras());
        let mut replaced = Saved::default();
        found.copy(nodes, &mut replaced);
        found.copy_extras(nodes, &mut replaced);
        replaced
    }
}

/// Undoes what a map generator did to a block that was already built.
/// `intrusions` are nodes that other mods set while it ran.
pub fn repair(plan: &Plan, underlay: &mut Saved, edits: Saved, found: &Found, intrusions: Mask) -> Work {
    let (edited, with_extras) = (edits.kept(), found.with_extras());
    let natural = found.matching(|kind| kind.natural);
    let revertible = ((natural - with_extras) | intrusions) - (edited | edits.lost);

    let opened = leaks(revertible - underlay.plugs, plan, |index| found.kind(index).wetness);
    found.capture(opened, underlay);
    underlay.plugs |= opened;

    let mut stamps = plan.fill.clone();
    stamps.add(&Material::STONE, underlay.plugs);
    let stamps = stamps.narrowed(|material, nodes| (nodes & revertible) - found.made_of(material));
    // The overhang of a neighbour's tree belongs with its trunk when the map goes.
    let overhang = (stamps.of(&Material::AIR) - found.liquids()) - underlay.kept();
    found.capture(overhang, underlay);

    let overwritten = |&index: &usize| {
        let (now, (set, _)) = (found.kind(index), edits.get(index).expect("it is kept"));
        // Liquid comes and goes by itself where a player has left room for it.
        let flowed = set.wetness != Wetness::Tight && now.wetness != Wetness::Tight;
        now.name != set.name && !flowed
    };
    let restore = (edited & (natural | intrusions) & (plan.owned | underlay.plugs))
        .indices()
        .filter(overwritten)
        .collect();
    Work { clear: stamps.all(), stamps, restore, saved: edits }
}

/// The nodes in which a built block is not what its plan says.
pub fn departures(plan: &Plan, plugs: Mask, found: &Found) -> Mask {
    let wrong = plan.fill.entries().iter().map(|(material, nodes)| *nodes - found.made_of(material));
    wrong.fold(plugs - found.with(&Material::STONE), |all, more| all | more)
}
