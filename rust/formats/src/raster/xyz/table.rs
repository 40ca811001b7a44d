//! Finds from the start of a file how its lines are laid out: the separator, the header and the columns.

use super::names;
use super::numbers::{Notation, is_number};
use imagemap_base::message::{Result, message};
use std::collections::BTreeMap;

/// A space stands for any run of spaces and tabs. The first separator wins a tie.
const SEPARATORS: [u8; 5] = [b';', b'|', b'\t', b' ', b','];
/// The highest plausible elevation in metres, which shows that the comma in `50,250` is decimal.
const HIGHEST: f64 = 10_000.0;
const SPREADSHEET_ERRORS: [&str; 8] =
    ["#DIV/0!", "#N/A", "#NV", "#NAME?", "#NUM!", "#REF!", "#VALUE!", "#WERT!"];

pub struct Table {
    separator: u8,
    /// The columns of X, Y and Z.
    columns: [usize; 3],
    pub notation: Notation,
    /// Metres in a unit of Z.
    pub unit: Option<f64>,
    /// The header line, which is repeated in files that have been joined.
    pub header: Option<String>,
    /// X and Y of the first point.
    first: [Option<f64>; 2],
    /// With more cells than this, a line has commas in its numbers.
    most_cells: usize,
}

/// The cells of a line, without their quotes.
struct Cells<'a> {
    rest: Option<&'a str>,
    separator: u8,
}

impl<'a> Iterator for Cells<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let (mut rest, is_spaced) = (self.rest?, self.separator == b' ');
        if is_spaced {
            rest = Some(rest.trim_ascii_start()).filter(|rest| !rest.is_empty())?;
        }
        let mut is_quoted = false;
        let end = rest.bytes().position(|byte| {
            is_quoted ^= byte == b'"';
            (byte == self.separator || is_spaced && byte == b'\t') && !is_quoted
        });
        self.rest = end.map(|end| &rest[end + 1..]);
        let cell = &rest[..end.unwrap_or(rest.len())];
        Some(match cell.as_bytes() {
            [b'0'..=b'9', .., b'0'..=b'9'] => cell,
            _ => cell.trim_matches(is_padding),
        })
    }
}

fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '"' | '\'' | '\x1a' | '\u{feff}' | '\u{200b}')
}

fn cells(line: &str, separator: u8) -> Cells<'_> {
    Cells { rest: Some(line), separator }
}

/// Whether a line is empty, a horizontal rule or a comment.
pub fn is_blank(line: &str) -> bool {
    let rest = line.trim_start_matches(|letter| is_padding(letter) || ",;|".contains(letter));
    let is_comment = rest.starts_with(['#', '%', '!']) || rest.starts_with("//");
    is_comment && !SPREADSHEET_ERRORS.iter().any(|error| rest.starts_with(error))
        || !rest.contains(char::is_alphanumeric)
}

/// The number of cells in a line, without the empty ones that a spreadsheet adds.
fn width(line: &str, separator: u8) -> usize {
    cells(line, separator).enumerate().filter(|cell| !cell.1.is_empty()).last().map_or(0, |cell| cell.0 + 1)
}

/// The columns that hold numbers. It stops after a few more than three.
fn numeric_columns(line: &str, separator: u8) -> Vec<usize> {
    cells(line, separator)
        .take(64)
        .enumerate()
        .filter(|cell| is_number(cell.1))
        .map(|cell| cell.0)
        .take(8)
        .collect()
}

/// The lines that have numbers where most lines do.
pub struct Rows<'a> {
    separator: u8,
    numeric: Vec<usize>,
    /// Each line with its index in the file.
    lines: Vec<(usize, &'a str)>,
}

impl<'a> Rows<'a> {
    pub fn among(lines: &'a [String]) -> Option<Rows<'a>> {
        let with = |separator: u8| {
            let mut kinds = BTreeMap::<_, Vec<_>>::new();
            for (place, line) in lines.iter().enumerate().filter(|line| !is_blank(line.1)) {
                kinds.entry(numeric_columns(line, separator)).or_default().push((place, line.as_str()));
            }
            let kinds = kinds.into_iter().filter(|kind| kind.0.len() >= 3);
            kinds.max_by_key(|kind| kind.1.len()).map(|(numeric, lines)| Rows { separator, numeric, lines })
        };
        SEPARATORS.into_iter().rev().filter_map(with).max_by_key(|rows| rows.lines.len())
    }

    pub fn count(&self) -> usize {
        self.lines.len()
    }

    pub fn width(&self) -> usize {
        width(self.lines[0].1, self.separator)
    }

    pub fn has_only_numbers(&self) -> bool {
        self.numeric.len() == self.width()
    }

    /// Whether its first numbers only count the lines.
    fn is_numbered(&self) -> bool {
        let number = |line| cells(line, self.separator).nth(self.numeric[0])?.parse::<usize>().ok();
        let numbers: Option<Vec<_>> = self.lines.iter().map(|line| number(line.1)).collect();
        self.numeric.len() > 3
            && numbers.is_some_and(|numbers| {
                numbers[0] <= self.lines[0].0 + 1
                    && numbers.is_sorted_by(|one, next| next.checked_sub(*one) == Some(1))
            })
    }

    /// A name for each column, in lower case, if the line is a header.
    fn names(&self, line: &str) -> Option<Vec<String>> {
        let line = line
            .trim_start_matches(['#', '%', '!', '/'])
            .to_lowercase()
            .replace(" (", "(")
            .replace(" [", "[");
        let split = |separator: u8| {
            let mut names: Vec<_> =
                cells(&line, separator).take(width(&line, separator)).map(String::from).collect();
            // R leaves the column of row numbers unnamed.
            if names.len() + 1 == self.width() && self.is_numbered() {
                names.insert(0, String::new());
            }
            let named = names::columns(&names);
            let fits = named.iter().flatten().all(|column| {
                self.numeric.contains(column) || *column > self.numeric[2] && *column < self.width()
            });
            let is_whole =
                names.len() >= 3 && (named[..2].iter().all(Option::is_some) || names.len() == self.width());
            (fits && is_whole && named != [None; 3] && !names.iter().any(|name| is_number(name)))
                .then_some(names)
        };
        [self.separator].into_iter().chain(SEPARATORS).find_map(split)
    }
}

impl Table {
    /// Works out the layout from the first lines of the named file.
    pub fn new(name: &str, lines: &[String], rows: &Rows) -> Result<Table> {
        let above = lines[..rows.lines[0].0].iter().enumerate().rev();
        let header = above.filter_map(|(place, line)| Some((place, rows.names(line)?))).next();
        let names = header.as_ref().map_or(&[][..], |header| &header.1);
        let named = names::columns(names);
        let others = rows.numeric.iter().copied().skip(rows.is_numbered().into());
        let mut others = others.filter(|&column| !named.contains(&Some(column)));
        let columns = named.map(|named| named.or_else(|| others.next()).unwrap_or(usize::MAX));
        let height = names.get(columns[2]).map_or("", String::as_str);
        if let Some((place, _)) = &header
            && (columns.contains(&usize::MAX)
                || named[2].is_none() && (others.next().is_some() || names::is_depth(height)))
        {
            return Err(message!(
                "The header on line @1 of @2 does not say which column has the heights. Name the columns x, y and z, with z counted upward.",
                place + 1,
                name
            ));
        }
        let mut table = Table {
            separator: rows.separator,
            columns,
            notation: Notation::default(),
            unit: names::unit(height),
            header: header.as_ref().map(|header| lines[header.0].clone()),
            first: [None; 2],
            most_cells: match (rows.separator, &header) {
                (b',', Some(header)) => header.1.len(),
                (b',', None) if rows.width() == 3 => 3,
                _ => usize::MAX,
            },
        };
        for (_, line) in &rows.lines {
            for (cell, most) in table.cells(line).into_iter().zip([f64::MAX, f64::MAX, HIGHEST]) {
                table.notation.learn(cell.unwrap_or_default(), most);
            }
        }
        let [x, y, _] = table.cells(rows.lines[0].1).map(|cell| table.notation.number(cell?));
        Ok(Table { first: [x, y], ..table })
    }

    /// Whether an X or a Y is close to the first point's, which the numbers in a title are not.
    pub fn is_near_first(&self, place: [Option<f64>; 2]) -> bool {
        let mut pairs = place.into_iter().zip(self.first).filter_map(|(value, first)| value.zip(first));
        pairs.any(|(value, first)| (value - first).abs() <= first.abs() / 1000.0)
    }

    /// X, Y and Z, as far as the line has them.
    pub fn cells<'a>(&self, line: &'a str) -> [Option<&'a str>; 3] {
        let (mut found, [x, y, z]) = ([None; 3], self.columns);
        for (column, cell) in (0..=x.max(y).max(z)).zip(cells(line, self.separator)) {
            if let Some(axis) = self.columns.iter().position(|&known| known == column) {
                found[axis] = Some(cell);
            }
        }
        found
    }

    /// Whether a number has been split at its comma.
    pub fn is_too_wide(&self, line: &str) -> bool {
        self.most_cells < usize::MAX
            && line.bytes().filter(|&byte| byte == b',').count() >= self.most_cells
            && cells(line, self.separator).nth(self.most_cells).is_some_and(is_number)
    }
}
