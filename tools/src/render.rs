//! A picture of a saved world, from above.

use crate::{Area, program};
use std::path::Path;
use std::process::Command;

/// Has minetestmapper read the world's own database, so the picture shows what the engine really saved.
pub fn render(world: &Path, area: Area, zoom: u32, picture: &Path) {
    let mapper = program("minetestmapper").expect("minetestmapper is not installed");
    let [width, _, length] = area.size();
    let mut command = Command::new(mapper);
    command.arg("-i").arg(world).arg("-o").arg(picture).args(["--zoom", &zoom.to_string()]);
    command.arg(format!("--geometry={}:{}+{width}+{length}", area.min[0], area.min[2]));
    let colours = ["/usr/share/minetest/colors.txt", "/usr/share/luanti/colors.txt"]
        .into_iter()
        .find(|path| Path::new(path).exists());
    let output = command.args(colours.into_iter().flat_map(|path| ["--colors", path])).output().unwrap();
    assert!(output.status.success(), "minetestmapper failed: {}", String::from_utf8_lossy(&output.stderr));
}
