//! What the server's requests share, and the clock that moves the session on.

use super::gate::Gate;
use super::session::Session;
use super::street_map::StreetMap;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tokio::sync::watch;

pub struct Site {
    pub gate: Gate,
    pub map: StreetMap,
    /// The latest state, as JSON. Each page that is open has a receiver.
    states: watch::Sender<String>,
    session: Mutex<Session>,
    /// Since the last tick. A page may open and close between two.
    was_visited: AtomicBool,
}

impl Site {
    pub fn new(gate: Gate, map: StreetMap, session: Session) -> Site {
        Site {
            gate,
            map,
            states: watch::Sender::new(session.state().to_string()),
            session: Mutex::new(session),
            was_visited: false.into(),
        }
    }

    pub fn session(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn subscribe(&self) -> watch::Receiver<String> {
        self.was_visited.store(true, SeqCst);
        self.states.subscribe()
    }

    /// Moves the work on, and tells each page what has changed. Returns whether the program is still needed.
    pub fn tick(&self) -> bool {
        let mut session = self.session();
        session.tick();
        let state = session.state().to_string();
        self.states.send_if_modified(|sent| std::mem::replace(sent, state) != *sent);
        self.was_visited.swap(false, SeqCst) || session.is_working() || self.states.receiver_count() > 0
    }
}
