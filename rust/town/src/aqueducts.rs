//! Canals that run in a trough, over what they cross.

use super::furniture::Furniture;
use super::geometry;
use super::kit::Kit;
use super::profile::CLEARANCE;
use super::site::{Flag, Site};
use super::soundings::top_at;
use super::waters::{self, Outline};
use super::ways::{Level, Network};
use hashbrown::{HashMap, HashSet};
use imagemap_base::message::Result;
use imagemap_formats::osm::{Feature, Point};
use imagemap_grid::components;
use imagemap_model::seam::Seam;
use imagemap_model::terrain::{Cover, Stack, TerrainSource, Window};

pub struct Aqueduct {
    /// With its walls.
    outlines: Vec<Outline>,
    pub bounds: Window,
    /// Y of its water, which is one node deep.
    level: i32,
    is_dry: bool,
}

/// The points at which it meets the land, each with its node. A ring's have none.
fn ends(feature: &Feature) -> Vec<(Option<i64>, Point)> {
    match waters::is_area(feature) {
        true => feature.rings.iter().flatten().map(|&point| (None, point)).collect(),
        false => feature
            .lines
            .iter()
            .flat_map(|line| [line[0], line[line.len() - 1]])
            .map(|end| (Some(end.0), end.1))
            .collect(),
    }
}

/// `scale` is the metres in a column.
pub fn find(features: &[Feature], ground: &dyn TerrainSource, scale: f32) -> Result<Vec<Aqueduct>> {
    let is_carried = |feature: &&Feature| {
        feature.tags.has("bridge")
            && (waters::is_area(feature) || waters::width_of_line(&feature.tags).is_some())
    };
    let (spans, map) = (Vec::from_iter(features.iter().filter(is_carried)), Window::of_size(ground.size()));
    let (nodes, mut by_node) =
        (|span: usize| ends(spans[span]).into_iter().filter_map(|end| end.0), HashMap::<_, Vec<_>>::new());
    (0..spans.len())
        .for_each(|span| nodes(span).for_each(|node| by_node.entry(node).or_default().push(span)));
    let mut aqueducts = Vec::new();
    for group in components(
        spans.len(),
        0..spans.len(),
        |span| nodes(span).flat_map(|node| by_node[&node].clone()),
        |_| true,
    ) {
        let (mut outlines, mut level) = (Vec::new(), None);
        for span in group.iter().map(|&span| spans[span]) {
            match waters::width_of_line(&span.tags) {
                Some(width) => outlines.extend(Outline::of_line(span, width + 2.0 * scale, map, scale)),
                None => outlines.push(Outline::Area(span.rings.clone())),
            }
            for (_, point) in ends(span) {
                level = level.max(top_at(ground, point)?);
            }
        }
        let (bounds, is_dry) = (
            outlines.iter().map(Outline::bounds).reduce(Window::joined),
            waters::is_dry(&spans[group[0]].tags),
        );
        aqueducts.extend(bounds.zip(level).map(|(bounds, level)| Aqueduct {
            outlines,
            bounds,
            level,
            is_dry,
        }));
    }
    Ok(aqueducts)
}

impl Aqueduct {
    /// Takes the level of the old map's trough, if it reaches the seam.
    pub fn continue_from(&mut self, seam: &Seam, kit: &Kit) {
        let (mut cells, water) = (Vec::new(), &kit.materials.0[usize::from(kit.water)]);
        self.outlines
            .iter()
            .for_each(|outline| outline.cover(seam.edge(), |cell| cells.push(seam.at_distance(cell, -1))));
        let mut stacks = cells.into_iter().flat_map(|cell| seam.stacks(cell));
        let old = stacks.find(|stack| seam.materials.0.get(usize::from(stack.material)) == Some(water));
        self.level = old.map_or(self.level, |stack| stack.high.into());
    }

    /// The vertices of the ways that pass under it, each with the highest that it may be. The water cannot go up.
    pub fn ceilings(&self, network: &Network) -> Vec<(usize, f32)> {
        let mut ceilings = Vec::new();
        for outline in &self.outlines {
            for edge in network.edges_in(outline.bounds()).into_iter().map(|number| &network.edges[number]) {
                let (way, segment) = (&network.ways[edge.way], network.segment(edge));
                let is_under = match outline {
                    Outline::Line(middle, radius) => {
                        let crosses = |from: Point| {
                            geometry::rightwards(*middle, from) - geometry::rightwards(*middle, segment[1])
                        };
                        // A towpath runs along it.
                        crosses(segment[0]).abs() > edge.length / 2.0
                            && segment.iter().any(|&end| geometry::nearest(*middle, end).0 <= *radius)
                    }
                    Outline::Area(rings) => {
                        segment.iter().any(|&end| imagemap_formats::osm::contains(rings, end))
                    }
                };
                let ceiling = (self.level - 1) as f32 - CLEARANCE;
                ceilings.extend(
                    edge.ends
                        .map(|end| (end, ceiling))
                        .into_iter()
                        .filter(|_| is_under && way.level != Level::Bridge),
                );
            }
        }
        ceilings
    }

    pub fn build(&self, site: &mut Site, cuts: &mut Furniture, kit: &Kit) {
        let (level, mut ids) = (self.level, Vec::new());
        self.outlines.iter().for_each(|outline| outline.cover(site.window, |cell| ids.extend(site.id(cell))));
        let is_canal = |id: usize| site[id].is_wet() && site[id].column.top() >= level;
        // A way at the water's own height keeps its columns.
        let is_way = |id: usize| site[id].has(Flag::PAVED) && site[id].ground() > level - CLEARANCE as i32;
        ids.retain(|&id| !is_canal(id) && !is_way(id));
        ids.sort_unstable();
        ids.dedup();
        let trough: HashSet<_> = ids.iter().copied().collect();
        let is_held = |id: usize| {
            i32::from(site[id].least) <= level
                && site
                    .around(id)
                    .into_iter()
                    .all(|next| next.is_some_and(|next| trough.contains(&next) || is_canal(next)))
        };
        for (id, is_held) in Vec::from_iter(ids.iter().map(|&id| (id, is_held(id)))) {
            let plot = &mut site[id];
            plot.set(Flag::TAKEN, true);
            if !plot.is_wet() && !plot.has(Flag::PAVED) {
                plot.column.cover = Cover::Built;
            }
            cuts.add(id, Stack::new(level - 1, level - i32::from(is_held), kit.bridge));
            if is_held {
                cuts.add(id, Stack::new(level, level, if self.is_dry { kit.air } else { kit.water }));
                if plot.ground() > level {
                    cuts.add(id, Stack::new(level + 1, plot.ground(), kit.air));
                }
            }
        }
    }
}
