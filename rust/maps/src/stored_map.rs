//! A map's own columns, read back from its file.

use imagemap_base::message::{ErrorKind, Result, message};
use imagemap_model::map::Map;
use imagemap_model::terrain::{Column, TILE, TerrainSource, Tile, Window, tiles_along};
use imagemap_scenery::landscape::Landscape;
use imagemap_store::terrain_file::{read_landscape, read_tile};
use std::io;
use std::path::Path;

/// A stored map, read without any apron that it has.
pub struct StoredMap<'a> {
    path: &'a Path,
    /// The map's window, including its apron.
    whole: Window,
    pub landscape: Landscape,
}

fn unreadable<T>(outcome: io::Result<T>, path: &Path) -> Result<T> {
    outcome.map_err(|error| {
        message!("@1 cannot be read: @2. Load the map again.", path.display(), error)
            .of_kind(ErrorKind::Damage)
    })
}

impl<'a> StoredMap<'a> {
    pub fn open(map: &Map, path: &'a Path) -> Result<StoredMap<'a>> {
        let whole = map.window(map.bounds);
        let tiles = tiles_along(whole.width) * tiles_along(whole.height);
        Ok(StoredMap { path, whole, landscape: unreadable(read_landscape(path, tiles as u32), path)? })
    }
}

impl TerrainSource for StoredMap<'_> {
    fn size(&self) -> (i32, i32) {
        let inner = self.whole.grown(-self.landscape.apron);
        (inner.width, inner.height)
    }

    fn columns(&self, window: Window) -> Result<Vec<Column>> {
        Ok(self.tile(window)?.columns)
    }

    fn tile(&self, window: Window) -> Result<Tile> {
        let window = window.shifted((self.landscape.apron, self.landscape.apron));
        let mut tile = Tile { columns: vec![Column::default(); window.area()], structures: Vec::new() };
        for (across, down) in
            window.overlap(self.whole).into_iter().flat_map(|shared| shared.coarsened(TILE).cells())
        {
            let number = (down * tiles_along(self.whole.width) + across) as u32;
            let (frame, stored) = (
                Window::of_tile(number, self.whole.width),
                unreadable(read_tile(self.path, number), self.path)?,
            );
            let is_of_map =
                |&(x, y): &(i32, i32)| window.has(x, y) && !stored.columns[frame.index(x, y)].is_apron;
            for (x, y) in frame.overlap(window).into_iter().flat_map(Window::cells).filter(is_of_map) {
                tile.columns[window.index(x, y)] = stored.columns[frame.index(x, y)];
            }
            let structures =
                stored.structures.iter().map(|&(index, stack)| (frame.cell(index as usize), stack));
            tile.structures.extend(
                structures
                    .filter(|structure| is_of_map(&structure.0))
                    .map(|((x, y), stack)| (window.index(x, y) as u32, stack)),
            );
        }
        tile.structures.sort_by_key(|structure| structure.0);
        Ok(tile)
    }
}
