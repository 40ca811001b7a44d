//! The tags that bear on what is built. All others are dropped as they are read.

use super::element::Pairs;
use hashbrown::HashSet;
use imagemap_base::message::plain;
use imagemap_model::earth::FOOT;
use std::sync::{Arc, LazyLock};

static KEYS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    "addr:housenumber addr:street aeroway amenity area area:aeroway barrier basin bridge building building:colour
    building:levels building:levels:underground building:material building:min_level building:part covered
    crossing denomination diameter entrance footway height highway historic indoor intermittent landuse lanes
    layer leaf_type leisure lit location man_made material memorial min_height name natural office oneway parking
    place power railway religion roof:colour roof:height roof:levels roof:material roof:orientation roof:shape
    ruins service shelter shop sidewalk sport surface tourism tower:type tracktype tunnel type underground water
    waterway wetland width"
        .split_whitespace()
        .collect()
});

/// The keys that say what an area is, the most telling first.
const SUBJECTS: &str =
    "building building:part natural landuse leisure waterway amenity man_made aeroway area:aeroway
    highway railway place tourism historic";

/// OpenStreetMap's own limit, in characters.
const LONGEST_VALUE: usize = 255;

/// What a tag takes in memory beside its value: its key, and the allocator's share.
const TAG_BYTES: usize = 56;

/// An element and its feature share them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tags(Arc<[(&'static str, Box<str>)]>);

impl Tags {
    pub fn of(pairs: Pairs) -> Tags {
        let kept = |&(key, value): &(&str, &str)| {
            let key = *KEYS.get(key)?;
            let value = value.trim();
            let end = value.char_indices().nth(LONGEST_VALUE).map_or(value.len(), |beyond| beyond.0);
            Some((key, plain(&value[..end]).into()))
        };
        let kept = Vec::from_iter(pairs.iter().filter_map(kept));
        if kept.is_empty() { Tags::default() } else { Tags(kept.into()) }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The memory that the tags take.
    pub(super) fn bytes(&self) -> usize {
        self.0.iter().map(|tag| TAG_BYTES + tag.1.len()).sum()
    }

    pub fn remove(&mut self, key: &str) {
        self.0 = self.0.iter().filter(|tag| tag.0 != key).cloned().collect();
    }

    /// A tag's value, or an empty string if it is missing.
    #[inline]
    pub fn get(&self, key: &str) -> &str {
        debug_assert!(KEYS.contains(key), "{key} is not kept");
        self.0.iter().find(|tag| tag.0 == key).map_or("", |tag| &tag.1)
    }

    /// Whether a tag is present, and is not `no`.
    #[inline]
    pub fn has(&self, key: &str) -> bool {
        !matches!(self.get(key), "" | "no")
    }

    /// Whether its value is one of these words.
    #[inline]
    pub fn is(&self, key: &str, values: &str) -> bool {
        let tagged = self.get(key);
        !tagged.is_empty() && values.split_ascii_whitespace().any(|value| value == tagged)
    }

    /// The number that a value starts with, and what follows it.
    fn measure(&self, key: &str) -> Option<(f32, &str)> {
        let value = self.get(key);
        let end = value.find(|letter: char| !letter.is_ascii_digit() && !"-.,".contains(letter));
        // A spreadsheet writes a large number as 1E+06.
        let has_exponent = end.is_some_and(|end| end > 0 && value.parse::<f32>().is_ok());
        let (digits, rest) = value.split_at(end.filter(|_| !has_exponent).unwrap_or(value.len()));
        let number: f32 = digits.replace(',', ".").parse().ok().filter(|parsed: &f32| !parsed.is_nan())?;
        Some((number.clamp(f32::MIN, f32::MAX), rest.trim()))
    }

    pub fn number(&self, key: &str) -> Option<f32> {
        Some(self.measure(key)?.0)
    }

    /// Parses `12`, `12,5 m`, `40 ft` and `40'`. A length of zero gives `None`.
    pub fn metres(&self, key: &str) -> Option<f32> {
        let (number, unit) = self.measure(key).filter(|measure| measure.0 > 0.0)?;
        let is_feet = unit.starts_with('\'') || unit.starts_with("ft") || unit.starts_with("feet");
        Some(if is_feet { number * FOOT as f32 } else { number })
    }

    /// What kind of area it is, as far as the tags of a relation and of its ways must agree on that.
    pub(super) fn subject(&self) -> Option<(&str, &str)> {
        let key = SUBJECTS.split_whitespace().find(|key| self.has(key))?;
        Some((key, if key == "building" { "" } else { self.get(key) }))
    }

    /// Whether it is a building or a part, and says something that the others do not.
    pub(super) fn adds_a_building_to(&self, others: &Tags) -> bool {
        (self.has("building") || self.has("building:part"))
            && self.0.iter().any(|tag| !others.0.contains(tag))
    }

    /// Whether it is a line in its own right, which stays one when it also bounds an area.
    pub(super) fn is_of_a_line(&self) -> bool {
        ["highway", "railway", "barrier"].iter().any(|key| self.has(key))
            && !self.has("area")
            && !self.has("building")
            || self.is("natural", "coastline cliff tree_row")
            || self.is("waterway", "river stream canal ditch drain")
    }
}
