//! What the command line takes for a town's world, and for the largest drawing.

use crate::{medians, print_figure, print_ratio, real_input};
use imagemap_tools::{cli, project};
use std::process::Command;
use tempfile::TempDir;

/// A square of 15 km² that has Monaco and the towns on both sides of it.
const TOWN: [&str; 2] = ["around=43.745,7.425", "km=3.873"];

/// The milliseconds of CPU time, and the peak memory in MB.
fn cost(arguments: &[&str]) -> [f64; 2] {
    let (folder, mut command) = (TempDir::new().unwrap(), Command::new("/usr/bin/time"));
    command.args(["--format", "%U %S %M"]).arg(cli().get_program()).args(arguments).current_dir(&folder);
    let output = command.output().unwrap();
    let report = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{report}");
    let figures: Vec<f64> =
        report.lines().last().unwrap().split(' ').map(|word| word.parse().unwrap()).collect();
    [(figures[0] + figures[1]) * 1e3, figures[2] / 1024.0]
}

pub fn run() {
    let [elevation, streets] = ["osm/N43E007.hgt.zip", "osm/riviera.osm.pbf"].map(real_input);
    let (elevation, streets) = (elevation.display().to_string(), format!("osm={}", streets.display()));
    let files = [&[&*elevation, &streets][..], &TOWN].concat();
    let times =
        medians(|| [&["world", "-o", "town"][..], &["info"]].map(|verb| cost(&[verb, &files].concat())[0]));
    print_ratio("`imagemap world` for 15 km² of town, in CPU time", "`imagemap info`", times, "ms");

    let drawing = project("mod/maps/treasure-island.png").display().to_string();
    let [_, memory] = medians(|| cost(&["info", &drawing, "size=4096"]));
    print_figure("peak memory for a drawing at `size=4096`", format!("{memory:.0} MB"));
}
