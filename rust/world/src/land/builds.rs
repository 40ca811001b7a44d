//! Finds what people have built in land that exists, for an apron to go round.

use super::Land;
use super::block::departures;
use super::survey::{Findings, Found, Kind};
use crate::setup::{Nature, Origin};
use imagemap_base::geometry::{Area, BLOCK, Pos};
use imagemap_base::message::Result;
use imagemap_maps::apron::Surroundings;
use imagemap_maps::plan::{Plan, SEA_LAYERS};
use imagemap_model::map::Map;
use imagemap_model::mask::Mask;
use imagemap_model::material::Material;
use imagemap_model::terrain::Column;
use imagemap_store::saved::{NodeType, Saved, Wetness};

/// The maps that a world has when one more is loaded.
pub struct Neighbours {
    pub staying: Vec<Map>,
    /// The map of the same name, which the load replaces.
    pub replaced: Option<Map>,
}

/// What a node says about who put it there.
#[derive(Clone, Copy, PartialEq)]
enum Sign {
    None,
    Built,
    /// Holds whether it is mossy.
    Masonry(bool),
}

/// The signs of people's work in one mapblock.
#[derive(Default)]
struct Evidence {
    /// The nodes that no map has made, and those that would come back from under the map that is replaced.
    nodes: Saved,
    /// What has been built on the maps that stay, and their columns.
    on_maps: Mask,
    staying: Mask,
    /// What the replaced map's apron has taken, having found no builds there.
    cleared: Mask,
}

impl Land {
    /// The whole height of the columns of a mapblock in which a map has a column that passes the test.
    fn columns_of(&mut self, map: &Map, block: Pos, test: impl Fn(Column) -> bool) -> Mask {
        let mut mask = Mask::EMPTY;
        let shared = map.bounds.with_y(block.y, block.y).overlap(Area::of_block(block));
        for (column, row) in shared.into_iter().flat_map(|shared| map.window(shared).cells()) {
            if self
                .atlas
                .column(map, (column, row))
                .is_some_and(|terrain| terrain.is_present() && test(terrain))
            {
                let (x, z) = (map.bounds.min.x + column - block.x, map.bounds.max.z - row - block.z);
                mask.0[z as usize][x as usize] = u16::MAX;
            }
        }
        mask
    }

    /// What people have built on maps. Grass spreads and leaves fall, but no ground or log appears in the air.
    fn built_on_maps(&self, plan: &Plan, plugs: Mask, found: &Found) -> Mask {
        let is_wild = found.matching(|kind| self.setup.origins.get(&kind.name) == Some(&Origin::Wild));
        let is_solid = found.matching(|kind| match self.setup.natures.get(&kind.name) {
            Some(nature) => matches!(nature, Nature::Ground | Nature::Wood),
            None => kind.wetness == Wetness::Tight && !kind.roles.is_empty(),
        });
        let changed = departures(plan, plugs, found) - found.air() - found.liquids();
        (changed - is_wild) | (changed & is_solid & plan.air())
    }

    fn sign_of(&self, node: &NodeType, y: i32, has_extra: bool) -> Sign {
        let is_sea_bed = self.has_had_sea && y <= self.setup.water_level - SEA_LAYERS[1].1;
        let may_have_timer =
            || node.wetness != Wetness::Tight || self.setup.natures.get(&node.name) == Some(&Nature::Leaves);
        match self.setup.origins.get(&node.name) {
            _ if matches!(node.wetness, Wetness::Sea | Wetness::Liquid) => Sign::None,
            _ if node.name == Material::AIR.name => Sign::None,
            // The open sea is laid by role, where it has never been read.
            _ if is_sea_bed
                && SEA_LAYERS.iter().any(|layer| node.name == NodeType::name_of_role(&layer.0)) =>
            {
                Sign::None
            }
            Some(Origin::Wild) if self.setup.singlenode && !is_sea_bed => Sign::Built,
            Some(Origin::Wild) if !has_extra || may_have_timer() => Sign::None,
            Some(Origin::Masonry) => Sign::Masonry(false),
            Some(Origin::Mossy) => Sign::Masonry(true),
            _ => Sign::Built,
        }
    }

    fn is_plain(&self, node: &NodeType, block: Pos) -> bool {
        [block.y, block.y + BLOCK - 1].into_iter().all(|y| self.sign_of(node, y, false) == Sign::None)
    }

    fn evidence(&mut self, found: &Found, block: Pos, maps: &Neighbours) -> Result<Evidence> {
        let (mut nodes, area) = (Saved::default(), Area::of_block(block));
        let Some(revision) = self.reached(area).map_or(Ok(None), |_| self.built_to(block))? else {
            // Most of the land is as the generator made it, and need not be copied to be looked at.
            let is_doubtful = |kind: &Kind| !self.is_plain(&kind.node_type(), block);
            found.capture(found.matching(is_doubtful) | found.with_extras(), &mut nodes);
            return Ok(Evidence { nodes, ..Evidence::default() });
        };
        let mut staying = Mask::EMPTY;
        maps.staying.iter().for_each(|map| staying |= self.columns_of(map, block, |_| true));
        let chosen = maps.replaced.as_ref().filter(|map| map.has_chosen_apron());
        let cleared = chosen.map_or(Mask::EMPTY, |map| self.columns_of(map, block, |column| column.is_apron));
        let (plan, underlay) =
            (self.built_scene(revision, area)?.plan(block), self.database.underlay(block, revision)?);
        let held = plan.owned | underlay.plugs;
        nodes.take_from(&underlay, held - staying);
        found.capture(Mask::FULL - held, &mut nodes);
        let on_maps = self.built_on_maps(&plan, underlay.plugs, found) & staying;
        Ok(Evidence { nodes, on_maps, staying, cleared: cleared & held })
    }

    /// Notes the traces of people in a survey, as far as they lie in `reach`. The ground has been measured.
    pub fn find_builds(
        &mut self,
        findings: &Findings,
        (map, reach): (&Map, Area),
        maps: &Neighbours,
        around: &mut Surroundings,
    ) -> Result<()> {
        for block in findings.area.blocks() {
            let found = findings.block(block).expect("it is in the area");
            let Evidence { nodes, on_maps, staying, cleared } = self.evidence(&found, block, maps)?;
            if nodes.is_empty() && on_maps.is_empty() && found.air() == Mask::FULL {
                continue;
            }
            // Looking up each of a mapblock's few types is far quicker than each of its nodes.
            let mut doubtful = nodes.with_extras();
            for (node, places) in nodes.by_type() {
                doubtful |= if self.is_plain(node, block) { Mask::EMPTY } else { places };
            }
            for index in ((doubtful | on_maps) & Mask::of_area(block, reach)).indices() {
                let (at, has_extra) = (block.node(index), nodes.extras.contains_key(&(index as u16)));
                let (cell, y) = (map.cell_at(at), at.y - map.sealevel);
                let sign = nodes.get(index).map_or(Sign::None, |node| self.sign_of(node.0, at.y, has_extra));
                match if on_maps.has(index) { Sign::Built } else { sign } {
                    Sign::None => {}
                    // Loading a map again is to give the same apron, so these stay what they were taken for.
                    Sign::Masonry(_) if cleared.has(index) => _ = around.traces.masonry.insert(cell, true),
                    Sign::Built if cleared.has(index) && !on_maps.has(index) => {}
                    Sign::Masonry(is_mossy)
                        if around.spots.get(&cell).is_some_and(|spot| y < spot.ground) =>
                    {
                        *around.traces.masonry.entry(cell).or_default() |= is_mossy
                    }
                    _ => {
                        _ = around.traces.builds.entry(cell).and_modify(|low| *low = y.min(*low)).or_insert(y)
                    }
                }
            }
            let floor = Area::of_block(block).with_y(block.y, block.y);
            let has_ground_here = |cell: &_| {
                around
                    .spots
                    .get(cell)
                    .is_some_and(|spot| (block.y..block.y + BLOCK).contains(&(map.sealevel + spot.ground)))
            };
            let cells = (Mask::of_area(block, floor) - staying - cleared)
                .indices()
                .map(|index| map.cell_at(block.node(index)));
            around.traces.trodden.extend(cells.filter(has_ground_here));
        }
        Ok(())
    }
}
