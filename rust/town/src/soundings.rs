//! What the heights of the ways need to know of the ground, which is looked at a square at a time.

use super::geometry;
use super::site::Site;
use super::ways::{Edge, Level, Network};
use imagemap_base::message::Result;
use imagemap_base::progress::Progress;
use imagemap_formats::osm::Point;
use imagemap_model::terrain::{TerrainSource, Window};
use rayon::prelude::*;

/// Columns along the side of a square.
const SQUARE: i32 = 160;
/// Nodes from the water to a deck: of a bridge over deep water, which leaves room for a boat, and of any other.
const OVER_DEEP_WATER: i32 = 3;
const OVER_WATER: i32 = 1;

/// The ground along one edge.
#[derive(Clone, Copy)]
pub struct Sounding {
    /// Y of the ground or the water at each end, where the map has any.
    pub tops: [Option<i16>; 2],
    /// The lowest that a surface in the open may be, for the water there.
    pub least: i16,
    /// Y of the lowest ground, which for water is one under its bed, and of the highest ground or water.
    pub lowest: i16,
    pub highest: i16,
}

fn on_map(point: Point, map: Window) -> (i32, i32) {
    let (column, row) = geometry::cell_at(point);
    (column.clamp(0, map.width - 1), row.clamp(0, map.height - 1))
}

/// Y of the ground or the water at a point, or at the nearest one on the map.
pub fn top_at(ground: &dyn TerrainSource, point: Point) -> Result<Option<i32>> {
    let column = ground.columns(Window::of_cell(on_map(point, Window::of_size(ground.size()))))?[0];
    Ok(column.is_present().then(|| column.top()))
}

fn sound(edge: &Edge, network: &Network, site: &Site) -> Sounding {
    let (way, segment) = (&network.ways[edge.way], network.segment(edge));
    let tops = segment.map(|end| site.id(on_map(end, site.map)).map(|id| site[id].column.top() as i16));
    let mut sounding = Sounding { tops, least: i16::MIN, lowest: i16::MAX, highest: i16::MIN };
    geometry::stroke(
        segment,
        if way.level == Level::Tunnel { way.radius + 1.0 } else { 1.0 },
        site.window,
        |cell, _, _| {
            let Some(plot) = site.id(cell).map(|id| &site[id]) else { return };
            let over_water = if way.level == Level::Bridge && plot.column.depth > 1 {
                OVER_DEEP_WATER
            } else {
                OVER_WATER
            };
            sounding.least = sounding.least.max(if plot.is_wet() {
                (plot.column.top() + over_water) as i16
            } else {
                plot.least
            });
            sounding.lowest = sounding.lowest.min(plot.column.ground - i16::from(plot.is_wet()));
            sounding.highest = sounding.highest.max(plot.column.top() as i16);
        },
    );
    sounding
}

/// By edge.
pub fn take(network: &Network, ground: &dyn TerrainSource, progress: &Progress) -> Result<Vec<Sounding>> {
    let square = |&number: &usize| {
        let (column, row) = geometry::cell_at(network.points[network.edges[number].ends[0]]);
        (row / SQUARE, column / SQUARE)
    };
    let mut numbers = Vec::from_iter(0..network.edges.len());
    numbers.sort_by_cached_key(square);
    let sound_all = |some: &[usize]| {
        progress.check()?;
        let edges = || some.iter().map(|&number| &network.edges[number]);
        let site = Site::load(
            ground,
            edges().map(|edge| network.bounds(edge)).reduce(Window::joined).expect("no square is empty"),
        )?;
        Ok(Vec::from_iter(some.iter().copied().zip(edges().map(|edge| sound(edge, network, &site)))))
    };
    let squares = numbers.par_chunk_by(|one, other| square(one) == square(other));
    let mut soundings = squares.map(sound_all).collect::<Result<Vec<_>>>()?.concat();
    soundings.sort_unstable_by_key(|entry| entry.0);
    Ok(soundings.into_iter().map(|entry| entry.1).collect())
}
