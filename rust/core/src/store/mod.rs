//! What the mod keeps in `<world>/imagemap_store/`. `docs/store.md` describes the format.

pub mod atlas;
pub mod database;
pub mod saved;
pub mod terrain_file;

use std::io;

/// One zstd frame, whose checksum is how damage is found.
fn compress(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut compressor = zstd::bulk::Compressor::new(3)?;
    compressor.include_checksum(true)?;
    compressor.compress(bytes)
}
