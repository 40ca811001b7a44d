//! Work on other threads, which can be watched and given up.

use super::wording;
use crate::Result;
use crate::language::say;
use imagemap_base::background::Background;
use serde::Serialize;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

const POLL: Duration = Duration::from_millis(10);

static RUNNING: AtomicUsize = AtomicUsize::new(0);
static IS_ENDING: AtomicBool = AtomicBool::new(false);
static VERSIONS: AtomicU64 = AtomicU64::new(0);

#[derive(Clone, Default, Serialize)]
pub struct Progress {
    percent: u8,
    megabytes: Option<f64>,
    /// What the work waits for, while it stands still.
    waiting: Option<String>,
}

/// The work's own end of a task.
#[derive(Default)]
pub struct Control {
    is_cancelled: AtomicBool,
    progress: Mutex<Progress>,
}

impl Control {
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled.load(SeqCst) || IS_ENDING.load(SeqCst) {
            Err(say!("It was stopped.").into())
        } else {
            Ok(())
        }
    }

    pub fn wait_for<T: Send + 'static>(&self, mut work: Background<T>) -> Result<T> {
        loop {
            if let Some(outcome) = work.outcome() {
                return Ok(outcome?);
            } else if let Err(stopped) = self.check() {
                work.stop_and_clean_up();
                return Err(stopped);
            }
            let megabytes = work.downloaded().map(|bytes| (bytes as f64 / 1e5).round() / 10.0);
            *self.progress.lock().expect("no holder panics") = Progress {
                percent: (work.fraction() * 100.0) as u8,
                megabytes,
                waiting: work.waiting().as_ref().map(wording::of),
            };
            thread::sleep(POLL);
        }
    }
}

/// Counts a thread for as long as it runs, however it ends.
struct Running;

impl Running {
    fn new() -> Running {
        RUNNING.fetch_add(1, SeqCst);
        Running
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        RUNNING.fetch_sub(1, SeqCst);
    }
}

/// Returns when every task has removed its temporary files.
pub fn stop_all() {
    IS_ENDING.store(true, SeqCst);
    while RUNNING.load(SeqCst) > 0 {
        thread::sleep(POLL);
    }
}

pub type Outcome<T> = std::result::Result<T, String>;

/// Dropping it stops it.
pub struct Task<T> {
    thread: Option<JoinHandle<Outcome<T>>>,
    control: Arc<Control>,
}

impl<T: Send + 'static> Task<T> {
    pub fn start(work: impl FnOnce(&Control) -> Result<T> + Send + 'static) -> Task<T> {
        let (control, running) = (Arc::<Control>::default(), Running::new());
        let shared = control.clone();
        let thread = thread::spawn(move || {
            let _running = running;
            shared.check().and_then(|()| work(&shared)).map_err(|problem| wording::of_error(&*problem))
        });
        Task { thread: Some(thread), control }
    }

    /// Once, when it has ended.
    pub fn outcome(&mut self) -> Option<Outcome<T>> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        Some(
            thread
                .join()
                .unwrap_or_else(|_| Err(say!("This failed because of a bug in imagemap. Please report it."))),
        )
    }
}

impl<T> Task<T> {
    pub fn progress(&self) -> Progress {
        self.control.progress.lock().expect("no holder panics").clone()
    }

    pub fn cancel(&self) {
        self.control.is_cancelled.store(true, SeqCst);
    }

    pub fn is_cancelled(&self) -> bool {
        self.control.check().is_err()
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

/// A number that nothing else has had, by which the browser knows that a picture is new.
pub fn next_version() -> u64 {
    VERSIONS.fetch_add(1, SeqCst) + 1
}

/// The result of the work for the latest key. An earlier one stays until the next has ended.
pub struct Latest<K, T> {
    key: Option<K>,
    task: Option<Task<T>>,
    pub value: Option<Arc<T>>,
    pub version: u64,
    pub problem: Option<String>,
}

impl<K, T> Default for Latest<K, T> {
    fn default() -> Self {
        Latest { key: None, task: None, value: None, version: 0, problem: None }
    }
}

impl<K: Clone + PartialEq + Send + 'static, T: Send + 'static> Latest<K, T> {
    pub fn follow(&mut self, key: Option<K>, work: impl FnOnce(K, &Control) -> Result<T> + Send + 'static) {
        match key {
            None => *self = Latest::default(),
            Some(key) if self.key.as_ref() != Some(&key) => {
                (self.key, self.problem) = (Some(key.clone()), None);
                self.task = Some(Task::start(move |control| work(key, control)));
            }
            Some(_) => self.poll(),
        }
    }

    pub fn poll(&mut self) {
        match self.task.as_mut().and_then(Task::outcome) {
            Some(Ok(value)) => (self.value, self.version) = (Some(Arc::new(value)), next_version()),
            Some(Err(problem)) => self.problem = Some(problem),
            None => return,
        }
        self.task = None;
    }

    /// Gives up its work, and keeps its last result. Following any key then starts again.
    pub fn pause(&mut self) {
        (self.key, self.task) = (None, None);
    }

    pub fn is_pending(&self) -> bool {
        self.task.is_some()
    }

    /// While it is at work.
    pub fn progress(&self) -> Option<Progress> {
        self.task.as_ref().map(Task::progress)
    }
}
