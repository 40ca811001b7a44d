//! Repairs a new chunk's neighbours from a survey alone, for a host that cannot say where the generator wrote.

use crate::base::geometry::{Area, BLOCK, Pos};
use crate::base::message::Result;
use crate::build::plan::Plan;
use crate::model::mask::Mask;
use crate::model::material::Material;
use crate::store::database::Durability;
use crate::store::saved::{Saved, Wetness};
use crate::world::land::change::{ChangeBuilder, Work};
use crate::world::land::generation::{Generated, NewChunk, Records};
use crate::world::land::survey::{Findings, Found, Kind, Survey};
use crate::world::land::{Land, block};
use serde::Deserialize;
use std::collections::HashMap;

/// A node that has been set or dug.
#[derive(Debug, Deserialize)]
pub struct Edit {
    pos: Pos,
    kind: Kind,
    param2: u8,
}

/// Undoes what a map generator did to a block that was already built.
/// `intrusions` are nodes that other mods set while it ran.
fn repair_block(plan: &Plan, underlay: &mut Saved, edits: Saved, found: &Found, intrusions: Mask) -> Work {
    let (edited, with_extras) = (edits.kept(), found.with_extras());
    let natural = found.matching(|kind| kind.natural);
    let revertible = ((natural - with_extras) | intrusions) - (edited | edits.lost);

    let mut stamps = plan.fill.clone();
    stamps.add(&Material::STONE, underlay.plugs);
    block::plug(plan, underlay, revertible, found, &mut stamps);
    let stamps = stamps.narrowed(|material, nodes| (nodes & revertible) - found.made_of(material));
    block::keep_overhang(underlay, stamps.of(&Material::AIR), found);

    let overwritten = |&index: &usize| {
        let (now, (set, _)) = (found.kind(index), edits.get(index).expect("it is kept"));
        // Liquid comes and goes by itself where a player has left room for it.
        let flowed = set.wetness != Wetness::Tight && now.wetness != Wetness::Tight;
        now.name != set.name && !flowed
    };
    let restore = (edited & (natural | intrusions) & (plan.owned | underlay.plugs))
        .indices()
        .filter(overwritten)
        .collect();
    Work { clear: stamps.all(), stamps, restore, saved: edits }
}

impl Land {
    pub(super) fn new_chunk_with_shell(&mut self, corner: Pos, blank: bool) -> Result<NewChunk> {
        let (chunk, shell) = (self.grid.chunk_at(corner), if self.setup.singlenode { 0 } else { BLOCK });
        self.first_step(chunk, self.reached(chunk.grown(shell)), blank)
    }

    pub(super) fn note_edits(&mut self, edits: &[Edit]) -> Result<()> {
        let mut by_block: HashMap<Pos, Vec<&Edit>> = HashMap::new();
        edits.iter().for_each(|edit| by_block.entry(edit.pos.block()).or_default().push(edit));
        self.database.transaction(Durability::Crash, || {
            for (block, edits) in by_block {
                if self.is_at_risk(block)? {
                    let mut saved = self.database.edits(block)?;
                    for edit in edits {
                        saved.set_all(
                            Mask::from_iter([edit.pos.index_in_block()]),
                            &edit.kind.node_type(),
                            |_| edit.param2,
                        );
                    }
                    self.database.set_edits(block, &saved)?;
                }
            }
            Ok(())
        })
    }

    pub(super) fn blocks_at_risk(&self, area: Area) -> Result<Vec<Area>> {
        let mut at_risk = Vec::new();
        for block in self.reached(area).into_iter().flat_map(Area::blocks) {
            if self.is_at_risk(block)? {
                at_risk.push(Area::of_block(block));
            }
        }
        Ok(at_risk)
    }

    pub(super) fn build_and_repair(
        &mut self,
        corner: Pos,
        survey: Survey,
        intrusions: &[Pos],
    ) -> Result<Generated> {
        let (chunk, findings) = (self.grid.chunk_at(corner), survey.unpack()?);
        let is_new = self.database.chunk_record(chunk.min)?.is_none();
        let (mut generated, mut records) = (Generated::default(), Records::default());
        let mut parts: Vec<_> =
            self.grid.chunks(findings.area).filter_map(|other| other.overlap(findings.area)).collect();
        parts.sort_by_key(|part| -part.min.y);
        for part in parts {
            if is_new && chunk.contains(part.min) {
                self.build(part, &findings, &mut generated, &mut records)?;
                continue;
            }
            let mut builder = ChangeBuilder::default();
            for slice in self.slices_of(part) {
                self.repair(slice, chunk, &findings, intrusions, &mut builder, &mut records)?;
            }
            generated.changes.extend(Some(builder.finish()).filter(|change| !change.is_empty()));
        }
        self.record(chunk, records)?;
        Ok(generated)
    }

    /// A slice of `chunk` itself is here because the engine has lost or deleted it, and made it again.
    fn repair(
        &mut self,
        slice: Area,
        chunk: Area,
        findings: &Findings,
        intrusions: &[Pos],
        builder: &mut ChangeBuilder,
        records: &mut Records,
    ) -> Result<()> {
        let Some(revision) = self.built_to(slice.min)? else { return Ok(()) };
        let (scene, is_regrown) = (self.built_scene(revision, slice)?, chunk.contains(slice.min));
        for block in slice.blocks() {
            let (plan, Some(found)) = (scene.plan(block), findings.generated_block(block)) else { continue };
            if plan == Plan::default() {
                continue;
            }
            if is_regrown {
                builder.include(Area::of_block(block));
            }
            // Of the blocks that were still there, singlenode changes only the light.
            if self.setup.singlenode && found.with(&Material::AIR) != Mask::FULL {
                continue;
            }
            let (mut underlay, mut edits) =
                (self.database.underlay(block, revision)?, self.database.edits(block)?);
            let (underlay_before, was_edited) = (underlay.clone(), !edits.is_empty());
            if is_regrown {
                let is_gone = |&index: &usize| {
                    edits.get(index).is_some_and(|(node, _)| node.name != found.kind(index).name)
                };
                edits.forget(edits.kept().indices().filter(is_gone).collect());
            }
            if was_edited {
                records.edits.push((
                    block,
                    if self.is_on_frontier(block, Some(chunk))? { edits.clone() } else { Saved::default() },
                ));
            }
            let intruded = intrusions
                .iter()
                .filter(|node| node.block() == block)
                .map(|node| node.index_in_block())
                .collect();
            builder.add(block, repair_block(&plan, &mut underlay, edits, &found, intruded), &found);
            if underlay != underlay_before {
                records.underlays.push((block, revision, underlay));
            }
        }
        Ok(())
    }

    fn is_at_risk(&self, block: Pos) -> Result<bool> {
        Ok(!self.setup.singlenode
            && self.reached(Area::of_block(block)).is_some()
            && self.is_on_frontier(block, None)?
            && self.built_to(block)?.is_some())
    }

    /// Whether a block is in the shell of a chunk that is still to come.
    fn is_on_frontier(&self, block: Pos, just_generated: Option<Area>) -> Result<bool> {
        let own = self.grid.chunk_at(block);
        for chunk in self.grid.chunks(Area::of_block(block).grown(1)) {
            if chunk != own
                && Some(chunk) != just_generated
                && self.database.chunk_record(chunk.min)?.is_none()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

#[cfg(test)]
mod tests {
    use crate::base::geometry::{Area, pos};
    use crate::{Caller, Order, World};
    use serde_json::{Value, from_value, json, to_value};

    fn lawn_in_v7(folder: &std::path::Path) -> World {
        let setup = crate::world::setup::for_tests(1);
        image::RgbImage::from_pixel(80, 80, image::Rgb([20, 200, 20])).save(folder.join("lawn.png")).unwrap();
        let mut world = World::open(folder, folder, from_value(setup).unwrap()).unwrap();
        world.accept(Order::from_line("load", "lawn.png", Caller::default()).unwrap()).unwrap();
        while to_value(world.prepare().unwrap()).unwrap()["deed"].is_null() {
            std::thread::yield_now();
        }
        world.commit().unwrap();
        while world.next_task().unwrap().is_some() {}
        world
    }

    /// Generates a chunk of the map's sky, finds leaves in all of it and its shell, and gives the changes.
    fn generate(world: &mut World, x: i32) -> Vec<Value> {
        let newborn = to_value(world.newborn(pos(x, 32, 0), false).unwrap()).unwrap();
        let area: Area = from_value(newborn["survey"].clone()).unwrap();
        let leaves =
            json!({"name": "leaves", "wetness": "tight", "natural": true, "roles": [], "is_ore": false});
        let run = [area.volume() << 16];
        let survey = json!({"area": area, "kinds": [leaves], "nodes": run, "param2": run, "extras": []});
        let generated = world.generated(pos(x, 32, 0), from_value(survey).unwrap(), &[]).unwrap();
        from_value(to_value(generated).unwrap()["changes"].take()).unwrap()
    }

    #[test]
    fn a_host_with_only_surveys_gets_neighbours_repaired_but_for_its_edits() {
        let folder = tempfile::tempdir().unwrap();
        let mut world = lawn_in_v7(folder.path());
        assert_eq!(generate(&mut world, 0).len(), 1);
        assert_eq!(world.blocks_at_risk(Area::of_block(pos(0, 32, 0))).unwrap().len(), 1);
        let brick = json!({"name": "brick", "wetness": "tight", "roles": [], "is_ore": false});
        let edit = json!({"pos": pos(15, 40, 0), "kind": brick, "param2": 0});
        world.note_edits(&[from_value(edit).unwrap()]).unwrap();
        let changes = generate(&mut world, 16);
        let repair = changes.iter().find(|change| change["area"]["min"]["x"] == 0).unwrap();
        assert_eq!((&repair["materials"][0]["name"], &repair["names"]), (&json!("air"), &json!(["brick"])));
    }
}
