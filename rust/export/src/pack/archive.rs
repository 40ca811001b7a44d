//! A pack's data file: a header, an index of fixed size, and compressed entries.

use flate2::Compression;
use flate2::write::ZlibEncoder;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

/// The last byte is the format's version.
const MAGIC: &[u8; 16] = b"imagemap-pack\0\0\x01";
/// The usual 6 takes much longer, and saves little.
const LEVEL: u32 = 4;
const INDEX_ENTRY: usize = 8;

pub struct Entry {
    number: u32,
    /// As zlib, which every engine can read.
    compressed: Vec<u8>,
}

impl Entry {
    pub fn new(number: u32, bytes: &[u8]) -> Entry {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(LEVEL));
        let whole = [&number.to_le_bytes(), &(bytes.len() as u32 + 8).to_le_bytes(), bytes].concat();
        Entry {
            number,
            compressed: encoder.write_all(&whole).and_then(|()| encoder.finish()).expect("memory takes it"),
        }
    }

    pub fn bytes(&self) -> u64 {
        self.compressed.len() as u64
    }
}

pub struct Writer {
    file: File,
    index: Vec<[u8; INDEX_ENTRY]>,
}

impl Writer {
    pub fn create(path: &Path, entries: u32) -> io::Result<Writer> {
        let mut file = File::create(path)?;
        file.seek(SeekFrom::Start((MAGIC.len() + entries as usize * INDEX_ENTRY) as u64))?;
        Ok(Writer { file, index: vec![[0; INDEX_ENTRY]; entries as usize] })
    }

    pub fn append(&mut self, entry: &Entry) -> io::Result<()> {
        let start = i32::try_from(self.file.stream_position()?).or(Err(io::ErrorKind::FileTooLarge))?;
        self.index[entry.number as usize] =
            (start as u64 | (entry.compressed.len() as u64) << 32).to_le_bytes();
        self.file.write_all(&entry.compressed)
    }

    /// Returns the file's size.
    pub fn finish(mut self) -> io::Result<u64> {
        let bytes = self.file.stream_position()?;
        self.file.rewind()?;
        self.file.write_all(&[MAGIC, self.index.as_flattened()].concat())?;
        self.file.sync_all().map(|()| bytes)
    }
}
