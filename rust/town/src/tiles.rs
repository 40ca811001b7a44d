//! The finished town. Its planned tiles wait on disk, since a city's would not fit in memory.

use hashbrown::HashMap;
use imagemap_base::files::unwritable;
use imagemap_base::message::{Message, Result, message};
use imagemap_model::terrain::{Column, TILE, TerrainSource, Tile, Window, tiles_along};
use imagemap_store::terrain_file::{decode, encode};
use lru::LruCache;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::num::NonZero;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};

/// Enough for a tile and its neighbours on each of a few threads.
const CACHED_TILES: NonZero<usize> = NonZero::new(48).unwrap();

struct Spool {
    file: File,
    /// By tile: where its bytes start, and how many they are.
    places: HashMap<u32, (u64, usize)>,
    /// The columns alone, since the structures of a tile of towers take megabytes.
    cache: LruCache<u32, Arc<[Column]>>,
}

pub struct Town {
    /// The land with nothing built on it, which is all that there is in a tile that was never planned.
    pub(super) ground: Box<dyn TerrainSource>,
    spool: Mutex<Spool>,
}

fn unusable(error: io::Error) -> Message {
    message!("The town cannot be kept in a scratch file: @1. Check that the disk has room.", error)
}

impl Town {
    pub(super) fn new(ground: Box<dyn TerrainSource>, scratch: &Path) -> Result<Town> {
        let file = tempfile::tempfile_in(scratch).map_err(|error| unwritable(scratch, error))?;
        Ok(Town {
            ground,
            spool: Mutex::new(Spool { file, places: HashMap::new(), cache: LruCache::new(CACHED_TILES) }),
        })
    }

    fn spool(&self) -> MutexGuard<'_, Spool> {
        self.spool.lock().expect("no holder panics")
    }

    fn number(&self, tile: Window) -> u32 {
        (tile.top / TILE * tiles_along(self.size().0) + tile.left / TILE) as u32
    }

    /// The window is a whole tile.
    pub(super) fn put(&self, window: Window, tile: &Tile) -> Result<()> {
        let (number, write) = (self.number(window), |spool: &mut Spool, bytes: &[u8]| {
            let start = spool.file.seek(SeekFrom::End(0))?;
            spool.file.write_all(bytes).map(|()| (start, bytes.len()))
        });
        let bytes = encode(number, tile).map_err(unusable)?;
        let mut spool = self.spool();
        let place = write(&mut spool, &bytes).map_err(unusable)?;
        spool.places.insert(number, place);
        Ok(())
    }

    fn planned(&self, number: u32) -> io::Result<Option<Tile>> {
        let mut spool = self.spool();
        let Some(&(start, length)) = spool.places.get(&number) else { return Ok(None) };
        let mut bytes = vec![0; length];
        spool.file.seek(SeekFrom::Start(start))?;
        spool.file.read_exact(&mut bytes)?;
        drop(spool);
        decode(number, &bytes).map(Some)
    }

    fn planned_columns(&self, number: u32) -> io::Result<Option<Arc<[Column]>>> {
        if let Some(columns) = self.spool().cache.get(&number) {
            return Ok(Some(columns.clone()));
        }
        let columns = self.planned(number)?.map(|tile| Arc::from(tile.columns));
        Ok(columns.inspect(|columns: &Arc<[Column]>| drop(self.spool().cache.put(number, columns.clone()))))
    }

    fn read(&self, window: Window, wants_structures: bool) -> Result<Tile> {
        let mut whole = Tile { columns: vec![Column::default(); window.area()], structures: Vec::new() };
        let Some(inside) = window.overlap(Window::of_size(self.size())) else { return Ok(whole) };
        for (across, down) in inside.coarsened(TILE).cells() {
            let frame = Window { left: across * TILE, top: down * TILE, width: TILE, height: TILE };
            let part = frame.overlap(inside).expect("the window touches the tile");
            let number = self.number(frame);
            let is_planned = match wants_structures {
                true => self.planned(number).map_err(unusable)?.map(|tile| whole.paste(window, &tile, frame)),
                false => self
                    .planned_columns(number)
                    .map_err(unusable)?
                    .map(|columns| whole.paste_columns(window, &columns, frame)),
            };
            if is_planned.is_none() {
                whole.paste_columns(window, &self.ground.columns(part)?, part);
            }
        }
        whole.structures.sort_by_key(|structure| structure.0);
        Ok(whole)
    }
}

impl TerrainSource for Town {
    fn size(&self) -> (i32, i32) {
        self.ground.size()
    }

    fn columns(&self, window: Window) -> Result<Vec<Column>> {
        Ok(self.read(window, false)?.columns)
    }

    fn tile(&self, window: Window) -> Result<Tile> {
        self.read(window, true)
    }
}
