//! The real maps of `maps.json`, with their model-labelled points.

use image::{DynamicImage, ImageDecoder, ImageReader, RgbaImage};
use imagemap_drawing::{Ground, Kind, Picture};
use imagemap_grid::{Point, Rgb};
use imagemap_tools::{project, real_inputs};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Label {
    Water,
    /// Dry ground on which nothing is drawn. In a score, it is anything but bare stone.
    Land,
    Forest,
    Mountain,
    Sand,
    /// Off the sheet.
    None,
}

impl Label {
    pub fn kind(self) -> Kind {
        match self {
            Label::Water => Kind::Water,
            Label::Land => Kind::Grass,
            Label::Forest => Kind::Forest,
            Label::Mountain => Kind::Mountain,
            Label::Sand => Kind::Sand,
            Label::None => Kind::Nothing,
        }
    }

    pub fn suits(self, ground: Ground) -> bool {
        match self {
            Label::Water => ground.is_water(),
            Label::Land => ground.is_land() && ground != Ground::Mountain,
            Label::Mountain => ground.is_mountain(),
            _ => self.kind().ground() == Some(ground),
        }
    }
}

/// Places are fractions of the picture, from its top left.
#[derive(Deserialize)]
pub struct Map {
    #[serde(skip)]
    pub name: String,
    pub repository: String,
    /// Whether it was drawn by hand, and photographed or scanned.
    pub paper: bool,
    /// Only the maps among the real inputs have these, and are scored on them.
    #[serde(default)]
    pub points: Vec<(f32, f32, Label)>,
    /// Each with a radius, as a fraction of the longer side, within which all has that label.
    discs: Vec<(f32, f32, Label, f32)>,
}

impl Map {
    /// The maps whose pictures are available, and how many are listed.
    pub fn all() -> (Vec<Map>, usize) {
        let list = std::fs::read(project("rust/trainer/maps.json")).unwrap();
        let listed: BTreeMap<String, Map> = serde_json::from_slice(&list).unwrap();
        let (count, maps) = (listed.len(), listed.into_iter().map(|(name, map)| Map { name, ..map }));
        (maps.filter(|map| map.path().is_some()).collect(), count)
    }

    fn path(&self) -> Option<PathBuf> {
        let downloaded = std::env::var_os("IMAGEMAP_DRAWINGS").map(PathBuf::from);
        let folders = downloaded.into_iter().chain([real_inputs().join("drawings")]);
        folders.map(|folder| folder.join(&self.name)).find(|path| path.exists())
    }

    /// The upright picture, and whether its format is lossy.
    pub fn image(&self) -> (RgbaImage, bool) {
        let reader = ImageReader::open(self.path().unwrap()).unwrap().with_guessed_format().unwrap();
        let is_lossy = matches!(reader.format(), Some(image::ImageFormat::Jpeg | image::ImageFormat::WebP));
        let mut decoder = reader.into_decoder().expect(&self.name);
        let orientation = decoder.orientation().unwrap_or(image::metadata::Orientation::NoTransforms);
        let mut image = DynamicImage::from_decoder(decoder).expect(&self.name);
        image.apply_orientation(orientation);
        (image.into_rgba8(), is_lossy)
    }

    pub fn picture(&self) -> Picture {
        let (image, is_lossy) = self.image();
        Picture::new((image.width() as i32, image.height() as i32), is_lossy, |x, y| colour(&image, x, y))
    }

    pub fn discs(&self) -> impl Iterator<Item = (Point, Label, f32)> {
        let points = self.points.iter().map(|&(x, y, label)| ([x, y], label, 0.0));
        self.discs.iter().map(|&(x, y, label, radius)| ([x, y], label, radius)).chain(points)
    }

    pub fn scored(&self) -> Vec<(Point, Label)> {
        let all = self.discs().skip(if self.points.is_empty() { 0 } else { self.discs.len() });
        all.filter(|point| point.1 != Label::None).map(|point| (point.0, point.1)).collect()
    }
}

pub fn colour(image: &RgbaImage, x: i32, y: i32) -> Option<Rgb> {
    let [red, green, blue, alpha] = image[(x as u32, y as u32)].0;
    (alpha >= 128).then(|| [red, green, blue].map(|channel| f32::from(channel) / 255.0))
}
