//! How deep water is: the bed falls one node for each node from the shore.

use imagemap_grid::Mask;
use imagemap_model::terrain::Window;

/// For each cell of `window`, its distance to land, rounded down, up to `deepest`.
/// `land` covers the window grown by `deepest`.
pub fn from_shore(land: Vec<bool>, window: Window, deepest: i32) -> Vec<u16> {
    let around = window.grown(deepest);
    let distances = Mask { width: around.width, height: around.height, cells: land }.distances();
    window.cells().map(|(x, y)| distances.cells[around.index(x, y)].min(deepest as f32) as u16).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(imagemap_tools::seeded!(64))]
        #[test]
        fn depth_is_the_distance_to_the_nearest_land(
            islets in prop::collection::vec((-12..24i32, -12..24i32), 0..6),
            deepest in 1..14i32,
        ) {
            let window = Window { left: 0, top: 0, width: 12, height: 9 };
            let land: Vec<_> = window.grown(deepest).cells().map(|cell| islets.contains(&cell)).collect();
            for ((x, y), depth) in window.cells().zip(from_shore(land, window, deepest)) {
                let distances = islets.iter().map(|islet| f64::from(islet.0 - x).hypot(f64::from(islet.1 - y)) as i32);
                prop_assert_eq!(i32::from(depth), distances.fold(deepest, i32::min));
            }
        }
    }
}
