//! That a town comes out the same however it is cut into districts.

use super::{Kit, Scale, TownSource};
use imagemap_base::files::Source;
use imagemap_base::message::Result;
use imagemap_base::progress::Progress;
use imagemap_hydrology::{Settings, Sketch};
use imagemap_model::earth::{Frame, LatLon, Plane};
use imagemap_model::terrain::{Column, Cover, TILE, TerrainSource, Tile, Window};
use imagemap_scenery::legend::{Land, Registry};
use imagemap_tools::streets;
use proptest::prelude::*;
use std::path::Path;

struct Hills {
    map: Window,
    metres: Vec<f32>,
}

impl TerrainSource for Hills {
    fn size(&self) -> (i32, i32) {
        (self.map.width, self.map.height)
    }

    fn columns(&self, window: Window) -> Result<Vec<Column>> {
        let column = |(x, y)| Column {
            ground: self.metres[self.map.index(x, y)].round() as i16,
            cover: Cover::Grass,
            ..Column::default()
        };
        Ok(window
            .cells()
            .map(|(x, y)| if self.map.has(x, y) { column((x, y)) } else { Column::default() })
            .collect())
    }
}

/// The tiles and the names of the town that reaches so many metres from a centre, on the hills of a seed.
fn built(path: &Path, (centre, reach): (LatLon, i32), seed: u64, district_tiles: i32) -> (Vec<Tile>, String) {
    let (map, height, progress) =
        (Window::of_size((2 * reach, 2 * reach)), streets::hills(seed), Progress::default());
    let frame = Frame { plane: Plane::Local(centre), corner: (-f64::from(reach), reach.into()), scale: 1.0 };
    let metres =
        Vec::from_iter(map.cells().map(|(x, y)| height((x - reach).into(), (reach - y).into()) as f32));
    let mut sketch = Sketch::blank((map.width, map.height), 1.0);
    for ((x, y), &metres) in map.cells().zip(&metres) {
        let cell = sketch.lattice.index(x, y);
        (sketch.mean[cell], sketch.lowest[cell], sketch.signs[cell]) = (metres, metres, 0);
    }
    let mut legend = Registry::new(Default::default())
        .open(None)
        .unwrap()
        .for_place("paint", Land { is_town: true, ..Land::default() })
        .unwrap();
    let (kit, source) =
        (Kit::take_from(&mut legend, seed), Source { path: path.into(), name: "town".into() });
    let mut town = TownSource::read(&source, (frame, (map.width, map.height)), None, &progress).unwrap();
    town.district_tiles = district_tiles;
    let settings = Settings {
        cover_cell: 0.0,
        elevation_cell: 10.0,
        sea: None,
        streams: None,
        column: 1.0,
        mends: false,
    };
    town.solve_water(&mut sketch, 1, &settings, &kit);
    let scale = Scale { across: 1.0, up: 1.0, trim: 0.0, sea: 0, elevation_cell: 10.0, maxdepth: None };
    let land = (Box::new(Hills { map, metres }) as Box<dyn TerrainSource>, false);
    let (town, names, notes) =
        town.build(land, (kit, seed), (scale, None), (&std::env::temp_dir(), &progress)).unwrap();
    (
        map.parts(TILE).map(|window| town.tile(window).unwrap()).collect(),
        format!("{} {:?} {}", names.to_json(), names.streets, notes[0]),
    )
}

/// The columns that differ between one district and districts of one tile, and how many stacks there are.
fn compare(path: &Path, place: (LatLon, i32), seed: u64) -> (Vec<String>, usize) {
    let [(whole, names), (tiled, tiled_names)] =
        [i32::from(i16::MAX), 1].map(|tiles| built(path, place, seed, tiles));
    let windows = Window::of_size((2 * place.1, 2 * place.1)).parts(TILE).zip(whole.iter().zip(&tiled));
    let differing = windows.filter(|(_, (one, other))| one != other).flat_map(|(window, (one, other))| {
        (0..window.area()).filter_map(move |index| {
            let [one, other] = [one, other].map(|tile| (tile.columns[index], tile.structures_at(index)));
            (one != other).then(|| format!("{:?}: {one:?}, {other:?}", window.cell(index)))
        })
    });
    let differing = Vec::from_iter(differing.take(4));
    assert!(names == tiled_names || !differing.is_empty(), "the names differ");
    (differing, whole.iter().map(|tile| tile.structures.len()).sum())
}

proptest! {
    // A smaller seed is no simpler town.
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..imagemap_tools::seeded!(12) })]
    #[test]
    fn the_tiling_changes_no_node(seed: u64) {
        const REACH: i32 = 420;
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, streets::jumble(seed, REACH).xml(REACH)).unwrap();
        let (differing, stacks) = compare(file.path(), (LatLon { lat: 45.0, lon: 9.0 }, REACH), seed);
        prop_assert!(differing.is_empty() && stacks > 50_000, "{stacks} stacks, {differing:#?}");
    }
}

#[test]
fn the_tiling_changes_no_node_of_monaco() {
    let path = imagemap_tools::real_inputs().join("osm/monaco.osm.pbf");
    if !path.exists() {
        assert!(std::env::var_os("CI").is_none(), "{} is missing", path.display());
        return eprintln!("Skipped, since {} is missing.", path.display());
    }
    let (differing, stacks) = compare(&path, (LatLon { lat: 43.7355, lon: 7.4205 }, 640), 3);
    assert!(differing.is_empty() && stacks > 1_000_000, "{stacks} stacks, {differing:#?}");
}
