//! How far an import, a download or a pack has come, and whether it is still wanted.

use crate::message::{Message, Result};
use crate::temporaries::Temporaries;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

pub struct Progress {
    /// The range of the total that the current step covers, and the fraction of the total that is done.
    state: Mutex<(Range<f64>, f64)>,
    abandoned: AtomicBool,
    downloaded: AtomicU64,
    is_downloading: AtomicBool,
    waiting: Mutex<Option<Message>>,
    pub temporaries: Temporaries,
}

impl Default for Progress {
    fn default() -> Progress {
        Progress {
            state: Mutex::new((0.0..1.0, 0.0)),
            abandoned: false.into(),
            downloaded: 0.into(),
            is_downloading: false.into(),
            waiting: Mutex::default(),
            temporaries: Temporaries::default(),
        }
    }
}

impl Progress {
    pub fn begin(&self, step: Range<f64>) {
        *self.state.lock().expect("no holder panics") = (step.clone(), step.start);
    }

    /// Records the fraction of the current step that is done. Fails if the work has been cancelled.
    pub fn report(&self, fraction: f64) -> Result<()> {
        let (step, done) = &mut *self.state.lock().expect("no holder panics");
        *done = step.start + fraction * (step.end - step.start);
        self.check()
    }

    pub fn check(&self) -> Result<()> {
        if self.abandoned.load(Relaxed) { Err(Message::cancelled()) } else { Ok(()) }
    }

    pub fn fraction(&self) -> f64 {
        self.state.lock().expect("no holder panics").1
    }

    pub fn set_downloading(&self, is_downloading: bool) {
        self.is_downloading.store(is_downloading, Relaxed);
    }

    pub fn add_download(&self, bytes: u64) {
        self.downloaded.fetch_add(bytes, Relaxed);
    }

    /// Bytes so far, while it is downloading.
    pub fn downloaded(&self) -> Option<u64> {
        self.is_downloading.load(Relaxed).then(|| self.downloaded.load(Relaxed))
    }

    pub fn set_waiting(&self, label: Option<Message>) {
        *self.waiting.lock().expect("no holder panics") = label;
    }

    /// Says what the work waits for, while it stands still.
    pub fn waiting(&self) -> Option<Message> {
        self.waiting.lock().expect("no holder panics").clone()
    }

    pub fn abandon(&self) {
        self.abandoned.store(true, Relaxed);
    }
}
