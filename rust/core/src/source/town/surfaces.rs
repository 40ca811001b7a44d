//! What ways have in each column: one surface, or several above each other.

use super::geometry::{self, THINNEST};
use super::kit::Kit;
use super::site::{Flag, NONE, Site};
use super::waters;
use super::ways::{Edge, Kind, Level, Network, Way};
use crate::source::osm::Feature;

/// Surfaces that are closer than this leave no room to walk between them, so they become one.
pub const APART: i32 = 4;
/// Columns from one lamp or pier to the next.
const LAMPS: f32 = 8.0;
const PIERS: f32 = 20.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    None,
    Dash,
    Rail,
}

#[derive(Clone, Copy)]
pub struct Surface {
    pub plot: u32,
    next: u32,
    /// From the middle of the nearest way.
    offset: f32,
    pub y: i16,
    pub level: Level,
    pub kind: Kind,
    pub class: u8,
    pub mark: Mark,
    /// Whether it is the strip beside a bridge's way that its railing stands on.
    pub is_rim: bool,
    /// Whether it has a lamp in a tunnel, or a pier under a bridge.
    pub is_station: bool,
    pub is_through: bool,
    /// Whether it has been given up, as where a tunnel would let water in.
    pub is_dropped: bool,
}

impl Surface {
    pub fn boards(y: i32, class: u8) -> Surface {
        Surface {
            plot: 0,
            next: NONE,
            offset: f32::MAX,
            y: y as i16,
            level: Level::Bridge,
            kind: Kind::Path,
            class,
            mark: Mark::None,
            is_rim: false,
            is_station: false,
            is_through: false,
            is_dropped: false,
        }
    }

    pub fn is_middle(&self) -> bool {
        self.offset < 1.0
    }

    /// The nearer way gives the height, so that each keeps its own middle, and the greater gives the paving.
    fn merge(&mut self, other: Surface) {
        let is_nearer = (other.is_rim, other.offset) < (self.is_rim, self.offset);
        if (!other.is_rim, other.kind, is_nearer) > (!self.is_rim, self.kind, false) {
            (self.kind, self.class, self.mark) = (other.kind, other.class, other.mark);
        }
        if is_nearer {
            (self.offset, self.y, self.level, self.is_rim) =
                (other.offset, other.y, other.level, other.is_rim);
        }
        self.is_station |= other.is_station;
        self.is_through |= other.is_through;
    }
}

pub fn has_deck(feature: &Feature) -> bool {
    feature.tags.is("man_made", "pier") || waters::is_covered_river(feature)
}

#[derive(Default)]
pub struct Surfaces {
    pub all: Vec<Surface>,
}

impl Surfaces {
    /// The numbers of a plot's surfaces.
    #[inline]
    pub fn at<'a>(&'a self, site: &Site, id: usize) -> impl Iterator<Item = usize> + use<'a> {
        let known = |number: u32| (number != NONE).then_some(number as usize);
        std::iter::successors(known(site[id].surface), move |&number| known(self.all[number].next))
            .filter(|&number| !self.all[number].is_dropped)
    }

    #[inline]
    pub fn of<'a>(&'a self, site: &Site, id: usize) -> impl Iterator<Item = &'a Surface> + use<'a> {
        self.at(site, id).map(|number| &self.all[number])
    }

    pub fn add(&mut self, site: &mut Site, id: usize, surface: Surface) {
        let is_same = |&number: &usize| {
            let known = &self.all[number];
            (i32::from(known.y) - i32::from(surface.y)).abs() < APART
                || (known.level, surface.level) == (Level::Ground, Level::Ground)
        };
        let same = self.at(site, id).find(is_same);
        match same {
            Some(number) => self.all[number].merge(surface),
            None => {
                self.all.push(Surface { plot: id as u32, next: site[id].surface, ..surface });
                site[id].surface = self.all.len() as u32 - 1;
            }
        }
    }

    pub fn lay(
        network: &Network,
        heights: &[f32],
        is_through: &[bool],
        site: &mut Site,
        kit: &Kit,
    ) -> Surfaces {
        let (mut surfaces, pavement) = (Surfaces::default(), kit.class("pavement"));
        let y_on = |edge: &Edge, share: f32| {
            (heights[edge.ends[0]] * (1.0 - share) + heights[edge.ends[1]] * share).round() as i16
        };
        for edge in &network.edges {
            let (way, segment): (&Way, _) = (&network.ways[edge.way], network.segment(edge));
            let reach = way.radius + if way.level == Level::Bridge { 1.0 } else { 0.0 };
            let spacing = if way.level == Level::Tunnel { LAMPS } else { PIERS };
            let to_station = (spacing / 2.0 - edge.start).rem_euclid(spacing) / edge.length;
            let station = (to_station < 1.0).then(|| geometry::cell_at(geometry::along(segment, to_station)));
            geometry::stroke(segment, reach, site.map, |cell, offset, share| {
                let Some(id) = site.id(cell) else { return };
                // A way's width is mostly a guess, and a building's outline is not.
                let gives_way =
                    !way.is_passage && way.level == Level::Ground && offset > THINNEST || offset > way.radius;
                if site[id].has(Flag::Solid) && gives_way {
                    return;
                }
                let is_dash =
                    way.has_markings && offset < 0.5 && (edge.start + share * edge.length) % 7.0 < 3.0;
                let is_kerb = offset > way.carriageway;
                let surface = Surface {
                    offset,
                    level: way.level,
                    kind: if is_kerb { Kind::Path } else { way.kind },
                    mark: if is_dash { Mark::Dash } else { Mark::None },
                    is_rim: offset > way.radius,
                    is_station: station == Some(cell),
                    is_through: is_through[edge.ends[0]],
                    ..Surface::boards(
                        y_on(edge, share).into(),
                        if is_kerb && way.kind == Kind::Road { pavement } else { way.class },
                    )
                };
                surfaces.add(site, id, surface);
            });
        }
        for edge in network.edges.iter().filter(|edge| network.ways[edge.way].kind == Kind::Railway) {
            for id in geometry::trace(network.segment(edge)).filter_map(|cell| site.id(cell)) {
                let nearest = surfaces
                    .at(site, id)
                    .min_by_key(|&number| surfaces.all[number].y.abs_diff(y_on(edge, 0.5)));
                nearest.into_iter().for_each(|number| surfaces.all[number].mark = Mark::Rail);
            }
        }
        surfaces
    }

    /// For piers that are mapped as areas, and for covered rivers.
    pub fn deck_water(&mut self, features: &[Feature], site: &mut Site, kit: &Kit) {
        for feature in features.iter().filter(|feature| has_deck(feature)) {
            let class = kit.class(if feature.tags.has("man_made") { "boardwalk" } else { "pavement" });
            geometry::fill(&feature.rings, site.map, |cell| {
                if let Some(id) = site.id(cell).filter(|&id| site[id].is_wet()) {
                    self.add(site, id, Surface::boards(site[id].column.top() + 1, class));
                }
            });
        }
    }

    /// By side: the surface that one would walk on to.
    pub fn neighbours(&self, site: &Site, surface: &Surface) -> [Option<usize>; 4] {
        let mut nearest = [None; 4];
        for (nearest, next) in nearest.iter_mut().zip(site.around(surface.plot as usize)) {
            let (Some(next), mut least) = (next, APART as u16) else { continue };
            for number in self.at(site, next) {
                let rise = self.all[number].y.abs_diff(surface.y);
                if rise < least {
                    (*nearest, least) = (Some(number), rise);
                }
            }
        }
        nearest
    }

    /// The side on which a way goes on one node higher.
    pub fn rise(&self, site: &Site, surface: &Surface) -> Option<(usize, &Surface)> {
        let sides = self.neighbours(site, surface).into_iter().enumerate();
        let mut around = sides.filter_map(|(side, number)| Some((side, &self.all[number?])));
        around
            .find(|(_, next)| next.y == surface.y + 1)
            .filter(|_| surface.kind != Kind::Railway && surface.mark != Mark::Rail)
    }
}
