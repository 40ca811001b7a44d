//! Invents the shape of a drawing's land. Each height depends only on what is drawn nearby.

use super::levels;
use imagemap_base::noise::{Noise, lerp, smoothstep};
use imagemap_drawing::{Geography, Ground, unit_of};
use imagemap_grid::{Mask, Plane};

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

fn point<T: Copy + Send + Sync>(plane: &Plane<T>, cell: usize) -> [f32; 2] {
    let (x, y) = plane.place(cell);
    [x as f32, y as f32]
}

/// The blurred fraction of nearby cells that pass the test, from 0 to 1.
fn fraction_of(grounds: &Plane<Ground>, test: fn(Ground) -> bool, radius: i32) -> Plane<f32> {
    grounds.map(|ground| f32::from(test(ground))).blurred(radius).blurred(radius)
}

/// Rolling land that rises from the sea, or from the back of a beach.
fn hills(grounds: &Plane<Ground>, from_sea: &Plane<f32>, seed: u64) -> Plane<f32> {
    let from_beach =
        grounds.like(|cell| grounds.cells[cell] == Ground::Sand && from_sea.cells[cell] < BEACH).distances();
    let inland = from_sea.like(|cell| from_sea.cells[cell].min(from_beach.cells[cell] + 12.0).min(REACH));
    let scale = (grounds.width.max(grounds.height) as f32 / FULL_SIZE).clamp(0.5, 1.0);
    let (inland, noise) = (inland.blurred(3), Noise::new(seed, 0, 64.0));
    from_sea.like(|cell| {
        let inland = (inland.cells[cell] - 1.5).max(0.0);
        let rise = INLAND_RISE * (1.0 - (-inland / INLAND_RUN).exp());
        scale
            * (rise + HILL_HEIGHT * smoothstep(inland / INLAND_RUN) * noise.hills(point(from_sea, cell), 4))
                .max(0.3 * rise)
    })
}

fn mountains(grounds: &Plane<Ground>, seed: u64, scale: f32) -> Plane<f32> {
    let depths = grounds.map(Ground::is_mountain).depths().map(|depth| (depth - 0.5).clamp(0.0, REACH));
    let calm = depths.blurred(2);
    let crest = calm.joined(12, f32::max);
    let [ridges, east, south, rough, spurs] = [(1, 38.0), (2, 30.0), (3, 30.0), (4, 9.0), (9, 17.0)]
        .map(|(layer, length)| Noise::new(seed, layer, length));
    depths.like(|cell| {
        if depths.cells[cell] == 0.0 {
            return 0.0;
        }
        let (depth, at) = (calm.cells[cell], point(grounds, cell));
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

/// `scale` makes mountains higher or lower.
pub fn of(Geography { grounds, contours, .. }: &Geography, seed: u64, scale: f32) -> Relief {
    let water = grounds.map(Ground::is_water);
    let (from_sea, from_water) = (grounds.map(|ground| ground == Ground::Sea).distances(), water.distances());
    let hills = hills(grounds, &from_sea, seed);
    let levels = levels::of(grounds, &hills).filled(&water);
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
    let lowland = grounds.like(|cell| {
        if from_water.cells[cell] < 1.5 {
            return levels.cells[cell];
        }
        let (far, level, at) = (calm_distances.cells[cell], calm_levels.cells[cell], point(grounds, cell));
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
    let mut mountains = mountains(grounds, seed, scale);
    if let Some(contours) = contours {
        let step = scale * (CONTOUR_STEP.0 * unit_of(grounds)).clamp(CONTOUR_STEP.1, CONTOUR_STEP.2);
        // Water keeps its level, so the land comes down to it.
        let rise =
            |cell: usize| (step * contours.cells[cell]).min(1.5 * (from_water.cells[cell] - 1.5).max(0.0));
        mountains = mountains.like(|cell| mountains.cells[cell] + rise(cell));
    }
    let (summits, snow) =
        (mountains.joined(24, f32::max), grounds.map(|ground| ground == Ground::Summit).dilate(30.0));
    let snowcaps = snow.like(|cell| {
        snow.cells[cell]
            && mountains.cells[cell]
                > (SNOW_LINE + 0.1 * ripples.hills(point(grounds, cell), 3)) * summits.cells[cell]
    });
    Relief { lowland, mountains, summits, snowcaps, from_water, from_sea }
}
