//! What the mod keeps in `<world>/imagemap_store/`. `docs/store.md` describes the format.

#![deny(unsafe_code)]

pub mod audit;
pub mod database;
pub mod folder;
pub mod history;
pub mod migration;
pub mod replaced;
pub mod revision;
pub mod room;
pub mod saved;
pub mod schema;
pub mod terrain_file;
mod tile_coding;

use serde::Serialize;
use serde::de::DeserializeOwned;
use std::cell::RefCell;
use std::io;
use zstd::bulk::Compressor;

/// Compresses into one zstd frame, with a checksum to detect damage.
fn compress(bytes: &[u8], level: i32) -> io::Result<Vec<u8>> {
    thread_local! {
        /// Reused, since making one takes as long as compressing a mapblock. It keeps nothing between frames.
        static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default();
    }
    COMPRESSOR.with_borrow_mut(|compressor| {
        compressor.set_compression_level(level)?;
        compressor.include_checksum(true)?;
        compressor.compress(bytes)
    })
}

pub fn pack_binary(value: &impl Serialize) -> io::Result<Vec<u8>> {
    compress(
        &postcard::to_extend(value, Vec::new()).map_err(io::Error::other)?,
        zstd::DEFAULT_COMPRESSION_LEVEL,
    )
}

pub fn unpack_binary<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    postcard::from_bytes(&zstd::decode_all(bytes)?).map_err(io::Error::other)
}

fn pack_json(value: &impl Serialize) -> io::Result<Vec<u8>> {
    // As a stream, since a city's names take tens of megabytes.
    let mut encoder = zstd::Encoder::new(Vec::new(), zstd::DEFAULT_COMPRESSION_LEVEL)?;
    encoder.include_checksum(true)?;
    let mut writer = io::BufWriter::new(encoder);
    serde_json::to_writer(&mut writer, value)?;
    writer.into_inner()?.finish()
}

fn unpack_json<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    Ok(serde_json::from_slice(&zstd::decode_all(bytes)?)?)
}
