//! The few colours that a picture is made of, and what each has become.

use super::seen::{Colour, Seen, difference};
use super::{Model, meanings};
use imagemap_grid::Plane;
use std::cmp::Reverse;
use std::collections::BTreeMap;

const MOST_COLOURS: usize = 10;
/// Of the picture. A red X has a little more.
const LEAST_SHARE: f32 = 0.0002;
/// A cell that differs from a neighbour by more is on a soft edge, and has no paint's colour.
const EVEN: u8 = 16;
/// No channel of ink is brighter.
const INK: u8 = 84;
/// In cells. Outlines and writing have next to none that lie this far inside them.
const LINE: i32 = 4;

/// The main colours of a picture, and where they lie.
pub struct Palette {
    /// The commonest first.
    colours: Vec<Colour>,
    /// Each cell's place in `colours`.
    cells: Plane<Option<u8>>,
    are_outlines: Vec<bool>,
}

/// One colour of a picture.
#[derive(Debug)]
#[non_exhaustive]
pub struct Swatch {
    /// Red, green and blue, as a legend would give them. For a photo, they are as in white light.
    pub colour: [u8; 3],
    /// What most of it has become, such as "Forest". Outlines and writing become "Nothing".
    pub meaning: String,
}

#[derive(Clone, Copy, Default)]
struct Mean {
    sums: [u64; 3],
    count: u64,
}

impl Mean {
    fn add(&mut self, other: Mean) {
        self.sums = [0, 1, 2].map(|channel| self.sums[channel] + other.sums[channel]);
        self.count += other.count;
    }

    fn colour(self) -> Colour {
        self.sums.map(|sum| (sum / self.count) as u8)
    }
}

/// The commonest shades each take in those near them.
fn main_colours(Seen { colours, slack }: &Seen) -> Vec<Colour> {
    let mut shades = BTreeMap::<Colour, Mean>::new();
    for (cell, colour) in colours.cells.iter().enumerate() {
        let is_even = |&shade: &Colour| {
            let is_like =
                |next: usize| colours.cells[next].is_some_and(|next| difference(shade, next) <= EVEN);
            colours.sides(cell).filter(|&next| is_like(next)).count() >= 3
        };
        if let Some(even) = colour.filter(is_even) {
            shades
                .entry(even.map(|channel| channel / 8))
                .or_default()
                .add(Mean { sums: even.map(u64::from), count: 1 });
        }
    }
    let (mut shades, mut paints) = (Vec::from_iter(shades.into_values()), Vec::<Mean>::new());
    shades.sort_by_key(|shade| Reverse(shade.count));
    for shade in shades {
        let distance = |paint: &Mean| difference(paint.colour(), shade.colour());
        match paints.iter_mut().filter(|paint| distance(paint) <= *slack).min_by_key(|paint| distance(paint))
        {
            Some(paint) => paint.add(shade),
            None => paints.push(shade),
        }
    }
    paints.retain(|paint| paint.count as f32 >= LEAST_SHARE * colours.cells.len() as f32);
    paints.sort_by_key(|paint| Reverse(paint.count));
    paints.into_iter().take(MOST_COLOURS).map(Mean::colour).collect()
}

impl Palette {
    pub fn of(seen: &Seen) -> Palette {
        let colours = main_colours(seen);
        let cells = seen.colours.map(|pixel| {
            let distances = colours
                .iter()
                .zip(0..)
                .filter_map(|(&paint, place)| Some((difference(paint, pixel?), place)));
            distances.min().filter(|nearest| nearest.0 <= seen.slack).map(|nearest| nearest.1)
        });
        let insides = cells.joined(LINE, |one, other| one.filter(|_| one == other));
        let is_outline = |(colour, place): (&Colour, u8)| {
            let count = |plane: &Plane<Option<u8>>| {
                plane.cells.iter().filter(|&&nearest| nearest == Some(place)).count()
            };
            colour.iter().all(|&channel| channel <= INK) && count(&insides) * 10 < count(&cells)
        };
        Palette { are_outlines: colours.iter().zip(0..).map(is_outline).collect(), colours, cells }
    }

    /// What each colour has become in a model of the same picture.
    pub fn swatches(&self, model: &Model) -> Vec<Swatch> {
        let mut votes = vec![BTreeMap::<&str, usize>::new(); self.colours.len()];
        for (cell, place) in self.cells.cells.iter().enumerate() {
            let (x, y) = self.cells.place(cell);
            let shares = [(x, self.cells.width), (y, self.cells.height)]
                .map(|(at, all)| (at as f32 + 0.5) / all as f32);
            if let Some((place, column)) = place.zip(model.column_at(shares)) {
                *votes[usize::from(place)]
                    .entry(meanings::of_column(column, &model.landscape))
                    .or_default() += 1;
            }
        }
        let swatch = |((&colour, &is_outline), votes): ((&Colour, &bool), BTreeMap<&str, usize>)| {
            let all: usize = votes.values().sum();
            // Ink takes what lies beside it, which is seldom all of one kind.
            let is_clear = |most: &(&str, usize)| {
                !is_outline
                    || model.facts.kind != imagemap_model::request::MapKind::Drawing
                    || most.1 * 20 > all * 19
            };
            // A red compass in the sea may be larger than the red X.
            let is_mark = |vote: &(&str, usize)| vote.0.ends_with(" mark") && vote.1 * 20 > all;
            let most = votes.into_iter().max_by_key(|vote| (is_mark(vote), vote.1)).filter(is_clear);
            Swatch { colour, meaning: most.map_or("Nothing", |most| most.0).into() }
        };
        self.colours.iter().zip(&self.are_outlines).zip(votes).map(swatch).collect()
    }
}
