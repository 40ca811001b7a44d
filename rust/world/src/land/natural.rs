//! The land as it would be without one map, for that map's apron to lead to.

use super::Land;
use super::survey::Findings;
use crate::setup::Nature;
use imagemap_base::geometry::{Area, BLOCK, Pos};
use imagemap_base::message::Result;
use imagemap_maps::apron::{Growth, Spot, Surroundings};
use imagemap_model::map::Map;
use imagemap_model::mask::Mask;
use imagemap_model::material::Material;
use imagemap_model::terrain::{Stack, Water};
use imagemap_scenery::landscape::TERRAIN;
use imagemap_store::saved::{Saved, Wetness};
use std::collections::HashMap;

/// A step of this many nodes at a map's edge is worth a note.
const CLIFF: i32 = 5;

/// Whole columns of mapblocks, as far up and down as they have been read.
#[derive(Default)]
pub struct Strip {
    blocks: HashMap<Pos, Saved>,
    pub area: Option<Area>,
}

impl Strip {
    /// Whether anything stands in its highest mapblocks.
    pub fn goes_on_up(&self) -> bool {
        let top = self.area.map(|area| area.max.block().y);
        self.blocks.iter().any(|(block, nodes)| Some(block.y) == top && !nodes.kept().is_empty())
    }
}

impl Land {
    /// Adds a survey to a strip, with the underlay in place of what maps own.
    pub fn add_to_strip(&mut self, strip: &mut Strip, findings: &Findings) -> Result<()> {
        for block in findings.area.blocks() {
            let (mut nodes, mut held) = (Saved::default(), Mask::EMPTY);
            if let Some(revision) =
                self.reached(Area::of_block(block)).map_or(Ok(None), |_| self.built_to(block))?
            {
                let underlay = self.database.underlay(block, revision)?;
                held = self.built_scene(revision, Area::of_block(block))?.plan(block).owned | underlay.plugs;
                nodes.take_from(&underlay, held);
            }
            findings.block(block).expect("it is in the area").capture(Mask::FULL - held, &mut nodes);
            strip.blocks.insert(block, nodes);
        }
        strip.area = Some(strip.area.map_or(findings.area, |area| area.joined(findings.area)));
        Ok(())
    }

    /// Notes the ground, the water and the plants of each column. Returns whether all of them have ground.
    pub fn measure_strip(&self, strip: &Strip, map: &Map, around: &mut Surroundings) -> bool {
        let Some(area) = strip.area else { return true };
        let (mut is_whole, mut slots) = (true, HashMap::new());
        let mut slot = |name: &str, param2: u8| {
            *slots
                .entry((name.to_owned(), param2))
                .or_insert_with(|| around.materials.slot(&Material { param2, ..Material::named(name) }))
        };
        for corner in area.with_y(0, 0).blocks() {
            let layers = area.layers().filter_map(|layer| {
                Some((layer.min.y, strip.blocks.get(&Pos { y: layer.min.y, ..corner })?))
            });
            let layers: Vec<_> = layers.filter(|layer| layer.1.names().next().is_some()).collect();
            for place in
                (0..BLOCK * BLOCK).map(|at| Pos { x: corner.x + at % BLOCK, y: 0, z: corner.z + at / BLOCK })
            {
                let nodes = layers.iter().flat_map(|&(bottom, block)| {
                    (bottom..bottom + BLOCK).rev().filter_map(move |y| {
                        Some((y - map.sealevel, block.get(Pos { y, ..place }.index_in_block())?))
                    })
                });
                let mut nodes = nodes.map(|(y, (node, param2))| {
                    (y, node, param2, self.setup.natures.get(&node.name).copied())
                });
                let (mut water, mut plants) = (None, Vec::<(Stack, Growth)>::new());
                let ground = nodes.find(|&(y, node, param2, nature)| {
                    match nature {
                        Some(Nature::Water | Nature::RiverWater) => {
                            water = water.or(Some((y, node.wetness != Wetness::Sea)));
                        }
                        Some(growth @ (Nature::Wood | Nature::Leaves | Nature::Plant)) if water.is_none() => {
                            plants.push((Stack::new(y, y, slot(&node.name, param2)), growth.growth()));
                        }
                        _ => {}
                    }
                    nature == Some(Nature::Ground)
                });
                let Some((ground, surface, param2, _)) = ground else {
                    is_whole = false;
                    continue;
                };
                let soil = nodes
                    .next()
                    .filter(|node| node.3 == Some(Nature::Ground))
                    .map_or(&surface.name, |node| &node.1.name);
                let (materials, (top, is_river)) =
                    (Some([slot(&surface.name, param2), slot(soil, 0)]), water.unwrap_or((ground, false)));
                around.spots.insert(map.cell_at(place), Spot { ground, top, is_river, materials });
                around.plants.remove(&map.cell_at(place));
                around.plants.extend((!plants.is_empty()).then(|| (map.cell_at(place), plants)));
            }
        }
        is_whole
    }

    /// Notes the columns of an area that other maps have, in place of the land under them.
    /// `goes_round` is whether the apron spares them. It may still reshape an apron that nobody asked for by its width.
    pub fn measure_maps(
        &mut self,
        others: &[Map],
        area: Area,
        (map, goes_round): (&Map, bool),
        around: &mut Surroundings,
    ) {
        for other in others {
            let shared = other.bounds.overlap(area.with_y(other.bounds.min.y, other.bounds.max.y));
            let Some((shared, landscape)) =
                shared.and_then(|shared| Some((shared, self.atlas.landscape(other)?)))
            else {
                continue;
            };
            let (sheet, lift) = (self.atlas.window(other, shared), other.sealevel - map.sealevel);
            let material = |stratum: usize| {
                TERRAIN.get(stratum).unwrap_or_else(|| &landscape.materials.0[stratum - TERRAIN.len()])
            };
            let has_chosen_apron = other.has_chosen_apron();
            for (x, y) in sheet.window.cells() {
                let Some(column) = sheet.at(x, y).filter(|column| column.is_present()) else { continue };
                let (cell, strata) = (
                    map.cell_at(Pos { x: other.bounds.min.x + x, y: 0, z: other.bounds.max.z - y }),
                    landscape.strata(column),
                );
                let materials = Some([2, 3].map(|layer| around.materials.slot(material(strata[layer].0))));
                let (ground, is_river) =
                    (i32::from(column.ground) + lift, matches!(column.water, Water::River | Water::Lip));
                around.spots.insert(cell, Spot { ground, top: column.top() + lift, is_river, materials });
                if goes_round && !(column.is_apron && has_chosen_apron) {
                    around.traces.maps.insert(cell);
                } else {
                    around.traces.maps.remove(&cell);
                }
                let plants =
                    sheet.stacks(x, y).iter().filter(|stack| i32::from(stack.low) > column.top()).filter_map(
                        |stack| {
                            let planned = material(TERRAIN.len() + usize::from(stack.material));
                            let growth = Nature::of_role(&planned.name)
                                .or(self.setup.natures.get(&*planned.name).copied())?
                                .growth();
                            Some((
                                Stack::new(
                                    i32::from(stack.low) + lift,
                                    i32::from(stack.high) + lift,
                                    around.materials.slot(planned),
                                ),
                                growth,
                            ))
                        },
                    );
                let plants = plants.collect();
                around.plants.insert(cell, plants);
            }
        }
    }

    /// Whether a map that has just been built ends in a wall or a drop. Land that is still to come is not known.
    pub fn has_cliff_at_edge(&mut self, map: &Map) -> Result<bool> {
        let (mut cliffs, water_level) = (0, self.setup.water_level);
        for top in self.atlas.tops_along_edge(map) {
            let is_filled = |y: i32| -> Result<Option<bool>> {
                let (node, is_known) = (Pos { y, ..top }, !self.setup.singlenode && y >= map.owned().min.y);
                let Some(revision) = self.built_to(node)?.filter(|_| is_known) else { return Ok(None) };
                let underlay = self.database.underlay(node.block(), revision)?;
                let nature = underlay
                    .get(node.index_in_block())
                    .and_then(|saved| self.setup.natures.get(&saved.0.name));
                Ok(Some(matches!(nature, Some(Nature::Ground | Nature::Water))))
            };
            let is_over_land =
                is_filled(top.y - CLIFF)?.map_or(top.y - CLIFF >= water_level, |is_filled| !is_filled);
            cliffs += usize::from(is_over_land || is_filled(top.y + CLIFF)? == Some(true));
        }
        Ok(cliffs >= 2)
    }
}
