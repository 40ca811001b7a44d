//! Patterns on the ground: crossings, the lines of pitches and car parks, and rows of graves.

use super::props::Street;
use crate::geometry::{self, Cell, Segment};
use crate::site::Flag;
use crate::ways::{Kind, Level, Network};
use imagemap_formats::osm::{Feature, Point};
use imagemap_model::terrain::{Stack, Window};

/// Columns from the middle of a crossing to the ends of its stripes.
const HALF_STRIPE: f32 = 1.5;
/// Columns: a parking bay's width with its line, its length, and the aisle between two rows.
const BAY: [f32; 2] = [4.0, 5.0];
const AISLE: f32 = 6.0;
/// Columns from one grave to the next.
const GRAVES: [i32; 2] = [2, 4];
/// A pitch with more corners is no rectangle, and gets no lines.
const MOST_CORNERS: usize = 24;
/// The radius of a centre circle, as a share of the pitch's width.
const CIRCLE: f32 = 0.14;

pub enum Marking<'a> {
    /// Its middle, the road there, and half of that road's width.
    Crossing(Point, Segment, f32),
    /// With whether it has a centre circle.
    Pitch(&'a [Vec<Point>], bool),
    Bays(&'a [Vec<Point>]),
    Graves(&'a [Vec<Point>]),
}

/// Columns along a segment from its start, and to its right.
fn along_and_across(segment @ [from, to]: Segment, point: Point) -> Point {
    let ahead = (point[0] - from[0]) * (to[0] - from[0]) + (point[1] - from[1]) * (to[1] - from[1]);
    [ahead / geometry::distance(from, to).max(1e-6), geometry::rightwards(segment, point)]
}

impl<'a> Marking<'a> {
    pub fn of(Feature { tags, point, rings, .. }: &'a Feature, network: &Network) -> Option<Marking<'a>> {
        if let Some(point) =
            point.filter(|_| tags.is("highway", "crossing") && !tags.is("crossing", "no unmarked informal"))
        {
            let roads = network
                .edges_near(geometry::bounds([point], 1.0))
                .map(|edge| (network.segment(edge), &network.ways[edge.way]));
            let (segment, way) = roads.into_iter().find(|(segment, way)| {
                way.kind == Kind::Road && geometry::nearest(*segment, point).0 < 0.5
            })?;
            return (way.level == Level::Ground).then_some(Marking::Crossing(
                point,
                segment,
                way.carriageway,
            ));
        }
        Some(match () {
            _ if rings.is_empty() || tags.has("building") => return None,
            _ if tags.is("leisure", "pitch") && rings[0].len() <= MOST_CORNERS => {
                Marking::Pitch(rings, tags.is("sport", "soccer basketball"))
            }
            _ if tags.is("amenity", "parking") => Marking::Bays(rings),
            _ if tags.is("landuse", "cemetery") || tags.is("amenity", "grave_yard") => Marking::Graves(rings),
            _ => return None,
        })
    }

    pub fn bounds(&self) -> Window {
        match *self {
            Marking::Crossing(point, _, radius) => geometry::bounds([point], radius + HALF_STRIPE),
            Marking::Pitch(rings, _) | Marking::Bays(rings) | Marking::Graves(rings) => {
                geometry::bounds_of(rings)
            }
        }
    }

    /// The columns of a window that have paint, or a grave.
    fn cells(&self, window: Window, origin: Cell) -> Vec<Cell> {
        let mut cells = Vec::new();
        let mut fill = |rings, test: &dyn Fn(Cell) -> bool| {
            geometry::fill(rings, window, |cell| cells.extend(test(cell).then_some(cell)))
        };
        match *self {
            Marking::Crossing(point, road, radius) => {
                let is_stripe = |&cell: &Cell| {
                    let [along, across] = along_and_across(road, geometry::centre(cell));
                    (along - along_and_across(road, point)[0]).abs() <= HALF_STRIPE
                        && across.abs() <= radius
                        && across.rem_euclid(2.0) < 1.0
                };
                cells.extend(
                    self.bounds().overlap(window).into_iter().flat_map(Window::cells).filter(is_stripe),
                );
            }
            Marking::Pitch(rings, has_circle) => {
                let (touchline, middle) = (geometry::longest_side(&rings[0]), geometry::middle(&rings[0]));
                let [halfway, half_width] = along_and_across(touchline, middle);
                fill(rings, &|cell| {
                    let point = geometry::centre(cell);
                    geometry::sides(&rings[0]).any(|side| geometry::nearest(side, point).0 < 1.0)
                        || (-0.5..0.5).contains(&(along_and_across(touchline, point)[0] - halfway))
                        || has_circle
                            && (geometry::distance(point, middle) - 2.0 * CIRCLE * half_width.abs()).abs()
                                < 0.5
                });
            }
            Marking::Bays(rings) => {
                let kerb = geometry::longest_side(&rings[0]);
                fill(rings, &|cell| {
                    let [along, across] = along_and_across(kerb, geometry::centre(cell));
                    along.rem_euclid(BAY[0]) < 1.0
                        && (across.abs() + BAY[1]).rem_euclid(2.0 * BAY[1] + AISLE) < 2.0 * BAY[1]
                });
            }
            Marking::Graves(rings) => fill(rings, &|(column, row)| {
                (column + origin.0) % GRAVES[0] == 0 && (row + origin.1) % GRAVES[1] == 0
            }),
        }
        cells
    }

    pub fn draw(&self, street: &mut Street, window: Window, origin: Cell) {
        let kit = street.kit;
        let (classes, material) = match self {
            Marking::Crossing(..) => (["road", "setts"], kit.marking),
            Marking::Pitch(..) => (["pitch", "hard_court"], kit.marking),
            Marking::Bays(_) => (["car_park"; 2], kit.role("paving")),
            Marking::Graves(_) => (["graveyard"; 2], kit.role("stone_post")),
        };
        let classes = classes.map(|name| kit.class(name));
        for cell in self.cells(window, origin) {
            let is_bare = |&id: &usize| {
                let plot = &street.site[id];
                classes.contains(&plot.column.class)
                    && !plot.is_built()
                    && !plot.is_wet()
                    && !plot.has(Flag::OLD)
            };
            match (street.site.id(cell).filter(is_bare), self) {
                (Some(id), Marking::Graves(_)) if street.occupy(id) => {
                    street.furniture.stand(street.site, id, Stack::new(1, 1, material))
                }
                (None, _) | (_, Marking::Graves(_)) => {}
                (Some(id), _) => street.furniture.stand(street.site, id, Stack::new(0, 0, material)),
            }
        }
    }
}
