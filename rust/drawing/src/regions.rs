//! Cuts a picture into a few thousand small regions that stop at ink, by a compact watershed.

use crate::ink::Ink;
use crate::paints::difference;
use imagemap_grid::{Plane, Point, Rgb};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

/// The distance between seeds, in cells.
pub const SPACING: i32 = 12;
/// Crossing one cell of full ink costs as much as this many cells of bare paper.
const INK_COST: f32 = 24.0;
/// In cells. A closed room of this area is a region, though no seed fell into it.
const SMALLEST_ROOM: f32 = 30.0;
/// Colours that differ by this much are parted as by a full line.
const FULL_CONTRAST: f32 = 0.25;
const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Default)]
pub struct Region {
    pub area: f32,
    /// The cell that it grew from, which is the least inked.
    pub seed: usize,
    pub centre: Point,
    /// Cells along the picture's edge.
    pub edge: f32,
    /// Its colour, ignoring any ink.
    pub colour: Rgb,
}

/// Where two regions meet. Each strength is a mean along it, from 0 to 1.
#[derive(Clone, Default)]
pub struct Border {
    pub ends: [usize; 2],
    pub length: f32,
    /// The strength of any ink, or of a change of colour.
    pub wall: f32,
    /// The strength of long lines, or of a change of colour.
    pub line: f32,
    /// The difference between the two regions' colours.
    pub contrast: f32,
}

impl Border {
    /// How much it parts its two regions, from 0 to 1: by any ink, by long lines, and by their colours.
    pub const STRENGTHS: [fn(&Border) -> f32; 3] =
        [|border| border.wall, |border| border.line, |border| (border.contrast / FULL_CONTRAST).min(1.0)];
}

pub struct Regions {
    /// Which region each cell is in.
    pub numbers: Plane<u32>,
    pub all: Vec<Region>,
    pub borders: Vec<Border>,
    /// For each region: a neighbour, and the number of the border with it.
    pub neighbours: Vec<Vec<(usize, usize)>>,
}

fn seeds(barriers: &Plane<f32>) -> Vec<usize> {
    let (calm, reach) = (barriers.blurred(1), SPACING / 3);
    let middles = |side: i32| {
        (0..(side / SPACING).max(1)).map(move |step| (2 * step + 1) * side / (2 * (side / SPACING).max(1)))
    };
    let least_inked = |(x, y): (i32, i32)| {
        let near = (-reach..=reach).flat_map(|down| (-reach..=reach).map(move |right| (right, down)));
        let cost = |(right, down): (i32, i32)| {
            let cell = calm.index(x + right, y + down)?;
            Some(((calm.cells[cell] * 200.0) as i32 + right * right + down * down, cell))
        };
        near.filter_map(cost).min().map(|least| least.1)
    };
    let grid = middles(calm.height).flat_map(|y| middles(calm.width).map(move |x| (x, y)));
    let (mut seeds, mut is_seed) = (Vec::from_iter(grid.filter_map(least_inked)), calm.map(|_| false));
    is_seed.set(&seeds, true);
    let rooms = barriers.map(|barrier| barrier < 0.4).components_by_sides();
    let unseeded = rooms
        .iter()
        .filter(|room| room.area() >= SMALLEST_ROOM && room.fraction(|cell| is_seed.cells[cell]) == 0.0);
    seeds.extend(
        unseeded.filter_map(|room| room.cells.iter().min_by_key(|&&cell| calm.cells[cell].to_bits())),
    );
    seeds.sort_unstable();
    seeds.dedup();
    seeds
}

/// Dijkstra's search, with a bucket for each whole cost.
fn watershed(barriers: &Plane<f32>, seeds: &[usize]) -> Plane<u32> {
    let costs = barriers.map(|barrier| 1 + (INK_COST * barrier * barrier) as usize);
    let (mut numbers, mut buckets) = (barriers.map(|_| UNREACHED), vec![Vec::new(); INK_COST as usize + 2]);
    (0..).zip(seeds).for_each(|(number, &seed)| numbers.cells[seed] = number);
    buckets[0] = seeds.to_vec();
    let (count, mut waiting) = (buckets.len(), seeds.len());
    for cost in 0.. {
        for cell in std::mem::take(&mut buckets[cost % count]) {
            waiting -= 1;
            for next in numbers.sides(cell) {
                if numbers.cells[next] == UNREACHED {
                    (numbers.cells[next], waiting) = (numbers.cells[cell], waiting + 1);
                    buckets[(cost + costs.cells[next]) % count].push(next);
                }
            }
        }
        if waiting == 0 {
            break;
        }
    }
    numbers
}

fn measured(numbers: &Plane<u32>, seeds: &[usize], colours: &Plane<Rgb>, ink: &Ink) -> Vec<Region> {
    let mut all = Vec::from_iter(seeds.iter().map(|&seed| (Region { seed, ..Region::default() }, 0.0)));
    for (cell, &number) in numbers.cells.iter().enumerate() {
        let ((region, weights), (x, y)) = (&mut all[number as usize], numbers.place(cell));
        let weight = (1.02 - ink.barrier(cell).max(ink.light.cells[cell])).powi(2);
        (region.area, *weights) = (region.area + 1.0, *weights + weight);
        region.centre = [region.centre[0] + x as f32, region.centre[1] + y as f32];
        region.edge += f32::from(x == 0 || y == 0 || x == numbers.width - 1 || y == numbers.height - 1);
        region.colour =
            [0, 1, 2].map(|channel| region.colour[channel] + weight * colours.cells[cell][channel]);
    }
    let mean = |(region, weights): (Region, f32)| Region {
        centre: region.centre.map(|sum| sum / region.area),
        colour: region.colour.map(|sum| sum / weights),
        ..region
    };
    all.into_iter().map(mean).collect()
}

fn borders(numbers: &Plane<u32>, all: &[Region], barriers: &Plane<f32>, ink: &Ink) -> Vec<Border> {
    let lines =
        barriers.like(|cell| if ink.lines.cells[cell] { barriers.cells[cell] } else { ink.step.cells[cell] });
    // A border may run a cell beside the middle of its line.
    let [walls, lines] = [barriers, &lines].map(|plane| plane.joined(1, f32::max));
    let (mut borders, mut places) = (Vec::<Border>::new(), HashMap::new());
    for (x, y) in (0..numbers.height).flat_map(|y| (0..numbers.width).map(move |x| (x, y))) {
        let here = numbers.at(x, y) as usize;
        for next in
            [(x + 1, y), (x, y + 1)].into_iter().filter(|next| numbers.at(next.0, next.1) as usize != here)
        {
            let other = numbers.at(next.0, next.1) as usize;
            let ends = [here.min(other), here.max(other)];
            let place = *places.entry(ends).or_insert_with(|| {
                let contrast = difference(all[here].colour, all[other].colour);
                borders.push(Border { ends, contrast, ..Border::default() });
                borders.len() - 1
            });
            let border = &mut borders[place];
            border.length += 1.0;
            border.wall += walls.at(x, y).max(walls.at(next.0, next.1));
            border.line += lines.at(x, y).max(lines.at(next.0, next.1));
        }
    }
    let mean = |border: Border| Border {
        wall: border.wall / border.length,
        line: border.line / border.length,
        ..border
    };
    borders.into_iter().map(mean).collect()
}

impl Regions {
    pub fn of(colours: &Plane<Rgb>, ink: &Ink) -> Regions {
        let barriers = colours.like(|cell| ink.barrier(cell));
        let seeds = seeds(&barriers);
        let numbers = watershed(&barriers, &seeds);
        let all = measured(&numbers, &seeds, colours, ink);
        let (borders, mut neighbours) =
            (borders(&numbers, &all, &barriers, ink), vec![Vec::new(); all.len()]);
        for (number, &Border { ends: [one, other], .. }) in borders.iter().enumerate() {
            neighbours[one].push((other, number));
            neighbours[other].push((one, number));
        }
        Regions { numbers, all, borders, neighbours }
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn each<T>(&self, value: impl FnMut(usize) -> T) -> Vec<T> {
        (0..self.count()).map(value).collect()
    }

    pub fn at(&self, [x, y]: Point) -> usize {
        self.numbers.at(x as i32, y as i32) as usize
    }

    /// Each cell with its region's value.
    pub fn painted<T: Copy + Send + Sync>(&self, values: &[T]) -> Plane<T> {
        self.numbers.map(|number| values[number as usize])
    }

    /// The mean of each region's cells.
    pub fn means<const N: usize>(&self, values: impl Fn(usize) -> [f32; N]) -> Vec<[f32; N]> {
        let mut sums = vec![[0.0; N]; self.count()];
        for (cell, &number) in self.numbers.cells.iter().enumerate() {
            sums[number as usize].iter_mut().zip(values(cell)).for_each(|(sum, value)| *sum += value);
        }
        sums.iter().zip(&self.all).map(|(sums, region)| sums.map(|sum| sum / region.area)).collect()
    }

    /// Spreads values to the neighbours in several rounds, through each border as far as it is `open`.
    pub fn diffused<const N: usize>(
        &self,
        values: &[[f32; N]],
        steps: usize,
        open: impl Fn(&Border) -> f32,
    ) -> Vec<[f32; N]> {
        let weights = Vec::from_iter(self.borders.iter().map(|border| border.length * open(border)));
        (0..steps).fold(values.to_vec(), |values, _| {
            self.each(|region| {
                let mut total = self.all[region].area / SPACING as f32;
                let mut sums = values[region].map(|value| value * total);
                for &(other, border) in &self.neighbours[region] {
                    sums.iter_mut()
                        .zip(values[other])
                        .for_each(|(sum, value)| *sum += weights[border] * value);
                    total += weights[border];
                }
                sums.map(|sum| sum / total)
            })
        })
    }

    /// The cheapest way to each region from any of the `starts`. `cross` gives the cost beyond a border.
    pub fn costs_from(
        &self,
        starts: impl IntoIterator<Item = usize>,
        cross: impl Fn(f32, &Border) -> f32,
    ) -> Vec<f32> {
        // Non-negative floats sort in the same order as their bits.
        let mut open: BinaryHeap<_> = starts.into_iter().map(|start| Reverse((0, start))).collect();
        let mut costs = vec![f32::MAX; self.count()];
        while let Some(Reverse((bits, region))) = open.pop() {
            if costs[region] == f32::MAX {
                costs[region] = f32::from_bits(bits);
                let unreached = self.neighbours[region].iter().filter(|next| costs[next.0] == f32::MAX);
                open.extend(unreached.map(|&(next, border)| {
                    Reverse((cross(costs[region], &self.borders[border]).to_bits(), next))
                }));
            }
        }
        costs
    }

    /// Numbers the groups that `open` borders join, from 0.
    pub fn rooms(&self, open: impl Fn(&Border) -> bool) -> Vec<usize> {
        let joined = |region: usize| {
            self.neighbours[region].iter().filter(|next| open(&self.borders[next.1])).map(|next| next.0)
        };
        let mut rooms = vec![0; self.count()];
        for (room, regions) in
            imagemap_grid::components(self.count(), 0..self.count(), joined, |_| true).iter().enumerate()
        {
            regions.iter().for_each(|&region| rooms[region] = room);
        }
        rooms
    }
}
