//! About what each material looks like from above, in any game.

use crate::model::terrain::Column;
use crate::scenery::landscape::{Landscape, TERRAIN};
use crate::scenery::shape::Stack;

/// The first whose word is in a role's or a node's name counts.
const COLOURS: [(&str, u32); 22] = [
    ("lava", 0xf06414),
    ("water lip", 0x468cdc),
    ("snow white plaster", 0xf0f4f8),
    ("ice glass diamond", 0xb4dcf0),
    ("needles spruce", 0x235532),
    ("dry_ wheat dead dune", 0xb4a55a),
    ("leaves", 0x377828),
    ("forest_floor litter podzol marsh", 0x5a6432),
    ("grass fern sedge reed vegetables green", 0x64a53c),
    ("gold mese yellow", 0xf0d23c),
    ("tile_ brick red desert_stone", 0xaa553c),
    ("orange copper", 0xe68c32),
    ("blue", 0x465ac8),
    ("purple violet pink magenta", 0xaa64be),
    ("sand", 0xe1d296),
    ("obsidian coal black", 0x28282d),
    ("slate road", 0x5f5f64),
    ("dirt mud farmland furrow soil brown", 0x785537),
    ("wood planks trunk tree stem door", 0x966e41),
    ("gravel path", 0x968c82),
    ("paving steel", 0xafafaf),
    ("", 0x878582),
];

fn named(name: &str) -> [f32; 3] {
    let found = COLOURS.iter().find(|entry| entry.0.split(' ').any(|word| name.contains(word)));
    let [_, red, green, blue] = found.map_or(0, |entry| entry.1).to_be_bytes();
    [red, green, blue].map(f32::from)
}

fn blend(own: [f32; 3], other: [f32; 3], share: f32) -> [f32; 3] {
    [0, 1, 2].map(|channel| own[channel] + (other[channel] - own[channel]) * share.min(1.0))
}

/// The colours of one landscape.
pub struct Colours<'a> {
    landscape: &'a Landscape,
    /// By stratum.
    materials: Vec<[f32; 3]>,
    /// Of trees, buildings and crops.
    scenery: [[f32; 3]; 3],
}

impl Colours<'_> {
    pub fn new(landscape: &Landscape) -> Colours<'_> {
        let materials = TERRAIN.iter().chain(&landscape.materials.0).map(|material| named(&material.name));
        Colours {
            landscape,
            materials: materials.collect(),
            scenery: ["leaves", "tile_roof", "wheat"].map(named),
        }
    }

    /// With the height of its top. Without the `stacks` that stand on it, it is tinted by what they would be.
    pub fn of_column(&self, column: Column, stacks: Option<&[Stack]>) -> ([f32; 3], i32) {
        let [_, water, surface, ..] = self.landscape.strata(column).map(|stratum| self.materials[stratum.0]);
        if column.depth > 0 {
            return (
                water.map(|channel| channel * (1.15 - 0.09 * f32::from(column.depth.min(40)).sqrt())),
                column.top(),
            );
        }
        let look = self.landscape.look(column).filter(|_| self.landscape.is_decorated);
        match (stacks.and_then(|stacks| stacks.iter().max_by_key(|stack| stack.high)), look) {
            (Some(stack), _) => {
                let (colour, top) =
                    (self.materials[TERRAIN.len() + usize::from(stack.material)], i32::from(stack.high));
                // A flower hides little of the ground, and at full height trees would hide the hills.
                (
                    blend(surface, colour, if top == column.top() + 1 { 0.5 } else { 1.0 }),
                    column.top() + (top - column.top()) / 4,
                )
            }
            (None, Some(look)) if stacks.is_none() => {
                let shares =
                    [look.trees.total() * 12.0, look.buildings.total() * 0.4, look.crops.total() * 0.7];
                (
                    self.scenery
                        .iter()
                        .zip(shares)
                        .fold(surface, |own, (other, share)| blend(own, *other, share)),
                    column.top(),
                )
            }
            _ => (surface, column.top()),
        }
    }
}
