//! How much light, and of what tint, falls on each part of the sheet.

use super::lamp::{Paints, paper_tint};
use super::tint::{BLUES, FLOOR, Tint, logarithm};
use imagemap_grid::{Plane, Point, Rgb, brightness, quantile};
use std::collections::BinaryHeap;

/// Limits on shade, as logarithms. Anything darker, or that darkens more steeply, is grey paint.
const DEEPEST_SHADE: f32 = 1.3;
const STEEPEST_SHADE: f32 = 0.06;
const LIT: f32 = 0.2;

pub struct Lighting {
    /// The brightness of paper in full light.
    white: f32,
    /// How far the light falls short of `white` at each cell, as a logarithm.
    shade: Plane<f32>,
    tint: [Plane<f32>; 2],
    /// The hue at which green ends.
    pub first_blue: f32,
}

/// How much darker each cell is than its paint is elsewhere.
fn dimness(tints: &Plane<Tint>, lights: &Plane<f32>, known_shade: &Plane<f32>) -> Plane<f32> {
    let mut dimness = lights.clone();
    for (members, near) in Paints::sort(tints).groups() {
        let usual = quantile(near.iter().map(|&cell| lights.cells[cell] + known_shade.cells[cell]), 0.9)
            .unwrap_or(0.0);
        members
            .iter()
            .for_each(|&cell| dimness.cells[cell] = (usual - lights.cells[cell]).clamp(0.0, DEEPEST_SHADE));
    }
    // Where two paints meet there is a blend, which is like nothing else.
    dimness.closed(3)
}

/// A shadow falls across paints, and so reaches the land from the sea. Other dimness is darker paint.
fn spread_inland(dimness: &Plane<f32>, is_sure: impl Fn(usize) -> bool) -> Plane<f32> {
    let mut shade = dimness.map(|_| -1.0);
    // Non-negative floats sort in the same order as their bits.
    let sure = (0..shade.cells.len()).filter(|&cell| is_sure(cell));
    let mut front: BinaryHeap<_> = sure.map(|cell| (dimness.cells[cell].abs().to_bits(), cell)).collect();
    while let Some((depth, cell)) = front.pop() {
        if shade.cells[cell] < 0.0 {
            shade.cells[cell] = f32::from_bits(depth);
            front
                .extend(shade.sides(cell).map(|side| (depth.min(dimness.cells[side].abs().to_bits()), side)));
        }
    }
    shade.map(|depth| depth.max(0.0))
}

/// Fits one component of the paper's tint: a slope across the sheet, and one into the shade, where the light differs.
fn fit_tint(paper: &[usize], shade: &Plane<f32>, value: impl Fn(usize) -> f32, usual: f32) -> Plane<f32> {
    let (width, height) = shade.size();
    let terms =
        |x: i32, y: i32| [1.0, x as f32 / width as f32 - 0.5, y as f32 / height as f32 - 0.5, shade.at(x, y)];
    let sample = |&cell: &usize| (terms(cell as i32 % width, cell as i32 / width), value(cell) - usual);
    let (mut samples, mut weights) = (paper.iter().step_by(7).map(sample).collect::<Vec<_>>(), [0.0; 4]);
    for term in (0..4).cycle().take(40) {
        let (fit, spread) = samples.iter().fold((0.0, 0.0), |(fit, spread), (terms, left)| {
            (fit + terms[term] * left, spread + terms[term].powi(2))
        });
        // Regularise, so that a small patch of paper says little about the rest.
        let restraint = 1.0 + 0.004 * samples.len() as f32;
        let change = (fit - restraint * weights[term]) / (spread + restraint);
        weights[term] += change;
        samples.iter_mut().for_each(|(terms, left)| *left -= change * terms[term]);
    }
    Plane::from_fn(shade.size(), |x, y| {
        usual + terms(x, y).iter().zip(weights).map(|(term, weight)| term * weight).sum::<f32>()
    })
}

/// Puts the border of green and blue where few hues lie, since without bare paper all hues are a little off.
fn first_blue(painted: impl Iterator<Item = Tint>) -> f32 {
    let hues: Vec<_> = painted.map(Tint::hue).collect();
    let cost = |border: &f32| {
        let near = hues.iter().filter(|&hue| (hue - border).abs() < 8.0).count();
        near as f32 / hues.len().max(1) as f32 + 0.0005 * (border - BLUES.start).abs()
    };
    let borders = (-8..=3).map(|step| BLUES.start + 4.0 * step as f32);
    borders.min_by(|one, other| cost(one).total_cmp(&cost(other))).unwrap_or(BLUES.start)
}

impl Lighting {
    /// Drops small patches of shade, which in a drawing are really mountains or forests.
    pub fn with_broad_shade(&self) -> Lighting {
        let radius = self.shade.width.max(self.shade.height) / 12;
        let shade = self.shade.joined(radius, f32::min).joined(radius, f32::max);
        Lighting { shade, tint: self.tint.clone(), ..*self }
    }

    /// Estimates the lighting from a small picture of the sheet, in which grain and crayon are averaged out.
    pub fn of(sheet: &Plane<Rgb>) -> Lighting {
        let lamp = paper_tint(sheet);
        let (tints, lights) =
            (sheet.map(Tint::of), sheet.map(|colour| logarithm(brightness(colour))).closed(1));
        let (cells, tint_at) = (0..lights.cells.len(), |cell: usize| tints.cells[cell].under(lamp));
        let bare =
            cells.clone().filter(|&cell| tint_at(cell).strength() < 0.04).map(|cell| lights.cells[cell]);
        let brightest = quantile(lights.cells.iter().copied(), 0.99).unwrap_or(0.0);
        let white = quantile(bare, 0.9)
            .filter(|white| brightest - white < LIT)
            .unwrap_or((brightest + 0.1).min(logarithm(1.0)));

        let looks = Plane {
            cells: cells.clone().map(|cell| (tint_at(cell), white - lights.cells[cell])).collect(),
            width: lights.width,
            height: lights.height,
        };
        let may_be_paper = |(tint, depth): (Tint, f32)| {
            depth < DEEPEST_SHADE
                && tint.strength()
                    < 0.04 + (depth - 0.15).max(0.0) * if tint.0[0] < tint.0[1] { 0.25 } else { 0.06 }
                && tint.suits_a_lamp() > 0.93
        };
        let is_seed = |&cell: &usize| {
            may_be_paper(looks.cells[cell]) && (looks.cells[cell].1 < LIT || looks.sides(cell).count() < 4)
        };
        let mut is_paper = vec![false; cells.len()];
        let paper = looks.flood(&mut is_paper, cells.clone().filter(is_seed).collect(), |from, to| {
            may_be_paper(to) && (to.1 - from.1).abs() < STEEPEST_SHADE
        });

        let is_water = |cell: usize| tint_at(cell).strength() > 0.06 && BLUES.contains(&tint_at(cell).hue());
        let is_sea = Plane {
            cells: cells.map(|cell| is_paper[cell] || is_water(cell)).collect(),
            width: lights.width,
            height: lights.height,
        };
        let is_open_sea = is_sea.joined(2, |one, other| one && other);
        // A paint that lies mostly in the shade shows how bright it is only once some of that is taken away.
        let shade = (0..4).fold(lights.map(|_| 0.0), |known, _| {
            let mut dimness = dimness(&tints, &lights, &known);
            paper.iter().for_each(|&cell| dimness.cells[cell] = looks.cells[cell].1.max(0.0));
            spread_inland(&dimness, |cell| is_paper[cell] || is_open_sea.cells[cell]).blurred(1)
        });
        let tint =
            [0, 1].map(|part| fit_tint(&paper, &shade, |cell| tints.cells[cell].0[part], lamp.0[part]));
        let painted = (0..lights.cells.len()).map(tint_at).filter(|tint| tint.strength() > 0.06);
        Lighting { white, shade, tint, first_blue: first_blue(painted) }
    }

    /// A colour as it would be in even, white light. `at` is in fractions of the sheet.
    pub fn balance(&self, colour: Rgb, at: Point) -> Rgb {
        let at = [at[0] * self.shade.width as f32, at[1] * self.shade.height as f32];
        let lamp = Tint([0, 1].map(|part| self.tint[part].bilinear(at))).colour();
        let paper = (self.white - self.shade.bilinear(at)).exp() / brightness(lamp);
        [0, 1, 2].map(|channel| {
            (logarithm(colour[channel]).exp() / (paper * lamp[channel]) - FLOOR).clamp(0.0, 1.0)
        })
    }

    /// A colour's own tint, its brightness as a fraction of the paper's, and the shade that it lies in.
    /// `at` is in fractions of the sheet.
    pub fn correct(&self, colour: Rgb, light: f32, at: Point) -> (Tint, f32, f32) {
        let at = [at[0] * self.shade.width as f32, at[1] * self.shade.height as f32];
        let (lamp, shade) = (Tint([0, 1].map(|part| self.tint[part].bilinear(at))), self.shade.bilinear(at));
        (Tint::of(colour).under(lamp), (logarithm(light) + shade - self.white).exp().min(1.0), shade)
    }
}
