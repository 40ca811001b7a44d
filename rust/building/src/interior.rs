//! Plans a storey: the way up, the rooms, the lamps and the furniture. Every storey of a body has the same plan.
//!
//! Nothing is put where it would part the floor that is left, so all of that can be walked to.

use crate::STOREY;
use crate::purpose::Purpose;
use imagemap_model::outline::{Cell, opposite, stepped};
use imagemap_model::terrain::Window;
use std::collections::VecDeque;

/// Columns from one lamp to the next in a hall.
const LAMP_SPACING: i32 = 7;

/// What a column has on each storey. A side is the one that a stair rises to, or that the head of a bed, the back of a
/// seat or the wall of a ladder is on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Fixture {
    #[default]
    None,
    Partition,
    Doorway,
    Lamp,
    Ladder(u8),
    /// One stair of a flight, counted from 1.
    Step {
        side: u8,
        number: u8,
    },
    BedFoot(u8),
    BedHead(u8),
    Desk,
    Seat(u8),
    Counter,
    Altar,
    Store,
}

/// What a column is before the plan is made.
#[derive(Clone, Copy, PartialEq)]
pub enum Spot {
    /// The floor to be planned. It must be connected.
    Inside,
    Wall,
    /// A door, or another floor that must stay in reach.
    Opening,
    /// As `Opening`, but it may become the wall that a ladder hangs on.
    Gap,
}

#[derive(Clone, Copy)]
pub struct Brief {
    pub purpose: Purpose,
    /// Nodes in a storey, if there is more than one.
    pub storey: Option<i32>,
    /// Whether a lamp would hang at the height of one's head.
    pub is_low: bool,
}

#[derive(Clone, Copy)]
struct Square {
    spot: Spot,
    fixture: Fixture,
    is_free: bool,
    /// Whether it must stay free.
    is_kept: bool,
}

struct Floor {
    /// It has a rim that is not inside.
    window: Window,
    squares: Vec<Square>,
}

/// Cuts a length into equal rooms about so long. Gives the start and the length of each, with a wall between two.
fn spans(start: i32, length: i32, room: i32) -> impl Iterator<Item = (i32, i32)> + Clone {
    let count = ((length + 1 + room / 3) / room).max(1);
    let edge = move |number: i32| start + number * (length + 1) / count;
    (0..count).map(move |number| (edge(number), edge(number + 1) - edge(number) - 1))
}

fn middle(room: Window) -> Cell {
    (room.left + room.width / 2, room.top + room.height / 2)
}

impl Floor {
    #[inline]
    fn at(&self, (column, row): Cell) -> &Square {
        &self.squares[self.window.index(column, row)]
    }

    #[inline]
    fn at_mut(&mut self, (column, row): Cell) -> &mut Square {
        &mut self.squares[self.window.index(column, row)]
    }

    #[inline]
    fn is_free(&self, cell: Cell) -> bool {
        self.window.has(cell.0, cell.1) && self.at(cell).is_free
    }

    #[inline]
    fn is_spare(&self, cell: Cell) -> bool {
        self.is_free(cell) && !self.at(cell).is_kept && self.at(cell).fixture == Fixture::None
    }

    fn put(&mut self, cell: Cell, fixture: Fixture, is_free: bool) {
        *self.at_mut(cell) = Square { fixture, is_free, ..*self.at(cell) };
    }

    /// Whether the free columns beside a rectangle stay joined by the ring around it.
    fn can_spare(&self, area: Window) -> bool {
        if !area.cells().all(|cell| self.is_spare(cell)) {
            return false;
        }
        let (mut cell, mut arcs, mut touches) = ((area.left - 1, area.top - 1), 0, false);
        // The arc in which the ring starts, if it touches, may be the one in which it ends.
        let (mut is_first, mut starts_in_one) = (true, false);
        for (side, length) in [(1, area.width), (2, area.height), (3, area.width), (0, area.height)] {
            for step in 0..=length {
                if self.is_free(cell) {
                    touches |= step > 0;
                } else {
                    starts_in_one |= is_first && touches;
                    (arcs, touches, is_first) = (arcs + i32::from(touches), false, false);
                }
                cell = stepped(cell, side, 1);
            }
        }
        arcs + i32::from(touches && !starts_in_one) <= 1
    }

    /// Puts fixtures in a row from a column, if there is room for them all.
    fn try_row(&mut self, first: Cell, side: usize, fixtures: &[Fixture]) -> bool {
        let last = stepped(first, side, fixtures.len() as i32 - 1);
        let fits =
            self.is_spare(first) && self.can_spare(Window::of_cell(first).joined(Window::of_cell(last)));
        for (steps, &fixture) in (0..).zip(fixtures).filter(|_| fits) {
            self.put(stepped(first, side, steps), fixture, false);
        }
        fits
    }

    /// A straight flight along a wall, with a lane beside it. Flights lie over each other, which leaves just room to climb.
    fn add_stairs(&mut self) -> bool {
        for first in self.window.cells() {
            for (side, turn) in (0..4).flat_map(|side| [(side, 1), (side, 3)]) {
                if !self.is_spare(first) || self.at(stepped(first, side + turn + 2, 1)).spot != Spot::Wall {
                    continue;
                }
                let lane = (0..STOREY).map(|steps| stepped(stepped(first, side + turn, 1), side, steps));
                let flight: [_; STOREY as usize] =
                    std::array::from_fn(|place| Fixture::Step { side: side as u8, number: place as u8 + 1 });
                if lane.clone().all(|cell| self.is_free(cell)) && self.try_row(first, side, &flight) {
                    lane.for_each(|cell| self.at_mut(cell).is_kept = true);
                    return true;
                }
            }
        }
        false
    }

    fn add_ladder(&mut self) {
        let against = |wanted: Spot, may_be_kept: bool| {
            let free = self
                .window
                .cells()
                .filter(|&cell| self.is_free(cell) && (may_be_kept || self.is_spare(cell)));
            free.flat_map(|cell| (0..4).map(move |side| (cell, side)))
                .find(|&(cell, side)| self.at(stepped(cell, side, 1)).spot == wanted)
        };
        let found = against(Spot::Wall, false)
            .or_else(|| against(Spot::Wall, true))
            .or_else(|| against(Spot::Gap, true));
        found.into_iter().for_each(|(cell, side)| self.put(cell, Fixture::Ladder(side as u8), true));
    }

    fn open(&mut self, cell: Cell) {
        self.put(cell, Fixture::Doorway, true);
        for next in (0..4).map(|side| stepped(cell, side, 1)) {
            self.at_mut(next).is_kept |= self.at(next).is_free;
        }
    }

    /// Walls each room in to its east and south, with a doorway in each wall.
    fn add_partitions(&mut self, rooms: &[Window]) {
        let walls = |room: &Window| {
            let (right, bottom) = (room.left + room.width, room.top + room.height);
            [
                (Window { left: right, width: 1, height: room.height + 1, ..*room }, 1),
                (Window { top: bottom, height: 1, ..*room }, 2),
            ]
        };
        for cell in rooms.iter().flat_map(walls).flat_map(|wall| wall.0.cells()) {
            if self.is_spare(cell) {
                self.put(cell, Fixture::Partition, false);
            }
        }
        for (wall, across) in rooms.iter().flat_map(walls) {
            let leads_through = |&cell: &Cell| {
                self.at(cell).fixture == Fixture::Partition
                    && [1, -1].iter().all(|&steps| self.is_free(stepped(cell, across, steps)))
            };
            let choices = Vec::from_iter(wall.cells().filter(leads_through));
            choices.get(choices.len() / 2).into_iter().for_each(|&cell| self.open(cell));
        }
        self.join_rooms();
    }

    /// Opens the fewest partitions through which every free column is reached.
    fn join_rooms(&mut self) {
        let Some(start) = self.window.cells().find(|&cell| self.is_free(cell)) else { return };
        let (mut came_from, mut open) = (vec![None; self.window.area()], VecDeque::from([(start, start)]));
        while let Some((cell, from)) = open.pop_front() {
            let known = &mut came_from[self.window.index(cell.0, cell.1)];
            if known.is_some() {
                continue;
            }
            *known = Some(from);
            let mut back = from;
            while self.is_free(cell) && self.at(back).fixture == Fixture::Partition {
                self.open(back);
                back = came_from[self.window.index(back.0, back.1)].unwrap_or(start);
            }
            for next in (0..4).map(|side| stepped(cell, side, 1)) {
                match self.at(next) {
                    Square { is_free: true, .. } => open.push_front((next, cell)),
                    Square { fixture: Fixture::Partition, .. } => open.push_back((next, cell)),
                    _ => {}
                }
            }
        }
    }

    fn add_lamp(&mut self, room: Window, is_low: bool) {
        let centre = middle(room);
        let fits = |&cell: &Cell| match is_low {
            true => self.can_spare(Window::of_cell(cell)),
            false => self.is_free(cell) && self.at(cell).fixture == Fixture::None,
        };
        let nearest = room
            .cells()
            .filter(fits)
            .min_by_key(|cell| (cell.0 - centre.0).abs() + (cell.1 - centre.1).abs());
        nearest.into_iter().for_each(|cell| self.put(cell, Fixture::Lamp, !is_low));
    }

    /// Puts a row in the first place where it has a wall behind it. `row` is given the side that the wall is on.
    fn add_at_wall<const N: usize>(&mut self, room: Window, row: impl Fn(u8) -> [Fixture; N]) {
        for (cell, side) in room.cells().flat_map(|cell| (0..4).map(move |side| (cell, side))) {
            let is_wall = |next: &Square| next.spot == Spot::Wall || next.fixture == Fixture::Partition;
            if self.is_spare(cell)
                && is_wall(self.at(stepped(cell, side, 1)))
                && self.try_row(cell, opposite(side), &row(side as u8))
            {
                return;
            }
        }
    }

    /// Pews on both sides of an aisle, which face an altar at the eastern or northern end.
    fn add_pews(&mut self, nave: Window) {
        let (centre, front) = (middle(nave), usize::from(nave.width >= nave.height));
        let aisle = (0..nave.width.max(nave.height) / 2 - 1).rev().map(|steps| stepped(centre, front, steps));
        let altar =
            aisle.into_iter().find(|&cell| self.try_row(cell, front, &[Fixture::Altar])).unwrap_or(centre);
        for cell in nave.cells() {
            let (back, aside) = if front == 1 {
                (altar.0 - cell.0, cell.1 - centre.1)
            } else {
                (cell.1 - altar.1, cell.0 - centre.0)
            };
            if back > 2
                && back % 2 == 1
                && aside % 6 != 0
                && self.is_free(cell)
                && (0..4).all(|side| self.at(stepped(cell, side, 1)).spot == Spot::Inside)
            {
                self.try_row(cell, front, &[Fixture::Seat(opposite(front) as u8)]);
            }
        }
    }

    fn furnish(&mut self, room: Window, purpose: Purpose) {
        let rows = |across: i32, down: i32| {
            room.cells()
                .filter(move |cell| (cell.0 - room.left) % across == 1 && (cell.1 - room.top) % down == 1)
        };
        match purpose {
            Purpose::House | Purpose::Flats => {
                self.add_at_wall(room, |side| [Fixture::BedHead(side), Fixture::BedFoot(side)]);
                let far = Window { top: middle(room).1, height: (room.height + 1) / 2, ..room };
                self.add_at_wall(far, |side| [Fixture::Desk, Fixture::Seat((side + 2) % 4)]);
            }
            Purpose::School => {
                rows(2, 3).for_each(|cell| _ = self.try_row(cell, 2, &[Fixture::Desk, Fixture::Seat(2)]))
            }
            Purpose::Office => {
                rows(5, 5).for_each(|cell| _ = self.try_row(cell, 2, &[Fixture::Desk, Fixture::Seat(2)]))
            }
            Purpose::Shop => rows(6, 4).for_each(|cell| _ = self.try_row(cell, 1, &[Fixture::Counter; 3])),
            Purpose::Shed | Purpose::Barn | Purpose::Hall => self.add_at_wall(room, |_| [Fixture::Store; 2]),
            _ => {}
        }
    }
}

/// `inside` holds every column that is `Spot::Inside`. Gives the columns that have a fixture.
pub fn plan(inside: Window, spot: impl Fn(Cell) -> Spot, brief: Brief) -> Vec<(Cell, Fixture)> {
    let window = inside.grown(1);
    let square =
        |spot: Spot| Square { spot, fixture: Fixture::None, is_free: spot == Spot::Inside, is_kept: false };
    let mut floor = Floor { window, squares: window.cells().map(spot).map(square).collect() };
    for cell in inside.cells() {
        floor.at_mut(cell).is_kept =
            (0..4).any(|side| matches!(floor.at(stepped(cell, side, 1)).spot, Spot::Opening | Spot::Gap));
    }
    // In lower storeys one's head would meet the flight above.
    if brief.storey.is_some_and(|storey| storey != STOREY || !floor.add_stairs()) {
        floor.add_ladder();
    }
    let room = match brief.purpose {
        Purpose::House | Purpose::Flats => Some(6),
        Purpose::School | Purpose::Office => Some(9),
        _ => None,
    };
    let cut = |side: i32| {
        let rows = spans(inside.top, inside.height, side);
        Vec::from_iter(rows.flat_map(|(top, height)| {
            spans(inside.left, inside.width, side).map(move |(left, width)| Window {
                left,
                top,
                width,
                height,
            })
        }))
    };
    let rooms = cut(room.unwrap_or(LAMP_SPACING));
    if room.is_some() && rooms.len() > 1 {
        floor.add_partitions(&rooms);
    }
    rooms.iter().for_each(|&room| floor.add_lamp(room, brief.is_low));
    match brief.purpose {
        Purpose::Church => floor.add_pews(inside),
        Purpose::Shop => floor.furnish(inside, brief.purpose),
        purpose => rooms.iter().for_each(|&room| floor.furnish(room, purpose)),
    }
    window
        .cells()
        .zip(floor.squares)
        .map(|(cell, square)| (cell, square.fixture))
        .filter(|entry| entry.1 != Fixture::None)
        .collect()
}
