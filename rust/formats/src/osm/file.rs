//! Tells the formats apart by their content, unpacks them, and says what is wrong with a file.

use super::element::{Element, Fault, Visitor};
use super::limits::{self, Meter, Metered};
use super::{json, pbf, xml};
use imagemap_base::files::Source;
use imagemap_base::message::{Message, Result, message};
use imagemap_base::progress::Progress;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::ControlFlow;
use std::path::Path;

const MOST_BYTES: u64 = 2_000_000_000;
const MOST_UNPACKED_BYTES: u64 = 4_000_000_000;
const BUFFER_BYTES: usize = 1 << 16;

impl Fault {
    fn about(self, name: &str) -> Message {
        match self {
            Fault::Foreign => message!(
                "@1 is not OpenStreetMap data. osm= takes an .osm.pbf file, an .osm file, which may be packed, or JSON from Overpass. GeoJSON and shapefiles do not work.",
                name
            ),
            Fault::Damaged(cause) => {
                message!("@1 is damaged or incomplete (@2). Download it again.", name, cause)
            }
            Fault::CutShort(remark) => message!(
                "@1 is cut short, because Overpass gave up on it (@2). Ask again later, or for a smaller area.",
                name,
                remark
            ),
            Fault::TooLarge => message!(
                "@1 is over the limit of 2 GB, or of 4 GB unpacked. Download the extract of a smaller region.",
                name
            ),
            Fault::Oversized => message!(
                "@1 has a way, a relation, a text or a stretch without data that is far larger than any in OpenStreetMap. Download or export the area again.",
                name
            ),
            Fault::History => message!(
                "@1 is a history file, which also has all that has been changed or deleted. Download an ordinary extract, or make one with: osmium time-filter FILE -o now.osm.pbf",
                name
            ),
            Fault::UnknownFeature(feature) => message!(
                "@1 needs the feature \"@2\", which imagemap cannot read. Download an ordinary extract, or export the area as an .osm file.",
                name,
                feature
            ),
            Fault::UnknownPacking(packing) => message!(
                "@1 has blocks that are packed with @2, and imagemap reads only zlib, zstd and lz4. Download an ordinary extract, or export it again with one of those.",
                name,
                packing
            ),
        }
    }
}

/// `wants_nodes` is whether the visitor has any use for them.
fn read_unpacked(bytes: &mut dyn Read, wants_nodes: bool, visit: Visitor) -> std::result::Result<(), Fault> {
    let mut bytes = BufReader::with_capacity(BUFFER_BYTES, bytes.take(MOST_UNPACKED_BYTES));
    let start = bytes.fill_buf()?;
    let mark = if start.starts_with(b"\xef\xbb\xbf") { 3 } else { 0 };
    let (meter, mut is_oversized) = (&Meter::default(), false);
    let visit = &mut |element: Element| {
        if !matches!(element, Element::Bounds(_)) {
            meter.end_element();
        }
        is_oversized |= limits::is_oversized(&element);
        if is_oversized { ControlFlow::Break(()) } else { visit(element) }
    };
    let text = |bytes| BufReader::with_capacity(BUFFER_BYTES, Metered(bytes, meter));
    let outcome = match start[mark..].trim_ascii_start().first() {
        _ if pbf::is_start(start) => pbf::read(&mut bytes, wants_nodes, visit),
        Some(b'{') => {
            bytes.consume(mark);
            json::read(text(&mut bytes), meter, visit)
        }
        Some(b'<') => xml::read(text(&mut bytes), meter, visit),
        None => Err(Fault::Damaged("it is empty, or starts with nothing but blanks".into())),
        _ => Err(Fault::Foreign),
    };
    match outcome {
        _ if bytes.get_ref().limit() == 0 => Err(Fault::TooLarge),
        _ if is_oversized => Err(Fault::Oversized),
        outcome => outcome.map_err(|fault| meter.explain(fault)),
    }
}

fn unpack<T>(
    path: &Path,
    read: impl FnOnce(&mut dyn Read) -> std::result::Result<T, Fault>,
) -> std::result::Result<T, Fault> {
    let mut file = BufReader::new(File::open(path)?);
    if file.get_ref().metadata()?.len() > MOST_BYTES {
        return Err(Fault::TooLarge);
    }
    match file.fill_buf()? {
        [0x1f, 0x8b, ..] => read(&mut flate2::bufread::MultiGzDecoder::new(file)),
        [b'B', b'Z', b'h', ..] => read(&mut bzip2::bufread::MultiBzDecoder::new(file)),
        [b'P', b'K', 3, 4, ..] => {
            let mut archive = zip::ZipArchive::new(file)?;
            let is_data = |number: &usize| {
                archive.by_index_raw(*number).is_ok_and(|member| {
                    let name = String::from_utf8_lossy(member.name_raw());
                    !name.starts_with("__MACOSX") && (is_named_as_one(&name) || name.ends_with(".json"))
                })
            };
            let number = (0..u16::MAX.into()).find(is_data).ok_or(Fault::Foreign)?;
            let mut member = archive.by_index(number)?;
            if member.size() > MOST_UNPACKED_BYTES { Err(Fault::TooLarge) } else { read(&mut member) }
        }
        _ => read(&mut file),
    }
}

fn read_packed(path: &Path, wants_nodes: bool, visit: Visitor) -> std::result::Result<(), Fault> {
    unpack(path, |bytes| read_unpacked(bytes, wants_nodes, visit))
}

pub(super) fn is_binary(source: &Source) -> bool {
    unpack(&source.path, |bytes| Ok(pbf::is_start(BufReader::new(bytes).fill_buf()?))).unwrap_or(false)
}

/// Goes through a file once, until the visitor has had enough.
pub(super) fn scan(source: &Source, wants_nodes: bool, progress: &Progress, visit: Visitor) -> Result<()> {
    if source.path.is_dir() {
        return Err(Fault::Foreign.about(&source.name));
    }
    let outcome = read_packed(&source.path, wants_nodes, &mut |element| {
        if progress.check().is_err() { ControlFlow::Break(()) } else { visit(element) }
    });
    progress.check().and(outcome.map_err(|fault| fault.about(&source.name)))
}

/// Checks only the start of a file.
pub fn check(source: &Source) -> Result<()> {
    scan(source, true, &Progress::default(), &mut |_| ControlFlow::Break(()))
}

/// Checks the whole file.
pub fn verify(path: &Path) -> std::result::Result<(), Fault> {
    read_packed(path, true, &mut |_| ControlFlow::Continue(()))
}

pub fn is_named_as_one(name: &str) -> bool {
    name.to_lowercase().split('.').skip(1).any(|part| part == "osm" || part == "pbf")
}

/// Advice for an OpenStreetMap file that was given in place of the elevation.
pub fn advice_if_alone(source: &Source) -> Option<Message> {
    let has_mark = || -> io::Result<bool> {
        let mut start = Vec::new();
        File::open(&source.path)?.take(1024).read_to_end(&mut start)?;
        Ok([&b"<osm "[..], b"\"osm3s\""].iter().any(|mark| memchr::memmem::find(&start, mark).is_some()))
    };
    let may_be =
        is_named_as_one(&source.name) || source.name.contains(".json") || has_mark().unwrap_or(false);
    (may_be && check(source).is_ok()).then(|| {
        message!(
            "@1 has streets and buildings from OpenStreetMap, but no heights. Load the place's elevation, or fetch the place, and add osm=@2",
            source.name,
            if source.name.contains(' ') { format!("\"{}\"", source.name) } else { source.name.clone() }
        )
    })
}
