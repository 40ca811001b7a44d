//! Reads the points of a file, and names any line that is not a point.

use super::numbers::{is_no_data, is_number};
use super::table::{Table, is_blank};
use crate::raster::damage::damaged;
use crate::raster::text::{self, Lines};
use imagemap_base::files::Source;
use imagemap_base::message::{Message, Result, message};

#[derive(Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    /// NaN is no-data.
    pub z: f32,
    pub line: u32,
}

impl Point {
    pub const BYTES: usize = 24;

    pub fn to_bytes(self) -> [u8; Point::BYTES] {
        let mut bytes = [0; Point::BYTES];
        bytes[..8].copy_from_slice(&self.x.to_le_bytes());
        bytes[8..16].copy_from_slice(&self.y.to_le_bytes());
        bytes[16..20].copy_from_slice(&self.z.to_le_bytes());
        bytes[20..].copy_from_slice(&self.line.to_le_bytes());
        bytes
    }

    pub fn from_bytes(bytes: &[u8; Point::BYTES]) -> Point {
        let (long, short) = (bytes.as_chunks().0, bytes.as_chunks().0);
        Point {
            x: f64::from_le_bytes(long[0]),
            y: f64::from_le_bytes(long[1]),
            z: f32::from_le_bytes(short[4]),
            line: u32::from_le_bytes(short[5]),
        }
    }
}

fn no_number(name: &str, line: u32, cell: &str) -> Message {
    let cell: String = cell.chars().take(40).collect();
    if cell.is_empty() {
        message!(
            "Line @1 of @2 does not have all of X, Y and Z. Correct it, or download the file again.",
            line,
            name
        )
    } else if is_number(&cell) {
        message!(
            "Line @1 of @2 has \"@3\", which could have thousands or decimals. Write numbers as 1234.5.",
            line,
            name,
            cell
        )
    } else {
        message!(
            "Line @1 of @2 has \"@3\" where a number should be. Write numbers as 1234.5.",
            line,
            name,
            cell
        )
    }
}

pub fn read(source: &Source, table: &Table, mut take: impl FnMut(Point) -> Result<()>) -> Result<()> {
    let (name, mut lines) = (&source.name, Lines::new(text::open(source)?));
    // Words after a point are a footer, unless another point follows.
    let (mut line, mut has_begun, mut interruption) = (0u32, false, None);
    while let Some((text, is_ended)) = lines.read().map_err(|error| damaged(name, error))? {
        line = line.saturating_add(1);
        let cells = table.cells(text);
        let ([x, y, z], cell) =
            (cells.map(|cell| table.notation.number(cell?)), |axis: usize| cells[axis].unwrap_or_default());
        let (Some(x), Some(y)) = (x, y) else {
            if is_blank(text) || table.header.as_deref() == Some(text) {
                continue;
            }
            let refusal = || no_number(name, line, cell(x.is_some().into()));
            let numbers = (0..3).filter(|&axis| is_number(cell(axis))).count();
            let is_point = numbers == 3 || numbers == 2 && (has_begun || table.is_near_first([x, y]));
            if is_point || has_begun && !text.contains(char::is_alphabetic) {
                return Err(refusal());
            }
            interruption = interruption.or_else(|| has_begun.then(refusal));
            continue;
        };
        // A file may start with its size.
        if !has_begun && cells[2].is_none()
            || !text.starts_with(|letter: char| letter.is_ascii_digit()) && is_blank(text)
        {
            continue;
        }
        if let Some(refusal) = interruption {
            return Err(refusal);
        }
        if z.is_none() && (!is_no_data(cell(2)) || cells[2].is_none() && !is_ended) {
            return Err(no_number(name, line, cell(2)));
        }
        if table.is_too_wide(text) {
            return Err(message!(
                "Line @1 of @2 has too many commas, so some may be inside its numbers. Write numbers as 1234.5, or put semicolons between them.",
                line,
                name
            ));
        }
        has_begun = true;
        take(Point { x, y, z: z.map_or(f32::NAN, |z| z as f32), line })?;
    }
    Ok(())
}
