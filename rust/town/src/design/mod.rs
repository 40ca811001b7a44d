//! What each building is: its purpose, its style and its parts. That takes only the outlines, and no ground.

mod density;
mod groups;
mod landmarks;
mod part;
mod purpose;
mod roof;
mod tagging;

pub use groups::LONGEST;
pub use landmarks::{is_landmark, outline_landmarks};
pub use part::Part;
pub use purpose::Purpose;
pub use roof::{Form, Roof};
pub use tagging::is_building;

use crate::geometry;
use crate::index::Indexed;
use crate::kit::Kit;
use crate::ways::Network;
use density::Density;
use groups::{Group, share_inside};
use imagemap_base::rng::{self, Rng};
use imagemap_formats::osm::{Feature, Point, Tags, contains};
use imagemap_model::terrain::Window;
use landmarks::Landmark;
use part::{Rings, Usual};
use rayon::prelude::*;
use tagging::{bottom_of, height_of, is_open, is_part, is_raised, layer_of, storeys_of};

/// Nodes in a storey: a floor, and room to stand. It is also the metres in a real storey.
pub const STOREY: i32 = 3;
/// In metres.
pub const TALLEST: f32 = 900.0;
/// A building of no known type that has more storeys is a block of flats.
const TALL_STOREYS: f32 = 3.5;
/// Square metres under which a building on the grounds of a school or a church is only an outbuilding.
const OUTBUILDING: f32 = 60.0;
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
/// The least columns in a church that gets a tower, and the most metres to the eaves that its height goes by.
const SMALLEST_CHURCH: f32 = 40.0;
const HIGHEST_NAVE: f32 = 25.0;
/// Points of a church among which its western end is looked for, roughly.
const NAVE_SAMPLES: usize = 2000;

pub struct Design<'a> {
    pub feature: usize,
    pub purpose: Purpose,
    /// Whether it has floors above the ground.
    pub has_storeys: bool,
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
    density: Density,
    /// Schools and churches that are mapped as a point or as their grounds, and pitches.
    amenities: Indexed<&'a Feature>,
    pitches: Indexed<&'a Feature>,
    /// Metres in a column, and in the height of a node.
    column: f32,
    node: f32,
    seed: u64,
}

fn is_pitched(tags: &Tags) -> bool {
    Form::of(tags).is_some_and(|form| form != Form::Flat)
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
    /// The hole that makes a stadium open: its own, or else its largest pitch or track.
    fn stands(&self, Feature { tags, rings, .. }: &'a Feature) -> Option<Rings<'a>> {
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

    fn purpose(
        &self,
        feature @ Feature { tags, rings, .. }: &Feature,
        storeys: Option<f32>,
        area: f32,
    ) -> Purpose {
        let amenity = || {
            let is_there = |amenity: &&&Feature| match amenity.point {
                Some(point) => contains(rings, point),
                None => contains(&amenity.rings, geometry::middle(&rings[0])),
            };
            let found = self.amenities.within(geometry::bounds_of(rings)).find(is_there);
            Purpose::of_amenity(&found.filter(|_| area > OUTBUILDING)?.tags)
        };
        let is_tall = storeys.is_some_and(|storeys| storeys > TALL_STOREYS);
        let guess =
            || if is_tall { Purpose::Flats } else { Purpose::guess(area, self.density.around(feature)) };
        Purpose::of_type(tags)
            .or(is_open(tags).then_some(Purpose::Canopy))
            .or_else(amenity)
            .unwrap_or_else(guess)
    }

    /// What the building would be with none of its measures.
    fn usual(
        &self,
        feature @ Feature { id, tags, rings, .. }: &Feature,
        purpose: Purpose,
        area: f32,
    ) -> Usual {
        let mut rng = Rng::at(self.seed, rng::Purpose::Lot, (*id as i32, (id >> 32) as i32));
        let (mut style, storeys) = (
            self.kit.style(purpose.class(), &mut rng),
            purpose.usual_storeys(area, self.density.around(feature)),
        );
        let spread = if purpose == Purpose::Flats { 2.0 * rng.fraction() - 1.0 } else { 0.0 };
        let form = match purpose {
            Purpose::Stands | Purpose::Ruin | Purpose::Monument | Purpose::Tower => Form::Flat,
            _ if style.is_flat
                || tags.is("building", "garage garages bridge")
                || bottom_of(tags).is_some() =>
            {
                Form::Flat
            }
            Purpose::House if rings[0].len() > 12 || rng.fraction() < 0.2 => Form::Hipped,
            _ => Form::Gabled,
        };
        let landmark = Landmark::of(tags).filter(|landmark| landmark.purpose == purpose);
        style.walls = landmark.and_then(|landmark| self.kit.walls_of(landmark.walls)).unwrap_or(style.walls);
        Usual {
            style,
            form,
            metres: landmark.map_or((storeys + spread).round() * STOREY as f32, |landmark| landmark.height),
        }
    }

    /// A tower at the western end of a church.
    fn tower(&self, nave: &Part) -> Option<Part<'a>> {
        let length = |side: &[Point; 2]| geometry::distance(side[0], side[1]);
        let longest @ [from, to] =
            geometry::sides(&nave.rings[0]).max_by(|one, other| length(one).total_cmp(&length(other)))?;
        let east = [0, 1].map(|axis| (to[axis] - from[axis]) / length(&longest).copysign(to[0] - from[0]));
        let eastwards = |point: &Point| point[0] * east[0] + point[1] * east[1];
        let points = geometry::samples(&nave.rings, NAVE_SAMPLES);
        let half = (geometry::area(&nave.rings).sqrt() / 6.0).clamp(1.5, 4.0);
        let west = points.iter().map(eastwards).fold(f32::MAX, f32::min);
        let middle = geometry::middle(&Vec::from_iter(
            points.into_iter().filter(|point| eastwards(point) < west + 2.0 * half),
        ));
        let corner = |(ahead, aside): (f32, f32)| {
            [
                middle[0] + half * (ahead * east[0] - aside * east[1]),
                middle[1] + half * (ahead * east[1] + aside * east[0]),
            ]
        };
        let rings = vec![[(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner).to_vec()];
        let metres = 2.0 * (nave.height as f32 * self.node).min(HIGHEST_NAVE) + 2.0;
        let usual = Usual { style: nave.style, form: Form::Spire, metres };
        Some(Part::new((&Tags::default(), rings.into()), usual, false, self.kit, self.node))
    }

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
        let (area, stands) = (geometry::area(rings) * self.column * self.column, self.stands(feature));
        let purpose = if stands.is_some() { Purpose::Stands } else { self.purpose(feature, storeys, area) };
        let mut usual = self.usual(feature, purpose, area);

        let may_be_spanned = !is_raised(tags)
            && !tags.is("building", "train_station transportation")
            && storeys.is_none_or(|storeys| storeys * STOREY as f32 <= HIGHEST_UNDER_A_BRIDGE);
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
            let roof =
                Roof::new(Form::Stands, &stands, false, (Some((rest.top() - STOREY).max(1) as f32), node));
            rest.style.roofing = kit.stands;
            rest = Part { rings: stands, roof, height: STOREY, ..rest };
        }
        let inherited = Usual { style: rest.style, metres: height_of(tags).unwrap_or(usual.metres), ..usual };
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
            part
        };
        let mut parts = Vec::from_iter(mapped.iter().map(part_of));
        let is_church = purpose == Purpose::Church && !tags.is("building", "synagogue temple");
        if is_church && parts.is_empty() && rest.bottom == 0 && geometry::area(rings) >= SMALLEST_CHURCH {
            parts.extend(self.tower(&rest));
        }
        parts.sort_by_key(|part| (part.bottom, part.top()));
        parts.insert(0, rest);
        let has_levels = mapped
            .iter()
            .chain([&feature])
            .any(|part| part.tags.number("building:levels").is_some_and(|levels| levels >= 2.0));
        Design {
            feature: group.outline,
            purpose,
            has_storeys: purpose.has_storeys()
                || has_levels && matches!(purpose, Purpose::Hall | Purpose::Shed),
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

/// The buildings, the largest first, and how many were too long to be built. `column` and `node` are in metres.
pub fn all<'a>(
    (features, map): (&'a [Feature], Window),
    (network, kit): (&Network, &Kit),
    (column, node): (f32, f32),
    seed: u64,
) -> (Vec<Design<'a>>, usize) {
    let index = |is_wanted: fn(&&Feature) -> bool| {
        let bounds = |feature: &&Feature| {
            geometry::bounds(feature.rings.iter().flatten().copied().chain(feature.point), 0.0)
        };
        let has_place = |feature: &&Feature| !feature.rings.is_empty() || feature.point.is_some();
        Indexed::new(map, features.iter().filter(has_place).filter(is_wanted).collect(), bounds)
    };
    let (groups, too_long) = groups::find(features, map);
    let outlines =
        groups.iter().map(|group| &features[group.outline]).filter(|feature| feature.tags.has("building"));
    let architect = Architect {
        features,
        network,
        kit,
        density: Density::of(outlines, column),
        amenities: index(|feature| {
            !feature.tags.has("building") && Purpose::of_amenity(&feature.tags).is_some()
        }),
        pitches: index(|feature| feature.tags.is("leisure", "pitch track") && !feature.rings.is_empty()),
        column,
        node,
        seed,
    };
    (groups.par_iter().map(|group| architect.design(group)).collect(), too_long)
}
