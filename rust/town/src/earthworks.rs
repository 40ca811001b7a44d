//! Fits the land to its ways: cuttings, embankments, verges and level pitches.

use super::geometry;
use super::site::{Flag, Plot, Site};
use super::surfaces::{APART, Surfaces};
use super::ways::{Kind, Level};
use imagemap_formats::osm::Feature;
use imagemap_model::terrain::Cover;
use rayon::prelude::*;

/// Columns beside a way that slope to it. What is left beyond them stays a wall.
const VERGE: i32 = 6;
/// Nodes by which a pitch may be cut or filled.
const DEEPEST_TERRACE: i32 = 6;
/// Nodes of air in a tunnel, where there is room.
const HEADROOM: i32 = 4;

pub fn level_pitches(features: &[Feature], site: &mut Site) {
    for feature in features.iter().filter(|feature| feature.tags.is("leisure", "pitch")) {
        let mut ids = Vec::new();
        geometry::fill(&feature.rings, site.map, |cell| {
            ids.extend(site.id(cell).filter(|&id| !site[id].is_wet()))
        });
        ids.sort_by_key(|&id| site[id].ground());
        let Some(level) = ids.get(ids.len() / 2).map(|&id| site[id].ground()) else { continue };
        if ids.iter().all(|&id| (site[id].ground() - level).abs() <= DEEPEST_TERRACE) {
            ids.iter().for_each(|&id| site[id].grade(level));
        }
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
    // Surfaces only rise, so one that has no lower one beside it needs no look until it rises itself.
    let mut may_be_steep = (0..surfaces.all.len())
        .into_par_iter()
        .map(|number| {
            let surface = &surfaces.all[number];
            let is_lower = |next: usize| surfaces.of(next).any(|other| other.y < surface.y - 1);
            site.neighbours(surface.plot as usize).into_iter().any(is_lower)
        })
        .collect::<Vec<_>>();
    let mut open: Vec<_> = (0..surfaces.all.len() as u32).collect();
    while let Some(number) = open.pop() {
        if !may_be_steep[number as usize] {
            continue;
        }
        let surface = surfaces.all[number as usize];
        for next in surfaces.neighbours(site, &surface).into_iter().flatten() {
            if surfaces.all[next].y < surface.y - 1 {
                (surfaces.all[next].y, may_be_steep[next]) = (surface.y - 1, true);
                open.push(next as u32);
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
        if surface.level != Level::Tunnel && plot.has(Flag::SOLID) {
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

fn slope_verges(surfaces: &Surfaces, site: &mut Site) {
    let is_free = |plot: &Plot, id: usize| {
        (plot.steps == 0) & !plot.has(Flag::PAVED) & !plot.has(Flag::SOLID) & !plot.is_wet()
            && (!plot.has(Flag::SURFACED) || surfaces.of(id).all(|surface| surface.level == Level::Tunnel))
    };
    let on_ground = surfaces.all.iter().filter(|surface| surface.level == Level::Ground);
    // Each plot with the Y of its way. The first to reach a plot slopes it, so the order is restored after sharding.
    let mut front: Vec<_> = on_ground.map(|surface| (surface.plot, surface.y)).collect();
    for distance in 1..=VERGE {
        let by_shard = site.change_in_shards(|shard, links| {
            let mut further = Vec::new();
            for (place, &(id, y)) in (0u32..).zip(&front) {
                for (side, next) in (0u8..).zip(links.neighbours(id as usize)) {
                    let Some(plot) = shard.plot(next).filter(|plot| is_free(plot, next)) else { continue };
                    let (ground, slack) = (plot.ground(), distance - 1);
                    let eased = ground.clamp(i32::from(y) - slack, i32::from(y) + slack);
                    plot.steps = distance as u8;
                    plot.grade(eased);
                    if eased != ground {
                        further.push((place, side, next as u32, y));
                    }
                }
            }
            further
        });
        let mut further = by_shard.concat();
        further.sort_by_key(|&(place, side, ..)| (place, side));
        front = further.into_iter().map(|(.., id, y)| (id, y)).collect();
    }
}

pub fn build(surfaces: &mut Surfaces, site: &mut Site) {
    for surface in surfaces.all.iter_mut().filter(|surface| surface.level != Level::Tunnel) {
        let plot = &site[surface.plot as usize];
        surface.y = surface.y.max(if plot.is_wet() { plot.column.top() as i16 + 1 } else { plot.least });
    }
    even_out(surfaces, site);
    settle(surfaces, site);
    slope_verges(surfaces, site);
    let all = &surfaces.all;
    let rises = (0..all.len())
        .into_par_iter()
        .map(|number| surfaces.rise(site, &all[number]).is_some())
        .collect::<Vec<_>>();
    for (surface, is_stepped) in all.iter().zip(rises).filter(|entry| entry.0.level == Level::Ground) {
        site[surface.plot as usize].set(Flag::STEPPED, is_stepped);
    }
}
