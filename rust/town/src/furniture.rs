//! What stands about a town: walls, hedges and fences, mapped trees, and signs.

use super::geometry::{self, Cell};
use super::kit::Kit;
use super::roadworks::CLEAR;
use super::site::{Flag, NONE, Site, opposite};
use imagemap_base::rng::{Purpose, Rng};
use imagemap_formats::osm::{Feature, Point, Tags};
use imagemap_model::terrain::{Cover, Stack};

/// Columns between the trees of a row.
const TREE_SPACING: f32 = 8.0;
/// In metres. On a coarser map, a wall would be as thick as a house.
const COARSEST: f32 = 3.0;

#[derive(Default)]
pub struct Furniture {
    /// Each stack with the id of its plot.
    stacks: Vec<(u32, Stack)>,
}

pub fn is_barrier(tags: &Tags) -> bool {
    tags.is("barrier", "wall city_wall retaining_wall hedge fence")
}

pub fn is_tree(tags: &Tags) -> bool {
    tags.is("natural", "tree tree_row")
}

fn is_free(site: &Site, id: usize) -> bool {
    let plot = &site[id];
    plot.part == NONE
        && !plot.is_wet()
        && !plot.has(Flag::PAVED)
        && !plot.has(Flag::APPROACH)
        && !plot.has(Flag::TAKEN)
}

impl Furniture {
    fn stand(&mut self, site: &mut Site, id: usize, stack: Stack) {
        let plot = &mut site[id];
        plot.set(Flag::TAKEN, true);
        if matches!(plot.column.cover, Cover::OfClass | Cover::Grass) {
            plot.column.cover = Cover::Paved;
        }
        self.stacks.push((
            id as u32,
            Stack::new(
                plot.ground() + i32::from(stack.low),
                plot.ground() + i32::from(stack.high),
                stack.material,
            ),
        ));
    }

    pub fn add_barriers(&mut self, features: &[Feature], site: &mut Site, kit: &Kit, scale: f32) {
        for Feature { tags, lines, .. } in
            features.iter().filter(|feature| is_barrier(&feature.tags) && scale <= COARSEST)
        {
            let (material, usual) = match tags.get("barrier") {
                "fence" => (kit.fence, 1.0),
                "hedge" => (kit.hedge, 2.0),
                "city_wall" => (kit.wall, 5.0),
                "retaining_wall" => (kit.wall, 1.0),
                _ => (kit.wall, 2.0),
            };
            let height = ((tags.metres("height").unwrap_or(usual) / scale).round() as i32).clamp(1, 20);
            for cell in geometry::short_pieces(geometry::segments(lines), site.map).flat_map(geometry::trace)
            {
                if let Some(id) = site.id(cell).filter(|&id| is_free(site, id)) {
                    self.stand(site, id, Stack::new(1, height, material));
                }
            }
        }
    }

    fn plant(&mut self, cell: Cell, has_needles: bool, site: &mut Site, kit: &Kit, seed: u64) {
        let Some(foot) =
            site.near(cell, 1).into_iter().find(|&id| is_free(site, id) && !site[id].has(Flag::SURFACED))
        else {
            return;
        };
        let Some(shape) = kit.tree(has_needles, &mut Rng::at(seed, Purpose::Tree, cell)) else { return };
        let ((column, row), base) = (site.cell(foot), site[foot].ground() + 1);
        site[foot].set(Flag::TAKEN, true);
        for pillar in &shape.pillars {
            let Some(id) =
                site.id((column + pillar.column - shape.anchor.0, row + pillar.row - shape.anchor.1))
            else {
                continue;
            };
            let plot = &site[id];
            if plot.part != NONE || plot.has(Flag::SURFACED) && !plot.has(Flag::PAVED) {
                continue;
            }
            let lowest = plot.column.top()
                + 1
                + if plot.has(Flag::PAVED) || plot.has(Flag::APPROACH) { CLEAR + 1 } else { 0 };
            for stack in &pillar.stacks {
                let (low, high) = ((base + i32::from(stack.low)).max(lowest), base + i32::from(stack.high));
                self.stacks.extend((low <= high).then(|| {
                    (id as u32, Stack { gives_way: stack.gives_way, ..Stack::new(low, high, stack.material) })
                }));
            }
        }
    }

    pub fn add_trees(&mut self, features: &[Feature], site: &mut Site, kit: &Kit, (scale, seed): (f32, u64)) {
        for Feature { tags, point, lines, .. } in
            features.iter().filter(|feature| is_tree(&feature.tags) && scale <= 2.0 * COARSEST)
        {
            let row = geometry::segments(lines).filter_map(|segment| geometry::clipped(segment, site.map));
            let row = row
                .flat_map(|segment| geometry::pieces(segment, TREE_SPACING))
                .map(|piece| geometry::along(piece, 0.5));
            for point in Vec::from_iter(row.chain(*point)) {
                self.plant(geometry::cell_at(point), tags.is("leaf_type", "needleleaved"), site, kit, seed);
            }
        }
    }

    /// Hangs a sign at `y` on what stands to one side of a plot.
    pub fn hang_sign(&mut self, id: usize, (side, y): (usize, i32), kit: &Kit) {
        self.stacks.push((id as u32, Stack::new(y, y, kit.signs[side])));
    }

    /// Puts a signpost beside the way that is nearest to a point, facing it. Returns the sign's plot and Y.
    pub fn add_signpost(
        &mut self,
        point: Point,
        reach: i32,
        site: &mut Site,
        kit: &Kit,
    ) -> Option<(usize, i32)> {
        let spot = |post: usize| {
            let faces = |&side: &usize| {
                site.beside(post, side).is_some_and(|front| {
                    let plot = &site[front];
                    plot.has(Flag::PAVED)
                        && plot.ground() == site[post].ground()
                        && plot.part == NONE
                        && !plot.has(Flag::TAKEN)
                })
            };
            let side =
                (0..4).find(faces).filter(|_| is_free(site, post) && !site[post].has(Flag::SURFACED))?;
            Some((post, side, site.beside(post, side)?))
        };
        let (post, side, front) = site.near(geometry::cell_at(point), reach).into_iter().find_map(spot)?;
        let y = site[post].ground() + CLEAR;
        self.stand(site, post, Stack::new(1, CLEAR - 1, kit.fence));
        self.stand(site, post, Stack::new(CLEAR, CLEAR, kit.signboard));
        self.hang_sign(front, (opposite(side), y), kit);
        site[front].set(Flag::TAKEN, true);
        Some((front, y))
    }

    /// Where trees overlap, wood wins over leaves.
    pub fn finish(&mut self, site: &mut Site) {
        self.stacks.sort_by_key(|(id, stack)| (*id, stack.gives_way));
        for (id, stack) in &mut self.stacks {
            stack.gives_way = false;
            site[*id as usize].set(Flag::FURNISHED, true);
        }
    }

    pub fn at(&self, id: usize) -> impl Iterator<Item = Stack> {
        let first = self.stacks.partition_point(|entry| (entry.0 as usize) < id);
        self.stacks[first..].iter().take_while(move |entry| entry.0 as usize == id).map(|entry| entry.1)
    }
}
