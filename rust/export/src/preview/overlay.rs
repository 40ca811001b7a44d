//! How a drawing is read, as a tint to lay over its picture.

use super::thumbnail::Thumbnail;
use image::RgbaImage;
use imagemap_base::files::Source;
use imagemap_base::message::Result;
use imagemap_drawing::{Drawing, Geography, Ground, Hints, Kind, Model, Stroke, View};
use imagemap_formats::decode::Header;
use imagemap_grid::{Plane, Point, fitted};

/// Along the picture's longer side.
const PIXELS: i32 = 1024;
/// The size of a map that is drawn from nothing. It takes two minutes to walk across.
const BLANK_SIZE: (i32, i32) = (512, 384);
/// Out of 255. The picture shows through an area, and hardly through its edge or a line.
const AREA_OPACITY: u8 = 120;
const LINE_OPACITY: u8 = 235;
/// How bright the edge of an area is beside its inside.
const EDGE_BRIGHTNESS: f32 = 0.7;
/// Over what lies beside the sheet.
const SHADE: [u8; 4] = [20, 26, 22, 150];

/// Each kind of hint, with the colour that it has in the tint.
pub const BRUSHES: [(Kind, u32); 11] = [
    (Kind::Water, 0x3f9be8),
    (Kind::Grass, 0x8bd650),
    (Kind::Forest, 0x17702f),
    (Kind::Mountain, 0x8a6f5c),
    (Kind::Sand, 0xf5d76e),
    (Kind::Snow, 0xf4f8ff),
    (Kind::Path, 0xe07f1f),
    (Kind::River, 0x1657d0),
    (Kind::Village, 0xc665c9),
    (Kind::Treasure, 0xdc2222),
    (Kind::Nothing, 0x3a3f44),
];

fn colour_of(kind: Kind) -> [u8; 3] {
    let [_, colour @ ..] =
        BRUSHES.iter().find(|brush| brush.0 == kind).map_or(0, |brush| brush.1).to_be_bytes();
    colour
}

/// A picture of nothing but sea, to draw on with hints.
pub fn blank_sea() -> Thumbnail {
    let [red, green, blue] = colour_of(Kind::Water);
    let sea = RgbaImage::from_pixel(BLANK_SIZE.0 as u32, BLANK_SIZE.1 as u32, [red, green, blue, 255].into());
    Thumbnail { png: super::png(&sea), size: BLANK_SIZE }
}

fn kind_at(geography: &Geography, cell: usize) -> Kind {
    match (geography.strokes.cells[cell], geography.grounds.cells[cell]) {
        (Some(Stroke::Path), _) => Kind::Path,
        (Some(Stroke::Mark(_)), _) => Kind::Treasure,
        (_, Ground::Absent) => Kind::Nothing,
        (_, Ground::Sea | Ground::Pond) => Kind::Water,
        (_, Ground::River) => Kind::River,
        (_, Ground::Grass | Ground::Own(_)) => Kind::Grass,
        (_, Ground::Forest) => Kind::Forest,
        (_, Ground::Sand) => Kind::Sand,
        (_, Ground::Mountain) => Kind::Mountain,
        (_, Ground::Summit | Ground::Snow) => Kind::Snow,
        (_, Ground::Village) => Kind::Village,
    }
}

/// Points are in fractions of the picture.
pub struct Overlay {
    /// It has the picture's proportions.
    pub png: Vec<u8>,
    /// Of the sheet, clockwise from the north-west.
    pub corners: [Point; 4],
    /// A spot that could as well be water as land.
    pub question: Option<Point>,
}

/// The slow part of reading a picture, which hints other than its corners do not change.
pub struct Study {
    size: (i32, i32),
    view: View,
    drawing: Drawing,
}

impl Study {
    pub fn of(source: &Source, corners: Option<[Point; 4]>) -> Result<Study> {
        let picture = Header::read(source)?.decode()?.working_copy();
        let view = View::of(&picture, corners);
        Ok(Study {
            size: fitted(picture.size(), Some(PIXELS)),
            drawing: Drawing::of(&picture, &view, &[], None),
            view,
        })
    }

    /// An opaque one takes the picture's place.
    pub fn overlay(&self, hints: &Hints, is_opaque: bool) -> Overlay {
        let reading = self.drawing.read(&self.view, Model::shipped(), hints, None);
        let (grounds, (width, height)) = (&reading.geography.grounds, self.size);
        let kinds = Plane::from_fn(self.size, |x, y| {
            let [x, y] =
                self.view.on_map([(x as f32 + 0.5) / width as f32, (y as f32 + 0.5) / height as f32]);
            let cell = grounds
                .index((x * grounds.width as f32).floor() as i32, (y * grounds.height as f32).floor() as i32);
            cell.map(|cell| kind_at(&reading.geography, cell))
        });
        let pixels = Plane::from_fn(self.size, |x, y| {
            let Some(kind) = kinds.at(x, y) else { return SHADE };
            let is_edge = [(-2, 0), (2, 0), (0, -2), (0, 2)].iter().any(|(right, down)| {
                kinds.at(x + right, y + down).is_some_and(|other| other != kind && other.ground().is_some())
            });
            let is_line = kind.ground().is_none();
            let brightness = if is_edge && !is_line { EDGE_BRIGHTNESS } else { 1.0 };
            let [red, green, blue] = colour_of(kind).map(|channel| (f32::from(channel) * brightness) as u8);
            let opacity = if is_edge || is_line { LINE_OPACITY } else { AREA_OPACITY };
            [red, green, blue, if is_opaque { u8::MAX } else { opacity }]
        });
        let picture = RgbaImage::from_vec(width as u32, height as u32, pixels.cells.into_flattened());
        Overlay {
            png: super::png(&picture.expect("it has a pixel for each cell")),
            corners: self.view.corners(),
            question: reading.question().map(|spot| self.view.in_picture(spot)),
        }
    }
}
