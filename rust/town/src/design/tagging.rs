//! What a building's tags say, by the rules of OpenStreetMap's Simple 3D Buildings.
//!
//! `height` includes the roof, and `building:levels` does not. Both count from the ground, also for a part that starts
//! at `min_height` or `building:min_level`.

use super::landmarks::is_landmark;
use crate::kit::Offer;
use imagemap_building::Form;
use imagemap_formats::osm::{Feature, Tags};

/// Metres in a real storey, and in the highest building.
pub const LEVEL: f32 = 3.0;
pub const TALLEST: f32 = 900.0;
/// Metres of air under a building that is a bridge, where its tags do not say.
const UNDER_A_BRIDGE: f32 = 5.0;

pub fn layer_of(tags: &Tags) -> i32 {
    tags.number("layer").unwrap_or(0.0) as i32
}

/// A layer below zero only says what lies over what, as where a road runs on a roof.
fn is_underground(tags: &Tags) -> bool {
    let is_measured = storeys_of(tags).is_some();
    let is_car_park = tags.is("parking", "underground") && tags.is("building", "yes parking garage garages");
    let has_no_storeys = tags.number("building:levels").is_some_and(|levels| levels <= 0.0)
        && !is_measured
        && !is_open(tags)
        && tags.metres("roof:levels").or(tags.metres("roof:height")).is_none();
    tags.is("location", "underground")
        || tags.is("underground", "yes")
        || is_car_park
        || has_no_storeys
        || !is_measured
            && layer_of(tags) < 0
            && (tags.has("tunnel") || tags.has("building:levels:underground"))
}

pub fn is_building(Feature { tags, rings, .. }: &Feature) -> bool {
    !rings.is_empty()
        && (tags.has("building") || tags.has("building:part") || is_landmark(tags))
        && !is_underground(tags)
}

/// Whether it is only a part of some outline.
pub fn is_part(tags: &Tags) -> bool {
    tags.has("building:part") && !tags.has("building")
}

pub fn form_of(tags: &Tags) -> Option<Form> {
    Some(match tags.get("roof:shape") {
        "flat" => Form::Flat,
        "gabled" | "gambrel" | "saltbox" | "round" | "pitched" => Form::Gabled,
        "hipped" | "half-hipped" | "pyramidal" | "side_hipped" => Form::Hipped,
        "mansard" => Form::Mansard,
        "skillion" | "lean_to" => Form::Skillion,
        "dome" => Form::Dome,
        "onion" => Form::Onion,
        "cone" | "spire" => Form::Spire,
        _ => return None,
    })
}

/// Whether it is a roof with no walls.
pub fn is_open(tags: &Tags) -> bool {
    ["building", "building:part"].iter().any(|key| tags.is(key, "roof carport canopy"))
}

/// Metres of air under it.
pub fn bottom_of(tags: &Tags) -> Option<f32> {
    let is_bridge = ["building", "building:part"].iter().any(|key| tags.is(key, "bridge skyway skywalk"));
    let by_level = tags.metres("building:min_level").map(|levels| levels * LEVEL);
    let metres = tags.metres("min_height").or(by_level).or(is_bridge.then_some(UNDER_A_BRIDGE));
    metres.map(|metres| metres.min(TALLEST))
}

pub fn is_raised(tags: &Tags) -> bool {
    is_open(tags) || bottom_of(tags).is_some()
}

pub fn storeys_of(tags: &Tags) -> Option<f32> {
    tags.number("building:levels")
        .filter(|levels| *levels > 0.0)
        .or(tags.metres("height").map(|metres| metres / LEVEL))
}

/// Metres to its top, or to its eaves if only its storeys are known.
pub fn height_of(tags: &Tags) -> Option<f32> {
    tags.metres("height")
        .or(storeys_of(tags).map(|storeys| storeys * LEVEL))
        .map(|metres| metres.min(TALLEST))
}

/// The offer with one of these materials, or else the one that is nearest to the colour.
pub fn asked_for<T: Copy>(offers: &[Offer<T>], tags: &Tags, [material, colour]: [&str; 2]) -> Option<T> {
    let by_colour = || {
        let [red, green, blue, _] = csscolorparser::parse(tags.get(colour)).ok()?.to_rgba8();
        let unlike = |offer: &&Offer<T>| {
            offer
                .colour
                .iter()
                .zip([red, green, blue])
                .map(|(channel, other)| u32::from(channel.abs_diff(other)).pow(2))
                .sum::<u32>()
        };
        offers.iter().filter(|offer| !offer.words.starts_with("glass")).min_by_key(unlike)
    };
    offers.iter().find(|offer| tags.is(material, offer.words)).or_else(by_colour).map(|offer| offer.material)
}
