//! What every reader is given, and what it gives back.

#![deny(unsafe_code)]

pub mod hints;
pub mod interpreter;

use crate::interpreter::Interpreter;
use imagemap_base::files::{self, Source};
use imagemap_base::geometry::Area;
use imagemap_base::message::{Message, Result, plain};
use imagemap_drawing::Kind;
use imagemap_grid::Point;
use imagemap_model::gazetteer::Gazetteer;
use imagemap_model::map::Place;
use imagemap_model::request::{Request, Resolved};
use imagemap_model::seam::Seam;
use imagemap_model::terrain::TerrainSource;
use imagemap_scenery::legend::{Legend, LegendStack, Registry};
use std::path::PathBuf;
use std::sync::Arc;

/// What an import needs to know about the world.
#[derive(Clone)]
pub struct Context {
    pub edges: Area,
    pub water_level: i32,
    /// Where files are looked for, in order.
    pub folders: Vec<PathBuf>,
    pub scratch: PathBuf,
    pub registry: Registry,
    pub interpreter: Option<Interpreter>,
}

impl Context {
    /// The most columns that a map with this centre can have, each way.
    pub fn room_around(&self, (x, z): (i32, i32)) -> (i32, i32) {
        let Area { min, max } = self.edges;
        (2 * (x - min.x).min(max.x - x).max(1), 2 * (z - min.z).min(max.z - z).max(1))
    }
}

/// A source that is ready to import.
pub struct Reading {
    pub terrain: Box<dyn TerrainSource>,
    pub options: Resolved,
    /// What the user should know.
    pub notes: Vec<Message>,
    pub place: Option<Place>,
    pub legend: Arc<Legend>,
    pub gazetteer: Option<Gazetteer>,
}

/// The region that is read to extend a map: the last of its columns, and the new strip.
pub struct Extension {
    /// The map's own, with the region's corner.
    pub place: Place,
    pub size: (i32, i32),
    /// The elevation of the sea's surface, if there may be a sea.
    pub sea: Option<f32>,
    pub seam: Arc<Seam>,
}

/// What a request names, once it has been found.
pub struct Input {
    pub source: Source,
    pub cover: Option<Source>,
    pub osm: Option<Source>,
    pub marks: Option<Source>,
    pub legends: LegendStack,
    pub hints: Option<Source>,
    /// One more hint, at fractions of the map.
    pub spot: Option<(Point, Kind)>,
    /// Set if the files are read to extend a stored map.
    pub extension: Option<Extension>,
    /// Where all of them were looked for.
    pub folders: Vec<PathBuf>,
}

impl Input {
    /// As an option would name one of its files.
    pub fn name_of(&self, source: &Source) -> String {
        plain(&files::name_within(source, &self.folders))
    }

    pub fn find(request: &Request, context: &Context) -> Result<Input> {
        let find = |name: &String| files::find(name, &context.folders);
        let source = find(&request.file)?;
        Ok(Input {
            hints: match &request.hints {
                Some(named) => named.as_ref().map(find).transpose()?,
                None => hints::beside(&source, &context.folders).filter(|_| request.allows_a_drawing()),
            },
            spot: None,
            extension: None,
            folders: context.folders.clone(),
            source,
            cover: request.cover.as_ref().map(find).transpose()?,
            osm: request.osm.as_ref().map(find).transpose()?,
            marks: request.marks.as_ref().map(find).transpose()?,
            legends: context.registry.open(request.legend.as_deref())?,
        })
    }
}
