//! Builds houses and blocks, with the door in the middle of the south wall.

use super::Model;
use imagemap_base::rng::Rng;
use imagemap_model::material::Material;
use std::ops::RangeInclusive;

/// A floor, and room to stand.
const STOREY: i32 = 3;
/// The ground floor takes the place of the ground's top node.
const FLOOR: i32 = -1;

/// Values of the engine's `facedir`. For a stair, it is the direction in which it rises.
const NORTH: u8 = 0;
const EAST: u8 = 1;
const SOUTH: u8 = 2;
const WEST: u8 = 3;
/// The engine's `wallmounted`.
const ON_NORTH_WALL: u8 = 4;

#[derive(Debug)]
pub struct Building {
    pub is_flat: bool,
    pub walls: Material,
    pub roof: Material,
    pub ridge: Material,
    pub storeys: RangeInclusive<i32>,
    pub width: RangeInclusive<i32>,
}

struct Frame {
    width: i32,
    depth: i32,
    /// Y of the ceiling of the highest storey.
    ceiling: i32,
}

impl Frame {
    fn cells(&self, margin: i32) -> impl Iterator<Item = (i32, i32)> + use<> {
        let (width, depth) = (self.width, self.depth);
        (-margin..width + margin)
            .flat_map(move |column| (-margin..depth + margin).map(move |row| (column, row)))
    }

    /// For a cell in a wall: how far along the wall it is, and the wall's length.
    fn in_wall(&self, (column, row): (i32, i32)) -> Option<(i32, i32)> {
        let is_end = |at: i32, length: i32| at == 0 || at == length - 1;
        is_end(row, self.depth)
            .then_some((column, self.width))
            .or(is_end(column, self.width).then_some((row, self.depth)))
    }
}

impl Building {
    pub(super) fn build(&self, rng: &mut Rng) -> Model {
        let (width, depth) = (rng.within(self.width.clone()), rng.within(self.width.clone()));
        let frame = Frame { width, depth, ceiling: FLOOR + STOREY * rng.within(self.storeys.clone()) };
        let mut model = Model::default();
        self.storeys(&frame, &mut model);
        if self.is_flat {
            self.flat_roof(&frame, &mut model);
        } else {
            self.gable_roof(&frame, rng.fraction() < 0.5, &mut model);
            model.put((width / 2, depth, FLOOR), &Material::role("cobble"));
        }
        model.put_facing((width / 2, depth - 1, 0), &Material::role("door"), NORTH);
        model.put_facing((width / 2, depth - 1, 1), &Material::role("door_top"), NORTH);
        for y in 0..=frame.ceiling - STOREY {
            model.put((1, 0, y), &self.walls);
            model.put_facing((1, 1, y), &Material::role("ladder"), ON_NORTH_WALL);
        }
        model
    }

    fn storeys(&self, frame: &Frame, model: &mut Model) {
        let [cobble, planks, glass] = ["cobble", "planks", "glass"].map(Material::role);
        for cell @ (column, row) in frame.cells(0) {
            for y in FLOOR..=frame.ceiling {
                let level = (y - FLOOR) % STOREY;
                let material = match frame.in_wall(cell) {
                    Some(_) if y == FLOOR => &cobble,
                    Some((along, length)) if level == 2 && along.min(length - 1 - along) % 2 == 1 => &glass,
                    Some(_) => &self.walls,
                    None if level == 0 && y < frame.ceiling => &planks,
                    None => continue,
                };
                model.put((column, row, y), material);
            }
        }
    }

    fn flat_roof(&self, frame: &Frame, model: &mut Model) {
        for cell @ (column, row) in frame.cells(0) {
            match frame.in_wall(cell) {
                Some(_) => model.put((column, row, frame.ceiling + 1), &Material::role("slate_ridge")),
                None => model.put((column, row, frame.ceiling), &self.roof),
            }
        }
    }

    fn gable_roof(&self, frame: &Frame, is_gable_in_front: bool, model: &mut Model) {
        for cell @ (column, row) in frame.cells(1) {
            let (across, span, rises) = match is_gable_in_front {
                true => (column, frame.width, [EAST, WEST]),
                false => (row, frame.depth, [SOUTH, NORTH]),
            };
            let rest = span - 1 - across;
            let y = frame.ceiling + 1 + across.min(rest);
            match across == rest {
                true => model.put((column, row, y), &self.ridge),
                false => model.put_facing((column, row, y), &self.roof, rises[usize::from(across > rest)]),
            }
            let is_inside = (0..frame.width).contains(&column) && (0..frame.depth).contains(&row);
            if is_inside && frame.in_wall(cell).is_some() {
                (frame.ceiling + 1..y).for_each(|y| model.put((column, row, y), &self.walls));
            } else if is_inside {
                // The slopes would otherwise meet only at their edges.
                model.put((column, row, y - 1), &Material::role("planks"));
            }
        }
    }
}
