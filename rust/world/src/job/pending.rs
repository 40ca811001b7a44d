//! An order from when it is accepted until it has a new list of maps to propose.

use super::proposal::Proposal;
use super::revisions::{add, extended, hinted, repaint, reset, revise};
use super::ring::{Errand, Ring};
use super::task::Answer;
use crate::hint::{self, Hinting};
use crate::land::Land;
use crate::library::Library;
use crate::order::{Action, Order};
use crate::watch::{Repaint, Watch};
use imagemap_base::activity;
use imagemap_base::background::Background;
use imagemap_base::geometry::Area;
use imagemap_base::message::{Message, Result, message};
use imagemap_export::pack::{self, Choices, Packed, Packer, Target};
use imagemap_export::temporary::TemporaryMap;
use imagemap_fetch::FetchRequest;
use imagemap_maps::extension::{Downloading, Extending};
use imagemap_maps::import::{Import, Imported};
use imagemap_maps::plan::SEA_DEPTH;
use imagemap_model::map::Map;
use imagemap_model::request::Request;
use imagemap_store::schema::StoredJob;
use std::sync::Arc;

/// The most times an order is resumed, so that a file that crashes the server cannot keep it from starting.
const MOST_STARTS: u32 = 5;
/// The subfolder of the picture folder that packs go into.
const PACKS: &str = "packs";

pub struct Pending {
    pub order: Order,
    /// The revision that it was given for. Once there is a later one, the journal has the job.
    after: i64,
    /// How often the server has started since its last clean shutdown.
    starts: u32,
    work: Work,
    hinting: Option<Hinting>,
}

enum Work {
    Import(Background<Imported>),
    /// `None` once all the land is measured.
    Ring(Option<Box<Ring>>),
    Pack(Background<Packed>),
    /// For a hint, whose map is now complete.
    Comparison(Background<Repaint>),
    /// `None` once the repaint has been proposed.
    Repaint(Option<Box<Repaint>>),
    /// For an order that reads no file.
    None,
}

pub enum Preparation {
    /// `downloaded` is in bytes, while it is downloading.
    Working {
        fraction: f64,
        downloaded: Option<u64>,
        waiting: Option<Message>,
    },
    /// Holds any errand for the engine. The answer goes to `take_answer`.
    Measuring(Option<Errand>),
    Proposed(Box<Proposal>),
    Packed(Packed),
    /// Holds the map's name.
    ToBuild(String),
    /// Holds the map's name, and its parts that exist.
    ToCompare(String, Vec<Area>),
}

fn working<T: Send + 'static>(work: &Background<T>) -> Preparation {
    Preparation::Working { fraction: work.fraction(), downloaded: work.downloaded(), waiting: work.waiting() }
}

impl Pending {
    /// Refuses what it can at once, and starts reading any file in the background. Also returns any watch it asks for.
    pub fn accept(order: Order, land: &mut Land, library: &Library) -> Result<(Pending, Option<Watch>)> {
        Pending::start(order, 1, land, library)
    }

    /// Accepts again the order that the server was last stopped in, if there is one.
    pub fn resume(land: &mut Land, library: &Library) -> Result<Option<Pending>> {
        let Some(job) = land.folder.job().filter(|job| job.after == land.timeline.wanted().number) else {
            return Ok(None);
        };
        let order = Order::from(job.order);
        let started = match &order.action {
            Action::Load { file, .. } if job.starts >= MOST_STARTS => Err(message!(
                "The server has crashed @1 times while loading @2, so that is given up. Nothing was changed.",
                job.starts,
                file
            )),
            _ => Pending::start(order, job.starts + 1, land, library),
        };
        started.inspect_err(|_| land.forget_stored_job()).map(|started| Some(started.0))
    }

    pub fn to_repaint(order: Order, repaint: Box<Repaint>, land: &Land) -> Pending {
        let (after, work) = (land.timeline.wanted().number, Work::Repaint(Some(repaint)));
        Pending { order, after, starts: 1, work, hinting: None }
    }

    pub fn is_repaint(&self) -> bool {
        matches!(self.work, Work::Repaint(_))
    }

    fn start(
        order: Order,
        starts: u32,
        land: &mut Land,
        library: &Library,
    ) -> Result<(Pending, Option<Watch>)> {
        let Order { action, flags, caller } = &order;
        if flags.force && !caller.may_force {
            return Err(message!("force=true needs the privilege protection_bypass."));
        }
        let (mut watch, mut hinting) = (None, None);
        let work = match action {
            Action::Load { file, options } => {
                let mut request = Request::from_pairs(file, options, caller.here)?;
                request.is_watched = flags.watch;
                let import = Import::check(request.clone(), library.context(land))?;
                watch = flags.watch.then(|| Watch::new(&order, request, &import)).transpose()?;
                Work::Import(import.start()?)
            }
            Action::Fetch { place, options } => {
                let (request, mut services) =
                    (FetchRequest::new(place, options, caller.here)?, library.services.clone());
                services.language = caller.language.clone().or(services.language);
                Work::Import(Import::fetch(
                    request,
                    services,
                    land.folder.downloads(),
                    library.context(land),
                )?)
            }
            Action::Hint { kind } => {
                let (started, import) = Hinting::start(kind, caller.here, land, library)?;
                hinting = Some(started);
                Work::Import(import)
            }
            Action::Extend { name, direction, km } => {
                let (old, cache) = (land.timeline.map_named(name)?, land.folder.downloads());
                let downloading = Downloading { services: library.services.clone(), cache };
                let extending = Extending::check(old, (*direction, *km), downloading, library.context(land))?;
                let path = land.atlas.path(old.id);
                Work::Import(Background::start(move |progress| extending.run(&path, progress))?)
            }
            Action::Pack { name, has_drawing } => Work::Pack(start_pack(
                name,
                Choices { has_drawing: *has_drawing, is_lesson: false },
                land,
                library,
            )?),
            Action::Reset { name, is_confirmed: true } => Work::Import(land.start_copy(name)?),
            Action::Build { name } | Action::Reset { name, .. } => {
                land.timeline.map_named(name).map(|_| Work::None)?
            }
            Action::Undo
            | Action::Redo
            | Action::Remove { .. }
            | Action::Restore { .. }
            | Action::Forget { .. } => revise(&order, land).map(|_| Work::None)?,
        };
        let pending = Pending { order, after: land.timeline.wanted().number, starts, work, hinting };
        pending.store(land)?;
        Ok((pending, watch))
    }

    fn store(&self, land: &Land) -> Result<()> {
        let job =
            self.order.to_stored().map(|order| StoredJob { order, after: self.after, starts: self.starts });
        job.map_or(Ok(()), |job| land.folder.set_job(Some(job)))
    }

    /// Called at a clean shutdown, so that this start does not count as a crash that the order has caused.
    pub fn suspend(&mut self, land: &Land) -> Result<()> {
        self.starts = 0;
        self.store(land)
    }

    pub fn take_answer(&mut self, answer: Answer, land: &mut Land) -> Result<()> {
        match &mut self.work {
            Work::Ring(Some(ring)) => ring.take(answer, land),
            _ => Err(Message::bug("no ring is being measured")),
        }
    }

    /// Does some of the preparation. Call it until the result is no longer `Working`.
    pub fn prepare(&mut self, land: &mut Land, watch: Option<&mut Watch>) -> Result<Preparation> {
        activity::begin("prepare");
        // A watch goes on beside a hint, and finds the new version as it would one of its own.
        let is_extension = matches!(self.order.action, Action::Extend { .. });
        let watch = watch.filter(|_| self.hinting.is_none() && !is_extension);
        let (revision, summary) = match (&mut self.work, &self.order.action) {
            (Work::Pack(work), _) => {
                return work.outcome().map_or(Ok(working(work)), |done| done.map(Preparation::Packed));
            }
            (_, Action::Build { name }) => {
                return Ok(Preparation::ToBuild(land.timeline.map_named(name)?.name.clone()));
            }
            (_, Action::Reset { name, is_confirmed: false }) => {
                let map = land.timeline.map_named(name)?;
                return Ok(Preparation::ToCompare(map.name.clone(), land.parts_of(map)?));
            }
            (Work::Import(work), Action::Reset { .. }) => match work.outcome() {
                None => return Ok(working(work)),
                Some(copy) => reset(copy?, &self.order, land)?,
            },
            (Work::Import(work), _) => match work.outcome() {
                None => return Ok(working(work)),
                Some(Ok(imported)) if imported.apron.is_some() => {
                    let deepest =
                        watch.map_or(imported.map.bounds.min.y, |watch| watch.deepest(&imported.map));
                    // A new version of a map keeps the width of its apron, on which people may have built.
                    let old =
                        land.timeline.map_named(&imported.map.name).ok().filter(|_| is_extension).cloned();
                    let kept = old
                        .and_then(|old| land.atlas.landscape(&old))
                        .map(|old| old.apron)
                        .filter(|&width| width > 0);
                    let width = self.hinting.as_ref().map(|hinting| hinting.apron).or(kept);
                    let ring = Ring::new(imported, (deepest, width), !self.order.flags.check, land)?;
                    self.work = Work::Ring(Some(Box::new(ring)));
                    return Ok(Preparation::Measuring(None));
                }
                Some(imported) => match &self.hinting {
                    Some(hinting) => {
                        self.work = Work::Comparison(hinting.compare(imported?, land)?);
                        return Ok(Preparation::Measuring(None));
                    }
                    None if is_extension => extended(imported?, &self.order, land)?,
                    None => add(imported?, &self.order, land, watch)?,
                },
            },
            (Work::Comparison(work), _) => match work.outcome() {
                None => return Ok(working(work)),
                Some(version) => hinted(version?, &self.order, land)?,
            },
            (Work::Ring(ring), _) => {
                let mut measuring = ring.take().ok_or_else(|| Message::bug("a ring was measured twice"))?;
                let Some(errand) = measuring.next(land)? else {
                    self.work = Work::Import(start_apron(*measuring, watch)?);
                    return Ok(Preparation::Measuring(None));
                };
                *ring = Some(measuring);
                return Ok(Preparation::Measuring(errand));
            }
            (Work::Repaint(version), _) => repaint(
                *version.take().ok_or_else(|| Message::bug("a repaint was prepared twice"))?,
                &self.order,
                land,
            )?,
            (Work::None, _) => revise(&self.order, land)?,
        };
        Ok(Preparation::Proposed(Box::new(Proposal::new(revision, summary, land))))
    }
}

/// A watch keeps the land as it was measured, since by its first repaint the apron has replaced that.
fn start_apron(ring: Ring, watch: Option<&mut Watch>) -> Result<Background<Imported>> {
    let (width, report, is_check) = (ring.width(), ring.report(), !ring.may_generate());
    let Ring { mut imported, mut around, .. } = ring;
    // A check must cover all that the load could.
    around.sea_depth = around.sea_depth.or(is_check.then_some(SEA_DEPTH));
    let around = Arc::new(around);
    imported.notes.extend(report);
    if let Some(watch) = watch {
        watch.apron = Some((around.clone(), width));
    }
    Background::start(move |progress| {
        if !is_check {
            hint::keep_surroundings(&mut imported, &around);
        }
        imported.blended(&around, Some(width), progress)
    })
}

fn start_pack(name: &str, choices: Choices, land: &Land, library: &Library) -> Result<Background<Packed>> {
    // A pack has no old land whose surroundings it must leave alone.
    let map = Map { extended_from: Vec::new(), ..land.timeline.map_named(name)?.clone() };
    let terrain = land.folder.maps();
    let folder = library.picture_folder().join(PACKS);
    let (path, follows_the_world) =
        (folder.join(pack::mod_name(&map.name)), map.sealevel == land.setup.water_level);
    if let Some(link) = [&folder, &path].into_iter().find(|path| path.is_symlink()) {
        return Err(message!(
            "@1 is a link, which may lead out of the world's folder. Remove it.",
            link.display()
        ));
    }
    let target = Target::Mod(path);
    target.check().and(pack::check_size(map.bounds.size()))?;
    let (optics, lamps, scratch) =
        (land.setup.optics.clone(), land.setup.lamps.clone(), land.folder.scratch());
    Background::start(move |progress| {
        let by_the_sea = TemporaryMap::by_the_sea(&map, &terrain, &scratch, progress)?;
        let (map, terrain) =
            by_the_sea.as_ref().map_or((&map, &terrain), |copy| (&copy.map, &copy.atlas.folder));
        Packer { map, terrain, follows_the_world, optics: &optics, lamps: &lamps, choices }
            .write(&target, progress)
    })
}
