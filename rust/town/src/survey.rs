//! From an extract to a planned town, step by step.

use super::district::{self, Findings};
use super::ground::Ground;
use super::land_use::LandUse;
use super::layout::Layout;
use super::waters::Waters;
use super::ways::Network;
use super::{Kit, Scale, Town, design, geometry, measures};
use imagemap_base::files::Source;
use imagemap_base::message::{Message, Result, message};
use imagemap_base::progress::Progress;
use imagemap_formats::osm::{self, Extract};
use imagemap_hydrology::{Joined, Settings, Sketch, Wet};
use imagemap_model::earth::{Bearings, Bounds, Frame, LatLon, Plane};
use imagemap_model::gazetteer::Gazetteer;
use imagemap_model::request::Crop;
use imagemap_model::seam::Seam;
use imagemap_model::terrain::{TILE, TerrainSource, Window, tiles_along};
use rayon::prelude::*;
use std::path::Path;
use std::sync::Arc;

/// Under this many metres in a column, each road and building has so many columns that the map's size is limited.
const FINE_SCALE: f64 = 0.5;
const MOST_FINE_COLUMNS: f64 = 250e6;
/// Tiles along the side of a district, at most. A smaller one takes less memory, and spends more time on its margin.
const DISTRICT_TILES: i32 = 6;
/// Districts that are planned in parallel, at most. Each takes about 60 MB.
const DISTRICTS_AT_ONCE: usize = 4;

/// What a town's map covers where no crop is given.
pub fn crop_of(source: &Source, progress: &Progress) -> Result<Crop> {
    let Bounds { west, south, east, north } = osm::extent(source, progress)?;
    Ok(Crop::Box([west, south, east, north]))
}

pub struct TownSource {
    extract: Extract,
    name: String,
    about_measures: Option<Message>,
    map: Window,
    centre: LatLon,
    /// Set if the town extends a stored map.
    seam: Option<Arc<Seam>>,
    outlines: Option<Outlines>,
    pub(super) district_tiles: i32,
}

/// What is known before the land is.
struct Outlines {
    waters: Waters,
    network: Network,
    land_use: LandUse,
}

/// The middle of a map that can have a town.
pub fn centre_of(source: &Source, frame: Frame, size: (i32, i32)) -> Result<LatLon> {
    let Plane::Local(centre) = frame.plane else {
        return Err(message!(
            "Streets from @1 need elevation with a place on the Earth, and a small area. Add crs=EPSG:N, or crop with around=LAT,LON km=N.",
            source.name
        ));
    };
    if frame.scale < FINE_SCALE && Window::of_size(size).area() as f64 > MOST_FINE_COLUMNS {
        return Err(message!(
            "The map would be @1 × @2 nodes, and for streets at so fine a scale the limit is @3 million. Crop it to a town with around=LAT,LON km=N, or use a larger scale=.",
            size.0,
            size.1,
            MOST_FINE_COLUMNS / 1e6
        ));
    }
    Ok(centre)
}

impl TownSource {
    pub fn read(
        source: &Source,
        (frame, size): (Frame, (i32, i32)),
        seam: Option<Arc<Seam>>,
        progress: &Progress,
    ) -> Result<TownSource> {
        let centre = centre_of(source, frame, size)?;
        let (map, bearings) = (Window::of_size(size), Bearings::new(frame.plane));
        let area =
            frame.degrees(size).or(Bounds::around([(centre.lon, centre.lat)])).expect("it has the centre");
        let locate = |place: LatLon| {
            bearings.to_metres(place).map(|metres| frame.cell(metres)).map(|(x, y)| [x as f32, y as f32])
        };
        let mut extract = osm::read(source, area, (&locate, size), progress)?;
        if extract.features.is_empty() && seam.is_none() {
            return Err(message!(
                "@1 has nothing in this map's area, which is bbox=@2. Use an extract of the same place, or leave out the crop.",
                source.name,
                area.as_typed()
            ));
        }
        measures::check_length(&source.name, &extract.features, map, frame.scale)?;
        let about_measures = measures::drop_absurd(&mut extract.features);
        design::outline_landmarks(&mut extract.features, frame.scale as f32);
        let name = source.name.clone();
        Ok(TownSource {
            extract,
            name,
            about_measures,
            map,
            centre,
            seam,
            outlines: None,
            district_tiles: DISTRICT_TILES,
        })
    }

    /// As `water::solve`. The mapped water is kept for `build`, with what another core has worked out meanwhile.
    pub fn solve_water(
        &mut self,
        sketch: &mut Sketch,
        step: i32,
        settings: &Settings,
        kit: &Kit,
    ) -> Vec<Wet> {
        let (features, map, column) = (&self.extract.features[..], self.map, settings.column as f32);
        let on_land = || (Network::new(features, map, column, kit), LandUse::new(features, map, column, kit));
        let ((waters, others), (network, land_use)) =
            rayon::join(|| Waters::solve(features, map, (sketch, step), settings), on_land);
        self.outlines = Some(Outlines { waters, network, land_use });
        others
    }

    pub fn has_sea(&self) -> bool {
        self.outlines.as_ref().is_some_and(|outlines| outlines.waters.has_sea())
    }

    fn notes(name: &str, extract: &Extract, buildings: usize, metres: f64) -> Vec<Message> {
        // The sum of no lengths is minus zero.
        let km = format!("{:.1}", metres.abs() / 1e3);
        let built = match buildings {
            1 => message!("From @1: 1 building, and @2 km of roads, paths and railways.", name, km),
            _ => message!(
                "From @1: @2 buildings, and @3 km of roads, paths and railways.",
                name,
                buildings,
                km
            ),
        };
        let broken = (extract.broken_ways + extract.broken_areas > 0).then(|| {
            match extract.broken_ways + extract.broken_areas {
                1 => message!(
                    "A part of 1 line or area is missing from the file. What it has of that is built."
                ),
                count => message!(
                    "Parts of @1 lines or areas are missing from the file. What it has of them is built.",
                    count
                ),
            }
        });
        [built].into_iter().chain(broken).collect()
    }

    /// `has_classes` is whether the land has a cover of its own. `sea` is the sea's elevation, if there may be one.
    pub fn build(
        self,
        (land, has_classes): (Box<dyn TerrainSource>, bool),
        (kit, seed): (Kit, u64),
        (scale, sea): (Scale, Option<f32>),
        (scratch, progress): (&Path, &Progress),
    ) -> Result<(Town, Gazetteer, Vec<Message>)> {
        let TownSource { extract, name, about_measures, map, centre, seam, outlines, district_tiles } = self;
        let Outlines { mut waters, network, land_use } = outlines.expect("the water has been solved");
        seam.iter().for_each(|seam| waters.continue_from(seam, (scale.trim, scale.up), sea));
        let mut ground: Box<dyn TerrainSource> =
            Box::new(Ground { land, has_classes, waters, land_use, scale });
        if let Some(seam) = &seam {
            ground = Box::new(Joined::new(ground, seam.clone())?);
        }
        let town = Town::new(ground, scratch)?;
        let layout = Layout::new(
            (&extract.features, network),
            (town.ground.as_ref(), seam.as_deref()),
            (&kit, scale, (seed, centre)),
            progress,
        )?;

        let (districts, mut found) = (districts(map, district_tiles), Findings::default());
        let batches = districts.chunks(rayon::current_num_threads().min(DISTRICTS_AT_ONCE));
        for (number, batch) in batches.clone().enumerate() {
            progress.report(number as f64 / batches.len() as f64)?;
            for findings in batch
                .par_iter()
                .map(|&core| district::plan(&layout, core, &town))
                .collect::<Result<Vec<_>>>()?
            {
                found.buildings += findings.buildings;
                found.feet.extend(findings.feet);
                found.signs.extend(findings.signs);
                found.arrivals.extend(findings.arrivals);
            }
        }
        found.feet.sort_unstable();
        found.signs.sort_unstable();
        let signs = found
            .signs
            .into_iter()
            .map(|(label, spot)| (spot, layout.labels.all[label].on_sign().to_string()));
        let mut gazetteer =
            Gazetteer { signs: signs.collect(), streets: found.arrivals, ..Gazetteer::default() };
        found
            .feet
            .into_iter()
            .filter_map(|(label, feet)| layout.labels.all[label].entry(feet))
            .for_each(|entry| gazetteer.add(entry));

        let is_new = |vertex: usize| {
            seam.as_ref()
                .is_none_or(|seam| seam.distance(geometry::cell_at(layout.network.points[vertex])) > 0)
        };
        let edges = layout
            .network
            .edges
            .iter()
            .filter(|edge| is_new(edge.ends[0]) && !layout.network.ways[edge.way].is_outline);
        let metres = edges.map(|edge| f64::from(edge.length)).sum::<f64>() * scale.across;
        let mut notes = TownSource::notes(&name, &extract, found.buildings, metres);
        notes.extend(about_measures.into_iter().chain((layout.too_long > 0).then(|| {
            message!(
                "Buildings that would be over @1 nodes long were left out: @2 in all.",
                design::LONGEST,
                layout.too_long
            )
        })));
        drop(layout);
        // Freeing its many small parts takes a while, and nothing has to wait for that.
        rayon::spawn(move || drop(extract));
        Ok((town, gazetteer, notes))
    }
}

/// Cuts a map into districts of nearly one size, with at most so many tiles along a side.
fn districts(map: Window, most_tiles: i32) -> Vec<Window> {
    let spans = move |columns: i32| {
        let (tiles, count) = (tiles_along(columns), (tiles_along(columns) + most_tiles - 1) / most_tiles);
        (0..count)
            .map(move |number| [number, number + 1].map(|end| (tiles * end / count * TILE).min(columns)))
    };
    let row = |[top, bottom]: [i32; 2]| {
        spans(map.width).map(move |[left, right]| Window {
            left,
            top,
            width: right - left,
            height: bottom - top,
        })
    };
    spans(map.height).flat_map(row).collect()
}
