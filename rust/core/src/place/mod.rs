//! Real places as terrain.

mod banks;
mod census;
mod classes;
mod columns;
mod ground;
mod heights;
mod layout;
mod overview;
mod rivals;
mod sampler;
mod sources;
mod spool;
#[cfg(test)]
mod tests;
mod warp;

pub use layout::Bounds;

use crate::earth::{Frame, LatLon, Plane};
use crate::import::{Input, Reading, Site};
use crate::legend::{Census, Hints, LEGENDS, Legend, Stack};
use crate::map::Place;
use crate::message::{Message, Result, message, plain};
use crate::progress::Progress;
use crate::raster::Bundle;
use crate::request::Request;
use crate::terrain::{Water, Window};
use crate::water::{self, Sign, Wet, Wishes};
use columns::Land;
use layout::{degrees_of, rounded_up};
use overview::Overview;
use sampler::{Inputs, Sampler};
use sources::{CoverFiles, Sources};
use std::sync::Arc;

const DEFAULT_VSCALE: f64 = 6.0;

/// Water is solved column by column on a map up to this size, and on coarser cells beyond it.
const MOST_SKETCH_CELLS: f64 = 3e6;

pub fn read(input: &Input, request: &Request, site: &Site, progress: &Progress) -> Result<Reading> {
    read_with_sketch_of(MOST_SKETCH_CELLS, input, request, site, progress)
}

fn read_with_sketch_of(
    most_cells: f64,
    Input { source, cover, legends, .. }: &Input,
    request: &Request,
    site: &Site,
    progress: &Progress,
) -> Result<Reading> {
    let mut bundle = Bundle::new(&site.folders, &site.scratch, progress)?;
    let Sources { elevation, cover, mut notes } =
        Sources::open(source, cover.as_ref(), request, &mut bundle)?;
    let (frame, size) = layout::lay_out(&elevation, request, site.room_around(request.centre), &source.name)?;
    let centre = match frame.plane {
        Plane::Unplaced => None,
        Plane::Local(centre) | Plane::Global(centre) => Some(centre),
    };
    let elsewhere = cover.as_ref().map(|cover| lies_elsewhere(cover, centre, &source.name));
    let mut inputs = Inputs {
        elevation: elevation.into_iter().map(Arc::new).collect(),
        cover: Vec::new(),
        legend: None,
        interpolation: request.interpolation,
    };
    let cover_name = cover.as_ref().map(|cover| cover.name.clone()).unwrap_or_default();
    if let Some(CoverFiles { name, layers, mut tally, palette }) = cover {
        inputs.cover = layers.into_iter().map(Arc::new).collect();
        // The codes that count most are those under the map, which may be a speck in the file.
        let middle = Window { left: size.0 / 2, top: size.1 / 2, width: 1, height: 1 }.grown(100);
        for warp in Sampler::new(&inputs, frame, size).cover {
            warp.read(middle, false, &mut |_, _, patch| tally.add(&patch.values))?;
        }
        let hints = Hints { palette: palette.as_deref(), place: centre };
        inputs.legend = Some(Arc::new(choose_legend(legends, &name, tally.codes, &hints)?));
    }
    let sampler = Sampler::new(&inputs, frame, size);
    if let Some(refusal) = elsewhere.clone().filter(|_| sampler.cover.is_empty()) {
        return Err(refusal);
    }

    progress.begin(0.0..0.4);
    let mut overview = overview::take(&inputs, &sampler, frame, most_cells, &site.scratch, progress)?;
    if overview.highest == f32::MIN {
        return Err(message!(
            "@1 has only no-data in that area. Choose another area, or another file.",
            source.name
        ));
    }
    let coarsest = |warps: &[warp::Warp]| warps.iter().flat_map(|warp| warp.cell).fold(0.0, f64::max);
    let wishes = Wishes {
        cover_cell: coarsest(&sampler.cover),
        elevation_cell: coarsest(&sampler.elevation),
        sea: (!request.has_no_sea).then(|| request.trim.unwrap_or(0.0) as f32),
        streams: request.streams,
    };
    let waters = water::solve(&mut overview.sketch, &wishes);
    if let (Some(refusal), Some(legend)) = (elsewhere, &inputs.legend) {
        notes.extend(notes_on_cover(&overview, legend, &cover_name).ok_or(refusal)?);
    }
    notes.extend(notes_on_frame(frame, &overview, &waters));
    let (trim, vscale) = fit_heights(&overview, &waters, request, site)?;
    progress.begin(0.45..1.0);

    let options = describe(
        request,
        frame.scale,
        (trim, vscale),
        inputs.legend.as_deref().map(|legend| (cover_name.as_str(), legend)),
    );
    let legend = match inputs.legend {
        Some(legend) => legend,
        None => Arc::new(legends.over(legends.base.unwrap_or("paint"))?),
    };
    let land = Land {
        sampler,
        spool: overview.spool,
        sketch: overview.sketch,
        waters,
        step: overview.step,
        scale: frame.scale,
        vscale,
        trim,
        maxdepth: request.maxdepth,
        latitudes: centre.map(|centre| {
            let along = centre.metres_in_a_degree().1;
            (centre.lat + frame.corner.1 / along, -frame.scale / along)
        }),
        _scratch: bundle.scratch(),
    };
    Ok(Reading {
        terrain: Box::new(land),
        options,
        notes,
        place: Some(Place { frame, vscale, trim }),
        legend,
        precedent: None,
    })
}

fn lies_elsewhere(cover: &CoverFiles, centre: Option<LatLon>, elevation: &str) -> Message {
    match (degrees_of(&cover.layers), centre) {
        (Some(bounds), Some(centre)) => message!(
            "The land cover lies elsewhere: @1 covers bbox=@2 and has no data around latitude @3, longitude @4, where the map of @5 is. Download the cover for the same area.",
            cover.name,
            bounds.as_typed(),
            format!("{:.3}", centre.lat),
            format!("{:.3}", crate::earth::unwrapped(centre.lon, 0.0)),
            elevation
        ),
        _ => message!(
            "The land cover lies elsewhere: @1 does not overlap @2. Download the cover for the same area.",
            cover.name,
            elevation
        ),
    }
}

fn choose_legend(legends: &Stack, name: &str, mut codes: Census, hints: &Hints) -> Result<Legend> {
    let own = legends.own_codes();
    codes.retain(|code, _| !own.contains(code));
    let base = match legends.base {
        Some(base) => base,
        // A file with no codes at all is refused for that, once it has been read.
        None if codes.is_empty() => &LEGENDS[0].name,
        None => match Legend::recognise(name, &codes, hints)? {
            Some(known) => &known.name,
            None if !own.is_empty() => "paint",
            None => {
                return Err(message!(
                    "The codes in @1 (@2) are unknown: they are not those of NLCD, WorldCover or CORINE. Give one of those as cover=, or say what the codes mean with legend=.",
                    name,
                    listed(codes.keys().take(12))
                ));
            }
        },
    };
    legends.over(base)
}

fn listed<'a>(codes: impl Iterator<Item = &'a i32>) -> String {
    codes.map(i32::to_string).collect::<Vec<_>>().join(", ")
}

/// `None` if the cover has nothing for the map.
fn notes_on_cover(overview: &Overview, legend: &Legend, name: &str) -> Option<Vec<Message>> {
    let sketch = &overview.sketch;
    let present = || sketch.lattice.inner().filter(|&cell| sketch.is_present(cell));
    let covered =
        present().filter(|&cell| sketch.has(cell, Sign::Land) || sketch.has(cell, Sign::Water)).count();
    let mut notes = vec![message!("The land cover was read as @1.", legend.title)];
    let percent = (covered * 100).div_ceil(present().count().max(1));
    if !overview.unknown_codes.is_empty() {
        notes.push(message!(
            "@1 has unknown codes, which are not in that legend: @2. The ground there was guessed from height and slope.",
            name,
            listed(overview.unknown_codes.iter())
        ));
    } else if covered == 0 {
        return None;
    } else if percent < 95 {
        notes.push(message!(
            "@1 covers only @2% of the map. Elsewhere the ground was guessed from height and slope.",
            name,
            percent
        ));
    }
    Some(notes)
}

fn notes_on_frame(frame: Frame, overview: &Overview, waters: &[Wet]) -> Vec<Message> {
    let mut notes = Vec::new();
    if let Plane::Global(centre) = frame.plane {
        notes.push(message!(
            "So much of the Earth cannot lie flat: east-west distances are true only at latitude @1.",
            centre.lat.round()
        ));
    }
    let sketch = &overview.sketch;
    let count = |range: std::ops::RangeInclusive<f32>| {
        sketch.lowest.iter().filter(|metres| range.contains(metres)).count()
    };
    let zeros = count(0.0..=0.0);
    // A real coast has lowland behind it.
    if zeros * 200 > sketch.lowest.len() && (count(-1e5..=200.0) - zeros) * 20 < count(200.0..=1e5) {
        notes.push(message!("Part of the file is at exactly 0 m, far below the rest. If that is an empty margin, add nodata=0."));
    }
    if sketch
        .lattice
        .inner()
        .any(|cell| waters[cell].kind == Water::Sea && waters[cell].has_bed && !sketch.is_water(cell))
    {
        notes.push(message!(
            "Ground below 0 m was taken for the sea's bed. If it is dry land, add sea=false."
        ));
    }
    notes
}

/// The trim and the vertical scale, if the world is high enough for them.
fn fit_heights(overview: &Overview, waters: &[Wet], request: &Request, site: &Site) -> Result<(f64, f64)> {
    let lowest =
        f64::from(overview.sketch.lowest.iter().fold(f32::MAX, |lowest, &metres| lowest.min(metres)));
    let has_sea = waters.iter().any(|wet| wet.kind == Water::Sea);
    let (trim, vscale) = (
        request.trim.unwrap_or(if has_sea { 0.0 } else { lowest }),
        request.vscale.unwrap_or(DEFAULT_VSCALE),
    );
    // Room for beds below and a player above, within the world and within a column's 16 bits.
    let sealevel = request.sealevel.unwrap_or(site.water_level);
    let room_above = (site.edges.max.y - sealevel - 3).clamp(1, 31000);
    let room_below = (sealevel - site.edges.min.y - request.maxdepth.unwrap_or(32) - 1).clamp(1, 31000);
    let least = ((f64::from(overview.highest) - trim) / f64::from(room_above))
        .max((trim - lowest) / f64::from(room_below));
    if vscale < least {
        return Err(message!(
            "The land goes from @1 to @2 m, which does not fit in this world's height. Use vscale=@3 or more, with any trim= near those heights.",
            lowest.round(),
            overview.highest.round(),
            rounded_up(least)
        ));
    }
    Ok((trim, vscale))
}

fn describe(
    request: &Request,
    scale: f64,
    (trim, vscale): (f64, f64),
    cover: Option<(&str, &Legend)>,
) -> String {
    let short = |number: f64| (number * 1000.0).round() / 1000.0;
    let mut words = Vec::from_iter(
        cover.map(|(name, legend)| format!("cover=\"{}\" legend={}", plain(name), plain(&legend.name))),
    );
    words.push(format!("scale={} vscale={} trim={}", short(scale), short(vscale), short(trim)));
    let said =
        ["cover", "legend", "scale", "size", "vscale", "trim", "at", "name", "sealevel", "decorate", "seed"];
    words.extend(
        request
            .typed
            .iter()
            .filter(|pair| !said.contains(&pair.0.as_str()))
            .map(|(key, value)| format!("{key}={value}")),
    );
    words.join(" ")
}
