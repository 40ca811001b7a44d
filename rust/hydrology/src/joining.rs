//! Makes new land and its water carry on from a stored map, which stays as it is.

use super::{Wet, banks};
use imagemap_base::message::Result;
use imagemap_grid::{Lattice, flood};
use imagemap_model::seam::Seam;
use imagemap_model::terrain::{Column, TerrainSource, Water, Window};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// Columns over which a difference of one node at the seam fades out, and the limits of that width.
const RUN: i32 = 4;
const WIDTHS: RangeInclusive<i32> = 8..=128;
/// A river that was moved to meet the old one is back at its own level once it has fallen or risen so many times as far.
const RECOVERY: f32 = 2.0;

/// Moves all the water that is connected to the seam to the old map's levels. A lake moves as a whole.
/// `cell_of` gives a column's cell, and `sea` is the sea's elevation, if there is one.
pub fn continue_levels(
    (cells, lattice): (&mut [Wet], Lattice),
    (seam, cell_of): (&Seam, impl Fn((i32, i32)) -> usize),
    (trim, vscale): (f64, f64),
    sea: Option<f32>,
) {
    // By cell: the level that was solved where its water meets the seam, and how much higher the old water is there.
    let (mut pins, mut starts) = (vec![None; cells.len()], Vec::new());
    for column in seam.edge().cells() {
        let (Some(old), cell) = (seam.water(column), cell_of(seam.at_distance(column, 1))) else { continue };
        let Wet { kind, level, .. } = cells[cell];
        // The mouth of a river does not move the sea.
        if kind == Water::None || kind == Water::Sea && old.water != Water::Lake || pins[cell].is_some() {
            continue;
        }
        let is_level = ((f64::from(level) - trim) / vscale).round() as i32 == old.top();
        let shift = if is_level { 0.0 } else { (trim + f64::from(old.top()) * vscale) as f32 - level };
        pins[cell] = Some((level, shift));
        starts.push(cell);
    }
    let joins = |from: usize, next: usize| {
        let [is_sea, is_next_sea] = [from, next].map(|cell| cells[cell].kind == Water::Sea);
        let is_new = pins[next].is_none() && cells[next].kind != Water::None && is_sea == is_next_sea;
        pins[next] = if is_new { pins[from] } else { pins[next] };
        is_new
    };
    for cell in flood(starts, |cell| lattice.around(cell), joins) {
        let (Some((solved, shift)), wet) = (pins[cell].filter(|pin| pin.1 != 0.0), &mut cells[cell]) else {
            continue;
        };
        let left = (1.0 - (wet.level - solved).abs() / (RECOVERY * shift.abs())).max(0.0);
        let lowest = sea.filter(|&sea| wet.level >= sea && solved + shift >= sea).unwrap_or(f32::MIN);
        wet.level = (wet.level + shift * left).max(lowest);
        wet.kind = if wet.kind == Water::Sea { Water::Lake } else { wet.kind };
    }
}

/// Land with the old map's heights on one side of a seam, and ground and beds that ease from them on the other.
pub struct Joined {
    land: Box<dyn TerrainSource>,
    seam: Arc<Seam>,
    /// Running sums along the seam: of how much higher the old ground is, and of how much deeper its water.
    sums: Vec<[i64; 2]>,
    width: i32,
}

impl Joined {
    pub fn new(land: Box<dyn TerrainSource>, seam: Arc<Seam>) -> Result<Joined> {
        let (mut sums, mut most) = (vec![[0; 2]], 0);
        for (cell, new) in seam.edge().cells().zip(land.columns(seam.edge())?) {
            let differences = match Joined::old_column(&seam, cell, new).filter(|_| new.is_present()) {
                Some(old) if new.depth == 0 => [old.top() - new.top(), 0],
                Some(old) if old.depth > 0 && old.water != Water::Lip => {
                    [0, i32::from(old.depth) - i32::from(new.depth)]
                }
                _ => [0, 0],
            };
            let last = sums[sums.len() - 1];
            sums.push([0, 1].map(|which| last[which] + i64::from(differences[which])));
            most = most.max(differences[0].abs()).max(differences[1].abs());
        }
        Ok(Joined { land, seam, sums, width: (RUN * most).clamp(*WIDTHS.start(), *WIDTHS.end()) })
    }

    /// The old column, without any dam that only held a river in at the map's edge.
    fn old_column(seam: &Seam, cell: (i32, i32), new: Column) -> Option<Column> {
        let old = seam.column(cell)?;
        let water = seam
            .water(cell)
            .filter(|water| seam.distance(cell) == 0 && new.depth > 0 && old.top() >= water.top());
        Some(water.unwrap_or(old))
    }

    fn joined(&self, cell: (i32, i32), new: Column) -> Column {
        if let Some(old) = Joined::old_column(&self.seam, cell, new) {
            return Column { class: new.class, ..old };
        }
        let (distance, edge) = (self.seam.distance(cell), self.seam.edge());
        if !(1..=self.width).contains(&distance) || !new.is_present() {
            return new;
        }
        // Further from the seam, more of its length counts, so that a bump in it does not become a ridge.
        let (along, count) = (
            (cell.0 - edge.left) * (edge.width > 1) as i32 + (cell.1 - edge.top) * (edge.height > 1) as i32,
            edge.area() as i32,
        );
        let [first, end] =
            [along - distance + 1, along + distance].map(|place| place.clamp(0, count) as usize);
        let fade = 1.0 - (distance - 1) as f32 / self.width as f32;
        let [rise, deepening] = [0, 1].map(|which| {
            ((self.sums[end][which] - self.sums[first][which]) as f32 / (end - first).max(1) as f32 * fade)
                .round() as i32
        });
        let depth = if new.depth == 0 { 0 } else { (i32::from(new.depth) + deepening).max(1) };
        let top = if new.depth == 0 { new.top() + rise } else { new.top() };
        Column { ground: (top - depth) as i16, depth: depth as u16, ..new }
    }
}

impl TerrainSource for Joined {
    fn size(&self) -> (i32, i32) {
        self.land.size()
    }

    fn columns(&self, window: Window) -> Result<Vec<Column>> {
        let around = window.grown(banks::REACH);
        if around.overlap(self.seam.old.grown(self.width)).is_none() {
            return self.land.columns(window);
        }
        let unbanked = Vec::from_iter(
            around.cells().zip(self.land.columns(around)?).map(|(cell, new)| self.joined(cell, new)),
        );
        let mut banked = unbanked.clone();
        banks::build(&mut banked, around);
        let may_change = 1 - banks::REACH..=self.width + banks::REACH;
        let column = |cell: (i32, i32)| {
            (if may_change.contains(&self.seam.distance(cell)) { &banked } else { &unbanked })
                [around.index(cell.0, cell.1)]
        };
        Ok(window.cells().map(column).collect())
    }
}
