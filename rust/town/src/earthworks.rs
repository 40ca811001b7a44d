//! Fits the land to its ways: cuttings, embankments, verges and level pitches.

use super::geometry;
use super::site::{Flag, Site};
use super::soundings::top_at;
use super::surfaces::{APART, Surfaces};
use super::ways::{Kind, Level};
use imagemap_base::message::Result;
use imagemap_formats::osm::Point;
use imagemap_model::seam::Seam;
use imagemap_model::terrain::{Cover, TerrainSource};

/// Columns beside a way that slope to it. What is left beyond them stays a wall.
const VERGE: i32 = 6;
/// Nodes by which a pitch may be cut or filled.
const DEEPEST_TERRACE: i32 = 6;
/// Columns over which a step between two surfaces is spread.
const EVENING: i32 = 8;
/// How far from a column the ground and the ways can bear on its earthworks, with a few columns for its neighbours.
pub const REACH: i32 = EVENING + VERGE + 6;
/// Points at which the ground of a pitch is looked at, roughly.
const PITCH_SAMPLES: usize = 12;
/// Nodes of air in a tunnel, where there is room.
const HEADROOM: i32 = 4;

/// A pitch on ground that is even enough to be made level.
pub struct Terrace<'a> {
    pub rings: &'a [Vec<Point>],
    level: i32,
}

impl<'a> Terrace<'a> {
    pub fn of(
        rings: &'a [Vec<Point>],
        ground: &dyn TerrainSource,
        seam: Option<&Seam>,
    ) -> Result<Option<Terrace<'a>>> {
        let (mut tops, mut old) = (Vec::new(), None);
        for point in geometry::samples(rings, PITCH_SAMPLES) {
            tops.extend(top_at(ground, point)?);
        }
        if let Some(seam) = seam {
            geometry::fill(rings, seam.edge(), |cell| {
                old = old.or(seam.column(cell).map(|column| column.top()))
            });
        }
        tops.sort_unstable();
        let level = old.or(tops.get(tops.len() / 2).copied());
        let is_even = |level: &i32| tops.iter().all(|top| (top - level).abs() <= DEEPEST_TERRACE);
        Ok(level.filter(is_even).map(|level| Terrace { rings, level }))
    }

    pub fn grade(&self, site: &mut Site) {
        geometry::fill(self.rings, site.window, |cell| {
            site.id(cell)
                .filter(|&id| !site[id].is_wet())
                .into_iter()
                .for_each(|id| site[id].grade(self.level))
        });
    }
}

/// Y of the highest air over a tunnel's surface. It stays under the ground, and under any water beside it.
pub fn tunnel_top(site: &Site, id: usize, y: i32) -> i32 {
    let beds = site
        .around(id)
        .into_iter()
        .flatten()
        .filter(|&next| site[next].is_wet())
        .map(|next| site[next].ground());
    beds.chain([site[id].ground()]).fold(y + HEADROOM, |top, ground| top.min(ground - 1))
}

/// Leaves no step of more than one node between surfaces that touch.
fn even_out(surfaces: &mut Surfaces, site: &Site) {
    let is_steep = |&number: &usize| {
        let surface = &surfaces.all[number];
        let is_lower = |next: usize| surfaces.of(next).any(|other| other.y < surface.y - 1);
        site.neighbours(surface.plot as usize).into_iter().any(is_lower)
    };
    let mut steep = Vec::from_iter((0..surfaces.all.len()).filter(is_steep));
    for _ in 0..EVENING {
        // All of a round's rises are found before any is made, so that the order does not count.
        let mut rises = Vec::new();
        for surface in steep.drain(..).map(|number| &surfaces.all[number]) {
            let lower = surfaces
                .neighbours(site, surface)
                .into_iter()
                .flatten()
                .filter(|&next| surfaces.all[next].y < surface.y - 1);
            rises.extend(lower.map(|next| (next, surface.y - 1)));
        }
        for (number, y) in rises {
            if surfaces.all[number].y < y {
                surfaces.all[number].y = y;
                steep.push(number);
            }
        }
    }
}

/// Decides what each surface really is, since a bridge may start on the ground and a road may cross a stream.
fn settle(surfaces: &mut Surfaces, site: &mut Site) {
    let (on_ground, others): (Vec<_>, Vec<_>) =
        (0..surfaces.all.len()).partition(|&number| surfaces.all[number].level == Level::Ground);
    for number in on_ground.into_iter().chain(others) {
        let surface = &mut surfaces.all[number];
        let (id, y) = (surface.plot as usize, i32::from(surface.y));
        let (above, is_paved) = (y - site[id].ground(), site[id].has(Flag::PAVED));
        surface.level = match surface.level {
            Level::Tunnel if above <= -APART || site[id].is_wet() && above < 0 => Level::Tunnel,
            _ if site[id].is_wet() => Level::Bridge,
            _ if is_paved => {
                if above > 0 {
                    Level::Bridge
                } else {
                    Level::Tunnel
                }
            }
            Level::Bridge if above >= APART => Level::Bridge,
            _ => Level::Ground,
        };
        let plot = &mut site[id];
        plot.set(Flag::SURFACED, true);
        match surface.level {
            Level::Ground => {
                plot.grade(y);
                plot.set(Flag::PAVED, true);
                plot.column.class = surface.class;
                plot.column.cover = if surface.kind >= Kind::Railway { Cover::Built } else { Cover::Paved };
                surface.y = plot.column.ground;
            }
            Level::Bridge if plot.is_wet() => surface.y = surface.y.max(plot.column.top() as i16 + 1),
            Level::Bridge if !is_paved => plot.column.cover = Cover::Built,
            _ => {}
        }
        // A bridge that is high enough only cuts through the upper storeys, if it meets them at all.
        let is_overhead = surface.level == Level::Bridge && i32::from(surface.y) - plot.column.top() > APART;
        if surface.level != Level::Tunnel && !is_overhead && plot.has(Flag::SOLID) {
            plot.set(Flag::SOLID, false);
            plot.set(Flag::PASSAGE, true);
        }
    }
    for surface in surfaces.all.iter_mut().filter(|surface| surface.level == Level::Tunnel) {
        let (id, y) = (surface.plot as usize, i32::from(surface.y));
        // Beyond the map there may be water.
        surface.is_dropped = tunnel_top(site, id, y) < y + 2 || site.around(id).contains(&None);
        for next in site.around(id).into_iter().flatten().chain([id]) {
            site[next].least = site[next].least.max((y + HEADROOM + 1).min(site[next].ground()) as i16);
        }
    }
}

fn slope_verges(surfaces: &Surfaces, site: &mut Site, seam: Option<&Seam>) {
    let is_free = |site: &Site, id: usize| {
        let plot = &site[id];
        (plot.steps == 0)
            & !plot.has(Flag::PAVED)
            & !plot.has(Flag::SOLID)
            & !plot.is_wet()
            & plot.column.is_present()
            && (!plot.has(Flag::SURFACED) || surfaces.of(id).all(|surface| surface.level == Level::Tunnel))
    };
    let on_ground = surfaces.all.iter().filter(|surface| surface.level == Level::Ground);
    // Each plot with the Y of its way. The first to reach a plot slopes it.
    let mut front: Vec<_> = on_ground.map(|surface| (surface.plot as usize, i32::from(surface.y))).collect();
    for distance in 1..=VERGE {
        for (id, y) in std::mem::take(&mut front) {
            for next in site.neighbours(id) {
                if !is_free(site, next) {
                    continue;
                }
                let (ground, slack) = (site[next].ground(), distance - 1);
                // The ground at a seam is that of the old map.
                let leeway =
                    seam.map_or(i32::from(i16::MAX), |seam| (seam.distance(site.cell(next)) - 1).max(0));
                let eased = ground.clamp(y - slack, y + slack).clamp(ground - leeway, ground + leeway);
                site[next].steps = distance as u8;
                site[next].grade(eased);
                front.extend((eased != ground).then_some((next, y)));
            }
        }
    }
}

pub fn build(surfaces: &mut Surfaces, site: &mut Site, seam: Option<&Seam>) {
    for surface in surfaces.all.iter_mut().filter(|surface| surface.level != Level::Tunnel) {
        let plot = &site[surface.plot as usize];
        surface.y = surface.y.max(if plot.is_wet() { plot.column.top() as i16 + 1 } else { plot.least });
    }
    even_out(surfaces, site);
    settle(surfaces, site);
    slope_verges(surfaces, site, seam);
    for surface in surfaces.all.iter().filter(|surface| surface.level == Level::Ground) {
        let is_stepped = surfaces.rise(site, surface).is_some();
        site[surface.plot as usize].set(Flag::STEPPED, is_stepped);
    }
}
