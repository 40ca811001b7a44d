//! About what each material looks like from above, in any game.

use imagemap_model::material::Material;
use imagemap_model::terrain::Column;
use imagemap_scenery::landscape::{Landscape, TERRAIN};
use imagemap_scenery::shape::Stack;

/// The first whose word is in a role's or a node's name counts.
const COLOURS: [(&str, u32); 28] = [
    ("red_wool", 0xc82828),
    ("dark_", 0x3c3c44),
    ("lava", 0xf06414),
    ("water lip", 0x468cdc),
    ("cream", 0xe6dcaa),
    ("ochre", 0xd7a578),
    ("stone_brick setts rail", 0x6e6e6e),
    ("concrete", 0xb9b9b4),
    ("snow white plaster", 0xf0f4f8),
    ("ice glass window diamond", 0xb4dcf0),
    ("needles spruce", 0x235532),
    ("dry_ wheat dead dune", 0xb4a55a),
    ("leaves", 0x377828),
    ("forest_floor litter podzol marsh", 0x5a6432),
    ("grass fern sedge reed vegetables green", 0x64a53c),
    ("gold mese yellow", 0xf0d23c),
    ("tile clay_ brick red desert_stone", 0xaa553c),
    ("orange copper", 0xe68c32),
    ("blue", 0x465ac8),
    ("purple violet pink magenta", 0xaa64be),
    ("sand", 0xe1d296),
    ("obsidian coal black", 0x28282d),
    ("slate road", 0x5f5f64),
    ("dirt mud farmland furrow soil brown", 0x785537),
    ("wood plank timber seat shingle trunk tree stem door", 0x966e41),
    ("gravel path", 0x968c82),
    ("paving steel", 0xafafaf),
    ("", 0x878582),
];

fn named(name: &str) -> [f32; 3] {
    let found = COLOURS.iter().find(|entry| entry.0.split(' ').any(|word| name.contains(word)));
    let [_, red, green, blue] = found.map_or(0, |entry| entry.1).to_be_bytes();
    [red, green, blue].map(f32::from)
}

fn blend(colour: [f32; 3], other: [f32; 3], fraction: f32) -> [f32; 3] {
    [0, 1, 2].map(|channel| colour[channel] + (other[channel] - colour[channel]) * fraction.min(1.0))
}

/// A column as it is seen from above.
#[derive(Clone, Copy)]
pub struct Spot {
    pub colour: [f32; 3],
    /// Y of the ground or the water, and of what stands on it.
    pub ground: i32,
    pub top: i32,
    pub is_water: bool,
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

    /// Unless its `stacks` have the scenery in them, it is tinted by what that would be.
    pub fn of_column(&self, column: Column, stacks: &[Stack], has_scenery: bool) -> Spot {
        let [_, water, surface, ..] = self.landscape.strata(column).map(|stratum| self.materials[stratum.0]);
        let spot = |colour, top| Spot { colour, ground: column.top(), top, is_water: column.depth > 0 };
        let look = self.landscape.look(column).filter(|_| self.landscape.is_decorated);
        let shown = stacks.iter().filter(|stack| i32::from(stack.high) >= column.top());
        let shown =
            shown.filter(|stack| self.landscape.materials.0[usize::from(stack.material)] != Material::AIR);
        match (shown.max_by_key(|stack| stack.high), look) {
            (Some(stack), _) if column.depth == 0 || !stack.gives_way => {
                let (colour, top) =
                    (self.materials[TERRAIN.len() + usize::from(stack.material)], i32::from(stack.high));
                // A flower hides little of the ground.
                spot(
                    blend(
                        surface,
                        colour,
                        if top == column.top() + 1 && column.depth == 0 { 0.5 } else { 1.0 },
                    ),
                    top,
                )
            }
            _ if column.depth > 0 => spot(
                water.map(|channel| channel * (1.15 - 0.09 * f32::from(column.depth.min(40)).sqrt())),
                column.top(),
            ),
            (None, Some(look)) if !has_scenery => {
                let shares =
                    [look.trees.total() * 12.0, look.buildings.total() * 0.4, look.crops.total() * 0.7];
                let tint = |base, (other, fraction): (&[f32; 3], f32)| blend(base, *other, fraction);
                spot(self.scenery.iter().zip(shares).fold(surface, tint), column.top())
            }
            _ => spot(surface, column.top()),
        }
    }
}
