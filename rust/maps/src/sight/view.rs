//! How much of a map can be seen from a place, and which way shows the most.

use super::stage::{Cell, Stage};
use std::f32::consts::TAU;

/// Enough rays for one of them to run down a narrow street.
const RAYS: usize = 72;
/// Rays to each side of the middle that a screen shows.
const HALF_SCREEN: usize = 8;
/// In nodes: the height of a player's eyes, and how far the game shows the land by default.
const EYE: f32 = 1.6;
const FURTHEST: f32 = 170.0;
/// Anything nearer than this many columns only blocks the view.
const FOREGROUND: f32 = 10.0;
/// A view straight ahead is long if it is open for this many columns.
const LONG: f32 = 64.0;
/// A hill is a sight in itself, and may be nearer than a wall or a wood.
const LONG_TO_A_HILL: f32 = 36.0;
/// Beyond this, a ray skips more and more columns.
const EVERY_COLUMN_UNTIL: f32 = 40.0;
/// The rise and the fall, for each column of distance, within which things are well on the screen.
const SCREEN: std::ops::RangeInclusive<f32> = -0.25..=0.4;
/// The weight of the height of things on the screen, against the depth of the view.
const HEIGHT_WORTH: f32 = 7.0;
/// The score of a ray that shows nothing. On a small, plain map, no place is then much better than the middle.
const SKY_WORTH: f32 = 0.7;
/// Weights against open land. Woods and walls count for less, so that nobody is put before one for its height.
const WATER_WORTH: f32 = 0.35;
const OVERGROWN_WORTH: f32 = 0.5;

#[derive(Clone, Copy)]
pub struct View {
    /// Degrees from north towards west, as the engine counts.
    pub yaw: u16,
    pub worth: f32,
    /// How far one can look straight ahead over the map, at the height of one's eyes.
    pub length: f32,
}

#[derive(Clone, Copy)]
struct Ray {
    worth: f32,
    /// From 0 to 1: how far it is until something rises over one's eyes.
    openness: f32,
    /// The distance to that obstacle, or to the end of the map.
    length: f32,
}

fn look(stage: &Stage, from: Cell, ray: usize) -> Ray {
    let (west, north) = (ray as f32 * TAU / RAYS as f32).sin_cos();
    let eye = stage.at(from).column.top() as f32 + EYE;
    let (mut ray, mut horizon, mut distance) =
        (Ray { worth: SKY_WORTH, openness: 1.0, length: 0.0 }, f32::MIN, 1.0f32);
    while distance < FURTHEST {
        let stride = (distance / EVERY_COLUMN_UNTIL).max(1.0);
        let patch =
            stage.at((from.0 - (west * distance).round() as i32, from.1 - (north * distance).round() as i32));
        let slope = (patch.skyline as f32 - eye) / distance;
        if patch.column.is_present() && horizon <= 0.0 {
            let wanted = if patch.is_overgrown() { LONG } else { LONG_TO_A_HILL };
            ray.length = distance;
            ray.openness = if slope > 0.0 { (distance / wanted).min(1.0) } else { 1.0 };
        }
        if patch.column.is_present() && slope >= horizon {
            let shown = |slope: f32| slope.clamp(*SCREEN.start(), *SCREEN.end());
            let kind = match patch {
                _ if patch.is_overgrown() => OVERGROWN_WORTH,
                _ if patch.is_dry() => 1.0,
                _ => WATER_WORTH,
            };
            let remoteness = (distance / LONG).min(1.0);
            if distance > FOREGROUND {
                ray.worth +=
                    kind * (stride / distance + HEIGHT_WORTH * remoteness * (shown(slope) - shown(horizon)));
            }
            horizon = slope;
        }
        distance += stride;
    }
    ray
}

impl View {
    pub fn best_from(stage: &Stage, from: Cell) -> View {
        let rays: Vec<_> = (0..RAYS).map(|ray| look(stage, from, ray)).collect();
        let view = |middle: usize| {
            let beside =
                |offset: usize| [rays[(middle + offset) % RAYS], rays[(middle + RAYS - offset) % RAYS]];
            let weighed = |offset: usize| {
                beside(offset).iter().map(|ray| ray.worth).sum::<f32>()
                    * (1.0 - offset as f32 / (2 * HALF_SCREEN) as f32)
            };
            // A gap between two trees is less than a meadow or a square.
            let openness = |offset: usize| beside(offset).iter().map(|ray| ray.openness).sum::<f32>() / 2.0;
            let breadth = (1..=HALF_SCREEN).map(openness).sum::<f32>() / HALF_SCREEN as f32;
            View {
                yaw: (middle * 360 / RAYS) as u16,
                worth: (0..=HALF_SCREEN).map(weighed).sum::<f32>() * openness(0) * breadth,
                length: rays[middle].length,
            }
        };
        let better = |best: View, next: View| {
            if (next.worth, next.length) > (best.worth, best.length) { next } else { best }
        };
        (1..RAYS).map(view).fold(view(0), better)
    }
}
