//! Towns from OpenStreetMap.

mod absurd;
mod extending;
mod finding;
mod levels;
mod looks;
mod made_up;
mod real;
pub mod sample;
mod scene;
mod shores;
mod stored;
mod tagging;
mod walker;
mod whole;

use imagemap_tools::{Pos, Server};

/// Where visitors arrive on the latest map.
fn arrival(server: &mut Server) -> Pos {
    server.lua(
        "local at = core.string_to_pos(chat('/imagemap goto ' .. table.remove(imagemap.status().maps).name):match('%(.-%)'))
        return {at.x, at.y, at.z}",
    )
}
