//! The page, on which a picture or a place becomes a world. `docs/first-world.md` describes it.
//!
//! All that is chosen is kept here, in a `Session`. The browser sends what was pressed, and shows each state that it is
//! sent, so a reload loses nothing.

mod action;
mod areas;
mod corrections;
mod fields;
mod gate;
mod land;
mod making;
mod picture;
mod place;
mod place_files;
mod routes;
mod session;
mod site;
mod sorting;
mod street_map;
mod task;
mod uploads;
mod wording;
mod zipping;

use crate::arguments::Page;
use crate::{Result, printed, signals};
use gate::Gate;
use session::Session;
use site::Site;
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::{Duration, Instant};
use street_map::StreetMap;
use tempfile::TempDir;

const TICK: Duration = Duration::from_millis(30);
/// After the last page has closed. A reload takes less.
const GRACE: Duration = Duration::from_secs(5);
/// For a browser to start. After a double click, nobody could end the program otherwise.
const FIRST_VISIT: Duration = Duration::from_secs(600);

pub fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    match cfg!(any(windows, target_os = "macos")) {
        true => !is_set("SSH_CONNECTION"),
        false => is_set("DISPLAY") || is_set("WAYLAND_DISPLAY"),
    }
}

/// No other user may read what is dropped.
fn private_folder() -> Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let parent = std::path::absolute(std::env::temp_dir())?;
    let folder = builder.prefix("imagemap-").tempdir_in(&parent);
    Ok(folder.map_err(|error| format!("{} cannot be written: {error}.", parent.display()))?)
}

/// Until no page is open and nothing is being made.
fn attend(site: &Site, mut deadline: Option<Instant>) {
    while !signals::has_come() && deadline.is_none_or(|deadline| Instant::now() < deadline) {
        if site.tick() {
            deadline = Some(Instant::now() + GRACE);
        }
        std::thread::sleep(TICK);
    }
}

pub fn run(options: Page) -> Result<String> {
    let (map, port) = (StreetMap::new(&options)?, options.port.unwrap_or(0));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| format!("The port {port} cannot be used: {error}. Choose another with --port."))?;
    let gate = Gate::new(listener.local_addr()?.port())?;
    signals::deferred(|| {
        let folder = private_folder()?;
        let site = Arc::new(Site::new(gate, map, Session::new(folder.path(), options.addresses)?));
        routes::serve(listener, site.clone())?;
        let advice = "The program ends when you close the page, or with Ctrl-C.";
        printed(writeln!(io::stdout(), "The page is at {}\n{advice}", site.gate.address()))?;
        if !options.no_browser
            && let Err(error) = open::that_detached(site.gate.ticket_address())
        {
            let _ =
                writeln!(io::stderr(), "No browser could be started: {error}. Open that address yourself.");
        }
        attend(&site, (!options.no_browser).then(|| Instant::now() + FIRST_VISIT));
        task::stop_all();
        Ok("The page was closed.".into())
    })
}
