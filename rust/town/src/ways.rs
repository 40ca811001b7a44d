//! Roads, paths and railways as a network: what each one is, and where they meet.

use super::geometry::{self, Segment, THINNEST};
use super::index::Buckets;
use super::kit::Kit;
use super::paved_areas::{has_setts, is_airfield, is_square};
use hashbrown::HashMap;
use imagemap_formats::osm::{Feature, Point, Tags, contains};
use imagemap_grid::components;
use imagemap_model::terrain::Window;

/// Columns between two vertices, at most.
pub const SPACING: f32 = 4.0;
/// Columns along the side of a square of the index of edges.
const BUCKET: i32 = 64;
const LANE: f32 = 3.0;
const PAVEMENT: f32 = 1.5;
/// Columns that a straight railway runs at least, for each that it moves aside.
const STRAIGHT_RUN: f32 = 40.0;

/// Kinds of way. Where two overlap, the later variant gives the surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Path,
    Steps,
    Railway,
    Road,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Tunnel,
    Ground,
    Bridge,
}

pub struct Way {
    /// Its index among the features.
    pub feature: usize,
    pub kind: Kind,
    pub level: Level,
    pub layer: i32,
    pub class: u8,
    /// Half of its width, without and with its pavements.
    pub carriageway: f32,
    pub radius: f32,
    /// Whether it is mapped as running through a building.
    pub is_passage: bool,
    pub has_markings: bool,
    /// Whether it is a street that is not made for cars.
    pub is_lane: bool,
    /// Whether it is a railway that runs with the grid, so that a cart's rails would not zigzag.
    pub has_cart_rails: bool,
    /// Whether it is a bridge that stays high from end to end.
    pub is_viaduct: bool,
    /// Whether it only stands for the outline of a square that is a bridge, which so gets its heights.
    pub is_outline: bool,
}

impl Way {
    /// Whether it is a road or a railway, which pass over a building and do not lead into it.
    pub fn has_traffic(&self) -> bool {
        self.kind >= Kind::Railway
    }
}

pub struct Edge {
    pub ends: [usize; 2],
    pub way: usize,
    pub length: f32,
    /// Columns from the start of its line.
    pub start: f32,
}

pub struct Network {
    pub ways: Vec<Way>,
    pub points: Vec<Point>,
    /// The edges of one way are consecutive.
    pub edges: Vec<Edge>,
    /// The edges at each vertex, and where each vertex's list starts.
    links: Vec<u32>,
    starts: Vec<u32>,
    buckets: Buckets,
}

/// A way's kind, its usual width in metres, and its usual class.
fn sort_of(tags: &Tags) -> Option<(Kind, f32, &'static str)> {
    let is_one_way = tags.is("oneway", "yes -1");
    Some(match tags.get("highway") {
        "motorway" | "trunk" => (Kind::Road, 9.0, "road"),
        "primary" | "secondary" | "tertiary" if is_one_way => (Kind::Road, 5.0, "road"),
        "primary" => (Kind::Road, 8.0, "road"),
        "secondary" => (Kind::Road, 7.0, "road"),
        "tertiary" => (Kind::Road, 6.0, "road"),
        "residential" | "unclassified" | "road" | "busway" | "raceway" => (Kind::Road, 5.0, "road"),
        link if link.ends_with("_link") => (Kind::Road, 5.0, "road"),
        "living_street" => (Kind::Road, 5.0, "pavement"),
        "service" => (Kind::Road, 3.5, "road"),
        "pedestrian" => (Kind::Path, 5.0, "pavement"),
        "track" => (Kind::Path, 3.0, if tags.is("tracktype", "grade1") { "road" } else { "footpath" }),
        "footway" | "cycleway" | "platform" => (Kind::Path, 2.0, "pavement"),
        "path" | "bridleway" => (Kind::Path, 1.5, "footpath"),
        "steps" => (Kind::Steps, 2.0, "pavement"),
        _ if tags.is("railway", "rail light_rail narrow_gauge tram subway preserved") => {
            (Kind::Railway, 3.5, "railway")
        }
        _ if tags.is("railway", "funicular") => (Kind::Steps, 3.0, "railway"),
        _ if tags.is("aeroway", "runway") => (Kind::Road, 30.0, "road"),
        _ if tags.is("aeroway", "taxiway") => (Kind::Road, 12.0, "road"),
        _ if tags.is("man_made", "pier") => (Kind::Path, 2.5, "boardwalk"),
        _ => return None,
    })
}

fn runs_with_grid([from, to]: Segment) -> bool {
    let [across, down] = [0, 1].map(|axis| (to[axis] - from[axis]).abs());
    across.min(down) * STRAIGHT_RUN <= across.max(down)
}

fn way_of(
    feature: usize,
    Feature { tags, rings, lines, .. }: &Feature,
    scale: f32,
    kit: &Kit,
) -> Option<Way> {
    // A street that is called a square need not be an area.
    let is_square = is_square(tags) && (!rings.is_empty() || tags.has("area"));
    let is_outline = is_square && tags.has("bridge");
    let (kind, usual, class) = match is_outline {
        true => (Kind::Path, 1.0, "pavement"),
        false => sort_of(tags).filter(|_| !is_square && !tags.has("indoor"))?,
    };
    let lanes = tags.number("lanes").filter(|lanes| kind == Kind::Road && (1.0..=12.0).contains(lanes));
    let width =
        tags.metres("width").or(lanes.map(|lanes| (lanes * LANE).max(4.0))).unwrap_or(usual).min(60.0);
    let class = match () {
        _ if kind == Kind::Railway => class,
        _ if tags.is(
            "surface",
            "unpaved gravel fine_gravel compacted dirt ground earth grass sand pebblestone",
        ) =>
        {
            "footpath"
        }
        _ if tags.is("surface", "wood") => "boardwalk",
        _ if tags.is("surface", "paving_stones concrete") => "pavement",
        _ if has_setts(tags) => "setts",
        _ if tags.is("surface", "asphalt paved") && class == "footpath" => "pavement",
        _ => class,
    };
    let is_passage = tags.is("tunnel", "building_passage avalanche_protector")
        || tags.has("covered") && !tags.has("tunnel");
    let (level, usual_layer) = match () {
        _ if tags.has("bridge") => (Level::Bridge, 1.0),
        _ if tags.has("tunnel") && !is_passage || tags.is("location", "underground") => (Level::Tunnel, -1.0),
        _ => (Level::Ground, 0.0),
    };
    let layer = tags.number("layer").unwrap_or(usual_layer).clamp(-5.0, 5.0) as i32;
    let carriageway = if is_outline { THINNEST } else { (width / scale / 2.0).max(THINNEST) };
    let has_pavements = kind == Kind::Road && tags.is("sidewalk", "both left right yes");
    // At a coarse scale, paths would pave all that lies between the roads.
    (kind >= Kind::Railway || is_outline || 3.0 * width >= scale).then(|| Way {
        feature,
        kind,
        level,
        layer,
        class: kit.class(class),
        carriageway,
        radius: carriageway + if has_pavements { PAVEMENT / scale } else { 0.0 },
        is_passage,
        has_markings: class == "road" && carriageway >= 3.0,
        is_lane: tags.is("highway", "pedestrian living_street") || has_setts(tags),
        has_cart_rails: kind == Kind::Railway && geometry::segments(lines).all(runs_with_grid),
        // A slip road comes down by itself.
        is_viaduct: level == Level::Bridge
            && kind >= Kind::Railway
            && !tags.get("highway").ends_with("_link")
            && (tags.is("bridge", "viaduct") || layer > 1),
        is_outline,
    })
}

impl Network {
    pub fn new(features: &[Feature], map: Window, scale: f32, kit: &Kit) -> Network {
        let (ways, points, edges, links, starts) = Default::default();
        let mut network =
            Network { ways, points, edges, links, starts, buckets: Buckets::new(map, BUCKET, []) };
        // The rings of a relation have no nodes, so they get ids that no node has.
        let (mut vertices, mut spare_ids) = (HashMap::new(), i64::MIN..);
        for (number, feature @ Feature { tags, lines, rings, .. }) in features.iter().enumerate() {
            let is_area = !rings.is_empty() && tags.is("man_made", "pier") || is_airfield(feature);
            let Some(way) = way_of(number, feature, scale, kit).filter(|_| !is_area) else { continue };
            lines.iter().for_each(|line| network.add(line, map, &mut vertices));
            for ring in rings.iter().filter(|_| way.is_outline && lines.is_empty()) {
                let mut line = Vec::from_iter(spare_ids.by_ref().zip(ring.iter().copied()));
                line.push(line[0]);
                network.add(&line, map, &mut vertices);
            }
            network.ways.push(way);
        }
        network.buckets = Buckets::new(map, BUCKET, network.edges.iter().map(|edge| network.bounds(edge)));
        let mut links: Vec<_> = (0..)
            .zip(&network.edges)
            .flat_map(|(number, edge)| edge.ends.map(|end| (end as u32, number)))
            .collect();
        links.sort_unstable();
        network.starts = vec![0; network.points.len() + 1];
        links.iter().for_each(|link| network.starts[link.0 as usize + 1] += 1);
        (1..network.starts.len()).for_each(|vertex| network.starts[vertex] += network.starts[vertex - 1]);
        network.links = links.into_iter().map(|link| link.1).collect();
        network
    }

    /// Adds a line of the way that is added next. `vertices` maps the nodes so far to their vertices.
    fn add(&mut self, line: &[(i64, Point)], map: Window, vertices: &mut HashMap<i64, usize>) {
        let mut start = 0.0;
        for pair in line.windows(2).filter(|pair| pair[0].0 != pair[1].0) {
            let Some(segment) = geometry::clipped([pair[0].1, pair[1].1], map) else { continue };
            let [mut from, last] = [0, 1].map(|end| {
                let mut add = || {
                    self.points.push(segment[end]);
                    self.points.len() - 1
                };
                if segment[end] == pair[end].1 {
                    *vertices.entry(pair[end].0).or_insert_with(add)
                } else {
                    add()
                }
            });
            let mut pieces = geometry::pieces(segment, SPACING).peekable();
            while let Some([near, far]) = pieces.next() {
                let to = if pieces.peek().is_some() { self.points.len() } else { last };
                self.points.extend((to != last).then_some(far));
                let length = geometry::distance(near, far).max(0.01);
                self.edges.push(Edge { ends: [from, to], way: self.ways.len(), length, start });
                (from, start) = (to, start + length);
            }
        }
    }

    /// The columns that an edge paves, with any rim.
    pub fn bounds(&self, edge: &Edge) -> Window {
        geometry::bounds(self.segment(edge), self.ways[edge.way].radius + 1.0)
    }

    /// The numbers of the edges that reach into a window, in order.
    pub fn edges_in(&self, window: Window) -> Vec<usize> {
        let mut numbers = self.buckets.in_order(window);
        numbers.retain(|&number| self.bounds(&self.edges[number]).overlap(window).is_some());
        numbers
    }

    /// The edges near a window. Some may come more than once.
    pub fn edges_near(&self, window: Window) -> impl Iterator<Item = &Edge> {
        self.buckets.near(window).map(|number| &self.edges[number])
    }

    /// The numbers of the edges of bridges that run over an area, with that share of their width.
    pub fn bridges_over(&self, rings: &[Vec<Point>], share: f32) -> Vec<usize> {
        let is_over = |&number: &usize| {
            let edge = &self.edges[number];
            let (way, segment) = (&self.ways[edge.way], self.segment(edge));
            let is_inside =
                |side: f32| contains(rings, geometry::aside(segment, 0.5, side * share * way.radius));
            way.level == Level::Bridge && [0.0, -1.0, 1.0].into_iter().any(is_inside)
        };
        let mut numbers = Vec::from_iter(self.buckets.near(geometry::bounds_of(rings)).filter(is_over));
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    #[inline]
    pub fn segment(&self, edge: &Edge) -> Segment {
        [self.points[edge.ends[0]], self.points[edge.ends[1]]]
    }

    /// Each edge at a vertex, with its other end.
    #[inline]
    pub fn links(&self, vertex: usize) -> impl Iterator<Item = (&Edge, usize)> {
        let numbers = &self.links[self.starts[vertex] as usize..self.starts[vertex + 1] as usize];
        numbers.iter().map(move |&number| {
            let edge = &self.edges[number as usize];
            (edge, edge.ends[0] + edge.ends[1] - vertex)
        })
    }

    /// By vertex: whether its ways lead anywhere, as those in a closed courtyard do not.
    pub fn through_vertices(&self, shortest: f32) -> Vec<bool> {
        let count = self.points.len();
        let networks = components(count, 0..count, |vertex| self.links(vertex).map(|link| link.1), |_| true);
        let length = |vertices: &Vec<usize>| {
            vertices
                .iter()
                .flat_map(|&vertex| self.links(vertex))
                .map(|link| link.0.length / 2.0)
                .sum::<f32>()
        };
        let (shortest, mut leads_on) =
            (shortest.min(networks.iter().map(length).fold(0.0, f32::max)), vec![false; count]);
        networks
            .iter()
            .filter(|network| length(network) >= shortest)
            .flatten()
            .for_each(|&vertex| leads_on[vertex] = true);
        leads_on
    }
}
