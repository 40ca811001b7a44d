//! The lowest and highest points of a map, how much of it is water, and the best place to arrive on it.

use crate::base::message::Result;
use crate::base::progress::Progress;
use crate::model::terrain::{Cover, TerrainSource, Tile, Window};
use crate::scenery::landscape::{Landscape, Scenery};
use rayon::prelude::*;

/// Tiles whose scenery is worked out side by side.
const AT_ONCE: usize = 16;

/// A place to arrive. The fields are in order of importance, and the least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Landing {
    pub wet: bool,
    /// A pit cannot be climbed out of, and a pinnacle is a fall.
    awkward: bool,
    squared_distance_to_centre: i64,
    pub column: i32,
    pub row: i32,
    pub top: i32,
}

#[derive(Clone, Copy)]
pub struct Relief {
    pub lowest: i32,
    pub highest: i32,
    pub landing: Landing,
    /// Those that are part of the map.
    pub columns: u64,
    pub wet_columns: u64,
}

pub type TileRelief = (Window, Relief);

/// Y of the highest thing on a map. Only tiles that are high enough to hold it get their scenery worked out.
pub fn summit(
    terrain: &dyn TerrainSource,
    landscape: &Landscape,
    mut tiles: Vec<TileRelief>,
    whole: Relief,
    progress: &Progress,
) -> Result<i32> {
    let (mut summit, tallest, margin) = (whole.highest, landscape.tallest(), landscape.margin());
    tiles.sort_by_key(|tile| -tile.1.highest);
    for some in tiles.chunks(AT_ONCE) {
        progress.check()?;
        let highest = |&(window, _): &TileRelief| {
            let columns = terrain.columns(window.grown(margin))?;
            let arrival = (whole.landing.column, whole.landing.row);
            Ok(Scenery::highest(landscape, window, &columns, arrival, summit))
        };
        let hopeful = some.par_iter().filter(|tile| tile.1.highest + tallest > summit);
        summit =
            hopeful.map(highest).collect::<Result<Vec<_>>>()?.into_iter().flatten().fold(summit, i32::max);
    }
    Ok(summit)
}

impl Relief {
    pub fn of(Tile { columns, structures }: &Tile, window: Window, size: (i32, i32)) -> Option<Relief> {
        let mut lowest = structures.iter().map(|own| own.1.low.into()).fold(i32::MAX, i32::min);
        let mut highest = structures.iter().map(|own| own.1.high.into()).fold(i32::MIN, i32::max);
        let mut best = None::<Landing>;
        let (mut present, mut wet_columns) = (0, 0);
        for (row, line) in (window.top..).zip(columns.chunks(window.width as usize)) {
            for (column, here) in (window.left..).zip(line).filter(|(_, here)| here.cover != Cover::Absent) {
                (lowest, highest) = (lowest.min(here.ground.into()), highest.max(here.top()));
                (present, wet_columns) = (present + 1, wet_columns + u64::from(here.depth > 0));
                let (east, south) = (i64::from(column - size.0 / 2), i64::from(row - (size.1 - 1) / 2));
                let squared_distance_to_centre = east * east + south * south;
                if best.is_some_and(|best| {
                    !best.awkward && best.squared_distance_to_centre < squared_distance_to_centre
                }) {
                    continue;
                }
                let wet = here.depth > 0;
                let landing =
                    Landing { wet, awkward: wet, squared_distance_to_centre, column, row, top: here.top() };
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
                let sides = [(column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1)];
                let is_built_on =
                    structures.binary_search_by_key(&(window.index(column, row) as u32), |own| own.0).is_ok();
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
