//! The decorations of a generated map: names, towns, a title, a compass and a frame.

use super::pen::{Pen, arc};
use super::terrain::Terrain;
use imagemap_grid::Point;

/// Each letter is one stroke over a keypad of three columns and three rows, which are numbered from the top left.
const LETTERS: [&str; 18] = [
    "61835", "6014376", "2013678", "015760", "2034368", "20346", "063528", "0217168", "068", "60428", "6082",
    "135751", "601543", "601438", "2134576", "0217", "03675258", "04247",
];

fn write(pen: &mut Pen, [x, y]: Point, height: f32, length: usize) {
    let (is_small, narrow) = (pen.chance(0.5), pen.between(0.5, 0.9));
    let slant = pen.between(-0.12, 0.12) * if pen.chance(0.2) { 7.0 } else { 1.0 };
    let pitch = if is_small { pen.between(0.95, 1.3) } else { pen.between(1.1, 1.7) };
    for place in 0..length {
        let keys = LETTERS[pen.rng.usize(..LETTERS.len())].bytes().map(|key| key - b'0');
        let stroke =
            Vec::from_iter(keys.map(|key| [f32::from(key % 3) / 2.0, f32::from(key / 3) / 2.0 - 1.0]));
        let (letter_height, along) = (
            if is_small && place > 0 { 0.65 * height } else { height },
            (place as f32 - length as f32 / 2.0) * pitch * narrow,
        );
        if !pen.chance(0.08) {
            pen.line(
                [x + along * height, y + height * (0.5 + slant * along)],
                [narrow * height, letter_height],
                &stroke,
            );
        }
    }
}

fn compass(pen: &mut Pen, at: Point, radius: f32) {
    let colour = if pen.chance(0.25) { [0.82, 0.16, 0.16] } else { pen.colour };
    let (is_star, has_ring) = (pen.chance(0.7), pen.chance(0.6));
    for [x, y] in [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]] {
        let point = [[0.2 * (x - y), 0.2 * (y + x)], [x, y], [0.2 * (x + y), 0.2 * (y - x)], [0.0; 2]];
        let needle = [[x, y], [0.0; 2]];
        if is_star {
            pen.fill(at, [radius; 2], &point[1..], colour);
        }
        pen.line(at, [radius; 2], if is_star { &point[..] } else { &needle });
        write(pen, [at[0] + 1.3 * radius * x, at[1] + 1.3 * radius * y], 0.25 * radius, 1);
    }
    if has_ring {
        pen.line(at, [0.7 * radius; 2], &arc(0.0, 1.0, 0.0));
    }
}

const BOX: [Point; 5] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]];
const HOUSE: [Point; 7] =
    [[-0.7, 0.0], [0.0, -0.8], [0.7, 0.0], [-0.7, 0.0], [-0.7, 0.9], [0.7, 0.9], [0.7, 0.0]];
const SHIP: [Point; 9] = [
    [0.0, 0.3],
    [-1.0, 0.3],
    [-0.6, 0.8],
    [0.7, 0.8],
    [1.0, 0.3],
    [0.0, 0.3],
    [0.0, -1.1],
    [0.7, 0.1],
    [0.0, 0.1],
];

/// Houses and towers that hide each other.
fn town(pen: &mut Pen, [x, y]: Point, size: f32) {
    for _ in 0..pen.rng.u8(1..7) {
        let at = [x + size * pen.between(-0.8, 0.8), y + size * pen.between(-0.3, 0.3)];
        let house = [size * pen.between(0.2, 0.6), size * pen.between(0.3, 0.9)];
        let roof = if pen.chance(0.3) { pen.colour } else { pen.paper };
        pen.fill(at, house, &HOUSE[2..], pen.paper);
        pen.fill(at, house, &HOUSE[..3], roof);
        pen.line(at, house, &HOUSE);
    }
}

/// A ship, or a tangle that stands for a monster or a bird.
fn doodle(pen: &mut Pen, at: Point, size: f32) {
    if pen.chance(0.5) {
        pen.line(at, [size; 2], &SHIP);
    }
    for _ in 0..pen.rng.u8(2..9) {
        let (middle, from) = (at.map(|axis| axis + size * pen.between(-0.5, 0.5)), pen.rng.f32());
        let radii = [0; 2].map(|_| size * pen.between(0.1, 0.6));
        pen.line(middle, radii, &arc(from, from + 0.5, 0.0));
    }
}

/// The place furthest out at sea, of a few that are tried.
fn at_sea(pen: &mut Pen, terrain: &Terrain, margin: Point) -> Point {
    let size = pen.size();
    let tries = (0..12)
        .map(|_| pen.anywhere())
        .map(|at| [0, 1].map(|axis| at[axis].min(size[axis] - margin[axis]).max(margin[axis])));
    tries.min_by(|&one, &other| terrain.inland(one).total_cmp(&terrain.inland(other))).unwrap()
}

pub fn add(pen: &mut Pen, terrain: &Terrain, has_names: bool) {
    let (height, at_sea_too) = (pen.between(6.0, 20.0), pen.rng.f32().powi(2));
    let most = if has_names && pen.chance(0.3) { 130 } else { 40 };
    for _ in 0..if has_names || pen.chance(0.3) { pen.rng.u8(..most) } else { 0 } {
        let (at, length) = (pen.anywhere(), pen.rng.usize(3..11));
        if !terrain.is_drawn(at) {
            continue;
        }
        if terrain.inland(at) > 0.0 && pen.chance(0.7) {
            let town = if pen.chance(0.5) { HOUSE.to_vec() } else { arc(0.0, 1.0, 0.0) };
            pen.line([at[0], at[1] - 1.5 * height], [0.5 * height; 2], &town);
        }
        if terrain.inland(at) > -15.0 || pen.chance(at_sea_too) {
            let larger = if pen.chance(0.1) { 1.8 } else { 1.0 };
            write(pen, at, larger * height, length);
        }
    }
    for _ in 0..if has_names && pen.chance(0.5) { pen.rng.u8(..30) } else { 0 } {
        let (at, size) = (pen.anywhere(), pen.between(8.0, 30.0));
        if terrain.is_drawn(at) && terrain.inland(at) > 0.5 * size {
            town(pen, at, size);
        } else if terrain.inland(at) < -size && pen.chance(0.3) {
            doodle(pen, at, size);
        }
    }
    if pen.chance(0.6) {
        let radius = pen.between(22.0, 55.0);
        let at = at_sea(pen, terrain, [1.4 * radius; 2]);
        compass(pen, at, radius);
        // Old charts have lines from it across all the sea.
        for turn in 0..if has_names && pen.chance(0.15) { 24 } else { 0 } {
            let (sine, cosine) = (turn as f32 * std::f32::consts::TAU / 24.0).sin_cos();
            let out =
                (0..200).map(|step| [at[0] + 4.0 * step as f32 * cosine, at[1] + 4.0 * step as f32 * sine]);
            pen.line(
                [0.0; 2],
                [1.0; 2],
                &[at, out.take_while(|&point| terrain.inland(point) < 0.0).last().unwrap_or(at)],
            );
        }
    }
    for _ in 0..pen.rng.u8(..6) / 3 {
        let (at, size) = (at_sea(pen, terrain, [30.0; 2]), pen.between(10.0, 28.0));
        if terrain.inland(at) < -size {
            pen.line(at, [size; 2], &SHIP);
        }
    }
    if pen.chance(0.7) {
        let (height, length) = (pen.between(15.0, 80.0), pen.rng.usize(4..9));
        let half = [0.5 * height * length as f32 + 10.0, height];
        let at = at_sea(pen, terrain, half.map(|half| half + 12.0));
        if pen.chance(0.35) && terrain.inland(at) < -height {
            let (lines, small) = (pen.rng.u8(..4), 0.4 * height);
            let (middle, half) = (
                [at[0], at[1] + 0.8 * small * f32::from(lines)],
                [half[0], half[1] + 0.8 * small * f32::from(lines)],
            );
            pen.fill(middle, half, &BOX, pen.paper);
            (0..pen.rng.u8(1..4))
                .for_each(|rim| pen.line(middle, half.map(|half| half + 4.0 * f32::from(rim)), &BOX));
            (1..=lines).for_each(|line| {
                write(pen, [at[0], at[1] + 0.5 * height + 1.6 * small * f32::from(line)], small, 2 * length)
            });
        }
        let (colour, fine) = (pen.colour, pen.width);
        let is_hollow = height > 28.0 && pen.chance(0.6);
        pen.width = if is_hollow { pen.between(0.15, 0.45) * height } else { fine * pen.between(1.0, 2.5) };
        let rng = pen.rng.clone();
        // The same word again, thinner and in the paper's colour, leaves its outline.
        for (colour, width) in [(colour, pen.width), (pen.paper, pen.width - 2.0 * fine)]
            .into_iter()
            .take(1 + usize::from(is_hollow))
        {
            (pen.rng, pen.colour, pen.width) = (rng.clone(), colour, width);
            write(pen, at, height, length);
        }
        (pen.colour, pen.width) = (colour, fine);
    }
    let (middle, inset) = (pen.size().map(|side| side / 2.0), pen.between(6.0, 30.0));
    for line in 0..pen.rng.i32(-5..3) {
        pen.line(middle, middle.map(|half| half - inset - 7.0 * line as f32), &BOX);
    }
}
