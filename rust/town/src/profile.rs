//! How high each way runs: with the land where it can be walked, over what a bridge crosses, and under the hill.

use super::geometry::{self, Buckets};
use super::site::Site;
use super::ways::{Edge, Kind, Level, Network};
use rayon::prelude::*;
use std::collections::VecDeque;

/// Nodes from one surface to the next above it: four of air, and its own.
const CLEARANCE: f32 = 5.0;
/// Rise over run of the ramps that lead to a bridge or a tunnel, on top of the way's own grade.
const RAMP: f32 = 0.14;

fn steepest(kind: Kind) -> f32 {
    match kind {
        Kind::Railway => 0.12,
        Kind::Road => 0.3,
        Kind::Path => 0.5,
        Kind::Steps => 0.8,
    }
}

struct Profile<'a> {
    network: &'a Network,
    heights: Vec<f32>,
}

impl Profile<'_> {
    /// Raises values until none is more than its edge's `fall` under its neighbour.
    fn envelope(&self, values: &mut [f32], starts: impl Iterator<Item = usize>, fall: impl Fn(&Edge) -> f32) {
        let mut starts: Vec<_> = starts.collect();
        // From the highest down, most vertices are raised only once.
        starts.sort_by(|&one, &other| values[other].total_cmp(&values[one]));
        let mut queue = VecDeque::new();
        for start in starts {
            queue.push_back(start);
            while let Some(vertex) = queue.pop_front() {
                for (edge, next) in self.network.links(vertex) {
                    let least = values[vertex] - fall(edge);
                    if values[next] < least - 1e-3 {
                        values[next] = least;
                        queue.push_back(next);
                    }
                }
            }
        }
    }

    fn mean_around(&self, vertex: usize, counts: impl Fn(usize) -> bool) -> f32 {
        let links = self.network.links(vertex).filter(|link| counts(link.1));
        let (sum, total) = links.fold((0.0, 0.0), |(sum, total), (edge, next)| {
            let weight = 1.0 / edge.length.max(0.5);
            (sum + weight * (self.heights[next] - self.heights[vertex]), total + weight)
        });
        self.heights[vertex] + if total > 0.0 { sum / total } else { 0.0 }
    }

    /// Smooths out the steps of whole nodes, and runs bridges and tunnels straight from end to end.
    fn smooth(&mut self, is_grounded: &[bool]) {
        for vertex in (0..4).flat_map(|_| 0..is_grounded.len()).filter(|&vertex| is_grounded[vertex]) {
            self.heights[vertex] =
                (self.heights[vertex] + self.mean_around(vertex, |next| is_grounded[next])) / 2.0;
        }
        let mut is_seen = is_grounded.to_vec();
        for first in 0..is_seen.len() {
            let (mut open, mut span) = (vec![first], Vec::new());
            while let Some(vertex) = open.pop() {
                if !std::mem::replace(&mut is_seen[vertex], true) {
                    span.push(vertex);
                    open.extend(self.network.links(vertex).map(|link| link.1));
                }
            }
            // Successive over-relaxation, with the factor that suits a chain of this length.
            let factor = 2.0 / (1.0 + std::f32::consts::PI / (span.len().min(300) + 3) as f32);
            for &vertex in (0..2 * span.len().min(400) + 4).flat_map(|_| &span) {
                self.heights[vertex] += factor * (self.mean_around(vertex, |_| true) - self.heights[vertex]);
            }
        }
    }

    /// Limits the grades, by cutting as much as it fills.
    fn limit_grades(&mut self) {
        let fall = |edge: &Edge| edge.length * steepest(self.network.ways[edge.way].kind);
        let [filled, cut] = [1.0, -1.0].map(|sign| {
            let mut values: Vec<_> = self.heights.iter().map(|height| sign * height).collect();
            let is_steep = |&vertex: &usize| {
                self.network
                    .links(vertex)
                    .any(|(edge, next)| sign * (self.heights[vertex] - self.heights[next]) > fall(edge))
            };
            self.envelope(&mut values, (0..self.heights.len()).filter(is_steep), fall);
            values
        });
        self.heights = filled.iter().zip(cut).map(|(filled, cut)| (filled - cut) / 2.0).collect();
    }

    /// Moves vertices up (`sign` 1) or down (-1) to their limits, with ramps that lead there.
    fn shift(&mut self, sign: f32, limits: impl IntoIterator<Item = (usize, f32)>) {
        let (mut shifts, mut starts) = (vec![0f32; self.heights.len()], Vec::new());
        for (vertex, limit) in limits {
            let shift = sign * (limit - self.heights[vertex]);
            if shift > shifts[vertex] {
                shifts[vertex] = shift;
                starts.push(vertex);
            }
        }
        self.envelope(&mut shifts, starts.into_iter(), |edge| edge.length * RAMP);
        self.heights.iter_mut().zip(shifts).for_each(|(height, shift)| *height += sign * shift);
    }
}

/// Pairs of edges that cross without meeting, the upper one first.
fn crossings<'a>(network: &'a Network, site: &Site) -> Vec<[&'a Edge; 2]> {
    let rank = |edge: &Edge| (network.ways[edge.way].level, network.ways[edge.way].layer);
    let bounds = |edge: &Edge| geometry::bounds(network.segment(edge), 0.0);
    let off_ground: Vec<_> = network.edges.iter().filter(|edge| rank(edge).0 != Level::Ground).collect();
    let (buckets, mut pairs) =
        (Buckets::new(site.map, 32, off_ground.iter().map(|edge| bounds(edge))), Vec::new());
    for edge in &network.edges {
        for other in buckets.near(bounds(edge)).map(|number| off_ground[number]) {
            let meets = edge.ends.iter().any(|end| other.ends.contains(end));
            if rank(edge) != rank(other)
                && !meets
                && geometry::cross(network.segment(edge), network.segment(other))
            {
                pairs.push(if rank(edge) > rank(other) { [edge, other] } else { [other, edge] });
            }
        }
    }
    pairs
}

/// By vertex: the Y of the surface's node.
pub fn heights(network: &Network, site: &Site) -> Vec<f32> {
    let way = |edge: &Edge| &network.ways[edge.way];
    let top = |&point: &_| {
        let (column, row) = geometry::cell_at(point);
        site.id((column.clamp(0, site.map.width - 1), row.clamp(0, site.map.height - 1)))
            .map(|id| site[id].column.top() as f32)
    };
    let over_land = || {
        let tops: Vec<_> = network.points.iter().map(top).collect();
        let usual = tops.iter().flatten().next().copied().unwrap_or(0.0);
        let is_grounded = |vertex: usize| {
            tops[vertex].is_some() && network.links(vertex).any(|link| way(link.0).level == Level::Ground)
        };
        let mut profile = Profile { network, heights: tops.iter().map(|top| top.unwrap_or(usual)).collect() };
        profile.smooth(&Vec::from_iter((0..tops.len()).map(is_grounded)));
        profile.limit_grades();
        profile
    };
    let range_of = |number: usize| {
        let edge = &network.edges[number];
        let (level, mut least, mut most) = (way(edge).level, f32::MIN, f32::MAX);
        let radius = if level == Level::Tunnel { way(edge).radius + 1.0 } else { 1.0 };
        geometry::stroke(network.segment(edge), radius, site.map, |cell, _, _| {
            let Some(plot) = site.id(cell).map(|id| &site[id]) else { return };
            let over_water = if level == Level::Bridge && plot.column.depth > 1 { 3 } else { 1 };
            least = least.max(if plot.is_wet() {
                (plot.column.top() + over_water) as f32
            } else {
                plot.least.into()
            });
            most = most.min(plot.ground() as f32 - CLEARANCE);
        });
        (least, most)
    };
    let (mut profile, (crossings, ranges)) = rayon::join(over_land, || {
        (crossings(network, site), (0..network.edges.len()).into_par_iter().map(range_of).collect::<Vec<_>>())
    });

    let (mut floors, mut ceilings) = (Vec::new(), Vec::new());
    for (edge, (least, most)) in network.edges.iter().zip(ranges) {
        match way(edge).level {
            Level::Tunnel => ceilings.extend(edge.ends.map(|end| (end, most))),
            _ if least > f32::from(i16::MIN) => floors.extend(edge.ends.map(|end| (end, least))),
            _ => {}
        }
    }
    profile.shift(-1.0, ceilings);
    profile.shift(1.0, floors.iter().copied());
    // Each round settles one more storey of a stack of ways.
    for sign in [-1.0, 1.0].repeat(3) {
        let limits = crossings
            .iter()
            .filter(|[_, lower]| (way(lower).level == Level::Tunnel) == (sign < 0.0))
            .flat_map(|&[upper, lower]| {
                let (moved, fixed) = if sign < 0.0 { (lower, upper) } else { (upper, lower) };
                let nearest =
                    fixed.ends.iter().map(|&end| sign * profile.heights[end]).fold(f32::MIN, f32::max);
                moved.ends.map(|end| (end, sign * (nearest + CLEARANCE + RAMP * way(fixed).radius)))
            });
        let limits: Vec<_> = limits.collect();
        profile.shift(sign, limits);
    }
    profile.shift(1.0, floors);
    profile.limit_grades();
    profile.heights
}
