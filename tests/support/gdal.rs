//! GDAL, as the judge of what is where in a file.

use crate::harness::needed;
use imagemap_tools::{Area, Server, program};
use std::path::Path;
use std::process::Command;

pub fn command(tool: &str) -> Command {
    Command::new(needed(program(tool), "GDAL"))
}

/// Options are separated by spaces, and `_+` joins the parts of a PROJ string.
#[track_caller]
pub fn run(tool: &str, options: &str, from: &Path, to: &Path) {
    let words = options
        .split_whitespace()
        .map(|word| if word.starts_with('+') { word.replace("_+", " +") } else { word.into() });
    let output = command(tool).arg("-q").args(words).arg(from).arg(to).output().unwrap();
    assert!(output.status.success(), "{tool} {options}: {}", String::from_utf8_lossy(&output.stderr));
}

/// A file's values for each column of a map, on a true grid with north up around the map's middle column.
pub struct Reference {
    bounds: Area,
    values: Vec<f32>,
}

/// The options for a map's grid: its projection, and its edges and size.
fn grid_of(server: &mut Server, scale: f64) -> [String; 2] {
    let bounds = server.bounds();
    let [width, _, length] = bounds.size();
    let (x, z) = (bounds.min[0] + width / 2, bounds.min[2] + length / 2);
    let [lat, lon]: [f64; 2] = server.lua(&format!("return {{imagemap.to_latlon(vector.new({x}, 0, {z}))}}"));
    let edges = [bounds.min[0] - x, bounds.min[2] - z, bounds.max[0] + 1 - x, bounds.max[2] + 1 - z];
    let [west, south, east, north] = edges.map(|columns| (f64::from(columns) - 0.5) * scale);
    [
        format!("-t_srs +proj=tmerc_+lat_0={lat}_+lon_0={lon}_+datum=WGS84"),
        format!("-te {west} {south} {east} {north} -ts {width} {length}"),
    ]
}

impl Reference {
    /// 1 in the columns of an OpenStreetMap file's features that meet a condition, and 0 elsewhere.
    pub fn of_features(
        server: &mut Server,
        file: &Path,
        scale: f64,
        (layer, condition): (&str, &str),
    ) -> Reference {
        let ([projection, grid], folder) = (grid_of(server, scale), tempfile::tempdir().unwrap());
        let (chosen, burnt) = (folder.path().join("chosen.gpkg"), folder.path().join("burnt.bin"));
        let file =
            format!("{}{}", if file.extension().unwrap() == "gz" { "/vsigzip/" } else { "" }, file.display());
        let mut choose = Command::new("ogr2ogr");
        choose
            .args(["--config", "OSM_USE_CUSTOM_INDEXING", "NO", "-where", condition])
            .args(projection.split(' ').map(|word| word.replace("_+", " +")));
        let output = choose.arg(&chosen).args([&file, layer]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        run("gdal_rasterize", &format!("-of ENVI -ot Float32 -burn 1 -init 0 {grid}"), &chosen, &burnt);
        Reference::read(server.bounds(), &burnt)
    }

    pub fn new(server: &mut Server, file: &Path, scale: f64, options: &str) -> Reference {
        let (grid, folder) = (grid_of(server, scale).join(" "), tempfile::tempdir().unwrap());
        let warped = folder.path().join("warped.bin");
        run(
            "gdalwarp",
            &format!(
                "-of ENVI -ot Float32 -dstnodata nan -et 0.01 -novshift -ovr NONE -wo XSCALE=1 -wo YSCALE=1 {grid} {options}"
            ),
            file,
            &warped,
        );
        Reference::read(server.bounds(), &warped)
    }

    fn read(bounds: Area, path: &Path) -> Reference {
        let values = std::fs::read(path)
            .unwrap()
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| f32::from_le_bytes(bytes))
            .collect();
        Reference { bounds, values }
    }

    pub fn at(&self, x: i32, z: i32) -> Option<f64> {
        let Area { min, max } = self.bounds;
        let index = self
            .bounds
            .contains([x, min[1], z])
            .then(|| (max[2] - z) * self.bounds.size()[0] + x - min[0])?;
        Some(f64::from(self.values[index as usize])).filter(|value| !value.is_nan())
    }
}
