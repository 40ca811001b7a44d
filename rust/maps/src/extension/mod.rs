//! Extends a stored real place by strips of new land, and stores the whole again.

mod grown;
mod notes;
mod sources;
#[cfg(test)]
mod tests;

pub use sources::Downloading;

use crate::apron::Apron;
use crate::credits;
use crate::import::Imported;
use crate::stored_map::StoredMap;
use crate::storing::{self, Arrival, check_footprint, check_heights};
use grown::Grown;
use imagemap_base::geometry::Area;
use imagemap_base::message::{Message, Result, message};
use imagemap_base::progress::Progress;
use imagemap_input::{Context, Extension};
use imagemap_model::earth::Frame;
use imagemap_model::gazetteer::Gazetteer;
use imagemap_model::map::{Map, Place};
use imagemap_model::request::{Blend, Request, Resolved};
use imagemap_model::seam::Seam;
use imagemap_model::terrain::{TerrainSource, Window};
use imagemap_scenery::landscape::Landscape;
use notes::Notes;
use serde::{Deserialize, Serialize};
use sources::Sources;
use std::path::Path;
use std::sync::Arc;

/// Columns of the old map that are read again with a strip, so that its water and its ways have their surroundings.
const OVERLAP: i32 = 256;
/// Lines across a strip along which its files are searched for their end.
const PROBES: i32 = 32;
/// Columns that are not worth an extension, where the files end after them.
const SLIVER: i32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    North,
    South,
    East,
    West,
    All,
}

impl Direction {
    pub const NAMES: [(&str, Direction); 5] = [
        ("north", Direction::North),
        ("south", Direction::South),
        ("east", Direction::East),
        ("west", Direction::West),
        ("all", Direction::All),
    ];

    /// A step outwards for each strip. One strip is added at a time, so that each has one straight seam.
    fn steps(self) -> &'static [(i32, i32)] {
        const STEPS: [(i32, i32); 4] = [(0, -1), (0, 1), (1, 0), (-1, 0)];
        if self == Direction::All { &STEPS } else { &STEPS[self as usize..][..1] }
    }
}

/// The columns so many deep that lie beside a window, with its `overlap` outermost ones.
fn strip(beside: Window, (right, down): (i32, i32), depth: i32, overlap: i32) -> Window {
    let span = |start: i32, length: i32, step: i32| match step {
        0 => (start, length),
        1.. => (start + length - overlap.min(length), overlap.min(length) + depth),
        _ => (start - depth, overlap.min(length) + depth),
    };
    let ((left, width), (top, height)) =
        (span(beside.left, beside.width, right), span(beside.top, beside.height, down));
    Window { left, top, width, height }
}

/// An extension that has passed the checks that need no reading.
pub struct Extending {
    old: Map,
    place: Place,
    direction: Direction,
    /// In columns.
    depth: i32,
    sources: Sources,
    context: Context,
}

/// The map as far as it has grown, without an apron.
struct Growth<'a> {
    land: Box<dyn TerrainSource + 'a>,
    /// Where its corner is, from that of the old map's own columns.
    corner: (i32, i32),
    landscape: Landscape,
    gazetteer: Option<Gazetteer>,
    credits: Vec<String>,
    notes: Notes,
}

impl Extending {
    pub fn check(
        old: &Map,
        (direction, km): (Direction, f64),
        downloading: Downloading,
        context: Context,
    ) -> Result<Extending> {
        let place = old.place.clone().ok_or_else(|| {
            message!("Only a real place can be extended, and \"@1\" was made from a picture. Load a larger picture in its place.", old.name)
        })?;
        let depth = (km * 1e3 / place.frame.scale).round().clamp(1.0, 1e6) as i32;
        let window = old.window(old.bounds);
        let grown =
            direction.steps().iter().fold(window, |all, &step| all.joined(strip(all, step, depth, 0)));
        check_footprint(area_of(grown, old), context.edges).map_err(|_| {
            message!(
                "@1 km more would take \"@2\" over the edge of this world. Use a smaller km=.",
                km,
                old.name
            )
        })?;
        let sources = Sources::of(old, downloading, &context)?;
        Ok(Extending { old: old.clone(), place, direction, depth, sources, context })
    }

    /// The elevation of the sea, which an inland map may yet reach.
    fn sea(request: &Request) -> Option<f32> {
        match request.trim.unwrap_or(0.0) as f32 {
            trim if request.sea => Some(trim),
            trim => (trim > 0.0).then_some(0.0),
        }
    }

    /// The frame of columns whose corner is at a column and row of the old map, without its apron.
    fn place_at(&self, (column, row): (i32, i32), apron: i32) -> Place {
        let corner = self.place.frame.metres((f64::from(column + apron), f64::from(row + apron)));
        Place { frame: Frame { corner, ..self.place.frame }, ..self.place }
    }

    /// Adds one strip, unless the files have nothing there.
    fn add_strip<'a>(
        &self,
        mut growth: Growth<'a>,
        (outward, apron): ((i32, i32), i32),
        progress: &Progress,
    ) -> Result<Growth<'a>> {
        let whole = Window::of_size(growth.land.size());
        let region = strip(whole, outward, self.depth, OVERLAP);
        let (old, to_region) =
            (region.overlap(whole).expect("a strip overlaps its map"), (-region.left, -region.top));
        let Landscape { origin, ref materials, .. } = growth.landscape;
        let seam = Arc::new(Seam {
            old: old.shifted(to_region),
            outward,
            tile: growth.land.tile(old)?,
            materials: materials.clone(),
            origin: (region.left - origin.0, region.top - origin.1),
        });
        let (place, size) = (
            self.place_at((growth.corner.0 + region.left, growth.corner.1 + region.top), apron),
            (region.width, region.height),
        );
        let mut import =
            self.sources.import(place.frame.degrees(size), place.frame.scale, &self.context, progress)?;
        import.input.extension =
            Some(Extension { place, size, sea: Extending::sea(&self.sources.request), seam: seam.clone() });
        let reading = imagemap_place::read(&import.input, &import.request, &import.context, progress)?;

        let mut depth = 0;
        for cell in seam.edge().cells().step_by((seam.edge().area() / PROBES as usize).max(1)) {
            let line = Window::of_cell(cell).joined(Window::of_cell(seam.at_distance(cell, self.depth)));
            let present =
                line.cells().zip(reading.terrain.columns(line)?).filter(|entry| entry.1.is_present());
            depth = present.map(|entry| seam.distance(entry.0)).fold(depth, i32::max);
        }
        // A map that has all of its file may still miss a sliver of it, by rounding.
        if depth < self.depth && depth <= SLIVER {
            depth = 0;
        }
        let shortfall = (depth < self.depth).then(|| {
            message!(
                "@1 ends before the new land would, so the map has grown only as far as it goes.",
                self.old.source
            )
        });
        let about_land = if depth == 0 { Vec::new() } else { reading.notes };
        growth.notes.add(outward, shortfall.into_iter().chain(about_land));
        if depth == 0 {
            return Ok(growth);
        }
        let all = whole.joined(strip(whole, outward, depth, 0));
        let to_all = (-all.left, -all.top);
        growth.corner = (growth.corner.0 + all.left, growth.corner.1 + all.top);
        growth.landscape.origin = (origin.0 - all.left, origin.1 - all.top);
        growth.gazetteer.iter_mut().for_each(|names| names.shift(to_all));
        if let Some(mut names) = reading.gazetteer {
            names.shift((region.left - all.left, region.top - all.top));
            growth.gazetteer.get_or_insert_default().join(names);
        }
        growth.credits.extend(credits::of(&import.input, &reading.legend, &import.context.folders));
        let new = (reading.terrain, region.shifted(to_all), reading.legend.as_ref());
        let land = Grown::new((growth.land, to_all), new, (all.width, all.height), &mut growth.landscape);
        Ok(Growth { land: Box::new(land), ..growth })
    }

    /// `path` is the old map's file.
    pub fn run(&self, path: &Path, progress: &Progress) -> Result<Imported> {
        let (old, stored) = (&self.old, StoredMap::open(&self.old, path)?);
        let (apron, size) = (stored.landscape.apron, stored.size());
        let mut growth = Growth {
            corner: (0, 0),
            gazetteer: serde_json::from_str(&stored.landscape.gazetteer).ok(),
            landscape: Landscape { apron: 0, ..stored.landscape.clone() },
            land: Box::new(stored),
            credits: old.credits.clone(),
            notes: Notes::default(),
        };
        for &outward in self.direction.steps() {
            growth = self.add_strip(growth, (outward, apron), progress)?;
        }
        let Growth { land, corner, mut landscape, gazetteer, credits, notes } = growth;
        if land.size() == size {
            return Err(message!(
                "@1 has no land beyond that edge of \"@2\". Add the elevation of that side to its folder, or fetch the place, which can then be extended any way.",
                old.source,
                old.name
            ));
        }
        landscape.gazetteer = gazetteer.map_or(landscape.gazetteer, |names| names.to_json());
        let whole = Window::of_size(land.size()).shifted((corner.0 + apron, corner.1 + apron));
        let (column, row) = old.cell_at(old.arrival);
        let arrival = Arrival::At((column - whole.left, row - whole.top));
        let stored = storing::store(land.as_ref(), landscape, arrival, &self.context.scratch, progress)?;
        let stored = stored.ok_or_else(|| Message::bug("an extension has taken its map away"))?;
        let bounds = area_of(whole, old)
            .with_y(old.sealevel + stored.relief.lowest, old.sealevel + stored.relief.highest);
        check_heights(bounds.min.y, bounds.max.y, self.context.edges)?;
        // The old apron stays as it is, but on the sides where new land takes its place.
        let (inner, mut staying) = (old.bounds.grown(-apron), old.owned());
        for (was, side, now) in [
            (inner.min.x, &mut staying.min.x, bounds.min.x),
            (inner.max.x, &mut staying.max.x, bounds.max.x),
            (inner.min.z, &mut staying.min.z, bounds.min.z),
            (inner.max.z, &mut staying.max.z, bounds.max.z),
        ] {
            *side = if was == now { *side } else { was };
        }
        let map = Map {
            bounds,
            has_land: old.has_land || !stored.relief.landing.wet,
            stored_bytes: stored.bytes,
            place: Some(self.place_at(corner, apron)),
            credits: without_repeats(credits),
            extended_from: old
                .extended_from
                .iter()
                .filter_map(|earlier| earlier.overlap(staying))
                .chain([staying])
                .collect(),
            ..old.clone()
        };
        let blend = self.sources.request.blend.filter(|&blend| blend != Blend::Columns(0));
        Ok(Imported {
            apron: blend
                .map(|blend| Apron::around(&map, stored.file.path(), blend, self.context.edges, progress))
                .transpose()?,
            map,
            file: stored.file,
            options: Resolved::default(),
            notes: notes.into_lines(),
            is_nearly_all_sea: false,
            previous: None,
            surroundings: None,
            has_chosen_edge: true,
        })
    }
}

/// Where a window of a map's columns is in the world, at Y = 0.
fn area_of(window: Window, map: &Map) -> Area {
    let mut area = map.bounds.with_y(0, 0);
    (area.min.x, area.max.z) = (area.min.x + window.left, area.max.z - window.top);
    (area.max.x, area.min.z) = (area.min.x + window.width - 1, area.max.z - window.height + 1);
    area
}

fn without_repeats(mut all: Vec<String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    all.retain(|one| seen.insert(one.clone()));
    all
}
