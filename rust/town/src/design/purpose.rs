//! What a building is for, and how many storeys it has where its tags do not say.

use super::landmarks::Landmark;
use imagemap_formats::osm::Tags;

/// Fractions of the ground that buildings cover: where a town begins, and where houses get a third storey.
const URBAN_DENSITY: f32 = 0.24;
const TALL_HOUSE_DENSITY: f32 = 0.3;
/// The mean number of storeys from which a neighbourhood is urban.
const URBAN_STOREYS: f32 = 3.5;
/// Footprints in square metres, by which a building with no type is guessed.
const LARGEST_SHED: f32 = 45.0;
const LARGEST_TOWN_HOUSE: f32 = 130.0;
const LARGEST_COUNTRY_HOUSE: f32 = 550.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    House,
    Flats,
    Shop,
    Church,
    School,
    Shed,
    Hall,
    /// A roof on posts.
    Canopy,
    /// A stadium that is open over its pitch.
    Stands,
    /// Walls with no roof.
    Ruin,
    /// A tower that can be climbed.
    Tower,
    /// A chimney, a tank or the like, which has no inside.
    Monument,
}

/// What is known of the buildings around one.
#[derive(Clone, Copy, Default)]
pub struct Neighbourhood {
    /// The fraction of the ground that they cover.
    pub density: f32,
    /// The mean number of storeys, among the buildings that are tagged with one.
    pub storeys: Option<f32>,
}

const TYPES: [(&str, Purpose); 9] = [
    ("house detached semidetached_house terrace bungalow farm villa chalet", Purpose::House),
    ("apartments dormitory hotel office hospital", Purpose::Flats),
    ("retail commercial supermarket train_station civic public", Purpose::Shop),
    ("church chapel cathedral mosque synagogue temple", Purpose::Church),
    ("school kindergarten college university", Purpose::School),
    (
        "shed garage garages hut cabin kiosk service toilets barn stable cowshed farm_auxiliary greenhouse",
        Purpose::Shed,
    ),
    (
        "industrial warehouse hangar manufacture sports_hall sports_centre stadium grandstand parking",
        Purpose::Hall,
    ),
    ("roof carport canopy", Purpose::Canopy),
    ("bridge", Purpose::Shop),
];

impl Purpose {
    /// The purpose from the tags of a building, of a point in it, or of its grounds.
    pub fn of_amenity(tags: &Tags) -> Option<Purpose> {
        match tags.get("amenity") {
            "place_of_worship" => Some(Purpose::Church),
            "school" | "kindergarten" | "college" | "university" => Some(Purpose::School),
            _ => None,
        }
    }

    pub fn of_type(tags: &Tags) -> Option<Purpose> {
        // A castle that is lived in may still be tagged as historic ruins.
        if tags.is("building", "ruins ruin collapsed")
            || tags.has("ruins")
            || tags.is("historic", "ruins") && tags.is("building", "yes")
        {
            return Some(Purpose::Ruin);
        }
        let by_type = TYPES.iter().find(|entry| tags.is("building", entry.0)).map(|entry| entry.1);
        by_type.or(Landmark::of(tags).map(|landmark| landmark.purpose)).or(Purpose::of_amenity(tags))
    }

    /// `area` is in square metres.
    pub fn guess(area: f32, around: Neighbourhood) -> Purpose {
        let is_urban =
            around.storeys.map_or(around.density > URBAN_DENSITY, |storeys| storeys >= URBAN_STOREYS);
        match area {
            ..LARGEST_SHED => Purpose::Shed,
            ..LARGEST_TOWN_HOUSE => Purpose::House,
            _ if is_urban => Purpose::Flats,
            ..LARGEST_COUNTRY_HOUSE => Purpose::House,
            _ => Purpose::Hall,
        }
    }

    /// The name of its class in the legend.
    pub fn class(self) -> &'static str {
        [
            "house", "flats", "shop", "church", "school", "shed", "hall", "hall", "hall", "church", "church",
            "hall",
        ][self as usize]
    }

    /// Whether it has floors above the ground.
    pub fn has_storeys(self) -> bool {
        matches!(self, Purpose::House | Purpose::Flats | Purpose::Shop | Purpose::School | Purpose::Tower)
    }

    pub fn usual_storeys(self, area: f32, around: Neighbourhood) -> f32 {
        let by_density = 2.0 + 9.0 * around.density.min(0.45);
        match self {
            Purpose::Shed | Purpose::Canopy if area < 120.0 => 1.0,
            Purpose::House if area < 70.0 && around.density < URBAN_DENSITY => 1.0,
            Purpose::House => around
                .storeys
                .unwrap_or(if around.density < TALL_HOUSE_DENSITY { 2.0 } else { 3.0 })
                .clamp(2.0, 3.0),
            Purpose::Flats => around.storeys.unwrap_or(by_density).clamp(3.0, 3.0 + area / 90.0).min(9.0),
            Purpose::Shop | Purpose::School if around.density < 0.2 => 2.0,
            Purpose::Shop | Purpose::School => 3.0,
            Purpose::Church => (area.sqrt() / 6.0).clamp(2.0, 6.0),
            Purpose::Shed | Purpose::Canopy | Purpose::Hall | Purpose::Ruin => 2.0,
            Purpose::Stands | Purpose::Tower | Purpose::Monument => 4.0,
        }
    }
}
