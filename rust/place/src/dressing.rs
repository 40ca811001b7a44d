//! Turns samples into columns of dry land, a row at a time.

use super::ground::{self, Lie};
use super::runs::ROUNDER;
use super::sampler::{Sampler, Samples};
use imagemap_model::terrain::{Column, Cover, Window};
use multiversion::multiversion;

const FURTHEST_NODE: f64 = 32000.0;
/// Stands for the `Lie` of a column where it or one of its neighbours has no elevation.
const UNSURE: u8 = Lie::KINDS as u8;

pub struct Dressing {
    scale: f32,
    trim: f64,
    vscale: f64,
    /// The latitude of the first row, and its change from row to row.
    latitudes: Option<(f64, f64)>,
    /// By class and lie, away from the water.
    covers: [[Cover; Lie::KINDS]; 256],
}

impl Dressing {
    pub fn new(
        sampler: &Sampler,
        scale: f64,
        (trim, vscale): (f64, f64),
        latitudes: Option<(f64, f64)>,
    ) -> Dressing {
        let covers = std::array::from_fn(|class| {
            std::array::from_fn(|lie| {
                ground::cover(sampler.ground(class as u8), Lie::from_bits_retain(lie as u8), None)
            })
        });
        Dressing { scale: scale as f32, trim, vscale, latitudes, covers }
    }

    /// Nodes from sea level, rounded half away from zero. Unlike a cast, this can be done with vector instructions.
    #[inline(always)]
    pub fn nodes(&self, metres: f32) -> i16 {
        let exact = (f64::from(metres) - self.trim) / self.vscale;
        let whole = (exact + 0.5f64.copysign(exact)).trunc().clamp(-FURTHEST_NODE, FURTHEST_NODE);
        (whole + ROUNDER).to_bits() as i16
    }

    fn snow_line(&self, row: i32) -> f32 {
        ground::snow_line(self.latitudes.map(|(first, step)| first + step * f64::from(row)))
    }

    /// A column's slope and altitude, from whichever neighbours it has. `metres` cover `around`.
    pub fn lie(&self, metres: &[f32], around: Window, (column, row): (i32, i32)) -> Lie {
        let index = around.index(column, row);
        let rise = |stride: usize| {
            let (before, here, after) = (metres[index - stride], metres[index], metres[index + stride]);
            match (after - before) / 2.0 {
                rise if rise.is_finite() => rise,
                _ => [after - here, here - before].into_iter().find(|rise| rise.is_finite()).unwrap_or(0.0),
            }
        };
        Lie::of(self.slope(rise(1), rise(around.width as usize)), metres[index], self.snow_line(row))
    }

    #[inline(always)]
    fn slope(&self, east: f32, south: f32) -> f32 {
        (east * east + south * south).sqrt() / self.scale
    }

    /// The columns as they would be with no water near. The samples cover `around`, which is wider on every side.
    pub fn columns(&self, samples: &Samples, around: Window, window: Window) -> Vec<Column> {
        let (width, mut columns) = (window.width as usize, Vec::with_capacity(window.area()));
        let (mut grounds, mut lies) = (vec![0; width], vec![0; width]);
        for row in window.top..window.top + window.height {
            let (start, first) = (around.index(window.left, row), columns.len());
            let (metres, classes) = (&samples.metres[start..][..width], &samples.classes[start..][..width]);
            fill_grounds(self, &mut grounds, metres);
            let is_sure = fill_lies(
                self,
                &mut lies,
                &samples.metres,
                start,
                around.width as usize,
                self.snow_line(row),
            );
            columns.extend(grounds.iter().zip(&lies).zip(classes).map(|((&ground, &lie), &class)| Column {
                ground,
                cover: self.covers[usize::from(class)][usize::from(lie) % Lie::KINDS],
                class,
                ..Column::default()
            }));
            for x in (0..if is_sure { 0 } else { width }).filter(|&x| lies[x] == UNSURE) {
                let column = &mut columns[first + x];
                if metres[x].is_finite() {
                    let lie = self.lie(&samples.metres, around, (window.left + x as i32, row));
                    column.cover = self.covers[usize::from(column.class)][usize::from(lie.bits())];
                } else {
                    *column = Column::default();
                }
            }
        }
        columns
    }

    /// Columns for any part of `around`, with only their heights and whether each is part of the map.
    pub fn bare_columns(&self, samples: &Samples, around: Window, window: Window) -> Vec<Column> {
        let (mut grounds, mut columns) = (vec![0; window.width as usize], Vec::with_capacity(window.area()));
        for row in window.top..window.top + window.height {
            let metres = &samples.metres[around.index(window.left, row)..][..grounds.len()];
            fill_grounds(self, &mut grounds, metres);
            columns.extend(grounds.iter().zip(metres).map(|(&ground, metres)| Column {
                ground,
                cover: if metres.is_finite() { Cover::Sand } else { Cover::Absent },
                ..Column::default()
            }));
        }
        columns
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
fn fill_grounds(dressing: &Dressing, grounds: &mut [i16], metres: &[f32]) {
    for (ground, &metres) in grounds.iter_mut().zip(metres) {
        *ground = dressing.nodes(metres);
    }
}

/// Fills in the `Lie` of a row from `start`. Returns whether none is unsure.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
fn fill_lies(
    dressing: &Dressing,
    lies: &mut [u8],
    metres: &[f32],
    start: usize,
    stride: usize,
    snow_line: f32,
) -> bool {
    let (length, mut all) = (lies.len(), 0);
    let from = |first: usize| &metres[first..][..length];
    let (across, down) =
        (from(start - 1).iter().zip(from(start + 1)), from(start - stride).iter().zip(from(start + stride)));
    for ((lie, &centre), ((west, east), (north, south))) in
        lies.iter_mut().zip(from(start)).zip(across.zip(down))
    {
        let slope = dressing.slope((east - west) / 2.0, (south - north) / 2.0);
        *lie = if slope.is_finite() & centre.is_finite() {
            Lie::of(slope, centre, snow_line).bits()
        } else {
            UNSURE
        };
        all |= *lie;
    }
    all & UNSURE == 0
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(imagemap_tools::seeded!(256))]
        #[test]
        fn heights_are_rounded_away_from_the_sea(halves in -80_000..80_000i32) {
            let covers = [[Cover::Grass; Lie::KINDS]; 256];
            let dressing = Dressing { scale: 1.0, trim: 10.0, vscale: 2.0, latitudes: None, covers };
            let expected = ((halves + halves.signum()) / 2).clamp(-32000, 32000);
            prop_assert_eq!(i32::from(dressing.nodes(10.0 + halves as f32)), expected);
        }
    }
}
