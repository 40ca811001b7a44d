//! Which ground lies where. Lines, writing and gaps between strokes take what lies beside them.

use super::feature::{Ground, unit_of};
use super::paints::Paint;
use crate::source::plane::{Mask, Patch, Plane};

/// In units. A stroke up to twice this wide is a line.
pub const LINE: f32 = 1.15;
/// In units. An outline may have a gap of up to twice this, and so may colouring.
const GAP: f32 = 0.65;

pub struct Regions {
    pub grounds: Plane<Ground>,
    /// Where the ground was drawn, and not taken from beside.
    pub known: Mask,
}

/// What the cells around a blank patch are, as shares.
#[derive(Default)]
struct Rim {
    /// A line lies between.
    lined: f32,
    /// With no line between.
    blue: f32,
    /// These two also look beyond a line.
    mountain: f32,
    outside: f32,
}

struct Reader<'a> {
    paints: &'a Plane<Paint>,
    unit: f32,
    /// `None` for what is not known yet.
    grounds: Plane<Option<Ground>>,
}

/// A dark or a grey background is blank, and a broad black patch is rock.
pub fn without_broad_ink(paints: &Plane<Paint>) -> Plane<Paint> {
    let mut plain = paints.clone();
    for patch in paints.map(|paint| paint == Paint::Ink).broad(2.0 * unit_of(paints), 0.0).patches() {
        plain.set(&patch.cells, if patch.reaches_edge(paints) { Paint::Paper } else { Paint::Earth });
    }
    plain
}

impl Reader<'_> {
    fn mask(&self, paint: Paint) -> Mask {
        self.paints.map(|own| own == paint)
    }

    fn add(&mut self, cells: &[usize], ground: Ground) {
        self.grounds.set(cells, Some(ground));
    }

    /// Specks and slivers are what is left of soft edges.
    fn add_colours(&mut self) {
        let unit = self.unit;
        self.grounds = self.paints.map(|paint| match paint {
            Paint::Clear => Some(Ground::Absent),
            Paint::Own(class) => Some(Ground::Own(class)),
            _ => None,
        });
        let near_ink = self.mask(Paint::Ink).joined(2, |one, other| one || other);
        for (paint, ground, thinnest) in [
            (Paint::Green, Ground::Grass, 0.2),
            (Paint::Yellow, Ground::Sand, 0.25),
            (Paint::DarkGreen, Ground::Forest, 0.35),
            (Paint::Blue, Ground::Sea, 0.0),
        ] {
            let drawn = self.mask(paint);
            let solid = drawn.broad((thinnest * unit).min(2.5), 1.0);
            for patch in solid.patches().iter().filter(|patch| patch.area() >= 0.5 * unit * unit) {
                let is_fringe =
                    patch.area() < 4.0 * unit * unit && patch.share(|cell| near_ink.cells[cell]) > 0.95;
                if !is_fringe {
                    self.add(&patch.cells, ground);
                }
            }
        }
    }

    /// Broad brown and grey, with the lines that are drawn in it, and small lumps.
    fn add_mountains(&mut self) {
        let (unit, earth) = (self.unit, self.mask(Paint::Earth));
        // The soft edge of a black line is grey too.
        let solid = earth.broad(0.2 * unit, 1.0).closed(0.35 * unit);
        let ink = self.mask(Paint::Ink);
        let inked = solid.closed(0.7 * unit);
        let body = solid.like(|cell| solid.cells[cell] || inked.cells[cell] && ink.cells[cell]);
        let (broad, depths) = (body.broad(LINE * unit, 1.2 * unit), body.depths());
        for patch in body.patches() {
            let depth = patch.greatest(&depths);
            let is_lump = depth > 0.55 * unit && patch.area() < 7.5 * depth * depth;
            let cells: Vec<_> =
                patch.cells.into_iter().filter(|&cell| is_lump || broad.cells[cell]).collect();
            self.add(&cells, Ground::Mountain);
        }
    }

    /// `beside` has what is known or blank, with the nearest of those in place of each line.
    fn rim(&self, patch: &Patch, beside: &Plane<usize>) -> Rim {
        let (mut rim, mut count, paint) = (Rim::default(), 0.0, self.paints.cells[patch.cells[0]]);
        let sides =
            patch.cells.iter().flat_map(|&cell| self.paints.sides(cell).map(move |next| (cell, next)));
        for (cell, next) in sides.filter(|pair| self.paints.cells[pair.1] != paint) {
            let ((x, y), (next_x, next_y)) = (self.paints.place(cell), self.paints.place(next));
            let steps = (1..=(2.0 * LINE * self.unit) as i32 + 2)
                .map_while(|far| self.paints.index(x + far * (next_x - x), y + far * (next_y - y)));
            let mut steps = steps.map(|step| (step, beside.cells[step] == step));
            let line: Vec<_> = steps.by_ref().take_while(|step| !step.1).map(|step| step.0).collect();
            let far = line.len() as i32 + 1;
            let beyond = self
                .paints
                .index(x + far * (next_x - x), y + far * (next_y - y))
                .map(|own| beside.cells[own]);
            let is_lined = line
                .iter()
                .any(|&own| matches!(self.paints.cells[own], Paint::Ink | Paint::Earth | Paint::Mark(_)));
            let ground = beyond.and_then(|own| self.grounds.cells[own]);
            count += 1.0;
            rim.lined += f32::from(is_lined);
            rim.blue +=
                f32::from(!is_lined && beyond.is_some_and(|own| self.paints.cells[own] == Paint::Blue));
            rim.mountain += f32::from(ground == Some(Ground::Mountain));
            rim.outside += f32::from(ground == Some(Ground::Sea));
        }
        let [lined, blue, mountain, outside] =
            [rim.lined, rim.blue, rim.mountain, rim.outside].map(|sum| sum / f32::max(count, 1.0));
        Rim { lined, blue, mountain, outside }
    }

    /// What is open to the picture's edge is sea. Returns the rest of the open blank, and whether each part is sealed.
    fn add_outside(&mut self) -> Vec<(Patch, bool)> {
        let gap = GAP * self.unit;
        let (mut rooms, blank) = (Vec::new(), self.paints.map(Paint::is_blank));
        let mut leaks = blank.map(|_| false);
        blank
            .pools()
            .iter()
            .filter(|pool| pool.reaches_edge(&blank))
            .for_each(|pool| leaks.set(&pool.cells, true));
        let core = blank.depths().map(|depth| depth > gap);
        let (mut numbers, cores) = (core.map(|_| 0), core.patches());
        cores.iter().enumerate().for_each(|(number, patch)| numbers.set(&patch.cells, number));
        let (numbers, open) = (numbers.filled(&core), core.grown(gap + 0.5));
        let mut cells = vec![Vec::new(); cores.len()];
        (0..open.cells.len())
            .filter(|&cell| open.cells[cell] && blank.cells[cell])
            .for_each(|cell| cells[numbers.cells[cell]].push(cell));
        for (core, cells) in cores.into_iter().zip(cells) {
            let is_sealed = !leaks.cells[core.cells[0]];
            // A title and a coast may nearly enclose some paper between them.
            if core.reaches_edge(&blank) || !is_sealed && core.area() < 100.0 * self.unit * self.unit {
                let is_sea = core.reaches_edge(&blank)
                    || self.paints.cells[core.cells[0]] == Paint::Paper && !self.is_among_colours(&cells);
                self.add(if is_sea { &cells } else { &[] }, Ground::Sea);
            } else {
                rooms.push((Patch { cells, ..core }, is_sealed));
            }
        }
        rooms
    }

    /// As a gap in scribbled colouring is.
    fn is_among_colours(&self, cells: &[usize]) -> bool {
        let rim = cells
            .iter()
            .flat_map(|&cell| self.paints.sides(cell))
            .filter(|&next| !self.paints.cells[next].is_blank());
        let (land, all) = rim.fold((0, 0), |(land, all), next| {
            (land + i32::from(self.grounds.cells[next].is_some_and(Ground::is_land)), all + 1)
        });
        land * 10 > all * 7
    }

    fn beside(&self) -> Plane<usize> {
        let known =
            self.paints.like(|cell| self.grounds.cells[cell].is_some() || self.paints.cells[cell].is_blank());
        self.paints.like(|cell| cell).filled(&known)
    }

    /// A cap may be small, and have more sky than rock around it.
    fn add_snow(&mut self, beside: &Plane<usize>) {
        let (square, thinnest) = (self.unit * self.unit, 0.4 * self.unit + 0.5);
        let rock =
            self.grounds.cells.iter().filter(|&&ground| ground == Some(Ground::Mountain)).count() as f32;
        for paint in [Paint::Paper, Paint::White] {
            let blank = self.mask(paint);
            let depths = blank.depths();
            for pool in blank
                .pools()
                .iter()
                .filter(|pool| !pool.reaches_edge(&blank) && pool.greatest(&depths) > thinnest)
            {
                let rim = self.rim(pool, beside);
                let is_inland = rim.outside < 0.1 && rim.mountain < 0.2;
                if rim.mountain >= 0.75 || rim.mountain >= 0.2 && pool.area() < 0.5 * rock {
                    self.add(&pool.cells, Ground::Summit);
                } else if is_inland
                    && paint == Paint::White
                    && (6.0 * square..600.0 * square).contains(&pool.area())
                {
                    self.add(&pool.cells, Ground::Snow);
                }
            }
        }
    }

    /// Map makers draw ripples around a coast. The long strips of paper between them are no land.
    fn add_ripples(&mut self) {
        let gaps =
            self.paints.like(|cell| self.paints.cells[cell].is_blank() && self.grounds.cells[cell].is_none());
        let near_sea = self.grounds.map(|ground| ground == Some(Ground::Sea)).grown(5.0 * self.unit);
        let is_by_land =
            |cell: usize| gaps.around(cell).any(|next| self.grounds.cells[next].is_some_and(Ground::is_land));
        let is_ripple = |gap: &Patch| {
            gap.extent() > 12.0 * self.unit
                && gap.share(|cell| near_sea.cells[cell]) > 0.95
                && gap.share(is_by_land) < 0.01
        };
        for gap in gaps.pools().into_iter().filter(is_ripple).collect::<Vec<_>>() {
            self.add(&gap.cells, Ground::Sea);
        }
    }

    /// A closed line on blank paper is an island, and a gap in a blue sea is none.
    fn add_rooms(&mut self, rooms: Vec<(Patch, bool)>, beside: &Plane<usize>, is_parchment: bool) {
        let square = self.unit * self.unit;
        let is_unknown = |room: &(Patch, bool)| room.0.share(|cell| self.grounds.cells[cell].is_some()) < 0.5;
        let judge = |(room, is_sealed): (Patch, bool)| {
            let (rim, is_large) = (self.rim(&room, beside), room.area() > 120.0 * square);
            let is_left_out = is_large && (is_parchment || is_sealed && rim.blue > 0.9);
            let ground = match () {
                () if rim.blue >= 0.3 && rim.lined < 0.3 && !is_left_out => Ground::Sea,
                () if is_large || rim.outside > 0.3 && room.area() > 4.0 * square => Ground::Grass,
                () => return None,
            };
            Some((room, ground))
        };
        for (room, ground) in rooms.into_iter().filter(is_unknown).filter_map(judge).collect::<Vec<_>>() {
            self.add(&room.cells, ground);
        }
    }
}

/// All water is still called sea.
pub fn read(paints: &Plane<Paint>, is_parchment: bool) -> Regions {
    let mut reader = Reader { paints, unit: unit_of(paints), grounds: paints.map(|_| None) };
    reader.add_colours();
    reader.add_mountains();
    let (rooms, beside) = (reader.add_outside(), reader.beside());
    reader.add_snow(&beside);
    reader.add_rooms(rooms, &beside, is_parchment);
    reader.add_ripples();

    let known = reader.grounds.map(|ground| ground.is_some_and(|ground| ground != Ground::Absent));
    let nearest = reader.grounds.filled(&known);
    let mut grounds =
        paints.like(|cell| reader.grounds.cells[cell].or(nearest.cells[cell]).unwrap_or(Ground::Sea));
    // A broad patch of red or purple is an island too.
    let marks = paints.map(|paint| matches!(paint, Paint::Mark(_)));
    let depths = marks.depths();
    for patch in
        marks.patches().into_iter().filter(|patch| patch.greatest(&depths) > 1.5 * LINE * reader.unit)
    {
        let wet: Vec<_> =
            patch.cells.into_iter().filter(|&cell| grounds.cells[cell] == Ground::Sea).collect();
        grounds.set(&wet, Ground::Grass);
    }
    Regions { grounds, known }
}
