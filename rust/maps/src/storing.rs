//! Writes terrain to a file, and checks that it fits in the world.

use crate::relief::{self, Relief};
use crate::sight::{self, Sight, Wishes};
use imagemap_base::geometry::Area;
use imagemap_base::message::{Result, message};
use imagemap_base::progress::Progress;
use imagemap_model::terrain::{TerrainSource, Window, tiles_along};
use imagemap_scenery::landscape::{Landscape, Outlook};
use imagemap_store::terrain_file::{self, Writer};
use rayon::prelude::*;
use std::path::Path;
use tempfile::NamedTempFile;

/// Enough to keep the cores busy, and few enough that memory stays flat.
const TILES_AT_ONCE: usize = 256;
/// The most that one thread takes on, so that no other waits long for it at the end of a batch.
const TILES_IN_A_ROW: usize = 4;

pub struct Stored {
    pub file: NamedTempFile,
    pub bytes: u64,
    /// Its highest point counts what stands on the ground.
    pub relief: Relief,
    /// Set if the arrival was to be chosen.
    pub sight: Option<Sight>,
}

/// The column that is kept clear for visitors.
pub enum Arrival<'a> {
    At((i32, i32)),
    ToChoose(Wishes<'a>),
}

pub fn check_footprint(footprint: Area, edges: Area) -> Result<()> {
    let (size, room) = (footprint.size(), edges.size());
    if size.x > room.x || size.z > room.z {
        let fitting = room.x.min(room.z) - 16;
        return Err(message!(
            "The map would be @1 × @2 nodes, which is wider than this world. Use size=@3 or less.",
            size.x,
            size.z,
            fitting
        ));
    }
    if !edges.contains(footprint.min) || !edges.contains(footprint.max) {
        return Err(message!(
            "The map would cross the edge of this world, which goes from @1 to @2. Choose an at= nearer to 0,0, or a smaller size=.",
            edges.min.x,
            edges.max.x
        ));
    }
    Ok(())
}

pub fn check_heights(lowest: i32, highest: i32, edges: Area) -> Result<()> {
    if lowest < edges.min.y || highest + 2 > edges.max.y {
        return Err(message!(
            "The map would reach from Y=@1 to @2, and this world only from @3 to @4. Change sealevel=, height= or maxdepth=.",
            lowest,
            highest,
            edges.min.y,
            edges.max.y
        ));
    }
    Ok(())
}

/// `None` if no column is part of the map.
pub fn store(
    terrain: &dyn TerrainSource,
    mut landscape: Landscape,
    arrival: Arrival,
    folder: &Path,
    progress: &Progress,
) -> Result<Option<Stored>> {
    let size = terrain.size();
    let tiles = (tiles_along(size.0) * tiles_along(size.1)) as u32;
    let unwritable = |error: std::io::Error| {
        message!("The map cannot be stored in @1: @2. Check that the disk has room.", folder.display(), error)
    };
    let mut writer = Writer::create(folder, tiles).map_err(unwritable)?;
    let (mut reliefs, mut outlook) = (Vec::new(), Outlook::new(&landscape, size));
    for first in (0..tiles).step_by(TILES_AT_ONCE) {
        progress.report(f64::from(first) / f64::from(tiles))?;
        let last = tiles.min(first + TILES_AT_ONCE as u32);
        let make_tile = |number: u32| {
            let window = Window::of_tile(number, size.0);
            let tile = terrain.tile(window)?;
            let relief = Relief::of(&tile, window, size).map(|relief| (window, relief));
            let peaks = (window, outlook.measure(&tile.columns));
            Ok((terrain_file::encode(number, &tile), relief, peaks, !tile.structures.is_empty()))
        };
        for (bytes, relief, (window, peaks), has_structures) in (first..last)
            .into_par_iter()
            .with_max_len(TILES_IN_A_ROW)
            .map(make_tile)
            .collect::<Result<Vec<_>>>()?
        {
            bytes.and_then(|bytes| writer.append(&bytes)).map_err(unwritable)?;
            reliefs.extend(relief);
            outlook.add(window, &peaks);
            landscape.has_structures |= has_structures;
        }
    }
    let Some(mut relief) = reliefs.iter().map(|tile| tile.1).reduce(Relief::joined) else { return Ok(None) };
    let (cell, sight) = match arrival {
        Arrival::At(cell) => (cell, None),
        Arrival::ToChoose(wishes) => {
            let sight =
                sight::choose(terrain, &mut landscape, (relief.landing.column, relief.landing.row), wishes)?;
            (sight.cell, Some(sight))
        }
    };
    let (written, summit) = rayon::join(
        || writer.finish(&landscape),
        || relief::summit(terrain, (&landscape, &outlook), reliefs, (relief.highest, cell), progress),
    );
    let (file, bytes) = written.map_err(unwritable)?;
    relief.highest = summit?;
    Ok(Some(Stored { file, bytes, relief, sight }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use imagemap_base::rng::{Purpose, Rng};
    use imagemap_model::terrain::{Column, Cover};
    use imagemap_scenery::landscape::{Scenery, Soil};
    use imagemap_scenery::legend::{Ground, LEGENDS};
    use proptest::prelude::*;

    const MAP: Window = Window { left: 0, top: 0, width: 300, height: 170 };

    /// Plateaus of random heights and classes, so that the highest thing seldom stands on the highest ground.
    struct Plateaus(u64);

    impl TerrainSource for Plateaus {
        fn size(&self) -> (i32, i32) {
            (MAP.width, MAP.height)
        }

        fn columns(&self, window: Window) -> Result<Vec<Column>> {
            let column = |(x, y): (i32, i32)| {
                let mut rng = Rng::at(self.0, Purpose::Patch, (x / 43, y / 37));
                let (class, ground) =
                    (1 + rng.below(LEGENDS[0].classes.len()) as u8, rng.within(1..=30) as i16);
                let cover =
                    if LEGENDS[0].ground(class) == Some(Ground::Land) { Cover::OfClass } else { Cover::Sand };
                if MAP.has(x, y) {
                    Column { ground, cover, class, ..Column::default() }
                } else {
                    Column::default()
                }
            };
            Ok(window.cells().map(column).collect())
        }
    }

    proptest! {
        #![proptest_config(imagemap_tools::seeded!(24))]
        #[test]
        fn the_highest_point_is_that_of_all_the_scenery(seed: u64) {
            let (terrain, landscape) = (Plateaus(seed), Landscape::new(&LEGENDS[0], Soil::Thin, true, seed));
            let columns = terrain.columns(MAP.grown(landscape.margin())).unwrap();
            let scenery = Scenery::new(&landscape, MAP, &columns, (9, 9), Vec::new());
            let tops = MAP.cells().flat_map(|(x, y)| scenery.at(x, y)).map(|stack| i32::from(stack.high));
            let highest = tops.chain(columns.iter().map(|column| column.top())).max();
            let stored = store(&terrain, landscape, Arrival::At((9, 9)), &std::env::temp_dir(), &Progress::default());
            prop_assert_eq!(stored.unwrap().map(|stored| stored.relief.highest), highest);
        }
    }
}
