//! Runs long work on another thread.

use crate::message::{ErrorKind, Message, Result, message};
use crate::progress::Progress;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

/// Work that is under way. Dropping it stops it.
pub struct Background<T> {
    thread: Option<JoinHandle<Result<T>>>,
    progress: Arc<Progress>,
}

impl<T: Send + 'static> Background<T> {
    pub fn start(work: impl FnOnce(&Progress) -> Result<T> + Send + 'static) -> Result<Self> {
        let progress = Arc::new(Progress::default());
        let shared = progress.clone();
        let thread = thread::Builder::new().name("imagemap".into()).spawn(move || work(&shared));
        let thread = thread.map_err(|error| message!("Another thread cannot be started: @1.", error))?;
        Ok(Background { thread: Some(thread), progress })
    }

    /// How much is done, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        self.progress.fraction()
    }

    /// Bytes so far, while it is downloading.
    pub fn downloaded(&self) -> Option<u64> {
        self.progress.downloaded()
    }

    /// Says what the work waits for, while it stands still.
    pub fn waiting(&self) -> Option<Message> {
        self.progress.waiting()
    }

    /// Stops the work and removes its temporary files, before the program exits. The thread may run on. If the result
    /// is being written, this waits until that write has finished or been given up.
    pub fn stop_and_clean_up(self) {
        self.progress.abandon();
        self.progress.temporaries.clear_away();
    }

    /// Returns the result once it is ready, and only once.
    pub fn outcome(&mut self) -> Option<Result<T>> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        let crashed = |_| {
            Err(message!(
                "Reading the file failed because of a bug in imagemap. Nothing was changed. Try saving it again, as PNG or GeoTIFF."
            ).of_kind(ErrorKind::Bug))
        };
        Some(thread.join().unwrap_or_else(crashed))
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        self.progress.abandon();
    }
}
