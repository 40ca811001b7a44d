//! Places by their names, and with their streets and buildings.

use crate::base::background::Background;
use crate::base::message::Result;
use crate::export::workshop::Workshop;
use crate::source::fetch::{self, FetchRequest, Fetched, FoundPlace, OsmServices, Services};
use std::path::PathBuf;

impl Workshop {
    /// The places that a name may mean, the best first. It fails if there is none.
    pub fn search(
        &self,
        name: &str,
        services: &Services,
        osm: &OsmServices,
    ) -> Result<Background<Vec<FoundPlace>>> {
        let (name, services, osm) = (name.to_owned(), services.clone(), osm.clone());
        Background::start(move |progress| fetch::search(&name, (&services, &osm), progress))
    }

    /// As `fetch`, with other addresses than the public ones for a place's name and for `osm=true`.
    pub fn fetch_with(
        &self,
        wish: FetchRequest,
        services: Services,
        osm: &OsmServices,
        folder: PathBuf,
        cache: PathBuf,
    ) -> Result<Background<Fetched>> {
        fetch::start(
            wish,
            services,
            osm.clone(),
            fetch::Places { folder, cache, scratch: std::env::temp_dir() },
        )
    }
}
