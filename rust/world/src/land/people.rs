//! Tells what people have done on a map from what happens there by itself.

use super::Land;
use super::block::departures;
use super::change::Work;
use super::survey::Found;
use crate::setup::{Drift, Origin};
use imagemap_maps::plan::Plan;
use imagemap_model::mask::Mask;

impl Land {
    /// The nodes that people have changed. A doubtful node counts, since that only keeps a step in the history.
    pub(super) fn peoples_work(&self, plan: &Plan, plugs: Mask, found: &Found) -> Mask {
        let changed = departures(plan, plugs, found);
        if changed.is_empty() {
            return found.with_contents();
        }
        let is = |name: &str, drift| self.setup.drifts.get(name) == Some(&drift);
        let planned = |drift| {
            let entries = plan.fill.entries().iter().filter(|(material, _)| is(&material.name, drift));
            entries.fold(Mask::EMPTY, |all, (_, nodes)| all | *nodes)
        };
        let seen = |drift| found.matching(|kind| is(&kind.name, drift));
        // Plants spread only from other plants.
        let sown = if planned(Drift::Plant).is_empty() { Mask::EMPTY } else { seen(Drift::Plant) };
        let open = (planned(Drift::Fluid) | planned(Drift::Plant)) & (seen(Drift::Fluid) | sown);
        (changed - open - (planned(Drift::Soil) & seen(Drift::Soil))) | found.with_contents()
    }

    /// For a rollback in land that has been claimed meanwhile: leaves what has been placed there, unless something of
    /// people's is to come back in its place.
    pub(super) fn spare_builds(&self, work: Work, from: &Plan, found: &Found) -> Work {
        let placed = self.peoples_work(from, Mask::EMPTY, found) - found.air();
        let is_wild = |name: &str| self.setup.origins.get(name) == Some(&Origin::Wild);
        let built = work.saved.by_type().filter(|(node, _)| !is_wild(&node.name));
        let returning = built.fold(work.saved.with_extras(), |all, (_, nodes)| all | nodes) & work.restore;
        work.without(placed - returning)
    }
}
