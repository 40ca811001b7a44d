//! Gathers a place's land cover: NLCD where there is any, and otherwise WorldCover.

use super::Gathered;
use super::cache::Downloads;
use super::lattice::known_in;
use super::nlcd::Nlcd;
use super::request::{FetchRequest, Source};
use super::services::{LOWER_48, NLCD, Product, nlcd_credit};
use super::tiles::Tiles;
use imagemap_base::message::{Message, Result, message};
use imagemap_model::earth::Bounds;
use imagemap_scenery::legend::{LEGENDS, Legend, NO_CLASS};
use std::path::Path;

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

fn drop_unknown(codes: &mut [f32], legend: &Legend) {
    let is_known: Vec<_> =
        (0..256).map(|code| legend.class_of(code).is_some_and(|class| class != NO_CLASS)).collect();
    codes
        .iter_mut()
        .filter(|code| is_known.get(**code as usize) != Some(&true))
        .for_each(|code| *code = f32::NAN);
}

/// What became of NLCD's gaps.
#[derive(Default)]
struct Patched {
    has_own: bool,
    has_borrowed: bool,
    trouble: Option<Message>,
}

/// Gaps within `near` are filled from WorldCover.
fn write_nlcd(
    (nlcd, year): (&Nlcd, i32),
    (area, near): (Bounds, Bounds),
    downloads: &Downloads,
    tiles: &mut Tiles,
    path: &Path,
) -> Result<Patched> {
    let mut patched = Patched::default();
    nlcd.lattice.write_codes(path, legend("nlcd"), downloads, |window| {
        let mut codes = nlcd.read(window, year, downloads)?;
        drop_unknown(&mut codes, legend("nlcd"));
        let place_in = |bounds: Bounds, index: usize| {
            let (point, around) =
                (nlcd.albers.to_degrees(nlcd.lattice.middle(window, index))?, bounds.grown(AROUND));
            ((around.west..around.east).contains(&point.lon)
                && (around.south..around.north).contains(&point.lat))
            .then_some((point.lon, point.lat))
        };
        patched.has_own = patched.has_own
            || (0..codes.len()).any(|index| !codes[index].is_nan() && place_in(area, index).is_some());
        let place = |index: usize| codes[index].is_nan().then(|| place_in(near, index))?;
        let mut others = vec![f32::NAN; codes.len()];
        patched.trouble =
            patched.trouble.take().or_else(|| tiles.fill(Product::WorldCover, &mut others, place).err());
        for (code, other) in codes.iter_mut().zip(others) {
            if let Some(pair) = AS_NLCD.iter().find(|pair| f32::from(pair.0) == other) {
                (*code, patched.has_borrowed) = (pair.1.into(), true);
            }
        }
        Ok(codes)
    })?;
    Ok(patched)
}

/// `None` if it has nothing there.
fn from_nlcd(
    order: &FetchRequest,
    downloads: &Downloads,
    tiles: &mut Tiles,
    path: &Path,
) -> Result<Option<Gathered>> {
    let nlcd = Nlcd::over(order.surroundings(), order.scale);
    let Some(year) = nlcd.find_year(order.year, downloads)? else { return Ok(None) };
    let mut write = |near| write_nlcd((&nlcd, year), (order.area, near), downloads, tiles, path);
    let mut patched = write(order.area)?;
    // An area that NLCD has all of needs no other service for its margin.
    if patched.has_own && patched.has_borrowed {
        patched = write(order.surroundings())?;
    }
    let Patched { has_own, has_borrowed, trouble } = patched;
    let dated = match order.year.filter(|&asked| asked != year) {
        Some(asked) => message!("NLCD has nothing for @1, so the land cover is that of @2.", asked, year),
        None => message!("The land cover is NLCD's of @1.", year),
    };
    let mut gathered =
        Gathered { credits: vec![nlcd_credit(year)], notes: [dated].into_iter().chain(trouble).collect() };
    if has_borrowed {
        gathered.credits.push(Product::WorldCover.credit().into());
        gathered.notes.push(message!("Where NLCD ends, the land cover is from ESA WorldCover."));
    }
    Ok(has_own.then_some(gathered))
}

/// `None` if it has nothing there.
fn from_worldcover(
    order: &FetchRequest,
    downloads: &Downloads,
    tiles: &mut Tiles,
    path: &Path,
) -> Result<Option<Gathered>> {
    let (Some(lattice), mut count) = (tiles.lattice(&[Product::WorldCover], order.area)?, 0) else {
        return Ok(None);
    };
    let (lattice, area) = lattice.widened(order.surroundings());
    lattice.write_codes(path, legend("worldcover"), downloads, |window| {
        let mut codes = vec![f32::NAN; window.area()];
        tiles.fill(Product::WorldCover, &mut codes, |index| Some(lattice.middle(window, index)))?;
        drop_unknown(&mut codes, legend("worldcover"));
        count += known_in(area, window, &codes);
        Ok(codes)
    })?;
    Ok((count > 0)
        .then(|| Gathered { credits: vec![Product::WorldCover.credit().into()], notes: Vec::new() }))
}

/// What came of asking for land cover.
pub enum Outcome {
    /// With the name of its legend.
    Found(&'static str),
    NoneThere,
    Failed(Message),
}

/// A source that fails is passed over, with a note.
pub fn gather(order: &FetchRequest, downloads: &Downloads, path: &Path) -> Result<(Outcome, Gathered)> {
    type From = fn(&FetchRequest, &Downloads, &mut Tiles, &Path) -> Result<Option<Gathered>>;
    let (mut tiles, mut notes) = (Tiles::new(downloads, order.scale), Vec::<Message>::new());
    let asks_nlcd = order.source != Source::World && order.touches(LOWER_48);
    if !asks_nlcd && (order.year.is_some() || order.source == Source::Usgs) {
        notes.push(message!("NLCD covers only the lower 48 states."));
    }
    let sources =
        [("nlcd", NLCD, from_nlcd as From), ("worldcover", Product::WorldCover.title(), from_worldcover)];
    let mut lack = Outcome::NoneThere;
    for (legend, title, from) in sources.into_iter().skip(usize::from(!asks_nlcd)) {
        let outcome = from(order, downloads, &mut tiles, path);
        downloads.http.progress.check()?;
        match outcome {
            Ok(Some(gathered)) => {
                notes.extend(
                    (!notes.is_empty()).then(|| message!("The land cover is from @1 instead.", title)),
                );
                notes.extend(gathered.notes);
                return Ok((Outcome::Found(legend), Gathered { notes, ..gathered }));
            }
            Ok(None) => notes.push(message!("@1 has no land cover there.", title)),
            Err(failure) => {
                notes.push(failure.clone());
                lack = Outcome::Failed(failure);
            }
        }
    }
    notes.push(message!("So the map has no land cover, and its ground is guessed from height and slope."));
    Ok((lack, Gathered { notes, credits: Vec::new() }))
}
