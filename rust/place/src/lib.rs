//! Real places as terrain.

#![deny(unsafe_code)]

mod census;
mod claims;
mod classes;
mod columns;
mod decoration;
mod description;
mod dressing;
mod footprint;
mod glitches;
mod grain;
mod ground;
mod heights;
mod layout;
mod notes;
mod overview;
mod rivals;
mod runs;
mod sampler;
mod sources;
mod spool;
#[cfg(test)]
mod tests;
mod vertical;
mod warp;

use columns::Land;
use decoration::{Decoration, Setting, Wilderness};
use description::Sea;
use dressing::Dressing;
use imagemap_base::message::{Message, Result, message};
use imagemap_base::progress::Progress;
use imagemap_formats::raster::{Bundle, Grid};
use imagemap_hydrology::{self as water, Joined, Settings};
use imagemap_input::{Context, Input, Reading};
use imagemap_model::earth::{Bounds, LatLon, Plane};
use imagemap_model::map::Place;
use imagemap_model::request::{Crop, MapKind, Request};
use imagemap_model::terrain::{TerrainSource, Water, Window};
use imagemap_scenery::legend::{self, Census, Hints, LEGENDS, Legend, LegendStack};
use imagemap_town::{self as town, Kit, Scale, TownSource};
use layout::degrees_of;
use notes::listed;
use sampler::{Inputs, Sampler};
use sources::{CoverFiles, Sources};
use std::sync::Arc;
use vertical::Vertical;
use warp::{Content, Warp};

/// Water is solved column by column on a map up to this size, and on coarser cells beyond it.
const MOST_SKETCH_CELLS: f64 = 3e6;

/// Where some grids lie, in degrees, if they say.
pub fn area_of(grids: Vec<Grid>) -> Option<Bounds> {
    degrees_of(&sources::locate(grids, "").ok().filter(|layers| !layers.is_empty())?)
}

pub fn read(input: &Input, request: &Request, context: &Context, progress: &Progress) -> Result<Reading> {
    read_with_sketch_of(MOST_SKETCH_CELLS, input, &request.for_kind(MapKind::Place), context, progress)
}

fn read_with_sketch_of(
    most_cells: f64,
    Input { source, cover, legends, osm, extension, .. }: &Input,
    request: &Request,
    context: &Context,
    progress: &Progress,
) -> Result<Reading> {
    let mut bundle = Bundle::new(&context.folders, &context.scratch, progress)?;
    let Sources { elevation, cover, mut notes } =
        Sources::open(source, cover.as_ref(), request, &mut bundle)?;
    let seam = extension.as_ref().map(|extension| extension.seam.clone());
    let crop = match (request.crop()?, osm) {
        _ if let Some(extension) = extension => extension
            .place
            .frame
            .degrees(extension.size)
            .map(|area| Crop::Box([area.west, area.south, area.east, area.north])),
        (None, Some(osm)) => {
            Some(layout::shared(&elevation, town::crop_of(osm, progress)?, (&source.name, &osm.name))?)
        }
        (crop, _) => crop,
    };
    let (frame, size) = match extension {
        Some(extension) => (extension.place.frame, extension.size),
        None => layout::lay_out(&elevation, (request, crop), context.room_around(request.at), &source.name)?,
    };
    // Refused now, since the streets are read only beside the elevation.
    osm.as_ref().map(|osm| town::centre_of(osm, frame, size)).transpose()?;
    let centre = match frame.plane {
        Plane::Unplaced => None,
        Plane::Local(centre) | Plane::Global(centre) => Some(centre),
    };
    let (mut kit, climate) = (None, decoration::climate_at(centre));
    let is_wild = request.decorate && osm.is_none() && cover.is_none();
    let mut is_dry = request.decorate && climate.is_dry();
    let mut open_legend = |base: &str, is_dry: bool| -> Result<Arc<Legend>> {
        let mut legend = legends.for_place(base, legend::Land { is_town: osm.is_some(), is_wild, is_dry })?;
        kit = osm.is_some().then(|| Kit::take_from(&mut legend, request.seed));
        Ok(Arc::new(legend))
    };
    let elsewhere = cover.as_ref().map(|cover| lies_elsewhere(cover, centre, &source.name));
    let map = Window { left: 0, top: 0, width: size.0, height: size.1 };
    // Mapped water needs no surroundings to be understood.
    let spare = layout::spare_around(&elevation, crop.filter(|_| osm.is_none()));
    let mut inputs = Inputs {
        elevation: elevation.into_iter().map(Arc::new).collect(),
        cover: Vec::new(),
        legend: None,
        interpolation: request.interpolation,
        mends: request.mend,
    };
    let cover_name = cover.as_ref().map(|cover| cover.name.clone()).unwrap_or_default();
    if let Some(CoverFiles { name, layers, mut tally, palette }) = cover {
        inputs.cover = layers.into_iter().map(Arc::new).collect();
        // The codes that count most are those under the map, which may be a speck in the file.
        let middle = Window { left: size.0 / 2, top: size.1 / 2, width: 1, height: 1 }.grown(100);
        for warp in Sampler::new(&inputs, frame, map).cover {
            warp.read(middle, &mut Content::Classes, &mut |_, _, patch| tally.add(&patch.values))?;
        }
        let hints = Hints { palette: palette.as_deref(), place: centre };
        let base = choose_legend(legends, &name, tally.codes.clone(), &hints)?;
        is_dry |= request.decorate && decoration::has_dry_cover(&tally.codes, &legends.over(base)?);
        inputs.legend = Some(open_legend(base, is_dry)?);
    }
    let sampler = Sampler::new(&inputs, frame, map);
    if let Some(refusal) = elsewhere.clone().filter(|_| sampler.cover.is_empty()) {
        return Err(refusal);
    }

    progress.begin(if osm.is_some() { 0.0..0.2 } else { 0.0..0.4 });
    let coarsest = |warps: &[Warp]| warps.iter().flat_map(|warp| warp.cell).fold(0.0, f64::max);
    let region = layout::with_surroundings(map, spare, frame.scale, coarsest(&sampler.cover));
    let mut survey = None;
    let overview = rayon::in_place_scope(|scope| {
        if let Some(osm) = osm {
            scope.spawn(|_| survey = Some(TownSource::read(osm, (frame, size), seam.clone(), progress)));
        }
        overview::take(&inputs, &sampler, (frame, region), most_cells, &context.scratch, progress)
    });
    let (mut survey, mut overview) = (survey.transpose()?, overview?);
    if overview.spool.is_some() {
        bundle.close_files();
    }
    if overview.highest == f32::MIN {
        return Err(message!(
            "@1 has only no-data in that area. Choose another area, or another file.",
            source.name
        ));
    }
    let settings = Settings {
        cover_cell: coarsest(&sampler.cover),
        elevation_cell: coarsest(&sampler.elevation),
        sea: extension
            .as_ref()
            .map_or(request.sea.then(|| request.trim.unwrap_or(0.0) as f32), |extension| extension.sea),
        streams: request.streams.or(decoration::smallest_stream(climate, frame.scale).filter(|_| is_wild)),
        column: frame.scale,
        mends: inputs.mends,
    };
    let legend = match &inputs.legend {
        Some(legend) => legend.clone(),
        None => open_legend(legends.base.unwrap_or("paint"), is_dry)?,
    };
    let mut waters = match survey.as_mut().zip(kit.as_ref()) {
        Some((survey, kit)) => survey.solve_water(&mut overview.sketch, overview.step, &settings, kit),
        None => water::solve(&mut overview.sketch, &settings),
    };
    if let (Some(refusal), Some(legend)) = (elsewhere, &inputs.legend) {
        notes.extend(notes::on_cover(&overview, legend, &cover_name).ok_or(refusal)?);
    }
    notes.extend(notes::on_frame(frame, &overview, &waters));
    notes.extend(notes::on_repairs(&overview));
    let has_sea = survey.as_ref().is_some_and(TownSource::has_sea)
        || overview.cells_of_map().any(|cell| waters[cell].kind == Water::Sea);
    let vertical @ Vertical { trim, vscale } = match extension {
        Some(extension) => Vertical { trim: extension.place.trim, vscale: extension.place.vscale },
        None => Vertical::fit((&overview, &waters), (has_sea, frame.scale), request, context)?,
    };
    // Only an extension can reach a sea that is not at its map's sea level.
    let sea_metres = extension.as_ref().and_then(|extension| extension.sea).unwrap_or(trim as f32);
    if let Some(seam) = &seam {
        let (lattice, corner, step) = (overview.sketch.lattice, overview.map, overview.step);
        let cell_of =
            |(column, row): (i32, i32)| lattice.index(corner.left + column / step, corner.top + row / step);
        water::continue_levels((&mut waters, lattice), (seam, cell_of), (trim, vscale), settings.sea);
    }
    notes.extend(vertical.note(frame.scale).filter(|_| request.vscale.is_none()));

    let sea = match has_sea {
        true => Sea::OnTheMap,
        false if waters.iter().any(|wet| wet.kind == Water::Sea) => Sea::Nearby,
        false => Sea::Nowhere,
    };
    let options = description::of(request, frame.scale, vertical, sea, inputs.legend.as_deref());
    let latitudes = centre.map(|centre| {
        let along = centre.metres_in_a_degree().1;
        (centre.lat + frame.corner.1 / along, -frame.scale / along)
    });
    let has_classes = !sampler.cover.is_empty();
    let setting = Setting {
        legend: &legend,
        seed: request.seed,
        origin: seam.as_ref().map_or((0, 0), |seam| seam.origin),
        scale: frame.scale,
        vscale,
        cover_cell: settings.cover_cell,
        is_town: osm.is_some(),
        is_dry,
    };
    let wilderness = is_wild.then(|| Wilderness::new(&legend, (frame, map), centre, trim as f32));
    let land = Land {
        decoration: request.decorate.then(|| Decoration::new(setting, wilderness)),
        dressing: Dressing::new(&sampler, frame.scale, (trim, vscale), latitudes),
        sampler,
        sea_metres,
        is_plain: columns::plain_cells(&overview.sketch, &waters),
        spool: overview.spool,
        sketch: overview.sketch,
        waters,
        step: overview.step,
        corner: (overview.map.left, overview.map.top),
        maxdepth: request.maxdepth,
        limits_measured_depth: request.has("maxdepth"),
        _scratch: bundle.scratch(),
    };
    let sea_y = land.dressing.nodes(sea_metres).into();
    let (mut terrain, mut gazetteer): (Box<dyn TerrainSource>, _) = (Box::new(land), None);
    if let Some((survey, kit)) = survey.zip(kit) {
        progress.begin(0.3..0.8);
        let scale = Scale {
            across: frame.scale,
            up: vscale,
            trim,
            sea: sea_y,
            elevation_cell: settings.elevation_cell,
            maxdepth: request.has("maxdepth").then_some(request.maxdepth),
        };
        let (town, names, built) = survey.build(
            (terrain, has_classes),
            (kit, request.seed),
            (scale, settings.sea),
            (&context.scratch, progress),
        )?;
        notes.splice(..0, built);
        (terrain, gazetteer) = (Box::new(town), Some(names));
    } else if let Some(seam) = seam {
        terrain = Box::new(Joined::new(terrain, seam)?);
    }
    progress.begin(if osm.is_some() { 0.8..1.0 } else { 0.45..1.0 });
    Ok(Reading { terrain, options, notes, place: Some(Place { frame, vscale, trim }), legend, gazetteer })
}

fn lies_elsewhere(cover: &CoverFiles, centre: Option<LatLon>, elevation: &str) -> Message {
    match (degrees_of(&cover.layers), centre) {
        (Some(bounds), Some(centre)) => message!(
            "The land cover lies elsewhere: @1 covers bbox=@2 and has no data around latitude @3, longitude @4, where the map of @5 is. Download the cover for the same area.",
            cover.name,
            bounds.as_typed(),
            format!("{:.3}", centre.lat),
            format!("{:.3}", imagemap_model::earth::unwrapped(centre.lon, 0.0)),
            elevation
        ),
        _ => message!(
            "The land cover lies elsewhere: @1 does not overlap @2. Download the cover for the same area.",
            cover.name,
            elevation
        ),
    }
}

/// The name of the built-in legend that the codes belong to.
fn choose_legend(
    legends: &LegendStack,
    name: &str,
    mut codes: Census,
    hints: &Hints,
) -> Result<&'static str> {
    let own_codes = legends.own_codes();
    codes.retain(|code, _| !own_codes.contains(code));
    Ok(match legends.base {
        Some(base) => base,
        // A file with no codes at all is refused for that, once it has been read.
        None if codes.is_empty() => &LEGENDS[0].name,
        None => match Legend::recognise(name, &codes, hints)? {
            Some(known) => &known.name,
            None if !own_codes.is_empty() => "paint",
            None => {
                return Err(message!(
                    "The codes in @1 (@2) are unknown: they are not those of NLCD, WorldCover or CORINE. Give one of those as cover=, or say what the codes mean with legend=.",
                    name,
                    listed(codes.keys().take(12))
                ));
            }
        },
    })
}
