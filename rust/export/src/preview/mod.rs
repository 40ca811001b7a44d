//! Shaded pictures of a map, and the facts about it.

pub mod chart;
mod colours;
pub mod overlay;
mod surface;
pub mod thumbnail;
mod view;

use crate::temporary::TemporaryMap;
use image::{ImageFormat, RgbaImage, imageops};
use imagemap_base::message::{Message, Result};
use imagemap_base::progress::Progress;
use imagemap_maps::atlas::Atlas;
use imagemap_maps::import::Import;
use imagemap_model::earth::{Bearings, LatLon};
use imagemap_model::map::Map;
use imagemap_model::request::{MapKind, Resolved};
use serde::Serialize;
use std::io::Cursor;
use surface::Surface;

const MOST_PIXELS: i32 = 2048;
const MODEL_CELLS: i32 = 900;
/// ContentDB asks for at least 920 × 517.
const SCREENSHOT_WIDTH: u32 = 960;
const SCREENSHOT_DEGREES: f32 = 20.0;
const SKY: [u8; 4] = [176, 212, 240, 255];

/// What a load would build.
#[derive(Debug)]
pub struct Preview {
    /// North is up.
    pub png: Vec<u8>,
    /// What the picture does not show.
    pub facts: Facts,
}

/// Of a map.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Facts {
    /// The name that it would have.
    pub name: String,
    pub kind: MapKind,
    /// Nodes from west to east.
    pub width: i32,
    /// Nodes from south to north.
    pub length: i32,
    /// Of those nodes, how many on each side are its apron.
    pub apron: i32,
    /// The points of a picture that become the north-west, north-east, south-east and south-west corners, apron aside.
    /// X and Y are fractions of the picture, from its top left.
    pub corners: Option<[[f64; 2]; 4]>,
    /// Y of the lowest bed.
    pub lowest: i32,
    /// Y of the highest thing placed.
    pub highest: i32,
    /// Y of the sea's surface.
    pub sealevel: i32,
    /// From 0 to 1, among the picture's pixels.
    pub water_share: f64,
    /// Whether there is so little land that the first of the notes warns of it.
    pub is_nearly_all_sea: bool,
    /// How the file was read.
    pub resolved: Resolved,
    /// In a world's store.
    pub stored_bytes: u64,
    /// The middle of a real place.
    pub centre: Option<LatLon>,
    /// What the user should know.
    pub notes: Vec<Message>,
}

impl TemporaryMap {
    pub fn preview(&mut self, pixels: Option<i32>, progress: &Progress) -> Result<Preview> {
        let (map, size) = (&self.map, self.map.bounds.size());
        let (png, water_share) =
            draw(map, &mut self.atlas, pixels.unwrap_or(size.x.max(size.z).min(MOST_PIXELS)), progress)?;
        Ok(Preview { png, facts: self.facts(water_share) })
    }

    fn facts(&mut self, water_share: f64) -> Facts {
        let (map, size) = (&self.map, self.map.bounds.size());
        let middle = (f64::from(size.x) / 2.0, f64::from(size.z) / 2.0);
        Facts {
            name: map.name.clone(),
            kind: self.kind,
            width: size.x,
            length: size.z,
            apron: self.atlas.landscape(map).map_or(0, |landscape| landscape.apron),
            corners: self
                .corners
                .map(|all| all.map(|corner| corner.map(|axis| (f64::from(axis) * 1e5).round() / 1e5))),
            lowest: map.bounds.min.y,
            highest: map.bounds.max.y,
            sealevel: map.sealevel,
            water_share,
            is_nearly_all_sea: self.is_nearly_all_sea,
            resolved: self.options.clone(),
            stored_bytes: map.stored_bytes,
            centre: map
                .place
                .as_ref()
                .and_then(|place| Bearings::new(place.frame.plane).to_degrees(place.frame.metres(middle))),
            notes: self.notes.clone(),
        }
    }
}

impl Preview {
    /// With so many pixels along the longer side, or else one for each column as far as that is practical.
    pub fn of(import: &Import, pixels: Option<i32>, progress: &Progress) -> Result<Preview> {
        TemporaryMap::of(import, progress)?.preview(pixels, progress)
    }
}

fn png(picture: &RgbaImage) -> Vec<u8> {
    let mut png = Cursor::new(Vec::new());
    picture.write_to(&mut png, ImageFormat::Png).expect("memory takes any picture");
    png.into_inner()
}

/// A PNG with `pixels` along its longer side, and the share of it that is water.
pub fn draw(map: &Map, atlas: &mut Atlas, pixels: i32, progress: &Progress) -> Result<(Vec<u8>, f64)> {
    let surface = Surface::of(map, atlas, pixels, progress)?;
    Ok((png(&surface.overhead()), surface.water_share()))
}

/// From the air, with sea wherever the map leaves a gap, as a pack's world has it.
pub fn screenshot(map: &Map, atlas: &mut Atlas, progress: &Progress) -> Result<Vec<u8>> {
    let size = map.bounds.size();
    let surface = Surface::of(map, atlas, size.x.max(size.z).min(MODEL_CELLS), progress)?.in_the_sea();
    let view = view::draw(&surface, SCREENSHOT_DEGREES, SCREENSHOT_WIDTH);
    let mut picture = RgbaImage::from_pixel(view.width(), view.height(), SKY.into());
    imageops::overlay(&mut picture, &view, 0, 0);
    // Blending rounds down.
    picture.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
    Ok(png(&picture))
}

/// What a load would build, to be looked at from any side.
pub struct Model {
    surface: Surface,
    /// What its views do not show.
    pub facts: Facts,
}

impl Model {
    pub fn of(import: &Import, progress: &Progress) -> Result<Model> {
        let mut imported = TemporaryMap::of(import, progress)?;
        let size = imported.map.bounds.size();
        let surface =
            Surface::of(&imported.map, &mut imported.atlas, size.x.max(size.z).min(MODEL_CELLS), progress)?;
        Ok(Model { facts: imported.facts(surface.water_share()), surface: surface.in_the_sea() })
    }

    /// Nodes from west to east and from south to north, without the apron.
    pub fn size(&self) -> (i32, i32) {
        (self.facts.width - 2 * self.facts.apron, self.facts.length - 2 * self.facts.apron)
    }

    /// A PNG of that width, as seen from the air by someone who faces so many degrees clockwise from north.
    pub fn view(&self, degrees: f32, width: u16) -> Vec<u8> {
        png(&view::draw(&self.surface, degrees, width.max(4).into()))
    }
}
