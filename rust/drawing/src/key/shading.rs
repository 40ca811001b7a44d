//! Keeps one paint from splitting into a dark and a light one in a photo, whose lighting is known only roughly.

use crate::geography::unit_of;
use crate::paints::{Paint, difference};
use imagemap_grid::{Plane, Rgb};

/// Two cells of one paint differ by less than this, and the two sides of an edge by more.
const SOFT: f32 = 0.07;

/// Merges each small patch that fades into a darker paint with that paint. A clearing or a dune has a sharp edge, and
/// so it stays. `forest` is the paint that dark green has become.
pub fn evened(mut paints: Plane<Paint>, colours: &Plane<Rgb>, forest: Paint) -> Plane<Paint> {
    let unit = unit_of(&paints);
    for (light, dark) in [(Paint::Green, forest), (Paint::Yellow, Paint::Earth)] {
        let darks = paints.map(|paint| paint == dark);
        let (mut areas, patches) = (darks.map(|_| 0.0), darks.components_by_sides());
        patches.iter().for_each(|patch| areas.set(&patch.cells, patch.area()));
        for patch in paints.map(|paint| paint == light).open(0.2 * unit, 0.4 * unit).components_by_sides() {
            let sides = patch.cells.iter().flat_map(|&cell| darks.sides(cell).map(move |next| (cell, next)));
            let (soft, hard): (Vec<_>, Vec<_>) = sides
                .filter(|&(_, next)| darks.cells[next])
                .partition(|&(cell, next)| difference(colours.cells[cell], colours.cells[next]) < SOFT);
            let is_smaller = soft.iter().any(|&(_, next)| areas.cells[next] > 0.5 * patch.area());
            if is_smaller && soft.len() as f32 > unit.max(2.0 * hard.len() as f32) {
                paints.set(&patch.cells, dark);
            }
        }
    }
    paints
}
