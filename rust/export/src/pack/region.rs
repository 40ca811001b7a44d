//! One region's entries. `pack/regions.lua` reads them.

use imagemap_base::geometry::{Area, BLOCK, Pos};
use imagemap_maps::atlas::Atlas;
use imagemap_maps::batch;
use imagemap_maps::plan::{Foundation, Scene};
use imagemap_model::map::Map;
use imagemap_model::mask::Mask;
use imagemap_model::material::{Material, Slot};
use imagemap_model::terrain::Cover;
use imagemap_scenery::landscape::{Landscape, TERRAIN};
use std::collections::HashMap;

/// The first slots stand for no material.
const MARKS: Slot = 3;
const FOOTPRINT: Slot = 0;
const BESIDE_WATER: Slot = 1;
const BESIDE_AIR: Slot = 2;
/// In place of the kind of water.
const NOT_ON_THE_MAP: u8 = 255;

/// The numbers of all the materials that a map can have.
pub struct Slots {
    pub materials: Vec<Material>,
    numbers: HashMap<Material, Slot>,
}

impl Slots {
    pub fn of(landscape: &Landscape) -> Slots {
        let marks = (0..MARKS).map(|_| Material::AIR);
        let materials: Vec<_> = marks.chain(TERRAIN.iter().chain(&landscape.materials.0).cloned()).collect();
        Slots { numbers: materials.iter().cloned().zip(0..=Slot::MAX).collect(), materials }
    }
}

/// A height from the sea's surface, as two bytes with no sign.
pub fn height(y: i32, map: &Map) -> u16 {
    (y.saturating_sub(map.sealevel).clamp(i16::MIN.into(), i16::MAX.into()) + 32768) as u16
}

/// The heights of a column of mapblocks, by which `pack/chunks.lua` decides how a chunk is lit.
pub struct Profile {
    /// From the lowest ground to the highest node.
    pub relief: [i32; 2],
    pub shade: [i32; 2],
}

/// Like things stand together, so that they compress well.
#[derive(Default)]
struct Planes {
    numbers: Vec<u16>,
    spots: Vec<u8>,
    shapes: Vec<u8>,
    lifts: Vec<u8>,
    /// Room to work in.
    cut: Vec<u8>,
}

impl Planes {
    fn add(&mut self, bottom: u16, slot: Slot, nodes: &Mask) {
        self.cut.clear();
        batch::cut(nodes, slot, &mut self.cut);
        // As numbers, which sort quickly.
        let as_number = |&[_, _, shape, x, y, z]: &[u8; 6]| u32::from_be_bytes([0, z * 16 + x, y, shape]);
        let mut boxes = Vec::from_iter(self.cut.as_chunks().0.iter().map(as_number));
        boxes.sort_unstable();
        self.numbers.extend([bottom, slot, boxes.len() as u16]);
        let mut before = 0;
        for [_, spot, y, shape] in boxes.into_iter().map(u32::to_be_bytes) {
            self.spots.push(spot - std::mem::replace(&mut before, spot));
            self.shapes.push(shape);
            self.lifts.push(y);
        }
    }

    fn add_column(&mut self, map: &Map, column: Area, slots: &Slots, atlas: &mut Atlas) -> Profile {
        let scene = Scene::new(std::slice::from_ref(map), column, Foundation::None, atlas);
        let (sheet, heights) = (atlas.window(map, column), scene.heights(column, 0));
        let grounds = sheet
            .columns()
            .filter(|spot| spot.0.cover != Cover::Absent)
            .map(|spot| map.sealevel + i32::from(spot.0.ground));
        let shade = heights.shade.map_or([i32::MAX, i32::MIN], |shade| [shade.start, shade.end - 1]);
        let relief = [grounds.min().unwrap_or(i32::MAX), heights.skyline];
        self.numbers.extend(relief.into_iter().chain(shade).map(|y| height(y, map)));

        let (floor, count) = (map.owned().min.y, self.numbers.len());
        self.numbers.push(0);
        for (block, plan) in scene.plans(column) {
            let footprint = plan.owned & Mask::of_area(block, column.with_y(floor, floor));
            let marks =
                [(FOOTPRINT, &footprint), (BESIDE_WATER, &plan.beside_water), (BESIDE_AIR, &plan.beside_air)];
            let materials = plan.fill.entries().iter().filter(|entry| entry.0 != Material::AIR);
            let materials = materials.map(|(material, nodes)| (slots.numbers[material], nodes));
            for (slot, nodes) in marks.into_iter().filter(|mark| !mark.1.is_empty()).chain(materials) {
                self.add(height(block.y, map), slot, nodes);
                self.numbers[count] += 1;
            }
        }
        Profile { relief, shade }
    }
}

/// All the boxes of a region, for each column of mapblocks from the south-west.
pub fn boxes(map: &Map, region: Area, slots: &Slots, atlas: &mut Atlas) -> (Vec<u8>, Vec<Profile>) {
    let (mut planes, mut profiles, reach) = (Planes::default(), Vec::new(), map.reach(false));
    for corner in region.blocks() {
        let column =
            Area { min: corner, max: Pos { x: corner.x + BLOCK - 1, y: 0, z: corner.z + BLOCK - 1 } };
        profiles.push(planes.add_column(map, column.with_y(reach.min.y, reach.max.y), slots, atlas));
    }
    let numbers: Vec<_> = planes.numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
    let count = (planes.spots.len() as u32).to_le_bytes();
    ([&count[..], &numbers, &planes.spots, &planes.shapes, &planes.lifts].concat(), profiles)
}

/// What `where` and `goto` need: each column's top, class and kind of water, from the south-west.
pub fn ground(map: &Map, region: Area, atlas: &mut Atlas) -> Vec<u8> {
    let sheet = atlas.window(map, region.with_y(map.bounds.min.y, map.bounds.min.y));
    let (window, mut planes) = (sheet.window, [(); 4].map(|()| Vec::new()));
    for row in (window.top..window.top + window.height).rev() {
        let mut before = 0;
        for column in
            (window.left..window.left + window.width).map(|column| sheet.at(column, row).unwrap_or_default())
        {
            let top = height(map.sealevel + column.top(), map);
            let [low, high] = top.wrapping_sub(std::mem::replace(&mut before, top)).to_le_bytes();
            let water = if column.cover == Cover::Absent { NOT_ON_THE_MAP } else { column.water as u8 };
            planes
                .iter_mut()
                .zip([low, high, column.class, water])
                .for_each(|(plane, byte)| plane.push(byte));
        }
    }
    planes.concat()
}
