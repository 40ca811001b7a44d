//! The colour and the height of a map's top, on a grid of any fineness.

use super::colours::{Colours, Spot};
use image::RgbaImage;
use imagemap_base::geometry::{Area, pos};
use imagemap_base::message::{ErrorKind, Result, message};
use imagemap_base::progress::Progress;
use imagemap_maps::atlas::Atlas;
use imagemap_maps::plan::SEA_DEPTH;
use imagemap_model::map::Map;
use imagemap_model::terrain::{Column, Cover, TILE, Water, Window, tiles_along};

/// On a larger map, single trees would take long and be too small to see.
const MOST_TILES_WITH_SCENERY: i32 = 300;

pub struct Surface {
    pub frame: Window,
    pub spots: Vec<Option<Spot>>,
    /// Along the longer side of the map.
    pub columns: i32,
    sea: Spot,
}

impl Surface {
    /// With so many spots along its longer side.
    pub fn of(map: &Map, atlas: &mut Atlas, pixels: i32, progress: &Progress) -> Result<Surface> {
        let size = map.bounds.size();
        let (width, height) = imagemap_grid::fitted((size.x, size.z), Some(pixels));
        let landscape = atlas.landscape(map).ok_or_else(|| {
            message!("The map \"@1\" is damaged. Load it again.", map.name).of_kind(ErrorKind::Damage)
        })?;
        let has_scenery = tiles_along(size.x) * tiles_along(size.z) <= MOST_TILES_WITH_SCENERY;
        let cells = |pixels: i32, columns: i32| -> Vec<_> {
            let cell = |pixel: i32| {
                (pixel, (i64::from(2 * pixel + 1) * i64::from(columns) / i64::from(2 * pixels)) as i32)
            };
            (0..pixels).map(cell).collect()
        };
        let (across, down, frame) =
            (cells(width, size.x), cells(height, size.z), Window { left: 0, top: 0, width, height });
        let same_tile = |one: &(i32, i32), other: &(i32, i32)| one.1 / TILE == other.1 / TILE;
        let (mut spots, colours) = (vec![None; frame.area()], Colours::new(&landscape));
        for rows in down.chunk_by(same_tile) {
            progress.check()?;
            for columns in across.chunk_by(same_tile) {
                let corner = |column: i32, row: i32| {
                    pos(
                        map.bounds.min.x + column,
                        if has_scenery { map.bounds.min.y } else { i32::MIN / 2 },
                        map.bounds.max.z - row,
                    )
                };
                let sheet = atlas.window(
                    map,
                    Area {
                        min: corner(columns[0].1, rows[rows.len() - 1].1),
                        max: corner(columns[columns.len() - 1].1, rows[0].1),
                    },
                );
                let number = (rows[0].1 / TILE * tiles_along(size.x) + columns[0].1 / TILE) as u32;
                let (tile, mut structures) = (Window::of_tile(number, size.x), Vec::new());
                if !has_scenery {
                    structures = atlas.structures(map, number);
                    structures.sort_by_key(|structure| structure.0);
                }
                let (places, structures): (Vec<_>, Vec<_>) = structures.into_iter().unzip();
                let stacks = |column, row| {
                    let [first, last] = [0, 1].map(|more| {
                        places.partition_point(|&place| place < tile.index(column, row) as u32 + more)
                    });
                    if has_scenery { sheet.stacks(column, row) } else { &structures[first..last] }
                };
                for (&(y, row), &(x, column)) in
                    rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column)))
                {
                    spots[frame.index(x, y)] = sheet
                        .at(column, row)
                        .filter(|terrain| terrain.cover != Cover::Absent)
                        .map(|terrain| colours.of_column(terrain, stacks(column, row), has_scenery));
                }
            }
        }
        let sea = Column {
            ground: -SEA_DEPTH as i16,
            depth: SEA_DEPTH as u16,
            cover: Cover::Sand,
            water: Water::Sea,
            ..Column::default()
        };
        Ok(Surface { frame, spots, columns: size.x.max(size.z), sea: colours.of_column(sea, &[], true) })
    }

    /// With sea in what is no part of the map.
    pub fn in_the_sea(mut self) -> Surface {
        self.spots.iter_mut().for_each(|spot| *spot = spot.or(Some(self.sea)));
        self
    }

    pub fn water_share(&self) -> f64 {
        let spots = || self.spots.iter().flatten();
        spots().filter(|spot| spot.is_water).count() as f64 / spots().count().max(1) as f64
    }

    /// How brightly the sun, which is in the north-west, lights a spot. At full height, trees would hide the hills.
    pub fn light(&self, x: i32, y: i32, spot: Spot) -> f32 {
        let Window { width, height, .. } = self.frame;
        let (step, reach) = (
            (self.columns as f32 / width.max(height) as f32).max(1.0),
            (width.max(height) / self.columns).max(1),
        );
        let rise = [reach, -reach].map(|by| {
            let other = self.spots
                [self.frame.index((x + by).clamp(0, width - 1), (y + by).clamp(0, height - 1))]
            .unwrap_or(spot);
            other.ground + (other.top - other.ground) / 4
        });
        if spot.is_water { 1.0 } else { 1.0 + 0.45 * ((rise[0] - rise[1]) as f32 / step / 3.0).tanh() }
    }

    pub fn overhead(&self) -> RgbaImage {
        RgbaImage::from_fn(self.frame.width as u32, self.frame.height as u32, |x, y| {
            let Some(spot) = self.spots[self.frame.index(x as i32, y as i32)] else { return [0; 4].into() };
            let [red, green, blue] =
                spot.colour.map(|channel| (channel * self.light(x as i32, y as i32, spot)) as u8);
            [red, green, blue, 255].into()
        })
    }
}
