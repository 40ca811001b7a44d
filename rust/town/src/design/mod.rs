//! What each building is: its purpose, its style and its parts. That takes only the outlines, and no ground.

mod character;
mod density;
mod groups;
mod landmarks;
mod part;
pub mod purpose;
mod tagging;
mod towers;

pub use density::Density;
pub use groups::LONGEST;
pub use landmarks::{is_landmark, outline_landmarks};
pub use part::Part;
pub use tagging::{TALLEST, is_building};

use crate::geometry;
use crate::kit::Kit;
use crate::ways::Network;
use character::Characters;
use groups::{Group, share_inside};
use imagemap_building::{Form, LOW_STOREY, Look, Pitch, Purpose, Roof, STOREY};
use imagemap_formats::osm::{Feature, Point, Tags};
use imagemap_model::earth::LatLon;
use imagemap_model::terrain::Window;
use part::Usual;
use rayon::prelude::*;
use tagging::{LEVEL, bottom_of, form_of, height_of, is_open, is_part, is_raised, layer_of, storeys_of};
use towers::HIGHEST_NAVE;

/// The share of an outline that its parts must cover to be the whole building, and the points that are looked at for it.
const COVERED: f32 = 0.6;
const COVER_SAMPLES: usize = 200;
/// A part that has this share of its outline's height is what that height was given for.
const AS_TALL: f32 = 0.8;
/// Metres from which a pitched roof that is mapped as a part is taken to lie on walls, and not to be a porch.
const LOWEST_EAVES: f32 = 6.0;
/// Metres of height up to which a bridge goes over a building. It goes through a higher one.
const HIGHEST_UNDER_A_BRIDGE: f32 = 20.0;
/// The share of a deck's width under which a building counts. The width is mostly a guess, so not all of it does.
const UNDER_A_DECK: f32 = 0.6;
/// The fewest storeys in the front of an old town's house, unless it is known to have fewer.
const OLD_FRONT: i32 = 2;

pub struct Design<'a> {
    pub feature: usize,
    pub purpose: Purpose,
    /// Nodes in a storey.
    pub storey: i32,
    /// Nodes of wall that are to show where the ground is highest.
    pub uphill_front: Option<i32>,
    pub has_shop: bool,
    /// The class of the paving that reaches its walls, in a place that has no front gardens.
    pub forecourt: Option<u8>,
    pub layer: i32,
    pub outline: &'a [Vec<Point>],
    /// The box around the outline and all the parts.
    pub bounds: Window,
    /// The first is what is built where no other is. The rest are in the order of their bottoms, and then of their tops.
    pub parts: Vec<Part<'a>>,
    /// Whether the other parts are the whole building, so that the slivers beside them are only careless mapping.
    pub is_covered: bool,
    /// The edges of the bridges that must clear its roof.
    pub bridges: Vec<usize>,
}

struct Architect<'a, 'b> {
    features: &'a [Feature],
    network: &'b Network,
    kit: &'b Kit,
    density: &'b Density,
    characters: Characters<'a, 'b>,
    /// Metres in a column, and in the height of a node.
    column: f32,
    node: f32,
}

fn is_pitched(tags: &Tags) -> bool {
    form_of(tags).is_some_and(|form| form != Form::Flat)
}

/// Whether a raised part spans its outline from wall to wall, as no dome or spire does.
fn is_arch(part: &Feature, outline: &Feature) -> bool {
    let is_on_wall = |&corner: &Point| {
        outline
            .rings
            .iter()
            .flat_map(|ring| geometry::sides(ring))
            .any(|side| geometry::nearest(side, corner).0 <= 1.0)
    };
    bottom_of(&part.tags).is_some() && !is_pitched(&part.tags) && part.rings[0].iter().all(is_on_wall)
}

impl<'a> Architect<'a, '_> {
    /// The outline's height is that of its highest part. Gives the metres for what no part covers, if they are others.
    fn height_of_rest(
        outline @ Feature { tags, .. }: &Feature,
        parts: &[&Feature],
        is_covered: bool,
        usual: f32,
    ) -> Option<f32> {
        let whole = height_of(tags).filter(|_| !tags.has("building:part"))?;
        let grounded = parts.iter().filter(|part| !is_raised(&part.tags));
        let lowest = grounded.map(|part| height_of(&part.tags).unwrap_or(whole)).reduce(f32::min);
        // An arch starts low and may go right up, and says nothing of the rest.
        let is_spire = |part: &&&Feature| {
            is_part(&part.tags)
                && !is_arch(part, outline)
                && height_of(&part.tags).is_some_and(|top| (AS_TALL * whole..=whole + 1.0).contains(&top))
                && bottom_of(&part.tags).is_none_or(|bottom| 3.0 * bottom > whole)
        };
        match lowest.filter(|&lowest| is_covered || lowest < AS_TALL * whole) {
            Some(lowest) if is_covered => Some(lowest.min(whole)),
            lowest => {
                let spire = parts.iter().find(is_spire)?;
                bottom_of(&spire.tags)
                    .or(Some(lowest.unwrap_or(0.0).max(usual)).filter(|&metres| 2.0 * metres < whole))
            }
        }
    }

    fn design(&self, group: &Group) -> Design<'a> {
        let (feature @ Feature { tags, rings, .. }, kit, node) =
            (&self.features[group.outline], self.kit, self.node);
        let mapped = Vec::from_iter(group.parts.iter().map(|&part| &self.features[part]));
        let storeys =
            mapped.iter().chain([&feature]).filter_map(|part| storeys_of(&part.tags)).reduce(f32::max);
        let (area, stands) =
            (geometry::area(rings) * self.column * self.column, self.characters.stands(feature));
        let around = self.density.around(rings[0][0], area);
        let (purpose, kind) = if stands.is_some() {
            (Purpose::Stands, None)
        } else {
            self.characters.purpose(feature, storeys, area, around)
        };
        let (style, mut usual) = self.characters.usual(feature, (purpose, kind), (area, storeys), around);
        let levels = mapped
            .iter()
            .chain([&feature])
            .filter_map(|part| part.tags.number("building:levels"))
            .reduce(f32::max);
        usual.has_storeys |= levels >= Some(2.0) && matches!(purpose, Purpose::Hall | Purpose::Shed);
        // Parts must meet each other, and some of their heights may be in metres.
        if mapped.is_empty() && !is_raised(tags) {
            usual.stretch = STOREY as f32 / LEVEL;
        }

        let may_be_spanned = !is_raised(tags)
            && !tags.is("building", "train_station transportation")
            && storeys.is_none_or(|storeys| storeys * LEVEL <= HIGHEST_UNDER_A_BRIDGE);
        let mut bridges =
            if may_be_spanned { self.network.bridges_over(rings, UNDER_A_DECK) } else { Vec::new() };
        bridges.retain(|&edge| {
            Some(&self.network.ways[self.network.edges[edge].way])
                .is_some_and(|way| way.has_traffic() && way.layer > layer_of(tags))
        });
        if !bridges.is_empty() {
            usual = Usual { form: Form::Flat, metres: STOREY as f32, ..usual };
        }

        let walled =
            mapped.iter().copied().filter(|part| !is_open(&part.tags) || bottom_of(&part.tags).is_none());
        let has_walls = mapped.iter().any(|part| !is_open(&part.tags));
        let is_covered = has_walls
            && !tags.has("building:part")
            && share_inside(feature, walled, COVER_SAMPLES) >= COVERED;
        let lower = Architect::height_of_rest(feature, &mapped, is_covered, usual.metres);
        let mut rest = Part::new(
            (tags, rings.into()),
            Usual { metres: lower.unwrap_or(usual.metres), ..usual },
            lower.is_none(),
            kit,
            node,
        );
        if let Some(stands) = stands {
            let pitch =
                Pitch { rise: Some((rest.top() - LOW_STOREY).max(1) as f32), ..Pitch::of(usual.pitch) };
            rest.look.roofing = kit.stands;
            rest = Part {
                roof: Roof::new(Form::Stands, &stands, pitch),
                rings: stands,
                height: LOW_STOREY,
                ..rest
            };
        }
        let inherited = Usual {
            look: Look { chimney: None, ..rest.look },
            metres: height_of(tags).unwrap_or(usual.metres),
            ..usual
        };
        let is_all_roof = !mapped.is_empty()
            && !has_walls
            && share_inside(feature, mapped.iter().copied(), COVER_SAMPLES) >= COVERED;
        let part_of = |mapped: &&'a Feature| {
            // A guessed pitch would look odd on a tower or an overhang.
            let form =
                if is_raised(&mapped.tags) || height_of(&mapped.tags).is_some_and(|top| top > HIGHEST_NAVE) {
                    Form::Flat
                } else {
                    inherited.form
                };
            let mut part = Part::new(
                (&mapped.tags, (&mapped.rings).into()),
                Usual { form, ..inherited },
                true,
                kit,
                node,
            );
            let is_pillar = 4.0 * geometry::area(&mapped.rings) < geometry::area(rings);
            if rest.bottom > 0 && part.bottom == 0 && !is_pillar {
                (part.bottom, part.is_open) = (rest.bottom.min(part.height - 1), rest.is_open);
            }
            // A dome or a tower often starts where its outline ends, with no part mapped under it.
            let is_on_outline = match (bottom_of(&mapped.tags), height_of(tags)) {
                (None, _) => is_all_roof,
                (Some(bottom), _) if part.is_open && (bottom < LOWEST_EAVES || !is_pitched(&mapped.tags)) => {
                    is_all_roof
                }
                (Some(bottom), Some(whole)) if whole <= bottom + 1.0 => true,
                (Some(_), _) => {
                    is_all_roof || !is_covered && !is_arch(mapped, feature) && part.bottom + 1 >= rest.height
                }
            };
            part.bottom = if is_on_outline && rest.bottom == 0 { 0 } else { part.bottom };
            // A steeple can be climbed, though its church has no floors.
            part.has_storeys |= part.height as f32 > 2.0 * geometry::area(&mapped.rings).sqrt();
            part
        };
        let mut parts = Vec::from_iter(mapped.iter().map(part_of));
        if parts.is_empty()
            && rest.bottom == 0
            && bridges.is_empty()
            && (kind.is_some() || purpose != Purpose::PrayerHall)
        {
            parts = towers::of(&rest, style, kit, node);
        }
        parts.sort_by_key(|part| (part.bottom, part.top()));
        parts.reserve_exact(1);
        parts.insert(0, rest);
        let height = parts.iter().map(|part| part.height).fold(0, i32::max);
        // Low storeys are better than fewer than it is known to have, or than one that is nearly two.
        let wanted = levels.map_or(2, |levels| levels.min(1e4) as i32);
        let is_guessed = storeys.is_none() && mapped.is_empty() && bridges.is_empty() && !is_raised(tags);
        Design {
            feature: group.outline,
            purpose,
            storey: if (LOW_STOREY * wanted..STOREY * wanted).contains(&height) {
                LOW_STOREY
            } else {
                STOREY
            },
            uphill_front: (around.is_old && is_guessed && purpose.has_storeys())
                .then_some(OLD_FRONT * STOREY),
            has_shop: self.characters.has_shop(feature, (purpose, kind)),
            forecourt: match () {
                _ if purpose == Purpose::Shed => None,
                _ if around.is_old => Some(kit.class("setts")),
                _ => around.is_dense().then(|| kit.class("pavement")),
            },
            layer: layer_of(tags),
            outline: rings,
            bounds: parts
                .iter()
                .map(|part| geometry::bounds_of(&part.rings))
                .fold(geometry::bounds_of(rings), Window::joined),
            parts,
            is_covered,
            bridges,
        }
    }
}

/// The buildings, the largest first, how many were too long to be built, and their survey. `column` and `node` are in metres.
pub fn all<'a>(
    (features, map): (&'a [Feature], Window),
    (network, kit): (&Network, &Kit),
    (column, node): (f32, f32),
    (seed, centre): (u64, LatLon),
) -> (Vec<Design<'a>>, usize, Density) {
    let (groups, too_long) = groups::find(features, map);
    let outlines =
        groups.iter().map(|group| &features[group.outline]).filter(|feature| feature.tags.has("building"));
    let density = Density::of((outlines, map), network, column, centre);
    let characters = Characters::new((features, map), kit, &density, seed);
    let architect = Architect { features, network, kit, density: &density, characters, column, node };
    let designs = groups.par_iter().map(|group| architect.design(group)).collect();
    (designs, too_long, density)
}
