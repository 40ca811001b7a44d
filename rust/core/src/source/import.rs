//! Turns a source file into a stored map, away from the server's thread.

use crate::base::background::Background;
use crate::base::files;
use crate::base::geometry::{Area, Pos, pos};
use crate::base::message::{Message, Result, message, plain};
use crate::base::progress::Progress;
use crate::model::map::Map;
use crate::model::request::{Request, RulesName};
use crate::model::terrain::{TerrainSource, Window, tiles_along};
use crate::scenery::landscape::{Landscape, Soil};
use crate::source::fetch::{self, FetchRequest, Services};
use crate::source::input::{Context, Input};
use crate::source::picture::PreviousRead;
use crate::source::picture::script::Script;
use crate::source::relief::{self, Relief, TileRelief};
use crate::source::{credits, picture, place, raster, sea_warning};
use crate::store::terrain_file::{self, Writer};
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Enough to keep the cores busy, and few enough that memory stays flat.
const TILES_AT_ONCE: usize = 256;

pub struct Imported {
    /// Its id is not chosen yet.
    pub map: Map,
    pub file: NamedTempFile,
    pub notes: Vec<Message>,
    /// One of the notes then says so.
    pub is_nearly_all_sea: bool,
    pub previous: Option<PreviousRead>,
}

/// An import that has passed the checks that need little reading.
pub struct Import {
    pub input: Input,
    pub is_place: bool,
    /// Of a picture's map, as far as its header tells.
    pub size: Pos,
    pub request: Request,
    pub context: Context,
    script: Option<Script>,
    /// For a watched picture, which is read as it was before.
    previous: Option<PreviousRead>,
}

impl Import {
    pub fn check(mut request: Request, context: Context) -> Result<Import> {
        // A folder that a fetch has left brings its own options and cover, unless others are given.
        let path = files::find(&request.file, &context.folders)?.path;
        for (key, value) in fetch::options_of(&path, &request.file, &request.typed).unwrap_or_default() {
            request.add(key, &value)?;
        }
        request.check_legend()?;
        let input = Input::find(&request, &context)?;
        let (source, script) = (&input.source, script_of(&request, &context)?);
        let is_place = request.rules.is_none() && raster::is_raster(source, &context.folders)?;
        // With rules=, nothing has yet asked whether it is data that needs converting.
        let explain = |refusal| raster::is_raster(source, &context.folders).err().unwrap_or(refusal);
        let size = if is_place { (1, 1) } else { picture::measure(source, &request).map_err(explain)? };
        request.check_suits(&source.name, is_place)?;
        check_footprint(Map::footprint(size, request.centre), context.edges)?;
        if let Some(cover) = input.cover.as_ref().filter(|_| !is_place && request.rules.is_none())
            && raster::is_raster(cover, &context.folders)?
        {
            return Err(message!(
                "@1 is map data, and @2 is read as a picture or photo, with no place on the ground. Give a file of heights (a DEM) first, or a painted picture as the cover.",
                cover.name,
                source.name
            ));
        }
        let sealevel = request.sealevel.unwrap_or(context.water_level);
        check_heights(sealevel, sealevel, context.edges)?;
        let size = Map::footprint(size, request.centre).size();
        Ok(Import { input, is_place, size, request, context, script, previous: None })
    }

    /// Refuses at once what would not fit, and then downloads a place and imports it.
    pub fn fetch(
        fetch_request: FetchRequest,
        services: Services,
        cache: PathBuf,
        context: Context,
    ) -> Result<Background<Imported>> {
        let (request, name) = (&fetch_request.request, fetch_request.folder_name());
        let ((width, length), room) = (fetch_request.size(), context.room_around(request.centre));
        if width > room.0 || length > room.1 {
            return Err(message!(
                "The map would be @1 × @2 nodes, which does not fit in this world. Use a larger scale=, or a smaller km=.",
                width,
                length
            ));
        }
        check_footprint(Map::footprint((width, length), request.centre), context.edges)?;
        context.shelf.open(request.legend.as_deref())?;
        let places =
            fetch::Places { folder: context.folders[0].join(&name), cache, scratch: context.scratch.clone() };
        fetch::check_folder(&places.folder)?;
        // The folder brings the same crop and cover as it will on any later load.
        let request = Request::from_pairs(
            &name,
            &fetch_request.options,
            Some(pos(request.centre.0, 0, request.centre.1)),
        )?;
        Background::start(move |progress| {
            let fetched = fetch::run(&fetch_request, &services, &places, progress)?;
            let mut imported = Import::check(request, context)?.run(progress)?;
            imported.notes.splice(..0, fetched.notes);
            Ok(imported)
        })
    }

    /// For a picture that has passed them before, and is to be read as it was then.
    pub fn again(request: Request, context: Context, previous: Option<PreviousRead>) -> Result<Import> {
        Ok(Import {
            input: Input::find(&request, &context)?,
            script: script_of(&request, &context)?,
            previous,
            is_place: false,
            size: Pos::default(),
            request,
            context,
        })
    }

    pub fn start(self) -> Result<Background<Imported>> {
        Background::start(move |progress| self.run(progress))
    }

    pub fn run(&self, progress: &Progress) -> Result<Imported> {
        run(self, progress)
    }
}

fn script_of(request: &Request, context: &Context) -> Result<Option<Script>> {
    let Some(RulesName::Own(name)) = &request.rules else { return Ok(None) };
    Script::open(name, &context.shelf.words, context.interpreter).map(Some)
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

fn run(import: &Import, progress: &Progress) -> Result<Imported> {
    let (Import { input, request, context, script, .. }, source) = (import, &import.input.source);
    let (reading, previous, soil) = if import.is_place {
        (place::read(input, request, context, progress)?, None, Soil::Thin)
    } else {
        let (reading, previous) =
            picture::read(input, script.as_ref(), import.previous.as_ref(), request, progress)?;
        (reading, Some(previous), Soil::Painted)
    };
    let (terrain, landscape) = (
        reading.terrain.as_ref(),
        Landscape::new(&reading.legend, soil, request.is_decorated(), request.seed),
    );
    // The file may have been saved again since its header was read.
    let footprint = Map::footprint(terrain.size(), request.centre);
    check_footprint(footprint, context.edges)?;
    let (file, stored_bytes, reliefs) = store(terrain, &landscape, &context.scratch, progress)?;
    let relief = reliefs.iter().map(|tile| tile.1).reduce(Relief::joined).ok_or_else(|| {
        message!(
            "@1 is completely transparent, so there is nothing to build. Save it with a background.",
            source.name
        )
    })?;
    let sealevel = request.sealevel.unwrap_or(context.water_level);
    let bounds = footprint.with_y(
        sealevel + relief.lowest,
        sealevel + relief::summit(terrain, &landscape, reliefs, relief, progress)?,
    );
    check_heights(bounds.min.y, bounds.max.y, context.edges)?;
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
        credits: credits::of(input, &reading.legend, &context.folders),
    };
    let warning = sea_warning::of(&relief, previous.as_ref());
    let is_nearly_all_sea = warning.is_some();
    let notes = warning.into_iter().chain(reading.notes).chain(about_namesake(request, context)).collect();
    Ok(Imported { map, file, notes, is_nearly_all_sea, previous })
}

/// Elsewhere a file's extension may be left out, so its owner may have meant the file.
fn about_namesake(request: &Request, context: &Context) -> Option<Message> {
    let Some(RulesName::Encoded(encoding)) = request.rules else { return None };
    let own = files::find(&format!("{}.lua", encoding.name()), &context.folders).ok()?;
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
