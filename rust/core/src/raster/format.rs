//! Tells what kind of file something is, by its content wherever that shows.

use super::bundle::Member;
use super::{geotiff, sidecar};
use crate::files::Source;
use crate::message::{Message, message};
use std::fs::File;
use std::io::Read;

pub enum Format<'a> {
    Folder,
    Zip,
    Tiff,
    Hgt,
    Ascii,
    /// Bare numbers, with this header.
    Raw(&'a Source),
    /// With a world file.
    Picture,
    /// Geographic data that cannot be read as it is.
    Unreadable(Message),
    /// Nothing with a place on the ground.
    Other,
}

const CONVERTIBLE: [&str; 21] = [
    "img", "dem", "adf", "ddf", "dt0", "dt1", "dt2", "nc", "grd", "jp2", "sid", "ecw", "gpkg", "xyz", "vrt",
    "hdf", "h5", "bt", "sdat", "rst", "bag",
];

pub fn of<'a>(member: &'a Member) -> Format<'a> {
    let source = member.source;
    if source.path.is_dir() {
        return Format::Folder;
    }
    let mut start = Vec::new();
    // A file that cannot be read is left for the picture reader to explain.
    let _ = File::open(&source.path).and_then(|file| file.take(1024).read_to_end(&mut start));
    let extension = source.extension();
    let has_world_file = sidecar::world_file(member).is_some();
    match &start[..] {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Format::Zip,
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => {
            if has_world_file || geotiff::is_georeferenced(&source.path) {
                Format::Tiff
            } else {
                Format::Other
            }
        }
        _ if start.starts_with(b"EHFA_HEADER_TAG") => to_convert(source),
        _ if extension == "hgt" => Format::Hgt,
        _ if ["hdr", "prj", "xml"].contains(&extension.as_str()) => Format::Other,
        _ if extension == "asc" || is_ascii_grid(&start) => Format::Ascii,
        _ => match member.sidecar(&["hdr"]) {
            Some(header)
                if ["bil", "bip", "bsq", "flt", "dem", "img", "dat", "bin", "raw", ""]
                    .contains(&extension.as_str()) =>
            {
                Format::Raw(header)
            }
            _ if has_world_file && image::guess_format(&start).is_ok() => Format::Picture,
            _ if ["bil", "bip", "bsq", "flt"].contains(&extension.as_str()) => Format::Unreadable(message!(
                "@1 needs its header, @2.hdr. Put that beside it, and the .prj file too.",
                source.name,
                source.stem()
            )),
            _ if CONVERTIBLE.contains(&extension.as_str()) && image::guess_format(&start).is_err() => {
                to_convert(source)
            }
            _ => Format::Other,
        },
    }
}

fn is_ascii_grid(start: &[u8]) -> bool {
    let text = encoding_rs::UTF_8.decode(start).0.to_lowercase();
    ["ncols", "nrows", "xllc"].iter().all(|word| text.contains(word))
}

fn to_convert(source: &Source) -> Format<'static> {
    let name = source.name.rsplit('/').next().unwrap_or_default();
    let stem = source.stem().rsplit('/').next().unwrap_or_default();
    Format::Unreadable(message!(
        "@1 is in a format that imagemap cannot read. Convert it to GeoTIFF with GDAL, and load that: gdal_translate -of GTiff @2 @3",
        source.name,
        shell_word(name),
        shell_word(&format!("{stem}.tif"))
    ))
}

/// The user will paste it into a shell.
fn shell_word(name: &str) -> String {
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "._-".contains(letter));
    let name = if name.starts_with('-') { format!("./{name}") } else { name.into() };
    if is_plain { name } else { format!("'{}'", name.replace('\'', r"'\''")) }
}
