//! How long a stroke takes to show under `watch`.

use crate::{TIME_STEPS, medians, print_figure, world};
use image::{Rgb, imageops};
use imagemap_tools::photo::Photo;
use imagemap_tools::{Engine, project};
use std::time::Instant;

/// Who is online: a name, and the row's words.
const ANOTHER: (&str, &str) = ("visitor", "another player online");
const CALLER: (&str, &str) = ("admin", "only its caller");

/// The sample, and then the same with 64 pixels square of a corner painted over.
fn sample(in_grey: bool) -> [Vec<u8>; 2] {
    let sample = image::open(project("mod/maps/map.png")).unwrap();
    let before = if in_grey { sample.grayscale() } else { sample }.into_rgb8();
    let mut after = before.clone();
    imageops::replace(&mut after, &image::RgbImage::from_pixel(64, 64, Rgb([200; 3])), 8, 8);
    [before, after].map(imagemap_tools::png)
}

pub fn run(engine: &Engine) {
    let photo = [None, Some([0.18, 0.22])].map(|islet| Photo { islet, ..Photo::default() }.jpeg());
    for (rules, [before, after], (visitor, who)) in [
        ("paint", sample(false), ANOTHER),
        ("heightmap", sample(true), ANOTHER),
        ("photo", photo, ANOTHER),
        ("paint", sample(false), CALLER),
    ] {
        let [seconds, longest_step] = medians(|| {
            let world = world(engine, "singlenode");
            world.write("imagemap/live", &before);
            let mut server = world.start();
            server.chat(&format!("/imagemap watch live rules={rules}"));
            let [west, _, north] = [server.bounds().min[0], 0, server.bounds().max[2]];
            server.run(&format!("emerge(vector.new({west}, -80, {north} - 160), vector.new({west} + 160, 260, {north})) sleep(6)"));
            server.run(&format!("visitor = '{visitor}' {TIME_STEPS}"));
            let started = Instant::now();
            world.write("imagemap/live", &after);
            assert!(server.lua::<String>("return heard(function() end)").starts_with("Repainted"));
            [started.elapsed().as_secs_f64(), server.lua("return longest_step")]
        });
        print_figure(
            &format!("repaint a corner, with rules={rules} and {who}"),
            format!("{seconds:.1} s, longest step {longest_step:.0} ms"),
        );
    }
}
