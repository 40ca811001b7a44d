//! Pictures as terrain.

mod advice;
mod cover;
mod decode;
mod depth;
mod resize;
mod rules;
#[cfg(test)]
mod tests;

pub use decode::Pixels;
pub use rules::is_opaque;

use crate::files::Source;
use crate::import::{Input, Reading};
use crate::legend::{Legend, NO_CLASS};
use crate::message::{Result, plain};
use crate::request::{Request, RulesName};
use crate::terrain::{Column, Cover, TerrainSource, Water, Window};
use cover::PaintedCover;
use decode::Header;
use resize::Voters;
use rules::{Class, Heightmap, Paint, Rules, Sample};
use std::sync::Arc;

/// The size of the map that a picture would make, from its header alone.
pub fn measure(source: &Source, request: &Request) -> Result<(i32, i32)> {
    Ok(resize::fitted(Header::read(source)?.size(), request.size))
}

pub fn read(input: &Input, request: &Request) -> Result<Reading> {
    let legend = input.legends.over(input.legends.base.unwrap_or("paint"))?;
    let pixels = Header::read(&input.source)?.decode()?;
    let cover = |cover: &Source| {
        PaintedCover::new(&cover.name, Header::read(cover)?.decode()?, &legend, pixels.size())
    };
    let cover = input.cover.as_ref().map(cover).transpose()?;
    let mut reading = interpret(pixels, cover, legend, request);
    if let Some(cover) = &input.cover {
        reading.options += &format!(" cover=\"{}\"", plain(&cover.name));
    }
    if request.legend.is_some() {
        reading.options += &format!(" legend={}", plain(&reading.legend.name));
    }
    Ok(reading)
}

/// `None` if the picture is in colour.
pub fn read_greys(source: &Source) -> Result<Option<Pixels>> {
    Ok(Some(Header::read(source)?.decode()?).filter(Heightmap::suits))
}

fn interpret(pixels: Pixels, cover: Option<PaintedCover>, legend: Legend, request: &Request) -> Reading {
    let size = resize::fitted(pixels.size(), request.size);
    let (peaks, maxdepth) = (request.peaks, request.maxdepth.unwrap_or(32));
    let name = request
        .rules
        .unwrap_or_else(|| if Heightmap::suits(&pixels) { RulesName::Heightmap } else { RulesName::Paint });
    let height = request.height.unwrap_or(if name == RulesName::Paint { 25 } else { 64 }) as u32;
    let options =
        format!("rules={name:?} height={height} peaks={peaks:?} maxdepth={maxdepth}").to_lowercase();
    let mut notes = cover.as_ref().map_or(Vec::new(), |cover| cover.notes(&legend));
    let terrain: Box<dyn TerrainSource> = match name {
        RulesName::Paint => {
            let rules = Paint { height, peaks };
            notes.extend(advice::about_stone(&pixels, &rules).filter(|_| cover.is_none()));
            Box::new(Picture { pixels, cover, rules, size, maxdepth })
        }
        RulesName::Heightmap => {
            let rules = Heightmap::fitted_to(&pixels, height, peaks);
            Box::new(Picture { pixels, cover, rules, size, maxdepth })
        }
    };
    Reading { terrain, options, notes, place: None, legend: Arc::new(legend) }
}

struct Picture<R> {
    pixels: Pixels,
    cover: Option<PaintedCover>,
    rules: R,
    size: (i32, i32),
    maxdepth: i32,
}

impl<R: Rules> Picture<R> {
    fn pixel(&self, x: i32, y: i32) -> Sample {
        let colour = self.pixels.at(x, y);
        if rules::is_opaque(colour) { self.rules.read(colour) } else { Sample::default() }
    }

    fn samples(&self, window: Window) -> Vec<Sample> {
        let mut samples = vec![Sample::default(); (window.width * window.height) as usize];
        let columns = window.left.max(0)..(window.left + window.width).min(self.size.0);
        let rows = window.top.max(0)..(window.top + window.height).min(self.size.1);
        let original = self.pixels.size();
        let across: Vec<_> =
            columns.clone().map(|column| Voters::new(column, self.size.0, original.0)).collect();
        for row in rows {
            let down = Voters::new(row, self.size.1, original.1);
            for (column, across) in columns.clone().zip(&across) {
                samples[window.index(column, row)] = match self.size == original {
                    true => self.pixel(column, row),
                    false => resize::elect(across, &down, |x, y| self.pixel(x, y)),
                };
            }
        }
        samples
    }

    fn depths(&self, window: Window) -> Vec<u16> {
        let surroundings = self.samples(window.grown(self.maxdepth));
        let land: Vec<_> = surroundings.iter().map(|sample| sample.class.is_land()).collect();
        depth::from_shore(&land, window, self.maxdepth)
    }

    fn land(&self, cell: (i32, i32), sample: Sample, neighbours: [Sample; 4]) -> Column {
        let class = self.cover.as_ref().map_or(NO_CLASS, |cover| cover.class_at(cell, self.size));
        let ground = self.rules.ground(sample.level);
        let steps_by = |step| {
            let mut land = neighbours.iter().filter(|neighbour| neighbour.class.is_land());
            land.any(|neighbour| (self.rules.ground(neighbour.level) - ground).abs() >= step)
        };
        let cover = if neighbours.iter().any(|neighbour| neighbour.class == Class::Water) {
            Cover::Sand
        } else if self.rules.cliff_step().is_some_and(steps_by) {
            Cover::Cliff
        } else if class != NO_CLASS {
            Cover::OfClass
        } else if sample.class == Class::Grass {
            Cover::Grass
        } else {
            Cover::Stone
        };
        Column { ground, cover, class, ..Column::default() }
    }
}

impl<R: Rules> TerrainSource for Picture<R> {
    fn size(&self) -> (i32, i32) {
        self.size
    }

    fn columns(&self, window: Window) -> Result<Vec<Column>> {
        let around = window.grown(1);
        let samples = self.samples(around);
        let at = |column, row| samples[around.index(column, row)];
        let mut depths = None;
        let column = |(x, y)| match at(x, y).class {
            Class::Absent => Column::default(),
            Class::Water => {
                let depth = depths.get_or_insert_with(|| self.depths(window))[window.index(x, y)];
                Column { ground: -(depth as i16), depth, cover: Cover::Sand, water: Water::Sea, class: 0 }
            }
            Class::Grass | Class::Stone => {
                self.land((x, y), at(x, y), [at(x - 1, y), at(x + 1, y), at(x, y - 1), at(x, y + 1)])
            }
        };
        Ok(window.cells().map(column).collect())
    }
}
