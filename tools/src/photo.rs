//! Simulated photos of paintings, with the truth about each.

use crate::noise::{ease, lattice, mix, noise};
use image::codecs::jpeg::JpegEncoder;
use image::{Rgb, RgbImage};

type Colour = [f64; 3];

pub const WARM: Colour = [1.0, 0.84, 0.62];
pub const COLD: Colour = [0.8, 0.9, 1.0];
pub const WOOD: Colour = [0.55, 0.37, 0.2];
const PAPER: Colour = [0.97, 0.96, 0.93];
/// Of the sheet, whose height is 1.
pub const WIDTH: f64 = 1.414;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Medium {
    Watercolour,
    Pale,
    Streaky,
    Crayon,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sea {
    Bare,
    /// Blue as far as this from the sheet's edge.
    Margin(f64),
}

#[derive(Clone, Copy, Debug)]
pub struct Photo {
    pub seed: i64,
    pub medium: Medium,
    pub sea: Sea,
    pub lamp: Colour,
    /// `None` for a scan.
    pub table: Option<Colour>,
    pub degrees: f64,
    /// How much narrower the far edge is.
    pub keystone: f64,
    /// The fraction of the light that the hand leaves, and the width of its soft edge.
    pub shadow: (f64, f64),
    pub quality: u8,
    /// The middle of one more island.
    pub islet: Option<[f64; 2]>,
}

impl Default for Photo {
    fn default() -> Photo {
        Photo {
            seed: 1,
            medium: Medium::Watercolour,
            sea: Sea::Margin(0.05),
            lamp: WARM,
            table: Some(WOOD),
            degrees: 5.0,
            keystone: 0.08,
            shadow: (0.55, 0.08),
            quality: 85,
            islet: None,
        }
    }
}

impl Photo {
    /// Above 0 is land, and the paint gets darker up to about 1. X goes to `WIDTH`, and Y to 1.
    pub fn relief(&self, x: f64, y: f64) -> f64 {
        let hill = |[east, south]: [f64; 2], radius: f64| 1.0 - (x - east).hypot(y - south) / radius;
        let land = hill([0.62, 0.5], 0.36).max(0.6 * hill([1.12, 0.7], 0.14))
            + 0.22 * noise(x * 5.0, y * 5.0, self.seed, 3);
        let land = land.min(-hill([0.48, 0.6], 0.05));
        self.islet.map_or(land, |islet| land.max(hill(islet, 0.07)))
    }

    fn paint(&self, x: f64, y: f64) -> Colour {
        let (relief, from_edge) = (self.relief(x, y), x.min(WIDTH - x).min(y).min(1.0 - y));
        let is_blue = matches!(self.sea, Sea::Margin(margin) if from_edge >= margin * (1.0 + 0.2 * noise(x * 9.0, y * 9.0, 7, 2)));
        let (pigment, density) = match relief {
            0.85.. => ([0.9, 1.05, 1.25], 0.8),
            0.0.. => ([0.95, 0.35, 1.15], 0.5 + relief),
            _ if is_blue => ([1.2, 0.55, 0.1], 0.7),
            _ => ([0.0; 3], 0.0),
        };
        let blot = 1.0 + 0.2 * noise(x * 14.0, y * 14.0, self.seed + 1, 2);
        let stroke = noise(x * 6.0 + y * 4.0, y * 150.0 - x * 60.0, self.seed + 2, 2);
        let density = density
            * match self.medium {
                Medium::Watercolour => blot,
                Medium::Pale => 0.22 * blot,
                Medium::Streaky => 0.6 * (1.0 + 1.3 * stroke).max(0.0),
                Medium::Crayon => f64::from(noise(x * 420.0, y * 420.0, 3, 1) + 0.6 * stroke > -0.05),
            };
        let is_pencil = relief.abs() < 0.003 || (y - 0.12 - 0.04 * (x * 9.0).sin()).abs() < 0.0015;
        let cell = [x, y].map(|axis| axis * 12.0);
        let is_speck = lattice(cell[0] as i64, cell[1] as i64, self.seed) > 0.6
            && (cell[0].fract() - 0.5).hypot(cell[1].fract() - 0.5) < 0.05;
        let marks = if is_speck { [0.3, 0.4, 0.2] } else { [if is_pencil { 0.45 } else { 1.0 }; 3] };
        let grain = 1.0 + 0.035 * noise(x * 300.0, y * 300.0, 4, 2);
        [0, 1, 2].map(|channel| PAPER[channel] * (-pigment[channel] * density).exp() * marks[channel] * grain)
    }

    fn colour(&self, x: f64, y: f64, paint: &impl Fn(f64, f64) -> Colour) -> Colour {
        let (sine, cosine) = self.degrees.to_radians().sin_cos();
        let [east, south] = match self.table {
            Some(_) => [x * cosine + y * sine, y * cosine - x * sine]
                .map(|axis| axis * 1.42 / (1.0 + self.keystone * y * 1.42)),
            None => [x, y],
        };
        let colour = match self.table {
            Some(table) if east.abs() > WIDTH / 2.0 || south.abs() > 0.5 => {
                let is_joint = (y * 4.3 + 0.2).rem_euclid(1.0) < 0.015;
                table.map(|channel| {
                    channel
                        * if is_joint {
                            0.6
                        } else {
                            1.0 + 0.1 * (1.0 - table[2]) * noise(x * 3.0, y * 70.0, 5, 3)
                        }
                })
            }
            _ => paint(east + WIDTH / 2.0, south + 0.5),
        };
        let (tip, way) = ([0.1 * lattice(self.seed, 1, 0), 0.0], 2.0 * self.seed as f64);
        let along = ((x - tip[0]) * way.cos() + (y - tip[1]) * way.sin()).max(0.0);
        let from_arm = (x - tip[0] - along * way.cos()).hypot(y - tip[1] - along * way.sin());
        let shade = 1.0 - ease((from_arm - 0.14) / self.shadow.1 + 0.5);
        let light = 0.95 * (1.0 - 0.3 * (x * x + y * y) + 0.08 * x);
        // The room's light, which is cooler, fills the shadow.
        let fill =
            [0.97, 1.0, 1.05].map(|channel| self.shadow.0 * if self.shadow.0 < 1.0 { channel } else { 1.0 });
        [0, 1, 2].map(|channel| colour[channel] * self.lamp[channel] * light * mix(1.0, fill[channel], shade))
    }

    pub fn jpeg(&self) -> Vec<u8> {
        self.jpeg_of(|x, y| self.paint(x, y))
    }

    /// Of a sheet with something else on it.
    pub fn jpeg_of(&self, paint: impl Fn(f64, f64) -> Colour) -> Vec<u8> {
        let (width, height) = if self.table.is_some() { (1200, 900) } else { (1131, 800) };
        let picture = RgbImage::from_fn(width, height, |column, row| {
            let [x, y] = [(column, width), (row, height)]
                .map(|(at, all)| (f64::from(at) + 0.5 - f64::from(all) / 2.0) / f64::from(height));
            let colour = self.colour(x, y, &paint);
            Rgb([0, 1, 2].map(|channel| {
                (255.0 * colour[channel] + 4.0 * lattice(column.into(), row.into(), channel as i64 + 9)) as u8
            }))
        });
        let mut bytes = Vec::new();
        JpegEncoder::new_with_quality(&mut bytes, self.quality).encode_image(&picture).unwrap();
        bytes
    }

    /// The relief of a column of a map of that size.
    pub fn relief_at(&self, (column, row): (i32, i32), (width, length): (i32, i32)) -> f64 {
        self.relief(
            (f64::from(column) + 0.5) / f64::from(width) * WIDTH,
            (f64::from(row) + 0.5) / f64::from(length),
        )
    }
}
