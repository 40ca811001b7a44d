//! Unpacks zip, tar and gzip files.

use super::damage::{cut_off, damaged, incomplete};
use super::scratch::{MOST_FILES, Scratch, too_large};
use flate2::read::MultiGzDecoder;
use imagemap_base::files::Source;
use imagemap_base::files::unwritable;
use imagemap_base::message::{Message, Result, message};
use imagemap_base::progress::Progress;
use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::PathBuf;
use zip::result::ZipError;

/// Extensions of the documents and shapefiles that come with downloads, and are not worth unpacking.
const NEVER_NEEDED: [&str; 13] =
    ["pdf", "html", "htm", "shp", "shx", "dbf", "aux", "rrd", "ovr", "ige", "rde", "gpkg", "osm"];

const TAR_BLOCK: usize = 512;
/// For a tar entry's long name and attributes, which are held in memory.
const MOST_HEADER_BYTES: u64 = 1 << 20;
const LONGEST_NAME: usize = 4096;
/// The highest compression ratio that Deflate can reach.
const BEST_RATIO: u64 = 1032;

pub fn is_needed(name: &str) -> bool {
    !name.rsplit_once('.').is_some_and(|parts| NEVER_NEEDED.contains(&parts.1.to_lowercase().as_str()))
}

/// Recognises a tar by its first header's checksum, since the oldest format has no magic number.
pub fn is_tar(start: &[u8]) -> bool {
    start.get(..TAR_BLOCK).map(tar::Header::from_byte_slice).is_some_and(|header| {
        let mut summed = header.clone();
        summed.set_cksum();
        header.cksum().is_ok_and(|stated| summed.cksum().is_ok_and(|sum| sum == stated))
    })
}

/// `dem.asc` for `dem.asc.gz`.
pub fn without_gz(name: &str) -> &str {
    name.rsplit_once('.').filter(|parts| parts.1.eq_ignore_ascii_case("gz")).map_or(name, |parts| parts.0)
}

fn has_extension(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|parts| parts.1.chars().all(char::is_alphabetic))
}

fn entry_name(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace('\\', "/").trim_start_matches("./").into()
}

/// What a gzip file holds.
pub enum Gunzipped {
    Tar(Vec<Source>),
    File(Source),
}

/// A reader that stops at a limit of bytes.
struct Rationed<'a, R> {
    reader: R,
    allowance: &'a Cell<u64>,
    has_ended: &'a Cell<bool>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.has_ended.set(count == 0 && !buffer.is_empty());
        self.allowance.set(self.allowance.get().checked_sub(count as u64).ok_or(io::ErrorKind::InvalidData)?);
        Ok(count)
    }
}

/// One packed file.
pub struct Archive<'a> {
    pub source: &'a Source,
    pub scratch: &'a mut Scratch,
    pub progress: &'a Progress,
}

impl Archive<'_> {
    fn open(&self) -> Result<File> {
        File::open(&self.source.path).map_err(|error| damaged(&self.source.name, error))
    }

    /// Returns how many bytes there were.
    fn copy(&self, mut from: impl Read, mut into: impl Write) -> Result<u64> {
        let (mut buffer, mut length) = (vec![0; 1 << 16], 0);
        loop {
            self.progress.check()?;
            let count = from.read(&mut buffer).map_err(|error| damaged(&self.source.name, error))?;
            if count == 0 {
                return Ok(length);
            }
            into.write_all(&buffer[..count])
                .map_err(|error| unwritable(self.scratch.folder.path(), error))?;
            length += count as u64;
        }
    }

    fn extract(&self, from: impl Read) -> Result<(PathBuf, u64)> {
        let (file, path) = self.scratch.new_file()?;
        Ok((path, self.copy(from, file)?))
    }

    fn unzippable(&self, error: ZipError) -> Message {
        let cause = match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => message!("it has a password"),
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
                message!("it is an unusual kind of zip")
            }
            _ => {
                return message!(
                    "@1 cannot be unpacked, because it is damaged or its download was cut off. Download or copy it again.",
                    self.source.name
                );
            }
        };
        message!(
            "@1 cannot be unpacked (@2). Unpack it yourself, and give the folder.",
            self.source.name,
            cause
        )
    }

    pub fn unzip(self) -> Result<Vec<Source>> {
        let (archive_name, mut wanted) = (&self.source.name, Vec::new());
        let mut archive =
            zip::ZipArchive::new(BufReader::new(self.open()?)).map_err(|error| self.unzippable(error))?;
        if archive.len() > MOST_FILES {
            return Err(too_large(archive_name));
        }
        for number in 0..archive.len() {
            let entry = archive.by_index_raw(number).map_err(|error| self.unzippable(error))?;
            let name = entry_name(entry.name_raw());
            if entry.is_file() && is_needed(&name) {
                if !zip::SUPPORTED_COMPRESSION_METHODS.contains(&entry.compression()) {
                    return Err(self.unzippable(ZipError::UnsupportedArchive("")));
                }
                self.scratch.reserve(entry.size(), archive_name)?;
                wanted.push((number, entry.size(), name));
            }
        }
        let unpack = |(number, size, name): (usize, u64, String)| {
            let entry = archive.by_index(number).map_err(|error| self.unzippable(error))?;
            // One byte more than it claims is asked for, so that its checksum is checked at its end.
            match self.extract(entry.take(size + 1))? {
                (path, length) if length == size => Ok(Source { path, name }),
                _ => {
                    Err(incomplete(archive_name, message!("a file in it is not of the size that it claims")))
                }
            }
        };
        wanted.into_iter().map(unpack).collect()
    }

    pub fn untar(self) -> Result<Vec<Source>> {
        let file = BufReader::new(self.open()?);
        self.untar_from(file)
    }

    fn untar_from(self, reader: impl Read) -> Result<Vec<Source>> {
        let (archive_name, mut files) = (&self.source.name, Vec::new());
        let (allowance, has_ended) = (&Cell::new(MOST_HEADER_BYTES), &Cell::new(false));
        let broken =
            |error| if has_ended.get() { cut_off(archive_name) } else { damaged(archive_name, error) };
        let mut archive = tar::Archive::new(Rationed { reader, allowance, has_ended });
        for (number, entry) in archive.entries().map_err(broken)?.enumerate() {
            let entry = entry.map_err(broken)?;
            let (name, size, kind) =
                (entry_name(&entry.path_bytes()), entry.size(), entry.header().entry_type());
            if number >= MOST_FILES {
                return Err(too_large(archive_name));
            }
            if name.len() > LONGEST_NAME {
                return Err(broken(io::ErrorKind::InvalidData.into()));
            }
            // Even an entry that is not needed has to be read through.
            self.scratch.reserve(size, archive_name)?;
            allowance.set(size + MOST_HEADER_BYTES);
            if (kind.is_file() || kind.is_gnu_sparse()) && is_needed(&name) {
                files.push(Source { path: self.extract(entry)?.0, name });
            } else {
                self.copy(entry, io::sink())?;
            }
            allowance.set(MOST_HEADER_BYTES);
        }
        // A whole tar ends with empty blocks, and gzip's checksum comes after those.
        if has_ended.get() {
            return Err(cut_off(archive_name));
        }
        self.copy(archive.into_inner().reader.take(MOST_HEADER_BYTES), io::sink())?;
        Ok(files)
    }

    pub fn gunzip(self) -> Result<Gunzipped> {
        let (archive_name, room) = (&self.source.name, self.scratch.room);
        let (mut unpacked, mut start) = (MultiGzDecoder::new(self.open()?), Vec::new());
        self.copy((&mut unpacked).take(TAR_BLOCK as u64), &mut start)?;
        if is_tar(&start) {
            return self.untar_from(start.chain(unpacked)).map(Gunzipped::Tar);
        }
        // Gzip does not state its size, so a file that might be too large is measured before it fills the disk.
        let might_overflow =
            self.source.path.metadata().is_ok_and(|metadata| metadata.len() > room / BEST_RATIO);
        if might_overflow && self.copy(MultiGzDecoder::new(self.open()?).take(room + 1), io::sink())? > room {
            return Err(too_large(archive_name));
        }
        // A browser may have saved it as "download.gz", or as "N45E006.hgt(1).gz".
        let stored = unpacked.header().and_then(|header| header.filename()).map(entry_name);
        let name = without_gz(archive_name);
        let name =
            stored.filter(|stored| !has_extension(name) && has_extension(stored)).unwrap_or(name.into());
        let (path, length) = self.extract(start.chain(unpacked).take(room + 1))?;
        self.scratch.reserve(length, archive_name)?;
        Ok(Gunzipped::File(Source { path, name }))
    }
}
