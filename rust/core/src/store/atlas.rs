//! The folder of terrain files, with the tiles that were used last kept in memory.

use super::terrain_file::read_tile;
use crate::geometry::Area;
use crate::map::Map;
use crate::message::{Message, message};
use crate::terrain::{Column, TILE, Window, tiles_along};
use lru::LruCache;
use std::collections::HashSet;
use std::fs;
use std::num::NonZero;
use std::path::PathBuf;

/// About 8 MB.
const CACHED_TILES: NonZero<usize> = NonZero::new(64).unwrap();

pub struct Atlas {
    pub folder: PathBuf,
    cache: LruCache<(i64, u32), Option<Vec<Column>>>,
    reported: HashSet<i64>,
    /// One for each map in which damage has been found.
    pub warnings: Vec<Message>,
}

/// One map's columns over an area of the world. A column in a damaged tile is `None`.
pub struct Sheet {
    area: Area,
    columns: Vec<Option<Column>>,
}

impl Sheet {
    pub fn at(&self, x: i32, z: i32) -> Option<Column> {
        self.columns[((z - self.area.min.z) * self.area.size().x + x - self.area.min.x) as usize]
    }

    pub fn columns(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().flatten()
    }
}

impl Atlas {
    pub fn new(folder: PathBuf) -> Atlas {
        Atlas { folder, cache: LruCache::new(CACHED_TILES), reported: HashSet::new(), warnings: Vec::new() }
    }

    pub fn path(&self, id: i64) -> PathBuf {
        self.folder.join(format!("{id}.terrain"))
    }

    /// Removes the files of maps that are gone. One that cannot be removed only takes up room.
    pub fn keep_only(&self, ids: impl Iterator<Item = i64>) {
        let kept: HashSet<_> = ids.map(|id| self.path(id)).collect();
        let paths = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        for path in paths
            .filter(|path| path.extension().is_some_and(|kind| kind == "terrain") && !kept.contains(path))
        {
            let _ = fs::remove_file(path);
        }
    }

    pub fn sheet(&mut self, map: &Map, area: Area) -> Sheet {
        let (size, bounds) = (area.size(), map.bounds);
        let mut columns = vec![Some(Column::default()); (size.x * size.z) as usize];
        let Some(shared) = area.with_y(0, 0).overlap(bounds.with_y(0, 0)) else {
            return Sheet { area, columns };
        };
        for z in shared.min.z..=shared.max.z {
            let (row, mut x) = (bounds.max.z - z, shared.min.x);
            while x <= shared.max.x {
                let column = x - bounds.min.x;
                let number = (row / TILE * tiles_along(bounds.size().x) + column / TILE) as u32;
                let count = (TILE - column % TILE).min(shared.max.x - x + 1);
                let wanted =
                    &mut columns[((z - area.min.z) * size.x + x - area.min.x) as usize..][..count as usize];
                let start = Window::of_tile(number, bounds.size().x).index(column, row);
                match self.tile(map, number) {
                    Some(tile) => {
                        wanted.iter_mut().zip(&tile[start..]).for_each(|(slot, &column)| *slot = Some(column))
                    }
                    None => wanted.fill(None),
                }
                x += count;
            }
        }
        Sheet { area, columns }
    }

    fn tile(&mut self, map: &Map, number: u32) -> Option<&Vec<Column>> {
        if !self.cache.contains(&(map.id, number)) {
            let path = self.path(map.id);
            let tile = read_tile(&path, number).inspect_err(|error| {
                if self.reported.insert(map.id) {
                    self.warnings.push(message!("Part of the map \"@1\" cannot be built, because @2 is damaged (@3). Load the map again.", map.name, path.display(), error));
                }
            });
            self.cache.put((map.id, number), tile.ok());
        }
        self.cache.get(&(map.id, number))?.as_ref()
    }
}
