//! Paves the ground between a street and the houses along it, where a place is too close for front gardens.

use crate::buildings::Buildings;
use crate::kit::Kit;
use crate::site::{Flag, NONE, Site};
use imagemap_model::terrain::Cover;

/// The most steps from a wall to its street.
const DEEPEST: u8 = 9;

pub fn pave(buildings: &Buildings, site: &mut Site, kit: &Kit) {
    let kept = ["park", "graveyard", "pitch", "hard_court"].map(|name| kit.class(name));
    for building in buildings.all.iter().filter(|building| building.is_active) {
        let Some(class) = building.design.forecourt else { continue };
        let walls = building.plots.iter().map(|&id| id as usize).filter(|&id| site[id].room == NONE);
        let is_near = |&id: &usize| site[id].has(Flag::REACHED) && (1..=DEEPEST).contains(&site[id].steps);
        let towards_street = |&id: &usize| site.beside(id, site[id].side.into()).filter(is_near);
        let starts = walls.flat_map(|id| site.neighbours(id)).filter(is_near);
        let walked =
            Vec::from_iter(starts.flat_map(|start| std::iter::successors(Some(start), towards_street)));
        for id in walked {
            for next in site.neighbours(id).into_iter().chain([id]) {
                let plot = &mut site[next];
                let is_open = matches!(plot.column.cover, Cover::Grass | Cover::OfClass | Cover::Paved)
                    && !plot.has(Flag::PAVED);
                if is_open && !plot.is_wet() && !kept.contains(&plot.column.class) {
                    (plot.column.class, plot.column.cover) = (class, Cover::Paved);
                }
            }
        }
    }
}
