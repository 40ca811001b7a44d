//! The things that stand in streets, and the nodes that each is made of.

use Stuff::{Hung, Lantern, Role, Seat, Water};
use std::ops::RangeInclusive;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Thing {
    Fountain,
    Pylon,
    Memorial,
    Bench,
    Shelter,
    BusStop,
    Pumps,
    Playground,
    Signals,
    Cross,
    Pole,
    Lamp,
    /// It stands on a railing.
    BridgeLamp,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stuff {
    Role(&'static str),
    /// It hangs from a wall, so it needs no plot of its own.
    Hung(&'static str),
    /// It faces the way.
    Seat,
    Lantern,
    /// It is left out where it would spill.
    Water,
}

/// Columns towards the way and to the side, and the lowest and highest node over the ground.
pub type Piece = (RangeInclusive<i32>, RangeInclusive<i32>, [i32; 2], Stuff);

pub const BRACKET: &[Piece] =
    &[(0..=0, 0..=0, [4, 4], Hung("post")), (0..=0, 0..=0, [3, 3], Hung("hanging_lamp"))];

impl Thing {
    pub fn pieces(self) -> &'static [Piece] {
        match self {
            Thing::Lamp => const { &[(0..=0, 0..=0, [1, 2], Role("post")), (0..=0, 0..=0, [3, 3], Lantern)] },
            Thing::BridgeLamp => {
                const { &[(0..=0, 0..=0, [2, 2], Role("post")), (0..=0, 0..=0, [3, 3], Lantern)] }
            }
            Thing::Bench => const { &[(0..=0, 0..=1, [1, 1], Seat)] },
            Thing::BusStop => {
                const { &[(0..=0, 0..=0, [1, 2], Role("post")), (0..=0, 0..=0, [3, 3], Role("yellow_wool"))] }
            }
            Thing::Shelter => {
                const {
                    &[
                        (0..=0, 0..=0, [1, 2], Role("post")),
                        (0..=0, 0..=0, [3, 3], Role("yellow_wool")),
                        (0..=0, 1..=3, [1, 1], Seat),
                        (-1..=-1, 1..=3, [1, 3], Role("glass")),
                        (-1..=0, 1..=3, [4, 4], Role("paving_slab")),
                    ]
                }
            }
            Thing::Signals => {
                const {
                    &[
                        (0..=0, 0..=0, [1, 2], Role("post")),
                        (0..=0, 0..=0, [3, 3], Role("green_wool")),
                        (0..=0, 0..=0, [4, 4], Role("red_wool")),
                    ]
                }
            }
            Thing::Fountain => {
                const {
                    &[
                        (0..=0, 0..=0, [1, 1], Role("white_brick")),
                        (0..=0, 0..=0, [2, 3], Role("stone_post")),
                        (-1..=1, -1..=1, [0, 0], Water),
                        (-2..=2, -2..=2, [1, 1], Role("paving_slab")),
                    ]
                }
            }
            Thing::Memorial => {
                const {
                    &[
                        (0..=0, 0..=0, [1, 2], Role("white_brick")),
                        (0..=0, 0..=0, [3, 4], Role("stone_post")),
                        (-1..=1, -1..=1, [1, 1], Role("paving_slab")),
                    ]
                }
            }
            Thing::Cross => {
                const {
                    &[
                        (0..=0, 0..=0, [1, 1], Role("stone_brick")),
                        (0..=0, 0..=0, [2, 5], Role("post")),
                        (0..=0, -1..=1, [4, 4], Role("post")),
                    ]
                }
            }
            Thing::Pumps => {
                const {
                    &[
                        (0..=0, 0..=0, [1, 1], Role("steel")),
                        (0..=0, 0..=0, [2, 2], Role("red_wool")),
                        (0..=0, 3..=3, [1, 1], Role("steel")),
                        (0..=0, 3..=3, [2, 2], Role("red_wool")),
                        (0..=0, 1..=2, [1, 1], Role("paving_slab")),
                    ]
                }
            }
            // A swing, a slide and a sandpit.
            Thing::Playground => {
                const {
                    &[
                        (0..=0, 0..=0, [1, 3], Role("fence")),
                        (0..=0, 4..=4, [1, 3], Role("fence")),
                        (0..=0, 0..=4, [4, 4], Role("planks")),
                        (0..=0, 2..=2, [1, 1], Role("plank_slab")),
                        (0..=0, 2..=2, [2, 3], Role("post")),
                        (0..=0, -3..=-3, [1, 2], Role("red_wool")),
                        (-1..=-1, -3..=-3, [1, 1], Role("blue_wool")),
                        (1..=1, -3..=-3, [1, 1], Role("yellow_wool")),
                        (2..=2, -3..=-3, [1, 1], Role("plank_slab")),
                        (2..=4, 0..=3, [0, 0], Role("sand")),
                    ]
                }
            }
            Thing::Pole => {
                const { &[(0..=0, 0..=0, [1, 8], Role("post")), (0..=0, -1..=1, [7, 7], Role("post"))] }
            }
            Thing::Pylon => {
                const {
                    &[
                        (-1..=-1, -1..=-1, [1, 9], Role("stone_post")),
                        (-1..=-1, 1..=1, [1, 9], Role("stone_post")),
                        (1..=1, -1..=-1, [1, 9], Role("stone_post")),
                        (1..=1, 1..=1, [1, 9], Role("stone_post")),
                        (-1..=1, -1..=1, [10, 10], Role("steel")),
                        (0..=0, -4..=4, [17, 17], Role("steel")),
                        (0..=0, -3..=3, [21, 21], Role("steel")),
                        (0..=0, 0..=0, [11, 24], Role("stone_post")),
                    ]
                }
            }
        }
    }
}
