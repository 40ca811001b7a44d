//! Inputs and worlds for the tests.

use crate::harness::needed;
use image::{Rgba, RgbaImage};
use imagemap_tools::{Engine, World, copy_folder, real_inputs};
use std::path::{Path, PathBuf};

pub const BLUE: Rgba<u8> = Rgba([20, 60, 220, 255]);
/// Its top node is 13 above the sea.
pub const GREEN: Rgba<u8> = Rgba([20, 200, 20, 255]);

pub fn real_input(name: &str) -> PathBuf {
    let path = real_inputs().join(name);
    needed(path.exists().then_some(path), &format!("the real input {name}"))
}

/// Runs the command line in a folder, which is also its home. Gives what it prints, or its errors if it fails.
pub fn cli(folder: &Path, words: &[&str]) -> Result<String, String> {
    let output = imagemap_tools::cli()
        .args(words)
        .current_dir(folder)
        .env_clear()
        .env("HOME", folder)
        .output()
        .unwrap();
    let [printed, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    if output.status.success() { Ok(printed) } else { Err(errors) }
}

/// Singlenode, where blocks stay in memory, so that water goes on flowing with no player near.
pub fn flowing_world(engine: &Engine) -> World {
    let mut world = World::new(engine, "singlenode");
    world.set("server_unload_unused_data_timeout", 600);
    world
}

/// A world with one folder of the real inputs in it.
pub fn real_place(engine: &Engine, folder: &str) -> World {
    let (folder, world) = (real_input(folder), flowing_world(engine));
    copy_folder(&folder, &world.path("imagemap"));
    world
}

/// Around 0,0 this seed has forest, sea and caves.
pub fn wooded(engine: &Engine, mapgen: &str) -> World {
    let mut world = World::new(engine, mapgen);
    world.set("fixed_map_seed", 2);
    world
}

pub fn plain(width: u32, height: u32, colour: Rgba<u8>) -> RgbaImage {
    RgbaImage::from_pixel(width, height, colour)
}

/// A heightmap of one hill in a sea.
pub fn hill(side: u32) -> RgbaImage {
    RgbaImage::from_fn(side, side, |x, y| {
        let middle = f64::from(side) / 2.0;
        let away = (f64::from(x) - middle).hypot(f64::from(y) - middle) / middle;
        let grey = (255.0 * (1.0 - away / 1.25)) as u8;
        Rgba([grey, grey, grey, 255])
    })
}

/// A cover with a square of each of the sixteen most different classes.
pub fn patchwork(side: u32) -> RgbaImage {
    let colours: [u32; 16] = [
        0x008000, 0x004020, 0xff8000, 0xa06020, 0xffff00, 0x508030, 0xff0000, 0x008080, //
        0x00ff00, 0x800000, 0x004020, 0x00ffff, 0xffb0c0, 0xf0dca0, 0x808080, 0xc0c0ff,
    ];
    RgbaImage::from_fn(side, side, |x, y| {
        Rgba((colours[(y * 4 / side * 4 + x * 4 / side) as usize] << 8 | 255).to_be_bytes())
    })
}

/// Adds `hill.png` and `patchwork.png` to a world.
pub fn with_countryside(world: World, side: u32) -> World {
    world.add_picture("hill.png", &hill(side));
    world.add_picture("patchwork.png", &patchwork(side));
    world
}

/// A seeded generator. Each call gives a number below its argument.
pub fn random_numbers(mut state: u64) -> impl FnMut(u64) -> u64 {
    move |below| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) % below
    }
}

/// Seas and land with speckled coasts, a band of every colour, values on each threshold, and holes.
pub fn noisy_painting(width: u32, height: u32, seed: u64) -> RgbaImage {
    let mut numbers = random_numbers(seed);
    let mut random = move |below| numbers(below) as u8;
    RgbaImage::from_fn(width, height, |x, y| {
        let wave = (f64::from(x) / 23.0 + seed as f64).sin() + (f64::from(y) / 19.0).cos();
        let on_threshold = |pick: u8| [0, 99, 100, 101, 149, 150, 151, 255][usize::from(pick)];
        let [red, green, blue] = match y % 50 {
            10..14 => [random(256), random(256), random(256)],
            14..16 => [random(8), random(8), random(8)].map(on_threshold),
            _ if wave + f64::from(random(100)) / 200.0 < 0.0 => [random(90), random(99), 100 + random(156)],
            _ => [random(140), 150 + random(106), random(140)],
        };
        let in_hole = (x.abs_diff(width / 3).pow(2) + y.abs_diff(height * 2 / 3).pow(2)) < 60;
        let alpha = match random(250) {
            _ if in_hole => 0,
            0 => 127,
            1 => 128,
            _ => 255,
        };
        Rgba([red, green, blue, alpha])
    })
}
