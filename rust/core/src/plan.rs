//! What a list of maps wants in a mapblock. It depends on nothing but the list and the position.

use crate::geometry::{Area, BLOCK, Pos};
use crate::landscape::{LIQUIDS, ROLES, Role, Soil, strata};
use crate::map::Map;
use crate::mask::Mask;
use crate::store::atlas::{Atlas, Sheet};
use crate::terrain::Cover;
use std::ops::Range;

/// The owner of the stone that goes on down under maps in a singlenode world.
const FOUNDATION: i64 = 0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// By `Role`. They do not overlap.
    pub roles: [Mask; ROLES.len()],
    pub owned: Mask,
    /// Counted as owned, but with no role, because the stored terrain is damaged.
    pub unknown: Mask,
    /// Not owned, and a map's water would spill into it.
    pub beside_water: Mask,
    /// Not owned, and a liquid in it would flow into a map's air.
    pub beside_air: Mask,
    owners: Vec<(i64, Mask)>,
}

impl Plan {
    fn owned_by(&self, id: i64) -> Mask {
        self.owners.iter().find(|owner| owner.0 == id).map_or(Mask::EMPTY, |owner| owner.1)
    }

    pub fn is_solid(&self) -> bool {
        self.owned - self.roles[Role::Air as usize] - liquid(&self.roles) == Mask::FULL
    }

    /// The nodes that have another owner or another role in the other plan.
    pub fn differences(&self, other: &Plan) -> Mask {
        let owners = self
            .owners
            .iter()
            .chain(&other.owners)
            .map(|owner| self.owned_by(owner.0) ^ other.owned_by(owner.0));
        let roles = self.roles.iter().zip(&other.roles).map(|(&mine, &theirs)| mine ^ theirs);
        owners.chain(roles).fold(Mask::EMPTY, |all, more| all | more)
    }
}

fn liquid(roles: &[Mask; ROLES.len()]) -> Mask {
    LIQUIDS.iter().fold(Mask::EMPTY, |all, &role| all | roles[role as usize])
}

/// The columns of a list of maps over an area, from which each of its blocks can be planned.
pub struct Scene {
    /// The latest map first.
    layers: Vec<Layer>,
    founded: bool,
}

struct Layer {
    id: i64,
    sealevel: i32,
    soil: Soil,
    owned: Area,
    sheet: Sheet,
}

/// A block's columns and those around it. Bit 0 is the node under the block, and bit 16 its top.
type Surroundings = [[u32; 18]; 18];

/// The bits for `lowest` and above, when bit 0 is at `base`.
fn from(lowest: i32, base: i32) -> u32 {
    (u32::MAX << (lowest - base).clamp(0, 17)) & 0x1ffff
}

fn inside(bits: impl Fn(usize, usize) -> u32) -> Mask {
    Mask(std::array::from_fn(|z| std::array::from_fn(|x| (bits(z + 1, x + 1) >> 1) as u16)))
}

fn beside(nodes: &Surroundings, z: usize, x: usize) -> u32 {
    nodes[z - 1][x] | nodes[z + 1][x] | nodes[z][x - 1] | nodes[z][x + 1]
}

impl Scene {
    /// `founded` is whether stone goes on down under each map.
    pub fn new(maps: &[Map], area: Area, founded: bool, atlas: &mut Atlas) -> Scene {
        let near = maps.iter().rev().filter(|map| map.reach(founded).overlap(area).is_some());
        let layer = |map: &Map| Layer {
            id: map.id,
            sealevel: map.sealevel,
            soil: if map.place.is_some() { Soil::Thin } else { Soil::Painted },
            owned: map.owned(),
            sheet: atlas.sheet(map, area.grown(1)),
        };
        Scene { layers: near.map(layer).collect(), founded }
    }

    /// Y of the highest node in the area that any map fills with something other than air.
    pub fn skyline(&self) -> i32 {
        self.layers
            .iter()
            .flat_map(|layer| layer.sheet.columns().map(|column| layer.sealevel + column.top()))
            .max()
            .unwrap_or(i32::MIN)
    }

    /// Whether the top node of any water is at one of these heights.
    pub fn has_water_surface_in(&self, heights: Range<i32>) -> bool {
        self.layers.iter().any(|layer| {
            layer
                .sheet
                .columns()
                .any(|column| column.depth > 0 && heights.contains(&(layer.sealevel + column.top())))
        })
    }

    pub fn plan(&self, block: Pos) -> Plan {
        let mut plan = Plan::default();
        let (mut covered, mut foundation) = (Surroundings::default(), Surroundings::default());
        for layer in &self.layers {
            let (roles, unknown) = layer.claim(block, &mut covered, &mut foundation);
            let mut mine = roles.each_ref().map(|nodes| inside(|z, x| nodes[z][x]));
            // The rim of a later map may lie in this one.
            let plugs = liquid(&mine) & plan.beside_air | mine[Role::Air as usize] & plan.beside_water;
            mine = mine.map(|nodes| nodes - plugs);
            mine[Role::Stone as usize] |= plugs;
            plan.add(layer.id, mine, inside(|z, x| unknown[z][x]));

            for water in LIQUIDS.map(|role| &roles[role as usize]) {
                plan.beside_water |= inside(|z, x| beside(water, z, x));
            }
            let air = &roles[Role::Air as usize];
            plan.beside_air |= inside(|z, x| beside(air, z, x) | air[z][x] << 1);
        }
        if self.founded {
            let mut roles = [Mask::EMPTY; ROLES.len()];
            roles[Role::Stone as usize] = inside(|z, x| foundation[z][x] & !covered[z][x]);
            plan.add(FOUNDATION, roles, Mask::EMPTY);
        }
        Plan {
            beside_water: plan.beside_water - plan.owned,
            beside_air: plan.beside_air - plan.owned,
            ..plan
        }
    }
}

impl Plan {
    fn add(&mut self, owner: i64, roles: [Mask; ROLES.len()], unknown: Mask) {
        let mut owned = unknown;
        for (all, more) in self.roles.iter_mut().zip(roles) {
            *all |= more;
            owned |= more;
        }
        self.unknown |= unknown;
        self.owned |= owned;
        if !owned.is_empty() {
            self.owners.push((owner, owned));
        }
    }
}

impl Layer {
    /// Takes what later maps have not `covered`. Returns it by role, and what cannot be read.
    fn claim(
        &self,
        block: Pos,
        covered: &mut Surroundings,
        foundation: &mut Surroundings,
    ) -> ([Surroundings; ROLES.len()], Surroundings) {
        let (mut roles, mut unknown) = ([Surroundings::default(); ROLES.len()], Surroundings::default());
        let base = block.y - 1;
        let not_below = from(self.owned.min.y, base);
        let span = not_below & !from(self.owned.max.y + 1, base);
        for z in 0..BLOCK as usize + 2 {
            for x in 0..BLOCK as usize + 2 {
                let mut left = span & !covered[z][x];
                match self.sheet.at(block.x - 1 + x as i32, block.z - 1 + z as i32) {
                    Some(column) if column.cover == Cover::Absent => continue,
                    Some(column) => {
                        for (role, lowest) in strata(column, self.soil) {
                            let stratum = left & from(self.sealevel + lowest, base);
                            roles[role as usize][z][x] |= stratum;
                            left &= !stratum;
                        }
                        foundation[z][x] |= !not_below;
                    }
                    None => unknown[z][x] = left,
                }
                covered[z][x] |= span;
            }
        }
        (roles, unknown)
    }
}
