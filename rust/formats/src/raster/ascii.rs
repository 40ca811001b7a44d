//! ESRI ASCII grids. Text cannot be read by windows, so it is first copied as bare numbers.

use super::header::Header;
use super::raw::RawCells;
use super::{Coding, Grid, damaged, sidecar, text};
use crate::decode::NumberType;
use imagemap_base::files::Source;
use imagemap_base::files::unwritable;
use imagemap_base::message::{Result, message};
use imagemap_base::progress::Progress;
use std::fs::File;
use std::io::{BufRead, BufWriter, Read, Write};
use std::path::PathBuf;

const KEYS: [&str; 13] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "xllcentre",
    "yllcentre",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
    "nodata",
];
/// A longer line is read in pieces.
const PIECE_BYTES: usize = 1 << 20;
/// Numbers beyond those that the header promises are counted up to this, for the refusal to say how many there are.
const MOST_SURPLUS: u64 = 10_000_000;

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ';' | '"' | '|')
}

fn words(text: &str, commas_separate: bool) -> impl Iterator<Item = &str> {
    text.split(move |letter| is_separator(letter) || commas_separate && letter == ',')
        .filter(|word| !word.is_empty())
}

/// A header line's key, and its value without the empty cells that a spreadsheet adds.
fn field(line: &str) -> Option<(String, String)> {
    let is_padding = |letter| is_separator(letter) || matches!(letter, ',' | '=' | ':');
    let (key, value) = line.trim_matches(is_padding).split_once(is_padding)?;
    Some((key.to_lowercase(), value.trim_matches(is_padding).into()))
        .filter(|field| KEYS.contains(&field.0.as_str()))
}

/// What a comma in the rows is.
#[derive(Clone, Copy, PartialEq)]
enum Comma {
    Separator,
    /// The header's own numbers have decimal points, so `1,234` might also be over a thousand.
    Doubtful,
    Decimal,
}

fn comma_in(row: &str, header: &Header, width: u64) -> Comma {
    let is_list = |word: &str| word.matches(',').count() > 1 || word.ends_with(',') || word.starts_with(',');
    if words(row, false).any(is_list) && (words(row, false).count() == 1 || row.contains(", "))
        || words(row, false).count() == 1 && width > 1
    {
        Comma::Separator
    } else if header.fields.values().any(|value| value.contains(',')) {
        Comma::Decimal
    } else {
        Comma::Doubtful
    }
}

fn value(word: &str, comma: Comma) -> Option<f32> {
    let may_be_thousands =
        |(whole, part): (&str, &str)| part.len() == 3 && whole.trim_start_matches('-') != "0";
    word.parse().ok().or_else(|| match word {
        "null" | "NULL" | "NA" | "*" => Some(f32::NAN),
        _ if comma == Comma::Doubtful && word.split_once(',').is_some_and(may_be_thousands) => None,
        _ => sidecar::number(word).map(|number| number as f32),
    })
}

/// How many bytes of a piece of a long line to take, so that no number is cut in two. Numbers may have commas.
fn whole_words(piece: &[u8]) -> usize {
    let last =
        |is_end: fn(char) -> bool| piece.iter().rposition(|&byte| byte.is_ascii() && is_end(byte.into()));
    last(is_separator).or_else(|| last(|letter| letter == ',')).map_or(piece.len(), |end| end + 1)
}

pub fn open(source: &Source, (copy, path): (File, PathBuf), progress: &Progress) -> Result<Grid> {
    let name = &source.name;
    let mut text = text::open(source)?;
    let (mut header, mut copy) = (Header { name, fields: Default::default() }, BufWriter::new(copy));
    let (mut bytes, mut line_number, mut count, mut comma) = (Vec::new(), 0, 0, None);
    let mut most = u64::MAX;
    loop {
        let room = (PIECE_BYTES - bytes.len()) as u64;
        (&mut text).take(room).read_until(b'\n', &mut bytes).map_err(|error| damaged(name, error))?;
        if bytes.is_empty() {
            break;
        }
        progress.check()?;
        let goes_on = bytes.len() == PIECE_BYTES && !bytes.ends_with(b"\n");
        let length = if goes_on { whole_words(&bytes) } else { bytes.len() };
        let piece = String::from_utf8_lossy(&bytes[..length]);
        let lines = if goes_on { &piece } else { piece.trim_end_matches(['\r', '\n']) };
        for line in lines.split('\r') {
            line_number += 1;
            let Some(first) = words(line, true).next() else { continue };
            if comma.is_none() {
                if let Some((key, value)) = field(line) {
                    header.fields.insert(key, value);
                    continue;
                }
                // A title, or a key that does not matter.
                if header.fields.is_empty()
                    || value(first, Comma::Separator).is_none()
                        && first.starts_with(|letter: char| letter.is_alphabetic() || letter == '#')
                {
                    continue;
                }
                let size @ (width, height) = header.esri_size()?;
                Grid::checked_size(name, size)?;
                (comma, most) = (Some(comma_in(line, &header, width)), width * height + MOST_SURPLUS);
            }
            let comma = comma.unwrap_or(Comma::Decimal);
            for word in words(line.trim_end_matches('\x1a'), comma == Comma::Separator) {
                let number = value(word, comma).ok_or_else(|| {
                    message!(
                        "Line @1 of @2 has \"@3\" where a number should be. Write numbers as 1234.5, with spaces between them.",
                        line_number,
                        name,
                        word
                    )
                })?;
                copy.write_all(&number.to_le_bytes()).map_err(|error| unwritable(&path, error))?;
                count += 1;
            }
        }
        if count > most {
            return Err(message!(
                "@1 has far more numbers than its header says. Correct it, or download it again.",
                name
            ));
        }
        line_number -= u64::from(goes_on);
        bytes.drain(..length);
    }
    copy.flush().map_err(|error| unwritable(&path, error))?;
    let (size, placement) = (header.esri_size()?, header.esri_placement()?);
    if Some(count) != size.0.checked_mul(size.1) {
        return Err(message!(
            "@1 has @2 numbers, but its header says @3 columns and @4 rows. Correct it, or download it again.",
            name,
            count,
            size.0,
            size.1
        ));
    }
    let cells =
        RawCells { path, sample: NumberType::F32, is_big_endian: false, start: 0, row_bytes: size.0 * 4 };
    Ok(Grid {
        coding: Coding { nodata: header.esri_nodata()?, ..Coding::default() },
        ..cells.into_grid(name, size, placement)?
    })
}
