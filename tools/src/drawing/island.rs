//! The island that generated drawings show, and the furniture around it. X goes to `WIDTH`, and Y to 1.

use crate::noise::{lattice, noise};
use crate::photo::WIDTH;

pub type Point = [f64; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Thing {
    Sea,
    Beach,
    Grass,
    Forest,
    Mountain,
    Snow,
    Pond,
    River,
    Path,
    Cross,
}

/// Each seed bends its coast and its river, and every other one mirrors it.
#[derive(Clone, Copy, Debug)]
pub struct Island(pub i64);

pub fn from_line([x, y]: Point, line: &[Point]) -> f64 {
    let from_piece = |piece: &[Point]| {
        let ([ax, ay], [dx, dy]) = (piece[0], [piece[1][0] - piece[0][0], piece[1][1] - piece[0][1]]);
        let along = (((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
        (x - ax - along * dx).powi(2) + (y - ay - along * dy).powi(2)
    };
    line.windows(2).map(from_piece).fold(f64::MAX, f64::min).sqrt()
}

const CROSS: Point = [1.03, 0.6];
/// The tip, the half width and the foot of each mountain, the nearest first.
const MOUNTAINS: [(Point, f64, f64); 2] = [([0.64, 0.29], 0.125, 0.47), ([0.82, 0.335], 0.095, 0.465)];

impl Island {
    /// Mirroring twice gives the point back.
    pub fn mirrored(self, [x, y]: Point) -> Point {
        [if self.0 % 2 == 0 { WIDTH - x } else { x }, y]
    }

    pub fn cross(self) -> Point {
        self.mirrored(CROSS)
    }

    /// About how far a point is inside a wobbly oval.
    fn inside(self, [x, y]: Point, middle: Point, radii: Point, wobble: f64) -> f64 {
        let radius = ((x - middle[0]) / radii[0]).hypot((y - middle[1]) / radii[1]);
        (1.0 - radius) * radii[1]
            + if radius < 1.5 {
                wobble * noise(x * 0.018f64.sqrt() / wobble.sqrt() * 7.0, y * 7.0, self.0, 2)
            } else {
                0.0
            }
    }

    pub fn inland(self, at: Point) -> f64 {
        self.inside(self.mirrored(at), [0.69, 0.55], [0.53, 0.345], 0.022)
    }

    /// What is at a point, and how far the nearest line that would be inked is.
    pub fn at(self, at: Point, is_dashed: bool) -> (Thing, f64) {
        let (inland, at @ [x, y]) = (self.inland(at), self.mirrored(at));
        if inland < 0.0 {
            return (Thing::Sea, -inland);
        }
        let (mut thing, mut ink) = (if inland < 0.035 { Thing::Beach } else { Thing::Grass }, inland);
        for (kind, middle, radii) in [
            (Thing::Forest, [0.39, 0.47], [0.1, 0.07]),
            (Thing::Forest, [0.88, 0.72], [0.085, 0.055]),
            (Thing::Pond, [0.47, 0.72], [0.055, 0.036]),
        ] {
            let inside = self.inside(at, middle, radii, 0.007);
            (thing, ink) = (if inside > 0.0 { kind } else { thing }, ink.min(inside.abs()));
        }
        let bend = 0.7 + 0.022 * (y * 24.0 + 3.0 * lattice(self.0, 0, 0)).sin();
        thing = if y > 0.49 && (x - bend).abs() < 0.0075 { Thing::River } else { thing };
        for ([tip_x, tip_y], half, foot) in MOUNTAINS.into_iter().rev() {
            let outline =
                from_line(at, &[[tip_x, tip_y], [tip_x + half, foot], [tip_x - half, foot], [tip_x, tip_y]]);
            let is_inside = y < foot && (x - tip_x).abs() < half * (y - tip_y) / (foot - tip_y);
            let is_snow = tip_y < 0.3 && y < tip_y + 0.07 + 0.006 * (x * 190.0).sin();
            (thing, ink) = if is_inside {
                (if is_snow { Thing::Snow } else { Thing::Mountain }, outline)
            } else {
                (thing, ink.min(outline))
            };
        }
        let is_on_path = (0.27..0.98).contains(&x) && (y - 0.6 - 0.02 * (x * 13.0).sin()).abs() < 0.0055;
        thing = if is_on_path && !(is_dashed && (x * 24.0).fract() > 0.7) { Thing::Path } else { thing };
        let (right, down) = ((x - CROSS[0]).abs(), (y - CROSS[1]).abs());
        (if right.max(down) < 0.024 && (right - down).abs() < 0.007 { Thing::Cross } else { thing }, ink)
    }
}

/// How far a point is from the strokes of a title.
pub fn from_title([x, y]: Point) -> f64 {
    const LETTERS: [&[Point]; 9] = [
        &[[0.0, 1.0], [0.0, 0.0], [0.35, 0.6], [0.7, 0.0], [0.7, 1.0]],
        &[[0.0, 0.0], [0.35, 0.5], [0.35, 1.0], [0.35, 0.5], [0.7, 0.0]],
        &[],
        &[[0.1, 0.0], [0.6, 0.0], [0.35, 0.0], [0.35, 1.0], [0.1, 1.0], [0.6, 1.0]],
        &[[0.65, 0.1], [0.2, 0.0], [0.0, 0.3], [0.7, 0.7], [0.5, 1.0], [0.0, 0.9]],
        &[[0.0, 0.0], [0.0, 1.0], [0.65, 1.0]],
        &[[0.0, 1.0], [0.35, 0.0], [0.7, 1.0], [0.6, 0.7], [0.1, 0.7]],
        &[[0.0, 1.0], [0.0, 0.0], [0.7, 1.0], [0.7, 0.0]],
        &[[0.0, 0.0], [0.45, 0.05], [0.7, 0.5], [0.45, 0.95], [0.0, 1.0], [0.0, 0.0]],
    ];
    const HEIGHT: f64 = 0.055;
    let (along, down) = ((x - 0.45) / HEIGHT, (y - 0.07) / HEIGHT);
    let letter = LETTERS.get((along + 0.15).floor() as i64 as usize).filter(|_| down.abs() < 2.0);
    letter.map_or(1.0, |strokes| HEIGHT * from_line([along - (along + 0.15).floor(), down], strokes))
}

/// Whether a point is in a compass's star, and how far it is from the ring around that.
pub fn compass([x, y]: Point) -> (bool, f64) {
    let (right, down) = ((x - 1.27).abs(), (y - 0.85).abs());
    (right.max(down) + 4.0 * right.min(down) < 0.075, (right.hypot(down) - 0.052).abs())
}

pub fn from_frame([x, y]: Point) -> f64 {
    let inset = x.min(WIDTH - x).min(y).min(1.0 - y);
    (inset - 0.022).abs().min((inset - 0.036).abs() + 0.001)
}
