//! A copy of a drawing for the game's map. It has only the pixels of the sheet, and nothing else of the file.

use image::codecs::jpeg::JpegEncoder;
use image::{RgbImage, imageops};
use imagemap_drawing::View;
use imagemap_formats::decode::{Pixels, eight_bits, is_opaque};
use imagemap_grid::fitted;
use imagemap_scenery::landscape::Sheet;

/// Along its longer side, at most.
const PIXELS: i32 = 1024;
/// Each pixel is the mean of so many, each way, so that thin lines stay whole.
const LOOKS: u32 = 2;
const QUALITY: u8 = 82;

pub fn of(pixels: &Pixels, view: &View) -> Sheet {
    let size = fitted(view.size(), Some(view.size().0.max(view.size().1).min(PIXELS)));
    let ([across, down], (width, height)) = ([size.0, size.1].map(|side| side as u32 * LOOKS), pixels.size());
    let fine = RgbImage::from_fn(across, down, |x, y| {
        let [x, y] = view.in_picture([(x as f32 + 0.5) / across as f32, (y as f32 + 0.5) / down as f32]);
        let [x, y] = [(x, width), (y, height)].map(|(at, all)| ((at * all as f32) as i32).clamp(0, all - 1));
        let colour = pixels.at(x, y);
        [0, 1, 2]
            .map(|channel| if is_opaque(colour) { eight_bits(colour[channel]) as u8 } else { u8::MAX })
            .into()
    });
    let (mut jpeg, picture) = (Vec::new(), imageops::thumbnail(&fine, across / LOOKS, down / LOOKS));
    JpegEncoder::new_with_quality(&mut jpeg, QUALITY)
        .encode_image(&picture)
        .expect("memory takes any picture");
    Sheet { jpeg, size }
}
