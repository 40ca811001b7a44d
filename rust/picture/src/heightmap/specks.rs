//! Mends hot and dead pixels. They are told from towers, stacks and pits by being tiny, sheer and extreme at once.

use super::surface::{ABSENT, OPEN_SEA, Patch, Surface, WHITE};
use imagemap_base::message::{Message, message};
use imagemap_model::terrain::Window;
use rayon::prelude::*;

/// A picture with a shorter side than this is not mended, since every pixel is meant.
const SMALLEST_SIDE: i32 = 16;
const LOOKS_PER_SIDE: usize = 256;

/// Sizes of a clump, in pixels. The larger it is, the more extreme it has to be.
const DOT: usize = 4;
const SPOT: usize = 9;
const BLOT: usize = 16;
/// Pixels from any part of a blot to the ground beside it.
const REACH: i32 = 4;
/// The least step that is sheer, as a fraction of the relief.
const SHEER: f32 = 1.0 / 8.0;
/// More specks than one in so many pixels are a pattern.
const PIXELS_FOR_EACH: usize = 40;

/// The lowest and highest ground, without the sea at 0.
#[derive(Clone, Copy)]
struct Range {
    low: f32,
    high: f32,
}

/// What is usual in a picture. A watch keeps it, so that a stroke does not change what is mended elsewhere.
#[derive(Clone, Copy)]
pub struct Norm {
    /// The range of all but a few pixels.
    bulk: Range,
    /// The range of all but the clumps.
    ground: Range,
}

/// A few pixels that are all higher, or all lower, than those around them.
struct Clump {
    patches: Vec<Patch>,
    is_raised: bool,
    /// Its height that is furthest from the ground.
    tip: f32,
    /// The height from the tip to the nearest height around it.
    step: f32,
    /// How far the ground goes on falling away from there, as it does around a peak.
    flank: f32,
    around: Range,
}

impl Range {
    /// Only the land counts for what is raised, since that is what it would flatten.
    fn relief(self, is_raised: bool) -> f32 {
        self.high - if is_raised && self.high > 0.0 { self.low.max(0.0) } else { self.low }
    }

    fn excess(self, height: f32, is_raised: bool) -> f32 {
        if is_raised { height - self.high } else { self.low - height }
    }
}

fn bulk_of(surface: &Surface) -> Option<Range> {
    let spread = |side: i32| (0..side).step_by((side as usize).div_ceil(LOOKS_PER_SIDE));
    let (width, height) = surface.size();
    let looks = spread(height).flat_map(|y| spread(width).map(move |x| surface.at(x, y)));
    let mut heights: Vec<_> = looks.filter(|height| height.is_normal()).collect();
    heights.sort_by(f32::total_cmp);
    let few = heights.len() / PIXELS_FOR_EACH;
    (heights.len() > 2 * BLOT).then(|| Range { low: heights[few], high: heights[heights.len() - 1 - few] })
}

fn median(mut heights: Vec<f32>) -> Option<f32> {
    heights.sort_by(f32::total_cmp);
    heights.get(heights.len() / 2).copied()
}

/// `None` off the map. Open sea is at 0.
fn height_at(surface: &Surface, (x, y): (i32, i32)) -> Option<f32> {
    let (width, height) = surface.size();
    let value = Window { left: 0, top: 0, width, height }.has(x, y).then(|| surface.at(x, y))?;
    (value != ABSENT).then_some(if value == OPEN_SEA { 0.0 } else { value })
}

fn neighbours((x, y): (i32, i32), far: i32) -> [(i32, i32); 8] {
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)]
        .map(|(right, down)| (x + right * far, y + down * far))
}

/// Whether a height is at an end of the range, where a stuck sensor or an overflow leaves a pixel.
fn is_saturated(surface: &Surface, height: f32) -> bool {
    height == 0.0 || height == WHITE && surface.own_white().is_some()
}

impl Clump {
    fn at(surface: &Surface, seed: (i32, i32)) -> Option<Clump> {
        let seed_height = surface.at(seed.0, seed.1);
        let ground =
            median(neighbours(seed, REACH).iter().filter_map(|&cell| height_at(surface, cell)).collect())?;
        // A low cut takes in the clump's fainter pixels, and a high one parts it from a cliff beside it.
        [0.125, 0.5, 0.875].into_iter().filter(|_| seed_height != ground).find_map(|fraction| {
            Clump::beyond(surface, seed, ground, ground + (seed_height - ground) * fraction)
        })
    }

    /// The pixels past `cut` that hang together with the seed, if they are few.
    fn beyond(surface: &Surface, seed: (i32, i32), ground: f32, cut: f32) -> Option<Clump> {
        let is_raised = surface.at(seed.0, seed.1) > ground;
        let sign = if is_raised { 1.0 } else { -1.0 };
        let (mut inside, mut ring, mut next) =
            (vec![(seed, surface.at(seed.0, seed.1))], Vec::<Patch>::new(), 0);
        while let Some(&(cell, _)) = inside.get(next) {
            for cell in neighbours(cell, 1) {
                let Some(height) = height_at(surface, cell) else { continue };
                let part = if (height - cut) * sign > 0.0 { &mut inside } else { &mut ring };
                if part.iter().all(|known| known.0 != cell) {
                    part.push((cell, height));
                }
            }
            if inside.len() > BLOT {
                return None;
            }
            next += 1;
        }
        let range = |part: &[Patch]| {
            let heights = part.iter().map(|patch| patch.1);
            Some(Range { low: heights.clone().reduce(f32::min)?, high: heights.reduce(f32::max)? })
        };
        let (within, around) = (range(&inside)?, range(&ring)?);
        let tip = if is_raised { within.high } else { within.low };
        // A median is a height that the ground has. A mean of land and sea would be none.
        let mended = |&((x, y), _): &Patch| {
            let distance = |patch: &Patch| (patch.0.0 - x).pow(2) + (patch.0.1 - y).pow(2);
            let nearest = ring.iter().map(distance).min()?;
            let near = ring.iter().filter(|patch| distance(patch) <= 2 * nearest);
            Some(((x, y), median(near.map(|patch| patch.1).collect())?))
        };
        let patches = inside.iter().map(mended).collect::<Option<_>>()?;
        let step = around.excess(tip, is_raised);
        Some(Clump { patches, is_raised, tip, step, flank: (tip - ground).abs() - step, around })
    }

    fn is_speck(&self, surface: &Surface, ground: Range) -> bool {
        let (size, is_in_the_sea) = (self.patches.len(), self.is_raised && self.around.high <= 0.0);
        let (relief, excess) = (ground.relief(self.is_raised), ground.excess(self.tip, self.is_raised));
        // On level ground, anything that is drawn is extreme.
        let is_level = ground.low == ground.high;
        let is_stuck = is_saturated(surface, self.tip)
            && self.step > (relief * SHEER).max(2.0 * (self.around.high - self.around.low))
            && size <= if is_in_the_sea { 1 } else { DOT }
            && (ground.low < WHITE || surface.own_white().is_none());
        let least_excess = match size {
            _ if is_level => f32::INFINITY,
            ..=DOT if is_in_the_sea => relief,
            ..=DOT => relief / 2.0,
            _ if size <= SPOT => relief * 2.0,
            _ => relief * 10.0,
        };
        // A few greys are only the rounding of a gentle slope.
        let least_step = if surface.own_white() == Some(255.0) { 8.0 * surface.unit() } else { 0.0 };
        // More than a dot may be the top of a needle, whose foot shows beside it.
        let flank = if size > DOT { self.flank / SHEER } else { self.flank };
        self.step > flank.max(least_step) && (is_stuck || excess > least_excess)
    }
}

/// Finds only the clumps that might be specks.
fn clumps(surface: &Surface, bulk: Range) -> Vec<Clump> {
    let (width, height) = surface.size();
    let (floor, ceiling) = (bulk.low - bulk.relief(false) / 2.0, bulk.high + bulk.relief(true) / 2.0);
    let of_row = |y| {
        let mut before = ABSENT;
        (0..width).filter_map(move |x| {
            let value = surface.at(x, y);
            let step = (value - std::mem::replace(&mut before, value)).abs();
            let is_extreme = value < floor || value > ceiling || is_saturated(surface, value);
            (is_extreme && value.is_finite() && step > bulk.relief(true) * SHEER)
                .then(|| Clump::at(surface, (x, y)))?
        })
    };
    let most = width as usize * height as usize / PIXELS_FOR_EACH;
    let found: Vec<_> = (0..height).into_par_iter().flat_map_iter(of_row).take_any(most + 1).collect();
    if found.len() > most { Vec::new() } else { found }
}

fn patches<'a>(clumps: impl Iterator<Item = &'a Clump>) -> Vec<Patch> {
    clumps.flat_map(|clump| clump.patches.iter().copied()).collect()
}

/// Judges by an `earlier` norm if there is one, and returns the one that it went by.
pub fn mend(surface: &mut Surface, earlier: Option<Norm>, notes: &mut Vec<Message>) -> Option<Norm> {
    let (width, height) = surface.size();
    if width.min(height) < SMALLEST_SIDE {
        return None;
    }
    let bulk = earlier.map(|norm| norm.bulk).or_else(|| bulk_of(surface))?;
    let clumps = clumps(surface, bulk);
    let norm = earlier.unwrap_or_else(|| {
        surface.patch(patches(clumps.iter()));
        let rest = surface.census(0.0);
        let low = if rest.lowest < 0.0 { rest.lowest } else { rest.lowest_positive };
        Norm { bulk, ground: Range { low: low.min(bulk.low), high: rest.highest.max(bulk.high) } }
    });
    let specks = patches(clumps.iter().filter(|clump| clump.is_speck(surface, norm.ground)));
    if let (Some(&((x, y), _)), count) =
        (specks.iter().min_by_key(|patch| (patch.0.1, patch.0.0)), surface.patch(specks.clone()))
    {
        notes.push(message!(
            "Hot or dead pixels, far higher or lower than the ground around them, were mended: @1, the first at column @2, row @3. To keep them, add mend=false.",
            count,
            x,
            y
        ));
    }
    Some(norm)
}
