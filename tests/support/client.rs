//! The real game client, without which a test is skipped.

use crate::harness::needed;
use imagemap_tools::Server;
use std::path::Path;

const WHAT: &str = "the minetest client, or Xvfb";

pub struct Client {
    _running: imagemap_tools::Client,
}

impl Client {
    pub fn join(server: &mut Server, name: &str) -> Client {
        Client::join_with(server, name, None)
    }

    pub fn join_with(server: &mut Server, name: &str, client_mod: Option<&str>) -> Client {
        Client { _running: needed(imagemap_tools::Client::join(server, name, client_mod), WHAT) }
    }

    pub fn play(world: &Path) -> Client {
        Client { _running: needed(imagemap_tools::Client::play(world), WHAT) }
    }
}
