//! Walks a message without copying it. Decoded whole, a block could take eighty times its size.

use crate::osm::element::Fault;
use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};

/// Takes the next field that has a length off the front, and gives its number and its bytes.
pub fn next_field<'a>(message: &mut &'a [u8]) -> Result<Option<(u32, &'a [u8])>, Fault> {
    while !message.is_empty() {
        let (number, kind) = decode_key(message)?;
        if kind == WireType::LengthDelimited {
            let length = prost::decode_length_delimiter(&mut *message)?;
            let bytes =
                message.split_off(..length).ok_or_else(|| Fault::Damaged("a block ends early".into()))?;
            return Ok(Some((number, bytes)));
        }
        skip_field(kind, number, message, DecodeContext::default())?;
    }
    Ok(None)
}

/// The bytes of one field, or an empty slice if it is missing.
pub fn field(mut message: &[u8], wanted: u32) -> Result<&[u8], Fault> {
    while let Some((number, bytes)) = next_field(&mut message)? {
        if number == wanted {
            return Ok(bytes);
        }
    }
    Ok(&[])
}

/// Takes the next of a packed list of signed numbers off the front.
pub fn next_signed(packed: &mut &[u8]) -> Result<i64, Fault> {
    let zigzag = decode_varint(packed)?;
    Ok((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
}

/// As `next_signed`, and 0 once the list has ended.
pub fn next_index(packed: &mut &[u8]) -> Result<u32, Fault> {
    Ok(if packed.is_empty() { 0 } else { decode_varint(packed)? as u32 })
}
