//! How high each way runs: with the land where it can be walked, over what a bridge crosses, and under the hill.

use super::geometry;
use super::soundings::Sounding;
use super::ways::{Edge, Kind, Level, Network, Way};
use hashbrown::HashMap;
use imagemap_grid::flood;
use rayon::prelude::*;
use std::cell::LazyCell;
use std::collections::VecDeque;

/// Nodes from one surface to the next above it: four of air, and its own.
pub const CLEARANCE: f32 = 5.0;
/// Rise over run of the ramps that lead to a bridge or a tunnel, on top of the way's own grade.
const RAMP: f32 = 0.14;
const RAILWAY_RAMP: f32 = 0.09;
/// Rise over run at which a viaduct comes down from what it has to clear, so that it does not sag between two things.
const VIADUCT_RAMP: f32 = 0.02;
/// Columns from its ends at which a bridge that is no viaduct starts to rise, since only a long one stays up by itself.
const ABUTMENT: f32 = 20.0;
/// Two ways that are joined within this many columns are merging, and neither runs over the other.
const MERGE: f32 = 100.0;
/// The most edges that one is compared with, and that it is kept apart from. The busiest station has far fewer.
const MOST_NEIGHBOURS: usize = 10_000;
const MOST_OVERPASSES: usize = 32;

/// What else than the ground and each other the ways must keep to. Each is a vertex with a height.
#[derive(Default)]
pub struct Limits {
    /// Over roofs.
    pub floors: Vec<(usize, f32)>,
    /// Under aqueducts.
    pub ceilings: Vec<(usize, f32)>,
}

fn ramp(way: &Way) -> f32 {
    if way.kind == Kind::Railway { RAILWAY_RAMP } else { RAMP }
}

fn ramp_from_obstacle(way: &Way) -> f32 {
    if way.is_viaduct { VIADUCT_RAMP } else { ramp(way) }
}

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
    fn shift(&mut self, sign: f32, limits: impl IntoIterator<Item = (usize, f32)>, ramp: fn(&Way) -> f32) {
        let (mut shifts, mut starts) = (vec![0f32; self.heights.len()], Vec::new());
        for (vertex, limit) in limits {
            let shift = sign * (limit - self.heights[vertex]);
            if shift > shifts[vertex] {
                shifts[vertex] = shift;
                starts.push(vertex);
            }
        }
        self.envelope(&mut shifts, starts.into_iter(), |edge| {
            edge.length * ramp(&self.network.ways[edge.way])
        });
        self.heights.iter_mut().zip(shifts).for_each(|(height, shift)| *height += sign * shift);
    }

    /// Keeps the bridges of roads and railways a storey above the ground, away from their ends.
    fn viaduct_floors(&self, is_grounded: &[bool], soundings: &[Sounding]) -> Vec<(usize, f32)> {
        // Minus the distance to the nearest end.
        let mut nearness = Vec::from_iter(is_grounded.iter().map(|&is_so| if is_so { 0.0 } else { -1e6 }));
        let is_end = |&vertex: &usize| {
            is_grounded[vertex] && self.network.links(vertex).any(|link| !is_grounded[link.1])
        };
        self.envelope(&mut nearness, (0..is_grounded.len()).filter(is_end), |edge| edge.length);
        let mut floors = Vec::new();
        for (edge, sounding) in self.network.edges.iter().zip(soundings) {
            let way = &self.network.ways[edge.way];
            for end in edge.ends.into_iter().filter(|_| way.level == Level::Bridge && way.has_traffic()) {
                let rise = (-nearness[end] - if way.is_viaduct { 0.0 } else { ABUTMENT }) * ramp(way);
                floors.extend((rise > 0.0).then(|| (end, f32::from(sounding.highest) + rise.min(CLEARANCE))));
            }
        }
        floors
    }
}

/// Pairs of edges of which the first runs over the second: across it, or along it.
fn overpasses(network: &Network) -> Vec<[&Edge; 2]> {
    let way = |edge: &Edge| &network.ways[edge.way];
    let rank = |edge: &Edge| (way(edge).level, way(edge).layer);
    let pairs_of = |edge| {
        let segment = network.segment(edge);
        let joined = LazyCell::new(|| {
            let mut distances = HashMap::<_, _>::from([(edge.ends[0], 0.0)]);
            let enter = |from: usize, next: usize| {
                let distance =
                    distances[&from] + geometry::distance(network.points[from], network.points[next]);
                distance <= MERGE && distances.try_insert(next, distance).is_ok()
            };
            flood(vec![edge.ends[0]], |vertex| network.links(vertex).map(|link| link.1), enter);
            distances
        });
        let runs_along = |lower: &Edge| {
            let offset = geometry::nearest(network.segment(lower), geometry::along(segment, 0.5)).0;
            way(edge).level == Level::Bridge
                && way(lower).level != Level::Tunnel
                && way(edge).has_traffic()
                && way(lower).has_traffic()
                && offset < way(edge).carriageway.max(way(lower).carriageway)
                && !joined.contains_key(&lower.ends[0])
        };
        let others = network.edges_near(network.bounds(edge)).take(MOST_NEIGHBOURS);
        let apart = others.filter(|other| {
            rank(other) != rank(edge) && !other.ends.iter().any(|end| edge.ends.contains(end))
        });
        // Paths lie on a square, and a street that stops at it leads on to it.
        let leads_on = |other: &Edge| {
            !way(other).has_traffic() || other.ends.iter().any(|&end| network.links(end).count() < 2)
        };
        let pair = |other| match geometry::cross(segment, network.segment(other)) {
            _ if way(edge).is_outline && leads_on(other) => None,
            true if rank(other) > rank(edge) => Some([other, edge]),
            is_crossed => {
                (is_crossed || rank(other) < rank(edge) && runs_along(other)).then_some([edge, other])
            }
        };
        Vec::from_iter(apart.filter_map(pair).take(MOST_OVERPASSES))
    };
    network.edges.par_iter().filter(|edge| way(edge).level != Level::Ground).flat_map_iter(pairs_of).collect()
}

/// By vertex: the Y of the surface's node. `soundings` are by edge.
pub fn heights(network: &Network, soundings: &[Sounding], limits: Limits) -> Vec<f32> {
    let way = |edge: &Edge| &network.ways[edge.way];
    let mut tops = vec![None; network.points.len()];
    let (mut floors, mut ceilings) = (Vec::new(), limits.ceilings);
    for (edge, sounding) in network.edges.iter().zip(soundings) {
        edge.ends.into_iter().zip(sounding.tops).for_each(|(end, top)| tops[end] = top.map(f32::from));
        match way(edge).level {
            Level::Tunnel => {
                ceilings.extend(edge.ends.map(|end| (end, f32::from(sounding.lowest) - CLEARANCE)))
            }
            _ if sounding.least > i16::MIN => {
                floors.extend(edge.ends.map(|end| (end, f32::from(sounding.least))))
            }
            _ => {}
        }
    }
    let usual = tops.iter().flatten().next().copied().unwrap_or(0.0);
    let is_grounded = Vec::from_iter((0..tops.len()).map(|vertex| {
        tops[vertex].is_some() && network.links(vertex).any(|link| way(link.0).level == Level::Ground)
    }));
    let mut profile = Profile { network, heights: tops.iter().map(|top| top.unwrap_or(usual)).collect() };
    profile.smooth(&is_grounded);
    profile.limit_grades();
    profile.shift(-1.0, ceilings, ramp);
    profile.shift(1.0, floors.iter().copied(), ramp);
    profile.shift(
        1.0,
        profile.viaduct_floors(&is_grounded, soundings).into_iter().chain(limits.floors),
        ramp_from_obstacle,
    );
    let overpasses = overpasses(network);
    // Each round settles one more storey of a stack of ways.
    for sign in [-1.0, 1.0].repeat(3) {
        let limits = overpasses
            .iter()
            .filter(|[_, lower]| (way(lower).level == Level::Tunnel) == (sign < 0.0))
            .flat_map(|&[upper, lower]| {
                let (moved, fixed) = if sign < 0.0 { (lower, upper) } else { (upper, lower) };
                let nearest =
                    fixed.ends.iter().map(|&end| sign * profile.heights[end]).fold(f32::MIN, f32::max);
                moved.ends.map(|end| (end, sign * (nearest + CLEARANCE + RAMP * way(fixed).radius)))
            });
        let limits: Vec<_> = limits.collect();
        profile.shift(sign, limits, if sign < 0.0 { ramp } else { ramp_from_obstacle });
    }
    profile.shift(1.0, floors, ramp);
    profile.limit_grades();
    profile.heights
}

/// Puts vertices at given heights, with ramps that lead there.
pub fn pin(network: &Network, heights: Vec<f32>, pins: &[(usize, f32)]) -> Vec<f32> {
    let mut profile = Profile { network, heights };
    // Raising one way may lift its neighbour off its own pin.
    [-1.0, 1.0].repeat(2).into_iter().for_each(|sign| profile.shift(sign, pins.iter().copied(), ramp));
    pins.iter().for_each(|&(vertex, height)| profile.heights[vertex] = height);
    profile.heights
}
