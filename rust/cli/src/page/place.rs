//! The place that is chosen: a square to download, files that were dropped, or some of each.

use super::fields::{FOR_DOWNLOADS, Fields, MORE, Pairs, Problem, beside};
use super::land::{self, Chosen, Land, Recipe};
use super::place_files::PlaceFiles;
use super::task::{Latest, next_version};
use crate::arguments::Addresses;
use crate::{Result, remote};
use imagemap_export::roles::Role;
use imagemap_fetch::FetchRequest;
use imagemap_model::earth::LatLon;
use imagemap_model::request::Request;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// A larger extract is of a region, in which the user still has to find the town.
const WIDEST_TOWN_KM: f64 = 6.0;
/// What else changes a download.
const DOWNLOADED_BY: [&str; 4] = ["scale", "size", "source", "year"];

/// The middle of the square.
#[derive(Clone, Deserialize, Serialize)]
pub struct Middle {
    lat: f64,
    lon: f64,
    label: Option<String>,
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

    pub fn go_to(&mut self, middle: Middle) {
        (self.middle, self.jump) = (Some(middle), next_version());
    }

    /// A square that has only been adjusted keeps its place's name.
    pub fn move_square(&mut self, mut middle: Middle, km: Option<f64>) -> Result<()> {
        if let Some(km) = km {
            self.fields.set("km", &km.to_string())?;
        }
        let degrees = self.km().parse().unwrap_or(0.0) / 111.0;
        let is_near = |old: &Middle| {
            (old.lat - middle.lat).hypot((old.lon - middle.lon) * middle.lat.to_radians().cos()) < degrees
        };
        middle.label = self.middle.take().filter(is_near).and_then(|old| old.label);
        self.middle = Some(middle);
        Ok(())
    }

    pub fn title(&self) -> Option<String> {
        let stem = |name: &String| name.split('.').next().map(String::from);
        let label = || self.middle.as_ref()?.label.as_ref()?.split(',').next().map(String::from);
        let file_name =
            || self.files.named(Role::Osm).chain(self.files.named(Role::Elevation)).next().and_then(stem);
        if self.files.elevation().is_some() { file_name() } else { label().or_else(file_name) }
    }

    fn has_osm_file(&self) -> bool {
        self.files.named(Role::Osm).next().is_some()
    }

    fn usual_km(&self) -> &'static str {
        imagemap_fetch::usual_km(self.has_streets())
    }

    fn has_streets(&self) -> bool {
        self.has_osm_file() || self.fields.get("osm") == Some("true")
    }

    fn km(&self) -> &str {
        self.fields.get("km").unwrap_or(self.usual_km())
    }

    fn options(&self) -> std::result::Result<Pairs, Problem> {
        self.fields.options(&["scale", "vscale", "decorate", "blend"])
    }

    /// What has to be downloaded, whether or not it has been.
    pub fn order(&self) -> std::result::Result<Option<Order>, Problem> {
        let mut options = self.options()?;
        let Some(Middle { lat, lon, .. }) = self.middle.as_ref().filter(|_| self.files.elevation().is_none())
        else {
            return Ok(None);
        };
        options.retain(|pair| DOWNLOADED_BY.contains(&pair.0.as_str()));
        options.push(("km".into(), self.km().into()));
        options.extend(self.files.options());
        options.extend(self.fields.pair("osm").filter(|_| self.has_streets() && !self.has_osm_file()));
        let side = |degrees: f64, [plus, minus]: [char; 2]| {
            format!("{:.6}{}", degrees.abs(), if degrees < 0.0 { minus } else { plus })
        };
        let order =
            Order { place: format!("{}, {}", side(*lat, ['N', 'S']), side(*lon, ['E', 'W'])), options };
        let field = self.fields.last_changed.filter(|key| ["scale", MORE].contains(key)).unwrap_or("km");
        order.fetch_request().map_err(beside(field))?;
        Ok(Some(order))
    }

    fn downloaded(&self, order: &Order) -> Option<&Download> {
        self.download.as_ref().filter(|download| download.order == *order)
    }

    pub fn missing(&self) -> Option<Order> {
        self.order().ok()?.filter(|order| self.downloaded(order).is_none())
    }

    pub fn chosen(&self) -> Chosen {
        let mut options = self.options()?;
        options.retain(|pair| !FOR_DOWNLOADS.contains(&pair.0.as_str()));
        options.extend(self.files.options());
        let downloaded = self.order()?.and_then(|order| Some(folder_in(&self.downloaded(&order)?.folder)));
        Ok(self.files.elevation().or(downloaded).map(|file| Recipe {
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
        let before = self.files.square();
        self.files.tick();
        if let Some((LatLon { lat, lon }, km)) = self.files.square().filter(|square| Some(*square) != before)
        {
            self.go_to(Middle { lat, lon, label: None });
            if km <= WIDEST_TOWN_KM {
                self.fields.typed.insert("km", format!("{:.1}", (km * 10.0).ceil().max(1.0) / 10.0));
            }
        }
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
            "km": self.km(),
            "usual": {
                "km": self.usual_km(),
                "scale": scale,
                "vscale": self.fields.get("scale").unwrap_or(&scale),
                "decorate": usual.decorate,
            },
            "extent": size.map(land::extent),
            "needs_download": self.missing().is_some(),
            "notes": order.as_ref().and_then(|order| self.downloaded(order)).map(|download| &download.notes),
            "query": self.query.as_ref().map(|query| &query.0),
            "is_searching": self.found.progress().is_some(),
            "found": self.found.value.as_deref(),
            "search_problem": self.found.problem,
            "files": self.files.state(),
            "has_elevation": self.files.elevation().is_some(),
            "has_osm_file": self.has_osm_file(),
        })
    }
}
