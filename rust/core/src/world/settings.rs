//! The engine's settings that the records depend on, and what happens when they change.

use super::Setup;
use crate::base::geometry::{Area, ChunkGrid, Pos, pos};
use crate::base::message::Result;
use crate::store::database::Database;
use crate::store::revision::Revision;

const CHUNK_SIZE: [&str; 3] = ["chunk_size_x", "chunk_size_y", "chunk_size_z"];

/// Format 1 did not say, but the corners of its chunks tell whether the setting can be right.
fn chunk_size_of_format_1(database: &Database, setting: Pos) -> Result<Pos> {
    let corners = database.chunks(Area::EVERYWHERE)?;
    let fits = |&size: &Pos| {
        let grid = ChunkGrid::new(size, 0);
        corners.iter().all(|&corner| grid.chunk_at(corner).min == corner)
    };
    let cubes = [5, 10, 9, 8, 7, 6, 4, 3, 2, 1].map(|side| pos(side, side, side));
    Ok([setting].into_iter().chain(cubes).find(fits).unwrap_or(setting))
}

/// The records are kept by chunk, so while they have any map, the size of a chunk stays what it was.
/// Returns whether the records of chunks had to go. Call it in a transaction.
pub fn settle_chunk_size(database: &Database, revisions: &[Revision], setup: &mut Setup) -> Result<bool> {
    let [x, y, z] = CHUNK_SIZE.map(|name| database.fact(name));
    let recorded = match (x?, y?, z?) {
        (Some(x), Some(y), Some(z)) => pos(x as i32, y as i32, z as i32),
        _ => chunk_size_of_format_1(database, setup.chunk_size)?,
    };
    if revisions.iter().flat_map(Revision::maps_needed).next().is_some() {
        setup.chunk_size = recorded;
    }
    let Pos { x, y, z } = setup.chunk_size;
    CHUNK_SIZE
        .iter()
        .zip([x, y, z])
        .try_for_each(|(name, side)| database.set_fact(name, Some(side.into())))?;
    let is_outdated = setup.chunk_size != recorded;
    if is_outdated {
        database.forget_chunks(Area::EVERYWHERE)?;
    }
    Ok(is_outdated)
}

/// The maps of format 1 do not say whether stone goes on down under them. Call it in a transaction.
pub fn settle_foundations(database: &Database, revisions: &mut [Revision], singlenode: bool) -> Result<()> {
    for revision in revisions {
        let unsettled = revision.maps_needed_mut().filter(|map| map.has_foundation.is_none());
        if unsettled.map(|map| map.has_foundation = Some(singlenode)).count() > 0 {
            database.replace_revision(revision)?;
        }
    }
    Ok(())
}
