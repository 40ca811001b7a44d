//! The steps from a picture to what it shows.

use crate::brush::Brushwork;
use crate::classify::{self, Odds, Pull};
use crate::description::Description;
use crate::features::Features;
use crate::geography::{Geography, Ground, unit_of};
use crate::hints::{Hint, Hints};
use crate::ink::Ink;
use crate::key::{Key, Pens};
use crate::model::Model;
use crate::net::Opinion;
use crate::paints::{Hsv, Paint, difference};
use crate::picture::Picture;
use crate::regions::Regions;
use crate::view::{CELLS, View};
use crate::{contours, lines, outlines, strokes, waters};
use imagemap_grid::{Mask, Plane, Point, Rgb};
use std::cell::LazyCell;

/// With less colour than this fraction, a drawing is in ink alone.
const LEAST_COLOUR: f32 = 0.002;
/// The fraction of a map that may be in doubt before the user is told.
const MOST_DOUBT: f32 = 0.15;
/// In hundredths of the longer side: the radius of the smallest doubtful area that is worth asking about.
const LEAST_QUESTION: f32 = 4.0;
/// A colour that has changed by more has been drawn on.
const REDRAWN: f32 = 0.04;
/// Of a hill's contours, this fraction at the top is bare mountain.
const SUMMIT: f32 = 0.15;

/// All that is worked out from a picture alone, before any trees or hints.
pub struct Drawing {
    /// In even light.
    pub colours: Plane<Rgb>,
    clear: Mask,
    ink: Ink,
    regions: Regions,
    features: Features,
    opinion: Opinion,
    /// Set if it has colour.
    pens: Option<Pens>,
    /// The manual's colours if it uses them, and else those that a legend gives.
    key: Option<Key>,
    uses_the_key: bool,
    has_blue_or_green: bool,
}

pub struct Reading {
    /// Of the whole sheet.
    pub geography: Geography,
    /// Whether much of it could as well be water as land.
    pub is_in_doubt: bool,
    /// The cells that could.
    doubtful: Mask,
}

impl Reading {
    /// The middle of the widest area that could as well be water as land, in fractions of the map.
    pub fn question(&self) -> Option<Point> {
        let ((width, height), depths) = (self.doubtful.size(), self.doubtful.depths());
        let depth = |cell: usize| {
            let (x, y) = depths.place(cell);
            depths.cells[cell].min(x.min(y).min(width - 1 - x).min(height - 1 - y) as f32)
        };
        let middle = (0..depths.cells.len()).max_by(|&one, &other| depth(one).total_cmp(&depth(other)))?;
        let (x, y) = depths.place(middle);
        (depth(middle) >= LEAST_QUESTION * unit_of(&depths))
            .then_some([x as f32 / width as f32, y as f32 / height as f32])
    }
}

/// What a watch keeps, so that a stroke changes only what it touches.
pub struct FirstReading {
    colours: Plane<Rgb>,
    pens: Option<Pens>,
    uses_the_key: bool,
    geography: Geography,
}

/// In cells, of the soft edge between two paints.
fn blur_of(picture: &Picture) -> i32 {
    (1 + i32::from(picture.is_lossy) + CELLS / picture.own_size.0.max(picture.own_size.1)).min(4)
}

impl Drawing {
    /// `overrides` are the colours that a legend has given meanings.
    pub fn of(
        picture: &Picture,
        view: &View,
        overrides: &[(Rgb, Paint)],
        first: Option<&FirstReading>,
    ) -> Drawing {
        let inside @ [_, colours] = &view.inside(picture);
        let named = || {
            let has_colour = colours.map(|colour| Hsv::of(colour).chroma > 0.12).fraction() > LEAST_COLOUR;
            let new = || Pens::of(colours, view.is_lit(), blur_of(picture));
            (has_colour || !overrides.is_empty()).then(|| {
                let (pens, tidy) =
                    first.and_then(|first| first.pens).map_or_else(new, |pens| (pens, pens.tidied(colours)));
                (pens, Key::of(pens.paints(&tidy, overrides)), tidy)
            })
        };
        let (Description { ink, regions, features }, named) = rayon::join(|| Description::of(inside), named);
        let pens = named.as_ref().map(|named| named.0);
        let uses_the_key = named.as_ref().is_some_and(|named| {
            first.is_some_and(|first| first.uses_the_key)
                || named.1.fits(&regions, picture.is_flat(), view.is_on_paper)
        });
        let is_cool = |paint| matches!(paint, Paint::Blue | Paint::Green | Paint::DarkGreen);
        let has_blue_or_green =
            named.as_ref().is_some_and(|named| named.1.paints.map(is_cool).fraction() > LEAST_COLOUR);
        let key = named.and_then(|(pens, key, tidy)| match uses_the_key {
            true => Some(key),
            false => (!overrides.is_empty())
                .then(|| Key::of(pens.meant(&tidy, overrides).map(|meant| meant.unwrap_or(Paint::Paper)))),
        });
        // Lines on a transparent background are lines on paper.
        let clear = Some(view.clear(picture)).filter(|clear| {
            clear.cells.contains(&true)
                && clear.inverse().open(unit_of(clear), 1.0).fraction() > 0.3 * (1.0 - clear.fraction())
                || clear.fraction() == 1.0
        });
        Drawing {
            clear: clear.unwrap_or_else(|| colours.map(|_| false)),
            colours: colours.clone(),
            opinion: Opinion::of(colours, &ink, &regions),
            ink,
            regions,
            features,
            pens,
            key,
            uses_the_key,
            has_blue_or_green,
        }
    }

    /// The model's odds, and the ground of each region that the key has settled.
    fn odds(&self, model: &Model) -> (Odds, Vec<Option<Ground>>) {
        let (mut odds, regions) = (Odds::of(model, &self.features, &self.opinion), &self.regions);
        let keyed = self.key.as_ref().map_or(vec![None; regions.count()], |key| key.of_regions(regions));
        for (region, &ground) in keyed.iter().enumerate() {
            let is_clear = self.clear.cells[regions.all[region].seed];
            ground
                .or(is_clear.then_some(Ground::Sea))
                .into_iter()
                .for_each(|ground| odds.settle(region, ground));
        }
        (odds, keyed)
    }

    /// Whoever has coloured the land in has left bare only what is no land, such as a title or a compass.
    fn sink_bare_islands(
        &self,
        wet: &mut [bool],
        keyed: &[Option<Ground>],
        is_hinted: impl Fn(usize) -> bool,
    ) {
        let (regions, dry) = (&self.regions, Vec::from_iter((0..wet.len()).filter(|&region| !wet[region])));
        let islands = regions.rooms(|border| border.ends.iter().all(|&end| !wet[end]));
        let mut is_coloured = vec![false; wet.len()];
        dry.iter()
            .for_each(|&region| is_coloured[islands[region]] |= keyed[region].is_some() || is_hinted(region));
        if 3 * dry.iter().filter(|&&region| keyed[region].is_some()).count() > 2 * dry.len() {
            dry.iter().for_each(|&region| wet[region] = !is_coloured[islands[region]]);
        }
    }

    pub fn read(&self, view: &View, model: &Model, hints: &Hints, first: Option<&FirstReading>) -> Reading {
        let in_cells = |hint: &Hint| Hint {
            points: hint.points.iter().map(|&point| view.cell_on_sheet(point)).collect(),
            ..*hint
        };
        // A spot on the table says nothing of the sheet.
        let is_on_map = |hint: &&Hint| match hint.points[..] {
            [spot] => view.on_map(spot).iter().all(|axis| (-0.01..1.01).contains(axis)),
            _ => true,
        };
        let hints = Vec::from_iter(hints.all.iter().filter(is_on_map).map(in_cells));
        let (regions, (mut odds, keyed)) = (&self.regions, self.odds(model));
        let (left, top) = (view.frame[0] as f32, view.frame[1] as f32);
        let trace = |grounds: &Plane<Ground>, [x, y]: Point| {
            let inside =
                Plane::from_fn(self.colours.size(), |x, y| grounds.at(x + view.frame[0], y + view.frame[1]));
            let line = lines::traced(&self.ink, &inside, [x - left, y - top]);
            line.into_iter().map(|[x, y]| [x + left, y + top]).collect()
        };
        let is_blank =
            self.colours.cells.iter().all(|&colour| difference(colour, self.colours.cells[0]) < REDRAWN);
        let mut brushwork = Brushwork::of(&hints, view.cells(), is_blank);
        let floods = Vec::from_iter(brushwork.floods().map(|(ground, [x, y])| (ground, [x - left, y - top])));
        let is_last = |place: usize| {
            floods[place + 1..].iter().all(|later| regions.at(later.1) != regions.at(floods[place].1))
        };
        let unhinted =
            LazyCell::new(|| classify::grounds(regions, &odds, &classify::water(regions, &odds, &[]).0, &[]));
        let mut pulls = Vec::<Pull>::new();
        for (ground, at) in (0..floods.len()).filter(|&place| is_last(place)).map(|place| floods[place]) {
            let (pull, region) = (Pull::of(model, regions, &self.features, (ground, at)), regions.at(at));
            // Grass on water or on grass says that it is land, and not that woods and mountains elsewhere are wrong.
            let means_land = ground == Ground::Grass
                && matches!(unhinted[region], Ground::Sea | Ground::Grass)
                && !pulls.iter().any(|earlier| earlier.covers_the_grass_of(region));
            pulls.push(if means_land { pull.only_across_the_coast() } else { pull });
        }

        let (mut wet, doubtful) = classify::water(regions, &odds, &pulls);
        if self.uses_the_key {
            self.sink_bare_islands(&mut wet, &keyed, |region| {
                floods.iter().any(|flood| regions.at(flood.1) == region)
            });
        }
        let contours = contours::of(&self.ink, &regions.painted(&wet));
        let highest =
            contours.as_ref().map_or(0.0, |levels| levels.cells.iter().copied().fold(0.0, f32::max));
        if let Some(contours) = contours.as_ref().filter(|_| highest >= contours::SURE as f32) {
            // Close contours look like the hatching of a forest or a cliff.
            for region in (0..regions.count()).filter(|&region| keyed[region].is_none()) {
                match contours.cells[regions.all[region].seed] {
                    0.0 => {}
                    level if level > (1.0 - SUMMIT) * highest => odds.settle(region, Ground::Mountain),
                    _ => odds.settle(region, Ground::Grass),
                }
            }
        }
        let grounds = classify::grounds(regions, &odds, &wet, &pulls);
        let is_overruled = |region: usize| {
            keyed[region].is_some_and(|ground| ground != grounds[region])
                && pulls.iter().any(|pull| pull.has_won(region, grounds[region]))
        };
        let mut geography = self.with_lines(
            outlines::of(regions, &grounds, &self.ink),
            &regions.painted(&regions.each(is_overruled)),
        );
        geography.contours = contours;
        let mut geography = geography.padded(view.frame);
        brushwork.paint(&mut geography, trace);
        if let Some(first) = first {
            let ([left, top, ..], planes) = (view.frame, [&self.colours, &first.colours]);
            let is_redrawn =
                |x, y| difference(planes[0].at(x - left, y - top), planes[1].at(x - left, y - top)) > REDRAWN;
            geography = geography.steadied(&first.geography, &Plane::from_fn(view.cells(), is_redrawn));
        }
        let doubtful = regions.painted(&doubtful);
        let doubtful = Plane::from_fn(view.cells(), |x, y| {
            let cell = doubtful.index(x - view.frame[0], y - view.frame[1]);
            !is_blank && brushwork.painted.at(x, y).is_none() && cell.is_some_and(|cell| doubtful.cells[cell])
        });
        Reading { geography, is_in_doubt: doubtful.fraction() > MOST_DOUBT, doubtful }
    }

    pub fn as_first(&self, reading: &Reading) -> FirstReading {
        let (colours, geography) = (self.colours.clone(), reading.geography.clone());
        FirstReading { colours, pens: self.pens, uses_the_key: self.uses_the_key, geography }
    }

    /// Adds what is finer than a region: exact colours, rivers, paths and marks.
    fn with_lines(&self, read: Plane<Ground>, overruled: &Mask) -> Geography {
        let (ink, colours) = (&self.ink, &self.colours);
        let mut grounds = self.key.as_ref().map(|key| key.laid_over(&read, overruled)).unwrap_or(read);
        let dry = grounds.map(Ground::is_land);
        let rivers =
            (!self.uses_the_key).then(|| lines::rivers(ink, colours, &grounds, self.has_blue_or_green));
        grounds = grounds.like(|cell| match &rivers {
            _ if self.clear.cells[cell] => Ground::Absent,
            Some(rivers) if rivers.cells[cell] => Ground::Sea,
            _ => grounds.cells[cell],
        });
        waters::sort(&mut grounds);
        let (paths, marks) = match self.key.as_ref().filter(|_| self.uses_the_key) {
            Some(key) => (
                strokes::earthen_lines(&key.paints, &grounds, &key.grounds.map(|ground| ground.is_some())),
                key.paints.clone(),
            ),
            None => (lines::roads(ink, colours, &dry), lines::crosses(colours)),
        };
        let (trails, mut geography) = (lines::trails(ink, colours, &dry), Geography::of(grounds));
        strokes::add_paths(&mut geography, paths.like(|cell| paths.cells[cell] || trails.cells[cell]));
        strokes::add_marks(&mut geography, &marks);
        geography
    }
}
