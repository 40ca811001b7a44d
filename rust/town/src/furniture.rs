//! What stands about a town: walls, hedges and fences, mapped trees, and signs.
//!
//! Each tree and sign chooses its plot as though there were no others, and gives up if an earlier one has chosen the
//! same. If it went on to the next plot instead, a choice could depend on one that is any distance away.

use super::geometry::{self, Cell};
use super::kit::Kit;
use super::roadworks::CLEAR;
use super::site::{Flag, Site, opposite};
use imagemap_base::rng::{Purpose, Rng};
use imagemap_formats::osm::{Feature, Point, Tags};
use imagemap_model::terrain::{Cover, Stack};

/// Columns between the trees of a row.
const TREE_SPACING: f32 = 8.0;
/// In metres. On a coarser map, a wall would be as thick as a house.
const COARSEST: f32 = 3.0;
/// Columns from its trunk at which a tree's crown is cut off, and from its point within which a signpost stands.
const WIDEST_CROWN: i32 = 24;
pub const FURTHEST_POST: i32 = 12;
/// How far from a column the plots can bear on its furniture.
pub const REACH: i32 = 32;

#[derive(Default)]
pub struct Furniture {
    /// Each stack with the id of its plot.
    stacks: Vec<(u32, Stack)>,
}

pub fn is_barrier(tags: &Tags) -> bool {
    tags.is("barrier", "wall city_wall retaining_wall hedge fence")
}

/// Whether it is built, where a column has so many metres.
pub fn is_furniture(tags: &Tags, scale: f32) -> bool {
    is_barrier(tags) && scale <= COARSEST || tags.is("natural", "tree tree_row") && scale <= 2.0 * COARSEST
}

fn is_free(site: &Site, id: usize) -> bool {
    let plot = &site[id];
    !plot.is_built()
        && !plot.is_wet()
        && !plot.has(Flag::PAVED)
        && !plot.has(Flag::APPROACH)
        && !plot.has(Flag::TAKEN)
}

/// Claims a plot with a flag. Returns whether it was the first to.
pub fn claim(site: &mut Site, id: usize, flag: Flag) -> bool {
    let is_first = !site[id].has(flag);
    site[id].set(flag, true);
    is_first
}

impl Furniture {
    pub fn add(&mut self, id: usize, stack: Stack) {
        self.stacks.push((id as u32, stack));
    }

    /// The stack's Y is from the ground.
    pub fn stand(&mut self, site: &mut Site, id: usize, stack: Stack) {
        let plot = &mut site[id];
        if matches!(plot.column.cover, Cover::OfClass | Cover::Grass) {
            plot.column.cover = Cover::Paved;
        }
        let [low, high] = [stack.low, stack.high].map(|y| plot.ground() + i32::from(y));
        self.add(id, Stack::new(low, high, stack.material));
    }

    pub fn add_barrier(
        &mut self,
        Feature { tags, lines, .. }: &Feature,
        site: &mut Site,
        kit: &Kit,
        scale: f32,
    ) {
        let (material, usual) = match tags.get("barrier") {
            "fence" => (kit.fence, 1.0),
            "hedge" => (kit.hedge, 2.0),
            "city_wall" => (kit.wall, 5.0),
            "retaining_wall" => (kit.wall, 1.0),
            _ => (kit.wall, 2.0),
        };
        let height = ((tags.metres("height").unwrap_or(usual) / scale).round() as i32).clamp(1, 20);
        for cell in geometry::short_pieces(geometry::segments(lines), site.map).flat_map(geometry::trace) {
            if let Some(id) = site.id(cell).filter(|&id| is_free(site, id)) {
                site[id].set(Flag::TAKEN, true);
                if !site[id].has(Flag::OLD) {
                    self.stand(site, id, Stack::new(1, height, material));
                }
            }
        }
    }

    fn plant(&mut self, cell: Cell, has_needles: bool, site: &mut Site, kit: &Kit, mut rng: Rng) {
        let foot = site.near(cell, 1).find(|&id| is_free(site, id) && !site[id].has(Flag::SURFACED));
        let Some(foot) = foot.filter(|&foot| claim(site, foot, Flag::PLANTED)) else { return };
        let Some(shape) = kit.tree(has_needles, &mut rng) else { return };
        let ((column, row), base) = (site.cell(foot), site[foot].ground() + 1);
        for pillar in &shape.pillars {
            let (right, down) = (pillar.column - shape.anchor.0, pillar.row - shape.anchor.1);
            let Some(id) =
                site.id((column + right, row + down)).filter(|_| right.abs().max(down.abs()) <= WIDEST_CROWN)
            else {
                continue;
            };
            let plot = &site[id];
            // The old map has its own trees, but for what they reach beyond it.
            if plot.is_built()
                || plot.has(Flag::SURFACED) && !plot.has(Flag::PAVED)
                || plot.has(Flag::OLD) && site[foot].has(Flag::OLD)
            {
                continue;
            }
            let lowest = plot.column.top()
                + 1
                + if plot.has(Flag::PAVED) || plot.has(Flag::APPROACH) { CLEAR + 1 } else { 0 };
            for stack in &pillar.stacks {
                let (low, high) = ((base + i32::from(stack.low)).max(lowest), base + i32::from(stack.high));
                if low <= high {
                    self.add(
                        id,
                        Stack { gives_way: stack.gives_way, ..Stack::new(low, high, stack.material) },
                    );
                }
            }
        }
    }

    /// `origin` is where the map's corner is from that of its first version, so that a tree keeps its shape.
    pub fn add_trees(
        &mut self,
        Feature { tags, point, lines, .. }: &Feature,
        site: &mut Site,
        kit: &Kit,
        (seed, origin): (u64, Cell),
    ) {
        let row = geometry::segments(lines).filter_map(|segment| geometry::clipped(segment, site.map));
        let row = row
            .flat_map(|segment| geometry::pieces(segment, TREE_SPACING))
            .map(|piece| geometry::along(piece, 0.5));
        for cell in Vec::from_iter(row.chain(*point).map(geometry::cell_at)) {
            let rng = Rng::at(seed, Purpose::Tree, (cell.0 + origin.0, cell.1 + origin.1));
            self.plant(cell, tags.is("leaf_type", "needleleaved"), site, kit, rng);
        }
    }

    /// Hangs a sign at `y` on what stands to one side of a plot. Returns whether the plot had none yet.
    pub fn hang_sign(&mut self, site: &mut Site, id: usize, (side, y): (usize, i32), kit: &Kit) -> bool {
        let is_first = claim(site, id, Flag::SIGNED) && !site[id].has(Flag::OLD);
        self.stacks.extend(is_first.then(|| (id as u32, Stack::new(y, y, kit.signs[side]))));
        is_first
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
                    plot.has(Flag::PAVED) && plot.ground() == site[post].ground() && !plot.is_built()
                })
            };
            let is_bare =
                is_free(site, post) && !site[post].has(Flag::SURFACED) && !site[post].has(Flag::PLANTED);
            let side = is_bare.then(|| (0..4).find(faces))??;
            Some((post, side, site.beside(post, side)?))
        };
        let (post, side, front) =
            site.near(geometry::cell_at(point), reach.min(FURTHEST_POST)).find_map(spot)?;
        let y = site[post].ground() + CLEAR;
        if !claim(site, post, Flag::SIGNED) || site[post].has(Flag::OLD) {
            claim(site, front, Flag::SIGNED);
            return None;
        }
        self.hang_sign(site, front, (opposite(side), y), kit).then(|| {
            self.stand(site, post, Stack::new(1, CLEAR - 1, kit.fence));
            self.stand(site, post, Stack::new(CLEAR, CLEAR, kit.planks));
            (front, y)
        })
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
