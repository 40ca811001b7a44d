//! Turns a source file into a stored map, away from the server's thread.

use crate::background::Background;
use crate::fetch::{self, Services, Wish};
use crate::files::{self, Source};
use crate::geometry::{Area, Pos, pos};
use crate::landscape::{Landscape, Soil};
use crate::legend::{Legend, Shelf, Stack};
use crate::map::{Map, Place};
use crate::message::{Message, Result, message, plain};
use crate::picture::Precedent;
use crate::picture::script::{Interpreter, Script};
use crate::progress::Progress;
use crate::relief::{self, Relief, TileRelief};
use crate::request::{Request, RulesName};
use crate::store::terrain_file::{self, Writer};
use crate::terrain::{TerrainSource, Window, tiles_along};
use crate::{credits, picture, place, raster, sea_warning};
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::NamedTempFile;

/// Enough to keep the cores busy, and few enough that memory stays flat.
const TILES_AT_ONCE: usize = 256;

/// What an import needs to know about the world.
pub struct Site {
    pub edges: Area,
    pub water_level: i32,
    /// Where files are looked for, in order.
    pub folders: Vec<PathBuf>,
    pub scratch: PathBuf,
    pub shelf: Shelf,
    pub interpreter: Option<Interpreter>,
}

impl Site {
    /// The most columns that a map with this centre can have, each way.
    pub fn room_around(&self, (x, z): (i32, i32)) -> (i32, i32) {
        let Area { min, max } = self.edges;
        (2 * (x - min.x).min(max.x - x).max(1), 2 * (z - min.z).min(max.z - z).max(1))
    }
}

/// A source that is ready to import.
pub struct Reading {
    pub terrain: Box<dyn TerrainSource>,
    /// How it was read, in the words of the options.
    pub options: String,
    /// What the user should know.
    pub notes: Vec<Message>,
    pub place: Option<Place>,
    pub legend: Arc<Legend>,
    /// `None` for a real place.
    pub precedent: Option<Precedent>,
}

/// What a request names, once it has been found.
pub struct Input {
    pub source: Source,
    pub cover: Option<Source>,
    pub legends: Stack,
    pub script: Option<Script>,
    pub precedent: Option<Precedent>,
}

impl Input {
    pub fn find(request: &Request, site: &Site) -> Result<Input> {
        Ok(Input {
            source: files::find(&request.file, &site.folders)?,
            cover: request.cover.as_ref().map(|name| files::find(name, &site.folders)).transpose()?,
            legends: site.shelf.open(request.legend.as_deref())?,
            script: match &request.rules {
                Some(RulesName::Own(name)) => Some(Script::open(name, &site.shelf.words, site.interpreter)?),
                _ => None,
            },
            precedent: None,
        })
    }
}

pub struct Imported {
    /// Its id is not chosen yet.
    pub map: Map,
    pub file: NamedTempFile,
    pub notes: Vec<Message>,
    /// One of the notes then says so.
    pub is_nearly_all_sea: bool,
    pub precedent: Option<Precedent>,
}

/// An import that has passed the checks that need little reading.
pub struct Import {
    pub input: Input,
    pub is_place: bool,
    /// Of a picture's map, as far as its header tells.
    pub size: Pos,
    pub request: Request,
    pub site: Site,
}

impl Import {
    pub fn check(mut request: Request, site: Site) -> Result<Import> {
        request.complete_from(&files::find(&request.file, &site.folders)?.path)?;
        request.check_legend()?;
        let input = Input::find(&request, &site)?;
        let source = &input.source;
        let is_place = request.rules.is_none() && raster::is_raster(source, &site.folders)?;
        // With rules=, nothing has yet asked whether it is data that needs converting.
        let explain = |refusal| raster::is_raster(source, &site.folders).err().unwrap_or(refusal);
        let size = if is_place { (1, 1) } else { picture::measure(source, &request).map_err(explain)? };
        request.check_suits(&source.name, is_place)?;
        check_footprint(Map::footprint(size, request.centre), site.edges)?;
        if let Some(cover) = input.cover.as_ref().filter(|_| !is_place && request.rules.is_none())
            && raster::is_raster(cover, &site.folders)?
        {
            return Err(message!(
                "@1 is map data, and @2 is read as a picture or photo, with no place on the ground. Give a file of heights (a DEM) first, or a painted picture as the cover.",
                cover.name,
                source.name
            ));
        }
        let sealevel = request.sealevel.unwrap_or(site.water_level);
        check_heights(sealevel, sealevel, site.edges)?;
        Ok(Import { input, is_place, size: Map::footprint(size, request.centre).size(), request, site })
    }

    /// Refuses at once what would not fit, and then downloads a place and imports it.
    pub fn fetch(wish: Wish, services: Services, cache: PathBuf, site: Site) -> Result<Background<Imported>> {
        let (request, name) = (&wish.request, wish.folder_name());
        let ((width, length), room) = (wish.size(), site.room_around(request.centre));
        if width > room.0 || length > room.1 {
            return Err(message!(
                "The map would be @1 × @2 nodes, which does not fit in this world. Use a larger scale=, or a smaller km=.",
                width,
                length
            ));
        }
        check_footprint(Map::footprint((width, length), request.centre), site.edges)?;
        site.shelf.open(request.legend.as_deref())?;
        let places =
            fetch::Places { folder: site.folders[0].join(&name), cache, scratch: site.scratch.clone() };
        fetch::check_folder(&places.folder)?;
        // The folder brings the same crop and cover as it will on any later load.
        let request =
            Request::from_pairs(&name, &wish.options, Some(pos(request.centre.0, 0, request.centre.1)))?;
        Background::start(move |progress| {
            let fetched = fetch::run(&wish, &services, &places, progress)?;
            let mut imported = Import::check(request, site)?.run(progress)?;
            imported.notes.splice(..0, fetched.notes);
            Ok(imported)
        })
    }

    /// For a picture that has passed them before, and is to be read as it was then.
    pub fn again(request: Request, site: Site, precedent: Option<Precedent>) -> Result<Import> {
        Ok(Import {
            input: Input { precedent, ..Input::find(&request, &site)? },
            is_place: false,
            size: Pos::default(),
            request,
            site,
        })
    }

    pub fn start(self) -> Result<Background<Imported>> {
        Background::start(move |progress| self.run(progress))
    }

    pub fn run(&self, progress: &Progress) -> Result<Imported> {
        run(&self.input, self.is_place, &self.request, &self.site, progress)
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

fn run(
    input: &Input,
    is_place: bool,
    request: &Request,
    site: &Site,
    progress: &Progress,
) -> Result<Imported> {
    let source = &input.source;
    let (reading, soil) = match is_place {
        true => (place::read(input, request, site, progress)?, Soil::Thin),
        false => (picture::read(input, request, progress)?, Soil::Painted),
    };
    let (terrain, landscape) = (
        reading.terrain.as_ref(),
        Landscape::new(&reading.legend, soil, request.is_decorated(), request.seed),
    );
    // The file may have been saved again since its header was read.
    let footprint = Map::footprint(terrain.size(), request.centre);
    check_footprint(footprint, site.edges)?;
    let (file, stored_bytes, reliefs) = store(terrain, &landscape, &site.scratch, progress)?;
    let relief = reliefs.iter().map(|tile| tile.1).reduce(Relief::joined).ok_or_else(|| {
        message!(
            "@1 is completely transparent, so there is nothing to build. Save it with a background.",
            source.name
        )
    })?;
    let sealevel = request.sealevel.unwrap_or(site.water_level);
    let bounds = footprint.with_y(
        sealevel + relief.lowest,
        sealevel + relief::summit(terrain, &landscape, reliefs, relief, progress)?,
    );
    check_heights(bounds.min.y, bounds.max.y, site.edges)?;
    let landing = relief.landing;
    let map = Map {
        id: 0,
        name: request.name.clone().unwrap_or_else(|| plain(source.stem())),
        source: plain(&source.name),
        options: match landscape.is_decorated {
            true => format!("{} decorate=true seed={}", reading.options, request.seed),
            false => format!("{} decorate=false", reading.options),
        },
        bounds,
        sealevel,
        arrival: pos(
            footprint.min.x + landing.column,
            sealevel + landing.top + 1,
            footprint.max.z - landing.row,
        ),
        has_land: !landing.wet,
        has_foundation: None,
        stored_bytes,
        place: reading.place,
        lineage: None,
        credits: credits::of(input, &reading.legend, &site.folders),
    };
    let warning = sea_warning::of(&relief, reading.precedent.as_ref());
    let is_nearly_all_sea = warning.is_some();
    let notes = warning.into_iter().chain(reading.notes).chain(about_namesake(request, site)).collect();
    Ok(Imported { map, file, notes, is_nearly_all_sea, precedent: reading.precedent })
}

/// Elsewhere a file's extension may be left out, so its owner may have meant the file.
fn about_namesake(request: &Request, site: &Site) -> Option<Message> {
    let Some(RulesName::Encoded(encoding)) = request.rules else { return None };
    let own = files::find(&format!("{}.lua", encoding.name()), &site.folders).ok()?;
    Some(message!("rules=@1 is built in. For your own file, write rules=@2.", encoding.name(), own.name))
}

/// Also returns the file's size, and the relief of each tile that has any.
fn store(
    terrain: &dyn TerrainSource,
    landscape: &Landscape,
    folder: &Path,
    progress: &Progress,
) -> Result<(NamedTempFile, u64, Vec<TileRelief>)> {
    let size = terrain.size();
    let tiles = (tiles_along(size.0) * tiles_along(size.1)) as u32;
    let unwritable = |error: std::io::Error| {
        message!("The map cannot be stored in @1: @2. Check that the disk has room.", folder.display(), error)
    };
    let mut writer = Writer::create(folder, tiles).map_err(unwritable)?;
    let mut reliefs = Vec::new();
    for first in (0..tiles).step_by(TILES_AT_ONCE) {
        progress.report(f64::from(first) / f64::from(tiles))?;
        let last = tiles.min(first + TILES_AT_ONCE as u32);
        let make_tile = |number| {
            let window = Window::of_tile(number, size.0);
            let columns = terrain.columns(window)?;
            Ok((
                terrain_file::encode(number, &columns),
                Relief::of(&columns, window, size).map(|relief| (window, relief)),
            ))
        };
        for (bytes, relief) in (first..last).into_par_iter().map(make_tile).collect::<Result<Vec<_>>>()? {
            bytes.and_then(|bytes| writer.append(&bytes)).map_err(unwritable)?;
            reliefs.extend(relief);
        }
    }
    let (file, bytes) = writer.finish(landscape).map_err(unwritable)?;
    Ok((file, bytes, reliefs))
}
