//! The lowest and highest points of a map, how much of it is water, and the dry ground nearest to its middle.

use imagemap_base::message::Result;
use imagemap_base::progress::Progress;
use imagemap_model::terrain::{Column, Cover, TerrainSource, Tile, Window};
use imagemap_scenery::landscape::{Landscape, Outlook, Scenery};
use multiversion::multiversion;
use rayon::prelude::*;
use std::hint::select_unpredictable;

/// Tiles whose scenery is worked out in parallel.
const AT_ONCE: usize = 16;

/// Where the search for a place to arrive starts. The fields are in order of importance, and the least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Landing {
    pub wet: bool,
    /// A pit cannot be climbed out of, and a pinnacle is a fall.
    awkward: bool,
    squared_distance_to_centre: i64,
    pub column: i32,
    pub row: i32,
}

#[derive(Clone, Copy)]
pub struct Relief {
    pub lowest: i32,
    pub highest: i32,
    pub landing: Landing,
    /// How many columns are part of the map.
    pub columns: u64,
    pub wet_columns: u64,
}

pub type TileRelief = (Window, Relief);

/// Y of the highest thing on a map. Only tiles that are high enough to hold it get their scenery worked out.
pub fn summit(
    terrain: &dyn TerrainSource,
    (landscape, outlook): (&Landscape, &Outlook),
    mut tiles: Vec<TileRelief>,
    (highest, arrival): (i32, (i32, i32)),
    progress: &Progress,
) -> Result<i32> {
    let (mut summit, tallest, margin) = (highest, landscape.tallest(), landscape.margin());
    tiles.sort_by_key(|tile| -tile.1.highest);
    for some in tiles.chunks(AT_ONCE) {
        progress.check()?;
        let highest = |&(window, _): &TileRelief| {
            let Some(window) = outlook.hopeful_part(window, summit) else { return Ok(None) };
            let columns = terrain.columns(window.grown(margin))?;
            Ok(Scenery::highest(landscape, window, &columns, arrival, summit))
        };
        let hopeful = &some[..some.partition_point(|tile| tile.1.highest + tallest > summit)];
        let found = hopeful.par_iter().map(highest).collect::<Result<Vec<_>>>()?;
        summit = found.into_iter().flatten().fold(summit, i32::max);
    }
    Ok(summit)
}

/// Counts the map's columns, and the wet ones among them. Widens `lowest` and `highest` to include them.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
fn count(columns: &[Column], lowest: &mut i32, highest: &mut i32) -> (u64, u64) {
    let (mut low, mut high, mut present, mut wet) = (*lowest, *highest, 0u32, 0u32);
    for &column in columns {
        let is_present = column.is_present();
        low = low.min(select_unpredictable(is_present, column.ground.into(), i32::MAX));
        high = high.max(select_unpredictable(is_present, column.top(), i32::MIN));
        present = present.wrapping_add(is_present.into());
        wet = wet.wrapping_add((is_present & (column.depth > 0)).into());
    }
    (*lowest, *highest) = (low, high);
    (present.into(), wet.into())
}

impl Relief {
    pub fn of(Tile { columns, structures }: &Tile, window: Window, size: (i32, i32)) -> Option<Relief> {
        let mut lowest = structures.iter().map(|structure| structure.1.low.into()).fold(i32::MAX, i32::min);
        let mut highest = structures.iter().map(|structure| structure.1.high.into()).fold(i32::MIN, i32::max);
        let mut best = None::<Landing>;
        let (present, wet_columns) = count(columns, &mut lowest, &mut highest);
        let has_land = present > wet_columns;
        let centre = (size.0 / 2, (size.1 - 1) / 2);
        // From the row nearest the centre, so that most of the others need no look.
        let mut rows: Vec<_> = (window.top..).zip(columns.chunks(window.width as usize)).collect();
        rows.rotate_left((centre.1 - window.top).clamp(0, window.height - 1) as usize);
        let least_east = i64::from(centre.0.clamp(window.left, window.left + window.width - 1) - centre.0);
        for (row, line) in rows {
            let south = i64::from(row - centre.1);
            let is_beaten = |best: Landing, east: i64| {
                (!best.awkward || !has_land) && best.squared_distance_to_centre < east * east + south * south
            };
            if best.is_some_and(|best| is_beaten(best, least_east)) {
                continue;
            }
            for (column, here) in (window.left..).zip(line).filter(|(_, here)| here.cover != Cover::Absent) {
                let east = i64::from(column - centre.0);
                let squared_distance_to_centre = east * east + south * south;
                if best.is_some_and(|best| is_beaten(best, east)) {
                    continue;
                }
                let wet = here.depth > 0;
                let landing = Landing { wet, awkward: wet, squared_distance_to_centre, column, row };
                // Most columns lose even if they are not awkward, and so need no look at their neighbours.
                if best.is_some_and(|best| best <= landing) {
                    continue;
                }
                let is_walkable = |(x, y): (i32, i32)| {
                    let next = window.has(x, y).then(|| columns[window.index(x, y)]);
                    next.is_none_or(|next| {
                        next.cover != Cover::Absent && next.depth == 0 && (next.top() - here.top()).abs() <= 1
                    })
                };
                let sides = imagemap_grid::sides((column, row));
                let is_built_on = structures
                    .binary_search_by_key(&(window.index(column, row) as u32), |structure| structure.0)
                    .is_ok();
                let landing =
                    Landing { awkward: wet || is_built_on || !sides.into_iter().all(is_walkable), ..landing };
                best = Some(best.map_or(landing, |best| best.min(landing)));
            }
        }
        best.map(|landing| Relief { lowest, highest, landing, columns: present, wet_columns })
    }

    pub fn joined(self, other: Relief) -> Relief {
        Relief {
            lowest: self.lowest.min(other.lowest),
            highest: self.highest.max(other.highest),
            landing: self.landing.min(other.landing),
            columns: self.columns + other.columns,
            wet_columns: self.wet_columns + other.wet_columns,
        }
    }
}
