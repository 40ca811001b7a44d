//! One world's maps, and the jobs that change them. It never knows Lua, or how bytes travel.

#![deny(unsafe_code)]

pub mod boundary;
pub mod events;
mod hint;
pub mod job;
pub mod land;
pub mod library;
pub mod locator;
pub mod order;
pub mod previews;
pub mod setup;
#[cfg(test)]
mod tests;
pub mod watch;

use events::{Events, Notice, Watching};
use imagemap_base::message::{Message, Result, message};
use imagemap_fetch as fetch;
use imagemap_model::map::Map;
use job::{Answer, Job, Outcome, Pending, Proposal, Step, Task};
use land::Land;
use library::Library;
use locator::Locator;
use order::{Action, Order};
use previews::Previews;
use serde::Deserialize;
use setup::Setup;
use std::path::Path;
use watch::{Version, Watch};

pub struct World {
    pub land: Land,
    pub library: Library,
    pub locator: Locator,
    pub previews: Previews,
    pub watch: Option<Watch>,
    job: Option<Job>,
    /// The maps from before a job that may give a hint, or take one back.
    before: Option<Vec<Map>>,
}

/// What the player who watches a map may do just now.
#[derive(Clone, Copy, Deserialize)]
pub struct Privileges {
    pub may_load: bool,
    pub may_force: bool,
}

fn no_longer_watching(map: &str) -> Message {
    message!("No longer watching \"@1\".", map)
}

impl World {
    /// Opens the store in a world's folder, or starts one. `samples` is the mod's own folder of maps.
    pub fn open(folder: &Path, samples: &Path, mut setup: Setup) -> Result<World> {
        let folder = dunce::canonicalize(folder).map_err(|error| land::uncreatable(folder, error))?;
        let library = Library::open(&folder, samples, &mut setup)?;
        let land = Land::open(&folder, setup)?;
        fetch::prune(&land.folder.downloads());
        Ok(World {
            land,
            library,
            locator: Locator::default(),
            previews: Previews::default(),
            watch: None,
            job: None,
            before: None,
        })
    }

    /// Records a clean shutdown, at which the engine saves all that has been written.
    pub fn close(mut self, game_time: i64) -> Result<()> {
        let settled = match &mut self.job {
            Some(job) => job.suspend(&mut self.land),
            None => self.land.folder.set_job(None),
        };
        self.land.close(game_time).and(settled)
    }

    /// Drops the journal up to a finished revision. The engine must have saved its last write.
    pub fn retire(&mut self, revision: i64) -> Result<()> {
        if self.job.as_ref().is_none_or(|job| !job.has_pending_order()) {
            self.land.forget_stored_job();
        }
        self.land
            .retire(revision, self.job.as_ref().and_then(Job::proposal).map(|proposal| &proposal.revision))
    }

    pub fn require_idle(&self) -> Result<()> {
        self.job.as_ref().map_or(Ok(()), |job| {
            Err(message!(
                "Another job is running (@1). Wait for it, or use /imagemap cancel.",
                job.activity()
            ))
        })
    }

    /// Starts the job for an order, or refuses it at once. Unless the order is a hint, it ends any watch.
    pub fn give(&mut self, order: Order) -> Result<Events> {
        self.require_idle()?;
        if let Action::Forget { step, is_confirmed: false } = order.action {
            return Ok(Events { to_forget: Some(self.land.step_numbered(step)?), ..self.events(None) });
        }
        let verb = order.action.verb();
        let (pending, watch) = Pending::accept(order, &mut self.land, &self.library)?;
        self.before =
            matches!(verb, "hint" | "undo" | "redo" | "restore").then(|| self.land.timeline.maps().to_vec());
        if verb == "hint" {
            return Ok(self.start(Job::for_order(pending), None));
        }
        let ended = self.watching().map(|old| Notice::plain(Some(old.caller), no_longer_watching(&old.map)));
        self.watch = watch;
        Ok(self.start(Job::for_order(pending), ended))
    }

    /// Resumes the job that was running when the server last stopped.
    pub fn resume(&mut self) -> Result<Events> {
        self.require_idle()?;
        let (pending, problem) = match Pending::resume(&mut self.land, &self.library) {
            Ok(pending) => (pending, None),
            Err(problem) => (
                None,
                Some(Notice::failure(None, vec![message!("An interrupted job cannot go on: @1", problem)])),
            ),
        };
        Ok(match pending {
            Some(pending) => self.start(Job::for_order(pending), problem),
            None if self.land.timeline.is_unfinished() => self.start(Job::to_catch_up(), problem),
            None => self.events(problem),
        })
    }

    /// Stops the job, which then rolls back, and ends any watch.
    pub fn cancel(&mut self, name: &str) -> Result<Events> {
        let job = match &mut self.job {
            Some(job) => job,
            None if self.watch.is_some() => return self.unwatch(),
            None => {
                return Err(message!("Nothing is being done. /imagemap undo takes back the last change."));
            }
        };
        job.cancel(name, &self.land)?;
        self.watch = None;
        Ok(Events { reply: Some(message!("Stopping the job...")), is_stopping: true, ..self.events(None) })
    }

    pub fn unwatch(&mut self) -> Result<Events> {
        let ended = self.watching();
        self.watch = None;
        let ended = ended.ok_or_else(|| message!("Nothing is being watched."))?;
        Ok(Events { reply: Some(no_longer_watching(&ended.map)), ..self.events(None) })
    }

    /// Call it often while a map is watched. Once a file has changed the map, this starts the job that repaints it.
    pub fn poll_watch(&mut self, privileges: Privileges) -> Events {
        let (Some(Watching { caller, map }), Some(watch), None) =
            (self.watching(), &mut self.watch, &self.job)
        else {
            return self.events(None);
        };
        let notice = match watch.poll(&self.land, &self.library) {
            Ok(None) => None,
            Err(problem) => Some(Notice::failure(Some(caller), vec![problem])),
            Ok(Some(Version::Same(notes))) => {
                Some(Notice::recovery(caller, [vec![message!("\"@1\" is as it was.", map)], notes].concat()))
            }
            Ok(Some(Version::Changed(order, repaint))) => {
                if privileges.may_load && (privileges.may_force || !order.flags.force) {
                    return self.start(Job::for_order(Pending::to_repaint(order, repaint, &self.land)), None);
                }
                self.watch = None;
                let refusal =
                    message!("The map was not repainted, because you no longer have the privilege for it.");
                Some(Notice::failure(Some(caller), vec![refusal, no_longer_watching(&map)]))
            }
        };
        self.events(notice)
    }

    /// Takes the answer to the job's last task, and gives the next.
    pub fn step(&mut self, answer: Answer) -> Result<Step> {
        let job = self.job.as_mut().ok_or_else(|| Message::bug("no job is under way"))?;
        let mut step = job.step(answer, &mut self.land, self.watch.as_mut());
        if let Task::Finish { outcome } = &step.task {
            let job = self.job.take().expect("it has just run");
            let notice = match outcome {
                Outcome::Question { .. } => self.watch.take().and(None),
                _ if job.starts_a_watch() => Some(self.begin_watch(job.caller, outcome)),
                _ => self.before.take().and_then(|before| {
                    let kept = hint::keep_files_in_step(&before, self.land.timeline.maps(), &self.library);
                    kept.err().map(|problem| Notice::failure(job.caller, vec![problem]))
                }),
            };
            step.events = Some(self.events(notice));
        }
        Ok(step)
    }

    /// The list of maps that the running job is looking at.
    pub fn proposal(&mut self) -> Result<(&Proposal, &mut Land)> {
        let proposal =
            self.job.as_ref().and_then(Job::proposal).ok_or_else(|| Message::bug("no list is proposed"))?;
        Ok((proposal, &mut self.land))
    }

    fn begin_watch(&mut self, caller: Option<String>, outcome: &Outcome) -> Notice {
        let is_loaded = matches!(outcome, Outcome::Changed { .. });
        self.watch.take_if(|watch| !is_loaded || watch.map(&self.land.timeline).is_none());
        let Some(watch) = &mut self.watch else {
            return Notice::plain(
                caller,
                message!("Nothing is being watched. Give /imagemap watch again when that is mended."),
            );
        };
        watch.is_announced = true;
        let folder = self.library.picture_folder().display();
        Notice::plain(
            caller,
            message!("Save the picture in @1, and the land follows. /imagemap unwatch ends that.", folder),
        )
    }

    fn watching(&self) -> Option<Watching> {
        self.watch.as_ref().filter(|watch| watch.is_announced).map(Watch::watching)
    }

    fn start(&mut self, job: Job, notice: Option<Notice>) -> Events {
        let started = Some(job.started());
        self.job = Some(job);
        Events { started, ..self.events(notice) }
    }

    fn events(&self, notice: Option<Notice>) -> Events {
        Events { notice, watching: self.watching(), ..Events::default() }
    }
}
