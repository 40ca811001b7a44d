//! What a town is made of, as its legend has it.

use imagemap_base::names::slug;
use imagemap_base::rng::{Mix, Purpose, Rng};
use imagemap_building::{Fittings, Form, Front, Look, ON_WALL, Roofing, Tower};
use imagemap_model::material::{Material, Palette, Slot};
use imagemap_scenery::legend::{self, Legend, NO_CLASS};
use imagemap_scenery::shape::{Recipe, Shape};
use std::collections::HashMap;
use std::ops::RangeInclusive;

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
const ROOFS: [(&str, [u8; 3], &str); 5] = [
    ("roof_tiles tile tiles", [200, 90, 60], "tile_roof"),
    ("wood thatch", [100, 65, 35], "wood_roof"),
    ("slate stone metal concrete eternit", [110, 110, 115], "slate_roof"),
    ("tar_paper asphalt_shingle", [40, 40, 45], "dark_roof"),
    ("copper", [90, 160, 130], "copper_roof"),
];

/// The engine's `wallmounted`, for what stands on something.
const ON_FLOOR: u8 = 1;
/// The roles that street furniture is made of.
const STREET_ROLES: &str =
    "post fence stone_post white_brick stone_brick glass paving paving_slab plank_slab planks steel sand
    hanging_lamp red_wool green_wool yellow_wool blue_wool";

/// One of a legend's buildings.
#[derive(Clone)]
pub struct Style {
    pub look: Look,
    pub form: Form,
    pub pitch: f32,
    pub storeys: Option<RangeInclusive<i32>>,
    pub towers: Vec<Tower>,
    pub spire: (Form, Roofing),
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
    /// The traits that each class of buildings suits, and its shapes. The first that suits counts.
    offers: Vec<(Vec<&'static str>, Mix)>,
    /// By shape.
    styles: Vec<Style>,
    plain: Style,
    pub walls: Vec<Offer<Slot>>,
    pub roofs: Vec<Offer<Roofing>>,
    /// Broadleaved and needleleaved.
    trees: [(Mix, HashMap<usize, Vec<Shape>>); 2],
    /// The rows of seats in a stadium.
    pub stands: Roofing,
    /// All that the slots stand for.
    pub materials: Palette,
    pub fittings: Fittings,
    street: Vec<(&'static str, Slot)>,
    pub air: Slot,
    pub water: Slot,
    pub lamp: Slot,
    pub lantern: Slot,
    pub rail: Slot,
    pub steel: Slot,
    pub marking: Slot,
    pub bridge: Slot,
    pub wall: Slot,
    pub hedge: Slot,
    pub fence: Slot,
    pub planks: Slot,
    pub stairs: [Slot; 4],
    pub signs: [Slot; 4],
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
        let mut parts = legend.take_town_parts();
        // A user's own choice counts before any other, and then the later class.
        parts.sort_by_key(|class| class.has_own_buildings);
        let for_buildings =
            parts.iter().rev().filter(|class| !class.suits.is_empty() && class.look.buildings.total() > 0.0);
        let offers = for_buildings.map(|class| (class.suits.clone(), class.look.buildings.clone())).collect();
        let parts: HashMap<_, _> =
            parts.into_iter().map(|class| (slug(&class.look.name), class.look)).collect();
        for look in legend.classes.iter_mut().map(|class| &mut class.look).chain([&mut legend.countryside]) {
            (look.street, look.buildings) = (None, Mix::default());
        }
        let Legend { materials, recipes, classes, countryside, .. } = legend;
        let (plaster, roofing) = (
            materials.slot(&Material::role("plaster")),
            Roofing::of(&Material::role("tile_roof"), materials),
        );
        let plain = Style {
            look: Look {
                front: Front::Plain,
                walls: plaster,
                trim: plaster,
                plinth: plaster,
                roofing,
                chimney: None,
            },
            form: Form::Gabled,
            pitch: 1.0,
            storeys: None,
            towers: Vec::new(),
            spire: (Form::Spire, roofing),
        };
        let style = |recipe: &Recipe| match recipe {
            Recipe::Building(building) => {
                let architecture = &building.architecture;
                Style {
                    look: architecture.look(materials),
                    form: architecture.form,
                    pitch: architecture.pitch,
                    storeys: building.has_own_storeys.then(|| building.storeys.clone()),
                    towers: architecture.towers.clone(),
                    spire: (architecture.spire, Roofing::of(&architecture.spire_roof, materials)),
                }
            }
            _ => plain.clone(),
        };
        let styles = recipes.iter().map(style).collect();
        let trees = ["broadleaved_tree", "needleleaved_tree"].map(|name| {
            let mix = parts.get(name).map(|look| look.trees.clone()).unwrap_or_default();
            let grow = |shape: usize| {
                (shape, recipes[shape].shapes(Rng::at(seed, Purpose::Shape, (shape as i32, 0)), materials))
            };
            let shapes = mix.choices().map(grow).collect();
            (mix, shapes)
        });
        let paving = |look: &legend::Style| {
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
            material: Roofing::of(&Material::role(role), materials),
        });
        let [stairs, signs] = [("stair", [0, 1, 2, 3]), ("sign", ON_WALL)].map(|(role, param2s)| {
            param2s.map(|param2| materials.slot(&Material { param2, ..Material::role(role) }))
        });
        let [air, water, lamp, rail, steel, planks] =
            ["air", "river_water", "lamp", "rail", "steel", "planks"]
                .map(|role| materials.slot(&Material::role(role)));
        let [marking, bridge, wall, hedge, fence, foundation, floor, flat_roof] =
            ["road_marking", "bridge", "wall", "hedge", "fence", "foundation", "floor", "flat_roof"]
                .map(|name| parts.get(name).map_or(plaster, |look| look.ground));
        let fittings = Fittings { foundation, floor, flat_roof, ..Fittings::new(materials) };
        Kit {
            classes: classes
                .iter()
                .zip(1..=u8::MAX)
                .map(|(class, number)| (slug(&class.look.name), number))
                .collect(),
            street: STREET_ROLES
                .split_whitespace()
                .map(|role| (role, materials.slot(&Material::role(role))))
                .collect(),
            lantern: materials.slot(&Material { param2: ON_FLOOR, ..Material::role("street_lamp") }),
            stands: Roofing { block: flat_roof, slab: fittings.parapet, stairs },
            materials: materials.clone(),
            walls: walls.into(),
            roofs: roofs.into(),
            offers,
            styles,
            plain,
            pavings,
            trees,
            fittings,
            air,
            water,
            lamp,
            rail,
            steel,
            marking,
            bridge,
            wall,
            hedge,
            fence,
            planks,
            stairs,
            signs,
        }
    }

    /// One of `STREET_ROLES`.
    pub fn role(&self, name: &str) -> Slot {
        self.street.iter().find(|entry| entry.0 == name).expect("it is listed").1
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
        let styles = self.styles.iter().flat_map(|style| [style.look.roofing, style.spire.1]);
        self.roofs.iter().map(|offer| offer.material).chain(styles).chain([self.stands])
    }

    /// `name` is a slug.
    pub fn class(&self, name: &str) -> u8 {
        self.classes.get(name).copied().unwrap_or(NO_CLASS)
    }

    pub fn style(&self, traits: &[&str], rng: &mut Rng) -> &Style {
        let offer = self.offers.iter().find(|offer| offer.0.iter().all(|wanted| traits.contains(wanted)));
        offer
            .and_then(|offer| offer.1.among(rng.fraction()))
            .map_or(&self.plain, |shape| &self.styles[usize::from(shape)])
    }

    pub fn tree(&self, has_needles: bool, rng: &mut Rng) -> Option<&Shape> {
        let (mix, shapes) = &self.trees[usize::from(has_needles)];
        let variants = &shapes[&usize::from(mix.among(rng.fraction())?)];
        variants.get(rng.below(variants.len()))
    }
}
