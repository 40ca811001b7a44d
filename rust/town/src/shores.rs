//! Which side of a shore is water, where the file has only a part of the outline.
//!
//! Each stretch of shore is led off the map and closed out there. That divides the map in two, and leaves one question:
//! which half is wet. An island or a whole ring answers it. Otherwise the houses, the centre line, the cover and the
//! elevation vote.

use super::geometry::{self, distance};
use super::site::SIDES;
use imagemap_formats::osm::{Feature, Point, Remains, contains};
use imagemap_hydrology::{Sign, Sketch};
use imagemap_model::terrain::Window;
use std::f32::consts::{FRAC_PI_4, PI, TAU};

/// Squares along the longer side of the grid that the votes are counted on.
const SQUARES: i32 = 256;
/// Metres by which a shore may stop short of the map's edge, as where an export has dropped the nodes outside its box.
const FURTHEST_EDGE: f32 = 400.0;
/// More loose stretches than this are not joined up, since that would take long.
const MOST_CHAINS: usize = 200;
/// The weight of each witness. The last two are for the rings as the reader has closed them across short gaps, which
/// say more if they lie mostly on the map. The least is also the least lead that decides.
const BY_TOWN: f32 = 3.0;
const BY_COVER: f32 = 3.0;
const BY_CENTRE_LINE: f32 = 2.0;
const BY_ELEVATION: f32 = 1.5;
const BY_RING_ON_THE_MAP: f32 = 2.0;
const BY_SHORT_GAPS: f32 = 0.5;
/// Metres from the shore within which the two sides' elevations are compared.
const BESIDE: f32 = 60.0;
/// Metres by which one side must be lower for the elevation's whole vote.
const CLEARLY_LOWER: f32 = 3.0;
/// Houses on stilts are few. A side with more houses than this, and this share of the other's density, is dry.
const FEW_HOUSES: f32 = 3.0;
const BUILT_UP: f32 = 0.3;
/// Metres above its highest known shore at which guessed water ends, since its far shore may be missing.
const FLOOD: f32 = 10.0;

/// What a square has, or a side in all.
#[derive(Clone, Copy, Default)]
struct Tally {
    squares: f32,
    houses: f32,
    /// Points of streets that run on the ground.
    streets: f32,
    centre_line: f32,
    /// Squares that the cover has as water.
    water: f32,
    /// The sum of the known elevations, and their number. A side has only those beside the shore.
    metres: f32,
    measured: f32,
}

impl Tally {
    fn add(&mut self, other: &Tally) {
        self.squares += other.squares;
        self.houses += other.houses;
        self.streets += other.streets;
        self.centre_line += other.centre_line;
        self.water += other.water;
        self.metres += other.metres;
        self.measured += other.measured;
    }

    /// From -1 to 1: how much more of something this side has than the other.
    fn lead(&self, other: &Tally, of: impl Fn(&Tally) -> f32) -> f32 {
        (of(self) - of(other)) / (of(self) + of(other) + 1.0)
    }

    /// Positive if this side is the wet one.
    fn votes(&self, other: &Tally) -> f32 {
        let drop = other.metres / other.measured - self.metres / self.measured;
        BY_CENTRE_LINE * self.lead(other, |side| side.centre_line)
            - BY_TOWN * self.lead(other, |side| side.houses + side.streets)
            + BY_COVER * (self.water / self.squares - other.water / other.squares)
            + BY_ELEVATION * if drop.is_nan() { 0.0 } else { (drop / CLEARLY_LOWER).clamp(-1.0, 1.0) }
    }

    fn is_built_up(&self, other: &Tally) -> bool {
        self.houses > FEW_HOUSES && self.houses * other.squares >= BUILT_UP * other.houses * self.squares
    }

    /// For a side that is the whole map, and so has nothing to be compared with.
    fn looks_wet(&self) -> bool {
        self.houses + self.streets == 0.0 && (self.centre_line > 0.0 || 2.0 * self.water > self.squares)
    }
}

pub struct Witnesses {
    map: Window,
    /// Metres in a column, and columns along the side of a square.
    scale: f32,
    step: i32,
    grid: Window,
    squares: Vec<Tally>,
}

impl Witnesses {
    pub fn new(
        features: &[Feature],
        map: Window,
        (sketch, sketch_step): (&Sketch, i32),
        scale: f32,
    ) -> Witnesses {
        let step = (map.width.max(map.height) + SQUARES - 1) / SQUARES;
        let square = |(x, y): (i32, i32)| {
            let [x, y] = [(x, map.width), (y, map.height)]
                .map(|(at, all)| (at * step + step / 2).min(all - 1) / sketch_step);
            let (cell, known) =
                (sketch.lattice.index(x, y), |metres: f32| (!metres.is_nan()).then_some(metres));
            let (metres, water) = (known(sketch.mean[cell]), sketch.has(cell, Sign::Water).into());
            Tally {
                squares: 1.0,
                water,
                metres: metres.unwrap_or(0.0),
                measured: metres.is_some().into(),
                ..Tally::default()
            }
        };
        let grid = map.coarsened(step);
        let mut witnesses = Witnesses { map, scale, step, grid, squares: grid.cells().map(square).collect() };
        for Feature { tags, lines, rings, .. } in features {
            let is_off_ground = tags.has("bridge")
                || tags.has("tunnel")
                || tags.number("layer").is_some_and(|layer| layer != 0.0);
            let along = || {
                geometry::short_pieces(geometry::segments(lines), map)
                    .map(|piece| geometry::along(piece, 0.5))
            };
            let mut count = |point: Point, tally: Tally| {
                witnesses
                    .square_at(point)
                    .into_iter()
                    .for_each(|square| witnesses.squares[square].add(&tally))
            };
            match rings.first() {
                _ if is_off_ground || tags.is("building", "houseboat boathouse floating_home ship") => {}
                Some(ring) if tags.has("building") => {
                    count(geometry::middle(ring), Tally { houses: 1.0, ..Tally::default() })
                }
                _ if tags.has("highway") => {
                    along().for_each(|point| count(point, Tally { streets: 1.0, ..Tally::default() }))
                }
                _ if tags.is("waterway", "river canal") => {
                    along().for_each(|point| count(point, Tally { centre_line: 1.0, ..Tally::default() }))
                }
                _ => {}
            }
        }
        witnesses
    }

    fn square_at(&self, point: Point) -> Option<usize> {
        let (column, row) = geometry::cell_at(point);
        self.map.has(column, row).then(|| self.grid.index(column / self.step, row / self.step))
    }

    /// By square: whether it is inside the rings.
    fn mask(&self, rings: &[Vec<Point>]) -> Vec<bool> {
        let mut is_inside = vec![false; self.grid.area()];
        let shrunk = geometry::shrunk(rings, self.step as f32);
        geometry::fill(&shrunk, self.grid, |(x, y)| is_inside[self.grid.index(x, y)] = true);
        is_inside
    }

    /// What is outside the rings, and what is inside. Centre lines count only for water that `flows`.
    fn sides(&self, rings: &[Vec<Point>], flows: bool) -> [Tally; 2] {
        let (mut sides, mask) = ([Tally::default(); 2], self.mask(rings));
        let reach = ((BESIDE / self.scale) as i32 / self.step).max(1);
        for (((x, y), &is_inside), mut square) in
            self.grid.cells().zip(&mask).zip(self.squares.iter().copied())
        {
            let is_across = |&(right, down): &(i32, i32)| {
                let (x, y) = (
                    (x + right * reach).clamp(0, self.grid.width - 1),
                    (y + down * reach).clamp(0, self.grid.height - 1),
                );
                mask[self.grid.index(x, y)] != is_inside
            };
            if !SIDES.iter().any(is_across) {
                (square.metres, square.measured) = (0.0, 0.0);
            }
            square.centre_line *= f32::from(flows);
            sides[usize::from(is_inside)].add(&square);
        }
        sides
    }

    /// The nearest point that is off the map, which may be the point itself.
    fn way_off(&self, point @ [x, y]: Point) -> Point {
        let exits =
            [[-1.0, y], [self.map.width as f32 + 1.0, y], [x, -1.0], [x, self.map.height as f32 + 1.0]];
        let nearest =
            exits.into_iter().min_by(|&one, &other| distance(point, one).total_cmp(&distance(point, other)));
        nearest.filter(|_| self.square_at(point).is_some()).unwrap_or(point)
    }

    /// Closes a chain far outside the map. `None` if it stops in the middle of the map.
    fn closed_outside(&self, mut chain: Vec<Point>) -> Option<Vec<Point>> {
        let middle = [self.map.width as f32 / 2.0, self.map.height as f32 / 2.0];
        let (reach, ends) =
            (geometry::length(&chain).min(FURTHEST_EDGE / self.scale), [chain[chain.len() - 1], chain[0]]);
        let exits @ [last, first] = ends.map(|end| self.way_off(end));
        if ends.iter().zip(exits).any(|(&end, exit)| distance(end, exit) > reach) {
            return None;
        }
        let radius = 2.0
            * [[0.0; 2], first, last].map(|point| distance(point, middle)).into_iter().fold(0.0, f32::max);
        let [from, to] = exits.map(|exit| (exit[1] - middle[1]).atan2(exit[0] - middle[0]));
        let (turn, steps) = ((to - from + PI).rem_euclid(TAU) - PI, (PI / FRAC_PI_4) as u32);
        let angles = (0..=steps).map(|step| from + turn * step as f32 / steps as f32);
        chain.push(last);
        chain
            .extend(angles.map(|angle| [middle[0] + radius * angle.cos(), middle[1] + radius * angle.sin()]));
        chain.push(first);
        Some(chain)
    }

    /// Makes rings of the chains. Two ends are joined if they are nearer to each other than to the map's edge.
    fn closed(&self, chains: &[Vec<Point>]) -> Option<Vec<Vec<Point>>> {
        let (mut loose, mut rings) =
            (Some(chains.to_vec()).filter(|all| all.len() <= MOST_CHAINS)?, Vec::new());
        let gap = |one: Point, other: Point| {
            Some(distance(one, other))
                .filter(|&gap| gap < distance(one, self.way_off(one)) + distance(other, self.way_off(other)))
        };
        'chains: while let Some(mut chain) = loose.pop() {
            for _ in 0..2 {
                loop {
                    let end = chain[chain.len() - 1];
                    let ends = loose
                        .iter()
                        .enumerate()
                        .flat_map(|(number, other)| [(number, other[0]), (number, other[other.len() - 1])]);
                    let nearest = ends
                        .filter_map(|(number, other)| Some((gap(end, other)?, number, other)))
                        .min_by(|one, other| one.0.total_cmp(&other.0));
                    let own = gap(end, chain[0]).filter(|&gap| 2.0 * gap < geometry::length(&chain));
                    if own.is_some_and(|own| nearest.is_none_or(|nearest| own <= nearest.0)) {
                        rings.push(chain);
                        continue 'chains;
                    }
                    let Some((_, number, start)) = nearest else { break };
                    let next = loose.swap_remove(number);
                    if next[0] == start { chain.extend(next) } else { chain.extend(next.iter().rev()) }
                }
                chain.reverse();
            }
            rings.push(self.closed_outside(chain)?);
        }
        Some(rings)
    }

    /// Whether the water is inside the rings, which start with the whole ones of `remains`. `None` in doubt.
    fn is_inside(
        &self,
        rings: &[Vec<Point>],
        remains: &Remains,
        mended: &[Vec<Point>],
        flows: bool,
    ) -> Option<bool> {
        let by_whole_ring = remains.rings.iter().enumerate().find_map(|(number, (ring, is_hole))| {
            let point = *ring.iter().find(|&&point| self.square_at(point).is_some())?;
            let is_in_others = contains(&rings[..number], point) != contains(&rings[number + 1..], point);
            Some(is_in_others == *is_hole)
        });
        let [outside, inside] = self.sides(rings, flows);
        if by_whole_ring.is_some() {
            return by_whole_ring;
        } else if inside.squares == 0.0 {
            return Some(!outside.looks_wet());
        } else if outside.squares == 0.0 {
            return Some(
                inside.looks_wet() || remains.chains.is_empty() && remains.rings.iter().any(|ring| !ring.1),
            );
        }
        let agreeing =
            self.mask(mended).iter().zip(self.mask(rings)).filter(|(one, other)| **one && *other).count();
        let all = self.mask(mended).into_iter().filter(|&is_inside| is_inside).count();
        let is_on_the_map = 2.0 * all as f32 * (self.step * self.step) as f32 > geometry::area(mended);
        let weight = if is_on_the_map { BY_RING_ON_THE_MAP } else { BY_SHORT_GAPS };
        let by_gaps = if all == 0 {
            0.0
        } else if 2 * agreeing > all {
            weight
        } else {
            -weight
        };
        Some(inside.votes(&outside) + by_gaps)
            .filter(|votes| votes.abs() >= BY_SHORT_GAPS)
            .map(|votes| votes > 0.0)
    }

    /// The rings of the water, and the elevation above which there is none. `mended` are the reader's rings.
    pub fn water_of(&self, remains: &Remains, mended: &[Vec<Point>], flows: bool) -> (Vec<Vec<Point>>, f32) {
        let whole = remains.rings.iter().map(|ring| ring.0.clone());
        let rings = self.closed(&remains.chains).map_or(mended.to_vec(), |closed| {
            let mut rings = Vec::from_iter(whole.chain(closed));
            let [width, height] = [self.map.width, self.map.height].map(|side| side as f32 + 1.0);
            match self.is_inside(&rings, remains, mended, flows) {
                Some(true) => {}
                Some(false) => rings.push(vec![[-1.0, -1.0], [width, -1.0], [width, height], [-1.0, height]]),
                None => rings.clear(),
            }
            rings
        });
        let [dry, wet] = self.sides(&rings, flows);
        let shores = remains.chains.iter().chain(remains.rings.iter().map(|ring| &ring.0));
        let points = shores.flat_map(|shore| {
            geometry::short_pieces(shore.windows(2).map(|pair| [pair[0], pair[1]]), self.map)
        });
        let known = points
            .filter_map(|piece| Some(self.squares[self.square_at(piece[0])?]))
            .filter(|square| square.measured > 0.0);
        let ceiling = known.map(|square| square.metres + FLOOD).reduce(f32::max).unwrap_or(f32::MAX);
        (if wet.is_built_up(&dry) { Vec::new() } else { rings }, ceiling)
    }
}
