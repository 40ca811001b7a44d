//! The ways in which a blob may be packed.

use super::messages::Blob;
use crate::osm::element::Fault;
use prost::bytes::Bytes;
use std::io::Read;

fn read_up_to(unpacked: impl Read, most: usize) -> Result<Option<Bytes>, Fault> {
    let mut bytes = Vec::new();
    unpacked.take(most as u64 + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() <= most).then(|| bytes.into()))
}

/// It is a bare block, which does not state its own length.
fn unpack_lz4(packed: &[u8], length: usize) -> Result<Bytes, Fault> {
    let mut bytes = vec![0; length];
    let written = lz4_flex::block::decompress_into(packed, &mut bytes)?;
    if written == length { Ok(bytes.into()) } else { Err(Fault::Damaged("a block ends early".into())) }
}

/// `None` if the blob unpacks to more than `most` bytes.
pub fn unpack(blob: &Blob, most: usize) -> Result<Option<Bytes>, Fault> {
    match blob {
        Blob { raw: Some(raw), .. } => Ok(Some(raw.clone())),
        Blob { zlib: Some(packed), .. } => read_up_to(flate2::bufread::ZlibDecoder::new(&packed[..]), most),
        Blob { zstd: Some(packed), .. } => read_up_to(zstd::Decoder::with_buffer(&packed[..])?, most),
        Blob { lz4: Some(packed), .. } => {
            let length = blob.unpacked_length as usize;
            (length <= most).then(|| unpack_lz4(packed, length)).transpose()
        }
        Blob { lzma: Some(_), .. } => Err(Fault::UnknownPacking("lzma")),
        Blob { bzip2: Some(_), .. } => Err(Fault::UnknownPacking("bzip2")),
        _ => Err(Fault::Damaged("a block is empty, or is packed in an unknown way".into())),
    }
}
