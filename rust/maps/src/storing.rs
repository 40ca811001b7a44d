//! Writes terrain to a file, and checks that it fits in the world.

use crate::relief::{self, Relief};
use crate::sight::{self, Sight, Wishes};
use imagemap_base::geometry::Area;
use imagemap_base::message::{Result, message};
use imagemap_base::progress::Progress;
use imagemap_model::terrain::{TerrainSource, Window, tiles_along};
use imagemap_scenery::landscape::Landscape;
use imagemap_store::terrain_file::{self, Writer};
use rayon::prelude::*;
use std::path::Path;
use tempfile::NamedTempFile;

/// Enough to keep the cores busy, and few enough that memory stays flat.
const TILES_AT_ONCE: usize = 256;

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
    let mut reliefs = Vec::new();
    for first in (0..tiles).step_by(TILES_AT_ONCE) {
        progress.report(f64::from(first) / f64::from(tiles))?;
        let last = tiles.min(first + TILES_AT_ONCE as u32);
        let make_tile = |number: u32| {
            let window = Window::of_tile(number, size.0);
            let tile = terrain.tile(window)?;
            let relief = Relief::of(&tile, window, size).map(|relief| (window, relief));
            Ok((terrain_file::encode(number, &tile), relief, !tile.structures.is_empty()))
        };
        for (bytes, relief, has_structures) in
            (first..last).into_par_iter().map(make_tile).collect::<Result<Vec<_>>>()?
        {
            bytes.and_then(|bytes| writer.append(&bytes)).map_err(unwritable)?;
            reliefs.extend(relief);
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
    let (file, bytes) = writer.finish(&landscape).map_err(unwritable)?;
    relief.highest = relief::summit(terrain, &landscape, reliefs, (relief.highest, cell), progress)?;
    Ok(Some(Stored { file, bytes, relief, sight }))
}
