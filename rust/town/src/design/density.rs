//! What sort of place a point is in: how closely and how high it is built on, how old it looks, and how large it is.

use super::tagging::{form_of, storeys_of};
use crate::geometry::{self, Cell};
use crate::ways::{Kind, Network};
use hashbrown::HashMap;
use imagemap_building::Form;
use imagemap_formats::osm::{Feature, Point};
use imagemap_model::earth::LatLon;
use imagemap_model::terrain::Window;
use imagemap_scenery::climate::{self, Climate};

/// Metres along the side of a square. A neighbourhood is nine of them.
const NEIGHBOURHOOD: f32 = 80.0;
/// Such squares along the side of a quarter. A settlement is judged by nine of those.
const QUARTER: i32 = 6;
/// Square metres of buildings in a settlement: the most in a village, and the least in a city.
const LARGEST_VILLAGE: f32 = 60e3;
const SMALLEST_CITY: f32 = 300e3;
/// The fraction of the ground that buildings cover, or their mean number of storeys, from which a place is urban.
const URBAN_DENSITY: f32 = 0.24;
const URBAN_STOREYS: f32 = 3.5;
/// An old town is at least so dense, or so in the one square, with plots of at most so many square metres, and at most so many storeys.
const OLD_DENSITY: f32 = 0.2;
const OLD_CORE: f32 = 0.25;
const OLD_PLOT: f32 = 330.0;
const OLD_STOREYS: f32 = 4.5;
/// Its streets keep to a grid less than this, where 1 is wholly. Or else it is this dense, with plots half as large.
const CROOKED: f32 = 0.75;
const CROWDED: f32 = 0.3;
/// With this share of lanes among its ways, the plots may be whole rows of houses that are mapped as one.
const LANES: f32 = 0.12;
const OLD_ROW: f32 = 1000.0;
/// So many neighbours must have a tag for it to say something of the others.
const FEWEST_KNOWN: f32 = 3.0;

#[derive(Clone, Copy, Default)]
struct Sums {
    area: f32,
    buildings: f32,
    /// Each is a sum, and how many buildings it is of.
    storeys: [f32; 2],
    flat_roofs: [f32; 2],
    /// The length of the ways.
    length: f32,
    /// The length of those that are lanes.
    lanes: f32,
    /// The sum of their directions, with each angle taken four times.
    grain: [f32; 2],
}

impl Sums {
    fn plus(self, other: Sums) -> Sums {
        let both = |one: [f32; 2], other: [f32; 2]| [one[0] + other[0], one[1] + other[1]];
        Sums {
            area: self.area + other.area,
            buildings: self.buildings + other.buildings,
            storeys: both(self.storeys, other.storeys),
            flat_roofs: both(self.flat_roofs, other.flat_roofs),
            length: self.length + other.length,
            lanes: self.lanes + other.lanes,
            grain: both(self.grain, other.grain),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Neighbourhood {
    /// The fraction of the ground that buildings cover.
    pub density: f32,
    /// Among the buildings that are tagged so: the mean number of storeys, and the share of flat roofs.
    pub storeys: Option<f32>,
    pub flat_roofs: Option<f32>,
    pub is_old: bool,
    settlement: &'static str,
}

impl Neighbourhood {
    pub fn is_urban(&self) -> bool {
        self.storeys.map_or(self.density > URBAN_DENSITY, |storeys| storeys >= URBAN_STOREYS)
    }

    pub fn is_dense(&self) -> bool {
        self.density > URBAN_DENSITY
    }
}

pub struct Density {
    /// Metres in a column.
    scale: f32,
    /// The map, and the buildings around it. Beyond that the extract may just have ended.
    known: Window,
    squares: HashMap<Cell, Sums>,
    quarters: HashMap<Cell, f32>,
    climate: Climate,
    region: &'static str,
}

impl Density {
    fn square(&self, point: Point) -> Cell {
        geometry::cell_at(point.map(|axis| axis * self.scale / NEIGHBOURHOOD))
    }

    fn add(&mut self, point: Point, sums: Sums) {
        let (column, row) = self.square(point);
        let known = self.squares.entry((column, row)).or_default();
        *known = known.plus(sums);
        *self.quarters.entry((column.div_euclid(QUARTER), row.div_euclid(QUARTER))).or_default() += sums.area;
    }

    pub fn of<'a>(
        (buildings, map): (impl Iterator<Item = &'a Feature>, Window),
        network: &Network,
        scale: f32,
        centre: LatLon,
    ) -> Density {
        let (climate, region) = (Climate::at(centre), climate::region_of(centre));
        let mut survey =
            Density { scale, known: map, squares: HashMap::new(), quarters: HashMap::new(), climate, region };
        let counted = |value: Option<f32>| value.map_or([0.0; 2], |value| [value, 1.0]);
        for Feature { tags, rings, .. } in buildings {
            let sums = Sums {
                area: geometry::area(rings) * scale * scale,
                buildings: 1.0,
                storeys: counted(storeys_of(tags)),
                flat_roofs: counted(form_of(tags).map(|form| f32::from(form == Form::Flat))),
                ..Sums::default()
            };
            survey.add(rings[0][0], sums);
            survey.known = survey.known.joined(geometry::bounds_of(rings));
        }
        for edge in network.edges.iter().filter(|edge| network.ways[edge.way].kind != Kind::Railway) {
            let [from, to] = network.segment(edge);
            let doubled = |[x, y]: Point| [x * x - y * y, 2.0 * x * y];
            let grain = doubled(doubled([0, 1].map(|axis| (to[axis] - from[axis]) / edge.length)))
                .map(|axis| axis * edge.length);
            let lanes = if network.ways[edge.way].is_lane { edge.length } else { 0.0 };
            survey.add(from, Sums { length: edge.length, lanes, grain, ..Sums::default() });
        }
        survey
    }

    /// The square metres that are known of some squares. Less than two squares would say too little.
    fn known_ground(&self, squares: Window) -> f32 {
        let shared = |[first, count]: [i32; 2], [start, length]: [i32; 2]| {
            let end = ((first + count) as f32 * NEIGHBOURHOOD).min((start + length) as f32 * self.scale);
            (end - (first as f32 * NEIGHBOURHOOD).max(start as f32 * self.scale)).max(0.0)
        };
        let Window { left, top, width, height } = self.known;
        (shared([squares.left, squares.width], [left, width])
            * shared([squares.top, squares.height], [top, height]))
        .max(2.0 * NEIGHBOURHOOD * NEIGHBOURHOOD)
    }

    /// `own` are the square metres of the building that is asking, which says nothing of its surroundings.
    pub fn around(&self, point: Point, own: f32) -> Neighbourhood {
        let square = Window::of_cell(self.square(point));
        let sums = square
            .grown(1)
            .cells()
            .filter_map(|square| self.squares.get(&square))
            .fold(Sums::default(), |all, sums| all.plus(*sums));
        let built: f32 = square
            .coarsened(QUARTER)
            .grown(1)
            .cells()
            .filter_map(|quarter| self.quarters.get(&quarter))
            .sum();
        let mean = |[sum, count]: [f32; 2]| (count >= FEWEST_KNOWN).then(|| sum / count);
        let (density, plot) =
            ((sums.area - own) / self.known_ground(square.grown(1)), sums.area / sums.buildings.max(1.0));
        let is_crooked = geometry::distance(sums.grain, [0.0; 2]) < CROOKED * sums.length;
        // A hill village is crowded, but smaller than a neighbourhood.
        let core =
            self.squares.get(&self.square(point)).map_or(0.0, |core| core.area - own) / NEIGHBOURHOOD.powi(2);
        let largest = if sums.lanes > LANES * sums.length { OLD_ROW } else { OLD_PLOT };
        Neighbourhood {
            density,
            storeys: mean(sums.storeys),
            flat_roofs: mean(sums.flat_roofs),
            is_old: matches!(self.region, "europe" | "britain")
                && mean(sums.storeys).is_none_or(|storeys| storeys <= OLD_STOREYS)
                && (is_crooked && (density > OLD_DENSITY || core > OLD_CORE) && plot < largest
                    || density > CROWDED && plot < largest / 2.0),
            settlement: match built {
                ..LARGEST_VILLAGE => "village",
                ..SMALLEST_CITY => "town",
                _ => "city",
            },
        }
    }

    /// What a legend's `suits` calls the place.
    pub fn traits(&self, around: Neighbourhood) -> impl Iterator<Item = &'static str> {
        let some =
            [(around.is_old, "old"), (around.is_dense(), "dense"), (self.region == "britain", "europe")];
        [self.climate.word(), self.region, around.settlement]
            .into_iter()
            .chain(some.into_iter().filter_map(|(is_so, word)| is_so.then_some(word)))
    }
}
