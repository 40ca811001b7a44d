//! What a pack says about its map. `pack/archive.lua` declares the same.

use super::Packer;
use super::region::Slots;
use crate::preview::chart::Layer;
use imagemap_base::geometry::{Area, ChunkGrid, Pos, pos};
use imagemap_maps::daylight::{Lamp, Optics};
use imagemap_maps::plan::SEA_LAYERS;
use imagemap_model::earth::{Bearings, unwrapped};
use imagemap_model::map::{Map, Mark, Place};
use imagemap_model::material::Material;
use imagemap_model::terrain::Window;
use imagemap_scenery::landscape::{Landscape, StoredNames};
use serde::Serialize;

/// Between the points whose latitude and longitude are kept, each way.
const KNOT_STEPS: i32 = 32;

/// Squares that are the engine's usual chunks, row by row from the south-west.
#[derive(Clone, Copy, Serialize)]
pub struct Regions {
    x: i32,
    z: i32,
    side: i32,
    across: i32,
    down: i32,
}

impl Regions {
    pub fn around(map: &Map) -> Regions {
        let [first, last] =
            [map.reach(false).min, map.reach(false).max].map(|corner| ChunkGrid::usual().chunk_at(corner));
        let (side, size) = (first.size().x, first.joined(last).size());
        Regions { x: first.min.x, z: first.min.z, side, across: size.x / side, down: size.z / side }
    }

    pub fn count(self) -> u32 {
        (self.across * self.down) as u32
    }

    /// Their numbers, in squares of up to `widest` a side. A small map has smaller ones, so that each core gets some.
    pub fn squares(self, widest: i32) -> Vec<Vec<u32>> {
        let side = (self.across.max(self.down) / 3 + 1).min(widest);
        let all = Window::of_size((self.across, self.down));
        all.parts(side).map(|square| square.cells().map(|(x, z)| all.index(x, z) as u32).collect()).collect()
    }

    /// Its heights mean nothing.
    pub fn area(self, number: u32) -> Area {
        let min = pos(
            self.x + number as i32 % self.across * self.side,
            0,
            self.z + number as i32 / self.across * self.side,
        );
        Area { min, max: pos(min.x + self.side - 1, 0, min.z + self.side - 1) }
    }
}

#[derive(Serialize)]
struct RealPlace {
    trim: f64,
    scale: f64,
    vscale: f64,
    /// Latitudes and longitudes, row by row from the north-west corner to the south-east one.
    knots: Option<Vec<[f64; 2]>>,
}

/// What the stored daylight holds for.
#[derive(Serialize)]
struct Light {
    sealevel: i32,
    /// By material.
    optics: Vec<Option<Optics>>,
    lamps: Vec<Option<Lamp>>,
}

/// Heights count from the sea's surface.
#[derive(Serialize)]
pub struct Manifest<'a> {
    name: &'a str,
    bounds: Area,
    owned: [i32; 2],
    arrival: Pos,
    yaw: Option<u16>,
    sealevel: Option<i32>,
    is_decorated: bool,
    has_sea: bool,
    sea: Vec<(String, i32)>,
    materials: &'a [Material],
    classes: Vec<&'a str>,
    regions: Regions,
    light: Light,
    place: Option<RealPlace>,
    gazetteer: Option<StoredNames<'a>>,
    layers: &'a [Layer],
    marks: Vec<Mark>,
    is_world: bool,
    is_lesson: bool,
}

fn knots(place: &Place, size: Pos) -> Option<Vec<[f64; 2]>> {
    let bearings = Bearings::new(place.frame.plane);
    let at = |across: i32, down: i32| {
        let [column, row] = [(across, size.x), (down, size.z)]
            .map(|(step, all)| f64::from(step) * f64::from(all) / f64::from(KNOT_STEPS));
        bearings.to_degrees(place.frame.metres((column, row)))
    };
    let middle = at(KNOT_STEPS / 2, KNOT_STEPS / 2)?;
    let points = (0..=KNOT_STEPS).flat_map(|down| (0..=KNOT_STEPS).map(move |across| (across, down)));
    points
        .map(|(across, down)| at(across, down).map(|point| [point.lat, unwrapped(point.lon, middle.lon)]))
        .collect()
}

impl<'a> Manifest<'a> {
    pub fn new(
        Packer { map, follows_the_world, optics, lamps, choices, .. }: Packer<'a>,
        landscape: &'a Landscape,
        slots: &'a Slots,
        (is_world, layers): (bool, &'a [Layer]),
    ) -> Manifest<'a> {
        let lowered = |node: Pos| Pos { y: node.y - map.sealevel, ..node };
        let real = |place: &Place| RealPlace {
            trim: place.trim,
            scale: place.frame.scale,
            vscale: place.vscale,
            knots: knots(place, map.bounds.size()),
        };
        Manifest {
            name: &map.name,
            bounds: Area { min: lowered(map.bounds.min), max: lowered(map.bounds.max) },
            owned: [map.owned().min, map.owned().max].map(|node| lowered(node).y),
            arrival: lowered(map.arrival),
            yaw: map.yaw,
            sealevel: (!follows_the_world).then_some(map.sealevel),
            is_decorated: landscape.is_decorated,
            has_sea: is_world,
            sea: SEA_LAYERS
                .iter()
                .rev()
                .map(|(material, depth)| (material.name.to_string(), *depth))
                .collect(),
            materials: &slots.materials,
            classes: (1..=u8::MAX).map_while(|class| landscape.class_name(class)).collect(),
            regions: Regions::around(map),
            light: Light {
                sealevel: map.sealevel,
                optics: slots.materials.iter().map(|material| optics.get(&*material.name).copied()).collect(),
                lamps: slots.materials.iter().map(|material| lamps.get(&*material.name).copied()).collect(),
            },
            place: map.place.as_ref().map(real),
            gazetteer: landscape.names(),
            layers,
            marks: map.marks.iter().map(|mark| Mark { feet: lowered(mark.feet), ..mark.clone() }).collect(),
            is_world,
            is_lesson: is_world && choices.is_lesson,
        }
    }
}
