//! About what each material looks like from above, in any game.

use crate::landscape::{Landscape, TERRAIN};
use crate::shape::Stack;
use crate::terrain::Column;

/// The first whose word is in a role's or a node's name counts.
const COLOURS: [(&str, u32); 22] = [
    ("lava", 0xf0_64_14),
    ("water lip", 0x46_8c_dc),
    ("snow white plaster", 0xf0_f4_f8),
    ("ice glass diamond", 0xb4_dc_f0),
    ("needles spruce", 0x23_55_32),
    ("dry_ wheat dead dune", 0xb4_a5_5a),
    ("leaves", 0x37_78_28),
    ("forest_floor litter podzol marsh", 0x5a_64_32),
    ("grass fern sedge reed vegetables green", 0x64_a5_3c),
    ("gold mese yellow", 0xf0_d2_3c),
    ("tile_ brick red desert_stone", 0xaa_55_3c),
    ("orange copper", 0xe6_8c_32),
    ("blue", 0x46_5a_c8),
    ("purple violet pink magenta", 0xaa_64_be),
    ("sand", 0xe1_d2_96),
    ("obsidian coal black", 0x28_28_2d),
    ("slate road", 0x5f_5f_64),
    ("dirt mud farmland furrow soil brown", 0x78_55_37),
    ("wood planks trunk tree stem door", 0x96_6e_41),
    ("gravel path", 0x96_8c_82),
    ("paving steel", 0xaf_af_af),
    ("", 0x87_85_82),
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
