//! The nodes of ways that are not the ground's own: decks, railings, tunnels, steps and rails.

use super::earthworks::tunnel_top;
use super::kit::Kit;
use super::site::{Flag, NONE, Site};
use super::surfaces::{Mark, Surface, Surfaces};
use super::ways::{Kind, Level};
use imagemap_model::terrain::Stack;

/// Nodes that are kept clear over a surface.
pub const CLEAR: i32 = 3;

pub struct Roadworks<'a> {
    pub site: &'a Site,
    pub surfaces: &'a Surfaces,
    pub kit: &'a Kit,
}

impl Roadworks<'_> {
    /// What lets one walk up a rise without a jump: a slab, or in a flight a stair.
    fn step(&self, surface: &Surface) -> Option<u16> {
        let (side, higher) = self.surfaces.rise(self.site, surface)?;
        let goes_on = self.surfaces.rise(self.site, higher).is_some();
        Some(if goes_on { self.kit.stairs[side] } else { self.kit.pavings[usize::from(surface.class)][1] })
    }

    fn has_drop(&self, surface: &Surface) -> bool {
        let around = self
            .site
            .around(surface.plot as usize)
            .into_iter()
            .zip(self.surfaces.neighbours(self.site, surface));
        around.into_iter().any(|(next, way)| {
            way.is_none() && next.is_some_and(|next| self.site[next].ground() < i32::from(surface.y) - 1)
        })
    }

    pub fn is_railed(&self, surface: &Surface) -> bool {
        surface.is_rim
            && surface.level == Level::Bridge
            && surface.mark != Mark::Rail
            && self.has_drop(surface)
    }

    pub fn stacks(&self, id: usize, add: &mut impl FnMut(Stack)) {
        let (kit, plot) = (self.kit, &self.site[id]);
        for surface in self.surfaces.of(id) {
            let y = if surface.level == Level::Ground { plot.ground() } else { surface.y.into() };
            let paving = match surface.mark {
                Mark::Dash => Some(kit.marking),
                Mark::Steel => Some(kit.steel),
                Mark::Sleeper => Some(kit.planks),
                _ if surface.level == Level::Ground => None,
                // The floor of one tunnel may be the roof of another.
                _ if surface.level == Level::Tunnel
                    && self.surfaces.of(id).any(|other| other.y < surface.y) =>
                {
                    Some(kit.bridge)
                }
                // Gravel would fall, and grass would not grow.
                _ if surface.level == Level::Bridge
                    && (surface.is_rim
                        || surface.kind == Kind::Railway
                        || surface.class == kit.class("footpath")) =>
                {
                    Some(kit.bridge)
                }
                _ => Some(kit.pavings[usize::from(surface.class)][0]),
            };
            let on_top = match () {
                _ if surface.mark == Mark::Rail => Some(kit.rail),
                _ if self.is_railed(surface) => Some(kit.fence),
                _ if surface.level == Level::Ground && !plot.has(Flag::STEPPED) => None,
                _ => self.step(surface),
            };
            paving.into_iter().for_each(|paving| add(Stack::new(y, y, paving)));
            on_top.into_iter().for_each(|material| add(Stack::new(y + 1, y + 1, material)));
        }
        // After all the surfaces, so that one's air does not take another's floor.
        for surface in self.surfaces.of(id) {
            let y = i32::from(surface.y);
            match surface.level {
                Level::Tunnel => {
                    let top = tunnel_top(self.site, id, y);
                    if surface.is_station {
                        let lamp = (top + 1).min(plot.ground() - 1).max(y + CLEAR);
                        add(Stack::new(lamp, lamp, kit.lamp));
                    }
                    add(Stack::new(y + 1, top, kit.air));
                    // Also where the roof is the ground itself, since sand or gravel would fall in.
                    if top + 1 < plot.ground() || plot.part == NONE {
                        add(Stack::new(top + 1, top + 1, kit.bridge));
                    }
                }
                Level::Bridge => {
                    let spans_a_way =
                        self.surfaces.of(id).any(|other| other.level != Level::Tunnel && other.y < surface.y);
                    if surface.is_station
                        && !spans_a_way
                        && plot.column.depth != 1
                        && !plot.has(Flag::APPROACH)
                        && !plot.has(Flag::SOLID)
                        && y - 1 > plot.ground()
                    {
                        add(Stack::new(plot.ground() + 1, y - 1, kit.bridge));
                    }
                    if plot.is_built() {
                        add(Stack::new(y + 1, y + CLEAR, kit.air));
                    }
                }
                Level::Ground => {}
            }
        }
    }
}
