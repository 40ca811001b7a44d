//! Tells a picture's format, and says what to do with a file that is no picture.

use image::ImageFormat;
use imagemap_base::files::Source;
use imagemap_base::message::{Message, Result, message};

/// By their extensions, since they start with no signature.
const ELEVATION: [&str; 8] = ["hgt", "asc", "flt", "bil", "bip", "bsq", "dem", "xyz"];

/// `start` is the file's first few thousand bytes.
pub fn of(start: &[u8], source: &Source) -> Result<ImageFormat> {
    match start {
        // BigTIFF
        [b'I', b'I', 43, 0, ..] | [b'M', b'M', 0, 43, ..] => Ok(ImageFormat::Tiff),
        _ => image::guess_format(start)
            .ok()
            .filter(ImageFormat::reading_enabled)
            .ok_or_else(|| advice(start, source)),
    }
}

/// Whether a file that starts so can be a picture, a grid, an archive or OpenStreetMap's data. If not, the rest of it
/// need not be looked at.
pub fn may_be_readable(start: &[u8], extension: &str) -> bool {
    let is_text = start.iter().all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace());
    // Zip, gzip, bzip2, TIFF and UTF-16.
    let signatures = [b"PK", b"\x1f\x8b", b"BZ", b"II", b"MM", b"\xff\xfe", b"\xfe\xff"];
    is_text
        || signatures.iter().any(|signature| start.starts_with(*signature))
        || [&b"ustar"[..], b"OSMHeader"].iter().any(|mark| memchr::memmem::find(start, mark).is_some())
        || image::guess_format(start).is_ok_and(|format| format.reading_enabled())
        || ELEVATION.iter().chain(&["img", "dat", "bin", "raw", "tar", ""]).any(|bare| *bare == extension)
}

/// Whether a file starts like text in which most lines are numbers.
pub fn is_table_of_numbers(start: &[u8]) -> bool {
    let text = encoding_rs::UTF_8.decode(start).0;
    let is_numbers = |line: &&str| {
        line.contains(|letter: char| letter.is_ascii_digit())
            && line.chars().all(|letter| letter.is_ascii_digit() || " \t,;|.+-eE\"".contains(letter))
    };
    let lines: Vec<_> = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).collect();
    2 * lines.iter().copied().filter(is_numbers).count() > lines.len()
}

fn advice(start: &[u8], source: &Source) -> Message {
    let (name, extension) = (&source.name, source.extension());
    let to_export = |format: &str| {
        message!(
            "@1 is in the @2 format, which imagemap cannot read. Open it, and save or export it as JPEG.",
            name,
            format
        )
    };
    let archive = || {
        message!(
            "@1 is an archive, and not a picture. If it holds elevation data, load it by itself, without rules=. If it holds a picture, unpack it first.",
            name
        )
    };
    match start {
        [] => message!("@1 is empty. Save or copy it again.", name),
        [b'%', b'P', b'D', b'F', ..] => to_export("PDF"),
        [_, _, _, _, b'f', b't', b'y', b'p', b'a', b'v', b'i', ..] => to_export("AVIF"),
        [_, _, _, _, b'f', b't', b'y', b'p', b'h', b'e', ..]
        | [_, _, _, _, b'f', b't', b'y', b'p', b'm', b'i' | b's', b'f', b'1', ..] => to_export("HEIC"),
        [b'P', b'K', 3 | 5, ..] | [0x1f, 0x8b, ..] => archive(),
        _ if start.get(257..262) == Some(b"ustar") => archive(),
        _ if ELEVATION.contains(&extension.as_str()) => {
            message!("@1 is elevation data, and not a picture. Load it by itself, without rules=.", name)
        }
        _ if image::guess_format(start).is_err() && is_table_of_numbers(start) => message!(
            "@1 is a text file of numbers, and not a picture. Heights in text load without rules=, as lines of X, Y and Z on a regular grid, or as an ESRI ASCII grid (.asc).",
            name
        ),
        _ => message!(
            "@1 is not a PNG, JPEG, BMP, GIF, TIFF or WebP picture, nor elevation data that imagemap knows. Get or export it as PNG if it is a picture, or as GeoTIFF if it is elevation data.",
            name
        ),
    }
}
