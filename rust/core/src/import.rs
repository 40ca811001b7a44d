//! Turns a source file into a stored map, away from the server's thread.

use crate::files::Source;
use crate::geometry::{Area, pos};
use crate::map::Map;
use crate::message::{Message, Result, message, plain};
use crate::picture;
use crate::request::Request;
use crate::store::terrain_file::{self, Writer};
use crate::terrain::{Column, Cover, TerrainSource, Window, tiles_along};
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use tempfile::NamedTempFile;

/// Enough to keep the cores busy, and few enough that memory stays flat.
const TILES_AT_ONCE: usize = 64;

/// What an import needs to know about the world.
pub struct Site {
    pub edges: Area,
    pub water_level: i32,
    pub scratch: PathBuf,
}

pub struct Imported {
    /// Its id is not chosen yet.
    pub map: Map,
    pub file: NamedTempFile,
    pub advice: Option<Message>,
}

#[derive(Default)]
struct Progress {
    thousandths: AtomicU32,
    abandoned: AtomicBool,
}

/// An import under way. Dropping it stops it.
pub struct Import {
    thread: Option<JoinHandle<Result<Imported>>>,
    progress: Arc<Progress>,
}

impl Import {
    /// Refuses at once whatever the file's header shows to be wrong.
    pub fn start(source: Source, request: Request, site: Site) -> Result<Import> {
        check_footprint(Map::footprint(picture::measure(&source, &request)?, request.centre), site.edges)?;
        let sealevel = request.sealevel.unwrap_or(site.water_level);
        check_heights(sealevel, sealevel, site.edges)?;
        let progress = Arc::new(Progress::default());
        let shared = progress.clone();
        let thread = thread::Builder::new()
            .name("imagemap".into())
            .spawn(move || run(&source, &request, &site, &shared));
        let thread =
            thread.map_err(|error| message!("The server cannot start another thread: @1.", error))?;
        Ok(Import { thread: Some(thread), progress })
    }

    pub fn fraction(&self) -> f64 {
        f64::from(self.progress.thousandths.load(Relaxed)) / 1000.0
    }

    /// The result, once, when it is ready.
    pub fn outcome(&mut self) -> Option<Result<Imported>> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        let crashed = |_| {
            Err(message!(
                "Reading the file failed because of a bug in imagemap. Nothing was changed. Try saving the picture as PNG."
            ))
        };
        Some(thread.join().unwrap_or_else(crashed))
    }
}

impl Drop for Import {
    fn drop(&mut self) {
        self.progress.abandoned.store(true, Relaxed);
    }
}

fn check_footprint(footprint: Area, edges: Area) -> Result<()> {
    let (size, room) = (footprint.size(), edges.size());
    if size.x > room.x || size.z > room.z {
        let fitting = room.x.min(room.z) - 16;
        return Err(message!(
            "The map would be @1 × @2 nodes, which is wider than this world. Use size=@3 or less.",
            size.x,
            size.z,
            fitting
        ));
    }
    if !edges.contains(footprint.min) || !edges.contains(footprint.max) {
        return Err(message!(
            "The map would cross the edge of this world, which goes from @1 to @2. Choose an at= nearer to 0,0, or a smaller size=.",
            edges.min.x,
            edges.max.x
        ));
    }
    Ok(())
}

fn check_heights(lowest: i32, highest: i32, edges: Area) -> Result<()> {
    if lowest < edges.min.y || highest + 2 > edges.max.y {
        return Err(message!(
            "The map would reach from Y=@1 to @2, and this world only from @3 to @4. Change sealevel=, height= or maxdepth=.",
            lowest,
            highest,
            edges.min.y,
            edges.max.y
        ));
    }
    Ok(())
}

fn run(source: &Source, request: &Request, site: &Site, progress: &Progress) -> Result<Imported> {
    let reading = picture::read(source, request)?;
    // The file may have been saved again since its header was read.
    let footprint = Map::footprint(reading.terrain.size(), request.centre);
    check_footprint(footprint, site.edges)?;
    let (file, stored_bytes, relief) = store(reading.terrain.as_ref(), &site.scratch, progress)?;
    let relief = relief.ok_or_else(|| {
        message!(
            "@1 is completely transparent, so there is nothing to build. Save it with a background.",
            source.name
        )
    })?;
    let sealevel = request.sealevel.unwrap_or(site.water_level);
    let bounds = footprint.with_y(sealevel + relief.lowest, sealevel + relief.highest);
    check_heights(bounds.min.y, bounds.max.y, site.edges)?;
    let landing = relief.landing;
    let map = Map {
        id: 0,
        name: request.name.clone().unwrap_or_else(|| plain(source.stem())),
        source: plain(&source.name),
        options: reading.options,
        bounds,
        sealevel,
        arrival: pos(
            footprint.min.x + landing.column,
            sealevel + landing.top + 1,
            footprint.max.z - landing.row,
        ),
        has_land: !landing.wet,
        stored_bytes,
    };
    Ok(Imported { map, file, advice: reading.advice })
}

fn store(
    terrain: &dyn TerrainSource,
    folder: &Path,
    progress: &Progress,
) -> Result<(NamedTempFile, u64, Option<Relief>)> {
    let size = terrain.size();
    let tiles = (tiles_along(size.0) * tiles_along(size.1)) as u32;
    let unwritable = |error| {
        message!("The map cannot be stored in @1: @2. Check that the disk has room.", folder.display(), error)
    };
    let mut writer = Writer::create(folder, tiles).map_err(unwritable)?;
    let mut whole: Option<Relief> = None;
    for first in (0..tiles).step_by(TILES_AT_ONCE) {
        if progress.abandoned.load(Relaxed) {
            return Err(message!("The load was stopped."));
        }
        let last = tiles.min(first + TILES_AT_ONCE as u32);
        let make_tile = |number| {
            let window = Window::of_tile(number, size.0);
            let columns = terrain.columns(window);
            (terrain_file::encode(number, &columns), Relief::of(&columns, window, size))
        };
        for (bytes, relief) in (first..last).into_par_iter().map(make_tile).collect::<Vec<_>>() {
            bytes.and_then(|bytes| writer.append(&bytes)).map_err(unwritable)?;
            whole = whole.into_iter().chain(relief).reduce(Relief::joined);
        }
        progress.thousandths.store(last * 1000 / tiles, Relaxed);
    }
    let (file, bytes) = writer.finish().map_err(unwritable)?;
    Ok((file, bytes, whole))
}

/// A place to arrive. The fields are in order of importance, and the least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Landing {
    wet: bool,
    /// A pit cannot be climbed out of, and a pinnacle is a fall.
    awkward: bool,
    squared_distance_to_centre: i64,
    column: i32,
    row: i32,
    top: i32,
}

#[derive(Clone, Copy)]
struct Relief {
    lowest: i32,
    highest: i32,
    landing: Landing,
}

impl Relief {
    fn of(columns: &[Column], window: Window, size: (i32, i32)) -> Option<Relief> {
        let present = window.cells().zip(columns).filter(|(_, column)| column.cover != Cover::Absent);
        let relief = |((column, row), here): ((i32, i32), &Column)| {
            let is_walkable = |(x, y): (i32, i32)| {
                let next = window.has(x, y).then(|| columns[window.index(x, y)]);
                next.is_none_or(|next| {
                    next.cover != Cover::Absent && next.depth == 0 && (next.top() - here.top()).abs() <= 1
                })
            };
            let wet = here.depth > 0;
            let landing = Landing {
                wet,
                awkward: wet
                    || ![(column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1)]
                        .into_iter()
                        .all(is_walkable),
                squared_distance_to_centre: i64::from(column - size.0 / 2).pow(2)
                    + i64::from(row - (size.1 - 1) / 2).pow(2),
                column,
                row,
                top: here.top(),
            };
            Relief { lowest: here.ground.into(), highest: here.top(), landing }
        };
        present.map(relief).reduce(Relief::joined)
    }

    fn joined(self, other: Relief) -> Relief {
        Relief {
            lowest: self.lowest.min(other.lowest),
            highest: self.highest.max(other.highest),
            landing: self.landing.min(other.landing),
        }
    }
}
