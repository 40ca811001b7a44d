//! Reads a text file of any size, line by line.

use super::damage::damaged;
use encoding_rs_io::DecodeReaderBytesBuilder;
use imagemap_base::files::Source;
use imagemap_base::message::Result;
use std::fs::File;
use std::io::{BufRead, BufReader};

/// Opens a text file, and converts it to UTF-8.
pub fn open(source: &Source) -> Result<impl BufRead + use<>> {
    let file = File::open(&source.path).map_err(|error| damaged(&source.name, error))?;
    let text =
        DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(file);
    Ok(BufReader::with_capacity(1 << 16, text))
}

/// Reads lines with any system's endings. A line that is too long for a table comes in pieces.
pub struct Lines<R> {
    text: R,
    line: Vec<u8>,
    follows_return: bool,
}

const LONGEST_LINE: usize = 1 << 16;

impl<R: BufRead> Lines<R> {
    pub fn new(text: R) -> Lines<R> {
        Lines { text, line: Vec::new(), follows_return: false }
    }

    /// The next line, and whether it has an ending.
    pub fn read(&mut self) -> std::io::Result<Option<(&str, bool)>> {
        self.line.clear();
        let is_ended = loop {
            let bytes = self.text.fill_buf()?;
            if std::mem::take(&mut self.follows_return) && bytes.starts_with(b"\n") {
                self.text.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', bytes);
            let length = end.unwrap_or(bytes.len());
            self.line.extend_from_slice(&bytes[..length]);
            self.follows_return = bytes.get(length) == Some(&b'\r');
            self.text.consume(length + usize::from(end.is_some()));
            if end.is_some() || length == 0 || self.line.len() > LONGEST_LINE {
                break end.is_some();
            }
        };
        let line = str::from_utf8(&self.line).unwrap_or("\u{fffd}");
        Ok((is_ended || !line.is_empty()).then_some((line, is_ended)))
    }
}
