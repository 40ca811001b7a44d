//! The folder of terrain files, with what was used last kept in memory.

use imagemap_base::geometry::{Area, Pos, pos};
use imagemap_base::message::{ErrorKind, Message, message};
use imagemap_base::prefetch::{self, Prefetch};
use imagemap_model::map::Map;
use imagemap_model::terrain::{Column, TILE, Tile, Window, tiles_along};
use imagemap_scenery::landscape::{Landscape, Scenery};
use imagemap_scenery::shape::{DEEPEST, Stack};
use imagemap_store::terrain_file::{read_landscape, read_tile};
use lru::LruCache;
use std::collections::HashSet;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

/// About 8 MB of columns, and for forest twice that of scenery.
const CACHED_TILES: NonZero<usize> = NonZero::new(64).unwrap();
const CACHED_LANDSCAPES: NonZero<usize> = NonZero::new(16).unwrap();

pub struct Atlas {
    pub folder: PathBuf,
    /// `None` for what is damaged.
    tiles: LruCache<(i64, u32), Option<Tile>>,
    landscapes: LruCache<i64, Option<Arc<Landscape>>>,
    sceneries: LruCache<(i64, u32), Prefetch<Scenery>>,
    reported: HashSet<i64>,
    /// One for each map in which damage has been found.
    pub warnings: Vec<Message>,
}

/// A window of one map.
pub struct MapWindow {
    pub window: Window,
    /// A column in a damaged tile is `None`.
    columns: Vec<Option<Column>>,
    sceneries: Vec<Prefetch<Scenery>>,
}

impl MapWindow {
    #[inline]
    pub fn at(&self, column: i32, row: i32) -> Option<Column> {
        self.columns[self.window.index(column, row)]
    }

    /// What stands on a column, with Y from sea level.
    #[inline]
    pub fn stacks(&self, column: i32, row: i32) -> &[Stack] {
        let scenery = self.sceneries.iter().find(|scenery| scenery.window.has(column, row));
        scenery.map_or(&[], |scenery| scenery.at(column, row))
    }

    /// Those that can be read, each with what stands on it.
    pub fn columns(&self) -> impl Iterator<Item = (Column, &[Stack])> {
        self.window
            .cells()
            .filter_map(|(column, row)| Some((self.at(column, row)?, self.stacks(column, row))))
    }
}

/// The numbers of the tiles that a window touches, each with the part of the map that they share.
fn tiles_under(map: &Map, window: Window) -> impl Iterator<Item = (u32, Window)> + use<> {
    let size = map.bounds.size();
    let shared = window.overlap(Window { left: 0, top: 0, width: size.x, height: size.z });
    shared.into_iter().flat_map(|shared| shared.coarsened(TILE).cells()).filter_map(move |(across, down)| {
        let number = (down * tiles_along(size.x) + across) as u32;
        Some((number, Window::of_tile(number, size.x).overlap(shared?)?))
    })
}

fn unreadable(map: &Map, path: &Path, error: &io::Error) -> Message {
    if error.kind() == io::ErrorKind::Unsupported {
        return message!(
            "The map \"@1\" cannot be built, because a newer imagemap stored it. Update the mod.",
            map.name
        )
        .of_kind(ErrorKind::NewerFormat);
    }
    message!(
        "Part of the map \"@1\" cannot be built, because @2 is damaged (@3). Load the map again.",
        map.name,
        path.display(),
        error
    )
    .of_kind(ErrorKind::Damage)
}

impl Atlas {
    pub fn new(folder: PathBuf) -> Atlas {
        Atlas {
            folder,
            tiles: LruCache::new(CACHED_TILES),
            landscapes: LruCache::new(CACHED_LANDSCAPES),
            sceneries: LruCache::new(CACHED_TILES),
            reported: HashSet::new(),
            warnings: Vec::new(),
        }
    }

    pub fn path(&self, id: i64) -> PathBuf {
        self.folder.join(format!("{id}.terrain"))
    }

    /// Drops what is cached of a map, before its id is given to another.
    pub fn forget(&mut self, id: i64) {
        self.tiles.clear();
        self.sceneries.clear();
        self.landscapes.pop(&id);
        self.reported.remove(&id);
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

    /// `None` if it is damaged, and then so is every column.
    pub fn landscape(&mut self, map: &Map) -> Option<Arc<Landscape>> {
        if !self.landscapes.contains(&map.id) {
            let tiles = tiles_along(map.bounds.size().x) * tiles_along(map.bounds.size().z);
            let landscape = self.read(map, |path| read_landscape(path, tiles as u32));
            self.landscapes.put(map.id, landscape.map(Arc::new));
        }
        self.landscapes.get(&map.id)?.clone()
    }

    pub fn column(&mut self, map: &Map, (left, top): (i32, i32)) -> Option<Column> {
        self.columns(map, Window { left, top, width: 1, height: 1 })[0]
    }

    /// The top of the ground or the water at a few places along the sides of its footprint.
    pub fn tops_along_edge(&mut self, map: &Map) -> Vec<Pos> {
        let (size, corner) = (map.bounds.size(), map.bounds.min);
        let along = (0..6).map(|step| [size.x, size.z].map(|side| side * (2 * step + 1) / 12));
        let cells = along.flat_map(|[x, z]| [(x, 0), (x, size.z - 1), (0, z), (size.x - 1, z)]);
        let top = |(x, z): (i32, i32)| {
            let column = self.column(map, (x, size.z - 1 - z)).filter(|column| column.is_present())?;
            Some(pos(corner.x + x, map.sealevel + column.top(), corner.z + z))
        };
        cells.filter_map(top).collect()
    }

    /// The columns under an area, with their scenery if the area is at a height where there can be any.
    pub fn window(&mut self, map: &Map, area: Area) -> MapWindow {
        let window = map.window(area);
        MapWindow { window, columns: self.columns(map, window), sceneries: self.sceneries(map, area) }
    }

    /// The stored buildings, streets and bridges on a tile, by the index of their column. They take no time to lay out.
    pub fn structures(&mut self, map: &Map, number: u32) -> Vec<(u32, Stack)> {
        let materials = self.landscape(map).map_or(0, |landscape| landscape.materials.0.len());
        let is_known = |structure: &(u32, Stack)| usize::from(structure.1.material) < materials;
        self.tile(map, number)
            .map_or(Vec::new(), |tile| tile.structures.iter().copied().filter(is_known).collect())
    }

    fn sceneries(&mut self, map: &Map, area: Area) -> Vec<Prefetch<Scenery>> {
        let is_near_ground = map.bounds.grown(DEEPEST).overlap(area).is_some();
        let Some(landscape) =
            self.landscape(map).filter(|landscape| landscape.has_scenery() && is_near_ground)
        else {
            return Vec::new();
        };
        tiles_under(map, map.window(area)).map(|(number, _)| self.scenery(map, &landscape, number)).collect()
    }

    fn scenery(&mut self, map: &Map, landscape: &Arc<Landscape>, number: u32) -> Prefetch<Scenery> {
        if let Some(known) = self.sceneries.get(&(map.id, number)) {
            return known.clone();
        }
        let (window, arrival) = (Window::of_tile(number, map.bounds.size().x), map.cell_at(map.arrival));
        let (columns, landscape) = (self.columns(map, window.grown(landscape.margin())), landscape.clone());
        let structures = self.structures(map, number);
        let scenery = prefetch::start(move || {
            let columns: Vec<_> = columns.into_iter().map(Option::unwrap_or_default).collect();
            Scenery::new(&landscape, window, &columns, arrival, structures)
        });
        self.sceneries.put((map.id, number), scenery.clone());
        scenery
    }

    fn columns(&mut self, map: &Map, window: Window) -> Vec<Option<Column>> {
        let mut columns = vec![Some(Column::default()); window.area()];
        let is_whole = self.landscape(map).is_some();
        for (number, part) in tiles_under(map, window) {
            let (frame, tile) = (Window::of_tile(number, map.bounds.size().x), self.tile(map, number));
            for row in part.top..part.top + part.height {
                let wanted = &mut columns[window.index(part.left, row)..][..part.width as usize];
                match tile.filter(|_| is_whole) {
                    Some(tile) => wanted
                        .iter_mut()
                        .zip(&tile.columns[frame.index(part.left, row)..])
                        .for_each(|(slot, &column)| *slot = Some(column)),
                    None => wanted.fill(None),
                }
            }
        }
        columns
    }

    fn tile(&mut self, map: &Map, number: u32) -> Option<&Tile> {
        if !self.tiles.contains(&(map.id, number)) {
            let tile = self.read(map, |path| read_tile(path, number));
            self.tiles.put((map.id, number), tile);
        }
        self.tiles.get(&(map.id, number))?.as_ref()
    }

    fn read<T>(&mut self, map: &Map, read: impl FnOnce(&Path) -> io::Result<T>) -> Option<T> {
        let path = self.path(map.id);
        let report = |error: &io::Error| {
            if self.reported.insert(map.id) {
                self.warnings.push(unreadable(map, &path, error));
            }
        };
        read(&path).inspect_err(report).ok()
    }
}
