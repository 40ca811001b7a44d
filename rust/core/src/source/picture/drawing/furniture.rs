//! What stands around a map and is no part of it: its frame, its title and its compass.

use super::feature::{Ground, unit_of};
use super::paints::Paint;
use crate::source::plane::{Mask, Patch, Plane};

/// A frame lies within this share of the picture from its edge.
const FRAME_ZONE: f32 = 0.13;

/// How far from one side its frame ends, if it has one. `at` takes a place along the side, and an inset.
fn frame_inset(length: i32, deepest: i32, unit: f32, at: impl Fn(i32, i32) -> bool) -> Option<i32> {
    let (wobble, along) = ((1.2 * unit) as i32, length / 7..length - length / 7);
    let is_line = |&inset: &i32| {
        let is_met =
            |&place: &i32| (inset - wobble..=inset + wobble).any(|inset| inset >= 0 && at(place, inset));
        along.clone().filter(is_met).count() * 10 > along.len() * 9
    };
    (0..=deepest).rev().find(is_line).filter(|&inset| inset < deepest).map(|inset| inset + wobble)
}

/// `None` if there is no frame.
pub fn without_frame(paints: &Plane<Paint>) -> Option<Plane<Paint>> {
    let is_pen = |paint| matches!(paint, Paint::Ink | Paint::Earth | Paint::Mark(_));
    let ((width, height), unit) = (paints.size(), unit_of(paints));
    let (at, zone) =
        (|x, y| is_pen(paints.at(x, y)), |side: i32| (side as f32 * FRAME_ZONE + 1.2 * unit) as i32);
    let left = frame_inset(height, zone(width), unit, |y, inset| at(inset, y))?;
    let right = frame_inset(height, zone(width), unit, |y, inset| at(width - 1 - inset, y))?;
    let top = frame_inset(width, zone(height), unit, at)?;
    let bottom = frame_inset(width, zone(height), unit, |x, inset| at(x, height - 1 - inset))?;
    Some(Plane::from_fn(paints.size(), |x, y| {
        let is_inside = x > left && y > top && x < width - 1 - right && y < height - 1 - bottom;
        if is_inside || !at(x, y) { paints.at(x, y) } else { Paint::Paper }
    }))
}

/// The share of a patch's paint that a quarter turn brings onto paint.
fn symmetry(patch: &Patch, is_painted: &Mask, unit: f32) -> f32 {
    let places: Vec<_> = patch
        .cells
        .iter()
        .filter(|&&cell| is_painted.cells[cell])
        .map(|&cell| is_painted.place(cell))
        .collect();
    let sum = places.iter().fold([0.0; 2], |sum, &(x, y)| [sum[0] + x as f32, sum[1] + y as f32]);
    let ([middle_x, middle_y], slack) =
        (sum.map(|sum| sum / places.len() as f32), (0.3 * unit).ceil() as i32);
    let is_matched = |&&(x, y): &&(i32, i32)| {
        let (x, y) = (
            (middle_x - (y as f32 - middle_y)).round() as i32,
            (middle_y + x as f32 - middle_x).round() as i32,
        );
        [(0, 0), (-slack, 0), (slack, 0), (0, -slack), (0, slack)]
            .iter()
            .any(|step| is_painted.at(x + step.0, y + step.1))
    };
    places.iter().filter(is_matched).count() as f32 / places.len().max(1) as f32
}

/// Sinks the pieces of land that are letters, a compass, a scale, or a box with writing in it.
pub fn sink(grounds: &mut Plane<Ground>, paints: &Plane<Paint>) {
    let (unit, land) = (unit_of(paints), grounds.map(Ground::is_land));
    let (patches, depths) = (land.patches(), land.depths());
    let largest = patches.iter().map(Patch::area).fold(0.0, f32::max);
    let is_pen = |cell: usize| matches!(paints.cells[cell], Paint::Ink | Paint::Earth | Paint::Mark(_));
    let is_painted = paints.map(|paint| !paint.is_blank() && paint != Paint::Blue);
    let (pen_depths, figures) = (is_painted.depths(), is_painted.patches());
    let (mut writing, mut specks) = (land.map(|_| false), Vec::new());
    for patch in patches.iter().filter(|patch| patch.area() < 0.3 * largest && !patch.reaches_edge(paints)) {
        let (depth, [width, height]) = (patch.greatest(&depths), patch.size());
        let share = |test: fn(Paint) -> bool| patch.share(|cell| test(paints.cells[cell]));
        let (green, blank) = (
            share(|paint| matches!(paint, Paint::Green | Paint::DarkGreen | Paint::Own(_))),
            share(Paint::is_blank),
        );
        let thickest = patch
            .cells
            .iter()
            .max_by(|&&one, &&other| pen_depths.cells[one].total_cmp(&pen_depths.cells[other]));
        let middle = *thickest.expect("a patch has cells");
        let fill = patch.area() / (width * height);
        let scribbles = patch.share(|cell| {
            depths.cells[cell] > 0.3 * depth
                && is_pen(cell)
                && paints.around(cell).any(|next| paints.cells[next] != paints.cells[cell])
        });
        let is_on_paper = patch
            .cells
            .iter()
            .flat_map(|&cell| paints.around(cell))
            .any(|next| grounds.cells[next] == Ground::Sea && paints.cells[next].is_blank());

        let is_letter = is_on_paper
            && depth < 1.3 * unit
            && (patch.area() > 9.0 * depth * depth || green < 0.5 || depth < 0.5 * unit);
        let is_word = is_on_paper
            && depth < 4.0 * unit
            && patch.greatest(&pen_depths) < 1.1 * unit
            && (0.05..0.6).contains(&blank)
            && (width > 1.8 * height || depth < 2.5 * unit);
        let is_box = fill > 0.88 && green < 0.1 && scribbles > 0.02;
        // Only some of a compass may have been taken for land.
        let is_star = |figure: &Patch| {
            let [width, height] = figure.size();
            figure.area() < 0.5 * width * height && symmetry(figure, &is_painted, unit) > 0.8
        };
        let figure = figures
            .iter()
            .filter(|own| own.extent() < 3.0 * patch.extent())
            .find(|own| own.cells.contains(&middle));
        let is_compass = green < 0.1
            && ((scribbles > 0.04 || fill < 0.5) && symmetry(patch, &is_painted, unit) > 0.8
                || figure.is_some_and(is_star));
        let is_loop = blank > 0.1 && green < 0.1 && depth < 2.0 * unit;
        if is_letter || is_word || is_box || is_compass || is_loop {
            grounds.set(&patch.cells, Ground::Sea);
            writing.set(&patch.cells, is_letter || is_word);
        } else if is_on_paper && depth < 1.3 * unit {
            specks.push(patch);
        }
    }
    // Among letters, a speck is a dot or an accent, and no islet.
    let near_writing = writing.grown(3.0 * unit);
    for speck in specks.into_iter().filter(|speck| speck.share(|cell| near_writing.cells[cell]) > 0.0) {
        grounds.set(&speck.cells, Ground::Sea);
    }
}
