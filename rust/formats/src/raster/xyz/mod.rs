//! Text with a line of X, Y and Z for the centre of each cell. It is copied as bare numbers, to be read by windows.

mod axis;
mod names;
mod numbers;
mod points;
mod table;

use super::Grid;
use super::damage::damaged;
use super::raw::RawCells;
use super::scratch::Scratch;
use super::text::{self, Lines};
use crate::decode::NumberType;
use axis::{Axis, Values};
use geotiff_core::transform::GeoTransform;
use imagemap_base::files::Source;
use imagemap_base::files::unwritable;
use imagemap_base::message::{Message, Result, message};
use imagemap_base::progress::Progress;
use points::Point;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::ops::Range;
use table::{Rows, Table};

/// The layout is judged by this much of a file.
const SAMPLE_BYTES: u64 = 32 << 10;
/// A readme or a list of tiles seldom has so many lines of nothing but numbers.
const MANY_ROWS: usize = 50;
/// The most columns with no header: a point's number, X, Y, Z, a colour and a normal.
const MOST_COLUMNS: usize = 10;
const CELLS_AT_ONCE: u64 = 1 << 24;
/// A tile at a coast or a border can be nearly empty. A larger grid needs a point for each `CELLS_FOR_A_POINT`.
const ALWAYS_ALLOWED_CELLS: u64 = 1 << 24;
const CELLS_FOR_A_POINT: u64 = 100;

fn sample(source: &Source) -> Result<Vec<String>> {
    let (mut lines, mut sample) = (Lines::new(text::open(source)?.take(SAMPLE_BYTES)), Vec::new());
    while let Some((line, _)) = lines.read().map_err(|error| damaged(&source.name, error))? {
        sample.push(line.into());
    }
    Ok(sample)
}

/// Whether a file has points, when its name does not say so.
pub fn has_points(source: &Source) -> bool {
    let lines = sample(source).unwrap_or_default();
    let is_esri = |line: &String| ["ncols", "nrows"].iter().any(|key| line.to_lowercase().contains(key));
    let is_points = |rows: Rows| rows.count() >= (lines.len() / 3).max(4) && rows.width() <= MOST_COLUMNS;
    !lines.iter().any(is_esri) && Rows::among(&lines).is_some_and(is_points)
}

/// Whether a file that gives no grid was still meant to be one.
pub fn is_meant_as_grid(source: &Source) -> bool {
    let lines = sample(source).unwrap_or_default();
    match Rows::among(&lines) {
        // One point has no cell size, and leaves no hole that matters.
        Some(rows) if rows.count() == 1 => false,
        rows => {
            source.extension() == "xyz"
                || rows.is_some_and(|rows| rows.count() >= MANY_ROWS && rows.has_only_numbers())
        }
    }
}

fn no_points(name: &str) -> Message {
    message!(
        "@1 has no grid of heights. Text needs a line with X, Y and Z for each point, as in \"357000 5646000 50.25\", or else the header of an ESRI ASCII grid.",
        name
    )
}

/// The error for a file in which no line has three numbers.
fn no_rows(name: &str, lines: &[String]) -> Message {
    let mut written = (1..).zip(lines).filter(|line| !table::is_blank(line.1));
    // The first lines may be a title and a header.
    let Some((number, line)) = written.clone().nth(2).or(written.next()) else {
        return message!("@1 has no grid of heights, since it is empty. Download or export it again.", name);
    };
    let line: String =
        line.replace('\t', " ").chars().filter(|letter| !letter.is_control()).take(60).collect();
    message!("@1 Line @2, for one, does not have three numbers: \"@3\".", no_points(name), number, line)
}

fn no_grid(name: &str, cause: Message) -> Message {
    message!(
        "The points in @1 are not a regular grid: @2. Its columns must be X, Y and Z, or have those names. Make a GeoTIFF of scattered points with gdal_grid or QGIS, and load that.",
        name,
        cause
    )
}

fn off_the_grid(name: &str, line: u32) -> Message {
    no_grid(name, message!("the one on line @1 is out of step with the others", line))
}

/// All of a file's points, and the grid that they lie on.
struct PointCloud<'a> {
    name: &'a str,
    spool: File,
    count: u64,
    first_line: u32,
    /// From west to east, and from south to north.
    axes: [Axis; 2],
    /// Whether the file has Y before X.
    is_swapped: bool,
}

/// With no header to say so, latitude is first if the second number cannot be one.
fn has_latitude_first(axes: [Axis; 2]) -> bool {
    let reach = |axis: Axis| {
        let step = axis.step.filter(|&step| step < 0.05)?;
        Some(axis.first.abs().max((axis.first + step * (axis.count - 1) as f64).abs()))
    };
    matches!(axes.map(reach), [Some(..=90.0), Some(90.1..=180.1)])
}

impl<'a> PointCloud<'a> {
    fn take(
        source: &'a Source,
        table: &Table,
        scratch: &Scratch,
        progress: &Progress,
    ) -> Result<PointCloud<'a>> {
        let (name, unwritable) = (&source.name, |error| unwritable(scratch.folder.path(), error));
        let spool = tempfile::tempfile_in(scratch.folder.path()).map_err(unwritable)?;
        let mut writer = BufWriter::with_capacity(1 << 16, &spool);
        let ([mut across, mut along], mut count, mut first_line) = (<[Values; 2]>::default(), 0, None);
        points::read(source, table, |point| {
            progress.check()?;
            if !across.add(point.x, point.line) || !along.add(point.y, point.line) {
                return Err(off_the_grid(name, point.line));
            }
            (count, first_line) = (count + 1, first_line.or(Some(point.line)));
            writer.write_all(&point.to_bytes()).map_err(unwritable)
        })?;
        writer.into_inner().map_err(|failure| unwritable(failure.into_error()))?;
        let first_line = first_line.ok_or_else(|| no_points(name))?;
        let [across, along] =
            [across, along].map(|values| values.into_axis().map_err(|line| off_the_grid(name, line)));
        let mut axes = [across?, along?];
        let is_swapped = table.header.is_none() && has_latitude_first(axes);
        axes.rotate_left(is_swapped.into());
        Ok(PointCloud { name, spool, count, first_line, axes, is_swapped })
    }

    fn scattered(&self) -> Message {
        no_grid(self.name, message!("from line @1 on, most of them have no neighbour", self.first_line))
    }

    fn size(&self) -> Result<(u64, u64)> {
        let [across, along] = self.axes;
        if across.count.saturating_mul(along.count)
            <= ALWAYS_ALLOWED_CELLS.max(self.count * CELLS_FOR_A_POINT)
        {
            return Ok((across.count, along.count));
        }
        let lopsided = self.axes.iter().find(|axis| axis.outlier.1 * 2.0 > axis.count as f64);
        Err(lopsided.map_or_else(
            || self.scattered(),
            |axis| no_grid(self.name, message!("the one on line @1 is far from the others", axis.outlier.0)),
        ))
    }

    fn placement(&self) -> Result<GeoTransform> {
        let [across, along] = self.axes;
        // A tile at a border may have a single row.
        let (Some(width), Some(length)) = (across.step.or(along.step), along.step.or(across.step)) else {
            return Err(no_points(self.name));
        };
        let north = along.first + (along.count as f64 - 0.5) * length;
        Ok(GeoTransform::from_origin_and_pixel_size(across.first - width / 2.0, north, width, -length))
    }

    /// Some rows, counted from the north. A cell that no line has named is `None`.
    fn rows(&self, rows: Range<u64>, progress: &Progress) -> Result<Vec<Option<f32>>> {
        let ([across, along], unreadable) = (self.axes, |error: io::Error| damaged(self.name, error));
        let mut cells = vec![None::<f32>; ((rows.end - rows.start) * across.count) as usize];
        let (mut spool, mut bytes) = (BufReader::with_capacity(1 << 16, &self.spool), [0; Point::BYTES]);
        spool.rewind().map_err(unreadable)?;
        for _ in 0..self.count {
            progress.check()?;
            spool.read_exact(&mut bytes).map_err(unreadable)?;
            let Point { x, y, z, line } = Point::from_bytes(&bytes);
            let (x, y) = if self.is_swapped { (y, x) } else { (x, y) };
            let row = along.count - 1 - along.cell_of(y);
            if !rows.contains(&row) {
                continue;
            }
            let cell = &mut cells[((row - rows.start) * across.count + across.cell_of(x)) as usize];
            let earlier = cell.unwrap_or(z);
            if (earlier - z).abs() > 0.0 {
                return Err(no_grid(
                    self.name,
                    message!("line @1 gives another height to the place of an earlier line", line),
                ));
            }
            *cell = Some(z.max(earlier));
        }
        Ok(cells)
    }
}

pub fn open(source: &Source, scratch: &mut Scratch, progress: &Progress) -> Result<Grid> {
    let (name, lines) = (&source.name, sample(source)?);
    let rows = Rows::among(&lines).ok_or_else(|| no_rows(name, &lines))?;
    let table = Table::new(name, &lines, &rows)?;
    if table.header.is_none() && rows.width() > MOST_COLUMNS {
        return Err(message!(
            "@1 has @2 values in a line, and no header. If they are points, name the columns x, y and z. If each line is a row of heights, put the lines of an ESRI ASCII grid above them: ncols, nrows, xllcorner, yllcorner and cellsize.",
            name,
            rows.width()
        ));
    }
    let survey = PointCloud::take(source, &table, scratch, progress)?;
    let (size @ (width, height), placement) = (survey.size()?, survey.placement()?);
    Grid::checked_size(name, size)?;
    scratch.reserve(width * height * 4, name)?;
    let (copy, path) = scratch.new_file()?;
    let (mut copy, band, mut neighbours) =
        (BufWriter::with_capacity(1 << 16, copy), CELLS_AT_ONCE / width, 0);
    for top in (0..height).step_by(band as usize) {
        let cells = survey.rows(top..height.min(top + band), progress)?;
        let has = |index: usize| cells.get(index).is_some_and(Option::is_some);
        neighbours += (0..cells.len())
            .filter(|&index| has(index) && (has(index + 1) || has(index + width as usize)))
            .count();
        let written =
            cells.iter().try_for_each(|cell| copy.write_all(&cell.unwrap_or(f32::NAN).to_le_bytes()));
        written.and_then(|()| copy.flush()).map_err(|error| unwritable(&path, error))?;
    }
    // Scattered points in whole metres lie on a grid too.
    if neighbours as u64 * 3 < survey.count {
        scratch.discard(&path);
        return Err(survey.scattered());
    }
    let cells =
        RawCells { path, sample: NumberType::F32, is_big_endian: false, start: 0, row_bytes: width * 4 };
    Ok(Grid { unit: table.unit, ..cells.into_grid(name, size, placement)? })
}
