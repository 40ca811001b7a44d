//! The binary format: a row of blobs, each with a packed block of elements.

mod block;
pub(super) mod messages;
mod packing;
mod wire;

use super::element::{Element, Fault, Visitor};
use imagemap_model::earth::Bounds;
use messages::{Blob, BlobHeader, HeaderBlock, number};
use packing::unpack;
use prost::Message;
use prost::bytes::Bytes;
use rayon::prelude::*;
use std::io::BufRead;
use std::ops::ControlFlow;

/// Blocks that are unpacked in parallel. Most have 8,000 elements.
const BLOCKS_AT_ONCE: usize = 8;
/// In bytes. A larger block is unpacked alone, to save memory.
const USUAL_BLOCK: usize = 2 << 20;
/// The format's own limits, in bytes.
const LONGEST_HEADER: usize = 64 << 10;
const LONGEST_BLOB: usize = 32 << 20;
/// Real blocks unpack to under five times their size. A file may unpack by this ratio, plus `SPARE_BYTES`.
const BEST_RATIO: u64 = 50;
const SPARE_BYTES: u64 = 256 << 20;
const DEGREES_IN_A_UNIT: f64 = 1e-9;
const KNOWN_FEATURES: [&str; 3] = ["OsmSchema-V0.6", "DenseNodes", "LocationsOnWays"];

pub fn is_start(bytes: &[u8]) -> bool {
    bytes.get(6..15) == Some(b"OSMHeader")
}

fn too_long() -> Fault {
    Fault::Damaged("a block is longer than the format allows".into())
}

fn next_message<T: Message + Default>(
    bytes: &mut dyn BufRead,
    length: u32,
    longest: usize,
) -> Result<T, Fault> {
    let mut message = vec![0; Some(length as usize).filter(|&size| size <= longest).ok_or_else(too_long)?];
    bytes.read_exact(&mut message)?;
    Ok(T::decode(Bytes::from(message))?)
}

/// Reads the next blobs, and skips those of unknown kinds.
fn next_blobs(bytes: &mut dyn BufRead, most: usize) -> Result<Vec<(BlobHeader, Blob)>, Fault> {
    let (mut some, mut held) = (Vec::new(), 0);
    while some.len() < most && held < USUAL_BLOCK && !bytes.fill_buf()?.is_empty() {
        let mut length = [0; 4];
        bytes.read_exact(&mut length)?;
        let header: BlobHeader = next_message(bytes, u32::from_be_bytes(length), LONGEST_HEADER)?;
        let blob = next_message(bytes, header.length, LONGEST_BLOB)?;
        match header.kind.as_str() {
            "OSMHeader" | "OSMData" => {
                held += header.length as usize;
                some.push((header, blob));
            }
            "" => return Err(Fault::Damaged("a block is of no kind".into())),
            _ => {}
        }
    }
    Ok(some)
}

/// A file that needs a feature which is not known would be misread.
fn check_features(mut header: &[u8]) -> Result<(), Fault> {
    while let Some((field, name)) = wire::next_field(&mut header)? {
        match (field, &*String::from_utf8_lossy(name)) {
            (number::REQUIRED_FEATURE, "HistoricalInformation") => return Err(Fault::History),
            (number::REQUIRED_FEATURE, name) if !KNOWN_FEATURES.contains(&name) => {
                return Err(Fault::UnknownFeature(name.into()));
            }
            _ => {}
        }
    }
    Ok(())
}

fn visit_header(header: HeaderBlock, visit: Visitor) -> ControlFlow<()> {
    header.bounds.map_or(ControlFlow::Continue(()), |corners| {
        let [west, south, east, north] = [corners.west, corners.south, corners.east, corners.north]
            .map(|units| units as f64 * DEGREES_IN_A_UNIT);
        visit(Element::Bounds(Bounds { west, south, east, north }))
    })
}

pub fn read(bytes: &mut dyn BufRead, wants_nodes: bool, visit: Visitor) -> Result<(), Fault> {
    let mut allowance = SPARE_BYTES;
    // The header comes alone, since it may be all that is wanted.
    for count in [1].into_iter().chain(std::iter::repeat(BLOCKS_AT_ONCE)) {
        let some = next_blobs(bytes, count)?;
        if some.is_empty() {
            break;
        }
        for ((header, blob), usual) in
            some.iter().zip(some.par_iter().map(|packed| unpack(&packed.1, USUAL_BLOCK)).collect::<Vec<_>>())
        {
            let block = match usual? {
                Some(block) => block,
                None => unpack(blob, LONGEST_BLOB)?.ok_or_else(too_long)?,
            };
            allowance += BEST_RATIO * u64::from(header.length);
            allowance = allowance.checked_sub(block.len() as u64).ok_or(Fault::Oversized)?;
            let flow = match header.kind.as_str() {
                "OSMHeader" => {
                    check_features(&block)?;
                    visit_header(Message::decode(block)?, visit)
                }
                _ => block::visit(&block, wants_nodes, visit)?,
            };
            if flow.is_break() {
                return Ok(());
            }
        }
    }
    Ok(())
}
