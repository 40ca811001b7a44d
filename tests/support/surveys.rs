//! Stand-ins for the services with fine ground: Mapterhorn, and 3DEP's ImageServer.

use crate::gdal;
use std::collections::HashMap;
use std::f64::consts::{PI, TAU};
use std::fs;
use std::path::Path;
use tempfile::TempDir;

const PIXELS: u32 = 512;

/// The column and row of the tile that has a longitude and latitude.
pub fn tile_at(zoom: u8, lon: f64, lat: f64) -> (u32, u32) {
    let (tiles, lat) = (f64::from(1 << zoom), lat.to_radians());
    (((lon + 180.0) / 360.0 * tiles) as u32, ((PI - (PI / 4.0 + lat / 2.0).tan().ln()) / TAU * tiles) as u32)
}

/// Writes the Terrarium tiles of one zoom that touch a box. Their heights follow longitude and latitude.
pub fn draw_tiles(
    folder: &Path,
    zoom: u8,
    [west, south, east, north]: [f64; 4],
    metres: impl Fn(f64, f64) -> f64,
) {
    let ((left, top), (right, bottom)) = (tile_at(zoom, west, north), tile_at(zoom, east, south));
    let share = |tile: u32, pixel: u32| (f64::from(tile * PIXELS + pixel) + 0.5) / f64::from(PIXELS << zoom);
    for (x, y) in (left..=right).flat_map(|x| (top..=bottom).map(move |y| (x, y))) {
        let picture = image::RgbImage::from_fn(PIXELS, PIXELS, |column, row| {
            let lat = (PI - TAU * share(y, row)).sinh().atan().to_degrees();
            let steps = ((metres(share(x, column) * 360.0 - 180.0, lat) + 32768.0) * 256.0).round() as u32;
            image::Rgb([(steps >> 16) as u8, (steps >> 8) as u8, steps as u8])
        });
        let column = folder.join(format!("{zoom}/{x}"));
        fs::create_dir_all(&column).unwrap();
        picture.save(column.join(format!("{y}.webp"))).unwrap();
    }
}

/// A vector tile whose layer `coverage` names these sources.
pub fn coverage_tile(sources: &[&str]) -> Vec<u8> {
    let field = |number: u8, bytes: &[u8]| [&[number << 3 | 2, bytes.len() as u8], bytes].concat();
    let values = sources.iter().flat_map(|name| field(4, &field(1, name.as_bytes())));
    field(3, &[field(1, b"coverage"), field(3, b"source"), values.collect()].concat())
}

/// What `exportImage` cuts from a file. Where that has nothing, the image has zeros, or leaves its tiles out.
pub fn exported_image(source: &Path, query: &HashMap<String, String>) -> Option<Vec<u8>> {
    let wanted = [("f", "image"), ("format", "tiff"), ("pixelType", "F32")];
    let value = |key: &str| query.get(key).map(|value| value.replace(',', " "));
    (source.exists() && wanted.iter().all(|(key, wanted)| value(key).as_deref() == Some(wanted)))
        .then_some(())?;
    let folder = TempDir::new().unwrap();
    let options = format!(
        "-r bilinear -dstnodata None -co TILED=YES -co SPARSE_OK=YES -co BLOCKXSIZE=128 -co BLOCKYSIZE=128 \
        -t_srs EPSG:{} -te_srs EPSG:{} -te {} -ts {}",
        value("imageSR")?,
        value("bboxSR")?,
        value("bbox")?,
        value("size")?
    );
    gdal::run("gdalwarp", &options, source, &folder.path().join("a.tif"));
    fs::read(folder.path().join("a.tif")).ok()
}
