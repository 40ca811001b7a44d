//! Generated drawings of an island, in the styles that people draw in, with the truth about each.

mod island;

pub use island::{Island, Thing};

use crate::noise::{lattice, mix, noise};
use crate::photo::{COLD, Photo, WIDTH};
use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, Rgb, RgbImage};
use island::Point;

type Colour = [f64; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Flat,
    FeltPen,
    Crayon,
    /// A map maker's: mottled, with trees for a forest.
    Textured,
}

#[derive(Clone, Copy, Debug)]
pub enum Saving {
    /// The width, and how many samples each way make a pixel.
    Png(u32, u32),
    /// The width and the quality.
    Jpeg(u32, u8),
    Photo(Photo),
}

/// Paper, ink, sea, beach, grass, forest, mountain and path.
type Colours = [u32; 8];

const PAINT_BOX: Colours = [0xffffff, 0x000000, 0x00a2e8, 0xfff200, 0x22b14c, 0x007a1e, 0xb97a57, 0x7f7f7f];
const SOFT: Colours = [0xffffff, 0x2b2b33, 0x58aee8, 0xf5dc8c, 0x7cc85a, 0x2a7a3c, 0x94714f, 0x8a6a48];
const PASTEL: Colours = [0xfbfaf5, 0x404040, 0xa8d8f0, 0xf8e8a8, 0xb4e090, 0x5aa05a, 0x9a9a9a, 0x8c6e50];
const PENS: Colours = [0xf7f5ed, 0x202028, 0x3c8cdc, 0xf8dc3c, 0x5ac346, 0x1e6e32, 0x8c5a32, 0x78787c];
const ATLAS: Colours = [0xe6d2a5, 0x3c2814, 0x7ba7bc, 0xf0dc78, 0x93b064, 0x3d6b35, 0x86796a, 0x7a5230];

#[derive(Clone, Copy, Debug)]
pub struct Drawing {
    pub name: &'static str,
    pub island: Island,
    pub colours: Colours,
    pub tool: Tool,
    /// How far from the coast the sea is coloured.
    pub sea: f64,
    /// Half the width of the outlines.
    pub ink: f64,
    pub has_frame: bool,
    pub has_compass: bool,
    pub is_dashed: bool,
    pub saving: Saving,
}

pub const SAMPLE: Drawing = Drawing {
    name: "sample",
    island: Island(1),
    colours: SOFT,
    tool: Tool::Flat,
    sea: 0.06,
    ink: 0.0022,
    has_frame: false,
    has_compass: true,
    is_dashed: false,
    saving: Saving::Png(560, 3),
};

/// Every style besides the sample's.
pub fn styles() -> Vec<Drawing> {
    let photo = |seed, photo: Photo| Saving::Photo(Photo { seed, ..photo });
    let scan = Photo { table: None, lamp: [1.0; 3], shadow: (1.0, 0.1), ..Photo::default() };
    let cold =
        Photo { lamp: COLD, table: Some([0.15; 3]), degrees: -7.0, shadow: (0.7, 0.2), ..Photo::default() };
    let styles = [
        Drawing { name: "paint program", colours: PAINT_BOX, saving: Saving::Png(640, 1), ..SAMPLE },
        Drawing {
            name: "no outlines, blue to the edge",
            ink: 0.0,
            sea: 9.0,
            has_compass: false,
            saving: Saving::Png(500, 2),
            ..SAMPLE
        },
        Drawing { name: "poor JPEG", colours: PAINT_BOX, saving: Saving::Jpeg(700, 30), ..SAMPLE },
        Drawing {
            name: "pastels in a frame",
            colours: PASTEL,
            has_frame: true,
            sea: 0.0,
            saving: Saving::Png(800, 2),
            ..SAMPLE
        },
        Drawing {
            name: "small",
            colours: PAINT_BOX,
            ink: 0.003,
            has_compass: false,
            saving: Saving::Png(256, 1),
            ..SAMPLE
        },
        Drawing {
            name: "felt pen, lamp",
            colours: PENS,
            tool: Tool::FeltPen,
            saving: photo(2, Photo::default()),
            ..SAMPLE
        },
        Drawing {
            name: "felt pen, daylight",
            colours: PENS,
            tool: Tool::FeltPen,
            sea: 0.0,
            saving: photo(3, cold),
            ..SAMPLE
        },
        Drawing {
            name: "crayon, scanned",
            colours: PENS,
            tool: Tool::Crayon,
            saving: photo(4, scan),
            ..SAMPLE
        },
        Drawing {
            name: "crayon, lamp",
            colours: PENS,
            tool: Tool::Crayon,
            has_frame: true,
            saving: photo(5, Photo::default()),
            ..SAMPLE
        },
        Drawing {
            name: "parchment",
            colours: ATLAS,
            tool: Tool::Textured,
            sea: 0.0,
            has_frame: true,
            saving: Saving::Jpeg(1400, 85),
            ..SAMPLE
        },
        Drawing {
            name: "atlas",
            colours: ATLAS,
            tool: Tool::Textured,
            sea: 9.0,
            is_dashed: true,
            saving: Saving::Png(900, 1),
            ..SAMPLE
        },
    ];
    (2..).zip(styles).map(|(seed, style)| Drawing { island: Island(seed), ..style }).collect()
}

fn channels(colour: u32) -> Colour {
    [16, 8, 0].map(|shift| f64::from(colour >> shift & 255) / 255.0)
}

impl Drawing {
    pub fn truth(&self, at: Point) -> Thing {
        self.island.at(at, self.is_dashed).0
    }

    fn paint(&self, at @ [x, y]: Point) -> Colour {
        let ([paper, ink, sea, beach, grass, forest, mountain, path], seed) = (self.colours, self.island.0);
        let ((thing, outline), (is_star, ring)) = (self.island.at(at, self.is_dashed), island::compass(at));
        let tree = [x, y].map(|axis| (axis * 62.0).fract() - 0.5);
        let pigment = match thing {
            _ if outline < self.ink && !matches!(thing, Thing::River | Thing::Path)
                || island::from_title(at) < 0.004 =>
            {
                ink
            }
            _ if self.has_frame && island::from_frame(at) < 0.003 || self.has_compass && ring < 0.002 => ink,
            _ if self.has_compass && is_star => {
                if seed % 3 == 0 {
                    ink
                } else {
                    0xd42a2a
                }
            }
            Thing::Sea if outline > self.sea * (1.0 + 0.4 * noise(x * 6.0, y * 6.0, seed + 5, 2)) => paper,
            Thing::Sea | Thing::Pond | Thing::River => sea,
            Thing::Beach => beach,
            Thing::Forest if self.tool != Tool::Textured || tree[0].hypot(tree[1]) < 0.48 => forest,
            Thing::Grass | Thing::Forest => grass,
            Thing::Mountain => mountain,
            Thing::Snow if self.tool == Tool::Textured => 0xfafafa,
            Thing::Snow => paper,
            Thing::Path => path,
            Thing::Cross => 0xe02424,
        };
        let stroke = || noise(x * 5.0 + y * 3.0, y * 110.0 - x * 70.0, seed + i64::from(pigment % 7), 2);
        let density = match self.tool {
            Tool::Flat => 1.0,
            Tool::Textured => {
                return channels(pigment)
                    .map(|channel| channel * (1.0 + 0.035 * noise(x * 18.0, y * 18.0, seed, 4)));
            }
            _ if pigment == ink => 1.0,
            Tool::FeltPen => {
                Some(stroke()).filter(|&stroke| stroke > -0.85).map_or(0.15, |stroke| 0.97 + 0.1 * stroke)
            }
            Tool::Crayon => {
                (0.85 + 0.75 * noise(x * 380.0, y * 380.0, 3, 1) + 0.3 * stroke()).clamp(0.05, 1.0)
            }
        };
        [0, 1, 2].map(|channel| mix(channels(paper)[channel], channels(pigment)[channel], density).max(0.0))
    }

    fn picture(&self, width: u32, samples: u32, grain: f64) -> RgbImage {
        let height = (f64::from(width) / WIDTH).round();
        RgbImage::from_fn(width, height as u32, |column, row| {
            let within = |pixel: u32, sample: u32| {
                (f64::from(pixel) + (f64::from(sample) + 0.5) / f64::from(samples)) / height
            };
            let colours = (0..samples * samples)
                .map(|sample| self.paint([within(column, sample % samples), within(row, sample / samples)]));
            let sum =
                colours.fold([0.0; 3], |sum, colour| [0, 1, 2].map(|channel| sum[channel] + colour[channel]));
            Rgb(sum.map(|sum| {
                (255.0 * sum / f64::from(samples * samples) + grain * lattice(column.into(), row.into(), 9))
                    .round() as u8
            }))
        })
    }

    /// The bytes of the drawing's file.
    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = std::io::Cursor::new(Vec::new());
        match self.saving {
            Saving::Png(width, samples) => {
                self.picture(width, samples, 0.0).write_to(&mut bytes, ImageFormat::Png).unwrap()
            }
            Saving::Jpeg(width, quality) => JpegEncoder::new_with_quality(&mut bytes, quality)
                .encode_image(&self.picture(width, 1, 3.0))
                .unwrap(),
            Saving::Photo(photo) => return photo.jpeg_of(|x, y| self.paint([x, y])),
        }
        bytes.into_inner()
    }
}
