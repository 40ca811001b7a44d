//! Gathers a place's land cover: NLCD where there is any, and otherwise WorldCover.

use super::Gathered;
use super::cache::Downloads;
use super::geotiff::RemoteTiff;
use super::lattice::{self, Lattice, Point};
use super::services::{LOWER_48, NLCD, NLCD_YEARS, Product, nlcd_credit};
use super::tiles::{Tiles, failure};
use super::wish::{Source, Wish};
use crate::earth::{Crs, LatLon, Projection};
use crate::legend::{LEGENDS, Legend, NO_CLASS};
use crate::message::{Message, Result, message};
use crate::place::Bounds;
use crate::terrain::Window;
use geotiff_core::transform::GeoTransform;
use std::path::Path;

const ALBERS: u16 = 5070;
const NLCD_CELL: f64 = 30.0;
/// One corner of its cells.
const NLCD_CORNER: Point = (-2_415_585.0, 3_314_805.0);
/// Degrees around the area for which gaps are still filled.
const AROUND: f64 = 0.002;

/// The nearest NLCD code for each of WorldCover's.
const AS_NLCD: [(u8, u8); 11] = [
    (10, 43),
    (20, 52),
    (30, 71),
    (40, 82),
    (50, 23),
    (60, 31),
    (70, 12),
    (80, 11),
    (90, 95),
    (95, 90),
    (100, 71),
];

fn legend(name: &str) -> &'static Legend {
    LEGENDS.iter().find(|legend| legend.name == name).expect("it is built in")
}

/// Returns how many are left.
fn drop_unknown(codes: &mut [f32], legend: &Legend) -> usize {
    let is_known: Vec<_> =
        (0..256).map(|code| legend.class_of(code).is_some_and(|class| class != NO_CLASS)).collect();
    codes
        .iter_mut()
        .filter(|code| is_known.get(**code as usize) != Some(&true))
        .for_each(|code| *code = f32::NAN);
    codes.iter().filter(|code| !code.is_nan()).count()
}

/// NLCD's own grid over an area.
pub struct Nlcd {
    pub lattice: Lattice,
    albers: Projection,
    year: i32,
}

impl Nlcd {
    pub fn over(area: Bounds, scale: f64, year: Option<i32>) -> Nlcd {
        let albers = Crs::epsg(ALBERS.into()).projection((0.0, 2e6)).expect("the system is a known one");
        let point = |step: i32| LatLon {
            lat: area.south + (area.north - area.south) * f64::from(step / 9) / 8.0,
            lon: area.west + (area.east - area.west) * f64::from(step % 9) / 8.0,
        };
        let bounds =
            Bounds::around((0..81).filter_map(|step| albers.project(point(step)))).expect("it is in America");
        let cell = NLCD_CELL * (scale / NLCD_CELL / 2.0).floor().max(1.0);
        let model = GeoTransform::from_origin_and_pixel_size(NLCD_CORNER.0, NLCD_CORNER.1, cell, -cell);
        Nlcd {
            lattice: Lattice::over(bounds, model, ALBERS),
            albers,
            year: year.unwrap_or(*NLCD_YEARS.end()),
        }
    }

    pub fn read(&self, window: Window, downloads: &Downloads) -> Result<Vec<f32>> {
        let (Bounds { west, south, east, north }, mut codes) =
            (self.lattice.bounds(window), vec![f32::NAN; window.area()]);
        let address = downloads.services.nlcd_address(
            [west, south, east, north],
            self.lattice.placement.pixel_width,
            self.year,
        );
        let mut read = || {
            let tiff = RemoteTiff::open(
                downloads.open_whole(&address)?.ok_or_else(|| message!("it answers @1", "404 Not Found"))?,
                downloads,
            )?;
            // The service often leaves its system unnamed.
            let (level, other) =
                (tiff.level(0.0), tiff.crs.as_ref().filter(|&crs| *crs != Crs::epsg(ALBERS.into())));
            let other = other.and_then(|crs| crs.projection(level.placement.pixel_to_geo(0.0, 0.0)).ok());
            let place = |index| {
                let middle = self.lattice.middle(window, index);
                other.as_ref().map_or(Some(middle), |other| other.project(self.albers.to_degrees(middle)?))
            };
            lattice::fill(&mut codes, place, (&tiff, level), false, downloads)
        };
        read().map_err(|cause| failure(NLCD, cause)).map(|_| codes)
    }
}

/// `None` if it has nothing there.
fn from_nlcd(wish: &Wish, downloads: &Downloads, tiles: &mut Tiles, path: &Path) -> Result<Option<Gathered>> {
    let (nlcd, near) = (Nlcd::over(wish.area, wish.scale, wish.year), wish.area.grown(AROUND));
    let (mut own, mut borrowed, mut trouble) = (0, 0, None);
    nlcd.lattice.write_codes(path, legend("nlcd"), downloads, |window| {
        let mut codes = nlcd.read(window, downloads)?;
        own += drop_unknown(&mut codes, legend("nlcd"));
        let place = |index: usize| {
            let point = codes[index]
                .is_nan()
                .then(|| nlcd.albers.to_degrees(nlcd.lattice.middle(window, index)))??;
            ((near.west..near.east).contains(&point.lon) && (near.south..near.north).contains(&point.lat))
                .then_some((point.lon, point.lat))
        };
        let mut others = vec![f32::NAN; codes.len()];
        trouble = trouble.take().or_else(|| tiles.fill(Product::WorldCover, &mut others, place).err());
        for (code, other) in codes.iter_mut().zip(others) {
            if let Some(pair) = AS_NLCD.iter().find(|pair| f32::from(pair.0) == other) {
                (*code, borrowed) = (pair.1.into(), borrowed + 1);
            }
        }
        Ok(codes)
    })?;
    let mut gathered = Gathered { credits: vec![nlcd_credit(nlcd.year)], notes: Vec::from_iter(trouble) };
    if borrowed > 0 {
        gathered.credits.push(Product::WorldCover.credit().into());
        gathered.notes.push(message!("Where NLCD ends, the land cover is from ESA WorldCover."));
    }
    Ok((own > 0).then_some(gathered))
}

/// `None` if it has nothing there.
fn from_worldcover(
    wish: &Wish,
    downloads: &Downloads,
    tiles: &mut Tiles,
    path: &Path,
) -> Result<Option<Gathered>> {
    let (Some(lattice), mut count) = (tiles.lattice(&[Product::WorldCover], wish.area)?, 0) else {
        return Ok(None);
    };
    lattice.write_codes(path, legend("worldcover"), downloads, |window| {
        let mut codes = vec![f32::NAN; window.area()];
        tiles.fill(Product::WorldCover, &mut codes, |index| Some(lattice.middle(window, index)))?;
        count += drop_unknown(&mut codes, legend("worldcover"));
        Ok(codes)
    })?;
    Ok((count > 0)
        .then(|| Gathered { credits: vec![Product::WorldCover.credit().into()], notes: Vec::new() }))
}

/// With the name of its legend, if any source has some. A source that fails is passed over, with a note.
pub fn gather(wish: &Wish, downloads: &Downloads, path: &Path) -> Result<(Option<&'static str>, Gathered)> {
    type From = fn(&Wish, &Downloads, &mut Tiles, &Path) -> Result<Option<Gathered>>;
    let (mut tiles, mut notes) = (Tiles::new(downloads, wish.scale), Vec::<Message>::new());
    let asks_nlcd = wish.source != Source::World && wish.touches(LOWER_48);
    if !asks_nlcd && (wish.year.is_some() || wish.source == Source::Usgs) {
        notes.push(message!("NLCD covers only the lower 48 states."));
    }
    let sources =
        [("nlcd", NLCD, from_nlcd as From), ("worldcover", Product::WorldCover.title(), from_worldcover)];
    for (legend, title, from) in sources.into_iter().skip(usize::from(!asks_nlcd)) {
        let outcome = from(wish, downloads, &mut tiles, path);
        downloads.http.progress.check()?;
        match outcome {
            Ok(Some(gathered)) => {
                notes.extend(
                    (!notes.is_empty()).then(|| message!("The land cover is from @1 instead.", title)),
                );
                notes.extend(gathered.notes);
                return Ok((Some(legend), Gathered { notes, ..gathered }));
            }
            Ok(None) => notes.push(message!("@1 has no land cover there.", title)),
            Err(failure) => notes.push(failure),
        }
    }
    notes.push(message!("So the map has no land cover, and its ground is guessed from height and slope."));
    Ok((None, Gathered { notes, credits: Vec::new() }))
}
