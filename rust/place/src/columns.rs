//! The second pass over the files: puts the solved sketch's water among the columns.

use super::decoration::Decoration;
use super::dressing::Dressing;
use super::ground;
use super::sampler::{Sampler, Samples};
use super::spool::Spool;
use imagemap_base::message::{Result, message};
use imagemap_hydrology::{Sign, Sketch, Wet, banks};
use imagemap_model::terrain::{Column, Cover, TerrainSource, Water, Window};
use imagemap_scenery::legend::Ground;
use multiversion::multiversion;
use std::sync::Arc;
use tempfile::TempDir;

/// Columns of beach beside the sea.
const BEACH: i32 = 2;

pub struct Land {
    pub sampler: Sampler,
    pub spool: Option<Spool>,
    pub sketch: Sketch,
    pub waters: Vec<Wet>,
    /// By cell, as `plain_cells` gives it.
    pub is_plain: Vec<bool>,
    /// Columns along the side of a cell of the sketch.
    pub step: i32,
    /// The cell of the sketch that the map starts in.
    pub corner: (i32, i32),
    pub dressing: Dressing,
    pub decoration: Option<Decoration>,
    /// The elevation of the sea's surface.
    pub sea_metres: f32,
    pub maxdepth: i32,
    pub limits_measured_depth: bool,
    /// What the files have been unpacked into.
    pub _scratch: Arc<TempDir>,
}

type Cell = (i32, i32);

/// Along one axis: the sketch's cell that a column is in, the nearer one beside that, and the latter's weight.
type Between = (usize, usize, f32);

/// By cell of the sketch: whether it leaves the columns that have an elevation as they are.
pub fn plain_cells(sketch: &Sketch, waters: &[Wet]) -> Vec<bool> {
    let is_plain = |(signs, wet): (&u16, &Wet)| {
        (signs & (Sign::Glitch as u16 | Sign::Raised as u16) == 0) & (wet.kind == Water::None)
    };
    sketch.signs.iter().zip(waters).map(is_plain).collect()
}

impl Land {
    /// `index` gives what a cell's place along this axis adds to its index.
    fn between(&self, at: i32, index: impl Fn(i32) -> usize) -> Between {
        let off_centre = (2 * (at % self.step) + 1 - self.step) as f32 / (2 * self.step) as f32;
        (
            index(at / self.step),
            index(at / self.step + if off_centre < 0.0 { -1 } else { 1 }),
            off_centre.abs(),
        )
    }

    /// The wet columns of `inside`, each with its place. Fills in the elevation where the files have none.
    fn find_water(&self, samples: &mut Samples, around: Window, inside: Window) -> Vec<(Cell, Column)> {
        let lattice = self.sketch.lattice;
        let across = (inside.left..inside.left + inside.width)
            .map(|x| self.between(x, |x| lattice.index(self.corner.0 + x, -1)));
        let across: Vec<_> = across.collect();
        let cells_across = across[0].0.saturating_sub(1)..(across[across.len() - 1].0 + 2).min(lattice.width);
        let (mut rows_looked_at, mut is_plain, mut wet) = (None, Vec::new(), Vec::new());
        for row in inside.top..inside.top + inside.height {
            let ((y, next_y, down), start) =
                (self.between(row, |y| lattice.index(-1, self.corner.1 + y)), around.index(inside.left, row));
            let is_plain_at = |x: usize| self.is_plain[y + x] & self.is_plain[next_y + x];
            if rows_looked_at.replace((y, next_y)) != Some((y, next_y)) {
                // It stays empty where all are.
                is_plain.clear();
                if !cells_across.clone().all(is_plain_at) {
                    let cells = Vec::from_iter(cells_across.clone().map(is_plain_at));
                    let at = |x: usize| cells[x - cells_across.start];
                    is_plain.extend(across.iter().map(|&(x, next_x, _)| at(x) & at(next_x)));
                }
            }
            let (metres, classes) = (&mut samples.metres[start..][..across.len()], &samples.classes[start..]);
            if is_plain.is_empty() && are_finite(metres) {
                continue;
            }
            for (place, (metres, &(x, next_x, right))) in metres.iter_mut().zip(&across).enumerate() {
                if metres.is_finite() && is_plain.get(place) != Some(&false) {
                    continue;
                }
                let cells = [
                    (y + x, (1.0 - right) * (1.0 - down)),
                    (y + next_x, right * (1.0 - down)),
                    (next_y + x, (1.0 - right) * down),
                    (next_y + next_x, right * down),
                ];
                if let Some(column) = self.water(cells, metres, classes[place]) {
                    wet.push(((inside.left + place as i32, row), column));
                }
            }
        }
        wet
    }

    /// The weighted mean of a value, over the cells that are part of the map.
    fn blend(&self, cells: [(usize, f32); 4], value: impl Fn(usize) -> f32) -> f32 {
        let present = cells.into_iter().filter(|cell| self.sketch.is_present(cell.0));
        let (sum, total) = present
            .fold((0.0, 0.0), |(sum, total), (cell, weight)| (sum + value(cell) * weight, total + weight));
        sum / total
    }

    /// A column, if it is wet. `cells` are those of the sketch around it with their weights, its own first.
    fn water(&self, cells: [(usize, f32); 4], metres: &mut f32, class: u8) -> Option<Column> {
        let (centre, ground) = (cells[0].0, self.sampler.ground(class));
        let is_measured = metres.is_finite() && !self.sketch.has(centre, Sign::Glitch);
        let is_water = matches!(ground, Some(Ground::Water | Ground::Sea));
        if !is_measured {
            *metres = self.blend(cells, |cell| self.sketch.mean[cell]);
            let is_sea = is_water && self.waters[centre].kind == Water::Sea;
            if metres.is_nan() || self.sketch.has(centre, Sign::Margin) && !is_sea {
                *metres = f32::NAN;
                return None;
            }
        }
        let is_raised = self.sketch.has(centre, Sign::Raised) && !is_water;
        if is_raised {
            *metres = metres.max(self.sea_metres);
        }
        let wet = cells
            .iter()
            .filter(|cell| cell.1 > 0.0)
            .map(|cell| self.waters[cell.0])
            .find(|wet| wet.kind != Water::None)?;
        let is_channel = || self.blend(cells, |cell| f32::from(self.waters[cell].is_channel)) >= 0.5;
        if !(is_water || ground.is_none() && wet.kind == Water::Sea && *metres <= 0.01 || is_channel()) {
            return None;
        }
        let top =
            i32::from(self.dressing.nodes(if wet.kind == Water::Sea { self.sea_metres } else { wet.level }));
        let depth = if wet.has_bed && is_measured {
            (top - i32::from(self.dressing.nodes(*metres)))
                .clamp(1, if self.limits_measured_depth { self.maxdepth } else { i32::MAX })
        } else {
            let offshore = self.blend(cells, |cell| self.waters[cell].offshore.into()) * self.step as f32;
            (offshore as i32 - self.step / 2).clamp(1, self.maxdepth)
        };
        let cover = if wet.kind == Water::River { Cover::Gravel } else { Cover::Sand };
        Some(Column {
            ground: (top - depth) as i16,
            depth: depth as u16,
            cover,
            water: wet.kind,
            class,
            is_apron: false,
        })
    }

    /// Puts water into the dry columns of `window`, with its banks and beaches.
    fn add_water(
        &self,
        columns: &mut [Column],
        window: Window,
        wet: &[(Cell, Column)],
        samples: &Samples,
        around: Window,
    ) {
        let all = wet.iter().map(|entry| Window::of_cell(entry.0)).reduce(Window::joined);
        let Some(near) = all.and_then(|all| all.grown(2 * BEACH).overlap(around)) else { return };
        let mut nearby = self.dressing.bare_columns(samples, around, near);
        wet.iter().for_each(|&((x, y), column)| nearby[near.index(x, y)] = column);
        banks::build(&mut nearby, near);
        let mut is_reached = vec![false; near.area() + (BEACH * near.width) as usize];
        for index in wet.iter().map(|&((x, y), _)| near.index(x, y)) {
            for steps in [0, 1, BEACH, near.width, BEACH * near.width] {
                is_reached[index.saturating_sub(steps as usize)] = true;
                is_reached[index + steps as usize] = true;
            }
        }
        // A step may lead round the end of a row, and so onto the rim.
        let Some(part) = near.grown(-BEACH).overlap(window) else { return };
        for y in part.top..part.top + part.height {
            let (start, line) = (near.index(part.left, y), &mut columns[window.index(part.left, y)..]);
            let places = (start..start + part.width as usize).zip(part.left..).zip(line);
            for ((index, x), column) in
                places.filter(|entry| is_reached[entry.0.0] && nearby[entry.0.0].is_present())
            {
                let (centre, class) = (nearby[index], column.class);
                let cover = || {
                    let lie = self.dressing.lie(&samples.metres, around, (x, y));
                    ground::cover(self.sampler.ground(class), lie, shore(&nearby, index, near.width as usize))
                };
                *column = if centre.depth > 0 { centre } else { Column { cover: cover(), class, ..centre } };
            }
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn are_finite(metres: &[f32]) -> bool {
    metres.iter().fold(true, |all, metres| all & metres.is_finite())
}

/// If a dry column is a shore, the nodes that it stands above the water.
fn shore(columns: &[Column], index: usize, width: usize) -> Option<i32> {
    let at = |steps: usize| {
        let down = steps * width;
        [columns[index - steps], columns[index + steps], columns[index - down], columns[index + down]]
    };
    let is_beach = |next: &Column| next.water == Water::Sea && columns[index].top() <= next.top() + 1;
    let beside = at(1).into_iter().find(|next| next.depth > 0);
    beside
        .or_else(|| at(BEACH as usize).into_iter().find(is_beach))
        .map(|next| columns[index].top() - next.top())
}

impl TerrainSource for Land {
    fn size(&self) -> (i32, i32) {
        (self.sampler.region.width, self.sampler.region.height)
    }

    fn columns(&self, window: Window) -> Result<Vec<Column>> {
        let needed = banks::REACH + BEACH;
        let around =
            window.grown(self.decoration.as_ref().map_or(needed, |decoration| decoration.margin(needed)));
        let mut samples = match &self.spool {
            Some(spool) => {
                spool.read(around).map_err(|error| message!("A scratch file cannot be read: @1.", error))?
            }
            None => self.sampler.sample(around)?.0,
        };
        let inside = around.overlap(self.sampler.region);
        let wet = inside.map_or(Vec::new(), |inside| self.find_water(&mut samples, around, inside));
        self.decoration.iter().for_each(|decoration| decoration.roughen(&mut samples.metres, around));
        let mut columns = self.dressing.columns(&samples, around, window);
        self.add_water(&mut columns, window, &wet, &samples, around);
        if let Some(decoration) = &self.decoration {
            let cell_of = |x: i32, y: i32| {
                self.sketch
                    .lattice
                    .index(self.corner.0 + x.div_euclid(self.step), self.corner.1 + y.div_euclid(self.step))
            };
            decoration.dress((&mut columns, window), (&samples, around), (&self.sketch, cell_of));
        }
        Ok(columns)
    }
}
