//! What has a name in a town, and where. Each district then puts up the signs, and finds the ground to land on.

use super::design::{Design, purpose};
use super::geometry::{self, Segment};
use super::index::Indexed;
use super::paved_areas::is_square;
use super::ways::{Edge, Kind, Level, Network};
use hashbrown::HashMap;
use imagemap_base::names::slug;
use imagemap_building::Purpose;
use imagemap_formats::osm::{Feature, Point, Tags, contains};
use imagemap_model::gazetteer::{Entry, Sort, Spot, TOWN_RANK};
use imagemap_model::terrain::Window;
use std::borrow::Cow;
use std::collections::BTreeMap;

/// Columns between two signs with one street's name, at least.
const SIGN_SPACING: f32 = 70.0;
/// Along a street with no junctions, a sign may stand at every so many edges.
const EDGES_TO_A_SIGN: usize = 8;
/// Columns between the points of a river at which the map can name it, at most.
const RIVER_PIECE: f32 = 16.0;
/// Columns along the side of the squares whose buildings are counted to find a town's centre.
const QUARTER: i32 = 128;
/// A square that is this many columns from the middle of the map counts half.
const OFF_CENTRE: f32 = 150.0;

pub enum Subject<'a> {
    /// A street, with the Y of its deck or floor if that is not on the ground.
    Street {
        lines: Vec<Vec<i32>>,
        off_ground: Option<f32>,
        rank: u8,
    },
    River {
        lines: Vec<Vec<i32>>,
        rank: u8,
    },
    /// One of a street's signposts, with the columns within which it is to stand.
    Signpost(i32),
    /// `building` is the number of the one that it is, lies in, or has as the largest on its grounds.
    Place {
        feature: &'a Feature,
        outline: &'a Feature,
        building: Option<usize>,
        rank: Option<u8>,
    },
}

pub struct Label<'a> {
    pub name: Cow<'a, str>,
    /// It is on the map.
    pub point: Point,
    pub subject: Subject<'a>,
}

/// A market square is often mapped as a street, which only its name tells from others.
const MARKETS: [&str; 8] =
    ["markt", "marktplatz", "market", "marche", "mercado", "mercato", "rynek", "stortorget"];

fn rank_of_street(tags: &Tags) -> u8 {
    match tags.get("highway") {
        _ if slug(tags.get("name")).split('_').any(|word| MARKETS.contains(&word)) => 4,
        "pedestrian" | "primary" | "secondary" => 2,
        "trunk" | "tertiary" | "residential" | "living_street" | "unclassified" => 1,
        _ => 0,
    }
}

/// How prominent a place is on the map. `None` if it is not a public place.
fn rank_of(tags: &Tags) -> Option<u8> {
    Some(match () {
        _ if tags.is("place", "city town village") => TOWN_RANK,
        _ if tags.is("amenity", "townhall marketplace school")
            || tags.is("building", "townhall")
            || tags.is("historic", "castle") =>
        {
            4
        }
        _ if is_square(tags) => {
            rank_of_street(tags).max(if tags.is("highway", "footway service") { 1 } else { 3 })
        }
        _ if tags.is("amenity", "kindergarten") || tags.is("building", "kindergarten") => 1,
        _ if purpose::of_amenity(tags) == Some(Purpose::School) || tags.is("building", "school") => 3,
        _ if tags.is("amenity", "place_of_worship hospital library theatre")
            || purpose::of_type(tags, purpose::kind_of(tags).map(|kind| kind.1)) == Some(Purpose::Church)
            || tags.is("railway", "station halt") =>
        {
            3
        }
        _ if tags.is("place", "suburb quarter hamlet") || tags.is("tourism", "museum attraction") => 3,
        _ if tags.is("leisure", "park stadium garden marina")
            || tags.is("natural", "peak beach water")
            || tags.is("man_made", "bridge") =>
        {
            2
        }
        _ if ["amenity", "shop", "tourism", "leisure", "historic", "office", "place"]
            .iter()
            .any(|key| tags.has(key)) =>
        {
            1
        }
        _ => return None,
    })
}

fn flat(points: impl IntoIterator<Item = Point>) -> Vec<i32> {
    let mut cells: Vec<_> = points.into_iter().map(geometry::cell_at).collect();
    cells.dedup();
    cells.into_iter().flat_map(|(column, row)| [column, row]).collect()
}

impl Label<'_> {
    pub fn has_entry(&self) -> bool {
        match self.subject {
            Subject::Signpost(_) => false,
            Subject::Street { .. } | Subject::River { .. } => true,
            Subject::Place { feature, .. } => feature.tags.has("name") || feature.tags.has("addr:street"),
        }
    }

    pub fn on_sign(&self) -> &str {
        match self.subject {
            Subject::Place { feature, .. } if !feature.tags.has("name") => {
                feature.tags.get("addr:housenumber")
            }
            _ => &self.name,
        }
    }

    /// `None` for a signpost.
    pub fn entry(&self, feet: Spot) -> Option<Entry> {
        match self.subject {
            Subject::Street { ref lines, rank, .. } => {
                Some(Entry::new(&self.name, Sort::Street, rank, feet, lines.clone()))
            }
            Subject::River { ref lines, rank } => {
                Some(Entry::new(&self.name, Sort::River, rank, feet, lines.clone()))
            }
            Subject::Signpost(_) => None,
            Subject::Place { feature, outline, rank, .. } => {
                let rings = outline
                    .rings
                    .iter()
                    .filter(|_| !feature.tags.has("place"))
                    .map(|ring| flat(ring.iter().copied()));
                let sort = if outline.tags.has("building") { Sort::Building } else { Sort::Place };
                Some(Entry::new(&self.name, sort, rank.unwrap_or(0), feet, rings.collect()))
            }
        }
    }
}

fn on_map([x, y]: Point, map: Window) -> Point {
    [x.clamp(0.5, map.width as f32 - 0.5), y.clamp(0.5, map.height as f32 - 0.5)]
}

/// `is_new` tells the points of an extension's own land.
pub fn of_streets<'a>(
    (features, map): (&'a [Feature], Window),
    (network, heights): (&Network, &[f32]),
    is_new: impl Fn(Point) -> bool,
) -> Vec<Label<'a>> {
    let (mut streets, mut labels) = (BTreeMap::<&str, Vec<&Edge>>::new(), Vec::new());
    let start = |edge: &Edge| network.points[edge.ends[0]];
    for edges in network.edges.chunk_by(|one, next| one.way == next.way) {
        let way = &network.ways[edges[0].way];
        let name = features[way.feature].tags.get("name");
        if way.kind != Kind::Railway && !way.is_outline && !name.is_empty() {
            streets.entry(name).or_default().extend(edges.iter().filter(|edge| is_new(start(edge))));
        }
    }
    for (name, edges) in streets.into_iter().filter(|street| !street.1.is_empty()) {
        let label = |point, subject| Label { name: name.into(), point: on_map(point, map), subject };
        let on_ground: Vec<_> =
            edges.iter().copied().filter(|edge| network.ways[edge.way].level == Level::Ground).collect();
        let is_junction = |edge: &&&Edge| edge.ends.iter().any(|&end| network.links(end).count() > 2);
        let mut signed: Vec<Point> = Vec::new();
        for edge in on_ground.iter().filter(is_junction).chain(on_ground.iter().step_by(EDGES_TO_A_SIGN)) {
            let point = geometry::along(network.segment(edge), 0.5);
            if signed.iter().all(|&other| geometry::distance(other, point) > SIGN_SPACING) {
                signed.push(point);
                labels.push(label(point, Subject::Signpost(2 * network.ways[edge.way].radius as i32 + 4)));
            }
        }
        let usable = if on_ground.is_empty() { &edges } else { &on_ground };
        let middle = usable[usable.len() / 2];
        let lines = edges.chunk_by(|one, next| one.ends[1] == next.ends[0]).map(|line| {
            flat(
                line.iter()
                    .step_by(2)
                    .map(|edge| start(edge))
                    .chain([network.points[line[line.len() - 1].ends[1]]]),
            )
        });
        let off_ground = on_ground.is_empty().then(|| heights[middle.ends[0]]);
        let ranks = edges.iter().map(|edge| rank_of_street(&features[network.ways[edge.way].feature].tags));
        labels.push(label(
            start(middle),
            Subject::Street { lines: lines.collect(), off_ground, rank: ranks.fold(0, u8::max) },
        ));
    }
    labels
}

pub fn of_rivers((features, map): (&[Feature], Window)) -> Vec<Label<'_>> {
    let mut rivers = BTreeMap::<&str, (u8, Vec<Segment>)>::new();
    for Feature { tags, lines, .. } in features {
        if tags.is("waterway", "river stream canal") && tags.has("name") && !tags.has("tunnel") {
            let (rank, segments) = rivers.entry(tags.get("name")).or_default();
            *rank = (*rank).max(if tags.is("waterway", "stream") { 2 } else { 4 });
            let inside = geometry::segments(lines).filter_map(|segment| geometry::clipped(segment, map));
            segments.extend(inside.flat_map(|segment| geometry::pieces(segment, RIVER_PIECE)));
        }
    }
    let middle = [map.width as f32 / 2.0, map.height as f32 / 2.0];
    let label = |(name, (rank, segments)): (&'_ str, (u8, Vec<Segment>))| {
        let points = segments.iter().map(|&segment| geometry::along(segment, 0.5));
        let point = points
            .filter(|&point| on_map(point, map) == point)
            .min_by_key(|&point| geometry::distance(point, middle) as u32)?;
        let lines = segments.chunk_by(|one, next| geometry::distance(one[1], next[0]) < 1.0);
        let lines =
            lines.map(|line| flat(line.iter().map(|piece| piece[0]).chain([line[line.len() - 1][1]])));
        Some(Label {
            name: name.to_owned().into(),
            point,
            subject: Subject::River { lines: lines.collect(), rank },
        })
    };
    rivers.into_iter().filter_map(label).collect()
}

/// The most prominent first.
pub fn of_places<'a>((features, map): (&'a [Feature], Window), designs: &Indexed<Design>) -> Vec<Label<'a>> {
    let by_feature: HashMap<_, _> = designs.all.iter().map(|design| design.feature).zip(0..).collect();
    let middle_of = |number: usize| geometry::middle(&designs.all[number].outline[0]);
    let building_of = |Feature { tags, point, rings, .. }: &Feature| match *point {
        Some(point) if !tags.has("place") => designs
            .numbers_within(geometry::bounds([point], 0.0))
            .find(|&number| contains(designs.all[number].outline, point)),
        // They are numbered from the largest down.
        None if tags.has("amenity") => designs
            .numbers_within(geometry::bounds_of(rings))
            .find(|&number| contains(rings, middle_of(number))),
        _ => None,
    };
    let label = |(number, feature @ Feature { tags, .. }): (usize, &'a Feature)| {
        let name = match tags.get("name") {
            _ if tags.has("highway") && !is_square(tags) => return None,
            "" if tags.has("addr:housenumber") && tags.has("addr:street") => {
                format!("{} {}", tags.get("addr:street"), tags.get("addr:housenumber")).into()
            }
            "" if tags.has("addr:housenumber") => tags.get("addr:housenumber").into(),
            _ if !tags.has("name") => return None,
            name => name.into(),
        };
        let point = feature.point.or_else(|| Some(geometry::middle(feature.rings.first()?)))?;
        let (building, rank) = (
            by_feature.get(&number).copied().or_else(|| building_of(feature)),
            rank_of(tags).filter(|_| tags.has("name")),
        );
        let (column, row) = geometry::cell_at(point);
        if rank.is_none() && building.is_none() && !tags.has("area") || !map.has(column, row) {
            return None;
        }
        let outline = building
            .filter(|_| feature.rings.is_empty())
            .map_or(feature, |number| &features[designs.all[number].feature]);
        // The district of the point has to plan the building in full.
        let point = building
            .filter(|_| feature.point.is_none())
            .map_or(point, |number| on_map(middle_of(number), map));
        Some((rank, Label { name, point, subject: Subject::Place { feature, outline, building, rank } }))
    };
    let mut labels = Vec::from_iter(features.iter().enumerate().filter_map(label));
    labels.sort_by_key(|label| std::cmp::Reverse((label.0, label.1.on_sign() == label.1.name)));
    labels.into_iter().map(|label| label.1).collect()
}

/// The town's centre: the point of a road that is nearest to where the buildings are densest.
pub fn heart(designs: &[Design], (network, is_through): (&Network, &[bool]), map: Window) -> Option<Point> {
    let mut squares = BTreeMap::<_, Vec<_>>::new();
    for corner in
        designs.iter().map(|design| design.outline[0][0]).filter(|&corner| on_map(corner, map) == corner)
    {
        let (column, row) = geometry::cell_at(corner);
        squares.entry((column / QUARTER, row / QUARTER)).or_default().push(corner);
    }
    let whole = [map.width as f32 / 2.0, map.height as f32 / 2.0];
    let appeal =
        |points: &Vec<Point>| points.len() as f32 / (1.0 + geometry::distance(points[0], whole) / OFF_CENTRE);
    let densest = squares.values().max_by(|one, other| appeal(one).total_cmp(&appeal(other)));
    let middle = densest.map_or(whole, |points| geometry::middle(points));
    let walkable = network.edges.iter().filter(|edge| {
        let way = &network.ways[edge.way];
        is_through[edge.ends[0]] && way.level == Level::Ground && way.kind != Kind::Railway
    });
    let distance = |edge: &&Edge| {
        (
            network.ways[edge.way].kind != Kind::Road,
            geometry::distance(network.points[edge.ends[0]], middle) as u32,
        )
    };
    walkable.min_by_key(distance).map(|edge| on_map(network.points[edge.ends[0]], map))
}
