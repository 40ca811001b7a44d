//! What a town is made of, as its legend has it.

use imagemap_base::names::slug;
use imagemap_base::rng::{Mix, Purpose, Rng};
use imagemap_model::material::{Material, Palette, Slot};
use imagemap_scenery::legend::{Legend, NO_CLASS, Style};
use imagemap_scenery::shape::{Recipe, Shape};
use std::collections::HashMap;

/// The engine's `wallmounted`, for what hangs on a wall to the north, east, south and west.
const ON_WALL: [u8; 4] = [4, 2, 5, 3];

/// What a building's tags can ask for: words for a material, its colour, and its role.
const WALLS: [(&str, [u8; 3], &str); 8] = [
    ("plaster", [235, 235, 230], "plaster"),
    ("sandstone limestone", [240, 225, 170], "cream_plaster"),
    ("", [225, 165, 125], "ochre_plaster"),
    ("brick", [165, 55, 45], "brick"),
    ("wood timber_framing", [125, 85, 45], "planks"),
    ("stone granite", [85, 85, 85], "stone_brick"),
    ("concrete metal steel", [165, 165, 165], "concrete"),
    ("glass mirror", [110, 170, 220], "glass"),
];
const ROOFS: [(&str, [u8; 3], &str); 3] = [
    ("roof_tiles tile tiles", [200, 90, 60], "tile_roof"),
    ("wood thatch", [100, 65, 35], "wood_roof"),
    ("slate stone metal concrete eternit", [110, 110, 115], "slate_roof"),
];

/// The blocks and the slabs of a sloping roof.
pub type Roofing = [Slot; 2];

#[derive(Clone, Copy)]
pub struct Architecture {
    pub walls: Slot,
    pub roofing: Roofing,
    pub is_flat: bool,
}

/// A material that tags can ask for.
pub struct Offer<T> {
    pub words: &'static str,
    pub colour: [u8; 3],
    pub material: T,
}

/// The materials that a town is built of. An array of four holds a node's north, east, south and west facings.
pub struct Kit {
    classes: HashMap<String, u8>,
    /// By class: its top node, and the slab that eases a rise in it.
    pub pavings: Vec<[Slot; 2]>,
    styles: HashMap<String, (Mix, Vec<Architecture>)>,
    pub walls: Vec<Offer<Slot>>,
    pub roofs: Vec<Offer<Roofing>>,
    /// Broadleaved and needleleaved.
    trees: [(Mix, HashMap<usize, Vec<Shape>>); 2],
    plain: Architecture,
    /// The rows of seats in a stadium.
    pub stands: Roofing,
    /// All that the slots stand for.
    pub materials: Palette,
    pub air: Slot,
    pub water: Slot,
    pub glass: Slot,
    pub lamp: Slot,
    pub rail: Slot,
    pub marking: Slot,
    pub bridge: Slot,
    pub wall: Slot,
    pub hedge: Slot,
    pub fence: Slot,
    pub foundation: Slot,
    pub floor: Slot,
    pub flat_roof: Slot,
    pub parapet: Slot,
    pub signboard: Slot,
    pub stairs: [Slot; 4],
    pub doors: [Slot; 4],
    pub door_tops: [Slot; 4],
    pub ladders: [Slot; 4],
    pub signs: [Slot; 4],
}

/// A roof's block and slab. Stairs only suit a roof that runs with the grid, so none are used.
fn roofing(roof: &Material) -> [Material; 2] {
    match &*roof.name {
        "tile_roof" => ["tile", "tile_ridge"].map(Material::role),
        "wood_roof" => ["shingle", "wood_ridge"].map(Material::role),
        "slate_roof" => ["stone_brick", "slate_ridge"].map(Material::role),
        _ => [roof.clone(), roof.clone()],
    }
}

fn slab(paving: &Material) -> Material {
    Material::role(match &*paving.name {
        "road" => "road_slab",
        "paving" => "paving_slab",
        "planks" => "plank_slab",
        _ => "cobble_slab",
    })
}

impl Kit {
    /// Takes the classes that are no ground out of the legend, with all that would invent streets and buildings.
    pub fn take_from(legend: &mut Legend, seed: u64) -> Kit {
        let parts: HashMap<_, _> =
            legend.take_town_parts().into_iter().map(|look| (slug(&look.name), look)).collect();
        for look in legend.classes.iter_mut().map(|class| &mut class.look).chain([&mut legend.countryside]) {
            (look.street, look.buildings) = (None, Mix::default());
        }
        let Legend { materials, recipes, classes, countryside, .. } = legend;
        let plain_roofing = roofing(&Material::role("tile_roof")).map(|material| materials.slot(&material));
        let plain = Architecture {
            walls: materials.slot(&Material::role("plaster")),
            roofing: plain_roofing,
            is_flat: false,
        };
        // In the legend's order, so that the slots are the same each time.
        let styles: Vec<_> = recipes
            .iter()
            .map(|recipe| match recipe {
                Recipe::Building(building) => Architecture {
                    walls: materials.slot(&building.walls),
                    roofing: if building.is_flat {
                        plain_roofing
                    } else {
                        roofing(&building.roof).map(|material| materials.slot(&material))
                    },
                    is_flat: building.is_flat,
                },
                _ => plain,
            })
            .collect();
        let trees = ["broadleaved_tree", "needleleaved_tree"].map(|name| {
            let mix = parts.get(name).map(|look| look.trees.clone()).unwrap_or_default();
            let grow = |shape: usize| {
                (shape, recipes[shape].shapes(Rng::at(seed, Purpose::Shape, (shape as i32, 0)), materials))
            };
            let shapes = mix.choices().map(grow).collect();
            (mix, shapes)
        });
        let paving = |look: &Style| {
            [look.ground, materials.slot(&slab(&materials.0[usize::from(look.ground)].clone()))]
        };
        let pavings =
            [&*countryside].into_iter().chain(classes.iter().map(|class| &class.look)).map(paving).collect();
        let walls = WALLS.map(|(words, colour, role)| Offer {
            words,
            colour,
            material: materials.slot(&Material::role(role)),
        });
        let roofs = ROOFS.map(|(words, colour, role)| Offer {
            words,
            colour,
            material: roofing(&Material::role(role)).map(|material| materials.slot(&material)),
        });
        let mut facing = |role, param2s: [u8; 4]| {
            param2s.map(|param2| materials.slot(&Material { param2, ..Material::role(role) }))
        };
        let [stairs, doors, door_tops] = ["stair", "door", "door_top"].map(|role| facing(role, [0, 1, 2, 3]));
        let [ladders, signs] = ["ladder", "sign"].map(|role| facing(role, ON_WALL));
        let [air, water, glass, lamp, rail, parapet, signboard] =
            ["air", "river_water", "glass", "lamp", "rail", "paving_slab", "planks"]
                .map(|role| materials.slot(&Material::role(role)));
        let [marking, bridge, wall, hedge, fence, foundation, floor, flat_roof] =
            ["road_marking", "bridge", "wall", "hedge", "fence", "foundation", "floor", "flat_roof"]
                .map(|name| parts.get(name).map_or(plain.walls, |look| look.ground));
        Kit {
            classes: classes
                .iter()
                .zip(1..=u8::MAX)
                .map(|(class, number)| (slug(&class.look.name), number))
                .collect(),
            styles: parts.into_iter().map(|(name, look)| (name, (look.buildings, styles.clone()))).collect(),
            walls: walls.into(),
            roofs: roofs.into(),
            pavings,
            trees,
            plain,
            stands: [flat_roof, parapet],
            materials: materials.clone(),
            air,
            water,
            glass,
            lamp,
            rail,
            marking,
            bridge,
            wall,
            hedge,
            fence,
            foundation,
            floor,
            flat_roof,
            parapet,
            signboard,
            stairs,
            doors,
            door_tops,
            ladders,
            signs,
        }
    }

    /// The walls that `building:material` asks for with this word.
    pub fn walls_of(&self, word: &str) -> Option<Slot> {
        self.walls
            .iter()
            .find(|offer| offer.words.split(' ').any(|offered| offered == word))
            .map(|offer| offer.material)
    }

    /// Each roofing that a building can have.
    pub fn roofings(&self) -> impl Iterator<Item = Roofing> {
        let styles = self.styles.values().take(1).flat_map(|styles| &styles.1).map(|style| style.roofing);
        self.roofs.iter().map(|offer| offer.material).chain(styles).chain([self.stands])
    }

    /// `name` is a slug.
    pub fn class(&self, name: &str) -> u8 {
        self.classes.get(name).copied().unwrap_or(NO_CLASS)
    }

    pub fn style(&self, name: &str, rng: &mut Rng) -> Architecture {
        let chosen = self
            .styles
            .get(name)
            .and_then(|(mix, styles)| Some(styles[usize::from(mix.among(rng.fraction())?)]));
        chosen.unwrap_or(self.plain)
    }

    pub fn tree(&self, has_needles: bool, rng: &mut Rng) -> Option<&Shape> {
        let (mix, shapes) = &self.trees[usize::from(has_needles)];
        let variants = &shapes[&usize::from(mix.among(rng.fraction())?)];
        variants.get(rng.below(variants.len()))
    }
}
