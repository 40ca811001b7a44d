//! From an extract to a planned town, step by step.

use super::access::Access;
use super::buildings::{self, Buildings};
use super::furniture::{self, Furniture};
use super::ground::Ground;
use super::land_use::LandUse;
use super::names::Names;
use super::site::Site;
use super::surfaces::{self, Surfaces};
use super::waters::Waters;
use super::ways::{Edge, Network};
use super::{Kit, Scale, Town, earthworks, geometry, measures, profile, rooms};
use imagemap_base::files::Source;
use imagemap_base::message::{Message, Result, message};
use imagemap_base::progress::Progress;
use imagemap_formats::osm::{self, Extract, Feature};
use imagemap_hydrology::{Settings, Sketch, Wet};
use imagemap_model::earth::{Bearings, Bounds, Frame, LatLon, Plane, unwrapped};
use imagemap_model::gazetteer::Gazetteer;
use imagemap_model::request::Crop;
use imagemap_model::terrain::{TerrainSource, Window};

const MOST_COLUMNS: f64 = 250e6;
/// Metres of connected ways that are taken to lead somewhere.
const THROUGH: f32 = 400.0;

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
    outlines: Option<Outlines>,
}

/// What is known before the land is.
struct Outlines {
    waters: Waters,
    network: Network,
    /// By vertex of the network.
    is_through: Vec<bool>,
    land_use: LandUse,
    /// It has no ground yet, so the buildings lie on it as if the map had no gaps.
    site: Site,
    buildings: Buildings,
    /// The vertical scale that the buildings were laid for. The land may yet turn out to need another.
    vscale: f64,
    surfaces: Surfaces,
}

/// The middle of a map that can have a town.
pub fn centre_of(source: &Source, frame: Frame, size: (i32, i32)) -> Result<LatLon> {
    let Plane::Local(centre) = frame.plane else {
        return Err(message!(
            "Streets from @1 need elevation with a place on the Earth, and a small area. Add crs=EPSG:N, or crop with around=LAT,LON km=N.",
            source.name
        ));
    };
    if Window::of_size(size).area() as f64 > MOST_COLUMNS {
        return Err(message!(
            "The map would be @1 × @2 nodes, and with osm= the limit is @3 million. Crop it to a town with around=LAT,LON km=N, or use a larger scale=.",
            size.0,
            size.1,
            MOST_COLUMNS / 1e6
        ));
    }
    Ok(centre)
}

impl TownSource {
    pub fn read(source: &Source, frame: Frame, size: (i32, i32), progress: &Progress) -> Result<TownSource> {
        let centre = centre_of(source, frame, size)?;
        let (map, bearings) = (Window::of_size(size), Bearings::new(frame.plane));
        let corners = Window { left: 0, top: 0, width: 3, height: 3 }.cells().filter_map(|(across, down)| {
            let corner = bearings.to_degrees(
                frame.metres((f64::from(across * size.0) / 2.0, f64::from(down * size.1) / 2.0)),
            )?;
            Some((unwrapped(corner.lon, centre.lon), corner.lat))
        });
        let area = Bounds::around(corners.chain([(centre.lon, centre.lat)])).expect("it has the centre");
        let locate = |place: LatLon| {
            bearings.to_metres(place).map(|metres| frame.cell(metres)).map(|(x, y)| [x as f32, y as f32])
        };
        let mut extract = osm::read(source, area, (&locate, size), progress)?;
        if extract.features.is_empty() {
            return Err(message!(
                "@1 has nothing in this map's area, which is bbox=@2. Use an extract of the same place, or leave out the crop.",
                source.name,
                area.as_typed()
            ));
        }
        measures::check_length(&source.name, &extract.features, map, frame.scale)?;
        let about_measures = measures::drop_absurd(&mut extract.features);
        Ok(TownSource { extract, name: source.name.clone(), about_measures, map, outlines: None })
    }

    /// As `water::solve`. The mapped water is kept for `build`, with what another core has worked out meanwhile.
    pub fn solve_water(
        &mut self,
        sketch: &mut Sketch,
        step: i32,
        settings: &Settings,
        (kit, vscale, seed): (&Kit, f64, u64),
    ) -> Result<Vec<Wet>> {
        let (features, map, column) = (&self.extract.features[..], self.map, settings.column as f32);
        let on_land = || -> Result<_> {
            let network = Network::new(features, map, column, kit);
            let road = |edge: &Edge| geometry::bounds(network.segment(edge), network.ways[edge.way].radius);
            let boxes = network
                .edges
                .iter()
                .map(road)
                .chain(features.iter().flat_map(|feature| boxes_of(feature, map)));
            let mut site = Site::blank(map, boxes)?;
            let buildings = Buildings::lay(features, &mut site, kit, (column, vscale as f32), seed);
            Ok((Surfaces::blank(&site), site, buildings, network.through_vertices(THROUGH / column), network))
        };
        let in_water =
            || (Waters::solve(features, map, (sketch, step), settings), LandUse::new(features, map, kit));
        let (((waters, others), land_use), on_land) = rayon::join(in_water, on_land);
        let (surfaces, site, buildings, is_through, network) = on_land?;
        self.outlines =
            Some(Outlines { waters, network, is_through, land_use, site, buildings, vscale, surfaces });
        Ok(others)
    }

    pub fn has_sea(&self) -> bool {
        self.outlines.as_ref().is_some_and(|outlines| outlines.waters.has_sea())
    }

    fn notes(name: &str, extract: &Extract, buildings: usize, metres: f32) -> Vec<Message> {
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
            message!(
                "Parts of @1 lines and @2 areas are missing from the file. What it has of them is built.",
                extract.broken_ways,
                extract.broken_areas
            )
        });
        [built].into_iter().chain(broken).collect()
    }

    pub fn build(
        self,
        (land, has_classes): (Box<dyn TerrainSource>, bool),
        kit: Kit,
        (scale, seed): (Scale, u64),
        progress: &Progress,
    ) -> Result<(Town, Gazetteer, Vec<Message>)> {
        let (TownSource { extract, name, about_measures, outlines, .. }, column) =
            (self, scale.across as f32);
        let Outlines { waters, network, is_through, land_use, mut site, mut buildings, vscale, mut surfaces } =
            outlines.expect("the water has been solved");
        let (features, ground) =
            (&extract.features[..], Ground { land, has_classes, waters, land_use, scale });
        if !site.load_ground(&ground, progress)? || vscale != scale.up {
            buildings.take_up(&mut site);
            buildings = Buildings::lay(features, &mut site, &kit, (column, scale.up as f32), seed);
        }

        earthworks::level_pitches(features, &mut site);
        let heights = profile::heights(&network, &site);
        surfaces.lay(&network, &heights, &is_through, &site, &kit);
        surfaces.deck_water(features, &site, &kit);
        earthworks::build(&mut surfaces, &mut site);
        progress.report(1.0)?;
        let rooms = Access { site: &mut site, surfaces: &mut surfaces, buildings: &mut buildings, kit: &kit }
            .open_doors(features);
        rooms::raise(&mut buildings, &rooms, &surfaces, &mut site);
        rooms::add_ladders(&buildings, &rooms, &mut site);
        progress.report(1.0)?;

        let mut furniture = Furniture::default();
        furniture.add_barriers(features, &mut site, &kit, column);
        furniture.add_trees(features, &mut site, &kit, (column, seed));
        let mut names = Names {
            features,
            site: &mut site,
            surfaces: &surfaces,
            buildings: &buildings,
            furniture: &mut furniture,
            kit: &kit,
            gazetteer: Gazetteer::default(),
        };
        names.add_streets(&network, &heights);
        names.add_places();
        let gazetteer = Gazetteer { streets: names.arrivals(), ..names.gazetteer };
        furniture.finish(&mut site);
        let mut notes = TownSource::notes(
            &name,
            &extract,
            buildings.all.len(),
            network.edges.iter().map(|edge| edge.length * column).sum(),
        );
        notes.extend(about_measures);
        // Freeing its many small parts takes a while, and nothing has to wait for that.
        rayon::spawn(move || drop(extract));
        Ok((Town { ground, site, surfaces, buildings, rooms, furniture, kit }, gazetteer, notes))
    }
}

/// The boxes in which a feature that is not a way has something built.
fn boxes_of(feature @ Feature { tags, .. }: &Feature, map: Window) -> Vec<Window> {
    if buildings::is_building(feature) || tags.is("leisure", "pitch") || surfaces::has_deck(feature) {
        feature.rings.iter().map(|ring| geometry::bounds(ring.iter().copied(), 0.0)).collect()
    } else if furniture::is_barrier(tags) || furniture::is_tree(tags) {
        let pieces = geometry::short_pieces(geometry::segments(&feature.lines), map)
            .chain(feature.point.map(|point| [point; 2]));
        pieces.map(|piece| geometry::bounds(piece, 0.0)).collect()
    } else {
        Vec::new()
    }
}
