//! Invents a house or a block, with the door in the middle of the south wall.

use super::Model;
use imagemap_base::rng::Rng;
use imagemap_building::{
    Architecture, Brief, Face, Fittings, Fixture, Form, Nodes, Pitch, Purpose, Roof, STOREY, Shell, Spot,
};
use imagemap_model::material::{Material, Palette};
use imagemap_model::outline::{Cell, stepped};
use imagemap_model::terrain::{Stack, Window};
use std::collections::HashMap;
use std::ops::RangeInclusive;

/// The ground floor takes the place of the ground's top node.
const FLOOR: i32 = -1;
const NORTH: usize = 0;

#[derive(Debug)]
pub struct Building {
    pub architecture: Architecture,
    pub storeys: RangeInclusive<i32>,
    /// Whether the legend gives them. Otherwise a real building goes by its purpose.
    pub has_own_storeys: bool,
    pub width: RangeInclusive<i32>,
}

impl Building {
    pub(super) fn build(&self, rng: &mut Rng) -> Model {
        let (architecture, mut palette) = (&self.architecture, Palette::default());
        let outline = Window::of_size((rng.within(self.width.clone()), rng.within(self.width.clone())));
        let [width, depth] = [outline.width, outline.height].map(|side| side as f32);
        let (storeys, is_flat) = (rng.within(self.storeys.clone()), architecture.form == Form::Flat);
        let pitch = Pitch { is_across: rng.fraction() < 0.25, ..Pitch::of(architecture.pitch) };
        let roof = Roof::new(
            architecture.form,
            &[vec![[0.0, 0.0], [width, 0.0], [width, depth], [0.0, depth]]],
            pitch,
        );
        let look = architecture.look(&mut palette);
        let fittings =
            Fittings { flat_roof: palette.slot(&architecture.roof), ..Fittings::new(&mut palette) };
        let shell = Shell {
            look: &look,
            fittings: &fittings,
            roof: &roof,
            purpose: if is_flat { Purpose::Flats } else { Purpose::House },
            eaves: FLOOR + STOREY * storeys,
            storey: Some(STOREY),
            shop: (is_flat && rng.fraction() < 0.5).then(|| rng.below(fittings.fascias.len())),
        };

        let (inside, door) = (outline.grown(-1), (outline.width / 2, outline.height - 1));
        let spot = |cell: Cell| match inside.has(cell.0, cell.1) {
            true => Spot::Inside,
            false if cell == door => Spot::Opening,
            false => Spot::Wall,
        };
        let brief = Brief { purpose: shell.purpose, storey: (storeys > 1).then_some(STOREY), is_low: false };
        let fixtures = HashMap::<_, _>::from_iter(imagemap_building::plan(inside, spot, brief));
        let bears_ladder = |cell: Cell| {
            (0..4).any(|side| fixtures.get(&stepped(cell, side, -1)) == Some(&Fixture::Ladder(side as u8)))
        };

        let mut model = Model::default();
        for cell @ (column, row) in outline.grown(1).cells() {
            let mut stacks = Vec::new();
            let nodes = &mut Nodes(|stack: Stack| stacks.push(stack));
            if inside.has(column, row) {
                shell.roof(cell, false, nodes);
                shell.inside(fixtures.get(&cell).copied().unwrap_or_default(), FLOOR, nodes);
            } else if outline.has(column, row) {
                shell.roof(cell, true, nodes);
                (cell == door).then(|| shell.door(NORTH, FLOOR, nodes));
                let has_view = cell != door && !bears_ladder(cell);
                shell.front(
                    cell,
                    Face { floor: FLOOR, outside: FLOOR, has_view, is_on_street: row == door.1 },
                    nodes,
                );
                nodes.put(FLOOR, fittings.foundation);
                nodes.fill(FLOOR + 1, shell.eaves - 1, look.walls);
            } else if let Some((y, material)) =
                shell.overhang(cell, (column.clamp(0, outline.width - 1), row.clamp(0, door.1)))
            {
                nodes.put(y, material);
                // The way from the street ends at the eaves.
                (cell == (door.0, door.1 + 1)).then(|| nodes.put(FLOOR, fittings.foundation));
            }
            for stack in stacks.iter().rev() {
                let material: &Material = &palette.0[usize::from(stack.material)];
                let faces = fittings.faces(stack.material) || look.roofing.stairs.contains(&stack.material);
                for at in (stack.low..=stack.high).map(|y| (column, row, i32::from(y))) {
                    if faces {
                        model.put_facing(at, material, material.param2)
                    } else {
                        model.put(at, material)
                    }
                }
            }
        }
        model
    }
}
