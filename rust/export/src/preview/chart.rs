//! The pictures that `/imagemap map` shows. `mod/shared/finding/chart.lua` draws them.

use imagemap_base::message::Result;
use imagemap_base::progress::Progress;
use imagemap_base::receipt::checksum;
use imagemap_maps::atlas::Atlas;
use imagemap_model::map::Map;
use serde::Serialize;
use serde_bytes::ByteBuf;

/// Along the longer side. Not every phone takes a larger texture.
const MOST_PIXELS: i32 = 2048;

#[derive(Debug, Serialize)]
pub struct Layer {
    /// The file's name, which no other picture has.
    pub texture: String,
    width: i32,
    height: i32,
    /// Columns on each side of the map that it does not cover.
    inset: i32,
    /// Taken out once they are in a file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes: Option<ByteBuf>,
}

impl Layer {
    fn new(bytes: Vec<u8>, extension: &str, (width, height): (i32, i32), inset: i32) -> Layer {
        let texture = format!("imagemap_{:.16}.{extension}", checksum(&*bytes).expect("it is in memory"));
        Layer { texture, width, height, inset, bytes: Some(bytes.into()) }
    }
}

/// The land from above, and then the drawing, if there is one and it `may_show`.
pub fn layers(map: &Map, atlas: &mut Atlas, may_show: bool, progress: &Progress) -> Result<Vec<Layer>> {
    let size = map.bounds.size();
    let surface = super::Surface::of(map, atlas, size.x.max(size.z).min(MOST_PIXELS), progress)?;
    let size = (surface.frame.width, surface.frame.height);
    let land = Layer::new(super::png(&surface.overhead()), "png", size, 0);
    let drawing = atlas.landscape(map).filter(|_| may_show).and_then(|landscape| {
        let sheet = landscape.drawing.clone()?;
        Some(Layer::new(sheet.jpeg, "jpg", sheet.size, landscape.apron))
    });
    Ok([land].into_iter().chain(drawing).collect())
}
