//! Tells the areas that are tagged like ways from the ways themselves.

use imagemap_formats::osm::{Feature, Tags};

/// Whether it is a runway or a taxiway that is mapped as an area. A taxiway that is closed may be a loop.
pub fn is_airfield(Feature { tags, rings, .. }: &Feature) -> bool {
    let is_area = tags.has("area") || tags.is("type", "multipolygon");
    !rings.is_empty()
        && (tags.is("aeroway", "runway")
            || tags.is("aeroway", "taxiway") && is_area
            || tags.has("area:aeroway"))
}

pub fn has_setts(tags: &Tags) -> bool {
    tags.is("surface", "sett cobblestone unhewn_cobblestone")
}

pub fn is_square(tags: &Tags) -> bool {
    let is_area = tags.has("area") || tags.is("type", "multipolygon");
    tags.has("highway") && is_area || tags.is("place", "square")
}
