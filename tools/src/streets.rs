//! Generated towns, as OpenStreetMap files, and the land under them.

use std::collections::HashMap;
use std::fmt::Write;

/// Metres in a degree of latitude and of longitude at 45° north, 9° east, where every town's middle is.
const DEGREE: [f64; 2] = [111_131.8, 78_846.8];

/// Metres east and north of the middle, which are also X and Z.
pub type Point = [i32; 2];

#[derive(Default)]
pub struct Extract {
    ids: HashMap<Point, usize>,
    nodes: String,
    ways: String,
    relations: String,
    /// How many nodes, ways and relations there are.
    counts: [usize; 3],
}

/// Takes `key=value|key=value`.
pub fn tags(pairs: &str) -> String {
    let tag = |pair: &str| {
        let (key, value) = pair.split_once('=').unwrap();
        format!("<tag k='{key}' v='{value}'/>")
    };
    pairs.split('|').filter(|pair| !pair.is_empty()).map(tag).collect()
}

fn place([east, north]: Point) -> String {
    format!("lat='{:.7}' lon='{:.7}'", 45.0 + f64::from(north) / DEGREE[0], 9.0 + f64::from(east) / DEGREE[1])
}

impl Extract {
    fn next_id(&mut self, kind: usize) -> usize {
        self.counts[kind] += 1;
        self.counts[kind]
    }

    pub fn node(&mut self, pairs: &str, point: Point) -> usize {
        let id = self.next_id(0);
        writeln!(self.nodes, "<node id='{id}' {}>{}</node>", place(point), tags(pairs)).unwrap();
        id
    }

    /// Ways that have the same point share its node.
    pub fn way(&mut self, pairs: &str, points: &[Point]) -> usize {
        let mut nodes = String::new();
        for &point in points {
            let id = self.ids.get(&point).copied().unwrap_or_else(|| self.node("", point));
            self.ids.insert(point, id);
            write!(nodes, "<nd ref='{id}'/>").unwrap();
        }
        let id = self.next_id(1);
        writeln!(self.ways, "<way id='{id}'>{nodes}{}</way>", tags(pairs)).unwrap();
        id
    }

    pub fn rectangle(&mut self, pairs: &str, [west, south]: Point, [east, north]: Point) -> usize {
        self.way(pairs, &[[west, south], [east, south], [east, north], [west, north], [west, south]])
    }

    /// Takes the ids of its ways, which the file need not have.
    pub fn multipolygon(&mut self, pairs: &str, outer: &[usize], inner: &[usize]) {
        let members = |ways: &[usize], role| {
            String::from_iter(
                ways.iter().map(|way| format!("<member type='way' ref='{way}' role='{role}'/>")),
            )
        };
        let (id, all) = (
            self.next_id(2),
            members(outer, "outer") + &members(inner, "inner") + &tags(&format!("type=multipolygon|{pairs}")),
        );
        writeln!(self.relations, "<relation id='{id}'>{all}</relation>").unwrap();
    }

    /// Leaves a way's node out of the file, as an export does with those beyond its box.
    pub fn lose_node(&mut self, point: Point) {
        self.nodes =
            self.nodes.replace(&format!("<node id='{}' {}></node>\n", self.ids[&point], place(point)), "");
    }

    /// The file, whose bounds reach so many metres each way from the middle.
    pub fn xml(&self, reach: i32) -> String {
        let [low, high] = [-reach, reach].map(|metres| place([metres; 2]));
        let bounds = format!("<bounds {} {}/>", low.replace('l', "minl"), high.replace('l', "maxl"));
        format!(
            "<?xml version='1.0'?><osm version='0.6'>{bounds}{}{}{}</osm>",
            self.nodes, self.ways, self.relations
        )
    }
}

/// An ASCII grid in degrees that reaches at least so many metres each way. `height` takes metres east and north.
pub fn land(reach: i32, cell_degrees: f64, height: impl Fn(f64, f64) -> f64) -> String {
    let half = (f64::from(reach) / DEGREE[1] / cell_degrees).ceil() as i32;
    let ([south, west], side) =
        ([45.0, 9.0].map(|middle| middle - (f64::from(half) + 0.5) * cell_degrees), 2 * half + 1);
    let mut text =
        format!("ncols {side}\nnrows {side}\nxllcorner {west}\nyllcorner {south}\ncellsize {cell_degrees}\n");
    for north in (-half..=half).rev() {
        let metres = |cells: i32, axis: usize| f64::from(cells) * cell_degrees * DEGREE[axis];
        (-half..=half)
            .for_each(|east| write!(text, "{:.2} ", height(metres(east, 1), metres(north, 0))).unwrap());
        text.push('\n');
    }
    text
}

/// Numbers from a seed. Each is at least 0, and less than the one that is given.
fn dice(mut state: u64) -> impl FnMut(i32) -> i32 {
    move |below| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as i32 % below
    }
}

/// A city of at least so many buildings, each with an address, and the metres that it reaches each way.
/// Its blocks of 22 houses are as dense as a city's inner districts.
pub fn city(buildings: usize) -> (Extract, i32) {
    const BLOCK: i32 = 90;
    let (mut city, mut roll) = (Extract::default(), dice(1));
    let half = ((buildings as f64 / 22.0).sqrt() / 2.0).ceil() as i32;
    for line in -half..=half {
        let along = || (-half..=half).map(|other| other * BLOCK);
        city.way(
            &format!("highway=residential|sidewalk=both|name=Street {line}"),
            &Vec::from_iter(along().map(|x| [x, line * BLOCK])),
        );
        city.way(
            &format!("highway=tertiary|name=Avenue {line}"),
            &Vec::from_iter(along().map(|z| [line * BLOCK, z])),
        );
    }
    for (x, z) in (-half..half).flat_map(|x| (-half..half).map(move |z| (x * BLOCK, z * BLOCK))) {
        let rows = (0..6).flat_map(|lot| [[8 + 12 * lot, 8], [8 + 12 * lot, 69]]);
        let sides = (0..4).flat_map(|lot| [[8, 22 + 12 * lot], [69, 22 + 12 * lot]]);
        for (number, [east, north]) in rows.chain(sides).chain([[28, 38], [48, 38]]).enumerate() {
            let ([west, south], [width, depth], notch) =
                ([x + east, z + north], [10 + roll(3), 9 + roll(3)], 2 + roll(3));
            let corners = [
                [0, 0],
                [width, 0],
                [width, depth - notch],
                [width - notch, depth - notch],
                [width - notch, depth],
                [0, depth],
                [0, 0],
            ];
            let pairs = format!(
                "building=yes|building:levels={}|addr:street=Street {}|addr:housenumber={}",
                2 + roll(5),
                z / BLOCK,
                x + number as i32
            );
            city.way(&pairs, &corners.map(|[x, z]| [west + x, south + z]));
        }
    }
    (city, half * BLOCK)
}

/// Hills and a valley for `jumble`, in metres.
pub fn hills(seed: u64) -> impl Fn(f64, f64) -> f64 {
    let mut roll = dice(seed);
    let [phase, height, slope] = [roll(60), roll(14), roll(40) - 20].map(f64::from);
    move |east, north| {
        40.0 + height * (east / 47.0 + phase).sin() * (north / 61.0).cos()
            + slope * east / 1e3
            + (north.abs() / 12.0).min(14.0)
    }
}

/// A town with some of everything, thrown down at random so that things meet and overlap in every way. A river runs
/// from west to east through its middle.
pub fn jumble(seed: u64, reach: i32) -> Extract {
    const WAYS: [&str; 14] = [
        "highway=primary|sidewalk=both",
        "highway=residential",
        "highway=residential",
        "highway=service",
        "highway=footway",
        "highway=steps",
        "railway=rail",
        "highway=motorway|bridge=viaduct|layer=2",
        "highway=secondary|tunnel=yes",
        "barrier=hedge",
        "barrier=wall",
        "natural=tree_row",
        "waterway=stream",
        "waterway=canal|bridge=aqueduct",
    ];
    const AREAS: [&str; 14] = [
        "building=house",
        "building=house",
        "building=yes",
        "building=yes",
        "building=apartments|building:levels=5",
        "building=church",
        "building=roof",
        "building=yes|min_height=12|height=20",
        "building:part=yes|height=30",
        "building=ruins",
        "leisure=pitch",
        "natural=water",
        "landuse=forest",
        "highway=pedestrian|area=yes|bridge=yes",
    ];
    let (mut town, mut roll, count) = (Extract::default(), dice(seed), reach * reach / 1500);
    town.way("waterway=river|width=14", &[[-2 * reach, 0], [roll(reach), roll(9)], [2 * reach, 0]]);
    for number in 0..count / 3 {
        // Points on a coarse grid, so that ways share nodes.
        let mut points = vec![[roll(reach / 15) * 30 - reach, roll(reach / 15) * 30 - reach]];
        for _ in 0..1 + roll(4) {
            points.push(points[points.len() - 1].map(|axis| axis + 30 * (roll(7) - 3)));
        }
        town.way(&format!("{}|name=Way {number}", WAYS[roll(14) as usize]), &points);
    }
    for number in 0..2 * count {
        let (longest, [x, z]) =
            (if number % 29 == 0 { 110 } else { 24 }, [roll(2 * reach) - reach, roll(2 * reach) - reach]);
        let ([width, depth], skew) = ([5 + roll(longest), 5 + roll(longest)], roll(7) - 3);
        let pairs = format!(
            "{}{}",
            AREAS[roll(14) as usize],
            if number % 5 == 0 { format!("|name=Place {number}|tourism=museum") } else { String::new() }
        );
        let outer = |pairs: &str, town: &mut Extract| {
            town.way(
                pairs,
                &[
                    [x, z],
                    [x + width, z + skew],
                    [x + width - skew, z + depth + skew],
                    [x - skew, z + depth],
                    [x, z],
                ],
            )
        };
        if width.min(depth) > 45 {
            // A closed block, with a house in its yard.
            let (outer, inner) = (
                outer("", &mut town),
                town.rectangle("", [x + 12, z + 12], [x + width - 12, z + depth - 12]),
            );
            town.multipolygon("building=apartments", &[outer], &[inner]);
            town.rectangle("building=house", [x + 17, z + 17], [x + 27, z + 27]);
        } else {
            outer(&pairs, &mut town);
        }
        town.node("natural=tree", [x - 2 - roll(3), z - 2]);
    }
    town
}
