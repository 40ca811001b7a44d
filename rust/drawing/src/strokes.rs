//! Paths, marks and the X for a treasure, told from outlines and writing.

use crate::geography::{Geography, Ground, LINE, Stroke, unit_of};
use crate::paints::{Mark, Paint};
use imagemap_grid::{Mask, Patch, Plane};
use std::collections::BTreeMap;
use std::f32::consts::TAU;

/// In units. A line that is shorter than this is a dash or a letter.
const SHORTEST_PATH: f32 = 6.0;
const WIDEST_GAP: f32 = 3.2;
/// The widest gap that is closed between two long pieces, which a river or a flaw in the picture has parted.
const WIDEST_BREAK: f32 = 7.0;
const LONGEST_PIER: f32 = 9.0;
/// In units. A shorter piece of line is a speck.
const SHORTEST_PIECE: f32 = 0.8;
/// In units: how far a path is followed back into the outline that it crosses.
const CROSSING_REACH: f32 = 3.5;
/// In square units.
const SMALLEST_MARK: f32 = 0.3;

/// Lines that do not run along the border between two grounds. They may cross one.
fn without_outlines(lines: &Mask, grounds: &Plane<Ground>, known: &Mask, unit: f32) -> Mask {
    let is_hidden_border = |cell: usize| {
        !known.cells[cell] && grounds.sides(cell).any(|next| grounds.cells[next] != grounds.cells[cell])
    };
    let near_border = grounds.like(is_hidden_border).dilate(LINE * unit);
    let mut kept = lines.like(|cell| lines.cells[cell] && !near_border.cells[cell]);
    for patch in kept.components().iter().filter(|patch| patch.extent() < SHORTEST_PIECE * unit) {
        kept.set(&patch.cells, false);
    }
    let mut front: Vec<_> = (0..kept.cells.len()).filter(|&cell| kept.cells[cell]).collect();
    for _ in 0..(CROSSING_REACH * unit) as i32 {
        let next = front.iter().flat_map(|&cell| lines.around(cell));
        front = next
            .filter(|&next| lines.cells[next] && !std::mem::replace(&mut kept.cells[next], true))
            .collect();
    }
    kept
}

/// Removes letters. Unlike dashes they are bent, or else stand near other letters.
fn without_writing(mut lines: Mask, paints: &Plane<Paint>, unit: f32) -> Mask {
    let (depths, near_ink) =
        (lines.depths(), paints.map(|paint| paint == Paint::Ink).joined(1, |one, other| one || other));
    let (mut letters, mut dashes) = (lines.map(|_| false), Vec::new());
    for patch in lines.components() {
        let (depth, extent) = (patch.greatest(&depths), patch.extent());
        let is_scrawl = patch.area() > 3.2 * depth * extent && patch.size()[1] < SHORTEST_PATH * unit;
        if patch.fraction(|cell| near_ink.cells[cell]) > 0.6 || extent < SHORTEST_PIECE * unit {
            lines.set(&patch.cells, false);
        } else if is_scrawl || extent < SHORTEST_PATH * unit && patch.area() > 1.9 * depth * extent {
            letters.set(&patch.cells, true);
        } else if extent < SHORTEST_PATH * unit {
            dashes.push(patch);
        }
    }
    let writing = letters.dilate(2.0 * unit);
    let mut joined = lines.map(|_| false);
    for dash in dashes {
        let is_letter = dash.fraction(|cell| writing.cells[cell]) > 0.0;
        if is_letter { &mut letters } else { &mut joined }.set(&dash.cells, true);
    }
    // A dash by itself leads nowhere.
    for trail in joined
        .dilate(2.0 * unit)
        .components()
        .iter()
        .filter(|trail| trail.extent() < 2.0 * SHORTEST_PATH * unit)
    {
        trail.cells.iter().for_each(|&cell| letters.cells[cell] |= joined.cells[cell]);
    }
    lines.like(|cell| lines.cells[cell] && !letters.cells[cell])
}

/// Draws a line across each small gap between two pieces of path.
fn joined(mut lines: Mask, unit: f32) -> Mask {
    let (patches, nearest, depths) = (lines.components(), lines.nearest(), lines.depths());
    let (mut numbers, mut gaps) = (lines.map(|_| 0), BTreeMap::new());
    patches.iter().enumerate().for_each(|(number, patch)| numbers.set(&patch.cells, number));
    let pairs = (0..lines.cells.len())
        .filter(|_| patches.len() > 1)
        .flat_map(|cell| lines.sides(cell).map(move |next| [cell, next]));
    for ends in pairs
        .map(|pair| pair.map(|cell| nearest.cells[cell] as usize))
        .filter(|ends| numbers.cells[ends[0]] < numbers.cells[ends[1]])
    {
        let [from, to] = ends.map(|end| lines.place(end));
        let gap = ((from.0 - to.0).pow(2) + (from.1 - to.1).pow(2), from, to);
        gaps.entry(ends.map(|end| numbers.cells[end]))
            .and_modify(|least| *least = gap.min(*least))
            .or_insert(gap);
    }
    let widest = |pair: [usize; 2]| {
        let are_long = pair.iter().all(|&patch| patches[patch].extent() > 2.0 * SHORTEST_PATH * unit);
        unit * if are_long { WIDEST_BREAK } else { WIDEST_GAP }
    };
    for (pair, (squared, from, to)) in gaps.into_iter().filter(|gap| (gap.1.0 as f32) < widest(gap.0).powi(2))
    {
        let (steps, radius) = (
            2 * squared.isqrt() + 1,
            pair.map(|patch| patches[patch].greatest(&depths) as i32).into_iter().min().unwrap_or(1) - 1,
        );
        for step in 0..=steps {
            let middle = (from.0 + (to.0 - from.0) * step / steps, from.1 + (to.1 - from.1) * step / steps);
            lines.set(&lines.disc(middle, radius as f32 + 0.5), true);
        }
    }
    lines
}

/// Keeps a line over water only as a bridge or a short pier, and drops ships' courses and grids.
fn without_lines_at_sea(mut lines: Mask, grounds: &Plane<Ground>, unit: f32) -> Mask {
    for span in lines.like(|cell| lines.cells[cell] && !grounds.cells[cell].is_land()).components() {
        let shore = span.cells.iter().flat_map(|&cell| grounds.around(cell));
        let mut ends = shore
            .filter(|&next| grounds.cells[next].is_land() && lines.cells[next])
            .map(|next| grounds.place(next));
        let is_kept = ends.next().is_some_and(|(x, y)| {
            span.extent() < LONGEST_PIER * unit
                || ends.any(|end| ((end.0 - x) as f32).hypot((end.1 - y) as f32) > 0.6 * span.extent())
        });
        if !is_kept || span.reaches_edge(grounds) {
            lines.set(&span.cells, false);
        }
    }
    lines
}

/// Whether just four arms lead away from a cell, in two straight lines.
fn has_four_arms(red: &Mask, (x, y): (i32, i32), radius: f32) -> bool {
    const STEPS: usize = 48;
    let is_red = |step: usize| {
        let (sine, cosine) = (step as f32 * TAU / STEPS as f32).sin_cos();
        red.at(x + (radius * cosine).round() as i32, y + (radius * sine).round() as i32)
    };
    let starts = (0..STEPS).filter(|&step| is_red(step) && !is_red(step + STEPS - 1));
    let arms: Vec<_> =
        starts.map(|start| 2 * start + (start..).take_while(|&step| is_red(step)).count()).collect();
    arms.len() == 4 && (0..2).all(|arm| arms[arm + 2].abs_diff(arms[arm]).abs_diff(STEPS) <= STEPS / 5)
}

/// The centre of an X, where its strokes are thickest.
pub fn crossing(patch: &Patch, red: &Mask, depths: &Plane<f32>) -> Option<(i32, i32)> {
    let deepest = patch.greatest(depths);
    let radii = [1.5, 1.9, 2.4]
        .map(|times| times * deepest + 1.5)
        .into_iter()
        .chain([0.15, 0.25].map(|fraction| fraction * patch.extent()));
    let score =
        |cell: usize| radii.clone().filter(|&radius| has_four_arms(red, red.place(cell), radius)).count();
    let middles = patch.cells.iter().copied().filter(|&cell| depths.cells[cell] >= 0.8 * deepest).take(4000);
    let best = middles.map(|cell| (score(cell), depths.cells[cell].to_bits(), cell)).max()?;
    (best.0 >= 2).then(|| red.place(best.2))
}

/// The brown and grey lines that are neither outlines nor writing. `known` is where the grounds were drawn.
pub fn earthen_lines(paints: &Plane<Paint>, grounds: &Plane<Ground>, known: &Mask) -> Mask {
    let unit = unit_of(paints);
    let lines = paints.like(|cell| paints.cells[cell] == Paint::Earth && !known.cells[cell]).closed(1.0);
    without_writing(without_outlines(&lines, grounds, known, unit), paints, unit)
}

/// Makes paths of lines and dashes, with bridges where they cross water.
pub fn add_paths(Geography { grounds, strokes, .. }: &mut Geography, lines: Mask) {
    let unit = unit_of(grounds);
    if lines.cells.contains(&true) {
        *strokes = without_lines_at_sea(joined(lines, unit), grounds, unit)
            .map(|is_path| is_path.then_some(Stroke::Path));
    }
}

pub fn add_marks(Geography { grounds, strokes, treasures, .. }: &mut Geography, paints: &Plane<Paint>) {
    let unit = unit_of(paints);
    for mark in [Mark::Purple, Mark::Pink, Mark::Orange, Mark::Red] {
        let drawn = paints.map(|paint| paint == Paint::Mark(mark));
        if !drawn.cells.contains(&true) {
            continue;
        }
        let drawn = drawn.closed(1.0);
        let depths = drawn.depths();
        // Red has a soft edge of pink or orange.
        let is_fringe = |patch: &Patch| {
            mark != Mark::Red && patch.greatest(&depths) < 1.5 && patch.extent() < SHORTEST_PATH * unit
        };
        for patch in drawn
            .components()
            .iter()
            .filter(|patch| patch.area() > SMALLEST_MARK * unit * unit && !is_fringe(patch))
        {
            let dry: Vec<_> =
                patch.cells.iter().copied().filter(|&cell| grounds.cells[cell].is_land()).collect();
            strokes.set(&dry, Some(Stroke::Mark(mark)));
            let middle = (mark == Mark::Red).then(|| crossing(patch, &drawn, &depths)).flatten();
            treasures.extend(middle.filter(|&(x, y)| grounds.at(x, y).is_land()));
        }
    }
}
