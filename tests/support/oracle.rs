//! The colour rules, read from the manual a second time, as plainly as possible.

use image::RgbaImage;
use imagemap_tools::{Area, Pos};

pub const WATER: &str = "default:water_source";
pub const STONE: &str = "default:stone";

#[derive(Clone, Copy)]
pub struct Options {
    pub at: (i32, i32),
    pub sealevel: i32,
    pub height: i64,
    pub dark_peaks: bool,
    pub maxdepth: i32,
}

pub const DEFAULTS: Options =
    Options { at: (0, 0), sealevel: 1, height: 25, dark_peaks: false, maxdepth: 32 };

pub struct Expected {
    pub bounds: Area,
    pub owned: Area,
    sealevel: i32,
    /// The Y and name of each pixel's top solid node.
    tops: Vec<Option<(i32, &'static str)>>,
}

impl Expected {
    pub fn new(picture: &RgbaImage, options: Options) -> Expected {
        let (width, height) = (picture.width() as i32, picture.height() as i32);
        let colour = |x: i32, y: i32| {
            let pixel = picture.get_pixel_checked(x as u32, y as u32)?;
            (pixel[3] >= 128).then(|| pixel.0.map(i64::from))
        };
        let is_water = |x, y| colour(x, y).is_some_and(|[r, g, b, _]| g < b && r < b && b >= 100);
        let is_land = |x, y| colour(x, y).is_some() && !is_water(x, y);
        let top = |x: i32, y: i32| {
            let [r, g, b, _] = colour(x, y)?;
            if is_water(x, y) {
                let reach = -options.maxdepth..=options.maxdepth;
                let offsets = reach.clone().flat_map(|dx| reach.clone().map(move |dy| (dx, dy)));
                let distances = offsets
                    .filter(|(dx, dy)| is_land(x + dx, y + dy))
                    .map(|(dx, dy)| (dx * dx + dy * dy).isqrt());
                return Some((options.sealevel - distances.fold(options.maxdepth, i32::min), "default:sand"));
            }
            let light = 299 * r + 587 * g + 114 * b;
            let light = if options.dark_peaks { 255000 - light } else { light };
            let name = if is_water(x - 1, y) || is_water(x + 1, y) || is_water(x, y - 1) || is_water(x, y + 1)
            {
                "default:sand"
            } else if g >= 150 && r < g && b < g {
                "default:dirt_with_grass"
            } else {
                STONE
            };
            Some((options.sealevel + 1 + (light * options.height / 250000) as i32, name))
        };
        let tops: Vec<_> = (0..width * height).map(|n| top(n % width, n / width)).collect();
        let heights = || tops.iter().flatten().map(|top| top.0);
        let (lowest, highest) = (heights().min().unwrap(), heights().max().unwrap().max(options.sealevel));
        let (west, south) = (options.at.0 - width / 2, options.at.1 - height / 2);
        let bounds =
            Area { min: [west, lowest, south], max: [west + width - 1, highest, south + height - 1] };
        let owned = bounds.with_y(lowest - 32, (options.sealevel + 256).max(highest + 64));
        Expected { bounds, owned, sealevel: options.sealevel, tops }
    }

    pub fn has_column(&self, x: i32, z: i32) -> bool {
        self.at([x, self.sealevel, z]).is_some()
    }

    /// `None` where the map owns nothing.
    pub fn at(&self, [x, y, z]: Pos) -> Option<&'static str> {
        if !self.owned.contains([x, y, z]) {
            return None;
        }
        let (column, row) = (x - self.bounds.min[0], self.bounds.max[2] - z);
        let (top, name) = self.tops[(row * self.bounds.size()[0] + column) as usize]?;
        Some(if y > top {
            if y <= self.sealevel { WATER } else { "air" }
        } else if y == top {
            name
        } else if y >= self.sealevel - 2 {
            "default:dirt"
        } else {
            STONE
        })
    }

    /// Whether a node is in the rim, where it may be sealed with stone.
    pub fn is_rim(&self, [x, y, z]: Pos) -> bool {
        let near = [[x - 1, y, z], [x + 1, y, z], [x, y, z - 1], [x, y, z + 1], [x, y - 1, z]];
        self.at([x, y, z]).is_none()
            && near.into_iter().any(|pos| matches!(self.at(pos), Some("air" | WATER)))
    }
}
