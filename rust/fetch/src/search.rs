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
/// Those of the public server, which refuses any other.
const LANGUAGES: [&str; 3] = ["de", "en", "fr"];
/// The values of `place` where people live.
const SETTLEMENTS: &str =
    "city town village hamlet municipality borough suburb quarter neighbourhood city_block square house";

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
    /// Whether it is a town, or something in one, such as a street or a school.
    pub(super) is_built_up: bool,
}

fn is_built_up(properties: &Value) -> bool {
    let [key, value, layer] =
        ["osm_key", "osm_value", "type"].map(|name| properties[name].as_str().unwrap_or_default());
    match key {
        "place" => SETTLEMENTS.split(' ').any(|kind| kind == value),
        "boundary" => value == "administrative" && matches!(layer, "city" | "district" | "locality"),
        "highway" => !matches!(value, "path" | "track" | "bridleway" | "trailhead"),
        "landuse" => value == "residential",
        "railway" => matches!(value, "station" | "halt"),
        "amenity" | "building" | "shop" | "office" => true,
        _ => false,
    }
}

/// Photon's `lang` for a code such as `de_AT.UTF-8`. One that it lacks gets each place's own name.
fn photon_language(code: &str) -> &'static str {
    match code.split(['_', '-', '.', ':', '@']).next().unwrap_or_default() {
        "" | "C" | "POSIX" => "en",
        language => LANGUAGES.into_iter().find(|known| *known == language).unwrap_or("default"),
    }
}

fn language(services: &Services) -> &'static str {
    let of_the_system = ["LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"].map(|name| std::env::var(name).ok());
    let mut codes = [services.language.clone()].into_iter().chain(of_the_system).flatten();
    photon_language(&codes.find(|code| !code.is_empty()).unwrap_or_default())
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
        Some(FoundPlace {
            name: parts.first()?.clone(),
            label: parts.join(", "),
            lat,
            lon,
            is_built_up: is_built_up(&feature["properties"]),
        })
    }

    pub(super) fn coordinates(&self) -> String {
        format!("{:.5},{:.5}", self.lat, self.lon)
    }
}

/// An error is only the cause, for the caller to put into a sentence.
pub fn ask(name: &str, services: &Services, progress: &Progress) -> Result<Vec<FoundPlace>> {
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
    let get = |language| {
        http.get(&services.search_address(name, MOST_PLACES, language).map_err(Trouble::Lasting)?, None, take)
    };
    let places = match get(Some(language(services))) {
        // Another server may have other languages.
        Err(Trouble::Refused(_)) => get(None),
        outcome => outcome,
    };
    places.map_err(Trouble::cause)?.ok_or_else(|| message!("there is no such service at its address"))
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
    let mut places = ask(name.trim(), services, progress).map_err(failure)?;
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

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn only_a_language_that_photon_has_is_asked_for() {
        assert_eq!(
            ["de_AT.UTF-8", "fr", "pt_BR", "C.UTF-8", "", "de&x=1"].map(photon_language),
            ["de", "fr", "default", "en", "en", "default"]
        );
    }

    #[test]
    fn towns_streets_and_schools_are_told_from_landscapes() {
        let judged = |tags: &str| {
            let [key, value, layer] = Vec::from_iter(tags.split(' '))[..] else { panic!("{tags}") };
            is_built_up(&json!({"osm_key": key, "osm_value": value, "type": layer}))
        };
        for tags in [
            "place town city",
            "highway residential street",
            "amenity school house",
            "boundary administrative city",
        ] {
            assert!(judged(tags), "{tags}");
        }
        for tags in [
            "natural peak house",
            "place island locality",
            "boundary administrative state",
            "highway path street",
        ] {
            assert!(!judged(tags), "{tags}");
        }
    }
}
