//! An order's life: accepted, prepared as a new list of maps, and then committed, dropped or rolled back.

use super::World;
use super::inspection::Inspection;
use super::order::{Action, Order};
use super::watch::{Repaint, Watch};
use crate::base::background::Background;
use crate::base::files::unwritable;
use crate::base::message::{Message, Result, message};
use crate::base::names::caseless;
use crate::export::pack::Packed;
use crate::model::map::Map;
use crate::model::request::Request;
use crate::source::fetch::FetchRequest;
use crate::source::import::{Import, Imported};
use crate::source::input::Context;
use crate::store::database::{ChunkRecord, Durability};
use crate::store::folder::JOB;
use crate::store::revision::{Operation, Revision};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

/// A file that the server dies of must not keep it from ever starting.
const MOST_STARTS: u32 = 5;

/// An order that has been accepted.
#[derive(Serialize, Deserialize)]
pub struct Job {
    order: Order,
    /// The list that it was given for. Once there is a later one, the journal has the job.
    after: i64,
    /// Since the last clean shutdown.
    starts: u32,
    #[serde(skip)]
    import: Option<Background<Imported>>,
    #[serde(skip)]
    repaint: Option<Repaint>,
    #[serde(skip)]
    pub pack: Option<Background<Packed>>,
    #[serde(skip)]
    pub proposal: Option<Proposal>,
}

impl Job {
    fn new(order: Order, after: i64) -> Job {
        Job { order, after, starts: 1, import: None, repaint: None, pack: None, proposal: None }
    }

    /// A restart ends a watch, and contacts nobody.
    fn outlasts_a_restart(&self) -> bool {
        let Order { action, flags, .. } = &self.order;
        !flags.check && !flags.watch && !matches!(action, Action::Fetch { .. } | Action::Pack { .. })
    }
}

pub struct Proposal {
    pub revision: Revision,
    pub inspection: Inspection,
}

/// How far an order has come.
#[derive(Debug, Default, Serialize)]
pub struct Preparing {
    fraction: f64,
    /// Bytes so far, while it is downloading.
    downloaded: Option<u64>,
    /// Set once the new list is known.
    #[serde(rename = "deed")]
    operation: Option<Operation>,
    /// The map that is loaded.
    map: Option<Map>,
    replaces: bool,
    /// Set for a new version of a watched map: how many columns differ.
    repainted: Option<u64>,
    notes: Vec<Message>,
}

impl World {
    /// Refuses what it can at once. A file is then read in the background, and `prepare` follows that.
    pub fn accept(&mut self, order: Order) -> Result<()> {
        self.start(Job::new(order, self.wanted().number))
    }

    /// It is not stored, since a restart ends the watch.
    pub(super) fn accept_repaint(&mut self, order: Order, repaint: Repaint) {
        self.job = Some(Job { repaint: Some(repaint), ..Job::new(order, self.wanted().number) });
    }

    /// Accepts again the order that the server was last stopped in, if there is one.
    pub fn resume(&mut self) -> Result<Option<Order>> {
        let job: Option<Job> = self.folder.read(JOB);
        let Some(job) = job.filter(|job| job.after == self.wanted().number) else { return Ok(None) };
        let order = job.order.clone();
        let started = match &order.action {
            Action::Load { file, .. } if job.starts >= MOST_STARTS => Err(message!(
                "The server has crashed @1 times while loading @2, so that is given up. Nothing was changed.",
                job.starts,
                file
            )),
            _ => self.start(Job { starts: job.starts + 1, ..job }),
        };
        started.inspect_err(|_| self.warn(self.folder.remove(JOB))).map(|()| Some(order))
    }

    fn start(&mut self, mut job: Job) -> Result<()> {
        let Order { action, flags, caller } = &job.order;
        if flags.force && !caller.may_force {
            return Err(message!("force=true needs the privilege protection_bypass."));
        }
        let mut watch = None;
        match action {
            Action::Load { file, options } => {
                let mut request = Request::from_pairs(file, options, caller.here)?;
                request.flags = *flags;
                let import = Import::check(request.clone(), self.context())?;
                watch = flags.watch.then(|| Watch::new(&job.order, request, &import)).transpose()?;
                job.import = Some(import.start()?);
            }
            Action::Fetch { place, options } => {
                let (wish, services) =
                    (FetchRequest::new(place, options, caller.here)?, self.setup.services.clone());
                job.import = Some(Import::fetch(wish, services, self.folder.downloads(), self.context())?);
            }
            Action::Pack { name } => job.pack = Some(self.start_pack(name)?),
            Action::Build { name } => drop(self.map_named(name)?),
            change => drop(self.revise(change)?),
        }
        if job.outlasts_a_restart() {
            self.folder.write(JOB, &job)?;
        }
        (self.job, self.watch) = (Some(job), watch);
        Ok(())
    }

    pub(super) fn context(&self) -> Context {
        Context {
            edges: self.grid.edges,
            water_level: self.setup.water_level,
            folders: self.folders.to_vec(),
            scratch: self.folder.scratch(),
            shelf: self.shelf.clone(),
            interpreter: self.interpreter,
        }
    }

    /// For a change that reads no file.
    fn revise(&self, action: &Action) -> Result<(Revision, Operation)> {
        match action {
            Action::Remove { name } => {
                let gone = self.map_named(name)?;
                let maps = self.maps().iter().filter(|map| map.id != gone.id).cloned().collect();
                let operation = Operation::Removal(gone.name.clone());
                Ok((self.wanted().followed_by(operation.clone(), maps, self.setup.history_steps), operation))
            }
            Action::Redo => self.wanted().redone().ok_or_else(|| message!("There is nothing to redo.")),
            _ => self.wanted().undone().ok_or_else(|| match self.maps().is_empty() {
                true => message!("There is nothing to undo."),
                false => message!("There is nothing to undo. /imagemap remove NAME still takes a map away."),
            }),
        }
    }

    pub(super) fn job(&mut self) -> Result<&mut Job> {
        self.job.as_mut().ok_or_else(|| message!("No job is under way. This is a bug in imagemap."))
    }

    /// Call it until it has a operation. The new list can then be inspected, and committed.
    pub fn prepare(&mut self) -> Result<Preparing> {
        let job = self.job()?;
        let (action, repaint) = (job.order.action.clone(), job.repaint.take());
        let (revision, preparing) = match job
            .import
            .as_mut()
            .map(|import| ((import.fraction(), import.downloaded()), import.outcome()))
        {
            Some(((fraction, downloaded), None)) => {
                return Ok(Preparing { fraction, downloaded, ..Preparing::default() });
            }
            Some((_, Some(imported))) => self.add(imported?)?,
            None => match repaint {
                Some(repaint) => self.repaint(repaint)?,
                None => {
                    let (revision, operation) = self.revise(&action)?;
                    (revision, Preparing { operation: Some(operation), ..Preparing::default() })
                }
            },
        };
        self.job()?.proposal = Some(Proposal { inspection: self.start_inspection(&revision), revision });
        Ok(preparing)
    }

    /// Gives a map its id and its file. Returns the list with it.
    fn store(&mut self, map: Map, file: NamedTempFile) -> Result<Vec<Map>> {
        let map = Map { id: self.wanted().number + 1, has_foundation: Some(self.setup.singlenode), ..map };
        // A map that was never committed may have had this id.
        self.atlas.forget(map.id);
        self.bearings.remove(&map.id);
        let path = self.atlas.path(map.id);
        file.persist(&path).map_err(|failure| unwritable(&path, failure.error))?;
        self.folder.sync_maps()?;
        let name = caseless(&map.name);
        Ok(self.maps().iter().filter(|other| caseless(&other.name) != name).cloned().chain([map]).collect())
    }

    fn add(
        &mut self,
        Imported { mut map, file, notes, previous, .. }: Imported,
    ) -> Result<(Revision, Preparing)> {
        let wanted = self.revisions.last().expect("there is always a revision");
        if let Some(watch) = &mut self.watch {
            watch.begin(&mut map, previous, wanted);
        }
        let (operation, maps) = (Operation::Load(map.name.clone()), self.store(map, file)?);
        let (map, replaces) = (maps.last().cloned(), maps.len() == self.maps().len());
        Ok((
            self.wanted().followed_by(operation.clone(), maps, self.setup.history_steps),
            Preparing {
                fraction: 1.0,
                operation: Some(operation),
                map,
                replaces,
                repainted: None,
                downloaded: None,
                notes,
            },
        ))
    }

    fn repaint(&mut self, Repaint { imported, regions, columns }: Repaint) -> Result<(Revision, Preparing)> {
        let (operation, maps) =
            (Operation::Load(imported.map.name.clone()), self.store(imported.map, imported.file)?);
        let (map, notes) = (maps.last().cloned(), imported.notes);
        Ok((
            self.wanted().repainted(operation.clone(), maps, regions),
            Preparing {
                fraction: 1.0,
                operation: Some(operation),
                map,
                replaces: true,
                repainted: Some(columns),
                downloaded: None,
                notes,
            },
        ))
    }

    /// Makes the new list the world's. `next_task` then builds it.
    pub fn commit(&mut self) -> Result<()> {
        let known = self.proposal()?.inspection.undo_bytes;
        let bytes = known.map_or_else(|| self.extent().map(|extent| extent.undo_bytes), Ok)?;
        self.folder.require_room(bytes)?;
        let proposal = self.proposal()?;
        let (revision, found) = (proposal.revision.clone(), std::mem::take(&mut proposal.inspection.found));
        let record = ChunkRecord { revision: revision.number, adopted: true, has_sea: false };
        self.database.transaction(Durability::PowerCut, || {
            found.iter().try_for_each(|&chunk| self.add_bare_chunk(chunk, record))?;
            self.database.add_revision(&revision)
        })?;
        self.adopt_revision(revision);
        self.drop_order();
        Ok(())
    }

    fn adopt_revision(&mut self, revision: Revision) {
        self.revisions.push(revision);
        self.copy_list();
    }

    /// Forgets an order that is not committed, with all that it has stored.
    pub fn drop_order(&mut self) {
        self.job = None;
        self.warn(self.folder.remove(JOB));
        self.remove_unused_files();
    }

    /// A finished build stays on record until the engine has saved it.
    pub fn end_build(&mut self) {
        self.job = None;
    }

    /// At a clean shutdown, or once the engine has saved.
    pub(super) fn settle_job(&mut self, is_shutdown: bool) -> Result<()> {
        match &mut self.job {
            None => self.folder.remove(JOB),
            Some(job) if is_shutdown && job.outlasts_a_restart() => {
                job.starts = 0;
                self.folder.write(JOB, job)
            }
            Some(_) => Ok(()),
        }
    }

    /// Turns an unfinished change round, for `next_task` to take back as far as it has come.
    pub fn roll_back(&mut self) -> Result<()> {
        if !self.is_unfinished() || self.wanted().is_rollback {
            return Ok(());
        }
        let rollback = self.wanted().rolled_back_to(self.revision(self.wanted().number - 1));
        self.database.transaction(Durability::PowerCut, || self.database.add_revision(&rollback))?;
        self.adopt_revision(rollback);
        self.rewrite.iter_mut().for_each(|rewrite| rewrite.put_back_slice());
        Ok(())
    }

    pub(super) fn remove_unused_files(&self) {
        let proposed = self.job.iter().flat_map(|job| &job.proposal).map(|proposal| &proposal.revision);
        let maps = self.revisions.iter().chain(proposed).flat_map(Revision::maps_needed);
        self.atlas.keep_only(maps.map(|map| map.id));
    }
}
