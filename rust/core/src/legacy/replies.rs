//! What the first release's `World` answers with, in the shape that its hosts read.

use crate::base::geometry::{Area, Pos};
use crate::base::message::Message;
use crate::export::pack::Packed;
use crate::model::map::Map;
use crate::store::revision::Operation;
use crate::world::job::Proposal;
use crate::world::land::Chore;
use crate::world::order::Order;
use serde::Serialize;

/// How far an order has come.
#[derive(Debug, Default, Serialize)]
pub struct Preparing {
    fraction: f64,
    downloaded: Option<u64>,
    /// Set once the new list is known.
    deed: Option<Operation>,
    map: Option<Map>,
    replaces: bool,
    repainted: Option<u64>,
    notes: Vec<Message>,
}

impl Preparing {
    pub(super) fn working(fraction: f64, downloaded: Option<u64>) -> Preparing {
        Preparing { fraction, downloaded, ..Preparing::default() }
    }

    pub(super) fn of(proposal: &Proposal) -> Preparing {
        let own = proposal.summary.clone();
        let (deed, map, replaces, repainted, notes) =
            (Some(own.operation), own.map, own.replaces, own.repainted, own.notes);
        Preparing { fraction: 1.0, downloaded: None, deed, map, replaces, repainted, notes }
    }
}

/// The next thing for the host to do. With none of its fields set, that is to ask again.
#[derive(Debug, Default, Serialize)]
pub struct Task {
    fraction: f64,
    slice: Option<Area>,
    neighbours: Vec<Pos>,
    sky: Option<Pos>,
    is_sky_known: bool,
    ahead: Option<Area>,
    floor: Option<Pos>,
}

impl Task {
    pub(super) fn of(fraction: f64, chore: Chore) -> Task {
        let task = Task { fraction, ..Task::default() };
        match chore {
            Chore::Proceed => task,
            Chore::Prefetch(area) => Task { ahead: Some(area), ..task },
            Chore::CarryLight(block) => Task { floor: Some(block), ..task },
            Chore::Survey(own) => Task {
                slice: Some(own.area),
                neighbours: own.neighbours,
                sky: own.sky,
                is_sky_known: own.is_sky_known,
                ..task
            },
        }
    }
}

/// Find out which of these nodes are in generated land, and tell `found`.
#[derive(Debug, Serialize)]
pub struct Probes {
    pub(super) fraction: f64,
    pub(super) nodes: Vec<Pos>,
}

/// How far a pack has come.
#[derive(Debug, Serialize)]
pub struct Packing {
    pub(super) fraction: f64,
    pub(super) packed: Option<Packed>,
}

/// What has come of saving a watched file: an order to repaint, or else notes.
#[derive(Debug, Serialize)]
pub struct Saving {
    pub(super) order: Option<Order>,
    pub(super) notes: Vec<Message>,
}
