//! What a building is for, and how many storeys it has where neither its tags nor its style say.

use super::density::Neighbourhood;
use super::landmarks::Landmark;
use imagemap_building::Purpose;
use imagemap_formats::osm::Tags;

/// The fraction of the ground that buildings cover where houses get a third storey.
const TALL_HOUSE_DENSITY: f32 = 0.3;
/// Footprints in square metres, by which a building with no type is guessed.
const LARGEST_SHED: f32 = 45.0;
const LARGEST_OLD_TOWN_SHED: f32 = 16.0;
const LARGEST_TOWN_HOUSE: f32 = 130.0;
const LARGEST_COUNTRY_HOUSE: f32 = 550.0;
const LARGEST_BUNGALOW: f32 = 70.0;

const TYPES: [(&str, Purpose); 11] = [
    ("house detached semidetached_house terrace bungalow farm villa chalet", Purpose::House),
    ("apartments dormitory hotel", Purpose::Flats),
    ("office hospital", Purpose::Office),
    ("retail commercial supermarket civic public bridge", Purpose::Shop),
    ("church chapel cathedral", Purpose::Church),
    ("synagogue", Purpose::PrayerHall),
    ("school kindergarten college university", Purpose::School),
    ("shed garage garages hut cabin kiosk service toilets greenhouse", Purpose::Shed),
    ("barn stable cowshed farm_auxiliary", Purpose::Barn),
    (
        "industrial warehouse hangar manufacture sports_hall sports_centre stadium grandstand parking",
        Purpose::Hall,
    ),
    ("roof carport canopy", Purpose::Canopy),
];

/// Buildings that have a look of their own: a key, its values, the trait for the legend, and their purpose.
const KINDS: [(&str, &str, &str, Purpose); 15] = [
    ("historic", "city_gate tower", "gate", Purpose::Tower),
    ("building", "gatehouse", "gate", Purpose::Tower),
    ("tower:type", "defensive", "gate", Purpose::Tower),
    ("historic", "castle fort", "castle", Purpose::Flats),
    ("building", "castle", "castle", Purpose::Flats),
    ("amenity", "townhall", "town_hall", Purpose::Office),
    ("building", "townhall", "town_hall", Purpose::Office),
    ("building", "train_station", "station", Purpose::Shop),
    ("railway", "station", "station", Purpose::Shop),
    ("building", "mosque", "mosque", Purpose::PrayerHall),
    ("religion", "muslim", "mosque", Purpose::PrayerHall),
    ("building", "temple shrine pagoda", "temple", Purpose::PrayerHall),
    ("religion", "buddhist hindu shinto taoist", "temple", Purpose::PrayerHall),
    (
        "denomination",
        "orthodox russian_orthodox greek_orthodox serbian_orthodox romanian_orthodox",
        "orthodox",
        Purpose::Church,
    ),
    ("amenity", "fuel", "fuel", Purpose::Shop),
];

/// The trait and the purpose of a building that has a look of its own.
pub fn kind_of(tags: &Tags) -> Option<(&'static str, Purpose)> {
    // A school or a graveyard may have a religion too.
    let is_for_worship =
        tags.is("amenity", "place_of_worship") || tags.is("building", "church chapel cathedral");
    let fits = |&(key, values, ..): &(&str, &str, &str, Purpose)| {
        tags.is(key, values) && (is_for_worship || !matches!(key, "religion" | "denomination"))
    };
    KINDS.into_iter().find(fits).map(|kind| (kind.2, kind.3))
}

/// The purpose from the tags of a building, of a point in it, or of its grounds.
pub fn of_amenity(tags: &Tags) -> Option<Purpose> {
    let by_amenity = match tags.get("amenity") {
        "place_of_worship" => Some(Purpose::Church),
        "school" | "kindergarten" | "college" | "university" => Some(Purpose::School),
        _ => None,
    };
    kind_of(tags).map(|kind| kind.1).or(by_amenity)
}

/// `by_kind` is from `kind_of`.
pub fn of_type(tags: &Tags, by_kind: Option<Purpose>) -> Option<Purpose> {
    // A castle that is lived in may still be tagged as historic ruins.
    if tags.is("building", "ruins ruin collapsed")
        || tags.has("ruins")
        || tags.is("historic", "ruins") && tags.is("building", "yes")
    {
        return Some(Purpose::Ruin);
    }
    let by_type = TYPES.iter().find(|entry| tags.is("building", entry.0)).map(|entry| entry.1);
    let by_kind = by_kind.filter(|_| by_type != Some(Purpose::Canopy));
    by_kind.or(by_type).or(Landmark::of(tags).map(|landmark| landmark.purpose)).or_else(|| of_amenity(tags))
}

pub fn is_shop(tags: &Tags) -> bool {
    tags.has("shop")
        || tags.is("amenity", "restaurant cafe bar pub fast_food ice_cream bank pharmacy post_office")
}

/// `area` is in square metres.
pub fn guess(area: f32, around: Neighbourhood) -> Purpose {
    match area {
        LARGEST_OLD_TOWN_SHED..LARGEST_SHED if around.is_old => Purpose::House,
        ..LARGEST_SHED => Purpose::Shed,
        ..LARGEST_TOWN_HOUSE => Purpose::House,
        _ if around.is_urban() => Purpose::Flats,
        ..LARGEST_COUNTRY_HOUSE => Purpose::House,
        _ => Purpose::Hall,
    }
}

/// What a legend's `suits` calls it.
pub fn traits(purpose: Purpose) -> &'static [&'static str] {
    match purpose {
        Purpose::House => &["house"],
        Purpose::Flats => &["flats"],
        Purpose::Office => &["flats", "office"],
        Purpose::Shop => &["shop"],
        Purpose::Church | Purpose::PrayerHall => &["church"],
        Purpose::School => &["school"],
        Purpose::Shed => &["shed"],
        Purpose::Barn => &["shed", "barn"],
        Purpose::Hall => &["hall"],
        Purpose::Canopy | Purpose::Stands | Purpose::Ruin | Purpose::Tower | Purpose::Monument => &["tower"],
    }
}

/// Its neighbours' tags count first, and then its style.
pub fn usual_storeys(purpose: Purpose, area: f32, around: Neighbourhood, by_style: Option<f32>) -> f32 {
    let known = around.storeys.or(by_style);
    match purpose {
        Purpose::Shed | Purpose::Canopy if area < 120.0 => 1.0,
        Purpose::House if area < LARGEST_BUNGALOW && !around.is_urban() && !around.is_old => 1.0,
        Purpose::House => {
            known.unwrap_or(if around.density < TALL_HOUSE_DENSITY { 2.0 } else { 3.0 }).clamp(1.0, 4.0)
        }
        Purpose::Flats | Purpose::Office => {
            known.unwrap_or(2.0 + 7.0 * around.density.min(0.45)).clamp(2.0, 3.0 + area / 90.0).min(9.0)
        }
        Purpose::Canopy => 1.5,
        _ if let Some(storeys) = by_style => storeys,
        Purpose::Shop | Purpose::School if around.is_urban() => 3.0,
        Purpose::Church | Purpose::PrayerHall => (area.sqrt() / 7.0).clamp(2.0, 5.0),
        Purpose::Stands | Purpose::Monument => 3.0,
        Purpose::Tower => 4.0,
        Purpose::Shed | Purpose::Barn => 1.0,
        Purpose::Shop | Purpose::School | Purpose::Hall | Purpose::Ruin => 2.0,
    }
}
