//! What the server's requests share, and the clock that moves the session on.

use super::gate::Gate;
use super::session::Session;
use super::street_map::StreetMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use tokio::sync::watch;

pub struct Site {
    pub gate: Gate,
    pub map: StreetMap,
    /// The latest state, as JSON. Each page that is open has a receiver.
    pub states: watch::Sender<String>,
    session: Mutex<Session>,
}

impl Site {
    pub fn new(gate: Gate, map: StreetMap, session: Session) -> Site {
        Site {
            gate,
            map,
            states: watch::Sender::new(session.state().to_string()),
            session: Mutex::new(session),
        }
    }

    pub fn session(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Moves the work on, and tells each page what has changed. Returns whether the program is still needed.
    pub fn tick(&self) -> bool {
        let mut session = self.session();
        session.tick();
        let state = session.state().to_string();
        self.states.send_if_modified(|sent| std::mem::replace(sent, state) != *sent);
        session.is_working() || self.states.receiver_count() > 0
    }
}
