//! All that stands on a window of a map, or takes the place of its top nodes, column by column.

use super::fields::{self, Tillage};
use super::figure::Figure;
use super::plot::{Cell, Plot, Usage};
use super::scatter::Stage;
use super::{Landscape, Style, town};
use crate::shape::Stack;
use imagemap_base::rng::{Purpose, Rng};
use imagemap_model::material::Slot;
use imagemap_model::terrain::{Column, Window};

/// About how many columns across a patch of other ground is, and a drift of one plant.
const PATCH: i32 = 5;
/// The fraction of plants that are of their drift's kind.
const IN_DRIFT: f32 = 0.55;

pub struct Scenery {
    pub window: Window,
    /// Where each column's stacks start, and where the last one's end.
    starts: Vec<u32>,
    stacks: Vec<Stack>,
}

struct Collector<'a> {
    plot: &'a Plot<'a>,
    window: Window,
    stacks: Vec<(u32, Stack)>,
    /// By column: the Y of its lowest node of any figure.
    ceilings: Vec<i16>,
}

impl Collector<'_> {
    fn add(&mut self, (column, row): Cell, stack: Stack) {
        if self.window.has(column, row) {
            self.stacks.push((self.window.index(column, row) as u32, stack));
        }
    }

    fn add_figures(&mut self, figures: &[Figure]) {
        let window = self.window;
        for gives_way in [false, true] {
            for figure in figures.iter().filter(|figure| figure.outline.overlap(window).is_some()) {
                figure.stacks(self.plot, |cell, stack| {
                    if stack.gives_way == gives_way {
                        self.add(cell, stack);
                    }
                });
            }
        }
        for &(index, stack) in &self.stacks {
            self.ceilings[index as usize] = self.ceilings[index as usize].min(stack.low);
        }
    }

    fn resurface(&mut self, cell: Cell, material: Slot, high: i16) {
        self.add(cell, Stack { low: self.plot.at(cell).ground, high, material, gives_way: true });
    }

    /// Plants a shape whole, or not at all.
    fn plant(&mut self, cell: Cell, shape: u16, rng: &mut Rng) {
        let (plot, ceiling) = (self.plot, self.ceilings[self.window.index(cell.0, cell.1)]);
        let base = plot.at(cell).ground + 1;
        let pillar = plot.landscape.variant(shape, rng).pillars.first();
        let stacks = pillar.map_or(&[][..], |pillar| &pillar.stacks);
        if stacks.iter().all(|stack| base + stack.high < ceiling) && !plot.is_clearing(cell) {
            for &stack in stacks {
                self.add(cell, Stack { low: base + stack.low, high: base + stack.high, ..stack });
            }
        }
    }

    fn add_undergrowth(&mut self, cell: Cell, look: &Style) {
        let landscape = self.plot.landscape;
        let mut rng = landscape.rng(Purpose::Plant, cell);
        // Slanted, and with a ragged edge, so that the grid of patches does not show.
        let (column, row) =
            (2 * cell.0 + cell.1 + rng.within(0..=3), 2 * cell.1 - cell.0 + rng.within(0..=3));
        let patch = (column.div_euclid(2 * PATCH), row.div_euclid(2 * PATCH));
        if let Some(material) = look.patches.at(landscape.rng(Purpose::Patch, patch).fraction()) {
            self.resurface(cell, material, self.plot.at(cell).ground);
        }
        if rng.fraction() < look.plants.total() {
            let point = if rng.fraction() < IN_DRIFT {
                landscape.rng(Purpose::Drift, patch).fraction()
            } else {
                rng.fraction()
            };
            look.plants.among(point).into_iter().for_each(|shape| self.plant(cell, shape, &mut rng));
        }
    }

    fn add_ground(&mut self, cell: Cell) {
        let plot = self.plot;
        match (plot.usage(cell), plot.look(cell)) {
            (Usage::Paved(material, high), _) => self.resurface(cell, material, high),
            (Usage::Free, Some(look)) => match fields::tillage(plot, cell) {
                Some(Tillage::Furrow) => self.resurface(cell, plot.landscape.furrow, plot.at(cell).ground),
                Some(Tillage::Crop(shape)) => {
                    self.resurface(cell, plot.landscape.farmland, plot.at(cell).ground);
                    self.plant(cell, shape, &mut plot.landscape.rng(Purpose::Plant, cell));
                }
                None => self.add_undergrowth(cell, look),
            },
            _ => {}
        }
    }
}

impl Scenery {
    /// A map and its apron are laid out apart, so that the map has the same scenery with an apron as without.
    fn collect(
        landscape: &Landscape,
        window: Window,
        columns: &[Column],
        arrival: Cell,
        bare_up_to: i32,
    ) -> Vec<(u32, Stack)> {
        let (apron, origin) = (landscape.apron, landscape.origin);
        let shift = (-apron - origin.0, -apron - origin.1);
        let (window, arrival) = (window.shifted(shift), (arrival.0 + shift.0, arrival.1 + shift.1));
        if !landscape.is_decorated {
            return Vec::new();
        } else if apron == 0 {
            return Scenery::lay_out(landscape, window, columns, arrival, bare_up_to);
        }
        let part = |is_apron: bool| {
            let selected =
                |&column: &Column| if column.is_apron == is_apron { column } else { Column::default() };
            Scenery::lay_out(
                landscape,
                window,
                &Vec::from_iter(columns.iter().map(selected)),
                arrival,
                bare_up_to,
            )
        };
        let is_met = |&is_apron: &bool| {
            columns.iter().any(|column| column.is_present() && column.is_apron == is_apron)
        };
        [false, true].into_iter().filter(is_met).flat_map(part).collect()
    }

    /// Ground at or under `bare_up_to` gets no plants.
    fn lay_out(
        landscape: &Landscape,
        window: Window,
        columns: &[Column],
        arrival: Cell,
        bare_up_to: i32,
    ) -> Vec<(u32, Stack)> {
        let mut plot = Plot::new(landscape, window.grown(landscape.margin()), columns, arrival);
        let mut figures = town::lay_out(&mut plot);
        let [solitary, mingling] = Stage::both(landscape);
        for figure in solitary.grow(&plot, window.grown(mingling.reach())) {
            figure.claim(&mut plot);
            figures.push(figure);
        }
        figures.extend(mingling.grow(&plot, window));

        let mut collector =
            Collector { plot: &plot, window, stacks: Vec::new(), ceilings: vec![i16::MAX; window.area()] };
        collector.add_figures(&figures);
        let is_wanted = |&cell: &Cell| {
            matches!(plot.usage(cell), Usage::Paved(..)) || i32::from(plot.at(cell).ground) > bare_up_to
        };
        window.cells().filter(is_wanted).for_each(|cell| collector.add_ground(cell));
        collector.stacks
    }

    /// `columns` are those of the window grown by the landscape's margin. `arrival` is kept clear.
    /// `structures` are those of the window itself, and win over all that grows.
    pub fn new(
        landscape: &Landscape,
        window: Window,
        columns: &[Column],
        arrival: Cell,
        structures: Vec<(u32, Stack)>,
    ) -> Scenery {
        let mut sorted = structures;
        sorted.extend(Scenery::collect(landscape, window, columns, arrival, i32::MIN));
        sorted.sort_by_key(|entry| entry.0);
        let mut starts = vec![0; window.area() + 1];
        sorted.iter().for_each(|entry| starts[entry.0 as usize + 1] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        Scenery { window, starts, stacks: sorted.into_iter().map(|entry| entry.1).collect() }
    }

    /// A column's stacks, with Y from sea level. Where two overlap, the first counts.
    #[inline]
    pub fn at(&self, column: i32, row: i32) -> &[Stack] {
        let index = self.window.index(column, row);
        &self.stacks[self.starts[index] as usize..self.starts[index + 1] as usize]
    }

    /// Y of the highest node of what `new` would make, wherever that is above `known`.
    pub fn highest(
        landscape: &Landscape,
        window: Window,
        columns: &[Column],
        arrival: Cell,
        known: i32,
    ) -> Option<i32> {
        let stacks = Scenery::collect(landscape, window, columns, arrival, known - landscape.tallest_plant());
        stacks.iter().map(|entry| entry.1.high.into()).max()
    }
}
