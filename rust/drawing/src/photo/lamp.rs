//! Finds the colour of bare paper, which is the lamp's.

use super::tint::Tint;
use imagemap_grid::{Plane, Rgb, brightness, median, quantile};
use std::collections::BTreeMap;

/// Tints that are this close are the same paint.
const LIKE: f32 = 0.035;
/// Cells from one side of a painted edge to the other.
const ACROSS_AN_EDGE: i32 = 4;
const LEAST_FRACTION_OF_SHEET: f32 = 0.002;

/// A sheet's cells grouped by tint, so that each group is one paint, or paper, in any shade.
pub struct Paints(BTreeMap<[i32; 2], Vec<usize>>);

impl Paints {
    pub fn sort(tints: &Plane<Tint>) -> Paints {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (cell, tint) in tints.cells.iter().enumerate() {
            groups.entry(tint.0.map(|part| (part / LIKE).round() as i32)).or_default().push(cell);
        }
        Paints(groups)
    }

    /// Each group's cells, alone and together with those of the neighbouring tints.
    pub fn groups(&self) -> impl Iterator<Item = (&[usize], Vec<usize>)> {
        self.0.iter().map(|([red, blue], members)| {
            let near = (0..9).filter_map(|way| self.0.get(&[red + way % 3 - 1, blue + way / 3 - 1]));
            (&members[..], near.flatten().copied().collect())
        })
    }
}

/// Paint only takes light away. So paper is bright, is brighter than whatever it borders, and has a lamp's tint.
pub fn paper_tint(sheet: &Plane<Rgb>) -> Tint {
    let (tints, lights) = (sheet.map(Tint::of), sheet.map(brightness));
    let contests = Plane::from_fn(sheet.size(), |x, y| {
        let rivals = [(-1, 0), (1, 0), (0, -1), (0, 1)]
            .map(|(right, down)| (x + right * ACROSS_AN_EDGE, y + down * ACROSS_AN_EDGE));
        let rivals = rivals
            .into_iter()
            .filter(|&(right, down)| tints.at(right, down).under(tints.at(x, y)).strength() > 2.0 * LIKE);
        rivals.fold([0.0; 2], |[lost, all], (right, down)| {
            [lost + f32::from(lights.at(right, down) > lights.at(x, y)), all + 1.0]
        })
    });
    let paints = Paints::sort(&tints);
    let least = LEAST_FRACTION_OF_SHEET * sheet.cells.len() as f32;
    let candidates =
        paints.groups().filter(|(members, _)| members.len() as f32 >= least).filter_map(|(members, near)| {
            let tint = Tint(median(near.iter().map(|&cell| tints.cells[cell].0))?);
            let light = quantile(members.iter().map(|&cell| lights.cells[cell]), 0.9)?;
            let [lost, all] =
                [0, 1].map(|part| members.iter().map(|&cell| contests.cells[cell][part]).sum::<f32>());
            Some((light * light * (1.0 - lost / (all + 1.0)) * tint.suits_a_lamp(), tint))
        });
    match candidates.max_by(|one, other| one.0.total_cmp(&other.0)) {
        Some((_, tint)) if tint.suits_a_lamp() > 0.55 => tint,
        _ => {
            // With no paper bare, each channel's brightest paint is the nearest thing to it.
            let brightest = |channel: usize| {
                quantile(sheet.cells.iter().map(|colour| colour[channel]), 0.99).unwrap_or(1.0)
            };
            let [red, blue] = Tint::of([0, 1, 2].map(brightest)).0;
            let warmth = (red - blue).clamp(0.0, 0.5);
            Tint([warmth / 2.4, -warmth * 1.4 / 2.4])
        }
    }
}
