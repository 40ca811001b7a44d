//! Where a strip's files come from: they are the map's own, or are downloaded as its own were.

use crate::import::Import;
use imagemap_base::files;
use imagemap_base::message::{Result, message};
use imagemap_base::progress::Progress;
use imagemap_fetch::{self as fetch, FetchRequest, Services};
use imagemap_input::Context;
use imagemap_model::earth::Bounds;
use imagemap_model::map::Map;
use imagemap_model::request::Request;
use std::cell::RefCell;
use std::path::PathBuf;
use tempfile::TempDir;

/// The folder of a strip's downloads, in the scratch folder.
const FOLDER: &str = "the new land";
/// Columns by which a strip may reach beyond a fetched area, and still count as being in it.
const SLACK: f64 = 2.0;

/// What a download needs.
pub struct Downloading {
    pub services: Services,
    pub cache: PathBuf,
}

pub struct Sources {
    /// The map's own.
    pub request: Request,
    /// Set for a fetched folder: the options that it brings.
    fetched: Option<Vec<(String, String)>>,
    downloading: Downloading,
    /// The folders that strips have been downloaded to, which are read until the map is stored.
    downloads: RefCell<Vec<TempDir>>,
}

impl Sources {
    pub fn of(map: &Map, downloading: Downloading, context: &Context) -> Result<Sources> {
        let path = files::find(&map.source, &context.folders).map_err(|_| {
            message!(
                "\"@1\" was made from @2, which is no longer there. Put it back to extend the map.",
                map.name,
                map.source
            )
        })?;
        let mut request = Request::from_options(&map.source, &map.options, None)?;
        // The map has its marks, and their file may be gone.
        request.marks = None;
        request.typed.retain(|pair| pair.0 != "marks");
        Ok(Sources {
            request,
            fetched: fetch::options_of(&path.path, &map.source, &[]),
            downloading,
            downloads: RefCell::default(),
        })
    }

    /// Whether a fetched folder has all of an area.
    fn has(&self, fetched: &[(String, String)], area: Bounds, scale: f64) -> Result<bool> {
        let Some(crop) = Request::from_pairs(&self.request.file, fetched, None)?.crop()? else {
            return Ok(false);
        };
        let shared = crop.bounds().grown_by_metres(SLACK * scale).overlap(area);
        Ok(shared.is_some_and(|shared| {
            shared.metres().iter().zip(area.metres()).all(|(has, all)| has + SLACK * scale >= all)
        }))
    }

    /// The import of an area in degrees. `scale` is the metres in a column.
    pub fn import(
        &self,
        area: Option<Bounds>,
        scale: f64,
        context: &Context,
        progress: &Progress,
    ) -> Result<Import> {
        let mut context = context.clone();
        let (fetched, area) = match self.fetched.as_ref().zip(area) {
            Some((fetched, area)) if !self.has(fetched, area, scale)? => (fetched, area),
            _ => return Import::check(self.request.clone(), context),
        };
        // What the user has given in place of the folder's own files stays.
        let (brought, mut own): (Vec<_>, Vec<_>) = self.request.typed.iter().cloned().partition(|pair| {
            let path = |name: &str| files::find(name, &context.folders).ok().map(|source| source.path);
            let is_same = |(key, value): &(String, String)| {
                *key == pair.0
                    && (*value == pair.1 || path(value).is_some_and(|own| Some(own) == path(&pair.1)))
            };
            ["cover", "legend", "osm"].contains(&pair.0.as_str()) && fetched.iter().any(is_same)
        });
        own.retain(|pair| !["around", "km", "bbox"].contains(&pair.0.as_str()));
        let has = |pairs: &[(String, String)], key: &str| pairs.iter().any(|pair| pair.0 == key);
        let [west, east] = [area.west, area.east].map(|lon| imagemap_model::earth::unwrapped(lon, 0.0));
        let asked = [
            Some(("bbox", format!("{west},{},{east},{}", area.south, area.north))),
            Some(("scale", scale.to_string())),
            Some(("osm", has(&brought, "osm").to_string())),
            // The same land cover, so that the classes go on.
            fetched.contains(&("legend".into(), "worldcover".into())).then(|| ("source", "world".into())),
            // A map without any gets none.
            (!has(&brought, "cover")).then(|| ("cover", fetch::COVER.into())),
        ];
        let asked = Vec::from_iter(asked.into_iter().flatten().map(|(key, value)| (key.to_owned(), value)));
        let work = progress.temporaries.folder_in(&context.scratch)?;
        let Downloading { services, cache } = &self.downloading;
        let places = fetch::Places {
            folder: work.path().join(FOLDER),
            cache: cache.clone(),
            scratch: context.scratch.clone(),
        };
        let downloaded = fetch::run(&FetchRequest::new("", &asked, None)?, services, &places, progress)?;
        // Land without its cover could never get it later.
        downloaded.cover_failure.map_or(Ok(()), Err)?;
        context.folders.insert(0, work.path().into());
        self.downloads.borrow_mut().push(work);
        Import::check(Request::from_pairs(FOLDER, &own, None)?, context)
    }
}
