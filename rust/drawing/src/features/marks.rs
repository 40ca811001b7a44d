//! The density of ink and of each sort of small mark, at several scales.

use super::Table;
use super::colour::tone;
use crate::geography::unit_of;
use crate::ink::Ink;
use crate::regions::Regions;
use imagemap_grid::{Mask, Patch, Plane, Rgb, brightness};

const CHANNELS: usize = 20;
/// The heights of a small and a large peak symbol, in cells.
const PEAK_HEIGHTS: [f32; 2] = [6.0, 14.0];
/// The slopes of a peak's sides, in cells across for each cell down.
const PEAK_SLOPES: [f32; 4] = [0.4, 0.7, 1.1, 1.7];

/// The marks in and just around a region.
#[derive(Clone, Copy, Default)]
pub struct Summary {
    pub ink: f32,
    pub steps: f32,
    pub lines: f32,
    pub dots: f32,
    pub small: f32,
    pub holes: f32,
    pub peaks: f32,
    /// Horizontal minus vertical strokes, and slanting strokes, each as a fraction of all strokes.
    pub level: f32,
    pub slanting: f32,
}

impl Summary {
    /// Hatching and stipple have one texture all over, whatever lies under them.
    pub fn distance(&self, other: &Summary) -> f32 {
        let gap = |one: f32, other: f32| (one.sqrt() - other.sqrt()).abs();
        gap(self.ink, other.ink)
            + gap(self.dots, other.dots)
            + 0.5 * gap(self.small, other.small)
            + 0.3 * (self.level - other.level).abs()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    None,
    Dot,
    Dash,
    Small,
    Large,
    Letter,
}

/// Letters stand side by side, and are about as high as each other.
fn is_letter(patch: &Patch, others: &[&Patch]) -> bool {
    let (height, [first, last]) = (patch.size()[1], patch.corners);
    let is_beside = |other: &&&Patch| {
        let gap = (other.corners[0][0] - last[0]).max(first[0] - other.corners[1][0]) as f32;
        let level = (other.corners[1][1] - last[1]).abs() as f32;
        (-1.0..1.8 * height).contains(&gap)
            && level < 0.3 * height
            && (other.size()[1] / height - 1.0).abs() < 0.4
    };
    height > 3.0 && others.iter().filter(is_beside).nth(1).is_some()
}

fn sorts(inked: &Mask) -> Plane<Sort> {
    let (unit, patches, mut sorts) = (unit_of(inked), inked.components(), inked.map(|_| Sort::None));
    let mut by_foot = Vec::from_iter(patches.iter().filter(|patch| patch.area() > 5.0));
    by_foot.sort_by_key(|patch| patch.corners[1][1]);
    for patch in patches.iter().filter(|patch| patch.area() > 1.0 && patch.size()[1] < 10.0 * unit) {
        let (extent, [_, height], foot) = (patch.extent() / unit, patch.size(), patch.corners[1][1] as f32);
        let [from, to] = [-0.3, 0.3]
            .map(|off| by_foot.partition_point(|patch| (patch.corners[1][1] as f32) < foot + off * height));
        let sort = match extent {
            ..0.7 => Sort::Dot,
            _ if is_letter(patch, &by_foot[from..to]) => Sort::Letter,
            ..8.0 if height < 0.3 * patch.size()[0] => Sort::Dash,
            ..2.8 => Sort::Small,
            ..9.0 => Sort::Large,
            _ => Sort::None,
        };
        sorts.set(&patch.cells, sort);
    }
    sorts
}

/// Whether two strokes lead away from a tip, with nothing beyond it. `way` is 1 for a peak, and -1 for a trough.
fn is_tip(inked: &Mask, near_ink: &Mask, (x, y): (i32, i32), height: f32, way: i32) -> bool {
    let has_leg = |side: f32| {
        PEAK_SLOPES.iter().any(|slope| {
            let at = |across: f32, down: f32| {
                (x + (side * slope * height * across) as i32, y + way * (height * down) as i32)
            };
            let is_drawn = [1.0, 0.75, 0.5, 0.25]
                .iter()
                .map(|&fraction| at(fraction, fraction))
                .all(|on| near_ink.at(on.0, on.1));
            is_drawn && [at(0.8, 0.1), at(1.3, 0.5)].iter().all(|sky| !inked.at(sky.0, sky.1))
        })
    };
    inked.at(x, y) && (-1..=1).all(|right| !inked.at(x + right, y - way)) && has_leg(-1.0) && has_leg(1.0)
}

/// How strongly a stroke runs level, upright, and along each diagonal.
fn directions(strength: &Plane<f32>, x: i32, y: i32) -> [f32; 4] {
    let slope = |right: i32, down: i32| strength.at(x + right, y + down) - strength.at(x - right, y - down);
    let (falling, rising) = (slope(1, 1), slope(1, -1));
    let (across, down) = (2.0 * slope(1, 0) + falling + rising, 2.0 * slope(0, 1) + falling - rising);
    let size = 4.0 * (across * across + down * down).sqrt() + 1e-6;
    let (level, diagonal) = ((down * down - across * across) / size, 2.0 * across * down / size);
    [level, -level, diagonal, -diagonal].map(|part| part.max(0.0))
}

fn measured(regions: &Regions, colours: &Plane<Rgb>, ink: &Ink) -> Vec<[f32; CHANNELS]> {
    let (sorts, near_ink) = (sorts(&ink.inked), ink.inked.joined(1, |one, other| one || other));
    let mut holes = near_ink.map(|_| false);
    let is_hole = |pool: &&Patch| (3.0..3.0 * unit_of(colours).powi(2)).contains(&pool.area());
    ink.inked
        .inverse()
        .components_by_sides()
        .iter()
        .filter(is_hole)
        .for_each(|pool| holes.set(&pool.cells, true));
    regions.means(|cell| {
        let (strength, (x, y)) = (ink.strength.cells[cell], colours.place(cell));
        let mut values = [0.0; CHANNELS];
        values[..4].copy_from_slice(&[
            strength,
            ink.step.cells[cell],
            ink.light.cells[cell],
            holes.cells[cell].into(),
        ]);
        if near_ink.cells[cell] {
            let (is, [here, around]) = (
                |sort| f32::from(sorts.cells[cell] == sort),
                [colours, &ink.wash].map(|plane| tone(plane.cells[cell])),
            );
            let tip = |height, way| f32::from(is_tip(&ink.inked, &near_ink, (x, y), height, way));
            let [small, large] = PEAK_HEIGHTS;
            values[4..8].copy_from_slice(&directions(&ink.strength, x, y));
            values[8..].copy_from_slice(&[
                strength * f32::from(ink.lines.cells[cell]),
                is(Sort::Dot),
                is(Sort::Dash),
                is(Sort::Small),
                is(Sort::Large),
                is(Sort::Letter),
                tip(small, 1),
                tip(large, 1),
                tip(small, -1) + tip(large, -1),
                strength * (here[1] - around[1]),
                strength * (here[2] - around[2]),
                strength * (1.0 - brightness(colours.cells[cell])),
            ]);
        }
        values
    })
}

/// Normalises directions and pen colour to fractions, so that a fine pen and a broad one give the same values.
fn described(mut values: [f32; CHANNELS]) -> [f32; CHANNELS] {
    let [level, upright, rising, falling] = [4, 5, 6, 7].map(|channel| values[channel]);
    let (all, ink) = (level + upright + rising + falling + 0.003, values[0] + 0.003);
    let one_way = (level - upright).hypot(rising - falling);
    values[4..8]
        .copy_from_slice(&[level, upright, 2.0 * rising.min(falling), one_way].map(|part| part / all));
    values[16] = (values[14] + values[15] - values[16]) / (all + 0.02);
    values[17..].iter_mut().for_each(|value| *value /= ink);
    values
}

pub fn describe(table: &mut Table, regions: &Regions, colours: &Plane<Rgb>, ink: &Ink) -> Vec<Summary> {
    let measures = measured(regions, colours, ink);
    let near = regions.diffused(&measures, 2, |_| 1.0);
    let middle = regions.diffused(&near, 8, |_| 1.0);
    let far = regions.diffused(&middle, 60, |_| 1.0);
    // The two sides of a coast have different marks.
    let this_side = regions.diffused(&measures, 40, |border| (1.0 - border.line).powi(3));
    for scale in [&near, &middle, &far, &this_side] {
        table.add(|region| described(scale[region]));
    }
    table.add(|region| {
        [
            measures[region][0],
            measures[region][1],
            measures[region][8],
            near[region][0] / (far[region][0] + 0.01),
        ]
    });
    for scale in [&near, &middle, &this_side] {
        table.add_rank(|region| scale[region][0] + scale[region][1]);
    }
    regions.each(|region| {
        let [values, fractions] = [near[region], described(middle[region])];
        Summary {
            ink: values[0],
            steps: values[1],
            lines: values[8],
            dots: values[9],
            small: values[11] + values[12],
            holes: values[3],
            peaks: fractions[14] + fractions[15],
            level: fractions[4] - fractions[5],
            slanting: fractions[6],
        }
    })
}
