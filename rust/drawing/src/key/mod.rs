//! Reads a drawing that uses the colours of the manual as its key.

mod grain;
mod naming;
mod shading;

pub use naming::Pens;

use crate::geography::{Ground, LINE, unit_of};
use crate::paints::{Hsv, Paint, difference};
use crate::regions::Regions;
use imagemap_grid::{Mask, Patch, Plane, median, quantile};

/// A colour that is further than this from its paint's usual one is another pigment: in a shaded or textured map,
/// and in flat colours or on paper.
const ONE_PIGMENT: [f32; 2] = [0.09, 0.2];
/// A green or a yellow with less chroma than this is a tint, which may as well be of a sea or a country.
const PALEST: f32 = 0.22;
/// In units. Land with less than this half-width may be writing.
const THINNEST_ISLAND: f32 = 1.3;
/// In square units: the smallest patch of paint that is ground, and the smallest snowfield.
const SMALLEST_PATCH: f32 = 0.5;
const SMALLEST_SNOWFIELD: f32 = 6.0;
/// To fit the key, as fractions of its land: the least green, the least in clear pigments, the most marks.
const LEAST_GREEN: f32 = 0.25;
const LEAST_PLAIN: f32 = 0.8;
const MOST_MARKS: f32 = 0.2;
/// The same as fractions of the picture: the least land, and the least that is sea, land or blank.
const LEAST_LAND: f32 = 0.003;
const LEAST_EXPLAINED: f32 = 0.8;

/// What the colours of a drawing say.
pub struct Key {
    pub paints: Plane<Paint>,
    /// Where a ground is coloured in.
    pub grounds: Plane<Option<Ground>>,
}

/// Where each paint covers more than a soft edge or a line does.
fn coloured(paints: &Plane<Paint>) -> Plane<Option<Ground>> {
    let (unit, mask) = (unit_of(paints), |paint: Paint| paints.map(|cell| cell == paint));
    let mut grounds =
        paints.map(|paint| if let Paint::Own(class) = paint { Some(Ground::Own(class)) } else { None });
    let ink = mask(Paint::Ink);
    let near_ink = ink.joined(2, |one, other| one || other);
    for (paint, ground, thinnest) in [
        (Paint::Green, Ground::Grass, 1.5),
        (Paint::Yellow, Ground::Sand, 1.9),
        (Paint::DarkGreen, Ground::Forest, 2.5),
        (Paint::Blue, Ground::Sea, 0.0),
    ] {
        let is_fringe = |patch: &Patch| {
            patch.area() < 4.0 * unit * unit && patch.fraction(|cell| near_ink.cells[cell]) > 0.95
        };
        let solid = mask(paint).open(thinnest, 1.0).components();
        let patches =
            solid.iter().filter(|patch| patch.area() >= SMALLEST_PATCH * unit * unit && !is_fringe(patch));
        patches.for_each(|patch| grounds.set(&patch.cells, Some(ground)));
    }
    // A mountain has lines drawn in it, and a line of its colour is a path.
    let earth = mask(Paint::Earth).open(0.2 * unit, 1.0).closed(0.35 * unit);
    let inked = earth.closed(0.7 * unit);
    let body = earth.like(|cell| earth.cells[cell] || inked.cells[cell] && ink.cells[cell]);
    let (broad, depths) = (body.open(LINE * unit, 1.2 * unit), body.depths());
    for patch in body.components() {
        let depth = patch.greatest(&depths);
        let is_lump = depth > 0.55 * unit && patch.area() < 7.5 * depth * depth;
        let cells = Vec::from_iter(patch.cells.into_iter().filter(|&cell| is_lump || broad.cells[cell]));
        grounds.set(&cells, Some(Ground::Mountain));
    }
    grounds
}

/// The fraction of the cells just around a patch, beyond any line, that pass.
fn rim(patch: &Patch, beside: &Plane<Option<Ground>>, test: impl Fn(Option<Ground>) -> bool) -> f32 {
    let reach = (1.2 * unit_of(beside)) as i32;
    let (mut passed, mut all) = (0, 0);
    for (x, y) in patch.cells.iter().map(|&cell| beside.place(cell)) {
        for (right, down) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
            let is_out = |cell: usize| patch.cells.binary_search(&cell).is_err();
            if beside.index(x + right, y + down).is_some_and(is_out) {
                (passed, all) =
                    (passed + i32::from(test(beside.at(x + reach * right, y + reach * down))), all + 1);
            }
        }
    }
    passed as f32 / all.max(1) as f32
}

/// Sorts each patch's cells, as `rim` requires.
fn sorted(mut patches: Vec<Patch>) -> Vec<Patch> {
    patches.iter_mut().for_each(|patch| patch.cells.sort_unstable());
    patches
}

impl Key {
    pub fn of(paints: Plane<Paint>) -> Key {
        let mut key = Key { grounds: coloured(&paints), paints };
        key.drop_writing();
        key.add_snow();
        key
    }

    /// Drops coloured letters on bare paper, which are too thin to be islands.
    fn drop_writing(&mut self) {
        let (unit, land) =
            (unit_of(&self.paints), self.grounds.map(|ground| ground.is_some_and(Ground::is_land)));
        let land = land.closed(0.35 * unit);
        let depths = land.depths();
        for patch in
            sorted(land.components()).iter().filter(|patch| patch.greatest(&depths) < THINNEST_ISLAND * unit)
        {
            if rim(patch, &self.grounds, |ground| ground == Some(Ground::Sea)) < 0.5 {
                self.grounds.set(&patch.cells, None);
            }
        }
    }

    /// Marks white in a mountain as its snowcap, which may have more sky than rock around it.
    fn add_snow(&mut self) {
        let unit = unit_of(&self.paints);
        let rock =
            self.grounds.cells.iter().filter(|&&ground| ground == Some(Ground::Mountain)).count() as f32;
        for paint in [Paint::Paper, Paint::White] {
            let blank = self.paints.map(|cell| cell == paint).open(0.4 * unit, 0.6 * unit);
            for pool in sorted(blank.components_by_sides()).iter().filter(|pool| !pool.reaches_edge(&blank)) {
                let on_rock = rim(pool, &self.grounds, |ground| ground == Some(Ground::Mountain));
                let is_inland =
                    || rim(pool, &self.grounds, |ground| ground.is_some_and(Ground::is_land)) > 0.85;
                if on_rock >= 0.75 || on_rock >= 0.2 && pool.area() < 0.5 * rock {
                    self.grounds.set(&pool.cells, Some(Ground::Summit));
                } else if paint == Paint::White
                    && pool.area() > SMALLEST_SNOWFIELD * unit * unit
                    && is_inland()
                {
                    self.grounds.set(&pool.cells, Some(Ground::Snow));
                }
            }
        }
    }

    /// Whether the drawing is in these colours: its land is much of it green or yellow, and each paint is one clear pigment.
    pub fn fits(&self, regions: &Regions, is_flat: bool, is_on_paper: bool) -> bool {
        let slack = if is_flat || is_on_paper { ONE_PIGMENT[1] } else { ONE_PIGMENT[0] };
        // The fraction of the picture that each ground has, and the fraction that has it in one clear colour.
        let [sea, grass, forest, sand, rock] =
            [Ground::Sea, Ground::Grass, Ground::Forest, Ground::Sand, Ground::Mountain].map(|ground| {
                let members = Vec::from_iter(
                    regions.all.iter().filter(|region| self.grounds.cells[region.seed] == Some(ground)),
                );
                let usual = median(members.iter().map(|region| region.colour)).unwrap_or_default();
                let is_clear =
                    matches!(ground, Ground::Mountain | Ground::Forest) || Hsv::of(usual).chroma > PALEST;
                let fraction = |slack: f32| {
                    members
                        .iter()
                        .filter(|region| difference(region.colour, usual) < slack)
                        .map(|region| region.area)
                        .sum::<f32>()
                };
                [fraction(2.0), if is_clear { fraction(slack) } else { 0.0 }]
                    .map(|area| area / self.paints.cells.len() as f32)
            });
        let [marks, blank] = [|paint| matches!(paint, Paint::Mark(_)), Paint::is_blank]
            .map(|is: fn(Paint) -> bool| self.paints.map(is).fraction());
        let [land, plain] = [0, 1].map(|part| grass[part] + forest[part] + sand[part] + rock[part]);
        let is_green = grass[1] + if is_flat { forest[1] + sand[1] } else { 0.0 } > LEAST_GREEN * land;
        // On parchment with no blue, brown may be a stain or a shadow.
        let bare = regions.all.iter().filter(|region| self.paints.cells[region.seed] == Paint::Paper);
        let is_parchment = quantile(bare.map(|region| Hsv::of(region.colour).chroma), 0.5) > Some(0.15);
        let is_stained = !is_flat && is_parchment && sea[0] == 0.0 && rock[0] > 0.05 * land;
        land > LEAST_LAND
            && is_green
            && !is_stained
            && marks < MOST_MARKS * land
            && plain > LEAST_PLAIN * land
            && sea[0] + land + blank > LEAST_EXPLAINED
    }

    /// The ground that most of a region is coloured as.
    pub fn of_regions(&self, regions: &Regions) -> Vec<Option<Ground>> {
        let at_seeds = regions.each(|region| self.grounds.cells[regions.all[region].seed]);
        let fractions = regions.means(|cell| {
            [f32::from(self.grounds.cells[cell] == at_seeds[regions.numbers.cells[cell] as usize])]
        });
        regions.each(|region| at_seeds[region].filter(|_| fractions[region][0] > 0.4))
    }

    /// Lays the colours over what the regions have been read as, except where a hint has `overruled` them.
    /// Lines, and gaps between strokes, take what lies beside them.
    pub fn laid_over(&self, read: &Plane<Ground>, overruled: &Mask) -> Plane<Ground> {
        let known = read.like(|cell| self.grounds.cells[cell].is_some() && !overruled.cells[cell]);
        let open = self.paints.map(Paint::is_blank).open(0.6 * unit_of(read), 1.0);
        let far = known.like(|cell| known.cells[cell] || open.cells[cell]).dilate(2.0 * LINE * unit_of(read));
        let sure = read
            .like(|cell| known.cells[cell] || open.cells[cell] || overruled.cells[cell] || !far.cells[cell]);
        let grounds = read
            .like(|cell| self.grounds.cells[cell].filter(|_| known.cells[cell]).unwrap_or(read.cells[cell]));
        grounds.filled(&sure)
    }
}
