//! A fast path for the TIFFs that most elevation comes in: tiles of floats, packed with their own predictor.

use imagemap_model::terrain::Window;
use lru::LruCache;
use std::num::NonZero;
use std::sync::{Arc, Mutex, OnceLock};
use tiff_reader::{TiffFile, filters};

const FLOAT_PREDICTOR: u16 = 3;
const FLOAT_FORMAT: u16 = 3;
const FLOAT_BYTES: usize = 4;
const LONGEST_SIDE: u32 = 2048;

/// A tile that is unpacked once, even if two threads need it. It holds `None` if that has failed.
type Unpacked = Arc<OnceLock<Option<Vec<f32>>>>;

pub struct FloatTiles {
    side: i32,
    across: usize,
    compression: u16,
    /// Where each tile starts in the file, and its length.
    extents: Vec<(u64, u64)>,
    recent: Mutex<LruCache<usize, Unpacked>>,
}

/// Undoes the float predictor, which stores a row's bytes by significance, each as a difference from the last.
fn append_row(values: &mut Vec<f32>, steps: &[u8]) {
    let width = steps.len() / FLOAT_BYTES;
    let plane = |number: usize| &steps[number * width..][..width];
    let mut bytes = [0u8; FLOAT_BYTES];
    for number in 1..FLOAT_BYTES {
        bytes[number] = plane(number - 1).iter().fold(bytes[number - 1], |sum, &step| sum.wrapping_add(step));
    }
    let [mut a, mut b, mut c, mut d] = bytes;
    values.extend(plane(0).iter().zip(plane(1)).zip(plane(2)).zip(plane(3)).map(move |(((e, f), g), h)| {
        (a, b, c, d) = (a.wrapping_add(*e), b.wrapping_add(*f), c.wrapping_add(*g), d.wrapping_add(*h));
        f32::from_be_bytes([a, b, c, d])
    }));
}

impl FloatTiles {
    /// `None` for a file of any other kind.
    pub fn of(file: &TiffFile, cached_bytes: usize) -> Option<FloatTiles> {
        let image = file.ifd(0).ok()?;
        let layout = image.raster_layout().ok()?;
        let side = image.tile_width().filter(|side| (1..=LONGEST_SIDE).contains(side))?;
        let is_usual = (layout.samples_per_pixel, layout.bytes_per_sample) == (1, FLOAT_BYTES)
            && (layout.sample_format, image.predictor(), image.fill_order())
                == (FLOAT_FORMAT, FLOAT_PREDICTOR, 1)
            && image.tile_height() == Some(side);
        let kept =
            NonZero::new(cached_bytes / (FLOAT_BYTES * (side * side) as usize)).filter(|_| is_usual)?;
        Some(FloatTiles {
            side: side as i32,
            across: image.width().div_ceil(side) as usize,
            compression: image.compression(),
            extents: image.tile_offsets()?.into_iter().zip(image.tile_byte_counts()?).collect(),
            recent: Mutex::new(LruCache::sparse(kept)),
        })
    }

    fn unpack(&self, file: &TiffFile, number: usize) -> Option<Vec<f32>> {
        let side = self.side as usize;
        let whole = side * side * FLOAT_BYTES;
        let &(start, length) =
            self.extents.get(number).filter(|extent| (1..=2 * whole as u64).contains(&extent.1))?;
        let packed = file.source().read_exact_at(start, length as usize).ok()?;
        let steps = filters::decompress(self.compression, &packed, number, None, whole).ok();
        let mut values = Vec::with_capacity(side * side);
        for row in steps.filter(|steps| steps.len() == whole)?.chunks(side * FLOAT_BYTES) {
            append_row(&mut values, row);
        }
        Some(values)
    }

    /// `None` if a tile is missing or unusual, which leaves it to the general reader.
    pub fn read(&self, file: &TiffFile, window: Window) -> Option<Vec<f32>> {
        let (mut values, side) = (vec![0.0; window.area()], self.side);
        for (across, down) in window.coarsened(side).cells() {
            let number = down as usize * self.across + across as usize;
            let tile =
                self.recent.lock().expect("no holder panics").get_or_insert(number, Arc::default).clone();
            let tile = tile.get_or_init(|| self.unpack(file, number)).as_ref()?;
            let square = Window { left: across * side, top: down * side, width: side, height: side };
            let part = square.overlap(window)?;
            for row in part.top..part.top + part.height {
                let line = &tile[square.index(part.left, row)..][..part.width as usize];
                values[window.index(part.left, row)..][..line.len()].copy_from_slice(line);
            }
        }
        Some(values)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use tiff_reader::ByteOrder;

    proptest! {
        #![proptest_config(imagemap_tools::seeded!(64))]
        #[test]
        fn a_row_is_as_the_general_reader_has_it(steps in prop::collection::vec(any::<[u8; 4]>(), 1..70)) {
            let (mut bytes, mut values) = (steps.concat(), Vec::new());
            append_row(&mut values, &bytes);
            filters::fix_endianness_and_predict(&mut bytes, 32, 1, ByteOrder::LittleEndian, FLOAT_PREDICTOR).unwrap();
            prop_assert_eq!(Vec::from_iter(values.iter().flat_map(|value| value.to_ne_bytes())), bytes);
        }
    }
}
