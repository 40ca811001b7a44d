//! A shaded picture of a map from above, and the facts about it.

mod colours;

use crate::base::files::unwritable;
use crate::base::geometry::{Area, pos};
use crate::base::message::{ErrorKind, Message, Result, message};
use crate::base::progress::Progress;
use crate::build::atlas::Atlas;
use crate::model::earth::{Bearings, LatLon};
use crate::model::map::Map;
use crate::model::terrain::{Cover, TILE, Window, tiles_along};
use crate::source::import::{Import, Imported};
use image::{ImageFormat, RgbaImage};
use serde::Serialize;
use std::io::Cursor;
use tempfile::TempDir;

const MOST_PIXELS: i32 = 2048;
/// On a larger map, single trees would take long and be too small to see.
const MOST_TILES_WITH_SCENERY: i32 = 300;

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
    /// `paint`, `heightmap`, `photo`, `own` for a user's rules, or `place`.
    pub kind: &'static str,
    /// Nodes from west to east.
    pub width: i32,
    /// Nodes from south to north.
    pub length: i32,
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
    /// How the file was read, in the words of the options.
    pub options: String,
    /// In a world's store.
    pub stored_bytes: u64,
    /// The middle of a real place.
    pub centre: Option<LatLon>,
    /// What the user should know.
    pub notes: Vec<Message>,
}

/// A map that is in no world, and the files that it is read from.
pub struct TemporaryMap {
    pub map: Map,
    pub atlas: Atlas,
    pub kind: &'static str,
    pub notes: Vec<Message>,
    pub is_nearly_all_sea: bool,
    _folder: TempDir,
}

impl TemporaryMap {
    pub fn of(import: &Import, progress: &Progress) -> Result<TemporaryMap> {
        let (Imported { map, file, notes, is_nearly_all_sea, previous }, scratch) =
            (import.run(progress)?, &import.context.scratch);
        let folder = TempDir::new_in(scratch).map_err(|error| unwritable(scratch, error))?;
        let (map, atlas) = (Map { id: 1, ..map }, Atlas::new(folder.path().into()));
        file.persist(atlas.path(map.id)).map_err(|failure| unwritable(scratch, failure.error))?;
        Ok(TemporaryMap {
            map,
            atlas,
            kind: previous.map_or("place", |previous| previous.kind()),
            notes,
            is_nearly_all_sea,
            _folder: folder,
        })
    }

    pub fn preview(&mut self, pixels: Option<i32>, progress: &Progress) -> Result<Preview> {
        let (map, size) = (&self.map, self.map.bounds.size());
        let (png, water_share) =
            draw(map, &mut self.atlas, pixels.unwrap_or(size.x.max(size.z).min(MOST_PIXELS)), progress)?;
        let middle = (f64::from(size.x) / 2.0, f64::from(size.z) / 2.0);
        let facts = Facts {
            name: map.name.clone(),
            kind: self.kind,
            width: size.x,
            length: size.z,
            lowest: map.bounds.min.y,
            highest: map.bounds.max.y,
            sealevel: map.sealevel,
            water_share,
            is_nearly_all_sea: self.is_nearly_all_sea,
            options: map.options.clone(),
            stored_bytes: map.stored_bytes,
            centre: map
                .place
                .as_ref()
                .and_then(|place| Bearings::new(place.frame.plane).to_degrees(place.frame.metres(middle))),
            notes: self.notes.clone(),
        };
        Ok(Preview { png, facts })
    }
}

impl Preview {
    /// With so many pixels along the longer side, or else one for each column as far as that is practical.
    pub(crate) fn of(import: &Import, pixels: Option<i32>, progress: &Progress) -> Result<Preview> {
        TemporaryMap::of(import, progress)?.preview(pixels, progress)
    }
}

#[derive(Clone, Copy)]
struct Spot {
    colour: [f32; 3],
    top: i32,
    is_water: bool,
}

/// A PNG with `pixels` along its longer side, and the share of it that is water.
pub fn draw(map: &Map, atlas: &mut Atlas, pixels: i32, progress: &Progress) -> Result<(Vec<u8>, f64)> {
    let size = map.bounds.size();
    let (width, height) = crate::source::picture::fitted((size.x, size.z), Some(pixels));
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
    let (mut spots, colours) = (vec![None; frame.area()], colours::Colours::new(&landscape));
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
            let sheet = atlas.sheet(
                map,
                Area {
                    min: corner(columns[0].1, rows[rows.len() - 1].1),
                    max: corner(columns[columns.len() - 1].1, rows[0].1),
                },
            );
            for (&(y, row), &(x, column)) in
                rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column)))
            {
                spots[frame.index(x, y)] =
                    sheet.at(column, row).filter(|own| own.cover != Cover::Absent).map(|own| {
                        let (colour, top) =
                            colours.of_column(own, has_scenery.then(|| sheet.stacks(column, row)));
                        Spot { colour, top, is_water: own.depth > 0 }
                    });
            }
        }
    }
    let step = (size.x.max(size.z) as f32 / pixels as f32).max(1.0);
    let reach = (pixels / size.x.max(size.z)).max(1);
    let picture = RgbaImage::from_fn(width as u32, height as u32, |x, y| {
        let at = |by: i32| {
            spots[frame.index((x as i32 + by).clamp(0, width - 1), (y as i32 + by).clamp(0, height - 1))]
        };
        let Some(spot) = at(0) else { return [0; 4].into() };
        // The sun is in the north-west.
        let rise = [reach, -reach].map(|by| at(by).unwrap_or(spot).top);
        let light =
            if spot.is_water { 1.0 } else { 1.0 + 0.45 * ((rise[0] - rise[1]) as f32 / step / 3.0).tanh() };
        let [red, green, blue] = spot.colour.map(|channel| (channel * light) as u8);
        [red, green, blue, 255].into()
    });
    let mut png = Cursor::new(Vec::new());
    picture.write_to(&mut png, ImageFormat::Png).expect("memory takes any picture");
    let wet = spots.iter().flatten().filter(|spot| spot.is_water).count();
    Ok((png.into_inner(), wet as f64 / spots.iter().flatten().count().max(1) as f64))
}
