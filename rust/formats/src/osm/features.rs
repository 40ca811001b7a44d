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

/// A closed way has both lines and a ring, since only its tags tell which it is.
#[derive(Default)]
pub struct Feature {
    pub id: i64,
    pub tags: Tags,
    pub point: Option<Point>,
    /// More than one where nodes are missing.
    pub lines: Vec<Line>,
    /// Outer and inner rings alike. The last point is joined to the first.
    pub rings: Vec<Vec<Point>>,
    pub is_broken: bool,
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
        nodes.iter().filter_map(|node| self.points.get(node)).copied().collect()
    }

    fn way(&self, id: i64, nodes: &[i64], tags: &Tags) -> Feature {
        let runs = nodes.split(|node| !self.points.contains_key(node)).filter(|run| run.len() > 1);
        let lines = runs.map(|run| run.iter().map(|node| (*node, self.points[node])).collect()).collect();
        let ring = (nodes.first() == nodes.last()).then(|| self.known(&nodes[1..]));
        Feature {
            id,
            tags: tags.clone(),
            point: None,
            lines,
            rings: Vec::from_iter(ring.filter(|ring| ring.len() > 2)),
            is_broken: !nodes.iter().all(|node| self.points.contains_key(node)),
        }
    }

    fn multipolygon(&self, id: i64, members: &[Member], tags: &Tags) -> Feature {
        let mut feature = Feature { id, tags: tags.clone(), ..Feature::default() };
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
            feature.is_broken |= ways.len() < ids.len() || !loose.is_empty() || lacks_nodes;
            let mended = rings::closed(loose.iter().map(|chain| self.known(chain)).collect());
            let all = whole.iter().map(|ring| self.known(&ring[1..])).chain(mended);
            // A hole in an outline that is missing would become an area itself.
            let outer = if is_inner { feature.rings.clone() } else { Vec::new() };
            let is_in_outer =
                |ring: &Vec<Point>| !is_inner || ring.iter().any(|&point| contains(&outer, point));
            feature.rings.extend(all.filter(|ring| ring.len() > 2 && is_in_outer(ring)));
        }
        feature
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
    for (&id, (members, relation_tags)) in &gathered.relations {
        let ways = || members.iter().filter_map(|member| Some((member, gathered.ways.get(&member.way)?)));
        // Until 2017 the tags were often on the outer way.
        let outer = ways().find(|(member, way)| !member.is_inner && way.1.subject().is_some());
        let is_bare = relation_tags.subject().is_none() && !relation_tags.has("highway");
        let tags = outer.filter(|_| is_bare).map_or(relation_tags, |(_, way)| &way.1);
        let feature = assembler.multipolygon(id, members, tags);
        let known = ways().flat_map(|(_, way)| assembler.known(&way.0));
        if tags.subject().is_none() && !tags.has("highway") || !touches(known, size) {
            continue;
        }
        let is_same =
            |way: &Tags| way.subject().is_some() && way.subject() == tags.subject() && !way.has("highway");
        absorbed.extend(
            ways().filter(|(_, way)| is_same(&way.1) && !feature.rings.is_empty()).map(|pair| pair.0.way),
        );
        extract.broken_areas += usize::from(feature.is_broken);
        extract.features.push(feature);
    }
    let ways = gathered.ways.iter().filter(|(id, (_, tags))| !tags.is_empty() && !absorbed.contains(*id));
    let way = |&(&id, (nodes, tags)): &(&i64, &(Vec<i64>, Tags))| {
        touches(assembler.known(nodes), size).then(|| assembler.way(id, nodes, tags))
    };
    for feature in Vec::from_iter(ways).par_iter().filter_map(way).collect::<Vec<_>>() {
        extract.broken_ways += usize::from(feature.is_broken);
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
