//! What ways have in each column: one surface, or several above each other.

use super::site::{NONE, Site};
use super::ways::{Edge, Kind, Level};

/// Surfaces that are closer than this leave no room to walk between them, so they become one.
pub const APART: i32 = 4;

/// Where two meet on a track, the later variant counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    None,
    Dash,
    Sleeper,
    /// A rail that is let into the surface.
    Steel,
    /// A cart's rails, which lie on it.
    Rail,
}

#[derive(Clone, Copy)]
pub struct Surface {
    pub plot: u32,
    pub next: u32,
    /// The distance from the middle of the nearest way.
    pub offset: f32,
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
    pub fn none_on(site: &Site) -> Surfaces {
        Surfaces { all: Vec::new(), firsts: vec![NONE; site.plot_count()] }
    }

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
