//! Tells what kind of file something is, by its content wherever that shows.

use super::member::Member;
use super::{archive, foreign, geotiff, sidecar, xyz};
use imagemap_base::files::Source;
use imagemap_base::message::{Message, message};
use std::fs::File;
use std::io::Read;

pub enum Format<'a> {
    Folder,
    Zip,
    Tar,
    /// One file, which may be a tar.
    Gzip,
    Tiff,
    Hgt,
    Ascii,
    /// Text, which may have lines of X, Y and Z.
    Xyz,
    /// Bare numbers, with this header.
    Raw(&'a Source),
    /// A picture with a world file.
    Picture,
    /// Geographic data that cannot be read as it is.
    Unreadable(Message),
    /// A damaged file may have been a tile, so it is never skipped.
    Damaged(Message),
    /// Not georeferenced.
    Other,
}

/// A file's first bytes. If it cannot be read, its reader explains why later.
fn start_of(source: &Source) -> Option<Vec<u8>> {
    let mut start = Vec::new();
    File::open(&source.path).and_then(|file| file.take(1024).read_to_end(&mut start)).ok().map(|_| start)
}

fn is_picture(start: &[u8]) -> bool {
    image::guess_format(start).is_ok_and(|format| format.reading_enabled())
}

pub fn of<'a>(member: &'a Member) -> Format<'a> {
    let source = member.source;
    if source.path.is_dir() {
        return Format::Folder;
    }
    let (start, extension) = (start_of(source), source.extension());
    let (is_readable, start) = (start.is_some(), start.unwrap_or_default());
    let has_world_file = sidecar::world_file(member).is_some();
    let is_named = |extensions: &[&str]| extensions.contains(&extension.as_str());
    match &start[..] {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] if !foreign::is_document(source) => Format::Zip,
        [0x1f, 0x8b, 8, ..] => Format::Gzip,
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => {
            if has_world_file || geotiff::is_georeferenced(&source.path) {
                Format::Tiff
            } else {
                Format::Other
            }
        }
        _ if archive::is_tar(&start) => Format::Tar,
        _ if is_named(&["hgt"]) => Format::Hgt,
        _ if is_named(&["hdr", "prj", "xml"]) => Format::Other,
        _ if is_ascii_grid(&start) => Format::Ascii,
        _ => match member.sidecar(&["hdr"]).filter(|_| !start.starts_with(b"EHFA_HEADER_TAG")) {
            Some(header)
                if is_named(&["bil", "bip", "bsq", "flt", "dem", "img", "dat", "bin", "raw", ""]) =>
            {
                Format::Raw(header)
            }
            _ if has_world_file && is_picture(&start) => Format::Picture,
            _ if is_named(&["bil", "bip", "bsq", "flt"]) => Format::Unreadable(message!(
                "@1 needs its header, @2.hdr. Put that beside it, and the .prj file too.",
                source.name,
                source.stem()
            )),
            _ if is_picture(&start) => Format::Other,
            _ if is_named(&["asc"]) && xyz::has_points(source) => Format::Xyz,
            _ if is_named(&["asc"]) => Format::Ascii,
            _ => match foreign::advice(source, &start) {
                Some(advice) => Format::Unreadable(advice),
                None if is_named(&["xyz", "txt", "csv", "tsv"]) || xyz::has_points(source) => Format::Xyz,
                None => foreign::failed_download(source, &start)
                    .filter(|_| is_readable)
                    .map_or(Format::Other, Format::Damaged),
            },
        },
    }
}

/// Advice for a file of the format `Other` that has been named by itself, and is no picture either.
pub fn advice_on_other(source: &Source) -> Option<Message> {
    foreign::advice_if_alone(source, &start_of(source).filter(|start| !is_picture(start))?)
}

fn is_ascii_grid(start: &[u8]) -> bool {
    let text = encoding_rs::UTF_8.decode(start).0.to_lowercase();
    ["ncols", "nrows", "xllc"].iter().all(|word| text.contains(word))
}
