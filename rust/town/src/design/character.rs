//! What a building is used for, and the style that suits it there.

use super::density::{Density, Neighbourhood};
use super::landmarks::Landmark;
use super::part::{Rings, Usual};
use super::purpose;
use super::tagging::{bottom_of, is_open};
use crate::geometry;
use crate::index::Indexed;
use crate::kit::{Kit, Style};
use imagemap_base::rng::{self, Rng};
use imagemap_building::{Form, Purpose, STOREY};
use imagemap_formats::osm::{Feature, contains};
use imagemap_model::terrain::Window;

/// The storeys from which a building is a high-rise.
const HIGH_RISE: f32 = 6.5;
/// If this share of the roofs around is known to be flat, or to slope, so does one that is not known.
const MOST_ROOFS: f32 = 0.8;
/// A building of no known type that has more storeys is a block of flats.
const TALL_STOREYS: f32 = 3.5;
/// Square metres under which a building on the grounds of a school or a church is only an outbuilding.
const OUTBUILDING: f32 = 60.0;

pub struct Characters<'a, 'b> {
    kit: &'b Kit,
    density: &'b Density,
    /// Schools, churches and the like that are mapped as a point or as their grounds, shops, and pitches.
    amenities: Indexed<&'a Feature>,
    shops: Indexed<&'a Feature>,
    pitches: Indexed<&'a Feature>,
    seed: u64,
}

impl<'a, 'b> Characters<'a, 'b> {
    pub fn new(
        (features, map): (&'a [Feature], Window),
        kit: &'b Kit,
        density: &'b Density,
        seed: u64,
    ) -> Self {
        let index = |is_wanted: fn(&&Feature) -> bool| {
            let bounds = |feature: &&Feature| {
                geometry::bounds(feature.rings.iter().flatten().copied().chain(feature.point), 0.0)
            };
            let has_place = |feature: &&Feature| !feature.rings.is_empty() || feature.point.is_some();
            Indexed::new(map, features.iter().filter(has_place).filter(is_wanted).collect(), bounds)
        };
        Characters {
            kit,
            density,
            shops: index(|feature| feature.point.is_some() && purpose::is_shop(&feature.tags)),
            amenities: index(|feature| {
                !feature.tags.has("building") && purpose::of_amenity(&feature.tags).is_some()
            }),
            pitches: index(|feature| feature.tags.is("leisure", "pitch track") && !feature.rings.is_empty()),
            seed,
        }
    }

    /// The hole that makes a stadium open: its own, or else its largest pitch or track.
    pub fn stands(&self, Feature { tags, rings, .. }: &'a Feature) -> Option<Rings<'a>> {
        if !tags.is("building", "stadium") && !tags.is("leisure", "stadium")
            || tags.has("covered")
            || tags.has("indoor")
        {
            return None;
        } else if rings[1..].iter().any(|ring| contains(&rings[..1], ring[0])) {
            return Some(rings.into());
        }
        let is_open_air = |pitch: &&&Feature| !pitch.tags.has("covered") && !pitch.tags.has("indoor");
        let inside = self.pitches.within(geometry::bounds_of(rings)).filter(is_open_air);
        let holes = inside
            .map(|pitch| &pitch.rings[0])
            .filter(|ring| ring.iter().all(|&point| contains(rings, point)));
        let hole = holes.max_by_key(|ring| geometry::signed_area(ring).abs() as u32)?;
        Some(rings.iter().chain([hole]).cloned().collect())
    }

    /// Its purpose, and its trait if it has a look of its own.
    pub fn purpose(
        &self,
        Feature { tags, rings, .. }: &Feature,
        storeys: Option<f32>,
        area: f32,
        around: Neighbourhood,
    ) -> (Purpose, Option<&'static str>) {
        let is_there = |amenity: &&&Feature| match amenity.point {
            Some(point) => contains(rings, point),
            None => contains(&amenity.rings, geometry::middle(&rings[0])),
        };
        let amenity = (area > OUTBUILDING)
            .then(|| self.amenities.within(geometry::bounds_of(rings)).find(is_there))
            .flatten();
        let kind = purpose::kind_of(tags);
        let is_tall = storeys.is_some_and(|storeys| storeys > TALL_STOREYS);
        let purpose = purpose::of_type(tags, kind.map(|kind| kind.1))
            .or(is_open(tags).then_some(Purpose::Canopy))
            .or_else(|| purpose::of_amenity(&amenity?.tags))
            .unwrap_or_else(|| if is_tall { Purpose::Flats } else { purpose::guess(area, around) });
        let kind = kind.or_else(|| purpose::kind_of(&amenity?.tags));
        let fits =
            |&(word, own): &(&str, Purpose)| own == purpose || word == "fuel" && purpose == Purpose::Canopy;
        (purpose, kind.filter(fits).map(|kind| kind.0))
    }

    /// The building's style, and what it would be with none of its measures.
    pub fn usual(
        &self,
        Feature { id, tags, .. }: &Feature,
        (purpose, kind): (Purpose, Option<&'static str>),
        (area, storeys): (f32, Option<f32>),
        around: Neighbourhood,
    ) -> (&Style, Usual) {
        let mut rng = Rng::at(self.seed, rng::Purpose::Lot, (*id as i32, (id >> 32) as i32));
        let is_tall =
            storeys.unwrap_or_else(|| purpose::usual_storeys(purpose, area, around, None)) >= HIGH_RISE;
        let traits = purpose::traits(purpose)
            .iter()
            .copied()
            .chain(kind)
            .chain(is_tall.then_some("tall"))
            .chain(self.density.traits(around));
        let style = self.kit.style(&Vec::from_iter(traits), &mut rng);
        let by_style = style.storeys.clone().map(|storeys| rng.within(storeys) as f32);
        let is_guessed = kind.is_none() && purpose.has_storeys() && purpose != Purpose::Tower;
        let spread = if purpose == Purpose::Flats && around.storeys.is_some() {
            2.0 * rng.fraction() - 1.0
        } else {
            0.0
        };
        let storeys = match by_style.filter(|_| kind.is_some() && purpose != Purpose::Canopy) {
            Some(storeys) => storeys,
            None if purpose.has_storeys() => {
                (purpose::usual_storeys(purpose, area, around, by_style) + spread).round()
            }
            None => purpose::usual_storeys(purpose, area, around, by_style),
        };
        let form = match around.flat_roofs.filter(|_| is_guessed && !is_tall) {
            _ if tags.is("building", "garage garages bridge") || bottom_of(tags).is_some() => Form::Flat,
            Some(MOST_ROOFS..) if !around.is_old => Form::Flat,
            Some(share) if share <= 1.0 - MOST_ROOFS && style.form == Form::Flat && purpose.is_home() => {
                Form::Hipped
            }
            _ => style.form,
        };
        let landmark = Landmark::of(tags).filter(|landmark| landmark.purpose == purpose && kind.is_none());
        let walls = landmark.and_then(|landmark| self.kit.walls_of(landmark.walls));
        let usual = Usual {
            look: walls.map_or(style.look, |walls| style.look.with_walls(walls)),
            form,
            metres: landmark.map_or(storeys * STOREY as f32, |landmark| landmark.height),
            pitch: style.pitch,
            stretch: 1.0,
            has_storeys: purpose.has_storeys(),
        };
        (style, usual)
    }

    pub fn has_shop(
        &self,
        Feature { tags, rings, .. }: &Feature,
        (purpose, kind): (Purpose, Option<&str>),
    ) -> bool {
        let has_point = |shop: &&Feature| shop.point.is_some_and(|point| contains(rings, point));
        purpose.has_storeys()
            && (purpose == Purpose::Shop && kind != Some("station")
                || purpose::is_shop(tags)
                || self.shops.within(geometry::bounds_of(rings)).any(has_point))
    }
}
