//! The nodes of a column inside a building.

use crate::STOREY;
use crate::interior::Fixture;
use crate::purpose::Purpose;
use crate::shell::{Nodes, Shell};
use imagemap_model::terrain::Stack;

/// Nodes from the floor to a lamp that hangs from a high ceiling.
const CHANDELIER: i32 = 4;

impl Shell<'_> {
    /// From the lowest floor up to the ceiling.
    pub fn inside(&self, fixture: Fixture, lowest: i32, nodes: &mut Nodes<impl FnMut(Stack)>) {
        let (fittings, floors) = (self.fittings, self.floors(lowest));
        let highest = floors.clone().last().unwrap_or(lowest);
        let ceiling =
            |floor: i32| if floor == highest { self.eaves } else { floor + self.storey.unwrap_or(0) };
        match fixture {
            Fixture::Ladder(side) => {
                nodes.fill(lowest + 1, highest, fittings.ladders[usize::from(side)]);
                return nodes.put(lowest, fittings.floor);
            }
            Fixture::Step { side, number } => {
                let flights = floors.filter(|&y| y < highest);
                flights.for_each(|y| nodes.put(y + i32::from(number), fittings.stairs[usize::from(side)]));
                return nodes.put(lowest, fittings.floor);
            }
            _ => floors.clone().for_each(|y| nodes.put(y, fittings.floor)),
        }
        // Nobody sleeps in a shop window, or beside the front door of a house with a floor upstairs.
        let has_beds = |floor: i32| floor > lowest || highest == lowest && self.shop.is_none();
        let furniture = |floor: i32| match fixture {
            Fixture::BedFoot(side) if has_beds(floor) => Some(fittings.bed_feet[usize::from(side)]),
            Fixture::BedHead(side) if has_beds(floor) => Some(fittings.bed_heads[usize::from(side)]),
            Fixture::BedFoot(_) | Fixture::BedHead(_) | Fixture::Counter => Some(fittings.counter),
            Fixture::Seat(side) => Some(fittings.seats[usize::from(side)]),
            Fixture::Desk => Some(fittings.desk),
            Fixture::Altar => Some(fittings.altar),
            Fixture::Store if self.purpose == Purpose::Barn => Some(fittings.hay),
            Fixture::Store => Some(fittings.counter),
            _ => None,
        };
        if fixture == Fixture::Partition {
            return nodes.fill(lowest + 1, self.eaves - 1, fittings.partition);
        }
        for floor in floors.filter(|_| fixture != Fixture::None) {
            match fixture {
                Fixture::Doorway => nodes.fill(floor + STOREY - 1, ceiling(floor) - 1, fittings.partition),
                Fixture::Lamp => {
                    let lamp = (floor + CHANDELIER).min(ceiling(floor) - 1);
                    nodes.put(lamp, fittings.lamp);
                    nodes.fill(lamp + 1, ceiling(floor) - 1, fittings.chain);
                }
                _ => furniture(floor).into_iter().for_each(|material| nodes.put(floor + 1, material)),
            }
        }
    }
}
