//! What ways have in each column: one surface, or several above each other.

use super::buildings::Buildings;
use super::geometry::{self, THINNEST};
use super::layout::Layout;
use super::site::{Flag, NONE, Site};
use super::ways::{Edge, Kind, Level};
use imagemap_formats::osm::contains;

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
    /// The distance from the middle of the nearest way.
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

    /// The nearer way gives the height, so that each keeps its own middle, and the more important gives the paving.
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

pub struct Surfaces {
    pub all: Vec<Surface>,
    /// By plot: the number of its first surface.
    firsts: Vec<u32>,
}

pub fn y_on(edge: &Edge, fraction: f32, heights: &[f32]) -> i16 {
    (heights[edge.ends[0]] * (1.0 - fraction) + heights[edge.ends[1]] * fraction).round() as i16
}

impl Surfaces {
    /// The numbers of a plot's surfaces.
    #[inline]
    pub fn at(&self, id: usize) -> impl Iterator<Item = usize> {
        let known = |number: u32| (number != NONE).then_some(number as usize);
        std::iter::successors(known(self.firsts[id]), move |&number| known(self.all[number].next))
            .filter(|&number| !self.all[number].is_dropped)
    }

    #[inline]
    pub fn of(&self, id: usize) -> impl Iterator<Item = &Surface> {
        self.at(id).map(|number| &self.all[number])
    }

    pub fn add(&mut self, id: usize, surface: Surface) {
        let is_same = |&number: &usize| {
            let known = &self.all[number];
            (i32::from(known.y) - i32::from(surface.y)).abs() < APART
                || (known.level, surface.level) == (Level::Ground, Level::Ground)
        };
        let same = self.at(id).find(is_same);
        match same {
            Some(number) => self.all[number].merge(surface),
            None => {
                self.all.push(Surface { plot: id as u32, next: self.firsts[id], ..surface });
                self.firsts[id] = self.all.len() as u32 - 1;
            }
        }
    }

    fn pave(&mut self, edge: &Edge, layout: &Layout, site: &Site, buildings: &Buildings) {
        let Layout { network, heights, is_through, kit, .. } = layout;
        let (way, segment) = (&network.ways[edge.way], network.segment(edge));
        let reach = way.radius + if way.level == Level::Bridge { 1.0 } else { 0.0 };
        let spacing = if way.level == Level::Tunnel { LAMPS } else { PIERS };
        let to_station = (spacing / 2.0 - edge.start).rem_euclid(spacing) / edge.length;
        // A street may run under the middle of a viaduct, so that has piers at its sides too.
        let offsets = [0.0, reach - THINNEST, THINNEST - reach];
        let offsets = &offsets[..if to_station >= 1.0 {
            0
        } else if way.is_viaduct && way.radius > 2.0 {
            3
        } else {
            1
        }];
        let stations = Vec::from_iter(
            offsets.iter().map(|&offset| geometry::cell_at(geometry::aside(segment, to_station, offset))),
        );
        let kerb_class =
            if way.kind == Kind::Road && reach > way.carriageway { kit.class("pavement") } else { way.class };
        geometry::stroke(segment, reach, site.window, |cell, offset, fraction| {
            let Some(id) = site.id(cell) else { return };
            let y = y_on(edge, fraction, heights).into();
            if site[id].has(Flag::SOLID) {
                let (part, design) = buildings.design_at(site, id);
                let spans_the_way = || {
                    let middle = geometry::along(segment, fraction);
                    design.layer > way.layer.max(0) && contains(design.outline, middle)
                };
                // A way's width is mostly a guess, and a building's outline is not.
                let is_cut = match way.level {
                    Level::Ground => offset <= THINNEST || way.is_passage || spans_the_way(),
                    _ => offset <= way.radius || y > site[id].ground() + part.top(),
                };
                if !is_cut {
                    return;
                }
            }
            let is_dash =
                way.has_markings && offset < 0.5 && (edge.start + fraction * edge.length) % 7.0 < 3.0;
            let is_kerb = offset > way.carriageway;
            let surface = Surface {
                offset,
                level: way.level,
                kind: if is_kerb { Kind::Path } else { way.kind },
                mark: if is_dash { Mark::Dash } else { Mark::None },
                is_rim: offset > way.radius,
                is_station: stations.contains(&cell),
                is_through: is_through[edge.ends[0]],
                ..Surface::boards(y, if is_kerb { kerb_class } else { way.class })
            };
            self.add(id, surface);
        });
    }

    /// Lays the ways and the decks that reach into a site.
    pub fn lay(layout: &Layout, site: &Site, buildings: &Buildings) -> Surfaces {
        let mut surfaces = Surfaces { all: Vec::new(), firsts: vec![NONE; site.plot_count()] };
        let Layout { network, heights, .. } = layout;
        let edges =
            Vec::from_iter(network.edges_in(site.window).into_iter().map(|number| &network.edges[number]));
        edges.iter().for_each(|edge| surfaces.pave(edge, layout, site, buildings));
        for edge in edges.iter().filter(|edge| network.ways[edge.way].kind == Kind::Railway) {
            for id in geometry::trace(network.segment(edge)).filter_map(|cell| site.id(cell)) {
                let y = y_on(edge, 0.5, heights);
                let nearest = surfaces.at(id).min_by_key(|&number| surfaces.all[number].y.abs_diff(y));
                nearest.into_iter().for_each(|number| surfaces.all[number].mark = Mark::Rail);
            }
        }
        layout.decks.within(site.window).for_each(|deck| deck.lay(&mut surfaces, site, (network, heights)));
        surfaces
    }

    /// By side: the surface that one would walk on to.
    pub fn neighbours(&self, site: &Site, surface: &Surface) -> [Option<usize>; 4] {
        let mut nearest = [None; 4];
        for (nearest, next) in nearest.iter_mut().zip(site.neighbours(surface.plot as usize)) {
            let mut least = APART as u16;
            for number in self.at(next) {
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
