//! Keeps the first pass's samples on disk, where the second pass needs the very same.

use super::sampler::{OUTSIDE, Samples};
use imagemap_model::terrain::Window;
use imagemap_scenery::legend::NO_CLASS;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Mutex;

/// Four bytes for a sample's elevation, and one for its class.
const SAMPLE_BYTES: usize = 5;
/// The spool is only a cache, so it takes no more than this fraction of the free disk.
const MOST_OF_DISK: f64 = 0.25;

/// Squares of one size, row by row. Each row of a square is its elevations and then its classes.
pub struct Spool {
    /// `Some` until the spool is dropped.
    file: Mutex<Option<File>>,
    map: Window,
    side: i32,
}

impl Spool {
    /// `None` if there is no room for it.
    pub fn new(folder: &Path, map: Window, side: i32) -> Option<Spool> {
        let has_room =
            (map.area() * SAMPLE_BYTES) as f64 <= fs4::available_space(folder).ok()? as f64 * MOST_OF_DISK;
        let file = tempfile::tempfile_in(folder).ok().filter(|_| has_room)?;
        Some(Spool { file: Mutex::new(Some(file)), map, side })
    }

    fn at_row(
        &self,
        square: Window,
        row: i32,
        work: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> io::Result<()> {
        let [left, top, width, height, row] =
            [square.left, square.top, square.width, square.height, row].map(|number| number as u64);
        let samples = top * self.map.width as u64 + left * height + (row - top) * width;
        let mut held = self.file.lock().expect("no holder panics");
        let file = held.as_mut().expect("the spool has not been dropped");
        file.seek(SeekFrom::Start(samples * SAMPLE_BYTES as u64))?;
        work(file)
    }

    /// The window is one of the squares, and may go on beyond the map.
    pub fn write(&self, window: Window, samples: &Samples) -> io::Result<()> {
        let Some(square) = window.overlap(self.map) else { return Ok(()) };
        let (width, mut bytes) = (square.width as usize, Vec::with_capacity(square.area() * SAMPLE_BYTES));
        for start in (square.top..square.top + square.height).map(|row| window.index(square.left, row)) {
            bytes.extend_from_slice(bytemuck::cast_slice(&samples.metres[start..][..width]));
            bytes.extend_from_slice(&samples.classes[start..][..width]);
        }
        self.at_row(square, square.top, |file| file.write_all(&bytes))
    }

    pub fn read(&self, window: Window) -> io::Result<Samples> {
        let (mut metres, mut classes) = (vec![OUTSIDE; window.area()], vec![NO_CLASS; window.area()]);
        let (side, mut bytes) = (self.side, Vec::new());
        for (across, down) in window.coarsened(side).cells() {
            let square =
                Window { left: across * side, top: down * side, width: side, height: side }.overlap(self.map);
            let Some((square, part)) = square.and_then(|square| Some((square, square.overlap(window)?)))
            else {
                continue;
            };
            let [stored, skipped, wanted] =
                [square.width, part.left - square.left, part.width].map(|n| n as usize);
            bytes.resize(stored * part.height as usize * SAMPLE_BYTES, 0);
            self.at_row(square, part.top, |file| file.read_exact(&mut bytes))?;
            for (row, bytes) in (part.top..).zip(bytes.chunks(stored * SAMPLE_BYTES)) {
                let (start, (heights, codes)) = (window.index(part.left, row), bytes.split_at(4 * stored));
                bytemuck::cast_slice_mut(&mut metres[start..][..wanted])
                    .copy_from_slice(&heights[4 * skipped..][..4 * wanted]);
                classes[start..][..wanted].copy_from_slice(&codes[skipped..][..wanted]);
            }
        }
        Ok(Samples { metres, classes })
    }
}

/// The system takes a while to free a large file. Windows could not remove its folder in that time.
#[cfg(unix)]
impl Drop for Spool {
    fn drop(&mut self) {
        let file = std::mem::take(&mut self.file);
        rayon::spawn(move || drop(file));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(imagemap_tools::seeded!(64))]
        #[test]
        fn any_window_reads_what_was_written(side in 1..9i32, left in -5..20i32, top in -5..20i32, width in 1..20i32) {
            let spool = Spool::new(&std::env::temp_dir(), Window { left: 0, top: 0, width: 17, height: 13 }, side).unwrap();
            let samples = |window: Window| {
                let sample = |(x, y)| if spool.map.has(x, y) { ((x * 100 + y) as f32, (x * 13 + y) as u8) } else { (OUTSIDE, NO_CLASS) };
                window.cells().map(sample).unzip()
            };
            for square in (Window { width: 20, height: 15, ..spool.map }).parts(side) {
                let (metres, classes) = samples(square);
                spool.write(square, &Samples { metres, classes }).unwrap();
            }
            let window = Window { left, top, width, height: 11 };
            let read = spool.read(window).unwrap();
            prop_assert_eq!((read.metres, read.classes), samples(window));
        }
    }
}
