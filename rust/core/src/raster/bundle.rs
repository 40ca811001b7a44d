//! What one name stands for: a file with its sidecars, a zip, or a folder of either.

use super::format::{self, Format};
use super::geotiff::OpenFiles;
use super::{Grid, damaged, incomplete};
use crate::files::{self, Source};
use crate::message::{Message, Result, message};
use crate::names::caseless;
use crate::progress::Progress;
use crate::store::unwritable;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::{NamedTempFile, TempDir};

const MOST_UNPACKED_GIGABYTES: u64 = 16;
const MOST_FILES: usize = 20_000;
const DEEPEST_FOLDER: usize = 4;

/// Downloads come with documents and shapefiles, which are not worth unpacking.
const NEVER_NEEDED: [&str; 12] =
    ["pdf", "html", "htm", "shp", "shx", "dbf", "aux", "rrd", "ovr", "ige", "rde", "gpkg"];

/// Files by their caseless names, which in a zip include its folders.
type Listing = BTreeMap<String, Source>;

/// A file among those that lie beside it.
pub struct Member<'a> {
    pub source: &'a Source,
    listing: &'a Listing,
}

impl Member<'_> {
    /// The file of the same name with one of these extensions, instead of this one's or after it.
    pub fn sidecar(&self, extensions: &[&str]) -> Option<&Source> {
        let bases = [self.source.name.as_str(), self.source.stem()];
        let mut names =
            extensions.iter().flat_map(|extension| bases.map(|base| format!("{base}.{extension}")));
        names.find_map(|name| self.listing.get(&caseless(&name)))
    }
}

/// Opens grids, and keeps what they have been unpacked into.
pub struct Bundle<'a> {
    folders: &'a [PathBuf],
    progress: &'a Progress,
    scratch: Arc<TempDir>,
    open_files: Arc<OpenFiles>,
    unpacked_bytes: u64,
    files_seen: usize,
}

/// The grids of a zip or folder, and why its other files are none.
#[derive(Default)]
struct Found {
    grids: Vec<Grid>,
    /// These may be previews, so they count only where there is nothing else.
    pictures: Vec<Grid>,
    refusals: Vec<Message>,
}

fn listing(sources: impl IntoIterator<Item = Source>) -> Listing {
    sources.into_iter().map(|source| (caseless(&source.name), source)).collect()
}

fn beside(source: &Source, folders: &[PathBuf]) -> Listing {
    listing(files::confined_entries(source.path.parent().unwrap_or(Path::new("")), folders))
}

/// Whether a file is to be read as a real place, and not as a picture. Refuses formats that need converting.
pub fn is_raster(source: &Source, folders: &[PathBuf]) -> Result<bool> {
    match format::of(&Member { source, listing: &beside(source, folders) }) {
        Format::Unreadable(advice) => Err(advice),
        format => Ok(!matches!(format, Format::Other)),
    }
}

/// A file with its sidecars, or what a folder holds, without what imagemap itself may have written into it.
pub fn files_of(source: &Source, folders: &[PathBuf]) -> Vec<Source> {
    if !source.path.is_dir() {
        let member = Member { source, listing: &beside(source, folders) };
        return super::sidecar::all(&member).chain([source]).cloned().collect();
    }
    let (mut found, mut open, mut seen) = (Vec::new(), vec![(source.path.clone(), 1)], 0);
    // Past that many, the import is refused.
    while let Some((folder, depth)) = open.pop().filter(|_| seen <= MOST_FILES) {
        let listing = listing(files::confined_entries(&folder, folders));
        seen += listing.len();
        let is_pack = listing.contains_key(crate::pack::DATA);
        for source in listing.values() {
            match format::of(&Member { source, listing: &listing }) {
                Format::Folder if depth < DEEPEST_FOLDER => open.push((source.path.clone(), depth + 1)),
                Format::Other if is_pack || source.extension() == "png" => {}
                _ => found.push(source.clone()),
            }
        }
    }
    found
}

impl<'a> Bundle<'a> {
    pub fn new(folders: &'a [PathBuf], scratch: &Path, progress: &'a Progress) -> Result<Bundle<'a>> {
        let scratch = Arc::new(TempDir::new_in(scratch).map_err(|error| unwritable(scratch, error))?);
        Ok(Bundle {
            folders,
            progress,
            scratch,
            open_files: Arc::default(),
            unpacked_bytes: 0,
            files_seen: 0,
        })
    }

    /// The grids can be read for as long as this lives.
    pub fn scratch(&self) -> Arc<TempDir> {
        self.scratch.clone()
    }

    /// At least one grid.
    pub fn open(&mut self, source: &Source) -> Result<Vec<Grid>> {
        let mut found = Found::default();
        self.add(&Member { source, listing: &beside(source, self.folders) }, 0, &mut found)?;
        let grids = if found.grids.is_empty() { found.pictures } else { found.grids };
        if !grids.is_empty() {
            return Ok(grids);
        }
        Err(found.refusals.into_iter().next().unwrap_or_else(|| {
            message!(
                "@1 has no data with a place on the ground. imagemap reads GeoTIFF, .hgt, .asc, .flt, .bil, and a grey picture with a world file.",
                source.name
            )
        }))
    }

    fn add(&mut self, member: &Member, depth: usize, found: &mut Found) -> Result<()> {
        self.progress.check()?;
        let source = member.source;
        let grid = match format::of(member) {
            Format::Folder => {
                return self.add_all(
                    listing(files::confined_entries(&source.path, self.folders)),
                    depth,
                    found,
                );
            }
            Format::Zip if depth < DEEPEST_FOLDER => {
                let unpacked = self.unpack(source)?;
                return self.add_all(unpacked, depth, found);
            }
            Format::Zip | Format::Other => return Ok(()),
            Format::Unreadable(advice) => Err(advice),
            Format::Tiff => super::geotiff::open(member, &self.open_files)?,
            Format::Hgt => Ok(super::raw::open_hgt(source)?),
            Format::Raw(header) => super::header::open(member, header)?,
            Format::Ascii => Ok(super::ascii::open(source, self.new_file()?, self.progress)?),
            Format::Picture => {
                match super::picture::open(member)? {
                    Ok(grid) => found.pictures.push(super::sidecar::complete(grid, member)?),
                    Err(refusal) => found.refusals.push(refusal),
                }
                return Ok(());
            }
        };
        match grid {
            Ok(grid) => found.grids.push(super::sidecar::complete(grid, member)?),
            Err(refusal) => found.refusals.push(refusal),
        }
        Ok(())
    }

    fn add_all(&mut self, listing: Listing, depth: usize, found: &mut Found) -> Result<()> {
        self.count(listing.len())?;
        let is_visible = |source: &&Source| {
            !source.name.split('/').any(|part| part.starts_with('.') && part != ".." || part == "__MACOSX")
        };
        let is_needed = |source: &&Source| !NEVER_NEEDED.contains(&source.extension().as_str());
        for source in listing.values().filter(is_visible).filter(is_needed).filter(|_| depth < DEEPEST_FOLDER)
        {
            self.add(&Member { source, listing: &listing }, depth + 1, found)?;
        }
        Ok(())
    }

    fn count(&mut self, files: usize) -> Result<()> {
        self.files_seen += files;
        if self.files_seen > MOST_FILES {
            return Err(message!(
                "That is more than @1 files. Put the tiles that you need in a folder of their own.",
                MOST_FILES
            ));
        }
        Ok(())
    }

    fn new_file(&self) -> Result<(File, PathBuf)> {
        let kept = NamedTempFile::new_in(self.scratch.path()).and_then(|file| Ok(file.keep()?));
        kept.map_err(|error| unwritable(self.scratch.path(), error))
    }

    /// Into files with names of our own, so that an entry's name is never a path.
    fn unpack(&mut self, source: &Source) -> Result<Listing> {
        let broken = |error: zip::result::ZipError| {
            message!(
                "@1 cannot be unpacked (@2). Download it again, or unpack it yourself and give the folder.",
                source.name,
                error
            )
        };
        let file = File::open(&source.path).map_err(|error| damaged(&source.name, error))?;
        let mut archive = zip::ZipArchive::new(BufReader::new(file)).map_err(broken)?;
        let mut wanted = Vec::new();
        for number in 0..archive.len().min(MOST_FILES + 1) {
            let entry = archive.by_index_raw(number).map_err(broken)?;
            let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
            let member = Source { name: name.trim_start_matches("./").into(), path: PathBuf::new() };
            if entry.is_file() && !NEVER_NEEDED.contains(&member.extension().as_str()) {
                self.unpacked_bytes = self.unpacked_bytes.saturating_add(entry.size());
                wanted.push((number, entry.size(), member));
            }
        }
        if self.unpacked_bytes > MOST_UNPACKED_GIGABYTES << 30 || archive.len() > MOST_FILES {
            return Err(message!(
                "@1 unpacks to more than @2 GB or @3 files. Unpack it yourself, and give the file that you need.",
                source.name,
                MOST_UNPACKED_GIGABYTES,
                MOST_FILES
            ));
        }
        let unpack = |(number, size, member): (usize, u64, Source)| {
            self.progress.check()?;
            let (mut file, path) = self.new_file()?;
            // One byte more than it claims is asked for, so that its checksum is checked at its end.
            let mut entry = archive.by_index(number).map_err(broken)?.take(size + 1);
            match io::copy(&mut entry, &mut file) {
                Ok(copied) if copied == size => Ok(Source { path, ..member }),
                Ok(_) => {
                    Err(incomplete(&source.name, message!("a file in it is not of the size that it claims")))
                }
                Err(error) if error.kind() == io::ErrorKind::StorageFull => Err(unwritable(&path, error)),
                Err(error) => Err(damaged(&source.name, error)),
            }
        };
        wanted.into_iter().map(unpack).collect::<Result<Vec<_>>>().map(listing)
    }
}
