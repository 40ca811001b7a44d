//! The place that is chosen: a square to download, files that were dropped, or some of each.

use super::areas::{Areas, Middle, longer_side_km};
use super::fields::{FOR_DOWNLOADS, Fields, MORE, Pairs, Problem, beside};
use super::land::{self, Chosen, Land, Recipe};
use super::place_files::{self, PlaceFiles, UsedFiles};
use super::task::{Latest, next_version};
use crate::arguments::Addresses;
use crate::{Result, remote};
use imagemap_base::files::is_telling;
use imagemap_export::roles::{Cast, Role};
use imagemap_fetch::FetchRequest;
use imagemap_model::earth::{Bounds, LatLon};
use imagemap_model::request::Request;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// A larger extract is of a region, in which the user still has to find the town.
const WIDEST_TOWN_KM: f64 = 6.0;
/// What else changes a download.
const DOWNLOADED_BY: [&str; 4] = ["scale", "size", "source", "year"];

fn kilometres(typed: &str) -> imagemap_base::message::Result<f64> {
    let mut request = Request::default();
    request.set("km", typed, None)?;
    Ok(request.km.expect("it has just been set"))
}

/// As `fetch` takes it.
#[derive(Clone, PartialEq)]
pub struct Order {
    place: String,
    options: Pairs,
}

impl Order {
    pub fn fetch_request(&self) -> imagemap_base::message::Result<FetchRequest> {
        FetchRequest::new(&self.place, &self.options, None)
    }
}

pub struct Download {
    pub order: Order,
    pub folder: TempDir,
    pub notes: Vec<String>,
    /// Says that it has no land cover, if another try may bring some.
    pub shortfall: Option<String>,
}

/// Of a download, in its own temporary folder.
pub fn folder_in(parent: &TempDir) -> PathBuf {
    parent.path().join("downloaded data")
}

pub struct PlaceTab {
    pub fields: Fields,
    pub land: Land,
    pub files: PlaceFiles,
    pub download: Option<Download>,
    /// Of the world, once it has been typed. It goes when another place is chosen.
    pub name: Option<String>,
    /// Whether it was typed while a search was under way, and so is for what that finds.
    is_named_for_the_search: bool,
    /// Says that new files have put the earlier ones out.
    pub has_replaced_files: bool,
    /// With none, all of the files are built.
    middle: Option<Middle>,
    /// Changes when the map should show the square.
    jump: u64,
    /// The number tells a second try from the first.
    query: Option<(String, u64)>,
    found: Latest<(String, u64), Vec<Middle>>,
}

impl PlaceTab {
    pub fn new(folder: &Path) -> Result<PlaceTab> {
        Ok(PlaceTab {
            fields: Fields::new(&["km", "scale", "vscale", "osm", "decorate", "blend", MORE]),
            land: Land::default(),
            files: PlaceFiles::new(folder)?,
            download: None,
            name: None,
            is_named_for_the_search: false,
            has_replaced_files: false,
            middle: None,
            jump: 0,
            query: None,
            found: Latest::default(),
        })
    }

    /// Coordinates need no service.
    pub fn search(&mut self, text: &str) {
        (self.found, self.query) = (Latest::default(), None);
        match LatLon::parse(text) {
            Some(LatLon { lat, lon }) => self.go_to(Middle { lat, lon, label: None }),
            None if text.trim().is_empty() => {}
            None => self.query = Some((text.trim().into(), next_version())),
        }
    }

    pub fn is_searching(&self) -> bool {
        self.found.is_pending()
    }

    /// Whether a square there would only be this one, adjusted.
    fn is_same_place(&self, middle: &Middle) -> bool {
        let km = self.width().unwrap_or(0.0);
        self.middle.as_ref().is_some_and(|old| old.square(km).overlap(middle.square(km)).is_some())
    }

    fn put_square(&mut self, middle: Middle) {
        if !std::mem::take(&mut self.is_named_for_the_search)
            && self.middle.is_some()
            && !self.is_same_place(&middle)
        {
            self.name = None;
        }
        self.middle = Some(middle);
    }

    pub fn set_name(&mut self, name: String) {
        (self.name, self.is_named_for_the_search) = (Some(name), self.is_searching());
    }

    pub fn go_to(&mut self, middle: Middle) {
        self.put_square(middle);
        self.jump = next_version();
    }

    /// A square that has only been adjusted keeps its place's name.
    pub fn move_square(&mut self, mut middle: Middle, km: Option<f64>) -> Result<()> {
        if let Some(km) = km {
            self.fields.set("km", &km.to_string())?;
        }
        middle.label =
            self.middle.as_ref().filter(|_| self.is_same_place(&middle)).and_then(|old| old.label.clone());
        self.put_square(middle);
        Ok(())
    }

    pub fn crop(&mut self, is_wanted: bool) {
        match Areas::of(self.files.casts()).to_build().filter(|_| is_wanted) {
            Some(area) => self.go_to(Middle::of(area)),
            None => self.middle = None,
        }
    }

    pub fn remove_files(&mut self, name: Option<&str>) -> Result<()> {
        let is_unwanted = |cast: &Cast| name.is_none_or(|name| name == cast.name);
        let has_heights =
            self.files.casts().iter().any(|cast| cast.role == Ok(Role::Elevation) && !is_unwanted(cast));
        self.name.take_if(|_| !has_heights && self.middle.is_none());
        self.land = Land::default();
        self.files.remove(is_unwanted)
    }

    /// A square that has been chosen stays, if the files are of that place.
    pub fn add_files(&mut self, folder: &Path, casts: &[Cast]) -> Result<()> {
        let (new, (is_elsewhere, all)) = (Areas::of(casts), self.files.add(folder, casts)?);
        self.has_replaced_files = is_elsewhere;
        let mut roles = [Role::Elevation, Role::Osm].into_iter().filter(|&role| new.around(role).is_some());
        let misses =
            |square| roles.any(|role| all.with(Some(role)).all(|area| area.overlap(square).is_none()));
        if self.square().map_or(self.has_replaced_files, misses) {
            (self.middle, self.name, self.query) = (None, None, None);
            self.fields.typed.remove("km");
        }
        // Such a folder brings its own square, and heights with no place cannot be cropped.
        if place_files::is_fetched(casts.iter())
            || casts.iter().any(|cast| cast.role == Ok(Role::Elevation) && cast.area.is_none())
        {
            self.middle = None;
        } else if let Some(area) =
            all.to_build().filter(|_| all.around(Role::Osm).is_some() && new.to_build().is_some())
        {
            self.fit_square(area, all.around(Role::Elevation).is_some());
        }
        self.land = Land::default();
        Ok(())
    }

    /// To an extract. That of a town is built whole, and that of a region gets a square for the user to move.
    fn fit_square(&mut self, area: Bounds, has_heights: bool) {
        let (km, is_sized) = (longer_side_km(area), self.middle.is_some() && self.fields.get("km").is_some());
        if km <= WIDEST_TOWN_KM && !has_heights && !is_sized {
            let label = self.middle.take().and_then(|middle| middle.label);
            self.go_to(Middle { label, ..Middle::of(area) });
            self.fields.typed.insert("km", format!("{:.1}", (km * 10.0).ceil().max(1.0) / 10.0));
        } else if km > WIDEST_TOWN_KM && self.middle.is_none() {
            self.go_to(Middle::of(area));
        }
    }

    /// The width that it has by default depends on the files, so that is taken as the least.
    fn square(&self) -> Option<Bounds> {
        let km = self.fields.get("km").unwrap_or(imagemap_fetch::usual_km(true));
        Some(self.middle.as_ref()?.square(kilometres(km).unwrap_or(0.0)))
    }

    fn used(&self) -> UsedFiles<'_> {
        self.files.for_square(self.square())
    }

    pub fn title(&self) -> Option<String> {
        let label = self.middle.as_ref().and_then(|middle| middle.label.as_ref()?.split(',').next());
        let casts = [Role::Osm, Role::Elevation].map(|role| self.used().with(role)).concat();
        let mut stems = casts.iter().filter_map(|cast| cast.name.split('.').next());
        label.or_else(|| stems.find(|stem| is_telling(stem))).map(String::from)
    }

    fn has_osm_file(&self) -> bool {
        !self.used().with(Role::Osm).is_empty()
    }

    fn usual_km(&self) -> &'static str {
        imagemap_fetch::usual_km(self.has_streets())
    }

    fn has_streets(&self) -> bool {
        self.has_osm_file() || self.fields.get("osm") == Some("true") && self.used().elevation().is_none()
    }

    fn km(&self) -> &str {
        self.fields.get("km").unwrap_or(self.usual_km())
    }

    fn width(&self) -> std::result::Result<f64, Problem> {
        kilometres(self.km()).map_err(beside("km"))
    }

    fn options(&self) -> std::result::Result<Pairs, Problem> {
        self.fields.options(&["scale", "vscale", "decorate", "blend"])
    }

    /// What has to be downloaded, whether or not it has been.
    pub fn order(&self) -> std::result::Result<Option<Order>, Problem> {
        let mut options = self.options()?;
        let Some(middle) = self.middle.as_ref().filter(|_| self.used().elevation().is_none()) else {
            return Ok(None);
        };
        options.retain(|pair| DOWNLOADED_BY.contains(&pair.0.as_str()));
        options.push(("km".into(), self.width()?.to_string()));
        options.extend(self.used().options());
        options.extend(self.fields.pair("osm").filter(|_| self.has_streets() && !self.has_osm_file()));
        let order = Order { place: middle.as_typed(), options };
        let field = self.fields.last_changed.filter(|key| ["scale", MORE].contains(key)).unwrap_or("km");
        order.fetch_request().map_err(beside(field))?;
        Ok(Some(order))
    }

    fn downloaded(&self, order: &Order) -> Option<&Download> {
        self.download.as_ref().filter(|download| download.order == *order)
    }

    /// What has not been downloaded, or not all of it.
    pub fn missing(&self) -> Option<Order> {
        self.order()
            .ok()?
            .filter(|order| self.downloaded(order).is_none_or(|download| download.shortfall.is_some()))
    }

    /// Of the download that the land is from.
    pub fn shortfall(&self) -> Option<&String> {
        self.downloaded(&self.order().ok()??)?.shortfall.as_ref()
    }

    pub fn chosen(&self) -> Chosen {
        let mut options = self.options()?;
        options.retain(|pair| !FOR_DOWNLOADS.contains(&pair.0.as_str()));
        options.extend(self.used().options().into_iter().chain(self.used().marks()));
        if let Some(middle) = self.middle.as_ref().filter(|_| self.used().elevation().is_some()) {
            options.extend([("around".into(), middle.as_typed()), ("km".into(), self.width()?.to_string())]);
        }
        let downloaded = self.order()?.and_then(|order| Some(folder_in(&self.downloaded(&order)?.folder)));
        Ok(self.used().elevation().or(downloaded).map(|file| Recipe {
            file,
            options,
            version: self.files.version(),
        }))
    }

    pub fn problem(&self) -> Option<Problem> {
        self.chosen().err().or_else(|| self.land.problem(&self.fields))
    }

    pub fn tick(&mut self, addresses: &Addresses) {
        let (addresses, before) = (addresses.clone(), self.found.version);
        self.found.follow(self.query.clone(), move |(name, _), control| {
            let found = control.wait_for(remote::search(&name, &addresses)?)?.into_iter();
            Ok(found
                .map(|place| Middle { lat: place.lat, lon: place.lon, label: Some(place.label) })
                .collect())
        });
        let news = self.found.value.as_ref().filter(|_| self.found.version != before);
        if let Some(best) = news.and_then(|found| found.first()) {
            self.go_to(best.clone());
        }
        self.files.tick();
        if !self.files.is_pending() {
            self.land.follow(self.chosen());
        }
    }

    pub fn state(&self) -> Value {
        let order = self.order().ok().flatten();
        let size = order
            .as_ref()
            .and_then(|order| order.fetch_request().ok())
            .map(|fetch_request| fetch_request.size());
        let usual =
            Request::from_options("place", if self.has_streets() { "osm=file" } else { "cover=file" }, None)
                .unwrap_or_default();
        let scale = usual.scale.to_string();
        json!({
            "middle": self.middle,
            "jump": self.jump,
            "km": self.width().ok(),
            "shortfall": self.shortfall(),
            "has_replaced_files": self.has_replaced_files,
            "can_crop": Areas::of(self.files.casts()).around(Role::Elevation).is_some(),
            "usual": {
                "km": self.usual_km(),
                "scale": scale,
                "vscale": self.fields.get("scale").unwrap_or(&scale),
                "decorate": usual.for_kind(imagemap_model::request::MapKind::Place).decorate,
            },
            "extent": size.map(land::extent),
            "needs_download": self.missing().is_some(),
            "notes": order.as_ref().and_then(|order| self.downloaded(order)).map(|download| &download.notes),
            "query": self.query.as_ref().map(|query| &query.0),
            "is_searching": self.is_searching(),
            "found": self.found.value.as_deref(),
            "search_problem": self.found.problem,
            "files": self.used().state(),
            "has_elevation": self.used().elevation().is_some(),
            "has_osm_file": self.has_osm_file(),
        })
    }
}
