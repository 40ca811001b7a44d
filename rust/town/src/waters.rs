//! Mapped water: where it is, and how high it stands.

use super::coast::{Coast, Side};
use super::design::is_building;
use super::geometry::{self, Cell, Segment, THINNEST};
use super::index::Buckets;
use super::shores::Witnesses;
use imagemap_formats::osm::{Feature, Point, Tags, contains};
use imagemap_grid::Lattice;
use imagemap_hydrology::{self as water, Settings, Sign, Sketch, Wet};
use imagemap_model::seam::Seam;
use imagemap_model::terrain::{Water, Window};
use std::cell::LazyCell;

pub enum Outline {
    Area(Vec<Vec<Point>>),
    /// A segment, with half of its width.
    Line(Segment, f32),
}

struct Body {
    outline: Outline,
    kind: Water,
    /// A culvert joins two stretches of a stream, and is not seen.
    is_seen: bool,
    /// The elevation above which there is none of it, where its extent is a guess.
    ceiling: f32,
}

pub struct Waters {
    bodies: Vec<Body>,
    buckets: Buckets,
    coast: Option<Coast>,
    map: Window,
    lattice: Lattice,
    step: i32,
    /// By cell of the sketch.
    levels: Vec<Wet>,
}

pub fn is_hidden(tags: &Tags) -> bool {
    tags.has("tunnel")
        || tags.has("covered")
        || tags.has("indoor")
        || tags.is("location", "underground indoor roof rooftop")
}

/// Whether it has water only at times, as a wadi or a basin for storms does.
pub fn is_dry(tags: &Tags) -> bool {
    tags.has("intermittent") || tags.is("basin", "detention infiltration") && !tags.is("intermittent", "no")
}

pub fn is_area(Feature { tags, rings, remains, .. }: &Feature) -> bool {
    let is_water = tags.is("natural", "water")
        || tags.is("waterway", "riverbank dock")
        || tags.is("landuse", "reservoir basin")
        || tags.is("leisure", "swimming_pool");
    is_water && (!rings.is_empty() || remains.is_some()) && !tags.has("building")
}

fn kind_of_area(feature @ Feature { tags, rings, .. }: &Feature) -> Option<Water> {
    if !is_area(feature) {
        return None;
    }
    let around: f32 = rings
        .iter()
        .flat_map(|ring| geometry::sides(ring))
        .map(|[from, to]| geometry::distance(from, to))
        .sum();
    let is_ribbon = !tags.has("water") && geometry::area(rings) < 0.004 * around * around;
    let flows = tags.is("waterway", "riverbank")
        || tags.is("water", "river stream canal ditch drain rapids")
        || is_ribbon;
    Some(if flows { Water::River } else { Water::Lake })
}

/// A covered river is built with a lid.
pub fn is_covered_river(feature: &Feature) -> bool {
    is_hidden(&feature.tags) && kind_of_area(feature) == Some(Water::River)
}

pub fn width_of_line(tags: &Tags) -> Option<f32> {
    let usual = match tags.get("waterway") {
        "river" => 8.0,
        "canal" => 5.0,
        "stream" => 2.0,
        "ditch" | "drain" => 1.0,
        _ => return None,
    };
    Some(tags.metres("width").unwrap_or(usual).min(100.0))
}

/// A pool on a roof that is not built, as that of a garage under a courtyard, lies on the ground.
fn is_pool_on_no_roof(pool @ Feature { tags, rings, .. }: &Feature, features: &[Feature]) -> bool {
    tags.is("location", "roof rooftop")
        && is_area(pool)
        && rings.first().is_some_and(|ring| {
            let middle = geometry::middle(ring);
            !features.iter().any(|other| contains(&other.rings, middle) && is_building(other))
        })
}

fn bodies(features: &[Feature], map: Window, sketch: (&Sketch, i32), scale: f32) -> Vec<Body> {
    let (mut bodies, witnesses) =
        (Vec::new(), LazyCell::new(|| Witnesses::new(features, map, sketch, scale)));
    // An aqueduct has a level of its own, and is built as a trough.
    for feature in features.iter().filter(|feature| !is_dry(&feature.tags) && !feature.tags.has("bridge")) {
        let is_seen = !is_hidden(&feature.tags) || is_pool_on_no_roof(feature, features);
        if let Some(kind) = kind_of_area(feature).filter(|_| is_seen || is_covered_river(feature)) {
            let (rings, ceiling) = match feature.remains.as_ref().filter(|_| is_seen) {
                Some(remains) => witnesses.water_of(remains, &feature.rings, kind == Water::River),
                None => (feature.rings.clone(), f32::MAX),
            };
            bodies.extend((!rings.is_empty()).then_some(Body {
                outline: Outline::Area(rings),
                kind,
                is_seen: true,
                ceiling,
            }));
        } else if let Some(width) = width_of_line(&feature.tags).filter(|width| 4.0 * width >= scale) {
            let pieces = Outline::of_line(feature, width, map, scale);
            bodies.extend(pieces.map(|outline| Body {
                outline,
                kind: Water::River,
                is_seen,
                ceiling: f32::MAX,
            }));
        }
    }
    // A river's line runs on through the lakes on its way.
    bodies.sort_by_key(|body| body.kind == Water::Lake);
    bodies
}

impl Outline {
    /// The pieces of a waterway that is mapped as a line. `scale` is the metres in a column.
    pub fn of_line(feature: &Feature, width: f32, map: Window, scale: f32) -> impl Iterator<Item = Outline> {
        let pieces = geometry::short_pieces(geometry::segments(&feature.lines), map.grown(8));
        pieces.map(move |piece| Outline::Line(piece, (width / scale / 2.0).max(THINNEST)))
    }

    pub fn bounds(&self) -> Window {
        match self {
            Outline::Area(rings) => geometry::bounds_of(rings),
            Outline::Line(segment, radius) => geometry::bounds(*segment, *radius),
        }
    }

    pub fn cover(&self, window: Window, mut visit: impl FnMut(Cell)) {
        match self {
            Outline::Area(rings) => geometry::fill(rings, window, visit),
            Outline::Line(segment, radius) => {
                geometry::stroke(*segment, *radius, window, |cell, _, _| visit(cell))
            }
        }
    }
}

impl Waters {
    /// Solves the water of the elevation and the cover too, and returns what is left of that.
    /// An extract that has roads and water is taken to have all the water that there is.
    pub fn solve(
        features: &[Feature],
        map: Window,
        (sketch, step): (&mut Sketch, i32),
        settings: &Settings,
    ) -> (Waters, Vec<Wet>) {
        let lattice = sketch.lattice;
        let coast = settings.sea.and_then(|_| Coast::find(features, map, sketch, step));
        let bodies = bodies(features, map, (sketch, step), settings.column as f32);
        let has_dry_bed = || features.iter().any(|feature| is_dry(&feature.tags));
        let is_complete = (coast.is_some() || !bodies.is_empty() || has_dry_bed())
            && features.iter().any(|feature| feature.tags.has("highway"));
        let is_sea = |cell: usize| coast.as_ref().is_some_and(|coast| coast.is_open_sea(cell));
        for cell in lattice.inner() {
            if is_sea(cell) {
                sketch.mark(cell, Sign::Water);
                sketch.mark(cell, Sign::Salt);
            } else if is_complete {
                sketch.unmark(cell, Sign::Water);
                sketch.unmark(cell, Sign::Salt);
            }
        }
        let sea = settings.sea.filter(|_| coast.is_some() || !is_complete);
        let mut others = water::solve(sketch, &Settings { sea, ..*settings });
        let mut cells = vec![Wet::default(); lattice.cells()];
        let cell_of = |(column, row): Cell| lattice.index(column / step, row / step);
        for body in &bodies {
            body.outline.cover(map, |column| {
                let cell = cell_of(column);
                cells[cell].kind =
                    if sketch.lowest[cell] > body.ceiling { cells[cell].kind } else { body.kind };
            });
        }
        let is_built_on = |feature: &Feature| {
            let (column, row) =
                geometry::cell_at(feature.rings.first().filter(|_| feature.tags.has("building"))?[0]);
            map.has(column, row).then(|| others[cell_of((column, row))].kind == Water::Sea)
        };
        let (drowned, all) = features
            .iter()
            .filter_map(is_built_on)
            .fold((0, 0), |(wet, all), is_wet| (wet + u32::from(is_wet), all + 1));
        let is_polder = 10 * drowned > all;
        for cell in lattice.inner() {
            if others[cell].kind == Water::Sea && (coast.is_some() || is_polder) {
                others[cell] = Wet::default();
            }
            if is_sea(cell) || others[cell].kind == Water::Sea {
                cells[cell].kind = Water::Sea;
            }
        }
        let levels = water::level_mapped(sketch, settings, cells);
        let buckets = Buckets::new(map, 128, bodies.iter().map(|body| body.outline.bounds()));
        (Waters { bodies, buckets, coast, map, lattice, step, levels }, others)
    }

    /// As `water::continue_levels`.
    pub fn continue_from(&mut self, seam: &Seam, vertical: (f64, f64), sea: Option<f32>) {
        let cell_of = |(column, row): Cell| self.lattice.index(column / self.step, row / self.step);
        water::continue_levels((&mut self.levels, self.lattice), (seam, cell_of), vertical, sea);
    }

    pub fn has_sea(&self) -> bool {
        self.coast.is_some()
    }

    /// Whether all of a window that is on the map is sea.
    pub fn is_open_sea(&self, window: Window) -> bool {
        let (Some(coast), Some(window)) = (&self.coast, window.overlap(self.map)) else { return false };
        window
            .coarsened(self.step)
            .cells()
            .all(|(column, row)| coast.is_open_sea(self.lattice.index(column, row)))
    }

    /// Visits wet columns, some of a row at a time: the first, their number, their water, and the columns from there to
    /// the shore.
    pub fn cover(&self, window: Window, mut visit: impl FnMut(Cell, i32, Wet, i32)) {
        let Some(window) = window.overlap(self.map) else { return };
        let wet_at =
            |(column, row): Cell| self.levels[self.lattice.index(column / self.step, row / self.step)];
        let offshore = |wet: Wet| i32::from(wet.offshore) * self.step - self.step / 2;
        // Any number of bodies may overlap, and a column's water is the same in each.
        let mut is_visited = vec![false; window.area()];
        for body in self
            .buckets
            .in_order(window)
            .into_iter()
            .map(|number| &self.bodies[number])
            .filter(|body| body.is_seen)
        {
            body.outline.cover(window, |cell| {
                if !std::mem::replace(&mut is_visited[window.index(cell.0, cell.1)], true) {
                    visit(cell, 1, wet_at(cell), offshore(wet_at(cell)))
                }
            });
        }
        let Some(coast) = &self.coast else { return };
        let (cells, step) = (window.coarsened(self.step), self.step);
        for y in cells.top..cells.top + cells.height {
            let first = self.lattice.index(cells.left, y);
            let mut left = cells.left;
            let is_alike = |&one: &usize, &other: &usize| {
                coast.side(one) == coast.side(other)
                    && self.levels[one].offshore == self.levels[other].offshore
            };
            for run in Vec::from_iter(first..first + cells.width as usize).chunk_by(is_alike) {
                let part =
                    Window { left: left * step, top: y * step, width: run.len() as i32 * step, height: step };
                let part = part.overlap(window).expect("its cells are the window's");
                let sea = Wet { kind: Water::Sea, ..self.levels[run[0]] };
                let mut visit = |cell: Cell, length: i32| visit(cell, length, sea, offshore(sea));
                match coast.side(run[0]) {
                    Side::Sea => {
                        (part.top..part.top + part.height).for_each(|row| visit((part.left, row), part.width))
                    }
                    Side::Both => part
                        .cells()
                        .filter(|&cell| coast.is_seaward(geometry::centre(cell)))
                        .for_each(|cell| visit(cell, 1)),
                    Side::Land | Side::Unknown => {}
                }
                left += run.len() as i32;
            }
        }
    }
}
