//! The shape of a roof, from the distance to the eaves. So it follows any outline, also round an L or a courtyard.

use imagemap_model::outline::{self as geometry, Cell, Point, Segment};

/// In metres. A wide roof is less steep, so as to stay under this.
const HIGHEST: f32 = 8.0;
/// Rise over run: the least, beyond which a roof has a flat top, and that from which it is made of stairs.
const GENTLEST: f32 = 0.3;
const STEEP: f32 = 0.62;
/// The steep part of a mansard: its columns, and its share of the rise.
const MANSARD_RUN: f32 = 1.6;
const MANSARD_SHARE: f32 = 0.65;
/// The share of an onion's radius that its bulb has. The rest is its point.
const BULB: f32 = 0.7;
/// Points at which the width of a roof is measured, roughly. A smaller roof is measured at each column.
const SAMPLES: usize = 2000;
/// A wall that is further off the grid than this, as a sine, shows as steps.
const ASKEW: f32 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Flat,
    Gabled,
    Hipped,
    Mansard,
    Skillion,
    Dome,
    Onion,
    Spire,
    /// Rows of seats, which rise from the holes in the outline.
    Stands,
}

#[derive(Clone, Copy)]
pub struct Pitch {
    /// Rise over run, unless the rise is given, in nodes.
    pub slope: f32,
    pub rise: Option<f32>,
    /// Whether the ridge runs the short way.
    pub is_across: bool,
    /// Metres in the height of a node.
    pub node: f32,
}

impl Pitch {
    pub fn of(slope: f32) -> Pitch {
        Pitch { slope, rise: None, is_across: false, node: 1.0 }
    }
}

/// The highest node of a column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cap {
    Block,
    Slab,
    /// With the side that it rises to.
    Stair(usize),
}

struct Wall {
    segment: Segment,
    length: f32,
    /// Whether the roof rises from it. Otherwise it is a gable.
    has_eaves: bool,
}

/// A point's place on the nearest wall.
pub struct OnWall {
    /// Columns from the wall, from its middle, and from its nearer end.
    pub distance: f32,
    pub along: f32,
    pub to_corner: f32,
    pub is_askew: bool,
    pub has_eaves: bool,
}

pub struct Roof {
    pub form: Form,
    walls: Box<[Wall]>,
    /// Columns from the eaves to the top, and the nodes that it rises over those.
    run: f32,
    pub rise: f32,
    /// Where a chimney would stand.
    pub flue: Option<Cell>,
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
    pub fn new(form: Form, rings: &[Vec<Point>], Pitch { slope, rise, is_across, node }: Pitch) -> Roof {
        let has_gables = form == Form::Gabled && rings.len() == 1;
        let mut walls: Box<[_]> =
            rings.iter().flat_map(|ring| walls_of(ring, has_gables, is_across)).collect();
        if form == Form::Skillion {
            let longest =
                (0..walls.len()).max_by(|&one, &other| walls[one].length.total_cmp(&walls[other].length));
            (0..walls.len()).for_each(|place| walls[place].has_eaves = Some(place) == longest);
        }
        if form == Form::Stands {
            let outer = walls_of(&rings[0], false, false).len();
            walls[..outer].iter_mut().for_each(|wall| wall.has_eaves = false);
        }
        let mut roof = Roof { form, walls, run: 1.0, rise: 0.0, flue: None };
        if form == Form::Flat {
            return roof;
        }
        let depths = Vec::from_iter(
            geometry::samples(rings, SAMPLES).into_iter().map(|point| (point, roof.inwards(point).0)),
        );
        let (widest, highest) =
            (depths.iter().map(|entry| entry.1).fold(0.5, f32::max), (HIGHEST / node).max(1.0));
        (roof.run, roof.rise) = match (rise, form) {
            (Some(rise), _) => (widest, rise),
            (_, Form::Spire) => (widest, 3.0 * widest),
            (_, Form::Onion) => (widest, 2.6 * widest),
            (_, Form::Dome) => (widest, widest),
            (_, Form::Mansard) => (widest.min(highest), (0.6 * highest).min(2.0 * widest)),
            (_, Form::Skillion) => (widest, (0.25 * widest).min(highest / 2.0)),
            _ => (widest.min(highest / GENTLEST), (widest * slope).min(highest)),
        };
        let near_ridge = Vec::from_iter(depths.iter().filter(|entry| entry.1 > (roof.run - 1.6).max(1.0)));
        let inside =
            near_ridge[near_ridge.len() / 4..].iter().find(|entry| roof.on_wall(entry.0).distance > 1.2);
        roof.flue = inside.map(|entry| geometry::cell_at(entry.0));
        roof
    }

    /// The distance from the eaves, and the direction away from them.
    #[inline]
    fn inwards(&self, point: Point) -> (f32, Point) {
        let eaves = self.walls.iter().filter(|wall| wall.has_eaves);
        let found = eaves.map(|wall| (geometry::nearest(wall.segment, point), wall.segment));
        let Some(((distance, fraction), segment)) = found.min_by(|one, other| one.0.0.total_cmp(&other.0.0))
        else {
            return (0.0, [0.0, 1.0]);
        };
        let foot = geometry::along(segment, fraction);
        (distance, [0, 1].map(|axis| (point[axis] - foot[axis]) / distance.max(1e-6)))
    }

    /// Nodes above the ceiling, so many columns from the eaves. It goes on falling outside them.
    #[inline]
    fn height(&self, inwards: f32) -> f32 {
        let (fraction, round) = ((inwards / self.run).min(1.0), |part: f32| (part * (2.0 - part)).sqrt());
        let knee = (MANSARD_RUN / self.run).min(0.9);
        self.rise
            * match self.form {
                _ if fraction <= 0.0 => fraction,
                Form::Dome => round(fraction),
                Form::Onion if fraction < BULB => 0.6 * round(fraction / BULB),
                Form::Onion => 0.6 + 0.4 * ((fraction - BULB) / (1.0 - BULB)).powi(2),
                Form::Mansard if fraction < knee => MANSARD_SHARE * fraction / knee,
                Form::Mansard => MANSARD_SHARE + (1.0 - MANSARD_SHARE) * (fraction - knee) / (1.0 - knee),
                _ => fraction,
            }
    }

    /// The nodes that it has over the ceiling in a column, and what the highest is. A flat roof has none.
    pub fn top(&self, cell: Cell) -> (i32, Cap) {
        if self.form == Form::Flat {
            return (0, Cap::Block);
        }
        let (distance, direction) = self.inwards(geometry::centre(cell));
        let (here, side) = (self.height(distance), geometry::side_of(direction));
        if here - self.height(distance - 1.0) < STEEP {
            let halves = ((2.0 * here).round() as i32).max(1);
            return ((halves + 1) / 2, if halves % 2 == 1 { Cap::Slab } else { Cap::Block });
        }
        let below = self.height(distance - direction[0].abs().max(direction[1].abs()));
        let above = self.height(self.inwards(geometry::centre(geometry::stepped(cell, side, 1))).0);
        // A height that is whole but for rounding must not make a step of its own.
        let [below, here, above] = [below, here, above].map(|height| (height - 0.01).ceil() as i32);
        let cap = match () {
            _ if below >= here.max(1) => Cap::Block,
            _ if above >= here => Cap::Stair(side),
            _ => Cap::Slab,
        };
        (here.max(1), cap)
    }

    #[inline]
    pub fn on_wall(&self, point: Point) -> OnWall {
        // At a corner the eaves count, and not the gable.
        let rank = |entry: &((f32, f32), &Wall)| entry.0.0 - if entry.1.has_eaves { 0.01 } else { 0.0 };
        let found = self.walls.iter().map(|wall| (geometry::nearest(wall.segment, point), wall));
        let Some(((distance, fraction), wall)) = found.min_by(|one, other| rank(one).total_cmp(&rank(other)))
        else {
            return OnWall { distance: 0.0, along: 0.0, to_corner: 0.0, is_askew: false, has_eaves: false };
        };
        let [across, down] = [0, 1].map(|axis| (wall.segment[1][axis] - wall.segment[0][axis]).abs());
        OnWall {
            distance,
            along: (fraction - 0.5) * wall.length,
            to_corner: fraction.min(1.0 - fraction) * wall.length,
            is_askew: across.min(down) > ASKEW * wall.length,
            has_eaves: wall.has_eaves,
        }
    }
}
