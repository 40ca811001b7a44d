//! A small, upright copy of a picture in any format, for a browser to show.

use image::{RgbaImage, imageops};
use imagemap_base::files::Source;
use imagemap_base::message::Result;
use imagemap_formats::decode::{Content, Header, eight_bits};
use imagemap_grid::fitted;

const PIXELS: i32 = 1280;

pub struct Thumbnail {
    pub png: Vec<u8>,
    pub size: (i32, i32),
}

/// Heights that are numbers become greys.
pub fn of(source: &Source) -> Result<Thumbnail> {
    let header = Header::read(source)?;
    let full_size = header.size();
    let within = |most: i32| fitted(full_size, Some(full_size.0.max(full_size.1).min(most)));
    let sampled = |colour: &dyn Fn(i32, i32) -> [u8; 4]| {
        let (width, height) = within(2 * PIXELS);
        let pixel =
            |at: u32, all: i32, pixels: i32| (i64::from(at) * i64::from(pixels) / i64::from(all)) as i32;
        RgbaImage::from_fn(width as u32, height as u32, |x, y| {
            colour(pixel(x, width, full_size.0), pixel(y, height, full_size.1)).into()
        })
    };
    let large = match header.content()? {
        Content::Colours(pixels) => sampled(&|x, y| pixels.at(x, y).map(|channel| eight_bits(channel) as u8)),
        Content::Numbers(numbers) => {
            let (low, high) = numbers
                .iter()
                .fold((f32::MAX, f32::MIN), |(low, high), &value| (low.min(value), high.max(value)));
            sampled(&|x, y| {
                let height = numbers[(x as u32, y as u32)][0];
                let grey = (255.0 * (height - low) / (high - low)) as u8;
                [grey, grey, grey, if height.is_nan() { 0 } else { 255 }]
            })
        }
    };
    let (width, height) = within(PIXELS);
    Ok(Thumbnail {
        png: super::png(&imageops::thumbnail(&large, width as u32, height as u32)),
        size: (width, height),
    })
}
