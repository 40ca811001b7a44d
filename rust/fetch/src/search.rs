//! Finds a place by its name, with Photon.

use super::Services;
use super::http::{Http, Trouble};
use imagemap_base::message::{Message, Result, message, plain};
use imagemap_base::progress::Progress;
use reqwest::blocking::Response;
use serde_json::Value;

const MOST_PLACES: usize = 5;
const MOST_BYTES: u64 = 1 << 20;
pub const LONGEST_NAME: usize = 200;

/// A place that a name may mean.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FoundPlace {
    /// Such as `Gardiner`.
    pub name: String,
    /// Such as `Gardiner, Park County, Montana, United States`.
    pub label: String,
    /// North.
    pub lat: f64,
    /// East.
    pub lon: f64,
}

impl FoundPlace {
    fn of(feature: &Value) -> Option<FoundPlace> {
        let [lon, lat] = [0, 1].map(|axis| feature["geometry"]["coordinates"][axis].as_f64());
        let (lat, lon) = lat.zip(lon).filter(|(lat, lon)| lat.abs() <= 90.0 && lon.abs() <= 180.0)?;
        let text = |key: &str| feature["properties"][key].as_str().map(|value| plain(value.trim()));
        let address = text("street")
            .map(|street| text("housenumber").map_or(street.clone(), |number| format!("{number} {street}")));
        let parts = [text("name"), address, text("city").or(text("county")), text("state"), text("country")];
        let mut parts: Vec<_> = parts.into_iter().flatten().filter(|part| !part.is_empty()).collect();
        parts.dedup();
        Some(FoundPlace { name: parts.first()?.clone(), label: parts.join(", "), lat, lon })
    }

    pub(super) fn coordinates(&self) -> String {
        format!("{:.5},{:.5}", self.lat, self.lon)
    }
}

/// Returns at least one place, the best match first.
pub fn search(name: &str, services: &Services, progress: &Progress) -> Result<Vec<FoundPlace>> {
    if name.trim().is_empty() || name.chars().count() > LONGEST_NAME {
        return Err(message!(
            "Type a place's name of up to @1 letters, as in: Gardiner, Montana",
            LONGEST_NAME
        ));
    }
    let failure = |cause: Message| {
        message!(
            "The search for \"@1\" has failed: @2. Try again later, or give the latitude and longitude, as in 41.17,-71.58.",
            name,
            cause
        )
    };
    let http = Http::new(services, progress)?;
    let take = |response: Response| {
        let mut bytes = Vec::new();
        http.receive(response, MOST_BYTES, &mut bytes)?;
        let reply: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        let features = reply["features"]
            .as_array()
            .ok_or_else(|| Trouble::Passing(message!("it sends no places"), None))?;
        Ok(Vec::from_iter(features.iter().filter_map(FoundPlace::of).take(MOST_PLACES)))
    };
    let address = services.search_address(name.trim(), MOST_PLACES).map_err(failure)?;
    let places = http.get(&address, None, take).map_err(|trouble| failure(trouble.cause()))?;
    let mut places = places.ok_or_else(|| failure(message!("there is no such service at its address")))?;
    places.dedup_by(|one, other| one.label == other.label);
    if places.is_empty() {
        return Err(message!(
            "No place is called \"@1\". Check the spelling, add its region or country, or give its latitude and longitude.",
            name
        ));
    }
    Ok(places)
}

/// Says which place was taken, and lists the other matches.
pub fn notes(places: &[FoundPlace]) -> Vec<Message> {
    let taken = message!("The place is @1, at @2.", places[0].label, places[0].coordinates());
    let rival = |place: &FoundPlace| message!("For @1, fetch @2 instead.", place.label, place.coordinates());
    [taken].into_iter().chain(places[1..].iter().map(rival)).collect()
}
