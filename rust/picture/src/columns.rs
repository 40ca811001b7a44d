//! Turns what a picture's pixels mean into columns.

use super::cover::PaintedCover;
use super::depth;
use super::resize::{self, Voters};
use super::rules::{Canvas, Class, Heights, LEVELS_IN_A_NODE_OF_WATER, Sample};
use super::script::Choice;
use super::slopes;
use imagemap_base::message::Result;
use imagemap_model::terrain::{Column, Cover, TerrainSource, Water, Window};
use imagemap_scenery::legend::NO_CLASS;

/// What every kind of picture has in common.
pub struct Shaping {
    pub cover: Option<PaintedCover>,
    pub size: (i32, i32),
    pub maxdepth: i32,
    /// Whether the picture says how deep its water is.
    pub has_bed: bool,
    pub smooth: i32,
    pub shore: i32,
    pub heights: Heights,
    /// What the numbers in `Sample::nodes` stand for.
    pub choices: Vec<Choice>,
}

pub struct Picture<C> {
    pub canvas: C,
    pub shaping: Shaping,
}

impl<C: Canvas> Picture<C> {
    fn samples(&self, window: Window) -> Vec<Sample> {
        let (mut samples, size) = (vec![Sample::default(); window.area()], self.shaping.size);
        let columns = window.left.max(0)..(window.left + window.width).min(size.0);
        let rows = window.top.max(0)..(window.top + window.height).min(size.1);
        let original = self.canvas.size();
        let across: Vec<_> = columns.clone().map(|column| Voters::new(column, size.0, original.0)).collect();
        for row in rows {
            let down = Voters::new(row, size.1, original.1);
            for (column, across) in columns.clone().zip(&across) {
                samples[window.index(column, row)] = match size == original {
                    true => self.canvas.sample(column, row),
                    false => resize::elect(across, &down, |x, y| self.canvas.sample(x, y)),
                };
            }
        }
        samples
    }

    fn depths(&self, window: Window) -> Vec<u16> {
        let surroundings = self.samples(window.grown(self.shaping.maxdepth));
        let land: Vec<_> = surroundings.iter().map(|sample| sample.class.is_land()).collect();
        depth::from_shore(land, window, self.shaping.maxdepth)
    }
}

impl Shaping {
    /// The ground heights of `window`, as if all of it were land. `samples` cover `around`.
    fn grounds(&self, samples: &[Sample], around: Window, window: Window) -> Vec<i16> {
        let levels = match self.smooth {
            0 => window.cells().map(|(x, y)| samples[around.index(x, y)].level).collect(),
            radius => slopes::mean_levels(samples, around, window, radius),
        };
        let mut grounds: Vec<_> = levels.into_iter().map(|level| self.heights.ground(level)).collect();
        if self.shore > 0 {
            slopes::slope_shores(&mut grounds, samples, around, window, self.shore);
        }
        grounds
    }

    fn choice(&self, number: u8) -> Option<Choice> {
        self.choices.get(usize::from(number.checked_sub(1)?)).copied()
    }

    fn depth_of_bed(&self, sample: Sample) -> u16 {
        let nodes = (sample.level + LEVELS_IN_A_NODE_OF_WATER / 2) / LEVELS_IN_A_NODE_OF_WATER;
        nodes.clamp(1, self.maxdepth as u32) as u16
    }

    fn water(&self, sample: Sample, depth: u16) -> Column {
        let class = self.choice(sample.nodes[0]).map_or(NO_CLASS, |choice| choice.class);
        Column {
            ground: -(depth as i16),
            depth,
            cover: Cover::Sand,
            water: Water::Sea,
            class,
            is_apron: false,
        }
    }

    fn land(&self, cell: (i32, i32), (sample, ground): (Sample, i16), sides: [(Sample, i16); 4]) -> Column {
        let is_shore = sides.iter().any(|side| side.0.class == Class::Water);
        // Low land needs a bank against the water.
        let ground = if is_shore { ground.max(0) } else { ground };
        if let Some(choice) = self.choice(sample.nodes[usize::from(is_shore)]) {
            return choice.column(ground);
        }
        let class = self.cover.as_ref().map_or(NO_CLASS, |cover| cover.class_at(cell, self.size));
        let steps_by =
            |step| sides.iter().any(|side| side.0.class.is_land() && (side.1 - ground).abs() >= step);
        let cover = if is_shore {
            Cover::Sand
        } else if self.heights.cliff_step().is_some_and(steps_by) {
            Cover::Cliff
        } else if class != NO_CLASS {
            Cover::OfClass
        } else if sample.class == Class::Grass {
            Cover::Grass
        } else {
            Cover::Stone
        };
        Column { ground, cover, class, ..Column::default() }
    }
}

impl<C: Canvas> TerrainSource for Picture<C> {
    fn size(&self) -> (i32, i32) {
        self.shaping.size
    }

    fn columns(&self, window: Window) -> Result<Vec<Column>> {
        let (shaping, near) = (&self.shaping, window.grown(1));
        let around = near.grown(shaping.smooth.max(shaping.shore + 1));
        let samples = self.samples(around);
        let grounds = shaping.grounds(&samples, around, near);
        let at = |x, y| (samples[around.index(x, y)], grounds[near.index(x, y)]);
        let mut depths = None;
        let column = |(x, y)| match at(x, y).0.class {
            Class::Absent => Column::default(),
            Class::Water if shaping.has_bed => shaping.water(at(x, y).0, shaping.depth_of_bed(at(x, y).0)),
            Class::Water => shaping
                .water(at(x, y).0, depths.get_or_insert_with(|| self.depths(window))[window.index(x, y)]),
            Class::Grass | Class::Stone => {
                shaping.land((x, y), at(x, y), [at(x - 1, y), at(x + 1, y), at(x, y - 1), at(x, y + 1)])
            }
        };
        Ok(window.cells().map(column).collect())
    }
}
