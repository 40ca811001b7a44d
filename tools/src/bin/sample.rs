//! Draws the samples in `mod/maps/`, and the texture.

use image::{Rgb, RgbImage, Rgba, RgbaImage};
use imagemap_tools::noise::{ease, mix, noise};
use imagemap_tools::{drawing, project};

const SIDE: u32 = 384;

type Colour = [f64; 3];

/// Above 0 is land, and 1 is the summit. X and Y go from -1 to 1.
fn relief(x: f64, y: f64) -> f64 {
    let (x, y) = (x + 0.09 * noise(x * 3.0, y * 3.0, 1, 4), y + 0.09 * noise(x * 3.0, y * 3.0, 2, 4));
    let hill = |centre: (f64, f64), radius: f64| ease(1.0 - (x - centre.0).hypot(y - centre.1) / radius);
    let islets = hill((0.66, 0.62), 0.24) + hill((-0.7, -0.62), 0.2) + hill((0.3, 0.78), 0.13);
    let body = 0.5 * hill((-0.05, -0.05), 0.98)
        + 0.2 * hill((-0.45, 0.35), 0.45)
        + 0.2 * hill((0.48, -0.25), 0.4)
        + 0.36 * islets;
    let ridges = 1.0 - noise(x * 5.0, y * 5.0, 3, 3).abs();
    let mountains = (hill((-0.18, -0.3), 0.46) + 0.7 * hill((0.2, -0.4), 0.32)) * (0.35 + 0.4 * ridges);
    let lake = 0.55 * hill((-0.27, 0.24), 0.22) + 0.45 * hill((0.36, 0.24), 0.33);
    let off_river = (y - 0.3 - 0.07 * (x * 9.0).sin()).abs() + (-0.27 - x).max(0.0) + (x - 0.3).max(0.0);
    let land = body + mountains - lake - 0.13 + 0.05 * noise(x * 7.0, y * 7.0, 4, 3) * ease(body * 6.0);
    mix(land.min(-0.04), land, ease(off_river / 0.1))
}

fn gradient(stops: &[(f64, Colour)], at: f64) -> Colour {
    let next = stops.iter().position(|stop| stop.0 > at).unwrap_or(stops.len() - 1).max(1);
    let (from, to) = (stops[next - 1], stops[next]);
    [0, 1, 2]
        .map(|channel| mix(from.1[channel], to.1[channel], ((at - from.0) / (to.0 - from.0)).clamp(0.0, 1.0)))
}

/// An outline of ink, fading inland, is what gives the shore a slope that can be climbed.
fn paint(relief: f64, from_water: f64, grain: f64) -> Colour {
    if relief <= 0.0 {
        let sea = [(-0.13, [38.0, 92.0, 178.0]), (-0.06, [62.0, 140.0, 212.0]), (0.0, [150.0, 208.0, 238.0])];
        return gradient(&sea, relief).map(|channel| channel + 7.0 * grain);
    }
    let land = [
        (0.0, [10.0, 152.0, 24.0]),
        (0.14, [40.0, 165.0, 45.0]),
        (0.36, [120.0, 195.0, 80.0]),
        (0.56, [186.0, 205.0, 130.0]),
        (0.66, [205.0, 196.0, 172.0]),
        (0.95, [255.0, 254.0, 252.0]),
    ];
    gradient(&land, relief).map(|channel| channel * ((from_water - 0.9) / 9.0).min(1.0))
}

fn main() {
    let scaled = |pixel: i32| f64::from(pixel) / f64::from(SIDE) * 2.0 - 1.0;
    let side = SIDE as i32;
    let heights: Vec<_> = (0..side * side).map(|n| relief(scaled(n % side), scaled(n / side))).collect();
    let height = |x: i32, y: i32| heights[(y.clamp(0, side - 1) * side + x.clamp(0, side - 1)) as usize];
    let picture = RgbImage::from_fn(SIDE, SIDE, |x, y| {
        let (x, y) = (x as i32, y as i32);
        let near = (-10..=10).flat_map(|down| (-10..=10).map(move |right| (right, down)));
        let water = near.filter(|(right, down)| height(x + right, y + down) <= 0.0);
        let from_water = water.map(|(right, down)| f64::from(right).hypot(down.into())).fold(99.0, f64::min);
        let grain = noise(f64::from(x) / 40.0, f64::from(y) / 9.0, 5, 3);
        Rgb(paint(height(x, y), from_water, grain).map(|channel| channel.round() as u8))
    });
    picture.save(project("mod/maps/map.png")).unwrap();
    std::fs::write(project("mod/maps/treasure-island.png"), drawing::SAMPLE.bytes()).unwrap();

    let mark = |x: u32, y: u32| match (f64::from(x) - 15.5).hypot(f64::from(y) - 15.5) {
        ..10.5 => Rgba([230, 30, 40, 255]),
        ..15.5 => Rgba([255; 4]),
        _ => Rgba([255, 255, 255, 0]),
    };
    RgbaImage::from_fn(32, 32, mark).save(project("textures/imagemap_here.png")).unwrap();
}
