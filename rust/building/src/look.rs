//! What a building is made of: as a legend has it, and as slots of a palette.

use crate::roof::Form;
use imagemap_model::material::{Material, Palette, Slot};

/// The engine's `wallmounted`, for what hangs on a wall to the north, east, south and west.
pub const ON_WALL: [u8; 4] = [4, 2, 5, 3];
/// The engine's `facedir` for a node that is upside down.
const UPSIDE_DOWN: u8 = 20;
/// The stairs of a roof, and the whole node of the same stuff.
const ROOF_BLOCKS: [(&str, &str); 6] = [
    ("tile_roof", "tile"),
    ("wood_roof", "shingle"),
    ("slate_roof", "stone_brick"),
    ("clay_roof", "clay_tile"),
    ("dark_roof", "dark_tile"),
    ("copper_roof", "copper"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Front {
    Plain,
    /// With trim at each floor.
    Banded,
    Timber,
    Balconies,
    /// A curtain wall.
    Glass,
    Battlements,
    /// With trim between the windows, from the ground to the eaves.
    Columns,
}

/// A tower that a real building gets if none of its parts is mapped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tower {
    /// At its western end.
    End,
    Middle,
    Corners,
    Minaret,
    Dome,
}

#[derive(Clone, Debug)]
pub struct Architecture {
    pub form: Form,
    pub front: Front,
    pub walls: Material,
    pub trim: Material,
    pub plinth: Material,
    pub roof: Material,
    pub ridge: Material,
    /// Rise over run.
    pub pitch: f32,
    pub chimney: Option<Material>,
    pub towers: Vec<Tower>,
    /// The form and the material of the towers' roofs.
    pub spire: Form,
    pub spire_roof: Material,
}

fn facing(material: &Material, param2s: [u8; 4], palette: &mut Palette) -> [Slot; 4] {
    param2s.map(|param2| palette.slot(&Material { param2, ..material.clone() }))
}

#[derive(Clone, Copy, PartialEq)]
pub struct Roofing {
    pub block: Slot,
    pub slab: Slot,
    /// By the side that they rise to.
    pub stairs: [Slot; 4],
}

impl Roofing {
    fn new(roof: &Material, ridge: &Material, palette: &mut Palette) -> Roofing {
        let known = ROOF_BLOCKS.iter().find(|entry| entry.0 == roof.name);
        Roofing {
            block: palette.slot(&known.map_or(roof.clone(), |entry| Material::role(entry.1))),
            slab: palette.slot(ridge),
            stairs: facing(roof, [0, 1, 2, 3], palette),
        }
    }

    /// With the ridge that goes with it, if it is a role.
    pub fn of(roof: &Material, palette: &mut Palette) -> Roofing {
        let is_role = ROOF_BLOCKS.iter().any(|entry| entry.0 == roof.name);
        let ridge =
            if is_role { Material::named(&roof.name.replace("_roof", "_ridge")) } else { roof.clone() };
        Roofing::new(roof, &ridge, palette)
    }

    pub fn has(&self, material: Slot) -> bool {
        [self.block, self.slab].contains(&material) || self.stairs.contains(&material)
    }
}

#[derive(Clone, Copy)]
pub struct Look {
    pub front: Front,
    pub walls: Slot,
    pub trim: Slot,
    pub plinth: Slot,
    pub roofing: Roofing,
    pub chimney: Option<Slot>,
}

impl Look {
    /// Trim and a plinth that were like the old walls are like the new.
    pub fn with_walls(self, walls: Slot) -> Look {
        let [trim, plinth] =
            [self.trim, self.plinth].map(|part| if part == self.walls { walls } else { part });
        Look { walls, trim, plinth, ..self }
    }
}

impl Architecture {
    /// A flat roof's node is one of the fittings. The roofing is then for a part that is known to slope.
    pub fn look(&self, palette: &mut Palette) -> Look {
        let [walls, trim, plinth] =
            [&self.walls, &self.trim, &self.plinth].map(|material| palette.slot(material));
        let roofing = match self.form {
            Form::Flat => Roofing::of(&Material::role("tile_roof"), palette),
            _ => Roofing::new(&self.roof, &self.ridge, palette),
        };
        Look {
            front: self.front,
            walls,
            trim,
            plinth,
            roofing,
            chimney: self.chimney.as_ref().map(|material| palette.slot(material)),
        }
    }
}

/// What all buildings have alike. An array of four holds a node's north, east, south and west facings.
pub struct Fittings {
    pub air: Slot,
    pub foundation: Slot,
    pub floor: Slot,
    pub flat_roof: Slot,
    pub parapet: Slot,
    pub partition: Slot,
    pub window: Slot,
    pub glass: Slot,
    pub railing: Slot,
    pub chain: Slot,
    pub lamp: Slot,
    pub desk: Slot,
    pub counter: Slot,
    pub altar: Slot,
    pub hay: Slot,
    /// The boards over shop windows.
    pub fascias: [Slot; 4],
    pub doors: [Slot; 4],
    pub door_tops: [Slot; 4],
    pub ladders: [Slot; 4],
    pub stairs: [Slot; 4],
    pub seats: [Slot; 4],
    pub bed_feet: [Slot; 4],
    pub bed_heads: [Slot; 4],
}

impl Fittings {
    pub fn new(palette: &mut Palette) -> Fittings {
        let [doors, door_tops, stairs, seats, bed_feet, bed_heads] =
            ["door", "door_top", "wood_stair", "seat", "bed_foot", "bed_head"]
                .map(|role| facing(&Material::role(role), [0, 1, 2, 3], palette));
        let ladders = facing(&Material::role("ladder"), ON_WALL, palette);
        let desk = palette.slot(&Material { param2: UPSIDE_DOWN, ..Material::role("desk") });
        let mut slot = |role| palette.slot(&Material::role(role));
        Fittings {
            air: slot("air"),
            foundation: slot("cobble"),
            floor: slot("planks"),
            flat_roof: slot("concrete"),
            parapet: slot("paving_slab"),
            partition: slot("plaster"),
            window: slot("window"),
            glass: slot("glass"),
            railing: slot("white_fence"),
            chain: slot("post"),
            lamp: slot("hanging_lamp"),
            desk,
            counter: slot("pale_planks"),
            altar: slot("white_brick"),
            hay: slot("hay"),
            fascias: ["green_wool", "brown_wool", "red_planks", "timber"].map(slot),
            doors,
            door_tops,
            ladders,
            stairs,
            seats,
            bed_feet,
            bed_heads,
        }
    }

    /// Whether a node has a front, which must turn with its building.
    pub fn faces(&self, material: Slot) -> bool {
        let Fittings { doors, door_tops, ladders, stairs, seats, bed_feet, bed_heads, .. } = self;
        [doors, door_tops, ladders, stairs, seats, bed_feet, bed_heads]
            .iter()
            .any(|all| all.contains(&material))
    }
}
