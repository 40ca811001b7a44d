//! Invents the shape of a drawing's land. Each height depends only on what is drawn nearby, so a large map is shaped
//! a part at a time.

use imagemap_base::noise::{Noise, lerp, smoothstep};
use imagemap_drawing::{Geography, Ground, unit_of};
use imagemap_grid::{Mask, Plane};
use imagemap_model::terrain::Window;

/// Beyond this many columns from the sea, or from a mountain's foot, land gets no higher.
const REACH: f32 = 64.0;
/// Columns from water within which sand is a beach.
pub const BEACH: f32 = 24.0;

/// The least height of a mountain, in nodes.
const LEAST_HEIGHT: f32 = 10.0;
/// The rise from one contour to the next, in nodes: for each hundredth of the map's longer side, least, and most.
const CONTOUR_STEP: (f32, f32, f32) = (0.8, 2.5, 6.0);
/// In columns. On a smaller map, hills are lower, so that its mountains still stand out.
const FULL_SIZE: f32 = 512.0;
/// Nodes that lowland rises to far inland, and the columns over which it gets most of the way.
const INLAND_RISE: f32 = 11.0;
const INLAND_RUN: f32 = 40.0;
/// The same for a mountain, from its foot.
const MOUNTAIN_RISE: f32 = 75.0;
const MOUNTAIN_RUN: f32 = 40.0;
/// The share of a flank's height that lies between its spurs and its gullies.
const SPURS: f32 = 0.6;
/// Heights in nodes.
const HILL_HEIGHT: f32 = 6.5;
const FOOTHILL_HEIGHT: f32 = 7.0;
const DUNE_HEIGHT: f32 = 6.0;
const HIGHEST_BEACH: f32 = 2.4;
/// Rise over run.
const BEACH_SLOPE: f32 = 0.12;
/// Columns over which a bank rises from the water to the hills.
const BANK_WIDTH: f32 = 18.0;
/// The fraction of a summit's height above which snow lies.
const SNOW_LINE: f32 = 0.82;
/// Rise over run, where contours come down to water.
const STEEPEST_SHORE: f32 = 1.5;
/// In columns: how far off a mountain's crest and its summit are looked for.
const CREST_REACH: i32 = 12;
const SUMMIT_REACH: i32 = 24;
/// Those two, from a mountain's foot, with the blurs and a column's neighbours.
const LEAST_MARGIN: i32 = REACH as i32 + CREST_REACH + SUMMIT_REACH + 6;

pub struct Relief {
    /// Y of land without its mountains, and of the surface of water.
    pub lowland: Plane<f32>,
    /// What mountains and contours add to that.
    pub mountains: Plane<f32>,
    /// The greatest of those heights nearby.
    pub summits: Plane<f32>,
    /// The tops of the mountains that have been drawn with snow, wherever on them that was.
    pub snowcaps: Mask,
    /// Distances in columns.
    pub from_water: Plane<f32>,
    pub from_sea: Plane<f32>,
}

/// A part of a drawing, with all around it that its land depends on.
pub struct Part {
    /// The columns that come out right.
    pub inner: Window,
    /// Those of `grounds`, and of each plane that is made from it.
    pub outer: Window,
    pub grounds: Plane<Ground>,
    /// Of the whole map.
    size: (i32, i32),
}

impl Part {
    pub fn new(grounds: &Plane<Ground>, inner: Window, margin: i32) -> Part {
        let outer = inner.grown(margin).overlap(Window::of_size(grounds.size())).expect("it is on the map");
        Part { inner, outer, grounds: cut_out(grounds, outer), size: grounds.size() }
    }

    /// Works out only the cells that are within `reach` of the inner ones. `each` also gets the place on the map.
    fn near(&self, reach: i32, each: impl Fn(usize, [f32; 2]) -> f32 + Sync) -> Plane<f32> {
        let wanted = self.inner.grown(reach);
        Plane::from_fn(self.grounds.size(), |x, y| {
            let (x, y) = (self.outer.left + x, self.outer.top + y);
            if wanted.has(x, y) { each(self.outer.index(x, y), [x as f32, y as f32]) } else { 0.0 }
        })
    }

    pub fn distances_from_sea(&self) -> Plane<f32> {
        self.grounds.map(|ground| ground == Ground::Sea).distances()
    }
}

fn cut_out<T: Copy + Send + Sync>(plane: &Plane<T>, window: Window) -> Plane<T> {
    Plane::from_fn((window.width, window.height), |x, y| plane.at(window.left + x, window.top + y))
}

/// Nodes from one contour to the next.
fn contour_step(grounds: &Plane<Ground>, scale: f32) -> f32 {
    scale * (CONTOUR_STEP.0 * unit_of(grounds)).clamp(CONTOUR_STEP.1, CONTOUR_STEP.2)
}

/// How many columns around a part its relief depends on.
pub fn margin(Geography { grounds, contours, .. }: &Geography, scale: f32) -> i32 {
    let highest = contours.iter().flat_map(|contours| &contours.cells).copied().fold(0.0, f32::max);
    LEAST_MARGIN.max((highest * contour_step(grounds, scale) / STEEPEST_SHORE) as i32 + SUMMIT_REACH + 4)
}

/// The blurred fraction of nearby cells that pass the test, from 0 to 1.
fn fraction_of(grounds: &Plane<Ground>, test: fn(Ground) -> bool, radius: i32) -> Plane<f32> {
    grounds.map(|ground| f32::from(test(ground))).blurred(radius).blurred(radius)
}

/// Rolling land that rises from the sea, or from the back of a beach.
pub fn hills(part: &Part, from_sea: &Plane<f32>, seed: u64) -> Plane<f32> {
    let grounds = &part.grounds;
    let from_beach =
        grounds.like(|cell| grounds.cells[cell] == Ground::Sand && from_sea.cells[cell] < BEACH).distances();
    let inland = from_sea.like(|cell| from_sea.cells[cell].min(from_beach.cells[cell] + 12.0).min(REACH));
    let scale = (part.size.0.max(part.size.1) as f32 / FULL_SIZE).clamp(0.5, 1.0);
    let (inland, noise) = (inland.blurred(3), Noise::new(seed, 0, 64.0));
    part.near(0, |cell, at| {
        let inland = (inland.cells[cell] - 1.5).max(0.0);
        let rise = INLAND_RISE * (1.0 - (-inland / INLAND_RUN).exp());
        scale * (rise + HILL_HEIGHT * smoothstep(inland / INLAND_RUN) * noise.hills(at, 4)).max(0.3 * rise)
    })
}

fn mountains(part: &Part, seed: u64, scale: f32) -> Plane<f32> {
    if !part.grounds.cells.iter().any(|ground| ground.is_mountain()) {
        return part.grounds.map(|_| 0.0);
    }
    let depths = part.grounds.map(Ground::is_mountain).depths().map(|depth| (depth - 0.5).clamp(0.0, REACH));
    let calm = depths.blurred(2);
    let crest = calm.joined(CREST_REACH, f32::max);
    let [ridges, east, south, rough, spurs] = [(1, 38.0), (2, 30.0), (3, 30.0), (4, 9.0), (9, 17.0)]
        .map(|(layer, length)| Noise::new(seed, layer, length));
    part.near(SUMMIT_REACH, |cell, at| {
        if depths.cells[cell] == 0.0 {
            return 0.0;
        }
        let depth = calm.cells[cell];
        let bent = [at[0] + 7.0 * east.hills(at, 2), at[1] + 7.0 * south.hills(at, 2)];
        // Gullies cut the flanks, but no mountain loses its top to one.
        let (carved, top) =
            (0.3 + 1.2 * ridges.ridges(bent, 3), smoothstep((depth / crest.cells[cell] - 0.7) / 0.3));
        let body =
            MOUNTAIN_RISE * (1.0 - (-depth / MOUNTAIN_RUN).exp()) * (0.45 + 0.55 * smoothstep(depth / 9.0));
        let body = body * lerp(carved, carved.max(0.95), top);
        // A small mountain would be a mound, so it rises more steeply. Its gullies still lead up it.
        let run = lerp(
            LEAST_HEIGHT,
            (0.5 * crest.cells[cell]).clamp(2.0, 7.0),
            smoothstep((carved - 0.45) / 0.35).max(top),
        );
        let least = LEAST_HEIGHT * (depths.cells[cell] / run).min(1.0) + 0.6 * (depth - run).max(0.0);
        // Spurs and gullies run down the middle of the flanks, also those of a small mountain.
        let flank = (1.0 - top) * smoothstep(depth / 4.0);
        let height = body.max(least) * (1.0 + SPURS * flank * (spurs.ridges(bent, 2) - 0.45))
            + (0.15 * depth).min(1.6) * rough.hills(at, 2);
        (scale * height).clamp(0.0, 5.0 * scale * depths.cells[cell])
    })
}

/// `levels` are those of the whole map's water. `scale` makes mountains higher or lower.
pub fn of(geography: &Geography, (part, levels): (&Part, &Plane<u8>), seed: u64, scale: f32) -> Relief {
    let (grounds, water) = (&part.grounds, part.grounds.map(Ground::is_water));
    let (from_sea, from_water) = (part.distances_from_sea(), water.distances());
    let hills = hills(part, &from_sea, seed);
    let levels = cut_out(levels, part.outer).map(f32::from).filled(&water);
    let (calm_levels, calm_distances) = (levels.blurred(4), from_water.map(|far| far.min(REACH)).blurred(2));
    let (sand, foothills) = (
        fraction_of(grounds, |ground| ground == Ground::Sand, 5),
        fraction_of(grounds, Ground::is_mountain, 7),
    );
    let (dunes, ripples) = (Noise::new(seed, 5, 22.0), Noise::new(seed, 6, 18.0));
    // Foothills are hummocky around a mountain's foot, where about a third of the land nearby is mountain.
    let knoll = |share: f32, at: [f32; 2]| {
        if share > 0.0 { 2.5 * share.sqrt() * (1.0 - share) * dunes.hills(at, 2).max(0.0) } else { 0.0 }
    };
    let lowland = part.near(0, |cell, at| {
        if from_water.cells[cell] < 1.5 {
            return levels.cells[cell];
        }
        let (far, level) = (calm_distances.cells[cell], calm_levels.cells[cell]);
        let is_by_the_sea = from_sea.cells[cell] < from_water.cells[cell] + 12.0;
        let bank = lerp(
            smoothstep(far / BANK_WIDTH),
            1.0,
            if is_by_the_sea { 1.0 - (from_sea.cells[cell] - from_water.cells[cell]) / 12.0 } else { 0.0 },
        );
        let grass = lerp(level, hills.cells[cell], bank)
            + FOOTHILL_HEIGHT
                * (foothills.cells[cell] + knoll(foothills.cells[cell], at))
                * smoothstep(far / 16.0);
        let sand = if grounds.cells[cell] == Ground::Sand { 1.0 } else { (2.0 * sand.cells[cell]).min(1.0) };
        if sand == 0.0 {
            return grass;
        }
        let beach = level
            + (BEACH_SLOPE * far).min(HIGHEST_BEACH)
            + 1.3 * smoothstep(far / 16.0) * ripples.hills(at, 2).clamp(-0.8, 0.8);
        let desert = grass + DUNE_HEIGHT * (dunes.ridges([at[0], 0.6 * at[1]], 2) - 0.3);
        lerp(grass, lerp(beach, desert, smoothstep((far - BEACH) / 24.0)), sand)
    });
    let mut mountains = mountains(part, seed, scale);
    if let Some(contours) = &geography.contours {
        let step = contour_step(&geography.grounds, scale);
        let within = |at: f32, all: i32, side: i32| (at + 0.5) * side as f32 / all as f32;
        mountains = part.near(SUMMIT_REACH, |cell, [x, y]| {
            let at = [within(x, part.size.0, contours.width), within(y, part.size.1, contours.height)];
            // Water keeps its level, so the land comes down to it.
            let most = STEEPEST_SHORE * (from_water.cells[cell] - 1.5).max(0.0);
            mountains.cells[cell] + (step * contours.bilinear(at)).min(most)
        });
    }
    let has_mountains = grounds.cells.iter().any(|ground| ground.is_mountain());
    let summits = mountains.joined(if has_mountains { SUMMIT_REACH } else { 0 }, f32::max);
    let snow = grounds.map(|ground| ground == Ground::Summit).dilate(30.0);
    let snowcaps = snow.like(|cell| {
        let (x, y) = part.outer.cell(cell);
        snow.cells[cell]
            && mountains.cells[cell]
                > (SNOW_LINE + 0.1 * ripples.hills([x as f32, y as f32], 3)) * summits.cells[cell]
    });
    Relief { lowland, mountains, summits, snowcaps, from_water, from_sea }
}
