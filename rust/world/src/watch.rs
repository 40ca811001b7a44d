//! Follows a picture's files, and finds where each new version differs.

use super::events::Watching;
use super::land::{Land, Timeline};
use super::library::Library;
use super::order::Order;
use imagemap_base::background::Background;
use imagemap_base::files;
use imagemap_base::geometry::{Area, BLOCK, pos};
use imagemap_base::message::{Message, Result, message};
use imagemap_base::names::caseless;
use imagemap_input::Context;
use imagemap_input::hints;
use imagemap_maps::apron::Surroundings;
use imagemap_maps::import::{Import, Imported};
use imagemap_model::map::{Lineage, Map};
use imagemap_model::request::Request;
use imagemap_model::terrain::{Column, Window, tiles_along};
use imagemap_picture::PreviousRead;
use imagemap_scenery::landscape::Landscape;
use imagemap_store::revision::Revision;
use imagemap_store::terrain_file::{read_landscape, read_tile};
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant, SystemTime};

/// A file that has not changed for this long is read.
const SETTLED: Duration = Duration::from_millis(60);
/// A file that cannot be read is taken to be half written for this long.
const HALF_WRITTEN: Duration = Duration::from_millis(1500);
/// More regions than this are rebuilt as one.
const MOST_REGIONS: usize = 16;

/// For each file that exists: where any link leads, its modification time and its length.
type Stamps = Vec<Option<(PathBuf, Option<SystemTime>, u64)>>;

pub struct Watch {
    order: Order,
    request: Request,
    /// Both are set once the first version has been read.
    owner: Option<i64>,
    previous: Option<PreviousRead>,
    stamps: Stamps,
    changed: Instant,
    state: State,
    /// What its apron was fitted to, and how wide that is.
    pub apron: Option<(Arc<Surroundings>, i32)>,
    /// Set once its first load has ended, and its owner has been told.
    pub is_announced: bool,
}

enum State {
    Current,
    Stale,
    Reading(Background<Repaint>),
    Failed(Message),
}

/// What has come of saving a watched file.
pub enum Version {
    /// Nothing differs. Holds any notes about the file.
    Same(Vec<Message>),
    Changed(Order, Box<Repaint>),
}

/// A new version of the watched map.
pub struct Repaint {
    pub imported: Imported,
    /// Where anything may differ.
    pub regions: Vec<Area>,
    pub columns: u64,
}

fn stamps(mut request: Request, folders: &[PathBuf]) -> Stamps {
    let stamp = |name: &str| {
        let path = files::find(name, folders).ok()?.path;
        let file = path.metadata().ok()?;
        Some((path, file.modified().ok(), file.len()))
    };
    let hints = files::find(&request.file, folders).ok().and_then(|picture| hints::beside(&picture, folders));
    let pictures = [stamp(&request.file), hints.and_then(|hints| stamp(hints.path.to_str()?))];
    pictures.into_iter().chain(request.other_files().map(|name| stamp(name))).collect()
}

/// Makes a new version of a map, which carries on from `before`. It has no regions if nothing differs.
pub fn compare(old: &Map, before: Lineage, old_file: &Path, mut imported: Imported) -> Repaint {
    let (bounds, size) = (imported.map.bounds, old.bounds.size());
    imported.map.lineage = Some(Lineage { highest: before.highest.max(bounds.max.y), ..before });
    let (tiles, files) =
        ((tiles_along(size.x) * tiles_along(size.z)) as u32, [old_file, imported.file.path()]);
    // Unless a column comes or goes, the sky over both versions stays as it is.
    let is_sky_changed = AtomicBool::new(false);
    let differing = |number: u32| {
        let window = Window::of_tile(number, size.x);
        let [Ok(old), Ok(new)] = files.map(|file| read_tile(file, number)) else {
            is_sky_changed.store(true, Ordering::Relaxed);
            return Some((window, window.area()));
        };
        let is_clear = |column: &Column| *column == Column::default();
        let is_outline_same = old.columns.iter().map(is_clear).eq(new.columns.iter().map(is_clear));
        is_sky_changed.fetch_or(!is_outline_same, Ordering::Relaxed);
        let differs = |&index: &usize| {
            old.columns[index] != new.columns[index] || old.structures_at(index) != new.structures_at(index)
        };
        let cells = (0..window.area()).filter(differs).map(|index| (Window::of_cell(window.cell(index)), 1));
        cells.reduce(|all, one| (all.0.joined(one.0), all.1 + one.1))
    };
    let (mut windows, counts): (Vec<_>, Vec<_>) = (0..tiles).into_par_iter().filter_map(differing).unzip();
    let [old_landscape, landscape] = files.map(|file| read_landscape(file, tiles).ok());
    let spot = |map: &Map| Window {
        left: map.cell_at(map.arrival).0,
        top: map.cell_at(map.arrival).1,
        width: 1,
        height: 1,
    };
    let unbuilt = |landscape: &Option<Landscape>| {
        landscape.clone().map(|built| Landscape { has_structures: false, drawing: None, ..built })
    };
    if unbuilt(&old_landscape) != unbuilt(&landscape) || old.owned() != imported.map.owned() {
        windows = vec![old.window(old.bounds)];
        is_sky_changed.store(true, Ordering::Relaxed);
    } else if spot(old) != spot(&imported.map) {
        windows.extend([spot(old), spot(&imported.map)]);
    }
    if windows.len() > MOST_REGIONS {
        windows = Vec::from_iter(windows.into_iter().reduce(Window::joined));
    }
    // Scenery depends on the columns around it, and the rim lies one further out.
    let margin =
        landscape.filter(|landscape| landscape.is_decorated).map_or(0, |landscape| landscape.margin() + 1)
            + 1;
    let highest = old.bounds.max.y.max(bounds.max.y).max(old.sealevel) + BLOCK;
    let ceiling = if is_sky_changed.into_inner() { i16::MAX.into() } else { highest };
    let region = |window: &Window| {
        let Window { left, top, width, height } = window.grown(margin);
        let (x, z) = (old.bounds.min.x + left, old.bounds.max.z - top);
        Area { min: pos(x, i16::MIN.into(), z - height + 1), max: pos(x + width - 1, ceiling, z) }
    };
    let (regions, columns) = (windows.iter().map(region).collect(), counts.iter().sum::<usize>() as u64);
    Repaint { imported, regions, columns }
}

impl Watch {
    pub fn new(order: &Order, mut request: Request, import: &Import) -> Result<Watch> {
        if import.is_place {
            return Err(message!(
                "watch follows pictures, and @1 is elevation data. Use /imagemap load.",
                import.input.source.name
            ));
        }
        // The user's own file must not give way to a sample while it is being saved. A sample does give way to theirs.
        let (source, user_folder) =
            (&import.input.source, dunce::canonicalize(&import.context.folders[0]).unwrap_or_default());
        let whole_path = source.path.to_str().filter(|_| source.path.starts_with(user_folder));
        request.file = whole_path.map_or(request.file, str::to_owned);
        let stamps = stamps(request.clone(), &import.context.folders);
        Ok(Watch {
            // Nobody is at the form to answer for a repaint.
            order: order.clone().asking(false),
            request,
            owner: None,
            previous: None,
            stamps,
            changed: Instant::now(),
            state: State::Current,
            apron: None,
            is_announced: false,
        })
    }

    /// The lowest bed that any version of a map is expected to have.
    pub fn deepest(&self, map: &Map) -> i32 {
        map.bounds.min.y.min(map.sealevel - self.request.maxdepth)
    }

    /// Takes the first version. It carries on from the map that it replaces, if that lies in the same place.
    pub fn begin(&mut self, map: &mut Map, previous: Option<PreviousRead>, wanted: &Revision) {
        let place = |map: &Map| (caseless(&map.name), map.bounds.with_y(0, 0), map.sealevel);
        let forebear = wanted.maps.iter().find(|old| place(old) == place(map)).map(Map::lineage);
        let first = map.lineage();
        let earlier = forebear.unwrap_or(Lineage { owner: wanted.number + 1, ..first });
        let (lowest, highest) = (self.deepest(map).min(earlier.lowest), first.highest.max(earlier.highest));
        map.lineage = Some(Lineage { lowest, highest, ..earlier });
        (self.owner, self.previous, self.request.name) =
            (Some(earlier.owner), previous, Some(map.name.clone()));
    }

    fn read(&self, old: &Map, old_file: PathBuf, context: Context) -> Result<Background<Repaint>> {
        let (request, previous, old) = (self.request.clone(), self.previous.clone(), old.clone());
        let apron = self.apron.clone();
        Background::start(move |progress| {
            let (mut import, (column, row)) =
                (Import::again(request, context, previous)?, old.cell_at(old.arrival));
            let width = apron.as_ref().map_or(0, |apron| apron.1);
            // Moving its clearing would rewrite columns that nobody has painted on.
            import.earlier_arrival = Some((column - width, row - width));
            let mut imported = import.run(progress)?;
            if let Some((around, width)) = apron {
                imported = imported.blended(&around, Some(width), progress)?;
            }
            let bounds = imported.map.bounds;
            if bounds.min.y <= old.owned().min.y {
                return Err(message!(
                    "The land would now go down to Y=@1, below the space that this watch began with. Make it higher, or give /imagemap watch again.",
                    bounds.min.y
                ));
            } else if bounds.with_y(0, 0) != old.bounds.with_y(0, 0) {
                return Err(message!(
                    "The map would now have another shape. Give /imagemap watch again to rebuild all of it."
                ));
            }
            imported.map.hint = old.hint.clone();
            Ok(compare(&old, old.lineage(), &old_file, imported))
        })
    }

    pub fn watching(&self) -> Watching {
        let (caller, map) = (self.order.caller.name.clone(), self.request.name.clone());
        Watching { caller: caller.unwrap_or_default(), map: map.unwrap_or_default() }
    }

    /// The watched map's latest version, once the first has been committed.
    pub fn map<'a>(&self, timeline: &'a Timeline) -> Option<&'a Map> {
        timeline
            .maps()
            .last()
            .filter(|map| map.lineage.is_some_and(|lineage| Some(lineage.owner) == self.owner))
    }

    /// Call it often while no job runs. A failure is given once, and the watch goes on.
    pub fn poll(&mut self, land: &Land, library: &Library) -> Result<Option<Version>> {
        let Some(latest) = self.map(&land.timeline) else { return Ok(None) };
        let now = stamps(self.request.clone(), &library.folders);
        if now != self.stamps {
            (self.stamps, self.changed, self.state) = (now, Instant::now(), State::Stale);
        }
        self.state = match std::mem::replace(&mut self.state, State::Current) {
            State::Stale if self.changed.elapsed() >= SETTLED => self
                .read(latest, land.atlas.path(latest.id), library.context(land))
                .map_or_else(State::Failed, State::Reading),
            State::Reading(mut reading) => match reading.outcome() {
                None => State::Reading(reading),
                Some(Err(problem)) => State::Failed(problem),
                Some(Ok(mut repaint)) => {
                    self.previous = repaint.imported.previous.take();
                    return Ok(Some(match repaint.regions.is_empty() {
                        true => Version::Same(repaint.imported.notes),
                        false => Version::Changed(self.order.clone(), Box::new(repaint)),
                    }));
                }
            },
            State::Failed(problem) if self.changed.elapsed() >= HALF_WRITTEN => return Err(problem),
            waiting => waiting,
        };
        Ok(None)
    }
}
