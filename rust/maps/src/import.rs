//! Turns a source file into a stored map, away from the server's thread.

use crate::apron::{Apron, Surroundings};
use crate::credits;
use crate::marks;
use crate::sea_warning;
use crate::sight::Wishes;
use crate::storing::{self, Arrival, Stored, check_footprint, check_heights};
use imagemap_base::background::Background;
use imagemap_base::files;
use imagemap_base::geometry::{Pos, pos};
use imagemap_base::message::{Message, Result, message, plain};
use imagemap_base::progress::Progress;
use imagemap_fetch::{self as fetch, FetchRequest, Services};
use imagemap_formats::osm;
use imagemap_formats::{raster, waypoints};
use imagemap_input::{Context, Input};
use imagemap_model::gazetteer::Gazetteer;
use imagemap_model::map::Map;
use imagemap_model::request::{Blend, MapKind, Request, Resolved, RulesName, Value};
use imagemap_picture as picture;
use imagemap_picture::PreviousRead;
use imagemap_picture::script::Script;
use imagemap_place as place;
use imagemap_scenery::landscape::{Landscape, Soil};
use std::path::PathBuf;
use tempfile::NamedTempFile;

pub struct Imported {
    /// The map, whose id is not chosen yet.
    pub map: Map,
    pub file: NamedTempFile,
    pub options: Resolved,
    pub notes: Vec<Message>,
    /// If so, one of the notes warns of it.
    pub is_nearly_all_sea: bool,
    pub previous: Option<PreviousRead>,
    /// Set while the map still needs its apron.
    pub apron: Option<Apron>,
    /// The file of the land that the apron was fitted to, if a world is to keep it.
    pub surroundings: Option<NamedTempFile>,
    /// Whether the user or a default has said what its edge is to be like.
    pub has_chosen_edge: bool,
}

impl Imported {
    /// Adds the apron, if the map needs one. `width` overrules the width that was asked for.
    pub fn blended(
        mut self,
        around: &Surroundings,
        width: Option<i32>,
        progress: &Progress,
    ) -> Result<Imported> {
        let Some(apron) = self.apron.take() else { return Ok(self) };
        let width = width.unwrap_or_else(|| apron.width_by_the_sea(around));
        if width > 0 {
            self.notes.extend(apron.warning(around, width));
            let path = self.file.path();
            let whole =
                apron.add_in(path.parent().unwrap_or(path), &self.map, path, around, width, progress)?;
            self.notes.extend(whole.note);
            (self.map, self.file) = (whole.map, whole.file);
        }
        Ok(self)
    }
}

/// An import that has passed the checks that need little reading.
pub struct Import {
    pub input: Input,
    pub is_place: bool,
    /// The size of a picture's map, as far as its header tells.
    pub size: Pos,
    pub request: Request,
    pub context: Context,
    script: Option<Script>,
    /// For a watched picture, which is read as it was before.
    previous: Option<PreviousRead>,
    /// The column and row at which visitors have arrived on it so far.
    pub earlier_arrival: Option<(i32, i32)>,
}

impl Import {
    pub fn check(mut request: Request, context: Context) -> Result<Import> {
        // A folder that a fetch has left brings its own options and cover, unless others are given.
        let path = files::find(&request.file, &context.folders)?.path;
        for (key, value) in fetch::options_of(&path, &request.file, &request.typed).unwrap_or_default() {
            request.set(&key, &value, None)?;
        }
        request.crop()?;
        let input = Input::find(&request, &context)?;
        let (source, script) = (&input.source, script_of(&request, &context)?);
        osm::advice_if_alone(source).map_or(Ok(()), Err)?;
        input.osm.as_ref().map(osm::check).transpose()?;
        let is_place = request.rules.is_none() && raster::is_raster(source, &context.folders)?;
        // With rules=, nothing has yet asked whether it is data that needs converting.
        let explain = |refusal| raster::is_raster(source, &context.folders).err().unwrap_or(refusal);
        let size = if is_place { (1, 1) } else { picture::measure(source, &request).map_err(explain)? };
        request.check_suits(&source.name, is_place)?;
        input.marks.as_ref().map(waypoints::read).transpose()?;
        if !is_place {
            request.check_legend(request.allows_a_drawing())?;
        }
        let apron = if let Some(Blend::Columns(width)) = request.blend { width } else { 0 };
        check_footprint(Map::footprint(size, request.at).grown(apron).with_y(0, 0), context.edges)?;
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
        let size = Map::footprint(size, request.at).size();
        Ok(Import { input, is_place, size, request, context, script, previous: None, earlier_arrival: None })
    }

    /// Refuses at once what would not fit, and then downloads a place and imports it.
    pub fn fetch(
        fetch_request: FetchRequest,
        services: Services,
        cache: PathBuf,
        context: Context,
    ) -> Result<Background<Imported>> {
        let request = &fetch_request.request;
        let ((width, length), room) = (fetch_request.size(), context.room_around(request.at));
        if width > room.0 || length > room.1 {
            return Err(message!(
                "The map would be @1 × @2 nodes, which does not fit in this world. Use a larger scale=, or a smaller km=.",
                width,
                length
            ));
        }
        check_footprint(Map::footprint((width, length), request.at), context.edges)?;
        context.registry.open(request.legend.as_deref())?;
        if fetch_request.is_located() {
            fetch::check_folder(&context.folders[0].join(fetch_request.folder_name()))?;
        }
        let centre = pos(request.at.0, 0, request.at.1);
        Background::start(move |progress| {
            let order = fetch_request.located(&services, progress)?;
            let (name, scratch) = (order.folder_name(), context.scratch.clone());
            let places = fetch::Places { folder: context.folders[0].join(&name), cache, scratch };
            let fetched = fetch::run(&order, &services, &places, progress)?;
            // The folder brings the same crop and cover as it will on any later load.
            let request = Request::from_pairs(&name, &fetched.options, Some(centre))?;
            let mut imported = Import::check(request, context)?.run(progress)?;
            imported.notes.splice(..0, fetched.notes);
            Ok(imported)
        })
    }

    /// Skips those checks, for a picture that has passed them before and is to be read as it was then.
    pub fn again(request: Request, context: Context, previous: Option<PreviousRead>) -> Result<Import> {
        Ok(Import {
            input: Input::find(&request, &context)?,
            script: script_of(&request, &context)?,
            previous,
            earlier_arrival: None,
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
    Script::open(name, &context.registry.words, context.interpreter).map(Some)
}

fn run(import: &Import, progress: &Progress) -> Result<Imported> {
    let (Import { input, request, context, script, .. }, source) = (import, &import.input.source);
    let (reading, previous) = if import.is_place {
        (place::read(input, request, context, progress)?, None)
    } else {
        let (reading, previous) =
            picture::read(input, script.as_ref(), import.previous.as_ref(), request, progress)?;
        (reading, Some(previous))
    };
    let kind = previous.as_ref().map_or(MapKind::Place, PreviousRead::kind);
    let request = &request.for_kind(kind);
    request.check_legend(false)?;
    let soil = if matches!(kind, MapKind::Place | MapKind::Drawing) { Soil::Thin } else { Soil::Painted };
    let (mut options, blend) = (reading.options, request.blend);
    options.add("decorate", Value::Flag(request.decorate));
    // An apron or a town needs the seed even where nothing is decorated. It has too many digits for a number.
    options.add("seed", Value::Word(request.seed.to_string()));
    options.add_any("blend", blend);
    let (terrain, mut landscape) =
        (reading.terrain.as_ref(), Landscape::new(&reading.legend, soil, request.decorate, request.seed));
    let town = reading.gazetteer.as_ref().and_then(Gazetteer::town);
    let title = plain(source.title().or(town).filter(|_| import.is_place).unwrap_or(source.stem()));
    landscape.drawing = previous.as_ref().and_then(PreviousRead::sheet);
    let streets;
    (landscape.gazetteer, streets) =
        reading.gazetteer.map(|names| (names.to_json(), names.streets)).unwrap_or_default();
    let wishes = Wishes { streets: &streets, earlier: import.earlier_arrival };
    // The file may have been saved again since its header was read.
    let footprint = Map::footprint(terrain.size(), request.at);
    check_footprint(footprint, context.edges)?;
    let Stored { file, bytes: stored_bytes, relief, sight } =
        storing::store(terrain, landscape, Arrival::ToChoose(wishes), &context.scratch, progress)?
            .ok_or_else(|| {
                message!(
                    "@1 is completely transparent, so there is nothing to build. Save it with a background.",
                    source.name
                )
            })?;
    let sealevel = request.sealevel.unwrap_or(context.water_level);
    let bounds = footprint.with_y(sealevel + relief.lowest, sealevel + relief.highest);
    check_heights(bounds.min.y, bounds.max.y, context.edges)?;
    let sight = sight.ok_or_else(|| Message::bug("no arrival was chosen"))?;
    let mut map = Map {
        id: 0,
        name: request.name.clone().unwrap_or(title),
        source: input.name_of(source),
        options: options.to_string(),
        bounds,
        sealevel,
        arrival: pos(
            footprint.min.x + sight.cell.0,
            sealevel + sight.top + 1,
            footprint.max.z - sight.cell.1,
        ),
        yaw: Some(sight.yaw),
        has_land: !relief.landing.wet,
        has_foundation: None,
        stored_bytes,
        place: reading.place,
        lineage: None,
        hint: None,
        extended_from: Vec::new(),
        marks: Vec::new(),
        credits: credits::of(input, &reading.legend, &context.folders),
    };
    let left_out =
        input.marks.as_ref().map(|file| marks::add(file, &mut map, terrain)).transpose()?.flatten();
    let warning = sea_warning::of(&relief, previous.as_ref());
    let is_nearly_all_sea = warning.is_some();
    let notes = warning
        .into_iter()
        .chain(reading.notes)
        .chain(left_out)
        .chain(about_namesake(request, context))
        .collect();
    let apron = blend.filter(|&blend| blend != Blend::Columns(0));
    let apron =
        apron.map(|blend| Apron::around(&map, file.path(), blend, context.edges, progress)).transpose()?;
    Ok(Imported {
        map,
        file,
        options,
        notes,
        is_nearly_all_sea,
        previous,
        apron,
        surroundings: None,
        has_chosen_edge: blend.is_some(),
    })
}

/// Elsewhere a file's extension may be left out, so its owner may have meant the file.
fn about_namesake(request: &Request, context: &Context) -> Option<Message> {
    let Some(RulesName::Encoded(encoding)) = request.rules else { return None };
    let script = files::find(&format!("{}.lua", encoding.name()), &context.folders).ok()?;
    Some(message!("rules=@1 is built in. For your own file, write rules=@2.", encoding.name(), script.name))
}
