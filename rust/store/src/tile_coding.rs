//! A tile as bytes. Like values stand together, a byte plane at a time, which compresses well.

use imagemap_model::terrain::{Column, Cover, Stack, TILE, Tile, Water};
use multiversion::multiversion;

const COLUMNS: usize = (TILE * TILE) as usize;
/// The apron's bit, in the plane that holds the kinds of water.
const APRON: u8 = 128;

#[inline]
fn zigzag(step: i16) -> [u8; 2] {
    ((step << 1) ^ (step >> 15)).to_le_bytes()
}

#[inline]
fn unzigzag(bytes: [u8; 2]) -> i16 {
    let folded = u16::from_le_bytes(bytes);
    (folded >> 1) as i16 ^ -((folded & 1) as i16)
}

fn append_planes<const N: usize>(bytes: &mut Vec<u8>, records: impl ExactSizeIterator<Item = [u8; N]>) {
    let (start, count) = (bytes.len(), records.len());
    bytes.resize(start + N * count, 0);
    for (index, record) in records.enumerate() {
        for (plane, byte) in record.into_iter().enumerate() {
            bytes[start + plane * count + index] = byte;
        }
    }
}

fn records<const N: usize>(planes: &[u8]) -> impl Iterator<Item = [u8; N]> {
    let count = planes.len() / N;
    (0..count).map(move |index| std::array::from_fn(|plane| planes[plane * count + index]))
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
fn append_columns(bytes: &mut Vec<u8>, columns: &[Column]) {
    let (start, count) = (bytes.len(), columns.len());
    bytes.resize(start + 7 * count, 0);
    let mut planes = bytes[start..].chunks_exact_mut(count);
    let [ground_low, ground_high, depth_low, depth_high, covers, waters, classes] =
        std::array::from_fn(|_| planes.next().expect("there are seven"));
    let (mut grounds, mut depths) = (vec![0; count + 1], vec![0; count + 1]);
    for ((column, ground), depth) in columns.iter().zip(&mut grounds[1..]).zip(&mut depths[1..]) {
        (*ground, *depth) = (column.ground, column.depth as i16);
    }
    for (numbers, lows, highs) in [(grounds, ground_low, ground_high), (depths, depth_low, depth_high)] {
        for ((before, number), (low, high)) in
            numbers.iter().zip(&numbers[1..]).zip(lows.iter_mut().zip(highs))
        {
            [*low, *high] = zigzag(number.wrapping_sub(*before));
        }
    }
    for ((column, cover), (water, class)) in columns.iter().zip(covers).zip(waters.iter_mut().zip(classes)) {
        *water = column.water as u8 | if column.is_apron { APRON } else { 0 };
        (*cover, *class) = (column.cover as u8, column.class);
    }
}

/// Heights and positions are delta-coded.
pub fn encode(number: u32, tile: &Tile) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(4 + 7 * tile.columns.len() + 8 * tile.structures.len());
    bytes.extend(number.to_le_bytes());
    append_columns(&mut bytes, &tile.columns);
    let mut last = (0, 0);
    let stack = |&(index, stack): &(u32, Stack)| {
        let before = std::mem::replace(&mut last, (index, stack.low));
        let ([a, b], [c, d]) =
            (((index - before.0) as u16).to_le_bytes(), zigzag(stack.low.wrapping_sub(before.1)));
        let ([e, f], [g, h]) =
            (stack.high.wrapping_sub(stack.low).to_le_bytes(), stack.material.to_le_bytes());
        [a, b, c, d, e, f, g, h]
    };
    append_planes(&mut bytes, tile.structures.iter().map(stack));
    bytes
}

fn read_columns(planes: &[u8]) -> Option<Vec<Column>> {
    let [ground_low, ground_high, depth_low, depth_high, covers, waters, classes]: &[[u8; COLUMNS]; 7] =
        planes.as_chunks().0.try_into().ok()?;
    // The codes have no gaps, so all are known if the greatest is.
    Cover::from_code(covers.iter().copied().fold(0, u8::max))?;
    Water::from_code(waters.iter().map(|water| water & !APRON).fold(0, u8::max))?;
    let (mut columns, mut ground, mut depth) = (vec![Column::default(); COLUMNS], 0i16, 0u16);
    for (index, column) in (0..COLUMNS).zip(&mut columns) {
        ground = ground.wrapping_add(unzigzag([ground_low[index], ground_high[index]]));
        depth = depth.wrapping_add_signed(unzigzag([depth_low[index], depth_high[index]]));
        *column = Column {
            ground,
            depth,
            cover: Cover::from_code(covers[index]).unwrap_or_default(),
            water: Water::from_code(waters[index] & !APRON).unwrap_or_default(),
            class: classes[index],
            is_apron: waters[index] & APRON != 0,
        };
    }
    Some(columns)
}

/// A tile of format 1 is one with no structures and no apron. `None` if it is not what `encode` gives.
pub fn decode(number: u32, bytes: &[u8]) -> Option<Tile> {
    let (columns, structures) = bytes.strip_prefix(&number.to_le_bytes())?.split_at_checked(7 * COLUMNS)?;
    let (mut index, mut low) = (0, 0i16);
    let stack = |[a, b, c, d, e, f, g, h]: [u8; 8]| {
        (index, low) = (index + u32::from(u16::from_le_bytes([a, b])), low.wrapping_add(unzigzag([c, d])));
        let (high, material) = (low.wrapping_add(i16::from_le_bytes([e, f])), u16::from_le_bytes([g, h]));
        (index < COLUMNS as u32).then_some((index, Stack { low, high, material, gives_way: false }))
    };
    let tile = Tile {
        columns: read_columns(columns)?,
        structures: records(structures).map(stack).collect::<Option<_>>()?,
    };
    structures.len().is_multiple_of(8).then_some(tile)
}
