//! Elements as points, lines and areas on a map.

use super::element::Member;
use super::gather::Gathered;
use super::rings::{self, Point};
use super::tags::Tags;
use hashbrown::{HashMap, HashSet};
use imagemap_model::earth::LatLon;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// A line's points, each with its node's id, which tells where lines meet.
pub type Line = Vec<(i64, Point)>;

/// A closed way has both lines and a ring, since only its tags tell which it is. A building has only the ring.
#[derive(Default)]
pub struct Feature {
    pub id: i64,
    pub tags: Tags,
    pub point: Option<Point>,
    /// More than one where nodes are missing.
    pub lines: Vec<Line>,
    /// Outer and inner rings alike. The last point is joined to the first.
    pub rings: Vec<Vec<Point>>,
    /// Set if the file lacks some of it. Its `rings` are then closed across the gaps, as far as those are short.
    pub remains: Option<Box<Remains>>,
}

/// What a file has of an outline that it lacks a part of.
#[derive(Default)]
pub struct Remains {
    /// The rings that are whole, each with whether it is a hole.
    pub rings: Vec<(Vec<Point>, bool)>,
    /// The stretches of the other rings.
    pub chains: Vec<Vec<Point>>,
}

/// The features that touch a map.
#[derive(Default)]
pub struct Extract {
    pub features: Vec<Feature>,
    /// Ways that lack some of their nodes, and multipolygons that lack ways or do not close.
    pub broken_ways: usize,
    pub broken_areas: usize,
}

fn touches(points: impl IntoIterator<Item = Point>, (width, length): (i32, i32)) -> bool {
    const SLACK: f32 = 16.0;
    let beyond = |[x, y]: Point| {
        u8::from(x < -SLACK)
            | u8::from(y < -SLACK) << 1
            | u8::from(x > width as f32 + SLACK) << 2
            | u8::from(y > length as f32 + SLACK) << 3
    };
    points.into_iter().fold(u8::MAX, |all, point| all & beyond(point)) == 0
}

struct Assembler<'a> {
    gathered: &'a Gathered,
    points: HashMap<i64, Point>,
}

impl Assembler<'_> {
    fn known(&self, nodes: &[i64]) -> Vec<Point> {
        let mut points = Vec::with_capacity(nodes.len());
        points.extend(nodes.iter().filter_map(|node| self.points.get(node)));
        points
    }

    /// Adds a chain of nodes, which is a ring if it ends where it starts.
    fn add_remains(&self, remains: &mut Remains, nodes: &[i64], is_inner: bool) {
        let is_missing = |node: &i64| !self.points.contains_key(node);
        let mut nodes = nodes.to_vec();
        if nodes.first() == nodes.last() {
            nodes.pop();
            match nodes.iter().position(is_missing) {
                Some(gap) => nodes.rotate_left(gap),
                None => {
                    return remains.rings.extend((nodes.len() > 2).then(|| (self.known(&nodes), is_inner)));
                }
            }
        }
        remains.chains.extend(nodes.split(is_missing).filter(|run| run.len() > 1).map(|run| self.known(run)));
    }

    fn way(&self, id: i64, nodes: &[i64], tags: &Tags) -> Feature {
        let ring = (nodes.first() == nodes.last()).then(|| self.known(&nodes[1..]));
        let is_only_an_area = ring.is_some() && tags.has("building") && !tags.is_of_a_line();
        let runs = nodes
            .split(|node| !self.points.contains_key(node))
            .filter(|run| run.len() > 1 && !is_only_an_area);
        let lines = runs.map(|run| run.iter().map(|node| (*node, self.points[node])).collect()).collect();
        let remains = nodes.iter().any(|node| !self.points.contains_key(node)).then(|| {
            let mut remains = Box::default();
            ring.iter().for_each(|_| self.add_remains(&mut remains, nodes, false));
            remains
        });
        Feature {
            id,
            tags: tags.clone(),
            point: None,
            lines,
            rings: Vec::from_iter(ring.filter(|ring| ring.len() > 2)),
            remains,
        }
    }

    fn multipolygon(&self, id: i64, members: &[Member], tags: &Tags) -> Feature {
        let mut feature = Feature { id, tags: tags.clone(), ..Feature::default() };
        let (mut remains, mut is_broken) = (Box::default(), false);
        for is_inner in [false, true] {
            let ids: BTreeSet<_> = members
                .iter()
                .filter(|member| member.is_inner == is_inner)
                .map(|member| member.way)
                .collect();
            let ways = ids.iter().filter_map(|id| Some(&self.gathered.ways.get(id)?.0[..]));
            let ways: Vec<_> = ways.filter(|way| way.len() > 1).collect();
            let (whole, loose): (Vec<_>, Vec<_>) =
                rings::chains(&ways).into_iter().partition(|chain| chain.first() == chain.last());
            let lacks_nodes = ways.iter().copied().flatten().any(|node| !self.points.contains_key(node));
            is_broken |= ways.len() < ids.len() || !loose.is_empty() || lacks_nodes;
            whole.iter().chain(&loose).for_each(|chain| self.add_remains(&mut remains, chain, is_inner));
            let mended = rings::closed(loose.iter().map(|chain| self.known(chain)).collect());
            let all = whole.iter().map(|ring| self.known(&ring[1..])).chain(mended);
            // A hole in an outline that is missing would become an area itself.
            let outer = if is_inner { feature.rings.clone() } else { Vec::new() };
            let is_in_outer =
                |ring: &Vec<Point>| !is_inner || ring.iter().any(|&point| contains(&outer, point));
            feature.rings.extend(all.filter(|ring| ring.len() > 2 && is_in_outer(ring)));
        }
        Feature { remains: is_broken.then_some(remains), ..feature }
    }
}

/// Tests a point by the even-odd rule.
pub fn contains(rings: &[Vec<Point>], [x, y]: Point) -> bool {
    let sides = rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
    let is_crossed = |&(from, to): &(&Point, &Point)| {
        (from[1] > y) != (to[1] > y) && x < from[0] + (y - from[1]) / (to[1] - from[1]) * (to[0] - from[0])
    };
    sides.filter(is_crossed).count() % 2 == 1
}

pub fn assemble(
    gathered: Gathered,
    locate: &(dyn Fn(LatLon) -> Option<Point> + Sync),
    size: (i32, i32),
) -> Extract {
    let positions = Vec::from_iter(&gathered.positions);
    let located = (0..positions.len())
        .into_par_iter()
        .map(|number| locate(positions[number].1.degrees()))
        .collect::<Vec<_>>();
    let mut points = HashMap::with_capacity(positions.len());
    points.extend(positions.into_iter().zip(located).filter_map(|((&id, _), point)| Some((id, point?))));
    let (assembler, mut extract) = (Assembler { gathered: &gathered, points }, Extract::default());
    let mut absorbed = HashSet::new();
    let is_area = |way: &Tags| way.subject().is_some() && !way.is_of_a_line();
    for (&id, (members, relation_tags)) in &gathered.relations {
        let ways = || members.iter().filter_map(|member| Some((member, gathered.ways.get(&member.way)?)));
        // Until 2017 the tags were often on the outer way.
        let outer = ways().find(|(member, way)| !member.is_inner && is_area(&way.1));
        let tags =
            outer.filter(|_| relation_tags.subject().is_none()).map_or(relation_tags, |(_, way)| &way.1);
        let feature = assembler.multipolygon(id, members, tags);
        let known = ways().flat_map(|(_, way)| assembler.known(&way.0));
        if tags.subject().is_none() || !touches(known, size) {
            continue;
        }
        // A tower is often the hole in its podium, and then has measures of its own.
        let is_same = |member: &Member, way: &Tags| {
            is_area(way)
                && way.subject() == tags.subject()
                && !(member.is_inner && way.adds_a_building_to(tags))
        };
        absorbed.extend(
            ways()
                .filter(|(member, way)| is_same(member, &way.1) && !feature.rings.is_empty())
                .map(|pair| pair.0.way),
        );
        extract.broken_areas += usize::from(feature.remains.is_some());
        extract.features.push(feature);
    }
    let ways = gathered.ways.iter().filter(|(id, (_, tags))| !tags.is_empty() && !absorbed.contains(*id));
    let way = |&(&id, (nodes, tags)): &(&i64, &(Vec<i64>, Tags))| {
        touches(assembler.known(nodes), size).then(|| assembler.way(id, nodes, tags))
    };
    for feature in Vec::from_iter(ways).par_iter().filter_map(way).collect::<Vec<_>>() {
        extract.broken_ways += usize::from(feature.remains.is_some());
        extract.features.push(feature);
    }
    for (&id, tags) in &gathered.nodes {
        let point = assembler.points.get(&id).copied().filter(|&point| touches([point], size));
        extract.features.extend(point.map(|_| Feature {
            id,
            tags: tags.clone(),
            point,
            ..Feature::default()
        }));
    }
    extract
}
