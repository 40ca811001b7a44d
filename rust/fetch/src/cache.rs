//! Reads parts of remote files, and keeps them, so that a fetch that was cut off can resume.

use super::Services;
use super::http::{Http, Tried, Trouble, header};
use imagemap_base::files::unwritable;
use imagemap_base::message::{Message, Result, message};
use imagemap_base::progress::Progress;
use reqwest::StatusCode;
use reqwest::blocking::Response;
use reqwest::header::{CONTENT_RANGE, ETAG, LAST_MODIFIED};
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::{NamedTempFile, TempDir};

/// Small reads, which are mostly of a header, are rounded to this.
const PAGE: u64 = 16 << 10;
/// The limit for a file that is downloaded whole: twice the largest tile of any service.
const LARGEST_WHOLE: u64 = 1 << 30;
/// The limit for a file that is read into memory. A web tile has under one megabyte.
const LARGEST_SMALL: u64 = 8 << 20;
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 3600);
const WHOLE: &str = "whole";

pub struct Downloads<'a> {
    pub http: Http<'a>,
    pub services: &'a Services,
    folder: PathBuf,
    /// Holds the parts that are still downloading.
    unfinished: TempDir,
}

/// One version of a remote file.
pub struct Remote {
    address: String,
    pub length: u64,
    /// Its ETag or date.
    version: String,
    /// Where its parts are kept.
    folder: PathBuf,
}

/// Removes downloads that are too old to resume from.
pub fn prune(cache: &Path) {
    let is_old = |entry: &fs::DirEntry| {
        entry
            .metadata()
            .and_then(|metadata| metadata.modified())
            .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_FOR))
    };
    fs::read_dir(cache)
        .into_iter()
        .flatten()
        .flatten()
        .filter(is_old)
        .for_each(|entry| _ = fs::remove_dir_all(entry.path()));
}

fn version(response: &Response) -> String {
    header(response, ETAG).or(header(response, LAST_MODIFIED)).unwrap_or_default().into()
}

/// The bytes that a partial answer holds, and the whole file's length.
fn content_range(response: &Response) -> Option<(Range<u64>, u64)> {
    let (first, rest) = header(response, CONTENT_RANGE)
        .filter(|_| response.status() == 206)?
        .strip_prefix("bytes ")?
        .split_once('-')?;
    let (last, length) = rest.split_once('/')?;
    Some((first.parse().ok()?..last.parse::<u64>().ok()?.checked_add(1)?, length.parse().ok()?))
}

/// Services and proxies send their errors as XML or as web pages, also with a status of success.
fn require_tiff(start: &[u8]) -> Tried<()> {
    if matches!(start, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..]) {
        return Ok(());
    }
    let text = String::from_utf8_lossy(start);
    let outside_tags = text.split('<').map(|piece| piece.split_once('>').map_or(piece, |parts| parts.1));
    let words: Vec<_> = outside_tags.flat_map(str::split_whitespace).take(25).collect();
    let cause =
        message!("it sends no map data, but: @1", words.join(" ").chars().take(160).collect::<String>());
    // A coverage service refuses a request with an exception report.
    Err(if text.contains("ExceptionReport") {
        Trouble::Refused(cause)
    } else {
        Trouble::Passing(cause, None)
    })
}

fn part_name(bytes: &Range<u64>) -> String {
    format!("{}-{}", bytes.start, bytes.end)
}

fn cut_short() -> Trouble {
    Trouble::Passing(message!("it sends less than it should"), None)
}

fn unkept(error: impl std::fmt::Display) -> Message {
    message!("the download cannot be kept: @1", error)
}

impl<'a> Downloads<'a> {
    pub fn new(folder: &Path, services: &'a Services, progress: &'a Progress) -> Result<Downloads<'a>> {
        prune(folder);
        fs::create_dir_all(folder).map_err(|error| unwritable(folder, error))?;
        let unfinished = progress.temporaries.folder_in(folder)?;
        Ok(Downloads { http: Http::new(services, progress)?, services, folder: folder.into(), unfinished })
    }

    /// Stores a part atomically.
    fn keep(
        &self,
        folder: &Path,
        name: &str,
        fill: impl FnOnce(&mut NamedTempFile) -> Tried<()>,
    ) -> Tried<()> {
        let lasting = |error: std::io::Error| Trouble::Lasting(unkept(error));
        let mut file = NamedTempFile::new_in(&self.unfinished).map_err(lasting)?;
        fill(&mut file)?;
        let persist = || fs::create_dir_all(folder).and_then(|()| Ok(file.persist(folder.join(name))?));
        let kept = self.http.progress.temporaries.unbroken(|| persist().map_err(unkept));
        kept.map(drop).map_err(Trouble::Lasting)
    }

    fn folder_for(&self, identity: impl Hash) -> PathBuf {
        let mut hasher = DefaultHasher::new();
        identity.hash(&mut hasher);
        self.folder.join(format!("{:016x}", hasher.finish()))
    }

    fn start_of(&self, response: &mut Response) -> Tried<Vec<u8>> {
        let mut start = Vec::new();
        self.http.receive(response, PAGE, &mut start)?;
        require_tiff(&start).map(|()| start)
    }

    /// Always downloads the file's start, which tells whether the cached parts are still of the same version.
    pub fn open(&self, address: &str) -> Result<Option<Remote>> {
        let take = |mut response: Response| {
            let (range, version, stated) =
                (content_range(&response), version(&response), response.content_length());
            let start = self.start_of(&mut response)?;
            let length = range.as_ref().map(|range| range.1).or(stated);
            let folder = self.folder_for((address, length, &version, &start));
            match range {
                Some((bytes, length))
                    if bytes == (0..PAGE.min(length)) && start.len() as u64 == bytes.end =>
                {
                    self.keep(&folder, &part_name(&bytes), |file| {
                        file.write_all(&start).map_err(|error| Trouble::Lasting(unkept(error)))
                    })?
                }
                Some(_) => return Err(cut_short()),
                None => self.keep_whole(&folder, &start, response)?,
            }
            let length = length.or_else(|| Some(folder.join(WHOLE).metadata().ok()?.len())).unwrap_or(0);
            Ok(Remote { address: address.into(), length, version, folder })
        };
        self.http.get(address, Some(0..PAGE), take).map_err(Trouble::cause)
    }

    /// Stores the whole file, for a server that ignores Range.
    fn keep_whole(&self, folder: &Path, start: &[u8], rest: Response) -> Tried<()> {
        if folder.join(WHOLE).exists() {
            return Ok(());
        }
        self.keep(folder, WHOLE, |file| {
            file.write_all(start).map_err(|error| Trouble::Lasting(unkept(error)))?;
            match rest.content_length() < Some(LARGEST_WHOLE)
                && self.http.receive(rest, LARGEST_WHOLE, file)? < LARGEST_WHOLE
            {
                true => Ok(()),
                false => {
                    Err(Trouble::Lasting(message!("it sends only whole files, and this one is over 1 GB")))
                }
            }
        })
    }

    /// Downloads a response that the server generates for each request.
    pub fn open_whole(&self, address: &str) -> Tried<Option<Remote>> {
        let folder = self.folder_for(address);
        let take =
            |mut response: Response| self.keep_whole(&folder, &self.start_of(&mut response)?, response);
        if !folder.join(WHOLE).exists() && self.http.get(address, None, take)?.is_none() {
            return Ok(None);
        }
        let length = folder.join(WHOLE).metadata().map_err(|error| Trouble::Lasting(unkept(error)))?.len();
        Ok(Some(Remote { address: address.into(), length, version: String::new(), folder }))
    }

    /// Downloads a small file, and keeps it if it can be decoded. `None` if there is no such file.
    pub fn small<T>(&self, address: &str, decode: impl Fn(&[u8]) -> Option<T>) -> Result<Option<T>> {
        let folder = self.folder_for(address);
        if let Some(kept) = fs::read(folder.join(WHOLE)).ok().and_then(|bytes| decode(&bytes)) {
            return Ok(Some(kept));
        }
        let take = |response: Response| {
            if response.status() == StatusCode::NO_CONTENT {
                return Ok(None);
            }
            let mut bytes = Vec::new();
            self.http.receive(response, LARGEST_SMALL, &mut bytes)?;
            let decoded =
                decode(&bytes).ok_or_else(|| Trouble::Passing(message!("it sends no map data"), None))?;
            self.keep(&folder, WHOLE, |file| {
                file.write_all(&bytes).map_err(|error| Trouble::Lasting(unkept(error)))
            })?;
            Ok(Some(decoded))
        };
        Ok(self.http.get(address, None, take).map_err(Trouble::cause)?.flatten())
    }

    /// Gets a part that `Remote::read_kept` has asked for.
    pub fn download(&self, remote: &Remote, bytes: Range<u64>) -> Result<()> {
        let take = |mut response: Response| match content_range(&response) {
            _ if response.status() == 200 => {
                self.keep_whole(&remote.folder, &self.start_of(&mut response)?, response)
            }
            Some((_, length)) if length != remote.length || version(&response) != remote.version => {
                Err(Trouble::Lasting(message!("its file has changed meanwhile")))
            }
            Some((sent, _)) if sent == bytes => self.keep(&remote.folder, &part_name(&bytes), |file| {
                let wanted = bytes.end - bytes.start;
                (self.http.receive(response, wanted, file)? == wanted).then_some(()).ok_or_else(cut_short)
            }),
            _ => Err(cut_short()),
        };
        self.http
            .get(&remote.address, Some(bytes.clone()), take)
            .map_err(Trouble::cause)?
            .ok_or_else(|| message!("its file has changed meanwhile"))
    }
}

impl Remote {
    /// Drops the cached parts, after they have turned out to be damaged.
    pub fn forget(&self) {
        let _ = fs::remove_dir_all(&self.folder);
    }

    /// Reads from the cache. The error is the range that has to be downloaded first.
    pub fn read_kept(&self, wanted: Range<u64>) -> std::result::Result<Vec<u8>, Range<u64>> {
        let read = |name: &str, bytes: Range<u64>| {
            let (mut file, mut buffer) =
                (File::open(self.folder.join(name)).ok()?, vec![0; (bytes.end - bytes.start) as usize]);
            file.seek(SeekFrom::Start(bytes.start))
                .and_then(|_| file.read_exact(&mut buffer))
                .ok()
                .map(|()| buffer)
        };
        if let Some(bytes) = read(WHOLE, wanted.clone()) {
            return Ok(bytes);
        }
        let pages = (wanted.start / PAGE..wanted.end.div_ceil(PAGE))
            .map(|page| page * PAGE..self.length.min((page + 1) * PAGE));
        let parts: Vec<_> =
            if wanted.end - wanted.start > PAGE { vec![wanted.clone()] } else { pages.collect() };
        let shared = |part: Range<u64>| {
            let bytes = wanted.start.max(part.start) - part.start..wanted.end.min(part.end) - part.start;
            read(&part_name(&part), bytes).ok_or(part)
        };
        Ok(parts.into_iter().map(shared).collect::<std::result::Result<Vec<_>, _>>()?.concat())
    }
}
