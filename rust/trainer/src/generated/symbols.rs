//! The lines and symbols of a generated map, each in several of the ways that people draw it.

use super::Style;
use super::pen::{Pen, arc};
use super::terrain::Terrain;
use crate::maps::Label;
use imagemap_grid::{Plane, Point};
use imagemap_tools::noise::noise;

/// Inks the places where a field has one of the `levels`. Some of each line is left out as `gaps` grows.
fn isolines(pen: &mut Pen, field: &Plane<f32>, levels: &[f32], width: f32, gaps: f32) {
    let (colour, seed) = (pen.colour, pen.rng.i64(0..1 << 20));
    pen.cover(|x, y| {
        let slope =
            (field.at(x + 1, y) - field.at(x - 1, y)).hypot(field.at(x, y + 1) - field.at(x, y - 1)) / 2.0;
        let distance = levels.iter().map(|level| (field.at(x, y) - level).abs()).fold(f32::MAX, f32::min)
            / (slope + 1e-9);
        let pressure = || {
            (3.0 * (noise(f64::from(x) / 12.0, f64::from(y) / 12.0, seed, 1) as f32 + 1.2 - gaps)).min(1.0)
        };
        (
            colour,
            if distance < width + 1.0 {
                (width / 2.0 + 0.6 - distance).clamp(0.0, 1.0) * pressure()
            } else {
                0.0
            },
        )
    });
}

/// Points that are about `spacing` apart, from the top down.
pub fn scattered(pen: &mut Pen, spacing: Point, test: impl Fn(Point) -> bool) -> Vec<Point> {
    let [columns, rows] = [0, 1].map(|axis| (pen.size()[axis] / spacing[axis]) as i32 + 1);
    let mut place = |number: i32| {
        let cell =
            [(number % columns) as f32 + 0.5 * (number / columns % 2) as f32, (number / columns) as f32];
        [0, 1].map(|axis| spacing[axis] * (cell[axis] + pen.between(-0.35, 0.35)))
    };
    let mut points = Vec::from_iter((0..columns * rows).map(&mut place).filter(|&point| test(point)));
    points.sort_by(|one, other| one[1].total_cmp(&other[1]));
    points
}

pub fn coast(pen: &mut Pen, terrain: &Terrain, style: Style) {
    let (width, gaps) = (pen.width * pen.between(1.0, 2.0), 0.6 * pen.rng.f32().powi(2));
    if style == Style::Contours {
        let step = pen.between(0.015, 0.06);
        return isolines(
            pen,
            &terrain.heights,
            &Vec::from_iter((0..25).map(|level| level as f32 * step)),
            pen.width,
            0.0,
        );
    }
    isolines(pen, &terrain.heights, &[0.0], width, gaps);
    if style == Style::Symbols && pen.chance(0.2) {
        // The shadow of a cliff.
        let (colour, drop) = (pen.colour, pen.rng.i32(2..10));
        let (aside, hatch) = (pen.rng.i32(-3..4), pen.rng.i32(1..5));
        pen.cover(|x, y| {
            let is_under = terrain.inland.at(x, y) < 0.0 && terrain.inland.at(x + aside, y - drop) > 0.0;
            (colour, f32::from(is_under && x % hatch == 0))
        });
    }
    if style == Style::Colours && pen.chance(0.6) {
        for label in [Label::Forest, Label::Mountain] {
            isolines(
                pen,
                &terrain.labels.map(|cell| f32::from(cell == label)).blurred(2),
                &[0.5],
                pen.width,
                0.0,
            );
        }
    }
    let (reach, fine) = (pen.between(10.0, 32.0), 0.7 * pen.width);
    match pen.rng.u8(..if style == Style::Symbols { 8 } else { 20 }) {
        0 | 1 => {
            let (levels, gaps) = (
                Vec::from_iter((1..pen.rng.i32(2..5)).map(|ripple| -0.3 * reach * ripple as f32)),
                pen.between(0.0, 1.3),
            );
            isolines(pen, &terrain.inland.blurred(3), &levels, fine, gaps);
        }
        2 => {
            let (spacing, length) = (pen.between(3.5, 6.0), pen.between(3.0, 8.0));
            let usual = std::mem::replace(&mut pen.width, fine);
            for at in
                scattered(pen, [2.2 * length, spacing], |at| (-reach..-4.0).contains(&terrain.inland(at)))
            {
                pen.line(at, [length, 1.0], &[[-1.0, 0.0], [1.0, 0.0]]);
            }
            pen.width = usual;
        }
        // Water lines, ever further apart.
        3 if style == Style::Symbols => {
            let (first, growth) = (pen.between(2.5, 5.0), pen.between(1.0, 1.5));
            let levels =
                Vec::from_iter((1..pen.rng.i32(2..9)).map(|line| -first * (line as f32).powf(growth)));
            isolines(pen, &terrain.inland.blurred(2), &levels, fine.min(1.0), gaps);
        }
        _ => {}
    }
    if style != Style::Colours && pen.chance(0.4) {
        let (spacing, size, sharp) = (pen.between(35.0, 130.0), pen.between(5.0, 16.0), pen.chance(0.5));
        let height = |phase: f32| if sharp { 0.5 * phase.sin().abs() } else { 0.2 * (2.0 * phase).sin() };
        let wave = Vec::from_iter((0..=24).map(|step| [step as f32 / 8.0 - 1.5, height(step as f32 * 0.4)]));
        for at in scattered(pen, [spacing, 0.7 * spacing], |at| terrain.inland(at) < -1.5 * size) {
            pen.line(at, [size; 2], &wave);
        }
    }
}

fn peak(pen: &mut Pen, at: Point, size: Point, (shading, is_round): (u8, bool)) {
    let (tip, behind) = (pen.between(-0.15, 0.15), pen.colour_at(at));
    let outline = match is_round {
        true => {
            vec![[-1.0, 0.5], [-0.6, 0.0], [-0.25, -0.4], [tip, -0.5], [0.25, -0.4], [0.6, 0.0], [1.0, 0.5]]
        }
        false => vec![[-1.0, 0.5], [-0.45, 0.05], [tip, -0.5], [0.5, 0.05], [1.0, 0.5]],
    };
    pen.fill(at, size, &outline, if behind[0] + behind[1] > 1.0 { behind } else { pen.paper });
    pen.line(at, size, &outline);
    let ridge = [[tip, -0.5], [0.1, -0.15], [-0.08, 0.1], [0.2, 0.45]];
    match shading {
        0 => pen.fill(at, size, &[&ridge[..], &[[0.9, 0.42], [0.5, 0.05]]].concat(), pen.colour),
        1 | 2 => {
            pen.line(at, size, &ridge);
            for down in (1..=(size[1] / 4.5) as i32)
                .map(|hatch| hatch as f32 * 4.0 / size[1])
                .filter(|_| shading == 2)
            {
                pen.line(at, size, &[[0.9 * down, down - 0.5], [0.1, down - 0.3]]);
            }
        }
        3 => pen.line(at, size, &[[-0.3, -0.15], [-0.12, 0.0], [0.0, -0.15], [0.15, 0.0], [0.3, -0.15]]),
        _ => {}
    }
}

fn tree(pen: &mut Pen, at: Point, size: f32, form: u8) {
    let fir = [[-0.55, 0.7], [0.0, -1.1], [0.55, 0.7], [-0.55, 0.7]];
    let tiers = [
        [-0.6, 0.7],
        [-0.15, 0.1],
        [-0.45, 0.1],
        [0.0, -1.1],
        [0.45, 0.1],
        [0.15, 0.1],
        [0.6, 0.7],
        [-0.6, 0.7],
    ];
    let crown = match form {
        0 | 1 => fir.to_vec(),
        2 => tiers.to_vec(),
        3 => arc(0.0, 1.0, 0.0).iter().map(|[x, y]| [0.65 * x, 0.8 * y]).collect(),
        4 => arc(0.0, 1.0, 6.0).iter().map(|[x, y]| [0.7 * x, 0.65 * y]).collect(),
        _ => arc(0.42, 1.08, 5.0).iter().map(|[x, y]| [0.8 * x, 0.6 * y]).collect(),
    };
    pen.fill(at, [size; 2], &crown, if form == 1 { pen.colour } else { pen.colour_at(at) });
    pen.line(at, [size; 2], &crown);
    if form < 5 {
        pen.line(at, [size; 2], &[[0.0, 0.7], [0.0, 1.25]]);
    }
}

pub fn peaks_and_trees(pen: &mut Pen, terrain: &Terrain) {
    let usual = pen.colour;
    if pen.chance(0.15) {
        pen.colour = [0.15, 0.5, 0.15];
    }
    let (size, form, spread) = (pen.between(3.5, 12.0), pen.rng.u8(..7), pen.between(1.2, 3.2));
    if form == 6 {
        // Only its bushy outline is drawn.
        let inside = terrain.labels.map(|cell| cell == Label::Forest).depths();
        for at in scattered(pen, [size; 2], |[x, y]| (1.0..size).contains(&inside.at(x as i32, y as i32))) {
            let from = pen.rng.f32();
            pen.line(at, [0.7 * size; 2], &arc(from, from + 0.5, 0.0));
        }
    }
    let spread = if form == 6 { 3.0 * spread } else { spread };
    for at in scattered(pen, [spread * size; 2], |at| terrain.label(at) == Label::Forest) {
        let tree_size = size * pen.between(0.8, 1.2);
        tree(pen, at, tree_size, form);
    }
    pen.colour = usual;
    let (height, slope, spread) =
        (8.0 + 55.0 * pen.rng.f32().powi(2), pen.between(0.5, 1.1), pen.between(0.9, 1.9));
    let manner = (pen.rng.u8(..6), pen.chance(0.2));
    for at in scattered(pen, [1.4 * spread * slope * height, 0.6 * spread * height], |at| {
        terrain.label(at) == Label::Mountain
    }) {
        let peak_height = height * pen.between(0.7, 1.3);
        peak(pen, at, [slope * peak_height, peak_height], manner);
    }
    let (spacing, tufts) = (18.0 + 130.0 * pen.rng.f32().powi(2), pen.rng.u8(..8));
    let is_open = |at| terrain.label(at) == Label::Land && terrain.inland(at) > 12.0 && terrain.is_drawn(at);
    for at in scattered(pen, [spacing; 2], is_open) {
        match tufts {
            0 => [-1.0, 0.0, 1.0]
                .iter()
                .for_each(|&lean| pen.line(at, [3.0; 2], &[[0.6 * lean, 0.0], [1.2 * lean, -1.3]])),
            1 => pen.line(at, [9.0, 5.0], &arc(0.55, 0.95, 0.0)),
            2 if pen.chance(0.3) => tree(pen, at, size, form),
            3 => {
                let (radii, from) = ([pen.between(3.0, 22.0), pen.between(2.0, 9.0)], pen.between(0.4, 0.7));
                pen.line(at, radii, &arc(from, from + 0.35, 7.0));
            }
            _ => {}
        }
    }
}

pub fn rivers_and_roads(pen: &mut Pen, terrain: &Terrain) {
    let heights = terrain.heights.blurred(6);
    if pen.chance(0.12) {
        let (step, gaps) = (pen.between(0.08, 0.25), pen.between(0.0, 1.2));
        let levels = Vec::from_iter((0..8).map(|level| 0.3 + level as f32 * step));
        isolines(pen, &terrain.hills, &levels, 0.7 * pen.width, gaps);
    }
    let (most, has_banks) = (if pen.chance(0.4) { 28 } else { 9 }, pen.chance(0.3));
    let mut forks = Vec::new();
    for _ in 0..pen.rng.u8(..most) {
        let (mut at, mut angle, is_river) = (pen.anywhere(), pen.between(0.0, 6.3), pen.chance(0.5));
        if !is_river && !forks.is_empty() && pen.chance(0.7) {
            at = forks[pen.rng.usize(..forks.len())];
        }
        let (is_dashed, mut bend) = (!is_river && pen.chance(0.5), 0.0);
        let half = if has_banks && pen.chance(0.5) { pen.between(1.5, 4.0) } else { 0.0 };
        for step in 0..pen.rng.i32(30..140) {
            let height = |right, down| heights.at(at[0] as i32 + right, at[1] as i32 + down);
            let downhill = (height(0, -3) - height(0, 3)).atan2(height(-3, 0) - height(3, 0));
            bend = 0.6 * bend + pen.between(-0.15, 0.15) * if is_river { 3.0 } else { 1.0 };
            angle += bend + if is_river { 0.25 * (downhill - angle).sin() } else { 0.0 };
            let next = [at[0] + 4.0 * angle.cos(), at[1] + 4.0 * angle.sin()];
            if terrain.inland(at) < 0.0 || !terrain.is_drawn(at) {
                break;
            } else if !is_dashed || step % 3 != 0 {
                for side in [-half, half] {
                    pen.line([-side * angle.sin(), side * angle.cos()], [1.0; 2], &[at, next]);
                }
            }
            forks.push(at);
            at = next;
        }
    }
}
