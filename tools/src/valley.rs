//! Generated valleys, with cover that does not line up with them, as the real thing does not.

use crate::noise::{lattice, noise};
use std::fmt::Write;

/// In metres. The south-west corner is 0,0.
pub const WIDTH: f64 = 1800.0;
pub const LENGTH: f64 = 900.0;

/// A river runs from the east edge to the west, perhaps through a lake, and perhaps into a sea with cliffs.
#[derive(Clone, Copy, Debug)]
pub struct Valley {
    seed: i64,
    pub has_sea: bool,
    pub has_lake: bool,
    fall: f64,
    roughness: f64,
    /// By which the cover is off.
    shift: (f64, f64),
}

const COAST: f64 = 300.0;
const LAKE: (f64, f64) = (1000.0, 170.0);
/// On the slopes.
pub const PONDS: [(f64, f64); 2] = [(700.0, 100.0), (1450.0, 800.0)];
const POND_RADIUS: f64 = 50.0;

impl Valley {
    pub fn new(seed: i64) -> Valley {
        let random = |which| lattice(which, 0, seed);
        Valley {
            seed,
            has_sea: seed % 2 == 0,
            has_lake: seed % 4 < 2,
            fall: 0.018 + 0.014 * random(1),
            roughness: 1.0 + random(2),
            shift: (30.0 * random(3), 30.0 * random(4)),
        }
    }

    pub fn course(&self, x: f64) -> f64 {
        LENGTH / 2.0 + 110.0 * noise(x / 420.0, 0.5, self.seed, 2)
    }

    /// The river's height.
    pub fn level(&self, x: f64) -> f64 {
        let in_lake = if self.has_lake { (x - LAKE.0 + LAKE.1).clamp(0.0, 2.0 * LAKE.1) } else { 0.0 };
        (x - in_lake - COAST) * self.fall + if self.has_sea { 0.0 } else { 500.0 }
    }

    pub fn lake_centre(&self) -> (f64, f64) {
        (LAKE.0, self.course(LAKE.0))
    }

    fn is_still(&self, x: f64, y: f64) -> bool {
        self.has_lake && (x - LAKE.0).hypot(y - self.course(LAKE.0)) < LAKE.1
            || self.has_sea && x < COAST + 40.0 * noise(y / 150.0, 0.5, self.seed + 1, 2)
    }

    fn hillside(&self, x: f64, y: f64) -> f64 {
        let from_river = ((y - self.course(x)).abs() - 15.0).max(0.0);
        self.level(x).max(0.0)
            + 0.2 * from_river
            + self.roughness * (1.0 + noise(x / 40.0, y / 40.0, self.seed + 2, 3) / 2.0)
    }

    fn pond_at(x: f64, y: f64) -> Option<(f64, f64)> {
        PONDS.into_iter().find(|pond| (x - pond.0).hypot(y - pond.1) < POND_RADIUS)
    }

    pub fn elevation(&self, x: f64, y: f64) -> f64 {
        match Valley::pond_at(x, y) {
            Some(pond) => self.hillside(pond.0, pond.1),
            None if self.is_still(x, y) => {
                if x < LAKE.0 - LAKE.1 {
                    0.0
                } else {
                    self.level(LAKE.0)
                }
            }
            None => self.hillside(x, y),
        }
    }

    pub fn cover(&self, x: f64, y: f64) -> f64 {
        let (x, y) = (x - self.shift.0, y - self.shift.1);
        let is_hidden = (500.0..1600.0).contains(&x) && noise(x / 110.0, 0.5, self.seed + 3, 1) > 0.3;
        let is_river = (y - self.course(x)).abs() < 20.0 && !is_hidden;
        if is_river || self.is_still(x, y) || Valley::pond_at(x, y).is_some() { 11.0 } else { 81.0 }
    }

    /// Elevation at 10 m and NLCD cover at 30 m, as ASCII grids.
    pub fn files(&self) -> [(&'static str, String); 2] {
        [
            ("heights.asc", ascii_grid((WIDTH, LENGTH), 10.0, |x, y| self.elevation(x, y))),
            ("cover.asc", ascii_grid((WIDTH, LENGTH), 30.0, |x, y| self.cover(x, y))),
        ]
    }
}

/// A grid of that many metres from 0,0, with the value at the centre of each cell.
pub fn ascii_grid((width, length): (f64, f64), cell: f64, value: impl Fn(f64, f64) -> f64) -> String {
    let (columns, rows) = ((width / cell) as u32, (length / cell) as u32);
    let mut text = format!(
        "ncols {columns}\nnrows {rows}\nxllcorner 0\nyllcorner 0\ncellsize {cell}\nNODATA_value -99999\n"
    );
    for row in (0..rows).rev() {
        for column in 0..columns {
            write!(text, "{:.2} ", value((f64::from(column) + 0.5) * cell, (f64::from(row) + 0.5) * cell))
                .unwrap();
        }
        text.push('\n');
    }
    text
}
