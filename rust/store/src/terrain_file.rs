//! One map's columns on disk: a header, an index of fixed size, compressed tiles, and the landscape.

use super::schema::StoredLandscape;
use super::tile_coding;
use imagemap_model::terrain::Tile;
use imagemap_scenery::landscape::Landscape;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;
use tempfile::NamedTempFile;

/// The start of a terrain file. The format's number follows it.
const MAGIC: &[u8; 15] = b"imagemap-tiles\0";
const FORMAT: u8 = 2;
/// Of zstd. Its default takes nearly twice as long over a tile, for little gain.
const TILE_LEVEL: i32 = 1;
const LONGEST_ENTRY: u64 = 64 << 20;

pub fn encode(number: u32, tile: &Tile) -> io::Result<Vec<u8>> {
    super::compress(&tile_coding::encode(number, tile), TILE_LEVEL)
}

fn damaged() -> io::Error {
    io::Error::new(ErrorKind::InvalidData, "its contents are not what was written")
}

/// Reads one entry, and only that entry's part of the index.
fn read_entry(path: &Path, number: u32) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    let (mut magic, mut start, mut end) = ([0; 16], [0; 8], [0; 8]);
    file.read_exact(&mut magic)?;
    // A terrain file is never rewritten, so each format that has been released keeps a reader here.
    match magic.strip_prefix(MAGIC) {
        Some([1..=FORMAT]) => {}
        Some([format]) if *format > FORMAT => return Err(ErrorKind::Unsupported.into()),
        _ => return Err(damaged()),
    }
    file.seek_relative(i64::from(number) * 8)?;
    file.read_exact(&mut start)?;
    file.read_exact(&mut end)?;
    let (start, end) = (u64::from_le_bytes(start), u64::from_le_bytes(end));
    let length = end.checked_sub(start).filter(|&length| length <= LONGEST_ENTRY);
    let mut compressed = vec![0; length.ok_or_else(damaged)? as usize];
    file.seek(SeekFrom::Start(start))?;
    file.read_exact(&mut compressed)?;
    Ok(compressed)
}

pub fn read_tile(path: &Path, number: u32) -> io::Result<Tile> {
    decode(number, &read_entry(path, number)?)
}

pub fn decode(number: u32, compressed: &[u8]) -> io::Result<Tile> {
    let length = zstd::zstd_safe::get_frame_content_size(compressed).ok().flatten();
    let length = length.filter(|&length| length <= LONGEST_ENTRY).ok_or_else(damaged)?;
    tile_coding::decode(number, &zstd::bulk::decompress(compressed, length as usize)?).ok_or_else(damaged)
}

/// The landscape is the entry after the last of the map's `tiles`.
pub fn read_landscape(path: &Path, tiles: u32) -> io::Result<Landscape> {
    super::unpack_json::<StoredLandscape>(&read_entry(path, tiles)?).map(Into::into)
}

/// Writes to a temporary file, which is removed unless it is kept.
pub struct Writer {
    file: NamedTempFile,
    header: Vec<u8>,
    end: u64,
}

impl Writer {
    pub fn create(folder: &Path, tiles: u32) -> io::Result<Writer> {
        // Unlike tempfile's own, these files get the usual permissions, so that backups can read them.
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        let end = file.seek(SeekFrom::Start(MAGIC.len() as u64 + 1 + 8 * (u64::from(tiles) + 2)))?;
        Ok(Writer { file, header: [&MAGIC[..], &[FORMAT], &end.to_le_bytes()].concat(), end })
    }

    pub fn append(&mut self, tile: &[u8]) -> io::Result<()> {
        self.end += tile.len() as u64;
        self.header.extend(self.end.to_le_bytes());
        self.file.as_file().write_all(tile)
    }

    /// The whole file, safely on disk, and its size.
    pub fn finish(mut self, landscape: &Landscape) -> io::Result<(NamedTempFile, u64)> {
        self.append(&super::pack_json(&StoredLandscape::from(landscape))?)?;
        self.file.rewind()?;
        self.file.as_file().write_all(&self.header)?;
        self.file.as_file().sync_all()?;
        Ok((self.file, self.end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use imagemap_model::terrain::{Column, Cover, Stack, Water};
    use imagemap_scenery::landscape::Soil;
    use imagemap_scenery::legend::LEGENDS;
    use proptest::prelude::*;

    fn stored(tiles: &[Tile]) -> NamedTempFile {
        let mut writer = Writer::create(&std::env::temp_dir(), tiles.len() as u32).unwrap();
        for (number, tile) in (0..).zip(tiles) {
            writer.append(&encode(number, tile).unwrap()).unwrap();
        }
        writer.finish(&Landscape::new(&LEGENDS[0], Soil::Thin, false, 0)).unwrap().0
    }

    fn tile() -> impl Strategy<Value = Tile> {
        let column =
            (any::<i16>(), any::<u16>(), 0..11u8, any::<u8>()).prop_map(|(ground, depth, code, class)| {
                Column {
                    ground,
                    depth,
                    cover: Cover::from_code(code).unwrap(),
                    water: Water::from_code(code % 5).unwrap(),
                    class,
                    is_apron: class % 2 == 0,
                }
            });
        let stack = (0..128 * 128u32, any::<(i16, i16, u16)>()).prop_map(|(index, (low, high, material))| {
            (index, Stack::new(low.into(), high.into(), material))
        });
        (prop::collection::vec(column, 1..20), prop::collection::vec(stack, 0..9)).prop_map(
            |(pattern, mut structures)| {
                structures.sort_by_key(|structure| structure.0);
                Tile { columns: pattern.into_iter().cycle().take(128 * 128).collect(), structures }
            },
        )
    }

    #[test]
    fn a_newer_format_is_told_from_damage() {
        let file = stored(&[]);
        for (place, kind) in [(15, ErrorKind::Unsupported), (3, ErrorKind::InvalidData)] {
            let mut bytes = std::fs::read(&file).unwrap();
            bytes[place] += 1;
            std::fs::write(&file, bytes).unwrap();
            assert_eq!(read_landscape(file.path(), 0).unwrap_err().kind(), kind);
        }
    }

    proptest! {
        #![proptest_config(imagemap_tools::seeded!(100))]
        #[test]
        fn a_tile_comes_back_whole_or_not_at_all(
            tiles in prop::collection::vec(tile(), 2),
            place in any::<prop::sample::Index>(),
            flip in 1..=255u8,
        ) {
            let file = stored(&tiles);
            prop_assert_eq!(&read_tile(file.path(), 1).unwrap(), &tiles[1]);
            let mut bytes = std::fs::read(&file).unwrap();
            *place.get_mut(&mut bytes) ^= flip;
            std::fs::write(&file, bytes).unwrap();
            for (number, tile) in (0..).zip(&tiles) {
                prop_assert!(read_tile(file.path(), number).ok().is_none_or(|read| read == *tile));
            }
        }
    }
}
