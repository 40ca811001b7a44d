//! The shape of a roof, from the distance to the eaves.

use crate::geometry::{self, Segment};
use imagemap_formats::osm::{Point, Tags};

/// Rise over run of a roof whose height is not given.
const PITCH: f32 = 0.75;
/// In metres. A wide roof is flat above this.
const HIGHEST: f32 = 6.0;
/// Points at which the width of a roof is measured, roughly. A smaller roof is measured at each column.
const SAMPLES: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Flat,
    Gabled,
    Hipped,
    Skillion,
    Dome,
    Spire,
    /// Rows of seats, which rise from the holes in the outline.
    Stands,
}

impl Form {
    pub fn of(tags: &Tags) -> Option<Form> {
        Some(match tags.get("roof:shape") {
            "flat" => Form::Flat,
            "gabled" | "gambrel" | "saltbox" | "round" | "pitched" => Form::Gabled,
            "hipped" | "half-hipped" | "mansard" | "pyramidal" | "side_hipped" => Form::Hipped,
            "skillion" | "lean_to" => Form::Skillion,
            "dome" | "onion" => Form::Dome,
            "cone" | "spire" => Form::Spire,
            _ => return None,
        })
    }
}

pub struct Wall {
    pub segment: Segment,
    pub length: f32,
    /// Whether the roof rises from it. Otherwise it is a gable.
    has_eaves: bool,
}

pub struct Roof {
    pub form: Form,
    pub walls: Vec<Wall>,
    /// Columns from the eaves to the top, and the nodes that it rises over those.
    run: f32,
    pub rise: f32,
}

/// A ring's corners, clockwise, without those that hardly turn.
fn corners(ring: &[Point]) -> Vec<Point> {
    let mut kept: Vec<Point> = Vec::new();
    for (place, &point) in ring.iter().enumerate() {
        let (before, after) = (*kept.last().unwrap_or(&ring[ring.len() - 1]), ring[(place + 1) % ring.len()]);
        kept.extend((geometry::nearest([before, after], point).0 > 0.25).then_some(point));
    }
    let mut kept = if kept.len() < 3 { ring.to_vec() } else { kept };
    if geometry::signed_area(&kept) < 0.0 {
        kept.reverse();
    }
    kept
}

fn walls_of(ring: &[Point], has_gables: bool, is_across: bool) -> Vec<Wall> {
    let wall = |segment: Segment| Wall {
        segment,
        length: geometry::distance(segment[0], segment[1]),
        has_eaves: true,
    };
    let mut walls: Vec<_> = geometry::sides(&corners(ring)).map(wall).collect();
    let count = walls.len();
    let mut order: Vec<_> = (0..if has_gables { count } else { 0 }).collect();
    let turn = if is_across && count == 4 { -1.0 } else { 1.0 };
    order.sort_by(|&one, &other| (turn * walls[one].length).total_cmp(&(turn * walls[other].length)));
    // A gable is the end of a wing: it has a sharp outer corner, and eaves, at both of its own ends.
    for place in order {
        let [before, wall, after] = [count - 1, 0, 1].map(|step| &walls[(place + step) % count]);
        let is_end = [(before, before.segment[0]), (after, after.segment[1])].iter().all(|(next, far)| {
            next.has_eaves && geometry::rightwards(wall.segment, *far) > 0.8 * next.length
        });
        let is_short = count == 4 || wall.length < before.length.max(after.length);
        walls[place].has_eaves = !(is_end && is_short && wall.length > 2.5);
    }
    walls
}

impl Roof {
    /// `rise` is in nodes, and `node` is the metres in one of those.
    pub fn new(form: Form, rings: &[Vec<Point>], is_across: bool, (rise, node): (Option<f32>, f32)) -> Roof {
        let has_gables = form == Form::Gabled && rings.len() == 1;
        let mut walls: Vec<_> = rings.iter().flat_map(|ring| walls_of(ring, has_gables, is_across)).collect();
        if form == Form::Skillion {
            let longest =
                (0..walls.len()).max_by(|&one, &other| walls[one].length.total_cmp(&walls[other].length));
            (0..walls.len()).for_each(|place| walls[place].has_eaves = Some(place) == longest);
        }
        if form == Form::Stands {
            let outer = walls_of(&rings[0], false, false).len();
            walls[..outer].iter_mut().for_each(|wall| wall.has_eaves = false);
        }
        let mut roof = Roof { form, walls, run: 1.0, rise: 0.0 };
        if form != Form::Flat {
            let points = geometry::samples(rings, SAMPLES).into_iter();
            let (widest, highest) =
                (points.map(|point| roof.inwards(point)).fold(0.5, f32::max), (HIGHEST / node).max(1.0));
            (roof.run, roof.rise) = match (rise, form) {
                (Some(rise), _) => (widest, rise),
                (_, Form::Spire) => (widest, 3.0 * widest),
                (_, Form::Dome) => (widest, widest),
                (_, Form::Skillion) => (widest, (0.25 * widest).min(highest / 2.0)),
                _ => (widest.min(highest / PITCH), (widest * PITCH).min(highest)),
            };
        }
        roof
    }

    fn inwards(&self, point: Point) -> f32 {
        let eaves = self.walls.iter().filter(|wall| wall.has_eaves);
        eaves.map(|wall| geometry::nearest(wall.segment, point).0).reduce(f32::min).unwrap_or(0.0)
    }

    /// The roof's height above the ceiling at a point, in half nodes.
    pub fn halves(&self, point: Point) -> i32 {
        if self.form == Form::Flat {
            return 0;
        }
        let fraction = (self.inwards(point) / self.run).min(1.0);
        let fraction = if self.form == Form::Dome { (fraction * (2.0 - fraction)).sqrt() } else { fraction };
        ((2.0 * fraction * self.rise).round() as i32).max(1)
    }

    /// Columns from the middle of the nearest wall, and from its nearer end.
    pub fn along_wall(&self, point: Point) -> (f32, f32) {
        let found = self.walls.iter().map(|wall| (geometry::nearest(wall.segment, point), wall.length));
        let Some(((_, fraction), length)) = found.min_by(|one, other| one.0.0.total_cmp(&other.0.0)) else {
            return (0.0, 0.0);
        };
        ((fraction - 0.5) * length, fraction.min(1.0 - fraction) * length)
    }
}
