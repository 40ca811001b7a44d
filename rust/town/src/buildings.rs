//! Buildings and their parts on their footprints, each with its style, height and roof.

use super::geometry::{self, Cell};
use super::kit::{Architecture, Kit, Offer};
use super::purpose::{Neighbourhood, Purpose};
use super::roof::{Form, Roof};
use super::site::{Flag, NONE, Site};
use hashbrown::HashMap;
use imagemap_base::rng::{self, Rng};
use imagemap_formats::osm::{Feature, Point, Tags};
use imagemap_model::terrain::Window;

/// Nodes in a storey: a floor, and room to stand. It is also the metres in a real storey.
pub const STOREY: i32 = 3;
/// In metres.
pub const TALLEST: f32 = 900.0;
const NEIGHBOURHOOD: f32 = 80.0;

pub struct Building {
    pub feature: usize,
    pub purpose: Purpose,
    /// The ids of its plots.
    pub plots: Vec<u32>,
    /// Nodes of open air under it.
    pub clear: i32,
    /// Y of its main floor, and of the lowest and highest ground around it.
    pub base: i32,
    pub lowest: i32,
    pub highest: i32,
    /// The plot outside its main door, and the side that the door is on.
    pub doorstep: Option<(usize, usize)>,
}

pub struct Part {
    pub building: usize,
    pub style: Architecture,
    pub roof: Roof,
    /// Nodes from the main floor to the highest ceiling, and then that ceiling's Y.
    pub height: i32,
    pub eaves: i32,
}

#[derive(Default)]
pub struct Buildings {
    pub all: Vec<Building>,
    pub parts: Vec<Part>,
}

pub fn is_building(Feature { tags, rings, .. }: &Feature) -> bool {
    let is_measured = tags.has("height") || tags.number("building:levels").is_some_and(|levels| levels > 0.0);
    let is_below = tags.is("location", "underground")
        || tags.number("layer").is_some_and(|layer| layer < 0.0) && tags.has("tunnel");
    !rings.is_empty() && (tags.has("building") || tags.has("building:part")) && (is_measured || !is_below)
}

/// The offer with one of these materials, or else the one that is nearest to the colour.
fn asked_for<T: Copy>(offers: &[Offer<T>], tags: &Tags, [material, colour]: [&str; 2]) -> Option<T> {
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

fn storeys_of(tags: &Tags) -> Option<f32> {
    tags.number("building:levels")
        .filter(|levels| *levels > 0.0)
        .or(tags.metres("height").map(|metres| metres / STOREY as f32))
}

/// By square of the map: the area that is built on, and the sum and the number of known storeys.
struct Density {
    side: f32,
    squares: HashMap<Cell, [f32; 3]>,
}

impl Density {
    fn square(&self, feature: &Feature) -> Cell {
        geometry::cell_at(feature.rings[0][0].map(|axis| axis / self.side))
    }

    fn of<'a>(buildings: impl Iterator<Item = &'a Feature>, scale: f32) -> Density {
        let mut survey = Density { side: NEIGHBOURHOOD / scale, squares: HashMap::new() };
        for feature in buildings {
            let (square, storeys) = (survey.square(feature), storeys_of(&feature.tags));
            let sums = survey.squares.entry(square).or_default();
            *sums = [
                sums[0] + geometry::area(&feature.rings),
                sums[1] + storeys.unwrap_or(0.0),
                sums[2] + f32::from(storeys.is_some()),
            ];
        }
        survey
    }

    fn around(&self, feature: &Feature) -> Neighbourhood {
        let squares = Window::of_cell(self.square(feature))
            .grown(1)
            .cells()
            .filter_map(|square| self.squares.get(&square));
        let [area, storeys, known] =
            squares.fold([0.0; 3], |sums, square| [0, 1, 2].map(|place| sums[place] + square[place]));
        Neighbourhood {
            density: (area - geometry::area(&feature.rings)) / (9.0 * self.side * self.side),
            storeys: (known >= 3.0).then(|| storeys / known),
        }
    }
}

fn plots_in(site: &Site, rings: &[Vec<Point>]) -> Vec<u32> {
    let mut plots = Vec::new();
    geometry::fill(rings, site.map, |cell| plots.extend(site.id(cell).map(|id| id as u32)));
    plots
}

struct Builder<'a> {
    site: &'a mut Site,
    kit: &'a Kit,
    /// Metres in the height of a node.
    node: f32,
    built: Buildings,
}

impl Builder<'_> {
    /// The building that has nearly all of these plots.
    fn owner(&self, plots: &[u32]) -> Option<usize> {
        let owner_at =
            |&id: &u32| self.built.parts.get(self.site[id as usize].part as usize).map(|part| part.building);
        let owner = owner_at(plots.get(plots.len() / 2)?)?;
        (4 * plots.iter().filter(|id| owner_at(id) == Some(owner)).count() >= 3 * plots.len())
            .then_some(owner)
    }

    /// `usual` has what the tags may leave out: the style, the roof, and the metres to the eaves.
    fn add_part(
        &mut self,
        building: usize,
        (tags, rings): (&Tags, &[Vec<Point>]),
        plots: &[u32],
        usual: (Architecture, Form, f32),
    ) {
        let (kit, node, (mut style, form, metres)) = (self.kit, self.node, usual);
        style.walls =
            asked_for(&kit.walls, tags, ["building:material", "building:colour"]).unwrap_or(style.walls);
        style.roofing =
            asked_for(&kit.roofs, tags, ["roof:material", "roof:colour"]).unwrap_or(style.roofing);
        let rise = tags
            .metres("roof:height")
            .or(tags.metres("roof:levels").map(|levels| levels * STOREY as f32 + 1.0));
        let points = plots.iter().map(|&id| geometry::centre(self.site.cell(id as usize)));
        let is_across = tags.is("roof:orientation", "across");
        let roof = Roof::new(
            Form::of(tags).unwrap_or(form),
            rings,
            is_across,
            (rise.map(|metres| metres.min(TALLEST) / node), node),
            points,
        );
        let height = match tags.metres("height") {
            Some(whole) => whole.min(TALLEST) / node - roof.rise,
            None => storeys_of(tags).map_or(metres, |storeys| storeys * STOREY as f32).min(TALLEST) / node,
        };
        let (part, is_on_ground) = (self.built.parts.len() as u32, self.built.all[building].clear == 0);
        self.built.parts.push(Part {
            building,
            style,
            roof,
            height: (height.min(2000.0).round() as i32).max(STOREY),
            eaves: 0,
        });
        for &id in plots {
            let plot = &mut self.site[id as usize];
            if plot.part == NONE {
                self.built.all[building].plots.push(id);
                plot.set(Flag::SOLID, is_on_ground);
                plot.part = part;
            } else if self.built.parts[plot.part as usize].building == building {
                plot.part = part;
            }
        }
    }

    /// Adds a tower at the western end of a church that has no mapped parts.
    fn add_tower(&mut self, building: usize, feature: &Feature, (style, metres): (Architecture, f32)) {
        let ring = &feature.rings[0];
        let longest = geometry::sides(ring).max_by(|one, other| {
            geometry::distance(one[0], one[1]).total_cmp(&geometry::distance(other[0], other[1]))
        });
        let Some([from, to]) = longest else { return };
        let length = geometry::distance(from, to) * if from[0] < to[0] { 1.0 } else { -1.0 };
        let east = [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
        let eastwards = |point: &Point| point[0] * east[0] + point[1] * east[1];
        let points: Vec<_> = self.built.all[building]
            .plots
            .iter()
            .map(|&id| geometry::centre(self.site.cell(id as usize)))
            .collect();
        let (half, west) = (
            ((points.len() as f32).sqrt() / 6.0).clamp(1.5, 4.0),
            points.iter().map(eastwards).fold(f32::MAX, f32::min),
        );
        let middle = geometry::middle(&Vec::from_iter(
            points.into_iter().filter(|point| eastwards(point) < west + 2.0 * half),
        ));
        let corner = |(ahead, aside): (f32, f32)| {
            [
                middle[0] + half * (ahead * east[0] - aside * east[1]),
                middle[1] + half * (ahead * east[1] + aside * east[0]),
            ]
        };
        let rings = [[(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner).to_vec()];
        let mut plots = plots_in(self.site, &rings);
        plots.retain(|&id| self.owner(&[id]) == Some(building));
        self.add_part(building, (&Tags::default(), &rings), &plots, (style, Form::Spire, 2.0 * metres + 2.0));
    }
}

/// The purpose by plot, for schools and churches that are mapped as a point or as their grounds.
fn amenities(features: &[Feature], site: &Site) -> HashMap<usize, Purpose> {
    let mut found = HashMap::new();
    for feature in features.iter().filter(|feature| !feature.tags.has("building")) {
        let Some(purpose) = Purpose::of_amenity(&feature.tags) else { continue };
        let mut mark = |cell| found.extend(site.id(cell).map(|id| (id, purpose)));
        feature.point.into_iter().map(geometry::cell_at).for_each(&mut mark);
        geometry::fill(&feature.rings, site.map, mark);
    }
    found
}

impl Buildings {
    /// Needs to know which plots the site has, and nothing else of its ground. `column` and `node` are in metres.
    pub fn lay(
        features: &[Feature],
        site: &mut Site,
        kit: &Kit,
        (column, node): (f32, f32),
        seed: u64,
    ) -> Buildings {
        let mut order: Vec<_> = features.iter().enumerate().filter(|entry| is_building(entry.1)).collect();
        // Outlines before their parts, and the low before the high that stands on it.
        order.sort_by_cached_key(|(_, feature)| match feature.tags.has("building") {
            true => (false, -geometry::area(&feature.rings) as i64),
            false => (true, (storeys_of(&feature.tags).unwrap_or(0.0) * 10.0) as i64),
        });
        let survey = Density::of(
            order.iter().map(|entry| entry.1).filter(|feature| feature.tags.has("building")),
            column,
        );
        let amenities = amenities(features, site);
        let (mut builder, mut usuals) =
            (Builder { site, kit, node, built: Buildings::default() }, Vec::new());
        for (number, feature @ Feature { tags, rings, .. }) in order {
            let plots = plots_in(builder.site, rings);
            if let Some(owner) = builder.owner(&plots) {
                let (usual, has_parts) = &mut usuals[owner];
                if !tags.has("building") || storeys_of(tags).is_some() {
                    builder.add_part(owner, (tags, rings), &plots, *usual);
                    *has_parts = true;
                }
                continue;
            } else if plots.iter().all(|&id| builder.site[id as usize].part != NONE) {
                continue;
            }
            let (area, around) = (geometry::area(rings) * column * column, survey.around(feature));
            let amenity = || {
                plots.iter().find_map(|&id| amenities.get(&(id as usize)).copied()).filter(|_| area > 60.0)
            };
            let is_tall = storeys_of(tags).is_some_and(|storeys| storeys > 3.5);
            let purpose = Purpose::of_type(tags).or_else(amenity).unwrap_or(if is_tall {
                Purpose::Flats
            } else {
                Purpose::guess(area, around)
            });
            let mut rng = Rng::at(seed, rng::Purpose::Lot, (feature.id as i32, (feature.id >> 32) as i32));
            let (style, storeys) =
                (kit.style(purpose.class(), &mut rng), purpose.usual_storeys(area, around));
            let spread = if purpose == Purpose::Flats { 2.0 * rng.fraction() - 1.0 } else { 0.0 };
            let form = match purpose {
                _ if style.is_flat || tags.is("building", "garage garages") => Form::Flat,
                Purpose::House if rings[0].len() > 12 || rng.fraction() < 0.2 => Form::Hipped,
                _ => Form::Gabled,
            };
            let usual = (style, form, storeys_of(tags).unwrap_or((storeys + spread).round()) * STOREY as f32);
            let raised = tags
                .metres("min_height")
                .or(tags.metres("building:min_level").map(|levels| levels * STOREY as f32));
            let clear = raised
                .or((purpose == Purpose::Canopy).then_some(0.0))
                .map_or(0, |metres| ((metres.min(TALLEST) / node) as i32).clamp(3, 500));
            let building = Building {
                feature: number,
                purpose,
                plots: Vec::new(),
                clear,
                base: 0,
                lowest: 0,
                highest: 0,
                doorstep: None,
            };
            builder.built.all.push(building);
            builder.add_part(usuals.len(), (tags, rings), &plots, usual);
            let built_style = builder.built.parts.last().map_or(style, |part| part.style);
            usuals.push(((built_style, usual.1, usual.2), false));
        }
        for (number, ((style, _, metres), has_parts)) in usuals.into_iter().enumerate() {
            let Building { feature, purpose, ref plots, .. } = builder.built.all[number];
            let is_church =
                purpose == Purpose::Church && !features[feature].tags.is("building", "synagogue temple");
            if is_church && !has_parts && plots.len() >= 40 {
                builder.add_tower(number, &features[feature], (style, metres.min(25.0)));
            }
        }
        builder.built
    }

    pub fn take_up(self, site: &mut Site) {
        for id in self.all.into_iter().flat_map(|building| building.plots) {
            let plot = &mut site[id as usize];
            plot.part = NONE;
            plot.set(Flag::SOLID, false);
        }
    }

    #[inline]
    pub fn owner(&self, site: &Site, id: usize) -> Option<usize> {
        self.parts.get(site[id].part as usize).map(|part| part.building)
    }
}
