//! That the seam of an extended map has no step and no dam, wherever it falls.

use super::{Direction, Downloading, Extending};
use crate::import::{Import, Imported};
use crate::stored_map::StoredMap;
use imagemap_base::geometry::{ChunkGrid, pos};
use imagemap_base::progress::Progress;
use imagemap_input::Context;
use imagemap_model::request::Request;
use imagemap_model::terrain::{Column, Cover, TerrainSource, Window};
use imagemap_scenery::legend::Registry;
use imagemap_tools::streets;
use proptest::prelude::*;
use std::collections::HashMap;

/// A map's columns, by X and Z.
fn columns(imported: &Imported) -> HashMap<(i32, i32), Column> {
    let (stored, bounds) =
        (StoredMap::open(&imported.map, imported.file.path()).unwrap(), imported.map.bounds);
    let window = Window::of_size(stored.size());
    window
        .cells()
        .map(|(x, y)| (bounds.min.x + x, bounds.max.z - y))
        .zip(stored.columns(window).unwrap())
        .collect()
}

/// The faults of a map that is extended. Its elevation changes by `shift` metres meanwhile, as a newer survey's may.
fn faults(seed: u64, direction: Direction, has_town: bool, shift: f64) -> Vec<String> {
    let (folder, progress, hills) = (tempfile::tempdir().unwrap(), Progress::default(), streets::hills(seed));
    let write = |name: &str, text: String| std::fs::write(folder.path().join(name), text).unwrap();
    let context = || Context {
        edges: ChunkGrid::new(pos(5, 5, 5), 31007).edges,
        water_level: 1,
        folders: vec![folder.path().into()],
        scratch: folder.path().into(),
        registry: Registry::new(Default::default()),
        interpreter: None,
    };
    write("land.asc", streets::land(340, 0.0001, &hills));
    write("town.osm", streets::jumble(seed, 300).xml(300));
    write("cover.asc", streets::land(340, 0.0001, |_, north| if north.abs() < 20.0 { 11.0 } else { 41.0 }));
    let more = if has_town { "osm=town.osm" } else { "cover=cover.asc legend=nlcd scale=1" };
    let request = Request::from_line(&format!("land.asc around=45,9 km=0.26 {more}"), None).unwrap();
    let old = Import::check(request, context()).unwrap().run(&progress).unwrap();
    write("land.asc", streets::land(340, 0.0001, |east, north| hills(east, north) + shift));
    let downloading = Downloading { services: Default::default(), cache: folder.path().into() };
    let new = Extending::check(&old.map, (direction, 0.12), downloading, context())
        .unwrap()
        .run(old.file.path(), &progress)
        .unwrap();

    let (before, after, mut faults) = (columns(&old), columns(&new), Vec::new());
    assert!(after.len() >= before.len() + 120 * 260 && after.values().all(|column| column.is_present()));
    let landscape = StoredMap::open(&new.map, new.file.path()).unwrap().landscape;
    let is_road = |column: Column| matches!(landscape.class_name(column.class), Some("Road" | "Railway"));
    let is_inner = |&(x, z): &(i32, i32)| x.abs().max(z.abs()) < 125;
    faults.extend(
        before
            .iter()
            .filter(|(cell, column)| is_inner(cell) && after[cell] != **column)
            .map(|(cell, _)| format!("{cell:?} has changed")),
    );
    for (&cell, &column) in after.iter().filter(|entry| entry.1.depth > 0) {
        let sides = imagemap_grid::sides(cell).map(|next| after.get(&next));
        faults.extend(
            sides
                .iter()
                .flatten()
                .any(|next| next.depth == 0 && next.top() < column.top())
                .then(|| format!("{cell:?} leaks")),
        );
    }
    for (&(x, z), &old) in &before {
        for (next_x, next_z) in imagemap_grid::sides((x, z))
            .into_iter()
            .filter(|next| !before.contains_key(next) && after.contains_key(next))
        {
            // From two columns inside the old land to two in the new.
            let line = [-1, 0, 1, 2].map(|step| after[&(x + step * (next_x - x), z + step * (next_z - z))]);
            let [inner, edge, first, second] = line;
            let is_dam = inner.depth > 0
                && second.depth > 0
                && (inner.top() - second.top()).abs() <= 1
                && edge.depth.min(first.depth) == 0;
            // Walls of buildings, cuttings and banks are steps wherever they are.
            let is_even = (inner.top() - edge.top()).abs() <= 1
                && line
                    .iter()
                    .all(|&column| column.cover == edge.cover && (column.depth > 0) == (edge.depth > 0));
            let is_step = is_even
                && (edge.cover != Cover::Built || is_road(edge) && is_road(first))
                && (edge.top() - first.top()).abs() > 1;
            let is_moved = old.depth > 1 && edge.top() != old.top();
            faults.extend((is_dam || is_step || is_moved).then(|| format!("{:?}: {line:?}", (x, z))));
        }
    }
    faults
}

proptest! {
    // A smaller seed is no simpler town.
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..imagemap_tools::seeded!(24) })]
    #[test]
    fn an_extended_map_has_no_step_or_dam_at_its_seam(seed: u64, direction in 0..5usize, has_town: bool, shift in -2..=2i32) {
        let faults = faults(seed, Direction::NAMES[direction].1, has_town, f64::from(3 * shift));
        prop_assert!(faults.is_empty(), "{} faults, such as {:#?}", faults.len(), &faults[..faults.len().min(4)]);
    }
}
