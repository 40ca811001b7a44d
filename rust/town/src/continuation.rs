//! Reads the heights of the ways and the looks of the buildings at a seam from the nodes that the old map has stored.

use super::design::{Design, Part};
use super::geometry::{self, Cell};
use super::kit::Kit;
use super::ways::{Level, Network, SPACING};
use imagemap_building::{Form, Pitch, Roof};
use imagemap_formats::osm::contains;
use imagemap_model::material::Slot;
use imagemap_model::seam::Seam;
use imagemap_model::terrain::{Cover, Stack};

/// The old map's stacks in a column, in the kit's slots. Those of a material that the kit lacks are left out.
fn stacks(seam: &Seam, cell: Cell, kit: &Kit) -> Vec<Stack> {
    let in_kit = |stack: Stack| {
        let material = seam.materials.0.get(usize::from(stack.material))?;
        Some(Stack { material: kit.materials.0.iter().position(|own| own == material)? as Slot, ..stack })
    };
    seam.stacks(cell).filter_map(in_kit).collect()
}

/// The vertices at the seam, each with the height that the old map gave its way.
pub fn way_heights(seam: &Seam, network: &Network, heights: &[f32], kit: &Kit) -> Vec<(usize, f32)> {
    let is_paving = |material: Slot| {
        [kit.bridge, kit.marking, kit.steel].contains(&material)
            || kit.pavings.iter().any(|paving| paving[0] == material)
    };
    let mut pins = Vec::new();
    for edge in
        network.edges_in(seam.edge().grown(SPACING as i32)).into_iter().map(|number| &network.edges[number])
    {
        let way = &network.ways[edge.way];
        for end in edge.ends {
            let cell = geometry::cell_at(network.points[end]);
            let distance = seam.distance(cell);
            // A tunnel ends a column short of the edge.
            let inside =
                seam.at_distance(cell, distance.min(if way.level == Level::Tunnel { -1 } else { 0 }));
            let is_near = (-SPACING as i32..=way.radius as i32).contains(&distance);
            let Some(old) = seam.column(inside).filter(|_| is_near) else { continue };
            let level_of = |stack: Stack| match way.level {
                Level::Tunnel => {
                    (stack.material == kit.air && stack.low <= old.ground).then_some(stack.low - 1)
                }
                _ => {
                    (stack.low == stack.high && is_paving(stack.material) && i32::from(stack.low) > old.top())
                        .then_some(stack.low)
                }
            };
            let on_ground =
                (old.depth == 0 && matches!(old.cover, Cover::Paved | Cover::Built)).then_some(old.ground);
            let others = stacks(seam, inside, kit).into_iter().filter_map(level_of);
            let off_ground = others.min_by_key(|&y| (f32::from(y) - heights[end]).abs() as i32);
            let y =
                if way.level == Level::Ground { on_ground.or(off_ground) } else { off_ground.or(on_ground) };
            pins.extend(y.map(|y| (end, f32::from(y))));
        }
    }
    pins
}

/// Gives a part the walls, the roof and the eaves of its old half, whose wall at the map's edge has this column.
fn continue_part(part: &mut Part, (cell, stacks): (Cell, &[Stack]), kit: &Kit, node: f32) -> Option<()> {
    let top = stacks.iter().filter(|stack| stack.material != kit.air).max_by_key(|stack| stack.high)?;
    let roofing = kit.roofings().find(|roofing| roofing.has(top.material));
    let is_flat = top.material == kit.fittings.parapet && part.roof.form != Form::Stands;
    if !is_flat && roofing.is_none() {
        return None;
    } else if is_flat != (part.roof.form == Form::Flat) {
        part.roof = Roof::new(
            if is_flat { Form::Flat } else { Form::Gabled },
            &part.rings,
            Pitch { node, ..Pitch::of(1.0) },
        );
    }
    // The last is the wall under the eaves, whatever it is made of.
    if let Some(walls) = stacks.last().filter(|last| last.high < top.high && last.high > last.low) {
        part.look = part.look.with_walls(walls.material);
    }
    part.look.roofing = roofing.filter(|_| !is_flat).unwrap_or(part.look.roofing);
    part.eaves = Some(i32::from(top.high) - if is_flat { 1 } else { part.roof.top(cell).0 });
    Some(())
}

/// Makes a building that the old map's edge has cut go on as it began. `node` is the metres in a node's height.
pub fn continue_building(design: &mut Design, seam: &Seam, kit: &Kit, node: f32) {
    let Some(cut) = design.bounds.overlap(seam.edge()) else { return };
    let mut by_part = vec![Vec::new(); design.parts.len()];
    for cell in cut.cells() {
        let has = |&part: &usize| contains(&design.parts[part].rings, geometry::centre(cell));
        let highest = (1..design.parts.len()).filter(has).max_by_key(|&part| design.parts[part].top());
        highest.or(Some(0).filter(has)).into_iter().for_each(|part| by_part[part].push(cell));
    }
    for (part, cells) in design.parts.iter_mut().zip(by_part) {
        // From the middle of the cut, since its ends may have a window or a neighbour's wall.
        let (before, after) = cells.split_at(cells.len() / 2);
        after
            .iter()
            .chain(before)
            .find_map(|&cell| continue_part(part, (cell, &stacks(seam, cell, kit)), kit, node));
    }
}
