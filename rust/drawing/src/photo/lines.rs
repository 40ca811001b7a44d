//! The straight edges in a photo, by a Hough transform.

use super::tint::logarithm;
use imagemap_grid::{Plane, Point, Rgb};
use std::f32::consts::PI;

const ANGLES: usize = 360;
/// Degrees by which the slope at one point may miss its line's.
const SLACK: usize = 6;
const MOST_EACH_WAY: usize = 12;

/// The points `p` with `normal · p = distance`.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub normal: Point,
    pub distance: f32,
}

pub fn dot(one: Point, other: Point) -> f32 {
    one[0] * other[0] + one[1] * other[1]
}

impl Line {
    pub fn through(one: Point, other: Point) -> Line {
        let (right, down) = (other[0] - one[0], other[1] - one[1]);
        let normal = [down, -right].map(|part| part / right.hypot(down));
        Line { normal, distance: dot(normal, one) }
    }

    /// The point at a distance `along` the line, and a distance `off` it.
    pub fn point(self, along: f32, off: f32) -> Point {
        let [x, y] = self.normal;
        [x * (self.distance + off) - y * along, y * (self.distance + off) + x * along]
    }

    pub fn along(self, point: Point) -> f32 {
        dot([-self.normal[1], self.normal[0]], point)
    }

    pub fn crossing(self, other: Line) -> Point {
        let ([a, b], [c, d]) = (self.normal, other.normal);
        [self.distance * d - other.distance * b, other.distance * a - self.distance * c]
            .map(|part| part / (a * d - b * c))
    }
}

/// A photo as logarithms, in which a step is as high in the shade as in the light.
pub struct Edges(pub [Plane<f32>; 3]);

impl Edges {
    pub fn new(photo: &Plane<Rgb>) -> Edges {
        Edges([0, 1, 2].map(|channel| photo.map(|colour| logarithm(colour[channel]))))
    }

    pub fn holds(&self, [x, y]: Point) -> bool {
        (0.0..self.0[0].width as f32).contains(&x) && (0.0..self.0[0].height as f32).contains(&y)
    }

    /// The largest difference of any channel.
    pub fn step(&self, one: Point, other: Point) -> f32 {
        self.0.iter().map(|plane| (plane.bilinear(one) - plane.bilinear(other)).abs()).fold(0.0, f32::max)
    }

    /// From 0 to 1: how clearly there is a sharp step across a line. The edge of a shadow is soft.
    pub fn sharpness(&self, line: Line, along: f32) -> f32 {
        let [far, near, close, distant] = [-5.0, -1.7, 1.7, 5.0].map(|off| line.point(along, off));
        let (step, wide) = (self.step(near, close), self.step(far, distant));
        let step = step.min(wide).min(3.0 * step - 1.3 * wide).max(0.0);
        step * step / (step * step + 0.05 * 0.05)
    }

    /// The strongest lines that run up and down, and those that run across.
    pub fn lines(&self) -> [Vec<Line>; 2] {
        let (width, height) = self.0[0].size();
        let reach = (width as f32).hypot(height as f32) as usize + 2;
        let normals: Vec<_> = (0..ANGLES)
            .map(|step| (step as f32 / ANGLES as f32 - 0.25) * PI)
            .map(|angle| [angle.cos(), angle.sin()])
            .collect();
        let mut votes =
            Plane { width: 2 * reach as i32, height: ANGLES as i32, cells: vec![0.0; 2 * reach * ANGLES] };
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let slope = |plane: &Plane<f32>| {
                let sum = |each: &dyn Fn(i32) -> f32| each(-1) + 2.0 * each(0) + each(1);
                let across = sum(&|step| plane.at(x + 1, y + step) - plane.at(x - 1, y + step));
                [across, sum(&|step| plane.at(x + step, y + 1) - plane.at(x + step, y - 1))]
            };
            let [right, down] = self
                .0
                .iter()
                .map(slope)
                .max_by(|a, b| dot(*a, *a).total_cmp(&dot(*b, *b)))
                .unwrap_or_default();
            let height = right.hypot(down) / 4.0;
            let normal = ((down.atan2(right) / PI + 0.25).rem_euclid(1.0) * ANGLES as f32) as usize + ANGLES;
            for angle in (normal - 2 * SLACK..=normal + 2 * SLACK)
                .map(|angle| angle % ANGLES)
                .filter(|_| height > 0.015)
            {
                let distance = dot(normals[angle], [x as f32 + 0.5, y as f32 + 0.5]) + reach as f32;
                votes.cells[angle * 2 * reach + distance as usize] += height / (height + 0.1);
            }
        }
        let peaks = votes.joined(4, f32::max);
        let mut found: Vec<_> =
            (0..votes.cells.len()).filter(|&cell| votes.cells[cell] >= peaks.cells[cell].max(4.0)).collect();
        found.sort_by(|&one, &other| votes.cells[other].total_cmp(&votes.cells[one]));
        let line = |&cell: &usize| Line {
            normal: normals[cell / (2 * reach)],
            distance: (cell % (2 * reach)) as f32 + 0.5 - reach as f32,
        };
        [0, 1].map(|way| {
            found
                .iter()
                .filter(|&&cell| cell / (reach * ANGLES) == way)
                .take(MOST_EACH_WAY)
                .map(line)
                .collect()
        })
    }
}
