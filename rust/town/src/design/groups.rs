//! Which outline each part of a building belongs to. The file seldom says, so it goes by what lies in what.

use super::tagging::{is_building, is_part, is_raised, storeys_of};
use crate::geometry;
use crate::index::Buckets;
use imagemap_formats::osm::{Feature, contains};
use imagemap_model::terrain::Window;
use rayon::prelude::*;

/// The most columns along a side of a building. The district that it reaches into has to hold all of it.
pub const LONGEST: i32 = 2048;
/// The share of its area that must lie in another outline, and the points at which that is looked at, roughly.
const INSIDE: f32 = 0.75;
const SAMPLES: usize = 40;
/// Columns along the side of a square of the index.
const BUCKET: i32 = 64;

/// A building, as numbers of features.
pub struct Group {
    pub outline: usize,
    pub parts: Vec<usize>,
}

/// The share of an area that lies in any of some others.
pub fn share_inside<'a>(
    feature: &Feature,
    others: impl Iterator<Item = &'a Feature> + Clone,
    samples: usize,
) -> f32 {
    let points = geometry::samples(&feature.rings, samples);
    points.iter().filter(|&&point| others.clone().any(|other| contains(&other.rings, point))).count() as f32
        / points.len() as f32
}

/// The buildings, the largest first, and how many were too long to be built.
pub fn find(features: &[Feature], map: Window) -> (Vec<Group>, usize) {
    let bounds = |number: usize| Some((number, geometry::bounds_of(&features[number].rings)));
    let all = (0..features.len()).filter(|&number| is_building(&features[number])).filter_map(bounds);
    let (mut order, long): (Vec<_>, Vec<_>) = all.partition(|(_, bounds)| {
        bounds.overlap(map).is_none_or(|shown| shown.width.max(shown.height) <= LONGEST)
    });
    order.sort_by_cached_key(|&(number, _)| {
        (is_part(&features[number].tags), -geometry::area(&features[number].rings) as i64)
    });
    let buckets = Buckets::new(map, BUCKET, order.iter().map(|entry| entry.1));
    let parent = |place: usize| {
        let (feature, bounds) = (&features[order[place].0], order[place].1);
        let other = |earlier: usize| &features[order[earlier].0];
        let holds = |&earlier: &usize| {
            // What stands under a deck or a canopy is a building of its own.
            (!is_raised(&other(earlier).tags) || is_part(&feature.tags) && !is_part(&other(earlier).tags))
                && order[earlier].1.overlap(bounds).is_some_and(|shared| 2 * shared.area() >= bounds.area())
                && share_inside(feature, [other(earlier)].into_iter(), SAMPLES) >= INSIDE
        };
        let earlier = buckets.in_order(bounds).into_iter().take_while(|&earlier| earlier < place);
        let mut fitting = earlier.filter(holds).peekable();
        let first = *fitting.peek()?;
        // A part that lies both in a tower and in the deck over it belongs to the one that is raised if it is.
        Some(
            fitting
                .find(|&earlier| {
                    !is_part(&other(earlier).tags)
                        && is_raised(&other(earlier).tags) == is_raised(&feature.tags)
                })
                .unwrap_or(first),
        )
    };
    let (mut groups, mut group_of) = (Vec::<Group>::new(), Vec::new());
    for (&(number, _), parent) in
        order.iter().zip((0..order.len()).into_par_iter().map(parent).collect::<Vec<_>>())
    {
        let (group, tags) = (parent.map_or(groups.len(), |parent| group_of[parent]), &features[number].tags);
        group_of.push(group);
        match groups.get_mut(group) {
            // An outline in another adds nothing, unless it has a height.
            Some(group) => {
                group.parts.extend((is_part(tags) || storeys_of(tags).is_some()).then_some(number))
            }
            None => groups.push(Group { outline: number, parts: Vec::new() }),
        }
    }
    (groups, long.len())
}
