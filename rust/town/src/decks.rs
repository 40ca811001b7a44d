//! Surfaces that are mapped as areas: piers, the lids of covered rivers, and bridges as wide as their outlines.

use super::geometry::{self, Cell};
use super::kit::Kit;
use super::paved_areas::is_square;
use super::site::{Flag, SIDES, Site};
use super::surfaces::{Surface, Surfaces, y_on};
use super::waters;
use super::ways::Network;
use hashbrown::{HashMap, HashSet};
use imagemap_formats::osm::{Feature, Point};
use imagemap_model::terrain::Window;

/// Columns along the side of a square, whose columns all choose among the same few edges.
const SQUARE: i32 = 16;

pub struct Deck<'a> {
    rings: &'a [Vec<Point>],
    pub bounds: Window,
    class: u8,
    /// The edges of the bridges that it carries. Without any, it lies just over the water.
    edges: Vec<usize>,
}

impl<'a> Deck<'a> {
    /// `number` is the feature's.
    pub fn of((number, feature): (usize, &'a Feature), network: &Network, kit: &Kit) -> Option<Deck<'a>> {
        let (Feature { tags, rings, .. }, way) =
            (feature, |edge: &usize| &network.ways[network.edges[*edge].way]);
        let (is_pier, bounds) = (tags.is("man_made", "pier"), || geometry::bounds_of(rings));
        let edges = match () {
            _ if rings.is_empty() => return None,
            _ if is_square(tags) && tags.has("bridge") => {
                network.edges_in(bounds()).into_iter().filter(|edge| way(edge).feature == number).collect()
            }
            _ if tags.is("man_made", "bridge") && !tags.has("building") => {
                // Other bridges may cross over it or under it.
                let (mut edges, layer) = (
                    network.bridges_over(rings, 0.0),
                    tags.number("layer").unwrap_or(1.0).clamp(-5.0, 5.0) as i32,
                );
                let nearest =
                    edges.iter().map(|edge| way(edge).layer).min_by_key(|other| (other - layer).abs());
                edges.retain(|edge| Some(way(edge).layer) == nearest);
                edges
            }
            _ if is_pier || waters::is_covered_river(feature) => Vec::new(),
            _ => return None,
        };
        Some(Deck {
            rings,
            bounds: bounds(),
            class: kit.class(if is_pier { "boardwalk" } else { "pavement" }),
            edges,
        })
    }

    /// The edges among which each column of a square has its nearest.
    fn edges_near(&self, square: Cell, network: &Network) -> Vec<usize> {
        let middle = geometry::centre(square).map(|axis| axis * SQUARE as f32);
        let distance = |&edge: &usize| geometry::nearest(network.segment(&network.edges[edge]), middle).0;
        let reach = self.edges.iter().map(distance).fold(f32::MAX, f32::min) + 2.0 * SQUARE as f32;
        self.edges.iter().copied().filter(|edge| distance(edge) <= reach).collect()
    }

    pub fn lay(&self, surfaces: &mut Surfaces, site: &Site, (network, heights): (&Network, &[f32])) {
        let (mut cells, mut by_square) = (Vec::new(), HashMap::new());
        geometry::fill(self.rings, site.window.grown(1), |cell| cells.push(cell));
        let inside: HashSet<_> = cells.iter().copied().filter(|_| !self.edges.is_empty()).collect();
        for (cell, id) in cells.into_iter().filter_map(|cell| Some((cell, site.id(cell)?))) {
            let square = (cell.0 / SQUARE, cell.1 / SQUARE);
            let near = by_square.entry(square).or_insert_with(|| self.edges_near(square, network)).iter();
            let nearest = near
                .map(|&edge| {
                    (
                        &network.edges[edge],
                        geometry::nearest(network.segment(&network.edges[edge]), geometry::centre(cell)),
                    )
                })
                .min_by(|one, other| one.1.0.total_cmp(&other.1.0));
            match nearest {
                _ if site[id].has(Flag::SOLID) => {}
                Some((edge, (_, fraction))) => {
                    let mut surface = Surface::boards(y_on(edge, fraction, heights).into(), self.class);
                    surface.is_rim =
                        SIDES.iter().any(|side| !inside.contains(&(cell.0 + side.0, cell.1 + side.1)));
                    surface.is_through = true;
                    surfaces.add(id, surface);
                }
                None if site[id].is_wet() => {
                    surfaces.add(id, Surface::boards(site[id].column.top() + 1, self.class))
                }
                None => {}
            }
        }
    }
}
