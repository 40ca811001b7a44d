//! What one name stands for: a file with its sidecars, an archive, or a folder of either.

use super::archive::{self, Archive, Gunzipped};
use super::format::{self, Format};
use super::found::Found;
use super::geotiff::OpenFiles;
use super::member::{Listing, Member};
use super::scratch::{MOST_FILES, Scratch};
use super::{Grid, sidecar, xyz};
use imagemap_base::files::{self, Source};
use imagemap_base::message::{Result, message};
use imagemap_base::names::caseless;
use imagemap_base::progress::Progress;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempDir;

const DEEPEST_FOLDER: usize = 4;

/// Opens grids, and keeps what they have been unpacked into.
pub struct Bundle<'a> {
    folders: &'a [PathBuf],
    progress: &'a Progress,
    scratch: Scratch,
    open_files: Arc<OpenFiles>,
    files_seen: usize,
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
        Format::Unreadable(advice) | Format::Damaged(advice) => Err(advice),
        Format::Other => format::advice_on_other(source).map_or(Ok(false), Err),
        _ => Ok(true),
    }
}

/// A file with its sidecars, or what a folder holds, without what imagemap itself may have written into it.
pub fn files_of(source: &Source, folders: &[PathBuf]) -> Vec<Source> {
    if !source.path.is_dir() {
        let unpacked = Source { name: archive::without_gz(&source.name).into(), path: source.path.clone() };
        let member = Member { source: &unpacked, listing: &beside(source, folders) };
        return sidecar::all(&member).chain([source]).cloned().collect();
    }
    let (mut found, mut open, mut seen) = (Vec::new(), vec![(source.path.clone(), 1)], 0);
    // Past `MOST_FILES`, the import is refused.
    while let Some((folder, depth)) = open.pop().filter(|_| seen <= MOST_FILES) {
        let listing = listing(files::confined_entries(&folder, folders));
        seen += listing.len();
        let is_pack = listing.contains_key(imagemap_base::files::PACK_DATA);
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
        Ok(Bundle {
            folders,
            progress,
            scratch: Scratch::new(scratch)?,
            open_files: Arc::default(),
            files_seen: 0,
        })
    }

    /// The folder of unpacked files. The grids can be read for as long as it lives.
    pub fn scratch(&self) -> Arc<TempDir> {
        self.scratch.folder.clone()
    }

    /// Frees the memory of what has been read. A grid opens its file again when it needs it.
    pub fn close_files(&self) {
        self.open_files.close_all();
    }

    /// Opens the grids of a source, of which there is at least one.
    pub fn open(&mut self, source: &Source) -> Result<Vec<Grid>> {
        let mut found = Found::default();
        self.add(&Member { source, listing: &beside(source, self.folders) }, 0, &mut found)?;
        Some(found.into_grids()?).filter(|grids| !grids.is_empty()).ok_or_else(|| {
            message!(
                "@1 has no data with a place on the ground. imagemap reads GeoTIFF, .hgt, .asc, .xyz, .flt, .bil, and a grey picture with a world file. Any other picture has to be unpacked, and loaded by itself.",
                source.name
            )
        })
    }

    fn add(&mut self, member: &Member, depth: usize, found: &mut Found) -> Result<()> {
        self.progress.check()?;
        let source = member.source;
        let grid = match format::of(member) {
            Format::Folder => {
                return self.add_all(files::confined_entries(&source.path, self.folders), depth, found);
            }
            Format::Zip if depth < DEEPEST_FOLDER => {
                let files = self.archive(source).unzip()?;
                return self.add_all(files, depth, found);
            }
            Format::Tar if depth < DEEPEST_FOLDER => {
                let files = self.archive(source).untar()?;
                return self.add_all(files, depth, found);
            }
            Format::Gzip if depth <= DEEPEST_FOLDER => return self.add_gzip(member, depth, found),
            Format::Zip | Format::Tar | Format::Gzip | Format::Other => return Ok(()),
            Format::Damaged(cause) => return Err(cause),
            Format::Unreadable(advice) => Err(advice),
            Format::Tiff => super::geotiff::open(member, &self.open_files)?,
            Format::Hgt => Ok(super::raw::open_hgt(source)?),
            Format::Raw(header) => super::header::open(member, header)?,
            Format::Ascii => Ok(super::ascii::open(source, self.scratch.new_file()?, self.progress)?),
            Format::Xyz => return self.add_table(member, found),
            Format::Picture => {
                match super::picture::open(member)? {
                    Ok(grid) => found.pictures.push(sidecar::complete(grid, member)?),
                    Err(refusal) => found.refusals.push(refusal),
                }
                return Ok(());
            }
        };
        match grid {
            Ok(grid) => found.grids.push(sidecar::complete(grid, member)?),
            Err(refusal) => found.refusals.push(refusal),
        }
        Ok(())
    }

    fn archive<'b>(&'b mut self, source: &'b Source) -> Archive<'b> {
        Archive { source, scratch: &mut self.scratch, progress: self.progress }
    }

    /// The unpacked file takes the place of the gzip, and keeps its sidecars.
    fn add_gzip(&mut self, member: &Member, depth: usize, found: &mut Found) -> Result<()> {
        let source = match self.archive(member.source).gunzip()? {
            Gunzipped::Tar(files) => return self.add_all(files, depth, found),
            Gunzipped::File(source) => source,
        };
        let mut sidecars = Vec::new();
        for sidecar in sidecar::all(&Member { source: &source, listing: member.listing }) {
            if archive::without_gz(&sidecar.name) == sidecar.name {
                sidecars.push(sidecar.clone());
            } else if let Gunzipped::File(unpacked) = self.archive(sidecar).gunzip()? {
                sidecars.push(unpacked);
            }
        }
        self.add(&Member { source: &source, listing: &listing(sidecars) }, depth + 1, found)
    }

    fn add_table(&mut self, member: &Member, found: &mut Found) -> Result<()> {
        let source = member.source;
        match xyz::open(source, &mut self.scratch, self.progress) {
            Ok(grid) => found.tables.push(sidecar::complete(grid, member)?),
            Err(cause) if xyz::is_meant_as_grid(source) => {
                found.spoilt_tables.push((source.name.clone(), cause))
            }
            Err(cause) => found.remarks.push(cause),
        }
        self.scratch.discard(&source.path);
        self.progress.check()
    }

    fn add_all(&mut self, files: Vec<Source>, depth: usize, found: &mut Found) -> Result<()> {
        let listing = listing(files);
        self.count(listing.len())?;
        let is_visible = |source: &&Source| {
            !source.name.split('/').any(|part| part.starts_with('.') && part != ".." || part == "__MACOSX")
        };
        let is_needed = |source: &&Source| archive::is_needed(archive::without_gz(&source.name));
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
}
