//! Small generated files, from their bytes to their cells.

mod archives;
mod ascii;
mod refusals;
mod xyz;

use super::{Bundle, Grid, Layer, is_raster};
use imagemap_base::files;
use imagemap_base::progress::Progress;
use std::io::{Cursor, Write};

type Files<'a> = &'a [(&'a str, Vec<u8>)];

/// The joined tiles of a file, a folder or an archive.
#[derive(Debug, PartialEq)]
struct Opened {
    /// West, north, and a cell's width and height.
    placement: [f64; 4],
    size: (i32, i32),
    /// Row by row.
    values: Vec<Option<f32>>,
}

/// `change` stands for the options.
fn open_with(
    files: Files,
    name: &str,
    progress: &Progress,
    change: impl Fn(&mut Grid),
) -> Result<Opened, String> {
    let (folder, scratch) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for (name, contents) in files {
        std::fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(name), contents).unwrap();
    }
    let folders = [folder.path().to_owned()];
    let open = || {
        let source = files::find(name, &folders)?;
        assert!(is_raster(&source, &folders)?, "{name} is taken for a picture");
        let mut bundle = Bundle::new(&folders, scratch.path(), progress)?;
        let mut grids = bundle.open(&source)?;
        grids.iter_mut().for_each(change);
        let layers = Layer::join(grids);
        assert_eq!(layers.len(), 1, "the tiles of {name} do not line up");
        let (geo, extent) = (layers[0].placement, layers[0].extent);
        let values = layers[0].read(extent)?;
        Ok(Opened {
            placement: [geo.origin_x, geo.origin_y, geo.pixel_width, -geo.pixel_height],
            size: (extent.width, extent.height),
            values: values.into_iter().map(|value| Some(value).filter(|value| !value.is_nan())).collect(),
        })
    };
    open().map_err(|refusal: imagemap_base::message::Message| refusal.to_string())
}

fn open(files: Files, name: &str) -> Result<Opened, String> {
    open_with(files, name, &Progress::default(), |_| ())
}

fn open_one(name: &str, contents: impl Into<Vec<u8>>) -> Result<Opened, String> {
    open(&[(name, contents.into())], name)
}

#[track_caller]
fn assert_refused(outcome: Result<Opened, String>, cause: &str) {
    let refusal = outcome.expect_err(cause);
    assert!(refusal.contains(cause), "{cause:?} is not in: {refusal}");
}

pub fn gzipped(contents: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packer.write_all(contents.as_ref()).unwrap();
    packer.finish().unwrap()
}

pub fn zipped(files: Files) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A tar header for any name, even one that leads out of the folder.
fn tar_header(name: &str, size: u64, kind: tar::EntryType) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_size(size);
    header.set_entry_type(kind);
    header.set_cksum();
    header
}

fn tarred(files: Files) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, contents) in files {
        builder
            .append(&tar_header(name, contents.len() as u64, tar::EntryType::Regular), &contents[..])
            .unwrap();
    }
    builder.into_inner().unwrap()
}
