//! Closed lines that lie one inside another, each a step higher.

use crate::geography::unit_of;
use crate::ink::Ink;
use crate::paints::difference;
use imagemap_grid::{Mask, Plane, Rgb};
use std::collections::{BTreeMap, VecDeque};

/// In square units. A smaller loop is a letter or a symbol.
const SMALLEST: f32 = 2.0;
const SMALLEST_ALONE: f32 = 40.0;
/// A band between two contours has less other ink than this, and the colour of the band around it.
const MOST_INK: f32 = 0.03;
const SAME_COLOUR: f32 = 0.08;
/// This many nested loops are contours, whatever their colours.
pub const SURE: usize = 3;
/// In units: how far outside the outermost contour the land begins to rise.
const FOOT: f32 = 4.0;
/// In cells. A smaller area between lines is no room.
const SMALLEST_ROOM: f32 = 20.0;
/// A loop is closed if one neighbour has this fraction of its outer border.
const LEAST_ENCLOSED: f32 = 0.7;

/// An area between long lines.
#[derive(Default)]
struct Room {
    area: f32,
    is_wet: bool,
    at_edge: bool,
    ink: f32,
    colour: Rgb,
    /// The length of its border with each other room.
    borders: BTreeMap<usize, f32>,
}

fn rooms(ink: &Ink, wet: &Mask) -> (Plane<usize>, Vec<Room>) {
    let lines = ink.lines.like(|cell| ink.lines.cells[cell] && ink.inked.cells[cell]);
    let (mut numbers, mut known, mut rooms) = (lines.map(|_| 0), lines.map(|_| false), Vec::new());
    for pool in lines.inverse().components_by_sides().iter().filter(|pool| pool.area() > SMALLEST_ROOM) {
        numbers.set(&pool.cells, rooms.len());
        known.set(&pool.cells, true);
        rooms.push(Room {
            area: pool.area(),
            is_wet: pool.fraction(|cell| wet.cells[cell]) > 0.5,
            at_edge: pool.reaches_edge(wet),
            ink: pool.fraction(|cell| ink.inked.cells[cell]),
            colour: [0, 1, 2].map(|channel| {
                pool.cells.iter().map(|&cell| ink.wash.cells[cell][channel]).sum::<f32>() / pool.area()
            }),
            ..Room::default()
        });
    }
    let numbers = numbers.filled(&known);
    for (cell, &number) in numbers.cells.iter().enumerate().filter(|cell| !known.cells[cell.0]) {
        for other in numbers.sides(cell).map(|next| numbers.cells[next]).filter(|&other| other != number) {
            *rooms[number].borders.entry(other).or_default() += 1.0;
            *rooms[other].borders.entry(number).or_default() += 1.0;
        }
    }
    (numbers, rooms)
}

/// How many contours lie around each room.
fn levels(rooms: &[Room], unit: f32) -> Vec<usize> {
    let mut depths = Vec::from_iter(rooms.iter().map(|room| if room.at_edge { 0 } else { usize::MAX }));
    let (mut open, mut inward) =
        (VecDeque::from_iter((0..rooms.len()).filter(|&room| rooms[room].at_edge)), Vec::new());
    while let Some(room) = open.pop_front() {
        for &next in rooms[room].borders.keys() {
            if depths[next] == usize::MAX {
                depths[next] = depths[room] + 1;
                open.push_back(next);
                inward.push(next);
            }
        }
    }
    // Each room with the one around it, and whether a single line runs all round between them.
    let around = |room: usize| {
        let outer =
            || rooms[room].borders.iter().filter(|next| *next.0 != room && depths[*next.0] <= depths[room]);
        let (&parent, &length) = outer()
            .filter(|next| depths[*next.0] < depths[room])
            .max_by(|one, other| one.1.total_cmp(other.1))?;
        Some((
            parent,
            length > LEAST_ENCLOSED * outer().map(|next| next.1).sum::<f32>()
                && rooms[room].area > SMALLEST * unit * unit,
        ))
    };
    let nests = Vec::from_iter(inward.into_iter().filter_map(|room| Some((room, around(room)?))));
    let is_ring = |&&(room, (parent, is_closed)): &&(usize, (usize, bool))| {
        is_closed && !rooms[room].is_wet && !rooms[parent].is_wet && rooms[room].ink < MOST_INK
    };
    let (mut inside, mut levels, mut rings) =
        (vec![0; rooms.len()], vec![0; rooms.len()], vec![0; rooms.len()]);
    for nest @ &(room, (parent, _)) in nests.iter().rev() {
        inside[parent] = inside[parent].max(inside[room] + usize::from(is_ring(&nest)));
    }
    for nest @ &(room, (parent, _)) in &nests {
        rings[room] = rings[parent] + usize::from(is_ring(&nest));
        let is_many = rings[room] + inside[room] >= SURE;
        let is_plain = difference(rooms[room].colour, rooms[parent].colour) < SAME_COLOUR
            && rooms[parent].ink < MOST_INK
            && rooms[room].area > SMALLEST_ALONE * unit * unit;
        // Where the land is steep, lines touch, and their bands fall apart.
        let is_step = is_ring(&nest) && (is_many || is_plain)
            || levels[parent] > 0 && is_many && rooms[room].ink < MOST_INK;
        levels[room] = if rooms[room].is_wet { 0 } else { levels[parent] + usize::from(is_step) };
    }
    levels
}

/// Each cell's height in contour steps, interpolated between the lines.
pub fn of(ink: &Ink, wet: &Mask) -> Option<Plane<f32>> {
    let ((numbers, rooms), unit) = (rooms(ink, wet), unit_of(wet));
    let levels = Some(levels(&rooms, unit)).filter(|levels| levels.iter().any(|&level| level > 0))?;
    let levels = numbers.map(|room| levels[room]);
    // The line above a cell is even if the one below it is odd, so two distances serve all levels.
    let from_lines = [0, 1].map(|parity| {
        let is_line = |cell: usize| levels.sides(cell).any(|next| levels.cells[next] < levels.cells[cell]);
        levels.like(|cell| levels.cells[cell] % 2 == parity && is_line(cell)).distances()
    });
    let height = |cell: usize| {
        let level = levels.cells[cell];
        let [below, above] =
            [level, level + 1].map(|line| from_lines[line % 2].cells[cell].min(2.0 * FOOT * unit));
        level as f32
            + if level == 0 { (1.0 - above / (FOOT * unit)).max(0.0) } else { below / (below + above + 0.1) }
    };
    Some(levels.like(height).blurred(1))
}
